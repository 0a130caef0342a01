#include "backends/dxil/binary/model/module.h"

#include "ir/support/quick_hash.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <string>

namespace hlslc::dxil {

namespace {

/// The slot of the entry that `matches`, or the empty slot where it belongs.
template <typename T, typename Matches>
T *&findSlot(llvm::DenseMap<uint64_t, T *> &table, uint64_t hash, Matches matches) {
  // The shift keeps clear of DenseMap's reserved keys.
  for (uint64_t key = hash >> 1;; ++key) {
    T *&slot = table[key];
    if (!slot || matches(*slot))
      return slot;
  }
}

bool isZero(const Value *value) {
  return value->kind == ValueKind::Null ||
         ((value->kind == ValueKind::Integer || value->kind == ValueKind::Float) &&
          value->as<Constant>()->bits == 0);
}

} // namespace

uint32_t alignmentOf(const Type *type, bool native16Bit) {
  if (type->isStruct()) {
    uint32_t alignment = 1;
    if (!type->isPacked)
      for (const Type *member : type->members)
        alignment = std::max(alignment, alignmentOf(member, native16Bit));
    return alignment;
  }
  if (type->isSequence())
    return alignmentOf(type->element, native16Bit);
  if (type->bits == 64)
    return 8;
  if (native16Bit && (type->bits == 16 || type->bits == 8))
    return type->bits / 8;
  return 4;
}

uint64_t allocationSize(const Type *type, bool native16Bit) {
  if (type->isSequence())
    return type->count * allocationSize(type->element, native16Bit);
  if (!type->isStruct())
    return alignmentOf(type, native16Bit);
  uint64_t size = 0;
  for (const Type *member : type->members)
    size = llvm::alignTo(size, type->isPacked ? 1 : alignmentOf(member, native16Bit)) +
           allocationSize(member, native16Bit);
  return llvm::alignTo(size, alignmentOf(type, native16Bit));
}

Module::Module()
    // LLVM 3.7 gives these kinds fixed numbers.
    : metadataKinds{"dbg",
                    "tbaa",
                    "prof",
                    "fpmath",
                    "range",
                    "tbaa.struct",
                    "invariant.load",
                    "alias.scope",
                    "noalias",
                    "nontemporal",
                    "llvm.mem.parallel_loop_access",
                    "nonnull",
                    "dereferenceable",
                    "dereferenceable_or_null"} {
  voidType = createType({.kind = TypeKind::Void});
  halfType = createType({.kind = TypeKind::Half, .bits = 16});
  floatType = createType({.kind = TypeKind::Float, .bits = 32});
  doubleType = createType({.kind = TypeKind::Double, .bits = 64});
  labelType = createType({.kind = TypeKind::Label});
  metadataType = createType({.kind = TypeKind::Metadata});
  i1 = integerType(1);
  i8 = integerType(8);
  i16 = integerType(16);
  i32 = integerType(32);
  i64 = integerType(64);
}

Type *Module::createType(const Type &shape) {
  auto *type = new (arena) Type(shape);
  type->id = nextType++;
  type->members = save(shape.members);
  return type;
}

Type *Module::internType(const Type &shape) {
  auto hash =
      QuickHash::of(shape.kind, shape.bits, shape.addressSpace, shape.count, shape.element, shape.members);
  Type *&slot = findSlot(types, hash, [&](const Type &type) {
    return type.kind == shape.kind && type.bits == shape.bits && type.addressSpace == shape.addressSpace &&
           type.count == shape.count && type.element == shape.element && type.members == shape.members &&
           type.isPacked == shape.isPacked;
  });
  if (!slot)
    slot = createType(shape);
  return slot;
}

Type *Module::integerType(unsigned bits) { return internType({.kind = TypeKind::Integer, .bits = bits}); }

Type *Module::pointerType(Type *pointee, uint32_t addressSpace) {
  return internType({.kind = TypeKind::Pointer, .addressSpace = addressSpace, .element = pointee});
}

Type *Module::arrayType(Type *element, uint64_t count) {
  return internType({.kind = TypeKind::Array, .count = count, .element = element});
}

Type *Module::vectorType(Type *element, uint64_t count) {
  return internType({.kind = TypeKind::Vector, .count = count, .element = element});
}

Type *Module::functionType(Type *result, llvm::ArrayRef<Type *> parameters) {
  return internType({.kind = TypeKind::Function, .element = result, .members = parameters});
}

Type *Module::literalStructType(llvm::ArrayRef<Type *> members, bool isPacked) {
  return internType({.kind = TypeKind::Struct, .isPacked = isPacked, .members = members});
}

Type *Module::createStructType(llvm::StringRef name, llvm::ArrayRef<Type *> members) {
  std::string unique = name.empty() ? "anon" : name.str();
  while (structTypes.contains(unique))
    unique += "." + std::to_string(structTypes.size());
  Type *type = createType({.kind = TypeKind::Struct, .members = members, .name = save(unique)});
  structTypes[type->name] = type;
  return type;
}

template <typename T>
T *Module::initialize(T *value, ValueKind kind, Type *type) {
  value->kind = kind;
  value->id = nextValue++;
  value->type = type;
  return value;
}

Constant *Module::scalar(Type *type, uint64_t bits) {
  assert(type->isInteger() || type->isFloat());
  bits &= llvm::maskTrailingOnes<uint64_t>(type->bits);
  Constant *&slot = scalars[{type, bits}];
  if (!slot) {
    slot =
        initialize(new (arena) Constant(), type->isInteger() ? ValueKind::Integer : ValueKind::Float, type);
    slot->bits = bits;
  }
  return slot;
}

Constant *Module::float32(float value) { return scalar(floatType, std::bit_cast<uint32_t>(value)); }

Constant *Module::zero(Type *type) {
  if (type->isInteger() || type->isFloat())
    return scalar(type, 0);
  Constant *&slot = scalars[{type, 0}];
  if (!slot)
    slot = initialize(new (arena) Constant(), ValueKind::Null, type);
  return slot;
}

Constant *Module::undef(Type *type) {
  Constant *&slot = undefs[type];
  if (!slot)
    slot = initialize(new (arena) Constant(), ValueKind::Undef, type);
  return slot;
}

Constant *Module::internConstant(const Constant &shape) {
  auto hash = QuickHash::of(shape.kind, shape.type, shape.operands);
  Constant *&slot = findSlot(composites, hash, [&](const Constant &constant) {
    return constant.kind == shape.kind && constant.type == shape.type && constant.opcode == shape.opcode &&
           constant.flags == shape.flags && constant.operands == shape.operands;
  });
  if (!slot) {
    slot = initialize(new (arena) Constant(shape), shape.kind, shape.type);
    slot->operands = save(shape.operands);
  }
  return slot;
}

Constant *Module::aggregate(Type *type, llvm::ArrayRef<Value *> elements) {
  if (llvm::all_of(elements, isZero))
    return zero(type);
  if (llvm::all_of(elements, [](const Value *element) { return element->isUndef(); }))
    return undef(type);
  return internConstant({{.kind = ValueKind::Aggregate, .type = type}, 0, elements});
}

Constant *Module::expression(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands, uint16_t flags) {
  return internConstant({{.kind = ValueKind::Expression, .type = type}, 0, operands, opcode, flags});
}

GlobalVariable *Module::addGlobal(llvm::StringRef name, Type *valueType, uint32_t addressSpace) {
  auto *global = initialize(new (arena) GlobalVariable(), ValueKind::GlobalVariable,
                            pointerType(valueType, addressSpace));
  global->name = save(name);
  globals.push_back(global);
  return global;
}

Function *Module::addFunction(llvm::StringRef name, Type *signature) {
  Function *function =
      initialize(&functionStorage.emplace_back(), ValueKind::Function, pointerType(signature));
  function->name = save(name);
  function->signature = signature;
  function->isOperation = name.starts_with("dx.op.");
  function->arguments.reserve(signature->members.size());
  for (Type *parameter : signature->members) {
    Argument *argument = createArgument(parameter);
    argument->index = function->arguments.size();
    function->arguments.push_back(argument);
  }
  functions.push_back(function);
  return function;
}

Function *Module::findFunction(llvm::StringRef name) const {
  auto found = llvm::find_if(functions, [&](const Function *function) { return function->name == name; });
  return found == functions.end() ? nullptr : *found;
}

Block *Module::createBlock() {
  Block &block = blockStorage.emplace_back();
  block.id = blockStorage.size() - 1;
  return &block;
}

Instruction *Module::createInstruction(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands) {
  auto *instruction = initialize(new (arena) Instruction(), ValueKind::Instruction, type);
  instruction->opcode = opcode;
  instruction->operands = save(operands);
  return instruction;
}

Argument *Module::createArgument(Type *type) {
  return initialize(new (arena) Argument(), ValueKind::Argument, type);
}

Metadata *Module::createMetadata(MetadataKind kind) {
  return new (arena) Metadata{.kind = kind, .id = nextMetadata++};
}

Metadata *Module::string(llvm::StringRef text) {
  if (Metadata *known = strings.lookup(text))
    return known;
  Metadata *result = createMetadata(MetadataKind::String);
  result->string = save(text);
  strings[result->string] = result;
  return result;
}

Metadata *Module::metadata(Value *value) {
  Metadata *&slot = valueMetadata[value];
  if (!slot) {
    slot = createMetadata(MetadataKind::Value);
    slot->value = value;
  }
  return slot;
}

Metadata *Module::node(llvm::ArrayRef<Metadata *> operands) {
  Metadata *&slot = findSlot(nodes, QuickHash::of(operands),
                             [&](const Metadata &node) { return operands.equals(node.operands); });
  if (!slot) {
    slot = createMetadata(MetadataKind::Node);
    slot->operands = save(operands);
  }
  return slot;
}

Metadata *Module::distinctNode(llvm::ArrayRef<Metadata *> operands) {
  Metadata *result = createMetadata(MetadataKind::Node);
  result->isDistinct = true;
  result->operands = save(operands);
  return result;
}

uint32_t Module::metadataKind(llvm::StringRef name) {
  uint32_t kind = llvm::find(metadataKinds, name) - metadataKinds.begin();
  if (kind == metadataKinds.size())
    metadataKinds.push_back(save(name));
  return kind;
}

void Module::attach(Instruction *instruction, uint32_t kind, Metadata *node) {
  Attachment **link = &instruction->attachments;
  while (*link && (*link)->kind < kind)
    link = &(*link)->next;
  if (*link && (*link)->kind == kind)
    (*link)->node = node;
  else
    *link = new (arena) Attachment{kind, node, *link};
}

const NamedMetadata *Module::findNamedMetadata(llvm::StringRef name) const {
  auto found = llvm::find_if(namedMetadata, [&](const NamedMetadata &entry) { return entry.name == name; });
  return found == namedMetadata.end() ? nullptr : &*found;
}

void Module::setNamedMetadata(llvm::StringRef name, llvm::ArrayRef<Metadata *> operands) {
  llvm::erase_if(namedMetadata, [&](const NamedMetadata &entry) { return entry.name == name; });
  if (!operands.empty())
    namedMetadata.push_back({save(name), operands.vec()});
}

Type *elementPointerType(Module &module, llvm::ArrayRef<Value *> operands) {
  if (operands.empty() || !operands[0]->type->isPointer())
    return nullptr;
  Type *type = operands[0]->type->element;
  for (size_t i = 2; i < operands.size(); ++i) {
    const auto *index = operands[i]->as<Constant>();
    if (type->isSequence())
      type = type->element;
    else if (type->isStruct() && index && index->bits < type->members.size())
      type = type->members[index->bits];
    else
      return nullptr;
  }
  return module.pointerType(type, operands[0]->type->addressSpace);
}

} // namespace hlslc::dxil
