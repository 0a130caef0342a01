// Gives merges their variables. Two that a terminator copies between share one, unless either is still needed
// where the other comes to life; the copy then disappears. So a sum in a loop is one variable, as in the
// source.
#include "backends/api/text/function_plan.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;

/// Joining two variables compares each pair of their values.
constexpr size_t MaxComparisons = 256;

class VariablePlanner {
public:
  VariablePlanner(FunctionPlan &plan, std::deque<Variable> &variables) : plan(plan), variables(variables) {}

  void run() {
    for (Value *instruction : plan.instructions) {
      if (const Construct *construct = instruction->asConstruct()) {
        for (const Region *region : construct->regions)
          addVariables(region->params);
        addVariables(construct->results);
      }
      if (plan.entries[instruction].placing == Placing::Statement)
        for (Value *operand : instruction->operands)
          plan.forEachMergeRead(operand,
                                [&](Value *merge) { reads[merge].push_back(positionOf(instruction)); });
    }
    // A copy into a loop runs once, so it gives way to the others.
    for (bool entersLoop : {false, true})
      for (Value *instruction : plan.instructions)
        if (instruction->is(Op::Loop) == entersLoop)
          forEachPassedValue(instruction, [&](Value *passed, Value *receiver) {
            if (isMerge(passed))
              tryToJoin(*plan.entries[passed].variable, *plan.entries[receiver].variable);
          });
    for (Variable &variable : variables)
      if (!variable.values.empty())
        declare(variable);
  }

private:
  /// Just after `position`, in `region`.
  struct Point {
    const Region *region;
    uint32_t position;
  };

  uint32_t positionOf(const Value *instruction) { return plan.entries.find(instruction)->position; }
  uint32_t endOf(const Value *construct) { return plan.entries.find(construct)->end; }

  void addVariables(llvm::ArrayRef<Value *> merges) {
    for (Value *merge : merges)
      plan.entries[merge].variable = &variables.emplace_back(Variable{merge->type, {merge}});
  }

  Point birthOf(const Value *merge) {
    return merge->is(Op::Result) ? Point{merge->target->parent, endOf(merge->target)}
                                 : Point{merge->parent, positionOf(merge->parent->first) - 1};
  }

  bool isNeededAt(const Value *merge, Point point) {
    const Point birth = birthOf(merge);
    if (birth.position > point.position || !encloses(birth.region, point.region))
      return false;
    if (birth.region == point.region && birth.position == point.position)
      return true;
    auto found = reads.find(merge);
    auto isReadBetween = [&](uint32_t after, uint32_t last) {
      auto next = llvm::upper_bound(found->second, after);
      return next != found->second.end() && *next <= last;
    };
    while (found != reads.end()) {
      if (isReadBetween(point.position, positionOf(point.region->last)))
        return true;
      if (point.region == birth.region)
        break;
      const Construct *owner = point.region->owner;
      if (owner->is(Op::Loop) && isReadBetween(positionOf(owner), endOf(owner)))
        return true;
      point = {owner->parent, endOf(owner)};
    }
    return false;
  }

  void tryToJoin(Variable &kept, Variable &other) {
    if (&kept == &other || kept.values.size() * other.values.size() > MaxComparisons)
      return;
    for (const Value *a : kept.values)
      for (const Value *b : other.values)
        if (isNeededAt(a, birthOf(b)) || isNeededAt(b, birthOf(a)))
          return;
    for (Value *merge : std::exchange(other.values, {})) {
      plan.entries[merge].variable = &kept;
      kept.values.push_back(merge);
    }
  }

  /// Before its first construct, in the innermost region that holds them all.
  void declare(Variable &variable) {
    llvm::sort(variable.values, [&](const Value *a, const Value *b) {
      return std::pair(positionOf(constructOf(a)), birthOf(a).position) <
             std::pair(positionOf(constructOf(b)), birthOf(b).position);
    });
    const Construct *first = constructOf(variable.values.front());
    for (const Value *merge : variable.values)
      while (!encloses(first->parent, constructOf(merge)->parent))
        first = first->parent->owner;
    plan.declarations[first].push_back(&variable);
  }

  FunctionPlan &plan;
  std::deque<Variable> &variables;
  llvm::DenseMap<const Value *, llvm::SmallVector<uint32_t, 4>> reads; ///< Positions, in order.
};

} // namespace

void planVariables(FunctionPlan &plan, std::deque<Variable> &variables) {
  VariablePlanner(plan, variables).run();
}

} // namespace hlslc::text
