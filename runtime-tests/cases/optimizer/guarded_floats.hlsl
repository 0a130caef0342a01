// Regrouping must not undo the constants by which shaders keep clear of infinities. Drivers may regroup again,
// so only the interpreter shows what the compiler did.
//! only dxil
StructuredBuffer<float4> In : register(t0); //! t0 float 100 100 1 0  100 -100 0 10  0 0 0 0
RWStructuredBuffer<float4> Out : register(u0);
static const float Least = 1.175494351e-38;

//! case a small constant keeps products that cancel from zero
[numthreads(1, 1, 1)] void main() {
  const float4 a = In[0], b = In[1];
  Out[0] = float4(1e-6 / (a.x * b.x + a.y * b.y + 1e-6), 1e-6 / (dot(a.xy, b.yx) + 1e-6),
                  1e-8 / (1 - a.z * a.z + 1e-8), 1 / ((a.x * b.y + a.y * b.x + 1e-6) * 1e6));
} //! expect u0 float ~1e-5 1 1 1 1

//! case a small constant is not lost in a large one
[numthreads(1, 1, 1)] void main() {
  const float one = In[0].z;
  Out[0] = 1e-8 / float4(1 - one + 1e-8, one - 1 + 1e-8, 1e-8 - (one - 1), 1e-8 - (1 - one));
  Out[1] = float4(1e-8, 2, 1, 1) / (float4(1, 1, 2, 2) - one + float4(1e-8, 2, 0, 0));
} //! expect u0 float ~1e-5 1*8

//! case an average with no weight stays zero when it is scaled
[numthreads(1, 1, 1)] void main() {
  const float4 sum = In[2];
  const float weight = In[0].w, gain = In[1].w;
  Out[0] = sum / max(weight, Least) * gain;
  Out[1] = sum * gain * rcp(weight + Least);
  Out[2] = sum.wzyx / max(weight, 1e-20) / max(sum.x, 1e-20);
  Out[3] = dot(sum * rsqrt(max(Least, weight)) * gain, sum.yzwx * rsqrt(max(Least, sum.y)));
} //! expect u0 float 0*16
