#include "driver/pipeline/pipeline.h"

#include "driver/reflect/reflect.h"
#include "frontend/lex/warning_table.h"
#include "ir/passes/optimize.h"
#include "ir/rootsig/root_signature_bindings.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"

#include <llvm/Support/BuryPointer.h>

namespace hlslc::driver {

#ifdef NDEBUG
constexpr bool AlwaysVerify = false;
#else
constexpr bool AlwaysVerify = true;
#endif

bool Pipeline::run() {
  givenRequest = options.request;
  // The name of a source in memory is only a label, so it counts if the text agrees.
  llvm::StringRef text = job.input->text();
  bool isIr =
      text.starts_with("hlslc-ir ") || (llvm::StringRef(options.input).ends_with_insensitive(".hir") &&
                                        (!job.request.source || text.contains("\nhlslc-ir ")));
  bool succeeded = options.links ? link() : isIr ? compileIr() : compileSource();
  if (source) {
    std::vector<lex::Diagnostic> &messages = job.result.diagnostics;
    messages.insert(messages.begin(), diagnostics().all().begin(), diagnostics().all().end());
    succeeded &= !diagnostics().hasErrors();
    for (const lex::IncludedFile &file : source->files())
      if (file.depth != 0 && !file.isBuiltIn && !job.recordedFiles)
        job.addSource(file.path);
    if (options.showIncludes)
      job.addOutput(OutputKind::Report, "-", includeTree(source->files()));
  }
  return succeeded;
}

void Pipeline::openSource() {
  options.source.files = job.recordedFiles ? job.recordedFiles : &job.files;
  if (options.module.debugInfo)
    options.source.files = &spellings.emplace(*options.source.files);
  options.source.meter = &job.meter;
  if (job.cache && options.action != Action::Preprocess)
    options.source.cache = &job.cache->includes;
  options.source.warnings.allowsAnyName = !job.targets.isBuiltIn(options.target->description().name);
  source.emplace(options.source, options.input, *job.input);
  diagnostics().checkFlags();
  for (const std::string &text : options.remarks)
    remark({}, text);
}

void Pipeline::remark(lex::Loc loc, const std::string &text) {
  // DXC's clients take any text among the errors for a fault of the shader.
  if (job.request.isDxcLibrary)
    job.result.remarks += "hlslc: note: " + text + "\n";
  else
    diagnostics().remark(loc, text);
}

bool Pipeline::forward(const ir::Module &about) {
  const ir::Diagnostics messages = std::exchange(pending, {});
  for (ir::Diagnostic message : messages.all()) {
    // A link says in this way where code is from that has no lines.
    if (!message.loc.isKnown() && message.loc.file != 0 && message.loc.file < about.files.size())
      message.message = "in " + about.files[message.loc.file].name + ": " + message.message;
    const std::string &file =
        message.loc.file < about.files.size() ? about.files[message.loc.file].name : options.input;
    lex::Loc loc = source->locationAt({file, message.loc.line, message.loc.column});
    switch (message.severity) {
    case ir::Severity::Error: diagnostics().error(loc, message.message); break;
    case ir::Severity::Warning: {
      // Where DXC has a warning in only some cases, it has those that Sema finds.
      const lex::WarningInfo *info = lex::findWarning(message.group);
      diagnostics().warning({.name = message.group, .isOurOwn = info && info->inDxc != lex::InDxc::Always},
                            loc, message.message);
      break;
    }
    case ir::Severity::ExtraWarning:
      diagnostics().warning({message.group, lex::Severity::Ignored}, loc, message.message);
      break;
    case ir::Severity::Remark: remark(loc, message.message); break;
    case ir::Severity::Note: diagnostics().note(loc, message.message); break;
    }
    if (!message.replacement.empty())
      diagnostics().fix("write '" + message.replacement + "'",
                        lex::Change::replace(loc, message.replacement));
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
  if (AlwaysVerify || options.request.validate || options.request.passes.verifies)
    verify(stage, of);
  return forward(of);
}

bool Pipeline::compileModule() {
  if (options.action == Action::CheckOnly)
    return true;
  diagnostics().beginStage("target");
  if (!options.paths.timeTrace.empty())
    options.request.passes.observer = [this](llvm::StringRef pass) { job.trace.finished(pass); };
  if (!options.request.passes.only.empty())
    return runNamedPasses();
  if (options.action == Action::EmitUnoptimizedIr) {
    if (!emitIr(ir::printModule(module)))
      return false;
    if (!options.usesLayoutTools())
      return true;
  }
  if (auto wanted = ir::OptimizeOptions::of(options.target->description(), module.options);
      ir::needsOptimizing(module, wanted)) {
    wanted.unrollCounts = unrollCounts;
    wanted.warnsOfUnrollCounts = options.target->description().has(Feature::ReplacesDxcDxil);
    ir::optimize(module, pending, options.request.passes, wanted);
    if (!finishStage("optimize", module))
      return false;
  }
  if (options.action == Action::EmitIr) {
    if (!emitIr(ir::printModule(module)))
      return false;
    if (!options.usesLayoutTools())
      return true;
  }

  ir::assignBindings(module, options.bindings, pending);
  if (!pending.hasErrors() && options.bindings.policy == ir::BindingPolicy::Registers)
    ir::checkRootBindings(module, pending);
  if (!finishStage("assign bindings", module))
    return false;
  return emitCodeAndReflection();
}

bool Pipeline::emitIr(std::string text) {
  if (wantsListing())
    job.addOutput(OutputKind::Listing, orStandardOutput(options.paths.listing), text);
  return finishObject(job, std::move(text), "ir");
}

void Pipeline::addReflection(const ir::Module &of, llvm::StringRef placements) {
  if (options.layoutReport)
    job.addOutput(OutputKind::Report, "-", reflect::layoutReport(of));
  if (!options.paths.layoutHeader.empty())
    job.addOutput(OutputKind::LayoutHeader, options.paths.layoutHeader, reflect::layoutHeader(of));
  if (!options.paths.reflectionJson.empty())
    job.addOutput(OutputKind::ReflectionJson, options.paths.reflectionJson,
                  reflect::reflectionJson(of, placements));
}

bool runPipeline(Job &job) {
  auto pipeline = std::make_unique<Pipeline>(job);
  bool succeeded = pipeline->run();
  if (job.request.skipCleanup)
    llvm::BuryPointer(std::move(pipeline));
  return succeeded;
}

} // namespace hlslc::driver
