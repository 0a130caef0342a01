#pragma once

#include "ir/core/address.h"
#include "ir/evaluate/evaluate.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/DenseMap.h>

#include <cstdlib>

namespace hlslc::ir {

/// Runs one lane of a function whose only input is a SystemQuery and whose only effects are Printf ops,
/// before or after any pass. Its values are the module's constants.
class TestInterpreter {
public:
  TestInterpreter(Module &module, uint32_t input) : module(module), builder(module), input(input) {}

  /// The operands of each Printf that ran.
  std::vector<uint64_t> run(const Function &function) {
    for (Global *global : module.globals)
      memory[global] = global->initializer;
    runRegion(function.body, {});
    return printed;
  }

private:
  /// Terminators are followed upwards until the construct that they name takes them.
  struct Jump {
    const Value *terminator;
    Values values;
  };
  struct Pointer {
    Value *root;
    llvm::SmallVector<uint64_t> path;
  };

  Value *valueOf(Value *value) { return value->isLiteral() ? value : values.lookup(resolved(value)); }
  Pointer pointerOf(Value *ref) { return ref->op == Op::Global ? Pointer{ref} : pointers.lookup(ref); }

  Value *withPart(Value *whole, llvm::ArrayRef<uint64_t> path, Value *part) {
    if (path.empty())
      return part;
    Values parts = builder.parts(whole);
    parts[path[0]] = withPart(parts[path[0]], path.drop_front(), part);
    return module.constantComposite(whole->type, parts);
  }

  Jump runRegion(const Region &region, llvm::ArrayRef<Value *> arguments) {
    for (size_t index = 0; index < arguments.size(); ++index)
      values[region.params[index]] = arguments[index];
    for (Value *instruction : region) {
      Values operands;
      for (Value *operand : instruction->operands)
        operands.push_back(valueOf(operand));
      if (instruction->isTerminator())
        return {instruction, operands};
      if (Construct *construct = instruction->asConstruct()) {
        Jump jump = runConstruct(*construct, operands);
        if (jump.terminator->target != construct)
          return jump;
        for (size_t index = 0; index < construct->results.size(); ++index)
          values[construct->results[index]] = jump.values[index];
      } else {
        Value *result = execute(*instruction, operands);
        values[instruction] = result;
      }
    }
    std::abort();
  }

  Jump runConstruct(const Construct &construct, Values operands) {
    if (construct.op != Op::Loop)
      return runRegion(operands.empty() ? construct.body() : *chosenArm(construct, operands[0]), {});
    while (true) {
      Jump jump = runRegion(construct.body(), operands);
      if (jump.terminator->op != Op::Continue || jump.terminator->target != &construct)
        return jump;
      jump = runRegion(construct.latch(), jump.values);
      llvm::ArrayRef<Value *> passed = jump.values;
      size_t count = construct.body().params.size();
      if (jump.terminator->op == Op::NextIf && !passed.consume_front()->bits)
        return {jump.terminator, Values(passed.drop_front(count))};
      operands.assign(passed.begin(), passed.begin() + count);
    }
  }

  Value *access(Value &instruction, llvm::ArrayRef<Value *> operands) {
    Pointer pointer = pointerOf(instruction.operand(0));
    Value *contents = memory[pointer.root];
    if (instruction.op == Op::Store)
      return memory[pointer.root] = withPart(contents, pointer.path, operands[1]);
    if (instruction.op == Op::Load) {
      for (uint64_t index : pointer.path)
        contents = builder.extract(contents, index);
      return contents;
    }
    pointer.path.push_back(instruction.op == Op::Member ? instruction.imm : operands[1]->bits);
    pointers[&instruction] = pointer;
    return nullptr;
  }

  Value *call(const Value &instruction, llvm::ArrayRef<Value *> operands) {
    for (Value *param : instruction.callee->body.params)
      if (param->type->isRef())
        pointers[param] = pointerOf(instruction.operand(param->imm));
    Values result = runRegion(instruction.callee->body, operands).values;
    return result.empty() ? nullptr : result[0];
  }

  Value *execute(Value &instruction, llvm::ArrayRef<Value *> operands) {
    switch (instruction.op) {
    case Op::SystemQuery: return module.uint32(input);
    case Op::Printf: printed.push_back(operands[0]->bits); return nullptr;
    case Op::Call: return call(instruction, operands);
    case Op::Var:
      pointers[&instruction] = {&instruction};
      return memory[&instruction] = module.undef(instruction.type->element);
    case Op::Member:
    case Op::Element:
    case Op::Load:
    case Op::Store: return access(instruction, operands);
    case Op::Select: return operands[operands[0]->bits ? 1 : 2];
    case Op::Construct:
    case Op::Extract: return builder.emit(Prototype::of(&instruction, operands));
    case Op::ExtractDynamic: return builder.extract(operands[0], operands[1]->bits);
    case Op::InsertDynamic: return withPart(operands[0], operands[2]->bits, operands[1]);
    default: {
      Value *result = evaluate(module, Prototype::of(&instruction, operands));
      return result ? result : module.undef(instruction.type);
    }
    }
  }

  Module &module;
  Builder builder;
  uint32_t input;
  llvm::DenseMap<const Value *, Value *> values, memory;
  llvm::DenseMap<const Value *, Pointer> pointers;
  std::vector<uint64_t> printed;
};

} // namespace hlslc::ir
