// Lowers the code of one function. The IR is plain: each local is a variable, and nothing is folded.
#pragma once

#include "frontend/intrinsics/emit.h"
#include "frontend/lower/code/reshaper.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::lower {

/// What an expression names: memory, a texel or a temporary value, or some components or bits of one.
struct Place {
  static Place of(ir::Value *refOrValue, Referent referent = {}) {
    return {.base = refOrValue, .referent = referent};
  }

  /// A ref, or the value of a temporary. Null for a texel.
  ir::Value *base = nullptr;
  std::optional<intrinsics::Texel> texel;
  /// If it is not empty, the place is these components of the whole: uint32 indices that count row by row.
  ir::Values components;
  /// The type that `components` make.
  const ir::Type *selected = nullptr;
  const types::Part *bitField = nullptr;
  Referent referent;
  /// It is within a global struct that holds resources, which is put together anew wherever it is named.
  bool isAssembled = false;

  bool isMemory() const { return base && base->type->isRef(); }
  /// Whether `base` is a ref to all of it, and to no more.
  bool isRef() const { return isMemory() && components.empty() && !bitField; }
};

class FunctionLowering final : public intrinsics::Host {
public:
  FunctionLowering(ProgramLowering &program, ir::Function *function);

  /// `referents` is as for `Functions::get`.
  void lowerBody(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents);
  /// The function sets a static to its first value.
  void lowerInitializer(const ast::VarDecl *var);
  ir::Value *value(const ast::Expr *expr);

  ir::Builder builder;

private:
  // Statements.
  void bindParameters(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents);
  void forwardUnwrittenCopies();
  void lowerStatement(const ast::Stmt *stmt);
  void lowerStatements(llvm::ArrayRef<const ast::Stmt *> body);
  void lowerLocal(const ast::VarDecl *var);
  void lowerStaticLocal(const ast::VarDecl *var);
  void initialize(const ast::VarDecl *var, ir::Value *ref);
  void createObjects(ir::Value *ref);
  void lowerIf(const ast::IfStmt *stmt);
  void lowerLongIfChain(const ast::IfStmt *first);
  void lowerLoop(const ast::LoopStmt *stmt);
  void lowerSwitch(const ast::SwitchStmt *stmt);
  void lowerFallThrough(ir::Value *selector, llvm::ArrayRef<ast::SwitchSection> sections);
  void lowerReturn(const ast::ReturnStmt *stmt);
  ir::ControlHint branchHint(llvm::ArrayRef<ast::Attr> attrs) const;
  /// Lowers `body` into a region of `construct`, and exits the construct unless the body leaves by itself.
  void fillRegion(ir::Construct *construct, ir::Region &region, llvm::function_ref<void()> body);
  void emitIf(ir::Value *condition, llvm::function_ref<void()> thenBody,
              llvm::function_ref<void()> elseBody = nullptr, ir::ControlHint hint = ir::ControlHint::None);
  void emitCountedLoop(uint32_t count, llvm::function_ref<void(ir::Value *index)> body);

  // Debug information.
  /// Lowers `body` within a block of its own, if `statements` declare variables.
  void inScope(const ast::Stmt *owner, llvm::ArrayRef<const ast::Stmt *> statements,
               llvm::function_ref<void()> body);
  /// Says that a variable is `value` from here on, or lives in it.
  void describe(const ast::VarDecl *var, ir::Value *value, uint32_t parameter = 0);
  void addRecord(const ir::DebugRecord &record);
  /// Gives a debugger a place to stop.
  void step(ast::Loc loc);
  /// Ends a region with an Exit or a Continue that the source does not spell.
  void fallTo(ir::Op op, ir::Construct *target);

  // Places.
  Place place(const ast::Expr *expr);
  Place variablePlace(const ast::VarDecl *var);
  Place aliasPlace(const ast::VarDecl *var);
  ir::Value *localRef(const ast::VarDecl *var);
  Place uniformPlace(const ast::VarDecl *var);
  Place contentsPlace(const ast::CastExpr *expr);
  ir::Value *assembleUniform(const ast::VarDecl *var, const ast::Type *type, ir::Value *data);
  ir::Value *withResources(const ast::Type *type, ir::Value *data, llvm::ArrayRef<ir::Global *> &resources);
  Place basePlace(Place place, const ast::StructDecl *derived, const ast::StructDecl *base);
  Place memberPlace(const Place &whole, const types::Part &part);
  Place indexPlace(const ast::IndexExpr *expr);
  void selectPart(Place &place, ir::Value *index);
  Place swizzlePlace(const ast::SwizzleExpr *expr);
  ir::Value *load(const Place &place);
  ir::Value *read(const ast::Expr *expr);
  ir::Value *markPreciseMembers(ir::Value *value, const ast::Type *type);
  ir::Value *loadWhole(const Place &place);
  ir::Value *loadComponents(const Place &place);
  void store(const Place &place, ir::Value *value);
  void storeComponents(const Place &place, ir::Value *value);
  ir::Value *componentRef(ir::Value *ref, ir::Value *index);
  /// A ref to a copy of `value`.
  ir::Value *spill(ir::Value *value);
  /// A ref to what the place holds, for reading: its own if it has one.
  ir::Value *readableRef(const Place &place) { return place.isRef() ? place.base : spill(load(place)); }

  // Expressions.
  void discardValue(const ast::Expr *expr);
  ir::Value *lowerCast(const ast::CastExpr *expr);
  ir::Value *lowerConstruct(const ast::ConstructExpr *expr);
  ir::Value *emitBinary(ast::BinaryOp op, ir::Value *lhs, ir::Value *rhs);
  ir::Value *lowerConditional(const ast::ConditionalExpr *expr);
  ir::Value *emitChoice(ir::Value *condition, const ir::Type *type,
                        llvm::function_ref<ir::Value *()> whenTrue,
                        llvm::function_ref<ir::Value *()> whenFalse);
  Place lowerAssign(const ast::AssignExpr *expr);
  Place lowerCompoundAssign(const ast::CompoundAssignExpr *expr);

  // Calls.
  ir::Value *lowerCall(const ast::CallExpr *call);
  Place builtinPlace(const ast::BuiltinCallExpr *call);
  ir::Value *lowerSpirvInstruction(const ast::CallExpr *call, const ast::Attr &attr);
  void checkSpirvWidths(const ast::CallExpr *call);
  void defineSpirvType(const ast::CallExpr *call, const ast::Attr &attr);

  // Arguments.
  /// An `out` or `inout` argument.
  struct Output {
    const ast::Expr *argument;
    Place target;
    size_t position;
    bool copiesIn;
    bool isPrecise = false; ///< Its parameter is.
    /// Null if the callee is given `target` itself.
    ir::Value *copy = nullptr;
    /// Of the writes to `copy`, if `target` is shared.
    ir::Value *record = nullptr;
    /// In its place, where the callee is another library's: what `copy` started as.
    ir::Value *original = nullptr;
  };
  /// A call's arguments, as they are gathered.
  struct Arguments {
    void add(ir::Value *value) {
      values.push_back(value);
      referents.emplace_back();
      records.push_back(nullptr);
    }

    /// Null if its code is not ours to lower. Every ref must then be to a variable of its own.
    const ast::FunctionDecl *callee = nullptr;
    size_t firstLoan = 0;
    ir::Values values;
    /// Both have an entry for each value.
    llvm::SmallVector<Referent, 4> referents;
    ir::Values records;
    llvm::SmallVector<Output, 2> outputs;
    /// The memory that has a name in the callee already, or that is copied back to.
    llvm::SmallVector<Place, 2> named;
    bool writesObject = false;
  };
  /// An `in` argument that is given as a ref to its variable, unless that is written before the return.
  struct Loan {
    ir::Value *ref;
    size_t position;
    ir::Value *after; ///< The instruction that its copy would follow; null at the start of a region.
    bool isOverwritten = false;
  };
  void passObject(const ast::CallExpr *call, Arguments &arguments);
  void passIn(const ast::VarDecl *param, const ast::Expr *argument, Arguments &arguments);
  void passDefault(const ast::VarDecl *param, ast::Loc call, Arguments &arguments);
  void passOut(const ast::Expr *argument, bool copiesIn, bool isPrecise, Arguments &arguments);
  void passNeverCopied(const ast::Expr *argument, Arguments &arguments);
  void passItself(const Place &place, size_t position, Arguments &arguments);
  void finishArguments(Arguments &arguments);
  void bindOutput(Output &output, Arguments &arguments);
  bool canPassItself(const Output &output, const Arguments &arguments);
  void copyBack(const Arguments &arguments);
  Place addressOf(const ast::Expr *argument);
  ir::Value *addressForInstruction(const ast::Expr *argument);
  bool isUnaliased(ir::Value *root) const;
  bool mayBeMeshOutput(ir::Value *ref) const;
  bool mayOverlap(const Place &first, const Place &second) const;
  ir::Value *convertOpaque(const ast::Expr *conversion, ir::Value *operand);
  void noteWrite(ir::Value *ref);
  ir::Value *recordOf(ir::Value *ref);
  void recordWrite(const Place &place);
  /// From the last value of a scalar, vector or matrix and from its record, which components were written.
  using WriteTest = llvm::function_ref<ir::Value *(ir::Value *last, ir::Value *record)>;
  void storeWritten(const Place &target, ir::Value *copy, ir::Value *record, WriteTest isWritten);
  void storeWrittenScalars(const Place &target, ir::Value *whole, ir::Value *isWritten);

  // intrinsics::Host
  const ir::Type *lowerType(const ast::Type *type) override { return program.types.lower(type); }
  const ir::Layout *rawLayout(const ast::Type *type) override {
    return bufferLayout(type, types::Memory::Raw);
  }
  const ir::Layout *deviceLayout(const ast::Type *type) override {
    return bufferLayout(type, types::Memory::Storage);
  }
  ir::TessPartitioning partitioning() override;
  const ir::EntryPoint *entry() override;
  void addExecutionMode(ir::SpirvAnnotation mode) override;
  void error(ast::Loc loc, const std::string &message) override { program.error(loc, message); }
  const lex::LanguageOptions &language() override { return program.language; }
  const ir::Layout *bufferLayout(const ast::Type *type, types::Memory memory);

  /// Gives the next instructions, and errors about types, this location.
  void at(ast::Loc loc) {
    builder.loc = program.locate(loc);
    builder.loc.scope = scope;
    program.types.loc = loc;
  }
  Reshaper reshaper() { return {program, builder}; }

  ProgramLowering &program;
  ir::Module &module;
  ir::Function *function;
  ir::DebugId scope = function->loc.scope;
  bool returnsPrecise = false;
  Place thisPlace;
  /// `this` and the parameters that are never copied, which may have other names.
  ir::Values aliasedParams;
  /// Of the parameters that are given memory other than the thread's own, or precise memory.
  llvm::SmallDenseMap<const ast::VarDecl *, Referent, 2> paramReferents;
  /// For each parameter of Sharing::Recorded, its record.
  llvm::SmallDenseMap<ir::Value *, ir::Value *, 2> records;
  /// Of the calls whose arguments are being evaluated.
  llvm::SmallVector<Loan, 2> loans;
  /// What an OpaqueExpr stands for.
  ir::Value *opaque = nullptr;
  llvm::DenseMap<const ast::VarDecl *, ir::Value *> locals;
  /// The aliases whose initialisers are being lowered.
  llvm::SmallPtrSet<const ast::VarDecl *, 2> openAliases;
  /// The Stores that copy an `in` parameter that came by reference, while nothing else has written the copy.
  llvm::SmallVector<ir::Value *, 2> unwrittenCopies;
  ir::Construct *breakTarget = nullptr;
  ir::Construct *continueTarget = nullptr;
};

} // namespace hlslc::lower
