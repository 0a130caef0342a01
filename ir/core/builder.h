#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::ir {

using Values = llvm::SmallVector<Value *, 4>;

/// An instruction that is about to be made.
struct Prototype {
  Op op;
  const Type *type;
  llvm::ArrayRef<Value *> operands;
  uint32_t imm = 0;
  uint8_t flags = 0;
  Effect targetEffect = Effect::Write;
  uint64_t bits = 0; ///< Value::bits, or whichever pointer shares its place.

  Effect effect() const { return op == Op::Target ? targetEffect : effectOf(op); }

  static Prototype of(const Value *value, llvm::ArrayRef<Value *> operands) {
    return {value->op, value->type, operands, value->imm, value->flags, value->targetEffect, value->bits};
  }
};

/// Makes instructions at an insertion point, and works out their types. It folds only what is needed to keep
/// composites out of the way (a part of a Construct, a Construct of constants); FoldingBuilder does the rest.
/// So any method may give a constant or an existing value.
class Builder {
public:
  explicit Builder(Module &module) : module(module) {}
  virtual ~Builder() = default;

  Module &module;
  SourceLoc loc;     ///< Given to each new instruction.
  uint8_t flags = 0; ///< Added to each new instruction's flags.

  void appendTo(Region &region) { at = {&region, nullptr}; }
  void insertBefore(Value *instruction) { at = {instruction->parent, instruction}; }
  struct Position {
    Region *region = nullptr;
    Value *before = nullptr; ///< Null for the region's end.
  };
  Position position() const { return at; }
  void moveTo(Position position) { at = position; }
  Region &region() const { return *at.region; }

  /// Every instruction but a construct or a terminator is made through this.
  virtual Value *emit(const Prototype &prototype);
  Value *emit(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint32_t imm = 0) {
    return emit(Prototype{op, type, operands, imm});
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  Value *emit(Op op, const Type *type, llvm::ArrayRef<Value *> operands, Enum imm) {
    return emit(op, type, operands, static_cast<uint32_t>(imm));
  }
  /// An op whose signature fixes its result type: any result letter but `*`, `y`, `h`, `q` and `r`.
  Value *op(Op op, llvm::ArrayRef<Value *> operands, uint32_t imm = 0);
  Value *targetOp(uint32_t opcode, Effect effect, const Type *type, llvm::ArrayRef<Value *> operands,
                  uint64_t bits = 0) {
    return emit(Prototype{Op::Target, type, operands, opcode, 0, effect, bits});
  }

  // Arithmetic, on operands of one type.
  Value *add(Value *a, Value *b) { return emit(Op::Add, a->type, {a, b}); }
  Value *sub(Value *a, Value *b) { return emit(Op::Sub, a->type, {a, b}); }
  Value *mul(Value *a, Value *b) { return emit(Op::Mul, a->type, {a, b}); }
  Value *div(Value *a, Value *b) { return emit(Op::Div, a->type, {a, b}); }
  /// Shl or Shr as HLSL defines them: `count` is converted to the value's type, and masked.
  Value *shift(Op op, Value *value, Value *count);
  Value *select(Value *condition, Value *ifTrue, Value *ifFalse);
  Value *matMul(Value *left, Value *right);
  Value *transpose(Value *matrix);
  /// These keep the shape, and give `value` itself if it already has that kind.
  Value *convert(Value *value, ScalarKind kind);
  Value *bitcast(Value *value, ScalarKind kind);

  // Composites. A scalar counts as a vector of one: its part 0 is itself.
  Value *construct(const Type *type, llvm::ArrayRef<Value *> parts);
  Value *vector(llvm::ArrayRef<Value *> components);
  /// `scalar` in every component of a scalar, vector or matrix of its kind.
  Value *splat(const Type *type, Value *scalar);
  Value *extract(Value *composite, unsigned index);
  Value *insert(Value *composite, Value *part, unsigned index);
  Value *extractDynamic(Value *composite, Value *index);
  Value *insertDynamic(Value *composite, Value *part, Value *index);
  Value *swizzle(Value *vector, llvm::ArrayRef<unsigned> components);
  Values parts(Value *composite);
  /// Appends every scalar and handle within `value`, depth first; a matrix goes row by row.
  void flatten(Value *value, llvm::SmallVectorImpl<Value *> &leaves);
  /// The reverse: takes the leaves of one `type` from the front of `leaves`. Their kinds must match.
  Value *unflatten(const Type *type, llvm::ArrayRef<Value *> &leaves);

  // Memory. Indices of any integer kind are converted.
  Value *variable(const Type *type, llvm::StringRef name = {});
  Value *member(Value *ref, unsigned index);
  Value *base(Value *ref, uint32_t steps) {
    return emit(Op::Base, module.baseRefType(ref->type, steps), {ref}, steps);
  }
  /// Of a ref to a scalar, it is the ref itself.
  Value *element(Value *ref, Value *index);
  /// Member or Element, as the pointee needs.
  Value *partRef(Value *ref, unsigned index);
  /// The type that Member `index` or Element gives for a ref of type `ref`.
  const Type *partRefType(const Type *ref, unsigned index);
  Value *load(Value *ref) { return emit(Op::Load, ref->type->element, {ref}); }
  void store(Value *ref, Value *value) { emit(Op::Store, module.voidType(), {ref, value}); }
  Value *blockRef(Value *handle);
  Value *recordRef(Value *handle, Value *index);
  Value *rawRef(Value *handle, Value *byteOffset, const Type *type, const Layout *layout);
  Value *texelRef(Value *handle, Value *coordinates);
  Value *deviceRef(Value *address, const Type *type, const Layout *layout, uint32_t alignment);

  Value *call(Function *callee, llvm::ArrayRef<Value *> arguments);

  // Constructs. Each is inserted with empty regions, and the insertion point stays after it.
  Construct *createIf(Value *condition, llvm::ArrayRef<const Type *> results = {},
                      ControlHint hint = ControlHint::None);
  /// `armCount` includes the default, which is last. Give the others their values with Module::setCases.
  Construct *createSwitch(Value *selector, unsigned armCount, ControlHint hint = ControlHint::None);
  /// The body gets a parameter for each of `initial`; the latch starts with none.
  Construct *createLoop(llvm::ArrayRef<Value *> initial = {}, ControlHint hint = ControlHint::None);
  Construct *createBlock(llvm::ArrayRef<const Type *> results = {});

  // Terminators. Those of a latch have their loop as `target`.
  Value *terminate(Op op, llvm::ArrayRef<Value *> operands = {}, Construct *target = nullptr);
  Value *exit(Construct *construct, llvm::ArrayRef<Value *> results = {}) {
    return terminate(Op::Exit, results, construct);
  }
  Value *continueLoop(Construct *loop, llvm::ArrayRef<Value *> arguments = {}) {
    return terminate(Op::Continue, arguments, loop);
  }

  /// Puts an instruction made by the Module at the insertion point, as it is.
  void place(Value *instruction) { at.region->insert(instruction, at.before); }

protected:
  /// Makes and inserts exactly this instruction.
  Value *create(const Prototype &prototype);

private:
  Construct *createConstruct(Op op, llvm::ArrayRef<Value *> operands, unsigned regionCount,
                             llvm::ArrayRef<const Type *> results, ControlHint hint);
  Position at;
};

} // namespace hlslc::ir
