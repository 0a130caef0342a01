// Handles, buffers and atomics.
#include "runtime-tests/interpreter/view.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::interpreter {

using dxil::Op;
using dxil::ResourceKind;
using dxil::RmwOp;
using dxil::Type;

namespace {

void createHandle(Call &call, uint32_t resourceClass, size_t id, uint32_t index) {
  const std::vector<dxil::Resource> &declarations = call.machine.program.info.resources[resourceClass % 4];
  if (id >= declarations.size())
    return call.trap("the metadata declares no such resource");
  // Making a handle that is out of range is harmless; using it is not.
  if (index - declarations[id].lowerBound < declarations[id].rangeSize)
    call.results[0] = makeHandle(resourceClass, id, index);
}

/// The arguments are the binding (first register, last register, space, class), and the register.
void createHandleFromBinding(Call &call) {
  const std::vector<dxil::Resource> &declarations = call.machine.program.info.resources[call.u32(3) % 4];
  const auto found = llvm::find_if(declarations, [&](const dxil::Resource &resource) {
    return resource.lowerBound == call.u32(0) && resource.space == call.u32(2);
  });
  createHandle(call, call.u32(3), found - declarations.begin(), call.u32(4));
}

/// A heap's descriptor has no metadata: the annotation is all that says how to read it.
void declareFromAnnotation(Call &call) {
  constexpr uint32_t HasCounterBit = 1 << 15;
  Machine &machine = call.machine;
  const auto [found, isNew] =
      machine.heapDeclarationIds.try_emplace(&call.inst, machine.heapDeclarations.size());
  if (isNew)
    machine.heapDeclarations.push_back({.kind = static_cast<ResourceKind>(call.u32(1) & 0xff),
                                        .stride = call.u32(2),
                                        .size = call.u32(2),
                                        .hasCounter = (call.u32(1) & HasCounterBit) != 0});
  call.results[0] = makeHandle(call.bits(0) >> 56, found->second, call.u32(0));
}

/// The load of the resource's variable has made the handle.
void createHandleForLibrary(Call &call) {
  const uint64_t handle = call.bits(0);
  if (call.machine.trapped())
    return;
  const dxil::Resource &declaration = declarationOf(call.machine, handle);
  if (handle >> 56 >= ResourceHeapClass ||
      static_cast<uint32_t>(handle) - declaration.lowerBound < declaration.rangeSize)
    call.results[0] = {handle};
}

void annotateHandle(Call &call) {
  const Cell handle = call.results[0] = call.arguments[0];
  if (!handle.isDefined())
    return;
  if (handle.bits >> 56 >= ResourceHeapClass)
    return declareFromAnnotation(call);
  const dxil::Resource &declaration = declarationOf(call.machine, handle.bits);
  const auto kind = static_cast<ResourceKind>(call.u32(1) & 0xff);
  if (kind == ResourceKind::StructuredBuffer &&
      (declaration.kind != kind || call.u32(2) != declaration.stride))
    call.trap("the annotation disagrees with the resource's metadata");
}

/// A scalar in a buffer without a format. Unless 16-bit types are native, they are stored in 32 bits.
class Scalar {
public:
  Scalar(const Call &call, const Type *type)
      : type(type), isWidened(type->bits == 16 && !call.machine.program.module->native16Bit) {}

  uint32_t size() const { return isWidened ? 4 : type->bits / 8; }

  /// Out of range, a load gives 0 and a store is dropped.
  Cell load(const Resource &resource, uint64_t offset) const {
    uint64_t bits = 0;
    if (offset + size() <= resource.bytes.size())
      std::memcpy(&bits, &resource.bytes[offset], size());
    return {isWidened && type->isFloat() ? floatBits(type, asFloat(bits)) : bits & maskOf(type)};
  }

  void store(Resource &resource, uint64_t offset, uint64_t bits) const {
    if (isWidened && type->isFloat())
      bits = std::bit_cast<uint32_t>(static_cast<float>(floatValue(type, bits)));
    if (offset + size() <= resource.bytes.size())
      std::memcpy(&resource.bytes[offset], &bits, size());
  }

private:
  const Type *type;
  bool isWidened;
};

/// The byte that the two arguments from `first` on address.
uint64_t byteOffset(const Call &call, const View &view, unsigned first) {
  if (view.is(ResourceKind::StructuredBuffer))
    return call.bits(first) * view.declaration.stride + call.bits(first + 1);
  return call.bits(first) * (view.is(ResourceKind::RawBuffer) ? 1 : 16);
}

bool hasFormat(const View &view) { return view.declaration.kind <= ResourceKind::TypedBuffer; }

void load(Call &call, const View &view) {
  if (hasFormat(view))
    return view.loadTexel(call, view.texel(call, 1));
  const Scalar scalar(call, call.resultType());
  const uint64_t start = byteOffset(call, view, 1);
  const uint32_t mask = call.op == Op::RawBufferLoad ? call.u32(3) : 0xf;
  for (auto [index, result] : llvm::enumerate(call.results.drop_back()))
    if (call.op == Op::RawBufferVectorLoad || (mask >> index & 1))
      result = scalar.load(view.resource, start + index * scalar.size());
  call.results.back() = ResidentStatus;
}

void store(const Call &call, const View &view) {
  if (hasFormat(view))
    return view.storeTexel(call, 3, view.texel(call, 1));
  const Scalar scalar(call, call.argumentType(3));
  const uint64_t start = byteOffset(call, view, 1);
  const bool isWhole = call.op == Op::RawBufferVectorStore;
  const uint32_t count = isWhole ? cellCount(call.inst.operands[4]->type) : 4;
  for (unsigned index = 0; index < count && !call.lane.isHelper; ++index)
    if (isWhole || (call.u32(7) >> index & 1))
      scalar.store(view.resource, start + index * scalar.size(), storedBits(call, 3 + index));
}

void loadConstants(Call &call, const View &view) {
  const Scalar scalar(call, call.resultType());
  const uint64_t start = call.bits(1) * (call.op == Op::CBufferLoadLegacy ? 16 : 1);
  // A driver may upload no more than the declared size.
  for (auto [index, result] : llvm::enumerate(call.results))
    if (const uint64_t offset = start + index * scalar.size();
        offset < llvm::alignTo(view.declaration.size, 16))
      result = scalar.load(view.resource, offset);
}

void atomic(Call &call, const View &view) {
  constexpr RmwOp Ops[] = {RmwOp::Add, RmwOp::And,  RmwOp::Or,   RmwOp::Xor, RmwOp::Min,
                           RmwOp::Max, RmwOp::UMin, RmwOp::UMax, RmwOp::Xchg};
  const bool compares = call.op == Op::AtomicCompareExchange;
  const unsigned address = compares ? 1 : 2;
  uint64_t offset = 0;
  if (!hasFormat(view))
    offset = byteOffset(call, view, address);
  else if (const llvm::ArrayRef<uint8_t> texel = view.texel(call, address); !texel.empty())
    offset = texel.data() - view.resource.bytes.data();
  else
    return;
  if (call.lane.isHelper)
    return;
  const Scalar scalar(call, call.inst.type);
  const uint64_t old = (call.results[0] = scalar.load(view.resource, offset)).bits;
  if (!compares || old == call.bits(4))
    scalar.store(view.resource, offset,
                 atomicResult(compares ? RmwOp::Xchg : Ops[call.u32(1)], call.inst.type, old, call.bits(5)));
}

void updateCounter(Call &call, const View &view) {
  if (!view.declaration.hasCounter)
    call.trap("the buffer is not declared to have a counter");
  if (!call.lane.isHelper)
    call.results[0] = {call.u32(1) == 1 ? view.resource.counter++ : --view.resource.counter};
}

} // namespace

bool runBufferOperation(Call &call) {
  const auto withView = [&](auto operation) {
    if (const std::optional<View> view = View::of(call, 0))
      operation(call, *view);
  };
  switch (call.op) {
  case Op::CreateHandle: createHandle(call, call.u32(0), call.u32(1), call.u32(2)); break;
  case Op::CreateHandleFromBinding: createHandleFromBinding(call); break;
  case Op::CreateHandleForLib: createHandleForLibrary(call); break;
  case Op::CreateHandleFromHeap:
    call.results[0] = makeHandle(call.bits(1) ? SamplerHeapClass : ResourceHeapClass, 0, call.u32(0));
    break;
  case Op::AnnotateHandle: annotateHandle(call); break;
  case Op::CheckAccessFullyMapped: call.results[0] = {call.bits(0) == ResidentStatus.bits}; break;
  case Op::CBufferLoad:
  case Op::CBufferLoadLegacy: withView(loadConstants); break;
  case Op::BufferLoad:
  case Op::RawBufferVectorLoad:
  case Op::RawBufferLoad: withView(load); break;
  case Op::BufferStore:
  case Op::RawBufferVectorStore:
  case Op::RawBufferStore: withView(store); break;
  case Op::AtomicBinOp:
  case Op::AtomicCompareExchange: withView(atomic); break;
  case Op::BufferUpdateCounter: withView(updateCounter); break;
  default: return false;
  }
  return true;
}

} // namespace hlslc::runtime::interpreter
