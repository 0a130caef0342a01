#include "frontend/intrinsics/emit.h"
#include "frontend/sema/checks/unset_walker.h"
#include "frontend/sema/expressions/lvalues.h"

namespace hlslc::sema::unset {
namespace {

/// Those of `cells` whose slots are among `chosen`.
Cells only(ArrayRef<Cell> cells, const std::vector<bool> &chosen) {
  Cells kept(cells.size());
  for (size_t slot = 0; slot < std::min(cells.size(), chosen.size()); ++slot)
    if (chosen[slot])
      kept[slot] = cells[slot];
  return kept;
}

bool sameShape(const Type *a, const Type *b) {
  return a->isNumeric() && b->isNumeric() && a->rows == b->rows && a->columns == b->columns;
}

} // namespace

Walker::Part Walker::locateOutput(const Expr *argument) {
  const auto *converted = dyn_cast<OutArgExpr>(argument);
  return locate(converted ? converted->target : argument);
}

/// The callee's branches become the newest ones, as no test stands between them and the call's end.
Cells Walker::imported(ArrayRef<Cell> cells, const CallExpr &call) {
  // A constant may well decide the branch.
  bool hasConstants = llvm::any_of(call.args, llvm::IsaPred<ConstantExpr>);
  Cells copies(cells);
  uint32_t last = 0;
  for (Cell &cell : copies) {
    if (cell.branch == 0)
      continue;
    if (hasConstants) {
      cell = {};
      continue;
    }
    if (std::exchange(last, cell.branch) != cell.branch)
      analysis.branches.push_back(Branch(analysis.branches[cell.branch]));
    cell.branch = analysis.branches.size() - 1;
  }
  analysis.work += copies.size();
  return copies;
}

Cells Walker::call(const CallExpr &call) {
  const auto &callee = static_cast<const Function &>(*call.callee);
  const size_t count = call.args.size();
  // The object comes last here, as it does in a `Handling`.
  SmallVector<Part, 4> parts(count + 1);
  SmallVector<Cells, 4> values(count + 1);
  if (call.object)
    parts[count] = locate(call.object);
  for (auto [index, param, argument] : llvm::enumerate(callee.params, call.args)) {
    if (param->has(Modifier::Out) || param->attr(AttrKind::VkExtReference))
      parts[index] = locateOutput(argument);
    else
      values[index] = copy(argument);
    if (!values[index].empty() && param->isReferenced && argument->type->isNumeric() &&
        llvm::all_of(values[index], [](Cell cell) { return cell.isNeverSet(); }) && !followsArguments)
      use(Need::Passed, values[index], argument);
  }
  for (size_t index = 0; index <= count; ++index)
    if (!parts[index].starts.empty() &&
        (index == count || (callee.params[index]->has(Modifier::In) && !isa<OutArgExpr>(call.args[index]))))
      values[index] = load(parts[index]);

  const Results *results = followsArguments ? nullptr : analysis.check(callee);
  ArrayRef<Handling> handlings;
  if (llvm::any_of(values, [](const Cells &value) { return !value.empty(); }))
    handlings = analysis.handlingOf(callee);
  for (size_t index = 0; index <= count; ++index) {
    const Expr *argument = index == count ? call.object : call.args[index];
    Cells left;
    if (!values[index].empty() && !handlings.empty()) {
      use(Need::Passed, only(values[index], handlings[index].isRead), argument);
      left = only(values[index], handlings[index].isKept);
    } else if (index < count && results && !isa<OutArgExpr>(argument)) {
      left = imported(results->outputs[index], call);
    }
    store(parts[index], left);
  }
  return results ? imported(results->value, call) : Cells();
}

Cells Walker::callBuiltin(const BuiltinCallExpr &call) {
  using enum ir::Op;
  const ir::Op op = intrinsics::principalOp(call);
  if (call.object)
    copy(call.object);
  const Need need = !call.object || !call.type->isVoid()      ? Need::Read
                    : intrinsics::isStream(call.object->type) ? Need::Output
                                                              : Need::Stored;
  Cells result;
  SmallVector<Part, 1> outputs;
  for (auto [index, argument] : llvm::enumerate(call.args)) {
    // Most calls are given nothing that is followed, and asking for a direction is slow.
    bool isFollowed =
        isa<OutArgExpr>(argument) || (argument->isLValue && firstSlots.contains(rootVariable(argument)));
    if (isFollowed && intrinsics::directionOf(call, index) != intrinsics::Direction::In) {
      outputs.push_back(locateOutput(argument));
      continue;
    }
    // Payloads and attributes are often passed with parts that the other shader never reads.
    bool isOptional = (op == Select && index != 0) || op == DispatchMesh || op == ReportHit;
    // One lane sets the value, and the others then take it from there.
    bool isFromOneLane = index == 0 && (op == WaveReadFirst || op == WaveReadAt || op == QuadReadAt);
    Cells cells = isOptional || isFromOneLane ? copy(argument) : read(argument, need);
    if (isFromOneLane)
      for (Cell &cell : cells)
        cell = cell.isNeverSet() && !followsArguments ? cell : Cell();
    if (cells.empty() || (isOptional && (op == Select || argument->type->isStruct())))
      continue;
    if (!call.object && sameShape(call.type, argument->type))
      result = combine(std::move(result), cells);
    else
      use(need, cells, argument);
  }
  for (const Part &output : outputs) {
    if ((op == TraceRay || op == HitInvoke) && analysis.options.payloadQualifiers)
      tracePayload(call, output);
    else
      store(output, {});
  }
  // In a function that the shader calls, no caller goes on either.
  if (op == AcceptHitAndEndSearch && state.isReachable)
    returnPayload(call.loc);
  if (op == IgnoreHit || op == AcceptHitAndEndSearch) {
    state.isReachable = false;
    ++jumps;
  }
  return result;
}

} // namespace hlslc::sema::unset
