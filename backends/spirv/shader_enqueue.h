// The numbers of SPV_AMDX_shader_enqueue, which is newer than the SPIR-V headers that hlslc is built with.
#pragma once

#include "backends/spirv/words.h"

namespace hlslc::spirv::amdx {

inline constexpr auto CapabilityShaderEnqueue = spv::Capability(5067);

inline constexpr auto StorageClassNodePayload = spv::StorageClass(5068);

inline constexpr auto BuiltInRemainingRecursionLevels = spv::BuiltIn(5021);

inline constexpr auto ExecutionModeCoalescing = spv::ExecutionMode(5069);
inline constexpr auto ExecutionModeIsApiEntry = spv::ExecutionMode(5070);
inline constexpr auto ExecutionModeMaxNodeRecursion = spv::ExecutionMode(5071);
inline constexpr auto ExecutionModeStaticNumWorkgroups = spv::ExecutionMode(5072);
inline constexpr auto ExecutionModeShaderIndex = spv::ExecutionMode(5073);
inline constexpr auto ExecutionModeMaxNumWorkgroups = spv::ExecutionMode(5077);
inline constexpr auto ExecutionModeSharesInputWith = spv::ExecutionMode(5102);

inline constexpr auto DecorationSharesPayloadLimitsWith = spv::Decoration(5019);
inline constexpr auto DecorationMaxPayloads = spv::Decoration(5020);
inline constexpr auto DecorationTrackFinishWriting = spv::Decoration(5078);
inline constexpr auto DecorationNodeName = spv::Decoration(5091);
inline constexpr auto DecorationNodeBaseIndex = spv::Decoration(5098);
inline constexpr auto DecorationNodeSparseArray = spv::Decoration(5099);
inline constexpr auto DecorationNodeArraySize = spv::Decoration(5100);
inline constexpr auto DecorationDispatchIndirect = spv::Decoration(5105);

inline constexpr auto OpAllocatePayloads = spv::Op(5074);
inline constexpr auto OpEnqueuePayloads = spv::Op(5075);
inline constexpr auto OpTypePayloadArray = spv::Op(5076);
inline constexpr auto OpFinishWritingPayload = spv::Op(5078);
inline constexpr auto OpPayloadArrayLength = spv::Op(5090);
inline constexpr auto OpIsPayloadValid = spv::Op(5101);
inline constexpr auto OpConstantString = spv::Op(5103);

} // namespace hlslc::spirv::amdx
