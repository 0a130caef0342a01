#include "backends/dxil/debug/bit_layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::dxil {

uint32_t BitLayout::widthOf(const ir::Type *leaf) {
  if (!leaf->isScalar() || leaf->isBool())
    return 32;
  return ir::isMinPrecision(leaf->scalar) ? 16 : ir::bitWidth(leaf->scalar);
}

uint64_t BitLayout::sizeOf(const ir::Type *type) {
  if (type->isStruct())
    return ofStruct(type).size;
  return type->isComposite() ? type->count * strideOf(type->element) : widthOf(type);
}

uint32_t BitLayout::alignmentOf(const ir::Type *type) {
  if (type->isStruct())
    return ofStruct(type).alignment;
  if (type->isComposite())
    return alignmentOf(type->element);
  return type->isScalar() && ir::isMinPrecision(type->scalar) ? 32 : widthOf(type);
}

uint64_t BitLayout::strideOf(const ir::Type *type) {
  return type->isComposite() ? sizeOf(type) : alignmentOf(type);
}

uint64_t BitLayout::offsetOfPart(const ir::Type *type, uint32_t index) {
  return type->isStruct() ? ofStruct(type).offsets[index] : index * strideOf(type->element);
}

BitLayout::Leaf BitLayout::leafOf(const ir::Type *type, uint64_t leaf, MatrixOrder order) {
  uint64_t offset = 0;
  while (type->isComposite()) {
    if (type->isMatrix() && std::exchange(order, MatrixOrder::Source) == MatrixOrder::ByColumns)
      leaf = leaf % type->columns() * type->rows() + leaf / type->columns();
    uint32_t index = 0;
    if (type->isStruct()) {
      llvm::ArrayRef<uint64_t> firstLeaves = ofStruct(type).firstLeaves;
      index = llvm::upper_bound(firstLeaves, leaf) - firstLeaves.begin() - 1;
      leaf -= firstLeaves[index];
      order = orderWithin(type->members()[index], order);
    } else if (type->element->leafCount != 0) {
      index = leaf / type->element->leafCount;
      leaf %= type->element->leafCount;
    }
    offset += offsetOfPart(type, index);
    type = type->part(index);
  }
  return {type, offset};
}

const BitLayout::StructBits &BitLayout::ofStruct(const ir::Type *type) {
  if (auto known = structs.find(type); known != structs.end())
    return known->second;
  StructBits bits;
  uint64_t leaves = 0;
  for (const ir::StructMember &member : type->members()) {
    uint32_t alignment = alignmentOf(member.type);
    bits.alignment = std::max(bits.alignment, alignment);
    bits.offsets.push_back(llvm::alignTo(bits.size, alignment));
    bits.firstLeaves.push_back(std::exchange(leaves, leaves + member.type->leafCount));
    bits.size = bits.offsets.back() + sizeOf(member.type);
  }
  bits.size = llvm::alignTo(bits.size, bits.alignment);
  return structs[type] = std::move(bits);
}

} // namespace hlslc::dxil
