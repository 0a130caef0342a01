// Built-ins that reach other lanes or the pipeline: derivatives, interpolation, waves, barriers, streams,
// meshes.
#include "frontend/intrinsics/barriers.h"
#include "frontend/intrinsics/table.h"

#include <fmt/core.h>

namespace hlslc::intrinsics {
namespace {

using ir::DerivativePrecision;
using ir::InterpolateAt;
using ir::Op;
using ir::Value;
using ir::WaveOp;

Value *emitFwidth(const Site &site) {
  ir::Builder &builder = site.builder;
  Value *across = builder.op(Op::Abs, {builder.op(Op::Ddx, {site[0]})});
  return builder.add(across, builder.op(Op::Abs, {builder.op(Op::Ddy, {site[0]})}));
}

Value *emitClip(const Site &site) {
  Value *negative = site.builder.op(Op::Less, {site[0], site.constant(site[0], 0)});
  return site.builder.op(Op::Discard,
                         {negative->type->isScalar() ? negative : site.builder.op(Op::Any, {negative})});
}

Value *emitAtCentroid(const Site &site) {
  return site.builder.emit(Op::Interpolate, site.type, {site[0], site.module.none()},
                           InterpolateAt::Centroid);
}

Value *emitTargetSamplePosition(const Site &site) {
  return site.builder.emit(Op::SamplePosition, site.type, {site.module.none(), site[0]});
}

/// Lanes match in a matrix if they match in each of its rows.
Value *emitWaveMatch(const Site &site) {
  if (!site[0]->type->isMatrix())
    return emitDirectly(site);
  Value *lanes = nullptr;
  for (Value *row : site.builder.parts(site[0])) {
    Value *inRow = site.builder.op(Op::WaveMatch, {row});
    lanes = lanes ? site.builder.op(Op::And, {lanes, inRow}) : inRow;
  }
  return lanes;
}

bool takesVertices(const ObjectInfo &object) { return isStream(object.kind); }

Value *emitAppendVertex(const Site &site) {
  site.builder.store(site.object, site[0]);
  return site.builder.op(Op::EmitVertex, {site.object});
}

/// The payload is groupshared as a rule; one that is no variable is given one.
Value *emitDispatchMeshValue(const Site &site) {
  Value *payload = site.builder.variable(site[3]->type);
  site.builder.store(payload, site[3]);
  return site.builder.op(Op::DispatchMesh, {site[0], site[1], site[2], payload});
}

Value *refuseDebugging(const Site &site) {
  return site.fail(
      fmt::format("'{}' is not supported by any shader model 6", intrinsic(site.call.intrinsic).name.str()));
}

using namespace kinds;

constexpr Signature Derivative{Floats, "T<*>(T<*>)"};
constexpr Signature Arithmetic{Numbers, "T<*>(T<*>)"};
constexpr Signature Bitwise{UnsignedOnly, "T<*>(T<*>)"};
constexpr Signature Indexed{Numbers, "T<*>(T<*>, uint)"};
constexpr Signature MultiArithmetic{Numbers, "T<*>(T<*>, uint<4>)"};
constexpr Signature MultiBitwise{Ints, "T<*>(T<*>, uint<4>)"};

constexpr uint32_t GroupFence = ir::BarrierWorkgroupMemory;
constexpr uint32_t DeviceFence = ir::BarrierDeviceMemory;
constexpr uint32_t Sync = ir::BarrierSyncGroup;

constexpr Intrinsic Rows[] = {
    {"ddx", Derivative, {Op::Ddx, DerivativePrecision::Default}},
    {"ddx_coarse", Derivative, {Op::Ddx, DerivativePrecision::Coarse}},
    {"ddx_fine", Derivative, {Op::Ddx, DerivativePrecision::Fine}},
    {"ddy", Derivative, {Op::Ddy, DerivativePrecision::Default}},
    {"ddy_coarse", Derivative, {Op::Ddy, DerivativePrecision::Coarse}},
    {"ddy_fine", Derivative, {Op::Ddy, DerivativePrecision::Fine}},
    {"fwidth", Derivative, emitFwidth},
    {"clip", "void(float<*>)", {emitClip, Op::Discard}},
    {"IsHelperLane", "bool()", Op::IsHelperLane},
    {"EvaluateAttributeCentroid", Arithmetic, {emitAtCentroid, Op::Interpolate}},
    {"EvaluateAttributeAtSample", Indexed, {Op::Interpolate, InterpolateAt::Sample}},
    {"EvaluateAttributeSnapped", {Numbers, "T<*>(T<*>, int<2>)"}, {Op::Interpolate, InterpolateAt::Snapped}},
    {"GetAttributeAtVertex", {NumbersAndBool, "T<*>(T<*>, uint)"}, {Op::Interpolate, InterpolateAt::Vertex}},
    {"GetRenderTargetSampleCount", "uint()", {Op::SystemQuery, ir::Query::RenderTargetSampleCount}},
    {"GetRenderTargetSamplePosition", "float<2>(uint)", emitTargetSamplePosition},

    {"GroupMemoryBarrier", "void()", {Op::Barrier, GroupFence}},
    {"GroupMemoryBarrierWithGroupSync", "void()", {Op::Barrier, GroupFence | Sync}},
    {"DeviceMemoryBarrier", "void()", {Op::Barrier, DeviceFence}},
    {"DeviceMemoryBarrierWithGroupSync", "void()", {Op::Barrier, DeviceFence | Sync}},
    {"AllMemoryBarrier", "void()", {Op::Barrier, GroupFence | DeviceFence}},
    {"AllMemoryBarrierWithGroupSync", "void()", {Op::Barrier, GroupFence | DeviceFence | Sync}},
    {"Barrier", "void(uint, uint)", {emitGeneralBarrier, Op::Barrier}, nullptr, checkBarrierFlags},
    {"Barrier", "void(uav, uint)", {emitGeneralBarrier, Op::Barrier}, nullptr, checkBarrierFlags},
    {"Barrier", "void(records, uint)", {emitGeneralBarrier, Op::Barrier}, nullptr, checkBarrierFlags},

    {"WaveGetLaneIndex", "uint()", {Op::SystemQuery, ir::Query::WaveLaneIndex}},
    {"WaveGetLaneCount", "uint()", {Op::SystemQuery, ir::Query::WaveLaneCount}},
    {"WaveIsFirstLane", "bool()", Op::WaveIsFirstLane},
    {"WaveActiveAnyTrue", "bool(bool)", Op::WaveAny},
    {"WaveActiveAllTrue", "bool(bool)", Op::WaveAll},
    {"WaveActiveAllEqual", {NumbersAndBool, "bool<*>(T<*>)"}, Op::WaveAllEqual},
    {"WaveActiveBallot", "uint<4>(bool)", Op::WaveBallot},
    {"WaveActiveCountBits", "uint(bool)", Op::WaveCountBits},
    {"WaveReadLaneFirst", {NumbersAndBool, "T<*>(T<*>)"}, Op::WaveReadFirst},
    {"WaveReadLaneAt", {NumbersAndBool, "T<*>(T<*>, uint)"}, Op::WaveReadAt},
    {"WaveActiveSum", Arithmetic, {Op::WaveReduce, WaveOp::Sum}},
    {"WaveActiveProduct", Arithmetic, {Op::WaveReduce, WaveOp::Product}},
    {"WaveActiveMin", Arithmetic, {Op::WaveReduce, WaveOp::Min}},
    {"WaveActiveMax", Arithmetic, {Op::WaveReduce, WaveOp::Max}},
    {"WaveActiveBitAnd", Bitwise, {Op::WaveReduce, WaveOp::And}},
    {"WaveActiveBitOr", Bitwise, {Op::WaveReduce, WaveOp::Or}},
    {"WaveActiveBitXor", Bitwise, {Op::WaveReduce, WaveOp::Xor}},
    {"WavePrefixCountBits", "uint(bool)", Op::WavePrefixCountBits},
    {"WavePrefixSum", Arithmetic, {Op::WavePrefix, WaveOp::Sum}},
    {"WavePrefixProduct", Arithmetic, {Op::WavePrefix, WaveOp::Product}},
    {"WaveMatch", {Numbers, "uint<4>(T<*>)"}, {emitWaveMatch, Op::WaveMatch}},
    {"WaveMultiPrefixCountBits", "uint(bool, uint<4>)", Op::WaveMultiPrefixCountBits},
    {"WaveMultiPrefixSum", MultiArithmetic, {Op::WaveMultiPrefix, WaveOp::Sum}},
    {"WaveMultiPrefixProduct", MultiArithmetic, {Op::WaveMultiPrefix, WaveOp::Product}},
    {"WaveMultiPrefixBitAnd", MultiBitwise, {Op::WaveMultiPrefix, WaveOp::And}},
    {"WaveMultiPrefixBitOr", MultiBitwise, {Op::WaveMultiPrefix, WaveOp::Or}},
    {"WaveMultiPrefixBitXor", MultiBitwise, {Op::WaveMultiPrefix, WaveOp::Xor}},
    {"QuadReadLaneAt", Indexed, Op::QuadReadAt},
    {"QuadReadAcrossX", Arithmetic, {Op::QuadSwap, ir::QuadDirection::AcrossX}},
    {"QuadReadAcrossY", Arithmetic, {Op::QuadSwap, ir::QuadDirection::AcrossY}},
    {"QuadReadAcrossDiagonal", Arithmetic, {Op::QuadSwap, ir::QuadDirection::Diagonal}},
    {"QuadAny", "bool(bool)", Op::QuadAny},
    {"QuadAll", "bool(bool)", Op::QuadAll},

    {"Append", "void(element)", emitAppendVertex, takesVertices},
    {"RestartStrip", "void()", Op::EndPrimitive, takesVertices},
    {"SetMeshOutputCounts", "void(uint, uint)", Op::SetMeshOutputCounts},
    {"DispatchMesh", "void(uint, uint, uint, ref struct)", Op::DispatchMesh},
    {"DispatchMesh", "void(uint, uint, uint, struct)", emitDispatchMeshValue},

    {"abort", "void()", refuseDebugging},
    {"source_mark", "void()", refuseDebugging},
};

} // namespace

constexpr Table PipelineFunctions = Rows;

} // namespace hlslc::intrinsics
