// Structured and byte-address buffers, atomics, and the descriptor heaps.
#include "frontend/intrinsics/table.h"

#include <fmt/core.h>

namespace hlslc::intrinsics {
namespace {

using ir::AtomicOp;
using ir::Op;
using ir::Value;

bool isRaw(const ObjectInfo &object) { return object.kind == ObjectKind::ByteAddress; }
bool isWritableRaw(const ObjectInfo &object) { return isRaw(object) && object.attributes.isWritable(); }
bool hasRecords(const ObjectInfo &object) { return object.attributes.dimension == ir::Dimension::Structured; }
bool isStructured(const ObjectInfo &object) { return object.kind == ObjectKind::Structured; }
bool isWritableStructured(const ObjectInfo &object) {
  return isStructured(object) && object.attributes.isWritable();
}
bool isAppend(const ObjectInfo &object) { return object.kind == ObjectKind::AppendStructured; }
bool isConsume(const ObjectInfo &object) { return object.kind == ObjectKind::ConsumeStructured; }

/// Only the load of a scalar or a vector has a status, so that of the first one in `ref` stands for the
/// whole.
Value *loadWithStatus(const Site &site, Value *ref) {
  ir::Builder &builder = site.builder;
  if (site.arg(Role::Status)->isNone())
    return builder.load(ref);
  if (site.type->leafCount == 0)
    return site.fail("an empty type cannot be loaded with a status");
  Value *first = ref;
  while (first->type->element->isAggregate() || first->type->element->isMatrix()) {
    unsigned part = 0;
    while (first->type->element->part(part)->leafCount == 0)
      ++part;
    first = builder.partRef(first, part);
  }
  Value *read = builder.emit({Op::Load, first->type->element, {first}, 0, ir::FlagSparse});
  site.giveStatus(read);
  return first == ref ? read : builder.load(ref);
}

Value *emitRecordRef(const Site &site) { return site.builder.recordRef(site.object, site[0]); }
Value *emitRecordLoad(const Site &site) { return loadWithStatus(site, emitRecordRef(site)); }

bool constIfReadOnly(const Candidate &candidate) {
  if (!isWritableResource(candidate.object))
    candidate.call.result = candidate.context.withConst(candidate.call.result);
  return true;
}

Value *countedRecord(const Site &site) {
  return site.builder.recordRef(site.object, site.builder.op(site.op, {site.object}));
}
Value *emitConsume(const Site &site) { return site.builder.load(countedRecord(site)); }
Value *emitAppend(const Site &site) {
  site.builder.store(countedRecord(site), site[0]);
  return nullptr;
}

Value *emitDimensions(const Site &site) {
  site.give(site[0], site.builder.op(Op::BufferSize, {site.object}));
  if (site.args.size() > 1)
    site.give(site[1], site.module.uint32(site.object->type->resource->layout->stride));
  return nullptr;
}

/// The bytes at the offset in the first argument. A template argument may carry a matrix orientation, and
/// wins.
Value *rawRef(const Site &site, const ast::Type *type) {
  if (!site.call.templateArgs.empty())
    type = site.call.templateArgs[0].type;
  return site.builder.rawRef(site.object, site[0], site.host.lowerType(type), site.host.rawLayout(type));
}

Value *emitRawLoad(const Site &site) { return loadWithStatus(site, rawRef(site, site.call.type)); }
Value *emitRawStore(const Site &site) {
  site.builder.store(rawRef(site, site.call.args[1]->type), site[1]);
  return nullptr;
}

bool checkRawType(const Candidate &candidate) {
  Call &call = candidate.call;
  const ast::Type *&type = candidate.name == "Store" ? call.parameters[1].type : call.result;
  llvm::ArrayRef<ast::TemplateArg> templateArgs = candidate.arguments.templateArgs;
  if (candidate.context.options.version < 2018) {
    if (!templateArgs.empty() || !type->isNumeric() || type->components() != 1)
      return candidate.refuse(
          fmt::format("before HLSL 2018, '{}' takes one 'uint' alone", candidate.name.str()));
    type = candidate.context.scalarType(ast::ScalarKind::UInt);
  }
  if (templateArgs.size() > 1 || !isPlainData(type) || type->isUnsizedArray())
    return candidate.refuse(
        fmt::format("'{}' needs a single numeric type, or a struct or array of them, not '{}'",
                    candidate.name.str(), toString(type)));
  return true;
}

/// The arguments after the destination are the op's operands, and then perhaps a place for the old value.
Value *emitAtomicOn(const Site &site, Value *destination) {
  unsigned count = site.op == Op::Atomic ? 2 : 3;
  ir::Values operands(site.args.take_front(count));
  operands[0] = destination;
  Value *old = site.builder.emit(site.op, destination->type->element, operands, site.imm);
  if (site.args.size() > count)
    site.give(site[count], old);
  return nullptr;
}

Value *emitAtomic(const Site &site) {
  if (site[0]->is(Op::TexelRef) && site[0]->operand(0)->type->resource->multisampled)
    return site.fail("a multisampled texture has no atomic operations");
  return emitAtomicOn(site, site[0]);
}

Value *emitRawAtomic(const Site &site) { return emitAtomicOn(site, rawRef(site, site.call.args[1]->type)); }

constexpr Lowering atomic(AtomicOp op) { return {emitAtomic, Op::Atomic, op}; }
constexpr Lowering rawAtomic(AtomicOp op) { return {emitRawAtomic, Op::Atomic, op}; }
constexpr Lowering Compare{emitAtomic, Op::AtomicCompareExchange};
constexpr Lowering RawCompare{emitRawAtomic, Op::AtomicCompareExchange};

/// The row's immediate is 1 for the sampler heap.
Value *emitHeapHandle(const Site &site) {
  bool isSampler =
      site.type->isResource() && site.type->resource->resourceClass == ir::ResourceClass::Sampler;
  bool isInOtherHeap = isSampler != (site.imm == 1);
  uint8_t flags = site.call.type->isGloballyCoherent  ? ir::FlagCoherent
                  : site.call.type->isReorderCoherent ? ir::FlagReorderCoherent
                                                      : 0;
  return site.builder.emit({Op::HeapHandle, site.type, {site[0]}, isInOtherHeap, flags});
}

bool typeHeapElement(const Candidate &candidate) {
  const ObjectInfo &element = objectNamed(
      candidate.name == "SamplerDescriptorHeap" ? "<sampler heap element>" : "<resource heap element>");
  candidate.call.result = candidate.context.objectType(&element, element.name);
  return true;
}

using namespace kinds;

constexpr Kinds AtomicInts = Kinds{Int, UInt, Int64, UInt64}.only();
constexpr Kinds AtomicFloat = Kinds{Float}.only();

constexpr Signature Update{AtomicInts, "void(ref T, asT | out asT)"};
constexpr Signature RawUpdate = "void(uint, uint | out uint)";
constexpr Signature RawUpdate64 = "void(uint, uint64 | out uint64)";
/// The value tells whether the comparison is signed.
constexpr Signature RawExtreme{Ints32, "void(uint, T | out asT)"};
constexpr Signature RawExtreme64{Ints64, "void(uint, T | out asT)"};

constexpr Intrinsic Rows[] = {
    {"[]", "ref element(uint)", {emitRecordRef, Op::RecordRef}, isStructured, constIfReadOnly},
    {"IncrementCounter", "uint()", Op::CounterIncrement, isWritableStructured},
    {"DecrementCounter", "uint()", Op::CounterDecrement, isWritableStructured},
    {"Append", "void(element)", {emitAppend, Op::CounterIncrement}, isAppend},
    {"Consume", "element()", {emitConsume, Op::CounterDecrement}, isConsume},
    {"GetDimensions", {UnsignedOnly, "void(out T, out T)"}, emitDimensions, hasRecords},
    {"GetDimensions", {UnsignedOnly, "void(out T)"}, emitDimensions, isRaw},
    {"Load", "element(int | status)", emitRecordLoad, isStructured},
    {"Load", "template(uint | status)", emitRawLoad, isRaw, checkRawType},
    {"Load2", "uint<2>(uint | status)", emitRawLoad, isRaw},
    {"Load3", "uint<3>(uint | status)", emitRawLoad, isRaw},
    {"Load4", "uint<4>(uint | status)", emitRawLoad, isRaw},
    {"Store", "void(uint, template)", emitRawStore, isWritableRaw, checkRawType},
    {"Store2", "void(uint, uint<2>)", emitRawStore, isWritableRaw},
    {"Store3", "void(uint, uint<3>)", emitRawStore, isWritableRaw},
    {"Store4", "void(uint, uint<4>)", emitRawStore, isWritableRaw},

    {"InterlockedAdd", RawUpdate, rawAtomic(AtomicOp::Add), isWritableRaw},
    {"InterlockedAnd", RawUpdate, rawAtomic(AtomicOp::And), isWritableRaw},
    {"InterlockedOr", RawUpdate, rawAtomic(AtomicOp::Or), isWritableRaw},
    {"InterlockedXor", RawUpdate, rawAtomic(AtomicOp::Xor), isWritableRaw},
    {"InterlockedMin", RawExtreme, rawAtomic(AtomicOp::Min), isWritableRaw},
    {"InterlockedMax", RawExtreme, rawAtomic(AtomicOp::Max), isWritableRaw},
    {"InterlockedExchange", "void(uint, uint, out uint)", rawAtomic(AtomicOp::Exchange), isWritableRaw},
    {"InterlockedCompareStore", "void(uint, uint, uint)", RawCompare, isWritableRaw},
    {"InterlockedCompareExchange", "void(uint, uint, uint, out uint)", RawCompare, isWritableRaw},
    {"InterlockedAdd64", RawUpdate64, rawAtomic(AtomicOp::Add), isWritableRaw},
    {"InterlockedAnd64", RawUpdate64, rawAtomic(AtomicOp::And), isWritableRaw},
    {"InterlockedOr64", RawUpdate64, rawAtomic(AtomicOp::Or), isWritableRaw},
    {"InterlockedXor64", RawUpdate64, rawAtomic(AtomicOp::Xor), isWritableRaw},
    {"InterlockedMin64", RawExtreme64, rawAtomic(AtomicOp::Min), isWritableRaw},
    {"InterlockedMax64", RawExtreme64, rawAtomic(AtomicOp::Max), isWritableRaw},
    {"InterlockedExchange64",
     {Ints64, "void(uint, T, out asT)"},
     rawAtomic(AtomicOp::Exchange),
     isWritableRaw},
    {"InterlockedCompareStore64", "void(uint, uint64, uint64)", RawCompare, isWritableRaw},
    {"InterlockedCompareExchange64", "void(uint, uint64, uint64, out uint64)", RawCompare, isWritableRaw},
    {"InterlockedExchangeFloat", "void(uint, float, out float)", rawAtomic(AtomicOp::Exchange),
     isWritableRaw},
    {"InterlockedCompareStoreFloatBitwise", "void(uint, float, float)", RawCompare, isWritableRaw},
    {"InterlockedCompareExchangeFloatBitwise", "void(uint, float, float, out float)", RawCompare,
     isWritableRaw},

    {"InterlockedAdd", Update, atomic(AtomicOp::Add)},
    {"InterlockedAnd", Update, atomic(AtomicOp::And)},
    {"InterlockedOr", Update, atomic(AtomicOp::Or)},
    {"InterlockedXor", Update, atomic(AtomicOp::Xor)},
    {"InterlockedMin", Update, atomic(AtomicOp::Min)},
    {"InterlockedMax", Update, atomic(AtomicOp::Max)},
    {"InterlockedExchange",
     {AtomicInts | AtomicFloat, "void(ref T, asT, out asT)"},
     atomic(AtomicOp::Exchange)},
    {"InterlockedCompareStore", {AtomicInts, "void(ref T, asT, asT)"}, Compare},
    {"InterlockedCompareExchange", {AtomicInts, "void(ref T, asT, asT, out asT)"}, Compare},
    {"InterlockedCompareStoreFloatBitwise", {AtomicFloat, "void(ref T, asT, asT)"}, Compare},
    {"InterlockedCompareExchangeFloatBitwise", {AtomicFloat, "void(ref T, asT, asT, out asT)"}, Compare},

    {"ResourceDescriptorHeap", "void(uint)", {emitHeapHandle, Op::HeapHandle}, nullptr, typeHeapElement},
    {"SamplerDescriptorHeap", "void(uint)", {emitHeapHandle, Op::HeapHandle, 1}, nullptr, typeHeapElement},
    {"NonUniformResourceIndex", {NumbersAndBool, "T<*>(T<*>)"}, Op::NonUniform},
};

} // namespace

constexpr Table BufferIntrinsics = Rows;

} // namespace hlslc::intrinsics
