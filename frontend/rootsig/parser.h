// The root signature language. What is returned has passed `ir::validate`.
#pragma once

#include "ir/core/root_signature.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hlslc::rootsig {

struct Error {
  uint32_t offset; ///< Of the offending token, in bytes from the start of the text.
  std::string message;
};

enum class Scope : uint8_t {
  Global,
  Local,      ///< Of a LocalRootSignature subobject; it has `RootFlags::LocalRootSignature` set.
  Standalone, ///< A global one that goes straight into a container, with no shader.
};

/// Returns nothing if it added to `errors`.
std::optional<ir::RootSignature> parse(std::string_view text, ir::RootSignatureVersion version, Scope scope,
                                       std::vector<Error> &errors);

/// Parses one parameter or static sampler and appends it. If it is wrong, or clashes with what `signature`
/// holds, this adds to `errors`, leaves `signature` as it was and returns false.
bool appendParameter(std::string_view text, ir::RootSignature &signature, std::vector<Error> &errors);

} // namespace hlslc::rootsig
