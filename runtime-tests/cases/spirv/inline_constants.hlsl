// Inline SPIR-V may spell a constant, which belongs outside the function.
//! only spirv
RWStructuredBuffer<uint> Out : register(u0);

//! case constants of ordinary types
[[vk::ext_instruction(43)]] uint constantOf([[vk::ext_literal]] uint bits);
[[vk::ext_instruction(46)]] uint nullOf();
static const uint unused = constantOf(7);

[numthreads(1, 1, 1)] void main() {
  Out[0] = constantOf(42); //! expect u0 uint 42
  Out[1] = nullOf();       //! expect u0 uint 0
}

//! case an alias brings the capability that its type needs
using byte [[vk::ext_capability(39)]] =
    vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<uint, 0> > >;
[[vk::ext_instruction(43)]] byte byteOf([[vk::ext_literal]] uint bits);
[[vk::ext_instruction(113)]] uint widen(byte value);

[numthreads(1, 1, 1)] void main() {
  Out[0] = widen(byteOf(200)); //! expect u0 uint 200
}
