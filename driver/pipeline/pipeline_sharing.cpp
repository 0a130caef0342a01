// What a compile takes from the others of its batch or context, and leaves for them.
#include "driver/pipeline/pipeline.h"

#include <fmt/core.h>

namespace hlslc::driver {

lex::Digest Pipeline::digestOfFlags() const {
  const Request &request = job.request;
  // Of the profile, a check needs only the shader model, and whether it is a library's.
  std::string text =
      fmt::format("{} {} {} {} {} {} {}", request.embedsDebugInfo, request.alwaysWantObject,
                  request.wantAllParts, request.isDxcLibrary, options.target->description().name,
                  source->language().isLibrary(), llvm::StringRef(options.profile).split('_').second.str());
  for (const GivenFlag &flag : options.given) {
    // The tokens show what -D and -I did.
    if (llvm::is_contained({"D", "I", "E", "T", "permutation"}, flag.name))
      continue;
    if (llvm::is_contained({"Fo", "Fc", "Fh", "Vn", "Fe", "Fre", "Frs", "Fsh", "MF", "MT", "reflect-json",
                            "layout-header", "ftime-trace", "list-outputs"},
                           flag.name))
      text += '\0' + flag.name.str();
    else
      for (const std::string &word : flag.words)
        text += '\0' + word;
  }
  return lex::Digest().then(text);
}

void Pipeline::parseAndCheck() {
  context.emplace(source->language(), &job.meter);
  // Debug information describes more than the code that is reached.
  if (job.cache && !options.module.debugInfo && !source->language().checksUnusedIncludes)
    omission.emplace(job.cache->declarations, *source, digestOfFlags());
  parse::parseTranslationUnit(*source, *context, nullptr, omission ? &*omission : nullptr);
}

bool Pipeline::lowerAndRemember() {
  const unsigned messages = diagnostics().heededCount();
  if (!lowerInto(module, options.module.ruleSet))
    return false;
  // Vulkan numbers every resource, and a library, the IR, the layout tools or a plugin may show them all.
  const bool dropsUnusedResources = options.action == Action::Compile &&
                                    options.request.passes.only.empty() && !options.usesLayoutTools() &&
                                    options.bindings.policy == ir::BindingPolicy::Registers &&
                                    !options.bindings.legacyReservation && !source->language().isLibrary() &&
                                    job.targets.isBuiltIn(options.target->description().name);
  if (omission)
    omission->remember(dropsUnusedResources && diagnostics().heededCount() == messages);
  return true;
}

llvm::ArrayRef<lex::Token> Pipeline::rootSignatureTokens() {
  if (!expandedRootSignature)
    expandedRootSignature = source->expandMacro(options.rootSignatureMacro);
  return *expandedRootSignature;
}

std::shared_ptr<const Compiled> Pipeline::findCompiled() {
  if (!job.cache || options.action != Action::Compile || !wantsCode() || options.module.debugInfo ||
      !options.request.passes.only.empty() || !options.layoutDiff.empty() ||
      !options.paths.timeTrace.empty() || !options.paths.debugFile.empty() || diagnostics().hasErrors())
    return nullptr;
  std::string rest = options.profile + (options.has("E") ? " -E " : " ") + source->language().entryPoint;
  if (!options.rootSignatureMacro.empty())
    for (const lex::Token &token : rootSignatureTokens())
      (rest += '\0') += token.text();
  identity = digestOfFlags().then(source->digest()).then(rest);
  firstOwnMessage = diagnostics().all().size();
  return job.request.shared->find(*identity);
}

void Pipeline::keepCompiled(const TargetOutputs &outputs, const std::string &entryPoint) {
  // The same tokens may come from other definitions.
  if (identity && !diagnostics().hasShownMacros() && job.result.remarks.empty())
    job.request.shared->keep({*identity, outputs, entryPoint, job.result.outputs,
                              llvm::ArrayRef(diagnostics().all()).drop_front(firstOwnMessage).vec()});
}

bool Pipeline::copyCompiled(const Compiled &compiled) {
  job.result.isCopy = true;
  llvm::append_range(job.result.diagnostics, compiled.diagnostics);
  for (const Output &output : compiled.reflection)
    job.addOutput(output.kind,
                  output.kind == OutputKind::LayoutHeader     ? options.paths.layoutHeader
                  : output.kind == OutputKind::ReflectionJson ? options.paths.reflectionJson
                                                              : output.path,
                  output.bytes);
  chooseTargetOutputs();
  return addCode(compiled.outputs, compiled.entryPoint);
}

} // namespace hlslc::driver
