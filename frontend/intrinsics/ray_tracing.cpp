// The functions of the ray-tracing stages, and the methods of RayQuery.
#include "frontend/intrinsics/ray_tracing.h"

#include <fmt/core.h>

#include "frontend/ast/constant.h"

namespace hlslc::intrinsics {
namespace {

using ir::Op;
using ir::Query;
using ir::RayProperty;
using ir::Value;

bool isQuery(const ObjectInfo &object) { return object.kind == ObjectKind::RayQuery; }

/// The object and the arguments, with a RayDesc spread into its four members.
llvm::SmallVector<Value *, 12> operandsOf(const Site &site) {
  llvm::SmallVector<Value *, 12> operands;
  if (site.object)
    operands.push_back(site.object);
  for (unsigned i = 0; i < site.args.size(); ++i) {
    if (site.slots[i].source == Source::Ray)
      operands.append(site.builder.parts(site[i]));
    else
      operands.push_back(site[i]);
  }
  return operands;
}

bool checkInlineFlags(const Candidate &candidate) {
  return !(ast::evaluateInteger(candidate.arguments.values[1]).value_or(0) & ForceTwoStateMicromaps) ||
         candidate.object->args[1].value != 0 || candidate.refuse(NeedsMicromaps, 1);
}

/// The terminator goes in a block of its own, so that the statements after it still have a place.
Value *emitEndOfShader(const Site &site) {
  ir::Construct *block = site.builder.createBlock();
  ir::Builder::Position after = site.builder.position();
  site.builder.appendTo(block->body());
  site.builder.terminate(site.op);
  site.builder.moveTo(after);
  return nullptr;
}

constexpr Lowering systemValue(Query query) { return {Op::SystemQuery, query}; }
constexpr Lowering candidate(RayProperty property) { return {Op::RayQueryCandidate, property}; }
constexpr Lowering committed(RayProperty property) { return {Op::RayQueryCommitted, property}; }
constexpr Lowering transposed(Lowering transform) { return {emitTransposed, transform.op, transform.imm}; }

constexpr Intrinsic Rows[] = {
    {"TraceRay",
     "void(scene, uint, uint, uint, uint, uint, ray, inout struct)",
     {emitWithPayload, Op::TraceRay},
     nullptr,
     checkPayload},
    {"CallShader", "void(uint, inout struct)", {emitWithPayload, Op::CallShader}, nullptr, checkPayload},
    {"ReportHit", "bool(float, uint, struct)", {emitWithPayload, Op::ReportHit}, nullptr, checkPayload},
    {"IgnoreHit", "void()", {emitEndOfShader, Op::IgnoreHit}},
    {"AcceptHitAndEndSearch", "void()", {emitEndOfShader, Op::AcceptHitAndEndSearch}},
    {"DispatchRaysIndex", "uint<3>()", systemValue(Query::DispatchRaysIndex)},
    {"DispatchRaysDimensions", "uint<3>()", systemValue(Query::DispatchRaysDimensions)},
    {"WorldRayOrigin", "float<3>()", systemValue(Query::WorldRayOrigin)},
    {"WorldRayDirection", "float<3>()", systemValue(Query::WorldRayDirection)},
    {"ObjectRayOrigin", "float<3>()", systemValue(Query::ObjectRayOrigin)},
    {"ObjectRayDirection", "float<3>()", systemValue(Query::ObjectRayDirection)},
    {"RayTMin", "float()", systemValue(Query::RayTMin)},
    {"RayTCurrent", "float()", Op::RayTCurrent},
    {"RayFlags", "uint()", systemValue(Query::RayFlags)},
    {"InstanceIndex", "uint()", systemValue(Query::InstanceIndex)},
    {"InstanceID", "uint()", systemValue(Query::InstanceID)},
    {"GeometryIndex", "uint()", systemValue(Query::GeometryIndex)},
    {"PrimitiveIndex", "uint()", systemValue(Query::PrimitiveIndex)},
    {"HitKind", "uint()", systemValue(Query::HitKind)},
    {"ObjectToWorld", "float<3,4>()", systemValue(Query::ObjectToWorld)},
    {"ObjectToWorld3x4", "float<3,4>()", systemValue(Query::ObjectToWorld)},
    {"ObjectToWorld4x3", "float<4,3>()", transposed(systemValue(Query::ObjectToWorld))},
    {"WorldToObject", "float<3,4>()", systemValue(Query::WorldToObject)},
    {"WorldToObject3x4", "float<3,4>()", systemValue(Query::WorldToObject)},
    {"WorldToObject4x3", "float<4,3>()", transposed(systemValue(Query::WorldToObject))},

    {"TraceRayInline",
     "void(scene, uint, uint, ray)",
     {emitWithRay, Op::RayQueryTrace},
     isQuery,
     checkInlineFlags},
    {"Proceed", "bool()", Op::RayQueryProceed, isQuery},
    {"Abort", "void()", Op::RayQueryAbort, isQuery},
    {"CommitNonOpaqueTriangleHit", "void()", Op::RayQueryCommitTriangle, isQuery},
    {"CommitProceduralPrimitiveHit", "void(float)", Op::RayQueryCommitProcedural, isQuery},
    {"RayFlags", "uint()", committed(RayProperty::RayFlags), isQuery},
    {"RayTMin", "float()", committed(RayProperty::RayTMin), isQuery},
    {"WorldRayOrigin", "float<3>()", committed(RayProperty::WorldRayOrigin), isQuery},
    {"WorldRayDirection", "float<3>()", committed(RayProperty::WorldRayDirection), isQuery},
    {"CandidateType", "uint()", candidate(RayProperty::Status), isQuery},
    {"CommittedStatus", "uint()", committed(RayProperty::Status), isQuery},
    {"CandidateTriangleRayT", "float()", candidate(RayProperty::RayT), isQuery},
    {"CommittedRayT", "float()", committed(RayProperty::RayT), isQuery},
    {"CandidateProceduralPrimitiveNonOpaque", "bool()", candidate(RayProperty::ProceduralNonOpaque), isQuery},
    {"CandidateInstanceIndex", "uint()", candidate(RayProperty::InstanceIndex), isQuery},
    {"CommittedInstanceIndex", "uint()", committed(RayProperty::InstanceIndex), isQuery},
    {"CandidateInstanceID", "uint()", candidate(RayProperty::InstanceID), isQuery},
    {"CommittedInstanceID", "uint()", committed(RayProperty::InstanceID), isQuery},
    {"CandidateInstanceContributionToHitGroupIndex", "uint()", candidate(RayProperty::HitGroupOffset),
     isQuery},
    {"CommittedInstanceContributionToHitGroupIndex", "uint()", committed(RayProperty::HitGroupOffset),
     isQuery},
    {"CandidateGeometryIndex", "uint()", candidate(RayProperty::GeometryIndex), isQuery},
    {"CommittedGeometryIndex", "uint()", committed(RayProperty::GeometryIndex), isQuery},
    {"CandidatePrimitiveIndex", "uint()", candidate(RayProperty::PrimitiveIndex), isQuery},
    {"CommittedPrimitiveIndex", "uint()", committed(RayProperty::PrimitiveIndex), isQuery},
    {"CandidateObjectRayOrigin", "float<3>()", candidate(RayProperty::ObjectRayOrigin), isQuery},
    {"CommittedObjectRayOrigin", "float<3>()", committed(RayProperty::ObjectRayOrigin), isQuery},
    {"CandidateObjectRayDirection", "float<3>()", candidate(RayProperty::ObjectRayDirection), isQuery},
    {"CommittedObjectRayDirection", "float<3>()", committed(RayProperty::ObjectRayDirection), isQuery},
    {"CandidateTriangleBarycentrics", "float<2>()", candidate(RayProperty::Barycentrics), isQuery},
    {"CommittedTriangleBarycentrics", "float<2>()", committed(RayProperty::Barycentrics), isQuery},
    {"CandidateTriangleFrontFace", "bool()", candidate(RayProperty::FrontFace), isQuery},
    {"CommittedTriangleFrontFace", "bool()", committed(RayProperty::FrontFace), isQuery},
    {"CandidateObjectToWorld3x4", "float<3,4>()", candidate(RayProperty::ObjectToWorld), isQuery},
    {"CommittedObjectToWorld3x4", "float<3,4>()", committed(RayProperty::ObjectToWorld), isQuery},
    {"CandidateWorldToObject3x4", "float<3,4>()", candidate(RayProperty::WorldToObject), isQuery},
    {"CommittedWorldToObject3x4", "float<3,4>()", committed(RayProperty::WorldToObject), isQuery},
    {"CandidateObjectToWorld4x3", "float<4,3>()", transposed(candidate(RayProperty::ObjectToWorld)), isQuery},
    {"CommittedObjectToWorld4x3", "float<4,3>()", transposed(committed(RayProperty::ObjectToWorld)), isQuery},
    {"CandidateWorldToObject4x3", "float<4,3>()", transposed(candidate(RayProperty::WorldToObject)), isQuery},
    {"CommittedWorldToObject4x3", "float<4,3>()", transposed(committed(RayProperty::WorldToObject)), isQuery},
};

} // namespace

bool checkPayload(const Candidate &candidate) {
  const ast::Type *type = candidate.call.parameters.back().type;
  return isPlainData(type) || candidate.refuse(fmt::format("'{}' cannot pass '{}', which holds a resource",
                                                           candidate.name.str(), toString(type)),
                                               candidate.call.parameters.size() - 1);
}

Value *emitWithRay(const Site &site) { return site.builder.emit(site.op, site.type, operandsOf(site)); }

Value *emitWithPayload(const Site &site) {
  ir::Builder &builder = site.builder;
  auto operands = operandsOf(site);
  Value *given = operands.back();
  bool isRef = given->type->isRef();
  if (given->is(Op::Var) || (given->is(Op::Global) && given->type->space == ir::Space::Payload))
    return builder.emit(site.op, site.type, operands);
  Value *value = isRef ? builder.load(given) : given;
  Value *copy = operands.back() = builder.variable(value->type);
  builder.store(copy, value);
  Value *result = builder.emit(site.op, site.type, operands);
  if (isRef)
    builder.store(given, builder.load(copy));
  return result;
}

Value *emitTransposed(const Site &site) {
  Site transform = site;
  transform.type = site.module.matrixType(ir::ScalarKind::F32, 3, 4);
  return site.builder.transpose(emitDirectly(transform));
}

constexpr Table RayTracingIntrinsics = Rows;

} // namespace hlslc::intrinsics
