// Built-ins that no runner can execute. Each case is validated, and must hold the instructions that it names.

//! case sampler feedback
//! flags -T ps_6_7
//! only dxil
Texture2D<float4> Colour : register(t0);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback : register(u0);
SamplerState Filter : register(s0);

void main(float2 uv : UV) {
  Feedback.WriteSamplerFeedback(Colour, Filter, uv);
  Feedback.WriteSamplerFeedbackBias(Colour, Filter, uv, 1, 2);
  Feedback.WriteSamplerFeedbackGrad(Colour, Filter, uv, uv, uv);
  Feedback.WriteSamplerFeedbackLevel(Colour, Filter, uv, 1);
}
//! contains dxil dx.op.writeSamplerFeedbackGrad

//! case the value at a vertex, which lavapipe lacks
//! flags -T ps_6_1
float4 main(nointerpolation float4 corner : CORNER) : SV_Target { return GetAttributeAtVertex(corner, 2); }
//! contains dxil dx.op.attributeAtVertex
//! contains spirv PerVertexKHR

//! case residency, of which lavapipe can be asked only with a sparse image
//! flags -T ps_6_0
//! only spirv
Texture2D<float4> Colour : register(t0);
SamplerState Filter : register(s0);

float main() : SV_Target {
  uint status;
  Colour.GatherGreen(Filter, 0.5, int2(0, 0), int2(1, 0), int2(0, 1), int2(2, 2), status);
  return CheckAccessFullyMapped(status);
}
//! contains spirv OpImageSparseTexelsResident

//! case subpasses, clocks and printing
//! flags -T ps_6_0
//! only spirv
[[vk::input_attachment_index(0)]] SubpassInput<float4> Earlier;

float4 main() : SV_Target {
  vk::ext_execution_mode(9);
  printf("at %u", uint(vk::ReadClock(vk::SubgroupScope)));
  return Earlier.SubpassLoad();
}
//! contains spirv EarlyFragmentTests
//! contains spirv OpReadClockKHR
//! contains spirv SubpassData
//! contains spirv "at %u"

//! case debugging
[numthreads(1, 1, 1)]
void main() { source_mark(); } //! error is not supported
