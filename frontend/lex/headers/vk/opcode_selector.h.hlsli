// Arithmetic and conversions on values of inline SPIR-V types, by the instruction that suits their components.
// Each condition is a constant, so only one instruction remains.
#pragma once

#include <type_traits>

namespace vk {
namespace util {

#define __HLSLC_UNARY(name, opcode) \
  template <typename To, typename From> [[vk::ext_instruction(opcode)]] To __##name(From value);
#define __HLSLC_BINARY(name, opcode) \
  template <typename T> [[vk::ext_instruction(opcode)]] T __##name(T left, T right);
__HLSLC_UNARY(CopyObject, 83)
__HLSLC_UNARY(ConvertFToU, 109)
__HLSLC_UNARY(ConvertFToS, 110)
__HLSLC_UNARY(ConvertSToF, 111)
__HLSLC_UNARY(ConvertUToF, 112)
__HLSLC_UNARY(UConvert, 113)
__HLSLC_UNARY(SConvert, 114)
__HLSLC_UNARY(FConvert, 115)
__HLSLC_UNARY(Bitcast, 124)
__HLSLC_UNARY(SNegate, 126)
__HLSLC_UNARY(FNegate, 127)
__HLSLC_BINARY(IAdd, 128)
__HLSLC_BINARY(FAdd, 129)
__HLSLC_BINARY(ISub, 130)
__HLSLC_BINARY(FSub, 131)
__HLSLC_BINARY(IMul, 132)
__HLSLC_BINARY(FMul, 133)
__HLSLC_BINARY(UDiv, 134)
__HLSLC_BINARY(SDiv, 135)
__HLSLC_BINARY(FDiv, 136)
#undef __HLSLC_UNARY
#undef __HLSLC_BINARY

template <typename Component> struct ArithmeticSelector {
  static const bool isFloat = hlsl::__is_float<Component>::value;

  template <typename T> static T Negate(T a) {
    if (isFloat)
      return __FNegate<T>(a);
    return __SNegate<T>(a);
  }
  template <typename T> static T Add(T a, T b) {
    if (isFloat)
      return __FAdd(a, b);
    return __IAdd(a, b);
  }
  template <typename T> static T Sub(T a, T b) {
    if (isFloat)
      return __FSub(a, b);
    return __ISub(a, b);
  }
  template <typename T> static T Mul(T a, T b) {
    if (isFloat)
      return __FMul(a, b);
    return __IMul(a, b);
  }
  template <typename T> static T Div(T a, T b) {
    if (isFloat)
      return __FDiv(a, b);
    if (hlsl::is_signed<Component>::value)
      return __SDiv(a, b);
    return __UDiv(a, b);
  }
};

template <typename FromComponent, typename ToComponent> struct ConversionSelector {
  template <typename To, typename From> static To Convert(From value) {
    const bool fromFloat = hlsl::__is_float<FromComponent>::value;
    const bool toFloat = hlsl::__is_float<ToComponent>::value;
    const bool fromSigned = hlsl::is_signed<FromComponent>::value;
    const bool toSigned = hlsl::is_signed<ToComponent>::value;
    if (fromFloat == toFloat && sizeof(FromComponent) == sizeof(ToComponent)) {
      if (fromSigned == toSigned)
        return __CopyObject<To>(value);
      return __Bitcast<To>(value);
    }
    if (fromFloat && toFloat)
      return __FConvert<To>(value);
    if (fromFloat && toSigned)
      return __ConvertFToS<To>(value);
    if (fromFloat)
      return __ConvertFToU<To>(value);
    if (toFloat && fromSigned)
      return __ConvertSToF<To>(value);
    if (toFloat)
      return __ConvertUToF<To>(value);
    // OpUConvert must give an unsigned type, so no one instruction zero-extends to a signed type. As in DXC, that
    // conversion sign-extends; convert to the unsigned type first.
    if (fromSigned || toSigned)
      return __SConvert<To>(value);
    return __UConvert<To>(value);
  }
};

} // namespace util
} // namespace vk
