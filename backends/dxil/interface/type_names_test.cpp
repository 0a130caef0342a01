#include "backends/dxil/interface/type_names.h"

#include <doctest/doctest.h>

using hlslc::dxil::reflectedName;

TEST_CASE("template arguments are spelled as C++ types") {
  CHECK(reflectedName("Box<uint2>") == "Box<vector<unsigned int, 2> >");
  CHECK(reflectedName("Box<Box<int64_t3x1, -2>>") == "Box<Box<matrix<long long, 3, 1>, -2> >");
  CHECK(reflectedName("Box<float[2][3], min16uint>") == "Box<float [2][3], min16uint>");
}

TEST_CASE("the user's own names stay as they are") {
  CHECK(reflectedName("Box<float4ish, mine::half2, uint5, éuint>") ==
        "Box<float4ish, mine::half2, uint5, éuint>");
}
