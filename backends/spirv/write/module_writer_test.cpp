#include "backends/spirv/write/module_writer.h"

#include <doctest/doctest.h>

using namespace hlslc::spirv;

TEST_CASE("text is padded with at least one zero byte") {
  WordList words;
  appendText(words, "abc");
  CHECK(words == WordList{0x00636261});
  appendText(words, "abcd");
  CHECK(words == WordList{0x00636261, 0x64636261, 0});
}

TEST_CASE("types and constants are declared once") {
  ModuleWriter writer;
  Id seven = writer.uintConstant(7);
  size_t size = writer.globals.words.size();
  CHECK(writer.constant(spv::OpConstant, writer.type(spv::OpTypeInt, {32, 0}), {7}) == seven);
  CHECK(writer.globals.words.size() == size);
  CHECK(writer.constant(spv::OpConstant, writer.type(spv::OpTypeInt, {32, 1}), {7}) != seven);
}

TEST_CASE("a stride makes an array another type") {
  ModuleWriter writer;
  Id element = writer.uintType();
  Id packed = writer.arrayType(element, 3, 4);
  CHECK(writer.arrayType(element, 3, 4) == packed);
  CHECK(writer.arrayType(element, 3, 16) != packed);
  CHECK(writer.arrayType(element, 3) != packed);
  CHECK(writer.arrayType(element, 0, 4) != packed);
}

TEST_CASE("an instruction that is too long is noticed") {
  ModuleWriter writer;
  writer.structType(std::vector<Id>(Section::MaxWords - 2, writer.uintType()));
  CHECK_FALSE(writer.overflowed());
  writer.structType(std::vector<Id>(Section::MaxWords - 1, writer.uintType()));
  CHECK(writer.overflowed());
}

TEST_CASE("variables are written by rank, whatever asked for them first") {
  ModuleWriter writer;
  Id late = writer.variable(2, spv::StorageClassPrivate, writer.uintType());
  Id early = writer.variable(1, spv::StorageClassPrivate, writer.uintType());
  std::vector<uint32_t> words = writer.finish(Version::V1_0, {}, {});
  // Each has four words, of which the third is its id.
  CHECK(words[words.size() - 6] == early);
  CHECK(words[words.size() - 2] == late);
}
