//! flags -T cs_6_9
StructuredBuffer<vector<int, 5> > In : register(t0);  //! t0 int 1 2 3 4 5
RWByteAddressBuffer Out : register(u0);

//! case shifts, bit counts and floats
[numthreads(1, 1, 1)] void main() {
  vector<min16uint, 5> small = (vector<min16uint, 5>)In[0];
  const vector<min16uint, 5> steps = {0, 1, 2, 3, 4};
  Out.Store(0, (vector<uint, 5>)(small << steps));    //! expect u0 uint 1 4 12 32 80
  Out.Store(20, (vector<uint, 5>)(small << small));   //! expect u0 uint 2 8 24 64 160
  Out.Store(40, countbits(small));                    //! expect u0 uint 1 1 2 1 2
  vector<min16float, 5> f = (vector<min16float, 5>)In[0];
  Out.Store(60, (vector<float, 5>)(-f / 2));          //! expect u0 float -0.5 -1 -1.5 -2 -2.5
  Out.Store(80, (vector<uint, 5>)isfinite(f));        //! expect u0 uint 1*5
}
