// Each atomic operation gives the old value and leaves the new one, in every kind of memory.
RWByteAddressBuffer Out : register(u0);
static uint cursor = 0;

template <typename T> void put(T value) {
  Out.Store<T>(cursor, value);
  cursor += sizeof(T);
}

// Writes the old value that each step finds. Min and Max differ with the signedness of T.
#define EXERCISE(T, place)                       \
  {                                              \
    T old;                                       \
    InterlockedExchange(place, 12, old);         \
    InterlockedAdd(place, 5, old), put(old);     \
    InterlockedAnd(place, 3, old), put(old);     \
    InterlockedOr(place, 6, old), put(old);      \
    InterlockedXor(place, 10, old), put(old);    \
    InterlockedMin(place, -4, old), put(old);    \
    InterlockedMax(place, 2, old), put(old);     \
    InterlockedExchange(place, 20, old), put(old); \
    InterlockedCompareStore(place, 21, 99);      \
    InterlockedCompareExchange(place, 20, 30, old), put(old); \
    InterlockedCompareStore(place, 30, 40);      \
    InterlockedAdd(place, 1);                    \
    InterlockedOr(place, 0, old), put(old);      \
  }

//! case 32 bits
struct Record { float before; int values[2]; };
RWStructuredBuffer<Record> Records : register(u1); //! u1 int 0*6
RWBuffer<uint> Typed : register(u2);               //! u2 r32u uint 0 0
RWTexture2D<int> Image : register(u3);             //! u3 r32i size 2x1 int 0 0
groupshared uint2 Shared[2];

[numthreads(1, 1, 1)]
void main() {
  EXERCISE(int, Records[1].values[1]) //! expect u0 int 12 17 1 7 13 -4 2 20 41
  EXERCISE(uint, Typed[1])            //! expect u0 int 12 17 1 7 13 13 13 20 41
  EXERCISE(int, Image[uint2(1, 0)])   //! expect u0 int 12 17 1 7 13 -4 2 20 41
  EXERCISE(uint, Shared[1].y)         //! expect u0 int 12 17 1 7 13 13 13 20 41
}
//! expect u1 int 0 0 0 0 0 41
//! expect u2 uint 0 41
//! expect u3 int 0 41

//! case 64 bits
//! flags -T cs_6_6
RWStructuredBuffer<int64_t> Records : register(u1); //! u1 int64 0 0
groupshared uint64_t Shared;

[numthreads(1, 1, 1)]
void main() {
  EXERCISE(int64_t, Records[1]) //! expect u0 int64 12 17 1 7 13 -4 2 20 41
  EXERCISE(uint64_t, Shared)    //! expect u0 int64 12 17 1 7 13 13 13 20 41
}

//! case byte addresses
RWByteAddressBuffer Bytes : register(u1); //! u1 int 0 12

[numthreads(1, 1, 1)]
void main() {
  uint old;
  Bytes.InterlockedAdd(4, 5, old), put(old);                  //! expect u0 int 12
  Bytes.InterlockedAnd(4, 3, old), put(old);                  //! expect u0 int 17
  Bytes.InterlockedOr(4, 6, old), put(old);                   //! expect u0 int 1
  Bytes.InterlockedXor(4, 10, old), put(old);                 //! expect u0 int 7
  // The value's type says whether the comparison is signed, and a literal is unsigned unless it is negative.
  Bytes.InterlockedMin(4, -4, old), put(old);                 //! expect u0 int 13
  Bytes.InterlockedMax(4, 2, old), put(old);                  //! expect u0 int -4
  Bytes.InterlockedMax(4, int(2), old), put(old);             //! expect u0 int -4
  Bytes.InterlockedExchange(4, 20, old), put(old);            //! expect u0 int 2
  Bytes.InterlockedCompareExchange(4, 20, 30, old), put(old); //! expect u0 int 20
  Bytes.InterlockedCompareStore(4, 30, 40);                   //! expect u1 int 0 40
}

//! case byte addresses in 64 bits
//! flags -T cs_6_6
RWByteAddressBuffer Bytes : register(u1); //! u1 int64 0 0xffffffff

[numthreads(1, 1, 1)]
void main() {
  uint64_t old;
  Bytes.InterlockedAdd64(8, 2, old), put(old);                  //! expect u0 int64 0xffffffff
  Bytes.InterlockedAnd64(8, 3, old), put(old);                  //! expect u0 int64 0x100000001
  Bytes.InterlockedOr64(8, 6, old), put(old);                   //! expect u0 int64 1
  Bytes.InterlockedXor64(8, 10, old), put(old);                 //! expect u0 int64 7
  Bytes.InterlockedMin64(8, int64_t(-4), old), put(old);        //! expect u0 int64 13
  Bytes.InterlockedMax64(8, uint64_t(2), old), put(old);        //! expect u0 int64 -4
  Bytes.InterlockedExchange64(8, 20, old), put(old);            //! expect u0 int64 -4
  Bytes.InterlockedCompareExchange64(8, 20, 30, old), put(old); //! expect u0 int64 20
  Bytes.InterlockedCompareStore64(8, 30, 40);                   //! expect u1 int64 0 40
}

//! case floats
//! flags -T cs_6_6
RWByteAddressBuffer Bytes : register(u1);         //! u1 float 1.5
RWStructuredBuffer<float> Records : register(u2); //! u2 float 1.5
groupshared float Shared;

[numthreads(1, 1, 1)]
void main() {
  float old;
  Bytes.InterlockedExchangeFloat(0, 2.5, old), put(old);                   //! expect u0 float 1.5
  Bytes.InterlockedCompareExchangeFloatBitwise(0, 2.5, 0.0, old), put(old); //! expect u0 float 2.5
  Bytes.InterlockedCompareStoreFloatBitwise(0, asfloat(0x80000000), 9.0);  //! expect u1 float 0
  InterlockedExchange(Records[0], 2.5, old), put(old);                     //! expect u0 float 1.5
  InterlockedCompareStoreFloatBitwise(Records[0], 2.5, 3.5);               //! expect u2 float 3.5
  Shared = 1.5;
  InterlockedCompareExchangeFloatBitwise(Shared, 1.5, 4.5, old), put(old); //! expect u0 float 1.5
  InterlockedExchange(Shared, 0, old), put(old);                           //! expect u0 float 4.5
}
