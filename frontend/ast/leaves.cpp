#include "frontend/ast/leaves.h"

namespace hlslc::ast {

const FieldDecl *LeafCursor::bitField() const {
  if (frames.empty() || !frames.back().aggregate->isStruct())
    return nullptr;
  // `next` counts the base, and is one past the field.
  const FieldDecl *field = frames.back().aggregate->structDecl->fields[frames.back().next - 2];
  return field->bitWidth ? field : nullptr;
}

void LeafCursor::advance(uint64_t leaves) {
  if (leaves < remaining)
    remaining -= leaves;
  else
    enter(nextChild(), leaves - remaining);
}

void LeafCursor::enter(const Type *type, uint64_t skipped) {
  for (; type; type = nextChild()) {
    uint64_t size = skipped != 0 ? leafCount(type) : 0;
    if (size != 0 && size <= skipped) {
      // The elements that follow it in an array are passed over in one step.
      Frame &outer = frames.back();
      uint64_t more = outer.aggregate->isArray() ? skipped / size - 1 : 0;
      if (outer.aggregate->isArray() && outer.aggregate->count != 0)
        more = std::min(more, outer.aggregate->count - outer.next);
      outer.next += more;
      skipped -= size * (more + 1);
    } else if (!type->isArray() && !type->isStruct()) {
      break;
    } else if (leafCount(type->innermost()) != 0) {
      frames.push_back({type, 0});
    }
  }
  current = type;
  remaining = (type && type->isNumeric() ? type->components() : 1) - (type ? skipped : 0);
}

const Type *LeafCursor::nextChild() {
  while (!frames.empty()) {
    const Type *aggregate = frames.back().aggregate;
    uint64_t index = frames.back().next++;
    if (aggregate->isArray()) {
      if (index < aggregate->count || aggregate->count == 0)
        return aggregate->element;
    } else if (const StructDecl *record = aggregate->structDecl; index == 0) {
      if (record->base)
        return record->base->type;
      continue;
    } else if (index <= record->fields.size()) {
      if (const FieldDecl *field = record->fields[index - 1]; !field->name.empty())
        return field->type;
      continue;
    }
    frames.pop_back();
  }
  return nullptr;
}

} // namespace hlslc::ast
