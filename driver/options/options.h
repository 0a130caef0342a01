// What a command line asks for.
#pragma once

#include "backends/api/target.h"
#include "frontend/lex/source.h"
#include "frontend/lower/lower.h"

#include <llvm/ADT/StringMap.h>

namespace hlslc::driver {

enum class Action : uint8_t {
  Compile,
  CheckOnly,
  Preprocess,
  ListDependencies,
  EmitIr,
  EmitUnoptimizedIr,
  // These read a container or the code that one holds.
  DumpBinary,
  Restore,
  Assemble,
  // These have no input.
  Help,
  Version,
  ListTargets,
  ListPasses,
  Batch,
};

/// A file that a run writes. An empty path means that it was not asked for, and "-" standard output.
struct OutputPaths {
  std::string object;
  std::string listing;
  std::string header;
  std::string preprocessed;
  std::string dependencies;
  std::string outputList;
  std::string reflection;
  std::string reflectionJson;
  std::string rootSignature;
  std::string layoutHeader;
  std::string hash;
  std::string privateData;
  /// A folder if it ends in a separator.
  std::string debugFile;
  std::string timeTrace;
  std::string messages;
  /// What `-permutation` adds to each name as it was given. The names above have theirs.
  llvm::StringMap<std::string> suffixes;

  std::string withSuffix(const std::string &path) const;
};

/// Changes to a container, whether it was just compiled or is the input.
struct ContainerEdits {
  EnumSet<ContainerPart> strip;
  std::string setPrivateData;
  std::string setRootSignature;
  std::string verifyRootSignature;
  std::vector<std::string> addedRootParameters;
  bool extractRootSignature = false;
};

/// One flag as it was given, in its canonical spelling.
struct GivenFlag {
  llvm::StringRef name;
  std::vector<std::string> words;
  /// Acts after the IR is optimised, so a `.hir` file records it.
  bool isForBackEnd = false;
  /// Acts on source, so it cannot change a `.hir` file.
  bool isForFrontEnd = false;
};

struct Options {
  Action action = Action::Compile;
  std::string input; ///< With `-link`, the libraries, with `;` between them.
  bool links = false;
  std::vector<GivenFlag> given;

  std::string targetName;
  const Target *target = nullptr;
  TargetRequest request;

  std::string profile;
  lex::SourceOptions source;
  lower::Options lowering;
  ir::ModuleOptions module;
  ir::BindingOptions bindings;
  /// From `-layout`, and from `-fvk-use-*-layout`.
  std::string ruleSet, descriptorSetRuleSet;
  std::optional<bool> payloadQualifiers;
  std::string rootSignatureMacro;

  lex::MessageStyle style;
  /// Unset, it depends on where the messages go.
  std::optional<bool> wantsColor;

  OutputPaths paths;
  std::string headerVariable;
  std::string dependencyTarget;
  bool wantsWideText = false;
  bool writeDependencies = false;
  bool showIncludes = false;
  bool layoutReport = false;
  /// Empty, or the two rule sets to compare.
  std::vector<std::string> layoutDiff;
  ContainerEdits container;

  std::string helpFormat;
  std::string batchFile;
  std::string batchStateFile;
  bool rebuildsBatch = false;
  unsigned jobs = 0;

  llvm::StringRef flagWithEmptyFile;
  /// What the command line earns a note for.
  std::vector<std::string> remarks;

  bool has(llvm::StringRef flag) const {
    return llvm::any_of(given, [&](const GivenFlag &one) { return one.name == flag; });
  }
  bool targetHasOption(llvm::StringRef name) const {
    return llvm::any_of(target->description().options,
                        [&](const TargetOption &option) { return option.name == name; });
  }
  bool usesLayoutTools() const {
    return layoutReport || !layoutDiff.empty() || !paths.layoutHeader.empty() ||
           !paths.reflectionJson.empty();
  }
};

} // namespace hlslc::driver
