// What shaders that were written for FXC or for Direct3D 9 rely on.
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t0); //! t0 float -2

//! case a negative base to a small whole power
//! flags -T cs_6_0 -HV 2016
static const int Cubed = 3;
[numthreads(1, 1, 1)] void main() {
  Out[0] = pow(In[0], Cubed);                         //! expect u0 float -8
  Out[1] = pow(In[0], 5);                             //! expect u0 float -32
  Out[2] = pow(In[0], -3);                            //! expect u0 float -0.125
  Out[3] = pow(In[0], 0) + pow(In[0], 1);             //! expect u0 float -1
  Out[4] = pow(float2(1, In[0]), 7).y;                //! expect u0 float -128
  Out[5] = pow(float2x2(1, In[0], 3, 4), 3)._12;      //! expect u0 float -8
  Out[6] = pow(-In[0], float2(2, 3)).y;               //! expect u0 float ~1e-4 8
  Out[7] = lit(1, -In[0], 3).z;                       //! expect u0 float 8
}

//! case sampling functions that are never reached
float4 unreached(sampler s, float4 v) {
  return tex1D(s, v.x) + tex1D(s, v.x, 0, 0) + tex1Dgrad(s, v.x, 0, 0) +
         tex1Dbias(s, v) + tex1Dlod(s, v) + tex1Dproj(s, v) +
         tex2D(s, v.xy) + tex2D(s, v.xy, v.zw, v.zw) + tex2Dgrad(s, v.xy, v.zw, v.zw) +
         tex2Dbias(s, v) + tex2Dlod(s, v) + tex2Dproj(s, v) +
         tex3D(s, v.xyz) + tex3D(s, v.xyz, 0, 0) + tex3Dgrad(s, v.xyz, 0, 0) +
         tex3Dbias(s, v) + tex3Dlod(s, v) + tex3Dproj(s, v) +
         texCUBE(s, v.xyz) + texCUBE(s, v.xyz, 0, 0) + texCUBEgrad(s, v.xyz, 0, 0) +
         texCUBEbias(s, v) + texCUBElod(s, v) + texCUBEproj(s, v);
}
[numthreads(1, 1, 1)] void main() { Out[0] = 1; } //! expect u0 float 1

//! case a sampling function that is reached
sampler Old : register(s0);
[numthreads(1, 1, 1)] void main() { Out[0] = tex2Dlod(Old, 0).x; } //! error belongs to Direct3D 9

//! case a shader's own use of their names
sampler Old : register(s0); //! s0
static float tex3D = 3;
struct Paired { sampler state; };
float4 tex2D(Paired s, float2 uv) { return uv.x; }
[numthreads(1, 1, 1)] void main() {
  Paired paired = {Old};
  Out[0] = tex2D(paired, In[0].xx).x + tex3D; //! expect u0 float 1
}
