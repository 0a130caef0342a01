#pragma once

#include "ir/core/value_map.h"
#include "ir/passes/rewrite/folding_builder.h"

#include <deque>

namespace hlslc::ir {

/// Reshapes constructs as a walk in program order leaves them. No change alters which lanes run together.
class ControlFlowTidier {
public:
  explicit ControlFlowTidier(FoldingBuilder &builder) : builder(builder), module(builder.module) {}

  /// The walk must show it every terminator.
  void noteTerminator(Value *terminator);
  /// Before the walk enters the construct: drops the arms that a constant rules out.
  void enter(Construct &construct);
  /// Between a loop's body and its latch. Returns whether the latch is still there, to be walked.
  bool leaveBody(Construct &loop);
  /// After the walk has left the construct. Returns false if nothing can follow it, in which case the rest of
  /// its region is gone.
  bool leave(Construct &construct);

  /// Something changed that code already walked could profit from.
  bool wantsAnotherWalk = false;

private:
  struct Edges {
    Values exits;
    Values continues;
  };
  Edges &edgesOf(Construct &construct);

  void becomeBlock(Construct &construct, Region &kept);
  void mergeLatchIntoBody(Construct &loop);
  void dropTrivialParams(Construct &loop);
  void dropTrivialResults(Construct &construct);
  bool dissolve(Construct &construct, Region &arm);

  // optimize/nest_guards.cpp
  void localizeExits(Construct &construct, Region &region);
  bool nestAfterGuard(Construct &guard, Construct &outer);
  void adoptExits(Construct &inner, Construct &outer);

  // optimize/flatten_branches.cpp
  void flatten(Construct &branch);
  void mergeNestedConditions(Construct &branch);

  FoldingBuilder &builder;
  Module &module;
  ValueMap<Edges *> edges;
  std::deque<Edges> edgeStorage;
};

} // namespace hlslc::ir
