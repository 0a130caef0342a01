// For a target that has no long vectors. Each becomes an array of its scalars, with the same bytes in a
// buffer, and what computes with one works on four components at a time:
//
//   %s: f32x6 = add(%a, %b)      becomes      %l: f32x4 = add(a[0..3], b[0..3]);  %h: f32x2 = add(a[4..5],
//   b[4..5])
//
// The arrays that are values then go the way of all aggregates.

#include "ir/evaluate/expand.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// Gives types, layouts and constants with an array in the place of each long vector.
class Retyper {
public:
  explicit Retyper(Module &module) : module(module) {}

  const Type *type(const Type *old) {
    if (!old->hasLongVectors)
      return old;
    if (const Type *known = types.lookup(old))
      return known;
    const Type *made = makeType(old);
    return types[old] = made;
  }

  Value *constant(Value *old) {
    if (!old->type->hasLongVectors)
      return old;
    if (old->is(Op::Undef))
      return module.undef(type(old->type));
    if (Value *known = constants.lookup(old))
      return known;
    Values parts;
    for (Value *part : old->operands)
      parts.push_back(constant(part));
    return constants[old] = module.constantComposite(type(old->type), parts);
  }

  void retype(llvm::ArrayRef<Value *> values) {
    for (Value *value : values)
      value->type = type(value->type);
  }

private:
  const Type *makeType(const Type *old) {
    if (old->isRef())
      return module.refType(type(old->element), old->space,
                            old->layout ? layout(old->element, old->layout) : nullptr);
    if (old->isResource()) {
      ResourceAttributes attributes = *old->resource;
      attributes.layout = layout(module.arrayType(attributes.contained, 0), attributes.layout);
      attributes.contained = type(attributes.contained);
      return module.resourceType(attributes);
    }
    if (!old->isStruct())
      return module.arrayType(type(old->element), old->count);
    StructInfo info = *old->structure;
    for (StructMember &member : info.members)
      member.type = type(member.type);
    return module.structType(std::move(info));
  }

  const Layout *layout(const Type *of, const Layout *old) {
    if (!of->hasLongVectors || !of->isComposite())
      return old;
    if (const Layout *known = layouts.lookup({of, old}))
      return known;
    Layout made = *old;
    llvm::SmallVector<MemberLayout, 8> members(old->members);
    if (of->isStruct()) {
      for (auto [index, member] : llvm::enumerate(members))
        member.layout = layout(of->part(index), member.layout);
      made.members = members;
      made.structType = type(of);
    } else {
      made.kind = LayoutKind::Array;
      made.element = layout(of->element, old->element);
    }
    return layouts[{of, old}] = module.layout(made);
  }

  Module &module;
  llvm::DenseMap<const Type *, const Type *> types;
  llvm::DenseMap<std::pair<const Type *, const Layout *>, const Layout *> layouts;
  llvm::DenseMap<Value *, Value *> constants;
};

/// The op that joins the results of a reduction's pieces, or None.
Op joinerOf(Op op) {
  switch (op) {
  case Op::Dot: return Op::Add;
  case Op::Any: return Op::Or;
  case Op::All:
  case Op::WaveMatch: return Op::And;
  default: return Op::None;
  }
}

class Splitter {
public:
  Splitter(PassContext &context, Retyper &retyper)
      : context(context), module(context.module), retyper(retyper) {}

  Value *lower(Builder &builder, Value *instruction) {
    bool loadsLongVector = instruction->is(Op::Load) && instruction->type->isLongVector();
    retype(instruction);
    if (loadsLongVector && instruction->has(FlagSparse))
      moveStatus(builder, instruction);
    if (Value *read = instruction->is(Op::Status) ? sparseReads.lookup(instruction->operand(0)) : nullptr)
      instruction->operands[0] = read;

    // In a legal module, these ops take no array that was not a long vector.
    auto array =
        llvm::find_if(instruction->operands, [](Value *operand) { return operand->type->isArray(); });
    if (array == instruction->operands.end())
      return nullptr;
    if (instruction->is(Op::Insert) &&
        !context.spend((*array)->type->count / 2, instruction->loc, "splitting long vectors"))
      return *array;
    switch (instruction->op) {
    case Op::Insert: return expand(builder, Prototype::of(instruction, instruction->operands));
    case Op::ExtractDynamic: return builder.load(builder.element(inMemory(*array), instruction->operand(1)));
    case Op::InsertDynamic: return insertDynamic(builder, instruction);
    default: break;
    }
    bool computes = isComponentwise(instruction->op) || instruction->is(Op::Select) ||
                    joinerOf(instruction->op) != Op::None;
    return computes ? inPieces(builder, instruction, (*array)->type->count) : nullptr;
  }

private:
  void retype(Value *instruction) {
    retyper.retype(instruction);
    for (Value *&operand : instruction->operands)
      if (operand->isLiteral())
        operand = retyper.constant(operand);
    if (const Construct *construct = instruction->asConstruct()) {
      retyper.retype(construct->results);
      for (const Region *region : construct->regions)
        retyper.retype(region->params);
    }
  }

  /// As with a struct, the status of the first scalar stands for the whole.
  void moveStatus(Builder &builder, Value *load) {
    load->flags &= ~FlagSparse;
    Value *first = builder.partRef(load->operand(0), 0);
    sparseReads[load] = builder.emit({Op::Load, first->type->element, {first}, 0, FlagSparse});
  }

  Value *inPieces(Builder &builder, const Value *instruction, unsigned count) {
    const Op joiner = joinerOf(instruction->op);
    Values components;
    Value *total = nullptr;
    for (unsigned first = 0; first < count; first += MaxShortWidth) {
      const unsigned width = std::min(count - first, MaxShortWidth);
      Values operands;
      for (Value *operand : instruction->operands)
        operands.push_back(operand->type->isArray() ? piece(builder, operand, first, width) : operand);
      Prototype prototype = Prototype::of(instruction, operands);
      if (joiner == Op::None)
        prototype.type = module.vectorType(instruction->type->element->scalar, width);
      Value *result = builder.emit(prototype);
      if (joiner == Op::None)
        components.append(builder.parts(result));
      else
        total = total ? builder.op(joiner, {total, result}) : result;
    }
    return total ? total : builder.construct(instruction->type, components);
  }

  static Value *piece(Builder &builder, Value *array, unsigned first, unsigned width) {
    Values components;
    for (unsigned index = first; index < first + width; ++index)
      components.push_back(builder.extract(array, index));
    return builder.vector(components);
  }

  /// A ref to a copy of `array`. It is made where the value is, so a loop that indexes it copies nothing.
  Value *inMemory(Value *array) {
    Value *&copy = copies[array];
    if (copy)
      return copy;
    if (array->isLiteral()) {
      Global *table = module.createGlobal("table", array->type, Space::Private);
      table->isConstant = true;
      table->initializer = array->is(Op::Undef) ? module.zero(array->type) : array;
      return copy = table;
    }
    Builder builder(module);
    builder.loc = array->loc;
    builder.insertBefore(array->is(Op::Param)    ? array->parent->first
                         : array->is(Op::Result) ? array->target->next
                                                 : array->next);
    copy = builder.variable(array->type);
    builder.store(copy, array);
    return copy;
  }

  static Value *insertDynamic(Builder &builder, const Value *instruction) {
    Value *copy = builder.variable(instruction->type);
    builder.store(copy, instruction->operand(0));
    builder.store(builder.element(copy, instruction->operand(2)), instruction->operand(1));
    return builder.load(copy);
  }

  PassContext &context;
  Module &module;
  Retyper &retyper;
  llvm::DenseMap<Value *, Value *> copies;
  llvm::DenseMap<Value *, Value *> sparseReads;
};

} // namespace

void splitLongVectors(PassContext &context) {
  Module &module = context.module;
  Retyper retyper(module);
  for (Global *global : module.globals) {
    global->type = retyper.type(global->type);
    if (global->initializer)
      global->initializer = retyper.constant(global->initializer);
  }
  for (Function *function : module.functions) {
    function->returnType = retyper.type(function->returnType);
    retyper.retype(function->body.params);
    if (function->isExternal)
      continue;
    Splitter splitter(context, retyper);
    rewrite(module, *function,
            [&](Builder &builder, Value *instruction) { return splitter.lower(builder, instruction); });
    splitAggregates(context, *function);
    if (context.diagnostics.hasErrors())
      return;
    simplify(module, *function);
  }
  keepingResourcesUsed(module, [&] { finishModule(context); });
}

} // namespace hlslc::ir
