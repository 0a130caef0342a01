// What the steps that keep lanes together need to know of a function's loops, from one walk.
#pragma once

#include "backends/dxil/translation.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::dxil {

/// Whether it reaches memory that other lanes may write.
bool touchesSharedMemory(const ir::Value *instruction);

/// Whether it is a handle whose index is computed, and is taken to be the same in all lanes.
bool isUniformHandle(const ir::Value *value);

/// Of a piece of code, with all that is nested in it.
struct Contents {
  /// Another library's function counts too, as it may hold anything.
  bool hasWaveOps = false;
  bool touchesSharedMemory = false, readsSharedMemory = false;
  bool hasUniformHandles = false;
  /// The validator traces the paths through SetMeshOutputCounts and DispatchMesh.
  bool hasTracedCalls = false;
  /// The terminator that jumps furthest, the construct that it named, and how deep that lies.
  ir::Value *furthestJump = nullptr;
  const ir::Construct *furthestTarget = nullptr;
  unsigned landingDepth = UINT_MAX;

  void add(const Contents &other);
};

struct ConstructFacts : Contents {
  /// Some jump leaves it for a place beyond its end.
  bool isEscaped = false;
  bool isEndReached = false, isLatchReached = false;
  /// The ops up to its end that need their lanes together: wave ops, derivatives and barriers.
  unsigned gatheringOpsSoFar = 0;
  unsigned depth = 0;
  unsigned continueCount = 0;
};

class LoopFacts {
public:
  explicit LoopFacts(const ir::Function &function);

  /// Null gives those of the whole function.
  ConstructFacts &of(const ir::Construct *construct) { return facts[construct]; }

  /// Each comes before those around it.
  llvm::SmallVector<ir::Construct *> loops;

private:
  Contents visit(const ir::Region &region, unsigned depth);
  Contents visitConstruct(ir::Construct &construct, unsigned depth);
  Contents visitInstruction(ir::Value *instruction);

  llvm::DenseMap<const ir::Construct *, ConstructFacts> facts;
  unsigned gatheringOps = 0;
};

/// Reports, and returns false, once the walks of nested loops have used up the meter.
bool checkMeter(const Translation &translation, const ir::Construct &loop);

} // namespace hlslc::dxil
