// What is constant in fact, though not by declaration, costs no memory and no descriptor.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<uint> In : register(t0); //! t0 uint 0 1 2

//! case an array that is filled with constants is a table
[numthreads(1, 1, 1)] void main() {
  int2 steps[3];
  steps[0] = int2(1, 2);
  steps[1].x = 3;
  steps[1].y = 4;
  steps[2] = 5;
  Out[0] = steps[In[1]].y + steps[In[2]].x; //! expect u0 int 9
} //! lacks dxil alloca

//! case an element that gets two constants is not
[numthreads(1, 1, 1)] void main() {
  int steps[2];
  steps[0] = 1;
  steps[1] = 2;
  Out[0] = steps[In[1]];
  if (In[2])
    steps[1] = 7;
  Out[1] = steps[In[1]]; //! expect u0 int 2 7
}

//! case a flag that is false all round a loop
StructuredBuffer<int> Never : register(t1); //! t1 int 5
[numthreads(1, 1, 1)] void main() {
  bool flag = false;
  int last = 3;
  for (uint i = 0; i < In[2]; ++i)
    [branch] if (In[i]) {
      for (uint j = 0; j < In[1]; ++j)
        [branch] if (In[j] == 0) {
          flag = false;
          last = 4;
        }
    }
  Out[0] = last; //! expect u0 int 4
  if (flag)
    Out[0] = Never[0];
} //! lacks dxil Never
