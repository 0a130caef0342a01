// The headers that are built into the compiler.
RWStructuredBuffer<int> Out : register(u0);

//! case type traits
#include <type_traits>
struct Record { int x; };
[numthreads(1, 1, 1)] void main() {
  Out[0] = hlsl::is_same<int, int>::value + 2 * hlsl::is_same<int, uint>::value;
  Out[1] = hlsl::is_arithmetic<half>::value + 2 * hlsl::is_arithmetic<float2>::value + 4 * hlsl::is_arithmetic<bool>::value;
  Out[2] = hlsl::is_signed<float>::value + 2 * hlsl::is_signed<uint64_t>::value;
  Out[3] = hlsl::is_vector<int3>::value + 2 * hlsl::is_vector<int>::value;
  Out[4] = hlsl::is_arithmetic_vector<float2>::value + 2 * hlsl::is_arithmetic_vector<Record>::value;
}
//! u0 int 0 0 0 0 0
//! expect u0 int 1 1 1 1 1

//! case slices
#include <vector_utils>
[numthreads(1, 1, 1)] void main() {
  int4 whole = {Out[0], Out[1], Out[2], Out[3]};
  int2 middle = hlsl::slice<1, 2>(whole);
  Out[0] = middle.x * 10 + middle.y;
  Out[1] = hlsl::slice<3>(whole).z;
}
//! u0 int 1 2 3 4
//! expect u0 int 23 3 3 4

//! case the instruction suits the components
//! only spirv
#include <vk/opcode_selector.h>
[numthreads(1, 1, 1)] void main() {
  int value = Out[0];
  Out[0] = vk::util::ArithmeticSelector<int>::Div(value, 2);
  Out[1] = vk::util::ArithmeticSelector<uint>::Div(uint(value), 0x10000000u);
  float real = vk::util::ConversionSelector<int, float>::Convert<float>(value);
  Out[2] = vk::util::ConversionSelector<float, int>::Convert<int>(vk::util::ArithmeticSelector<float>::Mul(real, 1.5f));
  Out[3] = vk::util::ArithmeticSelector<int>::Negate(value);
}
//! u0 int -8 0 0 0
//! expect u0 int -4 15 -12 8

//! case cooperative matrices
//! only spirv
//! flags -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3
#include <vk/khr/cooperative_matrix.h>
using Accumulator = vk::khr::CooperativeMatrixAccumulator<half, vk::ScopeSubgroup, 8, 8>;
RWStructuredBuffer<half> Cells : register(u1); //! u1 half 1*8 2*56
[numthreads(8, 1, 1)] void main() {
  Accumulator sum = Accumulator::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(Cells, 0, 8);
  sum = vk::khr::cooperativeMatrixMultiplyAdd(vk::khr::CooperativeMatrixA<half, vk::ScopeSubgroup, 8, 8>::Splat(1),
                                              vk::khr::CooperativeMatrixB<half, vk::ScopeSubgroup, 8, 8>::Splat(2), sum);
  sum.Store<vk::CooperativeMatrixLayoutRowMajorKHR>(Cells, 0, 8);
}
//! expect u1 half 17*8 18*56

//! case a slice stays within its vector
#include <vector_utils>
[numthreads(1, 1, 1)] void main() {
  Out[0] = hlsl::slice<2, 2>(int3(1, 2, 3)).x; //! error@* reaches outside
}

//! case enable_if drops an overload
#include <enable_if>
template <typename T> typename hlsl::enable_if<sizeof(T) == 4, int>::type words(T value) { return 1; }
template <typename T> typename hlsl::enable_if<sizeof(T) != 4, int>::type words(T value) { return 2; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = words(1.0f) * 10 + words(int2(0, 0)); //! expect u0 int 12
}
