#include "frontend/ast/leaves.h"

namespace hlslc::ast {

void LeafCursor::advance(unsigned leaves) {
  remaining -= leaves;
  if (remaining == 0)
    enter(nextChild());
}

void LeafCursor::enter(const Type *type) {
  while (type && (type->isArray() || type->isStruct())) {
    if (leafCount(type->innermost()) != 0)
      frames.push_back({type, 0});
    type = nextChild();
  }
  current = type;
  remaining = type && type->isNumeric() ? type->components() : 1;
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
