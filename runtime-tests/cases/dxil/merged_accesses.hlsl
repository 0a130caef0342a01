// Neighbouring loads and stores share an operation, unless something could tell.
struct Record { uint a; uint b; uint2 c; };
RWStructuredBuffer<Record> Records : register(u0);

//! case members move together
//! flags -T cs_6_2
StructuredBuffer<Record> Source : register(t0); //! t0 uint 1 2 3 4
[numthreads(1, 1, 1)] void main() { Records[0] = Source[0]; } //! expect u0 uint 1 2 3 4
//! contains dxil i8 15, i32 4)
//! lacks dxil i8 1, i32 4)

//! case a load sees the store before it
//! u0 uint 1 2 3 4
StructuredBuffer<uint> Index : register(t0); //! t0 uint 0 0
[numthreads(1, 1, 1)] void main() {
  uint a = Records[Index[0]].a;
  Records[Index[1]].b = 20;
  Records[Index[0]].c.x = a + Records[Index[0]].b; //! expect u0 uint 1 20 21 4
}

//! case a store is not delayed past a load
//! u0 uint 1 2 3 4
StructuredBuffer<uint> Index : register(t0); //! t0 uint 0 0
[numthreads(1, 1, 1)] void main() {
  uint i = Index[0], j = Index[1];
  Records[i].a = 10;
  Records[i].b = Records[j].a + 1; //! expect u0 uint 10 11 3 4
}

//! case a store under a condition stays there
//! u0 uint 1 2 3 4
StructuredBuffer<uint> Index : register(t0); //! t0 uint 0
[numthreads(1, 1, 1)] void main() {
  Records[0].a = 10;
  if (Index[0])
    Records[0].b = 20;
  Records[0].c = 30; //! expect u0 uint 10 2 30 30
}

//! case 64-bit values move as words before shader model 6.3
StructuredBuffer<double3> Source : register(t0); //! t0 double 1.5 2.5 3.5
RWStructuredBuffer<double3> Doubles : register(u1);
RWStructuredBuffer<int64_t> Longs : register(u2);
[numthreads(1, 1, 1)] void main() {
  Doubles[0] = Source[0].zyx;             //! expect u1 double 3.5 2.5 1.5
  Longs[0] = -((int64_t)Source[0].y << 40); //! expect u2 int64 -2199023255552
}
