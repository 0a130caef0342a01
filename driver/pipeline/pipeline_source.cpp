// From HLSL to a module, to preprocessed text, or to a root signature that stands alone.
#include "driver/options/command_line.h"
#include "driver/options/output_names.h"
#include "driver/pipeline/pipeline.h"
#include "driver/reflect/reflect.h"
#include "ir/rootsig/root_signature_bindings.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::driver {

bool Pipeline::compileSource() {
  options.lowering.entryIsOptional = options.action == Action::CheckOnly ? !options.has("E") : !wantsCode();
  job.result.hasBadArguments = !job.check(completeForSource(options));
  if (job.result.hasBadArguments)
    return false;
  openSource();
  job.trace.finished("start");
  if (options.action == Action::Preprocess)
    return preprocess();

  (void)source->preprocess();
  job.trace.finished("preprocess");
  if (diagnostics().stopped() || options.action == Action::ListDependencies)
    return !diagnostics().hasErrors();
  diagnostics().beginStage("language");
  if (!source->language().profile)
    return compileRootSignature();

  if (std::shared_ptr<const Compiled> compiled = findCompiled())
    return copyCompiled(*compiled);
  parseAndCheck();
  job.trace.finished("parse and check");
  if (diagnostics().hasErrors() || (!options.layoutDiff.empty() && !diffLayouts()) || !lowerAndRemember())
    return false;
  // Memory that has been used costs less than new pages do.
  context.reset();
  omission.reset();
  source->releaseTokens();

  return (options.rootSignatureMacro.empty() || attachRootSignature()) && compileModule();
}

bool Pipeline::attachRootSignature() {
  llvm::ArrayRef<lex::Token> tokens = rootSignatureTokens();
  // As in DXC this is no error: an engine gives every shader the flag, and some undefine the macro.
  if (tokens.empty()) {
    if (module.rootSignatures.empty())
      diagnostics().remark({}, "there is no root signature, as the macro '" + options.rootSignatureMacro +
                                   "' is not defined");
    return true;
  }
  std::optional<ir::RootSignature> signature = parseRootSignature(tokens, rootsig::Scope::Global);
  if (!signature)
    return false;
  for (ir::EntryPoint &entry : module.entryPoints)
    entry.rootSignature = module.rootSignatures.size();
  module.rootSignatures.push_back(std::move(*signature));
  return true;
}

bool Pipeline::preprocess() {
  job.addOutput(OutputKind::Preprocessed, preprocessedPath(options), source->preprocessedText());
  return true;
}

bool Pipeline::lowerInto(ir::Module &into, llvm::StringRef ruleSet) {
  diagnostics().beginStage("interface");
  into.options = options.module;
  into.options.ruleSet = ruleSet;
  if (into.options.debugInfo)
    into.debug.commandLine = compileArguments(job.words, job.targets, options);
  lower::lowerTranslationUnit(*context, *source, options.lowering, into, pending, &unrollCounts);
  if (spellings)
    spellings->addTo(into, options.targetHasOption(DebugFileOutput));
  return finishStage("lower", into);
}

bool Pipeline::diffLayouts() {
  ir::Module first(&job.meter);
  ir::Module second(&job.meter);
  llvm::SaveAndRestore namesAlone(options.lowering.keepsDxcLayouts, false);
  if (!lowerInto(first, options.layoutDiff[0]) || !lowerInto(second, options.layoutDiff[1]))
    return false;
  reflect::LayoutDiff diff = reflect::layoutDiff(first, second);
  job.addOutput(OutputKind::Report, "-", std::move(diff.text));
  return !diff.differs;
}

std::optional<ir::RootSignature> Pipeline::parseRootSignature(llvm::ArrayRef<lex::Token> tokens,
                                                              rootsig::Scope scope) {
  // DXC also takes words that stand outside quotes.
  std::string text;
  std::vector<size_t> starts;
  for (const lex::Token &token : tokens) {
    starts.push_back(text.size());
    if (token.is(lex::Tok::String))
      text += lex::decodeString(token);
    else if (!token.is(lex::Tok::Eof))
      text += token.text();
  }

  std::vector<rootsig::Error> errors;
  auto version = source->language().rootSignatureMinor == 0 ? ir::RootSignatureVersion::V1_0
                                                            : ir::RootSignatureVersion::V1_1;
  const lex::Digest identity =
      job.cache ? lex::Digest{uint64_t(version), uint64_t(scope)}.then(text) : lex::Digest();
  if (job.cache && job.cache->rootSignature && job.cache->rootSignatureSource == identity)
    return job.cache->rootSignature;
  std::optional<ir::RootSignature> signature = rootsig::parse(text, version, scope, errors);
  if (job.cache && errors.empty()) {
    job.cache->rootSignature = signature;
    job.cache->rootSignatureSource = identity;
  }
  for (const rootsig::Error &error : errors) {
    size_t index = llvm::upper_bound(starts, error.offset) - starts.begin() - 1;
    const lex::Token &token = tokens[index];
    diagnostics().error(token.is(lex::Tok::String)
                            ? source->locationInString(token, error.offset - starts[index])
                            : token.loc,
                        error.message);
  }
  return signature;
}

bool Pipeline::compileRootSignature() {
  const std::string &macro = source->language().entryPoint;
  if ((options.action != Action::Compile && options.action != Action::CheckOnly) || options.usesLayoutTools())
    return job.fail("a rootsig profile gives only a container");
  if (const TargetDescription &target = options.target->description(); target.containerMagic.empty())
    return job.fail(target.fault("has no containers, so it cannot take a rootsig profile"));
  llvm::ArrayRef<lex::Token> tokens = source->expandMacro(macro);
  if (tokens.empty())
    return job.fail("the root signature's macro '" + macro + "' is not defined; -E names it");
  std::optional<ir::RootSignature> signature = parseRootSignature(tokens, rootsig::Scope::Standalone);
  if (!signature)
    return false;
  if (!options.paths.debugFile.empty())
    remark({}, "a root signature has no debug information, so -Fd writes none");
  ir::checkRootSignatureCost(*signature, {}, pending);
  if (!forward(module))
    return false;
  if (options.action == Action::CheckOnly)
    return true;
  if (wantsListing())
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing),
                  ir::printRootSignature(*signature, ",\n") + "\n");
  llvm::Expected<std::string> container =
      options.target->editContainer({.step = ContainerStep::WrapRootSignature, .rootSignature = &*signature});
  return container ? finishObject(job, std::move(*container), macro) : job.check(container.takeError());
}

} // namespace hlslc::driver
