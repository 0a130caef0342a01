#include "runtime-tests/interpreter/stages/linkage.h"

#include <doctest/doctest.h>

using namespace hlslc::dxil;
using namespace hlslc::runtime::interpreter;

TEST_CASE("an input needs its semantic in the same register and column, unless a mesh shader gives it") {
  const Signature outputs{
      {.name = "A", .semanticIndices = {0}, .startRow = 0, .startColumn = 0},
      {.name = "B", .semanticIndices = {4, 5}, .rows = 2, .columns = 2, .startRow = 1, .startColumn = 1}};
  const SignatureElement input{
      .name = "b", .semanticIndices = {5}, .columns = 2, .startRow = 2, .startColumn = 1};
  const std::optional<Component> found = findOutput(outputs, input, 1);
  REQUIRE(found);
  CHECK(found->element == 1);
  CHECK(found->cell == 5);

  SignatureElement otherRow = input, otherColumn = input, otherIndex = input;
  otherRow.startRow = 1;
  otherColumn.startColumn = 0;
  otherIndex.semanticIndices = {6};
  for (const SignatureElement &moved : {otherRow, otherColumn}) {
    CHECK(!findOutput(outputs, moved, 1));
    CHECK(findOutput(outputs, moved, 1, /*bySemantic=*/true));
  }
  CHECK(!findOutput(outputs, otherIndex, 1, /*bySemantic=*/true));
}
