//! only dxil
//! flags -T lib_6_9 -export-shaders-only
RWStructuredBuffer<float> Out : register(u0);     //! u0 float 0*3

//! case hit objects cross between libraries
//! libraries 2 lib_6_x //! raygen generate
dx::HitObject redirected(dx::HitObject hit, inout dx::HitObject old);
#if LIBRARY == 0
[shader("raygeneration")] void generate() {
  RayDesc ray = {float3(0, 0, 0), 0.5, float3(0, 0, 1), 9};
  dx::HitObject old, hit = redirected(dx::HitObject::MakeMiss(RAY_FLAG_NONE, 0, ray), old);
  Out[0] = hit.GetShaderTableIndex(); Out[1] = old.IsMiss(); Out[2] = hit.GetRayTMin();
}
#else
export dx::HitObject redirected(dx::HitObject hit, inout dx::HitObject old) {
  old = hit;
  hit.SetShaderTableIndex(5);
  return hit;
}
#endif
//! expect u0 float 5 1 0.5
