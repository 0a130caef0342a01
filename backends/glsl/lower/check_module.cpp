#include "backends/glsl/lower/lowerings.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

/// What follows "has no", if no version of the language has the op.
llvm::StringRef lackOf(const Value &instruction) {
  if (instruction.family() == OpFamily::RayQuery)
    return "ray queries";
  if (instruction.family() == OpFamily::Residency)
    return "residency status";
  switch (instruction.op) {
  case Op::HeapHandle: return "descriptor heaps";
  case Op::DeviceRef: return "device addresses";
  case Op::GatherRaw: return "raw gathers";
  case Op::SamplePosition: return "standard sample positions";
  case Op::ReadClock: return "clock";
  case Op::Printf: return "'printf'";
  case Op::Spirv: return "inline SPIR-V";
  default: return {};
  }
}

void requireShape(Compilation &compilation, const Global &resource, SourceLoc loc) {
  const ResourceAttributes &attributes = resource.attributes();
  if (resource.descriptorCount() == 0)
    compilation.refuse(loc, "has no unbounded arrays of resources; give '" + resource.name + "' a size");
  if (bindingKindOf(resource) == BindingKind::StorageBlock)
    compilation.require(facility::StorageBuffers, loc);
  if (!attributes.hasTexels())
    return;
  if (attributes.feedback != Feedback::None)
    return compilation.refuse(loc, "has no sampler feedback");
  if (bitWidth(attributes.contained->scalar) == 64)
    compilation.refuse(loc, "has no texels of 64 bits");
  if (attributes.isWritable())
    compilation.require(attributes.multisampled ? facility::MultisampledImages : facility::Images, loc);
  if (attributes.dimension == Dimension::Buffer)
    compilation.require(facility::TypedBuffers, loc);
  if (attributes.dimension == Dimension::TextureCube && attributes.arrayed)
    compilation.require(facility::CubeArrays, loc);
  if (attributes.multisampled)
    compilation.require(attributes.arrayed ? facility::MultisampledArrays : facility::Multisampling, loc);
}

void recordAccess(Compilation &compilation, const Value &access) {
  Value *handle = rootOf(access.operand(0));
  if (handle->family() == OpFamily::ResourceRef)
    handle = handle->operand(0);
  const Global *resource = resourceOf(handle);
  if (!resource)
    return;
  ResourceUse &use = compilation.uses[resource];
  const bool isAtomic = access.family() == OpFamily::Atomic;
  use.hasAtomics |= isAtomic;
  use.hasStores |= access.is(Op::Store);
  use.isRead |= isAtomic || access.effect() == Effect::Read;
  use.isWritten |= access.effect() == Effect::Write;
}

class TypeChecker {
public:
  explicit TypeChecker(Compilation &compilation) : compilation(compilation) {}

  void check(const Type *type, SourceLoc loc) {
    if (type->isResource() || !seen.insert(type).second)
      return;
    if (type->kind == TypeKind::Spirv)
      compilation.refuse(loc, "has no inline SPIR-V");
    if (type->isScalar() && bitWidth(type->scalar) == 64)
      compilation.require(type->isFloat() ? facility::Doubles : facility::Int64, loc);
    // A matrix that the language lacks is an array of its rows.
    if (type->isArray() && !type->withoutArrays()->isResource() &&
        (type->element->isArray() || (type->element->isMatrix() && !type->element->isProperMatrix())))
      compilation.require(facility::ArraysOfArrays, loc);
    if (type->isStruct())
      for (const StructMember &member : type->members())
        check(member.type, loc);
    else if (type->element)
      check(type->element, loc);
  }

private:
  Compilation &compilation;
  llvm::DenseSet<const Type *> seen;
};

} // namespace

void checkModule(Compilation &compilation) {
  constexpr OpSet Accesses =
      OpSet::of({OpFamily::Atomic}) | OpSet{Op::Load, Op::Store, Op::TexelLoad, Op::TexelStore};
  llvm::SmallDenseSet<const void *, 32> reported;
  for (const Function *function : compilation.module.functions)
    forEachInstruction(function->body, [&](Value *instruction) {
      const llvm::StringRef lack = lackOf(*instruction);
      if (!lack.empty() && reported.insert(lack.data()).second)
        compilation.refuse(instruction, "has no " + lack);
      if (instruction->is(Op::Handle) && reported.insert(resourceOf(instruction)).second)
        requireShape(compilation, *resourceOf(instruction), instruction->loc);
      if (Accesses.contains(instruction->op))
        recordAccess(compilation, *instruction);
    });
  for (const Global *global : compilation.module.globals) {
    if (global->spirvStorageClass || !global->decorations.empty())
      compilation.refuse(global->loc, "has no inline SPIR-V");
    for (const SignatureElement &element : global->interface.elements)
      if (!element.decorations.empty())
        compilation.refuse(element.loc, "has no inline SPIR-V");
  }
  if (!compilation.entry.spirvExecutionModes.empty())
    compilation.refuse(compilation.entry.loc,
                       "has no execution modes of SPIR-V, nor a group size from a specialisation constant");
}

void checkTypes(Compilation &compilation) {
  constexpr OpSet Inexact =
      OpSet{Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma} | OpSet::of({OpFamily::Comparison});
  TypeChecker checker(compilation);
  for (const Function *function : compilation.module.functions)
    forEachInstruction(function->body, [&](const Value *instruction) {
      const SourceLoc loc = instruction->loc.isKnown() ? instruction->loc : function->loc;
      checker.check(instruction->type, loc);
      if (instruction->has(FlagPrecise) && Inexact.contains(instruction->op) &&
          instruction->operand(0)->type->isFloat() && !std::exchange(compilation.hasPreciseSteps, true))
        compilation.require(facility::Precise, loc);
      for (const Value *operand : instruction->operands)
        if (!operand->isLocal())
          checker.check(operand->type, loc);
    });
  for (const StageVariable &variable : compilation.stageVariables)
    checker.check(variable.global->valueType()->withoutArrays(), variable.global->loc);
}

} // namespace hlslc::glsl
