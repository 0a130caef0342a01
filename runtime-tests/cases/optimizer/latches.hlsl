// A loop's increment or closing test may end the shader.
//! flags -T lib_6_3
//! only dxil spirv
//! validates
struct Payload { int count; };
struct Hit { float2 weights; };

//! case an increment that always ends the shader
void stop() { IgnoreHit(); }
[shader("anyhit")] void main(inout Payload payload, Hit hit) {
  for (int i = 0; i < payload.count; stop()) {
    if (hit.weights.x > 0)
      continue;
    --payload.count;
  }
}

//! case the same, with no function between
[shader("anyhit")] void main(inout Payload payload, Hit hit) {
  for (int i = 0; i < payload.count; AcceptHitAndEndSearch()) {
    if (hit.weights.x > 0)
      continue;
    --payload.count;
  }
}

//! case a test that may end the shader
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
