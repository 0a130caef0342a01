// The output reads as a person's would, and its names are the source's wherever GLSL allows them.
//! only glsl
RWStructuredBuffer<float> Out : register(u0);

//! case functions, members and locals keep their names
struct Light { float3 direction; float power; };
cbuffer Scene : register(b0) { Light sun; uint count; };   //! b0 float 0 1 0 2 uint 3
float brightness(float3 normal, float3 toLight, float power) { return saturate(dot(normal, toLight)) * power; }
[numthreads(1, 1, 1)] void main() {
  float total = 0;
  for (uint turn = 0; turn < count; ++turn)
    total += brightness(float3(0, turn, 0), sun.direction, sun.power);
  Out[0] = total;   //! expect u0 float 4
}
//! contains glsl float brightness(vec3 normal, vec3 toLight, float power) {
//! contains glsl for (uint turn = 0u; turn < Scene.count; turn++) {
//! contains glsl total += brightness(

//! case names that GLSL keeps for itself
struct sampler2DRect { float input, length, gl_Position, a__b; };
cbuffer mat4 : register(b0) { sampler2DRect output; };   //! b0 float 1 2 3 4
static float mix = 5;
float fract(float vec3) { return mix += vec3; }
[numthreads(1, 1, 1)] void main() {
  float GL_ES = fract(output.input), texture = fract(output.length);
  Out[0] = frac(GL_ES / 4) + lerp(texture, output.gl_Position, output.a__b);   //! expect u0 float -11.5
}

//! case a layout that std140 cannot declare is read as words
cbuffer Packed : register(b0) { float first; float2 pairs[2]; float last; };   //! b0 float 1 _*3 2 3 _ _ 4 5 6
[numthreads(1, 1, 1)] void main() { Out[0] = first + pairs[1].y * last; }      //! expect u0 float 31
//! contains glsl uvec4 words[3];

//! case a specialisation constant is a macro
[[vk::constant_id(4)]] const int Steps = 3;
[numthreads(1, 1, 1)] void main() { Out[0] = Steps * 2; }   //! expect u0 float 6
//! contains glsl #define SPEC_CONSTANT_4 3
