// DXC's common warnings, under its names.
[numthreads(1, 1, 1)] void main() {}

//! case conversions
void f(float4 v, double d, int i) {
  float2 cut = v;       //! warning 'float4' is truncated to fit 'float2'
  float narrow = d;     //! warning 'double' is narrowed to 'float', which may not hold the value
  int whole = 1.5;      //! warning [-Wliteral-conversion]
  float2 pair = (1, 2); //! warning [-Wcomma-in-init]
  i = 1 << i;           //! warning [-Wambig-lit-shift]
  min10float least;     //! warning 'min10float' is compiled as 'min16float' here
  i == 1;               //! warning [-Wunused-comparison]
  i + 1;                //! warning [-Wunused-value]
}

//! case outputs
void never(out float x) {}  //! warning the 'out' parameter 'x' is still uninitialized here
void early(int k, out float x) {
  if (k)
    return;                 //! warning [-Wparameter-usage]
  x = 1;
}

//! case ignored_syntax
[unheardOf(1, x)] void f() {}                   //! warning [-Wunknown-attributes]
void g(int i) { [unroll] if (i) {} }            //! warning [-Wattribute-statement]
SamplerState s { Filter = MIN_MAG_MIP_LINEAR; }; //! warning [-Weffects-syntax]
float annotated < string label = "x"; >;        //! warning [-Weffects-syntax]
technique T { pass P { } }                      //! warning [-Weffects-syntax]

//! case a promoted type is mentioned only where something is declared with it
//! flags -T cs_6_2 -enable-16bit-types -WX -E halve
template <typename T> T half_of(T x) { return x / 2; }
void f(RWStructuredBuffer<min16int> to) { to[0] = half_of<min16int>(min16int(8)) + (min16uint)1; }
RWStructuredBuffer<min16int> Out : register(u0);
[numthreads(1, 1, 1)] void halve() { f(Out); } //! expect u0 int16 5
