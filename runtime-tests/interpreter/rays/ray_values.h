// The values that ray shaders and ray queries both read, under different operations.
#pragma once

#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

enum class RayValue : uint8_t {
  Flags,
  Origin,
  Direction,
  TMin,
  T,
  InstanceIndex,
  InstanceId,
  FirstHitGroup,
  GeometryIndex,
  PrimitiveIndex,
  ObjectOrigin,
  ObjectDirection,
  ObjectToWorld,
  WorldToObject,
  Barycentrics,
  IsFrontFace,
  IsNonOpaque,
};

/// The call's last arguments pick a component. Without a hit, the values that need one are undefined.
Cell readRayValue(const Call &call, RayValue value, const Traversal &traversal,
                  const std::optional<Hit> &hit);

Ray rayAt(const Call &call, unsigned description, uint32_t flags, uint32_t mask);

/// Starts a ray whose acceleration structure, flags and mask are the arguments from `first` on. Its origin,
/// least distance, direction and greatest distance are those from `description` on.
void startRay(const Call &call, unsigned first, unsigned description, Traversal &traversal);

} // namespace hlslc::runtime::interpreter
