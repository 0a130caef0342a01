#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;

void lowerDiscard(Compilation &compilation, Builder &builder, Value *condition) {
  const Builder::Position after = builder.position();
  Construct *test = condition->isConstant() ? nullptr : builder.createIf(condition);
  if (test) {
    for (Region *arm : test->regions) {
      builder.appendTo(*arm);
      builder.exit(test);
    }
    builder.insertBefore(test->thenRegion().last);
  }
  if (test || condition->bits)
    compilation.spell(builder, "discard", Effect::Write, compilation.module.voidType(), {});
  builder.moveTo(after);
}

/// Each of WGSL's barriers also waits for the group, and orders one kind of memory.
Value *lowerBarrier(Compilation &compilation, Builder &builder, const Value *barrier) {
  if (compilation.entry.stage != Stage::Compute)
    return compilation.refuse(barrier, "has barriers only in compute shaders");
  bool ordersBuffers = false, ordersTextures = false;
  if (barrier->imm & (BarrierDeviceMemory | BarrierDeviceMemoryInGroup))
    for (const auto &[resource, use] : compilation.uses) {
      const bool isTexture = resource->attributes().hasTexels();
      ordersBuffers |= use.isWritten && !isTexture;
      ordersTextures |= use.isWritten && use.isRead && isTexture;
    }
  const bool onlyWaits = (barrier->imm & BarrierSyncGroup) && !ordersBuffers && !ordersTextures;
  for (auto [isNeeded, function] :
       {std::pair((barrier->imm & BarrierWorkgroupMemory) || onlyWaits, "workgroupBarrier"),
        std::pair(ordersBuffers, "storageBarrier"), std::pair(ordersTextures, "textureBarrier")})
    if (isNeeded)
      compilation.call(builder, function, Effect::Write, compilation.module.voidType(), {});
  return compilation.module.none();
}

} // namespace

void lowerStageOps(Compilation &compilation, Function &function) {
  rewrite(compilation.module, function, {Op::Barrier, Op::Discard},
          [&](Builder &builder, Value *instruction) {
            if (instruction->is(Op::Barrier))
              return lowerBarrier(compilation, builder, instruction);
            lowerDiscard(compilation, builder, instruction->operand(0));
            return compilation.module.none();
          });
}

} // namespace hlslc::wgsl
