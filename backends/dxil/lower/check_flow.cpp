#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <functional>

namespace hlslc::dxil {
namespace {

/// Follows the code that can run, and reports the loops that none of it leaves.
class LoopChecker {
public:
  explicit LoopChecker(const Translation &translation) : translation(translation) {}

  void visit(const ir::Region &region) {
    for (const ir::Value *instruction : region) {
      if (const ir::Construct *construct = instruction->asConstruct()) {
        if (!visitConstruct(*construct))
          return;
      } else if (instruction->isTerminator()) {
        follow(instruction);
      }
    }
  }

private:
  struct OpenConstruct {
    unsigned loopsAround = 0;
    bool isEndReached = false, isLatchReached = false;
  };

  void follow(const ir::Value *terminator) {
    if (!terminator->target) {
      leastDepthReached = 0;
      return;
    }
    OpenConstruct &target = open[terminator->target];
    bool exits = terminator->is(ir::Op::Exit) || terminator->is(ir::Op::NextIf);
    (exits ? target.isEndReached : target.isLatchReached) = true;
    leastDepthReached = std::min(leastDepthReached, target.loopsAround + !exits);
  }

  /// Returns whether the code after it can run.
  bool visitConstruct(const ir::Construct &construct) {
    open[&construct] = {depth};
    if (construct.is(ir::Op::Loop))
      visitLoop(construct);
    else
      for (const ir::Region *arm : construct.regions)
        visit(*arm);
    bool isEndReached = open[&construct].isEndReached;
    open.erase(&construct);
    return isEndReached;
  }

  void visitLoop(const ir::Construct &loop) {
    unsigned reachedBefore = std::exchange(leastDepthReached, UINT_MAX);
    ++depth;
    visit(loop.body());
    if (open[&loop].isLatchReached)
      visit(loop.latch());
    if (leastDepthReached >= depth--)
      translation.error(loop.loc, "this loop never ends, which DXIL does not allow");
    leastDepthReached = std::min(leastDepthReached, reachedBefore);
  }

  const Translation &translation;
  llvm::SmallDenseMap<const ir::Construct *, OpenConstruct, 16> open;
  /// Both count loops: those around the current code, and the fewest around any place that the innermost one
  /// jumps to.
  unsigned depth = 0, leastDepthReached = UINT_MAX;
};

/// Follows every path, for the operation that a mesh or amplification shader has once.
class OnceChecker {
public:
  OnceChecker(const Translation &translation, const ir::EntryPoint &entry, Op once)
      : translation(translation), entry(entry), once(once) {}

  /// `hasRun` says that it has on every path so far.
  void follow(const ir::Region &region, bool hasRun) {
    for (const ir::Value *instruction : region) {
      if (earlyOutput && ir::isControl(instruction->effect()))
        translation.error(std::exchange(earlyOutput, nullptr)->loc,
                          "SetMeshOutputCounts must come before this output on every path");
      if (const ir::Construct *construct = instruction->asConstruct()) {
        for (const ir::Region *inner : construct->regions)
          follow(*inner, hasRun);
        hasRun = hasRun || !leftEarly.contains(construct);
      } else if (isCallOf(instruction, once)) {
        if (std::exchange(isSeen, true))
          translation.error(instruction->loc, "a shader may call '" + llvm::StringRef(opInfo(once).name) +
                                                  "' in one place only");
        hasRun = true;
        earlyOutput = nullptr;
      } else if (!hasRun) {
        checkEarly(instruction);
      }
    }
  }

private:
  void checkEarly(const ir::Value *instruction) {
    if (instruction->is(ir::Op::Exit) || instruction->is(ir::Op::NextIf))
      leftEarly.insert(instruction->target);
    else if (instruction->is(ir::Op::Return) && once == Op::DispatchMesh)
      translation.error(entry.loc, "an amplification shader must call DispatchMesh on every path");
    else if (isCallOf(instruction, Op::StoreVertexOutput) ||
             isCallOf(instruction, Op::StorePrimitiveOutput) || isCallOf(instruction, Op::EmitIndices))
      earlyOutput = earlyOutput ? earlyOutput : instruction;
  }

  const Translation &translation;
  const ir::EntryPoint &entry;
  Op once;
  llvm::DenseSet<const ir::Construct *> leftEarly;
  bool isSeen = false;
  /// A mesh output before the counts. The validator allows it if they follow in the same basic block.
  const ir::Value *earlyOutput = nullptr;
};

} // namespace

void checkFlow(const Translation &translation) {
  // The link then checks for the operation that a shader has once.
  const bool mayImportTheCall =
      translation.module.options.isForLinking &&
      llvm::any_of(translation.module.functions, std::mem_fn(&ir::Function::isExternal));
  for (const Routine &routine : translation.routines()) {
    const ir::Region &body = routine.function.body;
    if (translation.module.mayHave({ir::Op::Loop}))
      LoopChecker(translation).visit(body);
    if (!routine.entry || mayImportTheCall)
      continue;
    if (routine.stage() == ir::Stage::Mesh)
      OnceChecker(translation, *routine.entry, Op::SetMeshOutputCounts).follow(body, false);
    if (routine.stage() == ir::Stage::Amplification)
      OnceChecker(translation, *routine.entry, Op::DispatchMesh).follow(body, false);
  }
}

} // namespace hlslc::dxil
