#include "backends/spirv/write/instruction_printer.h"

#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

/// Whether NoContraction applies to it.
static bool isFloatArithmetic(const Value *value) {
  return value->is(Op::Target) && value->type->isFloat() &&
         ((value->imm >= spv::OpFNegate && value->imm <= spv::OpDot) ||
          value->imm == GlslOpcode + GLSLstd450Fma);
}

void InstructionPrinter::openScope() {
  scopes.push_back(isScopeOpen.size());
  isScopeOpen.push_back(true);
}

void InstructionPrinter::closeScope() { isScopeOpen[scopes.pop_back_val()] = false; }

void InstructionPrinter::beginBlock(Id label) {
  code.add(spv::OpLabel, {label});
  lastLine = {};
  if (tables.debug)
    tables.debug->beginBlock();
}

void InstructionPrinter::markVariables(const Value *instruction) {
  if (tables.debug)
    tables.debug->printRecords(code, tables.compilation.module.debug.before(*instruction));
}

void InstructionPrinter::markLine(SourceLoc loc) {
  if (tables.debug)
    return tables.debug->markPlace(code, loc);
  const Compilation &compilation = tables.compilation;
  loc.scope = 0;
  if (!compilation.options.debugLines || !loc.isKnown() || loc == lastLine ||
      loc.file >= compilation.module.files.size())
    return;
  lastLine = loc;
  code.add(spv::OpLine, {writer.string(compilation.module.files[loc.file].name), loc.line, loc.column});
}

Id InstructionPrinter::emit(uint32_t opcode, Id type, Words operands) {
  Id id = writer.newId();
  if (opcode < GlslOpcode)
    code.add(spv::Op(opcode), {type, id}, operands);
  else
    code.add(spv::OpExtInst, {type, id, writer.instructionSet("GLSL.std.450"), opcode - GlslOpcode},
             operands);
  return id;
}

Id InstructionPrinter::emitOnce(uint32_t opcode, Id type, Words operands, uint32_t variant) {
  Numbered &entry = numbered.at({opcode, type, variant}, operands);
  if (!entry.id || !isScopeOpen[entry.scope])
    entry = {emit(opcode, type, operands), scopes.back()};
  return entry.id;
}

void InstructionPrinter::decorateResult(const Value *value, Id id) {
  if (isRelaxed(value->type))
    writer.decorate(id, spv::DecorationRelaxedPrecision);
  if (value->has(FlagNonUniform))
    markNonUniform(id);
  if (value->has(FlagPrecise) && isFloatArithmetic(value))
    writer.decorate(id, spv::DecorationNoContraction);
}

InstructionPrinter::Chain InstructionPrinter::descriptorChain(Value *subject) {
  const DescriptorVariable &described = *tables.compilation.descriptors.variableOf.lookup(subject);
  Variable variable = tables.variables.descriptor(described);
  uses.variables.insert({variable.id, variable.storage});
  Chain chain{{variable.id, variable.storage}, {}, variable.type};
  if (!described.arrayLength)
    return chain;
  Value *handle = isHandle(subject) ? subject : subject->operand(0);
  chain.indices.push_back(operand(handle->operands.back()));
  chain.base.isNonUniform = handle->has(FlagNonUniform);
  // Vulkan asks for this only on the pointer, but some drivers look for it here.
  if (chain.base.isNonUniform)
    markNonUniform(chain.indices.back());
  return chain;
}

InstructionPrinter::Chain InstructionPrinter::rootChain(Value *root) {
  if (const Global *global = root->asGlobal()) {
    Variable variable = tables.variables.memory(*global);
    uses.variables.insert({variable.id, variable.storage});
    return {{variable.id, variable.storage}};
  }
  if (isTargetOp(root, OpBufferView) || isTargetOp(root, OpCounterView))
    return descriptorChain(root);
  if (root->is(Op::NodeRecordRef))
    return recordChain(root);
  if (!root->is(Op::TexelRef))
    return {{tables.valueIds[root->id], root->type->space == Space::Device
                                            ? spv::StorageClassPhysicalStorageBuffer
                                            : spv::StorageClassFunction}};
  Pointer texel = resolve(descriptorChain(root->operand(0)));
  texel.storage = spv::StorageClassImage;
  texel.id =
      emitOnce(spv::OpImageTexelPointer, writer.pointerType(texel.storage, types.value(root->type->element)),
               {texel.id, operand(root->operand(1)), writer.uintConstant(0)});
  if (texel.isNonUniform)
    markNonUniform(texel.id);
  return {texel};
}

InstructionPrinter::Pointer InstructionPrinter::resolve(const Chain &chain) {
  Pointer result = chain.base;
  if (chain.indices.empty())
    return result;
  WordList operands{result.id};
  operands.append(chain.indices);
  result.id = emitOnce(spv::OpAccessChain, writer.pointerType(result.storage, chain.pointee), operands,
                       result.isNonUniform);
  if (result.isNonUniform)
    markNonUniform(result.id);
  return result;
}

InstructionPrinter::Pointer InstructionPrinter::pointer(Value *ref) {
  Chain chain = rootChain(rootOf(ref));
  Values path = accessPath(ref);
  for (Value *step : path) {
    const Type *whole = step->operand(0)->type->element;
    if (step->is(Op::Member))
      chain.indices.push_back(writer.uintConstant(step->imm));
    else if (!whole->isMatrix() || whole->rows() > 1)
      chain.indices.push_back(operand(step->operand(1)));
  }
  if (!path.empty())
    chain.pointee = types.laidOut(ref->type->element, ref->type->layout);
  return resolve(chain);
}

Id InstructionPrinter::loadDescriptor(Value *handle) {
  Chain chain = descriptorChain(handle);
  Id id = emitOnce(spv::OpLoad, chain.pointee, {resolve(chain).id});
  if (chain.base.isNonUniform)
    markNonUniform(id);
  return id;
}

Id InstructionPrinter::operand(Value *value) {
  if (value->type->isRef())
    return pointer(value).id;
  if (isHandle(value))
    return loadDescriptor(value);
  if (value->isConstant() || value->is(Op::Undef))
    return types.constant(value);
  return tables.valueIds[value->id];
}

void InstructionPrinter::appendOperands(WordList &words, const Value *instruction, uint64_t literals) {
  for (auto [index, value] : llvm::enumerate(instruction->operands)) {
    if (index < 64 && (literals >> index & 1) && value->isConstant())
      TypeTable::appendLiteral(words, value);
    else
      words.push_back(operand(value));
  }
}

void InstructionPrinter::printVariable(Value *variable) {
  const Type *type = variable->is(Op::Var) ? variable->type->element : variable->type;
  Id id = writer.newId();
  locals.add(spv::OpVariable, {writer.pointerType(spv::StorageClassFunction, types.value(type)), id,
                               spv::StorageClassFunction});
  if (variable->is(Op::Var) && variable->text)
    writer.name(id, variable->text);
  if (isRelaxed(type))
    writer.decorate(id, spv::DecorationRelaxedPrecision);
  define(variable, id);
}

void InstructionPrinter::printLoad(Value *load) {
  Value *ref = load->operand(0);
  if (ref->type->space == Space::SpecConstant)
    return define(load, types.constant(ref));
  Id from = pointer(ref).id;
  Id type = types.value(load->type);
  Id id = isInvariantLoad(tables.compilation.module, load) ? emitOnce(spv::OpLoad, type, {from})
                                                           : emit(spv::OpLoad, type, {from});
  decorateResult(load, id);
  define(load, id);
}

void InstructionPrinter::printStore(Value *store) {
  code.add(spv::OpStore, {pointer(store->operand(0)).id, operand(store->operand(1))});
}

void InstructionPrinter::printTargetOp(Value *instruction) {
  uint32_t opcode = instruction->imm;
  if (opcode == OpBufferView || opcode == OpCounterView)
    return;
  if (opcode == spv::OpCopyObject)
    return define(instruction, operand(instruction->operand(0)));
  WordList operands;
  appendOperands(operands, instruction, instruction->bits);
  if (instruction->type->isVoid())
    return code.add(spv::Op(opcode), operands);
  Id type = types.value(instruction->type);
  bool isRepeatable = instruction->effect() == Effect::Pure || instruction->effect() == Effect::Address;
  Id id = isRepeatable
              ? emitOnce(opcode, type, operands, instruction->flags * 2 + isRelaxed(instruction->type))
              : emit(opcode, type, operands);
  decorateResult(instruction, id);
  define(instruction, id);
}

void InstructionPrinter::printInlineSpirv(Value *instruction) {
  const SpirvInstruction &spelled = *instruction->spirv;
  WordList operands;
  if (!spelled.extendedSet.empty())
    operands = {writer.instructionSet(spelled.extendedSet), spelled.opcode};
  // HLSL cannot pass a type, so this instruction is given a value of the type that it asks about.
  if (operands.empty() && spelled.opcode == OpCooperativeMatrixLength && instruction->operands.size() == 1)
    operands.push_back(types.value(instruction->operand(0)->type));
  else
    appendOperands(operands, instruction, spelled.literalOperands);
  auto opcode = spelled.extendedSet.empty() ? spv::Op(spelled.opcode & spv::OpCodeMask) : spv::OpExtInst;
  if (instruction->type->isVoid() && opcode != spv::OpExtInst)
    return code.add(opcode, operands);
  Id type = types.value(instruction->type);
  bool declaresConstant = opcode >= spv::OpConstantTrue && opcode <= spv::OpSpecConstantOp;
  Id id = declaresConstant ? writer.newId() : emit(opcode, type, operands);
  if (declaresConstant)
    writer.globals.add(opcode, {type, id}, operands);
  types.decorate(id, spelled.decorations);
  define(instruction, id);
}

void InstructionPrinter::print(Value *instruction) {
  if (instruction->loc.isKnown())
    types.loc = instruction->loc;
  switch (instruction->op) {
  case Op::Member:
  case Op::Element:
  case Op::TexelRef:
  case Op::Handle:
  case Op::HeapHandle: return;
  case Op::Var:
  case Op::RayQueryCreate: return printVariable(instruction);
  default: markLine(instruction->loc);
  }
  if (instruction->family() == OpFamily::Node)
    return printNodeOp(instruction);
  WordList operands;
  switch (instruction->op) {
  case Op::Load: return printLoad(instruction);
  case Op::Store: return printStore(instruction);
  case Op::DebugStep: emit(spv::OpCopyObject, writer.uintType(), {writer.uintConstant(0)}); return;
  case Op::Target: return printTargetOp(instruction);
  case Op::Spirv: return printInlineSpirv(instruction);
  case Op::Call:
    uses.callees.push_back(instruction->callee);
    operands.push_back(tables.functionId(*instruction->callee));
    appendOperands(operands, instruction, 0);
    return define(instruction, emit(spv::OpFunctionCall, types.value(instruction->type), operands));
  case Op::Printf: {
    constexpr uint32_t DebugPrintf = 1;
    operands = {writer.instructionSet("NonSemantic.DebugPrintf"), DebugPrintf,
                writer.string(instruction->text ? instruction->text : "")};
    appendOperands(operands, instruction, 0);
    return define(instruction, emit(spv::OpExtInst, types.value(instruction->type), operands));
  }
  default:
    tables.compilation.refuse(instruction, fmt::format("SPIR-V has no form of the operation '{}'",
                                                       opInfo(instruction->op).name.str()));
  }
}

} // namespace hlslc::spirv
