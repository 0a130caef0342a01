// Goes backwards from each such instruction, through values, memory, conditions and calls:
//
//   int2 step() { return int2(width(), 0); }     // Both of these calls hide the offset,
//   t.Sample(s, warp(uv), step());               // and `warp` does not.
//
// The search stops at what no constant can decide, such as a read of a resource.

#include "ir/passes/analysis/needed_constants.h"

#include "ir/passes/analysis/regions.h"
#include "ir/verify/stage_rules.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <array>

namespace hlslc::ir {
namespace {

bool isConstantExpression(const Value *value, unsigned depth = 0) {
  constexpr unsigned Patience = 3;
  return value->isLiteral() ||
         (depth < Patience && value->isInstruction() && value->effect() == Effect::Pure &&
          llvm::all_of(
              value->operands, [&](const Value *each) { return isConstantExpression(each, depth + 1); }));
}

bool choosesHandle(const Value &instruction) {
  auto hasHandles = [](const Value *operand) { return operand->type->hasHandles; };
  switch (instruction.op) {
  case Op::Return: return instruction.parent->owner && llvm::any_of(instruction.operands, hasHandles);
  case Op::Store: {
    const Value *root = rootOf(instruction.operand(0));
    return hasHandles(instruction.operand(1)) && !(root->is(Op::Var) && root->parent == instruction.parent);
  }
  default: return passesValues(&instruction) && llvm::any_of(instruction.operands, hasHandles);
  }
}

/// The operands that must become constants, or be traced to where they come from.
llvm::ArrayRef<Value *> operandsToFold(const Value &instruction) {
  const llvm::ArrayRef<Value *> operands = instruction.operands;
  if (instruction.family() == OpFamily::Sample)
    return operands.slice(3, 1);
  switch (instruction.op) {
  case Op::TexelLoad: return operands.slice(2, 1);
  case Op::Select: return operands.take_front(instruction.type->hasHandles);
  case Op::Element:
    return operands.take_back(instruction.type->element->hasHandles &&
                              instruction.type->space != Space::Resource);
  case Op::Interpolate:
  case Op::IsResident: return operands.take_front();
  case Op::Spirv: return operands;
  default: return {};
  }
}

bool mustBeFolded(const Value &instruction, std::optional<Stage> stage) {
  return !llvm::all_of(operandsToFold(instruction),
                       [](const Value *operand) { return isConstantExpression(operand); }) ||
         choosesHandle(instruction) || (stage && !isAllowedIn(*stage, instruction));
}

class ConstantTracer {
public:
  explicit ConstantTracer(const Module &module) {
    for (const Function *function : module.functions) {
      functions[&function->body] = function;
      forEachInstruction(function->body, [&](const Value *instruction) { index(*instruction, *function); });
    }
  }

  llvm::DenseSet<const Value *> run(llvm::ArrayRef<const Value *> instructions) {
    for (const Value *instruction : instructions) {
      need(Need::PlaceInEntry, instruction);
      need(Need::Result, operandsToFold(*instruction));
    }
    while (!pending.empty()) {
      const auto [kind, value] = pending.pop_back_val();
      switch (kind) {
      case Need::Result: traceResult(*value); break;
      case Need::Place: tracePlace(*value); break;
      case Need::PlaceInEntry: traceCallers(*value); break;
      case Need::Inlining: traceArguments(*value); break;
      }
    }
    return std::move(needed[static_cast<size_t>(Need::Inlining)]);
  }

private:
  /// What folding has to be able to see.
  enum class Need : uint8_t {
    Result,       ///< A value, or the contents of the memory at a ref.
    Place,        ///< Whether and how often an instruction runs, each time that its function does.
    PlaceInEntry, ///< The same through all the callers.
    Inlining      ///< A call's callee, with the arguments that it needs.
  };
  using List = llvm::SmallVector<const Value *, 2>;

  void index(const Value &instruction, const Function &function) {
    forEachPassedValue(&instruction, [&](const Value *passed, const Value *receiver) {
      passes[receiver].push_back(passed);
    });
    if (instruction.is(Op::Call))
      calls[instruction.callee].push_back(&instruction);
    if (instruction.isTerminator())
      (instruction.target ? users[instruction.target] : returns[&function]).push_back(&instruction);
    else if (instruction.is(Op::Load) || instruction.is(Op::Store) || instruction.is(Op::Call))
      for (Value *operand : instruction.operands)
        if (operand->type->isRef())
          users[rootOf(operand)].push_back(&instruction);
  }

  void need(Need kind, llvm::ArrayRef<const Value *> values) {
    for (const Value *value : values)
      if (!value->isLiteral() && needed[static_cast<size_t>(kind)].insert(value).second)
        pending.emplace_back(kind, value);
  }

  bool isNeeded(Need kind, const Value *value) const {
    return needed[static_cast<size_t>(kind)].contains(value);
  }

  const Function *functionOf(const Value &value) const {
    const Region *region = value.parent;
    while (region->owner)
      region = region->owner->parent;
    return functions.lookup(region);
  }

  void tracePlace(const Value &instruction) {
    if (instruction.isConstruct())
      need(Need::Place, users[&instruction]);
    if (instruction.is(Op::If) || instruction.is(Op::Switch) || instruction.is(Op::NextIf))
      need(Need::Result, instruction.operand(0));
    if (instruction.parent->owner)
      need(Need::Place, instruction.parent->owner);
    if (const Function *function = functionOf(instruction); withReturns.insert(function).second)
      need(Need::Place, returns[function]);
  }

  void traceCallers(const Value &instruction) {
    need(Need::Place, &instruction);
    if (const Function *function = functionOf(instruction); withCallers.insert(function).second) {
      need(Need::PlaceInEntry, calls[function]);
      need(Need::Inlining, calls[function]);
    }
  }

  void traceArguments(const Value &call) {
    for (auto [argument, param] : llvm::zip(call.operands, call.callee->body.params))
      if (isNeeded(Need::Result, param))
        need(Need::Result, argument);
  }

  /// A static becomes a value only if all the code that names it is the entry point's.
  void traceMemory(const Value &root) {
    const List &accesses = users[&root];
    if (root.is(Op::Global) && llvm::any_of(accesses, [](const Value *each) { return !each->is(Op::Load); }))
      need(Need::PlaceInEntry, accesses);
    for (const Value *access : accesses) {
      if (access->is(Op::Store)) {
        need(Need::Place, access);
        need(Need::Result, access->operands);
      } else if (access->is(Op::Call)) {
        need(Need::Place, access);
        need(Need::Inlining, access);
        for (auto [argument, param] : llvm::zip(access->operands, access->callee->body.params))
          if (rootOf(argument) == &root)
            need(Need::Result, param);
      }
    }
  }

  void traceResult(const Value &value) {
    if (value.is(Op::Result) || (value.is(Op::Param) && value.parent->owner)) {
      need(Need::Result, passes[&value]);
      need(Need::Place, value.is(Op::Result) ? value.target : value.parent->owner);
    } else if (value.is(Op::Param)) {
      for (const Value *call : calls[functionOf(value)])
        if (isNeeded(Need::Inlining, call))
          need(Need::Result, call->operand(value.imm));
      traceMemory(value);
    } else if (value.is(Op::Var) || (value.is(Op::Global) && value.type->space == Space::Private)) {
      traceMemory(value);
    } else if (value.is(Op::Call)) {
      need(Need::Inlining, &value);
      need(Need::Place, returns[value.callee]);
      for (const Value *exit : returns[value.callee])
        need(Need::Result, exit->operands);
    } else if (value.effect() == Effect::Pure || (value.is(Op::Load) && !value.operand(0)->type->layout)) {
      need(Need::Result, value.operands);
    }
  }

  llvm::DenseMap<const Region *, const Function *> functions; ///< By their bodies.
  llvm::DenseMap<const Function *, List> calls, returns;
  llvm::DenseMap<const Value *, List> passes; ///< What each merge receives.
  llvm::DenseMap<const Value *, List> users;  ///< The jumps to a construct, and the accesses to memory.
  llvm::DenseSet<const Function *> withReturns, withCallers;
  std::array<llvm::DenseSet<const Value *>, 4> needed; ///< By Need.
  llvm::SmallVector<std::pair<Need, const Value *>> pending;
};

} // namespace

llvm::DenseSet<const Value *> callsThatHideConstants(const Module &module, std::optional<Stage> stage) {
  llvm::SmallVector<const Value *> instructions;
  for (const Function *function : module.functions)
    forEachInstruction(function->body, [&](const Value *instruction) {
      if (mustBeFolded(*instruction, stage))
        instructions.push_back(instruction);
    });
  return instructions.empty() ? llvm::DenseSet<const Value *>() : ConstantTracer(module).run(instructions);
}

} // namespace hlslc::ir
