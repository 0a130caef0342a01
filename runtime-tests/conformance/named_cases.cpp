#include "runtime-tests/conformance/layout_case.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::runtime::conformance {
namespace {

// A case is `case NAME FLAGS...`, its declarations, and its leaves. A leaf is `= TYPE PATH` and its offsets
// under dx, relaxed, std and scalar; `-` where the case does not apply.
constexpr llvm::StringLiteral CaseText = R"(
case scalars-are-adjacent
cbuffer C : register(b0) { float a; int b; uint c; bool d; float e; }
= float a 0 0 0 0
= int b 4 4 4 4
= uint c 8 8 8 8
= bool d 12 12 12 12
= float e 16 16 16 16

case vector-after-scalar
cbuffer C : register(b0) { float a; float3 b; float c; float2 d; }
= float b.x 4 4 16 4
= float b.z 12 12 24 12
= float c 16 16 28 16
= float d.y 24 24 36 24

case vector-does-not-cross-a-row
cbuffer C : register(b0) { float2 a; float3 b; float2 c; float4 d; }
= float b.x 16 16 16 8
= float c.x 32 32 32 20
= float d.w 60 60 60 40

case array-elements-start-rows
cbuffer C : register(b0) { float a; float b[3]; float2 c[2]; }
= float b[0] 16 16 16 4
= float b[2] 48 48 48 12
= float b[zero+1] 32 32 32 8
= float c[1].y 84 84 84 28

case member-in-array-tail
cbuffer C : register(b0) { float2 a[2]; float b; float c; }
= float a[1].x 16 16 16 8
= float b 24 32 32 16
= float c 28 36 36 20

case arrays-of-arrays
cbuffer C : register(b0) { uint a[2][3]; uint b; }
= uint a[0][2] 32 32 32 8
= uint a[zero+1][zero+1] 64 64 64 16
= uint b 84 96 96 24

case struct-starts-a-row
struct S { float x; float y; }; cbuffer C : register(b0) { float a; S s; float b; }
= float s.x 16 16 16 4
= float s.y 20 20 20 8
= float b 24 32 32 12

case array-of-structs
struct S { float3 v; float2 w; }; struct T { S s[2]; float tail; }; ConstantBuffer<T> B : register(b0);
= float B.s[0].w.x 16 16 16 12
= float B.s[1].v.x 32 32 32 20
= float B.s[zero+1].w.y 52 52 52 36
= float B.tail 56 64 64 40

case column-major-matrix
cbuffer C : register(b0) { float a; float2x3 m; float b; }
= float m[0][0] 16 16 16 4
= float m[1][0] 20 20 20 8
= float m[0][1] 32 32 32 12
= float m[zero+1][2] 52 52 52 24
= float b 56 64 64 28

case row-major-matrix
cbuffer C : register(b0) { float a; row_major float2x3 m; float b; }
= float m[0][1] 20 20 20 8
= float m[1][0] 32 32 32 16
= float m[zero+1][2] 40 40 40 24
= float b 44 48 48 28

case orientation-from-flag -Zpr
cbuffer C : register(b0) { float2x2 m; column_major float2x2 n; }
= float m[0][1] 4 4 4 4
= float n[0][1] 48 48 48 24

case orientation-from-pragma-and-typedef
typedef row_major float2x2 Rows;
#pragma pack_matrix(row_major)
struct S { float2x2 m; };
#pragma pack_matrix(column_major)
cbuffer C : register(b0) { S s; Rows r; float2x2 c; }
= float s.m[0][1] 4 4 4 4
= float r[0][1] 36 36 36 20
= float c[0][1] 80 80 80 40

case array-of-matrices
cbuffer C : register(b0) { float3x2 m[2]; float a; }
= float m[1][0][0] 32 32 32 24
= float m[zero+1][2][1] 56 56 56 44
= float a 60 64 64 48

case matrices-of-one-row-or-column
cbuffer C : register(b0) { float1x3 row; float3x1 column; float a; }
= float row[0][2] 32 8 8 8
= float column[0][0] 36 16 16 12
= float column[2][0] 44 24 24 20
= float a 48 28 28 24

case integer-and-bool-matrices
cbuffer C : register(b0) { int2x2 m; row_major uint2x3 n; bool2x2 b; }
= int m[0][1] 16 16 16 8
= uint n[1][2] 56 56 56 36
= bool b[1][0] 68 68 68 44
= bool b[0][1] 80 80 80 48

case bools-take-four-bytes
cbuffer C : register(b0) { bool a; bool2 b; bool c[2]; uint d; }
= bool b.x 4 4 8 4
= bool b.y 8 8 12 8
= bool c[1] 32 32 32 16
= uint d 36 48 48 20

case sixteen-bit-types -enable-16bit-types
cbuffer C : register(b0) { half a; half3 b; uint16_t c; float d; int16_t e[2]; half f; }
= float16_t b.x 2 2 8 2
= uint16_t c 8 8 14 8
= float d 12 12 16 12
= int16_t e[1] 32 32 48 18
= float16_t f 34 48 64 20

case half-is-float-without-the-flag
cbuffer C : register(b0) { half a; half2 b; }
= float b.y 8 8 12 8

case min-precision-takes-four-bytes
struct S { min16uint a; min16uint b; uint c; }; StructuredBuffer<S> B : register(t0);
= uint16_t B[0].b 4 4 4 4
= uint B[1].c 20 20 20 20

case sixty-four-bit-types
cbuffer C : register(b0) { float a; double b; float c; double2 d; uint64_t e; double3 f; }
= double b 8 8 8 8
= double d.y 40 40 40 32
= uint64_t e 48 48 48 40
= double f.z 80 80 80 64

case bit-fields-share-a-word
struct S { uint a : 16; uint b : 16; uint c : 16; float d; }; ConstantBuffer<S> B : register(b0);
= uint16_t B.b 2 2 2 2
= uint16_t B.c 4 4 4 4
= float B.d 8 8 8 8

case base-class-comes-first
struct Base { float a; float b; }; struct Derived : Base { float c; }; StructuredBuffer<Derived> B : register(t0);
= float B[0].b 4 4 4 4
= float B[1].c 20 20 20 20

case empty-struct-takes-no-bytes
struct Empty {}; struct S { uint a; Empty e; uint b; }; StructuredBuffer<S> B : register(t0);
= uint B[0].b 4 4 4 4
= uint B[1].a 8 8 8 8

case packoffset
cbuffer C : register(b0) { float a : packoffset(c2.y); float2 b : packoffset(c0.z); float4 c : packoffset(c4); }
= float a 36 36 36 36
= float b.y 12 12 12 12
= float c.x 64 64 64 64

case globals
float a; static float skipped = 1; float3 b; const float c = 5;
= float b.x 4 4 16 4
= float c 16 16 28 16

case globals-with-registers
float4 a : register(c3); float b : register(c1); float c;
= float a.y 52 52 52 52
= float b 16 16 16 16
= float c 64 64 64 64

case statics-take-no-bytes
cbuffer C : register(b0) { float a; static float s = 2; float b; }
= float b 4 4 4 4

case texture-buffer-has-rows
tbuffer T : register(t0) { float a; float b[2]; float2 c; }
= float b[1] 32 - - -
= float c.y 40 - - -

case structured-vectors
struct S { float a; float3 b; float2 c; }; StructuredBuffer<S> B : register(t0);
= float B[0].b.x 4 4 16 4
= float B[0].c.x 16 16 32 16
= float B[zero+1].a 24 32 48 24

case structured-stride-of-float3
StructuredBuffer<float3> B : register(t0);
= float B[2].y 28 36 36 28

case structured-arrays-are-tight
struct S { float a[3]; float2 b[2]; }; StructuredBuffer<S> B : register(t0);
= float B[0].a[2] 8 8 8 8
= float B[0].b[1].x 20 24 24 20
= float B[1].a[zero] 28 32 32 28

case structured-matrices
struct S { float3x2 c; row_major float3x2 r; }; StructuredBuffer<S> B : register(t0);
= float B[0].c[0][1] 12 16 16 12
= float B[0].r[1][0] 32 40 40 32
= float B[1].c[1][0] 52 68 68 52

case structured-buffer-of-matrices -Zpr
StructuredBuffer<float2x2> B : register(t0);
= float B[1][0][1] 20 20 20 20

case structured-tail-padding
struct Inner { double d; float f; }; struct S { Inner i; float after; }; StructuredBuffer<S> B : register(t0);
= float B[0].after 16 16 16 16
= double B[1].i.d 24 24 24 24

case long-vector -T cs_6_9
struct S { float a; vector<float, 7> v; float b; float2 c; }; StructuredBuffer<S> B : register(t0);
= float B[0].v[0] 4 4 4 4
= float B[0].v[6] 28 28 28 28
= float B[0].b 32 32 32 32
= float B[0].c.x 36 36 40 36
= float B[1].v[zero+5] 68 72 72 68

case long-vectors-of-other-sizes -T cs_6_9 -enable-16bit-types
struct S { uint16_t a; vector<float16_t, 5> h; vector<double, 5> d[2]; vector<bool, 6> b; }; StructuredBuffer<S> B : register(t0);
= float16_t B[0].h[4] 10 10 10 10
= double B[0].d[0][0] 16 16 16 16
= double B[0].d[zero+1][1] 64 64 64 64
= bool B[0].b[5] 116 116 116 116
= uint16_t B[1].a 120 120 120 120

case long-vectors-as-records -T cs_6_9
StructuredBuffer<vector<uint, 509> > B : register(t0);
= uint B[0][508] 2032 2032 2032 2032
= uint (B[zero+1]+0)[2] 2044 2044 2044 2044

case templated-load
struct S { uint a; double b; float3 c; float d[2]; }; ByteAddressBuffer B : register(t0);
= double B.Load<S>(16).b 24 - - 24
= float B.Load<S>(16).c.z 40 - - 40
= float B.Load<S>(16+zero).d[1] 48 - - 48
= uint B.Load(sizeof(S)) 40 - - 40
)";

Leaf parseLeaf(llvm::ArrayRef<llvm::StringRef> words) {
  Leaf leaf{words[1].str(), words[2].str()};
  for (auto [offset, word] : llvm::zip_equal(leaf.offsets, words.drop_front(3)))
    if (uint32_t number; !word.getAsInteger(10, number))
      offset = number;
  return leaf;
}

} // namespace

std::vector<LayoutCase> namedCases() {
  std::vector<LayoutCase> cases;
  for (llvm::StringRef line : llvm::split(CaseText, '\n')) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line, words);
    if (line.starts_with("case "))
      cases.push_back({words[1].str(), std::vector<std::string>(words.begin() + 2, words.end())});
    else if (line.starts_with("= "))
      cases.back().leaves.push_back(parseLeaf(words));
    else if (!line.empty())
      cases.back().declarations.append(line).push_back('\n');
  }
  return cases;
}

} // namespace hlslc::runtime::conformance
