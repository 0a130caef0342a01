// A lane that is discarded may stop at once, which leaves its neighbours' derivatives undefined. So where one
// can follow, the lane goes on as Direct3D's does, and only its writes to resources are left out:
//
//   clip(alpha);                       if (alpha < 0.0) discarded = true;
//   color = tex.Sample(s, uv);   ->    color = texture(tex_s, uv);
//                                      ... and at the end: if (discarded) discard;
#include "backends/api/text/guard.h"
#include "backends/api/text/lowerings.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::text {
namespace {

using namespace ir;

/// Finds what may run after a discard.
class Aftermath {
public:
  explicit Aftermath(const Function &entry) { visit(entry.body); }

  bool hasDiscard = false;
  bool needsHelpers = false;
  const Value *waveOp = nullptr;

private:
  void visit(const Region &region) {
    for (const Value *instruction : region) {
      if (hasDiscard) {
        needsHelpers |=
            instruction->effect() == Effect::Derivative || instruction->family() == OpFamily::Quad;
        waveOp = !waveOp && instruction->family() == OpFamily::Wave ? instruction : waveOp;
      }
      hasDiscard |= instruction->is(Op::Discard);
      if (instruction->is(Op::Call) && seen[hasDiscard].insert(instruction->callee).second)
        visit(instruction->callee->body);
      const Construct *construct = instruction->asConstruct();
      // A loop with the first discard is walked again, for its next turn.
      for (bool hadDiscard = hasDiscard; construct; hadDiscard = true) {
        for (const Region *inner : construct->regions)
          visit(*inner);
        construct = construct->is(Op::Loop) && hasDiscard != hadDiscard ? construct : nullptr;
      }
    }
  }

  llvm::SmallDenseSet<const Function *> seen[2];
};

bool writesResource(const Value &instruction) {
  if (instruction.effect() != Effect::Write || instruction.operands.empty() || instruction.is(Op::Call))
    return false;
  const Type *type = instruction.operand(0)->type;
  return type->isResource() ||
         (type->isRef() && (type->space == Space::Buffer || type->space == Space::Texel));
}

Value *skipIfDiscarded(Module &module, Value *write, Global *discarded) {
  const bool hasResult = !write->type->isVoid();
  Builder inner(module);
  inner.loc = write->loc;
  inner.insertBefore(write);
  Construct *choice = inner.createIf(inner.op(Op::Not, {inner.load(discarded)}));
  Value *result = hasResult ? module.addResult(choice, write->type) : module.none();
  inner.appendTo(choice->thenRegion());
  Value *copy = inner.emit(Prototype::of(write, write->operands));
  inner.exit(choice, hasResult ? Values{copy} : Values());
  inner.appendTo(choice->elseRegion());
  inner.exit(choice, hasResult ? Values{module.zero(write->type)} : Values());
  return result;
}

} // namespace

DeferredDiscards deferDiscards(Module &module, Function &entry) {
  if (!module.mayHave({Op::Discard}))
    return {};
  const Aftermath aftermath(entry);
  if (!aftermath.needsHelpers)
    return {};
  if (aftermath.waveOp)
    return {.obstacle = aftermath.waveOp};
  Global *discarded = module.createGlobal("discarded", module.boolType(), Space::Private);
  discarded->initializer = module.boolean(false);
  module.keepsFunctions = true;
  for (Function *function : module.functions)
    rewrite(module, *function, [&](Builder &, Value *instruction) -> Value * {
      if (!instruction->is(Op::Discard))
        return writesResource(*instruction) ? skipIfDiscarded(module, instruction, discarded) : nullptr;
      if (instruction->operand(0) != module.boolean(false))
        guard(module, instruction, instruction->operand(0)).store(discarded, module.boolean(true));
      return module.none();
    });
  forEachInstruction(entry.body, [&](Value *instruction) {
    if (!instruction->is(Op::Return))
      return;
    Builder builder = guard(module, instruction, module.boolean(true));
    builder.emit(Op::Discard, module.voidType(), {builder.load(discarded)});
  });
  return {.flag = discarded};
}

} // namespace hlslc::text
