#include "ir/core/debug_info.h"

namespace hlslc::ir {

static std::pair<uint64_t, uint64_t> keyOf(const DebugScope &scope) {
  const SourceLoc &call = scope.inlinedAt;
  return {uint64_t{scope.block} << 32 | call.scope,
          uint64_t{call.line} << 32 | uint64_t{call.file} << 16 | call.column};
}

const DebugType &DebugInfo::plainType(DebugId id) const {
  while (type(id).kind == DebugTypeKind::Alias || type(id).kind == DebugTypeKind::Const)
    id = type(id).element;
  return type(id);
}

DebugId DebugInfo::functionOf(DebugId id) const {
  while (block(id).parent)
    id = block(id).parent;
  return id;
}

bool DebugInfo::isWithin(DebugId inner, DebugId outer) const {
  while (inner && scope(inner).inlinedAt != scope(outer).inlinedAt)
    inner = scope(inner).inlinedAt.scope;
  DebugId around = inner ? scope(inner).block : 0;
  while (around && around != scope(outer).block)
    around = block(around).parent;
  return around != 0;
}

DebugId DebugInfo::scopeOf(DebugId block, SourceLoc inlinedAt) {
  // The table may have been read from text.
  for (; scopesWithIds < scopes.size(); ++scopesWithIds)
    scopeIds.try_emplace(keyOf(scopes[scopesWithIds]), scopesWithIds + 1);
  const DebugScope wanted{block, inlinedAt.scope ? inlinedAt : SourceLoc()};
  auto [found, isNew] = scopeIds.try_emplace(keyOf(wanted), scopes.size() + 1);
  if (isNew) {
    scopes.push_back(wanted);
    ++scopesWithIds;
  }
  return found->second;
}

DebugId DebugInfo::inlined(DebugId id, SourceLoc call) {
  DebugScope copy = scope(id);
  if (copy.inlinedAt.scope)
    copy.inlinedAt.scope = inlined(copy.inlinedAt.scope, call);
  else
    copy.inlinedAt = call;
  return scopeOf(copy.block, copy.inlinedAt);
}

DebugRecords &DebugInfo::edit(DebugId &list) {
  if (!list) {
    lists.emplace_back();
    list = lists.size();
  }
  return lists[list - 1];
}

// Code is mostly removed from first to last, so it is `from` that grows long.
void DebugInfo::moveToFront(DebugId &from, DebugId &to) {
  if (!from)
    return;
  if (to)
    lists[from - 1].append(std::exchange(lists[to - 1], {}));
  to = std::exchange(from, 0);
}

} // namespace hlslc::ir
