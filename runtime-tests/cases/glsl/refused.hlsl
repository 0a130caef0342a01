// What a version lacks is an error at its line.
//! only glsl

//! case an unbounded array
Texture2D<float4> All[] : register(t0);
float4 main(uint index : INDEX) : SV_Target {   //! flags -T ps_6_0
  return All[index].Load(0);                    //! error has no unbounded arrays
}

//! case doubles in ESSL
//! flags -T ps_6_0 -glsl-version 320es
float main(float x : X) : SV_Target {
  return double(x) / 3.0L;   //! error has no type 'double' in ESSL 3.20
}

//! case a compute shader in ESSL 3.00
//! flags -glsl-version 300es
[numthreads(1, 1, 1)] void main() {}   //! error has no compute shaders in ESSL 3.00

//! case a structured buffer in ESSL 3.00
//! flags -T ps_6_0 -glsl-version 300es
StructuredBuffer<float> In : register(t0);
float main() : SV_Target {
  return In[0];   //! error has no structured or raw buffers
}

//! case a domain shader with no hull shader in sight
//! flags -T ds_6_0
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
[domain("tri")] float4 main(Factors factors, float3 at : SV_DomainLocation) : SV_Position { //! error partitioning and output topology
  return at.xyzz;
}

//! case an unknown version
//! flags -glsl-version 330
[numthreads(1, 1, 1)] void main() {}   //! error@* -glsl-version takes one of
