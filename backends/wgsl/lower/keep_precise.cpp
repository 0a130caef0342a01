// WGSL has no `precise`, and lets a driver reorder and fuse any float arithmetic. No driver can do so across
// a step on the bits that it cannot see through, so each precise result is XORed with a zero that only the
// running shader knows:
//
//   precise (a + b) - b     =>     bitcast<f32>(bitcast<u32>(a + b) ^ zero) - b
#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using enum ScalarKind;

class PreciseKeeper {
public:
  PreciseKeeper(Compilation &compilation, Function &function)
      : compilation(compilation), module(compilation.module), function(function), builder(module) {}

  void visit(Value *instruction) {
    constexpr OpSet Rounding = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma};
    forwardOperands(instruction);
    if (!instruction->has(FlagPrecise) || !Rounding.contains(instruction->op) ||
        !instruction->type->isFloat())
      return;
    builder.loc = instruction->loc;
    builder.insertBefore(instruction);
    replace(instruction,
            fence(builder.emit(instruction->op, instruction->type, hiddenOperands(instruction))));
  }

private:
  /// A driver would take x - x and x * 0 for zero, and x / 3 for a product.
  Values hiddenOperands(const Value *instruction) {
    Values operands(instruction->operands);
    if (operands[0] == operands[1] && !instruction->is(Op::Mul))
      operands[1] = fence(operands[1]);
    for (Value *&operand : operands)
      if (operand->isConstant() && (instruction->is(Op::Div) || hasZero(operand)))
        operand = fence(operand);
    return operands;
  }

  static bool hasZero(const Value *constant) {
    return constant->is(Op::Constant) ? constant->floatValue() == 0
                                      : llvm::any_of(constant->operands, hasZero);
  }

  Value *fence(Value *value) {
    Value *bits = builder.bitcast(builder.convert(value, F32), U32);
    bits = builder.op(Op::Xor, {bits, builder.splat(bits->type, hiddenZero())});
    return builder.convert(builder.bitcast(bits, F32), value->type->scalar);
  }

  /// Whether a built-in has a value that it never has.
  Value *hiddenZero() {
    if (zero)
      return zero;
    Builder start(module);
    start.insertBefore(function.body.first);
    const Stage stage = compilation.entry.stage;
    Value *builtin =
        stage == Stage::Compute  ? compilation.loadBuiltin(start, "num_workgroups", module.vectorType(U32, 3))
        : stage == Stage::Vertex ? compilation.loadBuiltin(start, "instance_index", module.uintType())
                                 : compilation.loadBuiltin(start, "position", module.vectorType(F32, 4));
    Value *first = start.extract(builtin, 0);
    Value *never =
        stage == Stage::Pixel ? module.float32(-1) : module.uint32(stage == Stage::Compute ? 0 : UINT32_MAX);
    zero = start.convert(start.op(Op::Equal, {first, never}), U32);
    compilation.setSourceName(zero, "zero");
    return zero;
  }

  Compilation &compilation;
  Module &module;
  Function &function;
  Builder builder;
  Value *zero = nullptr;
};

} // namespace

void keepPrecise(Compilation &compilation, Function &function) {
  PreciseKeeper keeper(compilation, function);
  forEachInstruction(function.body, [&](Value *instruction) { keeper.visit(instruction); });
}

} // namespace hlslc::wgsl
