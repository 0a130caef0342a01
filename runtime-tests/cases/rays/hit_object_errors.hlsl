//! only dxil
//! flags -T lib_6_9

//! case reordering outside ray generation
struct [raypayload] P { float x : read(caller) : write(miss); };
[shader("miss")] void main(inout P p) { p.x = 0; dx::MaybeReorderThread(1, 1); } //! error is not available in miss shaders

//! case a hit object in a compute shader
RWBuffer<uint> Out;
[shader("compute")] [numthreads(1, 1, 1)] void main() { Out[0] = dx::HitObject::MakeNop().IsHit(); } //! error dx::HitObject is not available in compute

//! case a hit object in a buffer
RWStructuredBuffer<dx::HitObject> Hits; //! error is not plain data

//! case a hit object in groupshared memory
groupshared dx::HitObject hit; //! error cannot hold an object
[shader("raygeneration")] void main() { dx::MaybeReorderThread(hit); }

//! case a misaligned root constant
uint read(dx::HitObject hit) { return hit.LoadLocalRootTableConstant(2); } //! error a multiple of 4

//! case a const hit object
void change(const dx::HitObject hit) { hit.SetShaderTableIndex(1); } //! error which is const

//! case before shader model 6.9
//! flags -T lib_6_8
void take(dx::HitObject hit) {} //! error needs shader model 6.9

//! case coherence of what cannot be written
reordercoherent Buffer<float> In; //! error is for writable resources

//! case the scope of reordering in another stage
[shader("compute")] [numthreads(1, 1, 1)] void main() { Barrier(UAV_MEMORY, REORDER_SCOPE); } //! error needs a ray generation shader

//! case a query that forces two states must allow micromaps
void trace() { RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> query; } //! error must allow micromaps

//! case the same for the flags of one ray
void trace(RaytracingAccelerationStructure scene, RayDesc ray) {
  RayQuery<0> query;
  query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 1, ray); //! error must allow micromaps
}

//! case query flags before shader model 6.9
//! flags -T lib_6_8
void trace() { RayQuery<0, 1> query; } //! error need shader model 6.9

//! case an export takes one
export bool isHit(dx::HitObject hit) { return hit.IsHit(); } //! error unless the profile is lib_6_x

//! case the constants exist before shader model 6.9, and what they ask for does not
//! flags -T lib_6_8
static const uint Flags = RAY_FLAG_FORCE_OMM_2_STATE | RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS;
void fence() { Barrier(UAV_MEMORY, REORDER_SCOPE); } //! error REORDER_SCOPE needs shader model 6.9

//! case invoking with a struct that is no payload
struct Plain { float value; };
[shader("raygeneration")] void generate() {
  Plain plain = {0}; //! error as [raypayload]
  dx::HitObject::Invoke(dx::HitObject::MakeNop(), plain);
}

//! case reordercoherent that is lost or added
reordercoherent RWBuffer<uint> Kept;
globallycoherent RWBuffer<uint> Shared;
RWBuffer<uint> Plain;
void plain(RWBuffer<uint> to) { to[0] = 1; }
void kept(reordercoherent RWBuffer<uint> to) { to[1] = 1; }
void faults() {
  plain(Kept);  //! warning is 'reordercoherent', and the type
  kept(Plain);  //! warning is not 'reordercoherent'
  kept(Shared); //! warning is 'globallycoherent', and the type
  missing();    //! error undeclared
}
