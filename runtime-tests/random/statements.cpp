#include "runtime-tests/random/statements.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::runtime::random {
namespace {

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

void Statements::Destination::store(Thread &thread, const Value &value) const {
  for (auto [position, scalar] : llvm::zip(access.select(thread), value))
    thread.variables[variable.slot][position] = scalar;
}

Variable Statements::variable(const Type *type, const char *prefix) {
  sizes.push_back(type->leaves.size());
  return {type, prefix + std::to_string(sizes.size() - 1), sizes.size() - 1};
}

Variable Statements::counter(const char *prefix) {
  Variable made = variable(draft.vector(Kind::Uint), prefix);
  made.isWritable = false;
  return made;
}

Statement *Statements::line(std::string text, std::function<void(Thread &)> run) {
  return add({{{std::move(text), Block()}}, [run = std::move(run)](const Threads &threads) {
                for (Thread *thread : threads)
                  if (run)
                    run(*thread);
              }});
}

Statement *Statements::bundle(const std::string &comment, const Block &steps) {
  return add({{{"// " + comment, steps}}, [=](const Threads &threads) { run(steps, threads); }});
}

Statement *Statements::define(const std::string &prefix, const Variable &variable, const Expression &value) {
  draft.scope.push_back(variable);
  Statement *statement = line(prefix + variable.text + " = " + value.text + ";", [=](Thread &thread) {
    thread.variables[variable.slot] = value.evaluate(thread);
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
    if (!whole && !draft.oneIn(leaves.size()) && index + 1 != leaves.size())
      continue;
    const Kind kind = variable.type->leaves[index];
    const bool isWide = isInteger(kind) && bitsOf(kind) == 64;
    const std::string text = isWide          ? fmt::format("uint({0} ^ ({0} >> 32))", leaf)
                             : isFloat(kind) ? "int(" + leaf + ")"
                                             : leaf;
    parts.push_back(line("observe(" + text + ");", [=, index = index](Thread &thread) {
      const int64_t value = thread.variables[variable.slot][index];
      thread.observe(isWide ? value ^ value >> 32 : value);
    }));
  }
  return bundle(variable.text, parts);
}

std::optional<Variable> Statements::pickWritable() {
  std::vector<Variable> candidates;
  for (const Variable &variable : draft.scope)
    if (variable.isWritable && !(variable.isGlobal && isPure()))
      candidates.push_back(variable);
  return candidates.empty() ? std::nullopt : std::optional(draft.pick(candidates));
}

Statement *Statements::declaration() {
  const Type *type = draft.anyType();
  const Expression value = expressions.initializer(type, ExpressionDepth);
  const bool isPrecise = type->isNumeric() && isFloat(type->kind) && draft.oneIn(8);
  return define((isPrecise ? "precise " : "") + type->name + " ", variable(type, "v"), value);
}

Statement *Statements::atomic(const Destination &destination) {
  constexpr const char *Names[] = {"Add", "Xor", "Min", "Exchange"};
  const unsigned which = draft.below(std::size(Names));
  const Type *type = destination.access.type;
  const Expression operand = expressions.any(type, 1);
  return line(fmt::format("{{ {} old; Interlocked{}({}, {}, old); observe(old); }}", type->name, Names[which],
                          destination.text(), operand.text),
              [=](Thread &thread) {
                const int64_t old =
                    thread.variables[destination.variable.slot][destination.access.select(thread)[0]];
                const int64_t value = operand.evaluate(thread)[0],
                              results[] = {old + value, old ^ value, std::min(old, value), value};
                destination.store(thread, {wrap(type->kind, results[which])});
                thread.observe(old);
              });
}

Statement *Statements::assignment() {
  const std::optional<Variable> target = pickWritable();
  return target ? assignTo(*target) : declaration();
}

Statement *Statements::assignTo(const Variable &target) {
  const Destination destination{target, expressions.access(target.type, 2, false)};
  const Type *type = destination.access.type;
  const bool isWord = type == draft.vector(Kind::Int) || type == draft.vector(Kind::Uint);
  if (target.takesAtomics && isWord && draft.oneIn(2))
    return atomic(destination);
  if (!type->isNumeric() || !isInteger(type->kind) || draft.oneIn(2)) {
    const Expression value = expressions.assignable(type, ExpressionDepth);
    const std::string text = type->isNumeric() && draft.oneIn(8)
                                 ? fmt::format("put<{}>({}, {});", type->name, destination.text(), value.text)
                                 : destination.text() + " = " + value.text + ";";
    return line(text, [=](Thread &thread) { destination.store(thread, value.evaluate(thread)); });
  }
  const Expressions::Update update = expressions.integerUpdate(type, ExpressionDepth - 1);
  const bool increments = draft.oneIn(6);
  return line(
      destination.text() + (increments ? "++;" : " " + update.symbol + "= " + update.operand.text + ";"),
      [=](Thread &thread) {
        Value value = destination.read().evaluate(thread);
        const Value operand = update.operand.evaluate(thread);
        for (auto [index, scalar] : llvm::enumerate(value))
          scalar = wrap(type->kind, increments ? uint64_t(scalar) + 1
                                               : update.compute(scalar, operand[index % operand.size()]));
        destination.store(thread, value);
      });
}

Statement *Statements::returnStatement() {
  const Expression value = expressions.assignable(current->result, ExpressionDepth);
  return line("return " + value.text + ";", [=](Thread &thread) {
    thread.returned = value.evaluate(thread);
    thread.flow = Flow::Return;
  });
}

Statement *Statements::jump(Flow flow) {
  if (flow == Flow::Return)
    return returnStatement();
  return line(flow == Flow::Break ? "break;" : "continue;", [=](Thread &thread) { thread.flow = flow; });
}

Statement *Statements::jump() {
  if (mayContinue && draft.oneIn(2))
    return jump(Flow::Continue);
  if (mayBreak && !draft.oneIn(4))
    return jump(Flow::Break);
  return current ? returnStatement() : assignment();
}

Statement *Statements::branch(const Expression &condition, const Block &ifTrue, const Block &ifFalse) {
  constexpr const char *Hints[] = {"", "", "", "[branch] ", "[flatten] "};
  Statement *statement = add({{{fmt::format("{}if ({}) {{", draft.pick(Hints), condition.text), ifTrue}},
                              [=](const Threads &threads) {
                                Threads taken, others;
                                for (Thread *thread : threads)
                                  (condition.evaluate(*thread)[0] ? taken : others).push_back(thread);
                                run(ifTrue, taken);
                                run(ifFalse, others);
                              }});
  if (!ifFalse.empty())
    statement->lines.push_back({"} else {", ifFalse});
  statement->lines.push_back({"}", {}});
  return statement;
}

Statement *Statements::branch(unsigned depth) {
  const Expression condition =
      expressions.any(draft.vector(draft.oneIn(5) ? Kind::Int : Kind::Bool), ExpressionDepth);
  const Block ifTrue = block(depth), ifFalse = draft.oneIn(2) ? block(depth) : Block();
  return branch(condition, ifTrue, ifFalse);
}

/// None changes what the loop computes.
std::string Statements::loopHint(bool isCountFixed) {
  switch (draft.below(10)) {
  case 0:
  case 1: return isCountFixed ? "[unroll] " : "[loop] ";
  case 2:
  case 3: return fmt::format("[unroll({})] ", 1 + draft.below(3));
  case 4: return "[loop] ";
  case 5: return draft.oneIn(2) ? "[fastopt] " : "[allow_uav_condition] ";
  default: return "";
  }
}

Statement *Statements::loop(unsigned depth) {
  enum Form { For, While, Do };
  const auto form = static_cast<Form>(draft.oneIn(2) ? For : draft.below(3));
  const unsigned most = 1 + draft.below(4);
  const bool isFixed = draft.oneIn(2);
  const std::string hint = loopHint(isFixed && form == For);
  // The limit is evaluated again each time round, and may change, but never passes `most`.
  const Expression limit =
      isFixed ? Expression{nullptr, fmt::format("{}u", most), [=](Thread &) { return Value{most}; }}
              : expressions.index(most + 1, 2);
  const Variable turn = counter("i");

  const llvm::SaveAndRestore repeats(draft.repeats, draft.repeats * most);
  const llvm::SaveAndRestore breaks(mayBreak, true), continues(mayContinue, true);
  draft.scope.push_back(turn);
  const Block body = block(depth);
  draft.scope.pop_back();

  Statement *statement = add({{}, [=](const Threads &threads) {
                                Threads active = threads;
                                for (int64_t count = 0; !active.empty(); ++count) {
                                  active = those(active, [&](Thread &thread) {
                                    thread.variables[turn.slot][0] = count + (form == While);
                                    return thread.flow == Flow::Onward &&
                                           ((form == Do && count == 0) || count < limit.evaluate(thread)[0]);
                                  });
                                  run(body, active);
                                  land(active, Flow::Continue);
                                }
                                land(threads, Flow::Break);
                              }});
  const std::string &name = turn.text, start = "uint " + name + " = 0;";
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
  constexpr unsigned ValueCount = 6;
  const Expression selector = expressions.index(ValueCount, 2);
  const llvm::SaveAndRestore breaks(mayBreak, true), inside(inSwitch, true);

  // Each value, and `default`, labels one arm or none.
  std::vector<Block> arms(1 + draft.below(3));
  std::vector<size_t> armOf;
  for (unsigned value = 0; value <= ValueCount; ++value)
    armOf.push_back(value < arms.size() ? value : draft.below(arms.size() + 2));
  std::vector<std::pair<std::string, Block>> lines{{"switch (" + selector.text + ") {", {}}};
  for (auto [index, arm] : llvm::enumerate(arms)) {
    std::string labels;
    for (unsigned value = 0; value <= ValueCount; ++value)
      if (armOf[value] == index)
        labels += value == ValueCount ? "default: " : fmt::format("case {}: ", value);
    arm = block(depth);
    if (!draft.oneIn(3))
      arm.push_back(jump(Flow::Break));
    lines.insert(lines.end(), {{labels + "{", arm}, {"}", {}}});
  }
  lines.push_back({"}", {}});
  return add({lines, [=](const Threads &threads) {
                for (Thread *thread : threads) {
                  const size_t labelled = armOf[selector.evaluate(*thread)[0]];
                  for (size_t arm = labelled < arms.size() ? labelled : armOf.back(); arm < arms.size();
                       ++arm)
                    run(arms[arm], {thread});
                }
                land(threads, Flow::Break);
              }});
}

Statement *Statements::any(unsigned depth) {
  draft.cost += draft.repeats;
  switch (draft.below(depth > 0 ? 15 : 9)) {
  case 0:
  case 1: return declaration();
  case 2: {
    const Function *callee = draft.pickCallee(nullptr, inSwitch || isPure());
    return callee ? call(*callee) : assignment();
  }
  case 3: return isPure() ? assignment() : observe(draft.pick(draft.scope), false);
  case 4: return mayUseWaves() && !draft.oneIn(3) ? waveOperation() : assignment();
  case 5: return lookUp();
  case 9:
  case 10: return branch(depth - 1);
  case 11:
  case 12: return loop(depth - 1);
  case 13: return switchStatement(depth - 1);
  case 14: return mayUseWaves() && draft.oneIn(2) ? waterfall(depth - 1) : assignment();
  default: return assignment();
  }
}

Block Statements::sequence(unsigned count, unsigned depth) {
  Block statements;
  for (; count > 0; --count) {
    if (probeInterval && ++sinceProbe % probeInterval == 0)
      statements.push_back(probe());
    statements.push_back(any(depth));
  }
  return statements;
}

Statement *Statements::probe() {
  const size_t number = probes.size();
  Probe &made = probes.emplace_back();
  std::vector<Variable> watched;
  for (const Variable &variable : draft.scope)
    if (llvm::all_of(variable.text, llvm::isAlnum) && (variable.isWritable || !variable.isGlobal)) {
      watched.push_back(variable);
      made.kinds[variable.text] = variable.type->leaves;
    }
  return line(fmt::format("Probes[slot] = {};", number), [this, number, watched](Thread &thread) {
    Sighting &sighting = probes[number].sightings.emplace_back(Sighting{thread.group, thread.index});
    for (const Variable &variable : watched)
      sighting.variables[variable.text] = thread.variables[variable.slot];
  });
}

Block Statements::block(unsigned depth) {
  const size_t outer = draft.scope.size();
  Block statements = sequence(1 + draft.below(3), depth);
  if (draft.oneIn(4))
    statements.push_back(jump());
  draft.scope.resize(outer);
  return statements;
}

} // namespace hlslc::runtime::random
