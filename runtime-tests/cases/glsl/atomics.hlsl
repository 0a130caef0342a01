// An atomic operation reads what a store before it wrote, although a later store replaces that.
StructuredBuffer<int> In : register(t0);   //! t0 int 7 1
RWStructuredBuffer<int> Out : register(u0);

//! case in a buffer
RWStructuredBuffer<int> Cells : register(u1);   //! u1 int 0 0
[numthreads(1, 1, 1)] void main() {
  int at = In[1], old;
  Cells[at] = In[0];
  InterlockedAdd(Cells[at], 1, old);
  Cells[at] = 0;
  Out[0] = old;   //! expect u0 int 7
}

//! case in groupshared memory
groupshared int Cells[2];
[numthreads(1, 1, 1)] void main() {
  int at = In[1], old;
  Cells[at] = In[0];
  InterlockedAdd(Cells[at], 1, old);
  Cells[at] = 3;
  Out[0] = old;            //! expect u0 int 7
  GroupMemoryBarrierWithGroupSync();
  Out[1] = Cells[In[1]];   //! expect u0 int 3
}
