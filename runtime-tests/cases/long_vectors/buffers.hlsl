//! flags -T cs_6_9 -enable-16bit-types

//! case records of a structured buffer
struct Record { uint tag; vector<float, 5> v; vector<bool, 5> b; };
StructuredBuffer<Record> In : register(t0);     //! t0 uint 1 float 1 2 3 4 5 uint 0 7 0 1 0
RWStructuredBuffer<Record> Out : register(u0);  //! u0 uint 0*22
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0];                               //! expect u0 uint 1 float 1 2 3 4 5 uint 0 _ 0 1 0
  Out[1].tag = 9;                               //! expect u0 uint 9
  Out[1].v = In[0].v * In[0].v[In[0].tag];      //! expect u0 float 2 4 6 8 10
  Out[1].b = !In[0].b;                          //! expect u0 uint 1 0 1 0 1
}

//! case bytes of every size
ByteAddressBuffer In : register(t0);  //! t0 half 1 2 3 4 5 6 7 8 int64 -1 2 -3 4 -5 int16 -1 -2 3 4 5 0
RWByteAddressBuffer Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  Out.Store(0, (vector<double, 5>)In.Load<vector<int64_t, 5> >(16));    //! expect u0 double -1 2 -3 4 -5
  Out.Store(40, (vector<int, 5>)In.Load<vector<int16_t, 5> >(56));      //! expect u0 int -1 -2 3 4 5
  Out.Store(60, In.Load<vector<half, 6> >(2) * 2);                      //! expect u0 half 4 6 8 10 12 14
}

//! case stores stay in order
RWByteAddressBuffer Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  Out.Store(0, 1);
  Out.Store(0, (vector<uint, 5>)2);
  Out.Store(4, 3);
  vector<uint, 5> before = Out.Load<vector<uint, 5> >(0);
  Out.Store(8, 4);
  Out.Store(20, before + Out.Load<vector<uint, 5> >(0));   //! expect u0 uint 2 3 4 2 2  4 6 6 4 4
}

//! case the longest is copied and computed with
//! except glsl wgsl
// Mesa takes minutes to compile it.
//! flags -O3
StructuredBuffer<vector<uint16_t, 1024> > In : register(t0); //! t0 uint16 1*1000 2*23 3
RWStructuredBuffer<vector<uint16_t, 1024> > Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0];                                            //! expect u0 uint16 1*1000 2*23 3
  Out[1] = In[0] * 2 + 1;                                    //! expect u0 uint16 3*1000 5*23 7
}

//! case components, atomics and counters
RWStructuredBuffer<vector<int, 6> > Data : register(u0);     //! u0 int 1 2 3 4 5 6
AppendStructuredBuffer<vector<int, 6> > Log : register(u1);  //! u1 counter 0 int 0*6
[numthreads(1, 1, 1)] void main() {
  Log.Append(Data[0]);                                       //! expect u1 int 1 2 3 4 5 6
  InterlockedAdd(Data[0][Data[0][3]], 10);
  Data[0][5] = 0;                                            //! expect u0 int 1 2 3 4 15 0
}

//! case a load with a status
//! only dxil
StructuredBuffer<vector<int, 5> > In : register(t0);         //! t0 int 1 2 3 4 5
RWByteAddressBuffer Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  uint status;
  Out.Store(0, In.Load(0, status));                          //! expect u0 int 1 2 3 4 5
  Out.Store(20, CheckAccessFullyMapped(status) ? 1 : 2);     //! expect u0 int 1
}

//! case DXIL keeps them whole
//! only dxil
//! contains dxil @dx.op.rawBufferVectorLoad.v9f32 //! contains dxil @dx.op.rawBufferVectorStore.v9f32
//! contains dxil @dx.op.unary.v9f32 //! contains dxil @dx.op.dot.v9f32 //! contains dxil @dx.op.vectorReduce.v9i1
//! contains dxil shufflevector //! lacks dxil extractelement
StructuredBuffer<vector<float, 9> > In : register(t0);       //! t0 float 1 4 9 0*6
RWByteAddressBuffer Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  vector<float, 9> v = sqrt(In[0]);
  Out.Store(0, any(v > 2) ? v * dot(v, v) : v);              //! expect u0 float ~1e-5 14 28 42 0*6
  Out.Store(36, vector<float, 14>((vector<float, 5>)v, v));  //! expect u0 float 1 2 3 0 0 1 2 3 0*6
}

//! case device addresses
//! only spirv
struct Node { int at; vector<float, 5> v; };
cbuffer Roots : register(b0) { vk::BufferPointer<Node> node; uint64_t other; }  //! b0 &u0 &u1
RWByteAddressBuffer First : register(u0);                    //! u0 int 3 float 1 2 3 4 5
RWByteAddressBuffer Second : register(u1);                   //! u1 float 5 4 3 2 1
[numthreads(1, 1, 1)] void main() {
  node.Get().v = vk::RawBufferLoad<vector<float, 5> >(other) * node.Get().v[node.Get().at];
  //! expect u0 int 3 float 20 16 12 8 4
}
