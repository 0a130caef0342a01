// What a type can be. Everything else that grows with the input is bounded by the compile's `Meter`.
#pragma once

#include <cstdint>

namespace hlslc::sema {

/// Arrays, structs and template arguments inside one another.
constexpr unsigned MaxTypeDepth = 256;
/// The scalars and objects that one type flattens to.
constexpr uint64_t MaxTypeLeaves = uint64_t(1) << 24;
/// The members of one struct, at every depth, that have no leaves.
constexpr unsigned MaxEmptyMembers = 4096;

} // namespace hlslc::sema
