#include "backends/dxil/binary/facts/shader_flags.h"

#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::dxil {

using namespace ShaderFlags;

namespace {

struct Feature {
  uint64_t flag;
  uint8_t bit;
  char name[80];
};

constexpr uint8_t MinPrecisionBit = 4, Native16BitBit = 18;

constexpr Feature FeatureRows[] = {
    {Doubles, 0, "Doubles"},
    {UavsAtEveryStage, 2, "UAVs outside pixel and compute shaders"},
    {ManyUavs, 3, "More than 8 UAVs"},
    {LowPrecision, MinPrecisionBit, "Minimum precision"},
    {DoubleExtensions, 5, "Division, fma and integer conversions of doubles"},
    {Msad, 6, "msad4"},
    {TiledResources, 8, "Tiled resources"},
    {StencilRef, 9, "SV_StencilRef"},
    {InnerCoverage, 10, "SV_InnerCoverage"},
    {TypedUavLoadFormats, 11, "Typed UAV loads of several components"},
    {RasterizerOrderedViews, 12, "Rasterizer-ordered views"},
    {ViewportAndTargetIndex, 13, "Layer or viewport choice without a geometry shader"},
    {WaveOps, 14, "Wave operations"},
    {Int64Ops, 15, "64-bit integers"},
    {ViewId, 16, "SV_ViewID"},
    {Barycentrics, 17, "Barycentrics"},
    {LowPrecision, Native16BitBit, "16-bit types"},
    {ShadingRate, 19, "SV_ShadingRate"},
    {RaytracingTier11, 20, "Ray tracing, tier 1.1"},
    {SamplerFeedback, 21, "Sampler feedback"},
    {Atomic64OnTypedResource, 22, "64-bit atomics: texels"},
    {Atomic64OnGroupShared, 23, "64-bit atomics: groupshared memory"},
    {DerivativesInMeshStages, 24, "Quads in the mesh pipeline's stages"},
    {ResourceHeapIndexing, 25, "ResourceDescriptorHeap"},
    {SamplerHeapIndexing, 26, "SamplerDescriptorHeap"},
    {Atomic64OnHeapResource, 28, "64-bit atomics: descriptors from the heap"},
    {AdvancedTextureOps, 29, "The texture operations of shader model 6.7"},
    {WriteableMsaaTextures, 30, "RWTexture2DMS"},
    {SampleCmpGradientOrBias, 31, "SampleCmpGrad and SampleCmpBias"},
    {ExtendedCommandInfo, 32, "SV_StartVertexLocation and SV_StartInstanceLocation"},
    {UsesDerivatives, 40, "Derivatives"},
    {RequiresGroup, 41, "A thread group"},
};

constexpr uint32_t stageBit(ShaderKind kind) { return 1U << uint32_t(kind); }
constexpr uint32_t MeshStages = stageBit(ShaderKind::Mesh) | stageBit(ShaderKind::Amplification);
constexpr uint32_t GroupStages = stageBit(ShaderKind::Compute) | MeshStages;

bool isMultisampled(ResourceKind kind) {
  return kind == ResourceKind::Texture2DMS || kind == ResourceKind::Texture2DMSArray;
}

uint64_t componentCount(const Type *type) {
  if (type->isSequence())
    return type->count * componentCount(type->element);
  uint64_t count = !type->isStruct();
  for (const Type *member : type->members)
    count += componentCount(member);
  return count;
}

/// What the validator can tell of a handle.
struct HandleProperties {
  ResourceKind kind = ResourceKind::Invalid;
  bool isUav = false;
  uint64_t components = 0;

  bool isTyped() const { return kind >= ResourceKind::Texture1D && kind <= ResourceKind::TypedBuffer; }
};

// The arguments of barrier and barrierByMemoryType.
constexpr uint32_t UavFenceGlobal = 2;
constexpr uint32_t UavMemory = 1, GroupSharedMemory = 2, NodeMemory = 12, AllMemory = 15;
constexpr uint32_t GroupSync = 1, GroupScope = 2, DeviceScope = 4, ReorderScope = 8;

bool barrierNeedsGroup(Op op, const Instruction &call) {
  if (op == Op::Barrier)
    return constantOf(call.operands[1]).value_or(UavFenceGlobal) != UavFenceGlobal;
  uint32_t memory = op == Op::BarrierByMemoryType ? constantOf(call.operands[1]).value_or(0) : 0;
  return (memory != AllMemory && memory & GroupSharedMemory) ||
         constantOf(call.operands[2]).value_or(0) & (GroupSync | GroupScope);
}

bool barrierNeedsNode(Op op, const Instruction &call) {
  uint32_t memory = op == Op::BarrierByMemoryType ? constantOf(call.operands[1]).value_or(0) : 0;
  return op == Op::BarrierByNodeRecordHandle || (memory != AllMemory && memory & NodeMemory);
}

bool barrierReorders(Op op, const Instruction &call) {
  return (op == Op::BarrierByMemoryType || op == Op::BarrierByMemoryHandle) &&
         constantOf(call.operands[2]).value_or(0) & ReorderScope;
}

/// Whether a linker could turn a barrierByMemoryType into a barrier of shader model 6.0.
bool isClassicBarrier(const Instruction &call) {
  uint32_t memory = constantOf(call.operands[1]).value_or(0),
           semantics = constantOf(call.operands[2]).value_or(0);
  if (memory == AllMemory)
    memory = UavMemory | GroupSharedMemory;
  return memory <= (UavMemory | GroupSharedMemory) &&
         (memory & GroupSharedMemory || semantics & GroupSync ||
          (memory & UavMemory && semantics & (GroupScope | DeviceScope)));
}

/// Finds what one function needs, leaving out those that it calls.
class FunctionScanner {
public:
  FunctionScanner(const Module &module, const ShaderInfo &info, const ResourceFinder &finder)
      : module(module), info(info), finder(finder), validator(effectiveValidator(info)) {}

  Requirements scan(const Function &function, const EntryPoint *entry,
                    llvm::SmallVectorImpl<const Function *> &callees) {
    for (const Block *block : function.blocks)
      for (const Instruction *instruction : block->instructions) {
        std::optional<Op> op = operationOf(*instruction);
        if (instruction->callee && !op) {
          if (!instruction->callee->isDeclaration())
            callees.push_back(instruction->callee);
          continue;
        }
        uint64_t typeFlags = scanTypes(*instruction);
        if (op && findOpInfo(uint32_t(*op))) {
          scanOperation(*op, *instruction, typeFlags);
          restrictBy(*op, *instruction);
        }
      }
    if (entry)
      scanSignatures(*entry);
    applyOptions();
    return result;
  }

private:
  void set(uint64_t flags, bool condition = true) { result.flags |= condition ? flags : 0; }

  uint64_t flagsOfType(const Type *type) {
    if (type->bits == 16)
      return LowPrecision;
    if (type->bits == 64)
      return type->isFloat() ? Doubles : Int64Ops;
    return type->isPointer() && type->addressSpace == GroupSharedSpace ? uint64_t(RequiresGroup) : 0;
  }

  uint64_t scanTypes(const Instruction &instruction) {
    Opcode opcode = instruction.opcode;
    if (opcode == Opcode::ExtractElement || opcode == Opcode::InsertElement)
      return 0;
    uint64_t flags = flagsOfType(instruction.type);
    for (const Value *operand : instruction.operands)
      flags |= flagsOfType(operand->type);
    set(flags);
    set(DoubleExtensions, flags & Doubles && (opcode == Opcode::FDiv ||
                                              (opcode >= Opcode::FPToUI && opcode <= Opcode::SIToFP)));
    set(Atomic64OnGroupShared,
        flags & Int64Ops && (opcode == Opcode::AtomicRmw || opcode == Opcode::CmpXchg));
    return flags;
  }

  /// The validator does not see through an element of a library's array of resources.
  std::optional<ResourceId> visibleResource(const Instruction *origin) const {
    if (!origin)
      return std::nullopt;
    if (operationOf(*origin) != Op::CreateHandleForLib)
      return finder.ofHandle(origin);
    const auto *load = origin->operands[1]->as<Instruction>();
    return load && load->opcode == Opcode::Load ? finder.ofSymbol(load->operands[0]) : std::nullopt;
  }

  HandleProperties propertiesOf(const Value *handle) const {
    const Instruction *origin = originOfHandle(handle);
    if (origin && operationOf(*origin) == Op::AnnotateHandle) {
      uint32_t basic = constantMember(origin->operands[2], 0);
      return {ResourceKind(basic & 0xFF), (basic >> 12 & 1) != 0,
              constantMember(origin->operands[2], 1) >> 8 & 0xFF};
    }
    std::optional<ResourceId> id = visibleResource(origin);
    if (!id || id->resourceClass != ResourceClass::Uav)
      return {};
    const Resource &resource = info.resourcesOf(ResourceClass::Uav)[id->index];
    HandleProperties properties{resource.kind, true};
    if (const Type *type = declaredType(resource); properties.isTyped() && !type->members.empty())
      properties.components = componentCount(type->members[0]);
    return properties;
  }

  void scanOffsets(const Instruction &call, size_t first) {
    for (const Value *offset : call.operands.slice(first, 3))
      set(AdvancedTextureOps, !offset->isConstant());
  }

  void scanSample(Op op, const Instruction &call) {
    scanOffsets(call, 7);
    if (op == Op::SampleLevel || op == Op::SampleCmpLevelZero)
      return;
    const Value *clamp = call.operands.back();
    bool hasClamp =
        clamp->kind == ValueKind::Float ? uint32_t(clamp->as<Constant>()->bits << 1) != 0 : !clamp->isUndef();
    set(TiledResources, hasClamp && validator >= Version{1, 8});
    // The validator overwrites this flag at each sample, so the last one decides.
    result.flags &= ~SampleCmpGradientOrBias;
    set(SampleCmpGradientOrBias, op == Op::SampleCmpGrad || op == Op::SampleCmpBias);
    set(UsesDerivatives, op != Op::SampleGrad && op != Op::SampleCmpGrad);
  }

  void scanAtomic64(const Instruction &call) {
    set(Atomic64OnTypedResource, propertiesOf(call.operands[1]).isTyped());
    const Instruction *origin = originOfHandle(call.operands[1]);
    bool isAnnotated = origin && operationOf(*origin) == Op::AnnotateHandle;
    set(Atomic64OnHeapResource, !isAnnotated || !visibleResource(originOfHandle(origin->operands[1])));
  }

  void scanOperation(Op op, const Instruction &call, uint64_t typeFlags) {
    set(WaveOps, opInfo(op).traits & WaveOp);
    set(SamplerFeedback, opInfo(op).traits & FeedbackOp && validator >= Version{1, 9});
    switch (op) {
    case Op::CheckAccessFullyMapped: return set(TiledResources);
    case Op::Msad: return set(Msad);
    case Op::Fma: return set(DoubleExtensions, typeFlags & Doubles);
    case Op::InnerCoverage: return set(InnerCoverage);
    case Op::ViewID: return set(ViewId);
    case Op::AllocateRayQuery:
    case Op::AllocateRayQuery2:
    case Op::GeometryIndex: return set(RaytracingTier11);
    case Op::AttributeAtVertex: return set(Barycentrics);
    case Op::TextureLoad: scanOffsets(call, 6); [[fallthrough]];
    case Op::BufferLoad: {
      HandleProperties handle = propertiesOf(call.operands[1]);
      return set(TypedUavLoadFormats,
                 handle.isUav && (validator == Version{1, 0} || (handle.isTyped() && handle.components > 1)));
    }
    case Op::AtomicBinOp:
    case Op::AtomicCompareExchange: return typeFlags & Int64Ops ? scanAtomic64(call) : void();
    case Op::Sample:
    case Op::SampleBias:
    case Op::SampleLevel:
    case Op::SampleGrad:
    case Op::SampleCmp:
    case Op::SampleCmpLevelZero:
    case Op::SampleCmpGrad:
    case Op::SampleCmpBias: return scanSample(op, call);
    case Op::DerivCoarseX:
    case Op::DerivCoarseY:
    case Op::DerivFineX:
    case Op::DerivFineY:
    case Op::CalculateLOD: return set(UsesDerivatives);
    case Op::CreateHandleFromHeap:
      return set(constantOf(call.operands[2]).value_or(0) ? SamplerHeapIndexing : ResourceHeapIndexing);
    case Op::CreateHandle:
    case Op::CreateHandleForLib:
    case Op::AnnotateHandle: {
      HandleProperties handle = propertiesOf(&call);
      set(ResourcesMayNotAlias, handle.isUav);
      return set(WriteableMsaaTextures, handle.isUav && isMultisampled(handle.kind));
    }
    case Op::TextureStoreSample: return set(WriteableMsaaTextures | AdvancedTextureOps);
    case Op::SampleCmpLevel:
    case Op::TextureGatherRaw: return set(AdvancedTextureOps);
    case Op::StartVertexLocation:
    case Op::StartInstanceLocation: return set(ExtendedCommandInfo);
    case Op::Barrier:
    case Op::BarrierByMemoryType:
    case Op::BarrierByNodeRecordHandle:
    case Op::BarrierByMemoryHandle: return set(RequiresGroup, barrierNeedsGroup(op, call));
    default: return;
    }
  }

  /// Whether a linker can rewrite the operation for shader model 6.0.
  bool isTranslatable(Op op, const Instruction &call) const {
    switch (op) {
    case Op::RawBufferLoad:
    case Op::RawBufferStore:
    case Op::CreateHandleForLib:
    case Op::QuadVote:
    // No linker rewrites these three, but the validator asks no shader model of them.
    case Op::VectorReduceAnd:
    case Op::VectorReduceOr:
    case Op::FDot: return true;
    case Op::AnnotateHandle:
    case Op::CreateHandleFromBinding: return validator != Version{1, 6};
    case Op::BarrierByMemoryType: return isClassicBarrier(call);
    default: return false;
    }
  }

  void restrictBy(Op op, const Instruction &call) {
    const OpInfo &operation = opInfo(op);
    uint32_t stages = operation.stages, minor = isTranslatable(op, call) ? 0 : operation.minorShaderModel;
    if (validator < Version{1, 8} && operation.traits & GradientOp)
      stages &= ~GroupStages;
    else if (validator < Version{1, 5})
      stages = operation.traits & WaveOp ? stageBit(ShaderKind::Mesh) - 1 : stages;
    else if (barrierReorders(op, call))
      stages &= stageBit(ShaderKind::Library) | stageBit(ShaderKind::RayGeneration);
    else if (barrierNeedsNode(op, call))
      stages &= stageBit(ShaderKind::Library) | stageBit(ShaderKind::Node);
    else if ((op == Op::Barrier || op == Op::BarrierByMemoryType || op == Op::BarrierByMemoryHandle) &&
             barrierNeedsGroup(op, call))
      stages &= GroupStages | stageBit(ShaderKind::Library) | stageBit(ShaderKind::Node);
    else if ((op == Op::AtomicBinOp || op == Op::AtomicCompareExchange) && call.type->isInteger(64))
      minor = 6;
    result.stages &= stages;
    result.minorShaderModel = std::max(result.minorShaderModel, barrierReorders(op, call) ? 9 : minor);
  }

  void scanSignatures(const EntryPoint &entry) {
    bool isTessellation = entry.kind == ShaderKind::Hull || entry.kind == ShaderKind::Domain;
    auto isIndex = [](const SignatureElement &element) {
      return element.semantic == SemanticKind::ViewportArrayIndex ||
             element.semantic == SemanticKind::RenderTargetArrayIndex;
    };
    for (const SignatureElement &element : entry.inputs) {
      set(ViewportAndTargetIndex, isIndex(element) && (entry.kind == ShaderKind::Geometry ||
                                                       (isTessellation && validator >= Version{1, 4})));
      set(ShadingRate, element.semantic == SemanticKind::ShadingRate);
      set(Barycentrics, element.semantic == SemanticKind::Barycentrics);
    }
    for (const SignatureElement &element : entry.outputs) {
      set(ViewportAndTargetIndex, isIndex(element) && (entry.kind == ShaderKind::Vertex || isTessellation));
      set(StencilRef, element.semantic == SemanticKind::StencilRef && entry.kind == ShaderKind::Pixel);
      set(ShadingRate, element.semantic == SemanticKind::ShadingRate);
    }
    set(DerivativesInMeshStages, result.flags & UsesDerivatives && stageBit(entry.kind) & MeshStages &&
                                     (validator >= Version{1, 8} || !info.isLibrary()));
  }

  void applyOptions() {
    set(Native16Bit, module.native16Bit);
    set(DisableOptimizations, info.disableOptimizations);
    set(AllResourcesBound, info.allResourcesBound);
    if (validator < Version{1, 8}) {
      // These validators go by the declarations, whichever function uses them.
      result.flags &= ~(UsesDerivatives | RequiresGroup);
      for (const Resource &resource : info.resourcesOf(ResourceClass::Uav))
        set(isMultisampled(resource.kind) ? ResourcesMayNotAlias | WriteableMsaaTextures
                                          : ResourcesMayNotAlias);
      for (const Subobject &subobject : info.subobjects) {
        constexpr uint32_t AllowAdditions = 4;
        set(RaytracingTier11,
            validator >= Version{1, 5} &&
                (subobject.kind == SubobjectKind::PipelineConfig1 ||
                 (subobject.kind == SubobjectKind::StateObjectConfig && subobject.flags & AllowAdditions)));
      }
    }
    if (validator < Version{1, 6})
      result.flags &= ~Barycentrics;
    if (info.resourcesMayAlias || info.shaderModel < Version{6, 7})
      result.flags &= ~ResourcesMayNotAlias;
  }

  const Module &module;
  const ShaderInfo &info;
  const ResourceFinder &finder;
  Version validator;
  Requirements result;
};

uint32_t shaderModelOfFlags(uint64_t flags) {
  if (flags & (SampleCmpGradientOrBias | ExtendedCommandInfo))
    return 8;
  if (flags & (AdvancedTextureOps | WriteableMsaaTextures))
    return 7;
  if (flags & (Atomic64OnTypedResource | Atomic64OnGroupShared | Atomic64OnHeapResource |
               ResourceHeapIndexing | SamplerHeapIndexing))
    return 6;
  if (flags & (RaytracingTier11 | SamplerFeedback))
    return 5;
  if (flags & ShadingRate)
    return 4;
  if (flags & LowPrecision && flags & Native16Bit)
    return 2;
  return flags & (ViewId | Barycentrics) ? 1 : 0;
}

uint32_t shaderModelOfEntry(const EntryPoint &entry, uint64_t flags) {
  if (entry.kind == ShaderKind::Node)
    return 8;
  if (entry.waveSize.min)
    return entry.waveSize.max ? 8 : 6;
  if (flags & UsesDerivatives && stageBit(entry.kind) & GroupStages)
    return 6;
  if (stageBit(entry.kind) & MeshStages)
    return 5;
  return entry.kind > ShaderKind::Library ? 3 : 0;
}

/// Adds what follows from the stage and the flags, once those of callees are in.
void conclude(Requirements &needs, const EntryPoint *entry, Version validator) {
  ShaderKind lastKnown = validator < Version{1, 5}   ? ShaderKind::Callable
                         : validator < Version{1, 8} ? ShaderKind::Amplification
                                                     : ShaderKind::Node;
  needs.stages &= entry ? stageBit(entry->kind) : 2 * stageBit(lastKnown) - 1;
  uint64_t considered = validator >= Version{1, 8}
                            ? needs.flags
                            : needs.flags & (LowPrecision | Native16Bit | ViewId | Barycentrics);
  needs.minorShaderModel = std::max(needs.minorShaderModel, shaderModelOfFlags(considered));
  if (!entry || validator < Version{1, 8})
    return;
  needs.minorShaderModel = std::max(needs.minorShaderModel, shaderModelOfEntry(*entry, needs.flags));
  if (needs.flags & UsesDerivatives && stageBit(entry->kind) & MeshStages)
    needs.flags |= DerivativesInMeshStages;
}

bool merge(Requirements &caller, const Requirements &callee) {
  Requirements before = caller;
  caller = {caller.flags | callee.flags, caller.stages & callee.stages,
            std::max(caller.minorShaderModel, callee.minorShaderModel)};
  return caller.flags != before.flags || caller.stages != before.stages ||
         caller.minorShaderModel != before.minorShaderModel;
}

} // namespace

FunctionRequirements functionRequirements(const Module &module, const ShaderInfo &info) {
  Version validator = effectiveValidator(info);
  ResourceFinder finder(info);
  llvm::DenseMap<const Function *, const EntryPoint *> entries;
  for (const EntryPoint &entry : info.entryPoints)
    entries[entry.function] = &entry;

  FunctionRequirements result;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Function *, 2>> callers;
  std::vector<const Function *> changed;
  for (const Function *function : module.functions) {
    if (function->isDeclaration())
      continue;
    llvm::SmallVector<const Function *> callees;
    result[function] =
        FunctionScanner(module, info, finder).scan(*function, entries.lookup(function), callees);
    for (const Function *callee : callees)
      callers[callee].push_back(function);
    changed.push_back(function);
  }
  while (!changed.empty() && validator >= Version{1, 8}) {
    const Function *callee = changed.back();
    changed.pop_back();
    for (const Function *caller : callers[callee])
      if (merge(result[caller], result[callee]))
        changed.push_back(caller);
  }
  for (auto &[function, needs] : result)
    conclude(needs, entries.lookup(function), validator);
  return result;
}

uint32_t groupSharedBytes(const Module &module, const Function &function) {
  llvm::SetVector<const Function *> reached;
  llvm::SetVector<const Value *> variables;
  reached.insert(&function);
  for (size_t index = 0; index < reached.size(); ++index)
    for (const Block *block : reached[index]->blocks)
      for (const Instruction *instruction : block->instructions) {
        if (instruction->callee)
          reached.insert(instruction->callee);
        for (const Value *operand : instruction->operands)
          if (const Value *root = operand->kind == ValueKind::Expression ? rootOfPointer(operand) : operand;
              root->as<GlobalVariable>() && root->type->addressSpace == GroupSharedSpace)
            variables.insert(root);
      }
  uint32_t bytes = 0;
  for (const Value *variable : variables)
    bytes += uint32_t(allocationSize(variable->type->element, module.native16Bit));
  return bytes;
}

uint64_t moduleFlags(const Module &module, const ShaderInfo &info) {
  Version validator = effectiveValidator(info);
  uint64_t flags = info.shaderFlags & DisableMathRefactoring;
  for (const auto &[function, needs] : functionRequirements(module, info))
    flags |= needs.flags;
  flags &= ~(UsesDerivatives | RequiresGroup);

  uint64_t uavSlots = 0;
  for (const Resource &resource : info.resourcesOf(ResourceClass::Uav)) {
    uavSlots += validator < Version{1, 6} ? 1 : resource.rangeSize;
    if (resource.isRasterizerOrdered)
      flags |= RasterizerOrderedViews;
  }
  if (uavSlots > 8)
    flags |= ManyUavs;
  bool feedsRasterizer = info.kind >= ShaderKind::Vertex && info.kind <= ShaderKind::Domain;
  if (uavSlots && (feedsRasterizer || (validator < Version{1, 8} && info.kind > ShaderKind::Compute)))
    flags |= UavsAtEveryStage;
  for (const std::vector<Resource> &resources : info.resources)
    for (const Resource &resource : resources)
      if (resource.kind == ResourceKind::RawBuffer || resource.kind == ResourceKind::StructuredBuffer)
        flags |= RawAndStructuredBuffers;
  return flags;
}

uint64_t featureBits(uint64_t flags) {
  uint64_t bits = 0;
  for (const Feature &feature : FeatureRows)
    if (flags & feature.flag)
      bits |= 1ULL << feature.bit;
  return bits & ~(1ULL << (flags & Native16Bit ? MinPrecisionBit : Native16BitBit));
}

std::vector<llvm::StringRef> featureNames(uint64_t flags) {
  uint64_t bits = featureBits(flags);
  std::vector<llvm::StringRef> names;
  for (const Feature &feature : FeatureRows)
    if (bits >> feature.bit & 1)
      names.emplace_back(feature.name);
  return names;
}

} // namespace hlslc::dxil
