// What the tables of ray tracing and of hit objects share.
#pragma once

#include "frontend/intrinsics/table.h"

namespace hlslc::intrinsics {

constexpr uint32_t ForceTwoStateMicromaps = 0x400;
constexpr const char *NeedsMicromaps =
    "a query that forces two-state micromaps must allow micromaps; give RayQuery "
    "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS as its second argument";

/// The last argument travels between shaders.
bool checkPayload(const Candidate &candidate);

/// Emits the row's op, with a RayDesc spread into its four members.
ir::Value *emitWithRay(const Site &site);
/// The same for an op whose last operand the IR wants in a variable of its own. Any other is copied there
/// and, if it is an output, back.
ir::Value *emitWithPayload(const Site &site);
/// The transpose of the float3x4 that the row's op gives.
ir::Value *emitTransposed(const Site &site);

} // namespace hlslc::intrinsics
