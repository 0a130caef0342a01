// Targets know no layout rules. To show it, this gives a module's buffers offsets, strides and orientations
// that no rule set would, and checks that exactly those bytes are read and written.
#include "ir/text/text.h"
#include "runtime-tests/layout/support.h"

#include <fmt/core.h>
#include <llvm/Support/MathExtras.h>

#include <numeric>
#include <random>

using namespace hlslc;
using namespace hlslc::runtime;
using ir::LayoutKind;

namespace {

constexpr uint8_t Filler = 0x4B;

class Random {
public:
  explicit Random(unsigned seed) : engine(seed) {}
  unsigned below(unsigned limit) { return engine() % limit; }

private:
  std::mt19937 engine;
};

/// Declares a random struct, and lists the paths of its scalars. `Z` is 0, but no compiler can know it.
class StructMaker {
public:
  explicit StructMaker(Random &random) : random(random) {}
  using Paths = std::vector<std::string>;
  std::string source;

  std::pair<std::string, Paths> declare(unsigned depth) {
    std::string body;
    Paths paths;
    for (unsigned i = 0, count = 2 + random.below(3); i < count; ++i) {
      auto [type, inner] = depth != 0 && random.below(4) == 0 ? declare(depth - 1) : numeric();
      unsigned elements = random.below(3) == 0 ? 1 + random.below(3) : 0;
      body += fmt::format(" {} m{}{};", type, i, elements ? fmt::format("[{}]", elements) : "");
      for (const std::string &path : elements ? subscripted(elements, inner) : inner)
        paths.push_back(fmt::format(".m{}{}", i, path));
    }
    std::string name = fmt::format("S{}", structCount++);
    source += fmt::format("struct {} {{{} }};\n", name, body);
    return {name, paths};
  }

private:
  Paths subscripted(unsigned count, const Paths &inner) {
    Paths paths;
    for (unsigned i = 0; i < count; ++i)
      for (const std::string &path : inner)
        paths.push_back(fmt::format("[{}{}]{}", i, random.below(4) == 0 ? " + Z" : "", path));
    return paths;
  }

  std::pair<std::string, Paths> numeric() {
    const char *names[] = {"float", "float", "uint", "int", "uint16_t", "uint64_t", "double"};
    std::string name = names[random.below(std::size(names))];
    unsigned shape = random.below(3), rows = 1 + random.below(3), columns = 2 + random.below(3);
    if (shape == 0)
      return {name, {""}};
    if (shape == 1)
      return {fmt::format("{}{}", name, columns), subscripted(columns, {""})};
    return {fmt::format("{}{}x{}", name, rows, columns), subscripted(rows, subscripted(columns, {""}))};
  }

  Random &random;
  unsigned structCount = 0;
};

struct Scalar {
  uint32_t offset;
  ir::ScalarKind kind;
};

/// An annotation, and where it puts each scalar, worked out here and not by the IR's helpers.
struct Scattered {
  const ir::Layout *layout;
  std::vector<Scalar> scalars;
};

class Scatterer {
public:
  Scatterer(ir::Module &module, Random &random) : module(module), random(random) {}

  Scattered scatter(const ir::Type *type) {
    if (type->isScalar()) {
      uint32_t bytes = bitWidth(type->scalar) / 8;
      return {module.layout({.size = bytes, .alignment = bytes}), {{0, type->scalar}}};
    }
    if (type->isStruct())
      return structure(type);
    if (type->isMatrix())
      return matrix(type);
    return repeat(type->isArray() ? LayoutKind::Array : LayoutKind::Vector, scatter(type->element),
                  type->count);
  }

  Scattered repeat(LayoutKind kind, const Scattered &element, uint32_t count) {
    uint32_t alignment = element.layout->alignment, stride = afterGap(element.layout->size, alignment);
    Scattered result{module.layout({kind, {}, stride * count, alignment, stride, element.layout})};
    for (uint32_t i = 0; i < count; ++i)
      append(result, element, i * stride);
    return result;
  }

private:
  uint32_t afterGap(uint32_t offset, uint32_t alignment) {
    return llvm::alignTo(offset, alignment) + alignment * random.below(3);
  }

  static void append(Scattered &whole, const Scattered &part, uint32_t offset) {
    for (Scalar scalar : part.scalars)
      whole.scalars.push_back({offset + scalar.offset, scalar.kind});
  }

  Scattered matrix(const ir::Type *type) {
    Scattered scalar = scatter(module.scalarType(type->scalar));
    auto orientation = static_cast<ir::Orientation>(random.below(2));
    bool byRows = orientation == ir::Orientation::RowMajor;
    uint32_t bytes = scalar.layout->size,
             stride = afterGap(bytes * (byRows ? type->columns() : type->rows()), bytes);
    uint32_t size = stride * (byRows ? type->rows() : type->columns());
    Scattered result{module.layout({LayoutKind::Matrix, orientation, size, bytes, stride, scalar.layout})};
    for (unsigned row = 0; row < type->rows(); ++row)
      for (unsigned column = 0; column < type->columns(); ++column)
        append(result, scalar, byRows ? row * stride + column * bytes : column * stride + row * bytes);
    return result;
  }

  Scattered structure(const ir::Type *type) {
    std::vector<Scattered> parts;
    std::vector<unsigned> order;
    for (const ir::StructMember &member : type->members()) {
      order.insert(order.begin() + random.below(order.size() + 1), parts.size());
      parts.push_back(scatter(member.type));
    }
    std::vector<ir::MemberLayout> members(parts.size());
    uint32_t size = 0, alignment = 4;
    for (unsigned index : order) {
      const ir::Layout *layout = parts[index].layout;
      members[index] = {afterGap(size, layout->alignment), layout};
      size = members[index].offset + layout->size;
      alignment = std::max(alignment, layout->alignment);
    }
    Scattered result{module.layout({.kind = LayoutKind::Struct,
                                    .size = size,
                                    .alignment = alignment,
                                    .structType = type,
                                    .members = members})};
    for (auto [part, member] : llvm::zip(parts, members))
      append(result, part, member.offset);
    return result;
  }

  ir::Module &module;
  Random &random;
};

/// Gives the resource a new annotation. The scalars are those of the block, or of record 1.
Scattered rewrite(ir::Module &module, llvm::StringRef name, Random &random) {
  ir::Global *global =
      *llvm::find_if(module.globals, [&](ir::Global *candidate) { return candidate->name == name; });
  ir::ResourceAttributes attributes = global->attributes();
  Scatterer scatterer(module, random);
  Scattered scattered = scatterer.scatter(attributes.contained);
  attributes.layout = scattered.layout;
  if (attributes.dimension == ir::Dimension::Structured) {
    scattered = scatterer.repeat(LayoutKind::Array, scattered, 2);
    scattered.scalars.erase(scattered.scalars.begin(),
                            scattered.scalars.begin() + scattered.scalars.size() / 2);
    ir::Layout records = *scattered.layout;
    records.size = 0;
    attributes.layout = module.layout(records);
  }
  global->type = module.refType(module.resourceType(attributes), ir::Space::Resource);
  return scattered;
}

/// Carries the resources' new annotations down to each ref.
void retype(ir::Module &module, ir::Value *value) {
  if (value->is(ir::Op::Handle))
    value->type = value->operand(0)->type->element;
  if (!value->type->layout)
    return;
  const ir::Type *from = value->operand(0)->type;
  const ir::Layout *layout = value->is(ir::Op::BlockRef) ? from->resource->layout
                             : value->is(ir::Op::RecordRef)
                                 ? from->resource->layout->element
                                 : module.partLayout(from->element, from->layout, value->imm);
  value->type = module.refType(value->type->element, value->type->space, layout);
}

/// A buffer in which scalar i holds `first + i`.
std::vector<uint8_t> filled(const Scattered &scattered, uint64_t first) {
  std::vector<uint8_t> bytes(llvm::alignTo(scattered.layout->size, 256), Filler);
  for (auto [index, scalar] : llvm::enumerate(scattered.scalars)) {
    uint64_t bits = first + index;
    if (scalar.kind == ir::ScalarKind::F32)
      bits = std::bit_cast<uint32_t>(static_cast<float>(bits));
    else if (scalar.kind == ir::ScalarKind::F64)
      bits = std::bit_cast<uint64_t>(static_cast<double>(bits));
    std::memcpy(&bytes[scalar.offset], &bits, bitWidth(scalar.kind) / 8);
  }
  return bytes;
}

void checkSeed(Runner &runner, unsigned seed) {
  constexpr uint32_t FirstRecordValue = 5000;
  Random random(seed);
  StructMaker maker(random);
  auto [type, paths] = maker.declare(1);
  std::string reads;
  for (auto [index, path] : llvm::enumerate(paths))
    reads += fmt::format("  Out[{}] = Block{};\n  Out[{}] = Records[1]{};\n", index, path,
                         index + paths.size(), path);
  std::string source =
      fmt::format("{0}ConstantBuffer<{1}> Block : register(b0);\n"
                  "StructuredBuffer<{1}> Records : register(t0);\n"
                  "RWStructuredBuffer<uint> Out : register(u0);\n"
                  "RWStructuredBuffer<{1}> Copy : register(u1);\n"
                  "[numthreads(1, 1, 1)] void main(uint Z : SV_GroupID) {{\n{2}  Copy[1] = Block;\n}}\n",
                  maker.source, type, reads);
  INFO("seed ", seed, "\n", maker.source);
  ir::Module module;
  std::string text = compile(source, "test.hlsl -T cs_6_2 -enable-16bit-types -emit-ir " + flagsOf(runner));
  if (ir::parseModule(text, module)) {
    FAIL_CHECK("the IR does not parse");
    return;
  }
  Scattered block = rewrite(module, "Block", random), records = rewrite(module, "Records", random),
            copy = rewrite(module, "Copy", random);
  for (ir::Function *function : module.functions)
    forEachInstruction(function->body, [&](ir::Value *value) { retype(module, value); });

  Job job;
  bytesAt(job, "b0") = filled(block, 1);
  bytesAt(job, "t0") = filled(records, FirstRecordValue);
  bytesAt(job, "u0").resize(paths.size() * 8);
  bytesAt(job, "u1") = filled({copy.layout}, 0);
  if (!run(runner, job, compile(ir::printModule(module), "test.hir " + flagsOf(runner))))
    return;
  std::vector<uint32_t> expected(paths.size() * 2);
  std::iota(expected.begin(), expected.begin() + paths.size(), 1);
  std::iota(expected.begin() + paths.size(), expected.end(), FirstRecordValue);
  CHECK(wordsAt(job, "u0") == expected);
  CHECK(bytesAt(job, "u1") == filled(copy, 1));
}

} // namespace

TEST_CASE("targets read and write the bytes that arbitrary annotations name") {
  forEachRunner([](Runner &runner) {
    for (unsigned seed = 1; seed <= 24; ++seed)
      checkSeed(runner, seed);
  });
}
