#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {
namespace {

bool passesByPointer(const ir::Type *type) { return type->isAggregate() || type->isMatrix(); }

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
ir::Value *lowerParameters(const Context &context, ir::Function &function) {
  ir::Module &module = context.module;
  ir::Values originals(function.body.params);
  function.body.params = {};
  ir::Value *result = nullptr;
  if (function.returnType->hasHandles || llvm::any_of(originals, [](ir::Value *param) {
        return (param->type->isRef() ? param->type->element : param->type)->hasHandles;
      }))
    context.error(function.loc,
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

void lowerCalls(const Context &context) {
  for (ir::Function *function : context.module.functions) {
    ir::Value *result = lowerParameters(context, *function);
    if (function->isExternal)
      continue;
    ir::rewrite(context.module, *function, [&](ir::Builder &builder, ir::Value *instruction) -> ir::Value * {
      if (instruction->is(ir::Op::Return) && result) {
        builder.store(result, instruction->operand(0));
        context.module.setOperands(instruction, {});
      }
      if (!instruction->is(ir::Op::Call))
        return nullptr;
      copyArguments(builder, instruction, *function);
      return passesByPointer(instruction->type) ? lowerResult(builder, instruction, *function) : nullptr;
    });
  }
}

void lowerPayloads(const Context &context, const ir::EntryPoint &entry) {
  ir::Function &function = *entry.function;
  ir::Builder prologue(context.module);
  prologue.insertBefore(function.body.first);
  bool hasPayloads = false;
  for (ir::Global *global : entry.interface) {
    if (global->space() != ir::Space::Payload)
      continue;
    hasPayloads = true;
    global->replacement =
        entry.stage == ir::Stage::Mesh
            ? prologue.targetOp(uint32_t(Op::GetMeshPayload), ir::Effect::Volatile, global->type, {})
            : context.module.addParam(function.body, global->type);
  }
  if (hasPayloads)
    ir::forEachInstruction(function.body, ir::forwardOperands);
}

} // namespace hlslc::dxil
