#include "frontend/sema/checks/slots.h"

namespace hlslc::sema {

/// Elements that are told apart are written with constant indices, which longer arrays seldom are.
constexpr uint64_t MaxArrayLeaves = 128;

bool Slots::isFolded(const Type *array) { return array->count == 0 || leafCount(array) > MaxArrayLeaves; }

uint64_t Slots::count(const Type *type) {
  if (type->isStruct())
    return offsetsOf(*type->structDecl).back();
  if (type->isArray())
    return count(type->element) * (isFolded(type) ? 1 : type->count);
  return type->isVoid() ? 0 : leafCount(type);
}

const std::vector<uint64_t> &Slots::offsetsOf(const StructDecl &record) {
  if (auto known = offsets.find(&record); known != offsets.end())
    return known->second;
  std::vector<uint64_t> starts{record.base ? count(record.base->type) : 0};
  for (const FieldDecl *field : record.fields)
    starts.push_back(starts.back() + (field->type && !field->name.empty() ? count(field->type) : 0));
  return offsets[&record] = std::move(starts);
}

uint64_t Slots::offsetOf(const FieldDecl &field) {
  return offsetsOf(*cast<StructDecl>(field.parent))[field.index];
}

void Slots::forEachLeaf(const Type *type, uint32_t first,
                        llvm::function_ref<void(const Type *, uint32_t)> visit) {
  uint64_t size = count(type);
  if (size == 0)
    return;
  if (type->isArray()) {
    for (uint64_t at = 0, step = count(type->element); at < size; at += step)
      forEachLeaf(type->element, first + at, visit);
  } else if (type->isStruct()) {
    if (const StructDecl *base = type->structDecl->base)
      forEachLeaf(base->type, first, visit);
    for (const FieldDecl *field : type->structDecl->fields)
      if (field->type && !field->name.empty())
        forEachLeaf(field->type, first + offsetOf(*field), visit);
  } else {
    visit(type, first);
  }
}

std::string Slots::pathTo(const Type *type, ArrayRef<uint32_t> slots, bool &hasMore) {
  if (slots.size() >= count(type))
    return "";
  auto within = [&](const Type *part, uint64_t first) {
    SmallVector<uint32_t> inner;
    for (uint32_t slot : slots.take_while([&](uint32_t slot) { return slot < first + count(part); }))
      inner.push_back(slot - first);
    hasMore |= inner.size() != slots.size();
    return pathTo(part, inner, hasMore);
  };
  if (type->isArray()) {
    uint64_t step = count(type->element), index = slots.front() / step;
    return "[" + (isFolded(type) ? "" : std::to_string(index)) + "]" + within(type->element, index * step);
  }
  if (type->isStruct()) {
    for (const FieldDecl *field : llvm::reverse(type->structDecl->fields))
      if (uint64_t first = offsetOf(*field); first <= slots.front())
        return "." + field->name.str() + within(field->type, first);
    return within(type->structDecl->base->type, 0);
  }
  if (type->isLongVector()) {
    hasMore |= slots.size() > 1;
    return "[" + std::to_string(slots.front()) + "]";
  }
  std::string swizzle = ".";
  for (uint32_t slot : slots.take_front(4))
    swizzle += type->isMatrix()
                   ? "_m" + std::to_string(slot / type->columns) + std::to_string(slot % type->columns)
                   : std::string(1, "xyzw"[slot]);
  hasMore |= slots.size() > 4;
  return swizzle;
}

} // namespace hlslc::sema
