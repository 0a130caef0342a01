// Payload fields that are used against their qualifiers.
//! flags -T lib_6_7 -Wall -WX
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct [raypayload] Shade {
  float seed : write(caller) : read(closesthit, miss);
  float light : write(closesthit, miss) : read(caller);
  float depth : write(caller, closesthit) : read(caller);
};
static const RayDesc Ray = {0, 0, 0, 0, 0, 0, 1, 10};

//! case in a shader
[shader("closesthit")] void hit(inout Shade shade, BuiltInTriangleIntersectionAttributes) { //! error what earlier stages wrote there is lost
  shade.light = 1;
  shade.seed = 2;          //! error this value never leaves the shader
}
[shader("miss")] void missed(inout Shade shade) {
  shade.light += 1;        //! error add this stage to its 'read(...)'
}

//! case in the caller
[shader("raygeneration")] void generate() {
  Shade shade;
  shade.depth = 0;
  shade.light = 1;         //! error this value never reaches the ray's shaders
  TraceRay(Scene, 0, 255, 0, 0, 0, Ray, shade); //! error 'shade.seed' is uninitialized when 'TraceRay' takes it
  Out[0] = shade.light + shade.seed;            //! error add 'caller' to its 'read(...)'
}

//! case used as they say
//! scene t0 triangles opaque  -1 -1 2  3 -1 2  -1 3 2
//! raygen generate //! miss missed //! hitgroup closest hit
[shader("closesthit")] void hit(inout Shade shade, BuiltInTriangleIntersectionAttributes) {
  shade.seed *= 2;
  shade.light = shade.seed;
  shade.depth = RayTCurrent();
}
[shader("miss")] void missed(inout Shade shade) { shade.light = shade.seed; }
[shader("raygeneration")] void generate() {
  Shade shade = (Shade)0;
  shade.seed = 3;
  TraceRay(Scene, 0, 255, 0, 0, 0, Ray, shade);
  Out[0] = shade.light;    //! expect u0 float 6
  Out[1] = shade.depth;    //! expect u0 float ~1e-5 2
}
