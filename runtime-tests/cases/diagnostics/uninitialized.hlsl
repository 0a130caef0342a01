// Values that nothing has written. Under -Wall -WX each warning is an error, so a case fails on any that it does
// not expect.
//! flags -T cs_6_0 -Wall -WX
StructuredBuffer<float4> In : register(t0);   //! t0 float 1 2 3 4  0 0 0 0
RWStructuredBuffer<float4> Out : register(u0);
struct Light { float3 color; float range; };

//! case a local that no path writes
[numthreads(1, 1, 1)] void main() {
  uint at;
  float4 total;
  Out[0] = In[at];        //! error 'at' is uninitialized when it is read here
  Out[1] = In[at + 1];
  total += In[0];         //! error 'total' is uninitialized
  float ratio = ratio / 2; //! error 'ratio' is uninitialized
}

//! case members, components and elements
[numthreads(1, 1, 1)] void main() {
  Light light;
  light.color = 1;
  Out[0] = light.range;   //! error 'light.range' is uninitialized
  float4 tint;
  tint.xz = 1;
  Out[1] = tint * 2;      //! error 'tint.yw' is uninitialized when it is stored
  float2x2 turn;
  turn[0] = 1;
  turn._m11 = 1;
  Out[2] = determinant(turn); //! error 'turn._m10' is uninitialized
  Light pair[2];
  pair[0] = (Light)0;
  pair[1].range = 1;
  Out[3] = pair[1].color.y; //! error 'pair[1].color.y' is uninitialized
  Light many[100];
  many[uint(In[0].x)].range = 1;
  Out[4] = many[7].color.x; //! error 'many[].color.x' is uninitialized
}

//! case a struct that is stored with a gap
RWStructuredBuffer<Light> Lights : register(u1);
[numthreads(1, 1, 1)] void main() {
  Light light;
  light.range = 2;
  Light copy = light;
  Lights[0] = copy;       //! error 'light.color' is uninitialized when it is stored
}

//! case one arm leaves it unset
[numthreads(1, 1, 1)] void main() {
  float gain, bias;
  if (In[0].x > 0)
    gain = 2;
  Out[0] = gain;          //! error 'gain' can be uninitialized
  switch (int(In[0].y)) {
  case 0: bias = 1; break;
  case 1: break;
  default: bias = 3;
  }
  Out[1] = bias;          //! error [-Wsometimes-uninitialized]
}

//! case the first turn of a loop
[numthreads(1, 1, 1)] void main() {
  float nearest, sum;
  for (uint i = 0; i < In[0].w; ++i) {
    if (In[i].x < nearest) //! error 'nearest' is uninitialized
      nearest = In[i].x;
    if (In[i].y > 0)
      sum += In[i].y;     //! error 'sum' is uninitialized
  }
  Out[0] = nearest + sum;
}

//! case out parameters
void accumulate(float x, out float total) { total += x; } //! error declare the parameter 'inout'
void flatten(out float3 v) { v.xy = 0; }                  //! error 'v.z' is uninitialized whenever the function returns
void maybe(float x, out float2 v) { if (x > 0) v = x; }
[numthreads(1, 1, 1)] void main() {
  float2 v;
  maybe(In[0].x, v);
  Out[0] = v.x;           //! error 'v.x' can be uninitialized
}

//! case through calls and methods
Light dim() { Light made; made.color = 0; return made; }
float reach(Light light) { return light.range * 2; }
struct Walk {
  float step, total;
  void start() { step = 1; }
  void advance() { total += step; }
};
[numthreads(1, 1, 1)] void main() {
  Out[0] = reach(dim());  //! error 'made.range' is uninitialized when this call reads it
  Walk walk;
  walk.start();
  walk.advance();         //! error 'walk.total' is uninitialized
}

//! case a vertex shader's output
//! flags -T vs_6_0
struct Vertex { float4 position : SV_Position; float2 uv : UV; };
Vertex main(out float3 normal : NORMAL) { //! error@+4 'normal.z' is uninitialized when the shader outputs it
  Vertex vertex;
  vertex.position = 1;
  normal.xy = 0;
  return vertex;          //! error 'vertex.uv' is uninitialized when the shader outputs it
}

//! case a mesh shader's output
//! flags -T ms_6_5
struct Vertex { float4 position : SV_Position; float2 uv : UV; };
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) { //! error 'corners[0].uv' is uninitialized
  SetMeshOutputCounts(3, 1);
  corners[id].position = id;
  faces[0] = uint3(0, 1, 2);
}

//! case a function with an error does not hide another's warning, and gives none of its own
float broken() { float x; x = missing; return x; } //! error undeclared identifier
[numthreads(1, 1, 1)] void main() {
  float y;
  Out[0] = broken() + y;  //! error 'y' is uninitialized
}

//! case what is sound earns nothing
void fill(inout Light light) { light.color = 3; }
bool find(float x, out float2 found) { if (x < 0) return false; found = x; return true; }
void choose(bool wanted, out float2 v) { if (wanted) v = 5; }
float broadcast(float x) { return WaveReadLaneFirst(x); }
float glow(Light light) { return light.color.x; }
[numthreads(1, 1, 1)] void main() {
  float4 color;
  color.rgb = In[0].xyz;
  color *= 2;
  Out[0] = float4(saturate(color).rgb, color.b);      //! expect u0 float 1 1 1 6
  bool isLit = In[0].x > 0;
  float a, b, c, previous, rising = 0, table[4];
  if (isLit)
    a = 1;
  if (isLit)
    b = a;
  if (!isLit)
    b = 2;
  if (In[0].y < 2)
    c = 1;
  else if (In[0].y >= 2)
    c = 2;
  for (uint i = 0; i < 4; ++i) {
    if (i > 0 && In[0][i] > previous)
      ++rising;
    table[i] = previous = In[0][i];
  }
  Out[1] = float4(b, c, rising, table[3]);            //! expect u0 float 1 2 3 4
  float first;
  if (WaveIsFirstLane())
    first = 3;
  Light light;
  light.color = broadcast(first);
  fill(light);
  float2 found, chosen;
  choose(true, chosen);
  uint count, stride;
  In.GetDimensions(count, stride);
  if (find(In[0].z, found))
    Out[2] = float4(glow(light), found.x, chosen.y, stride); //! expect u0 float 3 3 5 16
}

//! case -WX alone leaves what DXC lacks a warning
//! flags -Wno-all
[numthreads(1, 1, 1)] void main() {
  float4 unset;
  Out[0] = 7;             //! expect u0 float 7*4
  Out[1] = unset;         //! warning [-Wuninitialized]
}

//! case the name makes it an error
//! flags -Wno-all -Werror=uninitialized
[numthreads(1, 1, 1)] void main() {
  float unset;
  if (In[0].x > 0)
    unset = 1;
  Out[0] = unset;         //! error [-Wsometimes-uninitialized]
}

//! case a scalar 'out' that a switch leaves unset
void weigh(int kind, out float weight) {
  switch (kind) {
  case 0: weight = 1; break;
  default: break;
  }
}
void search(out float found) {
  for (int i = 0; i < 2; ++i) {
    if (i > 0 && In[i].x == 0)
      return;
    found = In[i].x;
  }
}
[numthreads(1, 1, 1)] void main() {
  float weight, found;
  weigh(int(In[0].x), weight);
  Out[0] = weight; //! error 'weight' can be uninitialized
  search(found);
  Out[1] = found;
}
