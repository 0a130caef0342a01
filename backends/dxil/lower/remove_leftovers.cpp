// A lowering gives its scalars back as the vector that the old instruction had, and leaves the old refs:
//
//   %v = construct(%a, %b);  %x = extract(%v) 1;  use(%x)      becomes      use(%b)
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize.h"

namespace hlslc::dxil {

void removeLeftovers(const Translation &translation) {
  ir::Builder builder(translation.module);
  for (const Routine &routine : translation.routines()) {
    ir::forEachInstruction(routine.function.body, [&](ir::Value *instruction) {
      ir::forwardOperands(instruction);
      if (extractsKnownPart(instruction))
        ir::replace(instruction, builder.extract(instruction->operand(0), instruction->imm));
    });
    ir::removeDeadCode(translation.module, routine.function);
  }
}

} // namespace hlslc::dxil
