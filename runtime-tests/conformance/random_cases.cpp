// Random buffers. They keep to types whose layout the Direct3D and Vulkan specifications settle.
#include "runtime-tests/conformance/layout_case.h"

#include <fmt/core.h>
#include <llvm/Support/MathExtras.h>

#include <random>

namespace hlslc::runtime::conformance {
namespace {

constexpr uint32_t Row = 16;
constexpr size_t MaxLeaves = 100;

struct ScalarType {
  const char *name;
  uint32_t bytes;
};

constexpr ScalarType ScalarTypes[] = {{"float", 4},     {"float", 4},   {"float", 4},   {"int", 4},
                                      {"uint", 4},      {"bool", 4},    {"double", 8},  {"uint64_t", 8},
                                      {"float16_t", 2}, {"int16_t", 2}, {"uint16_t", 2}};

struct Extent {
  uint32_t size = 0;
  uint32_t alignment = 1;
};

/// A type, with its leaves and extent under each rule set.
struct Shape {
  std::string name, suffix;
  /// Of a vector; 0 for any other type.
  uint32_t componentBytes = 0;
  std::array<Extent, 4> extents;
  std::vector<Leaf> leaves;
};

constexpr RuleSet AllRules[] = {Dx, Relaxed, Std, Scalar};

class Generator {
public:
  explicit Generator(uint64_t seed)
      : engine(seed), isConstants(below(3) != 0), rowMajorByDefault(below(3) == 0),
        hasLongVectors(!isConstants && seed % 3 == 0) {}

  LayoutCase run() {
    std::string members;
    const Shape top = structure(2, members);
    const bool isMembers = isConstants && below(2) == 0;
    const char *prefix = isMembers ? "" : isConstants ? "B." : "B[zero + 1].";
    if (isMembers)
      declarations += "cbuffer C : register(b0) {" + members + " }";
    else
      declarations += fmt::format("struct T {{{} }};\n{}", members,
                                  isConstants ? "ConstantBuffer<T> B : register(b0);"
                                              : "StructuredBuffer<T> B : register(t0);");
    LayoutCase test{.flags = {"-enable-16bit-types", rowMajorByDefault ? "-Zpr" : "-Zpc"},
                    .declarations = declarations};
    if (hasLongVectors)
      test.flags.insert(test.flags.end(), {"-T", "cs_6_9"});
    for (Leaf leaf : top.leaves) {
      leaf.path = prefix + leaf.path.substr(1);
      for (RuleSet rules : AllRules)
        *leaf.offsets[rules] += isConstants ? 0 : top.extents[rules].size;
      test.leaves.push_back(leaf);
    }
    return test;
  }

private:
  unsigned below(size_t limit) { return engine() % limit; }

  /// Direct3D's constant buffers, where a member may use the padding at the end of the one before.
  bool hasRows(RuleSet rules) const { return rules == Dx && isConstants; }
  uint32_t aggregateAlignment(RuleSet rules, uint32_t alignment) const {
    return isConstants && rules != Scalar ? std::max(alignment, Row) : alignment;
  }

  static void addLeaves(Shape &whole, const Shape &part, const std::string &step,
                        const std::array<uint32_t, 4> &offsets) {
    for (Leaf leaf : part.leaves) {
      leaf.path.insert(0, step);
      for (RuleSet rules : AllRules)
        *leaf.offsets[rules] += offsets[rules];
      whole.leaves.push_back(leaf);
    }
  }

  static Shape vector(ScalarType scalar, uint32_t width) {
    Shape shape{width == 1 ? scalar.name : scalar.name + std::to_string(width), "",
                width == 1 ? 0 : scalar.bytes};
    for (RuleSet rules : AllRules)
      shape.extents[rules] = {scalar.bytes * width, rules == Std || rules == Relaxed
                                                        ? scalar.bytes * std::bit_ceil(width)
                                                        : scalar.bytes};
    for (uint32_t index = 0, at = 0; index < width; ++index, at += scalar.bytes)
      shape.leaves.push_back({scalar.name, width == 1 ? "" : fmt::format("[{}]", index), {at, at, at, at}});
    return shape;
  }

  /// It lies as an array of its scalars.
  Shape longVector(ScalarType scalar) {
    const uint32_t width = 5 + below(12);
    Shape shape = array(vector(scalar, 1), width, true);
    shape.name = fmt::format("vector<{}, {}>", scalar.name, width);
    shape.suffix.clear();
    return shape;
  }

  Shape array(const Shape &element, uint32_t count, bool mayIndexAtRunTime) {
    Shape shape{element.name, fmt::format("[{}]{}", count, element.suffix)};
    std::array<uint32_t, 4> strides, offsets{};
    for (RuleSet rules : AllRules) {
      const auto [size, alignment] = element.extents[rules];
      strides[rules] = llvm::alignTo(size, aggregateAlignment(rules, alignment));
      shape.extents[rules] = {strides[rules] * (count - 1) + (hasRows(rules) ? size : strides[rules]),
                              aggregateAlignment(rules, alignment)};
    }
    for (uint32_t index = 0; index < count; ++index) {
      addLeaves(shape, element,
                fmt::format("[{}{}]", mayIndexAtRunTime && below(3) == 0 ? "zero + " : "", index), offsets);
      for (RuleSet rules : AllRules)
        offsets[rules] += strides[rules];
    }
    return shape;
  }

  /// A matrix is laid out as an array of its rows, or of its columns.
  Shape matrix(ScalarType scalar) {
    const uint32_t rows = 2 + below(3), columns = 2 + below(3), keyword = below(3);
    const bool byRows = keyword == 0 ? rowMajorByDefault : keyword == 1;
    Shape shape = array(vector(scalar, byRows ? columns : rows), byRows ? rows : columns, false);
    constexpr const char *keywords[] = {"", "row_major ", "column_major "};
    shape.name = fmt::format("{}{}{}x{}", keywords[keyword], scalar.name, rows, columns);
    shape.suffix.clear();
    for (Leaf &leaf : shape.leaves)
      if (!byRows)
        std::swap(leaf.path[1], leaf.path[4]);
    return shape;
  }

  Shape member(unsigned depth) {
    const ScalarType scalar = ScalarTypes[below(std::size(ScalarTypes))];
    const unsigned choice = below(10);
    if (choice < 2 && depth > 0)
      return array(member(depth - 1), 1 + below(3), true);
    if (choice == 2 && depth > 0) {
      std::string members;
      Shape shape = structure(depth - 1, members);
      shape.name = "S" + std::to_string(++structCount);
      declarations += fmt::format("struct {} {{{} }};\n", shape.name, members);
      return shape;
    }
    if (choice > 6 && hasLongVectors)
      return longVector(scalar);
    // Compilers disagree on the size of a 16-bit matrix in a constant buffer.
    return choice == 3 && (scalar.bytes != 2 || !isConstants) ? matrix(scalar) : vector(scalar, 1 + below(4));
  }

  uint32_t place(RuleSet rules, uint32_t end, const Shape &part) const {
    const auto [size, alignment] = part.extents[rules];
    const bool keepsToRow = part.componentBytes != 0 && (hasRows(rules) || rules == Relaxed);
    const uint32_t offset =
        llvm::alignTo(end, keepsToRow && part.componentBytes <= 4 ? part.componentBytes : alignment);
    return keepsToRow && offset % Row + size > Row ? llvm::alignTo(offset, Row) : offset;
  }

  Shape structure(unsigned depth, std::string &members) {
    Shape shape;
    for (unsigned index = 0, count = 1 + below(2 + 2 * depth);
         index < count && (index == 0 || leafCount < MaxLeaves); ++index) {
      const Shape part = member(depth);
      leafCount += part.leaves.size();
      members += fmt::format(" {} m{}{};", part.name, index, part.suffix);
      std::array<uint32_t, 4> offsets;
      for (RuleSet rules : AllRules) {
        Extent &extent = shape.extents[rules];
        offsets[rules] = place(rules, extent.size, part);
        extent = {offsets[rules] + part.extents[rules].size,
                  aggregateAlignment(rules, std::max(extent.alignment, part.extents[rules].alignment))};
      }
      addLeaves(shape, part, ".m" + std::to_string(index), offsets);
    }
    for (RuleSet rules : AllRules)
      if (Extent &extent = shape.extents[rules]; !hasRows(rules))
        extent.size = llvm::alignTo(extent.size, extent.alignment);
    return shape;
  }

  std::mt19937_64 engine;
  const bool isConstants, rowMajorByDefault, hasLongVectors;
  std::string declarations;
  unsigned structCount = 0;
  size_t leafCount = 0;
};

} // namespace

LayoutCase randomCase(uint64_t seed) {
  LayoutCase test = Generator(seed).run();
  test.name = "random-" + std::to_string(seed);
  return test;
}

} // namespace hlslc::runtime::conformance
