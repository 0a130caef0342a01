// Statics and constant buffers of several libraries are those of the sources compiled together.
RWStructuredBuffer<float> Out : register(u0);
#define SHADER [shader("compute")] [numthreads(1, 1, 1)] void main()
float get();

//! case each is set once, and a call back sees the shader's //! libraries 2 lib_6_3
StructuredBuffer<float> In : register(t0);                    //! t0 float 1 2
static float counter = In[LIBRARY];
float back();
#if LIBRARY == 0
export float back() { return counter++; }
SHADER { counter += 10; Out[0] = get(); Out[1] = get(); Out[2] = counter; }   //! expect u0 float 211 312 13
#else
export float get() { return counter++ * 100 + back(); }
#endif

//! case an initialiser reads before the shader writes //! libraries 3 lib_6_3
//! u0 float 5 0
float inner();
#if LIBRARY == 0
SHADER { Out[0] = 7; Out[1] = get(); }                        //! expect u0 float 7 5
#elif LIBRARY == 1
export float get() { return inner(); }
#else
static float seen = Out[0];
export float inner() { return seen; }
#endif

//! case an initialiser runs in every lane //! libraries 2 lib_6_x
#if LIBRARY == 0
[shader("compute")] [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
  if (lane == 0)
    Out[0] = get();                                           //! expect u0 float 4
}
#else
static float lanes = WaveActiveCountBits(true);
float get() { return lanes; }
#endif

//! case the same with debug information, in a library //! libraries 2 lib_6_3 //! flags -T lib_6_3 -Zi -Qembed_debug
//! raygen generate //! u0 float 5 0
#if LIBRARY == 0
[shader("raygeneration")] void generate() { Out[0] = 7; Out[1] = get(); }   //! expect u0 float 7 5
#else
static float seen = Out[0];
export float get() { return seen; }
#endif

//! case an initialiser with an effect runs once //! libraries 2 lib_6_3
//! u0 float 0 0
float own();
#if LIBRARY == 0
static float mine = ++Out[0];
export float own() { return mine; }
SHADER { Out[1] = get(); }                                    //! expect u0 float 1 1
#else
static float theirs = own();
export float get() { return theirs; }
#endif

//! case a resource that the call itself assigns, or that stays //! libraries 2 lib_6_3
StructuredBuffer<float> In[2] : register(t0);                 //! t0 float 1 2 //! t1 float 10 20
#if LIBRARY == 0
SHADER { Out[0] = get(); }                                    //! expect u0 float 12
#else
struct Reader { StructuredBuffer<float> data; uint at; float read() { return data[at]; } };
static Reader fixed = {In[0], 1};
static Reader chosen = {In[0], 0};
export float get() { chosen.data = In[1]; return fixed.read() + chosen.read(); }
#endif

//! case a resource that another call assigns //! libraries 1 lib_6_x
StructuredBuffer<float> In[2];
static StructuredBuffer<float> chosen = In[0];
void choose() { chosen = In[1]; }
float get() { return chosen[0]; }       //! error 'chosen' holds a resource, so the exported function 'get' cannot see

//! case a number beside a resource //! libraries 1 lib_6_3
StructuredBuffer<float> In;
struct Reader { StructuredBuffer<float> data; uint at; };
static Reader reader = {In, 0};
export float get() { return reader.data[reader.at++]; }       //! error 'reader' holds a resource

//! case cbuffers of one name in two namespaces //! libraries 2 lib_6_3
#if LIBRARY == 0
namespace sky { cbuffer Settings { float scale; }; }          //! b0 float 1
// The order of the libraries decides which of the two gets b0.
SHADER { Out[0] = sky::scale + get(); }                       //! expect u0 float 3
#else
namespace sea { cbuffer Settings { float scale; }; }          //! b1 float 2
export float get() { return sea::scale; }
#endif

//! case two cbuffers of one name in one source //! libraries 2 lib_6_3
#if LIBRARY == 0
cbuffer Settings : register(b0) { float scale; };             //! b0 float 1
#endif
cbuffer Settings : register(b1) { float bias; };              //! b1 float 2
#if LIBRARY == 0
SHADER { Out[0] = scale; Out[1] = bias; Out[2] = get(); }     //! expect u0 float 1 2 2
#else
export float get() { return bias; }
#endif

//! case a cbuffer whose matrix has two orientations //! libraries 2 lib_6_3
#if LIBRARY == 1
#pragma pack_matrix(row_major)
#endif
cbuffer Frame { float2x2 turn; };
#if LIBRARY == 0
SHADER { Out[0] = turn._12 + get(); }
#else
export float get() { return turn._12; }
#endif
//! error@* 'Frame' has one type in '0.dxil' and another in '1.dxil'

//! case an initialiser that calls a function, in a debug build //! libraries 2 lib_6_3 //! flags -Od -Zi -Qembed_debug
//! u0 float 5 0
#if LIBRARY == 0
SHADER { Out[0] = 7; Out[1] = get(); }                        //! expect u0 float 7 10
#else
float twice(float x) { float sum = x + x; return sum; }
static float seen = twice(Out[0]);
export float get() { return seen; }
#endif
