#include "ir/passes/analysis/kept_calls.h"

#include "ir/core/address.h"
#include "ir/passes/analysis/needed_constants.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

using enum OpFamily;

/// The ops that mean the same in any function of any stage.
constexpr OpSet NeutralOps =
    ComputingOps |
    OpSet::of({Control, Call, Debug, Composite, Memory, Atomic, Handle, ResourceRef, Buffer, Sample, Texture,
               Residency, Marker, RayQuery}) |
    OpSet{Op::Exit, Op::Continue, Op::Next, Op::NextIf, Op::Return, Op::Printf, Op::ReadClock};
/// Those that can be lowered in any function, if its stage is known.
constexpr OpSet StagedOps =
    OpSet::of({Barrier, Derivative, OpFamily::Query, Wave, Quad}) | OpSet{Op::Discard, Op::IsHelperLane};

/// The mark is followed only within a function.
bool letsNonUniformOut(const Value &instruction) {
  if (OpSet{Op::Element, Op::Handle, Op::HeapHandle, Op::Convert, Op::Bitcast}.contains(instruction.op))
    return false;
  return llvm::any_of(instruction.operands, [](const Value *operand) {
    while (operand->op == Op::Convert || operand->op == Op::Bitcast)
      operand = operand->operand(0);
    return operand->op == Op::NonUniform;
  });
}

bool canCross(const Type *type) {
  if (type->isRef())
    type = type->element;
  return type->isVoid() || (!type->hasHandles && !type->hasOpaqueValues && type->leafCount > 0 &&
                            type->kind != TypeKind::Spirv);
}

/// A callee can be given a copy of the thread's own memory, and of a little that is read-only.
bool canPass(Value *argument) {
  constexpr uint64_t MaxCopiedLeaves = 256;
  if (!argument->type->isRef())
    return true;
  const Value *root = rootOf(argument);
  if (root->op == Op::Var || root->op == Op::Param)
    return true;
  const ir::Global *global = root->asGlobal();
  return (isReadOnly(root->type->space) || (global && global->isConstant)) &&
         argument->type->element->leafCount <= MaxCopiedLeaves;
}

/// A pixel shader often declares these only because it shares a struct with the stage before. To read one
/// asks for a feature, which a target may lack.
bool hasOptionalInput(const ir::Global &global, Stage stage) {
  return stage == Stage::Pixel && global.space() == Space::Input &&
         llvm::any_of(global.interface.elements, [](const SignatureElement &element) {
           return !llvm::is_contained({SystemValue::None, SystemValue::Position, SystemValue::IsFrontFace},
                                      element.systemValue);
         });
}

void collectStructs(const Type *type, llvm::SmallPtrSetImpl<const Type *> &structs) {
  type = (type->isRef() ? type->element : type)->withoutArrays();
  if (type->isStruct() && structs.insert(type).second)
    for (const StructMember &member : type->members())
      collectStructs(member.type, structs);
}

} // namespace

bool hasUnreadableInput(const ir::Global &global, Stage stage) {
  return stage == Stage::Pixel && global.space() == Space::Input &&
         llvm::any_of(global.interface.elements,
                      [](const SignatureElement &element) { return element.vulkanBuiltin == "PointSize"; });
}

bool passesOnlyScalars(const Function &function) {
  auto isPlain = [](const Type *type) {
    if (type->isRef())
      type = type->element;
    return type->isVoid() || (type->isArray() ? type->element : type)->isScalar();
  };
  return isPlain(function.returnType) &&
         llvm::all_of(function.body.params, [&](const Value *param) { return isPlain(param->type); });
}

KeptCallFinder::KeptCallFinder(const Module &module) : module(module), facts(module.functionCount()) {
  if (module.options.stage != Stage::Library && module.options.stage != Stage::Hull)
    stage = module.options.stage;
  for (const Function *function : module.functions) {
    Facts &own = facts[function->id];
    forEachInstruction(function->body, [&](const Value *instruction) { visit(*instruction, own); });
  }
  for (const EntryPoint &entry : module.entryPoints)
    for (const ir::Global *global : entry.interface)
      if (hasUnreadableInput(*global, entry.stage) || hasOptionalInput(*global, entry.stage))
        collectStructs(global->valueType(), partlyReadStructs);
  if (!keepsNone)
    hidingConstants = callsThatHideConstants(module, stage);
}

void KeptCallFinder::visitGlobal(const ir::Global &global, Facts &own) const {
  const Space space = global.space();
  own.belongsToEntry |= space == Space::Input || space == Space::Output || space == Space::Payload ||
                        global.spirvStorageClass.has_value();
  if (space == Space::Resource)
    own.belongsToEntry |= global.attributes().rasterizerOrdered;
  // A hull shader's two phases have statics of their own.
  if (space == Space::Private && !global.isConstant)
    own.belongsToEntry |= global.valueType()->hasHandles || module.options.stage == Stage::Hull;
  own.belongsToEntry |= space == Space::Workgroup && !stage;
}

void KeptCallFinder::visit(const Value &instruction, Facts &own) {
  const Op op = instruction.op;
  keepsNone |= letsNonUniformOut(instruction);
  for (const Value *operand : instruction.operands)
    if (const ir::Global *global = operand->asGlobal())
      visitGlobal(*global, own);
  if (op == Op::Call) {
    own.belongsToEntry |= facts[instruction.callee->id].belongsToEntry;
    return;
  }
  // Outside pixel shaders, quads are formed for the entry point's code.
  const bool needsQuads = instruction.effect() == Effect::Derivative || instruction.family() == Quad;
  const bool isBound =
      needsQuads ? stage != Stage::Pixel : !NeutralOps.contains(op) && !(stage && StagedOps.contains(op));
  own.belongsToEntry |= isBound || (op == Op::HeapHandle && instruction.type->resource->rasterizerOrdered);
}

bool KeptCallFinder::takesPartlyReadStruct(const Function &function) const {
  if (partlyReadStructs.empty())
    return false;
  llvm::SmallPtrSet<const Type *, 8> taken;
  for (const Value *param : function.body.params)
    collectStructs(param->type, taken);
  return llvm::any_of(taken, [&](const Type *each) { return partlyReadStructs.contains(each); });
}

bool KeptCallFinder::canKeep(const Value &call, llvm::ArrayRef<Value *> arguments) const {
  const Function &callee = *call.callee;
  return !keepsNone && !call.imm && !facts[callee.id].belongsToEntry && !hidingConstants.contains(&call) &&
         canCross(callee.returnType) && !takesPartlyReadStruct(callee) &&
         llvm::all_of(callee.body.params, [](const Value *param) { return canCross(param->type); }) &&
         llvm::all_of(arguments, canPass);
}

} // namespace hlslc::ir
