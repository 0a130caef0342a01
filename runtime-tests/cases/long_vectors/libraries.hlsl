//! case an exported function takes and gives them
//! flags -T lib_6_9 //! only dxil //! validates
//! contains dxil define <6 x float> @"\01?scale@@YA?AV?$vector@M$05@@
struct Holder { int count; vector<float, 6> v; };
export vector<float, 6> scale(vector<float, 6> a, inout vector<float, 6> b, Holder h, uint i) {
  b[i] += h.v[h.count];
  return a * b;
}
