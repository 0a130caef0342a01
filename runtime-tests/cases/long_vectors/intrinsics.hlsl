// Each component must be what the scalar form gives. A line's word has a bit for each component that differs.
//! flags -T cs_6_9 -enable-16bit-types
#define N 7
StructuredBuffer<vector<float, N> > In : register(t0);
//! t0 float 0.125 0.25 0.375 0.5 0.625 0.75 0.875  -3 2.5 7 -0.5 1.5 100 4  9 8 1 2 6 300 5
RWStructuredBuffer<uint> Out : register(u0);
static uint next;

template <typename T> bool differs(T a, T b) { return a != b; }
template <> bool differs(float a, float b) { return !(abs(a - b) <= 1e-5 * max(1, abs(b))); }

#define CHECK(T, R, formula) {                                      \
  vector<R, N> whole;                                               \
  {                                                                 \
    vector<T, N> a = (vector<T, N>)A, b = (vector<T, N>)B, c = (vector<T, N>)C; \
    whole = formula;                                                \
  }                                                                 \
  uint wrong = 0;                                                   \
  [loop] for (int i = 0; i < N; ++i) {                              \
    T a = (T)A[i], b = (T)B[i], c = (T)C[i];                        \
    R part = formula;                                               \
    wrong |= uint(differs<R>(whole[i], part)) << i;                 \
  }                                                                 \
  Out[next++] = wrong;                                              \
}
#define FLOATS(formula) CHECK(float, float, formula)

//! case functions of floats
[numthreads(1, 1, 1)] void main() {
  vector<float, N> A = In[0], B = In[1], C = In[2];
  FLOATS(acos(a) + asin(a) * atan(b) + atan2(b, a - 0.5))
  FLOATS(cos(a) + sin(a) * tan(a) + cosh(a) * sinh(a) + tanh(b))
  FLOATS(degrees(a) + radians(b) - rcp(c))
  FLOATS(abs(b) + ceil(b) * floor(b) + round(b) * trunc(b) + frac(b) + sign(b))
  FLOATS(clamp(b, a, c) + min(a, b) * max(b, c) + saturate(b))
  FLOATS(exp(a) + exp2(a) * log(c) + log2(c) * log10(c) + pow(c, a) + ldexp(b, a))
  FLOATS(sqrt(c) - rsqrt(c) + fmod(b, c) + mad(a, b, c))
  FLOATS(lerp(a, b, c) + smoothstep(a, c, b) + step(b, c))
  FLOATS(select(and(a < b, or(b < c, a > 0.8)), -a, c))
  FLOATS(f16tof32(f32tof16(b)) + asfloat(asuint(a) ^ asint(b) & 0x80000000))
  //! expect u0 uint 0*10
}

//! case functions with outputs
[numthreads(1, 1, 1)] void main() {
  vector<float, N> whole, exponent, sine, cosine;
  vector<uint, N> low, high;
  Out[0] = modf(In[1], whole)[4] * 10;                        //! expect u0 uint 5
  Out[1] = whole[5];                                          //! expect u0 uint 100
  Out[2] = frexp(In[2], exponent)[6] * 8;                     //! expect u0 uint 5
  Out[3] = exponent[5];                                       //! expect u0 uint 9
  sincos(In[0], sine, cosine);
  Out[4] = round(dot(sine, sine) + dot(cosine, cosine));      //! expect u0 uint 7
  asuint((vector<double, N>)In[1], low, high);
  Out[5] = high[6] + low[6];                                  //! expect u0 uint 0x40100000
}

//! case halves and doubles
[numthreads(1, 1, 1)] void main() {
  vector<float, N> A = In[0], B = In[1], C = In[2];
  CHECK(half, half, max(a * b, -c) + floor(b))
  CHECK(half, uint16_t, asuint16(b) + asint16(asfloat16(asuint16(a))))
  CHECK(double, double, fma(a, b, c) + abs(b) - min(b, c) * saturate(b))
  CHECK(uint, double, asdouble(c, c + 0x40000000))
  //! expect u0 uint 0*4
}

//! case integers
[numthreads(1, 1, 1)] void main() {
  vector<int, N> A = In[0] * 64, B = In[1] * 2, C = In[2];
  CHECK(int, int, abs(b) + sign(b) * clamp(b, c, a) + mad(a, b, c) + a / c + b % c + (~a << c) + (-b >> c))
  CHECK(int, uint, countbits(b) + 64 * firstbithigh(b) + 4096 * firstbitlow(a))
  CHECK(uint, uint, reversebits(b) + firstbithigh(c) + min(a, b) + (b >> c))
  CHECK(uint64_t, uint, countbits(b) + 128 * firstbithigh(a << 33) + 16384 * firstbitlow(c << 40))
  CHECK(uint16_t, uint, countbits(b) + 32 * firstbithigh(c) + reversebits(a))
  CHECK(int64_t, int64_t, (a << 40) / c + max(b, c))
  //! expect u0 uint 0*6
}

//! case reductions
[numthreads(1, 1, 1)] void main() {
  Out[0] = dot(In[0], In[1]) * 8;                             //! expect u0 uint 656
  Out[1] = dot((vector<int, N>)In[2], (vector<int, N>)In[2]); //! expect u0 uint 90211
  Out[2] = mul(In[0], In[0]) * 64;                            //! expect u0 uint 140
  Out[3] = any(In[0] > 0.8) + 2 * any(In[0] > 0.9);           //! expect u0 uint 1
  Out[4] = all(In[0] < 0.8) + 2 * all(In[0]);                 //! expect u0 uint 2
}

//! case classes of halves, long and short
StructuredBuffer<vector<half, 6> > Halves : register(t1);     //! t1 half 1 0 0x0001 inf nan -2
uint bits(vector<bool, 6> b) { return dot((vector<uint, 6>)b, vector<uint, 6>(1, 2, 4, 8, 16, 32)); }
//! contains dxil @dx.op.isSpecialFloat.f16 //! contains dxil @dx.op.isSpecialFloat.v6f16
[numthreads(1, 1, 1)] void main() {
  vector<half, 6> h = Halves[0];
  Out[0] = bits(isnan(h));                                    //! expect u0 uint 16
  Out[1] = bits(isinf(h));                                    //! expect u0 uint 8
  Out[2] = bits(isfinite(h));                                 //! expect u0 uint 39
  Out[3] = bits(isnormal(h));                                 //! expect u0 uint 33
  Out[4] = isnormal(h[2]) + 2 * isnormal(h[0]) + 4 * isinf(h[3]);  //! expect u0 uint 6
}

//! case waves and quads
#undef CHECK
#define CHECK(formula) {                                            \
  vector<uint, N> whole;                                            \
  { vector<uint, N> a = A; whole = formula; }                       \
  [loop] for (int i = 0; i < N; ++i) {                              \
    uint a = A[i];                                                  \
    wrong |= uint(whole[i] != formula) << next;                     \
  }                                                                 \
  ++next;                                                           \
}
[numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
  vector<uint, N> A = (vector<uint, N>)In[2] * (id + 1) % 7;
  uint wrong = 0;
  uint4 mask = WaveMatch(id / 3);
  CHECK(WaveActiveSum(a) + 64 * WaveActiveProduct(a + 1))
  CHECK(WaveActiveMin(a + 1) + 64 * WaveActiveMax(a))
  CHECK(WaveActiveBitAnd(a | 4) + 8 * WaveActiveBitOr(a) + 64 * WaveActiveBitXor(a))
  CHECK(WavePrefixSum(a) + 64 * WavePrefixProduct(a + 1))
  CHECK(WaveReadLaneFirst(a) + 8 * WaveReadLaneAt(a, 5) + 64 * WaveActiveAllEqual(a / 7 + a % 1))
  CHECK(QuadReadAcrossX(a) + 8 * QuadReadAcrossY(a) + 64 * QuadReadAcrossDiagonal(a) + 512 * QuadReadLaneAt(a, 2))
  CHECK(WaveMultiPrefixSum(a, mask) + 64 * WaveMultiPrefixBitXor(a, mask))
  // Only the last component tells the pairs apart.
  vector<uint, N> key = id / 4;
  key[N - 1] = id / 2;
  Out[id] = wrong << 8 | WaveMatch(key).x;                    //! expect u0 uint 3 3 12 12 48 48 192 192
}

//! case derivatives
//! except cpu
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
  vector<float, N> v = In[2] * (id + 1);
  vector<float, N> changes = ddx(v) + 1000 * ddy_fine(v) + fwidth(v);
  Out[id] = changes[id + 3];                                  //! expect u0 uint 4008 12024 601200 10020
}
