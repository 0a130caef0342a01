// What is undefined on a GPU must not crash the program that runs a shader on the CPU.
//! only cpu
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

//! case division does not trap
//! t0 int 0 -1 -2147483648
[numthreads(1, 1, 1)]
void main() {
  Out[0] = 5u / uint(In[0]); //! expect u0 int -1
  Out[1] = 5u % uint(In[0]); //! expect u0 int -1
  Out[2] = In[2] / In[1];    //! expect u0 int -2147483648
  Out[3] = In[2] % In[1];    //! expect u0 int 0
}

//! case indices out of range read 0 and write nothing
//! t0 int 4 -1 1000000000
groupshared int shared_[4];
[numthreads(1, 1, 1)]
void main() {
  int local[4] = {1, 2, 3, 4};
  for (int i = 0; i < 3; ++i) {
    local[In[i]] = 9;
    shared_[In[i]] = 9;
    InterlockedAdd(Out[In[2]], 1);
  }
  Out[0] = local[In[0] - 1] + shared_[In[0] - 1];      //! expect u0 int 4
  Out[1] = local[In[2]] + shared_[In[1]] + In[In[2]]; //! expect u0 int 0
}

//! case sampling is refused
Texture2D image : register(t1);
SamplerState filtering : register(s0);
[numthreads(1, 1, 1)]
void main() {
  Out[0] = image.SampleLevel(filtering, 0.5, 0).x; //! error the cpu target does not support sampling
}

//! case the wave size follows the attribute
//! flags -T cs_6_6
[WaveSize(64), numthreads(70, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint4 mask = WaveActiveBallot(i % 32 == 1);
  uint before = WaveMultiPrefixSum(1u, uint4(1, 3, 0, 0));
  if (i == 63) {
    Out[0] = WaveGetLaneCount(); //! expect u0 int 64
    Out[1] = mask.x;             //! expect u0 int 2
    Out[2] = mask.y;             //! expect u0 int 2
    Out[3] = before;             //! expect u0 int 3
  }
  if (i >= 64)
    Out[4] = WaveActiveCountBits(true); //! expect u0 int 6
}

//! case a wave size that the shader forbids is refused
//! flags -T cs_6_6 -cpu-wave-size 8
[WaveSize(16), numthreads(1, 1, 1)]
void main() {} //! error is not a size that [WaveSize] allows
