// Arguments. An `in` argument is copied when it is evaluated. An `inout` one is copied in at the call, and
// like an `out` one is copied back at the return, from left to right. A copy is left out where no code could
// tell.
//
// Other threads may be writing the rest of groupshared or buffer memory, so only what the callee wrote is
// copied back to it:
//
//   put(shared, i);      // The callee is given `shared` itself, if it has no other way to reach it.
//
//   copy = shared; record = 0;                   // Otherwise.
//   put(copy, record, i);                        // Each `a[i] = v` there also does `record[i] = 1`.
//   for each i: if (record[i]) shared[i] = copy[i];
//
// Another library's function keeps no record. Of an array or a struct, the scalars that it changed go back.
#include "frontend/lower/code/function.h"
#include "ir/core/address.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::lower {
namespace {

using ir::Op;
using ir::Value;

/// The member or element that each level picks; nothing where that is chosen as the shader runs.
llvm::SmallVector<std::optional<uint64_t>, 8> indicesOf(Value *ref) {
  llvm::SmallVector<std::optional<uint64_t>, 8> indices;
  for (const Value *step : accessPath(ref)) {
    if (step->is(Op::Base))
      indices.append(step->imm, 0);
    else if (step->is(Op::Member))
      indices.push_back(step->imm);
    else
      indices.push_back(step->operand(1)->is(Op::Constant) ? std::optional(step->operand(1)->bits)
                                                           : std::nullopt);
  }
  return indices;
}

/// Whether two refs into one variable lead to different members or elements.
bool divergeWithin(Value *first, Value *second) {
  for (auto [a, b] : llvm::zip(indicesOf(first), indicesOf(second)))
    if (a && b && a != b)
      return true;
  return false;
}

/// Whether debug information can say where the memory is. For a part of a variable, DXIL's cannot; but a
/// large part is not worth copying for that.
bool canBeShown(Value *ref) {
  constexpr uint64_t MaxCopiedLeaves = 1024;
  return ref == rootOf(ref) || ref->type->element->leafCount > MaxCopiedLeaves;
}

Value *ones(ir::Module &module, const ir::Type *type) {
  if (type->isNumeric())
    return module.number(type, 1);
  if (!type->isAggregate() || type->leafCount == 0)
    return module.undef(type);
  ir::Values parts;
  for (unsigned i = 0; i < type->count; ++i)
    parts.push_back(i != 0 && type->part(i) == type->part(i - 1) ? parts.back()
                                                                 : ones(module, type->part(i)));
  return module.constantComposite(type, parts);
}

Value *differsInBits(ir::Builder &builder, Value *first, Value *second) {
  auto bitsOf = [&](Value *value) {
    ir::ScalarKind kind = value->type->scalar;
    if (kind == ir::ScalarKind::MinF16)
      value = builder.convert(value, ir::ScalarKind::F32);
    return isFloat(kind) ? builder.bitcast(value, ir::unsignedKind(bitWidth(kind))) : value;
  };
  return builder.op(Op::NotEqual, {bitsOf(first), bitsOf(second)});
}

} // namespace

/// Whether a callee has no way to reach this memory, but through the arguments that it is given. A ref
/// parameter is such memory because its own caller made sure; `this` may be any memory.
bool FunctionLowering::isUnaliased(Value *root) const {
  return root->is(Op::Var) || (root->is(Op::Param) && !llvm::is_contained(aliasedParams, root));
}

/// Those cannot be read, so a debug build must not copy them.
bool FunctionLowering::mayBeMeshOutput(Value *ref) const {
  return program.hasMeshOutputs && !rootOf(ref)->is(Op::Var);
}

bool FunctionLowering::mayOverlap(const Place &first, const Place &second) const {
  if ((!first.isMemory() && !first.texel) || (!second.isMemory() && !second.texel))
    return false;
  if (first.isMemory() && second.isMemory() && rootOf(first.base) == rootOf(second.base))
    return !divergeWithin(first.base, second.base);
  for (const Place *place : {&first, &second})
    if (place->isMemory() && isUnaliased(rootOf(place->base)))
      return false;
  const Referent &a = first.referent, &b = second.referent;
  return a.sharing == b.sharing && (!a.variable || !b.variable || a.variable == b.variable);
}

/// Whether the callee can be given the target of an `out` or `inout` argument, and not a copy.
bool FunctionLowering::canPassItself(const Output &output, const Arguments &arguments) {
  const Place &target = output.target;
  if (llvm::isa<ast::OutArgExpr>(output.argument) || !target.isRef() || target.isAssembled ||
      llvm::any_of(arguments.named, [&](const Place &other) { return mayOverlap(target, other); }))
    return false;
  const Referent &referent = target.referent;
  // A parameter may be a payload, and another library's function may end the shader before a copy goes back.
  if (!arguments.callee)
    return program.target.has(Feature::Linking) && referent == Referent() &&
           rootOf(target.base)->is(Op::Param) && isUnaliased(rootOf(target.base));
  // The value that a precise parameter ends with is marked as it is copied back.
  if (output.isPrecise && referent.sharing != Sharing::None &&
      !program.effects.synchronizes(arguments.callee))
    return false;
  if (isUnaliased(rootOf(target.base)))
    return !module.debug.keepsValues || canBeShown(target.base) || mayBeMeshOutput(target.base) ||
           referent.sharing != Sharing::None || program.effects.mayEndThread(arguments.callee);
  if (referent.sharing == Sharing::Group)
    return !program.effects.usesGroupMemory(arguments.callee, referent.variable);
  if (referent.sharing != Sharing::Device || module.options.resourcesMayAlias ||
      program.effects.usesDeviceMemory(arguments.callee, referent.variable))
    return false;
  // A buffer drops the stores of helper lanes and those out of range, so only a copy is sure to read back.
  return program.effects.synchronizes(arguments.callee) ||
         (isBulky(target.base->type->element) && !program.effects.mayEndThread(arguments.callee));
}

Value *FunctionLowering::convertOpaque(const ast::Expr *conversion, Value *operand) {
  if (!conversion)
    return operand;
  llvm::SaveAndRestore standsFor(opaque, operand);
  return value(conversion);
}

void FunctionLowering::passItself(const Place &place, size_t position, Arguments &arguments) {
  arguments.values[position] = place.base;
  arguments.referents[position] = place.referent;
  if (place.referent.sharing == Sharing::Recorded)
    arguments.records[position] = recordOf(place.base);
}

void FunctionLowering::passIn(const ast::VarDecl *param, const ast::Expr *argument, Arguments &arguments) {
  if (!program.functions.isPassedByRef(param))
    return arguments.add(value(argument));
  Place source = place(argument);
  if (source.isRef() && argument->type->isUnsizedArray())
    return arguments.add(source.base);
  if (source.isRef() && arguments.callee) {
    Value *root = rootOf(source.base);
    const ir::Global *global = root->asGlobal();
    bool mayChange = module.options.resourcesMayAlias && root->type->space == ir::Space::ReadOnlyBuffer &&
                     !root->is(Op::BlockRef);
    if ((isReadOnly(root->type->space) && !mayChange) || (global && global->isConstant))
      return arguments.add(source.base);
    if (isUnaliased(root) && source.referent.sharing == Sharing::None) {
      loans.push_back({source.base, arguments.values.size(), builder.region().last});
      return arguments.add(source.base);
    }
  }
  arguments.add(spill(load(source)));
}

void FunctionLowering::passDefault(const ast::VarDecl *param, ast::Loc call, Arguments &arguments) {
  uint32_t before = module.valueCount();
  if (!module.meter.isSpent())
    passIn(param, param->init, arguments);
  program.hasRoomFor(call, "repeating default arguments", (module.valueCount() - before) * InstructionBytes);
}

void FunctionLowering::passOut(const ast::Expr *argument, bool copiesIn, bool isPrecise,
                               Arguments &arguments) {
  const auto *converted = llvm::dyn_cast<ast::OutArgExpr>(argument);
  Place target = place(converted ? converted->target : argument);
  // One component of shared memory has an address, on which barriers and atomic operations can act.
  if (target.referent.sharing != Sharing::None && target.isMemory() && target.components.size() == 1 &&
      target.selected->isScalar())
    target = Place::of(componentRef(target.base, target.components[0]), target.referent);
  arguments.outputs.push_back({argument, std::move(target), arguments.values.size(), copiesIn, isPrecise});
  arguments.add(nullptr);
}

void FunctionLowering::passObject(const ast::CallExpr *call, Arguments &arguments) {
  Place object = place(call->object);
  bool mayWrite = !call->callee->isConstMethod;
  const ir::Global *global = object.isRef() ? rootOf(object.base)->asGlobal() : nullptr;
  bool isWritable =
      object.isRef() && !isReadOnly(object.base->type->space) && !(global && global->isConstant);
  if (mayWrite && isWritable && !arguments.callee) {
    arguments.outputs.push_back({call->object, object, 0, true});
    return arguments.add(nullptr);
  }
  if (!object.isRef() || !arguments.callee || (mayWrite && !isWritable))
    return arguments.add(spill(load(object)));
  arguments.add(object.base);
  arguments.writesObject = mayWrite;
  if (mayWrite)
    passItself(object, 0, arguments);
  else if (object.referent.sharing != Sharing::Recorded)
    arguments.referents[0] = {object.referent.sharing, false, object.referent.variable};
  arguments.named.push_back(std::move(object));
}

/// An argument that names memory, and is never copied: the destination of an atomic, for example.
Place FunctionLowering::addressOf(const ast::Expr *argument) {
  Place target = place(argument);
  Value *ref = target.texel ? target.texel->atomicRef(builder) : target.isMemory() ? target.base : nullptr;
  if (target.bitField) {
    error(argument->loc, "a bitfield has no address, so it cannot be passed here");
  } else if (ref && target.components.empty()) {
    noteWrite(ref);
    return Place::of(ref, target.referent);
  } else if (ref && target.components.size() == 1 && (!target.texel || ref->type->element->isScalar())) {
    noteWrite(ref);
    return Place::of(componentRef(ref, target.components[0]), target.referent);
  } else if (ref) {
    error(argument->loc, target.texel ? "an atomic operation needs a resource whose texels have one component"
                                      : "a swizzle has no address, so it cannot be passed here");
  }
  return Place::of(spill(load(target)));
}

/// The same for an instruction, whose writes no code of ours sees.
Value *FunctionLowering::addressForInstruction(const ast::Expr *argument) {
  Place target = addressOf(argument);
  recordWrite(target);
  return target.base;
}

void FunctionLowering::passNeverCopied(const ast::Expr *argument, Arguments &arguments) {
  Place target = addressOf(argument);
  arguments.add(nullptr);
  passItself(target, arguments.values.size() - 1, arguments);
  arguments.named.push_back(std::move(target));
}

void FunctionLowering::bindOutput(Output &output, Arguments &arguments) {
  const Place &target = output.target;
  const auto *converted = llvm::dyn_cast<ast::OutArgExpr>(output.argument);
  bool isShared = target.referent.sharing != Sharing::None;
  if (canPassItself(output, arguments)) {
    noteWrite(target.base);
    if (output.isPrecise && output.copiesIn && !isShared)
      builder.store(target.base, markPrecise(builder, load(target)));
    passItself(target, output.position, arguments);
  } else {
    output.copy = arguments.values[output.position] = builder.variable(lowerType(output.argument->type));
    // What an `out` parameter leaves unwritten must not differ in a debug build, which makes more copies.
    const bool keepsOld = module.debug.keepsValues && !converted && !isShared && target.isRef() &&
                          !mayBeMeshOutput(target.base) && !output.copy->type->element->hasHandles &&
                          arguments.callee;
    const bool isCompared =
        isShared && !arguments.callee && !converted && output.copy->type->element->isAggregate();
    if (output.copiesIn || keepsOld || isCompared) {
      Value *initial = convertOpaque(converted ? converted->copyIn : nullptr, load(target));
      builder.store(output.copy, output.isPrecise ? markPrecise(builder, initial) : initial);
      if (isCompared)
        output.original = spill(initial);
    }
    if (isShared && arguments.callee) {
      output.record = arguments.records[output.position] = spill(module.zero(output.copy->type->element));
      arguments.referents[output.position].sharing = Sharing::Recorded;
    }
  }
  arguments.named.push_back(target);
}

/// Makes the copies that waited for every argument to be evaluated.
void FunctionLowering::finishArguments(Arguments &arguments) {
  if (arguments.writesObject)
    noteWrite(arguments.values.front());
  for (Output &output : arguments.outputs)
    bindOutput(output, arguments);
  ir::Builder::Position call = builder.position();
  while (loans.size() > arguments.firstLoan) {
    Loan loan = loans.pop_back_val();
    if (!loan.isOverwritten)
      continue;
    builder.moveTo({call.region, loan.after ? loan.after->next : call.region->first});
    arguments.values[loan.position] = spill(builder.load(loan.ref));
  }
  builder.moveTo(call);
}

void FunctionLowering::noteWrite(Value *ref) {
  Value *root = rootOf(ref);
  llvm::erase_if(unwrittenCopies, [&](Value *store) { return store->operand(0) == root; });
  for (Loan &loan : loans)
    loan.isOverwritten |= rootOf(loan.ref) == root && !divergeWithin(loan.ref, ref);
}

void FunctionLowering::copyBack(const Arguments &arguments) {
  for (const Output &output : arguments.outputs) {
    const Place &target = output.target;
    if (!output.copy && output.isPrecise && target.referent.sharing == Sharing::None)
      builder.store(target.base, markPrecise(builder, load(target)));
    // Shaders pass a global resource as `inout` to write to its contents; its handle stays as it is.
    if (!output.copy ||
        (output.copiesIn && target.isMemory() && target.base->type->space == ir::Space::Resource))
      continue;
    const auto *converted = llvm::dyn_cast<ast::OutArgExpr>(output.argument);
    auto convert = [&](Value *ref) {
      Value *last = builder.load(ref);
      return convertOpaque(converted ? converted->copyOut : nullptr,
                           output.isPrecise ? markPrecise(builder, last) : last);
    };
    auto isWritten = [&](Value *last, Value *record) {
      return output.original ? differsInBits(builder, last, record)
                             : builder.convert(record, ir::ScalarKind::Bool);
    };
    Value *record = output.original ? output.original : output.record;
    if (!record) {
      store(target, convert(output.copy));
    } else if (!converted) {
      storeWritten(target, output.isPrecise ? spill(convert(output.copy)) : output.copy, record, isWritten);
    } else {
      Value *copy = spill(convert(output.copy));
      storeWritten(target, copy, spill(convert(record)), isWritten);
    }
  }
}

/// The part of a parameter's record that stands for `ref`.
Value *FunctionLowering::recordOf(Value *ref) {
  Value *record = records.lookup(rootOf(ref));
  for (Value *step : accessPath(ref))
    record = repeatStep(builder, record, *step);
  return record;
}

/// Bitfields that share an integer are written together.
void FunctionLowering::recordWrite(const Place &place) {
  if (place.referent.sharing != Sharing::Recorded)
    return;
  Place record{.base = recordOf(place.base), .components = place.components, .selected = place.selected};
  const ir::Type *type = record.components.empty() ? record.base->type->element : record.selected;
  if (program.hasRoomFor(program.types.loc, "this write to shared memory", type->leafCount * sizeof(Value *)))
    store(record, ones(module, type));
}

/// Stores each scalar of `copy` that was written.
void FunctionLowering::storeWritten(const Place &target, Value *copy, Value *record, WriteTest isWritten) {
  const ir::Type *type = copy->type->element;
  if (type->leafCount == 0)
    return;
  if (type->isNumeric()) {
    Value *last = builder.load(copy);
    return storeWrittenScalars(target, last, isWritten(last, builder.load(record)));
  }
  auto storePart = [&](auto partOf) {
    Value *part = partOf(target.base), *copyPart = partOf(copy);
    storeWritten(Place::of(part, target.referent), copyPart, partOf(record), isWritten);
  };
  if (type->isArray()) {
    emitCountedLoop(type->count, [&](Value *index) {
      storePart([&](Value *ref) { return builder.element(ref, index); });
    });
  } else if (type->isStruct()) {
    for (unsigned i = 0;
         i < type->count && program.hasRoomFor(program.types.loc, "copying this argument back"); ++i)
      storePart([&](Value *ref) { return builder.member(ref, i); });
  } else {
    store(target, builder.load(copy));
  }
}

void FunctionLowering::storeWrittenScalars(const Place &target, Value *whole, Value *isWritten) {
  auto storeWhole = [&] { store(target, whole); };
  if (whole->type->isScalar())
    return emitIf(isWritten, storeWhole);
  if (target.texel)
    return emitIf(builder.op(Op::Any, isWritten), storeWhole);
  emitIf(builder.op(Op::All, isWritten), storeWhole, [&] {
    ir::Values scalars, flags;
    builder.flatten(whole, scalars);
    builder.flatten(isWritten, flags);
    for (unsigned i = 0; i < scalars.size(); ++i) {
      Place component = target;
      component.components = {target.components.empty() ? module.uint32(i) : target.components[i]};
      component.selected = scalars[i]->type;
      emitIf(flags[i], [&] { store(component, scalars[i]); });
    }
  });
}

} // namespace hlslc::lower
