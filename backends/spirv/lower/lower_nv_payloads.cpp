#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

// SPV_NV_mesh_shader matches a payload's variables by byte offset, and a payload has no layout. So it travels
// as one array of words, which holds its scalars in order.

namespace hlslc::spirv {
namespace {

using namespace ir;

uint32_t wordCount(const Type *type) {
  if (type->isNumeric())
    return type->leafCount * (bitWidth(type->scalar) == 64 ? 2 : 1);
  if (type->isArray())
    return type->count * wordCount(type->element);
  uint32_t count = 0;
  for (unsigned index = 0; index < type->count; ++index)
    count += wordCount(type->part(index));
  return count;
}

/// The kind that holds a scalar's value exactly, and fills one or two words.
ScalarKind carrierKind(ScalarKind kind) {
  if (bitWidth(kind) == 64)
    return kind;
  return isFloat(kind) ? ScalarKind::F32 : isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
}

class PayloadWords {
public:
  PayloadWords(Module &module, EntryPoint &entry, const Type *payload, Space space)
      : module(module),
        words(module.createGlobal("payload",
                                  module.arrayType(module.uintType(), std::max(wordCount(payload), 1u)),
                                  space, entry.loc)) {
    decorate(*words, spv::DecorationPerTaskNV);
    decorate(*words, spv::DecorationOffset, {0});
    entry.interface.push_back(words);
  }

  Value *load(Builder &builder, Value *ref) {
    Value *position = positionOf(builder, ref);
    return read(builder, ref->type->element, position);
  }

  /// Copies all that `ref` points to, to the words from `position` on.
  void copy(Builder &builder, Value *ref, Value *position) {
    const Type *type = ref->type->element;
    if (type->isArray())
      return copyArray(builder, ref, position);
    if (type->isNumeric()) {
      Values scalars;
      builder.flatten(builder.load(ref), scalars);
      for (Value *scalar : scalars)
        write(builder, scalar, position);
      return;
    }
    for (unsigned index = 0; index < type->count; ++index) {
      copy(builder, builder.member(ref, index), position);
      position = builder.add(position, module.uint32(wordCount(type->part(index))));
    }
  }

private:
  Value *positionOf(Builder &builder, Value *ref) {
    Value *position = module.uint32(0);
    for (Value *step : accessPath(ref)) {
      if (step->is(Op::Element)) {
        position = builder.add(builder.mul(step->operand(1), module.uint32(wordCount(step->type->element))),
                               position);
        continue;
      }
      for (unsigned index = 0; index < step->imm; ++index)
        position =
            builder.add(position, module.uint32(wordCount(step->operand(0)->type->element->part(index))));
    }
    return position;
  }

  Value *nextWord(Builder &builder, Value *&position) {
    return builder.element(words, std::exchange(position, builder.add(position, module.uint32(1))));
  }

  Value *read(Builder &builder, const Type *type, Value *&position) {
    if (!type->isScalar()) {
      Values parts;
      for (unsigned index = 0; index < type->count; ++index)
        parts.push_back(read(builder, type->part(index), position));
      return builder.construct(type, parts);
    }
    Value *low = builder.load(nextWord(builder, position));
    if (bitWidth(type->scalar) != 64)
      return builder.convert(builder.bitcast(low, carrierKind(type->scalar)), type->scalar);
    return pureOp(builder, spv::OpBitcast, type,
                  {builder.vector({low, builder.load(nextWord(builder, position))})});
  }

  void write(Builder &builder, Value *scalar, Value *&position) {
    ScalarKind kind = scalar->type->scalar;
    Value *bits = bitWidth(kind) == 64
                      ? pureOp(builder, spv::OpBitcast, module.vectorType(ScalarKind::U32, 2), {scalar})
                      : builder.bitcast(builder.convert(scalar, carrierKind(kind)), ScalarKind::U32);
    for (unsigned index = 0; index < bits->type->width(); ++index)
      builder.store(nextWord(builder, position), builder.extract(bits, index));
  }

  void copyArray(Builder &builder, Value *array, Value *position) {
    const Type *type = array->type->element;
    Construct *loop = builder.createLoop({module.uint32(0)});
    Builder::Position after = builder.position();
    Value *index = loop->body().params[0];
    builder.appendTo(loop->body());
    copy(builder, builder.element(array, index),
         builder.add(builder.mul(index, module.uint32(wordCount(type->element))), position));
    builder.continueLoop(loop, {builder.add(index, module.uint32(1))});
    Value *next = module.addParam(loop->latch(), module.uintType());
    builder.appendTo(loop->latch());
    builder.terminate(Op::NextIf, {builder.op(Op::Less, {next, module.uint32(type->count)}), next}, loop);
    builder.moveTo(after);
  }

  Module &module;
  Global *words;
};

void lowerMeshPayload(Module &module, EntryPoint &entry) {
  auto found =
      llvm::find_if(entry.interface, [](const Global *global) { return global->space() == Space::Payload; });
  if (found == entry.interface.end())
    return;
  Global *payload = *found;
  entry.interface.erase(found);
  PayloadWords words(module, entry, payload->valueType(), Space::Input);
  rewrite(module, *entry.function, [&](Builder &builder, Value *instruction) -> Value * {
    bool readsPayload = instruction->is(Op::Load) && rootOf(instruction->operand(0)) == payload;
    return readsPayload ? words.load(builder, instruction->operand(0)) : nullptr;
  });
}

void lowerDispatches(Compilation &compilation, EntryPoint &entry) {
  Module &module = compilation.module;
  Global *taskCount = module.createGlobal("", module.uintType(), Space::Output);
  decorate(*taskCount, spv::DecorationBuiltIn, {spv::BuiltInTaskCountNV});
  entry.interface.push_back(taskCount);
  std::optional<PayloadWords> words;
  rewrite(module, *entry.function, [&](Builder &builder, Value *instruction) -> Value * {
    if (!instruction->is(Op::DispatchMesh))
      return nullptr;
    Value *x = instruction->operand(0), *y = instruction->operand(1), *z = instruction->operand(2);
    if (y != module.uint32(1) || z != module.uint32(1))
      compilation.diagnostics.warning(
          instruction->loc, "vk-emulated-features",
          "SPV_NV_mesh_shader launches all groups in one row, so SV_GroupID.y and .z "
          "are 0; -fspv-target-env=vulkan1.2 has SPV_EXT_mesh_shader");
    Value *payload = instruction->operands.back();
    if (!words)
      words.emplace(module, entry, payload->type->element, Space::Output);
    builder.emit(Op::Barrier, module.voidType(), {}, BarrierWorkgroupMemory | BarrierSyncGroup);
    builder.store(taskCount, builder.mul(builder.mul(x, y), z));
    Builder plain(module);
    plain.loc = instruction->loc;
    plain.insertBefore(instruction);
    words->copy(plain, payload, module.uint32(0));
    return module.none();
  });
}

} // namespace

void lowerNvPayloads(Compilation &compilation, EntryPoint &entry) {
  if (!compilation.features.usesNvMeshShading())
    return;
  if (entry.stage == Stage::Mesh)
    lowerMeshPayload(compilation.module, entry);
  else if (entry.stage == Stage::Amplification)
    lowerDispatches(compilation, entry);
}

} // namespace hlslc::spirv
