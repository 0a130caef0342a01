// Shader execution reordering: dx::HitObject and dx::MaybeReorderThread.

#include "frontend/ast/constant.h"
#include "frontend/intrinsics/ray_tracing.h"

namespace hlslc::intrinsics {

namespace {

using ir::HitProperty;
using ir::Op;
using ir::Value;

bool isHit(const ObjectInfo &object) { return object.kind == ObjectKind::HitObject; }

Value *emitReorder(const Site &site) {
  bool hasHit = site.args.size() != 2, hasHint = site.args.size() != 1;
  Value *zero = site.module.uint32(0);
  return site.builder.op(Op::Reorder,
                         {hasHit ? site[0] : site.builder.emit(Op::HitNop, site.module.hitObjectType(), {}),
                          hasHint ? site[hasHit] : zero, hasHint ? site.args.back() : zero});
}

Value *emitWithRecord(const Site &site) {
  return site.builder.emit(Op::HitWithRecord, site.object->type, {site.object, site[0]});
}

bool checkChangeable(const Candidate &candidate) {
  return !candidate.object->isConst ||
         candidate.refuse("'SetShaderTableIndex' changes its object, which is const");
}

bool checkRootOffset(const Candidate &candidate) {
  return ast::evaluateInteger(candidate.arguments.values[0]).value_or(0) % 4 == 0 ||
         candidate.refuse("the offset of a root constant is a multiple of 4", 0);
}

constexpr Intrinsic Rows[] = {
    {"dx::MaybeReorderThread", "void(hit)", {emitReorder, Op::Reorder}},
    {"dx::MaybeReorderThread", "void(uint, uint)", {emitReorder, Op::Reorder}},
    {"dx::MaybeReorderThread", "void(hit, uint, uint)", {emitReorder, Op::Reorder}},

    {"dx::HitObject::MakeNop", "hit()", Op::HitNop},
    {"dx::HitObject::MakeMiss", "hit(uint, uint, ray)", {emitWithRay, Op::HitMiss}},
    {"dx::HitObject::FromRayQuery", "hit(query)", Op::HitFromQuery},
    {"dx::HitObject::FromRayQuery",
     "hit(query, uint, struct)",
     {emitWithPayload, Op::HitFromQueryAs},
     nullptr,
     checkPayload},
    {"dx::HitObject::TraceRay",
     "hit(scene, uint, uint, uint, uint, uint, ray, inout struct)",
     {emitWithPayload, Op::HitTrace},
     nullptr,
     checkPayload},
    {"dx::HitObject::Invoke",
     "void(hit, inout struct)",
     {emitWithPayload, Op::HitInvoke},
     nullptr,
     checkPayload},

    {"IsMiss", "bool()", {Op::HitRead, HitProperty::IsMiss}, isHit},
    {"IsHit", "bool()", {Op::HitRead, HitProperty::IsHit}, isHit},
    {"IsNop", "bool()", {Op::HitRead, HitProperty::IsNop}, isHit},
    {"GetRayFlags", "uint()", {Op::HitRead, HitProperty::RayFlags}, isHit},
    {"GetRayTMin", "float()", {Op::HitRead, HitProperty::RayTMin}, isHit},
    {"GetRayTCurrent", "float()", {Op::HitRead, HitProperty::RayTCurrent}, isHit},
    {"GetWorldRayOrigin", "float<3>()", {Op::HitRead, HitProperty::WorldRayOrigin}, isHit},
    {"GetWorldRayDirection", "float<3>()", {Op::HitRead, HitProperty::WorldRayDirection}, isHit},
    {"GetObjectRayOrigin", "float<3>()", {Op::HitRead, HitProperty::ObjectRayOrigin}, isHit},
    {"GetObjectRayDirection", "float<3>()", {Op::HitRead, HitProperty::ObjectRayDirection}, isHit},
    {"GetGeometryIndex", "uint()", {Op::HitRead, HitProperty::GeometryIndex}, isHit},
    {"GetInstanceIndex", "uint()", {Op::HitRead, HitProperty::InstanceIndex}, isHit},
    {"GetInstanceID", "uint()", {Op::HitRead, HitProperty::InstanceID}, isHit},
    {"GetPrimitiveIndex", "uint()", {Op::HitRead, HitProperty::PrimitiveIndex}, isHit},
    {"GetHitKind", "uint()", {Op::HitRead, HitProperty::HitKind}, isHit},
    {"GetShaderTableIndex", "uint()", {Op::HitRead, HitProperty::ShaderTableIndex}, isHit},
    {"GetObjectToWorld3x4", "float<3,4>()", {Op::HitRead, HitProperty::ObjectToWorld}, isHit},
    {"GetObjectToWorld4x3", "float<4,3>()", {emitTransposed, Op::HitRead, HitProperty::ObjectToWorld}, isHit},
    {"GetWorldToObject3x4", "float<3,4>()", {Op::HitRead, HitProperty::WorldToObject}, isHit},
    {"GetWorldToObject4x3", "float<4,3>()", {emitTransposed, Op::HitRead, HitProperty::WorldToObject}, isHit},
    {"GetAttributes", "void(out struct)", {emitWithPayload, Op::HitAttributes}, isHit, checkPayload},
    {"SetShaderTableIndex", "void(uint)", {emitWithRecord, Op::HitWithRecord}, isHit, checkChangeable},
    {"LoadLocalRootTableConstant", "uint(uint)", Op::HitRootConstant, isHit, checkRootOffset},
};

} // namespace

constexpr Table HitObjectIntrinsics = Rows;

} // namespace hlslc::intrinsics
