#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {

template <bool Value> struct __answer { static const bool value = Value; };

template <typename A, typename B> struct is_same : __answer<false> {};
template <typename A> struct is_same<A, A> : __answer<true> {};

template <typename T> struct is_vector : __answer<false> {};
template <typename T, int Size> struct is_vector<vector<T, Size> > : __answer<true> {};

/// A vector's component type, or any other type itself.
template <typename T> struct strip_vector_type { using type = T; };
template <typename T, int Size> struct strip_vector_type<vector<T, Size> > { using type = T; };

template <typename T, typename A, typename B, typename C>
struct __is_one_of : __answer<is_same<T, A>::value || is_same<T, B>::value || is_same<T, C>::value> {};

#ifdef __HLSL_ENABLE_16_BIT
template <typename T> struct __is_signed_integer : __is_one_of<T, int16_t, int, int64_t> {};
template <typename T> struct __is_unsigned_integer : __is_one_of<T, uint16_t, uint, uint64_t> {};
#else
template <typename T> struct __is_signed_integer : __is_one_of<T, int, int, int64_t> {};
template <typename T> struct __is_unsigned_integer : __is_one_of<T, uint, uint, uint64_t> {};
#endif
template <typename T> struct __is_float : __is_one_of<T, half, float, double> {};

template <typename T> struct is_signed : __answer<!__is_unsigned_integer<T>::value> {};

template <typename T>
struct is_arithmetic
    : __answer<__is_signed_integer<T>::value || __is_unsigned_integer<T>::value || __is_float<T>::value> {};

/// An arithmetic scalar, or a vector of them.
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};

} // namespace hlsl

#endif
