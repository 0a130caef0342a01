// What an entry point may not declare.

//! case missing_semantic
//! flags -T ps_6_0
struct Input { float4 position : SV_Position;
  float2 uv; }; //! error 'uv' is a pixel shader's input, so it needs a semantic
float4 main(Input input) : SV_Target { return input.uv.x; }

//! case semantic_of_another_stage
//! flags -T ps_6_0
float4 main(uint id : SV_VertexID) : SV_Target { return id; } //! error no meaning on a pixel shader's input

//! case matrix_rows_take_no_indices_in_vulkan
//! only spirv
//! flags -T vs_6_0
//! contains spirv Location 2
float4 main(float2x2 m : DATA0, float last : DATA1) : SV_Position { return m._11 + last; }

//! case overlapping_indices
//! only dxil
//! flags -T vs_6_0
float4 main(float2x2 m : DATA0,
            float last : data1) : SV_Position { return last; } //! error index 1 is already taken

//! case system_value_type
//! flags -T vs_6_0
float3 main() : SV_Position { return 0; } //! error needs 4 floats

//! case ninth_target
//! flags -T ps_6_0
void main(out float4 colors[2] : SV_Target7) { colors[0] = colors[1] = 0; } //! error can be at most 7

//! case no_thread_group
void main() {} //! error put [numthreads(...)] before it

//! case geometry_vertex_count
//! flags -T gs_6_0
struct Vertex { float4 position : SV_Position; };
[maxvertexcount(1)]
void main(triangle Vertex corners[2], inout PointStream<Vertex> points) {} //! error array of 3 vertices

//! case mesh_indices
//! flags -T ms_6_5
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")]
void main(out vertices Vertex vertices[2], out indices uint3 lines[1]) {} //! error array of uint2

//! case payload_direction
//! flags -T lib_6_3
struct Payload { float4 color; };
[shader("miss")] void miss(Payload payload) {} //! error must be 'inout'

//! case patch_function_reads_what_the_hull_lacks
//! flags -T hs_6_0
struct Point { float4 position : POSITION; };
struct Other { float2 uv : TEXCOORD; }; //! error has no 'TEXCOORD0' of type 'float2'
void factors(InputPatch<Other, 1> patch, out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = patch[0].uv.x; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 1> patch) { return patch[0]; }

//! case negative_location
//! only spirv
//! flags -T ps_6_0
float4 main([[vk::location(-1)]] float4 color : COLOR) : SV_Target { return color; } //! error out of range

//! case a misspelt system value
//! flags -T ps_6_0
float4 main() : SV_Targte { return 0; } //! error did you mean 'SV_Target'

//! case render targets in an array of structs
//! stage vs_6_0 vs
//! stage ps_6_0 ps
struct Layer { float4 colour; float4 normal; };
float4 vs(uint vertex : SV_VertexID) : SV_Position { return float4(vertex == 1 ? 3 : -1, vertex == 2 ? -3 : 1, 0, 1); }
void ps(out Layer layers[2] : SV_Target) {
  for (uint i = 0; i < 2; ++i) { layers[i].colour = 10 * i + 1; layers[i].normal = 10 * i + 2; }
}
//! draw 3
//! rt0 size 1x1 //! rt1 size 1x1 //! rt2 size 1x1 //! rt3 size 1x1
//! expect rt0 float 1*4 //! expect rt1 float 2*4 //! expect rt2 float 11*4 //! expect rt3 float 12*4
