// Random functions, whose every path is tried, against the warnings of uninitialised values.
#include "frontend/lex/source.h"
#include "frontend/parse/parse.h"

#include <llvm/ADT/STLExtras.h>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>
#include <set>

using namespace hlslc;

namespace {

constexpr unsigned Variables = 3;

/// Each way to be at a place: the variables that are set, as bits.
using States = std::set<unsigned>;

/// Writes statements, and follows them as it does. Every test is of an unknown value.
class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  struct Statement {
    enum Kind { Write, Read, Update, If, Loop, Break, Continue, Return } kind;
    unsigned variable;
    std::vector<Statement> first, second;
  };
  using Block = std::vector<Statement>;

  Block block(unsigned depth, bool isInLoop) {
    Block made;
    for (unsigned count = random() % 4; count != 0; --count) {
      auto kind = Statement::Kind(random() % (depth == 3 ? 3 : depth == 0 ? 5 : 8));
      if (!isInLoop && (kind == Statement::Break || kind == Statement::Continue))
        kind = Statement::Write;
      Statement &next = made.emplace_back(Statement{kind, unsigned(random() % Variables)});
      if (kind == Statement::If || kind == Statement::Loop)
        next.first = block(depth + 1, isInLoop || kind == Statement::Loop);
      if (kind == Statement::If)
        next.second = block(depth + 1, isInLoop);
    }
    return made;
  }

  static std::string print(const Block &statements) {
    std::string text;
    for (const Statement &statement : statements) {
      constexpr const char *Forms[] = {"v{0} = 1;",
                                       "Out[0] = v{0};",
                                       "v{0} += 1;",
                                       "if (Out.IncrementCounter()) {{\n{1}}} else {{\n{2}}}",
                                       "while (Out.IncrementCounter()) {{\n{1}}}",
                                       "break;",
                                       "continue;",
                                       "return;"};
      text += fmt::format(fmt::runtime(Forms[statement.kind]), statement.variable, print(statement.first),
                          print(statement.second)) +
              "\n";
    }
    return text;
  }

  States run(const Block &statements, States states, States &breaks, States &continues) {
    for (const Statement &statement : statements)
      states = run(statement, std::move(states), breaks, continues);
    return states;
  }

  /// The variables that some path reads unset, and that some path writes.
  unsigned readUnset = 0, everWritten = 0;

private:
  States run(const Statement &statement, States states, States &breaks, States &continues) {
    const unsigned bit = 1 << statement.variable;
    States after;
    switch (statement.kind) {
    case Statement::Write:
      everWritten |= states.empty() ? 0 : bit;
      for (unsigned state : states)
        after.insert(state | bit);
      break;
    case Statement::Read:
    case Statement::Update:
      for (unsigned state : states)
        readUnset |= bit & ~state;
      return states;
    case Statement::If:
      after = run(statement.first, states, breaks, continues);
      after.merge(run(statement.second, states, breaks, continues));
      break;
    case Statement::Loop:
      for (size_t known = 0; std::exchange(known, states.size()) != states.size();) {
        States again;
        again.merge(run(statement.first, states, after, again));
        states.merge(again);
      }
      after.merge(states);
      break;
    case Statement::Break: breaks.merge(states); break;
    case Statement::Continue: continues.merge(states); break;
    case Statement::Return: break;
    }
    return after;
  }

  std::mt19937 random;
};

/// As bits.
unsigned warnedVariables(const std::string &text) {
  lex::Source source({}, "a.hlsl", text);
  ast::Context context(source.language());
  parse::parseTranslationUnit(source, context);
  REQUIRE_MESSAGE(!source.diagnostics().hasErrors(), source.diagnostics().text());
  unsigned warned = 0;
  for (const lex::Diagnostic &warning : source.diagnostics().all())
    warned |= 1 << (warning.text[2] - '0');
  return warned;
}

} // namespace

TEST_CASE("a warning has a path that bears it out, and a variable that is never written gets one") {
  unsigned warnings = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    Generator generator(seed);
    Generator::Block body = generator.block(0, false);
    llvm::append_range(body, generator.block(0, false));
    States none;
    generator.run(body, {0}, none, none);
    std::string text =
        "RWStructuredBuffer<int> Out;\nvoid f() {\nint v0, v1, v2;\n" + Generator::print(body) + "}";
    unsigned warned = warnedVariables(text);
    CHECK_MESSAGE((warned & ~generator.readUnset) == 0, text);
    CHECK_MESSAGE((generator.readUnset & ~generator.everWritten & ~warned) == 0, text);
    warnings += warned != 0;
  }
  CHECK(warnings > 100);
}
