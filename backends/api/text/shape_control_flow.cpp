// Inlining, unrolling and early returns leave jumps out of Blocks and outer Ifs. Most need no flag and no
// loop that runs once, if what follows a guard moves into its other arm:
//
//   block ^b { if (c) { exit ^b(1) }  rest;  exit ^b(2) }     =>     if (c) { exit(1) } else { rest; exit(2)
//   }
//
// ir::structurize takes the jumps that are left.
#include "backends/api/text/lowerings.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

/// More guards than this read better as breaks than as nested branches.
constexpr size_t MaxNestedGuards = 8;
/// The instructions in the step of a `for`.
constexpr unsigned MaxStepLength = 8;
/// WGSL's limit, less the default. Other languages allow more.
constexpr size_t MaxSwitchCases = 1022;

bool fitsStep(const Region &latch) {
  unsigned length = 0;
  for (const Value *instruction = latch.first; instruction != latch.last; instruction = instruction->next)
    if (instruction->effect() != Effect::Pure || ++length > MaxStepLength)
      return false;
  return true;
}

/// The operands of `following`, the terminator after `construct`, as they are for the lanes that take `exit`.
Values operandsVia(const Value *following, const Construct *construct, const Value *exit) {
  Values operands;
  for (Value *operand : following->operands) {
    operand = resolved(operand);
    operands.push_back(operand->is(Op::Result) && operand->target == construct ? exit->operand(operand->imm)
                                                                               : operand);
  }
  return operands;
}

class Shaper {
public:
  Shaper(Module &module, LoopLanguage language) : module(module), language(language), builder(module) {}

  void run(Function &function) {
    llvm::SmallVector<Construct *, 8> loops;
    forEachInstruction(function.body, [&](Value *instruction) {
      if (instruction->is(Op::Loop))
        loops.push_back(instruction->asConstruct());
      else if (instruction->is(Op::Exit) || instruction->is(Op::Continue))
        jumpsLike(instruction).push_back(instruction);
    });
    for (Construct *loop : loops)
      foldLatch(loop);
    visit(function.body);
  }

private:
  Values &jumpsLike(const Value *jump) { return (jump->is(Op::Exit) ? exits : continues)[jump->target]; }

  void terminate(Op op, llvm::ArrayRef<Value *> operands, Construct *target) {
    Value *jump = builder.terminate(op, operands, target);
    if (target)
      jumpsLike(jump).push_back(jump);
  }

  void removeTerminator(Value *terminator) {
    if (terminator->is(Op::Exit) || terminator->is(Op::Continue))
      llvm::erase(jumpsLike(terminator), terminator);
    terminator->parent->remove(terminator);
  }

  /// Gives the loop one Continue, after a Block that the others leave. It starts where the first of them is.
  void joinContinues(Construct *loop) {
    Region &body = loop->body();
    const Values jumps = std::exchange(continues[loop], {});
    llvm::SmallDenseSet<const Value *, 8> holders{body.last};
    for (const Value *jump : jumps)
      holders.insert(jump->parent == &body ? jump : holderOf(jump, body));
    Value *first = body.first;
    while (!holders.contains(first))
      first = first->next;
    builder.insertBefore(first);
    Construct *block = builder.createBlock();
    moveInstructions(first, nullptr, block->body(), nullptr);
    // A value that they all pass on, such as a counter, needs no merge.
    Values passed;
    llvm::SmallVector<size_t, 4> merged;
    for (auto [index, parameter] : llvm::enumerate(loop->latch().params)) {
      Value *same = jumps.empty() ? nullptr : resolved(jumps[0]->operand(index));
      for (const Value *jump : jumps)
        same = resolved(jump->operand(index)) == same ? same : nullptr;
      if (!same || !isVisibleIn(same, &body)) {
        same = module.addResult(block, parameter->type);
        merged.push_back(index);
      }
      passed.push_back(same);
    }
    for (Value *jump : jumps) {
      Values operands;
      for (const size_t index : merged)
        operands.push_back(jump->operand(index));
      module.setOperands(jump, operands);
      module.changeOp(jump, Op::Exit);
      jump->target = block;
      exits[block].push_back(jump);
    }
    builder.appendTo(body);
    terminate(Op::Continue, passed, loop);
  }

  /// Moves the latch's code to the end of the body, unless `continue` has to reach it and the language can.
  void foldLatch(Construct *loop) {
    Region &latch = loop->latch();
    Value *next = latch.last;
    builder.loc = next->loc;
    auto continuesOnlyAtEnd = [&] {
      return continues[loop].size() == 1 && continues[loop][0] == loop->body().last;
    };
    if (language.avoidsJumps && !continuesOnlyAtEnd())
      joinContinues(loop);
    if (next->is(Op::Next) && latch.first == next)
      return;
    if (!continuesOnlyAtEnd()) {
      bool isSpelt = language.hasContinuing ? !exits[loop].empty() : fitsStep(latch);
      if (next->is(Op::Next) && isSpelt)
        return;
      joinContinues(loop);
    }
    Value *jump = loop->body().last;
    for (auto [parameter, value] : llvm::zip_equal(latch.params, jump->operands))
      parameter->replacement = value;
    moveInstructions(latch.first, next, loop->body(), jump);
    if (next->is(Op::NextIf)) {
      builder.insertBefore(jump);
      Construct *test = builder.createIf(next->operand(0));
      builder.appendTo(test->thenRegion());
      terminate(Op::Exit, {}, test);
      builder.appendTo(test->elseRegion());
      terminate(Op::Exit, exitValues(next), loop);
    }
    module.setOperands(jump, Values(nextValues(next)));
    latch.params = {};
    for (const Value *parameter : loop->body().params)
      module.addParam(latch, parameter->type);
    module.changeOp(next, Op::Next);
    module.setOperands(next, latch.params);
  }

  /// Where the construct is followed by a jump that plain code can make, its distant exits make it
  /// themselves.
  void threadExits(Construct *construct) {
    Value *following = construct->next;
    bool isBreak =
        following->is(Op::Exit) && (following->target->is(Op::Loop) || following->target->is(Op::Switch));
    if (!isBreak && !following->is(Op::Return) && !following->is(Op::Continue))
      return;
    for (Value *exit : Values(exits[construct])) {
      if (exit->parent->owner == construct)
        continue;
      builder.loc = exit->loc;
      builder.appendTo(*exit->parent);
      removeTerminator(exit);
      terminate(following->op, operandsVia(following, construct, exit), following->target);
    }
  }

  /// Moves what follows `guard` into its one arm that goes on. Returns false if there is no such arm.
  bool nestRest(Construct *guard, Construct *outer) {
    const Values own = exits[guard];
    if (!guard->is(Op::If) || own.size() != 1 || own[0]->parent->owner != guard)
      return false;
    for (auto [result, value] : llvm::zip_equal(guard->results, own[0]->operands))
      result->replacement = value;
    guard->results = {};
    Region &arm = *own[0]->parent;
    removeTerminator(own[0]);
    moveInstructions(guard->next, nullptr, arm, nullptr);
    builder.appendTo(*guard->parent);
    terminate(Op::Exit, Values(outer->results.size(), module.none()), outer);
    return true;
  }

  /// `inner` is followed by an exit of `outer`. It takes over the exits within it, and passes their values
  /// on.
  void takeOverExits(Construct *inner, Construct *outer) {
    Value *following = inner->next;
    for (Value *exit : exits[inner])
      module.setOperands(exit, operandsVia(following, inner, exit));
    inner->results = {};
    for (const Value *result : outer->results)
      module.addResult(inner, result->type);
    module.setOperands(following, inner->results);
    Values staying;
    for (Value *exit : std::exchange(exits[outer], {})) {
      bool isWithin = holderOf(exit, *inner->parent) == inner;
      if (isWithin)
        exit->target = inner;
      (isWithin ? exits[inner] : staying).push_back(exit);
    }
    exits[outer] = staying;
  }

  /// The construct in `region` that `instruction` lies within, or null.
  static Construct *holderOf(const Value *instruction, const Region &region) {
    Construct *holder = instruction->parent->owner;
    while (holder && holder->parent != &region)
      holder = holder->parent->owner;
    return holder;
  }

  void nestExits(Construct *construct, const Region &region) {
    llvm::SmallDenseSet<const Value *, 8> holders;
    for (const Value *exit : exits[construct])
      if (const Construct *holder = exit->parent->owner == construct ? nullptr : holderOf(exit, region))
        holders.insert(holder);
    if (holders.empty())
      return;
    Value *first = region.first;
    while (!holders.contains(first))
      first = first->next;
    if (exitsTo(first->next, *construct) ||
        (holders.size() <= MaxNestedGuards && nestRest(first->asConstruct(), construct)))
      takeOverExits(first->asConstruct(), construct);
  }

  /// Puts the body of a Block that is left only at its end in its place. Returns whether it did.
  bool dissolve(Construct *block) {
    Value *last = block->body().last;
    if (exits[block].size() != 1 || exits[block][0] != last)
      return false;
    for (auto [result, value] : llvm::zip_equal(block->results, last->operands))
      result->replacement = value;
    moveInstructions(block->body().first, last, *block->parent, block);
    block->parent->remove(block);
    return true;
  }

  void visit(const Region &region) {
    for (Value *instruction = region.first; instruction;) {
      forwardOperands(instruction);
      Construct *construct = instruction->asConstruct();
      if (construct && (construct->is(Op::If) || construct->is(Op::Block))) {
        if (!language.avoidsJumps)
          threadExits(construct);
        for (const Region *inner : construct->regions)
          nestExits(construct, *inner);
        if (Value *before = construct->previous; construct->is(Op::Block) && dissolve(construct)) {
          instruction = before ? before->next : region.first;
          continue;
        }
      }
      if (construct)
        for (const Region *inner : construct->regions)
          visit(*inner);
      instruction = instruction->next;
    }
  }

  Module &module;
  LoopLanguage language;
  Builder builder;
  llvm::DenseMap<const Construct *, Values> exits, continues;
};

} // namespace

void shapeControlFlow(Module &module, Function &function, LoopLanguage language) {
  if (!module.mayHave(OpSet::of({OpFamily::Control})))
    return;
  Shaper(module, language).run(function);
  structurize(module, function, {.maxSwitchCases = MaxSwitchCases});
}

} // namespace hlslc::text
