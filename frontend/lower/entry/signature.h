// The elements of stage inputs and outputs, and the rules for their semantics.
#pragma once

#include "frontend/lower/program.h"

namespace hlslc::lower {

/// Where in the pipeline an input or output is. Direct3D calls these signature points.
enum class Point : uint8_t {
  VertexIn,
  VertexOut,
  PatchFunctionIn,
  HullIn,
  HullPointIn,
  HullPointOut,
  PatchConstantOut,
  DomainIn,
  DomainPointIn,
  DomainOut,
  GeometryVertexIn,
  GeometryIn,
  GeometryOut,
  PixelIn,
  PixelOut,
  ComputeIn,
  MeshIn,
  MeshVertexOut,
  MeshPrimitiveOut,
  AmplificationIn,
};

/// Makes the elements of one entry point, and checks that no two collide.
class SignatureBuilder {
public:
  explicit SignatureBuilder(ProgramLowering &program) : program(program) {}

  /// The elements of a parameter or, if `decl` is a function, of its result. `type` is that of one vertex or
  /// primitive. An element's system value is None where it is one only by name.
  std::vector<ir::SignatureElement> elements(const ast::Decl &decl, const ast::Type *type, Point point,
                                             uint32_t stream = 0);

private:
  ProgramLowering &program;
  /// How many each point has so far.
  llvm::SmallDenseMap<unsigned, uint64_t> scalars;
  /// Each semantic and index that is taken, behind its point and stream.
  llvm::StringMap<ir::SourceLoc> taken;
};

} // namespace hlslc::lower
