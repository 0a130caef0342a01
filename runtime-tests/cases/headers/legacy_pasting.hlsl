// -flegacy-macro-expansion: arguments are expanded before ## joins them.
RWStructuredBuffer<int> Out : register(u0);
#define JOIN(a, b) a##b
#define WIDTH 3

//! case arguments are joined as written by default
[numthreads(1, 1, 1)] void main() {
  int valueWIDTH = 1, value3 = 2;
  Out[0] = JOIN(value, WIDTH); //! expect u0 int 1
}

//! case arguments are expanded first under the flag
//! flags -flegacy-macro-expansion
#define SUM 4 + 5
#define PAIR 6, 7
#define NOTHING
#define LIST(...) int2(1##__VA_ARGS__)
#define FIRST(a, ...) int2(a##0, ##__VA_ARGS__, 9)
[numthreads(1, 1, 1)] void main() {
  int valueWIDTH = 1, value3 = 2;
  Out[0] = JOIN(value, WIDTH);                //! expect u0 int 2
  Out[1] = JOIN(SUM, SUM);                    //! expect u0 int 63
  Out[2] = JOIN(JOIN(1, WIDTH), JOIN(WIDTH, 2)); //! expect u0 int 1332
  Out[3] = JOIN(NOTHING, WIDTH) + JOIN(WIDTH, NOTHING); //! expect u0 int 6
  Out[4] = LIST(PAIR).x + LIST(PAIR).y;       //! expect u0 int 23
  Out[5] = FIRST(WIDTH).x;                    //! expect u0 int 30
#if JOIN(WIDTH, 1) == 31
  Out[6] = 8;                                 //! expect u0 int 8
#endif
}

//! case a macro is not expanded within itself, and # quotes what was written
//! flags -flegacy-macro-expansion
int twice(int x) { return 2 * x; }
#define twice(n) twice(n##0)
#define CHECK(n) _Static_assert(n##1 == 0, #n)
[numthreads(1, 1, 1)] void main() {
  Out[0] = twice(WIDTH);
  CHECK(WIDTH); //! error does not hold: WIDTH
}
