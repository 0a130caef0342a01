// Follows the range of each integer through arithmetic, branches and loops, and drops what the ranges decide:
//
//   for (i = 0; i < 9; ++i) { if (i + 1 == 0) A;  a[i % 16] = max(i, 0) }   ->   for (...) { a[i] = i }
//
// An array is also cut to the elements that its indices can reach. A loop is first tried, without changing
// it, until its parameters hold whatever comes round again; so one that changes only in a branch that it
// rules out itself is found to be a constant.

#include "ir/core/value_map.h"
#include "ir/passes/analysis/ranges.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::ir {
namespace {

/// Each loop around some code walks it again.
constexpr unsigned MaxTrials = 4, MaxTriedDepth = 6;

class RangeFollower {
public:
  RangeFollower(Module &module, Function &function) : module(module), builder(module) {
    for (const EntryPoint &entry : module.entryPoints)
      if (entry.function == &function && hasThreadGroup(entry.stage) && entry.spirvExecutionModes.empty())
        groupSize = entry.threadGroupSize;
    visit(function.body);
    for (auto [variable, highest] : highestIndices)
      if (const Type *array = variable->type->element; highest + 1 < array->count)
        variable->type = module.refType(module.arrayType(array->element, highest + 1), Space::Function);
  }

private:
  struct State {
    Range range;    ///< Where the walk is. Empty if nothing is known.
    Range incoming; ///< Of a result or a parameter: all that has been passed to it.
    uint32_t exits = 0;
  };

  Range rangeOf(Value *value) {
    value = resolved(value);
    if (value->op == Op::Constant)
      return {value->intValue(), value->intValue()};
    Range range;
    if (value->op == Op::ConstantComposite)
      for (Value *part : value->operands)
        range = range | rangeOf(part);
    else if (const State *state = states.find(value))
      range = state->range;
    return range.isEmpty() ? Range::of(value->type) : range;
  }

  /// Until the end of the region that is being walked.
  void narrow(Value *value, Range range) {
    value = resolved(value);
    if (!value->isLocal() || range.isEmpty())
      return;
    trail.emplace_back(value, std::exchange(states[value].range, range));
    if (value->op == Op::Bitcast && Range::suits(value->operand(0)->type)) {
      Value *source = value->operand(0);
      if (source->op != Op::Bitcast)
        narrow(source, rangeOf(source) & rangeOfResult(Op::Bitcast, source->type, range));
    }
  }

  void assume(Value *condition, bool holds, unsigned patience = 4) {
    condition = resolved(condition);
    narrow(condition, {holds, holds});
    if (condition->family() == OpFamily::Comparison && Range::suits(condition->operand(0)->type)) {
      const Op comparison = holds ? condition->op : inverseOf(condition->op);
      const Range left = rangeOf(condition->operand(0)), right = rangeOf(condition->operand(1));
      narrow(condition->operand(0), rangeWhere(left, comparison, right));
      narrow(condition->operand(1), rangeWhere(right, mirrorOf(comparison), left));
    } else if (patience > 0 && (condition->op == Op::Not || condition->op == (holds ? Op::And : Op::Or))) {
      for (Value *operand : condition->operands)
        assume(operand, holds != (condition->op == Op::Not), patience - 1);
    }
  }

  void undoTo(size_t size) {
    for (; trail.size() > size; trail.pop_back())
      states[trail.back().first].range = trail.back().second;
  }

  /// Of a thread's place in its group, or of one component of that. Empty for any other value.
  Range threadRange(const Value *value) const {
    const Value *load = value->op == Op::Extract ? value->operand(0) : value;
    if (load->op != Op::Load || groupSize[0] == 0)
      return {};
    const Value *ref = load->operand(0);
    uint64_t axis = value == load ? UINT64_MAX : value->imm;
    if (ref->op == Op::Element) {
      axis = ref->operand(1)->op == Op::Constant ? ref->operand(1)->bits : UINT64_MAX;
      ref = ref->operand(0);
    }
    const Global *input = ref->asGlobal();
    if (!input || input->space() != Space::Input || input->interface.elements.size() != 1 ||
        !input->interface.elements[0].vulkanBuiltin.empty() ||
        !input->interface.elements[0].decorations.empty())
      return {};
    const SystemValue meaning = input->interface.elements[0].systemValue;
    if (meaning == SystemValue::GroupIndex)
      return {0, int64_t{groupSize[0]} * groupSize[1] * groupSize[2] - 1};
    if (meaning == SystemValue::GroupThreadID)
      return {0, int64_t{axis < groupSize.size() ? groupSize[axis] : *llvm::max_element(groupSize)} - 1};
    return {};
  }

  Range compute(Value *instruction) {
    const Range all = Range::of(instruction->type);
    if (const Range place = threadRange(instruction); !place.isEmpty())
      return all.contains(place) ? place : all;
    if (instruction->effect() != Effect::Pure)
      return all;
    llvm::SmallVector<Range, 4> operands;
    for (Value *operand : instruction->operands) {
      if (!Range::suits(operand->type))
        return all;
      operands.push_back(rangeOf(operand));
    }
    return rangeOfResult(instruction->op, instruction->type, operands);
  }

  Value *withoutSign(Value *division) {
    const ScalarKind kind = unsignedKind(bitWidth(division->type->scalar));
    builder.insertBefore(division);
    builder.loc = division->loc;
    Value *dividend = builder.bitcast(division->operand(0), kind);
    Value *result = builder.op(division->op, {dividend, builder.bitcast(division->operand(1), kind)});
    return builder.bitcast(result, division->type->scalar);
  }

  /// Gives what replaces the instruction, or null.
  Value *simplified(Value *instruction, Range range) {
    if (range.isSingle())
      return module.constant(instruction->type, range.low);
    const Op op = instruction->op;
    if (!OpSet{Op::Min, Op::Max, Op::And, Op::Div, Op::Rem}.contains(op))
      return nullptr;
    Value *first = instruction->operand(0), *second = instruction->operand(1);
    const Range a = rangeOf(first), b = rangeOf(second);
    if (op == Op::Min || op == Op::Max)
      return a.high > b.low && b.high > a.low       ? nullptr
             : (a.high <= b.low) == (op == Op::Min) ? first
                                                    : second;
    if (a.low < 0 || b.low <= 0)
      return nullptr;
    if (op == Op::And)
      return b.isSingle() && llvm::isMask_64(b.low) && a.high <= b.low ? first : nullptr;
    if (op == Op::Rem && a.high < b.low)
      return first;
    return instruction->type->isSigned() ? withoutSign(instruction) : nullptr;
  }

  void noteArrayUses(Value *instruction) {
    for (Value *operand : instruction->operands)
      if (operand->op == Op::Var && operand->type->element->isArray()) {
        int64_t &highest = highestIndices[operand];
        highest = std::max<int64_t>(
            highest, instruction->op == Op::Element ? rangeOf(instruction->operand(1)).high : UINT32_MAX);
      }
  }

  /// The shift may later run outside the branch that bounds its count. `simplify` drops a needless mask.
  void maskCount(Value *shift) {
    builder.insertBefore(shift);
    builder.loc = shift->loc;
    Value *count = shift->operand(1), *mask = module.constant(shift->type, bitWidth(shift->type->scalar) - 1);
    if (count->op != Op::And || count->operand(1) != mask)
      shift->operands[1] = builder.op(Op::And, {count, mask});
  }

  void visitInstruction(Value *instruction) {
    if (!isTrial)
      noteArrayUses(instruction);
    const Op op = instruction->op;
    const Range range = Range::suits(instruction->type) ? compute(instruction) : Range();
    if (!isTrial && hasDroppedMask && (op == Op::Shl || op == Op::Shr) && instruction->operand(1)->isLocal())
      maskCount(instruction);
    if (!Range::suits(instruction->type))
      return;
    states[instruction].range = range;
    if (Value *simpler =
            isTrial || instruction->effect() != Effect::Pure ? nullptr : simplified(instruction, range)) {
      if (simpler->isLocal() && !states.find(simpler))
        states[simpler].range = range;
      hasDroppedMask |= op == Op::And;
      replace(instruction, simpler);
    }
  }

  void pass(Value *passed, Value *receiver) {
    if (!Range::suits(receiver->type))
      return;
    const Range range = rangeOf(passed);
    Range &incoming = states[receiver].incoming;
    incoming = incoming | range;
  }

  void visitTerminator(Value *terminator) {
    if (terminator->op != Op::NextIf) {
      if (terminator->op == Op::Exit)
        ++states[terminator->target].exits;
      return forEachPassedValue(terminator, [&](Value *passed, Value *receiver) { pass(passed, receiver); });
    }
    for (auto [passed, result] : llvm::zip(exitValues(terminator), terminator->target->results))
      pass(passed, result);
    assume(terminator->operand(0), true);
    for (auto [passed, param] : llvm::zip(nextValues(terminator), terminator->target->body().params))
      pass(passed, param);
  }

  void awaitIncoming(llvm::ArrayRef<Value *> receivers) {
    for (Value *receiver : receivers)
      if (Range::suits(receiver->type))
        states[receiver].incoming = {};
  }

  void takeIncoming(llvm::ArrayRef<Value *> receivers) {
    for (Value *receiver : receivers) {
      if (!Range::suits(receiver->type))
        continue;
      State &state = states[receiver];
      state.range = state.incoming;
      if (!isTrial && state.range.isSingle())
        receiver->replacement = module.constant(receiver->type, state.range.low);
    }
  }

  void visitIf(Construct &branch) {
    Value *condition = branch.operand(0);
    const Range known = rangeOf(condition);
    bool goesOn[2] = {};
    for (bool holds : {true, false}) {
      if (isTrial && !known.contains({holds, holds}))
        continue;
      const size_t outside = trail.size();
      const uint32_t exits = states[&branch].exits;
      assume(condition, holds);
      visit(holds ? branch.thenRegion() : branch.elseRegion());
      undoTo(outside);
      goesOn[holds] = states[&branch].exits != exits;
    }
    if (!isTrial && known.isSingle())
      branch.operands[0] = module.boolean(known.low);
    if (goesOn[true] != goesOn[false])
      assume(condition, goesOn[true]);
  }

  /// Of a Switch or a Block.
  void visitArms(Construct &construct) {
    Value *selector = construct.op == Op::Switch ? construct.operand(0) : nullptr;
    if (selector && !Range::suits(selector->type))
      selector = nullptr;
    for (Region *arm : construct.regions) {
      const size_t outside = trail.size();
      Range cases;
      for (uint64_t bits : selector ? arm->cases : llvm::ArrayRef<uint64_t>())
        cases = cases | rangeOf(module.constant(selector->type, bits));
      if (selector && arm != construct.regions.back())
        narrow(selector, rangeOf(selector) & cases);
      visit(*arm);
      undoTo(outside);
    }
    if (selector && !isTrial && rangeOf(selector).isSingle())
      construct.operands[0] = module.constant(selector->type, rangeOf(selector).low);
  }

  void visitTurn(Construct &loop) {
    awaitIncoming(loop.results);
    awaitIncoming(loop.latch().params);
    visit(loop.body());
    takeIncoming(loop.latch().params);
    visit(loop.latch());
  }

  /// Returns whether the parameters' `incoming` ranges now hold in every turn.
  bool tryLoop(Construct &loop) {
    const llvm::SaveAndRestore trial(isTrial, true);
    llvm::ArrayRef<Value *> params = loop.body().params;
    for (unsigned count = 0; count < MaxTrials; ++count) {
      awaitIncoming(params);
      forEachPassedValue(&loop, [&](Value *passed, Value *receiver) { pass(passed, receiver); });
      if (count == 0)
        takeIncoming(params);
      visitTurn(loop);
      bool isStable = true;
      for (Value *param : params) {
        State *state = states.find(param);
        if (!state || state->range.contains(state->incoming))
          continue;
        const Range all = Range::of(param->type), old = state->range;
        state->range = {state->incoming.low < old.low ? all.low : old.low,
                        state->incoming.high > old.high ? all.high : old.high};
        isStable = false;
      }
      if (isStable)
        return true;
    }
    return false;
  }

  void visitLoop(Construct &loop) {
    llvm::ArrayRef<Value *> params = loop.body().params;
    auto startsKnown = [&](Value *initial) {
      return Range::suits(initial->type) && !rangeOf(initial).contains(Range::of(initial->type));
    };
    if (isTrial || depth >= MaxTriedDepth || llvm::none_of(loop.operands, startsKnown) || !tryLoop(loop))
      awaitIncoming(params);
    takeIncoming(params);
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    visitTurn(loop);
  }

  void visit(Region &region) {
    const size_t outside = trail.size();
    for (Value *instruction : region) {
      forwardOperands(instruction);
      if (instruction->isTerminator()) {
        visitTerminator(instruction);
      } else if (Construct *construct = instruction->asConstruct()) {
        awaitIncoming(construct->results);
        if (construct->op == Op::If)
          visitIf(*construct);
        else if (construct->op == Op::Loop)
          visitLoop(*construct);
        else
          visitArms(*construct);
        takeIncoming(construct->results);
      } else {
        visitInstruction(instruction);
      }
    }
    undoTo(outside);
  }

  Module &module;
  Builder builder;
  std::array<uint32_t, 3> groupSize = {};
  ValueMap<State> states;
  std::vector<std::pair<Value *, Range>> trail; ///< The ranges from before conditions narrowed them.
  llvm::SmallMapVector<Value *, int64_t, 4> highestIndices;
  /// A trial changes no code, enters no arm that its ranges rule out, and tries no inner loop.
  bool isTrial = false;
  bool hasDroppedMask = false;
  unsigned depth = 0;
};

} // namespace

void useRanges(PassContext &context, Function &function) { RangeFollower(context.module, function); }

} // namespace hlslc::ir
