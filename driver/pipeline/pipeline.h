// From HLSL or IR text to a module, and from that to a target's bytes.
#pragma once

#include "driver/pipeline/include_spellings.h"
#include "driver/pipeline/job.h"
#include "driver/shared_work.h"
#include "frontend/parse/parse.h"
#include "frontend/rootsig/parser.h"

namespace hlslc::driver {

/// Each step returns whether the compile may go on.
class Pipeline {
public:
  explicit Pipeline(Job &job) : job(job), options(job.options) {}

  bool run();

private:
  // pipeline_source.cpp
  bool compileSource();
  bool preprocess();
  bool compileRootSignature();
  bool lowerInto(ir::Module &into, llvm::StringRef ruleSet);
  bool diffLayouts();
  std::optional<ir::RootSignature> parseRootSignature(llvm::ArrayRef<lex::Token> tokens,
                                                      rootsig::Scope scope);
  bool attachRootSignature();

  // pipeline_sharing.cpp
  lex::Digest digestOfFlags() const;
  void parseAndCheck();
  bool lowerAndRemember();
  llvm::ArrayRef<lex::Token> rootSignatureTokens();
  /// What came of the same text and flags before, if anything.
  std::shared_ptr<const Compiled> findCompiled();
  void keepCompiled(const TargetOutputs &outputs, const std::string &entryPoint);
  bool copyCompiled(const Compiled &compiled);

  // pipeline_ir.cpp
  bool compileIr();
  bool adoptRecordedOptions();
  bool checkFlagsAgainstIr();

  // pipeline_link.cpp
  bool link();

  // pipeline_passes.cpp
  bool runNamedPasses();
  bool checkTargetPasses(llvm::ArrayRef<std::string> names);

  // pipeline.cpp
  bool compileModule();
  bool emitIr(std::string text);
  void addReflection(const ir::Module &of, llvm::StringRef placements = "");

  // pipeline_target.cpp
  bool emitCodeAndReflection();
  void chooseTargetOutputs();
  std::optional<TargetOutputs> runTarget(ir::Module &given);
  /// Gives nothing, and says nothing, if the target refuses the module.
  TargetOutputs tryTarget();
  /// Reflects the module with the bindings and placements that the target chose.
  std::optional<TargetOutputs> runTargetAndReflect(bool mustCompile);
  bool addDebugFile(std::vector<ExtraOutput> &extras);
  bool addCode(TargetOutputs outputs, llvm::StringRef entryPoint);

  void openSource();
  void remark(lex::Loc loc, const std::string &text);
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
  static std::string orStandardOutput(const std::string &path) { return path.empty() ? "-" : path; }

  Job &job;
  Options &options;
  std::optional<IncludeSpellings> spellings;
  std::optional<lex::Source> source;
  std::optional<llvm::ArrayRef<lex::Token>> expandedRootSignature;
  /// Of the preprocessed text and the flags, if other compiles may use this one's results.
  std::optional<lex::Digest> identity;
  /// The messages before it are the preprocessor's.
  size_t firstOwnMessage = 0;
  std::optional<parse::Omission> omission;
  std::optional<ast::Context> context;
  ir::Module module{&job.meter};
  lower::UnrollCounts unrollCounts;
  /// Messages about a module that `forward` has not printed yet.
  ir::Diagnostics pending;
  /// The target's options that the user gave, apart from those that a `.hir` file recorded.
  TargetRequest givenRequest;
};

} // namespace hlslc::driver
