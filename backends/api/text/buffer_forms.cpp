#include "backends/api/text/buffer_forms.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace hlslc::text {
namespace {

using namespace ir;

/// That of four doubles. A buffer starts at a multiple of it.
constexpr uint32_t MaxAlignment = 32;
constexpr uint32_t UniformRow = 16;
// WGSL's limits, which are the lowest.
constexpr size_t MaxMembers = 1023;
constexpr unsigned MaxTypeDepth = 15;

bool holdsData(const Type *type) {
  if (type->isStruct())
    return llvm::any_of(type->members(), [](const StructMember &member) { return holdsData(member.type); });
  return type->isArray() ? type->count != 0 && holdsData(type->element) : !type->hasHandles;
}

} // namespace

ScalarKind storedKind(ScalarKind kind, uint32_t bytes) {
  using enum ScalarKind;
  if (isFloat(kind))
    return bytes == 2 ? F16 : bytes == 4 ? F32 : F64;
  return isSigned(kind) ? (bytes == 2 ? I16 : bytes == 4 ? I32 : I64) : unsignedKind(bytes * 8);
}

BufferForms::Setting BufferForms::Setting::at(uint64_t offset) const {
  return {use, static_cast<uint32_t>(llvm::MinAlign(alignment, offset)), isAtomic};
}

const Layout *BufferForms::scalarLayout(uint32_t bytes) {
  return module.layout({.kind = LayoutKind::Scalar, .size = bytes, .alignment = bytes});
}

StoredForm BufferForms::vectorForm(ScalarKind kind, uint32_t bytes, unsigned count) {
  const uint32_t size = bytes * count, alignment = bytes * std::bit_ceil(count);
  const Layout *layout = scalarLayout(bytes);
  if (count > 1)
    layout = module.layout({.kind = LayoutKind::Vector,
                            .size = size,
                            .alignment = alignment,
                            .stride = bytes,
                            .element = layout});
  return {module.vectorType(kind, count), layout, size, alignment, count > 1};
}

/// A scalar or a vector; or an array of scalars, where a vector could not lie.
StoredForm BufferForms::componentsForm(ScalarKind kind, uint32_t bytes, unsigned count, uint32_t stride,
                                       Setting setting) {
  kind = setting.isAtomic && isFloat(kind) ? unsignedKind(bytes * 8) : storedKind(kind, bytes);
  if (!language.scalars.contains(kind) || bytes > setting.alignment)
    return {};
  if (count == 1 || (count <= 4 && stride == bytes && !setting.isAtomic &&
                     bytes * std::bit_ceil(count) <= setting.alignment))
    return vectorForm(kind, bytes, count);
  return arrayForm(vectorForm(kind, bytes, 1), count, stride, setting);
}

StoredForm BufferForms::matrixForm(const Type *type, const Layout *layout, Setting setting) {
  const bool isRowMajor = layout->orientation == Orientation::RowMajor;
  const unsigned count = isRowMajor ? type->rows() : type->columns();
  const unsigned adjacent = isRowMajor ? type->columns() : type->rows();
  const uint32_t bytes = layout->element->size;
  const StoredForm vector = componentsForm(type->scalar, bytes, adjacent, bytes, setting.at(layout->stride));
  StoredForm result = arrayForm(vector, count, layout->stride, setting);
  if (result.type && type->isProperMatrix() && vector.type->isVector() &&
      vector.alignment == layout->stride) {
    result.type = module.matrixType(vector.type->scalar, count, adjacent);
    result.layout = module.layout({.kind = LayoutKind::Matrix,
                                   .orientation = Orientation::RowMajor,
                                   .size = result.layout->size,
                                   .alignment = result.alignment,
                                   .stride = layout->stride,
                                   .element = scalarLayout(bytes)});
  }
  return result;
}

StoredForm BufferForms::arrayForm(StoredForm element, uint32_t count, uint32_t stride, Setting setting) {
  const bool isUniform = setting.use == Use::Uniform;
  if (!element.type || element.depth == MaxTypeDepth ||
      (isUniform && setting.at(stride).alignment < UniformRow))
    return {};
  if (llvm::alignTo(element.size, element.alignment) != stride) {
    if (element.type->isAggregate() || element.type->isMatrix() || setting.isAtomic)
      return {};
    const uint32_t bytes = bitWidth(element.type->scalar) / 8;
    if (!isUniform || !language.widensUniformStrides || stride != UniformRow) {
      if (stride != 4 * bytes || stride > setting.alignment)
        return {};
      element = vectorForm(element.type->scalar, bytes, 4);
    }
  }
  const uint64_t size = uint64_t{count} * stride;
  if (size > INT32_MAX)
    return {};
  return {module.arrayType(element.type, count),
          module.layout({.kind = LayoutKind::Array,
                         .size = static_cast<uint32_t>(size),
                         .alignment = element.alignment,
                         .stride = stride,
                         .element = element.layout}),
          size, element.alignment, element.depth + 1};
}

/// Lists a struct's members in the order of their offsets, with padding where the language would leave less.
class BufferForms::StructBuilder {
public:
  StructBuilder(BufferForms &forms, Setting setting) : forms(forms), setting(setting) {}

  bool add(StructMember member, const StoredForm &stored, uint32_t offset) {
    if (!stored.type || offset < end || (llvm::alignTo(end, stored.alignment) != offset && !padTo(offset)))
      return false;
    member.type = stored.type;
    members.push_back(std::move(member));
    layouts.push_back({offset, stored.layout});
    end = offset + stored.size;
    alignment = std::max(alignment, stored.alignment);
    depth = std::max(depth, stored.depth + 1);
    return true;
  }

  bool padTo(uint64_t offset) {
    while (end < offset) {
      const uint64_t gap = offset - end;
      const uint32_t bytes = end % 4 != 0 || gap < 4 ? 2 : 4;
      StoredForm filler = forms.componentsForm(bytes == 2 ? ScalarKind::F16 : ScalarKind::U32, bytes, 1,
                                               bytes, setting.at(end));
      if (gap >= UniformRow && setting.at(end).alignment >= UniformRow)
        filler = forms.arrayForm(forms.vectorForm(ScalarKind::U32, 4, 4), gap / UniformRow, UniformRow,
                                 setting.at(end));
      if (members.size() > MaxMembers || !add({.name = "_padding"}, filler, end))
        return false;
    }
    return true;
  }

  std::vector<StructMember> members;
  llvm::SmallVector<MemberLayout, 16> layouts;
  uint64_t end = 0;
  uint32_t alignment = 1;
  unsigned depth = 0;

private:
  BufferForms &forms;
  Setting setting;
};

StoredForm BufferForms::structForm(const Type *type, const Layout *layout, Setting setting) {
  const bool isUniform = setting.use == Use::Uniform;
  auto order = llvm::to_vector(llvm::seq(type->count));
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(layout->members[a].offset, a) < std::pair(layout->members[b].offset, b);
  });
  StructBuilder built(*this, setting);
  std::vector<unsigned> indices(type->count);
  llvm::SmallVector<unsigned, 4> atomics;
  bool isSame = true;
  for (unsigned index : order) {
    if (!holdsData(type->part(index)))
      continue;
    const MemberLayout &placed = layout->members[index];
    Setting within = setting.at(placed.offset);
    within.isAtomic = setting.use == Use::WithAtomics && marked.contains({layout, index});
    const StoredForm stored = form(type->part(index), placed.layout, within);
    if (!built.add(type->members()[index], stored, placed.offset))
      return {};
    indices[index] = built.members.size() - 1;
    if (within.isAtomic)
      atomics.push_back(indices[index]);
    isSame &= indices[index] == index && stored.type == type->part(index) && !within.isAtomic;
  }
  uint64_t size = llvm::alignTo(built.end, built.alignment);
  const uint64_t wanted = isUniform ? llvm::alignTo(size, UniformRow) : layout->size;
  if (!setting.isWholeBlock && wanted > size) {
    if (!built.padTo(wanted))
      return {};
    size = llvm::alignTo(built.end, built.alignment);
  }
  if (built.members.empty() || built.members.size() > MaxMembers || built.depth > MaxTypeDepth ||
      size > INT32_MAX)
    return {};
  if (!isSame || built.members.size() != type->count) {
    type = module.structType({.name = type->structure->name, .members = std::move(built.members)});
    memberIndices[type] = std::move(indices);
  }
  for (unsigned index : atomics)
    views.atomicMembers.insert({type, index});
  return {type,
          module.layout({.kind = LayoutKind::Struct,
                         .size = static_cast<uint32_t>(size),
                         .alignment = built.alignment,
                         .structType = type,
                         .members = built.layouts}),
          size, built.alignment, built.depth};
}

StoredForm BufferForms::form(const Type *type, const Layout *layout, Setting setting) {
  if (type->isScalar())
    return componentsForm(type->scalar, layout->size, 1, 0, setting);
  if (type->isVector())
    return componentsForm(type->scalar, layout->element->size, type->count, layout->stride, setting);
  if (type->isMatrix())
    return matrixForm(type, layout, setting);
  if (type->isArray())
    return arrayForm(form(type->element, layout->element, setting.at(layout->stride)), type->count,
                     layout->stride, setting);
  if (!type->isStruct() || (setting.use == Use::Uniform && setting.alignment < UniformRow))
    return {};
  // One declaration serves every place that is aligned enough for it.
  if (setting.alignment < MaxAlignment)
    if (StoredForm best = form(type, layout, {setting.use, MaxAlignment});
        best.type && best.alignment <= setting.alignment)
      return best;
  auto [known, isNew] = knownStructs.try_emplace({layout, setting});
  if (isNew)
    known->second = structForm(type, layout, setting);
  return known->second;
}

BufferView BufferForms::typedView(const ResourceAttributes &attributes, Use use, bool areRecordsAtomic) {
  if (attributes.dimension == Dimension::Raw)
    return {};
  const bool isBlock = attributes.dimension == Dimension::Block;
  const StoredForm stored = form(isBlock ? attributes.contained : module.arrayType(attributes.contained, 0),
                                 attributes.layout, {use, MaxAlignment, areRecordsAtomic, isBlock});
  return {stored.type, stored.layout, false, use == Use::Uniform, areRecordsAtomic};
}

BufferView BufferForms::wordView(const ResourceAttributes &attributes, Use use) {
  const bool isUniform = use == Use::Uniform;
  const StoredForm word = vectorForm(ScalarKind::U32, 4, isUniform ? 4 : 1);
  const uint32_t count = isUniform ? std::clamp(llvm::divideCeil(attributes.layout->size, UniformRow), 1u,
                                                INT32_MAX / UniformRow)
                                   : 0;
  const StoredForm words = arrayForm(word, count, word.size, {use, MaxAlignment});
  return {words.type, words.layout, true, isUniform, use == Use::WithAtomics};
}

} // namespace hlslc::text
