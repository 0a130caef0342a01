// The statements in which a thread sees other threads: wave and quad operations, waterfall loops and
// barriers.
#include "runtime-tests/random/statements.h"
#include "runtime-tests/runner/runner.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::runtime::random {
namespace {

constexpr unsigned QuadSize = 4;

struct WaveOperation {
  llvm::StringLiteral name;
  Kind operand, result;
  uint32_t initial;
  /// Takes in the operand of one more lane. `rank` counts the lanes before it.
  uint32_t (*combine)(uint32_t total, uint32_t next, unsigned rank);
  bool needsOrder = false;

  /// Only the lanes before a thread's own count.
  bool isPrefix() const { return name.starts_with("WavePrefix"); }
};

constexpr auto Sum = [](uint32_t total, uint32_t next, unsigned) { return total + next; };
constexpr auto Largest = [](uint32_t total, uint32_t next, unsigned) { return std::max(total, next); };
constexpr auto Least = [](uint32_t total, uint32_t next, unsigned) { return std::min(total, next); };
constexpr auto Parity = [](uint32_t total, uint32_t next, unsigned) { return total ^ next; };
constexpr auto First = [](uint32_t total, uint32_t next, unsigned rank) { return rank ? total : next; };

constexpr WaveOperation WaveOperations[] = {{"WaveActiveSum", Kind::Uint, Kind::Uint, 0, Sum},
                                            {"WaveActiveMax", Kind::Uint, Kind::Uint, 0, Largest},
                                            {"WaveActiveMin", Kind::Uint, Kind::Uint, ~0u, Least},
                                            {"WaveActiveBitXor", Kind::Uint, Kind::Uint, 0, Parity},
                                            {"WaveActiveCountBits", Kind::Bool, Kind::Uint, 0, Sum},
                                            {"WaveActiveAnyTrue", Kind::Bool, Kind::Bool, 0, Largest},
                                            {"WaveActiveAllTrue", Kind::Bool, Kind::Bool, 1, Least},
                                            {"WavePrefixSum", Kind::Uint, Kind::Uint, 0, Sum, true},
                                            {"WavePrefixCountBits", Kind::Bool, Kind::Uint, 0, Sum, true},
                                            {"WaveReadLaneFirst", Kind::Uint, Kind::Uint, 0, First, true}};

Expression threadIndex(const Type *type) {
  return {type, "thread", [](Thread &thread) { return Value{thread.index}; }};
}

} // namespace

/// Each run of `width` lanes is one wave or quad.
Statement *Statements::defineAcross(unsigned width, const Variable &variable, const std::string &text,
                                    const Expression &operand, const Collective &compute) {
  draft.scope.push_back(variable);
  return add({{{fmt::format("{} {} = {};", variable.type->name, variable.text, text), {}}},
              [=](const Threads &threads) {
                std::map<unsigned, std::map<unsigned, Value>> operands;
                for (Thread *thread : threads)
                  operands[thread->lane / width][thread->lane % width] = operand.evaluate(*thread);
                for (Thread *thread : threads)
                  thread->variables[variable.slot] =
                      compute(operands[thread->lane / width], thread->lane % width);
              }});
}

Statement *Statements::waveOperation(llvm::StringRef name, const Expression &operand) {
  const WaveOperation &operation =
      *llvm::find_if(WaveOperations, [&](const WaveOperation &known) { return known.name == name; });
  Variable result = variable(draft.withKind(operand.type, operation.result), "w");
  result.isWritable = false;
  result.isUniform = !operation.isPrefix();
  return defineAcross(LanesPerWave, result, fmt::format("{}({})", name.str(), operand.text), operand,
                      [&operation](const std::map<unsigned, Value> &operands, unsigned own) {
                        Value totals(operands.at(own).size(), operation.initial);
                        for (auto [rank, other] : llvm::enumerate(operands))
                          for (auto [total, next] : llvm::zip(totals, other.second))
                            if (!operation.isPrefix() || other.first < own)
                              total = operation.combine(total, next, rank);
                        return totals;
                      });
}

Statement *Statements::waveOperation() {
  const WaveOperation *operation = &draft.pick(WaveOperations);
  while (operation->needsOrder && draft.group.waves != KnownOfWaves::Order)
    operation = &draft.pick(WaveOperations);
  const unsigned width = operation->operand == Kind::Uint && draft.oneIn(4) ? draft.anyWidth() : 1;
  Block steps{waveOperation(operation->name, expressions.any(draft.vector(operation->operand, width), 1))};
  // If it is not observed here, its only uses may lie on the way out of a loop.
  if (draft.oneIn(2))
    steps.push_back(observe(draft.scope.back(), true));
  return bundle("across the wave", steps);
}

/// Indexes an array of buffers with a wave's result, which needs no NonUniformResourceIndex.
Statement *Statements::lookUp() {
  std::vector<Variable> candidates;
  for (const Variable &variable : draft.scope)
    if (variable.isUniform && variable.type->form == Type::Scalar)
      candidates.push_back(variable);
  if (candidates.empty() || !draft.hasTables)
    return assignment();
  const Variable index = draft.oneIn(2) ? candidates.back() : draft.pick(candidates);
  return line(
      fmt::format("observe(Tables[uint({}) % {}u][0]);", index.text, TableCount),
      [=](Thread &thread) { thread.observe(TableBase + thread.variables[index.slot][0] % TableCount); });
}

/// For one lane at a time. It sees what the lane of the turn before left, and so the order of the turns.
Statement *Statements::takeTurn(const Variable &cell, const Variable &leader) {
  return line(fmt::format("{{ uint old; InterlockedExchange(Turns[{}], {} + 1, old); observe(old); }}",
                          cell.text, leader.text),
              [=](Thread &thread) {
                uint32_t &word = (*thread.turns)[thread.variables[cell.slot][0]];
                thread.observe(std::exchange(word, thread.variables[leader.slot][0] + 1));
              });
}

/// Each turn of the loop serves the lanes that share one key, and those then leave it.
Statement *Statements::waterfall(unsigned depth) {
  enum Form { Guarded, Skipping, Flagged };
  const auto form = static_cast<Form>(draft.below(3));
  const size_t outer = draft.scope.size();
  const Variable key = counter("key");
  const bool areKeysDistinct = draft.oneIn(2);
  Expression keyValue = expressions.index(TableCount, 2);
  if (areKeysDistinct)
    keyValue = {key.type, fmt::format("{} * 64 + thread", keyValue.text),
                [=](Thread &thread) { return Value{keyValue.evaluate(thread)[0] * 64 + thread.index}; }};
  Block steps{define("uint ", key, keyValue)};
  // Lanes that run apart have different least threads, so they never share a word.
  steps.push_back(waveOperation("WaveActiveMin", threadIndex(key.type)));
  const Variable cell = draft.scope.back();
  Statement *reset = line(fmt::format("Turns[{}] = 0;", cell.text),
                          [=](Thread &thread) { (*thread.turns)[thread.variables[cell.slot][0]] = 0; });
  reset->isNeeded = areKeysDistinct;
  steps.push_back(reset);

  const llvm::SaveAndRestore breaks(mayBreak, true), continues(mayContinue, false);
  const bool readsFirst = draft.group.waves == KnownOfWaves::Order && !draft.oneIn(4);
  Block head{waveOperation(readsFirst ? "WaveReadLaneFirst" : "WaveActiveMin", Expressions::read(key))};
  const Variable leader = draft.scope.back();
  llvm::append_range(head, sequence(draft.below(2), 0));
  Block body{areKeysDistinct ? takeTurn(cell, leader) : lookUp()};
  llvm::append_range(body, sequence(draft.below(3), depth));
  Statement *exit = form == Flagged
                        ? line(fmt::format("{}Left = false;{}", key.text, draft.oneIn(2) ? " continue;" : ""),
                               [](Thread &thread) { thread.flow = Flow::Break; })
                        : jump(current && draft.oneIn(2) ? Flow::Return : Flow::Break);
  exit->isNeeded = true;
  body.push_back(exit);
  draft.scope.resize(outer);

  const auto isServed = [=](Thread &thread) {
    return thread.variables[key.slot] == thread.variables[leader.slot];
  };
  const std::string hint = loopHint(false);
  const std::string opening = form == Flagged
                                  ? fmt::format("for (bool {0}Left = true; {0}Left;) {{", key.text)
                              : draft.oneIn(2) ? "for (;;) {"
                                               : "while (true) {";
  const std::string test = form == Skipping
                               ? fmt::format("  if ({} != {}) continue; {{", leader.text, key.text)
                               : fmt::format("  if ({} == {}) {{", leader.text, key.text);
  steps.push_back(add({{{hint + opening, head}, {test, body}, {"}}", {}}}, [=](const Threads &threads) {
                         for (Threads active = threads; !active.empty();) {
                           run(head, active);
                           run(body, those(active, isServed));
                           active = those(active, [](Thread &thread) { return thread.flow == Flow::Onward; });
                         }
                         land(threads, Flow::Break);
                       }}));
  return bundle("waterfall", steps);
}

/// `which` is a lane of the quad, or QuadSize plus the bits in which the other lane differs, less one.
Statement *Statements::quadRead(const Expression &operand, unsigned which) {
  constexpr const char *Directions[] = {"X", "Y", "Diagonal"};
  const std::string text =
      which < QuadSize ? fmt::format("QuadReadLaneAt({}, {})", operand.text, which)
                       : fmt::format("QuadReadAcross{}({})", Directions[which - QuadSize], operand.text);
  return defineAcross(QuadSize, variable(operand.type, "q"), text, operand,
                      [=](const std::map<unsigned, Value> &operands, unsigned own) {
                        return operands.at(which < QuadSize ? which : own ^ (which - QuadSize + 1));
                      });
}

Statement *Statements::quadOperations(unsigned depth) {
  const Type *boolean = draft.vector(Kind::Bool);
  if (depth == 0 || !draft.oneIn(3)) {
    const Expression operand = draft.oneIn(4) ? threadIndex(draft.vector(Kind::Uint))
                                              : expressions.storable(draft.anyNumericType(), 2);
    return quadRead(operand, draft.oneIn(4) ? draft.below(QuadSize) : QuadSize + draft.below(3));
  }
  // Whole quads take the branch, so they can still look across.
  const Expression vote = expressions.any(boolean, 2);
  const bool needsAll = draft.oneIn(2);
  Block steps{defineAcross(QuadSize, variable(boolean, "q"),
                           (needsAll ? "QuadAll(" : "QuadAny(") + vote.text + ")", vote,
                           [=](const std::map<unsigned, Value> &operands, unsigned) {
                             const size_t ayes = llvm::count(llvm::make_second_range(operands), Value{1});
                             return Value{needsAll ? ayes == QuadSize : ayes != 0};
                           })};
  const Expression condition = Expressions::read(draft.scope.back());
  const size_t outer = draft.scope.size();
  Block body = sequence(draft.below(2), 1);
  body.push_back(quadOperations(depth - 1));
  body.push_back(observe(draft.scope.back(), true));
  draft.scope.resize(outer);
  steps.push_back(branch(condition, body, {}));
  return bundle("whole quads", steps);
}

Statement *Statements::exchange() {
  const Expression operand = expressions.any(draft.vector(Kind::Uint), 1);
  const unsigned count = draft.group.count(), distance = draft.below(count);
  const std::string text =
      fmt::format("Mailboxes[thread] = {0}; {1}; observe(Mailboxes[(thread + {2}) % {3}]); {1};",
                  operand.text, "GroupMemoryBarrierWithGroupSync()", distance, count);
  return add({{{text, {}}}, [=](const Threads &threads) {
                std::vector<uint32_t> mailboxes(count);
                for (Thread *thread : threads)
                  mailboxes[thread->index] = operand.evaluate(*thread)[0];
                for (Thread *thread : threads)
                  thread->observe(mailboxes[(thread->index + distance) % count]);
              }});
}

} // namespace hlslc::runtime::random
