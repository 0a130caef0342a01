#pragma once
#if __HLSL_VERSION >= 2021

#include <enable_if>

namespace hlsl {

/// `Count` components of `whole`, from the component `First` on.
template <int First, int Count, typename T, int Size>
typename enable_if<(First + Count <= Size), vector<T, Count> >::type slice(vector<T, Size> whole) {
  vector<T, Count> part;
  [unroll] for (int i = 0; i != Count; ++i)
    part[i] = whole[First + i];
  return part;
}

/// The first `Count` components.
template <int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> whole) {
  return slice<0, Count>(whole);
}

} // namespace hlsl

#endif
