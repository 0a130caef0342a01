#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {

template <typename T> struct __names { using type = T; };

/// `enable_if<condition, T>::type` is T. A false condition withdraws the name, and with it any overload or
/// specialisation that asks for it.
template <bool Condition, typename T> struct enable_if : __names<T> {};
template <typename T> struct enable_if<false, T> {};

} // namespace hlsl

#endif
