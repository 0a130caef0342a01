#include "backends/dxil/interface/signature_packing.h"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

using namespace hlslc::dxil;

namespace {

constexpr uint8_t ConstantMode = 1, LinearMode = 2;

PackedElement element(unsigned columns, PackClass packClass = PackClass::Arbitrary, unsigned rows = 1,
                      uint8_t interpolation = LinearMode) {
  return {.packClass = packClass, .interpolation = interpolation, .rows = rows, .columns = columns};
}

std::string places(const std::vector<PackedElement> &elements) {
  std::string text;
  for (const PackedElement &e : elements)
    text += e.placed() ? std::to_string(e.row) + "xyzw"[e.column] + " " : "- ";
  return text;
}

std::string prefixStable(std::vector<PackedElement> elements) {
  packPrefixStable(elements);
  return places(elements);
}

std::vector<PackedElement> randomSignature(std::mt19937 &random) {
  std::vector<PackedElement> elements(1 + random() % 12);
  for (PackedElement &e : elements) {
    constexpr PackClass Classes[] = {PackClass::Arbitrary, PackClass::Arbitrary, PackClass::SystemValue,
                                     PackClass::ClipCull, PackClass::Generated};
    PackClass packClass = Classes[random() % std::size(Classes)];
    bool indexable = packClass == PackClass::Arbitrary || packClass == PackClass::ClipCull;
    e = element(1 + random() % 4, packClass, indexable ? 1 + random() % 2 : 1, 1 + random() % 2);
  }
  return elements;
}

} // namespace

TEST_CASE("later elements fill the gaps that earlier ones left") {
  CHECK(prefixStable({element(3), element(2), element(1), element(2)}) == "0x 1x 0w 1z ");
}

TEST_CASE("a register holds one interpolation mode") {
  CHECK(prefixStable({element(1), element(1, PackClass::Arbitrary, 1, ConstantMode), element(1)}) ==
        "0x 1x 0y ");
}

TEST_CASE("arbitrary values never follow a system value in a register") {
  CHECK(prefixStable({element(1, PackClass::SystemValue), element(1), element(1, PackClass::Generated)}) ==
        "0x 1x 0y ");
}

TEST_CASE("system values stay out of indexed registers") {
  CHECK(prefixStable({element(2, PackClass::Arbitrary, 2), element(1, PackClass::SystemValue), element(2)}) ==
        "0x 2x 0z ");
}

TEST_CASE("indexed tessellation factors take the last column") {
  CHECK(prefixStable({element(1, PackClass::TessFactor, 3), element(1, PackClass::TessFactor), element(3)}) ==
        "0w 3x 0x ");
}

TEST_CASE("clip and cull distances get at most two registers of their own") {
  PackedElement distance = element(3, PackClass::ClipCull);
  CHECK(prefixStable({element(1), distance, element(1), distance, distance}) == "0x 1x 0y 2x - ");
}

TEST_CASE("an element past the last register is left unplaced") {
  CHECK(prefixStable({element(4, PackClass::Arbitrary, 31), element(1, PackClass::Arbitrary, 2),
                      element(4)}) == "0x - 31x ");
}

TEST_CASE("optimized packing places the widest elements first") {
  std::vector<PackedElement> elements = {element(1), element(2), element(3), element(4), element(2)};
  packOptimized(elements);
  CHECK(places(elements) == "1w 2x 1x 0x 2z ");
}

TEST_CASE("random signatures never overlap, and their prefixes pack as the whole does") {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::vector<PackedElement> original = randomSignature(random);
    for (auto pack : {packPrefixStable, packOptimized}) {
      std::vector<PackedElement> packed = original;
      pack(packed);
      std::array<unsigned, SignatureRegisters> taken{};
      for (const PackedElement &e : packed)
        for (unsigned row = 0; e.placed() && row < e.rows; ++row) {
          unsigned mask = ((1u << e.columns) - 1) << e.column;
          REQUIRE((taken[e.row + row] & mask) == 0);
          taken[e.row + row] |= mask;
        }
    }
    CHECK(prefixStable(original).starts_with(prefixStable({original.begin(), original.end() - 1})));
  }
}
