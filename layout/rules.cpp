#include "layout/rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::layout {
namespace {

using ir::Layout;
using ir::LayoutKind;

constexpr uint32_t RowSize = 16;
constexpr llvm::StringLiteral RuleSetNames[] = {"dx", "relaxed", "std", "scalar", "vk-dx"};

bool isThinMatrix(const ir::Type *type) {
  return type->isMatrix() && (type->rows() == 1 || type->columns() == 1);
}

bool crossesRow(uint64_t offset, uint32_t size) {
  return offset % RowSize != 0 && offset % RowSize + size > RowSize;
}

const ir::Type *lastLeaf(const ir::Type *type) {
  while (type->isAggregate() && type->count != 0)
    type = type->part(type->count - 1);
  return type;
}

/// Among the variables of a Direct3D constant buffer, min-precision values do not share a row with others.
class PrecisionRows {
public:
  bool startsRow(const ir::Type *type) {
    if (type->isArray())
      return false;
    const ir::Type *leaf = lastLeaf(type);
    bool wasMinPrecision = std::exchange(inMinPrecision, leaf->isNumeric() && isMinPrecision(leaf->scalar));
    return wasMinPrecision != inMinPrecision;
  }

private:
  bool inMinPrecision = false;
};

std::optional<Fault> findOverlap(llvm::ArrayRef<ir::MemberLayout> members) {
  llvm::SmallVector<unsigned, 16> order;
  for (unsigned i = 0; i < members.size(); ++i)
    if (members[i].layout->size != 0)
      order.push_back(i);
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(members[a].offset, a) < std::pair(members[b].offset, b);
  });
  for (unsigned i = 1; i < order.size(); ++i) {
    auto [first, second] = std::minmax(order[i - 1], order[i]);
    if (members[order[i - 1]].offset + members[order[i - 1]].layout->size > members[order[i]].offset)
      return Fault{Fault::Overlap, second, first};
  }
  return std::nullopt;
}

} // namespace

llvm::StringRef ruleSetName(RuleSet ruleSet) { return RuleSetNames[static_cast<unsigned>(ruleSet)]; }

std::optional<RuleSet> parseRuleSet(llvm::StringRef name) {
  for (unsigned i = 0; i < std::size(RuleSetNames); ++i)
    if (RuleSetNames[i] == name)
      return static_cast<RuleSet>(i);
  return std::nullopt;
}

Usage textureBufferUsage(RuleSet ruleSet) {
  return ruleSet == RuleSet::Dx || ruleSet == RuleSet::VkDx ? Usage::Constants : Usage::Storage;
}

Usage pushConstantUsage(RuleSet ruleSet) {
  return ruleSet == RuleSet::Dx ? Usage::Constants : Usage::Storage;
}

ir::Orientation attributeOrientation(RuleSet ruleSet, const ir::Type *matrix, ir::Orientation declared) {
  if (ruleSet == RuleSet::Dx || matrix->leafCount == 1)
    return declared;
  return matrix->columns() == 1 ? ir::Orientation::ColumnMajor : ir::Orientation::RowMajor;
}

uint32_t Rules::aggregateAlignment(uint32_t alignment) const {
  return usage == Usage::Constants && !isPacked() ? std::max(alignment, RowSize) : alignment;
}

uint32_t Rules::vectorAlignment(uint32_t scalarSize, unsigned width) const {
  // A long vector lies as an array of its scalars does in a storage buffer.
  bool isAsScalar = isPacked() || usesRows() || width > ir::MaxShortWidth;
  return isAsScalar ? scalarSize : scalarSize * (width == 3 ? 4 : width);
}

const Layout *Rules::numeric(const ir::Type *type, ir::Orientation orientation) const {
  if (type->isMatrix())
    return matrix(type, orientation);
  uint32_t bytes = type->isBool() ? 4 : bitWidth(type->scalar) / 8;
  const Layout *scalar = module.layout({.kind = LayoutKind::Scalar, .size = bytes, .alignment = bytes});
  if (type->isScalar())
    return scalar;
  return module.layout({.kind = LayoutKind::Vector,
                        .size = bytes * type->count,
                        .alignment = vectorAlignment(bytes, type->count),
                        .stride = bytes,
                        .element = scalar});
}

const Layout *Rules::matrix(const ir::Type *type, ir::Orientation orientation) const {
  // Outside Direct3D, a matrix with one row or column is a vector, whatever its orientation.
  bool isVector = ruleSet != RuleSet::Dx && isThinMatrix(type);
  if (isVector)
    orientation = type->rows() == 1 ? ir::Orientation::RowMajor : ir::Orientation::ColumnMajor;
  bool byRows = orientation == ir::Orientation::RowMajor;
  uint32_t vectors = byRows ? type->rows() : type->columns();
  uint32_t width = byRows ? type->columns() : type->rows();

  Layout result{.kind = LayoutKind::Matrix, .orientation = orientation};
  result.element = numeric(module.scalarType(type->scalar), orientation);
  uint32_t bytes = result.element->size;
  result.alignment = vectorAlignment(bytes, width);
  if (vectors > 1)
    result.alignment = aggregateAlignment(result.alignment);
  result.stride = isVector ? width * bytes : llvm::alignTo(width * bytes, result.alignment);
  result.size = result.stride * vectors;
  // The last row is not padded. DXC's reflection counts its 16-bit scalars as 4 bytes each.
  if (usesRows())
    result.size = result.stride * (vectors - 1) + width * std::max(bytes, 4u);
  return module.layout(result);
}

const Layout *Rules::array(const Layout *element, uint32_t count) const {
  uint32_t alignment = aggregateAlignment(element->alignment);
  uint64_t stride = llvm::alignTo(element->size, alignment);
  uint64_t size = usesRows() && count != 0 ? stride * (count - 1) + element->size : stride * count;
  if (size > MaxSize || stride > MaxSize)
    return nullptr;
  return module.layout({.kind = LayoutKind::Array,
                        .size = static_cast<uint32_t>(size),
                        .alignment = alignment,
                        .stride = static_cast<uint32_t>(stride),
                        .element = element});
}

uint64_t Rules::place(uint64_t offset, const ir::Type *type, const Layout *layout) const {
  uint32_t alignment = layout->alignment;
  bool staysInRow = usesRows();
  if (ruleSet == RuleSet::Relaxed && ((type->isVector() && !type->isLongVector()) || isThinMatrix(type))) {
    staysInRow = true;
    if (layout->element->size <= 4)
      alignment = layout->element->size;
  }
  offset = llvm::alignTo(offset, alignment);
  return staysInRow && crossesRow(offset, layout->size) ? llvm::alignTo(offset, RowSize) : offset;
}

const Layout *Rules::structure(const ir::Type *type, llvm::ArrayRef<Member> members, Placement placement,
                               Fault &fault) const {
  uint64_t next = 0, size = 0;
  bool hasGivenOffsets = false;
  for (const Member &member : members) {
    hasGivenOffsets |= member.offset.has_value();
    if (member.offset && placement == Placement::Block)
      next = std::max(next, uint64_t(*member.offset) + member.layout->size);
  }

  llvm::SmallVector<ir::MemberLayout, 16> placed;
  PrecisionRows precisionRows;
  uint32_t alignment = aggregateAlignment(1);
  for (unsigned i = 0; i < members.size(); ++i) {
    const Layout *layout = members[i].layout;
    uint64_t offset = members[i].offset.value_or(next);
    if (members[i].offset) {
      // Other than in rows, a vector may be given any offset that suits its scalars.
      uint32_t needed = layout->kind == LayoutKind::Vector ? layout->element->size : layout->alignment;
      if (usesRows() && crossesRow(offset, layout->size))
        needed = RowSize;
      if (offset % needed != 0) {
        fault = {Fault::Misaligned, i, 0, needed};
        return nullptr;
      }
    } else if (!usesRows() || layout->size != 0 || placement == Placement::Struct) {
      bool startsRow = placement == Placement::Block ? precisionRows.startsRow(type->part(i))
                                                     : members[i].followsEmptyStruct;
      if (usesRows() && startsRow)
        offset = llvm::alignTo(offset, RowSize);
      offset = place(offset, type->part(i), layout);
    }
    if (!members[i].offset || placement == Placement::Struct)
      next = offset + layout->size;
    size = std::max(size, offset + layout->size);
    alignment = std::max(alignment, layout->alignment);
    if (llvm::alignTo(size, alignment) > MaxSize) {
      fault = {Fault::TooLarge, i};
      return nullptr;
    }
    placed.push_back({static_cast<uint32_t>(offset), layout});
  }
  if (auto overlap = hasGivenOffsets ? findOverlap(placed) : std::nullopt) {
    fault = *overlap;
    return nullptr;
  }
  return module.layout({.kind = LayoutKind::Struct,
                        .size = static_cast<uint32_t>(usesRows() ? size : llvm::alignTo(size, alignment)),
                        .alignment = alignment,
                        .structType = type,
                        .ruleSet = ruleSetName(ruleSet),
                        .members = placed});
}

} // namespace hlslc::layout
