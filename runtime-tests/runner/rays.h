// What rays meet, and which shaders they call.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace hlslc::runtime {

/// What an opacity micromap of one micro-triangle says. A ray that forces two states drops the `Unknown`.
enum class Opacity : uint8_t { Transparent, Opaque, UnknownTransparent, UnknownOpaque };

struct Geometry {
  /// Three corners for each triangle, or the lowest and the highest corner of each box.
  std::vector<float> coordinates;
  bool isOpaque = false;
  /// One for each triangle, or none.
  std::vector<Opacity> micromaps;
};

/// The bits of `Instance::flags`, which Direct3D and Vulkan number alike.
enum InstanceFlag : uint8_t {
  NeverCull = 1,
  FrontIsCounterClockwise = 2,
  ForceOpaque = 4,
  ForceNonOpaque = 8
};

/// Rows of a matrix from object space to world space, or back.
using Transform = std::array<float, 12>;

/// One placement of geometries, which are all boxes or all triangles.
struct Instance {
  uint32_t id = 0, mask = 0xff, firstHitGroup = 0, flags = 0;
  Transform transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  bool holdsBoxes = false;
  std::vector<Geometry> geometries;
};

/// An entry of a shader table. Shaders are named by their entry points; a name may be empty in a hit group.
struct ShaderRecord {
  /// The only shader, or a hit group's closest-hit shader.
  std::string shader;
  std::string anyHit, intersection;
  /// What the shaders find in their record's constant buffer.
  std::vector<uint8_t> constants;
};

struct ShaderTables {
  /// A job with a record in `generation` traces rays.
  std::vector<ShaderRecord> generation, misses, hitGroups, callables;
};

/// On DXIL, a record's constants are in this `b` register of space 0, as if by a local root signature.
constexpr uint32_t RecordRegister = 99;
/// How deep calls of TraceRay may nest.
constexpr uint32_t MaxRayDepth = 8;

} // namespace hlslc::runtime
