// Products and sums that are regrouped keep their values.
StructuredBuffer<float4> In : register(t0); //! t0 float 1 2 3 4  2 4 0.5 8  0 3 4 16777216
RWStructuredBuffer<float4> Out : register(u0);

//! case scalar factors and divisors
[numthreads(1, 1, 1)] void main() {
  const float4 v = In[0], s = In[1];
  Out[0] = s.x * v * 3 * In[2].xyzy / s.y * s.z; //! expect u0 float 0 4.5 9 9
  Out[1] = v / s.x / s.w * 4;                    //! expect u0 float 0.25 0.5 0.75 1
}

//! case terms with one vector in common
[numthreads(1, 1, 1)] void main() {
  const float4 v = In[0], s = In[1];
  Out[0] = v * s.x + s + v * s.y + v;          //! expect u0 float 9 18 21.5 36
  Out[1] = s - v * s.z - 2 * (v * s.w) - v * 3; //! expect u0 float -17.5 -35 -58 -70
}

//! case constants through sums
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[1] - ((In[0] * 4 - 1) * 0.5 + 2); //! expect u0 float -1.5 -1.5 -7 -1.5
  Out[1] = 1 - (In[0] * 8 + 3) * 2;             //! expect u0 float -21 -37 -53 -69
}

//! case dot products
[numthreads(1, 1, 1)] void main() {
  const float4 v = In[0], s = In[1];
  Out[0] = float4(round(dot(normalize(In[2].xyz), v.xyz * 5)), s.w - dot(v.xyz, s.xyz), dot(-v, s * v.y) + 1,
                  dot(v.xy, s.zw) - dot(v.zw, s.xy)); //! expect u0 float 18 -3.5 -86 -5.5
  Out[1] = reflect(-v, s);                            //! expect u0 float 173 346 40.5 692
}

//! case a vector goes through a product of matrices one at a time
[numthreads(1, 1, 1)] void main() {
  const float2x2 a = (float2x2)In[0], b = (float2x2)In[1];
  const float2x3 wide = float2x3(In[0].xyz, In[2].xyz);
  Out[0] = float4(mul(mul(a, mul(b, wide)), In[1].xyz), mul(In[0].zw, mul(b, a))); //! expect u0 float 314.5 708 140 192
}

//! case so it does through a corner of one
[numthreads(1, 1, 1)] void main() {
  const float3x3 a = float3x3(In[0].xyz, In[1].xyz, In[2].xyz), b = float3x3(In[2].zyx, In[0].wzy, In[1].yxw);
  Out[0] = float4(mul((float2x2)mul(a, b), In[0].xy), mul(In[0].xy, (float2x2)mul(b, a))); //! expect u0 float 54 64 30 72
}

//! case a precise sum keeps its order
[numthreads(1, 1, 1)] void main() {
  const float4 v = In[0];
  precise float kept = v.x * In[2].w + v.x * -In[2].w + v.x;
  Out[0] = kept; //! expect u0 float 1 1 1 1
}

//! case what a position is computed from keeps its form
//! flags -T vs_6_0
void main(float4 at : AT, float4 s : S, out float4 position : SV_Position, out float4 other : OTHER) {
  position = (at * 3 + 1) * 5 + 2;
  other = (s * 7 + 1) * 11 + 2;
}
//! contains spirv OpConstant %float 77
//! lacks spirv OpConstant %float 15
