// Whether a sum is fused with a product depends on that expression alone.
//! only dxil
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t0); //! t0 float 3 5 7 2

//! case the product has another use
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0] * In[1] + In[2]; //! expect u0 float 22
  Out[1] = In[0] * In[1];         //! expect u0 float 15
} //! contains dxil dx.op.tertiary //! lacks dxil fadd

//! case the product was made for other code, outside the branch
[numthreads(1, 1, 1)] void main() {
  [branch] if (In[0] * In[1] > In[3])
    Out[0] = In[0] * In[1] + In[2]; //! expect u0 float 22
} //! contains dxil dx.op.tertiary //! lacks dxil fadd

//! case a product that only sums use is gone
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0] * In[1] + In[2]; //! expect u0 float 22
  Out[1] = In[3] + In[0] * In[1]; //! expect u0 float 17
} //! lacks dxil fmul

//! case a precise product is rounded, whoever adds to it
[numthreads(1, 1, 1)] void main() {
  precise float product = In[0] * In[1];
  Out[0] = product + In[2]; //! expect u0 float 22
} //! lacks dxil dx.op.tertiary

//! case no step of a precise intrinsic is fast
[numthreads(1, 1, 1)] void main() {
  float3 a = {In[0], In[1], In[2]}, b = {In[3], In[0], In[1]}, c = a.zxy / 8;
  float3x3 m = {a, b, c};
  precise float3 r = lerp(a, b, c) + cross(a, b) + normalize(a) + reflect(a, b) + refract(a, b, c.x) +
                     faceforward(a, b, c) + smoothstep(a, b, c) + step(a, b) + clamp(a, b, c) + sign(a) +
                     pow(a, b) + exp(c) + log(a) + log10(a) + atan2(a, b) + fmod(a, b) + a % b + rcp(a) +
                     degrees(a) + radians(a) + ldexp(a, b) + length(a) + distance(a, b) + dot(a, b) +
                     mul(a, m) + mul(m, b) + mul(m, m)[1] + determinant(m) + mad(a, b, c) + lit(a.x, a.y, c.x).yzw +
                     (float3)(bool3)a + any(c) + a[(uint)In[3]] - (-a) + (float3)((double3)a * (double3)b);
  Out[0] = all(r == r) ? 1 : 2; //! expect u0 float 1
} //! lacks dxil fadd fast //! lacks dxil fsub fast //! lacks dxil fmul fast //! lacks dxil fdiv fast
//! lacks dxil frem fast //! lacks dxil fcmp fast olt //! lacks dxil fcmp fast une //! lacks dxil fcmp fast ogt
