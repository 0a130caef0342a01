// When a loop's ways out lead to different places, a control-flow graph does not say which of them is its
// end. A driver may then take the code after the loop for work before a `break`, and run it turn by turn. So
// where that code needs its lanes together, every way out goes through the end, and says where it goes next:
//
//   loop { if (a) { return }     if (b) { exit ^loop } }      waveOp
//   way = loop { if (a) { exit ^loop(1) }  if (b) { exit ^loop(0) } }      if (way == 1) { return }  waveOp
#include "backends/dxil/lower/loop_facts.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/builder.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::dxil {
namespace {

/// A terminator's op and target.
using Destination = std::pair<ir::Op, ir::Construct *>;

struct WaysOut {
  ir::Values exits;                                         ///< To the loop's own end.
  llvm::SmallMapVector<Destination, ir::Values, 2> escapes; ///< To places beyond it.
};

class WayFinder {
public:
  WayFinder(Meter &meter, LoopFacts &facts, const ir::Construct &loop)
      : meter(meter), facts(facts), loop(loop) {
    visit(loop);
  }

  WaysOut ways;

private:
  void visit(const ir::Construct &construct) {
    within.insert(&construct);
    for (const ir::Region *region : construct.regions)
      for (ir::Value *instruction : *region) {
        meter.spendSteps(1);
        const ir::Construct *inner = instruction->asConstruct();
        if (inner && (!inner->is(ir::Op::Loop) || facts.of(inner).isEscaped))
          visit(*inner);
        else if (instruction->isTerminator())
          add(instruction);
      }
  }

  void add(ir::Value *terminator) {
    if (!within.contains(terminator->target))
      ways.escapes[{terminator->op, terminator->target}].push_back(terminator);
    else if (terminator->target == &loop && (terminator->is(ir::Op::Exit) || terminator->is(ir::Op::NextIf)))
      ways.exits.push_back(terminator);
  }

  Meter &meter;
  LoopFacts &facts;
  const ir::Construct &loop;
  llvm::SmallPtrSet<const ir::Value *, 8> within;
};

/// Makes exits of the jumps to one place, and gives what they carry as new results of the loop.
ir::Values redirect(ir::Module &module, ir::Construct &loop, ir::Values &exits,
                    llvm::ArrayRef<ir::Value *> jumps) {
  ir::Values others;
  for (const ir::Value *result : loop.results)
    others.push_back(module.undef(result->type));
  ir::Builder builder(module);
  ir::Values results, unused;
  for (ir::Value *jump : jumps) {
    builder.insertBefore(jump);
    ir::Values scalars;
    for (ir::Value *operand : jump->operands)
      builder.flatten(operand, scalars);
    for (const ir::Value *scalar : llvm::drop_begin(scalars, results.size())) {
      results.push_back(module.addResult(&loop, scalar->type));
      unused.push_back(module.undef(scalar->type));
    }
    module.changeOp(jump, ir::Op::Exit);
    jump->target = &loop;
    module.setOperands(jump, others);
    module.appendOperands(jump, scalars);
  }
  for (ir::Value *exit : exits)
    module.appendOperands(exit, unused);
  llvm::append_range(exits, jumps);
  return results;
}

void funnel(ir::Module &module, ir::Construct &loop, WaysOut ways) {
  bool isEndReached = !ways.exits.empty();
  ir::Value *way = module.addResult(&loop, module.uintType());
  for (ir::Value *exit : ways.exits)
    module.appendOperands(exit, module.uint32(0));
  while (!isEndReached && loop.next)
    loop.parent->remove(loop.next);
  ir::Builder builder(module);
  builder.loc = loop.loc;
  const ir::Builder::Position after = {loop.parent, loop.next};
  uint32_t number = 0;
  for (auto &[destination, jumps] : ways.escapes) {
    ir::Values operands(jumps.front()->operands), results = redirect(module, loop, ways.exits, jumps);
    ++number;
    for (ir::Value *jump : jumps)
      jump->operands[way->imm] = module.uint32(number);
    builder.moveTo(after);
    if (isEndReached || number < ways.escapes.size()) {
      ir::Construct *test = builder.createIf(builder.op(ir::Op::Equal, {way, module.uint32(number)}));
      builder.appendTo(test->elseRegion());
      builder.exit(test);
      builder.appendTo(test->thenRegion());
    }
    llvm::ArrayRef<ir::Value *> scalars = results;
    for (ir::Value *&operand : operands)
      operand = builder.unflatten(operand->type, scalars);
    builder.terminate(destination.first, operands, destination.second);
  }
}

} // namespace

void funnelLoopExits(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!module.mayHave({ir::Op::Loop}))
    return;
  for (const ir::Function *function : module.functions) {
    LoopFacts facts(*function);
    for (ir::Construct *loop : facts.loops) {
      const ConstructFacts own = facts.of(loop);
      if (!loop->parent || !own.isEscaped || own.hasTracedCalls ||
          (!own.hasWaveOps && facts.of(own.furthestTarget).gatheringOpsSoFar == own.gatheringOpsSoFar))
        continue;
      WaysOut ways = WayFinder(module.meter, facts, *loop).ways;
      if (ways.escapes.size() + !ways.exits.empty() > 1) {
        funnel(module, *loop, std::move(ways));
        facts.of(loop).isEscaped = false;
      }
      if (!checkMeter(translation, *loop))
        return;
    }
  }
}

} // namespace hlslc::dxil
