// A lane that GLSL discards may stop at once, which leaves its neighbours' derivatives undefined. So where
// one can follow, the lane goes on as Direct3D's does, and only its writes to resources are left out:
//
//   clip(alpha);                       if (alpha < 0.0) discarded = true;
//   color = tex.Sample(s, uv);   ->    color = texture(tex_s, uv);
//                                      ... and at the end: if (discarded) discard;
//
// Such a lane would still take part in wave operations, so those need the extension that demotes it.
#include "backends/glsl/lower/guard.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::glsl {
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

Value *skipIfDiscarded(Builder &builder, Value *write, Global *discarded) {
  Module &module = builder.module;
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

void lowerDiscards(Compilation &compilation) {
  Module &module = compilation.module;
  if (!module.mayHave({Op::Discard, Op::IsHelperLane}))
    return;
  const Aftermath aftermath(*compilation.entry.function);
  const bool demotes = aftermath.needsHelpers && aftermath.waveOp;
  if (demotes)
    compilation.require(facility::Demote, aftermath.waveOp->loc);
  Global *discarded = nullptr;
  if (aftermath.needsHelpers && !demotes) {
    discarded = module.createGlobal("discarded", module.boolType(), Space::Private);
    discarded->initializer = module.boolean(false);
    module.keepsFunctions = true;
  }
  auto discardIf = [&](Value *condition, Value *before) {
    Builder guarded = guard(module, before, condition);
    compilation.spell(guarded, demotes ? "demote" : "discard", Effect::Write, module.voidType(), {});
  };
  auto isHelper = [&](Builder &builder) {
    if (compilation.entry.stage != Stage::Pixel)
      return module.boolean(false);
    compilation.require(facility::HelperLanes, builder.loc);
    Value *helper = compilation.spell(builder, demotes ? "helperInvocationEXT()" : "gl_HelperInvocation",
                                      Effect::Volatile, module.boolType(), {});
    return discarded ? builder.op(Op::Or, {helper, builder.load(discarded)}) : helper;
  };

  for (Function *function : module.functions)
    rewrite(module, *function, [&](Builder &builder, Value *instruction) -> Value * {
      if (instruction->is(Op::IsHelperLane))
        return isHelper(builder);
      if (!instruction->is(Op::Discard))
        return discarded && writesResource(*instruction) ? skipIfDiscarded(builder, instruction, discarded)
                                                         : nullptr;
      if (instruction->operand(0) == module.boolean(false))
        return module.none();
      if (discarded)
        guard(module, instruction, instruction->operand(0)).store(discarded, module.boolean(true));
      else
        discardIf(instruction->operand(0), instruction);
      return module.none();
    });
  if (discarded)
    forEachInstruction(compilation.entry.function->body, [&](Value *instruction) {
      if (instruction->is(Op::Return))
        discardIf(guard(module, instruction, module.boolean(true)).load(discarded), instruction);
    });
}

} // namespace hlslc::glsl
