// Each function folds every scalar that it is given into a hash, calls the next one with scalars made from
// that, folds in what comes back, and makes its own results from the hash. So one misplaced scalar shows.
#include "runtime-tests/linking/random_links.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <random>
#include <vector>

namespace hlslc::runtime {
namespace {

constexpr size_t MaxScalars = 40;
constexpr const char *ScalarTypes[] = {"float", "float",  "int",     "uint",       "bool",
                                       "half",  "double", "int64_t", "min16float", "min16int"};

struct Scalar {
  std::string path; ///< What follows a variable's name to reach it.
  uint32_t limit;   ///< Its values are below this.
};

struct Type {
  std::string name, dimensions;
  std::vector<Scalar> scalars;
  /// Of the outermost array, if it is one.
  unsigned count = 0;

  std::string declare(llvm::StringRef variable) const { return name + " " + variable.str() + dimensions; }
};

enum class Direction : uint8_t { In, Out, InOut };

struct Parameter {
  Type type;
  Direction direction;
  /// The callee also reads the element that the hash picks.
  bool isIndexed;
};

struct Function {
  Type result;
  std::vector<Parameter> parameters;
};

using Scalars = std::vector<uint32_t>;

/// Writes a function's body, and computes what it does.
class Body {
public:
  explicit Body(uint32_t hash) : hash(hash) {}

  void fold(const std::string &expression, uint32_t value) {
    text += fmt::format("  hash = hash * 31 + (uint){};\n", expression);
    hash = hash * 31 + value;
  }

  void read(const std::string &variable, const Type &type, const Scalars &values) {
    for (auto [scalar, value] : llvm::zip_equal(type.scalars, values))
      fold(variable + scalar.path, value);
  }

  void readAtRunTime(const std::string &variable, const Type &type, const Scalars &values) {
    const size_t each = type.scalars.size() / type.count;
    llvm::StringRef lastOfFirst = type.scalars[each - 1].path;
    fold(fmt::format("{}[hash % {}]{}", variable, type.count, lastOfFirst.split(']').second.str()),
         values[hash % type.count * each + each - 1]);
  }

  Scalars write(const std::string &variable, const Type &type) {
    Scalars values;
    for (const Scalar &scalar : type.scalars) {
      const uint32_t shift = ++writes % 24;
      text += fmt::format("  {}{} = (hash >> {}) % {};\n", variable, scalar.path, shift, scalar.limit);
      values.push_back((hash >> shift) % scalar.limit);
    }
    return values;
  }

  std::string text;
  uint32_t hash;

private:
  uint32_t writes = 0;
};

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {
    functions.resize(2 + below(2));
    for (Function &function : functions) {
      function.result = anyType(2, /*mayBeArray=*/false);
      for (unsigned count = 1 + below(3); count > 0; --count) {
        Type type = anyType(2);
        const bool isIndexed = type.count != 0 && below(3) == 0;
        function.parameters.push_back({std::move(type), Direction(below(3)), isIndexed});
      }
    }
    definitions.resize(functions.size());
  }

  std::string caseFile() {
    const auto input = uint32_t(random());
    Body main(input);
    call(main, 0);
    constexpr const char *Profiles[] = {"lib_6_3", "lib_6_6", "lib_6_x"};
    const unsigned profile = below(3);
    std::string text = fmt::format("//! libraries 2 {}\n//! flags -T cs_6_{}{}\n", Profiles[profile],
                                   profile == 0 ? 3 : 6, below(4) == 0 ? " -Zpr" : "");
    text += fmt::format("RWStructuredBuffer<uint> Data : register(u0); //! u0 uint {}\n", input) + structs;
    for (size_t index = 0; index < functions.size(); ++index)
      text += heading(index) + ";\n";
    for (size_t index = 0; index < functions.size(); ++index)
      text += fmt::format("#if LIBRARY == {}\nexport {} {{\n{}}}\n#endif\n", (index + 1) % 2, heading(index),
                          definitions[index]);
    return text +
           fmt::format("#if LIBRARY == 0\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{\n"
                       "  uint hash = Data[0];\n{}  Data[0] = hash; //! expect u0 uint {}\n}}\n#endif\n",
                       main.text, main.hash);
  }

private:
  unsigned below(size_t limit) { return unsigned(random() % limit); }

  Type numericType() {
    const std::string scalar = ScalarTypes[below(std::size(ScalarTypes))];
    const uint32_t limit = scalar == "bool" ? 2 : 101;
    const unsigned shape = below(5), rows = 1 + below(4), columns = 1 + below(4);
    if (shape == 0)
      return {scalar, "", {{"", limit}}};
    Type type{shape <= 2 ? fmt::format("{}{}", scalar, columns)
                         : fmt::format("{}{}x{}", scalar, rows, columns)};
    for (unsigned row = 0; row < (shape <= 2 ? 1 : rows); ++row)
      for (unsigned column = 0; column < columns; ++column)
        type.scalars.push_back(
            {shape <= 2 ? fmt::format(".{}", "xyzw"[column]) : fmt::format("._m{}{}", row, column), limit});
    if (shape == 4)
      type.name.insert(0, below(2) ? "row_major " : "column_major ");
    return type;
  }

  Type structType(unsigned depth) {
    Type type;
    std::string base, members;
    if (below(4) == 0) {
      const unsigned number = structCount++;
      const bool isEmpty = below(2) == 0;
      structs += fmt::format("struct S{} {{ {}}};\n", number, isEmpty ? "" : "int inherited; ");
      base = fmt::format(" : S{}", number);
      if (!isEmpty)
        type.scalars.push_back({".inherited", 101});
    }
    for (unsigned count = 1 + below(3), index = 0; index < count; ++index) {
      const Type member = anyType(depth - 1);
      members += member.declare(fmt::format("m{}", index)) + "; ";
      for (const Scalar &scalar : member.scalars)
        type.scalars.push_back({fmt::format(".m{}{}", index, scalar.path), scalar.limit});
    }
    type.name = fmt::format("S{}", structCount++);
    structs += fmt::format("{} {}{} {{ {}}};\n", base.empty() && below(3) == 0 ? "class" : "struct",
                           type.name, base, members);
    return type;
  }

  Type anyType(unsigned depth, bool mayBeArray = true) {
    Type type = depth > 0 && below(3) == 0 ? structType(depth) : numericType();
    for (unsigned level = 0; level < 2 && mayBeArray && below(3) == 0; ++level) {
      const unsigned count = 2 + below(2);
      if (type.scalars.size() * count > MaxScalars)
        break;
      Type array{type.name, fmt::format("[{}]{}", count, type.dimensions), {}, count};
      for (unsigned index = 0; index < count; ++index)
        for (const Scalar &scalar : type.scalars)
          array.scalars.push_back({fmt::format("[{}]{}", index, scalar.path), scalar.limit});
      type = std::move(array);
    }
    return type;
  }

  std::string heading(size_t index) const {
    constexpr const char *Directions[] = {"", "out ", "inout "};
    std::string text = functions[index].result.declare(fmt::format("f{}", index)) + "(uint hash";
    for (auto [position, parameter] : llvm::enumerate(functions[index].parameters))
      text += fmt::format(", {}{}", Directions[unsigned(parameter.direction)],
                          parameter.type.declare(fmt::format("p{}", position)));
    return text + ")";
  }

  /// An `in` argument is read again afterwards, as the callee writes to its own copy.
  void call(Body &caller, size_t index) {
    const Function &function = functions[index];
    std::vector<Scalars> arguments;
    std::string list;
    for (auto [position, parameter] : llvm::enumerate(function.parameters)) {
      const std::string name = fmt::format("a{}", position);
      caller.text += "  " + parameter.type.declare(name) + ";\n";
      arguments.push_back(parameter.direction == Direction::Out ? Scalars()
                                                                : caller.write(name, parameter.type));
      list += ", " + name;
    }
    const Scalars result = define(index, caller.hash, arguments);
    caller.text += fmt::format("  {} = f{}(hash{});\n", function.result.declare("given"), index, list);
    caller.read("given", function.result, result);
    for (auto [position, parameter] : llvm::enumerate(function.parameters))
      caller.read(fmt::format("a{}", position), parameter.type, arguments[position]);
  }

  Scalars define(size_t index, uint32_t hash, std::vector<Scalars> &arguments) {
    const Function &function = functions[index];
    Body body(hash);
    for (auto [position, parameter] : llvm::enumerate(function.parameters)) {
      if (parameter.direction == Direction::Out)
        continue;
      body.read(fmt::format("p{}", position), parameter.type, arguments[position]);
      if (parameter.isIndexed)
        body.readAtRunTime(fmt::format("p{}", position), parameter.type, arguments[position]);
    }
    if (index + 1 < functions.size())
      call(body, index + 1);
    for (auto [position, parameter] : llvm::enumerate(function.parameters)) {
      Scalars written = body.write(fmt::format("p{}", position), parameter.type);
      if (parameter.direction != Direction::In)
        arguments[position] = std::move(written);
    }
    body.text += "  " + function.result.declare("result") + ";\n";
    Scalars result = body.write("result", function.result);
    definitions[index] = body.text + "  return result;\n";
    return result;
  }

  std::mt19937_64 random;
  unsigned structCount = 0;
  std::string structs;
  std::vector<Function> functions;
  std::vector<std::string> definitions;
};

} // namespace

std::string randomCalls(uint64_t seed) { return Generator(seed).caseFile(); }

} // namespace hlslc::runtime
