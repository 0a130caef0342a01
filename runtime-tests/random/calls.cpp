// Functions, and the calls that may have effects.
#include "runtime-tests/random/statements.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::runtime::random {

struct Statements::Arguments {
  /// Declares the variables that the call needs.
  Block steps;
  std::vector<Expression> values;
  /// Where the slots of the parameters are copied to after the call.
  std::vector<std::pair<Destination, size_t>> outputs;
  /// A variable that is passed by value, and that a later argument may change.
  std::optional<Destination> copied;
  /// The slots of the variables that the call writes. No two arguments write the same.
  std::vector<size_t> written;
};

/// A part of a variable that no callee can name, and that no other argument writes.
Statements::Destination Statements::ownVariable(const Type *type, Arguments &arguments) {
  for (unsigned attempt = 0; attempt < 20; ++attempt) {
    const std::optional<Variable> target = pickWritable();
    if (target && !target->isGlobal && !llvm::is_contained(arguments.written, target->slot))
      if (Access path = expressions.access(target->type, 0, false); path.type == type)
        return {*target, path};
  }
  const Expression value = expressions.initializer(type, 1);
  arguments.steps.push_back(define(type->name + " ", variable(type, "v"), value));
  return {draft.scope.back(), Expressions::whole(type)};
}

void Statements::addInput(const Type *type, Arguments &arguments) {
  if (!type->isNumeric() && !draft.oneIn(3)) {
    arguments.copied = ownVariable(type, arguments);
    return arguments.values.push_back(arguments.copied->read());
  }
  const Expression value = expressions.storable(type, 2);
  if (!type->isNumeric() || !arguments.copied ||
      llvm::is_contained(arguments.written, arguments.copied->variable.slot))
    return arguments.values.push_back(value);

  // Arguments are evaluated from left to right, so the earlier one must not see this write.
  const Destination &copied = *arguments.copied;
  const Destination part{copied.variable,
                         Expressions::chain(copied.access, expressions.access(copied.access.type, 0, true))};
  const Expression stored = expressions.storable(part.access.type, 1);
  const std::string write = draft.oneIn(2)
                                ? part.text() + " = " + stored.text
                                : fmt::format("put<{}>({}, {})", stored.type->name, part.text(), stored.text);
  arguments.written.push_back(part.variable.slot);
  arguments.values.push_back({type, fmt::format("({}, {})", write, value.text), [=](Thread &thread) {
                                part.store(thread, stored.evaluate(thread));
                                return value.evaluate(thread);
                              }});
}

/// False if no such memory can be named here.
bool Statements::addWhole(const Variable &parameter, Passing passing, Arguments &arguments) {
  const auto name = passing == Passing::WholeArray ? &Variable::wholeArray : &Variable::wholeStruct;
  std::vector<Variable> candidates;
  for (const Variable &variable : draft.scope)
    if (!(variable.*name).empty())
      candidates.push_back(variable);
  if (candidates.empty())
    return false;
  const Variable &part = draft.pick(candidates);
  arguments.values.push_back({part.type, part.*name, Expressions::read(part).evaluate});
  arguments.outputs.emplace_back(Destination{part, Expressions::whole(part.type)}, parameter.slot);
  arguments.written.push_back(part.slot);
  return true;
}

Statement *Statements::call(const Function &callee) {
  Arguments arguments;
  for (const auto &[parameter, passing] : callee.parameters) {
    if (passing == Passing::In) {
      addInput(parameter.type, arguments);
    } else if (passing == Passing::Out || passing == Passing::InOut) {
      const Destination output = ownVariable(parameter.type, arguments);
      arguments.values.push_back(output.read());
      arguments.outputs.emplace_back(output, parameter.slot);
      arguments.written.push_back(output.variable.slot);
    } else if (!addWhole(parameter, passing, arguments)) {
      return assignment();
    }
  }
  const auto texts = llvm::map_range(arguments.values, [](const Expression &value) { return value.text; });
  std::string text = callee.name + "(" + llvm::join(texts, ", ") + ")";

  // The effects happen only if the left side lets them.
  std::optional<Expression> guard;
  const bool isOr = draft.oneIn(2);
  if (callee.result->isNumeric() && draft.oneIn(3)) {
    guard = expressions.any(draft.vector(Kind::Bool), 2);
    text = fmt::format("{} {} any({})", guard->text, isOr ? "||" : "&&", text);
  }
  const Variable result = variable(guard ? guard->type : callee.result, "v");
  draft.scope.push_back(result);
  const auto run = [=, &callee](const Threads &threads) {
    const Threads callers = those(threads, [&](Thread &thread) {
      return !guard || (thread.variables[result.slot] = guard->evaluate(thread))[0] != isOr;
    });
    callee.call(arguments.values, callers);
    for (Thread *thread : callers) {
      for (const auto &[output, slot] : arguments.outputs)
        output.store(*thread, thread->variables[slot]);
      const bool isAnySet = llvm::any_of(thread->returned, [](int64_t scalar) { return scalar != 0; });
      thread->variables[result.slot] = guard ? Value{isAnySet} : thread->returned;
    }
  };
  arguments.steps.push_back(
      add({{{fmt::format("{} {} = {};", result.type->name, result.text, text), {}}}, run}));
  return bundle(callee.name, arguments.steps);
}

/// Gives its declaration.
std::string Statements::addParameter(Function &function, Passing passing) {
  const bool isWhole = passing == Passing::WholeArray || passing == Passing::WholeStruct;
  const bool favoursAggregate = function.parameters.empty() && passing == Passing::In;
  Variable parameter = variable(isWhole ? draft.partType : draft.anyType(favoursAggregate ? 2 : 4), "p");
  const std::string name = parameter.text, typed = parameter.type->name + " " + name;
  if (isWhole) {
    parameter.wholeStruct = passing == Passing::WholeStruct ? name : "";
    parameter.wholeArray = passing == Passing::WholeStruct ? name + ".parts" : name;
    parameter.text = parameter.wholeArray + "[thread]";
  }
  function.parameters.emplace_back(parameter, passing);
  if (passing == Passing::Out)
    function.body.push_back(define("", parameter, expressions.storable(parameter.type, 1)));
  else
    draft.scope.push_back(parameter);
  if (isWhole)
    function.body.push_back(assignTo(parameter));
  switch (passing) {
  case Passing::In: break;
  case Passing::Out: return "out " + typed;
  case Passing::InOut: return "inout " + typed;
  case Passing::WholeArray: return fmt::format("inout {}[{}]", typed, draft.group.count());
  case Passing::WholeStruct: return "inout Whole " + name;
  }
  return typed;
}

Statement *Statements::function() {
  Function made{"f" + std::to_string(draft.functions.size()), draft.anyType()};
  made.isPure = draft.below(5) < 2;
  const llvm::SaveAndRestore<const Function *> inside(current, &made);
  const llvm::SaveAndRestore cost(draft.cost, 0u);
  const size_t outer = draft.scope.size();

  std::vector<std::string> declarations;
  // It comes first, so that no other argument has taken the memory.
  if (draft.partType && !made.isPure && !draft.oneIn(3))
    declarations.push_back(addParameter(made, draft.oneIn(3) ? Passing::WholeStruct : Passing::WholeArray));
  constexpr Passing Ways[] = {Passing::In, Passing::In, Passing::Out, Passing::InOut};
  for (unsigned count = draft.below(5); count > 0; --count)
    declarations.push_back(addParameter(made, made.isPure ? Passing::In : draft.pick(Ways)));
  llvm::append_range(made.body, sequence(1 + draft.below(4), 2));
  for (const auto &[parameter, passing] : made.parameters)
    if (!made.isPure && passing == Passing::In && !parameter.type->isNumeric())
      made.body.push_back(observe(parameter, true));
  Statement *last = returnStatement();
  last->isNeeded = true;
  made.body.push_back(last);
  made.cost = draft.cost + 1;
  draft.scope.resize(outer);

  Statement *definition = line("}");
  definition->lines.insert(
      definition->lines.begin(),
      {fmt::format("{} {}({}) {{", made.result->name, made.name, llvm::join(declarations, ", ")), made.body});
  draft.functions.push_back(std::move(made));
  return definition;
}

} // namespace hlslc::runtime::random
