// Members and methods that are several bases away.
RWStructuredBuffer<int> Results : register(u0); //! u0 int 0*4
struct Empty {};
struct A : Empty { int a; int twice() { return 2 * a; } };
struct B : A { int b; };
struct C : B { int c; };
struct D : C { int d; };
void raise(inout A some) { some.a += 100; }

//! case each use reaches the same member
[numthreads(1, 1, 1)] void main(int id : SV_DispatchThreadID) {
  D one = {1, 2, 3, 4}, other = {5, 6, 7, 8};
  if (id != 0)
    one.a = 9;
  for (int turn = 0; turn < 2 + id; ++turn)
    one.a += other.a + one.b;
  raise(other);
  static const D known = {10, 20, 30, 40};
  Results[0] = one.twice();
  Results[1] = other.a;
  Results[2] = ((B)one).b + one.c;
  Results[3] = known.a + ((B)known).b; //! expect u0 int 30 105 5 30
}

//! case a variable that two sections of a switch share
[numthreads(1, 1, 1)] void main(int id : SV_DispatchThreadID) {
  switch (id) {
  case 1:
    D both;
    both.a = 3;
    Results[0] = both.a;
    break;
  case 0:
    both.a = 4;
    Results[0] = both.a; //! expect u0 int 4 0 0 0
  }
}
