#include "ir/passes/lower/lower.h"

#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

// Most targets can break out of only the innermost loop or switch. A jump that goes further leaves that
// construct instead, carrying a flag and its own operands as extra results, and a test after the construct
// repeats it. Lanes then meet at the end of each construct on the way, as the IR says they do.

namespace hlslc::ir {
namespace {

bool isJump(const Value *terminator) { return terminator->is(Op::Exit) || terminator->is(Op::Continue); }

bool goesToSamePlace(const Value *a, const Value *b) { return a->op == b->op && a->target == b->target; }

class Structurizer {
public:
  Structurizer(Module &module, JumpReach reach) : module(module), reach(reach), builder(module) {}

  void run(Function &function) {
    llvm::SmallVector<Construct *, 4> leftFromAfar;
    forEachInstruction(function.body, [&](Value *instruction) {
      if (instruction->is(Op::Exit) && instruction->target->is(Op::If) &&
          instruction->parent->owner != instruction->target &&
          wrappers.try_emplace(instruction->target).second)
        leftFromAfar.push_back(instruction->target);
    });
    for (Construct *construct : leftFromAfar)
      wrapInBlock(construct);
    visit(function.body);
  }

private:
  /// A Loop, Switch or Block that is being visited.
  struct Frame {
    Construct *construct;
    Values exits;   ///< Terminators that leave it.
    Values escapes; ///< Terminators that must leave it on their way further out.
  };

  /// An If can be left only from the ends of its own regions, so a Block around it takes over its results.
  void wrapInBlock(Construct *construct) {
    builder.loc = construct->loc;
    builder.insertBefore(construct);
    Construct *block = builder.createBlock();
    std::swap(block->results, construct->results);
    Values results;
    for (Value *result : block->results) {
      result->target = block;
      results.push_back(module.addResult(construct, result->type));
    }
    construct->parent->remove(construct);
    builder.appendTo(block->body());
    builder.place(construct);
    builder.exit(block, results);
    wrappers[construct] = block;
  }

  void visit(const Region &region) {
    // Not a range loop: tests are added after the current instruction, and must be visited too.
    for (Value *instruction = region.first; instruction; instruction = instruction->next) {
      if (Construct *construct = instruction->asConstruct())
        visitConstruct(construct);
      else if (instruction->is(Op::NextIf))
        frames.back().exits.push_back(instruction);
      else if (isJump(instruction))
        visitJump(instruction);
    }
  }

  /// Moves the arms that one switch has no room for into another switch, within its default.
  void splitSwitch(Construct *construct) {
    llvm::MutableArrayRef<Region *> arms = construct->regions;
    size_t kept = 0;
    for (size_t cases = 0; kept + 1 < arms.size(); ++kept)
      if (cases += arms[kept]->cases.size(); cases > reach.maxSwitchCases)
        break;
    if (kept == 0 || kept + 1 == arms.size())
      return;
    Construct *rest = module.createConstruct(Op::Switch, construct->operands, arms.size() - kept);
    rest->loc = construct->loc;
    for (auto [index, arm] : llvm::enumerate(rest->regions)) {
      std::swap(arm, arms[kept + index]);
      std::swap(arm->owner, arms[kept + index]->owner);
    }
    construct->regions = arms.take_front(kept + 1);
    Values unreached;
    for (Value *result : construct->results)
      unreached.push_back(module.undef(result->type));
    builder.appendTo(*construct->regions.back());
    builder.place(rest);
    builder.exit(construct, unreached);
  }

  void visitConstruct(Construct *construct) {
    if (construct->is(Op::Switch))
      splitSwitch(construct);
    if (!construct->is(Op::If))
      frames.push_back({construct});
    for (Region *inner : construct->regions)
      visit(*inner);
    if (!construct->is(Op::If))
      relayEscapes(frames.pop_back_val());
  }

  void visitJump(Value *jump) {
    if (jump->target->is(Op::If)) {
      if (jump->parent->owner == jump->target)
        return;
      jump->target = wrappers[jump->target];
    }
    for (Frame &frame : llvm::reverse(frames)) {
      // Mesa's GLSL compiler takes a `continue` in a switch within a switch to repeat the outer switch.
      const bool letsThrough =
          reach.loopsSeeThroughSwitches ||
          (frame.construct->is(Op::Switch) && jump->is(Op::Continue) && &frame == &frames.back());
      if (frame.construct != jump->target && !letsThrough)
        return frames.back().escapes.push_back(jump);
      if (frame.construct == jump->target) {
        if (!frame.construct->is(Op::Loop) && &frame != &frames.back())
          frames.back().escapes.push_back(jump);
        else if (jump->is(Op::Exit))
          frame.exits.push_back(jump);
        return;
      }
      if (frame.construct->is(Op::Loop))
        return frame.escapes.push_back(jump);
    }
  }

  /// Makes the escapes to one place exits of the frame's construct, and so on for each place.
  void relayEscapes(Frame frame) {
    while (!frame.escapes.empty()) {
      Values group, others;
      for (Value *jump : frame.escapes)
        (goesToSamePlace(jump, frame.escapes[0]) ? group : others).push_back(jump);
      frame.escapes = std::move(others);
      relay(frame, group);
    }
  }

  void relay(Frame &frame, llvm::ArrayRef<Value *> jumps) {
    Construct *construct = frame.construct;
    Value *following = construct->next;
    Op op = jumps[0]->op;
    Construct *destination = jumps[0]->target;
    Values padding, carried;
    for (Value *result : construct->results)
      padding.push_back(module.undef(result->type));

    // No flag is needed if the construct's other exits go on to the same place.
    bool needsFlag = !isJump(following) || !goesToSamePlace(following, jumps[0]);
    // The repeated jump can name by itself what all the jumps pass from outside the construct.
    Values repeated(jumps[0]->operands);
    llvm::SmallVector<unsigned, 4> positions;
    for (unsigned index = 0; index < repeated.size(); ++index) {
      Value *&operand = repeated[index];
      if (needsFlag && isVisibleIn(operand, construct->parent) &&
          llvm::all_of(jumps, [&](const Value *jump) { return jump->operand(index) == operand; }))
        continue;
      operand = module.addResult(construct, operand->type);
      carried.push_back(operand);
      positions.push_back(index);
    }
    for (Value *exit : frame.exits) {
      Values extra;
      for (auto [index, result] : llvm::enumerate(carried)) {
        Value *passedOn = needsFlag ? module.undef(result->type) : following->operand(index);
        bool isOwnResult = passedOn->is(Op::Result) && passedOn->target == construct;
        extra.push_back(isOwnResult ? exitValues(exit)[passedOn->imm] : passedOn);
      }
      if (needsFlag)
        extra.push_back(module.boolean(false));
      module.appendOperands(exit, extra);
    }
    for (Value *flag : flags)
      if (flag->target == construct)
        padding[flag->imm] = module.boolean(false);
    for (Value *jump : jumps) {
      Values operands = padding;
      for (unsigned index : positions)
        operands.push_back(jump->operand(index));
      if (needsFlag)
        operands.push_back(module.boolean(true));
      module.setOperands(jump, operands);
      module.changeOp(jump, Op::Exit);
      jump->target = construct;
      frame.exits.push_back(jump);
    }
    if (!needsFlag)
      return module.setOperands(following, carried);

    if (!flags.empty() && flags[0]->target != construct)
      flags.clear();
    flags.push_back(module.addResult(construct, module.boolType()));
    builder.loc = construct->loc;
    builder.insertBefore(following);
    Construct *test = builder.createIf(flags.back());
    builder.appendTo(test->thenRegion());
    builder.terminate(op, repeated, destination);
    builder.appendTo(test->elseRegion());
    builder.exit(test);
  }

  Module &module;
  JumpReach reach;
  Builder builder;
  llvm::SmallVector<Frame, 8> frames;
  llvm::SmallDenseMap<Construct *, Construct *> wrappers;
  Values flags; ///< Those added to the construct that was last given one.
};

} // namespace

void structurize(Module &module, Function &function, JumpReach reach) {
  Structurizer(module, reach).run(function);
}

} // namespace hlslc::ir
