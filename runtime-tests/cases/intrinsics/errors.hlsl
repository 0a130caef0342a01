// Built-ins that are misused, or that are not supported, are refused at the source.

//! case arguments
Texture2D<float4> Colours;
Texture2D<uint> Integers;
TextureCube Cube;
SamplerState Sampler;
ByteAddressBuffer Bytes;
StructuredBuffer<uint> ReadOnly;
groupshared float Shared;

void misuse(float3 v, float3x3 m, double d, const float fixed) {
  float x = sin(v, v).x;                    //! error no overload takes 2 arguments
  x = cross(v.xy, v).x;                     //! error argument 1 is 'float2', but must be a vector of 3
  x = max(v, m).x;                          //! error must be a vector, like the others
  x = asfloat(d);                           //! error argument 1 is 'double'
  x = sin<float>(x);                        //! error
  x = modf(x, fixed);                       //! error a variable that can be written
  x = Colours.Sample(Colours, v.xy).x;      //! error must be a SamplerState
  x = Colours.SampleCmp(Sampler, v.xy, 0);  //! error must be a SamplerComparisonState
  x = Integers.Sample(Sampler, v.xy);       //! error needs shader model 6.7
  x = Cube.Load(0).x;                       //! error 'TextureCube<float4>' has no member 'Load'
  x = Cube[0].x;                            //! error cannot be indexed
  x = Bytes.Load<SamplerState>(0);          //! error a single numeric type
  x = AddUint64(uint3(v), uint3(v)).x;      //! error vectors of 2 or 4
  x = asuint16(0);                          //! error -enable-16bit-types
  InterlockedAdd(Shared, 1);                //! error argument 1 is 'float'
  InterlockedAdd(ReadOnly[0], 1);           //! error a variable that can be written
  Barrier(16, 0);                           //! error bits that name no memory
}

[numthreads(1, 1, 1)]
void main() {}

//! case template arguments
struct Holder { Texture2D texture; };
Texture2D<float2x2> Matrices;     //! error a texel is one to four numbers
Buffer<double4> Wide;             //! error at most 16 bytes
RWTexture2D Bare;                 //! error needs more between
Texture2D<float, 4> Counted;      //! error no use for this template argument
StructuredBuffer<Holder> Holders; //! error is not plain data
ConstantBuffer<float4> Vector;    //! error needs a struct
FeedbackTexture2D<2> Feedback;    //! error SAMPLER_FEEDBACK_MIN_MIP

[numthreads(1, 1, 1)]
void main() {}

//! case unsupported names
[numthreads(1, 1, 1)]
void main() {
  uint waves = GetGroupWaveCount(); //! error shader model 6.10
}

//! case only where reached
void unused() { abort(); }

[numthreads(1, 1, 1)]
void main(uint flags : SV_GroupIndex) {
  Barrier(UAV_MEMORY, DEVICE_SCOPE); //! error needs shader model 6.8
}

//! case atomics on samples
//! flags -T cs_6_7
RWTexture2DMS<uint> Samples;

[numthreads(1, 1, 1)]
void main() { InterlockedAdd(Samples.sample[1][uint2(0, 0)], 1); } //! error no atomic operations

//! case barrier flags
//! flags -T cs_6_8
[numthreads(1, 1, 1)]
void main(uint flags : SV_GroupIndex) {
  Barrier(NODE_INPUT_MEMORY, GROUP_SYNC);     //! error only a node of a work graph
  Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE); //! error DEVICE_SCOPE needs
}

//! case a format that names itself
//! only spirv
string Format = Format;

[numthreads(1, 1, 1)]
void main() { printf(Format); } //! error must be a constant string
