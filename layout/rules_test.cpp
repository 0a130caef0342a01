#include "layout/rules.h"

#include "ir/core/address.h"

#include <doctest/doctest.h>

#include <random>

using namespace hlslc;
using namespace hlslc::layout;
using ir::ScalarKind;

namespace {

struct Typed {
  const ir::Type *type;
  const ir::Layout *layout;
};

class Fixture {
public:
  Fixture(RuleSet ruleSet, Usage usage) : rules(module, ruleSet, usage) {}

  Typed vector(unsigned width, ScalarKind kind = ScalarKind::F32) {
    return numeric(module.vectorType(kind, width), {});
  }
  Typed matrix(unsigned rows, unsigned columns, ir::Orientation orientation = {},
               ScalarKind kind = ScalarKind::F32) {
    return numeric(module.matrixType(kind, rows, columns), orientation);
  }
  Typed array(Typed element, uint32_t count) {
    return {module.arrayType(element.type, count), rules.array(element.layout, count)};
  }
  Typed structure(llvm::ArrayRef<Typed> members, llvm::ArrayRef<std::optional<uint32_t>> offsets = {},
                  Placement placement = Placement::Struct) {
    ir::StructInfo info;
    std::vector<Member> placed;
    for (const Typed &member : members) {
      info.members.push_back({.type = member.type});
      placed.push_back({member.layout, offsets.empty() ? std::nullopt : offsets[placed.size()]});
    }
    const ir::Type *type = module.structType(info);
    return {type, rules.structure(type, placed, placement, fault)};
  }

  Typed random(std::mt19937 &engine, unsigned depth) {
    constexpr ScalarKind Kinds[] = {ScalarKind::Bool, ScalarKind::F16, ScalarKind::F32, ScalarKind::F64};
    auto upTo = [&](unsigned limit) { return static_cast<unsigned>(engine() % limit + 1); };
    unsigned shape = upTo(depth == 0 ? 2 : 5), first = upTo(4), second = upTo(4);
    ScalarKind kind = Kinds[upTo(4) - 1];
    if (shape == 1)
      return vector(first, kind);
    if (shape == 2)
      return matrix(first, second, static_cast<ir::Orientation>(upTo(2) - 1), kind);
    if (shape == 3)
      return array(random(engine, depth - 1), first);
    std::vector<Typed> members(first);
    for (Typed &member : members)
      member = random(engine, depth - 1);
    return structure(members);
  }

  Fault fault;

private:
  Typed numeric(const ir::Type *type, ir::Orientation orientation) {
    return {type, rules.numeric(type, orientation)};
  }

  ir::Module module;
  Rules rules;
};

/// The offsets of the members, and then the size.
std::vector<uint32_t> offsetsOf(Typed structure) {
  std::vector<uint32_t> offsets;
  for (const ir::MemberLayout &member : structure.layout->members)
    offsets.push_back(member.offset);
  offsets.push_back(structure.layout->size);
  return offsets;
}

std::vector<uint32_t> sample(RuleSet ruleSet, Usage usage) {
  Fixture f(ruleSet, usage);
  return offsetsOf(f.structure(
      {f.vector(1), f.vector(3), f.array(f.vector(1), 2), f.vector(1), f.matrix(2, 2), f.vector(3)}));
}

} // namespace

using Offsets = std::vector<uint32_t>;

TEST_CASE("each rule set places one struct in its own way") {
  CHECK(sample(RuleSet::Dx, Usage::Constants) == Offsets{0, 4, 16, 36, 48, 80, 92});
  CHECK(sample(RuleSet::Dx, Usage::Storage) == Offsets{0, 4, 16, 24, 28, 44, 56});
  CHECK(sample(RuleSet::Relaxed, Usage::Constants) == Offsets{0, 4, 16, 48, 64, 96, 112});
  CHECK(sample(RuleSet::Relaxed, Usage::Storage) == Offsets{0, 4, 16, 24, 32, 48, 64});
  CHECK(sample(RuleSet::Std, Usage::Constants) == Offsets{0, 16, 32, 64, 80, 112, 128});
  CHECK(sample(RuleSet::Std, Usage::Storage) == Offsets{0, 16, 28, 36, 40, 64, 80});
  CHECK(sample(RuleSet::Scalar, Usage::Constants) == Offsets{0, 4, 16, 24, 28, 44, 56});
}

TEST_CASE("members with no given offset follow the previous one, or in a block all that have one") {
  Fixture f(RuleSet::Dx, Usage::Constants);
  std::vector<Typed> members(3, f.vector(1));
  CHECK(offsetsOf(f.structure(members, {std::nullopt, 32, std::nullopt})) == Offsets{0, 32, 36, 40});
  CHECK(offsetsOf(f.structure(members, {std::nullopt, 32, 4}, Placement::Block)) == Offsets{36, 32, 4, 40});
}

TEST_CASE("faults name their member") {
  Fixture f(RuleSet::Dx, Usage::Constants);
  CHECK(!f.structure({f.vector(1), f.vector(3), f.vector(1)}, {32, 0, 8}).layout);
  CHECK((f.fault.kind == Fault::Overlap && f.fault.member == 2 && f.fault.other == 1));
  CHECK(!f.structure({f.vector(3)}, {8}).layout);
  CHECK((f.fault.kind == Fault::Misaligned && f.fault.alignment == 16));
  CHECK(!f.array(f.matrix(4, 4), 1 << 26).layout);
  Typed large = f.array(f.vector(4), 1 << 26);
  CHECK(!f.structure({large, large, large}).layout);
  CHECK((f.fault.kind == Fault::TooLarge && f.fault.member == 1));
}

TEST_CASE("scalars are aligned, apart and within the size") {
  std::mt19937 engine(1);
  for (unsigned round = 0; round < 800; ++round) {
    Fixture f(static_cast<RuleSet>(round % 4), static_cast<Usage>(round / 4 % 2));
    Typed whole = f.random(engine, 3);
    std::vector<bool> isTaken(whole.layout->size);
    bool isSound = true;
    forEachScalar(whole.type, whole.layout, [&](ScalarKind, uint32_t offset, uint32_t size) {
      isSound = isSound && offset % size == 0 && offset + size <= isTaken.size();
      for (uint32_t byte = offset; isSound && byte < offset + size; ++byte) {
        isSound = !isTaken[byte];
        isTaken[byte] = true;
      }
    });
    CAPTURE(round);
    CHECK(isSound);
  }
}
