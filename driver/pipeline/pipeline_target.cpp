// From a finished module to what a target makes of it.
#include "backends/api/check_capabilities.h"
#include "driver/pipeline/pipeline.h"
#include "ir/text/text.h"

#include <fmt/core.h>

namespace hlslc::driver {

void Pipeline::chooseTargetOutputs() {
  options.request.wantListing = wantsCode() && (wantsListing() || !options.paths.header.empty());
  options.request.wantReflection = !options.paths.reflection.empty() || job.request.wantAllParts;
  options.request.wantDebugFile = !options.paths.debugFile.empty() || job.request.wantAllParts;
}

std::optional<TargetOutputs> Pipeline::runTarget(ir::Module &given) {
  const TargetDescription &about = options.target->description();
  fitToTarget(given, about, options.request.passes, pending);
  if (!forward(given))
    return std::nullopt;

  chooseTargetOutputs();
  TargetOutputs outputs = options.target->compile(given, options.request, pending);
  job.trace.finished("generate code");
  if (!pending.hasErrors() && !outputs.bindings.empty() && !about.has(Feature::ChoosesBindings))
    pending.error({}, about.fault("returned bindings, but does not declare that it chooses them"));
  return forward(given) ? std::optional(std::move(outputs)) : std::nullopt;
}

TargetOutputs Pipeline::tryTarget() {
  ir::Diagnostics unheard;
  fitToTarget(module, options.target->description(), options.request.passes, unheard);
  TargetOutputs outputs =
      unheard.hasErrors() ? TargetOutputs() : options.target->compile(module, options.request, unheard);
  return unheard.hasErrors() ? TargetOutputs() : outputs;
}

std::optional<TargetOutputs> Pipeline::runTargetAndReflect(bool mustCompile) {
  // A target may change its module, and reflection describes the one that it was given.
  ir::Module copy(&job.meter);
  if (std::optional<ir::ParseError> error = ir::parseModule(ir::printModule(module), copy)) {
    job.fail("the module cannot be copied: " + error->message);
    return std::nullopt;
  }
  options.request.wantPlacements = true;
  std::optional<TargetOutputs> outputs = mustCompile ? runTarget(module) : tryTarget();
  if (!outputs)
    return std::nullopt;

  auto resources = llvm::to_vector(llvm::make_filter_range(
      copy.globals, [](const ir::Global *global) { return global->space() == ir::Space::Resource; }));
  for (const ChosenBinding &chosen : outputs->bindings) {
    if (chosen.resource >= resources.size()) {
      job.fail(options.target->description().fault(fmt::format(
          "returned a binding for resource {}, and the module has {}", chosen.resource, resources.size())));
      return std::nullopt;
    }
    ir::ResourceInfo &resource = resources[chosen.resource]->resource;
    (chosen.isCounter ? resource.counterBinding : resource.binding) = chosen.binding;
  }
  auto placements = llvm::find_if(outputs->extras,
                                  [](const ExtraOutput &extra) { return extra.option == PlacementsOutput; });
  addReflection(copy, placements == outputs->extras.end() ? "" : placements->bytes);
  return outputs;
}

bool Pipeline::addDebugFile(std::vector<ExtraOutput> &extras) {
  const std::string &path = options.paths.debugFile;
  if (!options.targetHasOption(DebugFileOutput)) {
    if (!path.empty())
      remark({}, options.target->description().fault("has no file of debug information, so -Fd writes none"));
    return true;
  }
  auto take = [&](llvm::StringRef option) {
    auto found = llvm::find_if(extras, [&](const ExtraOutput &extra) { return extra.option == option; });
    std::string bytes;
    if (found != extras.end()) {
      bytes = std::move(found->bytes);
      extras.erase(found);
    }
    return bytes;
  };
  std::string bytes = take(DebugFileOutput), name = take(DebugNameOutput);
  if (bytes.empty())
    return path.empty() || job.request.alwaysWantObject || job.fail("-Fd needs -Zi or -Zs");
  if (job.request.wantAllParts)
    job.addOutput(OutputKind::DebugFile, name, std::move(bytes));
  else if (!path.empty())
    job.addOutput(OutputKind::DebugFile,
                  namesFolder(path) ? path.substr(0, path.size() - 1) + "/" + name : path, std::move(bytes));
  return true;
}

bool Pipeline::addCode(TargetOutputs outputs, llvm::StringRef entryPoint) {
  if (!addDebugFile(outputs.extras))
    return false;
  bool gaveSomething = !outputs.binary.empty() || (options.request.wantListing && !outputs.listing.empty());
  std::string headerListing = options.paths.header.empty() ? "" : outputs.listing;
  if (wantsListing())
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing), std::move(outputs.listing));
  for (ExtraOutput &extra : outputs.extras) {
    if (std::optional<llvm::StringRef> path = givenRequest.last(extra.option)) {
      job.addOutput(OutputKind::TargetExtra, options.paths.withSuffix(path->str()), std::move(extra.bytes));
      gaveSomething = true;
    }
  }
  bool namesObject = !options.paths.object.empty() || !options.paths.header.empty();
  if (!gaveSomething || (namesObject && outputs.binary.empty()))
    return job.fail(options.target->description().fault(
        gaveSomething ? "gave no object to write, and no error" : "gave no output, and no error"));
  return finishObject(job, std::move(outputs.binary), entryPoint, std::move(headerListing));
}

bool Pipeline::emitCodeAndReflection() {
  std::string entryPoint = module.options.stage == ir::Stage::Library || module.entryPoints.empty()
                               ? "main"
                               : module.entryPoints.front().name;
  bool emitsCode = options.action == Action::Compile && wantsCode();
  std::optional<TargetOutputs> outputs;
  bool choosesBindings = options.target->description().has(Feature::ChoosesBindings);
  bool hasCode = !module.entryPoints.empty() || module.options.stage == ir::Stage::Library;
  if (options.paths.reflectionJson.empty() || (!hasCode && !choosesBindings))
    addReflection(module);
  else if (!hasCode)
    return job.fail(options.target->description().fault(
        "chooses its own bindings, so -reflect-json needs an entry point; name one with -T and -E"));
  else if (!(outputs = runTargetAndReflect(emitsCode || choosesBindings)))
    return false;
  if (emitsCode && !outputs)
    outputs = runTarget(module);
  if (outputs)
    keepCompiled(*outputs, entryPoint);
  return !emitsCode || (outputs && addCode(std::move(*outputs), entryPoint));
}

} // namespace hlslc::driver
