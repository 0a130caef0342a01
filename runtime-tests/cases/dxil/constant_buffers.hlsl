// Reads of constant buffers and tbuffers, whose rows are 16 bytes whatever is asked of them.
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> Index : register(t1); //! t1 uint 0 1 2 3

//! case a component picked at run time
cbuffer C : register(b0) { float first; float3 tail; float4 rows[2]; } //! b0 float 1 2 3 4 5 6 7 8 9 10 11 12
[numthreads(1, 1, 1)] void main() {
  Out[0] = tail[Index[2]];               //! expect u0 float 4
  Out[1] = rows[Index[1]][Index[3]];     //! expect u0 float 12
  Out[2] = rows[Index[0]][Index[0]];     //! expect u0 float 5
} //! lacks dxil alloca

//! case a row of a column-major matrix picked at run time
cbuffer C : register(b0) { float3x2 m; } //! b0 float 1 2 3 0 4 5 6 0
[numthreads(1, 1, 1)] void main() {
  float2 row = m[Index[2]];
  Out[0] = row.x; Out[1] = row.y;  //! expect u0 float 3 6
  Out[2] = m[Index[1]][Index[1]];  //! expect u0 float 5
}

//! case an array whose elements share rows
//! flags -T cs_6_0 -layout=scalar
cbuffer C : register(b0) { float pad; float3 points[3]; } //! b0 float 0 1 2 3 4 5 6 7 8 9 0 0
[numthreads(1, 1, 1)] void main() {
  float3 p = points[Index[2]];
  Out[0] = p.x; Out[1] = p.y; Out[2] = p.z; //! expect u0 float 7 8 9
  Out[3] = points[Index[1]][Index[1]];      //! expect u0 float 5
}

//! case a tbuffer holds words
//! flags -T cs_6_2 -enable-16bit-types
tbuffer T : register(t0) { half h; int16_t s[2]; double d; half3 v; }
//! t0 half 1.5 0*7 int16 0*8 -7 0*3 double 2.25 half 3 4 5 0*5
[numthreads(1, 1, 1)] void main() {
  Out[0] = h; Out[1] = s[Index[1]]; Out[2] = (float)d; //! expect u0 float 1.5 -7 2.25
  Out[3] = v[Index[1]]; Out[4] = v[Index[2]];          //! expect u0 float 4 5
}

//! case minimum precision takes four bytes
cbuffer C : register(b0) { min16float2 f; min16int i; min16uint u; } //! b0 float 0.5 2 int -3 9
[numthreads(1, 1, 1)] void main() {
  Out[0] = f.x * f.y; Out[1] = i; Out[2] = u; //! expect u0 float 1 -3 9
}

//! case an array of arrays of them has one dimension in the metadata
//! only dxil //! contains dxil [6 x %Grid]*
struct Cell { float value; };
ConstantBuffer<Cell> Grid[2][3] : register(b0); //! b4 float 7 0 0 0
[numthreads(1, 1, 1)] void main() {
  Out[0] = Grid[1][1].value; //! expect u0 float 7
}
