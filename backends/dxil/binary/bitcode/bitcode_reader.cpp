// Reads the module's own blocks: attributes, types, symbols, constants and metadata.
#include "backends/dxil/binary/bitcode/bitcode_reader.h"

#include "backends/dxil/binary/model/debug_info.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

namespace hlslc::dxil {

using namespace llvm::bitc;

namespace {

// Types and constants are walked recursively, and a few records can describe a huge one.
constexpr uint64_t MaxNesting = 256;
constexpr uint64_t MaxExtent = 1 << 18;

bool isStorable(const Type *type) {
  return !type->isVoid() && type->kind != TypeKind::Label && type->kind != TypeKind::Metadata &&
         type->kind != TypeKind::Function;
}

uint64_t decodeSigned(uint64_t field) {
  return field == 1 ? uint64_t(1) << 63 : field & 1 ? -(field >> 1) : field >> 1;
}

Linkage decodeLinkage(uint64_t field) {
  switch (field) {
  case 2:
  case 3:
  case 9:
  case 19: return Linkage(field);
  default: return Linkage::External;
  }
}

} // namespace

bool BitcodeReader::check(bool condition, const char *fault) {
  if (!condition && firstFault.empty())
    firstFault = fault;
  return firstFault.empty();
}

bool BitcodeReader::succeeded(llvm::Error error) {
  return error ? check(false, llvm::toString(std::move(error)).c_str()) : firstFault.empty();
}

void BitcodeReader::readBlock(unsigned id, llvm::function_ref<void(unsigned)> onRecord,
                              llvm::function_ref<bool(unsigned)> onBlock) {
  unsigned words = 0;
  succeeded(cursor.EnterSubBlock(id, &words));
  uint64_t end = cursor.GetCurrentBitNo() + uint64_t(words) * 32;
  while (firstFault.empty()) {
    llvm::BitstreamEntry entry{};
    if (!succeeded(cursor.advance().moveInto(entry)) ||
        !check(entry.Kind != llvm::BitstreamEntry::Error, "a block does not end"))
      return;
    if (entry.Kind == llvm::BitstreamEntry::EndBlock) {
      check(cursor.GetCurrentBitNo() == end, "a block is not as long as its header says");
      return;
    }
    if (entry.Kind == llvm::BitstreamEntry::SubBlock) {
      if (!onBlock || !onBlock(entry.ID))
        succeeded(cursor.SkipBlock());
      continue;
    }
    record.clear();
    position = 0;
    unsigned code = 0;
    if (succeeded(cursor.readRecord(entry.ID, record).moveInto(code)))
      onRecord(code);
  }
}

uint64_t BitcodeReader::field() { return check(!atEnd(), "a record is too short") ? record[position++] : 0; }

std::string BitcodeReader::text() {
  std::string result(record.begin() + position, record.end());
  position = record.size();
  return result;
}

uint32_t BitcodeReader::alignment(uint64_t encoded) {
  return check(encoded <= 30, "an alignment is too large") ? (1U << encoded) >> 1 : 0;
}

Type *BitcodeReader::typeAt(uint64_t number) {
  return check(number < types.size(), "a type is used before it is defined") ? types[number] : module.i32;
}

void BitcodeReader::include(Extent &whole, const Extent &part) {
  whole.size += part.size;
  whole.depth = std::max(whole.depth, part.depth + 1);
  check(whole.size <= MaxExtent && whole.depth <= MaxNesting,
        "a type or a constant is too large or too deeply nested");
}

void BitcodeReader::readAttributeGroup() {
  std::vector<Attribute> &group = attributeGroups[field()];
  auto slot = uint32_t(field());
  auto terminatedText = [&] {
    std::string result;
    while (uint64_t byte = field())
      result += char(byte);
    return module.save(result);
  };
  while (!atEnd() && firstFault.empty()) {
    Attribute attribute{AttributeKind::String, slot};
    uint64_t form = field();
    if (form <= 1)
      attribute.kind = AttributeKind(field());
    else
      attribute.key = terminatedText();
    if (form == 1)
      attribute.number = field();
    if (form == 4)
      attribute.value = terminatedText();
    group.push_back(attribute);
  }
}

void BitcodeReader::readAttributeList() {
  std::vector<Attribute> &list = attributeLists.emplace_back();
  for (uint64_t group : record)
    if (check(list.size() + attributeGroups[group].size() <= 1024, "a function has too many attributes"))
      llvm::append_range(list, attributeGroups[group]);
}

Type *BitcodeReader::readCompositeType(unsigned code) {
  Extent extent;
  auto part = [&](bool mustBeStorable) {
    Type *result = type();
    check(!mustBeStorable || isStorable(result), "a type has a part that is no value");
    include(extent, extents.lookup(result));
    return result;
  };
  auto parts = [&](bool mustBeStorable) {
    llvm::SmallVector<Type *, 16> result;
    while (!atEnd() && firstFault.empty())
      result.push_back(part(mustBeStorable));
    return result;
  };
  Type *result = nullptr;
  if (code == TYPE_CODE_POINTER) {
    Type *pointee = part(false);
    result = module.pointerType(pointee, optionalField() & 0xFFFFFF);
  } else if (code == TYPE_CODE_ARRAY || code == TYPE_CODE_VECTOR) {
    uint64_t count = field();
    result =
        code == TYPE_CODE_ARRAY ? module.arrayType(part(true), count) : module.vectorType(part(true), count);
  } else if (code == TYPE_CODE_FUNCTION) {
    check(field() == 0, "a function takes any number of arguments");
    Type *resultType = part(false);
    result = module.functionType(resultType, parts(false));
  } else {
    bool isPacked = field() != 0;
    llvm::SmallVector<Type *, 16> members = parts(true);
    Type *known = isCopy ? module.findStructType(pendingName) : nullptr;
    if (code == TYPE_CODE_STRUCT_ANON)
      result = module.literalStructType(members, isPacked);
    else if (known && known->members.equals(members))
      result = known;
    else
      result = module.createStructType(pendingName, members);
    result->isPacked = isPacked;
    result->isOpaque = code == TYPE_CODE_OPAQUE && members.empty();
    pendingName.clear();
  }
  extents[result] = extent;
  return result;
}

void BitcodeReader::readType(unsigned code) {
  switch (code) {
  case TYPE_CODE_NUMENTRY: return;
  case TYPE_CODE_STRUCT_NAME: pendingName = text(); return;
  case TYPE_CODE_VOID: return types.push_back(module.voidType);
  case TYPE_CODE_HALF: return types.push_back(module.halfType);
  case TYPE_CODE_FLOAT: return types.push_back(module.floatType);
  case TYPE_CODE_DOUBLE: return types.push_back(module.doubleType);
  case TYPE_CODE_LABEL: return types.push_back(module.labelType);
  case TYPE_CODE_METADATA: return types.push_back(module.metadataType);
  case TYPE_CODE_INTEGER:
    if (uint64_t bits = field(); check(bits >= 1 && bits <= 64, "an integer type is wider than 64 bits"))
      types.push_back(module.integerType(bits));
    return;
  case TYPE_CODE_POINTER:
  case TYPE_CODE_ARRAY:
  case TYPE_CODE_VECTOR:
  case TYPE_CODE_FUNCTION:
  case TYPE_CODE_STRUCT_ANON:
  case TYPE_CODE_STRUCT_NAMED:
  case TYPE_CODE_OPAQUE: return types.push_back(readCompositeType(code));
  default: check(false, "a type is of a kind that DXIL does not have");
  }
}

void BitcodeReader::readGlobal() {
  Type *valueType = type();
  uint64_t flags = field();
  if (!check(flags & 2 && isStorable(valueType), "a global variable has no proper type"))
    return;
  GlobalVariable *global = module.addGlobal("", valueType, (flags >> 2) & 0xFFFFFF);
  global->isConstantData = flags & 1;
  if (uint64_t initializer = field())
    initializers.emplace_back(global, initializer - 1);
  global->linkage = decodeLinkage(field());
  global->alignment = alignment(field());
  global->hasUnnamedAddress = record.size() > 8 && record[8];
  values.push_back(global);
}

void BitcodeReader::readFunctionHeader() {
  Type *signature = type();
  if (!check(signature->kind == TypeKind::Function && signature->members.size() <= 1024,
             "a function has no proper type"))
    return;
  Function *declared = module.addFunction("", signature);
  field(); // The calling convention.
  if (!field())
    functionsWithBodies.push_back(declared);
  declared->linkage = decodeLinkage(field());
  if (uint64_t list = field();
      list && check(list <= attributeLists.size(), "a function's attributes are missing"))
    declared->attributes = attributeLists[list - 1];
  declared->alignment = alignment(field());
  values.push_back(declared);
}

void BitcodeReader::readModuleRecord(unsigned code) {
  switch (code) {
  case MODULE_CODE_VERSION: check(field() == 1, "it is not of LLVM 3.7, which DXIL requires"); return;
  case MODULE_CODE_TRIPLE: check(text() == TargetTriple, "its target is not dxil-ms-dx"); return;
  case MODULE_CODE_DATALAYOUT: module.native16Bit = text() == dataLayout(true); return;
  case MODULE_CODE_GLOBALVAR: return readGlobal();
  case MODULE_CODE_FUNCTION: return readFunctionHeader();
  default: check(code != MODULE_CODE_ALIAS_OLD && code != MODULE_CODE_ALIAS, "it has an alias");
  }
}

Value *BitcodeReader::makeAggregate(const PendingConstant &pending, unsigned depth) {
  Type *whole = pending.type;
  std::vector<uint64_t> fields = pending.fields;
  if (pending.code == CST_CODE_CSTRING)
    fields.push_back(0);
  if (!check(whole->isStruct() ? fields.size() == whole->members.size()
                               : whole->isSequence() && fields.size() == whole->count,
             "a constant has the wrong number of elements"))
    return nullptr;
  std::vector<Value *> elements;
  Extent extent;
  for (auto [index, element] : llvm::enumerate(fields)) {
    Type *expected = whole->isStruct() ? whole->members[index] : whole->element;
    Value *value = nullptr;
    if (pending.code == CST_CODE_AGGREGATE)
      value = constantAt(element, depth + 1);
    else if (expected->bits)
      value = module.scalar(expected, element);
    if (!check(value && value->type == expected, "a constant has an element of the wrong type"))
      return nullptr;
    // Scalars cost bits in the file, so only shared composites can make a constant outgrow it.
    if (auto known = extents.find(value); known != extents.end())
      include(extent, known->second);
    elements.push_back(value);
  }
  Value *result = module.aggregate(whole, elements);
  extents[result] = extent;
  return result;
}

Value *BitcodeReader::makeExpression(const PendingConstant &pending, unsigned depth) {
  llvm::ArrayRef<uint64_t> fields = pending.fields;
  if (!check(fields.size() >= 3 && fields.size() % 2 == 1, "a constant expression is malformed"))
    return nullptr;
  llvm::SmallVector<Value *, 4> parts;
  Extent extent;
  for (size_t i = 2; i < fields.size(); i += 2) {
    parts.push_back(constantAt(fields[i], depth + 1));
    include(extent, extents.lookup(parts.back()));
  }
  Value *result = nullptr;
  if (pending.code == CST_CODE_CE_CAST) {
    if (check(fields[0] <= CAST_ADDRSPACECAST && parts.size() == 1, "a constant cast is malformed"))
      result = module.expression(Opcode(uint64_t(Opcode::Trunc) + fields[0]), pending.type, parts);
  } else if (check(elementPointerType(module, parts) == pending.type,
                   "a constant address has the wrong type")) {
    result = module.expression(Opcode::GetElementPtr, pending.type, parts,
                               pending.code == CST_CODE_CE_INBOUNDS_GEP ? InBounds : 0);
  }
  if (result)
    extents[result] = extent;
  return result;
}

Value *BitcodeReader::makeConstant(const PendingConstant &pending, unsigned depth) {
  switch (pending.code) {
  case CST_CODE_NULL: return module.zero(pending.type);
  case CST_CODE_UNDEF: return module.undef(pending.type);
  case CST_CODE_INTEGER:
    return pending.type->isInteger() && !pending.fields.empty()
               ? module.scalar(pending.type, decodeSigned(pending.fields[0]))
               : nullptr;
  case CST_CODE_FLOAT:
    return pending.type->isFloat() && !pending.fields.empty() ? module.scalar(pending.type, pending.fields[0])
                                                              : nullptr;
  case CST_CODE_AGGREGATE:
  case CST_CODE_STRING:
  case CST_CODE_CSTRING:
  case CST_CODE_DATA: return makeAggregate(pending, depth);
  case CST_CODE_CE_CAST:
  case CST_CODE_CE_GEP_OLD:
  case CST_CODE_CE_INBOUNDS_GEP: return makeExpression(pending, depth);
  default: return nullptr;
  }
}

/// A constant may name one that comes later in its block, so each is made when it is first needed.
Value *BitcodeReader::constantAt(uint64_t number, unsigned depth) {
  if (check(number < values.size() && depth < MaxNesting, "a constant refers to nothing, or to itself") &&
      !values[number])
    values[number] = makeConstant(pendingConstants[number - firstPendingConstant], depth);
  if (firstFault.empty() && check(values[number] && values[number]->kind < ValueKind::Argument,
                                  "a constant is of a kind that DXIL does not have"))
    return values[number];
  return module.undef(module.i32);
}

void BitcodeReader::readConstants() {
  firstPendingConstant = values.size();
  pendingConstants.clear();
  Type *current = module.i32;
  readBlock(CONSTANTS_BLOCK_ID, [&](unsigned code) {
    if (code != CST_CODE_SETTYPE)
      return pendingConstants.push_back({code, current, {record.begin(), record.end()}});
    current = type();
    check(isStorable(current), "a constant has no proper type");
  });
  values.resize(firstPendingConstant + pendingConstants.size());
  for (size_t number = firstPendingConstant; number < values.size(); ++number)
    constantAt(number, 0);
}

Metadata *BitcodeReader::metadataAt(uint64_t number) {
  return check(number < metadata.size(), "metadata refers to nothing") ? metadata[number] : module.node({});
}

Metadata *BitcodeReader::nodeAt(uint64_t number) {
  Metadata *node = metadataAt(number);
  check(node->kind >= MetadataKind::Node, "metadata is not a node where one is needed");
  return node;
}

void BitcodeReader::readMetadataNode(unsigned code) {
  bool isTuple = code == METADATA_NODE || code == METADATA_DISTINCT_NODE;
  const DebugRecord *layout = describeDebugRecord(code);
  if (!check(isTuple || layout, "metadata is of a kind that DXIL does not have"))
    return;
  bool isDistinct = isTuple ? code == METADATA_DISTINCT_NODE : field() != 0;
  auto fields = llvm::ArrayRef(record).drop_front(position);
  if (!check(!layout || layout->fields.empty() || layout->fields.size() == fields.size(),
             "debug information is malformed"))
    return;
  Metadata *node = module.distinctNode(std::vector<Metadata *>(fields.size()));
  node->isDistinct = isDistinct;
  metadata.push_back(node);
  if (layout) {
    node->kind = MetadataKind::DebugInfo;
    node->debugCode = code;
    node->debugFields = module.save(fields);
  }
  for (auto [index, target] : llvm::enumerate(fields)) {
    if (layout && (layout->fields.empty() || !layout->fields[index].isReference))
      continue;
    if (uint64_t plusOne = target + (layout && layout->fields[index].isRequired))
      metadataUses.emplace_back(&node->operands[index], plusOne - 1);
  }
}

void BitcodeReader::readMetadata(unsigned code) {
  switch (code) {
  case METADATA_STRING_OLD: return metadata.push_back(module.string(text()));
  case METADATA_NAME: pendingName = text(); return;
  case METADATA_NAMED_NODE: return namedNodes.push_back({pendingName, {record.begin(), record.end()}});
  case METADATA_KIND: {
    uint64_t kind = field();
    if (check(module.metadataKinds.size() < 256, "it has too many kinds of metadata"))
      metadataKinds[kind] = module.metadataKind(text());
    return;
  }
  case METADATA_VALUE: {
    Type *expected = type();
    uint64_t number = field();
    if (!function || number < values.size())
      return metadata.push_back(module.metadata(valueAt(number, expected)));
    // An instruction that comes later. Interning would share the wrapper of its stand-in.
    Metadata *wrapper = module.distinctNode({});
    wrapper->kind = MetadataKind::Value;
    forwardUses.push_back({number, expected, &wrapper->value, 0});
    placedForwardUses = forwardUses.size();
    return metadata.push_back(wrapper);
  }
  default:
    if (check(!function, "a function has metadata nodes of its own"))
      readMetadataNode(code);
  }
}

void BitcodeReader::readMetadataBlock() {
  readBlock(METADATA_BLOCK_ID, [&](unsigned code) { readMetadata(code); });
  for (auto [slot, number] : metadataUses)
    *slot = metadataAt(number);
  metadataUses.clear();
}

void BitcodeReader::readName(unsigned code) {
  uint64_t number = field();
  llvm::StringRef name = module.save(text());
  if (code == VST_CODE_BBENTRY) {
    if (check(function && number < function->blocks.size(), "a name belongs to no block"))
      function->blocks[number]->name = name;
  } else if (check(number < values.size() && !values[number]->isConstant() && values[number]->name.empty() &&
                       (function ? values[number]->kind >= ValueKind::Argument : bodiesRead == 0),
                   "a name belongs to no value")) {
    values[number]->name = name;
    if (auto *named = values[number]->as<Function>())
      named->isOperation = name.starts_with("dx.op.");
  }
}

bool BitcodeReader::readModuleBlock(unsigned id) {
  switch (id) {
  case BLOCKINFO_BLOCK_ID: {
    std::optional<llvm::BitstreamBlockInfo> info;
    if (succeeded(cursor.ReadBlockInfoBlock().moveInto(info)) &&
        check(info.has_value(), "its abbreviations are malformed"))
      blockInfo = std::move(info).value_or(llvm::BitstreamBlockInfo());
    return true;
  }
  case PARAMATTR_GROUP_BLOCK_ID: readBlock(id, [&](unsigned) { readAttributeGroup(); }); return true;
  case PARAMATTR_BLOCK_ID: readBlock(id, [&](unsigned) { readAttributeList(); }); return true;
  case TYPE_BLOCK_ID_NEW: readBlock(id, [&](unsigned code) { readType(code); }); return true;
  case CONSTANTS_BLOCK_ID: readConstants(); return true;
  case METADATA_BLOCK_ID: readMetadataBlock(); return true;
  case VALUE_SYMTAB_BLOCK_ID: readBlock(id, [&](unsigned code) { readName(code); }); return true;
  case FUNCTION_BLOCK_ID:
    if (!isCopy)
      readFunction();
    return !isCopy;
  default: return false;
  }
}

void BitcodeReader::finishSymbols() {
  for (auto [global, number] : initializers) {
    global->initializer = constantAt(number, 0);
    check(global->initializer->type == global->type->element,
          "a variable's initial value has the wrong type");
  }
  check(isCopy || bodiesRead == functionsWithBodies.size(), "a function's body is missing");
}

llvm::Expected<std::vector<NamedMetadata>> BitcodeReader::read() {
  cursor.setBlockInfo(&blockInfo);
  llvm::BitstreamEntry entry{};
  if (check(llvm::toStringRef(cursor.getBitcodeBytes()).starts_with(BitcodeMagic),
            "it does not start with the bitcode's magic number") &&
      check(cursor.getBitcodeBytes().size() % 4 == 0, "it is truncated") && succeeded(cursor.JumpToBit(32)) &&
      succeeded(cursor.advance().moveInto(entry)) &&
      check(entry.Kind == llvm::BitstreamEntry::SubBlock && entry.ID == MODULE_BLOCK_ID,
            "it is not of LLVM 3.7, which DXIL requires"))
    readBlock(
        MODULE_BLOCK_ID, [&](unsigned code) { readModuleRecord(code); },
        [&](unsigned id) { return readModuleBlock(id); });
  finishSymbols();
  std::vector<NamedMetadata> result;
  for (const auto &[name, numbers] : namedNodes) {
    result.push_back({module.save(name), {}});
    for (uint64_t number : numbers)
      result.back().operands.push_back(nodeAt(number));
  }
  if (!firstFault.empty())
    return llvm::createStringError("damaged bitcode: " + firstFault);
  return result;
}

llvm::Error readBitcode(llvm::StringRef bytes, Module &module) {
  return BitcodeReader(bytes, module, false).read().moveInto(module.namedMetadata);
}

namespace {

/// Rewrites metadata that names the symbols of a copy, to name the original's.
class Relinker {
public:
  explicit Relinker(Module &module) : module(module) {
    for (GlobalVariable *global : module.globals)
      symbols[global->name] = global;
    for (Function *function : module.functions)
      symbols[function->name] = function;
  }

  void relink(Metadata *root) {
    std::vector<Metadata *> work{root};
    while (!work.empty()) {
      Metadata *node = work.back();
      work.pop_back();
      if (!seen.insert(node).second)
        continue;
      for (Metadata *&operand : node->operands)
        if (operand && operand->value)
          operand = module.metadata(original(operand->value));
        else if (operand)
          work.push_back(operand);
    }
  }

private:
  Value *original(Value *value) {
    if (!value->isConstant()) {
      Value *found = symbols.lookup(value->name);
      return found && found->type == value->type ? found : module.undef(value->type);
    }
    const auto &constant = *value->as<Constant>();
    if (constant.operands.empty())
      return value;
    llvm::SmallVector<Value *> operands;
    for (Value *operand : constant.operands)
      operands.push_back(original(operand));
    if (constant.kind == ValueKind::Aggregate)
      return module.aggregate(value->type, operands);
    return operands[0]->isUndef() ? module.undef(value->type)
                                  : module.expression(constant.opcode, value->type, operands, constant.flags);
  }

  Module &module;
  llvm::StringMap<Value *> symbols;
  llvm::DenseSet<Metadata *> seen;
};

} // namespace

llvm::Expected<std::vector<NamedMetadata>> readMetadataOfCopy(llvm::StringRef bytes, Module &module) {
  size_t globalCount = module.globals.size(), functionCount = module.functions.size();
  bool native16Bit = module.native16Bit;
  auto result = BitcodeReader(bytes, module, true).read();
  module.globals.resize(globalCount);
  module.functions.resize(functionCount);
  module.native16Bit = native16Bit;
  if (result) {
    Relinker relinker(module);
    for (const NamedMetadata &entry : *result)
      for (Metadata *node : entry.operands)
        relinker.relink(node);
  }
  return result;
}

} // namespace hlslc::dxil
