// Makes the tree of statements, and then tidies it into guards, `else if`s, `while`s and `for`s.
#include "backends/api/text/function_plan.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

namespace hlslc::text {
namespace {

using namespace ir;
using Kind = Statement::Kind;

/// A chain of && or || grows no further than this, in words.
constexpr uint32_t MaxConditionLength = 32;

bool continues(const Statements &statements) {
  return llvm::any_of(statements, [](const Statement &statement) {
    return statement.kind == Kind::Continue ||
           (statement.kind != Kind::Loop && llvm::any_of(statement.bodies, continues));
  });
}

void repeatBeforeContinues(Statements &statements, const Statements &step) {
  for (Statement &statement : statements)
    if (statement.kind != Kind::Loop)
      for (Statements &inner : statement.bodies)
        repeatBeforeContinues(inner, step);
  if (!statements.empty() && statements.back().kind == Kind::Continue)
    statements.insert(statements.end() - 1, step.begin(), step.end());
}

bool isAssignment(const Statement &statement) { return statement.kind == Kind::Assign; }

bool isWithin(const Statement &loop, const Region *region) {
  return encloses(&loop.construct->body(), region) || encloses(&loop.construct->latch(), region);
}

class TreeBuilder {
public:
  TreeBuilder(FunctionPlan &plan, FunctionBody &body, Module &module, LoopLanguage language)
      : plan(plan), body(body), module(module), language(language) {
    for (const Value *instruction : plan.instructions)
      if (instruction->is(Op::Exit) && !instruction->target->is(Op::If)) {
        brokenOutOf.insert(instruction->target);
        forEachPassedValue(instruction, [&](Value *passed, Value *result) {
          if (passed == module.boolean(false) && variableOf(result)->values.size() == 1)
            flags.insert(variableOf(result));
        });
      }
  }

  Statements build(const Region &region) {
    Statements statements;
    for (Value *instruction : region) {
      const FunctionPlan::Entry entry = plan.entries[instruction];
      if (entry.placing != Placing::Statement)
        continue;
      if (Construct *construct = instruction->asConstruct()) {
        addConstruct(statements, *construct);
        if (neverEnds(statements.back()))
          break;
      } else if (instruction->isTerminator()) {
        addTerminator(statements, instruction);
      } else if (entry.uses != 0) {
        body.named[instruction] = nullptr;
        statements.push_back({Kind::Let, instruction});
      } else if (hasSideEffect(instruction->effect())) {
        statements.push_back({Kind::Effect, instruction});
      }
    }
    return statements;
  }

  /// `implied` is the jump that running off the end stands for.
  void tidy(Statements &statements, std::optional<Kind> implied) {
    if (!statements.empty() && statements.back().kind == implied && !statements.back().value)
      statements.pop_back();
    Statements done;
    for (Statement &statement : statements) {
      if (statement.kind == Kind::If) {
        const bool isLast = &statement == &statements.back();
        tidyIf(done, std::move(statement), isLast ? implied : std::nullopt);
      } else if (statement.kind == Kind::Loop) {
        tidyLoop(done, std::move(statement));
      } else {
        for (Statements &inner : statement.bodies)
          tidy(inner, Kind::Break);
        done.push_back(std::move(statement));
      }
    }
    statements = std::move(done);
  }

private:
  struct Copy {
    const Variable *variable;
    Value *value;
    llvm::SmallVector<const Variable *, 2> reads; ///< But for `variable`.
  };

  using ReaderCounts = llvm::SmallDenseMap<const Variable *, unsigned, 8>;

  const Variable *variableOf(Value *value) { return isMerge(value) ? plan.entries[value].variable : nullptr; }

  bool reads(Value *value, const Variable *variable) {
    bool found = false;
    plan.forEachMergeRead(value, [&](Value *merge) { found |= variableOf(merge) == variable; });
    return found;
  }

  /// Whether every language can see that nothing after the statement runs.
  bool neverEnds(const Statement &statement) const {
    return (statement.kind == Kind::If ||
            (statement.kind == Kind::Switch && !brokenOutOf.contains(statement.construct))) &&
           llvm::all_of(statement.bodies, [&](const Statements &arm) {
             return endsWithJump(arm) || (!arm.empty() && neverEnds(arm.back()));
           });
  }

  /// Whether it looks like the step of a counter, which goes last.
  static bool counts(const Copy &copy) {
    return (copy.value->is(Op::Add) || copy.value->is(Op::Sub)) && copy.value->operand(1)->isConstant();
  }

  /// Gives the value a name, so that the variables that it reads may change.
  void save(Statements &statements, Copy &copy) {
    copy.value = module.createValue(Op::Target, copy.value->type, {copy.value});
    copy.value->imm = OpCopy;
    copy.value->targetEffect = Effect::Pure;
    body.named[copy.value] = nullptr;
    statements.push_back({Kind::Let, copy.value});
  }

  /// Passes values all at once: no variable changes while a later copy still reads it. Those of `undeclared`
  /// that get a value are declared with it, and leave that list.
  void addCopies(Statements &statements, const Value *passer,
                 llvm::SmallVectorImpl<const Variable *> *undeclared) {
    llvm::SmallVector<Copy, 4> copies, counters;
    ReaderCounts readers;
    forEachPassedValue(passer, [&](Value *passed, Value *receiver) {
      Copy copy{variableOf(receiver), passed};
      if (passed->is(Op::Undef) || variableOf(passed) == copy.variable ||
          (passed == module.boolean(false) && flags.contains(copy.variable)))
        return;
      plan.forEachMergeRead(passed, [&](Value *merge) {
        if (const Variable *read = variableOf(merge); read != copy.variable) {
          copy.reads.push_back(read);
          ++readers[read];
        }
      });
      (counts(copy) ? counters : copies).push_back(std::move(copy));
    });
    llvm::append_range(copies, counters);
    llvm::SmallDenseSet<const Variable *, 8> lackingDeclaration;
    if (undeclared)
      lackingDeclaration.insert(undeclared->begin(), undeclared->end());
    orderCopies(statements, copies, readers, [&](const Copy &copy) {
      statements.push_back({lackingDeclaration.erase(copy.variable) ? Kind::Declare : Kind::Assign,
                            copy.value, copy.variable});
    });
    if (undeclared)
      llvm::erase_if(*undeclared,
                     [&](const Variable *variable) { return !lackingDeclaration.contains(variable); });
  }

  /// Calls `make` for the earliest copy whose variable has no `readers` left, again and again.
  void orderCopies(Statements &statements, llvm::MutableArrayRef<Copy> copies, ReaderCounts &readers,
                   llvm::function_ref<void(const Copy &)> make) {
    std::priority_queue<Copy *, llvm::SmallVector<Copy *, 8>, std::greater<>> ready;
    llvm::SmallDenseMap<const Variable *, llvm::SmallVector<Copy *, 1>, 8> waiting;
    for (Copy &copy : copies) {
      if (readers.lookup(copy.variable) == 0)
        ready.push(&copy);
      else
        waiting[copy.variable].push_back(&copy);
    }
    auto finishReads = [&](Copy &copy) {
      for (const Variable *read : std::exchange(copy.reads, {}))
        if (--readers[read] == 0)
          for (Copy *freed : waiting.lookup(read))
            ready.push(freed);
    };
    for (Copy &earliest : copies) {
      while (!ready.empty()) {
        Copy &next = *ready.top();
        ready.pop();
        finishReads(next);
        make(next);
      }
      // Those that are left wait for each other.
      if (!earliest.reads.empty()) {
        finishReads(earliest);
        save(statements, earliest);
      }
    }
    for (; !ready.empty(); ready.pop())
      make(*ready.top());
  }

  void addTerminator(Statements &statements, Value *terminator) {
    addCopies(statements, terminator, nullptr);
    if (terminator->is(Op::Return))
      statements.push_back({Kind::Return, terminator->operands.empty() ? nullptr : terminator->operand(0)});
    else if (terminator->is(Op::Continue))
      statements.push_back({Kind::Continue});
    else if (terminator->is(Op::Exit) && !terminator->target->is(Op::If))
      statements.push_back({Kind::Break});
  }

  /// Turns `T x; if (c) { x = a; } else { x = b; }` into `T x = b; if (c) { x = a; }`, if b takes no work.
  void hoistDefaults(Statements &statements, Statement &choice,
                     llvm::SmallVectorImpl<const Variable *> &undeclared) {
    for (const unsigned arm : {1, 0}) {
      Statements &assignments = choice.bodies[arm];
      const Region &region = *choice.construct->regions[arm];
      if (assignments.empty() || !isBareExit(region) ||
          !llvm::all_of(assignments, [&](const Statement &statement) {
            return isAssignment(statement) && llvm::is_contained(undeclared, statement.variable);
          }))
        continue;
      for (const Statement &assignment : std::exchange(assignments, {})) {
        llvm::erase(undeclared, assignment.variable);
        statements.push_back({Kind::Declare, assignment.value, assignment.variable});
      }
      return;
    }
  }

  uint32_t lengthOf(Value *value) {
    const FunctionPlan::Entry *entry = plan.entries.find(value);
    return entry && entry->placing != Placing::Statement ? entry->length : 1;
  }

  Value *makeInline(Op op, llvm::ArrayRef<Value *> operands) {
    Value *value = module.createValue(op, module.boolType(), operands);
    uint32_t length = 1;
    for (Value *operand : operands)
      length += lengthOf(operand);
    plan.entries[value] = {.length = length, .placing = Placing::Inline};
    return value;
  }

  /// `c && e` for `if (c) { x = e; } else { x = false; }`, and so on; otherwise null.
  Value *asShortCircuit(const Statement &choice) {
    const llvm::ArrayRef<Value *> results = choice.construct->results;
    if (results.size() != 1 || results[0]->type != module.boolType() ||
        !llvm::all_of(choice.bodies, [&](const Statements &arm) {
          return arm.size() == 1 && isAssignment(arm[0]) && arm[0].variable == variableOf(results[0]);
        }))
      return nullptr;
    const bool isThenFixed = choice.bodies[0][0].value->is(Op::Constant);
    const Value *fixed = choice.bodies[!isThenFixed][0].value;
    if (!fixed->is(Op::Constant) || lengthOf(choice.bodies[isThenFixed][0].value) > MaxConditionLength)
      return nullptr;
    Value *condition = isThenFixed == (fixed->bits != 0) ? choice.value : makeInline(Op::Not, {choice.value});
    return makeInline(fixed->bits ? Op::Or : Op::And, {condition, choice.bodies[isThenFixed][0].value});
  }

  /// A condition that the last statement has just computed, for this alone, goes back in its place.
  Value *takeCondition(Statements &statements, Value *condition) {
    if (statements.empty() || statements.back().kind != Kind::Declare || !statements.back().value ||
        statements.back().variable != variableOf(condition) ||
        lengthOf(statements.back().value) > MaxConditionLength ||
        !llvm::all_of(statements.back().variable->values, [&](Value *merge) {
          return plan.entries[merge].uses == 1 &&
                 plan.entries[constructOf(merge)].position <= plan.entries[constructOf(condition)].end;
        }))
      return condition;
    Value *expression = statements.back().value;
    statements.pop_back();
    return expression;
  }

  void addConstruct(Statements &statements, Construct &construct) {
    llvm::SmallVector<const Variable *, 2> undeclared = plan.declarations.lookup(&construct);
    Statement statement{construct.is(Op::If)       ? Kind::If
                        : construct.is(Op::Switch) ? Kind::Switch
                        : construct.is(Op::Loop)   ? Kind::Loop
                                                   : Kind::Once};
    statement.construct = &construct;
    Statements initial;
    if (construct.is(Op::Loop)) {
      addCopies(initial, &construct, &undeclared);
      statement.bodies.emplace_back();
    } else if (!construct.is(Op::Block)) {
      statement.value = takeCondition(statements, construct.operand(0));
    }
    for (const Region *region : construct.regions)
      statement.bodies.push_back(build(*region));
    if (Value *joined = construct.is(Op::If) ? asShortCircuit(statement) : nullptr;
        joined && undeclared.size() <= 1) {
      const Variable *variable = variableOf(construct.results[0]);
      if (undeclared.empty() || undeclared[0] == variable)
        return statements.push_back({undeclared.empty() ? Kind::Assign : Kind::Declare, joined, variable});
    }
    if (construct.is(Op::If))
      hoistDefaults(initial, statement, undeclared);
    for (const Variable *variable : undeclared)
      statements.push_back(
          {Kind::Declare, flags.contains(variable) ? module.boolean(false) : nullptr, variable});
    llvm::append_range(statements, initial);
    statements.push_back(std::move(statement));
  }

  void tidyIf(Statements &done, Statement choice, std::optional<Kind> implied) {
    Statements &first = choice.bodies[0], &second = choice.bodies[1];
    tidy(first, implied);
    tidy(second, implied);
    bool isSecondTheGuard = endsWithJump(second) && (!endsWithJump(first) || second.size() < first.size());
    if (first.empty() || isSecondTheGuard) {
      std::swap(first, second);
      choice.isNegated = !choice.isNegated;
    }
    Statements rest = endsWithJump(first) ? std::exchange(second, {}) : Statements();
    if (!first.empty())
      done.push_back(std::move(choice));
    std::move(rest.begin(), rest.end(), std::back_inserter(done));
  }

  /// Of the assignments that end the body, makes the step of one that the condition reads, if it can go last.
  void takeStep(Statement &loop) {
    Statements &turn = loop.bodies[1];
    for (auto step = turn.end(); step != turn.begin() && isAssignment(*--step);) {
      if (!reads(loop.value, step->variable))
        continue;
      const bool canGoLast = std::none_of(step + 1, turn.end(), [&](const Statement &later) {
        return later.variable == step->variable || reads(later.value, step->variable) ||
               reads(step->value, later.variable);
      });
      if (canGoLast && isSelfContained(step->value, loop)) {
        loop.bodies[2].push_back(*step);
        turn.erase(step);
        return;
      }
    }
  }

  /// Moves the declaration of the loop's counter into the loop, if nothing else sees it.
  void takeCounter(Statements &done, Statement &loop) {
    const Variable *counter = loop.bodies[2].back().variable;
    bool isLoopsOwn = llvm::all_of(counter->values,
                                   [&](const Value *merge) { return isWithin(loop, definingRegion(merge)); });
    for (size_t index = done.size(); isLoopsOwn && index-- > 0 && done[index].kind == Kind::Declare;)
      if (done[index].variable == counter) {
        loop.bodies[0].push_back(done[index]);
        done.erase(done.begin() + static_cast<ptrdiff_t>(index));
        return;
      }
  }

  void tidyLoop(Statements &done, Statement loop) {
    Statements &turn = loop.bodies[1], &step = loop.bodies[2];
    tidy(turn, Kind::Continue);
    tidy(step, std::nullopt);
    const bool hasContinues = continues(turn);
    if (!hasContinues || (!language.hasContinuing && !llvm::all_of(step, isAssignment))) {
      repeatBeforeContinues(turn, step);
      if (!endsWithJump(turn))
        llvm::append_range(turn, step);
      step.clear();
    }
    bool fitsFor = !language.hasContinuing || step.empty() || (step.size() == 1 && isAssignment(step[0]));
    if (fitsFor && !turn.empty() && turn[0].kind == Kind::If && turn[0].bodies[1].empty() &&
        turn[0].bodies[0].front().kind == Kind::Break) {
      loop.value = turn[0].value;
      loop.isNegated = !turn[0].isNegated;
      turn.erase(turn.begin());
      if (!hasContinues && turn.size() > 1)
        takeStep(loop);
      if (!step.empty())
        takeCounter(done, loop);
    }
    done.push_back(std::move(loop));
  }

  /// Whether the expression needs no name that the loop declares.
  bool isSelfContained(Value *value, const Statement &loop) {
    if (const Variable *variable = variableOf(value))
      return llvm::any_of(variable->values,
                          [&](const Value *merge) { return constructOf(merge) == loop.construct; }) ||
             !isWithin(loop, definingRegion(value));
    if (body.named.contains(value))
      return value->parent && !isWithin(loop, value->parent);
    return llvm::all_of(value->operands, [&](Value *operand) { return isSelfContained(operand, loop); });
  }

  FunctionPlan &plan;
  FunctionBody &body;
  Module &module;
  LoopLanguage language;
  /// Variables that start as false, and are set only by the exits that make them true.
  llvm::SmallDenseSet<const Variable *, 4> flags;
  llvm::SmallDenseSet<const Construct *, 4> brokenOutOf;
};

} // namespace

bool endsWithJump(const Statements &statements) {
  return !statements.empty() &&
         llvm::is_contained({Kind::Break, Kind::Continue, Kind::Return}, statements.back().kind);
}

FunctionBody buildStatements(Translation &translation, Function &function, LoopLanguage language) {
  FunctionPlan plan;
  FunctionBody body;
  translation.findSourceNames(function);
  planExpressions(plan, translation, function);
  planVariables(plan, body.variables);
  for (const Variable &variable : body.variables)
    for (const Value *merge : variable.values)
      body.named[merge] = &variable;
  TreeBuilder builder(plan, body, translation.module, language);
  body.statements = builder.build(function.body);
  builder.tidy(body.statements, Kind::Return);
  return body;
}

} // namespace hlslc::text
