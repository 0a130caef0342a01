#include "runtime-tests/random/statements.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::runtime::random {
namespace {

constexpr unsigned expressionDepth = 3;

/// The paths to the scalars of a type, in order.
void listLeaves(const Type *type, const std::string &path, std::vector<std::string> &leaves) {
  if (type->form == Type::Scalar)
    return leaves.push_back(path);
  for (auto [index, part] : llvm::enumerate(type->parts)) {
    const std::string number = std::to_string(index);
    const bool isSingleColumn = type->form == Type::Matrix && type->columns == 1;
    listLeaves(
        part,
        path + (type->form == Type::Struct ? ".m" + number : "[" + number + (isSingleColumn ? "][0]" : "]")),
        leaves);
  }
}

} // namespace

void Statements::Place::store(State &state, const Value &value) const {
  for (auto [position, scalar] : llvm::zip(access.select(state), value))
    state.variables[variable.slot][position] = scalar;
}

Variable Statements::variable(const Type *type, const char *prefix) {
  sizes.push_back(type->leaves.size());
  return {type, prefix + std::to_string(sizes.size() - 1), sizes.size() - 1};
}

Statement *Statements::line(std::string text, std::function<Flow(State &)> run) {
  if (!run)
    run = [](State &) { return Flow::Onward; };
  return &all.emplace_back(Statement{{{std::move(text), Block()}}, std::move(run)});
}

Statement *Statements::define(const std::string &prefix, const Variable &variable, const Expression &value) {
  context.scope.push_back(variable);
  Statement *statement = line(prefix + variable.text + " = " + value.text + ";", [=](State &state) {
    state.variables[variable.slot] = value.evaluate(state);
    return Flow::Onward;
  });
  // Removing a declaration that is in use does not compile, but removing a first assignment would.
  statement->isNeeded = prefix.empty();
  return statement;
}

Statement *Statements::observe(const Variable &variable, bool whole) {
  std::vector<std::string> leaves;
  listLeaves(variable.type, variable.text, leaves);
  Block parts;
  for (auto [index, leaf] : llvm::enumerate(leaves)) {
    if (!whole && !context.oneIn(leaves.size()) && index + 1 != leaves.size())
      continue;
    const Kind kind = variable.type->leaves[index];
    const bool isWide = isInteger(kind) && bitsOf(kind) == 64;
    const std::string text = isWide          ? fmt::format("uint({0} ^ ({0} >> 32))", leaf)
                             : isFloat(kind) ? "int(" + leaf + ")"
                                             : leaf;
    parts.push_back(line("observe(" + text + ");", [=, index = index](State &state) {
      const int64_t value = state.variables[variable.slot][index];
      state.observe(isWide ? value ^ value >> 32 : value);
      return Flow::Onward;
    }));
  }
  return &all.emplace_back(
      Statement{{{"// " + variable.text, parts}}, [=](State &state) { return run(parts, state); }});
}

std::optional<Variable> Statements::pickWritable() {
  std::vector<Variable> candidates;
  for (const Variable &variable : context.scope)
    if (variable.isWritable && !(variable.isGlobal && current && current->isPure))
      candidates.push_back(variable);
  return candidates.empty() ? std::nullopt : std::optional(context.pick(candidates));
}

Statement *Statements::declaration() {
  const Type *type = context.anyType();
  const Expression value = expressions.initializer(type, expressionDepth);
  const bool isPrecise = type->isNumeric() && isFloat(type->kind) && context.oneIn(8);
  return define((isPrecise ? "precise " : "") + type->name + " ", variable(type, "v"), value);
}

Statement *Statements::atomic(const Place &place) {
  constexpr const char *names[] = {"Add", "Xor", "Min", "Exchange"};
  const unsigned which = context.below(std::size(names));
  const Type *type = place.access.type;
  const Expression operand = expressions.any(type, 1);
  return line(fmt::format("{{ {} old; Interlocked{}({}, {}, old); observe(old); }}", type->name, names[which],
                          place.text(), operand.text),
              [=](State &state) {
                const int64_t old = state.variables[place.variable.slot][place.access.select(state)[0]];
                const int64_t value = operand.evaluate(state)[0],
                              results[] = {old + value, old ^ value, std::min(old, value), value};
                place.store(state, {wrap(type->kind, results[which])});
                state.observe(old);
                return Flow::Onward;
              });
}

Statement *Statements::assignment() {
  const std::optional<Variable> target = pickWritable();
  if (!target)
    return declaration();
  const Place place{*target, expressions.access(target->type, 2, false)};
  const Type *type = place.access.type;
  const bool isWord = type == context.vector(Kind::Int) || type == context.vector(Kind::Uint);
  if (target->takesAtomics && isWord && context.oneIn(2))
    return atomic(place);
  if (!type->isNumeric() || !isInteger(type->kind) || context.oneIn(2)) {
    const Expression value = expressions.assignable(type, expressionDepth);
    return line(place.text() + " = " + value.text + ";", [=](State &state) {
      place.store(state, value.evaluate(state));
      return Flow::Onward;
    });
  }
  const Expressions::Update update = expressions.integerUpdate(type, expressionDepth - 1);
  const bool increments = context.oneIn(6);
  return line(place.text() + (increments ? "++;" : " " + update.symbol + "= " + update.operand.text + ";"),
              [=](State &state) {
                Value value =
                    Expressions::apply(Expressions::read(place.variable), place.access).evaluate(state);
                const Value operand = update.operand.evaluate(state);
                for (auto [index, scalar] : llvm::enumerate(value))
                  scalar =
                      wrap(type->kind, increments ? uint64_t(scalar) + 1
                                                  : update.compute(scalar, operand[index % operand.size()]));
                place.store(state, value);
                return Flow::Onward;
              });
}

/// A call that may have effects. Each `out` argument is a part of a different local variable.
Statement *Statements::callStatement() {
  const Function *callee = context.pickCallee(nullptr, inSwitch || (current && current->isPure));
  if (!callee)
    return assignment();
  Block steps;
  std::vector<Expression> arguments;
  std::vector<std::pair<Place, size_t>> outputs;
  for (const auto &[parameter, passing] : callee->parameters) {
    if (passing == Passing::In) {
      arguments.push_back(expressions.storable(parameter.type, 2));
      continue;
    }
    std::optional<Place> place;
    for (unsigned attempt = 0; attempt < 20 && !place; ++attempt) {
      const std::optional<Variable> target = pickWritable();
      if (target && !target->isGlobal && llvm::none_of(outputs, [&](const auto &other) {
            return other.first.variable.slot == target->slot;
          }))
        if (Access path = expressions.access(target->type, 0, false); path.type == parameter.type)
          place = {*target, path};
    }
    if (!place) {
      const Expression value = expressions.initializer(parameter.type, 1);
      steps.push_back(define(parameter.type->name + " ", variable(parameter.type, "v"), value));
      while (!place || place->access.type != parameter.type || !place->access.text.empty())
        place = {context.scope.back(), expressions.access(parameter.type, 0, false)};
    }
    arguments.push_back(Expressions::apply(Expressions::read(place->variable), place->access));
    outputs.emplace_back(*place, parameter.slot);
  }

  const std::string list =
      llvm::join(llvm::map_range(arguments, [](const Expression &argument) { return argument.text; }), ", ");
  Expression call{callee->result, callee->name + "(" + list + ")", [=, site = context.bits()](State &state) {
                    const llvm::SaveAndRestore point(state.point, state.pointWithin(site));
                    const Value result = callee->call(arguments, state);
                    for (const auto &[place, slot] : outputs)
                      place.store(state, state.variables[slot]);
                    return result;
                  }};
  // The effects happen only if the left side lets them.
  if (const Type *boolean = context.vector(Kind::Bool); callee->result->isNumeric() && context.oneIn(3)) {
    const Expression guard = expressions.any(boolean, 2);
    const bool isOr = context.oneIn(2);
    call = {boolean, guard.text + (isOr ? " || any(" : " && any(") + call.text + ")", [=](State &state) {
              if (guard.evaluate(state)[0] == isOr)
                return Value{isOr};
              return Value{llvm::any_of(call.evaluate(state), [](int64_t scalar) { return scalar != 0; })};
            }};
  }
  steps.push_back(define(call.type->name + " ", variable(call.type, "v"), call));
  return &all.emplace_back(
      Statement{{{"// " + callee->name, steps}}, [=](State &state) { return run(steps, state); }});
}

Statement *Statements::waveOperation() {
  constexpr const char *names[] = {"WaveActiveSum", "WavePrefixSum", "WaveActiveMax", "WaveReadLaneFirst"};
  const unsigned which = context.below(std::size(names));
  const Expression operand = expressions.any(context.vector(Kind::Uint), 1);
  return line(fmt::format("observe({}({}));", names[which], operand.text),
              [=, site = context.bits()](State &state) {
                std::map<unsigned, uint32_t> &lanes = (*state.waveOperands)[state.pointWithin(site)];
                lanes[state.lane] = operand.evaluate(state)[0];
                uint32_t sum = 0, prefix = 0, largest = 0;
                for (auto [lane, value] : lanes) {
                  sum += value;
                  prefix += lane < state.lane ? value : 0;
                  largest = std::max(largest, value);
                }
                const uint32_t results[] = {sum, prefix, largest, lanes.begin()->second};
                state.observe(results[which]);
                return Flow::Onward;
              });
}

Statement *Statements::exchange() {
  const Expression operand = expressions.any(context.vector(Kind::Uint), 1);
  return line(fmt::format("Mailboxes[thread] = {0}; {1}; observe(Mailboxes[1]); {1};", operand.text,
                          "GroupMemoryBarrierWithGroupSync()"),
              [=, site = context.bits()](State &state) {
                std::map<unsigned, uint32_t> &mailboxes = (*state.waveOperands)[site];
                mailboxes[state.lane] = operand.evaluate(state)[0];
                state.observe(mailboxes[1]);
                return Flow::Onward;
              });
}

Statement *Statements::returnStatement() {
  const Expression value = expressions.assignable(current->result, expressionDepth);
  return line("return " + value.text + ";", [=](State &state) {
    state.returned = value.evaluate(state);
    return Flow::Return;
  });
}

Statement *Statements::jump() {
  if (mayContinue && context.oneIn(2))
    return line("continue;", [](State &) { return Flow::Continue; });
  if (mayBreak && !context.oneIn(4))
    return line("break;", [](State &) { return Flow::Break; });
  return current ? returnStatement() : assignment();
}

Statement *Statements::branch(unsigned depth) {
  constexpr const char *hints[] = {"", "", "", "[branch] ", "[flatten] "};
  const std::string hint = context.pick(hints);
  const Expression condition =
      expressions.any(context.vector(context.oneIn(5) ? Kind::Int : Kind::Bool), expressionDepth);
  const Block ifTrue = block(depth), ifFalse = context.oneIn(2) ? block(depth) : Block();
  Statement *statement =
      line("}", [=](State &state) { return run(condition.evaluate(state)[0] ? ifTrue : ifFalse, state); });
  if (!ifFalse.empty())
    statement->lines.insert(statement->lines.begin(), {"} else {", ifFalse});
  statement->lines.insert(statement->lines.begin(), {hint + "if (" + condition.text + ") {", ifTrue});
  return statement;
}

Statement *Statements::loop(unsigned depth) {
  enum Form { For, While, Do };
  const auto form = static_cast<Form>(context.oneIn(2) ? For : context.below(3));
  const unsigned most = 1 + context.below(4);
  const bool isFixed = context.oneIn(2);
  const char *hint = context.oneIn(2) ? "" : isFixed && form == For ? "[unroll] " : "[loop] ";
  // The limit is evaluated again each time round, and may change, but never passes `most`.
  const Expression limit =
      isFixed ? Expression{nullptr, fmt::format("{}u", most), [=](State &) { return Value{most}; }}
              : expressions.index(most + 1, 2);
  Variable counter = variable(context.vector(Kind::Uint), "i");
  counter.isWritable = false;

  const llvm::SaveAndRestore repeats(context.repeats, context.repeats * most);
  const llvm::SaveAndRestore breaks(mayBreak, true), continues(mayContinue, true);
  context.scope.push_back(counter);
  const Block body = block(depth);
  context.scope.pop_back();

  Statement *statement = line("", [=, site = context.bits()](State &state) {
    int64_t &count = state.variables[counter.slot][0] = 0;
    const auto goesOn = [&] { return (form == Do && count == 0) || count < limit.evaluate(state)[0]; };
    while (goesOn()) {
      const llvm::SaveAndRestore point(state.point, state.pointWithin(site, count));
      count += form == While;
      if (const Flow flow = run(body, state); flow == Flow::Break || flow == Flow::Return)
        return flow == Flow::Break ? Flow::Onward : flow;
      count += form != While;
    }
    return Flow::Onward;
  });
  const std::string &name = counter.text, start = "uint " + name + " = 0;";
  if (form == For)
    statement->lines = {
        {fmt::format("{}for ({} {} < {}; ++{}) {{", hint, start, name, limit.text, name), body}, {"}", {}}};
  else if (form == While)
    statement->lines = {{fmt::format("{} {}while ({}++ < {}) {{", start, hint, name, limit.text), body},
                        {"}", {}}};
  else
    statement->lines = {{fmt::format("{} {}do {{", start, hint), body},
                        {fmt::format("}} while (++{} < {});", name, limit.text), {}}};
  return statement;
}

Statement *Statements::switchStatement(unsigned depth) {
  constexpr unsigned valueCount = 6;
  const Expression selector = expressions.index(valueCount, 2);
  const llvm::SaveAndRestore breaks(mayBreak, true), inside(inSwitch, true);

  // Each value, and `default`, labels one arm or none.
  std::vector<Block> arms(1 + context.below(3));
  std::vector<size_t> armOf;
  for (unsigned value = 0; value <= valueCount; ++value)
    armOf.push_back(value < arms.size() ? value : context.below(arms.size() + 2));
  std::vector<std::pair<std::string, Block>> lines{{"switch (" + selector.text + ") {", {}}};
  for (auto [index, arm] : llvm::enumerate(arms)) {
    std::string labels;
    for (unsigned value = 0; value <= valueCount; ++value)
      if (armOf[value] == index)
        labels += value == valueCount ? "default: " : fmt::format("case {}: ", value);
    arm = block(depth);
    if (!context.oneIn(3))
      arm.push_back(line("break;", [](State &) { return Flow::Break; }));
    lines.insert(lines.end(), {{labels + "{", arm}, {"}", {}}});
  }
  lines.push_back({"}", {}});
  return &all.emplace_back(Statement{lines, [=](State &state) {
                                       size_t arm = armOf[selector.evaluate(state)[0]];
                                       for (arm = arm < arms.size() ? arm : armOf.back(); arm < arms.size();
                                            ++arm)
                                         if (const Flow flow = run(arms[arm], state); flow != Flow::Onward)
                                           return flow == Flow::Break ? Flow::Onward : flow;
                                       return Flow::Onward;
                                     }});
}

Statement *Statements::any(unsigned depth) {
  context.cost += context.repeats;
  switch (context.below(depth > 0 ? 14 : 9)) {
  case 0:
  case 1: return declaration();
  case 2: return callStatement();
  case 3: return current && current->isPure ? assignment() : observe(context.pick(context.scope), false);
  case 4:
    return inSwitch || (current && current->isPure) || context.oneIn(2) ? assignment() : waveOperation();
  case 9:
  case 10: return branch(depth - 1);
  case 11:
  case 12: return loop(depth - 1);
  case 13: return switchStatement(depth - 1);
  default: return assignment();
  }
}

Block Statements::sequence(unsigned count, unsigned depth) {
  Block statements;
  while (statements.size() < count)
    statements.push_back(any(depth));
  return statements;
}

Block Statements::block(unsigned depth) {
  const size_t outer = context.scope.size();
  Block statements = sequence(1 + context.below(3), depth);
  if (context.oneIn(4))
    statements.push_back(jump());
  context.scope.resize(outer);
  return statements;
}

Statement *Statements::function() {
  Function made{"f" + std::to_string(context.functions.size()), context.anyType()};
  made.isPure = context.oneIn(2);
  const llvm::SaveAndRestore<const Function *> inside(current, &made);
  const llvm::SaveAndRestore cost(context.cost, 0u);
  const size_t outer = context.scope.size();

  std::vector<std::string> declarations;
  for (unsigned count = context.below(4); count > 0; --count) {
    constexpr const char *keywords[] = {"", "out ", "inout "};
    const Variable parameter = variable(context.anyType(), "p");
    const auto passing = static_cast<Passing>(made.isPure ? 0 : context.below(3));
    made.parameters.emplace_back(parameter, passing);
    declarations.push_back(keywords[static_cast<unsigned>(passing)] + parameter.type->name + " " +
                           parameter.text);
    if (passing == Passing::Out)
      made.body.push_back(define("", parameter, expressions.storable(parameter.type, 1)));
    else
      context.scope.push_back(parameter);
  }
  llvm::append_range(made.body, sequence(1 + context.below(4), 2));
  Statement *last = returnStatement();
  last->isNeeded = true;
  made.body.push_back(last);
  made.cost = context.cost + 1;
  context.scope.resize(outer);

  Statement *definition = line("}");
  definition->lines.insert(
      definition->lines.begin(),
      {fmt::format("{} {}({}) {{", made.result->name, made.name, llvm::join(declarations, ", ")), made.body});
  context.functions.push_back(std::move(made));
  return definition;
}

} // namespace hlslc::runtime::random
