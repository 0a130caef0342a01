// A loop's increment or closing test may end the shader.
//! flags -T lib_6_3
//! only dxil spirv
//! raygen generate //! rays 3 //! miss missed //! hitgroup any main
//! scene t0 triangles 0 0 1  0 4 1  4 0 1
struct Payload { int count; };
struct Hit { float2 weights; };
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<int> Out : register(u0);
// The counts start as 0, 5 and 10, and the weights are (0.25, 0.5). A miss adds 100.
[shader("raygeneration")] void generate() {
  Payload payload = {5 * DispatchRaysIndex().x};
  RayDesc ray = {2, 1, 0, 0, 0, 0, 1, 9};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  Out[DispatchRaysIndex().x] = payload.count;
}
[shader("miss")] void missed(inout Payload payload) { payload.count += 100; }

//! case an increment that always ends the shader
//! expect u0 int 0 104 110
void stop() { IgnoreHit(); }
[shader("anyhit")] void main(inout Payload payload, Hit hit) {
  for (int i = 0; i < payload.count; stop()) {
    if (hit.weights.x * payload.count > 2)
      continue;
    --payload.count;
  }
}

//! case the same, with no function between
//! expect u0 int 0 4 10
[shader("anyhit")] void main(inout Payload payload, Hit hit) {
  for (int i = 0; i < payload.count; AcceptHitAndEndSearch()) {
    if (hit.weights.x * payload.count > 2)
      continue;
    --payload.count;
  }
}

//! case a test that may end the shader
//! expect u0 int 0 103 0
void stopAt(int count) {
  if (count == 3)
    IgnoreHit();
}
bool hasMore(int count) {
  stopAt(count);
  return count > 0;
}
[shader("anyhit")] void main(inout Payload payload, Hit hit) {
  do {
    for (int i = 0; i < payload.count; ++i)
      if (hit.weights.y > i)
        --payload.count;
    if (hit.weights.x > payload.count)
      continue;
    --payload.count;
  } while (hasMore(payload.count));
}
