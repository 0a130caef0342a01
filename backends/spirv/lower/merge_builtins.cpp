#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

// A built-in can be reached through a semantic, through an intrinsic and through inline SPIR-V, each of which
// brings a variable. Vulkan allows an entry point only one.

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isLoad(const Value *instruction) {
  return instruction->is(Op::Load) || isTargetOp(instruction, spv::OpLoad);
}

class BuiltinMerging {
public:
  BuiltinMerging(Compilation &compilation, StagedFunction staged)
      : compilation(compilation), module(compilation.module), staged(staged) {}

  void run() {
    if (staged.entry)
      mergeInterface(*staged.entry);
    rewrite(module, staged.function,
            [&](Builder &builder, Value *instruction) { return redirect(builder, instruction); });
  }

private:
  Global *&chosenFor(const Global &global, spv::BuiltIn builtin) {
    return chosen[{builtin, storageOf(global)}];
  }

  /// Keeps the first variable of each built-in.
  void mergeInterface(EntryPoint &entry) {
    llvm::erase_if(entry.interface, [&](Global *global) {
      std::optional<spv::BuiltIn> builtin = builtinIn(global->decorations);
      if (!builtin)
        return false;
      if (Global *&first = chosenFor(*global, *builtin); !first)
        first = global;
      return variableFor(*global, *builtin) != global;
    });
  }

  Global *variableFor(Global &global, spv::BuiltIn builtin) {
    Global *&variable = chosenFor(global, builtin);
    if (!variable)
      variable = global.space() == Space::Input
                     ? compilation.builtinInput(builtin, global.valueType(), staged.stage())
                     : &global;
    if (variable->name.empty())
      variable->name = global.name;
    for (const SpirvAnnotation &decoration : global.decorations)
      if (!findAnnotation(variable->decorations, decoration.kind))
        variable->decorations.push_back(decoration);
    if (global.space() == Space::Input)
      compilation.decorateInput(*variable, staged.stage());
    if (staged.entry && builtin == spv::BuiltInFragDepth)
      addExecutionMode(*staged.entry, spv::ExecutionModeDepthReplacing);
    if (staged.entry && builtin == spv::BuiltInFragStencilRefEXT)
      addExecutionMode(*staged.entry, spv::ExecutionModeStencilRefReplacingEXT);
    return variable;
  }

  /// `ref` within the built-in's one variable, whose integers may have the other sign.
  Value *redirectRef(Builder &builder, Value *ref) {
    Global *global = rootOf(ref)->asGlobal();
    if (!global || global->decorations.empty())
      return ref;
    std::optional<spv::BuiltIn> builtin = builtinIn(global->decorations);
    if (!builtin) {
      if (global->spirvStorageClass == spv::StorageClassInput)
        compilation.decorateInput(*global, staged.stage());
      return ref;
    }
    Value *redirected = variableFor(*global, *builtin);
    if (redirected == global)
      return ref;
    const Type *own = global->valueType(), *kept = redirected->type->element;
    const Type *ownLeaf = own->withoutArrays(), *keptLeaf = kept->withoutArrays();
    bool differsInSign = ownLeaf->isInteger() && keptLeaf->isInteger() &&
                         bitWidth(ownLeaf->scalar) == bitWidth(keptLeaf->scalar) &&
                         withLeafKind(module, own, keptLeaf->scalar) == kept;
    if (own != kept && !differsInSign) {
      compilation.diagnostics.error(
          builder.loc, fmt::format("built-in {} is used both as '{}' and as '{}'; declare it with one type",
                                   static_cast<uint32_t>(*builtin), describe(own), describe(kept)));
      return ref;
    }
    for (Value *step : accessPath(ref))
      redirected = step->is(Op::Member) ? builder.member(redirected, step->imm)
                                        : builder.element(redirected, step->operand(1));
    return redirected;
  }

  Value *redirect(Builder &builder, Value *instruction) {
    if (instruction->is(Op::Member) || instruction->is(Op::Element))
      return nullptr;
    for (Value *&operand : instruction->operands)
      if (operand->type->isRef())
        operand = redirectRef(builder, operand);
    if (instruction->is(Op::Store) && instruction->operand(1)->type != instruction->operand(0)->type->element)
      instruction->operands[1] =
          builder.bitcast(instruction->operand(1), instruction->operand(0)->type->element->scalar);
    if (!isLoad(instruction))
      return nullptr;
    Value *ref = instruction->operand(0);
    const Global *global = rootOf(ref)->asGlobal();
    bool changes = global && instruction->is(Op::Load) && compilation.isVolatile(*global, staged.stage());
    if (!changes && instruction->type == ref->type->element)
      return nullptr;
    return builder.bitcast(compilation.loadInput(builder, ref, staged.stage()), instruction->type->scalar);
  }

  Compilation &compilation;
  Module &module;
  StagedFunction staged;
  llvm::SmallDenseMap<std::pair<uint32_t, uint32_t>, Global *, 8> chosen;
};

/// Whether the source names a built-in by itself, and not through a system value.
bool isSpelledOut(const Global *global) {
  return global->spirvStorageClass == spv::StorageClassInput ||
         global->spirvStorageClass == spv::StorageClassOutput ||
         llvm::any_of(global->interface.elements, [](const SignatureElement &element) {
           return !element.vulkanBuiltin.empty() || builtinIn(element.decorations);
         });
}

} // namespace

void mergeBuiltins(Compilation &compilation, StagedFunction staged) {
  if (llvm::any_of(compilation.module.globals, isSpelledOut))
    BuiltinMerging(compilation, staged).run();
}

} // namespace hlslc::spirv
