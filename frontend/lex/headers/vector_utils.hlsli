#pragma once
#if __HLSL_VERSION >= 2021

// Nothing here needs it, but programs that include only this header use it.
#include <enable_if>

namespace hlsl {

/// The components from `First` to `Last`, as one component in front of a shorter span.
template <typename T, int First, int Last> struct __span {
  using Result = vector<T, Last - First + 1>;
  template <typename V> static Result of(V source) {
    return Result(source[First], __span<T, First + 1, Last>::of(source));
  }
};
template <typename T, int Only> struct __span<T, Only, Only> {
  template <typename V> static vector<T, 1> of(V source) { return source[Only]; }
};

/// `slice<1, 2>(v)` is `v.yz`.
template <int First, int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> source) {
  _Static_assert(First >= 0 && First + Count <= Size, "the slice reaches outside its vector");
  return __span<T, First, First + Count - 1>::of(source);
}

/// `slice<3>(v)` is `v.xyz`.
template <int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> source) {
  return (vector<T, Count>)source;
}

} // namespace hlsl

#endif
