#pragma once
#if __HLSL_VERSION >= 2021

// Nothing here needs it, but programs that include only this header use it.
#include <enable_if>

namespace hlsl {

/// A cast fills this from the first components of a vector.
template <typename T, int First, int Count> struct __span {
  T skipped[First];
  vector<T, Count> kept;
};
template <typename T, int Count> struct __span<T, 0, Count> {
  vector<T, Count> kept;
};

/// `slice<1, 2>(v)` is `v.yz`.
template <int First, int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> source) {
  const bool fits = First >= 0 && First + Count <= Size;
  _Static_assert(fits, "the slice reaches outside its vector");
  return ((__span<T, fits ? First : 0, fits ? Count : 1>)source).kept;
}

/// `slice<3>(v)` is `v.xyz`.
template <int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> source) {
  return (vector<T, Count>)source;
}

} // namespace hlsl

#endif
