#include "frontend/ast/constant.h"
#include "frontend/effects/walk.h"
#include "frontend/sema/checks/unset_walker.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/flow.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::sema::unset {
namespace {

/// Each branch copies the state, so a function's further variables are taken as set.
constexpr uint64_t MaxSlots = 8192;

bool isOnlyOut(const VarDecl &param) { return param.has(Modifier::Out) && !param.has(Modifier::In); }

/// Sema warns of the plainest cases itself, as DXC does.
bool isReported(const VarDecl &param) { return static_cast<const Parameter &>(param).isReportedUnset; }

const VarDecl *comparedVariable(const Expr *condition) {
  const auto *comparison = dyn_cast<BinaryExpr>(condition);
  if (!comparison)
    return nullptr;
  effects::Walk walk(comparison->lhs);
  const Expr *part = walk.next();
  while (part && !isa<VarRefExpr>(part))
    part = walk.next();
  return part ? cast<VarRefExpr>(part)->var : nullptr;
}

/// `mode == 2`, for a parameter: callers often pass only the constants that are tested for.
bool selectsMode(const Expr *condition) {
  const auto *test = dyn_cast<BinaryExpr>(condition);
  const auto *named = test && test->op == BinaryOp::Equal ? dyn_cast<VarRefExpr>(test->lhs) : nullptr;
  return named && named->var->storage == Storage::Parameter && isa<ConstantExpr>(test->rhs);
}

} // namespace

std::optional<uint32_t> Walker::follow(const VarDecl *var, const Type *type) {
  if (auto known = firstSlots.find(var); known != firstSlots.end())
    return known->second;
  if (slotCount + slots.count(type) > MaxSlots)
    return std::nullopt;
  return firstSlots[var] = std::exchange(slotCount, slotCount + slots.count(type));
}

/// Gives the first mark, or 0 if the variable cannot be followed.
uint32_t Walker::markAll(Origin::Kind kind, const Type *type, const VarDecl *var, Loc loc) {
  const auto *record = static_cast<const Record *>(type->innermost()->structDecl);
  std::optional<uint32_t> first =
      type->isObject() || (record && record->hasHoles) ? std::nullopt : follow(var, type);
  if (!first)
    return 0;
  uint32_t firstMark = analysis.addOrigin(kind, type, var, loc);
  state.cells.resize(slotCount);
  slots.forEachLeaf(type, 0, [&](const Type *leaf, uint32_t slot) {
    for (uint32_t end = slot + (leaf->isNumeric() ? leaf->components() : 0); slot < end; ++slot)
      state.cells[*first + slot] = {firstMark + slot};
  });
  return firstMark;
}

Cells Walker::cellsOf(const VarDecl *var, const Type *type) const {
  auto first = firstSlots.find(var);
  if (first == firstSlots.end() || first->second >= state.cells.size())
    return {};
  return Cells(ArrayRef(state.cells).drop_front(first->second).take_front(slots.count(type)));
}

void Walker::walkBody() {
  walk(function.body);
  if (state.isReachable && !hasGivenUp)
    leave(nullptr, {});
  state = std::move(returns.state);
}

std::unique_ptr<Results> Walker::check() {
  for (const VarDecl *param : function.params)
    if (param->type && isOnlyOut(*param) && !param->attr(AttrKind::MaybeUnused))
      markAll(Origin::Kind::Output, param->type, param, param->loc);
  receivePayload();
  walkBody();
  if (hasGivenUp)
    return nullptr;
  checkOutputs();
  for (const Use &use : uses)
    analysis.warn(use);
  checkPayloadWrites();
  auto results = std::make_unique<Results>(Results{std::move(returnedValues.state.cells)});
  for (const VarDecl *param : function.params)
    results->outputs.push_back(isOnlyOut(*param) && !isReported(*param) ? cellsOf(param, param->type)
                                                                        : Cells());
  return results;
}

std::vector<Handling> Walker::followArguments() {
  followsArguments = true;
  struct Argument {
    const VarDecl *var;
    const Type *type;
    uint32_t firstMark = 0;
  };
  SmallVector<Argument> arguments;
  for (const VarDecl *param : function.params)
    arguments.push_back({param, isOnlyOut(*param) ? nullptr : param->type});
  arguments.push_back({nullptr, function.thisStruct ? function.thisStruct->type : nullptr});
  for (Argument &argument : arguments)
    if (argument.type)
      argument.firstMark = markAll(Origin::Kind::Input, argument.type, argument.var, {});
  walkBody();
  if (hasGivenUp)
    return {};

  llvm::DenseSet<uint32_t> read;
  for (const Use &use : uses)
    for (Cell cell : use.cells)
      if (use.depth == 0 && use.jumps == 0 && cell.isNeverSet())
        read.insert(cell.mark);
  std::vector<Handling> handlings(arguments.size());
  for (auto [argument, handling] : llvm::zip(arguments, handlings)) {
    if (argument.firstMark == 0)
      continue;
    Cells left = cellsOf(argument.var, argument.type);
    for (uint32_t slot = 0; slot < slots.count(argument.type); ++slot) {
      handling.isRead.push_back(read.contains(argument.firstMark + slot));
      handling.isKept.push_back(cellAt(left, slot) == Cell{argument.firstMark + slot});
    }
  }
  return handlings;
}

/// What no path writes. A shader's other outputs have been checked at each `return`.
void Walker::checkOutputs() {
  for (const VarDecl *param : function.params) {
    if (!isOnlyOut(*param) || isReported(*param))
      continue;
    Cells cells = cellsOf(param, param->type);
    bool isPerVertex = isMeshOutput(*param) && param->type->isArray();
    if (isPerVertex) {
      // The shader says how many elements count, and that may be none.
      size_t size = slots.count(param->type->element);
      for (size_t slot = size; slot < cells.size(); ++slot)
        if (!cells[slot].isNeverSet())
          cells[slot % size] = {};
      cells.resize(size);
      if (llvm::all_of(cells, [](Cell cell) { return cell.isNeverSet(); }))
        continue;
    }
    llvm::erase_if(cells, [](Cell cell) { return !cell.isNeverSet(); });
    // The caller may fill the rest of a struct or an array, and is told if it does not.
    if (!isPerVertex && !param->type->isNumeric() && cells.size() < slots.count(param->type))
      continue;
    use(isPerVertex ? Need::Output : Need::LeftInParameter, cells, nullptr, param->loc);
  }
}

void Walker::walk(const Stmt *stmt) {
  Step step(*this);
  if (!stmt || !step)
    return;
  switch (stmt->kind) {
  case StmtKind::Block:
    for (const Stmt *inner : cast<BlockStmt>(stmt)->body)
      walk(inner);
    break;
  case StmtKind::Var: return declare(*cast<VarStmt>(stmt)->var);
  case StmtKind::Expr: copy(cast<ExprStmt>(stmt)->expr); break;
  case StmtKind::If: return walkIf(*cast<IfStmt>(stmt));
  case StmtKind::Loop: return walkLoop(*cast<LoopStmt>(stmt));
  case StmtKind::Switch: return walkSwitch(*cast<SwitchStmt>(stmt));
  case StmtKind::Break:
    return jumpTo(*breaks, {stmt->loc, breaks->isOfLoop ? "" : "this 'break' is reached"});
  case StmtKind::Continue: return jumpTo(*continues, {});
  case StmtKind::Return: return leave(cast<ReturnStmt>(stmt)->value, stmt->loc);
  case StmtKind::Discard:
    // The thread runs on, but nothing that it computes is kept.
    state.isReachable = false;
    ++jumps;
    break;
  }
}

void Walker::declare(const VarDecl &var) {
  if (!var.type || var.storage != Storage::Local)
    return;
  bool isUnsetAtFirst = !var.init || analysis.selfInitialized.contains(&var);
  if (isUnsetAtFirst && !followsArguments)
    markAll(Origin::Kind::Local, var.type, &var, var.loc);
  if (!var.init)
    return;
  Cells value = read(var.init);
  if (!value.empty() || isUnsetAtFirst ||
      (analysis.options.payloadQualifiers && isQualifiedPayload(var.type)))
    if (std::optional<uint32_t> first = follow(&var, var.type))
      store({.isVariable = true, .starts = {*first}, .size = uint32_t(slots.count(var.type))}, value);
}

void Walker::meet(Meeting &meeting, State arriving, Branch branch) {
  analysis.work += arriving.cells.size();
  if (!arriving.isReachable)
    return;
  if (!meeting.state.isReachable) {
    meeting.state = std::move(arriving);
    meeting.branch = branch;
    return;
  }
  Cells &cells = meeting.state.cells;
  cells.resize(std::max(cells.size(), arriving.cells.size()));
  uint32_t earlierId = 0, laterId = 0;
  auto unsetAfter = [&](Cell cell, const Branch &taken, uint32_t &id) -> Cell {
    if (!cell.isNeverSet())
      return cell.branch >= std::max(meeting.firstBranch, firstSinceJump) ? cell : Cell();
    if (taken.when.empty())
      return {};
    if (id == 0) {
      id = analysis.branches.size();
      analysis.branches.push_back(taken);
    }
    return {cell.mark, id};
  };
  for (auto [slot, cell] : llvm::enumerate(cells)) {
    Cell other = cellAt(arriving.cells, slot);
    if (cell == other || (cell.isNeverSet() && other.isNeverSet()))
      continue;
    cell = unsetAfter(cell, meeting.branch, earlierId);
    if (cell.mark == 0)
      cell = unsetAfter(other, branch, laterId);
  }
}

void Walker::jumpTo(Meeting &meeting, Branch branch) {
  ++jumps;
  ++meeting.jumps;
  meet(meeting, std::exchange(state, {.isReachable = false}), branch);
}

void Walker::endBranching(Meeting &meeting, unsigned jumpsBefore) {
  state = std::move(meeting.state);
  jumps -= meeting.jumps;
  if (jumps != jumpsBefore)
    firstSinceJump = std::max(firstSinceJump, meeting.firstBranch);
}

void Walker::walkIf(const IfStmt &first) {
  std::optional<Arm> laterArms;
  std::optional<Meeting> end;
  const unsigned jumpsBefore = jumps;
  const Expr *lastTest = nullptr;
  // Tests of one variable are like a switch, and may cover all the values that it can have.
  bool mayBeExhaustive = false;
  // The arms of a chain are walked in a loop, as there may be very many.
  const Stmt *rest = &first;
  while (const auto *arm = llvm::dyn_cast_or_null<IfStmt>(rest)) {
    need(arm->condition);
    if (std::optional<int64_t> known = knownValue(arm->condition)) {
      rest = *known ? arm->thenStmt : arm->elseStmt;
      continue;
    }
    if (!end) {
      end.emplace(analysis);
      laterArms.emplace(*this);
    }
    const VarDecl *compared = lastTest && !state.cells.empty() ? comparedVariable(lastTest) : nullptr;
    mayBeExhaustive = (compared && compared == comparedVariable(arm->condition)) ||
                      (selectsMode(arm->condition) && !analysis.entries.contains(&function));
    lastTest = arm->condition;
    State before = state;
    {
      Arm inside(*this);
      walk(arm->thenStmt);
    }
    meet(*end, std::exchange(state, std::move(before)), {lastTest->loc, "this condition is true", lastTest});
    rest = hasGivenUp ? nullptr : arm->elseStmt;
  }
  walk(rest);
  if (!end)
    return;
  meet(*end, std::move(state),
       {lastTest->loc, mayBeExhaustive && !rest ? "" : "this condition is false", lastTest});
  endBranching(*end, jumpsBefore);
}

void Walker::walkLoop(const LoopStmt &loop) {
  Meeting end(analysis), latch(analysis);
  end.isOfLoop = true;
  llvm::SaveAndRestore outerBreaks(breaks, &end), outerContinues(continues, &latch);
  const size_t firstUse = uses.size(), firstWrite = written.size();
  const uint32_t firstMark = analysis.nextMark;
  const unsigned jumpsBefore = jumps;
  const std::optional<int64_t> known = knownValue(loop.condition);
  auto test = [&] {
    if (loop.condition)
      need(loop.condition);
    if (known.value_or(0) == 0)
      meet(end, state, {});
    state.isReachable &= known != 0;
  };
  if (!loop.testsAfterBody)
    test();
  {
    Arm inside(*this);
    walk(loop.body);
    meet(latch, std::move(state), {});
    state = std::move(latch.state);
    if (loop.step)
      copy(loop.step);
    if (loop.testsAfterBody)
      test();
    else if (!known)
      meet(end, state, {});
  }
  jumps -= latch.jumps;
  endBranching(end, jumpsBefore);
  forgive(firstUse, firstWrite, firstMark, jumpsBefore);
}

/// Only the first turn has been walked. What that writes may be set in later ones, and so after the loop. A
/// use that the first turn is sure to reach stands all the same.
void Walker::forgive(size_t firstUse, size_t firstWrite, uint32_t firstMark, unsigned jumpsBefore) {
  llvm::DenseSet<uint32_t> set;
  for (uint32_t mark : ArrayRef(written).drop_front(firstWrite))
    if (mark < firstMark)
      set.insert(mark);
  analysis.work += written.size() - firstWrite + uses.size() - firstUse + state.cells.size();
  for (Use &use : llvm::drop_begin(uses, firstUse)) {
    bool isSure = use.depth <= depth + 1 && use.jumps == jumpsBefore;
    if (isSure)
      use.depth = depth;
    llvm::erase_if(use.cells,
                   [&](Cell cell) { return !(isSure && cell.isNeverSet()) && set.contains(cell.mark); });
  }
  if (set.empty())
    return;
  for (State *after : {&state, &returns.state, &returnedValues.state})
    for (Cell &cell : after->cells)
      if (set.contains(cell.mark))
        cell = {};
}

void Walker::walkSwitch(const SwitchStmt &stmt) {
  need(stmt.selector);
  Meeting end(analysis);
  llvm::SaveAndRestore outerBreaks(breaks, &end);
  const unsigned jumpsBefore = jumps;
  const std::optional<int64_t> known = evaluateInteger(stmt.selector);
  auto hasKnownLabel = [&](const SwitchSection &section) {
    return llvm::is_contained(section.labels, *known);
  };
  const bool takesLabel = known && llvm::any_of(stmt.sections, hasKnownLabel);
  const State before = std::exchange(state, {.isReachable = false});
  bool mayTakeNone = !takesLabel;
  for (const SwitchSection &section : stmt.sections) {
    mayTakeNone &= !section.isDefault;
    Meeting start(analysis);
    meet(start, std::move(state), {});
    if (!hasGivenUp && (!known || (takesLabel ? hasKnownLabel(section) : section.isDefault)))
      meet(start, before, {});
    state = std::move(start.state);
    Arm inside(*this);
    for (const Stmt *inner : section.body)
      walk(inner);
  }
  meet(end, std::move(state), {stmt.loc, "this switch takes its last case"});
  if (mayTakeNone)
    meet(end, before, {});
  endBranching(end, jumpsBefore);
}

void Walker::leave(const Expr *value, Loc loc) {
  Cells cells = value ? read(value, Need::Returned) : Cells();
  if (!state.isReachable)
    return;
  Branch branch{loc.valid() ? loc : function.loc,
                loc.valid() ? "the function returns here" : "this function reaches its end"};
  if (analysis.entries.contains(&function) && !followsArguments) {
    use(Need::Output, cells, value);
    for (const VarDecl *param : function.params)
      if (isOnlyOut(*param) && !isMeshOutput(*param) && !isReported(*param))
        use(Need::Output, cellsOf(param, param->type), nullptr, loc.valid() ? loc : param->loc);
    returnPayload(loc.valid() ? loc : function.loc);
  }
  meet(returnedValues, {std::move(cells)}, branch);
  jumpTo(returns, branch);
}

} // namespace hlslc::sema::unset
