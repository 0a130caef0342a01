#include "backends/dxil/debug/debug_writer.h"

#include "backends/dxil/binary/facts/metadata.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {
namespace {

constexpr uint32_t CPlusPlus = 4, FullDebug = 1;
/// The fields of a DICompileUnit that list what the code turned out to need.
constexpr unsigned EnumsField = 8, SubprogramsField = 10, GlobalsField = 11;
/// A longer run of unknown scalars takes one call, and not one for each.
constexpr uint32_t MaxSingleUnknowns = 16;

bool covers(const ir::DebugRecord &outer, const ir::DebugRecord &inner) {
  return outer.instance() == inner.instance() && outer.firstLeaf <= inner.firstLeaf &&
         inner.endLeaf() <= outer.endLeaf();
}

bool isStoredInProgram(const ir::Value *ref) {
  using enum ir::Space;
  return llvm::is_contained({Function, Private, Workgroup, Payload}, ref->type->space);
}

} // namespace

DebugWriter::DebugWriter(const ir::Module &module, Symbols &symbols)
    : module(module), debug(module.debug), symbols(symbols), output(symbols.output),
      isDebugBuild(debug.keepsValues), types(module, output), scopes(module, output, types),
      unit(types.create(DebugKind::CompileUnit, {CPlusPlus,
                                                 types.file(0),
                                                 types.text(ProducerName),
                                                 module.options.optimizationLevel != 0,
                                                 {},
                                                 {},
                                                 {},
                                                 FullDebug})) {
  unit->isDistinct = true;
  findStoredVariables(module, types);
}

bool DebugWriter::enter(const ir::Function &source) {
  code = nullptr;
  shown.clear();
  skipped.clear();
  statementStart = output.valueCount();
  return scopes.enter(source, *symbols.function(&source));
}

void DebugWriter::printBefore(const ir::Value &instruction, InstructionPrinter &printer) {
  region = instruction.parent;
  if (!std::exchange(code, &printer))
    declareSplitGlobals();
  llvm::ArrayRef<ir::DebugRecord> records = debug.before(instruction);
  if (!skipped.empty())
    forgetSkipped(records);
  printRecords(records);
  // What a lowering made without a place belongs to the code before it. A Var is not where the source
  // declares it.
  if (const DebugLocation *location =
          instruction.is(ir::Op::Var) ? nullptr : scopes.location(instruction.loc))
    code->location = location;
  if (instruction.is(ir::Op::DebugStep))
    printStep();
}

/// A debugger stops only at instructions. This load is the one that PIX knows to stand for none.
void DebugWriter::printStep() {
  if (!nothing) {
    GlobalVariable *table = output.addGlobal("dx.nothing.a", output.arrayType(output.i32, 1));
    table->linkage = Linkage::Internal;
    table->isConstantData = true;
    table->initializer = output.zero(table->type->element);
    nothing = output.expression(Opcode::GetElementPtr, output.pointerType(output.i32),
                                {table, output.int32(0), output.int32(0)}, InBounds);
  }
  statementStart = code->append(Opcode::Load, output.i32, nothing)->id;
}

void DebugWriter::forgetSkipped(llvm::ArrayRef<ir::DebugRecord> following) {
  for (const ir::Value *jump : skipped)
    for (const ir::DebugRecord &record : debug.before(*jump))
      if (llvm::none_of(following, [&](const ir::DebugRecord &later) { return covers(later, record); }))
        printUnknown(record);
  skipped.clear();
}

void DebugWriter::printRecords(llvm::ArrayRef<ir::DebugRecord> records) {
  while (!records.empty()) {
    if (!records[0].isInMemory()) {
      printValues(records.consume_front());
      continue;
    }
    llvm::ArrayRef<ir::DebugRecord> inOneStorage = takeOneStorage(records);
    if (!printDeclaration(inOneStorage))
      for (const ir::DebugRecord &record : inOneStorage)
        printUnknown(record);
  }
}

bool DebugWriter::printDeclaration(llvm::ArrayRef<ir::DebugRecord> records) {
  const ir::Value *ref = records[0].value;
  const ir::Global *global = ref->asGlobal();
  if (!isStoredInProgram(ref) || (!global && !symbols.locals[ref->id]))
    return false;
  std::optional<StorageMap> map = mapStorage(types, records);
  if (!map)
    return false;
  for (const ir::DebugRecord &record : records)
    shown.forget(record);
  ScopeNodes::Variable variable = scopes.variable(records[0]);
  Metadata *address = global ? output.node({}) : output.metadata(symbols.locals[ref->id]);
  Instruction *declaration = call(
      declareIntrinsic, DebugDeclareFunction,
      {wrap(address), wrap(variable.node), piece(records[0], map->offset, map->size)}, variable.location);
  if (global)
    declaredGlobals.emplace_back(declaration, global);
  if (map->dimensions.empty())
    return true;
  llvm::SmallVector<Metadata *, 7> numbers{output.metadata(output.int32(map->offset))};
  for (const StorageMap::Dimension &dimension : map->dimensions)
    numbers.append(
        {output.metadata(output.int32(dimension.stride)), output.metadata(output.int32(dimension.count))});
  layouts.emplace_back(declaration, output.node(numbers));
  return true;
}

void DebugWriter::printUnknown(const ir::DebugRecord &record) {
  const ir::Type *type = debug.typeOf(record);
  if (record.leafCount > 1 && record.leafCount == type->leafCount) {
    shown.forget(record);
    return printValue(record, output.undef(output.i32), 0, types.layout.sizeOf(type));
  }
  if (record.leafCount > MaxSingleUnknowns && types.orderOf(record.variable) == MatrixOrder::Source) {
    shown.forget(record);
    BitLayout::Leaf first = types.leafOf(record, record.firstLeaf),
                    last = types.leafOf(record, record.endLeaf() - 1);
    return printValue(record, output.undef(output.i32), first.offset,
                      last.offset + BitLayout::widthOf(last.type) - first.offset);
  }
  for (uint32_t index = record.firstLeaf; index < record.endLeaf(); ++index) {
    BitLayout::Leaf leaf = types.leafOf(record, index);
    bool isNumber = leaf.type->isScalar() && !leaf.type->isBool();
    Value *undef = output.undef(isNumber ? symbols.scalarType(leaf.type->scalar) : output.i32);
    if (shown.change(record, index, undef, region))
      printValue(record, undef, leaf.offset, BitLayout::widthOf(leaf.type));
  }
}

/// Null if no instruction gives that scalar or handle alone.
Value *DebugWriter::printedLeaf(const ir::Value *value, uint64_t leaf) {
  while (value->is(ir::Op::Construct) || value->is(ir::Op::ConstantComposite)) {
    llvm::ArrayRef<ir::Value *> parts = value->operands;
    if (uint64_t each = value->type->isStruct() ? 0 : value->type->element->leafCount) {
      parts = parts.drop_front(leaf / each);
      leaf %= each;
    }
    while (leaf >= parts.front()->type->leafCount)
      leaf -= parts.consume_front()->type->leafCount;
    value = parts.front();
  }
  if (value->is(ir::Op::Constant))
    return symbols.constant(value);
  Value *printed = value->isLocal() ? symbols.locals[value->id] : nullptr;
  // A long vector's component is printed only if code uses it.
  if (!printed && value->is(ir::Op::Extract) && value->operand(0)->type->isVector())
    return printedLeaf(value->operand(0), value->imm);
  if (!printed || printed->isUndef() || !value->type->isComposite())
    return printed && !printed->isUndef() ? printed : nullptr;
  if (!isDebugBuild || !value->type->isVector())
    return nullptr;
  return code->extract(printed, leaf);
}

void DebugWriter::printValues(const ir::DebugRecord &record) {
  if (!record.value || record.value->is(ir::Op::Undef))
    return printUnknown(record);
  const ir::Type *type = debug.typeOf(record), *given = record.value->type;
  Value *whole = record.value->isLocal() ? symbols.locals[record.value->id] : nullptr;
  if (!isDebugBuild && whole && whole->type->kind == TypeKind::Vector &&
      record.leafCount == given->leafCount && types.orderOf(record.variable) == MatrixOrder::Source &&
      whole->type->element->bits == types.layout.alignmentOf(given)) {
    shown.forget(record);
    return printValue(record, whole, types.leafOf(record, record.firstLeaf).offset,
                      types.layout.sizeOf(given));
  }

  for (uint32_t index = 0; index < record.leafCount; ++index) {
    BitLayout::Leaf leaf = types.leafOf(record, record.firstLeaf + index);
    // PIX would take a handle apart if it were a member, which makes the shader invalid.
    Value *value = leaf.type->isScalar() || leaf.type == type
                       ? printedLeaf(record.value, record.sourceLeaf + index)
                       : nullptr;
    if (!value)
      printUnknown({record.variable, record.scope, record.firstLeaf + index, 1});
    else if (shown.change(record, record.firstLeaf + index, value, region))
      printValue(record, leaf.type->isScalar() ? assigned(value) : value, leaf.offset,
                 BitLayout::widthOf(leaf.type));
  }
}

/// PIX changes a variable where its new value is computed, and so never sees a constant, and sees a copy too
/// early. A debug build therefore gives each of those an instruction of its own.
Value *DebugWriter::assigned(Value *value) {
  if (const auto *constant = value->as<Constant>(); constant && value->type == output.i1)
    value = output.int32(constant->bits);
  if (!isDebugBuild)
    return value;
  if (value->type == output.i1)
    return code->append(Opcode::ZExt, output.i32, value);
  if (value->as<Instruction>() && value->id >= statementStart)
    return value;
  return code->append(Opcode::Select, value->type, {output.int1(true), value, value});
}

void DebugWriter::printValue(const ir::DebugRecord &record, Value *value, uint64_t offset, uint64_t size) {
  ScopeNodes::Variable variable = scopes.variable(record);
  call(valueIntrinsic, DebugValueFunction,
       {wrap(output.metadata(value)), output.zero(output.i64), wrap(variable.node),
        piece(record, offset, size)},
       variable.location);
}

Value *DebugWriter::piece(const ir::DebugRecord &record, uint64_t offset, uint64_t size) {
  // The padding at the end of a struct's storage may reach past that of the variable.
  uint64_t whole = types.layout.sizeOf(debug.typeOf(record));
  size = std::min(size, whole - offset);
  Metadata *&node = pieces[{offset, size == whole ? 0 : size}];
  if (!node)
    node = size == whole ? types.create(DebugKind::Expression, {})
                         : types.create(DebugKind::Expression, {BitPiece, offset, size});
  return wrap(node);
}

Argument *DebugWriter::wrap(Metadata *metadata) {
  if (metadata->id >= wrappers.size())
    wrappers.resize(2 * size_t(metadata->id) + 1);
  Argument *&wrapper = wrappers[metadata->id];
  if (!wrapper) {
    wrapper = output.createArgument(output.metadataType);
    wrapper->metadata = metadata;
  }
  return wrapper;
}

Instruction *DebugWriter::call(Function *&intrinsic, llvm::StringRef name, llvm::ArrayRef<Value *> operands,
                               const DebugLocation *location) {
  if (!intrinsic) {
    llvm::SmallVector<Type *, 4> parameters;
    for (const Value *operand : operands)
      parameters.push_back(operand->type);
    intrinsic = output.addFunction(name, output.functionType(output.voidType, parameters));
    intrinsic->attributes = {{AttributeKind::NoUnwind}, {AttributeKind::ReadNone}};
  }
  Instruction *printed = code->append(Opcode::Call, output.voidType, operands);
  printed->callee = intrinsic;
  printed->location = location;
  return printed;
}

void DebugWriter::finish() {
  for (auto [declaration, global] : declaredGlobals)
    if (Value *memory = symbols.findGlobal(global))
      declaration->operands[0] = wrap(output.metadata(memory));
  for (auto [declaration, numbers] : layouts)
    output.attach(declaration, output.metadataKind(VariableLayoutKind), numbers);

  unit->operands[GlobalsField] = output.node(globalNodes());
  unit->operands[SubprogramsField] = output.node(scopes.subprograms);
  unit->operands[EnumsField] = output.node(types.enums);
  output.setNamedMetadata("llvm.dbg.cu", unit);
  auto flag = [&](llvm::StringRef name, uint32_t value) {
    constexpr uint32_t WarnsOfMismatch = 2;
    return output.node({output.metadata(output.int32(WarnsOfMismatch)), output.string(name),
                        output.metadata(output.int32(value))});
  };
  output.setNamedMetadata("llvm.module.flags", {flag("Dwarf Version", 4), flag("Debug Info Version", 3)});
}

} // namespace hlslc::dxil
