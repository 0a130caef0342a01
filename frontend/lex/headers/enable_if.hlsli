#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {

/// Has the member `type` only if the condition holds.
template <bool Condition, typename T> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };

} // namespace hlsl

#endif
