#include "runtime-tests/interpreter/stages/tessellator.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>

using namespace hlslc::dxil;
using namespace hlslc::runtime::interpreter;

TEST_CASE("triangles tile the domain with no gap, overlap or crack, whatever the factors") {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 240; ++round) {
    CAPTURE(round);
    const bool isQuad = round % 2;
    std::vector<double> edges(isQuad ? 4 : 3), inside(isQuad ? 2 : 1);
    for (std::vector<double> *factors : {&edges, &inside})
      for (double &factor : *factors)
        factor = 0.5 + 0.25 * static_cast<double>(random() % 40);
    const Tessellation mesh = tessellate(isQuad ? TessellatorDomain::Quad : TessellatorDomain::Tri,
                                         static_cast<TessellatorPartitioning>(1 + round / 2 % 4),
                                         TessellatorOutput::TriangleCw, edges, inside);

    double area = 0;
    std::map<std::pair<uint32_t, uint32_t>, unsigned> uses;
    for (const std::vector<uint32_t> &corners : mesh.primitives) {
      const auto &a = mesh.points[corners[0]], &b = mesh.points[corners[1]], &c = mesh.points[corners[2]];
      area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
      for (unsigned corner = 0; corner < 3; ++corner)
        ++uses[std::minmax(corners[corner], corners[(corner + 1) % 3])];
    }
    CHECK(area == doctest::Approx(isQuad ? 1 : 0.5).epsilon(1e-3));
    for (const auto &[edge, count] : uses) {
      const auto &from = mesh.points[edge.first], &to = mesh.points[edge.second];
      bool isBorder = !isQuad && from[2] < 1e-4 && to[2] < 1e-4;
      for (unsigned axis : {0, 1})
        isBorder |= from[axis] == to[axis] && (from[axis] == 0 || from[axis] == 1);
      CHECK((isBorder || edge.first == edge.second || count % 2 == 0));
    }
  }
}
