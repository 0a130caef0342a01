// Arithmetic and conversions on values of inline SPIR-V types. The opcode is worked out, as a constant, from what
// the components are.
#pragma once

#include <type_traits>

namespace vk {
namespace util {

template <uint Opcode, typename Result, typename T> [[vk::ext_instruction(Opcode)]] Result __instruction(T operand);
template <uint Opcode, typename T> [[vk::ext_instruction(Opcode)]] T __instruction(T left, T right);

/// SPIR-V numbers the variants of an instruction in a row: unsigned, signed, float.
enum __Number { __Unsigned, __Signed, __Float };
template <typename T> struct __NumberOf {
  static const uint value = hlsl::__is_float<T>::value ? __Float : hlsl::is_signed<T>::value ? __Signed : __Unsigned;
};

template <typename Component> struct ArithmeticSelector {
  static const uint __number = __NumberOf<Component>::value;
  /// Where the sign makes no difference, the float variant comes right after the integer one.
  static const uint __forFloat = __number == __Float;

  template <typename T> static T Negate(T a) { return __instruction</* OpSNegate */ 126 + __forFloat, T>(a); }
  template <typename T> static T Add(T a, T b) { return __instruction</* OpIAdd */ 128 + __forFloat>(a, b); }
  template <typename T> static T Sub(T a, T b) { return __instruction</* OpISub */ 130 + __forFloat>(a, b); }
  template <typename T> static T Mul(T a, T b) { return __instruction</* OpIMul */ 132 + __forFloat>(a, b); }
  template <typename T> static T Div(T a, T b) { return __instruction</* OpUDiv */ 134 + __number>(a, b); }
};

template <typename FromComponent, typename ToComponent> struct ConversionSelector {
  static const uint __from = __NumberOf<FromComponent>::value, __to = __NumberOf<ToComponent>::value;
  static const bool __keepsBits =
      (__from == __Float) == (__to == __Float) && sizeof(FromComponent) == sizeof(ToComponent);
  // OpUConvert must give an unsigned type, so no one instruction zero-extends to a signed type. As in DXC, that
  // conversion sign-extends; convert to the unsigned type first.
  static const uint __opcode = __keepsBits ? (__from == __to ? /* OpCopyObject */ 83 : /* OpBitcast */ 124)
                               : (__from == __Float) == (__to == __Float)
                                   ? /* OpUConvert */ 113 + (__from > __to ? __from : __to)
                               : __from == __Float ? /* OpConvertFToU */ 109 + __to
                                                   : /* OpConvertUToF */ 112 - __from;

  template <typename To, typename From> static To Convert(From value) { return __instruction<__opcode, To>(value); }
};

} // namespace util
} // namespace vk
