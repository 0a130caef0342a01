#include "runtime-tests/interpreter/rays/hit_object.h"

#include "runtime-tests/interpreter/rays/ray_values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace hlslc::runtime::interpreter {

using dxil::Op;

HitObject HitObject::withRecord(uint32_t index) const {
  HitObject copy = *this;
  if (!isNop)
    copy.record = index & (isHit() ? 0xfffffff : 0xffff);
  return copy;
}

Memory HitObject::attributes(size_t size) const {
  Memory memory(size);
  if (isHit())
    memory.copy(0, report.attributes);
  else
    llvm::fill(memory.undefined, 0);
  return memory;
}

Cell HitObject::read(const Call &call) const {
  // Without a hit, object space is world space, and every index is zero.
  const Instance untransformed;
  const Ray &ray = traversal.ray;
  const Hit hit = traversal.committed.value_or(
      Hit{.instance = &untransformed, .origin = ray.origin, .direction = ray.direction, .t = ray.tMax});
  const auto value = [&](RayValue which) { return readRayValue(call, which, traversal, hit); };
  switch (call.op) {
  case Op::HitObjectIsMiss: return {!isNop && !isHit()};
  case Op::HitObjectIsHit: return {isHit()};
  case Op::HitObjectIsNop: return {isNop};
  case Op::HitObjectRayFlags: return value(RayValue::Flags);
  case Op::HitObjectRayTMin: return value(RayValue::TMin);
  case Op::HitObjectRayTCurrent: return value(RayValue::T);
  case Op::HitObjectWorldRayOrigin: return value(RayValue::Origin);
  case Op::HitObjectWorldRayDirection: return value(RayValue::Direction);
  case Op::HitObjectObjectRayOrigin: return value(RayValue::ObjectOrigin);
  case Op::HitObjectObjectRayDirection: return value(RayValue::ObjectDirection);
  case Op::HitObjectObjectToWorld3x4: return value(RayValue::ObjectToWorld);
  case Op::HitObjectWorldToObject3x4: return value(RayValue::WorldToObject);
  case Op::HitObjectGeometryIndex: return value(RayValue::GeometryIndex);
  case Op::HitObjectInstanceIndex: return value(RayValue::InstanceIndex);
  case Op::HitObjectInstanceID: return value(RayValue::InstanceId);
  case Op::HitObjectPrimitiveIndex: return value(RayValue::PrimitiveIndex);
  case Op::HitObjectHitKind: return {report.kind};
  case Op::HitObjectShaderTableIndex: return {record.value_or(0)};
  default: call.trap("the interpreter does not have this operation"); return UndefinedCell;
  }
}

Cell rootConstant(const ShaderRecord &record, uint32_t offset) {
  return uint64_t{offset} + 4 > record.constants.size()
             ? UndefinedCell
             : Cell{llvm::support::endian::read32le(&record.constants[offset])};
}

} // namespace hlslc::runtime::interpreter
