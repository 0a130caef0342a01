// The parts of a random program. Each carries its HLSL text and a function that evaluates it.
//
// Floats only ever hold small integers, so that they are exact whatever fast math does to them. That lets
// every scalar be an int64_t here.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace hlslc::runtime::random {

enum class Kind : uint8_t { Bool, Int, Uint, Float, Int64, Uint64, Double, Int16, Uint16 };

constexpr bool isFloat(Kind kind) { return kind == Kind::Float || kind == Kind::Double; }
constexpr bool isInteger(Kind kind) { return kind != Kind::Bool && !isFloat(kind); }
constexpr bool isUnsigned(Kind kind) {
  return kind == Kind::Uint || kind == Kind::Uint64 || kind == Kind::Uint16;
}
constexpr unsigned bitsOf(Kind kind) { return kind >= Kind::Int16 ? 16 : kind >= Kind::Int64 ? 64 : 32; }

/// The value that a scalar of `kind` takes from `value`.
int64_t wrap(Kind kind, int64_t value);
bool isLess(Kind kind, int64_t a, int64_t b);

/// No float in a variable is larger. Expressions may exceed it, and stay far below 2^24.
constexpr int64_t floatLimit = 100;

struct Type {
  enum Form : uint8_t { Scalar, Vector, Matrix, Array, Struct } form = Scalar;
  Kind kind = Kind::Int;
  unsigned rows = 1, columns = 1;
  std::string name;
  /// The components, rows, elements or members. A matrix row of one column is a scalar.
  std::vector<const Type *> parts;
  /// Of each scalar, in the order of an initialiser list.
  std::vector<Kind> leaves;

  bool isNumeric() const { return form <= Matrix; }
};

using Value = std::vector<int64_t>;

/// By the point in the run, and then by lane: the operand that each lane gave a wave operation there.
using WaveOperands = std::map<uint64_t, std::map<unsigned, uint32_t>>;

/// One thread's variables. Nothing recurses, so each variable has one place.
struct State {
  std::vector<Value> variables;
  Value returned;
  uint32_t hash = 0;

  /// What comes from other threads feeds only the hash. So threads run one at a time, twice: first to fill
  /// this, then to read it.
  WaveOperands *waveOperands = nullptr;
  unsigned lane = 0;
  /// Tells apart the calls and loop iterations that lead here. Lanes with the same value are active together.
  uint64_t point = 0;

  uint64_t pointWithin(uint64_t site, uint64_t iteration = 0) const {
    return ((point ^ site) * 0x9e3779b97f4a7c15 >> 7) + iteration;
  }
  void observe(uint32_t value) { hash = hash * 31 + value; }
};

struct Expression {
  const Type *type = nullptr;
  std::string text;
  std::function<Value(State &)> evaluate;
  /// The largest magnitude of a float in it.
  int64_t bound = floatLimit;
};

/// A part of a value: `.m1[i].zx`, and the positions of its scalars among the whole's.
struct Access {
  const Type *type = nullptr;
  std::string text;
  std::function<std::vector<size_t>(State &)> select;
};

struct Variable {
  const Type *type = nullptr;
  std::string text;
  size_t slot = 0;
  bool isWritable = true;
  bool isGlobal = false;
  /// In groupshared memory or a buffer.
  bool takesAtomics = false;
};

enum class Flow : uint8_t { Onward, Break, Continue, Return };

struct Statement;
using Block = std::vector<const Statement *>;

struct Statement {
  /// Each is a line, and the block that is indented below it.
  std::vector<std::pair<std::string, Block>> lines;
  std::function<Flow(State &)> run;
  /// The program would not be well defined without it.
  bool isNeeded = false;
  bool isRemoved = false;
};

Flow run(const Block &block, State &state);
void print(const Block &block, unsigned depth, std::string &text);

enum class Passing : uint8_t { In, Out, InOut };

struct Function {
  std::string name;
  const Type *result = nullptr;
  std::vector<std::pair<Variable, Passing>> parameters;
  Block body;
  /// It changes nothing outside itself, so the order in which operands are evaluated cannot matter.
  bool isPure = true;
  /// The statements in it once it is inlined and unrolled.
  unsigned cost = 0;

  Value call(const std::vector<Expression> &arguments, State &state) const;
};

/// What the generators of types, expressions and statements share.
class Context {
public:
  explicit Context(uint64_t seed) : engine(seed) {}

  uint64_t bits() { return engine(); }
  unsigned below(size_t limit) { return engine() % limit; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  template <class List>
  const auto &pick(const List &list) {
    return list[below(std::size(list))];
  }

  /// A vector of one is a scalar.
  const Type *vector(Kind kind, unsigned width = 1);
  const Type *matrix(Kind kind, unsigned rows, unsigned columns);
  const Type *withKind(const Type *shape, Kind kind);
  const Type *anyNumericType();
  const Type *anyType();
  /// Adds an array or a struct type, and gives its declaration.
  std::string addAggregate();

  /// A function that can be called here, whose cost is then counted; or null.
  const Function *pickCallee(const Type *result, bool mustBePure);

  std::vector<Kind> kinds{Kind::Bool, Kind::Int, Kind::Int, Kind::Uint, Kind::Uint, Kind::Float, Kind::Float};
  std::vector<Variable> scope;
  std::deque<Function> functions;
  /// Of the function that is being generated, and how often the loops around this point repeat it.
  unsigned cost = 0, repeats = 1;

private:
  const Type *intern(Type type);

  std::mt19937_64 engine;
  std::deque<Type> types;
  std::vector<const Type *> aggregates;
};

} // namespace hlslc::runtime::random
