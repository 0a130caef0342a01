// The flags that read, edit and take apart containers. A target does each step.
#include "driver/pipeline/job.h"
#include "frontend/rootsig/parser.h"

namespace hlslc::driver {

namespace {

class ContainerEditor {
public:
  ContainerEditor(Job &job, const Target &target, std::string &container)
      : job(job), edits(job.options.container), target(target), container(container) {}

  /// Puts the result of a step on the container in `into`.
  bool run(ContainerRequest request, std::string &into) {
    request.container = container;
    llvm::Expected<std::string> result = target.editContainer(request);
    if (!result)
      return job.fail(job.options.input + ": " + llvm::toString(result.takeError()));
    into = std::move(*result);
    return true;
  }

  bool applyFlags() {
    const OutputPaths &paths = job.options.paths;
    std::string unused;
    if (!runWithFile({.step = ContainerStep::Set, .parts = {ContainerPart::RootSignature}},
                     edits.setRootSignature, container) ||
        !addRootParameters() ||
        !runWithFile({.step = ContainerStep::VerifyRootSignature}, edits.verifyRootSignature, unused) ||
        !addPart(OutputKind::RootSignature, paths.rootSignature, ContainerPart::RootSignature) ||
        !addPart(OutputKind::Reflection, paths.reflection, ContainerPart::Reflection) ||
        !addPart(OutputKind::Hash, paths.hash, ContainerPart::Hash) ||
        (!paths.privateData.empty() &&
         !addPart(OutputKind::PrivateData, paths.privateData, ContainerPart::Private)))
      return false;
    if (edits.extractRootSignature)
      return run({.step = ContainerStep::Extract, .parts = {ContainerPart::RootSignature}}, container);
    return (edits.strip.bits == 0 || run({.step = ContainerStep::Strip, .parts = edits.strip}, container)) &&
           runWithFile({.step = ContainerStep::Set, .parts = {ContainerPart::Private}}, edits.setPrivateData,
                       container);
  }

private:
  /// With no path, the step was not asked for.
  bool runWithFile(ContainerRequest request, const std::string &path, std::string &into) {
    if (path.empty())
      return true;
    job.dependencies.push_back(path);
    const lex::File *file = job.open(path);
    if (!file)
      return false;
    request.argument = file->bytes();
    return run(request, into);
  }

  bool addRootParameters() {
    if (edits.addedRootParameters.empty())
      return true;
    ir::RootSignature addition;
    for (const std::string &text : edits.addedRootParameters) {
      std::vector<rootsig::Error> errors;
      if (!rootsig::appendParameter(text, addition, errors))
        return job.fail("-add-root-parameter '" + text + "': " + errors.front().message);
    }
    return run({.step = ContainerStep::AddRootParameters, .rootSignature = &addition}, container);
  }

  /// Adds a part as an output. That the container lacks it is an error only if a flag names a file for it.
  bool addPart(OutputKind kind, const std::string &path, ContainerPart part) {
    ContainerRequest request{.step = ContainerStep::Extract, .container = container, .parts = {part}};
    if (!path.empty()) {
      job.addOutput(kind, path, "");
      return run(request, job.result.outputs.back().bytes);
    }
    if (job.request.wantAllParts)
      if (std::optional<std::string> bytes = llvm::expectedToStdOptional(target.editContainer(request)))
        job.addOutput(kind, path, std::move(*bytes));
    return true;
  }

  Job &job;
  const ContainerEdits &edits;
  const Target &target;
  std::string &container;
};

} // namespace

const Target *containerOwner(const Job &job, std::optional<llvm::StringRef> bytes) {
  auto owns = [&](const Target *target) {
    llvm::StringRef magic = target->description().containerMagic;
    return !magic.empty() && (!bytes || bytes->starts_with(magic));
  };
  if (owns(job.options.target))
    return job.options.target;
  for (const TargetRegistry::Entry &entry : job.targets.entries())
    if (owns(entry.target))
      return entry.target;
  return nullptr;
}

bool finishObject(Job &job, std::string object, llvm::StringRef entryPoint, std::string listing) {
  const Options &options = job.options;
  if (const Target *owner = containerOwner(job, object)) {
    ContainerEditor editor(job, *owner, object);
    if (!editor.applyFlags() ||
        (!options.paths.header.empty() && listing.empty() && !editor.run({ContainerStep::Describe}, listing)))
      return false;
  } else {
    for (llvm::StringRef flag : {"setrootsignature", "verifyrootsignature", "extractrootsignature",
                                 "add-root-parameter", "setprivate", "getprivate", "Frs", "Fre", "Fsh"})
      if (options.has(flag))
        return job.fail("-" + flag + " needs a container, and what this command makes is not one");
  }

  if (!options.paths.header.empty())
    job.addOutput(OutputKind::Header, options.paths.header,
                  cHeader(options.headerVariable.empty() ? "g_" + entryPoint.str() : options.headerVariable,
                          object, listing));
  job.addOutput(OutputKind::Object, options.paths.object, std::move(object));
  return true;
}

bool runContainerCommand(Job &job) {
  const Options &options = job.options;
  if (options.layoutReport || !options.layoutDiff.empty() || !options.paths.layoutHeader.empty())
    return job.fail("the layout tools need HLSL source or IR, and '" + options.input + "' is compiled code");
  bool hasOutput = job.namesCodeOutput() || job.request.alwaysWantObject;
  for (llvm::StringRef flag :
       {"restore", "assemble", "setrootsignature", "extractrootsignature", "add-root-parameter", "setprivate",
        "Qstrip_rootsignature", "Qstrip_reflect", "Qstrip_debug", "Qstrip_priv"})
    if (options.has(flag) && !hasOutput)
      return job.fail("-" + flag + " needs a file to write; name one with -Fo");

  std::string object = job.input->bytes().str();
  const Target *owner = containerOwner(job, object);
  // The input may also be the bare code that a container holds.
  if (!owner && !(owner = containerOwner(job, std::nullopt)))
    return job.fail("no target reads '" + options.input + "'");
  ContainerEditor editor(job, *owner, object);
  bool converts = options.action == Action::Restore || options.action == Action::Assemble;
  if (converts &&
      !editor.run({options.action == Action::Restore ? ContainerStep::Restore : ContainerStep::Assemble},
                  object))
    return false;
  if (const std::string &path = options.paths.debugFile; !path.empty()) {
    if (namesFolder(path))
      return job.fail("to take the PDB out of a container, give -Fd the name of a file");
    job.addOutput(OutputKind::DebugFile, path, "");
    if (!editor.run({.step = ContainerStep::Extract, .parts = {ContainerPart::Debug}},
                    job.result.outputs.back().bytes))
      return false;
  }
  if (!finishObject(job, object, "main"))
    return false;

  if (!options.paths.reflectionJson.empty()) {
    job.addOutput(OutputKind::ReflectionJson, options.paths.reflectionJson, "");
    if (!editor.run({ContainerStep::Reflect}, job.result.outputs.back().bytes))
      return false;
  }
  bool hasOtherWork = !options.container.verifyRootSignature.empty() || !options.paths.reflectionJson.empty();
  if (options.paths.listing.empty() && (job.namesCodeOutput() || hasOtherWork || converts))
    return true;
  object = job.result.find(OutputKind::Object)->bytes;
  job.addOutput(OutputKind::Listing, options.paths.listing.empty() ? "-" : options.paths.listing, "");
  return editor.run({ContainerStep::Describe}, job.result.outputs.back().bytes);
}

} // namespace hlslc::driver
