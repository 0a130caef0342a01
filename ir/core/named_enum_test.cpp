#include "ir/core/ops.h"

#include <doctest/doctest.h>

using namespace hlslc::ir;

TEST_CASE("enumerators are found by name and by number") {
  CHECK(enumName(WaveOp::Xor).str() == "Xor");
  CHECK(parseEnum<WaveOp>("Product") == WaveOp::Product);
  CHECK(!parseEnum<WaveOp>("Prod"));
}

TEST_CASE("a number past the end of a list has no name") { CHECK(listItem("A, B", 0xFFFFFFFF).empty()); }
