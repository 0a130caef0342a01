// From HLSL or IR text to a target's bytes.
#include "driver/command_line.h"
#include "driver/job.h"
#include "driver/reflect/reflect.h"
#include "frontend/parse/parse.h"
#include "frontend/rootsig/parser.h"
#include "ir/core/root_signature_bindings.h"
#include "ir/passes/optimize.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"

#include <llvm/Support/BuryPointer.h>

namespace hlslc::driver {

namespace {

#ifdef NDEBUG
constexpr bool alwaysVerify = false;
#else
constexpr bool alwaysVerify = true;
#endif

class Pipeline {
public:
  explicit Pipeline(Job &job) : job(job), options(job.options) {}

  bool run();

private:
  bool compileSource();
  bool preprocess();
  bool compileRootSignature();
  bool lowerInto(ir::Module &into, llvm::StringRef ruleSet);
  bool diffLayouts();
  std::optional<ir::RootSignature> parseRootSignature(llvm::ArrayRef<lex::Token> tokens,
                                                      rootsig::Scope scope);
  bool attachRootSignature();

  bool compileIr();
  bool adoptRecordedOptions();
  bool checkFlagsAgainstIr();

  bool compileModule();
  bool emitIr();
  bool emitCode();
  void addReflection();

  void openSource();
  bool finishStage(llvm::StringRef stage, ir::Module &of);
  void verify(llvm::StringRef after, ir::Module &checked);
  bool forward(const ir::Module &about);
  lex::Diagnostics &diagnostics() { return source->diagnostics(); }
  /// The layout tools alone need no entry point and no target code.
  bool wantsCode() const {
    return job.namesCodeOutput() || !options.usesLayoutTools() || options.action != Action::Compile ||
           (job.request.alwaysWantObject && !options.profile.empty());
  }
  bool wantsListing() const {
    return !options.paths.listing.empty() || (!job.namesCodeOutput() && !job.request.alwaysWantObject);
  }
  /// Where text goes that is the run's main product.
  std::string orStandardOutput(const std::string &path) const { return path.empty() ? "-" : path; }

  Job &job;
  Options &options;
  std::optional<lex::Source> source;
  std::optional<ast::Context> context;
  ir::Module module;
  ir::Diagnostics pending;
  /// The target's options that the user gave, apart from those that a `.hir` file recorded.
  TargetRequest givenRequest;
};

bool Pipeline::run() {
  givenRequest = options.request;
  bool isIr = llvm::StringRef(options.input).ends_with_insensitive(".hir") ||
              job.input->text().starts_with("hlslc-ir ");
  bool succeeded = isIr ? compileIr() : compileSource();
  if (source) {
    job.result.messages.insert(0, diagnostics().text());
    succeeded &= !diagnostics().hasErrors();
    for (const lex::IncludedFile &file : source->files())
      if (file.depth != 0 && !file.isBuiltIn)
        job.dependencies.push_back(file.path);
    if (options.showIncludes)
      job.addOutput(OutputKind::Report, "-", includeTree(source->files()));
  }
  return succeeded;
}

void Pipeline::openSource() {
  options.source.files = &job.files;
  source.emplace(options.source, options.input, *job.input);
  for (const std::string &remark : options.remarks)
    diagnostics().remark({}, remark);
}

/// Prints messages about a module, and returns whether the compile may go on.
bool Pipeline::forward(const ir::Module &about) {
  const ir::Diagnostics messages = std::exchange(pending, {});
  for (const ir::Diagnostic &message : messages.all()) {
    const std::string &file =
        message.loc.file < about.files.size() ? about.files[message.loc.file].name : options.input;
    lex::Loc loc = source->locationAt({file, message.loc.line, message.loc.column});
    switch (message.severity) {
    case ir::Severity::Error: diagnostics().error(loc, message.message); break;
    case ir::Severity::Warning: diagnostics().warning({message.group}, loc, message.message); break;
    case ir::Severity::ExtraWarning:
      diagnostics().warning({message.group, lex::Severity::Ignored}, loc, message.message);
      break;
    case ir::Severity::Remark: diagnostics().remark(loc, message.message); break;
    case ir::Severity::Note: diagnostics().note(loc, message.message); break;
    }
  }
  return !diagnostics().hasErrors();
}

void Pipeline::verify(llvm::StringRef after, ir::Module &checked) {
  // Declarations with no entry point are not a whole module, and never reach a target.
  if (pending.hasErrors() || (options.lowering.entryIsOptional && checked.entryPoints.empty()))
    return;
  if (!ir::verifyModule(checked, pending))
    pending.note({}, "the IR is invalid after '" + after.str() + "', which is a fault in hlslc");
  job.trace.finished("verify");
}

bool Pipeline::finishStage(llvm::StringRef stage, ir::Module &of) {
  job.trace.finished(stage);
  if (alwaysVerify || options.request.validate || options.verifyEachPass)
    verify(stage, of);
  return forward(of);
}

bool Pipeline::compileSource() {
  options.lowering.entryIsOptional = !wantsCode();
  if (!job.check(completeForSource(options)))
    return false;
  openSource();
  job.trace.finished("start");
  if (options.action == Action::Preprocess)
    return preprocess();

  (void)source->tokenize();
  job.trace.finished("preprocess");
  if (diagnostics().stopped() || options.action == Action::ListDependencies)
    return !diagnostics().hasErrors();
  if (source->language().profile == lex::ProfileKind::RootSignature)
    return compileRootSignature();

  parse::parseTranslationUnit(*source, context.emplace(source->language()));
  job.trace.finished("parse and check");
  if (diagnostics().hasErrors() || (!options.layoutDiff.empty() && !diffLayouts()) ||
      !lowerInto(module, options.module.ruleSet))
    return false;
  // Memory that has been used costs less than new pages do.
  context.reset();
  source->releaseTokens();

  return (options.rootSignatureMacro.empty() || attachRootSignature()) && compileModule();
}

bool Pipeline::attachRootSignature() {
  llvm::ArrayRef<lex::Token> tokens = source->expandMacro(options.rootSignatureMacro);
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
  std::string path = options.paths.preprocessed.empty() ? options.paths.object : options.paths.preprocessed;
  if (path.empty())
    path = options.input == "-" ? "-" : withExtension(options.input, "i");
  job.addOutput(OutputKind::Preprocessed, path, source->preprocessedText());
  return true;
}

bool Pipeline::lowerInto(ir::Module &into, llvm::StringRef ruleSet) {
  into.options = options.module;
  into.options.ruleSet = ruleSet;
  lower::lowerTranslationUnit(*context, *source, options.lowering, into, pending);
  return finishStage("lower", into);
}

bool Pipeline::diffLayouts() {
  ir::Module first;
  ir::Module second;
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
  std::optional<ir::RootSignature> signature = rootsig::parse(text, version, scope, errors);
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
  if (options.action != Action::Compile || options.target->description().name != "dxil")
    return job.fail("a rootsig profile gives only a DXIL container");
  llvm::ArrayRef<lex::Token> tokens = source->expandMacro(macro);
  if (tokens.empty())
    return job.fail("the root signature's macro '" + macro + "' is not defined; -E names it");
  std::optional<ir::RootSignature> signature = parseRootSignature(tokens, rootsig::Scope::Standalone);
  if (!signature)
    return false;
  ir::checkRootSignatureCost(*signature, {}, pending);
  if (!forward(module))
    return false;
  if (wantsListing())
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing),
                  ir::printRootSignature(*signature, ",\n") + "\n");
  return finishObject(job, dxil::rootSignatureContainer(*signature), macro);
}

bool Pipeline::compileIr() {
  if (options.action == Action::Preprocess || !options.layoutDiff.empty())
    return job.fail("-P and -layout-diff need HLSL source, and '" + options.input + "' is IR");
  openSource();
  if (!job.input->problem().empty())
    return job.fail("cannot read '" + options.input + "': " + job.input->problem());
  if (std::optional<ir::ParseError> error = ir::parseModule(job.input->text(), module)) {
    diagnostics().error(source->locationAt({options.input, error->line, error->column}), error->message);
    return false;
  }
  job.trace.finished("read IR");
  // The file may have been edited, so it is verified in every build.
  if (!ir::verifyModule(module, pending))
    pending.note({}, "'" + options.input + "' does not hold valid IR");
  job.trace.finished("verify");
  return forward(module) && adoptRecordedOptions() && checkFlagsAgainstIr() &&
         (options.action == Action::ListDependencies || compileModule());
}

bool Pipeline::adoptRecordedOptions() {
  const ir::ModuleOptions &recorded = module.options;
  if (options.targetName.empty() && !recorded.target.empty()) {
    auto reparsed = parseCommandLine(job.words, job.targets, recorded.target);
    if (!reparsed)
      return job.check(reparsed.takeError());
    reparsed->input = options.input;
    options = std::move(*reparsed);
    givenRequest = options.request;
  }

  const TargetDescription &target = options.target->description();
  if (target.name != recorded.target && !recorded.ruleSet.empty() &&
      target.defaultRuleSet != recorded.ruleSet && requestedRuleSet(options).empty())
    diagnostics().warning({"ir-layout"}, {},
                          "'" + options.input + "' was made for " + recorded.target + " and keeps its '" +
                              recorded.ruleSet + "' layout; the default of " + target.name + " is '" +
                              target.defaultRuleSet + "'");
  // Another plugin's options mean nothing here, but those of the built-in targets are always understood.
  bool understood = target.name == recorded.target || recorded.target == "dxil" || recorded.target == "spirv";
  if (understood)
    if (llvm::Error error = applyRecordedFlags(recorded.targetOptions, job.targets, options))
      return job.fail("in the options that '" + options.input +
                      "' records: " + llvm::toString(std::move(error)));
  return true;
}

bool Pipeline::checkFlagsAgainstIr() {
  const ir::ModuleOptions &recorded = module.options;
  llvm::StringRef ruleSet = requestedRuleSet(options);
  if (!ruleSet.empty() && ruleSet != recorded.ruleSet)
    return job.fail("'" + options.input + "' has the '" + recorded.ruleSet + "' layout; to get '" + ruleSet +
                    "', compile the source again");
  if (!options.profile.empty()) {
    Options asked = options;
    if (!job.check(completeForSource(asked)))
      return false;
    if (asked.module.stage != recorded.stage || asked.module.shaderModelMinor != recorded.shaderModelMinor)
      return job.fail("'" + options.input + "' was not made for the profile '" + options.profile + "'");
  }
  auto isEntry = [&](const ir::EntryPoint &entry) {
    return entry.name == options.source.language.entryPoint;
  };
  if (options.has("E") && recorded.stage != ir::Stage::Library && llvm::none_of(module.entryPoints, isEntry))
    return job.fail("'" + options.input + "' has no entry point '" + options.source.language.entryPoint +
                    "'");
  for (const GivenFlag &flag : options.given)
    if (flag.isForFrontEnd && flag.name != "E")
      diagnostics().warning({"unused-command-line-argument"}, {},
                            "-" + flag.name + " acts on source; '" + options.input +
                                "' stays as it was made");
  return !diagnostics().hasErrors();
}

bool Pipeline::compileModule() {
  if (options.action == Action::EmitUnoptimizedIr)
    return emitIr();
  if (!module.isOptimized) {
    auto afterPass = [&](llvm::StringRef pass, ir::Module &) {
      job.trace.finished(pass);
      if (options.verifyEachPass)
        verify(pass, module);
    };
    ir::optimize(module, pending, afterPass,
                 {.keepsUnrollHints = options.target->description().keepsUnrollHints});
    if (!finishStage("optimize", module))
      return false;
  }
  if (options.action == Action::EmitIr) {
    if (!emitIr())
      return false;
    if (!options.usesLayoutTools())
      return true;
  }

  ir::assignBindings(module, options.bindings, pending);
  if (!pending.hasErrors() && options.bindings.policy == ir::BindingPolicy::Registers)
    ir::checkRootBindings(module, pending);
  if (!finishStage("assign bindings", module))
    return false;
  addReflection();
  return options.action == Action::EmitIr || !wantsCode() || emitCode();
}

bool Pipeline::emitIr() {
  std::string text = ir::printModule(module);
  if (wantsListing())
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing), text);
  return finishObject(job, std::move(text), "ir");
}

void Pipeline::addReflection() {
  if (options.layoutReport)
    job.addOutput(OutputKind::Report, "-", reflect::layoutReport(module));
  if (!options.paths.layoutHeader.empty())
    job.addOutput(OutputKind::LayoutHeader, options.paths.layoutHeader, reflect::layoutHeader(module));
  if (!options.paths.reflectionJson.empty())
    job.addOutput(OutputKind::ReflectionJson, options.paths.reflectionJson, reflect::reflectionJson(module));
}

bool Pipeline::emitCode() {
  std::string entryPoint = module.options.stage == ir::Stage::Library || module.entryPoints.empty()
                               ? "main"
                               : module.entryPoints.front().name;
  options.request.wantListing = wantsListing();
  // Reflection that is wanted apart has to be built, and is stripped afterwards.
  if (!options.paths.reflection.empty() || job.request.wantAllParts)
    llvm::erase_if(options.request.options,
                   [](const OptionValue &option) { return option.name == "Qstrip_reflect"; });
  TargetOutputs outputs = options.target->compile(module, options.request, pending);
  job.trace.finished("generate code");
  if (!forward(module))
    return false;

  if (options.request.wantListing)
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing), std::move(outputs.listing));
  for (ExtraOutput &extra : outputs.extras)
    if (std::optional<llvm::StringRef> path = givenRequest.last(extra.option))
      job.addOutput(OutputKind::TargetExtra, path->str(), std::move(extra.bytes));
  return finishObject(job, std::move(outputs.binary), entryPoint);
}

} // namespace

bool runPipeline(Job &job) {
  auto pipeline = std::make_unique<Pipeline>(job);
  bool succeeded = pipeline->run();
  if (job.request.skipCleanup)
    llvm::BuryPointer(std::move(pipeline));
  return succeeded;
}

} // namespace hlslc::driver
