// In WGSL, being atomic is part of a scalar's type: atomic<u32> or atomic<i32>, which no vector holds, and
// which only functions can load and store. The kit has marked the scalars of buffers; this does groupshared
// memory.
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;

const Type *asArraysOfIntegers(Module &module, const Type *type) {
  if (type->isScalar())
    return type->isSigned() ? module.intType() : module.uintType();
  return module.arrayType(asArraysOfIntegers(module, type->element), type->count);
}

/// Between a value's kind and the integer that holds it.
Value *reinterpret(Builder &builder, Value *value, ScalarKind kind) {
  if (value->type->isFloat() == isFloat(kind))
    return builder.convert(value, kind);
  return builder.convert(
      builder.bitcast(builder.convert(value, declaredKind(value->type->scalar)), declaredKind(kind)), kind);
}

class AtomicLowering {
public:
  explicit AtomicLowering(Compilation &compilation) : compilation(compilation), module(compilation.module) {}

  void run() {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) {
        if (instruction->family() == OpFamily::Atomic &&
            instruction->operand(0)->type->space == Space::Workgroup)
          if (Global *variable = rootOf(instruction->operand(0))->asGlobal();
              variable && compilation.atomicVariables.insert(variable).second)
            variable->type =
                module.refType(asArraysOfIntegers(module, variable->valueType()), Space::Workgroup);
      });
    for (Function *function : module.functions)
      rewrite(module, *function, OpSet::of({OpFamily::Atomic}) | OpSet{Op::Element, Op::Load, Op::Store},
              [&](Builder &builder, Value *instruction) { return lower(builder, instruction); });
  }

private:
  Value *load(Builder &builder, Value *ref, const Type *type) {
    if (type->isScalar())
      return reinterpret(
          builder, compilation.spell(builder, "atomicLoad(&{0})", Effect::Read, ref->type->element, {ref}),
          type->scalar);
    Values parts;
    for (unsigned index = 0; index < type->count; ++index)
      parts.push_back(load(builder, builder.partRef(ref, index), type->element));
    return builder.construct(type, parts);
  }

  void store(Builder &builder, Value *ref, Value *value) {
    if (value->type->isScalar()) {
      compilation.spell(builder, "atomicStore(&{0}, {1})", Effect::Write, module.voidType(),
                        {ref, reinterpret(builder, value, ref->type->element->scalar)});
      return;
    }
    for (auto [index, part] : llvm::enumerate(builder.parts(value)))
      store(builder, builder.partRef(ref, index), part);
  }

  /// WGSL's exchange may fail though the values are equal, and is then tried again.
  Value *compareExchange(Builder &builder, llvm::ArrayRef<Value *> operands) {
    const Type *type = operands[1]->type;
    const Builder::Position after = builder.position();
    Construct *loop = builder.createLoop();
    builder.appendTo(loop->body());
    Value *outcome = compilation.spell(builder, "atomicCompareExchangeWeak(&{0}, {1}, {2})", Effect::Write,
                                       type, operands);
    Value *old = compilation.spell(builder, "{0}.old_value", Effect::Pure, type, {outcome});
    Value *exchanged =
        compilation.spell(builder, "{0}.exchanged", Effect::Pure, module.boolType(), {outcome});
    Construct *test =
        builder.createIf(builder.op(Op::Or, {exchanged, builder.op(Op::NotEqual, {old, operands[1]})}));
    builder.continueLoop(loop);
    builder.appendTo(test->thenRegion());
    builder.exit(loop, {old});
    builder.appendTo(test->elseRegion());
    builder.exit(test);
    builder.appendTo(loop->latch());
    builder.terminate(Op::Next, {}, loop);
    builder.moveTo(after);
    return module.addResult(loop, type);
  }

  Value *update(Builder &builder, const Value *atomic) {
    const Type *stored = atomic->operand(0)->type->element;
    Values operands{atomic->operand(0)};
    for (Value *operand : atomic->operands.drop_front())
      operands.push_back(reinterpret(builder, operand, stored->scalar));
    Value *old =
        atomic->is(Op::AtomicCompareExchange)
            ? compareExchange(builder, operands)
            : compilation.spell(builder, "atomic" + enumName(atomic->immAs<AtomicOp>()).str() + "(&{0}, {1})",
                                Effect::Write, stored, operands);
    return reinterpret(builder, old, atomic->type->scalar);
  }

  Value *lower(Builder &builder, Value *instruction) {
    Value *ref = instruction->operand(0);
    const bool isShared = compilation.atomicVariables.contains(rootOf(ref));
    if (instruction->is(Op::Element)) {
      if (isShared)
        instruction->type = builder.partRefType(ref->type, 0);
      return nullptr;
    }
    const bool isAtomic = isShared || compilation.views.isAtomic(ref);
    if (instruction->family() == OpFamily::Atomic)
      return isAtomic && bitWidth(instruction->type->scalar) == 32
                 ? update(builder, instruction)
                 : compilation.refuse(
                       instruction,
                       "has atomic operations only on 32 bits of groupshared memory or of a writable buffer");
    if (!isAtomic)
      return nullptr;
    if (instruction->is(Op::Load))
      return load(builder, ref, instruction->type);
    store(builder, ref, instruction->operand(1));
    return module.none();
  }

  Compilation &compilation;
  Module &module;
};

} // namespace

void lowerAtomics(Compilation &compilation) {
  // A buffer to which halves are stored is atomic, even if they all turn out to come in pairs.
  if (compilation.module.mayHave(OpSet::of({OpFamily::Atomic})) ||
      llvm::any_of(compilation.views.byResource, [](const auto &entry) { return entry.second.isAtomic; }))
    AtomicLowering(compilation).run();
}

} // namespace hlslc::wgsl
