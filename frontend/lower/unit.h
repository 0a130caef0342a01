// What the parts of lowering share: the module being filled, and the IR of each global declaration.
#pragma once

#include "frontend/effects/effects.h"
#include "frontend/lower/lower.h"
#include "frontend/lower/referent.h"
#include "frontend/types/type_lowering.h"
#include "ir/core/builder.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace hlslc::lower {

/// The most scalars in one local or static variable.
constexpr uint64_t MaxVariableScalars = 1 << 22;
/// The most elements that casts and initialisers may take from aggregates or put in them, in one unit.
constexpr uint64_t MaxReshapedElements = 10'000'000;
/// The most instructions in code that is made anew at each use, and so is not bounded by the source's length.
constexpr uint64_t MaxRepeatedInstructions = 3'000'000;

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

class Unit final : public types::TypeLowering::Client {
public:
  Unit(ast::Context &context, const lex::Source &source, const Options &options, ir::Module &module,
       ir::Diagnostics &diagnostics);

  ast::Context &context;
  const lex::LanguageOptions &language;
  const TargetDescription &target = *language.target;
  const Options &options;
  ir::Module &module;
  ir::Diagnostics &diagnostics;
  types::TypeLowering types;
  effects::EffectFinder effects;

  llvm::DenseMap<const ast::VarDecl *, Uniform> uniforms;
  /// The entry point whose code is being lowered, if there is one.
  ir::EntryPoint *entry = nullptr;
  /// Set by code that reads or changes `entry`. The pending functions are then lowered anew for the next one.
  bool codeDependsOnEntry = false;

  bool isLibrary() const { return language.isLibrary(); }
  ir::SourceLoc locate(ast::Loc loc);
  void error(ast::Loc loc, const std::string &message) override;
  void warning(ast::Loc loc, llvm::StringRef group, const std::string &message);
  std::vector<ir::SpirvAnnotation> decorations(const ast::Decl &decl) override;
  /// The IR type of a variable, with any error about it reported at its declaration.
  const ir::Type *typeOf(const ast::VarDecl *var);
  /// Counts the parts of one level of an aggregate towards MaxReshapedElements, and reports passing that.
  bool mayReshape(const ir::Type *type);
  /// Runs `emit` and counts its code towards MaxRepeatedInstructions. Past that, it reports an error instead.
  void emitRepeated(ir::SourceLoc loc, llvm::function_ref<void()> emit);
  /// Whether this part of a struct is one global. As in DXC, an array of resources is one only in a
  /// descriptor set.
  bool isOneResource(const ast::Type *type) const;
  bool holdsRayQuery(const ir::Type *type);

  /// Declares the function. Its body is lowered by `lowerPendingFunctions`. `referents` is empty, or has an
  /// entry for `this` and for each parameter; for each that is Recorded, the function takes the record last.
  ir::Function *function(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents = {});
  void lowerPendingFunctions();
  bool isPassedByRef(const ast::VarDecl *param);

  /// The memory of a static or groupshared variable, or of one that inline SPIR-V makes global.
  ir::Global *global(const ast::VarDecl *var);
  /// The value of a const variable whose initialiser is constant, and otherwise null.
  ir::Value *constantValue(const ast::VarDecl *var);
  /// The value of `expr` if it is constant, and otherwise null.
  ir::Value *constantValue(const ast::Expr *expr);
  /// A constant or a specialisation constant, for inline SPIR-V. Null after an error.
  ir::Value *constantId(const ast::Expr *expr);
  /// Memory that holds a constant.
  ir::Global *table(ir::Value *constant, llvm::StringRef name);
  /// Under -Gec, code may write to a constant buffer's variable: each thread then has a copy in `global`.
  bool hasWritableCopy(const ast::VarDecl *var) const;
  /// Whether code has to run to give a static its first value.
  bool needsInitializerCode(const ast::VarDecl *var);
  /// The function that entry points call first. `finishStatics` gives it its body.
  ir::Function *staticInitializer();
  /// The same for exported functions. Statics keep their values between calls, so it sets them only once.
  ir::Function *exportInitializer();
  void finishStatics();
  /// Emits `body` so that each thread runs it at most once for `variable`, or if that is null for all
  /// statics.
  void emitOnce(ir::Builder &builder, const ir::Global *variable, llvm::function_ref<void()> body);

private:
  using Instance = std::pair<const ast::FunctionDecl *, std::vector<Referent>>;
  /// A function, or the initialiser of a static, whose code is not yet lowered.
  struct Pending {
    const ast::Decl *decl;
    ir::Function *function;
    std::vector<Referent> referents;
  };

  ir::Function *declareFunction(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents);
  void declareStatic(const ast::VarDecl *var, ir::Global *global);
  void addInitializer(const ast::VarDecl *var, const ir::Global *global);
  uint16_t fileIndex(llvm::StringRef name);

  const lex::Source &source;
  llvm::StringMap<uint16_t> fileIndices;
  ast::Loc lastLoc;
  ir::SourceLoc lastLocated;
  const char *lastFileName = nullptr;

  std::map<Instance, ir::Function *> functions;
  llvm::DenseMap<const ast::VarDecl *, ir::Global *> globals;
  llvm::DenseMap<const ast::VarDecl *, ir::Value *> constants;
  llvm::DenseMap<ir::Value *, ir::Global *> tables;
  llvm::DenseMap<const ir::Global *, ir::Global *> onceFlags;
  llvm::DenseMap<const ir::Type *, bool> rayQueryStructs;
  /// For each static that needs one, a function that sets it.
  llvm::DenseMap<const ast::VarDecl *, ir::Function *> initializers;
  std::vector<Pending> pending;
  uint64_t reshapedElements = 0;
  uint64_t repeatedInstructions = 0;
  ir::Function *initializeAll = nullptr;
  ir::Function *initializeForExport = nullptr;
};

/// Whether it is a geometry shader's output stream.
bool isStream(const ast::Type *type);
bool isPatch(const ast::Type *type);
/// Whether the variable is another name for its initialiser, an unbounded array of resources.
bool isAlias(const ast::VarDecl *var);
/// Whether the parameter is always another name for its argument.
bool isNeverCopied(const ast::VarDecl *param);

/// Whether passing a value of this type by reference costs less than copying it.
bool isBulky(const ir::Type *type);

/// Reports the faults of declarations that no code needs to reach.
void checkDeclarations(Unit &unit);

/// Makes a global for every resource and constant buffer, and fills `Unit::uniforms`.
void declareResources(Unit &unit);

/// Adds an entry point to the module, with all the code that it reaches.
void lowerEntryPoint(Unit &unit, const ast::FunctionDecl *decl, ir::Stage stage, llvm::StringRef name);

/// The stage that a function's `[shader]` attribute names.
std::optional<ir::Stage> declaredStage(Unit &unit, const ast::FunctionDecl *decl);

/// Adds a library's entry points, exported functions and subobjects.
void lowerLibrary(Unit &unit);

/// The name that DXC gives the function in a library, were it called `name`.
std::string mangle(Unit &unit, const ast::FunctionDecl *decl, llvm::StringRef name);

} // namespace hlslc::lower
