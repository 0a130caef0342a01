#include "runtime-tests/interpreter/view.h"

#include <cmath>
#include <cstring>

namespace hlslc::runtime::interpreter {

using dxil::ResourceKind;

namespace {

/// Indexed by a handle's class.
constexpr SlotKind SlotKinds[] = {SlotKind::ShaderResource, SlotKind::Unordered,    SlotKind::ConstantBuffer,
                                  SlotKind::Sampler,        SlotKind::ResourceHeap, SlotKind::SamplerHeap};

bool holdsFloats(Format format) {
  return format.type == ComponentType::Float32 || format.type == ComponentType::Depth32 ||
         format.type == ComponentType::Unorm8;
}

} // namespace

std::optional<View> View::of(const Call &call, unsigned index) {
  const uint64_t handle = call.bits(index);
  if (call.machine.trapped())
    return std::nullopt;
  const dxil::Resource &declaration = declarationOf(call.machine, handle);
  const Slot slot{SlotKinds[handle >> 56], static_cast<uint32_t>(handle), declaration.space};
  const bool isRecord = call.lane.record && slot == Slot{SlotKind::ConstantBuffer, RecordRegister};
  if (declaration.kind == ResourceKind::Invalid)
    call.trap("a handle from a heap is used without an annotation");
  else if (Resource *resource = isRecord ? call.lane.record : call.machine.job.find(slot))
    return View{declaration, *resource};
  call.trap("nothing is bound to " + slot.name());
  return std::nullopt;
}

std::array<double, 2> samplePosition(uint32_t count, uint32_t index) {
  constexpr double Sixteenths[][2] = {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}};
  if (count != std::size(Sixteenths) || index >= count)
    return {};
  return {Sixteenths[index][0] / 16, Sixteenths[index][1] / 16};
}

bool View::isArrayed() const {
  return declaration.kind >= ResourceKind::Texture1DArray &&
         declaration.kind <= ResourceKind::TextureCubeArray;
}

unsigned View::dimensions() const {
  if (is(ResourceKind::Texture1D) || is(ResourceKind::Texture1DArray) || is(ResourceKind::TypedBuffer))
    return 1;
  return is(ResourceKind::Texture3D) ? 3 : 2;
}

llvm::MutableArrayRef<uint8_t> View::texel(Coordinates position, int64_t layer, uint32_t mip) const {
  const size_t size = resource.format.texelBytes();
  uint64_t index = position[0];
  if (!is(ResourceKind::TypedBuffer)) {
    if (mip >= resource.mips || layer < 0 || layer >= resource.layers || sample >= resource.samples)
      return {};
    const Extent extent = resource.mipSize(mip);
    index = layer;
    for (unsigned axis : {2, 1, 0}) {
      if (position[axis] < 0 || position[axis] >= extent[axis])
        return {};
      index = index * extent[axis] + position[axis];
    }
    index = index * resource.samples + sample + resource.mipOffset(mip) / size;
  }
  if (index >= resource.bytes.size() / size)
    return {};
  return {&resource.bytes[index * size], size};
}

llvm::MutableArrayRef<uint8_t> View::texel(const Call &call, unsigned first, uint32_t mip,
                                           Coordinates offset) const {
  for (unsigned axis = 0; axis < dimensions(); ++axis)
    offset[axis] += static_cast<int32_t>(call.u32(first + axis));
  return texel(offset, isArrayed() ? call.u32(first + dimensions()) : 0, mip);
}

Cell View::readComponent(llvm::ArrayRef<uint8_t> texel, unsigned index, const dxil::Type *type) const {
  const Format format = resource.format;
  if (texel.empty())
    return {};
  if (index >= format.components)
    return {type->isFloat() ? floatBits(type, index == 3) : index == 3};
  uint64_t bits = 0;
  std::memcpy(&bits, &texel[index * format.componentBytes()], format.componentBytes());
  if (!holdsFloats(format) || !type->isFloat())
    return {bits & maskOf(type)};
  return {floatBits(type, format.type == ComponentType::Unorm8 ? bits / 255.0 : asFloat(bits))};
}

void View::writeComponent(llvm::MutableArrayRef<uint8_t> texel, unsigned index, const dxil::Type *type,
                          uint64_t bits) const {
  const Format format = resource.format;
  if (format.type == ComponentType::Unorm8)
    bits = std::lround(std::fmin(std::fmax(floatValue(type, bits), 0), 1) * 255);
  else if (holdsFloats(format) && type->isFloat())
    bits = std::bit_cast<uint32_t>(static_cast<float>(floatValue(type, bits)));
  else if (format.type == ComponentType::Int32)
    bits = signedValue(type, bits);
  if (!texel.empty() && index < format.components)
    std::memcpy(&texel[index * format.componentBytes()], &bits, format.componentBytes());
}

void View::loadTexel(Call &call, llvm::ArrayRef<uint8_t> texel) const {
  // A 64-bit element is read as pairs of 32-bit components.
  const bool isPaired = resource.format.componentBytes() == 8 && call.resultType()->bits == 32;
  for (unsigned index = 0; index < 4; ++index) {
    Cell &result = call.results[index] = isPaired ? Cell{} : readComponent(texel, index, call.resultType());
    if (isPaired && index * 4 < texel.size())
      std::memcpy(&result.bits, &texel[index * 4], 4);
  }
  call.results[4] = ResidentStatus;
}

void View::storeTexel(const Call &call, unsigned first, llvm::MutableArrayRef<uint8_t> texel) const {
  if (call.u32(first + 4) != 0xf)
    call.trap("a typed store must write all four components");
  const dxil::Type *type = call.argumentType(first);
  const bool isPaired = resource.format.componentBytes() == 8 && type->bits == 32;
  for (unsigned index = 0; index < 4 && !call.lane.isHelper; ++index) {
    const uint64_t bits = storedBits(call, first + index);
    if (!isPaired)
      writeComponent(texel, index, type, bits);
    else if (index * 4 < texel.size())
      std::memcpy(&texel[index * 4], &bits, 4);
  }
}

uint64_t storedBits(const Call &call, unsigned index) {
  const uint64_t mask = maskOf(call.argumentType(call.op == dxil::Op::RawBufferVectorStore ? 3 : index));
  if ((call.arguments[index].undefined & mask) == mask)
    call.trap("an undefined value is stored");
  return call.arguments[index].bits;
}

} // namespace hlslc::runtime::interpreter
