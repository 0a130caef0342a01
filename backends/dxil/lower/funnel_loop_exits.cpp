// When a loop's ways out lead to different places, a control-flow graph does not say which of them is its
// end. A driver may then take the code after the loop for work before a `break`, and run it turn by turn. So
// where that code needs its lanes together, every way out goes through the end, and says where it goes next:
//
//   loop { if (a) { return }     if (b) { exit ^loop } }      waveOp
//   way = loop { if (a) { exit ^loop(1) }  if (b) { exit ^loop(0) } }      if (way == 1) { return }  waveOp
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::dxil {
namespace {

bool needsLanesTogether(const ir::Value *instruction) {
  return dependsOnActiveLanes(instruction) || instruction->effect() == ir::Effect::Derivative ||
         isCallOf(instruction, Op::Barrier);
}

/// A terminator's op and target.
using Destination = std::pair<ir::Op, ir::Construct *>;

struct WaysOut {
  explicit WaysOut(const ir::Construct &loop) {
    llvm::SmallPtrSet<const ir::Value *, 8> within = {&loop};
    forEachInstructionOf(loop, [&](ir::Value *instruction) {
      hasWaveOps |= dependsOnActiveLanes(instruction);
      mustStayApart |=
          isCallOf(instruction, Op::SetMeshOutputCounts) || isCallOf(instruction, Op::DispatchMesh);
      if (instruction->isConstruct())
        within.insert(instruction);
      else if (instruction->isTerminator() && !within.contains(instruction->target))
        escapes[{instruction->op, instruction->target}].push_back(instruction);
      else if ((instruction->is(ir::Op::Exit) || instruction->is(ir::Op::NextIf)) &&
               instruction->target == &loop)
        exits.push_back(instruction);
    });
  }

  ir::Values exits;                                         ///< To the loop's own end.
  llvm::SmallMapVector<Destination, ir::Values, 2> escapes; ///< To places beyond it.
  bool hasWaveOps = false;
  /// The validator traces the paths through these calls, and knows nothing of a flag.
  bool mustStayApart = false;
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

/// For each construct, and under null for the function, how many ops up to its end need their lanes together.
struct Census {
  explicit Census(const ir::Function &function) {
    visit(function.body);
    countAtEnd[nullptr] = count;
  }

  void visit(const ir::Region &region) {
    for (ir::Value *instruction : region) {
      count += needsLanesTogether(instruction);
      ir::Construct *construct = instruction->asConstruct();
      if (!construct)
        continue;
      for (const ir::Region *inner : construct->regions)
        visit(*inner);
      countAtEnd[construct] = count;
      if (construct->is(ir::Op::Loop))
        loops.push_back(construct);
    }
  }

  unsigned count = 0;
  llvm::DenseMap<const ir::Construct *, unsigned> countAtEnd;
  /// Each comes before those around it.
  llvm::SmallVector<ir::Construct *> loops;
};

} // namespace

void funnelLoopExits(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!module.mayHave({ir::Op::Loop}))
    return;
  for (const ir::Function *function : module.functions) {
    const Census census(*function);
    if (census.count == 0)
      continue;
    for (ir::Construct *loop : census.loops) {
      WaysOut ways(*loop);
      auto skipsSuchOps = [&](const auto &escape) {
        return census.countAtEnd.lookup(escape.first.second) > census.countAtEnd.lookup(loop);
      };
      if (ways.escapes.size() + !ways.exits.empty() > 1 && !ways.mustStayApart &&
          (ways.hasWaveOps || llvm::any_of(ways.escapes, skipsSuchOps)))
        funnel(module, *loop, std::move(ways));
    }
  }
}

} // namespace hlslc::dxil
