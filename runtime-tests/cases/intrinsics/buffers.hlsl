// The methods of structured, byte-address and typed buffers.
RWByteAddressBuffer Out : register(u0);
static uint cursor = 0;

template <typename T> void put(T value) {
  Out.Store<T>(cursor, value);
  cursor += sizeof(T);
}

//! case structured
struct Pair { int first; float second; };
StructuredBuffer<Pair> Pairs : register(t0);       //! t0 int 1 float 2 int 3 float 4 int 5 float 6
RWStructuredBuffer<int> Counted : register(u1);    //! u1 counter 2 int 10 11 12 13
AppendStructuredBuffer<Pair> Sink : register(u2);  //! u2 counter 1 int 0*6
ConsumeStructuredBuffer<int> Source : register(u3); //! u3 counter 3 int 20 21 22

[numthreads(1, 1, 1)]
void main() {
  uint2 size;
  Pairs.GetDimensions(size.x, size.y), put(size);  //! expect u0 uint 3 8
  Source.GetDimensions(size.x, size.y), put(size); //! expect u0 uint 3 4
  put(Pairs.Load(1));                              //! expect u0 int 3 float 4
  put(Counted.Load(Counted.IncrementCounter()));   //! expect u0 int 12
  put(Source.Consume());                           //! expect u0 int 22
  put(Source.Consume());                           //! expect u0 int 21
  Sink.Append(Pairs[2]);                           //! expect u2 int 0 0 5 float 6 int 0 0
}
//! expect u1 counter 3
//! expect u2 counter 2
//! expect u3 counter 1

//! case decrement
RWStructuredBuffer<int> Counted : register(u1); //! u1 counter 2 int 10 11

[numthreads(1, 1, 1)]
void main() { put(Counted[Counted.DecrementCounter()]); } //! expect u0 int 11

//! case byte addresses
ByteAddressBuffer Bytes : register(t0);    //! t0 uint 1 2 3 4 5 float 0.5
RWByteAddressBuffer Stored : register(u1); //! u1 uint 0*12

[numthreads(1, 1, 1)]
void main() {
  uint size;
  Bytes.GetDimensions(size), put(size); //! expect u0 uint 24
  put(Bytes.Load(4));                   //! expect u0 uint 2
  put(Bytes.Load<float>(20));           //! expect u0 float 0.5
  Stored.Store2(0, Bytes.Load2(12));    //! expect u1 uint 4 5
  Stored.Store3(8, Bytes.Load3(4));     //! expect u1 uint 2 3 4
  Stored.Store4(20, Bytes.Load4(0));    //! expect u1 uint 1 2 3 4
  // With no template argument the value keeps its type, and a literal takes 32 bits.
  Stored.Store(36, 7);                  //! expect u1 uint 7
  Stored.Store(40, 1.5);                //! expect u1 float 1.5
  Stored.Store<float>(44, 7);           //! expect u1 float 7
}

//! case typed
Buffer<float2> Texels : register(t0);   //! t0 rg32f float 1 2 3 4 5 6
RWBuffer<int4> Writable : register(u1); //! u1 rgba32i int 1 2 3 4 5 6 7 8

[numthreads(1, 1, 1)]
void main() {
  uint2 sizes;
  Texels.GetDimensions(sizes.x), Writable.GetDimensions(sizes.y), put(sizes); //! expect u0 uint 3 2
  put(Texels[2]);                                                             //! expect u0 float 5 6
  put(Texels.Load(1));                                                        //! expect u0 float 3 4
  Writable[0] += Writable.Load(1);                                            //! expect u1 int 6 8 10 12
  Writable[1].zx = int2(-1, -2);                                              //! expect u1 int -2 6 -1 8
}

//! case a resource in a constant buffer
//! only dxil
struct Material { float scale; Buffer<float> table; float bias; };
ConstantBuffer<Material> Surface : register(b0); //! b0 float 2 0.5 0 0
//! t0 r32f float 1 3

[numthreads(1, 1, 1)]
void main() { put(Surface.table[1] * Surface.scale + Surface.bias); } //! expect u0 float 6.5
