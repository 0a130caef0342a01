#include "backends/spirv/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {

using namespace ir;

void splatConditions(Compilation &compilation, StagedFunction staged) {
  Module &module = compilation.module;
  if (compilation.options.version() >= Version::V1_4)
    return;
  rewrite(module, staged.function, {Op::Select}, [&](Builder &builder, Value *select) -> Value * {
    if (select->type->isVector() && select->operand(0)->type->isScalar())
      select->operands[0] =
          builder.splat(module.withScalar(select->type, ScalarKind::Bool), select->operand(0));
    return nullptr;
  });
}

} // namespace hlslc::spirv
