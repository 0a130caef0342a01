// GLSL computes 16-bit values in 32 bits, and ESSL has functions whose results are narrower than their type says.
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t0);

//! case each step on halves is rounded
//! flags -T cs_6_2 -enable-16bit-types -Gis
//! t0 float 2048 1 3 65504 16 1e-7
[numthreads(1, 1, 1)] void main() {
  half large = half(In[0]), most = half(In[3]);
  Out[0] = large + half(In[1]);   //! expect u0 float 2048
  Out[1] = large + half(In[2]);   //! expect u0 float 2052
  Out[2] = most + half(In[4]);    //! expect u0 float inf
  Out[3] = -most - half(In[2]);   //! expect u0 float -65504
}

//! case short integers wrap, compare and choose by their own value
//! flags -T cs_6_2 -enable-16bit-types
//! t0 float 32767 1
[numthreads(1, 1, 1)] void main() {
  int16_t wrapped = int16_t(In[0]) + int16_t(In[1]);
  Out[0] = wrapped;                            //! expect u0 float -32768
  Out[1] = uint16_t(wrapped) >> uint16_t(3);   //! expect u0 float 4096
  Out[2] = ~uint16_t(In[1]);                   //! expect u0 float 65534
  switch (-int16_t(In[1])) {
  case -1: Out[3] = 1; break;                  //! expect u0 float 1
  default: Out[3] = 2;
  }
}

//! case what is computed from a narrow result keeps all its bits
//! t0 uint 0x63d0 0xffffffff float 3
[numthreads(1, 1, 1)] void main() {
  Out[0] = f16tof32(asuint(In[0])) * f16tof32(asuint(In[0]));   //! expect u0 float 1000000
  Out[1] = countbits(asuint(In[1])) * 100000;                   //! expect u0 float 3200000
  Out[2] = float(min16float(In[2])) * 100001;                   //! expect u0 float 300003
}
