#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// In the order of ir::Query.
constexpr Op queryOperations[] = {Op::WaveGetLaneIndex,
                                  Op::WaveGetLaneCount,
                                  Op::RenderTargetGetSampleCount,
                                  Op::DispatchRaysIndex,
                                  Op::DispatchRaysDimensions,
                                  Op::WorldRayOrigin,
                                  Op::WorldRayDirection,
                                  Op::ObjectRayOrigin,
                                  Op::ObjectRayDirection,
                                  Op::RayTMin,
                                  Op::RayFlags,
                                  Op::InstanceIndex,
                                  Op::InstanceID,
                                  Op::GeometryIndex,
                                  Op::PrimitiveIndex,
                                  Op::HitKind,
                                  Op::ObjectToWorld,
                                  Op::WorldToObject};

struct RayOperations {
  Op candidate, committed;
};

/// In the order of ir::RayProperty.
constexpr RayOperations rayOperations[] = {
    {Op::RayQueryCandidateType, Op::RayQueryCommittedStatus},
    {Op::RayQueryCandidateTriangleRayT, Op::RayQueryCommittedRayT},
    {Op::RayQueryCandidateInstanceIndex, Op::RayQueryCommittedInstanceIndex},
    {Op::RayQueryCandidateInstanceID, Op::RayQueryCommittedInstanceID},
    {Op::RayQueryCandidateInstanceContributionToHitGroupIndex,
     Op::RayQueryCommittedInstanceContributionToHitGroupIndex},
    {Op::RayQueryCandidateGeometryIndex, Op::RayQueryCommittedGeometryIndex},
    {Op::RayQueryCandidatePrimitiveIndex, Op::RayQueryCommittedPrimitiveIndex},
    {Op::RayQueryCandidateObjectRayOrigin, Op::RayQueryCommittedObjectRayOrigin},
    {Op::RayQueryCandidateObjectRayDirection, Op::RayQueryCommittedObjectRayDirection},
    {Op::RayQueryCandidateObjectToWorld3x4, Op::RayQueryCommittedObjectToWorld3x4},
    {Op::RayQueryCandidateWorldToObject3x4, Op::RayQueryCommittedWorldToObject3x4},
    {Op::RayQueryCandidateTriangleBarycentrics, Op::RayQueryCommittedTriangleBarycentrics},
    {Op::RayQueryCandidateTriangleFrontFace, Op::RayQueryCommittedTriangleFrontFace},
    {Op::RayQueryCandidateProceduralPrimitiveNonOpaque, Op::RayQueryCandidateProceduralPrimitiveNonOpaque},
    {Op::RayQueryRayFlags, Op::RayQueryRayFlags},
    {Op::RayQueryRayTMin, Op::RayQueryRayTMin},
    {Op::RayQueryWorldRayOrigin, Op::RayQueryWorldRayOrigin},
    {Op::RayQueryWorldRayDirection, Op::RayQueryWorldRayDirection}};

/// The operation that takes an op's operands as they are, with vectors spread out.
std::optional<Op> directOperation(ir::Op op) {
  switch (op) {
  case ir::Op::WaveIsFirstLane: return Op::WaveIsFirstLane;
  case ir::Op::WaveAny: return Op::WaveAnyTrue;
  case ir::Op::WaveAll: return Op::WaveAllTrue;
  case ir::Op::WaveCountBits: return Op::WaveAllBitCount;
  case ir::Op::WavePrefixCountBits: return Op::WavePrefixBitCount;
  case ir::Op::WaveMultiPrefixCountBits: return Op::WaveMultiPrefixBitCount;
  case ir::Op::EmitVertex: return Op::EmitStream;
  case ir::Op::EndPrimitive: return Op::CutStream;
  case ir::Op::SetMeshOutputCounts: return Op::SetMeshOutputCounts;
  case ir::Op::DispatchMesh: return Op::DispatchMesh;
  case ir::Op::TraceRay: return Op::TraceRay;
  case ir::Op::CallShader: return Op::CallShader;
  case ir::Op::ReportHit: return Op::ReportHit;
  case ir::Op::RayTCurrent: return Op::RayTCurrent;
  case ir::Op::RayQueryTrace: return Op::RayQueryTraceRayInline;
  case ir::Op::RayQueryProceed: return Op::RayQueryProceed;
  case ir::Op::RayQueryAbort: return Op::RayQueryAbort;
  case ir::Op::RayQueryCommitTriangle: return Op::RayQueryCommitNonOpaqueTriangleHit;
  case ir::Op::RayQueryCommitProcedural: return Op::RayQueryCommitProceduralPrimitiveHit;
  default: return std::nullopt;
  }
}

enum BarrierMode : uint32_t { SyncGroup = 1, FenceDevice = 2, FenceDeviceInGroup = 4, FenceGroupShared = 8 };

class IntrinsicLowering {
public:
  IntrinsicLowering(const Context &context, const Unit &unit)
      : context(context), module(context.module), unit(unit) {
    if (unit.stage() == ir::Stage::Pixel && !context.hasShaderModel(6) &&
        module.mayHave({ir::Op::IsHelperLane}))
      trackHelperLanes();
  }

  ir::Value *lower(ir::Builder &current, ir::Value *visited) {
    builder = &current;
    instruction = visited;
    if (std::optional<Op> op = directOperation(instruction->op)) {
      ir::Value *call = emitCall(*builder, *op, spread(instruction->operands));
      return call->type->isVoid() ? module.none() : call;
    }
    switch (instruction->op) {
    case ir::Op::Ddx: return derivative(Op::DerivCoarseX, Op::DerivFineX);
    case ir::Op::Ddy: return derivative(Op::DerivCoarseY, Op::DerivFineY);
    case ir::Op::Discard: return discard();
    case ir::Op::IsHelperLane: return isHelperLane();
    case ir::Op::Barrier: return barrier();
    case ir::Op::SystemQuery: return systemQuery(queryOperations[instruction->imm]);
    case ir::Op::RayQueryCandidate:
      return query(rayOperations[instruction->imm].candidate, ir::Effect::Volatile);
    case ir::Op::RayQueryCommitted:
      return query(rayOperations[instruction->imm].committed, ir::Effect::Volatile);
    case ir::Op::RayQueryCreate:
      return emitCall(*builder, Op::AllocateRayQuery, module.uint32(instruction->type->count),
                      ir::Effect::Volatile);
    case ir::Op::WaveBallot:
      return builder->vector(builder->parts(emitCall(*builder, Op::WaveActiveBallot, instruction->operands)));
    case ir::Op::WaveAllEqual: return acrossLanes(Op::WaveActiveAllEqual, {});
    case ir::Op::WaveReadFirst: return acrossLanes(Op::WaveReadLaneFirst, {});
    case ir::Op::WaveReadAt: return acrossLanes(Op::WaveReadLaneAt, {});
    case ir::Op::QuadReadAt: return acrossLanes(Op::QuadReadLaneAt, {});
    case ir::Op::QuadSwap: return quadSwap(instruction->operand(0), instruction->immAs<ir::QuadDirection>());
    case ir::Op::WaveReduce: return reduce();
    case ir::Op::WavePrefix: return acrossLanes(Op::WavePrefixOp, {instruction->imm, isUnsigned()});
    case ir::Op::WaveMultiPrefix: return multiPrefix();
    case ir::Op::WaveMatch: return match();
    case ir::Op::QuadAny: return quadVote(false);
    case ir::Op::QuadAll: return quadVote(true);
    default: return nullptr;
    }
  }

private:
  ir::Values spread(llvm::ArrayRef<ir::Value *> values) {
    ir::Values operands;
    for (ir::Value *value : values) {
      if (value->type->isVector())
        builder->flatten(value, operands);
      else
        operands.push_back(value);
    }
    return operands;
  }

  /// Reads a value one component at a time.
  ir::Value *query(Op op, ir::Effect effect) {
    const ir::Type *type = instruction->type;
    return buildComponents(*builder, type, [&](unsigned row, unsigned column) {
      ir::Values operands(instruction->operands);
      if (type->isMatrix())
        operands.push_back(module.uint32(row));
      if (!type->isScalar())
        operands.push_back(module.uint32(column));
      return emitCall(*builder, op, operands, effect);
    });
  }

  ir::Value *systemQuery(Op op) {
    // Lanes are repacked into new waves wherever a ray shader calls another.
    bool mayChange = op == Op::WaveGetLaneIndex && context.isLibrary();
    return query(op, mayChange ? ir::Effect::Volatile : ir::Effect::Address);
  }

  ir::Value *derivative(Op coarse, Op fine) {
    bool isFine = instruction->immAs<ir::DerivativePrecision>() == ir::DerivativePrecision::Fine;
    return emitCall(*builder, isFine ? fine : coarse, instruction->type->scalar, instruction->operands);
  }

  /// Before shader model 6.6, a helper is a lane that has no coverage or that was discarded.
  void trackHelperLanes() {
    bool isAsked = false;
    ir::forEachInstruction(unit.function.body,
                           [&](ir::Value *value) { isAsked |= value->is(ir::Op::IsHelperLane); });
    if (!isAsked)
      return;
    ir::Builder prologue(module);
    prologue.insertBefore(unit.function.body.first);
    liveCoverage = prologue.variable(module.uintType());
    prologue.store(liveCoverage, emitCall(prologue, Op::Coverage));
  }

  ir::Value *isHelperLane() {
    if (liveCoverage)
      return builder->op(ir::Op::Equal, {builder->load(liveCoverage), module.uint32(0)});
    if (unit.entry && !context.hasShaderModel(6))
      return module.boolean(false);
    return emitCall(*builder, Op::IsHelperLane);
  }

  ir::Value *discard() {
    if (liveCoverage)
      builder->store(liveCoverage,
                     builder->select(instruction->operand(0), module.uint32(0), builder->load(liveCoverage)));
    emitCall(*builder, Op::Discard, instruction->operands);
    return module.none();
  }

  ir::Value *barrier() {
    uint32_t flags = instruction->imm, mode = 0;
    bool hasGroup = !unit.entry || ir::hasThreadGroup(unit.stage());
    if (!hasGroup && (flags & ir::BarrierSyncGroup))
      context.error(instruction->loc,
                    "a " + ir::enumName(unit.stage()).lower() + " shader has no thread group to wait for");
    if (flags & ir::BarrierDeviceMemory)
      mode |= FenceDevice;
    else if (flags & ir::BarrierDeviceMemoryInGroup)
      mode |= hasGroup ? FenceDeviceInGroup : FenceDevice;
    if (hasGroup && (flags & ir::BarrierWorkgroupMemory))
      mode |= FenceGroupShared;
    // DXIL has no wait without a fence.
    if (flags & ir::BarrierSyncGroup)
      mode |= mode ? SyncGroup : SyncGroup | FenceGroupShared;
    if (mode)
      emitCall(*builder, Op::Barrier, module.uint32(mode));
    return module.none();
  }

  uint32_t isUnsigned() const { return instruction->type->isInteger() && !instruction->type->isSigned(); }

  /// A wave operation on the instruction's operands, followed by constants that select what it does.
  ir::Value *acrossLanes(Op op, llvm::ArrayRef<uint32_t> selectors) {
    ir::Values operands = spread(instruction->operands);
    for (uint32_t selector : selectors)
      operands.push_back(module.uint32(selector));
    return emitCall(*builder, op, operands[0]->type->scalar, operands);
  }

  ir::Value *reduce() {
    constexpr auto firstBitwise = uint32_t(ir::WaveOp::And);
    if (instruction->imm >= firstBitwise)
      return acrossLanes(Op::WaveActiveBit, {instruction->imm - firstBitwise});
    return acrossLanes(Op::WaveActiveOp, {instruction->imm, isUnsigned()});
  }

  ir::Value *multiPrefix() {
    using enum ir::WaveOp;
    constexpr ir::WaveOp byCode[] = {Sum, And, Or, Xor, Product};
    auto code = uint32_t(llvm::find(byCode, instruction->immAs<ir::WaveOp>()) - byCode);
    return acrossLanes(Op::WaveMultiPrefixOp, {code, isUnsigned()});
  }

  /// Lanes match if they match in every component.
  ir::Value *match() {
    ir::Values components, lanes;
    builder->flatten(instruction->operand(0), components);
    for (ir::Value *component : components) {
      ScalarKind kind = storedKind(component->type->scalar);
      ir::Values words =
          builder->parts(emitCall(*builder, Op::WaveMatch, kind, builder->convert(component, kind)));
      for (unsigned i = 0; i < lanes.size(); ++i)
        words[i] = builder->op(ir::Op::And, {lanes[i], words[i]});
      lanes = words;
    }
    return builder->vector(lanes);
  }

  ir::Value *quadSwap(ir::Value *value, ir::QuadDirection direction) {
    ScalarKind kind = storedKind(value->type->scalar);
    ir::Value *other = emitCall(*builder, Op::QuadOp, kind,
                                {builder->convert(value, kind), module.uint32(uint32_t(direction))});
    return builder->convert(other, value->type->scalar);
  }

  ir::Value *quadVote(bool all) {
    if (context.hasShaderModel(7))
      return emitCall(*builder, Op::QuadVote, {instruction->operand(0), module.uint32(all)});
    ir::Value *own = builder->convert(instruction->operand(0), ScalarKind::U32), *vote = own;
    for (auto direction :
         {ir::QuadDirection::AcrossX, ir::QuadDirection::AcrossY, ir::QuadDirection::Diagonal})
      vote = builder->op(all ? ir::Op::And : ir::Op::Or, {vote, quadSwap(own, direction)});
    return builder->convert(vote, ScalarKind::Bool);
  }

  const Context &context;
  ir::Module &module;
  const Unit &unit;
  ir::Builder *builder = nullptr;
  ir::Value *instruction = nullptr;
  ir::Value *liveCoverage = nullptr;
};

} // namespace

void lowerIntrinsics(const Context &context, const Unit &unit) {
  IntrinsicLowering lowering(context, unit);
  constexpr ir::OpSet ops =
      ir::OpSet::of({ir::OpFamily::Barrier, ir::OpFamily::Derivative, ir::OpFamily::Pixel,
                     ir::OpFamily::Query, ir::OpFamily::Wave, ir::OpFamily::Quad, ir::OpFamily::Primitive,
                     ir::OpFamily::Dispatch, ir::OpFamily::Ray, ir::OpFamily::RayQuery});
  ir::rewrite(context.module, unit.function, ops, [&](ir::Builder &builder, ir::Value *instruction) {
    return lowering.lower(builder, instruction);
  });
}

} // namespace hlslc::dxil
