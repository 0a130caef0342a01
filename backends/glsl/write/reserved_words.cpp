#include "backends/glsl/write/reserved_words.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::glsl {
namespace {

// `length` is no keyword, but a member of that name is taken for the method.
constexpr llvm::StringLiteral Keywords = "active asm atomic_uint attribute bool break buffer case cast "
                                         "centroid class coherent common const continue "
                                         "default defined demote devicecoherent discard do double else enum "
                                         "extern external false filter fixed flat float "
                                         "float16_t float32_t float64_t for goto half highp if in inline "
                                         "inout input int int16_t int32_t int64_t int8_t "
                                         "interface invariant layout length long lowp mediump namespace "
                                         "noinline nonprivate nonuniformEXT noperspective out "
                                         "output packed partition patch pervertexEXT pervertexNV precise "
                                         "precision public queuefamilycoherent readonly "
                                         "resource restrict return row_major sample sampler "
                                         "samplerExternalOES samplerShadow shadercallcoherent shared "
                                         "short sizeof smooth static struct subgroupcoherent subroutine "
                                         "superp switch template terminateInvocation this "
                                         "true typedef uint uint16_t uint32_t uint64_t uint8_t uniform union "
                                         "unsigned using varying void volatile while "
                                         "workgroupcoherent writeonly";

constexpr llvm::StringLiteral Builtins =
    "main VULKAN countBits highestBit reverseBits roundToHalf smoothStep "
    "abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh atomicAdd "
    "atomicAnd atomicCompSwap atomicCounter atomicCounterDecrement atomicCounterIncrement atomicExchange "
    "atomicLoad "
    "atomicMax atomicMin atomicOr atomicStore atomicXor barrier beginInvocationInterlockARB bitCount "
    "bitfieldExtract "
    "bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees determinant dFdx "
    "dFdxCoarse "
    "dFdxFine dFdy dFdyCoarse dFdyFine distance dot doubleBitsToInt64 doubleBitsToUint64 EmitStreamVertex "
    "EmitVertex "
    "endInvocationInterlockARB EndPrimitive EndStreamPrimitive equal exp exp2 faceforward findLSB findMSB "
    "floatBitsToInt floatBitsToUint floor fma fract frexp ftransform fwidth fwidthCoarse fwidthFine "
    "greaterThan "
    "greaterThanEqual groupMemoryBarrier helperInvocationEXT imageAtomicAdd imageAtomicAnd "
    "imageAtomicCompSwap "
    "imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr imageAtomicXor imageLoad imageSamples "
    "imageSize "
    "imageStore imulExtended int64BitsToDouble intBitsToFloat interpolateAtCentroid interpolateAtOffset "
    "interpolateAtSample inverse inversesqrt isinf isnan ldexp lessThan lessThanEqual log log2 "
    "matrixCompMult max max3 "
    "memoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage memoryBarrierShared "
    "mid3 min min3 "
    "mix mod modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pack16 pack32 pack64 "
    "packDouble2x32 "
    "packFloat2x16 packHalf2x16 packInt2x16 packInt2x32 packSnorm2x16 packSnorm4x8 packUint2x16 packUint2x32 "
    "packUnorm2x16 packUnorm4x8 pow radians reflect refract round roundEven shadow1D shadow2D sign sin sinh "
    "smoothstep "
    "sqrt step tan tanh texelFetch texelFetchOffset texture textureClampARB textureGather "
    "textureGatherOffset "
    "textureGatherOffsets textureGrad textureGradClampARB textureGradOffset textureGradOffsetClampARB "
    "textureLod "
    "textureLodOffset textureOffset textureOffsetClampARB textureProj textureProjGrad textureProjGradOffset "
    "textureProjLod textureProjLodOffset textureProjOffset textureQueryLevels textureQueryLod textureSamples "
    "textureSize transpose trunc uaddCarry uint64BitsToDouble uintBitsToFloat umulExtended unpack16 unpack32 "
    "unpack8 "
    "unpackDouble2x32 unpackFloat2x16 unpackHalf2x16 unpackInt2x16 unpackInt2x32 unpackSnorm2x16 "
    "unpackSnorm4x8 "
    "unpackUint2x16 unpackUint2x32 unpackUnorm2x16 unpackUnorm4x8 usubBorrow";

/// Every word that is one from each list, where `-` stands for nothing.
std::string combinations(std::initializer_list<llvm::StringRef> lists) {
  std::vector<std::string> words{""};
  for (llvm::StringRef list : lists)
    for (const std::string &start : std::exchange(words, {}))
      for (llvm::StringRef part : llvm::split(list, ' '))
        words.push_back(start + part.ltrim('-').str());
  return " " + llvm::join(words, " ");
}

} // namespace

const text::ReservedWords &reservedWords() {
  static const text::ReservedWords words(
      Keywords.str() + combinations({"- b d f h i u f16 i16 i64 u16 u64", "vec", "2 3 4"}) +
          combinations({"- d f16", "mat", "2 3 4", "- x2 x3 x4"}) +
          combinations({"- i u", "sampler image texture",
                        "1D 1DArray 2D 2DArray 2DMS 2DMSArray 2DRect 3D 3DRect Buffer Cube CubeArray"}) +
          combinations({"sampler", "1D 1DArray 2D 2DArray 2DRect Cube CubeArray", "Shadow"}) +
          combinations({"- i u", "subpassInput", "- MS"}),
      Builtins, "gl_ GL_ subgroup SPEC_CONSTANT_");
  return words;
}

} // namespace hlslc::glsl
