// Calls of functions and of built-ins.
#include "frontend/lower/code/function.h"

#include <fmt/core.h>

namespace hlslc::lower {

using ast::AttrKind;
using ast::Modifier;
using intrinsics::Direction;
using ir::Op;
using ir::Value;

Value *FunctionLowering::lowerCall(const ast::CallExpr *call) {
  const ast::FunctionDecl *callee = call->callee;
  if (const ast::Attr *instruction = callee->attr(AttrKind::VkExtInstruction))
    return lowerSpirvInstruction(call, *instruction);
  if (const ast::Attr *definition = callee->attr(AttrKind::VkExtTypeDef)) {
    defineSpirvType(call, *definition);
    return module.none();
  }
  if (!callee->body && (!program.isLibrary() || program.target.has(Feature::NoLinker)))
    error(call->loc, fmt::format("function '{}' is called but never defined", qualifiedName(*callee)));

  Arguments arguments{.callee = callee->body ? callee : nullptr, .firstLoan = loans.size()};
  if (callee->thisStruct)
    passObject(call, arguments);
  for (auto [param, argument] : llvm::zip(callee->params, call->args)) {
    if (isNeverCopied(param))
      passNeverCopied(argument, arguments);
    else if (param->has(Modifier::Out))
      passOut(argument, param->has(Modifier::In), param->has(Modifier::Precise), arguments);
    else if (argument == param->init)
      passDefault(param, call->loc, arguments);
    else
      passIn(param, argument, arguments);
  }
  finishArguments(arguments);
  // Default arguments may then be missing.
  if (!program.hasRoomFor(call->loc, "lowering this call"))
    return call->type->isVoid() ? module.none() : module.undef(lowerType(call->type));
  ir::Function *target = program.functions.get(callee, arguments.referents);
  if (callee->body)
    llvm::copy_if(arguments.records, std::back_inserter(arguments.values), std::identity());
  at(call->loc);
  Value *result = builder.call(target, arguments.values);
  copyBack(arguments);
  if (result->type->isVoid())
    return module.none();
  return callee->has(Modifier::Precise) ? markPrecise(builder, result) : result;
}

static Referent contentsOf(const ast::Expr *resource) {
  return {.sharing = Sharing::Device, .variable = effects::namedGlobal(resource)};
}

Place FunctionLowering::builtinPlace(const ast::BuiltinCallExpr *call) {
  Value *object = nullptr;
  std::optional<Place> replaced;
  if (intrinsics::replacesObject(*call)) {
    replaced = place(call->object);
    object = load(*replaced);
  } else if (call->object) {
    bool isMemory = isStream(call->object->type) || isPatch(call->object->type);
    object = isMemory ? readableRef(place(call->object)) : value(call->object);
  }
  Arguments arguments{.firstLoan = loans.size()};
  for (auto [index, argument] : llvm::enumerate(call->args)) {
    switch (intrinsics::directionOf(*call, index)) {
    case Direction::In: arguments.add(value(argument)); break;
    case Direction::Out: passOut(argument, false, false, arguments); break;
    case Direction::InOut: passOut(argument, true, false, arguments); break;
    case Direction::Ref: arguments.add(addressForInstruction(argument)); break;
    }
  }
  finishArguments(arguments);
  at(call->loc);
  if (intrinsics::isTexel(*call))
    return {.texel = intrinsics::Texel(builder, object, arguments.values),
            .referent = contentsOf(call->object)};
  Place result = Place::of(intrinsics::emitCall(*this, builder, *call, object, arguments.values));
  copyBack(arguments);
  if (replaced) {
    if (!call->object->type->isConst)
      store(*replaced, result.base);
    return Place::of(module.none());
  }
  if (result.isMemory() && result.base->type->space == ir::Space::Buffer)
    result.referent = contentsOf(call->object);
  else if (result.isMemory() &&
           llvm::is_contained({ir::Space::Device, ir::Space::Record}, result.base->type->space))
    result.referent.sharing = Sharing::Device;
  return result;
}

Value *FunctionLowering::lowerSpirvInstruction(const ast::CallExpr *call, const ast::Attr &attr) {
  ir::SpirvInstruction instruction{.opcode = static_cast<uint32_t>(attr.args[0].integer),
                                   .extendedSet = attr.args.size() > 1 ? attr.args[1].string.str() : "",
                                   .decorations = program.decorations(*call->callee)};
  ir::Values operands;
  for (auto [param, argument] : llvm::zip(call->callee->params, call->args)) {
    program.decorations(*param);
    if (param->attr(AttrKind::VkExtReference)) {
      operands.push_back(addressForInstruction(argument));
    } else if (!param->attr(AttrKind::VkExtLiteral)) {
      operands.push_back(value(argument));
    } else if (Value *literal = program.constants.valueOf(argument); literal && operands.size() < 64) {
      instruction.literalOperands |= uint64_t(1) << operands.size();
      operands.push_back(literal);
    } else {
      error(argument->loc, "the argument of a vk::ext_literal parameter must be a constant");
    }
  }
  at(call->loc);
  checkSpirvWidths(call);
  Value *result = builder.emit(Op::Spirv, lowerType(call->type), operands);
  result->spirv = module.save(std::move(instruction));
  return result->type->isVoid() ? module.none() : result;
}

/// A long vector is no one SPIR-V value.
void FunctionLowering::checkSpirvWidths(const ast::CallExpr *call) {
  auto check = [&](const ast::Expr *expr) {
    if (containsLongVector(expr->type))
      error(expr->loc, longVectorFault(expr->type, "inline SPIR-V"));
  };
  check(call);
  llvm::for_each(call->args, check);
}

void FunctionLowering::defineSpirvType(const ast::CallExpr *call, const ast::Attr &attr) {
  program.decorations(*call->callee);
  checkSpirvWidths(call);
  llvm::SmallVector<ir::SpirvTypeOperand, 4> operands;
  for (auto [param, argument] : llvm::zip(call->callee->params, call->args)) {
    if (param->attr(AttrKind::VkExtReference))
      operands.push_back({lowerType(argument->type)});
    else if (Value *constant = program.constants.idOf(argument))
      operands.push_back({nullptr, constant, param->attr(AttrKind::VkExtLiteral) != nullptr});
  }
  program.types.defineSpirvType(attr.args[0].integer, module.spirvType(attr.args[1].integer, operands));
}

const ir::Layout *FunctionLowering::bufferLayout(const ast::Type *type, types::Memory memory) {
  if (!lowerType(type)->hasHandles)
    return program.types.layoutOf(type, memory);
  error(program.types.loc, fmt::format("a buffer cannot hold the objects in '{}'", toString(type)));
  return nullptr;
}

ir::TessPartitioning FunctionLowering::partitioning() {
  program.functions.dependOnEntry = true;
  return program.entry ? program.entry->partitioning : ir::TessPartitioning::None;
}

const ir::EntryPoint *FunctionLowering::entry() {
  program.functions.dependOnEntry = true;
  return program.entry;
}

void FunctionLowering::addExecutionMode(ir::SpirvAnnotation mode) {
  program.functions.dependOnEntry = true;
  if (program.entry)
    program.entry->spirvExecutionModes.push_back(std::move(mode));
}

} // namespace hlslc::lower
