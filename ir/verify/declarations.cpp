#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

bool isInterface(const Global &global) {
  const Space space = global.space();
  return (space == Space::Input || space == Space::Output || space == Space::Payload) &&
         !global.spirvStorageClass;
}

/// Takes the elements of one `type`, repeated `copies` times by the arrays around it, from `elements`.
Fault takeElements(const Type *type, uint64_t copies, llvm::ArrayRef<SignatureElement> &elements) {
  if (type->leafCount == 0)
    return nullptr;
  if (type->isArray())
    return takeElements(type->element, copies * type->count, elements);
  if (type->isStruct()) {
    for (const StructMember &member : type->members())
      if (Fault fault = takeElements(member.type, copies, elements))
        return fault;
    return nullptr;
  }
  if (!type->isNumeric() || elements.empty())
    return "a stage input or output needs an element for each scalar, vector and matrix, and holds nothing "
           "else";
  const SignatureElement &element = elements.consume_front();
  if (type->isMatrix())
    copies *= element.orientation == Orientation::RowMajor ? type->rows() : type->columns();
  return unless(element.semanticIndices.size() == copies,
                "a signature element needs one semantic index for each row");
}

Fault checkInterface(const Global &global, TypeChecker &types) {
  const InterfaceInfo &info = global.interface;
  if ((global.space() == Space::Payload) != (info.role >= InterfaceRole::RayPayload))
    return "its role does not belong to its space";
  if (global.type->hasLongVectors)
    return "no long vector passes between stages";
  if (info.arrayed && !global.valueType()->isArray())
    return "it is arrayed, but is no array";
  if (info.stream > 3)
    return "there are only four streams";
  if (info.role >= InterfaceRole::Indices)
    return unless(info.elements.empty(), "a global of this role has no signature elements");
  for (const SignatureElement &element : info.elements)
    if (Fault fault = types.checkAnnotations(element.decorations))
      return fault;
  llvm::ArrayRef<SignatureElement> elements = info.elements;
  if (Fault fault =
          takeElements(info.arrayed ? global.valueType()->element : global.valueType(), 1, elements))
    return fault;
  return unless(elements.empty(), "it has more signature elements than its type has leaves");
}

Fault checkResourceGlobal(const Global &global) {
  if (!global.valueType()->withoutArrays()->isResource())
    return "a global in the Resource space holds a resource, or arrays of one";
  const ResourceAttributes &attributes = global.attributes();
  if (global.resource.blockKind != BlockKind::Object && attributes.dimension != Dimension::Block)
    return "only a block has a block kind";
  return unless(!global.resource.hasCounter ||
                    (attributes.dimension == Dimension::Structured && attributes.isWritable()),
                "only a writable structured buffer has a counter");
}

Fault checkEntryFunction(const Function *function) {
  return unless(function && !function->isExternal && function->body.params.empty() &&
                    function->returnType->isVoid(),
                "it needs a defined function that takes and returns nothing");
}

bool stageHasRole(Stage stage, const Global &global) {
  const bool isOutput = global.space() == Space::Output;
  switch (global.interface.role) {
  case InterfaceRole::Plain:
    return !isRayStage(stage) && (!isOutput || !hasThreadGroup(stage) || stage == Stage::Mesh);
  case InterfaceRole::PatchConstant: return stage == (isOutput ? Stage::Hull : Stage::Domain);
  case InterfaceRole::Primitive:
  case InterfaceRole::Indices: return stage == Stage::Mesh && isOutput && global.interface.arrayed;
  case InterfaceRole::RayPayload: return stage >= Stage::AnyHit && stage <= Stage::Miss;
  case InterfaceRole::HitAttributes: return stage >= Stage::Intersection && stage <= Stage::ClosestHit;
  case InterfaceRole::CallableData: return stage == Stage::Callable;
  case InterfaceRole::MeshPayload: return stage == Stage::Mesh || stage == Stage::Amplification;
  }
  return false;
}

Fault checkStageFields(const EntryPoint &entry) {
  if (hasThreadGroup(entry.stage) && llvm::is_contained(entry.threadGroupSize, 0))
    return "its thread group is empty";
  if (entry.stage == Stage::Geometry && (entry.streamCount > 4 || entry.instances == 0))
    return "a geometry shader has at most four streams, and at least one instance";
  if (entry.stage == Stage::Mesh &&
      (entry.outputPrimitive == Primitive::None || entry.outputPrimitive > Primitive::Triangle))
    return "a mesh shader's output primitive is a point, a line or a triangle";
  if (entry.stage == Stage::Hull)
    return checkEntryFunction(entry.patchConstantFunction);
  return unless(!entry.patchConstantFunction, "only a hull shader has a patch constant function");
}

Fault checkRootSignatureIndex(std::optional<uint32_t> index, const Module &module) {
  return unless(!index || *index < module.rootSignatures.size(), "its root signature does not exist");
}

} // namespace

Fault checkGlobal(const Global &global, const Module &module, TypeChecker &types) {
  if (Fault fault = types.checkType(global.type))
    return fault;
  if (Fault fault = types.checkAnnotations(global.decorations))
    return fault;
  const Space space = global.space();
  if (space == Space::Function || space > Space::SpecConstant)
    return "no global lives in this space";
  if (space != Space::Private && global.valueType()->hasOpaqueValues)
    return "only a thread's own memory holds a hit object or a node's object";
  if (global.initializer) {
    if ((space != Space::Private && space != Space::SpecConstant) ||
        global.initializer->type != global.valueType())
      return "only a Private or SpecConstant global has an initializer, which has its type";
    if (Fault fault = types.checkConstant(global.initializer))
      return fault;
  }
  if (global.isConstant && (space != Space::Private || !global.initializer))
    return "a constant global is Private, and has an initializer";
  if (space == Space::SpecConstant)
    return unless(global.valueType()->isScalar(), "a specialisation constant is a scalar");
  if (space == Space::Resource)
    return checkResourceGlobal(global);
  if (Fault fault = checkVariableSize(global.valueType()))
    return fault;
  return isInterface(global) && !isTargetVariable(global, types.allowed) ? checkInterface(global, types)
                                                                         : nullptr;
}

Fault checkEntryPoint(const EntryPoint &entry, const Module &module, TypeChecker &types) {
  if (entry.stage == Stage::Library ||
      (module.options.stage != Stage::Library && entry.stage != module.options.stage))
    return "its stage is not one that the module's profile allows";
  llvm::DenseSet<const Global *> seen;
  for (const Global *global : entry.interface) {
    bool isTargets = types.allowed.contains(Form::TargetInterface) &&
                     (global->spirvStorageClass || isTargetVariable(*global, types.allowed));
    if ((!isTargets && !isInterface(*global)) || !seen.insert(global).second)
      return "its interface lists each of its Input, Output and Payload globals once, and nothing else";
    if ((!isTargets && !stageHasRole(entry.stage, *global)) ||
        (global->interface.stream != 0 && entry.stage != Stage::Geometry))
      return "its stage has no use for the role or stream of one of its interface globals";
  }
  for (Fault fault : {checkEntryFunction(entry.function), checkStageFields(entry),
                      checkNodeInfo(entry, types), checkRootSignatureIndex(entry.rootSignature, module)})
    if (fault)
      return fault;
  return types.checkAnnotations(entry.spirvExecutionModes);
}

Fault checkSubobject(const Subobject &subobject, const Module &module) {
  const bool isRootSignature = subobject.kind == SubobjectKind::GlobalRootSignature ||
                               subobject.kind == SubobjectKind::LocalRootSignature;
  if (isRootSignature != subobject.rootSignature.has_value())
    return "a root signature subobject, and no other, names a root signature";
  return checkRootSignatureIndex(subobject.rootSignature, module);
}

} // namespace hlslc::ir::verify
