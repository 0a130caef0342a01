// Fetches and shades vertices, and passes their primitives down the pipeline.
#include "runtime-tests/interpreter/stages/stages.h"
#include "runtime-tests/interpreter/view.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::SemanticKind;
using dxil::ShaderKind;

namespace {

/// The rows of the inputs that are no system values take the attributes `v0`, `v1` and so on, in order.
Varyings fetchVertex(Machine &machine, uint32_t vertex, uint32_t instance) {
  const dxil::Resource declaration{.kind = dxil::ResourceKind::TypedBuffer};
  Varyings inputs = undefinedVaryings(machine.entry.inputs);
  Slot slot{SlotKind::VertexInput};
  for (auto [element, cells] : llvm::zip(machine.entry.inputs, inputs)) {
    if (element.semantic != SemanticKind::Arbitrary) {
      cells[0] = {element.semantic == SemanticKind::VertexID ? vertex : instance};
      continue;
    }
    for (uint32_t row = 0; row < element.rows; ++row, ++slot.index) {
      Resource *attribute = machine.job.find(slot);
      for (uint32_t column = 0; attribute && column < element.columns; ++column) {
        const View view{declaration, *attribute};
        cells[row * 4 + column] = view.readComponent(view.texel({vertex}), column, typeOf(machine, element));
      }
    }
  }
  return inputs;
}

uint32_t verticesPerPrimitive(const Draw &draw) {
  switch (draw.topology) {
  case Topology::Points: return 1;
  case Topology::Lines: return draw.hasAdjacency ? 4 : 2;
  case Topology::Triangles: return draw.hasAdjacency ? 6 : 3;
  case Topology::Patches: break;
  }
  return draw.patchSize;
}

Primitives runVertexShader(Machine &machine, uint32_t instance) {
  const Draw &draw = machine.job.draw;
  const std::vector<Varyings> vertices = runThreads(machine, draw.vertices, [&](uint32_t vertex, Lane &lane) {
    lane.inputs = {fetchVertex(machine, vertex, instance)};
  });
  Primitives primitives;
  for (uint32_t id = 0, size = verticesPerPrimitive(draw); id < draw.vertices / size; ++id)
    primitives.push_back({llvm::ArrayRef(vertices).slice(size_t{id} * size, size).vec(), id});
  return primitives;
}

void drawInstance(std::deque<Machine> &shaders, uint32_t instance) {
  const auto find = [&](ShaderKind kind) {
    const auto found =
        llvm::find_if(shaders, [&](const Machine &shader) { return shader.entry.kind == kind; });
    return found == shaders.end() ? nullptr : &*found;
  };
  Machine *vertex = find(ShaderKind::Vertex), *hull = find(ShaderKind::Hull),
          *domain = find(ShaderKind::Domain), *mesh = find(ShaderKind::Mesh);
  if (!vertex == !mesh || !hull != !domain)
    return shaders[0].trap("the stages make no pipeline");
  Machine *last = mesh ? mesh : vertex;
  Primitives primitives =
      mesh ? runMeshShaders(find(ShaderKind::Amplification), *mesh) : runVertexShader(*vertex, instance);
  if (hull)
    primitives = runTessellation(*std::exchange(last, domain), *hull, *domain, primitives);
  if (Machine *geometry = find(ShaderKind::Geometry))
    primitives = runGeometryShader(*std::exchange(last, geometry), *geometry, primitives);
  if (Machine *pixel = find(ShaderKind::Pixel))
    rasterize(*last, *pixel, primitives);
}

} // namespace

void draw(std::deque<Machine> &shaders) {
  const Draw &draw = shaders[0].job.draw;
  for (uint32_t view = 0; view < draw.views; ++view) {
    for (Machine &shader : shaders)
      shader.view = view;
    for (uint32_t instance = 0; instance < draw.instances; ++instance)
      drawInstance(shaders, instance);
  }
}

} // namespace hlslc::runtime::interpreter
