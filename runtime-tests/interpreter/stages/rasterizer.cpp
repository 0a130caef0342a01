// The pixel stage. Nothing is cut at the eye's plane, so a primitive must lie wholly on one side of it.
#include "runtime-tests/interpreter/stages/shape.h"
#include "runtime-tests/interpreter/stages/stages.h"
#include "runtime-tests/interpreter/view.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::InterpolationMode;
using dxil::Op;
using dxil::SemanticKind;
using dxil::SignatureElement;

namespace {

using Offset = std::array<double, 2>;

bool isPerSample(const SignatureElement &input) {
  return input.semantic == SemanticKind::SampleIndex ||
         input.interpolation == InterpolationMode::LinearSample ||
         input.interpolation == InterpolationMode::LinearNoperspectiveSample;
}

bool hasPerspective(InterpolationMode mode) {
  using enum InterpolationMode;
  return mode == Linear || mode == LinearCentroid || mode == LinearSample;
}

struct Pixel {
  uint32_t x = 0, y = 0;
  /// The samples that the primitive covers, and those that this run of the shader writes, as bits.
  uint32_t coverage = 0, written = 0;
};

/// Draws one primitive.
class Rasterizer {
public:
  Rasterizer(const Machine &previous, Machine &shader, const Primitive &primitive)
      : previous(previous), shader(shader), job(shader.job), primitive(primitive) {
    for (SlotKind kind : {SlotKind::StencilTarget, SlotKind::DepthTarget, SlotKind::RenderTarget}) {
      if (const Resource *target = job.find({kind})) {
        size = target->size;
        samples = target->samples;
      }
    }
  }

  void draw() {
    if (flatValue(SemanticKind::CullPrimitive).value_or(0) || isCulled() || !project())
      return;
    layer = flatValue(SemanticKind::RenderTargetArrayIndex).value_or(0) + shader.view;
    const bool perSample = llvm::any_of(shader.entry.inputs, isPerSample);
    for (uint32_t y = 0; y < size[1]; y += 2)
      for (uint32_t x = 0; x < size[0] && !shader.trapped(); x += 2)
        for (sample = 0; sample < (perSample ? samples : 1); ++sample)
          shadeQuad(x, y, perSample ? 1u << sample : ~0u);
  }

  /// The pixel stage's own operations.
  bool operator()(Call &call) const {
    const Pixel &pixel = quad[call.laneIndex];
    const auto evaluate = [&](Offset offset) {
      if (call.varying(call.lane.inputs[0]))
        call.results[0] =
            input(shader.entry.inputs[call.u32(0)], call.u32(1) * 4 + call.u32(2), pixel, offset);
    };
    const auto sixteenths = [&](unsigned index) { return llvm::SignExtend32<4>(call.u32(index)) / 16.0; };
    switch (call.op) {
    case Op::EvalCentroid: evaluate(centroid(pixel)); return true;
    case Op::EvalSampleIndex: evaluate(samplePosition(samples, call.u32(3))); return true;
    case Op::EvalSnapped: evaluate({sixteenths(3), sixteenths(4)}); return true;
    case Op::AttributeAtVertex: attributeAtVertex(call); return true;
    case Op::Coverage: call.results[0] = {pixel.coverage}; return true;
    case Op::SampleIndex: call.results[0] = {sample}; return true;
    case Op::RenderTargetGetSampleCount: call.results[0] = {samples}; return true;
    case Op::RenderTargetGetSamplePosition:
      for (unsigned axis : {0, 1})
        call.results[axis] = {floatBits(call.resultType(), samplePosition(samples, call.u32(0))[axis])};
      return true;
    default: return false;
    }
  }

private:
  /// A system value of the primitive, or of its first vertex.
  std::optional<uint64_t> flatValue(SemanticKind semantic) const {
    const bool isMesh = previous.entry.kind == dxil::ShaderKind::Mesh;
    const std::vector<Component> found =
        componentsOf(isMesh ? previous.entry.patchConstants : previous.entry.outputs, semantic);
    if (found.empty())
      return std::nullopt;
    const Cell value = (isMesh ? primitive.attributes : primitive.vertices[0])[found[0].element][0];
    if (!value.isDefined())
      shader.trap("a system value of a primitive is undefined");
    return value.bits;
  }

  double number(const Varyings &vertex, Component component) const {
    const SignatureElement &element = previous.entry.outputs[component.element];
    const Cell value = vertex[component.element][component.cell];
    if (!value.isDefined())
      shader.trap(element.name + " is undefined");
    return floatValue(typeOf(previous, element), value.bits);
  }

  bool isCulled() const {
    return llvm::any_of(
        componentsOf(previous.entry.outputs, SemanticKind::CullDistance), [&](Component distance) {
          return llvm::all_of(primitive.vertices,
                              [&](const Varyings &vertex) { return number(vertex, distance) < 0; });
        });
  }

  /// False if there is nothing to see.
  bool project() {
    const std::vector<Component> position = componentsOf(previous.entry.outputs, SemanticKind::Position);
    if (position.size() != 4 || primitive.vertices.size() > 3) {
      shader.trap("only points, lines and triangles with a position can be drawn");
      return false;
    }
    for (const Varyings &vertex : primitive.vertices) {
      const double w = number(vertex, position[3]);
      shape.vertices.push_back({(number(vertex, position[0]) / w + 1) * size[0] / 2,
                                (1 - number(vertex, position[1]) / w) * size[1] / 2,
                                number(vertex, position[2]) / w, w});
    }
    const size_t inFront =
        llvm::count_if(shape.vertices, [](const ScreenVertex &vertex) { return vertex.w > 0; });
    if (inFront != 0 && inFront != shape.vertices.size())
      shader.trap("the interpreter cannot draw a primitive that passes the eye");
    return inFront == shape.vertices.size();
  }

  Weights weightsAt(const Pixel &pixel, Offset offset) const {
    return shape.weightsAt(pixel.x + 0.5 + offset[0], pixel.y + 0.5 + offset[1]);
  }

  double depthOf(const Pixel &pixel, uint32_t index) const {
    return shape.depthAt(weightsAt(pixel, samplePosition(samples, index)));
  }

  bool covers(const Pixel &pixel, uint32_t index) const {
    const Offset offset = samplePosition(samples, index);
    if (pixel.x >= size[0] || pixel.y >= size[1] ||
        !shape.covers(pixel.x + 0.5 + offset[0], pixel.y + 0.5 + offset[1]))
      return false;
    if (const double depth = depthOf(pixel, index); depth < 0 || depth > 1)
      return false;
    const Weights weights = shape.withPerspective(weightsAt(pixel, offset));
    return llvm::none_of(componentsOf(previous.entry.outputs, SemanticKind::ClipDistance),
                         [&](Component distance) {
                           double sum = 0;
                           for (auto [vertex, weight] : llvm::zip(primitive.vertices, weights))
                             sum += number(vertex, distance) * weight;
                           return sum < 0;
                         });
  }

  Offset centroid(const Pixel &pixel) const {
    const bool isWhole = pixel.coverage == llvm::maskTrailingOnes<uint32_t>(samples);
    return isWhole ? Offset{} : samplePosition(samples, std::countr_zero(pixel.coverage));
  }

  std::optional<Component> source(const SignatureElement &element, uint32_t cell) const {
    return findOutput(previous.entry.outputs, element, cell, previous.entry.kind == dxil::ShaderKind::Mesh);
  }

  void attributeAtVertex(Call &call) const {
    if (!call.varying(call.lane.inputs[0]) || call.u32(3) >= primitive.vertices.size())
      return;
    if (const std::optional<Component> output =
            source(shader.entry.inputs[call.u32(0)], call.u32(1) * 4 + call.u32(2)))
      call.results[0] = primitive.vertices[call.u32(3)][output->element][output->cell];
  }

  Cell interpolate(Component output, InterpolationMode mode, const Weights &weights) const {
    if (mode == InterpolationMode::Constant)
      return primitive.vertices[0][output.element][output.cell];
    const dxil::Type *type = typeOf(previous, previous.entry.outputs[output.element]);
    double sum = 0;
    for (auto [vertex, weight] : llvm::zip(primitive.vertices, weights)) {
      if (!vertex[output.element][output.cell].isDefined())
        return UndefinedCell;
      sum += floatValue(type, vertex[output.element][output.cell].bits) * weight;
    }
    return {floatBits(type, sum)};
  }

  Cell input(const SignatureElement &element, uint32_t cell, const Pixel &pixel, Offset offset) const {
    const Weights linear = weightsAt(pixel, offset);
    const Weights weights = hasPerspective(element.interpolation) ? shape.withPerspective(linear) : linear;
    const double position[] = {pixel.x + 0.5 + offset[0], pixel.y + 0.5 + offset[1], shape.depthAt(linear),
                               1 / shape.inverseWAt(linear)};
    if (element.semantic == SemanticKind::Position || element.semantic == SemanticKind::Barycentrics)
      return {floatBits(typeOf(shader, element),
                        element.semantic == SemanticKind::Position ? position[cell] : weights[cell % 3])};
    if (const std::optional<Component> output = source(element, cell))
      return interpolate(*output, element.interpolation, weights);
    if (previous.entry.kind == dxil::ShaderKind::Mesh)
      if (const std::optional<Component> output =
              findOutput(previous.entry.patchConstants, element, cell, true))
        return primitive.attributes[output->element][output->cell];
    switch (element.semantic) {
    case SemanticKind::IsFrontFace: return {shape.isFrontFacing()};
    case SemanticKind::SampleIndex: return {sample};
    case SemanticKind::PrimitiveID:
    case SemanticKind::RenderTargetArrayIndex:
    case SemanticKind::ViewportArrayIndex:
    case SemanticKind::ShadingRate:
      // The rasterizer gives these if no shader does.
      if (!flatValue(element.semantic))
        return {element.semantic == SemanticKind::PrimitiveID ? primitive.id : 0};
      [[fallthrough]];
    default: reportUnlinked(shader, element); return UndefinedCell;
    }
  }

  Varyings inputsOf(const Pixel &pixel) const {
    Varyings inputs = undefinedVaryings(shader.entry.inputs);
    for (auto [element, cells] : llvm::zip(shader.entry.inputs, inputs)) {
      Offset offset = isPerSample(element) ? samplePosition(samples, sample) : Offset{};
      if (element.interpolation == InterpolationMode::LinearCentroid ||
          element.interpolation == InterpolationMode::LinearNoperspectiveCentroid)
        offset = centroid(pixel);
      for (uint32_t cell = 0; cell < cells.size(); ++cell)
        if (cell % 4 < element.columns)
          cells[cell] = input(element, cell, pixel, offset);
    }
    return inputs;
  }

  /// Calls `use` with one sample of a target, if the job has that target.
  void withSample(Slot slot, const Pixel &pixel, uint32_t index,
                  llvm::function_ref<void(const View &, llvm::MutableArrayRef<uint8_t>)> use) const {
    const dxil::Resource declaration{.kind = dxil::ResourceKind::Texture2DMSArray};
    if (Resource *target = job.find(slot)) {
      const View view{declaration, *target, index};
      use(view, view.texel({pixel.x, pixel.y}, layer < target->layers ? layer : 0));
    }
  }

  bool passesDepthTest(const Pixel &pixel, uint32_t index, float depth) const {
    const dxil::Type *type = shader.program.module->floatType;
    bool passes = true;
    withSample({SlotKind::DepthTarget}, pixel, index,
               [&](const View &view, llvm::MutableArrayRef<uint8_t> texel) {
                 passes = depth < asFloat(view.readComponent(texel, 0, type).bits);
                 if (passes)
                   view.writeComponent(texel, 0, type, floatBits(type, depth));
               });
    return passes;
  }

  void writeSample(const Pixel &pixel, uint32_t index, const Varyings &outputs) const {
    float depth = depthOf(pixel, index);
    uint8_t stencil = 0;
    for (auto [element, cells] : llvm::zip(shader.entry.outputs, outputs)) {
      if (element.semantic >= SemanticKind::Depth && element.semantic <= SemanticKind::DepthGreaterEqual)
        depth = floatValue(typeOf(shader, element), cells[0].bits);
      if (element.semantic == SemanticKind::StencilRef)
        stencil = cells[0].bits;
      if (element.semantic == SemanticKind::Coverage && !(cells[0].bits >> index & 1))
        return;
    }
    if (!shader.entry.forcesEarlyDepthStencil && !passesDepthTest(pixel, index, depth))
      return;
    withSample({SlotKind::StencilTarget}, pixel, index,
               [&](const View &, llvm::MutableArrayRef<uint8_t> texel) { llvm::fill(texel, stencil); });
    for (const Component &output : componentsOf(shader.entry.outputs, SemanticKind::Target)) {
      const SignatureElement &element = shader.entry.outputs[output.element];
      if (const Cell value = outputs[output.element][output.cell]; value.isDefined())
        withSample({SlotKind::RenderTarget, static_cast<uint32_t>(element.startRow + output.cell / 4)}, pixel,
                   index, [&](const View &view, llvm::MutableArrayRef<uint8_t> texel) {
                     view.writeComponent(texel, output.cell % 4, typeOf(shader, element), value.bits);
                   });
    }
  }

  void shadeQuad(uint32_t left, uint32_t top, uint32_t sampleMask) {
    for (uint32_t corner = 0; corner < quad.size(); ++corner) {
      Pixel &pixel = quad[corner] = {left + corner % 2, top + corner / 2};
      for (uint32_t index = 0; index < samples; ++index) {
        if (!covers(pixel, index))
          continue;
        pixel.coverage |= 1u << index;
        if ((sampleMask >> index & 1) &&
            (!shader.entry.forcesEarlyDepthStencil || passesDepthTest(pixel, index, depthOf(pixel, index))))
          pixel.written |= 1u << index;
      }
    }
    if (llvm::none_of(quad, [](const Pixel &pixel) { return pixel.written; }))
      return;
    Wave wave(shader, *this);
    for (auto [pixel, lane] : llvm::zip(quad, wave.lanes)) {
      lane.exists = true;
      lane.isHelper = !pixel.written;
      lane.inputs = {inputsOf(pixel)};
    }
    wave.start();
    wave.run();
    for (auto [pixel, lane] : llvm::zip(quad, wave.lanes))
      for (uint32_t index = 0; !lane.isHelper && index < samples; ++index)
        if (pixel.written >> index & 1)
          writeSample(pixel, index, lane.outputs);
  }

  const Machine &previous;
  Machine &shader;
  Job &job;
  const Primitive &primitive;
  Extent size{1, 1, 1};
  uint32_t samples = 1, layer = 0;
  Shape shape;
  std::array<Pixel, 4> quad;
  /// The one being shaded, if the shader runs for each.
  uint32_t sample = 0;
};

} // namespace

void rasterize(const Machine &previous, Machine &pixelShader, const Primitives &primitives) {
  for (const Primitive &primitive : primitives)
    if (!pixelShader.trapped())
      Rasterizer(previous, pixelShader, primitive).draw();
}

} // namespace hlslc::runtime::interpreter
