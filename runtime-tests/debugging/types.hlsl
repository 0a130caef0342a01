typedef float3 Color;
enum Mode { Flat, Smooth = 4 };
struct Base { int id; };
struct Light : Base { Color color; uint low : 3; int high : 5; float brightest() { return max(color.x, color.y); } };
template <class T> struct Pair { T first, second; };

RWStructuredBuffer<float> results : register(u0);
groupshared uint tile[2], total;
static int calls = 3;

void bump(inout int x, int by) {
  x += by;
  calls++;
}

[numthreads(2, 1, 1)] void main(uint lane : SV_GroupIndex) {
  const int limit = 3;
  Mode mode = Smooth;
  Light light = {7, 1, 2, 3, 5, -2};
  Pair<int> pair = {0, 0};
  float2x3 grid = {1, 2, 3, 4, 5, lane};
  for (int i = 0; i < limit; ++i)
    bump(pair.second, i);
  tile[lane] = 10 + lane;
  GroupMemoryBarrierWithGroupSync();
  if (lane == 5) {
    int never = 1;
    results[1] = never;
  }
  float unused = light.brightest();
  results[0] = pair.second + tile[1 - lane];
  if (int limit = 50)
    results[1] = limit;
  switch (lane) {
  case 0: { int side = 6; results[1] = side; break; }
  case 1: {
    int side = 7;
    results[1] = side;
  }
  }
  int step = 2;
  float2x2 turn = {1, 2, 3, 4};
  turn[lane][lane] = 9;
  InterlockedAdd(total, step);
}
