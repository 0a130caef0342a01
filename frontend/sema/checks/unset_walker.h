// The walk of one function for `unset::Analysis`.
#pragma once

#include "frontend/sema/checks/unset_values.h"

namespace hlslc::sema::unset {

inline bool isQualifiedPayload(const Type *type) {
  return type->isStruct() && type->structDecl->attr(AttrKind::RayPayload);
}

class Walker {
public:
  Walker(Analysis &analysis, const Function &function)
      : analysis(analysis), slots(analysis.slots), function(function) {}

  /// Gives the warnings.
  std::unique_ptr<Results> check();
  /// Marks every argument in place of that, to see what becomes of them.
  std::vector<Handling> followArguments();

private:
  struct State {
    Cells cells;
    bool isReachable = true;
  };
  /// Where paths come together.
  struct Meeting {
    explicit Meeting(const Analysis &analysis) : firstBranch(analysis.branches.size()) {}

    State state{.isReachable = false};
    /// That of the first path.
    Branch branch;
    uint32_t firstBranch;
    unsigned jumps = 0;
    bool isOfLoop = false;
  };
  /// A part of a variable or of a value.
  struct Part {
    /// It is in `state`. Otherwise it is in `value`.
    bool isVariable = false;
    /// It may be another element than the slots say.
    bool isUncertain = false;
    Cells value;
    /// Where it may start. Empty if nothing is known of it.
    SmallVector<uint32_t, 2> starts;
    uint32_t size = 0;
    /// From a swizzle: the distance of each slot from the start.
    SmallVector<uint32_t, 4> picks;

    uint32_t offset(uint32_t slot) const { return picks.empty() ? slot : picks[slot]; }
  };
  /// A write to a payload's field that nothing has read so far.
  struct PayloadWrite {
    uint32_t slot;
    const Expr *target;
  };
  class Arm;
  class Step;

  // unset_statements.cpp
  uint32_t markAll(Origin::Kind kind, const Type *type, const VarDecl *var, Loc loc);
  std::optional<uint32_t> follow(const VarDecl *var, const Type *type);
  void walkBody();
  void walk(const Stmt *stmt);
  void declare(const VarDecl &var);
  void walkIf(const IfStmt &first);
  void walkLoop(const LoopStmt &loop);
  void forgive(size_t firstUse, size_t firstWrite, uint32_t firstMark, unsigned jumpsBefore);
  void walkSwitch(const SwitchStmt &stmt);
  void leave(const Expr *value, Loc loc);
  void jumpTo(Meeting &meeting, Branch branch);
  void meet(Meeting &meeting, State arriving, Branch branch);
  void endBranching(Meeting &meeting, unsigned jumpsBefore);
  Cells cellsOf(const VarDecl *var, const Type *type) const;
  void checkOutputs();

  // unset_expressions.cpp
  bool isLive(Cell cell) const;
  void use(Need need, ArrayRef<Cell> cells, const Expr *expr, Loc loc = {});
  void need(const Expr *expr, Need need = Need::Read) { use(need, read(expr), expr); }
  /// As `copy`, but a number that has no value at all is reported here, and not where it ends up.
  Cells read(const Expr *expr, Need need = Need::Read);
  Cells copy(const Expr *expr);
  Cells combine(Cells first, ArrayRef<Cell> second);
  Cells convert(const CastExpr &cast);
  Cells construct(const ConstructExpr &list);
  Cells choose(const ConditionalExpr &choice);
  Cells assign(const Expr *target, Cells value, const Expr *source);
  Part locate(const Expr *expr);
  void narrowToElement(Part &part, const IndexExpr &element);
  Cells load(const Part &part);
  void store(const Part &part, ArrayRef<Cell> value);

  // unset_calls.cpp
  Cells call(const CallExpr &call);
  Cells callBuiltin(const BuiltinCallExpr &call);
  Cells imported(ArrayRef<Cell> cells, const CallExpr &call);
  Part locateOutput(const Expr *argument);

  // unset_payloads.cpp
  /// For each slot, the field whose qualifiers count. Empty unless the type is a qualified payload.
  std::vector<const FieldDecl *> qualifiersOf(const Type *type);
  void receivePayload();
  void notePayloadWrite(const Expr *target, const Part &part);
  void tracePayload(const BuiltinCallExpr &call, const Part &part);
  void returnPayload(Loc loc);
  void checkPayloadWrites();

  Analysis &analysis;
  Slots &slots;
  const Function &function;
  bool followsArguments = false;
  bool hasGivenUp = false;

  State state;
  /// The first slot of each variable that may have marks. `this` is null.
  llvm::SmallDenseMap<const VarDecl *, uint32_t, 8> firstSlots;
  uint32_t slotCount = 0;
  std::vector<Use> uses;
  /// Each mark that has been written over, in order.
  std::vector<uint32_t> written;
  unsigned depth = 0, jumps = 0;
  /// A mark from a branch before either of these is behind a further test: one that is open, or one that may
  /// have led away.
  uint32_t firstInArm = 0, firstSinceJump = 0;
  Meeting *breaks = nullptr, *continues = nullptr;
  Meeting returns{analysis}, returnedValues{analysis};

  const VarDecl *payload = nullptr;
  uint8_t payloadStage = 0;
  std::vector<PayloadWrite> payloadWrites;
};

/// While it lives, the code is one that may not run.
class Walker::Arm {
public:
  explicit Arm(Walker &walker)
      : walker(walker), outer(std::exchange(walker.firstInArm, walker.analysis.branches.size())) {
    ++walker.depth;
  }
  Arm(const Arm &) = delete;
  ~Arm() {
    walker.firstInArm = outer;
    --walker.depth;
  }

private:
  Walker &walker;
  uint32_t outer;
};

/// One level of recursion. It is false if the walk should go no further.
class Walker::Step {
public:
  explicit Step(Walker &walker) : walker(walker) {
    constexpr unsigned MaxNesting = 1000;
    constexpr uint64_t MaxWork = 1 << 26;
    walker.hasGivenUp |= ++walker.analysis.nesting > MaxNesting || ++walker.analysis.work > MaxWork;
  }
  Step(const Step &) = delete;
  ~Step() { --walker.analysis.nesting; }
  explicit operator bool() const { return !walker.hasGivenUp && walker.state.isReachable; }

private:
  Walker &walker;
};

} // namespace hlslc::sema::unset
