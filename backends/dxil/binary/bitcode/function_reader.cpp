// Reads the body of a function.
#include "backends/dxil/binary/bitcode/bitcode_reader.h"
#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

#include <cstring>

namespace hlslc::dxil {

using namespace llvm::bitc;

namespace {

const Type *scalarOf(const Type *type) { return type->kind == TypeKind::Vector ? type->element : type; }

std::optional<Opcode> decodeBinary(uint64_t field, bool isFloat) {
  if (!isFloat)
    return field <= BINOP_XOR ? std::optional(Opcode(field)) : std::nullopt;
  switch (field) {
  case BINOP_ADD: return Opcode::FAdd;
  case BINOP_SUB: return Opcode::FSub;
  case BINOP_MUL: return Opcode::FMul;
  case BINOP_SDIV: return Opcode::FDiv;
  case BINOP_SREM: return Opcode::FRem;
  default: return std::nullopt;
  }
}

uint16_t decodeFlags(uint64_t field, Opcode opcode, bool isFloat) {
  if (isFloat)
    return field & FastMath ? FastMath : field & 31;
  if (opcode == Opcode::UDiv || opcode == Opcode::SDiv || opcode == Opcode::LShr || opcode == Opcode::AShr)
    return field & 1 ? Exact : 0;
  return (field & 1 ? NoUnsignedWrap : 0) | (field & 2 ? NoSignedWrap : 0);
}

} // namespace

Value *BitcodeReader::valueAt(uint64_t number, Type *expected) {
  if (check(number < values.size() && values[number]->type == expected,
            "an operand is missing, or has the wrong type"))
    return values[number];
  return module.undef(expected);
}

// Each of the next three also appends the value to `operands`.

Value *BitcodeReader::operand(Type *expected) {
  auto number = uint32_t(values.size() - field());
  if (expected == module.metadataType) {
    Argument *wrapper = module.createArgument(expected);
    wrapper->metadata = metadataAt(number);
    return operands.emplace_back(wrapper);
  }
  if (number < values.size())
    return operands.emplace_back(valueAt(number, expected));
  forwardUses.push_back({number, expected, nullptr, operands.size()});
  return operands.emplace_back(module.undef(expected));
}

Value *BitcodeReader::typedOperand() {
  auto number = uint32_t(values.size() - field());
  if (number < values.size())
    return operands.emplace_back(values[number]);
  Type *expected = type();
  forwardUses.push_back({number, expected, nullptr, operands.size()});
  return operands.emplace_back(module.undef(expected));
}

Value *BitcodeReader::pointerOperand() {
  Value *pointer = typedOperand();
  return check(pointer->type->isPointer(), "an address is no pointer")
             ? pointer
             : module.undef(module.pointerType(module.i32));
}

Block *BitcodeReader::block() {
  uint64_t number = field();
  return function->blocks[check(number < function->blocks.size(), "a branch leads to no block") ? number : 0];
}

Instruction *BitcodeReader::make(Opcode opcode, Type *resultType) {
  Instruction *instruction = module.createInstruction(opcode, resultType, operands);
  // The records of these two hold first what the instruction holds last.
  bool isRotated = opcode == Opcode::Select || opcode == Opcode::Store;
  if (isRotated)
    std::rotate(instruction->operands.begin(), instruction->operands.end() - 1, instruction->operands.end());
  for (; placedForwardUses < forwardUses.size(); ++placedForwardUses) {
    ForwardUse &use = forwardUses[placedForwardUses];
    use.slot = &instruction->operands[(use.operand + isRotated) % operands.size()];
  }
  return instruction;
}

Instruction *BitcodeReader::readArithmetic(unsigned code) {
  Type *operandType = typedOperand()->type;
  if (code == FUNC_CODE_INST_CAST) {
    Type *resultType = type();
    uint64_t cast = field();
    check(cast <= CAST_ADDRSPACECAST, "a cast is unknown");
    return make(Opcode(uint64_t(Opcode::Trunc) + cast % (CAST_ADDRSPACECAST + 1)), resultType);
  }
  operand(operandType);
  if (code == FUNC_CODE_INST_VSELECT) {
    check(scalarOf(typedOperand()->type) == module.i1, "a condition is not an i1");
    return make(Opcode::Select, operandType);
  }
  bool isFloat = scalarOf(operandType)->isFloat();
  uint64_t operation = field();
  Instruction *instruction = nullptr;
  if (code == FUNC_CODE_INST_BINOP) {
    std::optional<Opcode> opcode = decodeBinary(operation, isFloat);
    check(opcode && scalarOf(operandType)->bits, "an arithmetic operation is unknown");
    instruction = make(opcode.value_or(Opcode::Add), operandType);
  } else {
    check(isFloat ? operation <= uint64_t(Predicate::True)
                  : operation >= uint64_t(Predicate::Eq) && operation <= uint64_t(Predicate::SignedLe),
          "a comparison is unknown");
    instruction = make(
        isFloat ? Opcode::FCmp : Opcode::ICmp,
        operandType->kind == TypeKind::Vector ? module.vectorType(module.i1, operandType->count) : module.i1);
    instruction->immediate = operation;
  }
  instruction->flags = decodeFlags(optionalField(), instruction->opcode, isFloat);
  return instruction;
}

Instruction *BitcodeReader::readAggregateInstruction(unsigned code) {
  Type *whole = typedOperand()->type;
  if (code == FUNC_CODE_INST_EXTRACTVAL || code == FUNC_CODE_INST_INSERTVAL) {
    Value *inserted = code == FUNC_CODE_INST_INSERTVAL ? typedOperand() : nullptr;
    llvm::SmallVector<uint32_t, 4> indices;
    Type *part = whole;
    do {
      uint64_t index = field();
      if (!check(index < (part->isStruct() ? part->members.size() : part->count),
                 "an index lies outside its aggregate"))
        return nullptr;
      part = part->isStruct() ? part->members[index] : part->element;
      indices.push_back(index);
    } while (!atEnd());
    check(!inserted || inserted->type == part, "an inserted value has the wrong type");
    Instruction *instruction = inserted ? make(Opcode::InsertValue, whole) : make(Opcode::ExtractValue, part);
    instruction->indices = module.save<uint32_t>(indices);
    return instruction;
  }
  if (!check(whole->kind == TypeKind::Vector, "a vector instruction has no vector"))
    return nullptr;
  if (code != FUNC_CODE_INST_EXTRACTELT)
    operand(code == FUNC_CODE_INST_INSERTELT ? whole->element : whole);
  Type *selector = typedOperand()->type;
  if (code == FUNC_CODE_INST_SHUFFLEVEC)
    return make(Opcode::ShuffleVector, module.vectorType(whole->element, selector->count));
  return code == FUNC_CODE_INST_INSERTELT ? make(Opcode::InsertElement, whole)
                                          : make(Opcode::ExtractElement, whole->element);
}

Instruction *BitcodeReader::readMemoryInstruction(unsigned code) {
  if (code == FUNC_CODE_INST_ALLOCA) {
    Type *allocated = type();
    Type *countType = type();
    operands.push_back(valueAt(field(), countType));
    Instruction *instruction = make(Opcode::Alloca, module.pointerType(allocated));
    instruction->alignment = alignment(field() & 31);
    return instruction;
  }
  if (code == FUNC_CODE_INST_GEP) {
    bool isInBounds = field() != 0;
    type();
    while (!atEnd() && firstFault.empty())
      typedOperand();
    Type *resultType = elementPointerType(module, operands);
    if (!check(resultType, "an address does not fit its type"))
      return nullptr;
    Instruction *instruction = make(Opcode::GetElementPtr, resultType);
    instruction->flags = isInBounds ? InBounds : 0;
    return instruction;
  }
  Type *pointee = pointerOperand()->type->element;
  Instruction *instruction = nullptr;
  if (code == FUNC_CODE_INST_LOAD || code == FUNC_CODE_INST_STORE) {
    bool isLoad = code == FUNC_CODE_INST_LOAD;
    check((isLoad ? type() : typedOperand()->type) == pointee, "a load or a store has the wrong type");
    instruction = isLoad ? make(Opcode::Load, pointee) : make(Opcode::Store, module.voidType);
    instruction->alignment = alignment(field());
  } else if (code == FUNC_CODE_INST_CMPXCHG) {
    check(typedOperand()->type == pointee && pointee->isInteger(), "an atomic exchange has the wrong type");
    operand(pointee);
    instruction = make(Opcode::CmpXchg, module.literalStructType({pointee, module.i1}));
  } else {
    operand(pointee);
    instruction = make(Opcode::AtomicRmw, pointee);
    instruction->immediate = field();
    check(instruction->immediate <= uint32_t(RmwOp::UMin), "an atomic operation is unknown");
  }
  instruction->flags = field() ? Volatile : 0;
  return instruction;
}

/// Analyses index the arguments of a known operation without checking.
void BitcodeReader::checkOperation(const Instruction &call) {
  if (!check(!call.operands.empty() && call.operands[0]->kind == ValueKind::Integer &&
                 call.operands[0]->type == module.i32,
             "an operation's number is not a constant"))
    return;
  if (const OpInfo *info = findOpInfo(call.operands[0]->as<Constant>()->bits))
    check(call.operands.size() == std::strlen(info->signature) - 1 &&
              call.type->isVoid() == (info->signature[0] == 'v'),
          "an operation has the wrong arguments");
  check(!llvm::is_contained(call.callee->signature->members, module.metadataType),
        "an operation takes metadata");
}

Instruction *BitcodeReader::readCall() {
  field(); // The call's attributes repeat the function's.
  uint64_t convention = field();
  if (convention >> CALL_EXPLICIT_TYPE & 1)
    type();
  auto *callee = typedOperand()->as<Function>();
  operands.clear();
  if (!check(callee, "a call is indirect"))
    return nullptr;
  for (Type *parameter : callee->signature->members)
    operand(parameter);
  Instruction *call = make(Opcode::Call, callee->signature->element);
  call->callee = callee;
  call->flags = convention & 1 ? TailCall : 0;
  if (callee->isOperation)
    checkOperation(*call);
  return call;
}

Instruction *BitcodeReader::readControlInstruction(unsigned code) {
  llvm::SmallVector<Block *, 4> blocks;
  Opcode opcode = Opcode::Unreachable;
  Type *resultType = module.voidType;
  if (code == FUNC_CODE_INST_RET) {
    opcode = Opcode::Ret;
    check((atEnd() ? module.voidType : typedOperand()->type) == function->signature->element,
          "a function returns the wrong type");
  } else if (code == FUNC_CODE_INST_BR) {
    opcode = Opcode::Br;
    blocks.push_back(block());
    if (!atEnd()) {
      blocks.push_back(block());
      operand(module.i1);
    }
  } else if (code == FUNC_CODE_INST_SWITCH) {
    opcode = Opcode::Switch;
    Type *selector = type();
    if (check(selector->isInteger(), "a switch is not on an integer"))
      operand(selector);
    blocks.push_back(block());
    while (!atEnd() && firstFault.empty()) {
      check(operands.emplace_back(valueAt(field(), selector))->kind == ValueKind::Integer,
            "a case is not a constant");
      blocks.push_back(block());
    }
  } else if (code == FUNC_CODE_INST_PHI) {
    opcode = Opcode::Phi;
    resultType = type();
    check(resultType != module.metadataType, "a phi has no proper type");
    while (!atEnd() && firstFault.empty()) {
      uint64_t &distance = record[position];
      distance = distance & 1 ? -(distance >> 1) : distance >> 1;
      operand(resultType);
      blocks.push_back(block());
    }
  }
  Instruction *instruction = make(opcode, resultType);
  instruction->blocks = module.save<Block *>(blocks);
  return instruction;
}

Instruction *BitcodeReader::readInstruction(unsigned code) {
  switch (code) {
  case FUNC_CODE_INST_BINOP:
  case FUNC_CODE_INST_CAST:
  case FUNC_CODE_INST_CMP2:
  case FUNC_CODE_INST_VSELECT: return readArithmetic(code);
  case FUNC_CODE_INST_EXTRACTVAL:
  case FUNC_CODE_INST_INSERTVAL:
  case FUNC_CODE_INST_EXTRACTELT:
  case FUNC_CODE_INST_INSERTELT:
  case FUNC_CODE_INST_SHUFFLEVEC: return readAggregateInstruction(code);
  case FUNC_CODE_INST_ALLOCA:
  case FUNC_CODE_INST_GEP:
  case FUNC_CODE_INST_LOAD:
  case FUNC_CODE_INST_STORE:
  case FUNC_CODE_INST_CMPXCHG:
  case FUNC_CODE_INST_ATOMICRMW_OLD: return readMemoryInstruction(code);
  case FUNC_CODE_INST_RET:
  case FUNC_CODE_INST_BR:
  case FUNC_CODE_INST_SWITCH:
  case FUNC_CODE_INST_PHI:
  case FUNC_CODE_INST_UNREACHABLE: return readControlInstruction(code);
  case FUNC_CODE_INST_CALL: return readCall();
  default: check(false, "an instruction is of a kind that DXIL does not have"); return nullptr;
  }
}

void BitcodeReader::readFunctionRecord(unsigned code) {
  if (code == FUNC_CODE_DECLAREBLOCKS) {
    // A block's terminator takes more than a byte, which bounds what is allocated here.
    uint64_t count = field(), bytesLeft = cursor.SizeInBytes() - cursor.getCurrentByteNo();
    if (check(function->blocks.empty() && count <= bytesLeft,
              "a function has more blocks than the file has room for"))
      while (count--)
        function->blocks.push_back(module.createBlock());
    return;
  }
  if (code == FUNC_CODE_DEBUG_LOC || code == FUNC_CODE_DEBUG_LOC_AGAIN) {
    auto optionalNode = [&](uint64_t plusOne) { return plusOne ? nodeAt(plusOne - 1) : nullptr; };
    if (code == FUNC_CODE_DEBUG_LOC)
      lastLocation = module.save(
          DebugLocation{uint32_t(field()), uint32_t(field()), optionalNode(field()), optionalNode(field())});
    if (check(!instructions.empty(), "a location belongs to no instruction"))
      instructions.back()->location = lastLocation;
    return;
  }
  if (!check(currentBlock < function->blocks.size(), "an instruction is in no block"))
    return;
  operands.clear();
  Instruction *instruction = readInstruction(code);
  if (!firstFault.empty())
    return;
  function->blocks[currentBlock]->instructions.push_back(instruction);
  instructions.push_back(instruction);
  currentBlock += isTerminator(instruction->opcode);
  if (!instruction->type->isVoid())
    values.push_back(instruction);
}

void BitcodeReader::readAttachments() {
  if (record.size() % 2 == 0) // They belong to the function, where DXIL has no use for them.
    return;
  uint64_t index = field();
  while (!atEnd()) {
    auto kind = metadataKinds.find(field());
    Metadata *node = nodeAt(field());
    if (!check(index < instructions.size() && kind != metadataKinds.end(),
               "metadata is attached to no instruction"))
      return;
    module.attach(instructions[index], kind->second, node);
  }
}

void BitcodeReader::readFunction() {
  if (!check(bodiesRead < functionsWithBodies.size(), "a body belongs to no function"))
    return;
  function = functionsWithBodies[bodiesRead++];
  size_t moduleValueCount = values.size(), moduleMetadataCount = metadata.size();
  llvm::append_range(values, function->arguments);
  readBlock(
      FUNCTION_BLOCK_ID, [&](unsigned code) { readFunctionRecord(code); },
      [&](unsigned id) {
        if (id == METADATA_ATTACHMENT_ID) {
          readBlock(id, [&](unsigned) { readAttachments(); });
          return true;
        }
        return (id == CONSTANTS_BLOCK_ID || id == METADATA_BLOCK_ID || id == VALUE_SYMTAB_BLOCK_ID) &&
               readModuleBlock(id);
      });
  if (check(currentBlock > 0 && currentBlock == function->blocks.size(), "a block has no terminator"))
    for (const ForwardUse &use : forwardUses)
      *use.slot = valueAt(use.number, use.type);
  values.resize(moduleValueCount);
  metadata.resize(moduleMetadataCount);
  instructions.clear();
  forwardUses.clear();
  placedForwardUses = currentBlock = 0;
  function = nullptr;
}

} // namespace hlslc::dxil
