// A shader is checked against its root signature.
//! only dxil

//! case everything that is used is bound
cbuffer Constants : register(b1) { uint4 factor; };
StructuredBuffer<uint> In : register(t2, space3); //! t2:3 uint 6
Texture2D Unused : register(t9);
RWStructuredBuffer<uint> Out : register(u0);
//! flags -T cs_6_0 -Wall -WX
//! b1 uint 0 7 0 0

[RootSignature("RootConstants(b1, num32BitConstants = 2), UAV(u0),"
               "DescriptorTable(SRV(t0, space = 3, numDescriptors = unbounded))")]
[numthreads(1, 1, 1)]
void main() { Out[0] = In[0] * factor.y; } //! expect u0 uint 42

//! case unbound
RWStructuredBuffer<uint> Out : register(u0, space1); //! error 'Out' (u0, space 1) is not bound
Buffer<uint> Many[4] : register(t2);                 //! error 'Many' (t2 to t5, space 0) runs past the root signature's range

[RootSignature("UAV(u0), DescriptorTable(SRV(t0, numDescriptors = 5))")]
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) { Out[0] = Many[i][0]; }

//! case root descriptors
Buffer<uint> Typed : register(t0);               //! error needs a descriptor table
RWStructuredBuffer<uint> Counted : register(u0); //! error needs a descriptor table

[RootSignature("SRV(t0), UAV(u0)")]
[numthreads(1, 1, 1)]
void main() { Counted[Counted.IncrementCounter()] = Typed[0]; }

//! case visibility
//! flags -T ps_6_0
Texture2D Colour : register(t0);
SamplerState Filter : register(s0); //! error gives it SHADER_VISIBILITY_VERTEX

[RootSignature("DescriptorTable(SRV(t0), visibility = SHADER_VISIBILITY_PIXEL),"
               "StaticSampler(s0, visibility = SHADER_VISIBILITY_VERTEX)")]
float4 main() : SV_Target { return Colour.Sample(Filter, 0.5); }

//! case denied
//! flags -T vs_6_0
cbuffer Place : register(b0) { float4 position; }; //! error DENY_VERTEX_SHADER_ROOT_ACCESS

[RootSignature("RootFlags(DENY_VERTEX_SHADER_ROOT_ACCESS), CBV(b0)")]
float4 main() : SV_Position { return position; }

//! case constants read past their end
//! flags -T cs_6_0 -Wall -WX
cbuffer Table : register(b0) { uint4 rows[3]; }; //! error read up to byte 48, but its root constants end at byte 32
RWStructuredBuffer<uint> Out : register(u0);

[RootSignature("RootConstants(b0, num32BitConstants = 8), UAV(u0)")]
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) { Out[0] = rows[i].x; }

//! case too costly
//! flags -T cs_6_0 -Wall -WX
[RootSignature("RootConstants(b0, num32BitConstants = 63), UAV(u0)")]
[numthreads(1, 1, 1)]
void main() {} //! error costs 65 DWORDs

//! case heap with no flag
//! flags -T cs_6_6
[RootSignature("RootFlags(SAMPLER_HEAP_DIRECTLY_INDEXED)")]
[numthreads(1, 1, 1)]
void main() {
  RWByteAddressBuffer bytes = ResourceDescriptorHeap[0]; //! warning lacks CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED
  bytes.Store(0, 1);
}

//! case a library's shader is only warned
//! flags -T lib_6_3
RWByteAddressBuffer Unbound : register(u7); //! warning 'Unbound' (u7, space 0) is not bound
[shader("compute")] [RootSignature("UAV(u6)")] [numthreads(1, 1, 1)]
void fill() { Unbound.Store(4, 2); }

//! case an error points into the literal
[RootSignature("CBV(b0),"
               "SRV(t0),"
               "CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)," //! error overlaps root parameter 0
               "UAV(u0)")]
[numthreads(1, 1, 1)]
void main() {}

//! case flags in version 1.0
//! flags -T cs_6_0 -force-rootsig-ver rootsig_1_0
[RootSignature("CBV(b0, flags = DATA_STATIC)")] //! error version 1.1
[numthreads(1, 1, 1)]
void main() {}
