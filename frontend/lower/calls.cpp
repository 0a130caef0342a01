// Calls of functions and of built-ins. Arguments are copied in and out; the copy is left out where no code
// could tell.
#include "frontend/lower/function.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::lower {

using ast::AttrKind;
using ast::Modifier;
using intrinsics::Direction;
using ir::Op;
using ir::Value;

/// Whether a callee has no way to reach this memory, but through the arguments that it is given. A ref
/// parameter is such memory because its own caller made sure; `this` may be any memory.
bool FunctionLowering::isUnaliased(Value *root) const {
  return root->is(Op::Var) ||
         (root->is(Op::Param) && root != thisRef && !llvm::is_contained(sharedParams, root));
}

Value *FunctionLowering::convertOpaque(const ast::Expr *conversion, Value *operand) {
  if (!conversion)
    return operand;
  llvm::SaveAndRestore standsFor(opaque, operand);
  return value(conversion);
}

void FunctionLowering::passOut(const ast::Expr *argument, bool copiesIn, Arguments &arguments) {
  const auto *converted = llvm::dyn_cast<ast::OutArgExpr>(argument);
  Place target = place(converted ? converted->target : argument);
  if (!converted && !arguments.needsCopies && target.isRef() && !target.isPrecise && !target.isAssembled) {
    Value *root = rootOf(target.base);
    if (isUnaliased(root) && !llvm::is_contained(arguments.shared, root)) {
      noteWrite(root);
      arguments.shared.push_back(root);
      arguments.writable.push_back(root);
      return arguments.values.push_back(target.base);
    }
  }
  Value *temporary = builder.variable(lowerType(argument->type));
  if (copiesIn)
    builder.store(temporary, convertOpaque(converted ? converted->copyIn : nullptr, load(target)));
  arguments.values.push_back(temporary);
  // Shaders pass a global resource as `inout` to write to its contents; its handle stays as it is.
  if (!copiesIn || !target.isMemory() || target.base->type->space != ir::Space::Resource)
    arguments.copies.push_back({std::move(target), temporary, converted ? converted->copyOut : nullptr});
}

void FunctionLowering::passInByRef(const ast::Expr *argument, Arguments &arguments) {
  Place source = place(argument);
  if (source.isRef() && (!arguments.needsCopies || argument->type->isUnsizedArray())) {
    Value *root = rootOf(source.base);
    const ir::Global *global = root->asGlobal();
    if (isReadOnly(root->type->space) || (global && global->isConstant) || argument->type->isUnsizedArray() ||
        (isUnaliased(root) && !llvm::is_contained(arguments.writable, root))) {
      arguments.shared.push_back(root);
      return arguments.values.push_back(source.base);
    }
  }
  arguments.values.push_back(spill(load(source)));
}

void FunctionLowering::passObject(const ast::CallExpr *call, Arguments &arguments) {
  Place object = place(call->object);
  bool mayWrite = !call->callee->isConstMethod;
  const ir::Global *global = object.isRef() ? rootOf(object.base)->asGlobal() : nullptr;
  bool isWritable =
      object.isRef() && !isReadOnly(object.base->type->space) && !(global && global->isConstant);
  if (!object.isRef() || arguments.needsCopies || (mayWrite && !isWritable)) {
    arguments.values.push_back(spill(load(object)));
    if (mayWrite && isWritable)
      arguments.copies.push_back({object, arguments.values.back(), nullptr});
    return;
  }
  arguments.values.push_back(object.base);
  arguments.shared.push_back(rootOf(object.base));
  if (mayWrite) {
    noteWrite(object.base);
    arguments.writable.push_back(rootOf(object.base));
  }
}

void FunctionLowering::copyBack(const Arguments &arguments) {
  for (const CopyOut &copy : arguments.copies)
    store(copy.target, convertOpaque(copy.conversion, builder.load(copy.temporary)));
}

Value *FunctionLowering::lowerCall(const ast::CallExpr *call) {
  const ast::FunctionDecl *callee = call->callee;
  if (const ast::Attr *instruction = callee->attr(AttrKind::VkExtInstruction))
    return lowerSpirvInstruction(call, *instruction);
  if (const ast::Attr *definition = callee->attr(AttrKind::VkExtTypeDef)) {
    defineSpirvType(call, *definition);
    return module.none();
  }
  if (!callee->body && (!unit.isLibrary() || unit.target.has(Feature::NoLinker)))
    error(call->loc, fmt::format("function '{}' is called but never defined", qualifiedName(*callee)));

  Arguments arguments{.needsCopies = !callee->body};
  auto passIn = [&](const ast::VarDecl *param, const ast::Expr *argument) {
    if (unit.isPassedByRef(param))
      passInByRef(argument, arguments);
    else
      arguments.values.push_back(value(argument));
  };
  if (callee->thisStruct)
    passObject(call, arguments);
  for (auto [param, argument] : llvm::zip(callee->params, call->args)) {
    if (isNeverCopied(param))
      arguments.values.push_back(passAddress(argument));
    else if (param->has(Modifier::Out))
      passOut(argument, param->has(Modifier::In), arguments);
    else if (argument == param->init)
      unit.emitRepeated(unit.locate(call->loc), [&] { passIn(param, argument); });
    else
      passIn(param, argument);
  }
  // Past the limit, default arguments are left out.
  if (arguments.values.size() < call->args.size() + (callee->thisStruct != nullptr))
    return call->type->isVoid() ? module.none() : module.undef(lowerType(call->type));
  ir::Function *target = unit.function(callee);
  at(call->loc);
  Value *result = builder.call(target, arguments.values);
  copyBack(arguments);
  return result->type->isVoid() ? module.none() : result;
}

/// An argument that names memory, and is never copied: the destination of an atomic, for example.
Value *FunctionLowering::passAddress(const ast::Expr *argument) {
  Place target = place(argument);
  Value *ref = target.texel ? target.texel->atomicRef(builder) : target.isMemory() ? target.base : nullptr;
  if (target.bitField) {
    error(argument->loc, "a bitfield has no address, so it cannot be passed here");
  } else if (ref && target.components.empty()) {
    noteWrite(ref);
    return ref;
  } else if (ref && target.components.size() == 1 && (!target.texel || ref->type->element->isScalar())) {
    noteWrite(ref);
    return componentRef(ref, target.components[0]);
  } else if (ref) {
    error(argument->loc, target.texel ? "an atomic operation needs a resource whose texels have one component"
                                      : "a swizzle has no address, so it cannot be passed here");
  }
  return spill(load(target));
}

Place FunctionLowering::builtinPlace(const ast::BuiltinCallExpr *call) {
  Value *object = nullptr;
  if (call->object) {
    bool isMemory = isStream(call->object->type) || isPatch(call->object->type);
    object = isMemory ? readableRef(place(call->object)) : value(call->object);
  }
  Arguments arguments{.needsCopies = true};
  for (auto [index, argument] : llvm::enumerate(call->args)) {
    switch (intrinsics::directionOf(*call, index)) {
    case Direction::In: arguments.values.push_back(value(argument)); break;
    case Direction::Out: passOut(argument, false, arguments); break;
    case Direction::InOut: passOut(argument, true, arguments); break;
    case Direction::Ref: arguments.values.push_back(passAddress(argument)); break;
    }
  }
  at(call->loc);
  if (intrinsics::isTexel(*call))
    return {.texel = intrinsics::Texel(builder, object, arguments.values)};
  Value *result = intrinsics::emitCall(*this, builder, *call, object, arguments.values);
  copyBack(arguments);
  return Place::of(result);
}

Value *FunctionLowering::lowerSpirvInstruction(const ast::CallExpr *call, const ast::Attr &attr) {
  ir::SpirvInstruction instruction{.opcode = static_cast<uint32_t>(attr.args[0].integer),
                                   .extendedSet = attr.args.size() > 1 ? attr.args[1].string.str() : "",
                                   .decorations = unit.decorations(*call->callee)};
  ir::Values operands;
  for (auto [param, argument] : llvm::zip(call->callee->params, call->args)) {
    unit.decorations(*param);
    if (param->attr(AttrKind::VkExtReference)) {
      operands.push_back(passAddress(argument));
    } else if (!param->attr(AttrKind::VkExtLiteral)) {
      operands.push_back(value(argument));
    } else if (Value *literal = unit.constantValue(argument); literal && operands.size() < 64) {
      instruction.literalOperands |= uint64_t(1) << operands.size();
      operands.push_back(literal);
    } else {
      error(argument->loc, "the argument of a vk::ext_literal parameter must be a constant");
    }
  }
  at(call->loc);
  Value *result = builder.emit(Op::Spirv, lowerType(call->type), operands);
  result->spirv = module.save(std::move(instruction));
  return result->type->isVoid() ? module.none() : result;
}

void FunctionLowering::defineSpirvType(const ast::CallExpr *call, const ast::Attr &attr) {
  unit.decorations(*call->callee);
  llvm::SmallVector<ir::SpirvTypeOperand, 4> operands;
  for (auto [param, argument] : llvm::zip(call->callee->params, call->args)) {
    if (param->attr(AttrKind::VkExtReference))
      operands.push_back({lowerType(argument->type)});
    else if (Value *constant = unit.constantId(argument))
      operands.push_back({nullptr, constant, param->attr(AttrKind::VkExtLiteral) != nullptr});
  }
  unit.types.defineSpirvType(attr.args[0].integer, module.spirvType(attr.args[1].integer, operands));
}

const ir::Layout *FunctionLowering::bufferLayout(const ast::Type *type, types::Memory memory) {
  if (!lowerType(type)->hasHandles)
    return unit.types.layoutOf(type, memory);
  error(unit.types.loc, fmt::format("a buffer cannot hold the objects in '{}'", toString(type)));
  return nullptr;
}

ir::TessPartitioning FunctionLowering::partitioning() {
  unit.codeDependsOnEntry = true;
  return unit.entry ? unit.entry->partitioning : ir::TessPartitioning::None;
}

void FunctionLowering::addExecutionMode(ir::SpirvAnnotation mode) {
  unit.codeDependsOnEntry = true;
  if (unit.entry)
    unit.entry->spirvExecutionModes.push_back(std::move(mode));
}

} // namespace hlslc::lower
