#include "backends/spirv/write/debug_printer.h"

#include "backends/spirv/target_ops.h"
#include "backends/spirv/write/instruction_printer.h"
#include "ir/core/debug_records.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace hlslc::spirv {

using namespace ir;

#define DEBUG_NAME(Name) NonSemanticShaderDebugInfo100##Name

std::string commandLineOf(const Module &module) {
  std::vector<std::string> words =
      module.debug.commandLine.empty() ? module.options.targetOptions : module.debug.commandLine;
  if (module.options.stage != Stage::Library && !llvm::is_contained(words, "-E"))
    words.insert(words.begin(), {"-E", module.entryPoints.front().name});
  std::string line;
  llvm::raw_string_ostream stream(line);
  stream << "-spirv";
  for (const std::string &word : words)
    if (word != "-spirv")
      llvm::sys::printArg(stream << ' ', word, false);
  return splitForInstructions(line).front();
}

DebugPrinter::DebugPrinter(ModuleTables &tables)
    : tables(tables), writer(tables.writer), debug(tables.compilation.module.debug),
      types(tables.compilation, writer), emptyExpression(types.declare(DEBUG_NAME(DebugExpression), {})),
      blocks(debug.blocks.size()), variables(debug.variables.size()) {
  tables.compilation.features.requireExtension("SPV_KHR_non_semantic_info", "-fspv-debug=vulkan", {},
                                               Version::V1_6);
  Module &module = tables.compilation.module;
  settleRecords(module);
  if (module.options.stage != Stage::Library)
    for (const Function *function : module.functions)
      noteGlobals(*function);
}

void DebugPrinter::noteGlobals(const Function &function) {
  forEachInstruction(function.body, [&](const Value *instruction) {
    for (const Value *operand : instruction->operands)
      if (operand->is(Op::Global))
        listed.insert(operand);
  });
}

Id DebugPrinter::block(DebugId id) {
  Id &own = blocks[id - 1];
  const DebugBlock &described = debug.block(id);
  if (own)
    return own;
  if (described.parent) {
    WordList operands = types.place(described.loc);
    operands.push_back(block(described.parent));
    return own = types.declare(DEBUG_NAME(DebugLexicalBlock), operands);
  }
  const Id isPublic = types.number(DEBUG_NAME(FlagIsPublic));
  WordList signature{isPublic,
                     described.result ? types.type(described.result) : writer.type(spv::OpTypeVoid)};
  for (DebugId parameter : described.parameters)
    signature.push_back(types.type(parameter));
  WordList operands{writer.string(described.name), types.declare(DEBUG_NAME(DebugTypeFunction), signature)};
  operands.append(types.place(described.loc));
  operands.append({types.unit(), writer.string(""), isPublic, types.number(described.bodyLine)});
  return own = types.declare(DEBUG_NAME(DebugFunction), operands);
}

Id DebugPrinter::inlinedAt(SourceLoc call) {
  const std::pair<uint64_t, uint64_t> key{call.scope, uint64_t{call.line} << 16 | call.column};
  if (Id id = calls.lookup(key))
    return id;
  const DebugScope &caller = debug.scope(call.scope);
  WordList operands{types.number(call.line), block(caller.block)};
  if (caller.inlinedAt.scope)
    operands.push_back(inlinedAt(caller.inlinedAt));
  return calls[key] = types.declare(DEBUG_NAME(DebugInlinedAt), operands);
}

Id DebugPrinter::variable(DebugId id) {
  Id &own = variables[id - 1];
  if (own)
    return own;
  const DebugVariable &described = debug.variable(id);
  WordList operands{writer.string(described.name), types.type(described.type)};
  operands.append(types.place(described.loc));
  // A static that has become the entry point's own.
  operands.append({block(described.block ? described.block : debug.scope(functionScope).block),
                   types.number(DEBUG_NAME(FlagIsLocal))});
  if (described.parameter)
    operands.push_back(types.number(described.parameter));
  return own = types.declare(DEBUG_NAME(DebugLocalVariable), operands);
}

void DebugPrinter::beginFunction(Section &code, const Function &function) {
  beginBlock();
  functionScope = function.loc.scope;
  if (!functionScope)
    return;
  if (tables.compilation.module.options.stage == Stage::Library) {
    listed.clear();
    noteGlobals(function);
  }
  known.clear();
  mentioned.clear();
  forEachInstruction(function.body, [&](const Value *instruction) {
    for (const DebugRecord &record : debug.before(*instruction)) {
      if (record.value)
        known.insert(record.instance());
      if (!debug.variable(record.variable).block)
        variables[record.variable - 1] = 0;
    }
  });
  enterScope(code, functionScope);
  types.add(code, DEBUG_NAME(DebugFunctionDefinition),
            {block(debug.scope(functionScope).block), tables.functionId(function)});
}

void DebugPrinter::enterScope(Section &code, DebugId scope) {
  if (std::exchange(current.scope, scope) == scope)
    return;
  const DebugScope &described = debug.scope(scope);
  WordList operands{block(described.block)};
  if (described.inlinedAt.scope)
    operands.push_back(inlinedAt(described.inlinedAt));
  types.add(code, DEBUG_NAME(DebugScope), operands);
}

void DebugPrinter::markPlace(Section &code, SourceLoc loc) {
  if (!functionScope)
    return;
  if (loc.scope || !current.scope)
    enterScope(code, loc.scope ? loc.scope : functionScope);
  loc.scope = current.scope;
  if (!loc.isKnown() || std::exchange(current, loc) == loc)
    return;
  const Id line = types.number(loc.line), column = types.number(loc.column);
  types.add(code, DEBUG_NAME(DebugLine), {types.sourceOf(loc), line, line, column, column});
}

Id DebugPrinter::declarationOf(const Global &global) {
  if (global.space() != Space::Resource)
    return tables.variables.findDeclared(&global);
  for (const DescriptorVariable &described : tables.compilation.descriptors.variables)
    if (described.name == global.name)
      if (Id id = tables.variables.findDeclared(&described))
        return id;
  return 0;
}

Id DebugPrinter::idOf(const DebugRecord &record, const Type *part) {
  Value *value = record.value;
  if (!value || record.sourceLeaf != 0 ||
      (record.isInMemory() ? value->type->element : value->type)->leafCount != part->leafCount)
    return 0;
  if (const Global *global = value->asGlobal())
    return declarationOf(*global);
  if (!value->isConstant())
    return tables.valueIds[value->id];
  if (value->type->hasLongVectors)
    return 0;
  // Any other would bring in a capability.
  for (uint64_t leaf = 0; leaf < (value->type->isNumeric() ? 1 : value->type->leafCount); ++leaf)
    if (const Type *scalar = leafType(value->type, leaf); !scalar->isBool() && bitWidth(scalar->scalar) != 32)
      return 0;
  return tables.types.constant(value);
}

void DebugPrinter::printRecord(Section &code, DebugRecord record) {
  if (record.value && isHandle(record.value)) {
    const Value *handle = record.value;
    record.value = handle->is(Op::Handle) && handle->operand(1)->isNone() ? handle->operand(0) : nullptr;
  }
  if (record.value && record.value->is(Op::Global) && !listed.contains(record.value))
    record.value = nullptr;
  // A variable that never has a value is mentioned once, so that it is listed.
  if (!mentioned.insert(record.instance()).second && !known.contains(record.instance()))
    return;
  const Type *whole = debug.typeOf(record);
  auto parts = partsCovering(whole, record.firstLeaf, record.leafCount);
  if (parts.empty())
    parts.push_back({whole});
  for (const TypePart &part : parts) {
    const Id id = idOf(partOf(record, part.firstLeaf, part.type->leafCount), part.type);
    // RenderDoc files it under the current scope.
    enterScope(code, record.scope);
    WordList operands{variable(record.variable), id ? id : writer.constant(spv::OpUndef, writer.uintType()),
                      emptyExpression};
    const Type *outer = whole;
    for (uint32_t index : part.path) {
      if (!outer->isMatrix() || outer->rows() > 1)
        operands.push_back(types.number(index));
      outer = outer->part(index);
    }
    // One element is all of an array of one, and has as many leaves.
    for (const Type *given = id && !record.isInMemory() ? record.value->type : outer;
         outer != given && outer->isAggregate() && outer->count == 1; outer = outer->part(0))
      operands.push_back(types.number(0));
    types.add(code, id && record.isInMemory() ? DEBUG_NAME(DebugDeclare) : DEBUG_NAME(DebugValue), operands);
  }
}

void DebugPrinter::printRecords(Section &code, llvm::ArrayRef<DebugRecord> records) {
  for (const DebugRecord &record : functionScope ? records : llvm::ArrayRef<DebugRecord>())
    printRecord(code, record);
}

void DebugPrinter::printGlobal(const DebugRecord &record) {
  const DebugVariable &described = debug.variable(record.variable);
  const Id id = record.leafCount == debug.typeOf(record)->leafCount ? idOf(record, debug.typeOf(record)) : 0;
  if (!id)
    return;
  WordList operands{writer.string(described.name), types.type(described.type)};
  operands.append(types.place(described.loc));
  operands.append(
      {types.unit(), writer.string(described.name), id, types.number(DEBUG_NAME(FlagIsDefinition))});
  types.declare(DEBUG_NAME(DebugGlobalVariable), operands);
}

void DebugPrinter::finish() {
  for (const DebugRecord &record : debug.globals)
    printGlobal(record);
  const Module &module = tables.compilation.module;
  for (const EntryPoint &entry : module.entryPoints) {
    // A hull shader's phases have been joined, and it starts by calling the first.
    const Value *first = entry.function->body.first;
    const Function *function =
        !entry.function->loc.scope && first->is(Op::Call) ? first->callee : entry.function;
    if (function->loc.scope)
      types.declare(DEBUG_NAME(DebugEntryPoint),
                    {block(debug.scope(function->loc.scope).block), types.unit(), writer.string("hlslc"),
                     writer.string(commandLineOf(module))});
  }
}

} // namespace hlslc::spirv
