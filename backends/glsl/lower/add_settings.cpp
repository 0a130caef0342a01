#include "backends/glsl/lower/lowerings.h"

#include <fmt/core.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

constexpr uint32_t MaxGeometryVertices = 256;

/// Derivatives need quads, and from shader model 6.6 those of a flat group are squares for quad ops too.
void addQuads(Compilation &compilation) {
  const auto [x, y, z] = compilation.entry.threadGroupSize;
  const bool isEven = x % 2 == 0 && y % 2 == 0;
  const bool quadsAreSquares = isEven && compilation.module.options.shaderModelMinor >= 6;
  const Value *user = nullptr;
  for (const Function *function : compilation.module.functions)
    forEachInstruction(function->body, [&](const Value *instruction) {
      if (!user && (instruction->effect() == Effect::Derivative ||
                    (quadsAreSquares && instruction->family() == OpFamily::Quad)))
        user = instruction;
    });
  if (!user)
    return;
  compilation.require(facility::ComputeQuads, user->loc);
  if (!isEven && x * y * z % 4 != 0)
    compilation.refuse(user, "has no derivatives in a thread group that is not made of whole quads");
  compilation.addSetting(fmt::format("layout(derivative_group_{}NV) in;", isEven ? "quads" : "linear"));
}

void addCompute(Compilation &compilation) {
  const auto [x, y, z] = compilation.entry.threadGroupSize;
  compilation.require(facility::Compute, compilation.entry.loc);
  compilation.addSetting(
      fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;", x, y, z));
  addQuads(compilation);
}

void addPixel(Compilation &compilation) {
  const EntryPoint &entry = compilation.entry;
  if (entry.earlyDepthStencil || entry.postDepthCoverage) {
    compilation.require(facility::EarlyTests, entry.loc);
    compilation.addSetting("layout(early_fragment_tests) in;");
  }
  if (entry.postDepthCoverage) {
    compilation.require(facility::PostDepthCoverage, entry.loc);
    compilation.addSetting("layout(post_depth_coverage) in;");
  }
}

void addGeometry(Compilation &compilation) {
  // Indexed by Primitive.
  constexpr const char *Inputs[] = {"points",    "points",          "lines",
                                    "triangles", "lines_adjacency", "triangles_adjacency"};
  const EntryPoint &entry = compilation.entry;
  compilation.require(facility::Geometry, entry.loc);
  if (entry.streamCount > 1)
    compilation.require(facility::Streams, entry.loc);
  if (entry.maxVertices > MaxGeometryVertices)
    compilation.diagnostics.error(entry.loc,
                                  compilation.target.countFault("vertices from a geometry shader",
                                                                entry.maxVertices, MaxGeometryVertices));
  compilation.addSetting(
      fmt::format("layout({}{}) in;", Inputs[static_cast<size_t>(entry.inputPrimitive)],
                  entry.instances > 1 ? fmt::format(", invocations = {}", entry.instances) : ""));
  compilation.addSetting(fmt::format("layout({}, max_vertices = {}) out;",
                                     entry.outputPrimitive == Primitive::Triangle ? "triangle_strip"
                                     : entry.outputPrimitive == Primitive::Line   ? "line_strip"
                                                                                  : "points",
                                     std::max(entry.maxVertices, 1u)));
}

/// HLSL sets up the tessellator in the hull shader, and GLSL in the domain shader.
void addDomain(Compilation &compilation) {
  const EntryPoint &entry = compilation.entry;
  const Options &options = compilation.options;
  const TessPartitioning partitioning =
      options.partitioning != TessPartitioning::None ? options.partitioning : entry.partitioning;
  const TessOutput output = options.tessOutput != TessOutput::None ? options.tessOutput : entry.tessOutput;
  if (partitioning == TessPartitioning::None || output == TessOutput::None)
    compilation.refuse(
        entry.loc, "needs a domain shader to know its hull shader's partitioning and output topology; repeat "
                   "those attributes on it, or give -glsl-partitioning and -glsl-output-topology");
  if (partitioning == TessPartitioning::Pow2)
    compilation.refuse(entry.loc, "has no 'pow2' partitioning; use 'integer', and round the factors up");
  // OpenGL's domain has its origin at the bottom, which turns the winding round.
  compilation.addSetting(fmt::format("layout({}, {}_spacing{}) in;",
                                     entry.domain == TessDomain::Isoline ? "isolines"
                                     : entry.domain == TessDomain::Quad  ? "quads"
                                                                         : "triangles",
                                     partitioning == TessPartitioning::FractionalOdd    ? "fractional_odd"
                                     : partitioning == TessPartitioning::FractionalEven ? "fractional_even"
                                                                                        : "equal",
                                     output == TessOutput::Point         ? ", point_mode"
                                     : output == TessOutput::TriangleCW  ? ", ccw"
                                     : output == TessOutput::TriangleCCW ? ", cw"
                                                                         : ""));
}

} // namespace

void addSettings(Compilation &compilation) {
  const EntryPoint &entry = compilation.entry;
  if (entry.stage == Stage::Hull || entry.stage == Stage::Domain)
    compilation.require(facility::Tessellation, entry.loc);
  if (entry.stage == Stage::Compute)
    addCompute(compilation);
  else if (entry.stage == Stage::Pixel)
    addPixel(compilation);
  else if (entry.stage == Stage::Geometry)
    addGeometry(compilation);
  else if (entry.stage == Stage::Domain)
    addDomain(compilation);
  else if (entry.stage == Stage::Hull)
    compilation.addSetting(
        fmt::format("layout(vertices = {}) out;", std::max(entry.outputControlPoints, 1u)));
}

} // namespace hlslc::glsl
