// Functions of their arguments alone: arithmetic, geometry, bits and conversions.
#include "frontend/ast/constant.h"
#include "frontend/intrinsics/table.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace hlslc::intrinsics {
namespace {

using ir::Op;
using ir::ScalarKind;
using ir::Value;

Value *scaled(const Site &site, Value *value, double factor) {
  return site.builder.mul(value, site.constant(value, factor));
}

Value *emitDegrees(const Site &site) { return scaled(site, site[0], 180 / std::numbers::pi); }
Value *emitRadians(const Site &site) { return scaled(site, site[0], std::numbers::pi / 180); }
Value *emitLog10(const Site &site) {
  return scaled(site, site.builder.op(Op::Log2, {site[0]}), std::numbers::ln2 / std::numbers::ln10);
}
Value *emitRcp(const Site &site) { return site.builder.div(site.constant(site[0], 1), site[0]); }
Value *emitLdexp(const Site &site) { return site.builder.mul(site.builder.op(Op::Exp2, {site[1]}), site[0]); }
Value *emitAbs(const Site &site) {
  return site.type->isFloat() || site.type->isSigned() ? emitDirectly(site) : site[0];
}
Value *emitBitcast(const Site &site) { return site.builder.bitcast(site[0], site.type->scalar); }
Value *emitTranspose(const Site &site) { return site.builder.transpose(site[0]); }

Value *emitAnyOrAll(const Site &site) {
  Value *truth = site.builder.convert(site[0], ScalarKind::Bool);
  return truth->type->isScalar() ? truth : site.builder.op(site.op, {truth});
}

/// A `mul` with a scalar on one side.
Value *emitScale(const Site &site) {
  auto spread = [&](Value *value) {
    return value->type == site.type ? value : site.builder.splat(site.type, value);
  };
  return site.builder.mul(spread(site[0]), spread(site[1]));
}

Value *emitSinCos(const Site &site) {
  site.give(site[1], site.builder.op(Op::Sin, {site[0]}));
  site.give(site[2], site.builder.op(Op::Cos, {site[0]}));
  return nullptr;
}

Value *emitModf(const Site &site) {
  Value *whole = site.builder.op(Op::Trunc, {site[0]});
  site.give(site[1], whole);
  return site.builder.sub(site[0], whole);
}

/// Replaces the exponent with that of 0.5. The mantissa keeps its sign, as in C, and zero gives zeros.
Value *emitFrexp(const Site &site) {
  ir::Builder &builder = site.builder;
  Value *bits = builder.bitcast(site[0], ScalarKind::I32);
  auto word = [&](uint32_t value) { return site.module.constant(bits->type, value); };
  Value *nonZero = builder.op(Op::NotEqual, {site[0], site.constant(site[0], 0)});
  Value *exponent = builder.op(Op::Shr, {builder.op(Op::And, {bits, word(0x7F800000)}), word(23)});
  site.give(site[1], builder.select(nonZero, builder.sub(exponent, word(126)), word(0)));
  Value *mantissa = builder.op(Op::Or, {builder.op(Op::And, {bits, word(0x807FFFFF)}), word(0x3F000000)});
  return builder.select(nonZero, builder.bitcast(mantissa, ScalarKind::F32), site[0]);
}

/// Before HLSL 2017, a constant whole exponent is multiplied out if that costs no more than `log2` and `exp2`
/// do. That gives a negative base a result, which shaders written for FXC rely on.
std::optional<int32_t> multipliedExponent(const Site &site, const ast::Expr *exponent) {
  llvm::SmallVector<ast::ScalarValue, 16> values;
  if (site.host.language().version > 2016 || !ast::evaluate(exponent, values))
    return std::nullopt;
  double number = values[0].real;
  if (!(std::fabs(number) <= INT32_MAX) || number != std::trunc(number) ||
      llvm::any_of(values, [&](ast::ScalarValue value) { return value.real != number; }))
    return std::nullopt;
  auto magnitude = uint32_t(std::fabs(number));
  int multiplications = int(std::bit_width(magnitude)) + std::popcount(magnitude) - 2;
  int most = (number < 0 ? 1 : 2) * int(values.size()) + 1;
  return multiplications <= most ? std::optional(int32_t(number)) : std::nullopt;
}

/// Argument `first` to the power of the next.
Value *power(const Site &site, unsigned first) {
  ir::Builder &builder = site.builder;
  std::optional<int32_t> exponent = multipliedExponent(site, site.call.args[first + 1]);
  if (!exponent)
    return builder.op(Op::Pow, {site[first], site[first + 1]});
  Value *square = site[first], *product = nullptr, *one = site.constant(square, 1);
  for (uint32_t bits = std::abs(*exponent); bits != 0; bits >>= 1) {
    if (bits & 1)
      product = product ? builder.mul(product, square) : square;
    if (bits > 1)
      square = builder.mul(square, square);
  }
  return !product ? one : *exponent < 0 ? builder.div(one, product) : product;
}

Value *emitPow(const Site &site) { return power(site, 0); }

Value *emitLit(const Site &site) {
  ir::Builder &builder = site.builder;
  Value *zero = site.constant(site[0], 0), *one = site.constant(site[0], 1);
  Value *unlit = builder.op(Op::Less, {site[0], zero});
  Value *noHighlight = builder.op(Op::Or, {unlit, builder.op(Op::Less, {site[1], zero})});
  Value *diffuse = builder.select(unlit, zero, site[0]);
  return builder.vector({one, diffuse, builder.select(noHighlight, zero, power(site, 1)), one});
}

Value *emitDst(const Site &site) {
  ir::Values a = site.builder.parts(site[0]), b = site.builder.parts(site[1]);
  return site.builder.vector({site.constant(a[0], 1), site.builder.mul(a[1], b[1]), a[2], b[3]});
}

Value *emitColorToBytes(const Site &site) {
  // A little over 255, so that truncation gives back the byte that the colour was made from.
  return site.builder.convert(scaled(site, site.builder.swizzle(site[0], {2, 1, 0, 3}), 255.001953),
                              ScalarKind::I32);
}

/// Compares the reference with the four windows of four bytes that start in the first word of the source.
Value *emitMsad4(const Site &site) {
  ir::Builder &builder = site.builder;
  ir::Values source = builder.parts(site[1]), windows{source[0]};
  for (uint32_t shift = 8; shift < 32; shift += 8) {
    Value *low = builder.op(Op::Shr, {source[0], site.module.uint32(shift)});
    windows.push_back(
        builder.op(Op::Or, {low, builder.op(Op::Shl, {source[1], site.module.uint32(32 - shift)})}));
  }
  Value *reference = builder.splat(site.type, site[0]);
  return builder.op(Op::Msad, {reference, builder.vector(windows), site[2]});
}

Value *emitAddUint64(const Site &site) {
  ir::Builder &builder = site.builder;
  ir::Values a = builder.parts(site[0]), b = builder.parts(site[1]), sum;
  for (unsigned i = 0; i < a.size(); i += 2) {
    Value *low = builder.add(a[i], b[i]);
    Value *carry = builder.convert(builder.op(Op::Less, {low, a[i]}), ScalarKind::U32);
    sum.append({low, builder.add(builder.add(a[i + 1], b[i + 1]), carry)});
  }
  return builder.vector(sum);
}

bool checkAddUint64(const Candidate &candidate) {
  return candidate.call.result->columns % 2 == 0 ||
         candidate.refuse("'AddUint64' adds pairs of low and high words, so give it vectors of 2 or 4");
}

Value *emitSplitDouble(const Site &site) {
  ir::Builder &builder = site.builder;
  ir::Values doubles, halves[2];
  builder.flatten(site[0], doubles);
  for (Value *value : doubles) {
    Value *pair = builder.emit(Op::SplitDouble, site.module.vectorType(ScalarKind::U32, 2), {value});
    for (unsigned half = 0; half < 2; ++half)
      halves[half].push_back(builder.extract(pair, half));
  }
  for (unsigned half = 0; half < 2; ++half) {
    llvm::ArrayRef<Value *> words = halves[half];
    builder.store(site[half + 1], builder.unflatten(site[half + 1]->type->element, words));
  }
  return nullptr;
}

using namespace kinds;

constexpr Signature FloatUnary{Floats, "T<*>(T<*>)"};
constexpr Signature FloatBinary{Floats, "T<*>(T<*>, T<*>)"};
constexpr Signature FloatTernary{Floats, "T<*>(T<*>, T<*>, T<*>)"};
constexpr Signature FloatTest{Floats, "bool<*>(T<*>)"};
constexpr Signature BitCount{Ints, "uint<*>(T<*>)"};

constexpr Kinds Only32Bits = (Kinds{Float, Half, LiteralFloat} | Ints32).only();
constexpr Kinds Only16Bits = Kinds{Float16, Int16, UInt16, LiteralFloat, LiteralInt}.only();
constexpr Kinds Packed{UInt, Int8Packed, UInt8Packed};
constexpr Kinds Packable{Int, UInt, Int16, UInt16};
constexpr Kinds SignedPackable = Kinds{Int, Int16}.only();

constexpr Intrinsic Rows[] = {
    {"abs", {Numbers, "T<*>(T<*>)"}, {emitAbs, Op::Abs}},
    {"min", {Numbers, "T<*>(T<*>, T<*>)"}, Op::Min},
    {"max", {Numbers, "T<*>(T<*>, T<*>)"}, Op::Max},
    {"clamp", {Numbers, "T<*>(T<*>, T<*>, T<*>)"}, Op::Clamp},
    {"mad", {Numbers, "T<*>(T<*>, T<*>, T<*>)"}, Op::Mad},
    {"fma", {Kinds{Double}.only(), "T<*>(T<*>, T<*>, T<*>)"}, Op::Fma},
    {"sign", {Numbers, "int<*>(T<*>)"}, Op::Sign},
    {"saturate", {FloatsAndDouble, "T<*>(T<*>)"}, Op::Saturate},
    {"rcp", {FloatsAndDouble, "T<*>(T<*>)"}, emitRcp},
    {"floor", FloatUnary, Op::Floor},
    {"ceil", FloatUnary, Op::Ceil},
    {"round", FloatUnary, Op::Round},
    {"trunc", FloatUnary, Op::Trunc},
    {"frac", FloatUnary, Op::Frac},
    {"fmod", FloatBinary, Op::Rem},
    {"modf", {Floats, "T<*>(T<*>, out T<*>)"}, emitModf},
    {"frexp", "float<*>(float<*>, out float<*>)", emitFrexp},
    {"ldexp", FloatBinary, emitLdexp},
    {"lerp", FloatTernary, Op::Lerp},
    {"step", FloatBinary, Op::Step},
    {"smoothstep", FloatTernary, Op::SmoothStep},
    {"isnan", FloatTest, Op::IsNan},
    {"isinf", FloatTest, Op::IsInf},
    {"isfinite", FloatTest, Op::IsFinite},
    {"isnormal", FloatTest, Op::IsNormal},

    {"sqrt", FloatUnary, Op::Sqrt},
    {"rsqrt", FloatUnary, Op::Rsqrt},
    {"exp", FloatUnary, Op::Exp},
    {"exp2", FloatUnary, Op::Exp2},
    {"log", FloatUnary, Op::Log},
    {"log2", FloatUnary, Op::Log2},
    {"log10", FloatUnary, emitLog10},
    {"pow", FloatBinary, {emitPow, Op::Pow}},
    {"sin", FloatUnary, Op::Sin},
    {"cos", FloatUnary, Op::Cos},
    {"sincos", {Floats, "void(T<*>, out T<*>, out T<*>)"}, emitSinCos},
    {"tan", FloatUnary, Op::Tan},
    {"asin", FloatUnary, Op::Asin},
    {"acos", FloatUnary, Op::Acos},
    {"atan", FloatUnary, Op::Atan},
    {"atan2", FloatBinary, Op::Atan2},
    {"sinh", FloatUnary, Op::Sinh},
    {"cosh", FloatUnary, Op::Cosh},
    {"tanh", FloatUnary, Op::Tanh},
    {"degrees", FloatUnary, emitDegrees},
    {"radians", FloatUnary, emitRadians},

    {"dot", {Numbers, "T(T<C>, T<C>)"}, Op::Dot},
    {"cross", {Floats, "T<3>(T<3>, T<3>)"}, Op::Cross},
    {"length", {Floats, "T(T<C>)"}, Op::Length},
    {"distance", {Floats, "T(T<C>, T<C>)"}, Op::Distance},
    {"normalize", {Floats, "T<C>(T<C>)"}, Op::Normalize},
    {"reflect", {Floats, "T<C>(T<C>, T<C>)"}, Op::Reflect},
    {"refract", {Floats, "T<C>(T<C>, T<C>, T)"}, Op::Refract},
    {"faceforward", {Floats, "T<C>(T<C>, T<C>, T<C>)"}, Op::FaceForward},
    {"lit", {Floats, "T<4>(T, T, T)"}, emitLit},
    {"dst", {Numbers, "T<4>(T<4>, T<4>)"}, emitDst},
    {"mul", {Numbers, "T<*>(T, T<*>)"}, emitScale},
    {"mul", {Numbers, "T<*>(T<*>, T)"}, emitScale},
    {"mul", {Numbers, "T(T<C>, T<C>)"}, Op::Dot},
    {"mul", {Numbers, "T<K>(T<C>, T<C,K>)"}, Op::MatMul},
    {"mul", {Numbers, "T<R>(T<R,C>, T<C>)"}, Op::MatMul},
    {"mul", {Numbers, "T<R,K>(T<R,C>, T<C,K>)"}, Op::MatMul},
    {"transpose", {NumbersAndBool, "T<C,R>(T<R,C>)"}, emitTranspose},
    {"determinant", {Floats, "T(T<R,R>)"}, Op::Determinant},

    {"any", {NumbersAndBool, "bool(T<*>)"}, {emitAnyOrAll, Op::Any}},
    {"all", {NumbersAndBool, "bool(T<*>)"}, {emitAnyOrAll, Op::All}},
    {"and", "bool<*>(bool<*>, bool<*>)", Op::And},
    {"or", "bool<*>(bool<*>, bool<*>)", Op::Or},
    {"select", {NumbersAndBool, "T<*>(bool<*>, T<*>, T<*>)"}, Op::Select},
    {"select", "same(bool, same, same)", Op::Select},

    {"countbits", BitCount, Op::CountBits},
    {"firstbitlow", BitCount, Op::FirstBitLow},
    {"firstbithigh", BitCount, Op::FirstBitHigh},
    {"reversebits", {Ints, "T<*>(T<*>)"}, Op::ReverseBits},
    {"msad4", "uint<4>(uint, uint<2>, uint<4>)", emitMsad4},
    {"AddUint64", "uint<C>(uint<C>, uint<C>)", emitAddUint64, nullptr, checkAddUint64},
    {"dot4add_u8packed", "uint(uint, uint, uint)", Op::Dot4Add},
    {"dot4add_i8packed", "int(uint, uint, int)", Op::Dot4Add},
    {"dot2add", "float(half<2>, half<2>, float)", Op::Dot2Add},

    {"asfloat", {Only32Bits, "float<*>(T<*>)"}, emitBitcast},
    {"asint", {Only32Bits, "int<*>(T<*>)"}, emitBitcast},
    {"asuint", {Only32Bits, "uint<*>(T<*>)"}, emitBitcast},
    {"asuint", "void(double<*>, out uint<*>, out uint<*>)", emitSplitDouble},
    {"asdouble", "double<*>(uint<*>, uint<*>)", Op::MakeDouble},
    {"asfloat16", {Only16Bits, "half<*>(T<*>)"}, emitBitcast},
    {"asint16", {Only16Bits, "int16<*>(T<*>)"}, emitBitcast},
    {"asuint16", {Only16Bits, "uint16<*>(T<*>)"}, emitBitcast},
    {"f16tof32", "float<*>(uint<*>)", Op::HalfToFloat},
    {"f32tof16", "uint<*>(float<*>)", Op::FloatToHalf},
    {"D3DCOLORtoUBYTE4", "int<4>(float<4>)", emitColorToBytes},
    {"pack_s8", {Packable, "int8x4(T<4>)"}, {Op::Pack8, ir::PackMode::Truncate}},
    {"pack_u8", {Packable, "uint8x4(T<4>)"}, {Op::Pack8, ir::PackMode::Truncate}},
    {"pack_clamp_s8", {SignedPackable, "int8x4(T<4>)"}, {Op::Pack8, ir::PackMode::ClampSigned}},
    {"pack_clamp_u8", {SignedPackable, "uint8x4(T<4>)"}, {Op::Pack8, ir::PackMode::ClampUnsigned}},
    {"unpack_s8s16", {Packed, "int16<4>(T)"}, Op::Unpack8},
    {"unpack_u8u16", {Packed, "uint16<4>(T)"}, Op::Unpack8},
    {"unpack_s8s32", {Packed, "int<4>(T)"}, Op::Unpack8},
    {"unpack_u8u32", {Packed, "uint<4>(T)"}, Op::Unpack8},
};

} // namespace

constexpr Table MathFunctions = Rows;

} // namespace hlslc::intrinsics
