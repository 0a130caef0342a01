#include "runtime-tests/random/model.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::runtime::random {
namespace {

constexpr const char *KindNames[] = {"bool",     "int",    "uint",    "float",   "int64_t",
                                     "uint64_t", "double", "int16_t", "uint16_t"};
constexpr size_t MaxAggregateLeaves = 40;
constexpr unsigned MaxCost = 400;

} // namespace

int64_t wrap(Kind kind, int64_t value) {
  if (!isInteger(kind))
    return kind == Kind::Bool ? value != 0 : value;
  return isUnsigned(kind) ? value & llvm::maxUIntN(bitsOf(kind)) : llvm::SignExtend64(value, bitsOf(kind));
}

bool isLess(Kind kind, int64_t a, int64_t b) {
  return kind == Kind::Uint64 ? uint64_t(a) < uint64_t(b) : a < b;
}

Threads those(const Threads &threads, llvm::function_ref<bool(Thread &)> holds) {
  Threads chosen;
  for (Thread *thread : threads)
    if (holds(*thread))
      chosen.push_back(thread);
  return chosen;
}

void land(const Threads &threads, Flow jump) {
  for (Thread *thread : threads)
    if (thread->flow == jump)
      thread->flow = Flow::Onward;
}

void run(const Block &block, Threads threads) {
  for (const Statement *statement : block) {
    llvm::erase_if(threads, [](const Thread *thread) { return thread->flow != Flow::Onward; });
    if (!statement->isRemoved && !threads.empty())
      statement->run(threads);
  }
}

void print(const Block &block, unsigned depth, std::string &text) {
  for (const Statement *statement : block) {
    if (statement->isRemoved)
      continue;
    for (const auto &[line, below] : statement->lines) {
      text.append(2 * depth, ' ').append(line).push_back('\n');
      print(below, depth + 1, text);
    }
  }
}

void Function::call(const std::vector<Expression> &arguments, const Threads &threads) const {
  for (Thread *thread : threads) {
    // An argument may itself call this function, so none is bound until all are known.
    std::vector<Value> values;
    for (const Expression &argument : arguments)
      values.push_back(argument.evaluate(*thread));
    for (auto [parameter, value] : llvm::zip(parameters, values))
      thread->variables[parameter.first.slot] = value;
  }
  run(body, threads);
  land(threads, Flow::Return);
}

unsigned ThreadGroup::indexOf(unsigned lane) const {
  if (!hasQuads || y == 1)
    return lane;
  const unsigned quad = lane / 4, row = quad / (x / 2) * 2 + lane / 2 % 2;
  return row * x + quad % (x / 2) * 2 + lane % 2;
}

const Type *Draft::intern(Type type) {
  for (const Type &known : types)
    if (known.name == type.name)
      return &known;
  if (type.form == Type::Scalar)
    type.leaves = {type.kind};
  for (const Type *part : type.parts)
    llvm::append_range(type.leaves, part->leaves);
  return &types.emplace_back(std::move(type));
}

const Type *Draft::vector(Kind kind, unsigned width) {
  const std::string name = KindNames[static_cast<unsigned>(kind)];
  if (width == 1)
    return intern({Type::Scalar, kind, 1, 1, name});
  // The space keeps it apart from a `>` that follows.
  return intern({Type::Vector, kind, 1, width,
                 width > 4 ? fmt::format("vector<{}, {}> ", name, width) : name + std::to_string(width),
                 std::vector(width, vector(kind))});
}

const Type *Draft::matrix(Kind kind, unsigned rows, unsigned columns) {
  return intern({Type::Matrix, kind, rows, columns, fmt::format("{}{}x{}", vector(kind)->name, rows, columns),
                 std::vector(rows, vector(kind, columns))});
}

const Type *Draft::withKind(const Type *shape, Kind kind) {
  return shape->form == Type::Matrix ? matrix(kind, shape->rows, shape->columns)
                                     : vector(kind, shape->columns);
}

unsigned Draft::anyWidth() { return !longWidths.empty() && !oneIn(4) ? pick(longWidths) : 2 + below(3); }

const Type *Draft::anyNumericType() {
  const Kind kind = pick(kinds);
  if (oneIn(2))
    return vector(kind);
  if (!oneIn(3))
    return vector(kind, anyWidth());
  const unsigned rows = 1 + below(4);
  return matrix(kind, rows, 1 + below(rows == 4 ? 3 : 4));
}

const Type *Draft::anyType(unsigned odds) {
  return !aggregates.empty() && oneIn(odds) ? pick(aggregates) : anyNumericType();
}

std::string Draft::addAggregate() {
  const bool isArray = oneIn(2);
  Type type{.form = isArray ? Type::Array : Type::Struct,
            .name = fmt::format("{}{}", isArray ? 'A' : 'S', aggregates.size())};
  std::string members;
  size_t leaves = 0;
  for (unsigned count = 1 + below(4); count > 0 && leaves < MaxAggregateLeaves; --count) {
    const Type *part = isArray && leaves != 0 ? type.parts[0] : anyType();
    const char *orientation = part->form == Type::Matrix && oneIn(2) ? "row_major " : "";
    members += fmt::format(" {}{} m{};", orientation, part->name, type.parts.size());
    type.parts.push_back(part);
    leaves += part->leaves.size();
  }
  aggregates.push_back(intern(type));
  if (isArray)
    return fmt::format("typedef {} {}[{}];", type.parts[0]->name, type.name, type.parts.size());
  return fmt::format("struct {} {{{} }};", type.name, members);
}

const Function *Draft::pickCallee(const Type *result, bool mustBePure) {
  std::vector<const Function *> candidates;
  for (const Function &function : functions)
    if ((!result || function.result == result) && (function.isPure || !mustBePure) &&
        cost + function.cost * repeats < MaxCost)
      candidates.push_back(&function);
  if (candidates.empty())
    return nullptr;
  const Function *callee = pick(candidates);
  cost += callee->cost * repeats;
  return callee;
}

} // namespace hlslc::runtime::random
