#include "runtime-tests/interpreter/rasterizer.h"

#include "runtime-tests/interpreter/view.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::InterpolationMode;
using dxil::SemanticKind;
using dxil::SignatureElement;

namespace {

using Weights = std::array<double, 3>;

const dxil::Type *typeOf(const Machine &machine, const SignatureElement &element) {
  using enum dxil::ComponentType;
  const dxil::Module &module = *machine.program.module;
  if (element.type == I16 || element.type == U16)
    return module.i16;
  if (element.type <= U32)
    return module.i32;
  return element.type == F16 || element.type == SNormF16 || element.type == UNormF16 ? module.halfType
                                                                                     : module.floatType;
}

View viewOf(Resource &resource, dxil::Resource &declaration, dxil::ResourceKind kind) {
  declaration.kind = kind;
  return {declaration, resource};
}

/// The rows of the inputs that are no system values take the attributes `v0`, `v1` and so on, in order.
Varyings fetchVertex(Machine &machine, uint32_t vertex, uint32_t instance) {
  Varyings inputs = undefinedVaryings(machine.entry.inputs);
  Slot slot{SlotKind::VertexInput};
  for (auto [element, cells] : llvm::zip(machine.entry.inputs, inputs)) {
    if (element.semantic != SemanticKind::Arbitrary) {
      cells[0] = {element.semantic == SemanticKind::VertexID ? vertex : instance};
      continue;
    }
    for (uint32_t row = 0; row < element.rows; ++row, ++slot.index) {
      Resource *attribute = machine.job.find(slot);
      dxil::Resource declaration;
      for (uint32_t column = 0; attribute && column < element.columns; ++column) {
        const View view = viewOf(*attribute, declaration, dxil::ResourceKind::TypedBuffer);
        cells[row * 4 + column] = view.readComponent(view.texel({vertex}), column, typeOf(machine, element));
      }
    }
  }
  return inputs;
}

struct Vertex {
  Varyings outputs;
  /// In pixels, with depth, and with the clip-space w.
  double x = 0, y = 0, z = 0, w = 1;
};

class Rasterizer {
public:
  Rasterizer(Machine &vertexShader, Machine &pixelShader)
      : vertexShader(vertexShader), pixelShader(pixelShader), job(pixelShader.job) {
    for (Slot slot : {Slot{SlotKind::DepthTarget}, Slot{SlotKind::RenderTarget}})
      if (const Resource *target = job.find(slot))
        size = target->size;
  }

  void drawTriangle(uint32_t index, uint32_t instance) {
    primitive = index;
    shadeVertices(instance);
    area = edge(0, vertices[0].x, vertices[0].y);
    for (uint32_t y = 0; y < size[1] && area != 0; y += 2)
      for (uint32_t x = 0; x < size[0] && !vertexShader.trapped() && !pixelShader.trapped(); x += 2)
        shadeQuad(x, y);
  }

private:
  void shadeVertices(uint32_t instance) {
    Wave wave(vertexShader);
    for (uint32_t corner = 0; corner < 3; ++corner) {
      wave.lanes[corner].exists = true;
      wave.lanes[corner].inputs = fetchVertex(vertexShader, primitive * 3 + corner, instance);
    }
    wave.start();
    wave.run();
    for (auto [vertex, lane] : llvm::zip(vertices, wave.lanes)) {
      vertex.outputs = lane.outputs;
      for (auto [element, cells] : llvm::zip(vertexShader.entry.outputs, lane.outputs)) {
        if (element.semantic != SemanticKind::Position)
          continue;
        if (!llvm::all_of(cells, [](Cell cell) { return cell.isDefined(); }))
          vertexShader.trap("the position is undefined");
        vertex.w = asFloat(cells[3].bits);
        vertex.x = (asFloat(cells[0].bits) / vertex.w + 1) * size[0] / 2;
        vertex.y = (1 - asFloat(cells[1].bits) / vertex.w) * size[1] / 2;
        vertex.z = asFloat(cells[2].bits) / vertex.w;
      }
    }
  }

  /// Twice the area that a point makes with the edge opposite `corner`; positive if they run clockwise.
  double edge(unsigned corner, double x, double y) const {
    const Vertex &a = vertices[(corner + 1) % 3], &b = vertices[(corner + 2) % 3];
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
  }

  Weights weightsAt(double x, double y) const {
    return {edge(0, x, y) / area, edge(1, x, y) / area, edge(2, x, y) / area};
  }

  double depthAt(const Weights &weights) const {
    return weights[0] * vertices[0].z + weights[1] * vertices[1].z + weights[2] * vertices[2].z;
  }

  double inverseWAt(const Weights &weights) const {
    return weights[0] / vertices[0].w + weights[1] / vertices[1].w + weights[2] / vertices[2].w;
  }

  bool covers(uint32_t x, uint32_t y) const {
    // A centre that is on an edge belongs to the triangle on its right, or failing that below it.
    const Weights weights = weightsAt(x + 0.5 + 0x1p-20, y + 0.5 + 0x1p-36);
    if (x >= size[0] || y >= size[1] || llvm::any_of(weights, [](double weight) { return weight < 0; }))
      return false;
    for (auto [index, element] : llvm::enumerate(vertexShader.entry.outputs))
      for (uint32_t cell = 0; element.semantic == SemanticKind::ClipDistance && cell < element.rows * 4;
           ++cell)
        if (asFloat(interpolate(index, cell, InterpolationMode::Linear, weights).bits) < 0)
          return false;
    return true;
  }

  Cell interpolate(size_t element, size_t cell, InterpolationMode mode, const Weights &weights) const {
    using enum InterpolationMode;
    if (mode == Constant)
      return vertices[0].outputs[element][cell];
    const dxil::Type *type = typeOf(vertexShader, vertexShader.entry.outputs[element]);
    const bool perspective = mode == Linear || mode == LinearCentroid || mode == LinearSample;
    double sum = 0;
    for (auto [vertex, weight] : llvm::zip(vertices, weights)) {
      if (!vertex.outputs[element][cell].isDefined())
        return undefinedCell;
      sum += floatValue(type, vertex.outputs[element][cell].bits) *
             (perspective ? weight / vertex.w / inverseWAt(weights) : weight);
    }
    return {floatBits(type, sum)};
  }

  Cell linkedInput(const SignatureElement &input, uint32_t row, uint32_t column,
                   const Weights &weights) const {
    for (auto [index, output] : llvm::enumerate(vertexShader.entry.outputs)) {
      const uint32_t outputRow = input.startRow + row - output.startRow,
                     outputColumn = input.startColumn + column - output.startColumn;
      if (outputRow < output.rows && outputColumn < output.columns &&
          output.name.equals_insensitive(input.name))
        return interpolate(index, outputRow * 4 + outputColumn, input.interpolation, weights);
    }
    return undefinedCell;
  }

  Varyings pixelInputs(double x, double y) const {
    const Weights weights = weightsAt(x, y);
    Varyings inputs = undefinedVaryings(pixelShader.entry.inputs);
    for (auto [element, cells] : llvm::zip(pixelShader.entry.inputs, inputs)) {
      const double position[] = {x, y, depthAt(weights), 1 / inverseWAt(weights)};
      for (uint32_t cell = 0; cell < cells.size(); ++cell) {
        if (element.semantic == SemanticKind::Position)
          cells[cell] = {floatBits(typeOf(pixelShader, element), position[cell])};
        else if (element.semantic == SemanticKind::IsFrontFace ||
                 element.semantic == SemanticKind::PrimitiveID)
          cells[cell] = {element.semantic == SemanticKind::IsFrontFace ? area > 0 : primitive};
        else if (cell % 4 < element.columns)
          cells[cell] = linkedInput(element, cell / 4, cell % 4, weights);
      }
    }
    return inputs;
  }

  bool passesDepthTest(uint32_t x, uint32_t y, float depth) {
    Resource *target = job.find({SlotKind::DepthTarget});
    if (!target)
      return true;
    dxil::Resource declaration;
    const View view = viewOf(*target, declaration, dxil::ResourceKind::Texture2D);
    const dxil::Type *type = pixelShader.program.module->floatType;
    if (depth >= asFloat(view.readComponent(view.texel({x, y}), 0, type).bits))
      return false;
    view.writeComponent(view.texel({x, y}), 0, type, floatBits(type, depth));
    return true;
  }

  void writePixel(uint32_t x, uint32_t y, const Varyings &outputs) {
    float depth = depthAt(weightsAt(x + 0.5, y + 0.5));
    for (auto [element, cells] : llvm::zip(pixelShader.entry.outputs, outputs)) {
      if (element.semantic >= SemanticKind::Depth && element.semantic <= SemanticKind::DepthGreaterEqual)
        depth = asFloat(cells[0].bits);
      if (element.semantic == SemanticKind::Coverage && !(cells[0].bits & 1))
        return;
    }
    if (!pixelShader.entry.forcesEarlyDepthStencil && !passesDepthTest(x, y, depth))
      return;
    for (auto [element, cells] : llvm::zip(pixelShader.entry.outputs, outputs)) {
      for (uint32_t cell = 0; element.semantic == SemanticKind::Target && cell < cells.size(); ++cell) {
        Resource *target = job.find({SlotKind::RenderTarget, element.startRow + cell / 4});
        if (!target || !cells[cell].isDefined())
          continue;
        dxil::Resource declaration;
        const View view = viewOf(*target, declaration, dxil::ResourceKind::Texture2D);
        view.writeComponent(view.texel({x, y}), cell % 4, typeOf(pixelShader, element), cells[cell].bits);
      }
    }
  }

  void shadeQuad(uint32_t left, uint32_t top) {
    Wave wave(pixelShader);
    const llvm::MutableArrayRef<Lane> quad(wave.lanes.data(), 4);
    for (auto [index, lane] : llvm::enumerate(quad)) {
      const uint32_t x = left + index % 2, y = top + index / 2;
      lane.exists = true;
      lane.isHelper = !covers(x, y) || (pixelShader.entry.forcesEarlyDepthStencil &&
                                        !passesDepthTest(x, y, depthAt(weightsAt(x + 0.5, y + 0.5))));
      lane.inputsAt = [=, this](double right, double down) {
        return pixelInputs(x + 0.5 + right, y + 0.5 + down);
      };
      lane.inputs = lane.inputsAt(0, 0);
    }
    if (llvm::all_of(quad, [](const Lane &lane) { return lane.isHelper; }))
      return;
    wave.start();
    wave.run();
    for (auto [index, lane] : llvm::enumerate(quad))
      if (!lane.isHelper)
        writePixel(left + index % 2, top + index / 2, lane.outputs);
  }

  Machine &vertexShader, &pixelShader;
  Job &job;
  Extent size{1, 1, 1};
  std::array<Vertex, 3> vertices;
  uint32_t primitive = 0;
  double area = 0;
};

} // namespace

void drawTriangles(Machine &vertexShader, Machine &pixelShader) {
  const Draw &draw = pixelShader.job.draw;
  if (draw.topology != Topology::Triangles)
    return vertexShader.trap("the interpreter draws only triangles");
  Rasterizer rasterizer(vertexShader, pixelShader);
  for (uint32_t instance = 0; instance < draw.instances; ++instance)
    for (uint32_t triangle = 0; triangle < draw.vertices / 3; ++triangle)
      rasterizer.drawTriangle(triangle, instance);
}

} // namespace hlslc::runtime::interpreter
