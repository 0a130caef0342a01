// `rounded` gives 3 for 2.7 only if it is computed as written. Otherwise it gives its argument.
StructuredBuffer<float> In : register(t0); //! t0 float 2.7
RWStructuredBuffer<float> Out : register(u0);
float rounded(float x) { return (x + 12582912.0) - 12582912.0; }

//! case the condition of a branch that picks a constant
[numthreads(1, 1, 1)] void main() {
  precise float picked = 1;
  if (rounded(In[0]) > 2.9)
    picked = 2;
  Out[0] = picked; //! expect u0 float 2
}

//! case the test that ends a loop
[numthreads(1, 1, 1)] void main() {
  float limit = rounded(In[0]), sum = 0;
  [loop] for (float step = 0; step <= limit; ++step)
    sum += 1;
  precise float result = sum;
  Out[0] = result; //! expect u0 float 4
}

//! case a switch
[numthreads(1, 1, 1)] void main() {
  float picked = 0;
  switch (int(rounded(In[0]))) {
  case 2: picked = 20; break;
  case 3: picked = 30; break;
  }
  precise float result = picked;
  Out[0] = result; //! expect u0 float 30
}

//! case an early return of a callee
float choose(float x) {
  for (uint tries = 0; tries < 2; ++tries)
    [branch] if (rounded(x) > 2.9 + tries)
      return 5;
  return 6;
}
[numthreads(1, 1, 1)] void main() {
  precise float result = choose(In[0]);
  Out[0] = result; //! expect u0 float 5
}

//! case a store that a branch guards
[numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) {
  float cells[2] = {0, 0};
  if (rounded(In[0]) > 2.9)
    cells[lane] = 8;
  precise float result = cells[0];
  Out[0] = result; //! expect u0 float 8
}
