// The names and types that other compilers' libraries see. //! only dxil //! flags -T lib_6_5

//! case matrices go by value, and by pointer if they are outputs
export half2x3 f(bool2x2 a, uint1x1 b, inout row_major int64_t2x1 c, min10float2x2 d[2]) { return a._11; }
//! contains dxil define %class.matrix.half.2.3 @"\01?f@@YA?AV?$matrix@$halff@$01$02@@V?$matrix@_N$01$01@@V?$matrix@I$00$00@@AIAV?$matrix@_J$01$00@@Y01V?$matrix@$min10f@$01$01@@@Z"(%class.matrix.bool.2.2
//! contains dxil %class.matrix.half.2.3 = type { [2 x <3 x float>] }
//! contains dxil %class.matrix.bool.2.2 = type { [2 x <2 x i1>] }
//! contains dxil %"class.matrix.unsigned int.1.1" = type { [1 x <1 x i32>] }
//! contains dxil %"class.matrix.long long.2.1"*
//! contains dxil [2 x %class.matrix.min10float.2.2]*

//! case classes, templates, empty bases, vectors of one and nested arrays
struct Tag {};
template <typename T> class Box { T item; };
struct All : Tag { Box<float2> box; float1 one; bool2 flags; int grid[2][3]; };
All f(const float a[2][2], float1 b, out bool c);
export float g() { bool c; return f((float[2][2])0, 1, c).one; }
//! contains dxil %struct.All = type { %"class.Box<vector<float, 2> >", <1 x float>, <2 x i32>, [2 x [3 x i32]] }
//! contains dxil declare void @"\01?f@@YA?AUAll@@Y111$$CBMV?$vector@M$00@@AIA_N@Z"(%struct.All*
//! contains dxil [2 x [2 x float]]*, <1 x float>, i32*

//! case methods and constant results
class Shape { float size; const float area(); static Shape unit(); };
export float g() { return Shape::unit().area(); }
//! contains dxil declare float @"\01?area@Shape@@QAA?BMXZ"(%class.Shape*
//! contains dxil declare void @"\01?unit@Shape@@SA?AV1@XZ"(%class.Shape*

//! case ray queries
struct Tracer { RayQuery<RAY_FLAG_FORCE_OPAQUE> query; };
export bool f(inout Tracer tracer) { return tracer.query.Proceed(); }
export RayQuery<0> g() { RayQuery<0> query; return query; }
//! contains dxil %struct.Tracer = type { %"class.RayQuery<1, 0>" }
//! contains dxil define void @"\01?g@@YA?AV?$RayQuery@$0A@$0A@@@XZ"(%"class.RayQuery<0, 0>"*

//! case resources in lib_6_x, where plain functions are exported //! flags -T lib_6_x
struct Data { float4 value; };
struct Source { Texture2D image; };
float f(ConstantBuffer<Data> data, Source source) { return data.value.x + source.image[uint2(0, 0)].x + __SHADER_TARGET_MINOR; }
//! contains dxil define float @"\01?f@@YAMU?$ConstantBuffer@UData@@@@USource@@@Z"(%dx.types.Handle*
//! contains dxil %struct.Source.hdl = type { %dx.types.Handle }
//! contains dxil 1.500000e+01

//! case the names of resources and of groupshared memory
namespace scene { RWStructuredBuffer<float> Out; }
Buffer<float> Many[2];
cbuffer Frame { float2x2 view; };
groupshared float Tile[4];
export void f(uint i) { Tile[i] = Many[i][0] + view._11; scene::Out[0] = Tile[0]; }
//! contains dxil @"\01?Out@scene@@3V?$RWStructuredBuffer@M@@A" = external
//! contains dxil @"\01?Many@@3PAV?$Buffer@M@@A" = external
//! contains dxil @Frame_legacy = external
//! contains dxil @"\01?Tile@@3PAMA" =

//! case an import that takes a resource
float f(Buffer<float> b);                 //! error cannot take or return a resource, unless the profile is lib_6_x
Buffer<float> Data;
export float g() { return f(Data); }

//! case an array of resources with no size //! flags -T lib_6_x
export float f(Buffer<float> all[]) { return all[0][0]; }   //! error an array of resources with no size

//! case a groupshared parameter //! flags -HV 202x
export void f(groupshared float x) { x = 1; }               //! error cannot take or return a groupshared parameter
