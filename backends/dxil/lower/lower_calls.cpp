#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {
namespace {

void copyArguments(ir::Builder &builder, ir::Value *call, ir::Function &caller) {
  ir::Module &module = builder.module;
  ir::Builder prologue(module);
  prologue.insertBefore(caller.body.first);
  for (ir::Value *&argument : call->operands)
    if (passesByPointer(argument->type)) {
      ir::Value *copy = prologue.variable(argument->type);
      builder.store(copy, argument);
      argument = copy;
    }
}

/// Makes the call again with a pointer to its result first.
ir::Value *lowerResult(ir::Builder &builder, ir::Value *call, ir::Function &caller) {
  ir::Builder prologue(builder.module);
  prologue.insertBefore(caller.body.first);
  ir::Values arguments = {prologue.variable(call->type)};
  llvm::append_range(arguments, call->operands);
  builder.call(call->callee, arguments)->type = builder.module.voidType();
  return builder.load(arguments.front());
}

/// Replaces the function's parameters, and gives the pointer to its result if it now has one.
ir::Value *lowerParameters(const Translation &translation, ir::Function &function) {
  ir::Module &module = translation.module;
  ir::Values originals(function.body.params);
  function.body.params = {};
  ir::Value *result = nullptr;
  if (function.returnType->hasHandles || llvm::any_of(originals, [](ir::Value *param) {
        return (param->type->isRef() ? param->type->element : param->type)->hasHandles;
      }))
    translation.error(function.loc,
                      "'" + function.name + "' is not inlined, so it cannot take or return a resource");
  if (passesByPointer(function.returnType)) {
    result = module.addParam(function.body, module.refType(function.returnType, ir::Space::Function));
    function.returnType = module.voidType();
  }
  ir::Builder prologue(module);
  if (!function.isExternal)
    prologue.insertBefore(function.body.first);
  for (ir::Value *original : originals) {
    bool byPointer = passesByPointer(original->type);
    original->replacement = module.addParam(
        function.body, byPointer ? module.refType(original->type, ir::Space::Function) : original->type);
    if (byPointer && !function.isExternal)
      original->replacement = prologue.load(original->replacement);
  }
  return result;
}

} // namespace

void lowerCalls(const Translation &translation) {
  if (!translation.isLibrary())
    return;
  for (ir::Function *function : translation.module.functions) {
    ir::Value *result = lowerParameters(translation, *function);
    if (function->isExternal)
      continue;
    ir::rewrite(
        translation.module, *function, [&](ir::Builder &builder, ir::Value *instruction) -> ir::Value * {
          if (instruction->is(ir::Op::Return) && result) {
            builder.store(result, instruction->operand(0));
            translation.module.setOperands(instruction, {});
          }
          if (!instruction->is(ir::Op::Call))
            return nullptr;
          copyArguments(builder, instruction, *function);
          return passesByPointer(instruction->type) ? lowerResult(builder, instruction, *function) : nullptr;
        });
  }
}

} // namespace hlslc::dxil
