#include "runtime-tests/interpreter/rays/traversal.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

namespace hlslc::runtime::interpreter {
namespace {

Point pointAt(const float *coordinates) { return {coordinates[0], coordinates[1], coordinates[2]}; }
Point difference(Point a, Point b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double dot(Point a, Point b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point cross(Point a, Point b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// `w` is 1 for a position, and 0 for a direction.
Point apply(const Transform &transform, Point point, double w) {
  Point result;
  for (size_t row = 0; row < 3; ++row)
    result[row] = dot(pointAt(&transform[row * 4]), point) + transform[row * 4 + 3] * w;
  return result;
}

bool meetsTriangle(const Ray &ray, const float *corners, Hit &hit) {
  const Point first = pointAt(corners), toSecond = difference(pointAt(corners + 3), first),
              toThird = difference(pointAt(corners + 6), first), fromFirst = difference(hit.origin, first);
  const Point normal = cross(toSecond, toThird), swept = cross(fromFirst, hit.direction);
  const double facing = -dot(hit.direction, normal);
  const double u = dot(toThird, swept) / facing, v = -dot(toSecond, swept) / facing;
  hit.t = dot(fromFirst, normal) / facing;
  hit.barycentrics = {static_cast<float>(u), static_cast<float>(v)};
  hit.isFrontFace = (facing > 0) != ((hit.instance->flags & FrontIsCounterClockwise) != 0);
  const bool isCulled =
      !(hit.instance->flags & NeverCull) && (ray.flags & (hit.isFrontFace ? CullFrontFaces : CullBackFaces));
  return !isCulled && u >= 0 && v >= 0 && u + v <= 1 && hit.t > ray.tMin;
}

bool meetsBox(const Ray &ray, const float *corners, Hit &hit) {
  double enter = ray.tMin, leave = ray.tMax;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double low = corners[axis] - hit.origin[axis], high = corners[axis + 3] - hit.origin[axis],
                 speed = hit.direction[axis];
    if (speed == 0 && (low > 0 || high < 0))
      return false;
    if (speed != 0) {
      enter = std::max(enter, std::min(low / speed, high / speed));
      leave = std::min(leave, std::max(low / speed, high / speed));
    }
  }
  hit.t = enter;
  return enter <= leave;
}

bool isOpaque(const Ray &ray, const Instance &instance, bool isOfItself) {
  if (ray.flags & (RayForceOpaque | RayForceNonOpaque))
    return ray.flags & RayForceOpaque;
  return instance.flags & (ForceOpaque | ForceNonOpaque) ? instance.flags & ForceOpaque : isOfItself;
}

/// A micromap takes the place of the geometry's own flag.
Opacity opacityOf(const Ray &ray, const Geometry &geometry, uint32_t primitive) {
  if (geometry.micromaps.empty())
    return geometry.isOpaque ? Opacity::Opaque : Opacity::UnknownOpaque;
  const Opacity state = geometry.micromaps[primitive];
  if (!(ray.flags & ForceTwoStates))
    return state;
  return state == Opacity::Opaque || state == Opacity::UnknownOpaque ? Opacity::Opaque : Opacity::Transparent;
}

} // namespace

Transform inverse(const Transform &transform) {
  const Point rows[] = {pointAt(&transform[0]), pointAt(&transform[4]), pointAt(&transform[8])};
  const double determinant = dot(rows[0], cross(rows[1], rows[2]));
  Transform result{};
  for (size_t column = 0; column < 3; ++column)
    for (size_t row = 0; row < 3; ++row)
      result[row * 4 + column] = cross(rows[(column + 1) % 3], rows[(column + 2) % 3])[row] / determinant;
  const Point shift = apply(result, {transform[3], transform[7], transform[11]}, 0);
  for (size_t row = 0; row < 3; ++row)
    result[row * 4 + 3] = -shift[row];
  return result;
}

void Traversal::start(const std::vector<Instance> &scene, const Ray &given) {
  const uint32_t flags = fixedFlags;
  const bool allows = allowsMicromaps;
  *this = {};
  allowsMicromaps = allows;
  ray = given;
  ray.flags |= fixedFlags = flags;
  for (auto [index, instance] : llvm::enumerate(scene)) {
    if (!(instance.mask & ray.mask & 0xff) || (ray.flags & (instance.holdsBoxes ? SkipBoxes : SkipTriangles)))
      continue;
    const Transform toObject = inverse(instance.transform);
    Hit hit{&instance, static_cast<uint32_t>(index),   0,
            0,         apply(toObject, ray.origin, 1), apply(toObject, ray.direction, 0)};
    const size_t stride = instance.holdsBoxes ? 6 : 9;
    for (; hit.geometry < instance.geometries.size(); ++hit.geometry) {
      const Geometry &geometry = instance.geometries[hit.geometry];
      for (hit.primitive = 0; hit.primitive < geometry.coordinates.size() / stride; ++hit.primitive) {
        const Opacity opacity = opacityOf(ray, geometry, hit.primitive);
        hit.isOpaque = isOpaque(ray, instance, opacity == Opacity::Opaque);
        if (opacity != Opacity::Transparent && !(ray.flags & (hit.isOpaque ? CullOpaque : CullNonOpaque)) &&
            (instance.holdsBoxes ? meetsBox
                                 : meetsTriangle)(ray, &geometry.coordinates[hit.primitive * stride], hit))
          remaining.push_back(hit);
      }
    }
  }
  std::reverse(remaining.begin(), remaining.end());
}

bool Traversal::advance() {
  for (candidate.reset(); !candidate && !hasEnded && !remaining.empty(); remaining.pop_back())
    if (const Hit &next = remaining.back();
        next.t < tCurrent() || (next.instance->holdsBoxes && next.t == tCurrent()))
      candidate = next;
  return candidate.has_value();
}

void Traversal::commit(float t) {
  committed = candidate;
  committed->t = t;
  hasEnded |= (ray.flags & AcceptFirstHit) != 0;
}

} // namespace hlslc::runtime::interpreter
