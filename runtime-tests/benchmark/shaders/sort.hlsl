// A median filter: a local array, indexed dynamically, and data-dependent loops.
#include "common.hlsli"

template <typename T, int Count>
void insertionSort(inout T values[Count]) {
  for (int i = 1; i < Count; ++i) {
    T value = values[i];
    int j = i;
    for (; j > 0 && values[j - 1] > value; --j)
      values[j] = values[j - 1];
    values[j] = value;
  }
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float4 medians;
  for (uint channel = 0; channel < 4; ++channel) {
    float window[25];
    for (uint i = 0; i < 25; ++i)
      window[i] = element(id + i * 3)[channel];
    insertionSort<float, 25>(window);
    medians[channel] = window[12];
  }
  output[id] = medians;
}
