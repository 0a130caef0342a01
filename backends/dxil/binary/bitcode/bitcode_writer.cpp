#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/binary/model/numbering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamWriter.h>

#include <array>
#include <bit>

namespace hlslc::dxil {

namespace {

using namespace llvm::bitc;

constexpr uint64_t CrossThreadScope = 1;
constexpr uint64_t ExplicitAllocaType = 1 << 6;

uint64_t encodeAlignment(uint32_t bytes) { return std::bit_width(bytes); }

uint64_t encodeSigned(int64_t value) {
  return value >= 0 ? uint64_t(value) << 1 : (-uint64_t(value) << 1) | 1;
}

uint64_t encodeBinary(Opcode opcode) {
  switch (opcode) {
  case Opcode::FAdd: return BINOP_ADD;
  case Opcode::FSub: return BINOP_SUB;
  case Opcode::FMul: return BINOP_MUL;
  case Opcode::FDiv: return BINOP_SDIV;
  case Opcode::FRem: return BINOP_SREM;
  default: return uint64_t(opcode);
  }
}

uint64_t encodeCast(Opcode opcode) { return uint64_t(opcode) - uint64_t(Opcode::Trunc); }

/// The optional last field of an arithmetic instruction or a comparison.
uint64_t encodeFlags(uint16_t flags) {
  constexpr uint16_t AllFastMath = 31;
  if (flags & AllFastMath)
    return flags & FastMath ? AllFastMath : flags & AllFastMath;
  return (flags & (NoUnsignedWrap | Exact) ? 1 : 0) | (flags & NoSignedWrap ? 2 : 0);
}

class Writer {
public:
  Writer(const Module &module, Bodies bodies) : module(module), bodies(bodies), number(module, bodies) {}

  std::string write() {
    for (char byte : BitcodeMagic)
      stream.Emit(uint8_t(byte), 8);
    stream.EnterSubblock(MODULE_BLOCK_ID, 3);
    emit(MODULE_CODE_VERSION, {1}); // Operands are relative.
    writeAttributes();
    writeTypes();
    writeSymbols();
    writeConstants();
    writeModuleMetadata();
    writeSymbolNames();
    for (const Function *function : module.functions)
      if (hasBody(*function))
        writeFunction(*function);
    stream.ExitBlock();
    return {buffer.data(), buffer.size()};
  }

private:
  bool hasBody(const Function &function) const {
    return bodies == Bodies::Write && !function.isDeclaration();
  }

  void add(uint64_t field) { record.push_back(field); }
  void addText(llvm::StringRef text) { record.append(text.bytes_begin(), text.bytes_end()); }

  void emit(unsigned code, std::initializer_list<uint64_t> fields = {}) {
    record.append(fields);
    stream.EmitCode(UNABBREV_RECORD);
    emitNumber(code);
    emitNumber(record.size());
    for (uint64_t field : record)
      emitNumber(field);
    record.clear();
  }

  /// As `EmitVBR64(value, 6)`, whose loop the processor cannot foresee.
  void emitNumber(uint64_t value) {
    if (value >= 1 << 15)
      return stream.EmitVBR64(value, 6);
    const uint32_t hasSecond = value >= 1 << 5, hasThird = value >= 1 << 10;
    stream.Emit((value & 31) | hasSecond << 5 | (value & 31 << 5) << 1 | hasThird << 11 |
                    (value & 31 << 10) << 2,
                6 * (1 + hasSecond + hasThird));
  }

  /// An abbreviation for a record of bytes, perhaps after one number.
  unsigned abbreviateText(unsigned code, bool hasNumber = false) {
    using Op = llvm::BitCodeAbbrevOp;
    auto abbreviation = std::make_shared<llvm::BitCodeAbbrev>();
    abbreviation->Add(Op(code));
    if (hasNumber)
      abbreviation->Add(Op(Op::VBR, 8));
    abbreviation->Add(Op(Op::Array));
    abbreviation->Add(Op(Op::Fixed, 8));
    return stream.EmitAbbrev(std::move(abbreviation));
  }

  void emitText(unsigned code, llvm::StringRef text, unsigned abbreviation = 0) {
    addText(text);
    stream.EmitRecord(code, record, abbreviation);
    record.clear();
  }

  void addAttribute(const Attribute &attribute) {
    if (attribute.kind != AttributeKind::String) {
      add(attribute.number ? 1 : 0);
      add(uint64_t(attribute.kind));
      if (attribute.number)
        add(attribute.number);
      return;
    }
    add(attribute.value.empty() ? 3 : 4);
    addText(attribute.key);
    add(0);
    if (!attribute.value.empty()) {
      addText(attribute.value);
      add(0);
    }
  }

  void writeAttributes() {
    for (const Function *function : module.functions) {
      llvm::ArrayRef<Attribute> list = function->attributes;
      if (!list.empty() && !llvm::is_contained(attributeLists, list))
        attributeLists.push_back(list);
    }
    if (attributeLists.empty())
      return;
    std::vector<llvm::SmallVector<uint64_t, 2>> groupsOfLists;
    uint64_t groupCount = 0;
    stream.EnterSubblock(PARAMATTR_GROUP_BLOCK_ID, 3);
    for (llvm::ArrayRef<Attribute> list : attributeLists) {
      groupsOfLists.emplace_back();
      while (!list.empty()) {
        groupsOfLists.back().push_back(++groupCount);
        uint32_t slot = list.front().slot;
        record.append({groupCount, slot});
        for (; !list.empty() && list.front().slot == slot; list = list.drop_front())
          addAttribute(list.front());
        emit(PARAMATTR_GRP_CODE_ENTRY);
      }
    }
    stream.ExitBlock();
    stream.EnterSubblock(PARAMATTR_BLOCK_ID, 3);
    for (const auto &groups : groupsOfLists) {
      record.append(groups);
      emit(PARAMATTR_CODE_ENTRY);
    }
    stream.ExitBlock();
  }

  uint64_t attributeListOf(const Function &function) const {
    if (function.attributes.empty())
      return 0;
    return llvm::find(attributeLists, llvm::ArrayRef(function.attributes)) - attributeLists.begin() + 1;
  }

  void writeType(const Type &type, unsigned nameAbbreviation) {
    switch (type.kind) {
    case TypeKind::Void: return emit(TYPE_CODE_VOID);
    case TypeKind::Half: return emit(TYPE_CODE_HALF);
    case TypeKind::Float: return emit(TYPE_CODE_FLOAT);
    case TypeKind::Double: return emit(TYPE_CODE_DOUBLE);
    case TypeKind::Label: return emit(TYPE_CODE_LABEL);
    case TypeKind::Metadata: return emit(TYPE_CODE_METADATA);
    case TypeKind::Integer: return emit(TYPE_CODE_INTEGER, {type.bits});
    case TypeKind::Pointer: return emit(TYPE_CODE_POINTER, {number.of(type.element), type.addressSpace});
    case TypeKind::Array: return emit(TYPE_CODE_ARRAY, {type.count, number.of(type.element)});
    case TypeKind::Vector: return emit(TYPE_CODE_VECTOR, {type.count, number.of(type.element)});
    case TypeKind::Function:
      record.append({0, number.of(type.element)});
      for (const Type *parameter : type.members)
        add(number.of(parameter));
      return emit(TYPE_CODE_FUNCTION);
    case TypeKind::Struct:
      if (!type.name.empty())
        emitText(TYPE_CODE_STRUCT_NAME, type.name, nameAbbreviation);
      add(type.isPacked);
      for (const Type *member : type.members)
        add(number.of(member));
      return emit(type.name.empty() ? TYPE_CODE_STRUCT_ANON
                  : type.isOpaque   ? TYPE_CODE_OPAQUE
                                    : TYPE_CODE_STRUCT_NAMED);
    }
  }

  void writeTypes() {
    stream.EnterSubblock(TYPE_BLOCK_ID_NEW, 4);
    unsigned nameAbbreviation = abbreviateText(TYPE_CODE_STRUCT_NAME);
    emit(TYPE_CODE_NUMENTRY, {number.types.size()});
    for (const Type *type : number.types)
      writeType(*type, nameAbbreviation);
    stream.ExitBlock();
  }

  void writeSymbols() {
    emitText(MODULE_CODE_TRIPLE, TargetTriple);
    emitText(MODULE_CODE_DATALAYOUT, dataLayout(module.native16Bit));
    for (const GlobalVariable *global : module.globals) {
      constexpr uint64_t ExplicitType = 2;
      record.append(
          {number.of(global->type->element),
           uint64_t(global->type->addressSpace) << 2 | ExplicitType | uint64_t(global->isConstantData),
           global->initializer ? number.of(global->initializer) + 1 : 0, uint64_t(global->linkage),
           encodeAlignment(global->alignment), /*section*/ 0});
      if (global->hasUnnamedAddress)
        record.append(
            {/*visibility*/ 0, /*thread-local*/ 0, 1, /*initialised outside*/ 0, /*DLL*/ 0, /*comdat*/ 0});
      emit(MODULE_CODE_GLOBALVAR);
    }
    for (const Function *function : module.functions) {
      bool isDefined = hasBody(*function);
      record.append({number.of(function->signature), /*calling convention*/ 0, !isDefined,
                     uint64_t(isDefined ? function->linkage : Linkage::External), attributeListOf(*function),
                     encodeAlignment(function->alignment)});
      record.append(9, 0); // From the section to the personality function: none applies.
      emit(MODULE_CODE_FUNCTION);
    }
  }

  void addTypeAndNumber(const Value *value) { record.append({number.of(value->type), number.of(value)}); }

  void writeConstant(const Constant &constant) {
    if (constant.isUndef())
      return emit(CST_CODE_UNDEF);
    if (constant.operands.empty() && constant.bits == 0)
      return emit(CST_CODE_NULL);
    if (constant.kind == ValueKind::Integer)
      return emit(CST_CODE_INTEGER, {encodeSigned(constant.signedValue())});
    if (constant.kind == ValueKind::Float)
      return emit(CST_CODE_FLOAT, {constant.bits});
    if (constant.kind == ValueKind::Aggregate) {
      bool isData = isDataSequence(constant);
      for (const Value *element : constant.operands)
        add(isData ? element->as<Constant>()->bits : number.of(element));
      return emit(isData ? CST_CODE_DATA : CST_CODE_AGGREGATE);
    }
    bool cast = isCast(constant.opcode);
    add(cast ? encodeCast(constant.opcode) : number.of(constant.operands[0]->type->element));
    for (const Value *operand : constant.operands)
      addTypeAndNumber(operand);
    emit(cast                        ? CST_CODE_CE_CAST
         : constant.flags & InBounds ? CST_CODE_CE_INBOUNDS_GEP
                                     : CST_CODE_CE_GEP_OLD);
  }

  void writeConstants() {
    if (number.constants.empty())
      return;
    stream.EnterSubblock(CONSTANTS_BLOCK_ID, 2);
    const Type *current = nullptr;
    for (const Constant *constant : number.constants) {
      if (constant->type != current)
        emit(CST_CODE_SETTYPE, {number.of(current = constant->type)});
      writeConstant(*constant);
    }
    stream.ExitBlock();
  }

  void writeDebugNode(const Metadata &node) {
    add(node.isDistinct);
    record.append(node.debugFields.begin(), node.debugFields.end());
    for (auto [index, field] : llvm::enumerate(describeDebugRecord(node.debugCode)->fields))
      if (field.isReference)
        record[index + 1] = number.plusOne(node.operands[index]) - field.isRequired;
    emit(node.debugCode);
  }

  /// It may be a whole source file, so its bytes do not go through `record`.
  void writeString(llvm::StringRef text, unsigned abbreviation) {
    if (text.empty())
      return emit(METADATA_STRING_OLD);
    stream.EmitRecordWithArray(abbreviation, std::array<uint64_t, 1>{METADATA_STRING_OLD}, text);
  }

  void writeMetadata(const Metadata &item, unsigned stringAbbreviation) {
    switch (item.kind) {
    case MetadataKind::String: return writeString(item.string, stringAbbreviation);
    case MetadataKind::Value: addTypeAndNumber(item.value); return emit(METADATA_VALUE);
    case MetadataKind::DebugInfo: return writeDebugNode(item);
    case MetadataKind::Node:
      for (const Metadata *operand : item.operands)
        add(number.plusOne(operand));
      return emit(item.isDistinct ? METADATA_DISTINCT_NODE : METADATA_NODE);
    }
  }

  void writeModuleMetadata() {
    stream.EnterSubblock(METADATA_BLOCK_ID, 3);
    unsigned stringAbbreviation = abbreviateText(METADATA_STRING_OLD);
    unsigned nameAbbreviation = abbreviateText(METADATA_NAME);
    for (const Metadata *item : number.metadata)
      writeMetadata(*item, stringAbbreviation);
    for (const NamedMetadata &entry : module.namedMetadata) {
      emitText(METADATA_NAME, entry.name, nameAbbreviation);
      for (const Metadata *operand : entry.operands)
        add(number.of(operand));
      emit(METADATA_NAMED_NODE);
    }
    stream.ExitBlock();

    stream.EnterSubblock(METADATA_BLOCK_ID, 3);
    unsigned kindAbbreviation = abbreviateText(METADATA_KIND, true);
    for (auto [kind, name] : llvm::enumerate(module.metadataKinds)) {
      add(kind);
      emitText(METADATA_KIND, name, kindAbbreviation);
    }
    stream.ExitBlock();
  }

  void writeName(const Value *value, unsigned abbreviation) {
    if (value->name.empty())
      return;
    add(number.of(value));
    emitText(VST_CODE_ENTRY, value->name, abbreviation);
  }

  void writeSymbolNames() {
    stream.EnterSubblock(VALUE_SYMTAB_BLOCK_ID, 4);
    unsigned abbreviation = abbreviateText(VST_CODE_ENTRY, true);
    for (const GlobalVariable *global : module.globals)
      writeName(global, abbreviation);
    for (const Function *function : module.functions)
      writeName(function, abbreviation);
    stream.ExitBlock();
  }

  void writeLocalNames(const Function &function) {
    stream.EnterSubblock(VALUE_SYMTAB_BLOCK_ID, 4);
    unsigned abbreviation = abbreviateText(VST_CODE_ENTRY, true);
    for (const Argument *argument : function.arguments)
      writeName(argument, abbreviation);
    for (const Block *block : function.blocks) {
      if (!block->name.empty()) {
        add(number.of(block));
        emitText(VST_CODE_BBENTRY, block->name);
      }
      for (const Instruction *instruction : block->instructions)
        if (!instruction->type->isVoid())
          writeName(instruction, abbreviation);
    }
    stream.ExitBlock();
  }

  /// Adds an operand whose type the reader can tell from the instruction.
  void addOperand(const Value *value) {
    const auto *argument = value->as<Argument>();
    add(uint32_t(nextValue -
                 (argument && argument->metadata ? number.of(argument->metadata) : number.of(value))));
  }

  /// Adds an operand, and its type if the reader has not met it yet.
  void addTypedOperand(const Value *value) {
    add(uint32_t(nextValue - number.of(value)));
    if (number.of(value) >= nextValue)
      add(number.of(value->type));
  }

  void writeArithmetic(const Instruction &instruction, unsigned code, uint64_t operation) {
    addTypedOperand(instruction.operands[0]);
    addOperand(instruction.operands[1]);
    add(operation);
    if (uint64_t flags = encodeFlags(instruction.flags))
      add(flags);
    emit(code);
  }

  void writeMemoryInstruction(const Instruction &instruction) {
    llvm::ArrayRef<Value *> operands = instruction.operands;
    uint64_t alignment = encodeAlignment(instruction.alignment),
             isVolatile = (instruction.flags & Volatile) != 0;
    switch (instruction.opcode) {
    case Opcode::Alloca:
      add(number.of(instruction.type->element));
      addTypeAndNumber(operands[0]);
      return emit(FUNC_CODE_INST_ALLOCA, {alignment | ExplicitAllocaType});
    case Opcode::Load:
      addTypedOperand(operands[0]);
      return emit(FUNC_CODE_INST_LOAD, {number.of(instruction.type), alignment, isVolatile});
    case Opcode::Store:
      addTypedOperand(operands[1]);
      addTypedOperand(operands[0]);
      return emit(FUNC_CODE_INST_STORE, {alignment, isVolatile});
    case Opcode::GetElementPtr:
      record.append({(instruction.flags & InBounds) != 0, number.of(operands[0]->type->element)});
      for (const Value *operand : operands)
        addTypedOperand(operand);
      return emit(FUNC_CODE_INST_GEP);
    case Opcode::AtomicRmw:
      addTypedOperand(operands[0]);
      addOperand(operands[1]);
      return emit(FUNC_CODE_INST_ATOMICRMW_OLD,
                  {instruction.immediate, isVolatile, ORDERING_SEQCST, CrossThreadScope});
    case Opcode::CmpXchg:
      addTypedOperand(operands[0]);
      addTypedOperand(operands[1]);
      addOperand(operands[2]);
      return emit(FUNC_CODE_INST_CMPXCHG,
                  {isVolatile, ORDERING_SEQCST, CrossThreadScope, ORDERING_SEQCST, /*weak*/ 0});
    default: llvm_unreachable("not a memory instruction");
    }
  }

  void writeControlInstruction(const Instruction &instruction) {
    llvm::ArrayRef<Value *> operands = instruction.operands;
    switch (instruction.opcode) {
    case Opcode::Call:
      record.append({/*attributes*/ 0,
                     uint64_t(1) << CALL_EXPLICIT_TYPE | ((instruction.flags & TailCall) != 0),
                     number.of(instruction.callee->signature)});
      addTypedOperand(instruction.callee);
      for (const Value *operand : operands)
        addOperand(operand);
      return emit(FUNC_CODE_INST_CALL);
    case Opcode::Phi:
      add(number.of(instruction.type));
      for (auto [value, block] : llvm::zip_equal(operands, instruction.blocks))
        record.append({encodeSigned(int64_t(nextValue) - number.of(value)), number.of(block)});
      return emit(FUNC_CODE_INST_PHI);
    case Opcode::Br:
      for (const Block *block : instruction.blocks)
        add(number.of(block));
      if (!operands.empty())
        addOperand(operands[0]);
      return emit(FUNC_CODE_INST_BR);
    case Opcode::Switch:
      add(number.of(operands[0]->type));
      addOperand(operands[0]);
      add(number.of(instruction.blocks[0]));
      for (size_t i = 1; i < operands.size(); ++i)
        record.append({number.of(operands[i]), number.of(instruction.blocks[i])});
      return emit(FUNC_CODE_INST_SWITCH);
    case Opcode::Ret:
      if (!operands.empty())
        addTypedOperand(operands[0]);
      return emit(FUNC_CODE_INST_RET);
    case Opcode::Unreachable: return emit(FUNC_CODE_INST_UNREACHABLE);
    default: llvm_unreachable("not a control instruction");
    }
  }

  void writeInstruction(const Instruction &instruction) {
    llvm::ArrayRef<Value *> operands = instruction.operands;
    Opcode opcode = instruction.opcode;
    if (opcode >= Opcode::Call)
      return writeControlInstruction(instruction);
    if (opcode >= Opcode::Alloca)
      return writeMemoryInstruction(instruction);
    if (isBinary(opcode))
      return writeArithmetic(instruction, FUNC_CODE_INST_BINOP, encodeBinary(opcode));
    if (opcode == Opcode::ICmp || opcode == Opcode::FCmp)
      return writeArithmetic(instruction, FUNC_CODE_INST_CMP2, instruction.immediate);
    if (opcode == Opcode::Select) {
      addTypedOperand(operands[1]);
      addOperand(operands[2]);
      addTypedOperand(operands[0]);
      return emit(FUNC_CODE_INST_VSELECT);
    }
    addTypedOperand(operands[0]);
    if (isCast(opcode))
      return emit(FUNC_CODE_INST_CAST, {number.of(instruction.type), encodeCast(opcode)});
    if (operands.size() == 3)
      addOperand(operands[1]);
    if (operands.size() > 1)
      addTypedOperand(operands.back());
    record.append(instruction.indices.begin(), instruction.indices.end());
    switch (opcode) {
    case Opcode::ExtractValue: return emit(FUNC_CODE_INST_EXTRACTVAL);
    case Opcode::InsertValue: return emit(FUNC_CODE_INST_INSERTVAL);
    case Opcode::ExtractElement: return emit(FUNC_CODE_INST_EXTRACTELT);
    case Opcode::InsertElement: return emit(FUNC_CODE_INST_INSERTELT);
    default: return emit(FUNC_CODE_INST_SHUFFLEVEC);
    }
  }

  void writeAttachments(const Function &function) {
    stream.EnterSubblock(METADATA_ATTACHMENT_ID, 3);
    uint64_t position = 0;
    for (const Block *block : function.blocks)
      for (const Instruction *instruction : block->instructions) {
        if (instruction->attachments) {
          add(position);
          for (const Attachment *attachment = instruction->attachments; attachment;
               attachment = attachment->next)
            record.append({attachment->kind, number.of(attachment->node)});
          emit(METADATA_ATTACHMENT);
        }
        ++position;
      }
    stream.ExitBlock();
  }

  void writeFunction(const Function &function) {
    number.enterFunction(function);
    nextValue = number.moduleValueCount + function.arguments.size();
    stream.EnterSubblock(FUNCTION_BLOCK_ID, 4);
    emit(FUNC_CODE_DECLAREBLOCKS, {function.blocks.size()});
    if (!number.localMetadata.empty()) {
      stream.EnterSubblock(METADATA_BLOCK_ID, 3);
      for (const Metadata *item : number.localMetadata)
        writeMetadata(*item, 0);
      stream.ExitBlock();
    }
    const DebugLocation *lastLocation = nullptr;
    bool hasAttachments = false;
    bool hasNames =
        llvm::any_of(function.arguments, [](const Argument *argument) { return !argument->name.empty(); });
    for (const Block *block : function.blocks) {
      hasNames |= !block->name.empty();
      for (const Instruction *instruction : block->instructions) {
        writeInstruction(*instruction);
        nextValue += !instruction->type->isVoid();
        hasAttachments |= instruction->attachments != nullptr;
        hasNames |= !instruction->name.empty();
        if (const DebugLocation *at = instruction->location; at && at == std::exchange(lastLocation, at))
          emit(FUNC_CODE_DEBUG_LOC_AGAIN);
        else if (at)
          emit(FUNC_CODE_DEBUG_LOC,
               {at->line, at->column, number.plusOne(at->scope), number.plusOne(at->inlinedAt)});
      }
    }
    if (hasNames)
      writeLocalNames(function);
    if (hasAttachments)
      writeAttachments(function);
    stream.ExitBlock();
  }

  const Module &module;
  Bodies bodies;
  Numbering number;
  llvm::SmallVector<char, 8192> buffer;
  llvm::BitstreamWriter stream{buffer};
  llvm::SmallVector<uint64_t, 64> record;
  llvm::SmallVector<llvm::ArrayRef<Attribute>, 8> attributeLists;
  uint32_t nextValue = 0;
};

} // namespace

std::string writeBitcode(const Module &module, Bodies bodies) { return Writer(module, bodies).write(); }

} // namespace hlslc::dxil
