#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/debug_records.h"

namespace hlslc::dxil {

void lowerMeshPayloads(const Translation &translation) {
  for (const ir::EntryPoint &entry : translation.module.entryPoints)
    for (ir::Global *payload : entry.interface) {
      if (payload->interface.role != ir::InterfaceRole::MeshPayload)
        continue;
      ir::Builder prologue(translation.module);
      prologue.insertBefore(entry.function->body.first);
      payload->replacement =
          prologue.targetOp(uint32_t(Op::GetMeshPayload), ir::Effect::Volatile, payload->type, {});
      ir::forEachInstruction(entry.function->body, ir::forwardOperands);
      if (!translation.module.debug.isEmpty())
        ir::settleRecords(translation.module, *entry.function);
      // The global stays, as the description of the interface.
      payload->replacement = nullptr;
    }
}

} // namespace hlslc::dxil
