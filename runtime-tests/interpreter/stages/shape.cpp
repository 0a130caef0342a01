#include "runtime-tests/interpreter/stages/shape.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace hlslc::runtime::interpreter {

double Shape::edge(unsigned corner, double x, double y) const {
  const ScreenVertex &a = vertices[(corner + 1) % 3], &b = vertices[(corner + 2) % 3];
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

Weights Shape::weightsAt(double x, double y) const {
  if (vertices.size() == 3)
    return {edge(0, x, y) / area(), edge(1, x, y) / area(), edge(2, x, y) / area()};
  if (vertices.size() == 1)
    return {1};
  const ScreenVertex &a = vertices[0], &b = vertices[1];
  const double along =
      std::abs(b.x - a.x) >= std::abs(b.y - a.y) ? (x - a.x) / (b.x - a.x) : (y - a.y) / (b.y - a.y);
  return {1 - along, along};
}

bool Shape::covers(double x, double y) const {
  if (vertices.size() == 3 && area() == 0)
    return false;
  // A position that is on an edge belongs to the shape on its right, or failing that below it.
  const double right = x + 0x1p-20, below = y + 0x1p-36;
  const Weights weights = vertices.size() == 3 ? weightsAt(right, below) : weightsAt(x, y);
  if (!llvm::all_of(weights, [](double weight) { return weight >= 0; }))
    return false;
  if (vertices.size() == 3)
    return true;
  // A line leaves out its end, where the next one starts.
  const ScreenVertex &a = vertices.front(), &b = vertices.back();
  return weights[0] > 0 && std::abs(std::lerp(a.x, b.x, weights[1]) - right) < 0.5 &&
         std::abs(std::lerp(a.y, b.y, weights[1]) - below) < 0.5;
}

Weights Shape::withPerspective(Weights weights) const {
  const double inverseW = inverseWAt(weights);
  for (auto [vertex, weight] : llvm::zip(vertices, weights))
    weight = weight / vertex.w / inverseW;
  return weights;
}

double Shape::depthAt(const Weights &weights) const {
  // From the first vertex, so that a level shape has exactly its depth.
  double depth = vertices[0].z;
  for (auto [vertex, weight] : llvm::zip(vertices, weights))
    depth += weight * (vertex.z - vertices[0].z);
  return depth;
}

double Shape::inverseWAt(const Weights &weights) const {
  double sum = 0;
  for (auto [vertex, weight] : llvm::zip(vertices, weights))
    sum += weight / vertex.w;
  return sum;
}

} // namespace hlslc::runtime::interpreter
