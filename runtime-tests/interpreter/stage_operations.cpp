// The inputs, outputs and system values that several stages have.
#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

std::optional<uint32_t> systemValue(const Call &call) {
  const Lane &lane = call.lane;
  const Extent &size = call.machine.entry.threads, &thread = lane.threadInGroup;
  switch (call.op) {
  case Op::ThreadId: return lane.groupId[call.u32(0)] * size[call.u32(0)] + thread[call.u32(0)];
  case Op::GroupId: return lane.groupId[call.u32(0)];
  case Op::ThreadIdInGroup: return thread[call.u32(0)];
  case Op::FlattenedThreadIdInGroup: return (thread[2] * size[1] + thread[1]) * size[0] + thread[0];
  case Op::IsHelperLane: return lane.isHelper;
  case Op::ViewID: return call.machine.view;
  case Op::StartVertexLocation:
  case Op::StartInstanceLocation: return 0;
  default: return std::nullopt;
  }
}

} // namespace

bool runStageOperation(Call &call) {
  switch (call.op) {
  case Op::LoadInput: {
    const uint32_t vertex = call.inst.operands[4]->isUndef() ? 0 : call.u32(3);
    if (vertex < call.lane.inputs.size())
      call.loadVarying(call.lane.inputs[vertex]);
    return true;
  }
  case Op::StoreOutput: call.storeVarying(call.lane.outputs); return true;
  case Op::Discard: call.lane.isHelper |= call.bits(0) != 0; return true;
  // Memory is always coherent here, and Wave::run has taken the barriers that wait.
  case Op::Barrier:
  case Op::BarrierByMemoryType:
  case Op::BarrierByNodeRecordHandle:
  case Op::BarrierByMemoryHandle: return true;
  default: break;
  }
  const std::optional<uint32_t> value = systemValue(call);
  if (value)
    call.results[0] = {*value};
  return value.has_value();
}

} // namespace hlslc::runtime::interpreter
