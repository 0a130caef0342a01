// SPV_KHR_cooperative_matrix: matrices whose components are spread over the lanes of a scope.
#pragma once

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need SPIR-V 1.6; use -fspv-target-env=vulkan1.3"
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace khr {

template <typename M, typename T> [[vk::ext_instruction(/* OpMatrixTimesScalar */ 143)]] M __scale(M matrix, T factor);
template <typename A, typename B, typename C>
[[vk::ext_instruction(/* OpCooperativeMatrixMulAddKHR */ 4459)]]
C __multiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

template <typename P, typename M>
[[vk::ext_instruction(/* OpAccessChain */ 65)]] P __component([[vk::ext_reference]] M matrix, uint index);
template <typename T, typename P> [[vk::ext_instruction(/* OpStore */ 62)]] void __write(P pointer, T value);

// Moves a matrix of type M to and from memory. Its first element is given by reference, or by a pointer. With a scope,
// the access is one that other lanes of that scope see.
template <typename M> struct __Memory {
  enum { Load = /* OpCooperativeMatrixLoadKHR */ 4457, Store = /* OpCooperativeMatrixStoreKHR */ 4458 };

  template <typename E> [[vk::ext_instruction(Load)]]
  static M read([[vk::ext_reference]] E first, uint layout, uint stride, [[vk::ext_literal]] uint access);
  template <typename E> [[vk::ext_instruction(Load)]]
  static M read([[vk::ext_reference]] E first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
  template <typename P> [[vk::ext_instruction(Load)]]
  static M readThrough(P first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

  template <typename E> [[vk::ext_instruction(Store)]]
  static void write([[vk::ext_reference]] E first, M value, uint layout, uint stride, [[vk::ext_literal]] uint access);
  template <typename E> [[vk::ext_instruction(Store)]]
  static void write([[vk::ext_reference]] E first, M value, uint layout, uint stride, [[vk::ext_literal]] uint access,
                    uint scope);
  template <typename P> [[vk::ext_instruction(Store)]]
  static void writeThrough(P first, M value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
};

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
  using __Io = __Memory<SpirvMatrixType>;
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

  static CooperativeMatrix Splat(T component) {
    return __of(util::__instruction</* OpCompositeConstruct */ 80, SpirvMatrixType>(component));
  }

  // The components that this lane holds.
  static uint GetLength() {
    SpirvMatrixType any;
    return util::__instruction</* OpCooperativeMatrixLengthKHR */ 4460, uint>(any);
  }
  T Get(uint index) { return util::__instruction</* OpLoad */ 61, T>(__component<__ComponentPointer>(_matrix, index)); }
  void Set(T value, uint index) { __write(__component<__ComponentPointer>(_matrix, index), value); }

  // Componentwise arithmetic.
  CooperativeMatrix negate() { return __of(__Arithmetic::Negate(_matrix)); }
  CooperativeMatrix operator+(CooperativeMatrix other) { return __of(__Arithmetic::Add(_matrix, other._matrix)); }
  CooperativeMatrix operator-(CooperativeMatrix other) { return __of(__Arithmetic::Sub(_matrix, other._matrix)); }
  CooperativeMatrix operator*(CooperativeMatrix other) { return __of(__Arithmetic::Mul(_matrix, other._matrix)); }
  CooperativeMatrix operator/(CooperativeMatrix other) { return __of(__Arithmetic::Div(_matrix, other._matrix)); }
  CooperativeMatrix operator*(T factor) { return __of(__scale(_matrix, factor)); }

  template <uint operands, typename A, typename B> CooperativeMatrix __plusProduct(A a, B b) {
    // The low four bits say that a, b, this matrix and the result are signed.
    return __of(__multiplyAdd(a._matrix, b._matrix, _matrix, operands | (hasSignedIntegerComponentType ? 15 : 0)));
  }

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
    return __of(__Io::readThrough(first, layout, stride, access | __visible, ScopeWorkgroup));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(StructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__Io::read(buffer[first], layout, stride, access));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix Load(RWStructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__Io::read(buffer[first], layout, stride, access));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    return __of(__Io::read(buffer[first], layout, stride, access | __visible, ScopeQueueFamily));
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void Store(WorkgroupSpirvPointer<E> first, uint stride) {
    __Io::writeThrough(first, _matrix, layout, stride, access | __available, ScopeWorkgroup);
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void Store(RWStructuredBuffer<E> buffer, uint first, uint stride) {
    __Io::write(buffer[first], _matrix, layout, stride, access);
  }
  template <uint access, CooperativeMatrixLayout layout, typename E>
  void CoherentStore(globallycoherent RWStructuredBuffer<E> buffer, uint first, uint stride) {
    __Io::write(buffer[first], _matrix, layout, stride, access | __available, ScopeQueueFamily);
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

// a * b + c.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns>
cooperativeMatrixMultiplyAdd(CooperativeMatrixA<T, scope, rows, inner> a, CooperativeMatrixB<T, scope, inner, columns> b,
                             CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
  return c.template __plusProduct<CooperativeMatrixOperandsMaskNone>(a, b);
}

// The same, with a sum that stops at the ends of T's range.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns>
cooperativeMatrixSaturatingMultiplyAdd(CooperativeMatrixA<T, scope, rows, inner> a,
                                       CooperativeMatrixB<T, scope, inner, columns> b,
                                       CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
  return c.template __plusProduct<CooperativeMatrixOperandsSaturatingAccumulationKHRMask>(a, b);
}

} // namespace khr
} // namespace vk
