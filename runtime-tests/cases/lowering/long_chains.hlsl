// An `else if` chain of 301 arms, which is too long to be nested. It takes the first arm that matches, and tests no
// later one.
StructuredBuffer<int> Keys : register(t0);
RWStructuredBuffer<int> Out : register(u0);

#define ARM(n) if (++tests == 0 || key == n) { if (n == 7) continue; if (n == 110) break; found = n; } else
#define TEN(n) ARM(n##0) ARM(n##1) ARM(n##2) ARM(n##3) ARM(n##4) ARM(n##5) ARM(n##6) ARM(n##7) ARM(n##8) ARM(n##9)
#define HUNDRED(n) TEN(n##0) TEN(n##1) TEN(n##2) TEN(n##3) TEN(n##4) TEN(n##5) TEN(n##6) TEN(n##7) TEN(n##8) TEN(n##9)

[numthreads(1, 1, 1)] void main() {
  for (int i = 0; i < 4; ++i) {
    int key = Keys[i], tests = 0, found = 0;
    Out[i * 2] = Out[i * 2 + 1] = 0;
    ARM(7) HUNDRED(1) HUNDRED(2) HUNDRED(3) found = -1;
    Out[i * 2] = found;
    Out[i * 2 + 1] = tests;
  }
}

//! case early arms, which may leave the loop
//! t0 int 100 7 163 110
//! expect u0 int 100 2 0 0 163 65 0 0

//! case late arms and the last else
// Mesa computes wrongly past about 80 arms, with DXC's code too.
//! except spirv wgsl glsl
//! t0 int 263 399 5000 110
//! expect u0 int 263 165 399 301 -1 301 0 0
