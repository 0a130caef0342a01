// A stage's inputs, outputs and system values.
#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

/// The cell that the arguments (element, row, column) name.
Cell *varying(const Call &call, Varyings &varyings) {
  const uint64_t element = call.bits(0), index = call.bits(1) * 4 + call.bits(2);
  if (element < varyings.size() && index < varyings[element].size())
    return &varyings[element][index];
  call.trap("the signature has no such element, row or column");
  return nullptr;
}

std::optional<uint32_t> systemValue(const Call &call) {
  const Lane &lane = call.lane;
  const Extent &size = call.machine.entry.threads, &thread = lane.threadInGroup;
  switch (call.op) {
  case Op::ThreadId: return lane.groupId[call.u32(0)] * size[call.u32(0)] + thread[call.u32(0)];
  case Op::GroupId: return lane.groupId[call.u32(0)];
  case Op::ThreadIdInGroup: return thread[call.u32(0)];
  case Op::FlattenedThreadIdInGroup: return (thread[2] * size[1] + thread[1]) * size[0] + thread[0];
  case Op::IsHelperLane: return lane.isHelper;
  case Op::Coverage: return !lane.isHelper;
  case Op::RenderTargetGetSampleCount: return 1;
  case Op::SampleIndex:
  case Op::ViewID:
  case Op::StartVertexLocation:
  case Op::StartInstanceLocation: return 0;
  default: return std::nullopt;
  }
}

} // namespace

bool runStageOperation(Call &call) {
  switch (call.op) {
  // With one sample, the centroid and that sample are the pixel's centre.
  case Op::EvalCentroid:
  case Op::EvalSampleIndex:
  case Op::LoadInput:
    if (const Cell *input = varying(call, call.lane.inputs))
      call.results[0] = *input;
    return true;
  case Op::EvalSnapped: {
    const auto sixteenths = [&](unsigned index) { return llvm::SignExtend32<4>(call.u32(index)) / 16.0; };
    Varyings inputs = call.lane.inputsAt(sixteenths(3), sixteenths(4));
    if (const Cell *input = varying(call, inputs))
      call.results[0] = *input;
    return true;
  }
  case Op::StoreOutput:
    if (Cell *output = varying(call, call.lane.outputs))
      *output = call.arguments[3];
    return true;
  case Op::Discard: call.lane.isHelper |= call.bits(0) != 0; return true;
  // Memory is always coherent here, and Wave::run has taken the barriers that wait.
  case Op::Barrier:
  case Op::BarrierByMemoryType:
  case Op::BarrierByMemoryHandle: return true;
  default: break;
  }
  const std::optional<uint32_t> value = systemValue(call);
  if (value)
    call.results[0] = {*value};
  return value.has_value();
}

} // namespace hlslc::runtime::interpreter
