// Members and methods that are several bases away.
RWStructuredBuffer<int> Results : register(u0); //! u0 int 0*4
struct Empty {};
struct A : Empty { int a; int twice() { return 2 * a; } };
struct A1 : A {}; struct A2 : A1 {}; struct A3 : A2 {}; struct A4 : A3 {};
struct A5 : A4 {}; struct A6 : A5 {}; struct A7 : A6 {}; struct A8 : A7 {};
struct B : A8 { int b; };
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

//! case in buffers, statics, group memory and parameters, first used in a branch that is not taken
struct Plain { int a; };
struct P1 : Plain {}; struct P2 : P1 {}; struct P3 : P2 {}; struct P4 : P3 {};
struct P5 : P4 {}; struct P6 : P5 {}; struct P7 : P6 {}; struct P8 : P7 {};
struct Far : P8 { int b; };
struct Pair { Far both[2]; };
ConstantBuffer<Far> Given : register(b0);       //! b0 int 7 8 0 0
RWStructuredBuffer<Pair> Pairs : register(u1);  //! u1 int 1 2 3 4 5 6 7 8
static Far own;
groupshared Far common[2];
void add(inout Far to, Far from) { to.a += from.a; to.a += from.a; }
[numthreads(1, 1, 1)] void main(int id : SV_DispatchThreadID) {
  if (id != 0)
    own.a = common[0].a = Pairs[0].both[1].a = Pairs[1].both[0].a = Given.a;
  own.a = Given.a;
  common[0].a = Pairs[0].both[1].a;
  common[1].a = Pairs[1].both[0].a;
  for (int turn = id; turn < 2; ++turn) {
    Pairs[turn].both[0].a += 10;
    Pairs[1].both[turn].a += Pairs[0].both[0].a;
  }
  add(own, common[1]);
  Results[0] = own.a;
  Results[1] = common[0].a;
  Results[2] = Given.a + Given.b;               //! expect u0 int 17 3 15 0
}                                               //! expect u1 int 11 2 3 4 26 6 18 8

//! case in arrays with a variable index, and passed on by reference
struct Plain { int a; int3 v; void bump() { ++a; } };
struct P1 : Plain { int p; }; struct P2 : P1 {}; struct P3 : P2 {}; struct P4 : P3 {};
struct P5 : P4 {}; struct P6 : P5 {}; struct P7 : P6 {}; struct P8 : P7 {};
struct Far : P8 { int b; };
RWStructuredBuffer<Far> Records : register(u1); //! u1 int 1 2 3 4 5 6 7 8 9 10 11 12
groupshared Far common[2];
static const Far Table[2] = {{1, 2, 3, 4, 5, 6}, {10, 20, 30, 40, 50, 60}};
// One argument is a base of the other, so each is a copy until the call ends.
void both(inout Plain near, inout P1 far) { near.a += 1; far.p = far.a; far.a = near.a; }
[numthreads(1, 1, 1)] void main(int id : SV_DispatchThreadID) {
  Far local[2] = {Table[1], Table[0]};
  local[id].bump();
  both(local[id], local[id]);
  common[id + 1] = local[id];
  common[id + 1].v[id + 2] += Table[id + 1].v.y + Table[0].p;
  Records[id + 1].bump();
  InterlockedAdd(Records[id].v.y, common[id + 1].v.z);
  Results[0] = local[id].a;
  Results[1] = local[id].p;
  Results[2] = local[id + 1].v.z + Records[id + 1].a;
  Results[3] = common[id + 1].v.z;              //! expect u0 int 12 11 12 75
}                                               //! expect u1 int 1 2 78 4 5 6 8 8 9 10 11 12

//! case members at different depths are apart, so each is passed itself
groupshared D common;
void share(inout int far, inout int near, inout int own, int id) {
  if (id == 0) {
    far = 1;
    near = 20;
    own = 300;
  }
  GroupMemoryBarrierWithGroupSync();
  Results[id] = far + near + own;
}
[numthreads(4, 1, 1)] void main(int id : SV_GroupIndex) {
  share(common.a, common.b, common.d, id); //! expect u0 int 321*4
}
