#include "frontend/ast/constant.h"
#include "frontend/sema/checks/unset_walker.h"
#include "frontend/sema/expressions/lvalues.h"

namespace hlslc::sema::unset {
namespace {

/// A function with more than this has told its author enough.
constexpr size_t MaxUses = 4096;

bool hasMarks(ArrayRef<Cell> cells) {
  return llvm::any_of(cells, [](Cell cell) { return cell.mark != 0; });
}

/// Values with no marks are empty, which keeps the usual case cheap.
Cells tidy(Cells cells) { return hasMarks(cells) ? std::move(cells) : Cells(); }

const Expr *rootOf(const Expr *expr) {
  while (const Expr *whole = wholeOf(expr))
    expr = whole;
  return expr;
}

} // namespace

bool Walker::isLive(Cell cell) const {
  return cell.isNeverSet() || (cell.mark != 0 && cell.branch >= std::max(firstInArm, firstSinceJump));
}

void Walker::use(Need need, ArrayRef<Cell> cells, const Expr *expr, Loc loc) {
  Cells live;
  llvm::copy_if(cells, std::back_inserter(live), [&](Cell cell) { return isLive(cell); });
  if (live.empty() || uses.size() >= MaxUses)
    return;
  const auto *named = llvm::dyn_cast_or_null<VarRefExpr>(expr);
  bool isPlain = named && named->type->isScalar() && need == Need::Read && depth == 0 && jumps == 0 &&
                 live.front().isNeverSet() && analysis.originOf(live.front().mark).var == named->var &&
                 !function.isInstantiation && written.empty();
  uses.push_back({need, std::move(live), expr, loc, depth, jumps, isPlain});
}

Cells Walker::read(const Expr *expr, Need need) {
  Cells cells = copy(expr);
  if (!cells.empty() && (expr->type->isNumeric() || need == Need::Returned) &&
      llvm::all_of(cells, [&](Cell cell) { return isLive(cell); }))
    use(need, cells, expr);
  return cells;
}

Cells Walker::copy(const Expr *expr) {
  hasGivenUp |= !expr;
  Step step(*this);
  if (!step)
    return {};
  using enum ExprKind;
  switch (expr->kind) {
  case Constant:
  case String:
  case Opaque:
  case OutArg: break;
  case VarRef:
    if (!firstSlots.contains(cast<VarRefExpr>(expr)->var))
      break;
    [[fallthrough]];
  case This:
  case Member:
  case Index:
  case Swizzle: return load(locate(expr));
  case Cast: return convert(*cast<CastExpr>(expr));
  case Construct: return construct(*cast<ConstructExpr>(expr));
  case Unary: return read(cast<UnaryExpr>(expr)->operand);
  case Binary: {
    const auto *binary = cast<BinaryExpr>(expr);
    Cells left = read(binary->lhs);
    if (binary->op != BinaryOp::LogicalAnd && binary->op != BinaryOp::LogicalOr)
      return combine(std::move(left), read(binary->rhs));
    // Both sides are evaluated, but the left may make the right's value of no account.
    Arm guarded(*this);
    need(binary->rhs);
    return left;
  }
  case Logical: {
    const auto *logical = cast<LogicalExpr>(expr);
    need(logical->lhs);
    if (std::optional<int64_t> known = evaluateInteger(logical->lhs); known && bool(*known) != logical->isAnd)
      break;
    // What the right side writes is usually used only if it has run.
    Arm guarded(*this);
    need(logical->rhs);
    break;
  }
  case Conditional: return choose(*cast<ConditionalExpr>(expr));
  case Comma: copy(cast<CommaExpr>(expr)->lhs); return copy(cast<CommaExpr>(expr)->rhs);
  case Assign:
    return assign(cast<AssignExpr>(expr)->target, copy(cast<AssignExpr>(expr)->value),
                  cast<AssignExpr>(expr)->value);
  case CompoundAssign: {
    const auto *change = cast<CompoundAssignExpr>(expr);
    Cells value = read(change->value);
    Part part = locate(change->target);
    Cells old = load(part);
    if (!old.empty() && llvm::all_of(old, [&](Cell cell) { return isLive(cell); }))
      use(Need::Read, old, change->target);
    if (!part.isVariable)
      use(Need::Read, value, change->value);
    value = combine(std::move(old), value);
    store(part, value);
    return value;
  }
  case Call: return tidy(call(*cast<CallExpr>(expr)));
  case BuiltinCall: return tidy(callBuiltin(*cast<BuiltinCallExpr>(expr)));
  }
  return {};
}

Cells Walker::combine(Cells first, ArrayRef<Cell> second) {
  first.resize(std::max(first.size(), second.size()));
  for (auto [cell, other] : llvm::zip(first, second))
    if (!isLive(cell) && other.mark != 0)
      cell = other;
  return first;
}

Cells Walker::convert(const CastExpr &cast) {
  if (cast.castKind == CastKind::ToBase)
    return load(locate(&cast));
  Cells cells = copy(cast.operand);
  bool keepsSlots = cast.castKind == CastKind::Convert ||
                    (cast.castKind == CastKind::Flat && !cells.empty() && slots.isExact(cast.type) &&
                     slots.isExact(cast.operand->type) && cells.size() >= slots.count(cast.type));
  if (!keepsSlots && cast.castKind != CastKind::ToVoid && cells.size() == 1)
    use(Need::Read, cells, cast.operand);
  if (!keepsSlots || cells.empty())
    return {};
  cells.resize(slots.count(cast.type));
  return tidy(std::move(cells));
}

Cells Walker::construct(const ConstructExpr &list) {
  Cells cells;
  uint64_t leaves = 0;
  for (const Expr *operand : list.operands) {
    Cells part = read(operand);
    if (!part.empty() && slots.isExact(operand->type) && slots.isExact(list.type)) {
      cells.resize(slots.count(list.type));
      llvm::copy(part, cells.begin() + leaves);
    }
    leaves += leafCount(operand->type);
  }
  return cells;
}

Cells Walker::choose(const ConditionalExpr &choice) {
  need(choice.condition);
  std::optional<int64_t> known = evaluateInteger(choice.condition);
  if (known && choice.shortCircuits)
    return copy(*known ? choice.whenTrue : choice.whenFalse);
  // What either side writes is taken as written.
  Meeting value(analysis);
  Arm guarded(*this);
  for (bool side : {true, false}) {
    Cells cells = copy(side ? choice.whenTrue : choice.whenFalse);
    if (!known || bool(*known) == side)
      meet(value, {std::move(cells)}, {});
  }
  return tidy(std::move(value.state.cells));
}

Cells Walker::assign(const Expr *target, Cells value, const Expr *source) {
  const Expr *root = value.empty() ? nullptr : rootOf(target);
  const auto *named = llvm::dyn_cast_or_null<VarRefExpr>(root);
  bool isWhollyUnset = root && llvm::all_of(value, [&](Cell cell) { return isLive(cell); });
  if (named && (named->var->storage == Storage::Local || named->var->storage == Storage::Parameter) &&
      !isMeshOutput(*named->var)) {
    follow(named->var, named->type);
    if (isWhollyUnset && target->type->isNumeric())
      use(Need::Read, value, source);
  } else if (root && (isWhollyUnset || isa<BuiltinCallExpr>(root) || (named && isMeshOutput(*named->var)))) {
    // A static or a groupshared struct may be filled by halves, like a local.
    use(Need::Stored, value, source);
  }
  Part part = locate(target);
  store(part, value);
  if (analysis.options.payloadQualifiers)
    notePayloadWrite(target, part);
  return value;
}

Walker::Part Walker::locate(const Expr *expr) {
  Step step(*this);
  if (!step)
    return {};
  const Expr *whole = isa<CommaExpr>(expr) ? nullptr : wholeOf(expr);
  if (!whole) {
    Part part;
    const auto *named = dyn_cast<VarRefExpr>(expr);
    if (named || isa<ThisExpr>(expr)) {
      auto first = firstSlots.find(named ? named->var : nullptr);
      if ((part.isVariable = first != firstSlots.end()))
        part.starts = {first->second};
    } else if (part.value = copy(expr); !part.value.empty()) {
      part.starts = {0};
    }
    part.size = part.starts.empty() ? 0 : slots.count(expr->type);
    return part;
  }

  Part part = locate(whole);
  if (const auto *element = dyn_cast<IndexExpr>(expr))
    narrowToElement(part, *element);
  if (part.starts.empty())
    return {};
  part.size = slots.count(expr->type);
  if (const auto *member = dyn_cast<MemberExpr>(expr)) {
    for (uint32_t &start : part.starts)
      start += slots.offsetOf(*member->field);
  } else if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr)) {
    SmallVector<uint32_t, 4> picks;
    for (uint32_t index : swizzle->indices)
      picks.push_back(part.offset(index));
    part.picks = std::move(picks);
  }
  return part;
}

void Walker::narrowToElement(Part &part, const IndexExpr &element) {
  need(element.index);
  if (part.starts.empty())
    return;
  const Type *whole = element.base->type;
  uint64_t size = slots.count(element.type);
  if (whole->isArray() && slots.isFolded(whole)) {
    part.isUncertain = true;
    return;
  }
  uint64_t first = 0, end = size == 0 ? 0 : part.size / size;
  if (std::optional<int64_t> index = evaluateInteger(element.index); index && uint64_t(*index) < end)
    end = (first = *index) + 1;
  else
    part.isUncertain = true;
  SmallVector<uint32_t, 2> starts;
  // The rows of a matrix that has changed its shape are not runs of slots.
  for (uint32_t start : part.starts)
    for (uint64_t index = first; index < end && (size == 1 || part.picks.empty()); ++index)
      starts.push_back(start + part.offset(index * size));
  analysis.work += starts.size();
  part.starts = std::move(starts);
  part.picks.clear();
}

Cells Walker::load(const Part &part) {
  if (part.starts.empty())
    return {};
  ArrayRef<Cell> all = part.isVariable ? state.cells : part.value;
  analysis.work += part.size * part.starts.size() + payloadWrites.size();
  Cells cells;
  for (uint32_t slot = 0; slot < part.size; ++slot) {
    auto isNeverSet = [&](uint32_t start) { return cellAt(all, start + part.offset(slot)).isNeverSet(); };
    bool isKnown = !part.isUncertain || llvm::all_of(part.starts, isNeverSet);
    cells.push_back(isKnown ? cellAt(all, part.starts.front() + part.offset(slot)) : Cell());
  }
  if (part.isVariable)
    llvm::erase_if(payloadWrites, [&](const PayloadWrite &write) {
      return write.slot >= part.starts.front() && write.slot < part.starts.back() + part.size;
    });
  return tidy(std::move(cells));
}

void Walker::store(const Part &part, ArrayRef<Cell> value) {
  if (!part.isVariable || !state.isReachable)
    return;
  analysis.work += part.size * part.starts.size();
  state.cells.resize(slotCount);
  for (uint32_t start : part.starts) {
    for (uint32_t slot = 0; slot < part.size; ++slot) {
      Cell &cell = state.cells[start + part.offset(slot)], given = cellAt(value, slot);
      if (part.isUncertain && given.mark != 0)
        continue;
      if (cell.mark != 0 && cell.mark != given.mark)
        written.push_back(cell.mark);
      cell = given;
    }
  }
}

} // namespace hlslc::sema::unset
