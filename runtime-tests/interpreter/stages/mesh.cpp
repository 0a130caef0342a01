// The amplification and mesh stages. A payload passes as the bytes of its struct.
#include "runtime-tests/interpreter/stages/stages.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

/// What one amplification group asks for, or the draw itself.
struct Launch {
  Extent groups{};
  std::optional<Memory> payload;

  bool operator()(Call &call) {
    if (call.op != Op::DispatchMesh)
      return false;
    if (!payload)
      *this = {{call.u32(0), call.u32(1), call.u32(2)}, call.pointee(3)};
    if (payload->bytes.size() != call.machine.entry.payloadSize)
      call.trap("the payload has another size than the metadata says");
    return true;
  }
};

class MeshGroup {
public:
  MeshGroup(Machine &machine, const Launch &launch)
      : machine(machine), launch(launch),
        vertices(machine.entry.maxVertexCount, undefinedVaryings(machine.entry.outputs)),
        attributes(machine.entry.maxPrimitiveCount, undefinedVaryings(machine.entry.patchConstants)),
        indices(attributes.size(), Cells(3, UndefinedCell)) {}

  bool operator()(Call &call) {
    switch (call.op) {
    case Op::GetMeshPayload: getPayload(call); return true;
    case Op::SetMeshOutputCounts:
      vertexCount = call.u32(0);
      primitiveCount = call.u32(1);
      if (vertexCount > vertices.size() || primitiveCount > attributes.size())
        call.trap("a count is larger than its array");
      return true;
    case Op::StoreVertexOutput: store(call, vertices); return true;
    case Op::StorePrimitiveOutput: store(call, attributes); return true;
    case Op::EmitIndices:
      if (call.u32(0) < indices.size())
        indices[call.u32(0)].assign(call.arguments.begin() + 1, call.arguments.end());
      return true;
    default: return false;
    }
  }

  void appendPrimitives(Primitives &primitives) {
    const size_t corners = machine.entry.meshTopology == dxil::MeshTopology::Line ? 2 : 3;
    for (uint32_t index = 0; index < primitiveCount && !machine.trapped(); ++index) {
      Primitive primitive{{}, index, attributes[index]};
      for (Cell vertex : llvm::ArrayRef(indices[index]).take_front(corners)) {
        if (!vertex.isDefined() || vertex.bits >= vertexCount)
          return machine.trap("an index of a mesh is undefined or out of range");
        primitive.vertices.push_back(vertices[vertex.bits]);
      }
      primitives.push_back(std::move(primitive));
    }
  }

private:
  static void store(const Call &call, std::vector<Varyings> &outputs) {
    if (call.u32(4) < outputs.size())
      call.storeVarying(outputs[call.u32(4)]);
  }

  void getPayload(Call &call) const {
    call.results[0] = {uint64_t{machine.variableNumber[call.inst.id]} << 32};
    Memory &payload = memoryOf(machine, call.lane, call.results[0]);
    if (!launch.payload || launch.payload->bytes.size() != payload.bytes.size())
      return call.trap("no amplification shader gives a payload of this size");
    payload.copy(0, *launch.payload);
  }

  Machine &machine;
  const Launch &launch;
  std::vector<Varyings> vertices, attributes;
  std::vector<Cells> indices;
  uint32_t vertexCount = 0, primitiveCount = 0;
};

} // namespace

Primitives runMeshShaders(Machine *amplification, Machine &mesh) {
  std::vector<Launch> launches;
  if (amplification)
    forEachIndex(mesh.job.groups, [&](Extent id) { runGroup(*amplification, id, launches.emplace_back()); });
  else
    launches.push_back({mesh.job.groups});
  Primitives primitives;
  for (const Launch &launch : launches) {
    forEachIndex(launch.groups, [&](Extent id) {
      MeshGroup group(mesh, launch);
      runGroup(mesh, id, group);
      group.appendPrimitives(primitives);
    });
  }
  return primitives;
}

} // namespace hlslc::runtime::interpreter
