#include "backends/api/text/guard.h"
#include "backends/api/text/lowerings.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::glsl {

using namespace ir;

void lowerDiscards(Compilation &compilation) {
  Module &module = compilation.module;
  const text::DeferredDiscards deferred = text::deferDiscards(module, *compilation.entry.function);
  const bool demotes = deferred.obstacle != nullptr;
  if (demotes)
    compilation.require(facility::Demote, deferred.obstacle->loc);
  auto isHelper = [&](Builder &builder) {
    if (compilation.entry.stage != Stage::Pixel)
      return module.boolean(false);
    compilation.require(facility::HelperLanes, builder.loc);
    Value *helper = compilation.spell(builder, demotes ? "helperInvocationEXT()" : "gl_HelperInvocation",
                                      Effect::Volatile, module.boolType(), {});
    return deferred.flag ? builder.op(Op::Or, {helper, builder.load(deferred.flag)}) : helper;
  };
  for (Function *function : module.functions)
    rewrite(module, *function, {Op::Discard, Op::IsHelperLane}, [&](Builder &builder, Value *instruction) {
      if (instruction->is(Op::IsHelperLane))
        return isHelper(builder);
      if (instruction->operand(0) != module.boolean(false)) {
        Builder guarded = text::guard(module, instruction, instruction->operand(0));
        compilation.spell(guarded, demotes ? "demote" : "discard", Effect::Write, module.voidType(), {});
      }
      return module.none();
    });
}

} // namespace hlslc::glsl
