#pragma once

#include "ir/core/builder.h"

namespace hlslc::text {

/// A builder for code that runs before `instruction`, if `condition` holds. A constant counts as true.
inline ir::Builder guard(ir::Module &module, ir::Value *instruction, ir::Value *condition) {
  ir::Builder builder(module);
  builder.loc = instruction->loc;
  builder.insertBefore(instruction);
  if (condition->isConstant())
    return builder;
  ir::Construct *choice = builder.createIf(condition);
  builder.appendTo(choice->elseRegion());
  builder.exit(choice);
  builder.appendTo(choice->thenRegion());
  builder.insertBefore(builder.exit(choice));
  return builder;
}

} // namespace hlslc::text
