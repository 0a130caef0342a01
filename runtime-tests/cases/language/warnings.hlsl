// DXC's common warnings, under its names.
[numthreads(1, 1, 1)] void main() {}

//! case conversions
void f(float4 v, double d, int i) {
  float2 cut = v;       //! warning implicit truncation of vector type [-Wconversion]
  float narrow = d;     //! warning possible loss of data [-Wconversion]
  int whole = 1.5;      //! warning [-Wliteral-conversion]
  float2 pair = (1, 2); //! warning [-Wcomma-in-init]
  i = 1 << i;           //! warning [-Wambig-lit-shift]
  min10float least;     //! warning 'min10float' is promoted to 'min16float'
  i == 1;               //! warning [-Wunused-comparison]
  i + 1;                //! warning [-Wunused-value]
}

//! case outputs
void never(out float x) {}  //! warning parameter 'x' is uninitialized when returned [-Wparameter-usage]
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
