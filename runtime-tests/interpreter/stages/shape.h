// Where a point, a line or a triangle lies on the screen.
#pragma once

#include <array>
#include <vector>

namespace hlslc::runtime::interpreter {

/// In pixels, with depth, and with the clip-space w.
struct ScreenVertex {
  double x = 0, y = 0, z = 0, w = 1;
};

/// How much each vertex counts at some position; 0 for those that the shape lacks.
using Weights = std::array<double, 3>;

struct Shape {
  std::vector<ScreenVertex> vertices;

  /// Points and lines are one pixel wide.
  bool covers(double x, double y) const;
  bool isFrontFacing() const { return vertices.size() < 3 || area() > 0; }
  /// Linear on the screen.
  Weights weightsAt(double x, double y) const;
  Weights withPerspective(Weights weights) const;
  double depthAt(const Weights &weights) const;
  double inverseWAt(const Weights &weights) const;

private:
  /// Twice the area that a point makes with the edge opposite `corner`; positive if they run clockwise.
  double edge(unsigned corner, double x, double y) const;
  double area() const { return edge(0, vertices[0].x, vertices[0].y); }
};

} // namespace hlslc::runtime::interpreter
