// Directions keep their values when they are scaled late.
StructuredBuffer<float3> In : register(t0); //! t0 float 1 2 2  2 -3 6  -1 4 8  1e18 1e-18 0.25
RWStructuredBuffer<int4> Out : register(u0);

int4 thousandths(float4 value) { return round(value * 1000); }

float4 lighting(float3 normal, float3 toLight, float3 toEye) {
  const float3 n = normalize(normal), l = normalize(toLight), v = normalize(toEye);
  return float4(max(dot(n, l), 0), max(dot(reflect(-l, n), v), 0), 0, 0);
}

//! case diffuse and specular light, in front and behind
[numthreads(1, 1, 1)] void main() {
  Out[0] = thousandths(lighting(In[0], In[1], In[2]));  //! expect u0 int 381 109 0 0
  Out[1] = thousandths(lighting(In[1], In[2], In[0]));  //! expect u0 int 540 0 0 0
  Out[2] = thousandths(lighting(-In[2], In[0], In[1])); //! expect u0 int 0 539 0 0
}

//! case very long and very short vectors
[numthreads(1, 1, 1)] void main() {
  const float huge = In[3].x, tiny = In[3].y;
  Out[0] = thousandths(lighting(In[1] * huge, In[2] * huge, In[0] * huge)); //! expect u0 int 540 0 0 0
  Out[1] = thousandths(lighting(In[1] * tiny, In[2] * tiny, In[0] * tiny)); //! expect u0 int 540 0 0 0
  Out[2] = thousandths(lighting(In[1].yxz * tiny, In[2].yxz * huge, In[0].yxz)); //! expect u0 int 540 0 0 0
}

//! case a reflection that is needed whole, and a component
[numthreads(1, 1, 1)] void main() {
  const float3 n = normalize(In[0]);
  Out[0] = thousandths(float4(reflect(normalize(In[1]), n), -n.z)); //! expect u0 int 32 -937 349 -667
}

//! case a mirror that is not of unit length
[numthreads(1, 1, 1)] void main() {
  const float3 turned = reflect(normalize(In[1]), In[0]);
  Out[0] = thousandths(float4(normalize(turned), max(dot(turned, normalize(-In[2])), 0))); //! expect u0 int -306 -764 -568 5302
}

//! case one direction on both sides, and in a loop
[numthreads(1, 1, 1)] void main() {
  const float3 n = normalize(In[0]), l = normalize(In[1]);
  float sum = 0;
  for (int i = 0; i < In[0].z; ++i)
    sum += dot(l, In[i]);
  Out[0] = thousandths(float4(dot(reflect(n, n), In[2]), sum, 0, 0)); //! expect u0 int -7667 8143 0 0
}

//! case light that a ray carries without end
[numthreads(1, 1, 1)] void main() {
  const float far = In[3].x * 3.4e20;
  Out[0] = thousandths(float4(exp(-(In[0] - 1) * far), 0)); //! expect u0 int 1000 0 0 0
}

//! case a long vector is reflected by a long mirror
[numthreads(1, 1, 1)] void main() {
  const float3 mirror = In[0] * 1000, huge = In[0] * In[3].x;
  Out[0] = thousandths(float4(normalize(reflect(normalize(huge), mirror)), 0)); //! expect u0 int -333 -667 -667 0
  const float3 turned = reflect(In[1].yxz * In[3].x * 1e12, normalize(In[0].zyx * In[3].x));
  Out[1] = thousandths(float4(turned * In[3].y * In[3].z * 4e-12, 0)); //! expect u0 int -4778 222 5111 0
}

//! case a cube map is read in the direction of a reflection
//! except cpu
TextureCube<float> Cube : register(t1); //! t1 r32f size 1x1 layers 6 float 0 1 2 3 4 5
SamplerState Point : register(s0);      //! s0

[numthreads(1, 1, 1)] void main() {
  Out[0] = int4(Cube.SampleLevel(Point, normalize(In[1].zxy), 0), Cube.SampleLevel(Point, -normalize(In[2]), 0),
                Cube.SampleLevel(Point, reflect(normalize(In[1]), normalize(In[0])), 0), 0); //! expect u0 int 0 5 3 0
}
