// The parts of a random program. Each carries its HLSL text and a function that evaluates it.
//
// Floats only ever hold small integers, so that they are exact whatever fast math does to them. That lets
// every scalar be an int64_t here.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <deque>
#include <functional>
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
constexpr int64_t MaxFloat = 100;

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
  /// A vector that has no short name and no swizzles.
  bool isLong() const { return columns > 4; }
};

using Value = std::vector<int64_t>;

enum class Flow : uint8_t { Onward, Break, Continue, Return };

/// One thread's variables. Nothing recurses, so each variable has one slot.
struct Thread {
  /// SV_GroupIndex.
  unsigned index = 0;
  /// Counted through the whole group: waves and quads are runs of lanes.
  unsigned lane = 0;
  /// The groupshared words through which the lanes of a wave take turns.
  std::vector<uint32_t> *turns = nullptr;
  unsigned group = 0;

  std::vector<Value> variables;
  Value returned;
  uint32_t hash = 0;
  /// The jump that it has taken, until the construct that the jump leaves has ended.
  Flow flow = Flow::Onward;

  void observe(uint32_t value) { hash = hash * 31 + value; }
};

/// The threads of a group that run a statement together, in the order of their lanes.
using Threads = std::vector<Thread *>;

Threads those(const Threads &threads, llvm::function_ref<bool(Thread &)> holds);
/// Those that have taken this jump go on.
void land(const Threads &threads, Flow jump);

struct Expression {
  const Type *type = nullptr;
  std::string text;
  std::function<Value(Thread &)> evaluate;
  /// The largest magnitude of a float in it.
  int64_t bound = MaxFloat;
};

/// A part of a value: `.m1[i].zx`, and the positions of its scalars among the whole's.
struct Access {
  const Type *type = nullptr;
  std::string text;
  std::function<std::vector<size_t>(Thread &)> select;
};

struct Variable {
  const Type *type = nullptr;
  std::string text;
  size_t slot = 0;
  bool isWritable = true;
  bool isGlobal = false;
  /// In groupshared memory or a buffer.
  bool takesAtomics = false;
  /// The result of a wave operation, which the active lanes of a wave share.
  bool isUniform = false;
  /// If it is a thread's part of a `Whole`: the array of all the parts, and the struct around that.
  std::string wholeArray, wholeStruct;
};

struct Statement;
using Block = std::vector<const Statement *>;

struct Statement {
  /// Each is a line, and the block that is indented below it.
  std::vector<std::pair<std::string, Block>> lines;
  std::function<void(const Threads &)> run;
  /// The program would not be well defined without it.
  bool isNeeded = false;
  bool isRemoved = false;
};

/// The threads run each statement in lock step. One that jumps skips the rest.
void run(const Block &block, Threads threads);
void print(const Block &block, unsigned depth, std::string &text);

/// The last two pass memory of all the group's threads as `inout`, and the callee keeps to its own part.
enum class Passing : uint8_t { In, Out, InOut, WholeArray, WholeStruct };

struct Function {
  std::string name;
  const Type *result = nullptr;
  std::vector<std::pair<Variable, Passing>> parameters;
  Block body;
  /// It changes nothing outside itself, so the order in which operands are evaluated cannot matter.
  bool isPure = true;
  /// The statements in it once it is inlined and unrolled.
  unsigned cost = 0;

  /// Leaves each thread's result in its `returned`.
  void call(const std::vector<Expression> &arguments, const Threads &threads) const;
};

/// Where quads are 2x2 blocks, a driver may or may not reorder the lanes for them. This is what holds anyway.
enum class KnownOfWaves : uint8_t { Nothing, Members, Order };

struct ThreadGroup {
  unsigned x = 1, y = 1, z = 1;
  bool hasQuads = false;
  KnownOfWaves waves = KnownOfWaves::Order;

  unsigned count() const { return x * y * z; }
  /// The SV_GroupIndex of a lane.
  unsigned indexOf(unsigned lane) const;
};

/// What the generators of types, expressions and statements share.
class Draft {
public:
  explicit Draft(uint64_t seed) : engine(seed) {}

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
  /// Of a vector: 2 to 4, or one of `longWidths`.
  unsigned anyWidth();
  const Type *anyNumericType();
  /// An array or a struct, with one chance in `odds`.
  const Type *anyType(unsigned odds = 4);
  /// Adds an array or a struct type, and gives its declaration.
  std::string addAggregate();

  /// A function that can be called here, whose cost is then counted; or null.
  const Function *pickCallee(const Type *result, bool mustBePure);

  /// Few, so that values of one type meet. Empty before shader model 6.9.
  std::vector<unsigned> longWidths;
  std::vector<Kind> kinds{Kind::Bool, Kind::Int, Kind::Int, Kind::Uint, Kind::Uint, Kind::Float, Kind::Float};
  ThreadGroup group;
  /// Whether there is an array of buffers to index.
  bool hasTables = true;
  /// The type of a thread's part of a `Whole`; null in a program that has none.
  const Type *partType = nullptr;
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
