// The hull and domain stages.
#include "runtime-tests/interpreter/stages/stages.h"
#include "runtime-tests/interpreter/stages/tessellator.h"

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

/// One patch on its way through both stages.
class Patch {
public:
  Patch(Machine &hull, Machine &domain, uint32_t id)
      : hull(hull), domain(domain), id(id), constants(undefinedVaryings(hull.entry.patchConstants)) {}

  void runHullShader(const std::vector<Varyings> &inputs) {
    const auto prepare = [&](uint32_t, Lane &lane) { lane.inputs = inputs; };
    controlPoints = runThreads(hull, hull.entry.outputControlPoints, prepare, *this);
    runThreads(hull, 1, prepare, *this, hull.entry.patchConstantFunction);
    std::vector<double> edges = factors(dxil::SemanticKind::TessFactor),
                        inside = factors(dxil::SemanticKind::InsideTessFactor);
    if (!hull.trapped())
      mesh =
          tessellate(hull.entry.domain, hull.entry.partitioning, hull.entry.tessellatorOutput, edges, inside);
  }

  void runDomainShader(Primitives &outputs) {
    controlPoints = link(hull.entry.outputs, controlPoints, domain, domain.entry.inputs);
    constants = link(hull.entry.patchConstants, constants, domain, domain.entry.patchConstants).front();
    const std::vector<Varyings> vertices = runThreads(
        domain, mesh.points.size(), [&](uint32_t, Lane &lane) { lane.inputs = controlPoints; }, *this);
    for (const std::vector<uint32_t> &corners : mesh.primitives) {
      outputs.push_back({{}, id});
      for (uint32_t corner : corners)
        outputs.back().vertices.push_back(vertices[corner]);
    }
  }

  bool operator()(Call &call) {
    const uint32_t thread = call.lane.threadInGroup[0];
    switch (call.op) {
    case Op::PrimitiveID: call.results[0] = {id}; return true;
    case Op::OutputControlPointID: call.results[0] = {thread}; return true;
    case Op::StorePatchConstant: call.storeVarying(constants); return true;
    case Op::LoadPatchConstant: call.loadVarying(constants); return true;
    case Op::LoadOutputControlPoint:
      if (call.u32(3) < controlPoints.size())
        call.loadVarying(controlPoints[call.u32(3)]);
      return true;
    case Op::DomainLocation:
      call.results[0] = {floatBits(call.inst.type, mesh.points[thread][call.u32(0) % 3])};
      return true;
    default: return false;
    }
  }

private:
  std::vector<double> factors(dxil::SemanticKind semantic) {
    std::vector<double> values;
    for (auto [element, cell] : componentsOf(hull.entry.patchConstants, semantic)) {
      if (!constants[element][cell].isDefined())
        hull.trap("a tessellation factor is undefined");
      values.push_back(
          floatValue(typeOf(hull, hull.entry.patchConstants[element]), constants[element][cell].bits));
    }
    return values;
  }

  Machine &hull, &domain;
  const uint32_t id;
  std::vector<Varyings> controlPoints;
  Varyings constants;
  Tessellation mesh;
};

} // namespace

Primitives runTessellation(const Machine &vertexShader, Machine &hull, Machine &domain,
                           const Primitives &patches) {
  // A shader that takes no patch declares no control points.
  const auto takes = [](const Machine &shader, uint32_t count) {
    return shader.entry.inputs.empty() || shader.entry.inputControlPoints == count;
  };
  if (hull.entry.domain != domain.entry.domain || !takes(hull, hull.job.draw.patchSize) ||
      !takes(domain, hull.entry.outputControlPoints))
    hull.trap("the draw, the hull shader and the domain shader disagree about the patch");
  Primitives outputs;
  for (const Primitive &input : patches) {
    Patch patch(hull, domain, input.id);
    patch.runHullShader(link(vertexShader.entry.outputs, input.vertices, hull, hull.entry.inputs));
    patch.runDomainShader(outputs);
  }
  return outputs;
}

} // namespace hlslc::runtime::interpreter
