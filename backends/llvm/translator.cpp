// Types, values, control flow and memory.
#include "backends/llvm/translator.h"

#include "ir/core/address.h"
#include "ir/core/debug_records.h"
#include "ir/passes/lowerings.h"

#include <llvm/IR/Verifier.h>

namespace hlslc::native {

using ir::Op;
using ir::ScalarKind;

namespace {

bool isNative(const ir::Prototype &prototype) {
  switch (prototype.op) {
  case Op::Neg:
  case Op::Not:
  case Op::Abs:
  case Op::Rem:
  case Op::Exp:
  case Op::Log:
  case Op::Tan:
  case Op::Atan2:
  case Op::IsFinite:
  case Op::IsNormal:
  case Op::CountBits:
  case Op::ReverseBits:
  case Op::FirstBitLow:
  case Op::FirstBitHigh: return true;
  default: return false;
  }
}

/// What a buffer holds for a scalar of `kind` to which its layout gives `size` bytes.
ScalarKind storedKind(ScalarKind kind, uint32_t size) {
  using enum ScalarKind;
  if (ir::isFloat(kind))
    return size == 2 ? F16 : size == 8 ? F64 : F32;
  if (ir::isSigned(kind))
    return size == 2 ? I16 : size == 8 ? I64 : I32;
  return ir::unsignedKind(size * 8);
}

llvm::AtomicRMWInst::BinOp atomicOperation(ir::AtomicOp op, ScalarKind kind) {
  using Rmw = llvm::AtomicRMWInst;
  bool isFloat = ir::isFloat(kind), isSigned = ir::isSigned(kind);
  switch (op) {
  case ir::AtomicOp::Add: return isFloat ? Rmw::FAdd : Rmw::Add;
  case ir::AtomicOp::And: return Rmw::And;
  case ir::AtomicOp::Or: return Rmw::Or;
  case ir::AtomicOp::Xor: return Rmw::Xor;
  case ir::AtomicOp::Min: return isFloat ? Rmw::FMin : isSigned ? Rmw::Min : Rmw::UMin;
  case ir::AtomicOp::Max: return isFloat ? Rmw::FMax : isSigned ? Rmw::Max : Rmw::UMax;
  case ir::AtomicOp::Exchange: return Rmw::Xchg;
  }
  llvm_unreachable("unknown atomic operation");
}

} // namespace

Translator::Translator(ir::Module &source, llvm::Module &output, ir::Diagnostics &diagnostics)
    : source(source), output(output), diagnostics(diagnostics), builder(output.getContext()) {
  if (source.options.debugInfo && !source.files.empty())
    dwarf.emplace(source, output, builder, [this](const ir::Type *type) { return memoryType(type); });
}

bool Translator::finish() {
  if (dwarf)
    dwarf->finish();
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (!diagnostics.hasErrors() && llvm::verifyModule(output, &stream))
    diagnostics.error({}, "internal error: LLVM's verifier refuses the generated code: " + complaints);
  return !diagnostics.hasErrors();
}

void Translator::describe(const ir::Value &value) {
  if (!dwarf)
    return;
  for (const ir::DebugRecord &record : source.debug.before(value)) {
    const bool isResource = record.isInMemory() && record.value->type->space == ir::Space::Resource;
    dwarf->describe(record, record.value && !isResource ? get(record.value) : Scalars());
  }
  // Variables come first, wherever the source declares them.
  if (!value.is(Op::Var))
    dwarf->setLocation(value.loc);
}

/// Once its address has escaped, a variable lasts through the barriers at which a thread is suspended.
void Translator::keepForDebugger(llvm::AllocaInst *variable) {
  if (source.debug.keepsValues)
    builder.CreateStore(variable, discarded(), true);
}

void Translator::describeSharedMemory() {
  for (const ir::DebugRecord &record : source.debug.globals) {
    if (!record.value || record.value->type->space != ir::Space::Workgroup)
      continue;
    llvm::AllocaInst *pointer = newVariable(builder.getPtrTy());
    builder.CreateStore(scalar(record.value), pointer);
    keepForDebugger(pointer);
    dwarf->describeGlobal(record, pointer);
  }
}

llvm::Type *Translator::scalarType(ScalarKind kind) {
  unsigned bits = ir::bitWidth(kind);
  if (!ir::isFloat(kind))
    return builder.getIntNTy(bits);
  return bits == 16 ? builder.getHalfTy() : bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

llvm::Type *Translator::memoryType(const ir::Type *type) {
  if (type->isScalar())
    return scalarType(type->scalar);
  if (!type->isComposite())
    return builder.getPtrTy();
  if (!type->isStruct())
    return llvm::ArrayType::get(memoryType(type->element), type->count);
  llvm::SmallVector<llvm::Type *> members;
  for (const ir::StructMember &member : type->members())
    members.push_back(memoryType(member.type));
  return llvm::StructType::get(output.getContext(), members);
}

llvm::SmallVector<llvm::Type *, 4> Translator::leafTypes(const ir::Type *type) {
  llvm::SmallVector<llvm::Type *, 4> leaves;
  if (type->isComposite())
    for (unsigned index = 0; index < type->count; ++index)
      leaves.append(leafTypes(type->part(index)));
  else if (!type->isVoid())
    leaves.push_back(memoryType(type));
  return leaves;
}

llvm::Constant *Translator::constantOf(const ir::Value *value) {
  llvm::Type *type = memoryType(value->type);
  if (value->is(Op::Constant))
    return llvm::ConstantExpr::getBitCast(builder.getIntN(ir::bitWidth(value->type->scalar), value->bits),
                                          type);
  if (!value->is(Op::ConstantComposite))
    return llvm::Constant::getNullValue(type);
  llvm::SmallVector<llvm::Constant *> parts;
  for (const ir::Value *part : value->operands)
    parts.push_back(constantOf(part));
  if (auto *structure = llvm::dyn_cast<llvm::StructType>(type))
    return llvm::ConstantStruct::get(structure, parts);
  return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), parts);
}

Scalars Translator::zeros(const ir::Type *type) {
  Scalars result;
  for (llvm::Type *leaf : leafTypes(type))
    result.push_back(llvm::Constant::getNullValue(leaf));
  return result;
}

llvm::Value *Translator::constantTable(const ir::Global &global) {
  llvm::Value *&table = tables[&global];
  if (!table)
    table = new llvm::GlobalVariable(output, memoryType(global.valueType()), true,
                                     llvm::GlobalValue::PrivateLinkage, constantOf(global.initializer),
                                     global.name);
  return table;
}

Scalars Translator::get(const ir::Value *value) {
  switch (value->op) {
  case Op::None: return {};
  case Op::Undef: return zeros(value->type);
  case Op::Constant: return {constantOf(value)};
  case Op::ConstantComposite: {
    Scalars result;
    for (const ir::Value *part : value->operands)
      result.append(get(part));
    return result;
  }
  case Op::Global: {
    const ir::Global &global = *value->asGlobal();
    bool isTable = global.initializer && (global.isConstant || global.space() == ir::Space::SpecConstant);
    return {isTable ? constantTable(global) : addressOfGlobal(global), builder.getTrue()};
  }
  default: return values.lookup(value);
  }
}

llvm::BasicBlock *Translator::newBlock(const char *name) {
  return llvm::BasicBlock::Create(output.getContext(), name, builder.GetInsertBlock()->getParent());
}

llvm::AllocaInst *Translator::newVariable(llvm::Type *type, const llvm::Twine &name) {
  llvm::BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

llvm::Value *Translator::registerOf(const ir::Value &handle) {
  llvm::Value *first =
      builder.getInt32(handle.operand(0)->asGlobal()->resource.binding.value_or(ir::Binding()).slot);
  return handle.operand(1)->isNone() ? first : builder.CreateAdd(first, scalar(handle.operand(1)));
}

bool Translator::mayPoll(const ir::Value &read) {
  const ir::Construct *loop = read.parent->owner;
  while (loop && !loop->is(Op::Loop))
    loop = loop->parent->owner;
  if (!loop)
    return false;
  ir::Value *subject = ir::rootOf(read.operand(0));
  if (subject->is(Op::RecordRef) || subject->is(Op::RawRef))
    subject = subject->operand(0);
  if (!subject->type->isResource())
    return subject->type->space == ir::Space::Workgroup;
  const ir::Global *resource = ir::resourceOf(subject);
  return resource ? resource->resource.coherent : subject->has(ir::FlagCoherent);
}

// Control flow.

void Translator::beginFunction(llvm::Function *function, ir::Function &original) {
  ir::storeVariables(source, original);
  ir::expandOps(source, original, isNative);
  function->addFnAttr(llvm::Attribute::NoUnwind);
  builder.SetInsertPoint(llvm::BasicBlock::Create(output.getContext(), "entry", function));
  if (dwarf) {
    ir::settleRecords(source, original);
    dwarf->beginFunction(*function, original);
    dwarf->setLocation(original.loc);
  }
  discardedBytes = nullptr;
}

void Translator::emitBody(const ir::Function &original, llvm::ArrayRef<llvm::Value *> arguments) {
  for (const ir::Value *parameter : original.body.params) {
    size_t count = leafTypes(parameter->type).size();
    values[parameter] = Scalars(arguments.take_front(count));
    if (parameter->type->isRef())
      values[parameter].push_back(builder.getTrue());
    arguments = arguments.drop_front(count);
  }
  if (dwarf && source.debug.keepsValues)
    describeSharedMemory();
  emitRegion(original.body);
}

Translator::Label Translator::newLabel(const char *name, llvm::ArrayRef<ir::Value *> parameters) {
  Label label{newBlock(name)};
  for (const ir::Value *parameter : parameters)
    for (llvm::Type *leaf : leafTypes(parameter->type)) {
      label.phis.push_back(llvm::PHINode::Create(leaf, 2, "", label.block));
      values[parameter].push_back(label.phis.back());
    }
  return label;
}

/// Gives the label's phis their values for a branch from the current block.
llvm::BasicBlock *Translator::pass(const Label &label, llvm::ArrayRef<ir::Value *> arguments) {
  llvm::PHINode *const *phi = label.phis.begin();
  for (const ir::Value *argument : arguments)
    for (llvm::Value *leaf : get(argument))
      (*phi++)->addIncoming(leaf, builder.GetInsertBlock());
  return label.block;
}

void Translator::emitRegionIn(llvm::BasicBlock *block, const ir::Region &region) {
  block->moveAfter(builder.GetInsertBlock());
  builder.SetInsertPoint(block);
  emitRegion(region);
}

void Translator::emitConstruct(const ir::Construct &construct) {
  Labels own{newLabel("end", construct.results)};
  if (construct.is(Op::Loop)) {
    own.body = newLabel("body", construct.body().params);
    own.latch = newLabel("latch", construct.latch().params);
  }
  labels[&construct] = own;
  if (construct.is(Op::If)) {
    llvm::BasicBlock *ifTrue = newBlock("then"), *ifFalse = newBlock("else");
    builder.CreateCondBr(scalar(construct.operand(0)), ifTrue, ifFalse);
    emitRegionIn(ifTrue, construct.thenRegion());
    emitRegionIn(ifFalse, construct.elseRegion());
  } else if (construct.is(Op::Switch)) {
    llvm::Value *selector = scalar(construct.operand(0));
    llvm::SwitchInst *choice = builder.CreateSwitch(selector, newBlock("default"));
    for (const ir::Region *arm : construct.regions.drop_back()) {
      llvm::BasicBlock *block = newBlock("case");
      for (uint64_t bits : arm->cases)
        choice->addCase(
            builder.getInt(llvm::APInt(64, bits).trunc(selector->getType()->getIntegerBitWidth())), block);
      emitRegionIn(block, *arm);
    }
    emitRegionIn(choice->getDefaultDest(), *construct.regions.back());
  } else if (construct.is(Op::Loop)) {
    builder.CreateBr(pass(own.body, construct.operands));
    emitRegionIn(own.body.block, construct.body());
    emitRegionIn(own.latch.block, construct.latch());
  } else {
    emitRegion(construct.body());
  }
  own.exit.block->moveAfter(builder.GetInsertBlock());
  builder.SetInsertPoint(own.exit.block);
}

void Translator::emitTerminator(const ir::Value &terminator) {
  if (terminator.is(Op::Return))
    return emitReturn(terminator.operands.empty() ? Scalars() : get(terminator.operand(0)));
  if (terminator.is(Op::IgnoreHit) || terminator.is(Op::AcceptHitAndEndSearch)) {
    emitMachineOp(terminator);
    builder.CreateUnreachable();
    return;
  }
  const Labels &target = labels[terminator.target];
  if (terminator.is(Op::Exit) || terminator.is(Op::Continue)) {
    builder.CreateBr(pass(terminator.is(Op::Exit) ? target.exit : target.latch, terminator.operands));
    return;
  }
  endIteration(*terminator.target);
  llvm::BasicBlock *body = pass(target.body, ir::nextValues(&terminator));
  if (terminator.is(Op::Next))
    builder.CreateBr(body);
  else
    builder.CreateCondBr(scalar(terminator.operand(0)), body, pass(target.exit, ir::exitValues(&terminator)));
}

void Translator::emitRegion(const ir::Region &region) {
  for (ir::Value *value : region) {
    // LLVM's code generator may reorder a block, even with no optimisation.
    if (value->is(Op::DebugStep)) {
      llvm::BasicBlock *statement = newBlock("statement");
      builder.CreateBr(statement);
      builder.SetInsertPoint(statement);
    }
    describe(*value);
    if (const ir::Construct *construct = value->asConstruct()) {
      emitConstruct(*construct);
    } else if (value->isTerminator()) {
      emitTerminator(*value);
    } else {
      Scalars result = emitInstruction(*value);
      values[value] = std::move(result);
    }
  }
}

Scalars Translator::emitInstruction(ir::Value &value) {
  switch (value.op) {
  case Op::Construct: {
    Scalars result;
    for (const ir::Value *part : value.operands)
      result.append(get(part));
    return result;
  }
  case Op::Extract: {
    const ir::Type *whole = value.operand(0)->type;
    size_t first = 0;
    for (unsigned index = 0; index < value.imm; ++index)
      first += whole->part(index)->leafCount;
    Scalars all = get(value.operand(0));
    return Scalars(llvm::ArrayRef(all).slice(first, value.type->leafCount));
  }
  case Op::SplitDouble: {
    llvm::Value *bits = builder.CreateBitCast(scalar(value.operand(0)), builder.getInt64Ty());
    return {builder.CreateTrunc(bits, builder.getInt32Ty()),
            builder.CreateTrunc(builder.CreateLShr(bits, 32), builder.getInt32Ty())};
  }
  case Op::DebugStep: builder.CreateStore(builder.getInt8(0), discarded(), true); return {};
  case Op::BlockRef:
  case Op::RecordRef:
  case Op::RawRef:
  case Op::DeviceRef: return {};
  case Op::Var:
  case Op::Member:
  case Op::Element:
  case Op::TexelRef:
  case Op::Load:
  case Op::Store:
  case Op::Atomic:
  case Op::AtomicCompareExchange: return emitMemoryOp(value);
  default: return emitComponentwise(value);
  }
}

// Memory.

void Translator::addScalars(const ir::Type *type, llvm::Value *address, llvm::Value *isValid,
                            llvm::SmallVectorImpl<StoredScalar> &scalars) {
  if (!type->isComposite())
    return scalars.push_back({address, isValid, type->scalar, type->scalar});
  for (unsigned index = 0; index < type->count; ++index)
    addScalars(type->part(index), builder.CreateConstGEP2_32(memoryType(type), address, 0, index), isValid,
               scalars);
}

llvm::SmallVector<Translator::StoredScalar, 4> Translator::scalarsInBuffer(ir::Value *ref) {
  ir::Address address = ir::addressOf(ref);
  const ir::Value &root = *address.root;
  Buffer buffer = root.is(Op::DeviceRef)
                      ? Buffer{builder.CreateIntToPtr(scalar(root.operand(0)), builder.getPtrTy()),
                               builder.getInt64(~0ULL)}
                      : bufferOf(scalar(root.operand(0)));
  // As on a GPU, the sum wraps at 32 bits.
  llvm::Value *sum = builder.getInt32(address.constant);
  for (const ir::Address::Term &term : address.terms)
    sum = builder.CreateAdd(builder.CreateMul(scalar(term.index), builder.getInt32(term.stride)), sum);
  llvm::Value *start = builder.CreateZExt(sum, builder.getInt64Ty());
  if (root.is(Op::RecordRef)) {
    llvm::Value *stride = builder.getInt64(root.operand(0)->type->resource->layout->stride);
    start = builder.CreateAdd(
        builder.CreateMul(builder.CreateZExt(scalar(root.operand(1)), builder.getInt64Ty()), stride), start);
  }
  llvm::SmallVector<StoredScalar, 4> scalars;
  ir::forEachScalar(
      ref->type->element, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
        llvm::Value *at = builder.CreateAdd(start, builder.getInt64(offset));
        llvm::Value *fits = builder.CreateICmpULE(builder.CreateAdd(at, builder.getInt64(size)), buffer.size);
        scalars.push_back({builder.CreatePtrAdd(buffer.data, at), fits, kind, storedKind(kind, size)});
      });
  return scalars;
}

llvm::SmallVector<Translator::StoredScalar, 4> Translator::scalarsAt(ir::Value *ref) {
  if (ref->type->layout)
    return scalarsInBuffer(ref);
  llvm::SmallVector<StoredScalar, 4> scalars;
  Scalars pointer = get(ref);
  addScalars(ref->type->element, pointer[0], pointer[1], scalars);
  return scalars;
}

llvm::Value *Translator::readable(const StoredScalar &slot) {
  if (slot.isValid == builder.getTrue())
    return slot.address;
  if (!zeroBytes)
    zeroBytes = new llvm::GlobalVariable(output, builder.getInt64Ty(), true,
                                         llvm::GlobalValue::PrivateLinkage, builder.getInt64(0), "zero");
  return builder.CreateSelect(slot.isValid, slot.address, zeroBytes);
}

llvm::Value *Translator::discarded() {
  if (!discardedBytes) {
    discardedBytes = newVariable(builder.getInt64Ty(), "discarded");
    llvm::cast<llvm::AllocaInst>(discardedBytes)->setAlignment(llvm::Align(8));
  }
  return discardedBytes;
}

llvm::Value *Translator::writable(const StoredScalar &slot) {
  return slot.isValid == builder.getTrue() ? slot.address
                                           : builder.CreateSelect(slot.isValid, slot.address, discarded());
}

llvm::Value *Translator::emitAtomic(const ir::Value &value) {
  StoredScalar slot = scalarsAt(value.operand(0))[0];
  auto stored = [&](unsigned index) {
    return convert(scalar(value.operand(index)), slot.kind, slot.storedKind);
  };
  constexpr auto Ordering = llvm::AtomicOrdering::SequentiallyConsistent;
  llvm::Type *type = scalarType(slot.storedKind);
  llvm::Align alignment(ir::bitWidth(slot.storedKind) / 8);
  llvm::Value *old = nullptr;
  if (value.is(Op::Atomic)) {
    old = builder.CreateAtomicRMW(atomicOperation(value.immAs<ir::AtomicOp>(), slot.kind), writable(slot),
                                  stored(1), alignment, Ordering);
  } else {
    llvm::Type *bits = builder.getIntNTy(ir::bitWidth(slot.storedKind));
    llvm::Value *address = writable(slot), *expected = builder.CreateBitCast(stored(1), bits);
    old = builder.CreateAtomicCmpXchg(address, expected, builder.CreateBitCast(stored(2), bits), alignment,
                                      Ordering, Ordering);
    old = builder.CreateBitCast(builder.CreateExtractValue(old, 0), type);
  }
  return convert(builder.CreateSelect(slot.isValid, old, llvm::Constant::getNullValue(type)), slot.storedKind,
                 slot.kind);
}

Scalars Translator::emitPart(const ir::Value &value) {
  if (value.type->layout)
    return {};
  const ir::Type *whole = value.operand(0)->type->element;
  Scalars pointer = get(value.operand(0));
  if (value.is(Op::Member))
    return {builder.CreateStructGEP(memoryType(whole), pointer[0], value.imm), pointer[1]};
  llvm::Value *index = scalar(value.operand(1));
  llvm::Value *isInRange = builder.CreateICmpULT(index, builder.getInt32(whole->count));
  llvm::Value *address = builder.CreateGEP(memoryType(whole), pointer[0], {builder.getInt32(0), index});
  return {address, pointer[1] == builder.getTrue() ? isInRange : builder.CreateAnd(pointer[1], isInRange)};
}

Scalars Translator::emitMemoryOp(ir::Value &value) {
  Scalars result;
  // A program may bind memory of any alignment.
  llvm::MaybeAlign alignment;
  if (!value.operands.empty() && value.operand(0)->type->layout)
    alignment = llvm::Align(1);
  switch (value.op) {
  case Op::Var: {
    llvm::AllocaInst *variable = newVariable(memoryType(value.type->element), value.text ? value.text : "");
    builder.CreateMemSet(variable, builder.getInt8(0),
                         output.getDataLayout().getTypeAllocSize(variable->getAllocatedType()),
                         variable->getAlign());
    keepForDebugger(variable);
    return {variable, builder.getTrue()};
  }
  case Op::Member:
  case Op::Element: return emitPart(value);
  case Op::TexelRef: result = emitMachineOp(value); return {result[0], builder.CreateIsNotNull(result[0])};
  case Op::Load:
    for (const StoredScalar &slot : scalarsAt(value.operand(0)))
      result.push_back(convert(
          builder.CreateAlignedLoad(scalarType(slot.storedKind), readable(slot), alignment, mayPoll(value)),
          slot.storedKind, slot.kind));
    return result;
  case Op::Store: {
    Scalars stored = get(value.operand(1));
    llvm::SmallVector<StoredScalar, 4> scalars = scalarsAt(value.operand(0));
    for (auto [slot, leaf] : llvm::zip_equal(scalars, stored)) {
      llvm::Value *converted = convert(leaf, slot.kind, slot.storedKind);
      builder.CreateAlignedStore(converted, writable(slot), alignment);
    }
    return {};
  }
  default: return {emitAtomic(value)};
  }
}

} // namespace hlslc::native
