// SPV_KHR_cooperative_matrix: matrices whose components are spread over the lanes of a scope.
#pragma once

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need SPIR-V 1.6; use -fspv-target-env=vulkan1.3"
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace khr {

template <typename M, typename T> [[vk::ext_instruction(/* OpCompositeConstruct */ 80)]] M __splat(T component);
template <typename M, typename T> [[vk::ext_instruction(/* OpMatrixTimesScalar */ 143)]] M __scale(M matrix, T factor);
template <typename M> [[vk::ext_instruction(/* OpCooperativeMatrixLengthKHR */ 4460)]] uint __length(M ofThisType);
template <typename A, typename B, typename C>
[[vk::ext_instruction(/* OpCooperativeMatrixMulAddKHR */ 4459)]]
C __multiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

template <typename P, typename M>
[[vk::ext_instruction(/* OpAccessChain */ 65)]] P __component([[vk::ext_reference]] M matrix, uint index);
template <typename T, typename P> [[vk::ext_instruction(/* OpLoad */ 61)]] T __read(P pointer);
template <typename T, typename P> [[vk::ext_instruction(/* OpStore */ 62)]] void __write(P pointer, T value);

// OpCooperativeMatrixLoadKHR and OpCooperativeMatrixStoreKHR. An access that makes memory visible or available also
// names a scope.
#define __HLSLC_ACCESS(suffix, Pointer, ...) \
  template <typename M, typename P> [[vk::ext_instruction(4457)]] \
  M __load##suffix(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access __VA_ARGS__); \
  template <typename M, typename P> [[vk::ext_instruction(4458)]] \
  void __store##suffix(Pointer first, M matrix, uint layout, uint stride, [[vk::ext_literal]] uint access __VA_ARGS__);
__HLSLC_ACCESS(Plain, [[vk::ext_reference]] P, )
__HLSLC_ACCESS(Coherent, [[vk::ext_reference]] P, , uint scope)
__HLSLC_ACCESS(Shared, P, , uint scope)
#undef __HLSLC_ACCESS

// Unsigned components reach a signed type through its unsigned twin, so that they are zero-extended.
template <bool fromUnsigned, typename To> struct __Widened { using type = To; };
template <> struct __Widened<true, int> { using type = uint; };
template <> struct __Widened<true, int64_t> { using type = uint64_t; };

static const uint __visible = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint __available = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

template <typename T, Scope scope, uint rows, uint columns, CooperativeMatrixUse use> struct CooperativeMatrix {
  using SpirvMatrixType = SpirvOpaqueType</* OpTypeCooperativeMatrixKHR */ 4456, T, integral_constant<uint, scope>,
                                          integral_constant<uint, rows>, integral_constant<uint, columns>,
                                          integral_constant<uint, use> >;
  using __Arithmetic = util::ArithmeticSelector<T>;
  using __ComponentPointer = __Pointer</* Function */ 7, T>;
  static const bool hasSignedIntegerComponentType = hlsl::__is_signed_integer<T>::value;

  [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
  [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022)]]
  [[vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
  SpirvMatrixType _matrix;

  static CooperativeMatrix __of(SpirvMatrixType value) {
    CooperativeMatrix wrapped;
    wrapped._matrix = value;
    return wrapped;
  }

  static CooperativeMatrix Splat(T component) { return __of(__splat<SpirvMatrixType>(component)); }

  // The components that this lane holds.
  static uint GetLength() {
    SpirvMatrixType any;
    return __length(any);
  }
  T Get(uint index) { return __read<T>(__component<__ComponentPointer>(_matrix, index)); }
  void Set(T value, uint index) { __write(__component<__ComponentPointer>(_matrix, index), value); }

  // Componentwise arithmetic.
  CooperativeMatrix negate() { return __of(__Arithmetic::Negate(_matrix)); }
  CooperativeMatrix operator+(CooperativeMatrix other) { return __of(__Arithmetic::Add(_matrix, other._matrix)); }
  CooperativeMatrix operator-(CooperativeMatrix other) { return __of(__Arithmetic::Sub(_matrix, other._matrix)); }
  CooperativeMatrix operator*(CooperativeMatrix other) { return __of(__Arithmetic::Mul(_matrix, other._matrix)); }
  CooperativeMatrix operator/(CooperativeMatrix other) { return __of(__Arithmetic::Div(_matrix, other._matrix)); }
  CooperativeMatrix operator*(T factor) { return __of(__scale(_matrix, factor)); }

  template <typename U> CooperativeMatrix<U, scope, rows, columns, use> cast() {
    using Step = typename __Widened<hlsl::__is_unsigned_integer<T>::value, U>::type;
    return __convert<Step>().template __convert<U>();
  }
  template <typename U> CooperativeMatrix<U, scope, rows, columns, use> __convert() {
    using Result = CooperativeMatrix<U, scope, rows, columns, use>;
    return Result::__of(util::ConversionSelector<T, U>::template Convert<typename Result::SpirvMatrixType>(_matrix));
  }

  // `stride` counts the elements from one row or column to the next, and `access` is a MemoryAccessMask.
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(WorkgroupSpirvPointer<E> first, uint stride) {
    return __of(__loadShared<SpirvMatrixType>(first, layout, stride, access | __visible, ScopeWorkgroup));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(StructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__loadPlain<SpirvMatrixType>(buffer[first], layout, stride, access));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(RWStructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__loadPlain<SpirvMatrixType>(buffer[first], layout, stride, access));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__loadCoherent<SpirvMatrixType>(buffer[first], layout, stride, access | __visible, ScopeQueueFamily));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void Store(WorkgroupSpirvPointer<E> first, uint stride) {
    __storeShared(first, _matrix, layout, stride, access | __available, ScopeWorkgroup);
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void Store(RWStructuredBuffer<E> buffer, uint first, uint stride) {
    __storePlain(buffer[first], _matrix, layout, stride, access);
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void CoherentStore(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    __storeCoherent(buffer[first], _matrix, layout, stride, access | __available, ScopeQueueFamily);
  }

  // The same, with no `access`.
  template <CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(WorkgroupSpirvPointer<E> first, uint stride) {
    return Load<0, layout>(first, stride);
  }
  template <CooperativeMatrixLayout layout, typename Buffer>
  static CooperativeMatrix Load(Buffer buffer, uint first, uint stride) {
    return Load<0, layout>(buffer, first, stride);
  }
  template <CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    return CoherentLoad<0, layout>(buffer, first, stride);
  }
  template <CooperativeMatrixLayout layout, typename E> void Store(WorkgroupSpirvPointer<E> first, uint stride) {
    Store<0, layout>(first, stride);
  }
  template <CooperativeMatrixLayout layout, typename E>
  void Store(RWStructuredBuffer<E> buffer, uint first, uint stride) {
    Store<0, layout>(buffer, first, stride);
  }
  template <CooperativeMatrixLayout layout, typename E>
  void CoherentStore(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    CoherentStore<0, layout>(buffer, first, stride);
  }
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// a * b + c. The low four bits of the operand mask say that a, b, c and the result are signed.
#define __HLSLC_MULTIPLY_ADD(name, mask) \
  template <typename T, Scope scope, uint rows, uint columns, uint inner> \
  CooperativeMatrixAccumulator<T, scope, rows, columns> name(CooperativeMatrixA<T, scope, rows, inner> a, \
                                                             CooperativeMatrixB<T, scope, inner, columns> b, \
                                                             CooperativeMatrixAccumulator<T, scope, rows, columns> c) { \
    c._matrix = __multiplyAdd(a._matrix, b._matrix, c._matrix, (hlsl::__is_signed_integer<T>::value ? 15 : 0) | mask); \
    return c; \
  }
__HLSLC_MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, 0)
__HLSLC_MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
#undef __HLSLC_MULTIPLY_ADD

} // namespace khr
} // namespace vk
