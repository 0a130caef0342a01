// What the parts of lowering share: the module being filled, and the IR of each global declaration.
#pragma once

#include "frontend/effects/effects.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/lower/declarations/constants.h"
#include "frontend/lower/declarations/debug_tables.h"
#include "frontend/lower/declarations/functions.h"
#include "frontend/lower/declarations/statics.h"
#include "frontend/lower/lower.h"
#include "frontend/types/type_lowering.h"
#include "ir/core/builder.h"

#include <llvm/ADT/StringMap.h>

namespace hlslc::lower {

/// What the meter is told of an instruction that the source does not spell, as passes will copy it. So input
/// that multiplies itself is refused here, and not after they have.
constexpr uint64_t InstructionBytes = 3 * sizeof(ir::Value);

/// Where the value of a variable of `Storage::Uniform` comes from.
struct Uniform {
  enum class Kind : uint8_t {
    Direct,      ///< `global` holds it: a resource or a specialisation constant.
    WholeBlock,  ///< It is the contents of the constant buffer `global`.
    BlockMember, ///< It is member `member` of those contents.
  };
  Kind kind = Kind::Direct;
  uint32_t member = 0;
  /// Null if the variable has nothing but `embedded`.
  ir::Global *global = nullptr;
  /// A global for each resource within its structs, depth first.
  std::vector<ir::Global *> embedded;
};

class ProgramLowering final : public types::TypeLowering::Client {
public:
  ProgramLowering(ast::Context &context, const lex::Source &source, const Options &options,
                  ir::Module &module, ir::Diagnostics &diagnostics);

  ast::Context &context;
  const lex::LanguageOptions &language;
  const TargetDescription &target = *language.target;
  const Options &options;
  ir::Module &module;
  ir::Diagnostics &diagnostics;
  types::TypeLowering types;
  effects::EffectFinder effects;
  Constants constants{*this};
  Statics statics{*this};
  Functions functions{*this};
  std::optional<DebugTables> debug; ///< Absent unless something asks for debug information.

  llvm::DenseMap<const ast::VarDecl *, Uniform> uniforms;
  /// The place in the module of each that an entry point has.
  llvm::DenseMap<const ir::RootSignature *, uint32_t> rootSignatures;
  UnrollCounts unrollCounts;
  /// The entry point whose code is being lowered, if there is one.
  ir::EntryPoint *entry = nullptr;
  bool hasMeshOutputs = false;

  bool isLibrary() const { return language.isLibrary(); }
  ir::SourceLoc locate(ast::Loc loc);
  void error(ast::Loc loc, const std::string &message) override;
  void warning(ast::Loc loc, llvm::StringRef group, const std::string &message);
  std::vector<ir::SpirvAnnotation> decorations(const ast::Decl &decl) override;
  /// The IR type of a variable, with any error about it reported at its declaration.
  const ir::Type *typeOf(const ast::VarDecl *var);
  /// Spends `bytes` from the meter. Once that is spent, it gives false, and the first time an error that
  /// blames `work`. Code that can multiply its input asks before each step.
  bool hasRoomFor(ast::Loc loc, llvm::StringRef work, uint64_t bytes = 0);
  /// Whether the meter has enough left to take a value of this many scalars apart.
  bool canHold(uint64_t scalars) const { return scalars <= module.meter.bytesLeft() / sizeof(ir::Value); }
  /// Whether this part of a struct is one global. As in DXC, an array of resources is one only in a
  /// descriptor set.
  bool isOneResource(const ast::Type *type) const;
  bool holdsRayQuery(const ir::Type *type);

private:
  uint16_t fileIndex(llvm::StringRef name);

  const lex::Source &source;
  llvm::StringMap<uint16_t> fileIndices;
  ast::Loc lastLoc;
  ir::SourceLoc lastLocated;
  const char *lastFileName = nullptr;

  llvm::DenseMap<const ir::Type *, bool> rayQueryStructs;
  bool isMeterReported = false;
};

using intrinsics::isPatch;
using intrinsics::isStream;

/// Whether the variable is another name for its initialiser, an unbounded array of resources.
bool isAlias(const ast::VarDecl *var);

/// Reports the faults of declarations that no code needs to reach.
void checkDeclarations(ProgramLowering &program);

/// Makes a global for every resource and constant buffer, and fills `ProgramLowering::uniforms`.
void declareResources(ProgramLowering &program);

/// Adds an entry point to the module, with all the code that it reaches.
void lowerEntryPoint(ProgramLowering &program, const ast::FunctionDecl *decl, ir::Stage stage,
                     llvm::StringRef name);

/// The stage that a function's `[shader]` attribute names.
std::optional<ir::Stage> declaredStage(ProgramLowering &program, const ast::FunctionDecl *decl);

/// Adds a library's entry points, exported functions and subobjects.
void lowerLibrary(ProgramLowering &program);

/// The name that DXC gives the function in a library, were it called `name`.
std::string mangle(ProgramLowering &program, const ast::FunctionDecl *decl, llvm::StringRef name);

/// The same for a resource or a groupshared variable. Empty outside a library that can be linked, and for
/// what has no such name.
std::string mangle(ProgramLowering &program, const ast::VarDecl *var);

/// Gives a function that may be called across libraries its `forms`.
void describeForms(ProgramLowering &program, const ast::FunctionDecl *decl, ir::Function &function);

/// Checks that what an exported or external function takes and returns can pass between libraries.
bool checkBoundary(ProgramLowering &program, const ast::FunctionDecl *decl, const ir::Function &function);

} // namespace hlslc::lower
