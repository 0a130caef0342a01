// Splats, truncations, flat casts and flattened lists.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int4> In : register(t0);
//! t0 int 1 2 3 4

struct Inner { int2 a; float b; };
struct Outer { bool flag; Inner inner[2]; };

//! case shapes
[numthreads(1, 1, 1)] void main() {
  int4 v = In[0];
  int2x2 m = v;
  int3x3 big = {v, v, 9};
  int2x2 corner = (int2x2)big;
  int4 back = corner;
  Out[0] = m[1][0];                               //! expect u0 int 3
  Out[1] = dot(back, int4(1000, 100, 10, 1));     //! expect u0 int 1241
  Out[2] = ((int3)v.y).z;                         //! expect u0 int 2
  Out[3] = big._m22 * 10 + big._12;               //! expect u0 int 92
  Out[4] = (int)v.wzyx.yx.x;                      //! expect u0 int 3
  Out[5] = (v.x > 0) + (v.y > 0) - -true;         //! expect u0 int 3
}

//! case lists_are_flattened
[numthreads(1, 1, 1)] void main() {
  int4 v = In[0];
  Outer o = {5, v, {6.75}, 7.75};
  int all[] = {o, 8};
  Out[0] = sizeof(all) / sizeof(int); //! expect u0 int 8
  Out[1] = all[0];                    //! expect u0 int 1
  Out[2] = o.inner[1].a.x;            //! expect u0 int 4
  Out[3] = o.inner[1].b * 4;          //! expect u0 int 31
  Out[4] = all[6];                    //! expect u0 int 7
}

//! case flat_casts
[numthreads(1, 1, 1)] void main() {
  Outer filled = (Outer)In[0].z;
  Inner first = (Inner)filled;
  int pair[2] = (int[2])In[0].zw;
  int2 halves[2] = {In[0]};
  int flat[4] = (int[4])halves;
  Out[0] = filled.inner[1].b;    //! expect u0 int 3
  Out[1] = first.a.x + first.b;  //! expect u0 int 4
  Out[2] = pair[1];              //! expect u0 int 4
  Out[3] = flat[2];              //! expect u0 int 3
}

//! case compound_assignment_computes_in_the_common_kind
[numthreads(1, 1, 1)] void main() {
  int i = In[0].w;
  i *= 0.75;
  Out[0] = i;          //! expect u0 int 3
  bool b = false;
  b |= In[0].y;
  Out[1] = b;          //! expect u0 int 1
  int negative = -In[0].w;
  negative >>= 1u;
  Out[2] = negative;   //! expect u0 int -2
}

//! case an_assignment_can_be_changed_again
void twice(inout int x) { x *= 2; }
[numthreads(1, 1, 1)] void main() {
  int a = In[0].x, b = In[0].y;
  twice(++a);
  (b += 5) += 1;
  Out[0] = a; //! expect u0 int 4
  Out[1] = b; //! expect u0 int 8
}

//! case logic_evaluates_both_sides_before_2021
//! flags -T cs_6_0 -HV 2018
struct Same { int2 a; float b; };
int take(Inner inner) { return inner.a.y; }
[numthreads(1, 1, 1)] void main() {
  int calls = 0;
  bool both = In[0].x == 0 && ++calls > 0;
  int4 chosen = In[0] > 2 ? 10 : In[0];
  Same same = {In[0].xyz};
  for (int i = 0; i < 3; ++i) {}
  Out[0] = calls;           //! expect u0 int 1
  Out[1] = dot(chosen, 1);  //! expect u0 int 23
  Out[2] = take(same);      //! expect u0 int 2
  Out[3] = i;               //! expect u0 int 3
}

//! case sound_code_gets_no_warning
//! flags -T cs_6_2 -WX -enable-16bit-types
static const float Quarter = 1.0 / 4;
void both(int k, out float x, out float2 y) {
  if (k == 0) { x = 1; } else if (k > 1) { sincos(1.0, x, y.x); } else { x = 2; }
  for (int i = 0; i < 2; ++i) y[i] = 0;
}
[numthreads(1, 1, 1)] void main() {
  half quarter = Quarter;
  float x;
  float2 y;
  both(In[0].x, x, y);
  Out[0] = quarter * 8.0 + (half)x; //! expect u0 int 4
}

//! case pack_matrix_applies_where_the_type_is_written
#pragma pack_matrix(row_major)
typedef int2x2 Rows;
#pragma pack_matrix(column_major)
struct Both { Rows rows; int2x2 columns; row_major int2x2 forced; };
StructuredBuffer<Both> Matrices : register(t1);
//! t1 int 1 2 3 4 1 2 3 4 1 2 3 4
[numthreads(1, 1, 1)] void main() {
  Out[0] = Matrices[0].rows._12;    //! expect u0 int 2
  Out[1] = Matrices[0].columns._12; //! expect u0 int 3
  Out[2] = Matrices[0].forced._12;  //! expect u0 int 2
}

//! case pack_matrix acts up to the token after the type
#pragma pack_matrix(column_major)
typedef matrix<int, 2, 2>
#pragma pack_matrix(row_major)
    Rows
#pragma pack_matrix(column_major)
    ;
#pragma pack_matrix(row_major); //! warning pack_matrix(...) must end its line, so this one is ignored
struct Both { Rows rows; int2x2 columns; };
StructuredBuffer<Both> Matrices : register(t1);
//! t1 int 1 2 3 4 1 2 3 4
[numthreads(1, 1, 1)] void main() {
  Out[0] = Matrices[0].rows._12;    //! expect u0 int 2
  Out[1] = Matrices[0].columns._12; //! expect u0 int 3
}
