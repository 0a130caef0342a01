#include "backends/spirv/lower/buffer_views.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace hlslc::spirv {

using namespace ir;

ScalarKind storedKind(ScalarKind kind, uint32_t bytes) {
  if (kind == ScalarKind::Bool)
    return unsignedKind(bytes * 8);
  if (!isMinPrecision(kind) || bytes != 2)
    return kind;
  return isFloat(kind) ? ScalarKind::F16 : isSigned(kind) ? ScalarKind::I16 : ScalarKind::U16;
}

bool isUniformBuffer(const ResourceAttributes &attributes, const Global *global) {
  BlockKind kind = global ? global->resource.blockKind : BlockKind::Object;
  return attributes.resourceClass == ResourceClass::CBV && kind != BlockKind::PushConstant &&
         kind != BlockKind::ShaderRecord;
}

static Space spaceOf(const ResourceAttributes &attributes) {
  return attributes.isWritable() ? Space::Buffer : Space::ReadOnlyBuffer;
}

/// The straddling starts of something that holds `part` at `offset`.
static uint16_t straddlesWithin(const StoredForm &part, uint64_t offset) {
  return std::rotr(part.straddlingStarts, static_cast<int>(offset % 16));
}

static uint32_t vectorAlignment(uint32_t scalarSize, unsigned count) {
  return scalarSize * std::bit_ceil(count);
}

uint32_t BufferViews::aggregateAlignment(uint32_t alignment, bool isUniform) const {
  return isUniform && !scalarBlockLayout ? std::max(alignment, 16u) : alignment;
}

const Layout *BufferViews::scalarLayout(uint32_t bytes) {
  return module.layout({.kind = LayoutKind::Scalar, .size = bytes, .alignment = bytes});
}

StoredForm BufferViews::vectorForm(ScalarKind kind, unsigned count, uint32_t stride, const Layout *scalar,
                                   bool isUniform) {
  uint32_t bytes = scalar->size;
  StoredForm component{module.scalarType(storedKind(kind, bytes)), scalar, {}, bytes, bytes};
  if (count == 1)
    return component;
  if (stride != bytes)
    return arrayForm(component, count, stride, isUniform);
  uint32_t size = bytes * count;
  StoredForm result{
      module.vectorType(component.type->scalar, count),
      module.layout({.kind = LayoutKind::Vector, .size = size, .stride = stride, .element = scalar}),
      {},
      size,
      bytes};
  if (!scalarBlockLayout) {
    result.alignment = vectorAlignment(bytes, count);
    for (uint32_t start = 1; start < 16; ++start)
      result.straddlingStarts |= (start + size > 16) << start;
  }
  return result;
}

StoredForm BufferViews::numericForm(const Type *type, const Layout *layout, bool isUniform) {
  if (type->isScalar())
    return vectorForm(type->scalar, 1, 0, layout, isUniform);
  if (type->isVector())
    return vectorForm(type->scalar, type->count, layout->stride, layout->element, isUniform);

  uint32_t bytes = layout->element->size;
  bool rowMajor = layout->orientation == Orientation::RowMajor;
  unsigned vectors = rowMajor ? type->rows() : type->columns();
  unsigned adjacent = rowMajor ? type->columns() : type->rows();
  if (adjacent == 1)
    return vectorForm(type->scalar, vectors, layout->stride, layout->element, isUniform);
  StoredForm vector = vectorForm(type->scalar, adjacent, bytes, layout->element, isUniform);
  if (vectors == 1)
    return vector;
  StoredForm result = arrayForm(vector, vectors, layout->stride, isUniform);
  if (!type->isProperMatrix() || !result.type)
    return result;
  result.type = module.withScalar(type, vector.type->scalar);
  result.layout = layout;
  // SPIR-V's column-major matrices own the padding after their last column.
  if (rowMajor)
    result.size = uint64_t{vectors} * layout->stride;
  return result;
}

StoredForm BufferViews::arrayForm(const StoredForm &element, uint32_t count, uint32_t stride,
                                  bool isUniform) {
  uint32_t alignment = aggregateAlignment(element.alignment, isUniform);
  if (!element.type || stride == 0 || stride % alignment != 0 || stride < element.size)
    return {};
  StoredForm result{module.arrayType(element.type, count),
                    module.layout({.kind = LayoutKind::Array, .stride = stride, .element = element.layout}),
                    {},
                    count ? uint64_t{count - 1} * stride + element.size : 0,
                    alignment};
  for (uint64_t index = 0; index < (count ? std::min(count, 16u) : 16); ++index)
    result.straddlingStarts |= straddlesWithin(element, index * stride);
  return result;
}

StoredForm BufferViews::structForm(const Type *type, const Layout *layout, bool isUniform) {
  if (type->count > MaxStructMembers)
    return {};
  llvm::SmallVector<uint32_t, 16> order(type->count);
  std::iota(order.begin(), order.end(), 0);
  auto position = [&](uint32_t index) {
    return std::tuple(layout->members[index].offset, type->part(index)->leafCount != 0, index);
  };
  llvm::sort(order, [&](uint32_t a, uint32_t b) { return position(a) < position(b); });

  StoredForm result;
  result.alignment = aggregateAlignment(1, isUniform);
  llvm::SmallVector<std::pair<uint32_t, const Type *>, 16> kept;
  llvm::SmallVector<MemberLayout, 16> members;
  uint64_t nextFree = 0;
  bool isSameType = true;
  for (uint32_t index : order) {
    uint32_t offset = layout->members[index].offset;
    const StoredForm &member = form(type->part(index), layout->members[index].layout, isUniform);
    // A vector in a struct needs only its scalar's alignment, so long as it does not straddle.
    if (!member.type || offset < nextFree ||
        offset % (member.type->isVector() ? member.layout->stride : member.alignment) != 0) {
      if (type->part(index)->leafCount != 0 && !type->part(index)->hasHandles)
        return {};
      continue;
    }
    result.size = nextFree = offset + member.size;
    if (!scalarBlockLayout && !member.type->isScalar() && !member.type->isVector())
      nextFree = llvm::alignTo(nextFree, member.alignment);
    result.alignment = std::max(result.alignment, member.alignment);
    result.straddlingStarts |= straddlesWithin(member, offset);
    isSameType &= index == kept.size() && member.type == type->part(index);
    kept.emplace_back(index, member.type);
    members.push_back({offset, member.layout});
  }

  result.type = type;
  if (!isSameType || kept.size() != type->count) {
    StructInfo info{.name = type->structure->name};
    result.memberIndices.resize(type->count);
    for (auto [index, memberType] : kept) {
      result.memberIndices[index] = info.members.size();
      info.members.push_back(type->members()[index]);
      info.members.back().type = memberType;
    }
    result.type = module.structType(std::move(info));
  }
  result.layout = module.layout({.kind = LayoutKind::Struct, .structType = result.type, .members = members});
  return result;
}

const StoredForm &BufferViews::form(const Type *type, const Layout *layout, bool isUniform) {
  if (const StoredForm *cached = known[isUniform].lookup({type, layout}))
    return *cached;
  StoredForm result;
  if (type->isNumeric())
    result = numericForm(type, layout, isUniform);
  else if (type->isArray())
    result =
        arrayForm(form(type->element, layout->element, isUniform), type->count, layout->stride, isUniform);
  else if (type->isStruct())
    result = structForm(type, layout, isUniform);
  else if (type->kind == TypeKind::Spirv && layout)
    result = {type, layout, {}, layout->size, layout->alignment};
  return *(known[isUniform][{type, layout}] = &forms.emplace_back(std::move(result)));
}

const Type *BufferViews::blockOf(const Type *member, const Layout *layout, Space space) {
  const Type *&wrapper = wrappers[member];
  if (!wrapper)
    wrapper = module.structType({.members = {{.type = member}}});
  MemberLayout only{0, layout};
  return module.refType(wrapper, space,
                        module.layout({.kind = LayoutKind::Struct, .structType = wrapper, .members = only}));
}

const Type *BufferViews::typedView(const ResourceAttributes &attributes, bool isUniform) {
  if (attributes.dimension == Dimension::Raw)
    return nullptr;
  bool isBlock = attributes.dimension == Dimension::Block;
  const StoredForm &stored = form(isBlock ? attributes.contained : module.arrayType(attributes.contained, 0),
                                  attributes.layout, isUniform);
  if (!stored.type || (stored.straddlingStarts & 1))
    return nullptr;
  return isBlock ? module.refType(stored.type, spaceOf(attributes), stored.layout)
                 : blockOf(stored.type, stored.layout, spaceOf(attributes));
}

const Type *BufferViews::wordView(const ResourceAttributes &attributes, bool isUniform, uint32_t bytes) {
  StoredForm word =
      vectorForm(unsignedKind(bytes * 8), isUniform ? 4 : 1, bytes, scalarLayout(bytes), isUniform);
  auto stride = static_cast<uint32_t>(word.size);
  uint32_t count = 0;
  if (attributes.resourceClass == ResourceClass::CBV)
    count = std::max(llvm::divideCeil(attributes.layout->size, stride), 1u);
  StoredForm words = arrayForm(word, count, stride, isUniform);
  return blockOf(words.type, words.layout, spaceOf(attributes));
}

const Type *BufferViews::counterView() { return blockOf(module.intType(), scalarLayout(4), Space::Buffer); }

const Type *BufferViews::defaultView(const Global &buffer) {
  bool isUniform = isUniformBuffer(buffer.attributes(), &buffer);
  const Type *typed = typedView(buffer.attributes(), isUniform);
  return typed ? typed : wordView(buffer.attributes(), isUniform);
}

} // namespace hlslc::spirv
