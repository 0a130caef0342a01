// One ray's way through a scene, for TraceRay and for ray queries alike.
#pragma once

#include "runtime-tests/runner/rays.h"

#include <array>
#include <optional>
#include <vector>

namespace hlslc::runtime::interpreter {

using Point = std::array<double, 3>;

enum RayFlag : uint16_t {
  RayForceOpaque = 1,
  RayForceNonOpaque = 2,
  AcceptFirstHit = 4,
  SkipClosestHit = 8,
  CullBackFaces = 0x10,
  CullFrontFaces = 0x20,
  CullOpaque = 0x40,
  CullNonOpaque = 0x80,
  SkipTriangles = 0x100,
  SkipBoxes = 0x200,
  ForceTwoStates = 0x400,
};

struct Ray {
  Point origin{}, direction{};
  float tMin = 0, tMax = 0;
  uint32_t flags = 0, mask = 0;
};

struct Hit {
  const Instance *instance = nullptr;
  uint32_t instanceIndex = 0, geometry = 0, primitive = 0;
  /// The ray in the instance's space.
  Point origin{}, direction{};
  bool isOpaque = false;
  /// For a box, a shader gives this.
  float t = 0;
  /// Triangles only.
  std::array<float, 2> barycentrics{};
  bool isFrontFace = false;
};

Transform inverse(const Transform &transform);

struct Traversal {
  /// A ray query's own, which join those of each ray.
  uint32_t fixedFlags = 0;
  /// Whether the query or the pipeline says that it may meet opacity micromaps.
  bool allowsMicromaps = false;
  Ray ray;
  std::optional<Hit> candidate, committed;

  void start(const std::vector<Instance> &scene, const Ray &ray);
  /// Finds the next candidate that is nearer than the committed hit; false if there is none.
  bool advance();
  /// Accepts the candidate at that distance.
  void commit(float t);
  void end() { hasEnded = true; }
  bool ended() const { return hasEnded; }
  float tCurrent() const { return committed ? committed->t : ray.tMax; }

private:
  /// Last first. A box's `t` is where the ray enters it.
  std::vector<Hit> remaining;
  bool hasEnded = false;
};

} // namespace hlslc::runtime::interpreter
