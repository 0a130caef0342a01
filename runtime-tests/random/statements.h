// Random statements and functions.
#pragma once

#include "runtime-tests/random/expressions.h"
#include "runtime-tests/random/watch.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>

namespace hlslc::runtime::random {

/// The buffers in the array `Tables`. Each holds one word: its index, plus TableBase.
constexpr unsigned TableCount = 4, TableBase = 700;

class Statements {
public:
  explicit Statements(Draft &draft) : draft(draft), expressions(draft) {}

  /// Makes a variable, and does not yet bring it into scope.
  Variable variable(const Type *type, const char *prefix);
  /// A statement that each thread runs by itself.
  Statement *line(std::string text, std::function<void(Thread &)> run = nullptr);
  /// `prefix`, then `variable = value;`. The variable comes into scope after it.
  Statement *define(const std::string &prefix, const Variable &variable, const Expression &value);
  /// Mixes some of a value's scalars, or all of them, into the hash that the thread writes out.
  Statement *observe(const Variable &variable, bool whole);
  /// Threads pass a value through groupshared memory, between barriers. All must reach it.
  Statement *exchange();
  /// Quad operations, for where all four threads of each quad are active.
  Statement *quadOperations(unsigned depth);
  /// Adds a function to the draft, and gives its definition.
  Statement *function();
  /// A call that may have effects.
  Statement *call(const Function &callee);
  /// Statements whose variables stay in scope.
  Block sequence(unsigned count, unsigned depth);

  /// Notes the variables in scope whenever it runs.
  Statement *probe();

  /// One statement in this many has a probe before it; none if this is 0.
  unsigned probeInterval = 0;
  std::vector<Probe> probes;
  std::deque<Statement> all;
  /// The size of each variable, by slot.
  std::vector<size_t> sizes;

private:
  static constexpr unsigned ExpressionDepth = 3;

  /// A part of a variable, to assign to.
  struct Destination {
    Variable variable;
    Access access;

    std::string text() const { return variable.text + access.text; }
    Expression read() const { return Expressions::apply(Expressions::read(variable), access); }
    void store(Thread &thread, const Value &value) const;
  };
  struct Arguments;

  Statement *add(Statement statement) { return &all.emplace_back(std::move(statement)); }
  /// Steps that reduction can remove together, under a comment.
  Statement *bundle(const std::string &comment, const Block &steps);
  Variable counter(const char *prefix);
  bool isPure() const { return current && current->isPure; }
  std::optional<Variable> pickWritable();
  std::string loopHint(bool isCountFixed);
  Block block(unsigned depth);
  Statement *any(unsigned depth);
  Statement *declaration();
  Statement *assignment();
  Statement *assignTo(const Variable &target);
  Statement *atomic(const Destination &destination);
  Statement *jump();
  Statement *jump(Flow flow);
  Statement *returnStatement();
  Statement *branch(const Expression &condition, const Block &ifTrue, const Block &ifFalse);
  Statement *branch(unsigned depth);
  Statement *loop(unsigned depth);
  Statement *switchStatement(unsigned depth);

  // calls.cpp
  std::string addParameter(Function &function, Passing passing);
  Destination ownVariable(const Type *type, Arguments &arguments);
  void addInput(const Type *type, Arguments &arguments);
  bool addWhole(const Variable &parameter, Passing passing, Arguments &arguments);

  // collectives.cpp
  bool mayUseWaves() const { return !inSwitch && !isPure() && draft.group.waves != KnownOfWaves::Nothing; }
  /// Computes a thread's result from the operands of the active lanes of its wave or quad, by lane.
  using Collective = std::function<Value(const std::map<unsigned, Value> &operands, unsigned lane)>;
  Statement *defineAcross(unsigned width, const Variable &variable, const std::string &text,
                          const Expression &operand, const Collective &compute);
  Statement *waveOperation(llvm::StringRef name, const Expression &operand);
  Statement *waveOperation();
  Statement *quadRead(const Expression &operand, unsigned which);
  Statement *lookUp();
  Statement *takeTurn(const Variable &cell, const Variable &leader);
  Statement *waterfall(unsigned depth);

  Draft &draft;
  Expressions expressions;
  /// Null in `main`.
  const Function *current = nullptr;
  unsigned sinceProbe = 0;
  bool mayBreak = false, mayContinue = false;
  /// HLSL does not say which lanes are active together in an arm that is fallen into.
  bool inSwitch = false;
};

} // namespace hlslc::runtime::random
