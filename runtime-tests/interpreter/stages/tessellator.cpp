#include "runtime-tests/interpreter/stages/tessellator.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace hlslc::runtime::interpreter {

using Partitioning = dxil::TessellatorPartitioning;
using dxil::TessellatorOutput;

namespace {

constexpr double Step = 0x1p-16;
/// The ends of the segments that divide 0 to 1.
using Cuts = std::vector<double>;
/// Indices of points along one side of a ring.
using Side = std::vector<uint32_t>;

double clampFactor(double factor, Partitioning partitioning) {
  factor = std::fmin(std::fmax(factor, partitioning == Partitioning::FractionalEven ? 2 : 1),
                     partitioning == Partitioning::FractionalOdd ? 63 : 64);
  // The shader rounds to a power of two, if it wants to: the tessellator treats that mode as integer.
  return partitioning == Partitioning::Integer || partitioning == Partitioning::Pow2 ? std::ceil(factor)
                                                                                     : factor;
}

/// A fractional factor blends the divisions below and above it. In each half one cut of the coarser splits in
/// two, and successive splits are spread over the half.
Cuts divide(double factor, Partitioning partitioning) {
  const bool isOdd = partitioning == Partitioning::FractionalOdd ||
                     (partitioning != Partitioning::FractionalEven && std::fmod(factor, 2) == 1);
  const double half = (factor + isOdd) / 2;
  const auto below = static_cast<uint32_t>(half), above = static_cast<uint32_t>(std::ceil(half));
  const uint32_t segments = 2 * above - isOdd, earlier = below - isOdd;
  const uint32_t split = below == above ? above : earlier ? 2 * (earlier - std::bit_floor(earlier)) + 1 : 0;
  Cuts cuts(segments + 1, 0.5);
  for (uint32_t index = 0; index < above; ++index) {
    const double coarse = index - (index > split), fine = index;
    cuts[index] = std::lerp(coarse / (2 * below - isOdd), fine / segments, below == above ? 0 : half - below);
    cuts[segments - index] = 1 - cuts[index];
  }
  return cuts;
}

class Tessellator {
public:
  Tessellator(Partitioning partitioning, TessellatorOutput output, llvm::ArrayRef<double> edgeFactors,
              llvm::ArrayRef<double> insideFactors)
      : output(output) {
    const auto isOne = [&](double factor) { return clampFactor(factor, partitioning) == 1; };
    isWhole = llvm::all_of(edgeFactors, isOne) && llvm::all_of(insideFactors, isOne);
    for (double factor : edgeFactors)
      edges.push_back(divide(clampFactor(factor, partitioning), partitioning));
    // If anything is divided, there is an inner ring for it to join.
    for (double factor : insideFactors)
      inside.push_back(divide(clampFactor(std::fmax(factor, 1 + 2 * Step), partitioning), partitioning));
  }

  void isolines(double density) {
    const double count = clampFactor(density, Partitioning::Integer);
    for (uint32_t line = 0; line < count; ++line)
      for (size_t index = 1; index < edges[1].size(); ++index)
        result.primitives.push_back(
            {point(edges[1][index - 1], line / count), point(edges[1][index], line / count)});
  }

  void quad() {
    if (isWhole) {
      triangle(point(0, 0), point(1, 0), point(0, 1));
      return triangle(point(1, 0), point(1, 1), point(0, 1));
    }
    const auto u = llvm::ArrayRef(inside[0]).drop_front().drop_back(),
               v = llvm::ArrayRef(inside[1]).drop_front().drop_back();
    const auto column = [&](double at, llvm::ArrayRef<double> cuts) {
      return side(cuts, [&](double t) { return point(at, t); });
    };
    const auto row = [&](double at, llvm::ArrayRef<double> cuts) {
      return side(cuts, [&](double t) { return point(t, at); });
    };
    stitch(column(0, edges[0]), column(u.front(), v));
    stitch(row(0, edges[1]), row(v.front(), u));
    stitch(column(1, edges[2]), column(u.back(), v));
    stitch(row(1, edges[3]), row(v.back(), u));
    for (size_t index = 1; index < v.size(); ++index)
      stitch(row(v[index - 1], u), row(v[index], u));
  }

  void tri() {
    hasThirdCoordinate = true;
    if (isWhole)
      return triangle(point(0, 1), point(0, 0), point(1, 0));
    Side innermost;
    for (unsigned axis = 0; axis < 3; ++axis) {
      Side outer = ringSide(axis, edges[axis]);
      for (llvm::ArrayRef<double> cuts = inside[0]; cuts.size() > 2;) {
        cuts = cuts.drop_front().drop_back();
        Side inner = ringSide(axis, cuts);
        stitch(outer, inner);
        outer = std::move(inner);
      }
      innermost.push_back(outer.front());
    }
    if (inside[0].size() % 2 == 0)
      triangle(innermost[0], innermost[1], innermost[2]);
  }

  Tessellation finish() {
    if (output == TessellatorOutput::Point) {
      result.primitives.clear();
      for (uint32_t index = 0; index < result.points.size(); ++index)
        result.primitives.push_back({index});
    }
    return std::move(result);
  }

private:
  uint32_t point(double u, double v) {
    const std::pair steps{std::lround(u / Step), std::lround(v / Step)};
    const auto [found, isNew] = indices.try_emplace(steps, result.points.size());
    u = steps.first * Step;
    v = steps.second * Step;
    if (isNew)
      result.points.push_back({u, v, hasThirdCoordinate ? 1 - u - v : 0});
    return found->second;
  }

  static Side side(llvm::ArrayRef<double> cuts, llvm::function_ref<uint32_t(double)> place) {
    Side points;
    for (double cut : cuts)
      points.push_back(place(cut));
    return points;
  }

  /// The side of a triangle's ring on which coordinate `axis` is least.
  Side ringSide(unsigned axis, llvm::ArrayRef<double> cuts) {
    const double depth = cuts.front() * 2 / 3;
    return side(cuts, [&](double cut) {
      std::array<double, 3> location;
      location[axis] = depth;
      location[(axis + 1) % 3] = cut - depth / 2;
      location[(axis + 2) % 3] = 1 - cut - depth / 2;
      return point(location[0], location[1]);
    });
  }

  /// Clockwise is as seen with u to the right and v downwards.
  void triangle(uint32_t a, uint32_t b, uint32_t c) {
    const auto &p = result.points[a], &q = result.points[b], &r = result.points[c];
    const bool isClockwise = (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0]);
    if (isClockwise != (output == TessellatorOutput::TriangleCw))
      std::swap(b, c);
    result.primitives.push_back({a, b, c});
  }

  /// Fills the band between two sides that run the same way.
  void stitch(const Side &first, const Side &second) {
    for (size_t i = 1, j = 1; i < first.size() || j < second.size();) {
      const bool advancesFirst =
          j == second.size() || (i < first.size() && i * second.size() <= j * first.size());
      triangle(first[i - 1], second[j - 1], advancesFirst ? first[i] : second[j]);
      ++(advancesFirst ? i : j);
    }
  }

  const TessellatorOutput output;
  bool isWhole = false, hasThirdCoordinate = false;
  std::vector<Cuts> edges, inside;
  std::map<std::pair<long, long>, uint32_t> indices;
  Tessellation result;
};

} // namespace

Tessellation tessellate(dxil::TessellatorDomain domain, Partitioning partitioning, TessellatorOutput output,
                        llvm::ArrayRef<double> edges, llvm::ArrayRef<double> inside) {
  if (!llvm::all_of(edges, [](double factor) { return factor > 0; }))
    return {};
  Tessellator tessellator(partitioning, output, edges, inside);
  if (domain == dxil::TessellatorDomain::IsoLine)
    tessellator.isolines(edges[0]);
  else if (domain == dxil::TessellatorDomain::Tri)
    tessellator.tri();
  else
    tessellator.quad();
  return tessellator.finish();
}

} // namespace hlslc::runtime::interpreter
