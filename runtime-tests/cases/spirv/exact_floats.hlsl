// `precise` and -Gis within compound operations, and functions whose bounds cross.
// A is 1 + 2^-12. Its square rounds to B, 1 + 2^-11; a fused step would keep the 2^-24 that is lost.
StructuredBuffer<float> In : register(t0); //! t0 float 1.000244140625 1.00048828125 16777216 1 0 3 inf nan
RWStructuredBuffer<float> Out : register(u0);
static const float A = In[0], B = In[1], Large = In[2], One = In[3], Zero = In[4], Three = In[5];

//! case each step of a precise compound operation is rounded
// DXIL has a dot product of its own, whose steps the driver chooses.
//! except dxil
[numthreads(1, 1, 1)] void main() {
  precise float results[] = {
    mad(A, A, -B),
    dot(float2(-B, A), float2(One, A)),
    dot(float3(Large, One, -Large), One.xxx),
    cross(float3(Zero, A, B), float3(Zero, One, A)).x,
    determinant(float2x2(A, B, One, A)),
    mul(float2(-B, A), float2x2(One, Zero, A, Zero)).x,
    mul(float2x2(-B, A, Zero, Zero), float2(One, A)).x,
    lerp(Large, One / 4, One),
    reflect(float2(A, B), float2(A, -One)).y - B,
    faceforward(float2(One, One), float2(B, -A), float2(One, A)).x,
  };
  for (uint i = 0; i < 10; ++i)
    Out[i] = results[i];
}
//! expect u0 float 0 0 0 0 0 0 0 0 0 -1
//! lacks spirv OpDot
//! lacks spirv OpExtInst

//! case no precise step hides in an instruction
[numthreads(1, 1, 1)] void main() {
  float2 side = float2(Three, Three + One);
  precise float4 results = float4(normalize(side).x, length(side), distance(side, One), smoothstep(2, 4, Three));
  precise float2 bent = refract(side / 5, float2(Zero, -One), One);
  Out[0] = dot(results, float4(10, 1, 0, 2)) + bent.x + results.z * results.z;
}
//! expect u0 float ~1e-5 25.6
//! lacks spirv Normalize
//! lacks spirv Length
//! lacks spirv Distance
//! lacks spirv SmoothStep
//! lacks spirv Refract

//! case precise products of matrices that are not square
[numthreads(1, 1, 1)] void main() {
  float2x3 wide = {One, 2, Three, 4, 5, 6};
  precise float2 column = mul(wide, float3(One, 10, 100));
  precise float3 row = mul(float2(One, 10), wide);
  precise float2x2 square = mul(wide, float3x2(One, 0, 0, One, 10, 100));
  float results[] = {column, row, square};
  for (uint i = 0; i < 9; ++i)
    Out[i] = results[i];
}
//! expect u0 float 321 654 41 52 63 31 302 64 605
//! lacks spirv TimesMatrix
//! lacks spirv OpMatrixTimes

//! case other code keeps the short instructions
[numthreads(1, 1, 1)] void main() {
  precise float exact = lerp(One, Three, Zero);
  Out[0] = exact + length(normalize(float2(Three, Zero))) + smoothstep(2, 4, Three) + clamp(Three, -2, 2);
}
//! expect u0 float ~1e-5 4.5
//! contains spirv Normalize
//! contains spirv SmoothStep
//! contains spirv NClamp

//! case a sum is the same whether or not its product has other uses
//! except dxil
[numthreads(1, 1, 1)] void main() {
  Out[0] = A * A - B == mad(In[0], In[0], 0) - B;
  Out[1] = A * A;
}
//! expect u0 float 1 1.00048828125
//! lacks spirv Fma
//! lacks llvm fmuladd
//! lacks llvm contract

//! case -Gis keeps NaN, infinity and the sign of zero
// Debian 12's Mesa takes x * 0 for 0 in GLSL, even where it is precise.
//! except glsl
//! flags -T cs_6_2 -Gis
[numthreads(1, 1, 1)] void main() {
  float infinity = In[6], nan = In[7];
  Out[0] = nan == nan;
  Out[1] = Zero * -1;
  Out[2] = isnan(infinity * 0) + isnan(infinity - infinity) + isnan(lerp(infinity, infinity, Zero));
  Out[3] = isnan(dot(float2(infinity, One), float2(0, 1))) + sign(nan) + isinf(One / Zero);
}
//! expect u0 float 0 0x80000000 3 2
//! contains spirv SignedZeroInfNanPreserve 32
//! lacks spirv SignedZeroInfNanPreserve 64

//! case -Gis names each width in use, through the extension before SPIR-V 1.4
//! only spirv
//! flags -T cs_6_2 -Gis -enable-16bit-types -fspv-target-env=vulkan1.1
[numthreads(1, 1, 1)] void main() { Out[0] = isnan(half(In[6]) * 0.0h) + (double(In[6]) * 0.0l != 0); }
//! expect u0 float 2
//! contains spirv SPV_KHR_float_controls
//! contains spirv SignedZeroInfNanPreserve 16
//! contains spirv SignedZeroInfNanPreserve 64

//! case -Gis where the extension is not allowed
//! only spirv
//! flags -T cs_6_2 -Gis -fspv-target-env=vulkan1.1 -fspv-extension=SPV_KHR_multiview
[numthreads(1, 1, 1)] void main() { Out[0] = A * 2; } //! warning may lose NaN
//! lacks spirv SignedZeroInfNanPreserve

//! case bounds that cross
[numthreads(1, 1, 1)] void main() {
  Out[0] = clamp(Zero, Three, One);
  Out[1] = clamp(int(Zero), int(Three), int(One));
  Out[2] = clamp(uint(Large), 3u, 1u);
  Out[3] = clamp(float2(Zero, Large), float2(-1, 3), float2(2, 1)).y;
  Out[4] = smoothstep(Three, -One, Zero);
  Out[5] = smoothstep(4, 0, One);
}
//! expect u0 float 1 1 1 1 ~1e-6 0.84375 0.84375
//! lacks spirv SClamp
//! lacks spirv UClamp
//! lacks spirv SmoothStep
