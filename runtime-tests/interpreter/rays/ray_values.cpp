#include "runtime-tests/interpreter/rays/ray_values.h"

#include "runtime-tests/interpreter/view.h"

namespace hlslc::runtime::interpreter {

Cell readRayValue(const Call &call, RayValue value, const Traversal &traversal,
                  const std::optional<Hit> &hit) {
  const auto real = [&](double number) { return Cell{floatBits(call.inst.type, number)}; };
  const auto pick = [&](const auto &vector) {
    return real(vector[call.arguments.back().bits % vector.size()]);
  };
  const auto entry = [&](const Transform &matrix) {
    return real(matrix[call.u32(call.arguments.size() - 2) % 3 * 4 + call.arguments.back().bits % 4]);
  };
  const Ray &ray = traversal.ray;
  const bool isTriangle = hit && !hit->instance->holdsBoxes;
  switch (value) {
  case RayValue::Flags: return {ray.flags};
  case RayValue::Origin: return pick(ray.origin);
  case RayValue::Direction: return pick(ray.direction);
  case RayValue::TMin: return real(ray.tMin);
  case RayValue::T: return real(hit ? hit->t : traversal.tCurrent());
  case RayValue::InstanceIndex: return hit ? Cell{hit->instanceIndex} : UndefinedCell;
  case RayValue::InstanceId: return hit ? Cell{hit->instance->id} : UndefinedCell;
  case RayValue::FirstHitGroup: return hit ? Cell{hit->instance->firstHitGroup} : UndefinedCell;
  case RayValue::GeometryIndex: return hit ? Cell{hit->geometry} : UndefinedCell;
  case RayValue::PrimitiveIndex: return hit ? Cell{hit->primitive} : UndefinedCell;
  case RayValue::ObjectOrigin: return hit ? pick(hit->origin) : UndefinedCell;
  case RayValue::ObjectDirection: return hit ? pick(hit->direction) : UndefinedCell;
  case RayValue::ObjectToWorld: return hit ? entry(hit->instance->transform) : UndefinedCell;
  case RayValue::WorldToObject: return hit ? entry(inverse(hit->instance->transform)) : UndefinedCell;
  case RayValue::Barycentrics: return isTriangle ? pick(hit->barycentrics) : UndefinedCell;
  case RayValue::IsFrontFace: return isTriangle ? Cell{hit->isFrontFace} : UndefinedCell;
  case RayValue::IsNonOpaque: break;
  }
  return hit ? Cell{!hit->isOpaque} : UndefinedCell;
}

Ray rayAt(const Call &call, unsigned description, uint32_t flags, uint32_t mask) {
  const auto point = [&](unsigned index) {
    return Point{call.real(index), call.real(index + 1), call.real(index + 2)};
  };
  return {point(description),
          point(description + 4),
          asFloat(call.bits(description + 3)),
          asFloat(call.bits(description + 7)),
          flags,
          mask};
}

void startRay(const Call &call, unsigned first, unsigned description, Traversal &traversal) {
  const std::optional<View> view = View::of(call, first);
  if (!view)
    return;
  for (const Instance &instance : view->resource.scene)
    for (const Geometry &geometry : instance.geometries)
      if (!geometry.micromaps.empty() && !traversal.allowsMicromaps)
        return call.trap("the scene has opacity micromaps, which neither the query nor the pipeline allows");
  traversal.start(view->resource.scene, rayAt(call, description, call.u32(first + 1), call.u32(first + 2)));
}

} // namespace hlslc::runtime::interpreter
