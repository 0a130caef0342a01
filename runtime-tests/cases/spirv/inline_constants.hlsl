// Inline SPIR-V may spell a constant, which belongs outside the function.
//! only spirv
RWStructuredBuffer<uint> Out : register(u0);

[[vk::ext_instruction(43)]] uint constantOf([[vk::ext_literal]] uint bits);
[[vk::ext_instruction(46)]] uint nullOf();
static const uint unused = constantOf(7);

[numthreads(1, 1, 1)] void main() {
  Out[0] = constantOf(42); //! expect u0 uint 42
  Out[1] = nullOf();       //! expect u0 uint 0
}
