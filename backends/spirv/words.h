#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <spirv/unified1/spirv.hpp>

#include <cstdint>

namespace hlslc::spirv {

using Id = uint32_t;
using Words = llvm::ArrayRef<uint32_t>;
using WordList = llvm::SmallVector<uint32_t, 8>;

/// SPIR-V versions, as the module header spells them.
enum class Version : uint32_t {
  V1_0 = 0x10000,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
  Never = 0xFFFFFFFF,
};

// The specification's universal limits.
inline constexpr unsigned MaxStructMembers = 16383;
inline constexpr unsigned MaxStructDepth = 255;
inline constexpr unsigned MaxSwitchCases = 16383;
inline constexpr unsigned MaxControlFlowDepth = 1023;

// Enumerants that are newer than the oldest spirv-headers we build with (1.3.239).
inline constexpr auto CapabilityQuadControl = spv::Capability(5087);
inline constexpr auto OpCooperativeMatrixLength = spv::Op(4460);
inline constexpr auto ExecutionModeRequireFullQuads = spv::ExecutionMode(5089);
inline constexpr auto ExecutionModeMaximallyReconverges = spv::ExecutionMode(6023);

} // namespace hlslc::spirv
