// The flags that read, edit and take apart DXIL containers.
#include "driver/pipeline/job.h"
#include "frontend/rootsig/parser.h"

namespace hlslc::driver {

namespace {

/// Moves the bytes of a step that succeeded to `into`.
bool take(Job &job, llvm::Expected<std::string> step, std::string &into) {
  if (!step)
    return job.fail(job.options.input + ": " + llvm::toString(step.takeError()));
  into = std::move(*step);
  return true;
}

const lex::File *readContainer(Job &job, const std::string &path) {
  job.dependencies.push_back(path);
  return job.open(path);
}

bool addRootParameters(Job &job, std::string &container) {
  ir::RootSignature addition;
  for (const std::string &text : job.options.container.addedRootParameters) {
    std::vector<rootsig::Error> errors;
    if (!rootsig::appendParameter(text, addition, errors))
      return job.fail("-add-root-parameter '" + text + "': " + errors.front().message);
  }
  return take(job, dxil::addRootParameter(container, addition), container);
}

bool editRootSignature(Job &job, std::string &container) {
  const ContainerEdits &edits = job.options.container;
  if (!edits.setRootSignature.empty()) {
    const lex::File *file = readContainer(job, edits.setRootSignature);
    if (!file || !take(job, dxil::setRootSignature(container, file->bytes()), container))
      return false;
  }
  if (!edits.addedRootParameters.empty() && !addRootParameters(job, container))
    return false;
  if (!edits.verifyRootSignature.empty()) {
    const lex::File *file = readContainer(job, edits.verifyRootSignature);
    if (!file)
      return false;
    if (llvm::Error error = dxil::verifyRootSignature(container, file->bytes()))
      return job.fail(job.options.input + ": " + llvm::toString(std::move(error)));
  }
  return true;
}

/// Adds a part as an output. That the container lacks it is an error only if a flag names a file for it.
bool addPart(Job &job, OutputKind kind, const std::string &path, llvm::StringRef container,
             llvm::Expected<std::string> (*extract)(llvm::StringRef)) {
  if (path.empty() && !job.request.wantAllParts)
    return true;
  llvm::Expected<std::string> part = extract(container);
  if (!part && path.empty()) {
    llvm::consumeError(part.takeError());
    return true;
  }
  job.addOutput(kind, path, "");
  return take(job, std::move(part), job.result.outputs.back().bytes);
}

bool editContainer(Job &job, std::string &container) {
  const OutputPaths &paths = job.options.paths;
  if (!editRootSignature(job, container) ||
      !addPart(job, OutputKind::RootSignature, paths.rootSignature, container, dxil::extractRootSignature) ||
      !addPart(job, OutputKind::Reflection, paths.reflection, container, dxil::extractReflection) ||
      !addPart(job, OutputKind::Hash, paths.hash, container, dxil::extractShaderHash))
    return false;
  if (job.options.container.extractRootSignature)
    return take(job, dxil::extractRootSignature(container), container);
  const dxil::StripOptions &strip = job.options.container.strip;
  bool strips = strip.debug || strip.reflection || strip.rootSignature || strip.privateData;
  return !strips || take(job, dxil::stripContainer(container, strip), container);
}

} // namespace

bool finishObject(Job &job, std::string object, llvm::StringRef entryPoint) {
  const Options &options = job.options;
  if (dxil::isContainer(object)) {
    if (!editContainer(job, object))
      return false;
  } else {
    for (llvm::StringRef flag : {"setrootsignature", "verifyrootsignature", "extractrootsignature",
                                 "add-root-parameter", "Frs", "Fre", "Fsh"})
      if (options.has(flag))
        return job.fail("-" + flag + " needs a DXIL container");
  }

  if (!options.paths.header.empty())
    job.addOutput(
        OutputKind::Header, options.paths.header,
        cHeader(options.headerVariable.empty() ? "g_" + entryPoint.str() : options.headerVariable, object));
  job.addOutput(OutputKind::Object, options.paths.object, std::move(object));
  return true;
}

bool runContainerCommand(Job &job) {
  const Options &options = job.options;
  if (options.usesLayoutTools())
    return job.fail("the layout tools need HLSL source or IR, and '" + options.input + "' is compiled code");
  bool hasOutput = job.namesCodeOutput() || job.request.alwaysWantObject;
  for (llvm::StringRef flag :
       {"restore", "assemble", "setrootsignature", "extractrootsignature", "add-root-parameter",
        "Qstrip_rootsignature", "Qstrip_reflect", "Qstrip_debug", "Qstrip_priv"})
    if (options.has(flag) && !hasOutput)
      return job.fail("-" + flag + " needs a file to write; name one with -Fo");

  std::string object = job.input->bytes().str();
  if (options.action == Action::Restore && !take(job, dxil::restoreModule(object), object))
    return false;
  if (options.action == Action::Assemble && !take(job, dxil::assembleModule(object), object))
    return false;
  if (!finishObject(job, std::move(object), "main"))
    return false;

  bool onlyVerifies = !options.container.verifyRootSignature.empty();
  bool converts = options.action == Action::Restore || options.action == Action::Assemble;
  if (options.paths.listing.empty() && (job.namesCodeOutput() || onlyVerifies || converts))
    return true;
  std::string listing;
  if (!take(job, dxil::dumpContainer(job.result.find(OutputKind::Object)->bytes), listing))
    return false;
  job.addOutput(OutputKind::Listing, options.paths.listing.empty() ? "-" : options.paths.listing,
                std::move(listing));
  return true;
}

} // namespace hlslc::driver
