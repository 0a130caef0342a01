#include "backends/glsl/write/reserved_words.h"

namespace hlslc::glsl {
namespace {

// `length` is no keyword, but a member of that name is taken for the method.
constexpr llvm::StringLiteral Keywords =
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const "
    "continue default defined demote devicecoherent discard do double else enum extern external false "
    "filter fixed flat float float16_t float32_t float64_t for goto half highp if in inline inout input "
    "int int16_t int32_t int64_t int8_t interface invariant layout length long lowp mediump namespace "
    "noinline nonprivate nonuniformEXT noperspective out output packed partition patch pervertexEXT "
    "pervertexNV precise precision public queuefamilycoherent readonly resource restrict return row_major "
    "sample sampler samplerExternalOES samplerShadow shadercallcoherent shared short sizeof smooth static "
    "struct subgroupcoherent subroutine superp switch template terminateInvocation this true typedef uint "
    "uint16_t uint32_t uint64_t uint8_t uniform union unsigned using varying void volatile while "
    "workgroupcoherent writeonly "
    // Types.
    "vec2 vec3 vec4 bvec2 bvec3 bvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 hvec2 hvec3 hvec4 ivec2 ivec3 "
    "ivec4 uvec2 uvec3 uvec4 f16vec2 f16vec3 f16vec4 i16vec2 i16vec3 i16vec4 i64vec2 i64vec3 i64vec4 "
    "u16vec2 u16vec3 u16vec4 u64vec2 u64vec3 u64vec4 mat2 mat2x2 mat2x3 mat2x4 mat3 mat3x2 mat3x3 mat3x4 "
    "mat4 mat4x2 mat4x3 mat4x4 dmat2 dmat2x2 dmat2x3 dmat2x4 dmat3 dmat3x2 dmat3x3 dmat3x4 dmat4 dmat4x2 "
    "dmat4x3 dmat4x4 f16mat2 f16mat2x2 f16mat2x3 f16mat2x4 f16mat3 f16mat3x2 f16mat3x3 f16mat3x4 f16mat4 "
    "f16mat4x2 f16mat4x3 f16mat4x4 sampler1D sampler1DArray sampler2D sampler2DArray sampler2DMS "
    "sampler2DMSArray sampler2DRect sampler3D sampler3DRect samplerBuffer samplerCube samplerCubeArray "
    "image1D image1DArray image2D image2DArray image2DMS image2DMSArray image2DRect image3D image3DRect "
    "imageBuffer imageCube imageCubeArray texture1D texture1DArray texture2D texture2DArray texture2DMS "
    "texture2DMSArray texture2DRect texture3D texture3DRect textureBuffer textureCube textureCubeArray "
    "isampler1D isampler1DArray isampler2D isampler2DArray isampler2DMS isampler2DMSArray isampler2DRect "
    "isampler3D isampler3DRect isamplerBuffer isamplerCube isamplerCubeArray iimage1D iimage1DArray "
    "iimage2D iimage2DArray iimage2DMS iimage2DMSArray iimage2DRect iimage3D iimage3DRect iimageBuffer "
    "iimageCube iimageCubeArray itexture1D itexture1DArray itexture2D itexture2DArray itexture2DMS "
    "itexture2DMSArray itexture2DRect itexture3D itexture3DRect itextureBuffer itextureCube "
    "itextureCubeArray usampler1D usampler1DArray usampler2D usampler2DArray usampler2DMS "
    "usampler2DMSArray usampler2DRect usampler3D usampler3DRect usamplerBuffer usamplerCube "
    "usamplerCubeArray uimage1D uimage1DArray uimage2D uimage2DArray uimage2DMS uimage2DMSArray "
    "uimage2DRect uimage3D uimage3DRect uimageBuffer uimageCube uimageCubeArray utexture1D "
    "utexture1DArray utexture2D utexture2DArray utexture2DMS utexture2DMSArray utexture2DRect utexture3D "
    "utexture3DRect utextureBuffer utextureCube utextureCubeArray sampler1DShadow sampler1DArrayShadow "
    "sampler2DShadow sampler2DArrayShadow sampler2DRectShadow samplerCubeShadow samplerCubeArrayShadow "
    "subpassInput subpassInputMS isubpassInput isubpassInputMS usubpassInput usubpassInputMS "
    "image1DShadow image1DArrayShadow image2DShadow image2DArrayShadow";

constexpr llvm::StringLiteral Builtins =
    "main VULKAN countBits highestBit reverseBits roundToHalf smoothStep abs acos acosh all "
    "allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh atomicAdd atomicAnd "
    "atomicCompSwap atomicCounter atomicCounterDecrement atomicCounterIncrement atomicExchange atomicLoad "
    "atomicMax atomicMin atomicOr atomicStore atomicXor barrier beginInvocationInterlockARB bitCount "
    "bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees "
    "determinant dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine distance dot doubleBitsToInt64 "
    "doubleBitsToUint64 EmitStreamVertex EmitVertex endInvocationInterlockARB EndPrimitive "
    "EndStreamPrimitive equal exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor "
    "fma fract frexp ftransform fwidth fwidthCoarse fwidthFine greaterThan greaterThanEqual "
    "groupMemoryBarrier helperInvocationEXT imageAtomicAdd imageAtomicAnd imageAtomicCompSwap "
    "imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr imageAtomicXor imageLoad "
    "imageSamples imageSize imageStore imulExtended int64BitsToDouble intBitsToFloat "
    "interpolateAtCentroid interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan ldexp "
    "lessThan lessThanEqual log log2 matrixCompMult max max3 memoryBarrier memoryBarrierAtomicCounter "
    "memoryBarrierBuffer memoryBarrierImage memoryBarrierShared mid3 min min3 mix mod modf noise1 noise2 "
    "noise3 noise4 normalize not notEqual outerProduct pack16 pack32 pack64 packDouble2x32 packFloat2x16 "
    "packHalf2x16 packInt2x16 packInt2x32 packSnorm2x16 packSnorm4x8 packUint2x16 packUint2x32 "
    "packUnorm2x16 packUnorm4x8 pow radians reflect refract round roundEven shadow1D shadow2D sign sin "
    "sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset texture textureClampARB textureGather "
    "textureGatherOffset textureGatherOffsets textureGrad textureGradClampARB textureGradOffset "
    "textureGradOffsetClampARB textureLod textureLodOffset textureOffset textureOffsetClampARB "
    "textureProj textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset "
    "textureProjOffset textureQueryLevels textureQueryLod textureSamples textureSize transpose trunc "
    "uaddCarry uint64BitsToDouble uintBitsToFloat umulExtended unpack16 unpack32 unpack8 unpackDouble2x32 "
    "unpackFloat2x16 unpackHalf2x16 unpackInt2x16 unpackInt2x32 unpackSnorm2x16 unpackSnorm4x8 "
    "unpackUint2x16 unpackUint2x32 unpackUnorm2x16 unpackUnorm4x8 usubBorrow "
    // Of extensions and older versions. Mesa or glslang refuses these in ESSL all the same.
    "absoluteDifference addSaturate average averageRounded countLeadingZeros countTrailingZeros "
    "debugPrintfEXT float16BitsToInt16 float16BitsToUint16 halfBitsToInt16 halfBitsToUint16 halhBitsToInt16 "
    "imageAtomicDecWrap imageAtomicIncWrap imageAtomicLoad imageAtomicStore int16BitsToFloat16 "
    "int16BitsToHalf multiply32x16 packInt4x16 packUint4x16 shadow2DEXT shadow2DProjEXT subtractSaturate "
    "texture2DGradEXT texture2DLod texture2DLodEXT texture2DProj texture2DProjGradEXT texture2DProjLod "
    "texture2DProjLodEXT texture3DLod texture3DProj texture3DProjLod textureCubeGradEXT textureCubeLod "
    "textureCubeLodEXT textureFootprintClampNV textureFootprintGradClampNV textureFootprintGradNV "
    "textureFootprintLodNV textureFootprintNV uint16BitsToFloat16 uint16BitsToHalf unpackInt4x16 "
    "unpackUint4x16";

} // namespace

const text::ReservedWords &reservedWords() {
  static const text::ReservedWords words(Keywords, Builtins, "gl_ GL_ subgroup SPEC_CONSTANT_");
  return words;
}

} // namespace hlslc::glsl
