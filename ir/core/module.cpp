#include "ir/core/module.h"

#include "ir/support/quick_hash.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

#include <bit>

namespace hlslc::ir {
namespace {

/// Finds an equal object among those with its hash.
template <class T>
class InternTable {
public:
  template <class IsEqual, class Create>
  T *intern(size_t hash, IsEqual isEqual, Create create) {
    // The top bit is dropped to stay clear of DenseMap's reserved keys.
    for (uint64_t key = hash >> 1;; ++key) {
      T *&slot = slots[key];
      if (!slot)
        return slot = create();
      if (isEqual(*slot))
        return slot;
    }
  }

private:
  llvm::DenseMap<uint64_t, T *> slots;
};

bool isSameLayout(const Layout &a, const Layout &b) {
  return a.kind == b.kind && a.orientation == b.orientation && a.size == b.size &&
         a.alignment == b.alignment && a.stride == b.stride && a.element == b.element &&
         a.structType == b.structType && a.ruleSet == b.ruleSet && a.members == b.members;
}

} // namespace

struct Module::Storage {
  using Arena = Meter::Arena;
  explicit Storage(Meter &meter) : arena(meter.makeArena()), code(meter.makeArena()) {}

  /// Instructions and their regions have an arena of their own, so that walks find them close together, and
  /// so that `recreateCode` can free them.
  Arena arena, code;
  llvm::SpecificBumpPtrAllocator<Global> globals;
  llvm::SpecificBumpPtrAllocator<Function> functions;
  llvm::SpecificBumpPtrAllocator<StructInfo> structs;
  llvm::SpecificBumpPtrAllocator<SpirvInstruction> spirvInstructions;
  InternTable<Type> types;
  InternTable<Layout> layouts;
  InternTable<Value> composites;
  llvm::DenseMap<std::pair<const Type *, uint64_t>, Value *> scalars;
  llvm::DenseMap<const Type *, Value *> undefs;
  llvm::DenseMap<const Type *, Value *> zeros;
  uint32_t typeCount = 0;
  uint32_t layoutCount = 0;
  uint32_t functionCount = 0;

  template <class T>
  T *make(const T &value) {
    return new (arena.Allocate<T>()) T(value);
  }

  template <class T>
  static llvm::MutableArrayRef<T> copy(Arena &arena, llvm::ArrayRef<T> head, llvm::ArrayRef<T> tail = {}) {
    size_t size = head.size() + tail.size();
    if (size == 0)
      return {};
    T *items = arena.Allocate<T>(size);
    std::uninitialized_copy(tail.begin(), tail.end(),
                            std::uninitialized_copy(head.begin(), head.end(), items));
    return {items, size};
  }

  /// Lists grow one value at a time, so they are allocated in powers of two. They may also shrink in place.
  static void push(Arena &arena, llvm::MutableArrayRef<Value *> &list, Value *value) {
    Value **items = list.data();
    if (list.empty() || std::has_single_bit(list.size())) {
      items = arena.Allocate<Value *>(std::max<size_t>(1, 2 * list.size()));
      llvm::copy(list, items);
    }
    items[list.size()] = value;
    list = {items, list.size() + 1};
  }

  Type *addType(Type type) {
    type.id = typeCount++;
    if (const Type *inner = type.resource ? type.resource->contained : type.element)
      type.hasLongVectors |= inner->hasLongVectors;
    return make(type);
  }

  const Type *internType(const Type &type) {
    size_t hash = QuickHash::of(type.kind, type.space, type.count, type.element, type.layout);
    auto isEqual = [&](const Type &old) {
      return old.kind == type.kind && old.space == type.space && old.count == type.count &&
             old.element == type.element && old.layout == type.layout &&
             old.spirvOperands == type.spirvOperands && old.allowsMicromaps == type.allowsMicromaps;
    };
    return types.intern(hash, isEqual, [&] {
      Type *added = addType(type);
      added->spirvOperands = copy(arena, type.spirvOperands);
      return added;
    });
  }
};

Module::Module(Meter *shared)
    : meter(shared ? *shared : ownMeter), storage(std::make_unique<Storage>(meter)) {
  theVoid = storage->addType({});
  theNone = createValue(Op::None, theVoid, {});
}

Module::~Module() = default;

uint32_t Module::typeCount() const { return storage->typeCount; }
uint32_t Module::layoutCount() const { return storage->layoutCount; }
uint32_t Module::functionCount() const { return storage->functionCount; }

const Type *Module::createVectorType(ScalarKind kind, unsigned width) {
  Type type{.kind = TypeKind::Scalar, .scalar = kind, .leafCount = width};
  if (width > 1) {
    type.kind = TypeKind::Vector;
    type.count = width;
    type.element = scalarType(kind);
  }
  if (width <= MaxShortWidth)
    return vectors[static_cast<unsigned>(kind)][width - 1] = storage->addType(type);
  madeLongVector = type.hasLongVectors = true;
  return storage->internType(type);
}

const Type *Module::matrixType(ScalarKind kind, unsigned rows, unsigned columns) {
  return storage->internType({.kind = TypeKind::Matrix,
                              .scalar = kind,
                              .count = rows,
                              .element = vectorType(kind, columns),
                              .leafCount = uint64_t{rows} * columns});
}

const Type *Module::withScalar(const Type *shape, ScalarKind kind) {
  return shape->isMatrix() ? matrixType(kind, shape->rows(), shape->columns())
                           : vectorType(kind, shape->width());
}

const Type *Module::arrayType(const Type *element, uint32_t count) {
  return storage->internType({.kind = TypeKind::Array,
                              .count = count,
                              .element = element,
                              .leafCount = llvm::SaturatingMultiply<uint64_t>(element->leafCount, count),
                              .hasHandles = element->hasHandles,
                              .hasOpaqueValues = element->hasOpaqueValues});
}

const Type *Module::structType(StructInfo info) {
  Type type{.kind = TypeKind::Struct, .count = static_cast<uint32_t>(info.members.size())};
  for (const StructMember &member : info.members) {
    type.leafCount = llvm::SaturatingAdd(type.leafCount, member.type->leafCount);
    type.hasHandles |= member.type->hasHandles;
    type.hasLongVectors |= member.type->hasLongVectors;
    type.hasOpaqueValues |= member.type->hasOpaqueValues;
  }
  type.structure = new (storage->structs.Allocate()) StructInfo(std::move(info));
  return storage->addType(type);
}

const Type *Module::resourceType(const ResourceAttributes &attributes) {
  size_t hash =
      QuickHash::of(attributes.resourceClass, attributes.dimension, attributes.contained, attributes.layout);
  return storage->types.intern(
      hash, [&](const Type &old) { return old.resource && *old.resource == attributes; },
      [&] {
        return storage->addType({.kind = TypeKind::Resource,
                                 .resource = storage->make(attributes),
                                 .leafCount = 1,
                                 .hasHandles = true});
      });
}

const Type *Module::rayQueryType(uint32_t rayFlags, bool allowsMicromaps) {
  return storage->internType({.kind = TypeKind::RayQuery,
                              .allowsMicromaps = allowsMicromaps,
                              .count = rayFlags,
                              .leafCount = 1,
                              .hasHandles = true});
}

const Type *Module::hitObjectType() {
  return storage->internType({.kind = TypeKind::HitObject, .leafCount = 1, .hasOpaqueValues = true});
}

const Type *Module::nodeType(NodeKind kind, const Type *record, const Layout *layout) {
  return storage->internType({.kind = TypeKind::Node,
                              .count = static_cast<uint32_t>(kind),
                              .element = record,
                              .layout = layout,
                              .leafCount = 1,
                              .hasOpaqueValues = true});
}

const Type *Module::refType(const Type *pointee, Space space, const Layout *layout) {
  return storage->internType({.kind = TypeKind::Ref, .space = space, .element = pointee, .layout = layout});
}

const Type *Module::baseRefType(const Type *ref, uint32_t steps) {
  const Type *type = ref->element;
  const Layout *layout = ref->layout;
  for (; steps != 0; --steps) {
    if (!type->isStruct() || type->count == 0 || !type->members()[0].isBase)
      return nullptr;
    type = type->part(0);
    layout = layout ? layout->members[0].layout : nullptr;
  }
  return refType(type, ref->space, layout);
}

const Type *Module::spirvType(uint32_t opcode, llvm::ArrayRef<SpirvTypeOperand> operands) {
  return storage->internType(
      {.kind = TypeKind::Spirv, .count = opcode, .spirvOperands = operands, .leafCount = 1});
}

const Layout *Module::layout(const Layout &description) {
  const Layout &d = description;
  size_t hash = QuickHash::of(d.kind, d.orientation, d.size, d.alignment, d.stride, d.element, d.structType);
  return storage->layouts.intern(
      hash, [&](const Layout &old) { return isSameLayout(old, d); },
      [&] {
        Layout *added = storage->make(d);
        added->ruleSet = d.ruleSet.copy(storage->arena);
        added->members = Storage::copy(storage->arena, d.members);
        added->id = storage->layoutCount++;
        return added;
      });
}

const Layout *Module::partLayout(const Type *type, const Layout *whole, unsigned index) {
  if (type->isStruct())
    return whole->members[index].layout;
  if (!type->isMatrix() || type->columns() == 1)
    return whole->element;
  uint32_t scalarSize = whole->element->size;
  uint32_t stride = whole->orientation == Orientation::RowMajor ? scalarSize : whole->stride;
  return layout({.kind = LayoutKind::Vector,
                 .size = stride * (type->columns() - 1) + scalarSize,
                 .alignment = whole->element->alignment,
                 .stride = stride,
                 .element = whole->element});
}

Value *Module::undef(const Type *type) {
  Value *&known = storage->undefs[type];
  if (!known)
    known = createValue(Op::Undef, type, {});
  return known;
}

Value *Module::constant(const Type *type, uint64_t bits) {
  assert(type->isNumeric());
  if (!type->isScalar())
    return constantComposite(type, llvm::SmallVector<Value *, 4>(type->count, constant(type->element, bits)));
  bits &= llvm::maskTrailingOnes<uint64_t>(bitWidth(type->scalar));
  Value *&known = storage->scalars[{type, bits}];
  if (!known) {
    known = createValue(Op::Constant, type, {});
    known->bits = bits;
  }
  return known;
}

Value *Module::number(const Type *type, double number) {
  if (type->isBool())
    return constant(type, number != 0);
  if (type->isInteger())
    return constant(type, number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(number))
                                     : static_cast<uint64_t>(number));
  if (type->scalar == ScalarKind::F64)
    return constant(type, std::bit_cast<uint64_t>(number));
  if (type->scalar != ScalarKind::F16)
    return constant(type, std::bit_cast<uint32_t>(static_cast<float>(number)));
  llvm::APFloat half(number);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return constant(type, half.bitcastToAPInt().getZExtValue());
}

Value *Module::constantComposite(const Type *type, llvm::ArrayRef<Value *> parts) {
  assert(type->isComposite() && parts.size() == type->count);
  if (llvm::all_of(parts, [](Value *part) { return part->op == Op::Undef; }))
    return undef(type);
  return storage->composites.intern(
      QuickHash::of(type, parts),
      [&](const Value &old) { return old.type == type && parts.equals(old.operands); },
      [&] { return createValue(Op::ConstantComposite, type, parts); });
}

Value *Module::zero(const Type *type) {
  if (type->isNumeric())
    return constant(type, 0);
  if (!type->isAggregate())
    return undef(type);
  if (Value *known = storage->zeros.lookup(type))
    return known;
  llvm::SmallVector<Value *> parts;
  if (type->isArray())
    parts.assign(type->count, zero(type->element));
  else
    for (const StructMember &member : type->members())
      parts.push_back(zero(member.type));
  return storage->zeros[type] = constantComposite(type, parts);
}

Global *Module::createGlobal(llvm::StringRef name, const Type *valueType, Space space, SourceLoc loc) {
  auto *global = new (storage->globals.Allocate()) Global();
  global->op = Op::Global;
  global->id = nextValueId++;
  global->type = refType(valueType, space);
  global->name = name;
  global->loc = loc;
  globals.push_back(global);
  return global;
}

Function *Module::createFunction(llvm::StringRef name, const Type *returnType,
                                 llvm::ArrayRef<const Type *> paramTypes, SourceLoc loc) {
  auto *function = new (storage->functions.Allocate()) Function();
  function->name = name;
  function->returnType = returnType;
  function->loc = loc;
  function->id = storage->functionCount++;
  function->body.debug = &debug;
  for (const Type *type : paramTypes)
    addParam(function->body, type)->loc = loc;
  functions.push_back(function);
  return function;
}

Value *Module::createValue(Op op, const Type *type, llvm::ArrayRef<Value *> operands) {
  bool outlivesCode = familyOf(op) == OpFamily::Constant || op == Op::Global || op == Op::Param;
  Storage::Arena &arena = outlivesCode ? storage->arena : storage->code;
  auto *value = new (arena.Allocate<Value>()) Value();
  changeOp(value, op);
  value->id = nextValueId++;
  value->type = type;
  value->operands = Storage::copy(arena, operands);
  return value;
}

Construct *Module::createConstruct(Op op, llvm::ArrayRef<Value *> operands, unsigned regionCount) {
  Storage::Arena &code = storage->code;
  auto *construct = new (code.Allocate<Construct>()) Construct();
  changeOp(construct, op);
  construct->id = nextValueId++;
  construct->type = theVoid;
  construct->operands = Storage::copy(code, operands);
  construct->regions = {code.Allocate<Region *>(regionCount), regionCount};
  for (Region *&region : construct->regions)
    region = new (code.Allocate<Region>()) Region{.owner = construct, .debug = &debug};
  return construct;
}

Value *Module::addResult(Construct *construct, const Type *type) {
  Value *result = createValue(Op::Result, type, {});
  result->target = construct;
  result->imm = construct->results.size();
  result->loc = construct->loc;
  Storage::push(storage->code, construct->results, result);
  return result;
}

Value *Module::addParam(Region &region, const Type *type) {
  Value *param = createValue(Op::Param, type, {});
  param->parent = &region;
  param->imm = region.params.size();
  if (region.owner)
    param->loc = region.owner->loc;
  Storage::push(storage->arena, region.params, param);
  return param;
}

void Module::setOperands(Value *value, llvm::ArrayRef<Value *> operands) {
  value->operands = Storage::copy(storage->code, operands);
}

void Module::appendOperands(Value *value, llvm::ArrayRef<Value *> operands) {
  if (!operands.empty())
    value->operands = Storage::copy<Value *>(storage->code, value->operands, operands);
}

void Module::setCases(Region &arm, llvm::ArrayRef<uint64_t> cases) {
  arm.cases = Storage::copy(storage->arena, cases);
}

void Module::recreateCode(llvm::function_ref<void()> recreate) {
  const Storage::Arena oldCode = std::exchange(storage->code, meter.makeArena());
  madeOps = {};
  recreate();
}

const char *Module::save(llvm::StringRef text) {
  char *saved = storage->arena.Allocate<char>(text.size() + 1);
  *llvm::copy(text, saved) = '\0';
  return saved;
}

const SpirvInstruction *Module::save(SpirvInstruction instruction) {
  return new (storage->spirvInstructions.Allocate()) SpirvInstruction(std::move(instruction));
}

} // namespace hlslc::ir
