// The geometry stage.
#include "runtime-tests/interpreter/stages/stages.h"

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

size_t vertexCount(dxil::InputPrimitive primitive) {
  using enum dxil::InputPrimitive;
  const auto number = static_cast<size_t>(primitive);
  if (primitive >= ControlPointPatch1)
    return number - static_cast<size_t>(TriangleWithAdjacency);
  return primitive == LineWithAdjacency ? 4 : primitive == TriangleWithAdjacency ? 6 : number;
}

/// One run of the shader. Only stream 0 goes on to the rasterizer.
struct Invocation {
  Machine &machine;
  Primitives &outputs;
  uint32_t primitive, instance;
  std::vector<Varyings> strip;
  uint32_t emitted = 0;

  void emit(const Call &call) {
    Varyings vertex = std::exchange(call.lane.outputs, undefinedVaryings(machine.entry.outputs));
    if (++emitted > machine.entry.maxVertexCount || call.u32(0) != 0)
      return;
    strip.push_back(std::move(vertex));
    const dxil::PrimitiveTopology topology = machine.entry.streamTopology;
    const size_t size = topology == dxil::PrimitiveTopology::TriangleStrip ? 3
                        : topology == dxil::PrimitiveTopology::LineStrip   ? 2
                                                                           : 1;
    if (strip.size() < size)
      return;
    outputs.push_back({llvm::ArrayRef(strip).take_back(size).vec(), primitive});
    // Every other triangle of a strip is turned over, so that all face one way.
    if (size == 3 && strip.size() % 2 == 0)
      std::swap(outputs.back().vertices[1], outputs.back().vertices[2]);
  }

  bool operator()(Call &call) {
    switch (call.op) {
    case Op::PrimitiveID: call.results[0] = {primitive}; return true;
    case Op::GSInstanceID: call.results[0] = {instance}; return true;
    case Op::EmitStream: emit(call); return true;
    case Op::EmitThenCutStream: emit(call); [[fallthrough]];
    case Op::CutStream:
      if (call.u32(0) == 0)
        strip.clear();
      return true;
    default: return false;
    }
  }
};

} // namespace

Primitives runGeometryShader(const Machine &previous, Machine &geometry, const Primitives &inputs) {
  Primitives outputs;
  for (const Primitive &input : inputs) {
    if (input.vertices.size() != vertexCount(geometry.entry.inputPrimitive))
      geometry.trap("the geometry shader takes another kind of primitive");
    const std::vector<Varyings> vertices =
        link(previous.entry.outputs, input.vertices, geometry, geometry.entry.inputs);
    for (uint32_t instance = 0; instance < geometry.entry.instanceCount; ++instance) {
      Invocation invocation{geometry, outputs, input.id, instance};
      runThreads(geometry, 1, [&](uint32_t, Lane &lane) { lane.inputs = vertices; }, invocation);
    }
  }
  return outputs;
}

} // namespace hlslc::runtime::interpreter
