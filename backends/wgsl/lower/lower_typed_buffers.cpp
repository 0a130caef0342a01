// WebGPU has no views of a buffer in a format. Once the format is known, a texel is a record: its channels if
// they have 32 bits, and otherwise words that WGSL's own functions pack and unpack.
#include "backends/api/text/interface.h"
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;

struct Packing {
  llvm::StringLiteral format;
  llvm::StringLiteral suffix; ///< Of `pack` and `unpack`.
  unsigned channelsInWord;
};

constexpr Packing Packings[] = {{"rgba8", "4x8unorm", 4},      {"rgba8snorm", "4x8snorm", 4},
                                {"rg16f", "2x16float", 2},     {"rgba16f", "2x16float", 2},
                                {"rg16", "2x16unorm", 2},      {"rgba16", "2x16unorm", 2},
                                {"rg16snorm", "2x16snorm", 2}, {"rgba16snorm", "2x16snorm", 2}};

const Packing *packingOf(const Global *buffer) {
  const auto *found = llvm::find_if(
      Packings, [&](const Packing &packing) { return packing.format == buffer->resource.imageFormat; });
  return found == std::end(Packings) ? nullptr : found;
}

const text::ImageFormat &formatOf(const Global *buffer) {
  return *text::findImageFormat(buffer->resource.imageFormat);
}

const Type *withLeaf(Module &module, const Type *type, const Type *leaf) {
  return type->isArray() ? module.arrayType(withLeaf(module, type->element, leaf), type->count) : leaf;
}

void retype(Compilation &compilation, Global *buffer) {
  Module &module = compilation.module;
  const Packing *packing = packingOf(buffer);
  if (!packing && !formatOf(buffer).name.contains("32"))
    return compilation.refuse(buffer->loc, "has no typed buffers of the format " + formatOf(buffer).name);
  const unsigned words = formatOf(buffer).channels / (packing ? packing->channelsInWord : 1);
  const Layout *record = module.layout({.kind = LayoutKind::Scalar, .size = 4, .alignment = 4});
  if (words > 1)
    record = module.layout(
        {.kind = LayoutKind::Vector, .size = 4 * words, .alignment = 4, .stride = 4, .element = record});
  const Type *handle = module.resourceType(
      {.resourceClass = buffer->attributes().resourceClass,
       .dimension = Dimension::Structured,
       .contained = module.vectorType(packing ? ScalarKind::U32 : formatOf(buffer).kind, words),
       .layout = module.layout(
           {.kind = LayoutKind::Array, .alignment = 4, .stride = record->size, .element = record})});
  buffer->type = module.refType(withLeaf(module, buffer->valueType(), handle), Space::Resource);
  compilation.uses[buffer].isTypedBuffer = true;
}

Value *loadTexel(Compilation &compilation, Builder &builder, const Global *buffer, Value *ref,
                 const Type *type) {
  Module &module = compilation.module;
  Values channels = builder.parts(builder.load(ref));
  if (const Packing *packing = packingOf(buffer))
    for (Value *word : std::exchange(channels, {}))
      channels.append(builder.parts(
          compilation.pureCall(builder, "unpack" + packing->suffix.str(),
                               module.vectorType(ScalarKind::F32, packing->channelsInWord), {word})));
  while (channels.size() < 4)
    channels.push_back(module.number(channels[0]->type, channels.size() == 3));
  return builder.convert(builder.vector(llvm::ArrayRef(channels).take_front(type->width())), type->scalar);
}

void storeTexel(Compilation &compilation, Builder &builder, const Global *buffer, Value *ref, Value *texel) {
  Values channels = builder.parts(builder.convert(texel, formatOf(buffer).kind));
  channels.resize(formatOf(buffer).channels, channels[0]);
  if (const Packing *packing = packingOf(buffer)) {
    const Values all = std::exchange(channels, {});
    for (llvm::ArrayRef<Value *> rest = all; !rest.empty(); rest = rest.drop_front(packing->channelsInWord))
      channels.push_back(compilation.pureCall(builder, "pack" + packing->suffix.str(),
                                              builder.module.uintType(),
                                              {builder.vector(rest.take_front(packing->channelsInWord))}));
  }
  builder.store(ref, builder.vector(channels));
}

Value *lower(Compilation &compilation, Builder &builder, Value *instruction) {
  const Global *buffer = resourceOf(instruction->is(Op::Handle) ? instruction : instruction->operand(0));
  if (!compilation.uses.lookup(buffer).isTypedBuffer)
    return nullptr;
  if (instruction->is(Op::Handle)) {
    instruction->type = buffer->valueType()->withoutArrays();
    return nullptr;
  }
  Value *ref = builder.recordRef(instruction->operand(0), instruction->operand(1));
  if (instruction->is(Op::TexelLoad))
    return loadTexel(compilation, builder, buffer, ref, instruction->type);
  if (instruction->is(Op::TexelStore)) {
    storeTexel(compilation, builder, buffer, ref, instruction->operand(2));
    return compilation.module.none();
  }
  if (ref->type->element != instruction->type->element || packingOf(buffer))
    compilation.refuse(instruction->loc,
                       "has atomic operations only on typed buffers with one 32-bit channel");
  return ref;
}

} // namespace

void lowerTypedBuffers(Compilation &compilation) {
  bool hasAny = false;
  for (Global *resource : text::resourcesOf(compilation.module))
    if (resource->attributes().dimension == Dimension::Buffer && resource->resource.used &&
        text::findImageFormat(resource->resource.imageFormat)) {
      retype(compilation, resource);
      hasAny = true;
    }
  for (size_t index = 0; hasAny && index < compilation.module.functions.size(); ++index)
    rewrite(compilation.module, *compilation.module.functions[index],
            {Op::Handle, Op::TexelLoad, Op::TexelStore, Op::TexelRef},
            [&](Builder &builder, Value *instruction) { return lower(compilation, builder, instruction); });
}

} // namespace hlslc::wgsl
