// What a runner executes: compiled shaders, and the memory they are bound to.
#pragma once

#include "runtime-tests/runner/rays.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hlslc::runtime {

enum class SlotKind : uint8_t {
  ConstantBuffer, ///< `b0`
  ShaderResource, ///< `t0`
  Unordered,      ///< `u0`
  Sampler,        ///< `s0`
  PushConstants,  ///< `push0`
  VertexInput,    ///< `v0`: the vertex attribute at that location
  RenderTarget,   ///< `rt0`
  DepthTarget,    ///< `depth0`
  StencilTarget,  ///< `stencil0`: a byte for each pixel
  ResourceHeap,   ///< `heap0`: that element of ResourceDescriptorHeap
  SamplerHeap,    ///< `samplers0`: that element of SamplerDescriptorHeap
};

/// Where a resource is bound. Shader resources are named by their Direct3D register on every target.
struct Slot {
  SlotKind kind = SlotKind::Unordered;
  uint32_t index = 0;
  uint32_t space = 0;

  /// Reads `u0`, or `u0:2` for space 2.
  static std::optional<Slot> parse(llvm::StringRef text);
  std::string name() const;
  auto operator<=>(const Slot &) const = default;
};

enum class ComponentType : uint8_t { Float32, Int32, Uint32, Int64, Uint64, Unorm8, Depth32 };

/// The texel format of a texture, typed buffer, vertex attribute or render target.
struct Format {
  ComponentType type = ComponentType::Float32;
  uint32_t components = 4;

  /// Reads `r`, `rg`, `rgb` or `rgba` followed by `32f`, `32i`, `32u`, `64i`, `64u` or `8`; or `d32`.
  static std::optional<Format> parse(llvm::StringRef text);
  std::string name() const;
  uint32_t componentBytes() const;
  uint32_t texelBytes() const { return componentBytes() * components; }
};

enum class AddressMode : uint8_t { Clamp, Wrap };
enum class Comparison : uint8_t { None, Less, Greater };

struct SamplerState {
  bool linear = false;
  AddressMode address = AddressMode::Clamp;
  Comparison comparison = Comparison::None;
};

using Extent = std::array<uint32_t, 3>;

/// What kind of descriptor an element of a heap is. A shader may take any kind from a heap, so it cannot say.
enum class HeapView : uint8_t { Buffer, Constants, Typed, WritableTyped, Texture, WritableTexture, Sampler };
inline constexpr llvm::StringLiteral HeapViewNames[] = {"buffer",  "constants", "typed",  "rwtyped",
                                                        "texture", "rwtexture", "sampler"};

/// Eight bytes of a resource that hold the device address of a buffer.
struct Address {
  size_t offset = 0;
  Slot buffer;
};

/// The contents of one slot. Whether it is a buffer or a texture, and of which shape, is the shader's to say.
struct Resource {
  Slot slot;
  /// Texels are packed: mip by mip, then layer by layer, then row by row. A texel's samples stand together.
  std::vector<uint8_t> bytes;
  Format format;
  Extent size{1, 1, 1};
  /// Array layers, counting each face of a cube.
  uint32_t layers = 1;
  uint32_t mips = 1;
  uint32_t samples = 1;
  /// The hidden counter of a structured buffer.
  uint32_t counter = 0;
  SamplerState sampler;
  /// The contents of an acceleration structure.
  std::vector<Instance> scene;
  HeapView heapView = HeapView::Buffer;
  std::vector<Address> addresses;

  Extent mipSize(uint32_t mip) const;
  /// Where a mip level starts in `bytes`; `mipOffset(mips)` is the size of the whole texture.
  size_t mipOffset(uint32_t mip) const;
};

enum class Stage : uint8_t {
  Compute,
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Amplification,
  Mesh,
  RayGeneration,
  Miss,
  ClosestHit,
  AnyHit,
  Intersection,
  Callable,
  Node
};

struct Shader {
  Stage stage = Stage::Compute;
  std::string entry = "main";
  /// For the stages of rays and for nodes, a library that holds `entry`.
  std::string code;
  /// Its -reflect-json, for a runner that wants it.
  std::string reflection;
};

enum class Topology : uint8_t { Triangles, Lines, Points, Patches };

struct Draw {
  uint32_t vertices = 3;
  uint32_t instances = 1;
  Topology topology = Topology::Triangles;
  uint32_t patchSize = 3;
  /// Each line or triangle comes with as many neighbouring vertices as it has of its own.
  bool hasAdjacency = false;
  /// With more than one, view N draws into layer N.
  uint32_t views = 1;
};

/// Records that the host gives a node of a work graph. With no bytes, it is one empty record.
struct GraphInput {
  std::string entry;
  std::vector<uint8_t> records;
};

/// One dispatch, of threads or of rays, or one draw. A runner leaves what the shaders wrote in `resources`.
struct Job {
  std::vector<Shader> shaders;
  std::vector<Resource> resources;
  /// Thread groups of a compute, amplification or mesh shader; or the rays to generate.
  Extent groups{1, 1, 1};
  Draw draw;
  ShaderTables tables;
  /// A job with any is a work graph, whose nodes are its shaders.
  std::vector<GraphInput> graphInputs;
  /// False if an outside runner is only to check that the shaders are valid.
  bool runs = true;
  /// Set by runners that measure it: the time of the execution alone, without compiling or copying.
  double seconds = 0;

  bool isCompute() const { return shaders.size() == 1 && shaders[0].stage == Stage::Compute; }
  bool tracesRays() const { return !tables.generation.empty(); }
  Resource *find(Slot slot);
  /// The resource in a slot, added empty if there is none.
  Resource &at(Slot slot);
};

} // namespace hlslc::runtime
