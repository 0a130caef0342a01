// Where a long vector may not go.
//! flags -T cs_6_9
#ifndef SHORT
typedef vector<float, 5> Long;
struct Base { Long v[2]; };
struct Holder : Base { float x; };
#endif

//! case before shader model 6.9
//! flags -T cs_6_8 -DSHORT
vector<float, 5> v;                           //! error longer ones need shader model 6.9
[numthreads(1, 1, 1)] void main() {}

//! case sizes
static vector<float, 1025> v;                 //! error a vector has 1 to 1024 components, and not 1025
static matrix<float, 1, 5> m;                 //! error a matrix has 1 to 4 rows and columns
static float5 f;                              //! error float5
[numthreads(1, 1, 1)] void main() {}

//! case constant buffers
Long global;                                  //! error 'vector<float, 5>' has more than four components, which is too many for a constant buffer
cbuffer C { Holder member; }                  //! error 'Holder' holds a vector with more than four components
tbuffer T { Long texels[2]; }                 //! error too many for a constant buffer
ConstantBuffer<Holder> A;                     //! error too many for 'ConstantBuffer'
TextureBuffer<Holder> B;                      //! error too many for 'TextureBuffer'
[numthreads(1, 1, 1)] void main() {}

//! case texels, patches and streams
Buffer<vector<bool, 5> > A;                   //! error too many for 'Buffer'
RWTexture2D<Long> B;                          //! error too many for 'RWTexture2D'
void f(InputPatch<Holder, 3> patch) {}        //! error too many for 'InputPatch'
void g(inout PointStream<Holder> stream) {}   //! error too many for 'PointStream'
[numthreads(1, 1, 1)] void main() {}

//! case swizzles, subscripts and conversions
[numthreads(1, 1, 1)] void main() {
  Long v = 1;
  v.x = 2;                                    //! error too long for swizzles
  v[5] = 2;                                   //! error has no component 5
  vector<float, 6> longer = v;                //! error does not convert
  Long listed = {1, 2, 3, 4};                 //! error is made of 5 values
}

//! case functions of short vectors
[numthreads(1, 1, 1)] void main() {
  Long v = 1;
  length(v);                                  //! error too many for 'length'
  distance(v, v);                             //! error too many for 'distance'
  normalize(v);                               //! error too many for 'normalize'
  cross(v, v);                                //! error too many for 'cross'
  reflect(v, v);                              //! error too many for 'reflect'
  refract(v, v, 1);                           //! error too many for 'refract'
  faceforward(v, v, v);                       //! error too many for 'faceforward'
  dst(v, v);                                  //! error too many for 'dst'
  D3DCOLORtoUBYTE4(v);                        //! error too many for 'D3DCOLORtoUBYTE4'
  AddUint64((vector<uint, 6>)1, 1);           //! error too many for 'AddUint64'
  NonUniformResourceIndex(v);                 //! error too many for 'NonUniformResourceIndex'
  EvaluateAttributeCentroid(v);               //! error too many for 'EvaluateAttributeCentroid'
}

//! case signatures
//! flags -T vs_6_9 //! except cpu
Holder main(                                  //! error too many for the result of a shader
    Long input : A) {                         //! error too many for a parameter of a shader
  return (Holder)0;
}

//! case payloads that are sent
//! flags -T lib_6_9 //! except cpu
RaytracingAccelerationStructure Scene;
void send(Holder data, RayDesc ray) {
  TraceRay(Scene, 0, 1, 0, 0, 0, ray, data);  //! error too many for 'TraceRay'
  CallShader(0, data);                        //! error too many for 'CallShader'
  ReportHit(0, 0, data);                      //! error too many for 'ReportHit'
  DispatchMesh(1, 1, 1, data);                //! error too many for 'DispatchMesh'
}

//! case payloads that are received
//! flags -T lib_6_9 //! except cpu
[shader("callable")] void called(inout Holder data) {}  //! error too many for a parameter of a shader

//! case what only Vulkan has
//! only spirv
[[vk::ext_instruction(127)]] Long negate(Long v);
[numthreads(1, 1, 1)] void main() {
  Long v = 1;
  negate(v);                                  //! error too many for inline SPIR-V
  printf("%v5f", v);                          //! error up to four components
}
