#include "ir/rootsig/root_signature_bindings.h"

#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <tuple>

namespace hlslc::ir {
namespace {

struct StageAccess {
  Stage stage;
  ShaderVisibility visibility;
  uint32_t denyFlag;
};

/// Any other stage sees only what is visible to all.
StageAccess accessOf(Stage stage) {
  using namespace RootFlags;
  constexpr StageAccess Stages[] = {
      {Stage::Vertex, ShaderVisibility::Vertex, DenyVertexShaderRootAccess},
      {Stage::Hull, ShaderVisibility::Hull, DenyHullShaderRootAccess},
      {Stage::Domain, ShaderVisibility::Domain, DenyDomainShaderRootAccess},
      {Stage::Geometry, ShaderVisibility::Geometry, DenyGeometryShaderRootAccess},
      {Stage::Pixel, ShaderVisibility::Pixel, DenyPixelShaderRootAccess},
      {Stage::Amplification, ShaderVisibility::Amplification, DenyAmplificationShaderRootAccess},
      {Stage::Mesh, ShaderVisibility::Mesh, DenyMeshShaderRootAccess},
  };
  for (const StageAccess &access : Stages)
    if (access.stage == stage)
      return access;
  return {stage, ShaderVisibility::All, 0};
}

/// Registers that the signature supplies.
struct Supply {
  DescriptorKind kind;
  uint32_t space, first;
  uint64_t count;
  ShaderVisibility visibility;
  const RootParameter *parameter; ///< Null for a static sampler.

  auto start() const { return std::tie(kind, space, first); }
  bool holdsStartOf(const ResourceUse &use) const {
    return kind == use.kind && space == use.space && use.firstRegister >= first &&
           use.firstRegister - first < count;
  }
};

/// Sorted by their starts.
std::vector<Supply> suppliesOf(const RootSignature &signature) {
  std::vector<Supply> supplies;
  for (const RootParameter &parameter : signature.parameters) {
    auto add = [&](DescriptorKind kind, const auto &binding, uint32_t count) {
      supplies.push_back(
          {kind, binding.space, binding.shaderRegister, count, parameter.visibility, &parameter});
    };
    if (const auto *constants = std::get_if<RootConstants>(&parameter.contents))
      add(DescriptorKind::CBV, *constants, 1);
    else if (const auto *descriptor = std::get_if<RootDescriptor>(&parameter.contents))
      add(descriptor->kind, *descriptor, 1);
    else if (const auto *table = std::get_if<DescriptorTable>(&parameter.contents))
      for (const DescriptorRange &range : table->ranges)
        add(range.kind, range, range.numDescriptors);
  }
  for (const StaticSampler &sampler : signature.staticSamplers)
    supplies.push_back(
        {DescriptorKind::Sampler, sampler.space, sampler.shaderRegister, 1, sampler.visibility, nullptr});
  std::sort(supplies.begin(), supplies.end(),
            [](const Supply &a, const Supply &b) { return a.start() < b.start(); });
  return supplies;
}

/// `supplies` is sorted. Where they overlap, as hidden ones may, only the nearest is tried.
const Supply *findSupply(llvm::ArrayRef<Supply> supplies, const ResourceUse &use) {
  const Supply *after = std::partition_point(supplies.begin(), supplies.end(), [&](const Supply &supply) {
    return supply.start() <= std::tie(use.kind, use.space, use.firstRegister);
  });
  return after != supplies.begin() && after[-1].holdsStartOf(use) ? after - 1 : nullptr;
}

std::string describe(const ResourceUse &use) {
  char letter = registerLetter(use.kind);
  std::string registers = fmt::format("{}{}", letter, use.firstRegister);
  if (use.count > 1)
    registers += fmt::format(" to {}{}", letter, uint64_t(use.firstRegister) + use.count - 1);
  return fmt::format("{} ({}, space {})", use.name.empty() ? "a resource" : "'" + use.name + "'", registers,
                     use.space);
}

void checkSupply(const Supply &supply, const ResourceUse &use, Diagnostics &diagnostics) {
  if (uint64_t(use.firstRegister) + use.count > supply.first + supply.count)
    diagnostics.error(
        use.loc,
        fmt::format("{} runs past the root signature's range, which ends at {}{}; raise numDescriptors",
                    describe(use), registerLetter(use.kind), supply.first + supply.count - 1));
  if (!supply.parameter)
    return;
  if (use.needsTable && std::holds_alternative<RootDescriptor>(supply.parameter->contents))
    diagnostics.error(use.loc, describe(use) +
                                   " needs a descriptor table: a root descriptor can only be a raw "
                                   "or structured buffer with no counter");
  const auto *constants = std::get_if<RootConstants>(&supply.parameter->contents);
  if (constants && use.bytesRead > 4 * uint64_t(constants->num32BitConstants))
    diagnostics.extraWarning(use.loc, "root-constants",
                             fmt::format("{} is read up to byte {}, but its root constants end at byte {}",
                                         describe(use), use.bytesRead, 4 * constants->num32BitConstants));
}

/// What one entry point reaches, through any calls.
class UseFinder {
public:
  explicit UseFinder(const EntryPoint &entry) {
    functions.insert(entry.function);
    if (entry.patchConstantFunction)
      functions.insert(entry.patchConstantFunction);
    for (size_t i = 0; i < functions.size(); ++i)
      forEachInstruction(functions[i]->body, [this](Value *instruction) { visit(instruction); });
  }

  std::vector<ResourceUse> uses() const {
    std::vector<ResourceUse> all;
    for (const auto &[global, bytes] : bytesRead) {
      // A library leaves some registers to its linker.
      const std::optional<Binding> &binding = global->resource.binding;
      if (!binding)
        continue;
      const ResourceAttributes &type = global->attributes();
      bool isTextureBuffer = type.dimension == Dimension::Block && type.resourceClass == ResourceClass::SRV;
      all.push_back({global->name, global->loc, DescriptorKind(type.resourceClass), binding->space,
                     binding->slot, uint32_t(std::clamp<uint64_t>(global->descriptorCount(), 1, UINT32_MAX)),
                     type.hasTexels() || isTextureBuffer || type.appendConsume || global->resource.hasCounter,
                     bytes});
    }
    return all;
  }

  /// The first access to each descriptor heap, or null.
  const Value *resourceHeap = nullptr, *samplerHeap = nullptr;

private:
  void visit(Value *instruction) {
    if (instruction->is(Op::Call))
      functions.insert(instruction->callee);
    if (instruction->is(Op::Handle))
      bytesRead.try_emplace(resourceOf(instruction), 0);
    if (instruction->is(Op::HeapHandle)) {
      const Value *&first = indexesSamplerHeap(instruction) ? samplerHeap : resourceHeap;
      first = first ? first : instruction;
    }
    for (Value *operand : instruction->operands)
      if (operand->is(Op::Load))
        noteRead(operand->operand(0), instruction);
  }

  /// Of a vector, only the components that are extracted count.
  void noteRead(Value *ref, const Value *user) {
    Value *root = rootOf(ref);
    const Global *buffer = root->is(Op::BlockRef) ? resourceOf(root->operand(0)) : nullptr;
    if (!buffer)
      return;
    // An index that is not constant may reach the end of its array.
    Value *whole = ref;
    for (Value *step = ref; step != root; step = step->operand(0))
      if (step->is(Op::Element) && !step->operand(1)->isConstant())
        whole = step->operand(0);
    const Layout *layout = whole->type->layout;
    uint32_t size = layout->size;
    if (whole == ref && user->is(Op::Extract) && layout->kind == LayoutKind::Vector)
      size = user->imm * layout->stride + layout->element->size;
    uint32_t &end = bytesRead[buffer];
    end = std::max(end, addressOf(whole).constant + size);
  }

  llvm::SetVector<const Function *> functions;
  llvm::MapVector<const Global *, uint32_t> bytesRead;
};

void checkHeap(const RootSignature &signature, const Value *access, uint32_t flag, Diagnostics &diagnostics) {
  if (access && !(signature.flags & flag))
    diagnostics.warning(access->loc, "root-signature-heap",
                        fmt::format("the descriptor heap is indexed, but the root signature lacks {}",
                                    nameOf(rootFlagNames(), flag)));
}

/// A library's shader may yet be linked, and drawn, with another signature than the one that it names.
void warnOfRootBindings(const RootSignature &signature, Stage stage, llvm::ArrayRef<ResourceUse> uses,
                        Diagnostics &diagnostics) {
  Diagnostics faults;
  checkRootBindings(signature, stage, uses, faults);
  for (const Diagnostic &fault : faults.all())
    if (fault.severity == Severity::Error)
      diagnostics.warning(fault.loc, "root-signature-mismatch", fault.message);
    else
      diagnostics.report(fault);
}

} // namespace

void checkRootBindings(const RootSignature &signature, Stage stage, llvm::ArrayRef<ResourceUse> uses,
                       Diagnostics &diagnostics) {
  StageAccess access = accessOf(stage);
  std::vector<Supply> visible, hidden;
  for (const Supply &supply : suppliesOf(signature)) {
    bool isVisible = supply.visibility == ShaderVisibility::All || supply.visibility == access.visibility;
    (isVisible ? visible : hidden).push_back(supply);
  }

  for (const ResourceUse &use : uses) {
    if (signature.flags & access.denyFlag) {
      diagnostics.error(use.loc, fmt::format("{} is used, but the root signature has {}", describe(use),
                                             nameOf(rootFlagNames(), access.denyFlag)));
    } else if (const Supply *supply = findSupply(visible, use)) {
      checkSupply(*supply, use, diagnostics);
    } else if (const Supply *unseen = findSupply(hidden, use)) {
      diagnostics.error(use.loc,
                        fmt::format("{} is not visible to this stage: the root signature gives it {}",
                                    describe(use), nameOf(visibilityNames(), uint32_t(unseen->visibility))));
    } else {
      diagnostics.error(use.loc, describe(use) + " is not bound in the root signature");
    }
  }
}

void checkRootBindings(const Module &module, Diagnostics &diagnostics) {
  for (const EntryPoint &entry : module.entryPoints) {
    // A ray-tracing shader may also be given a local signature, which is not known here.
    if (!entry.rootSignature || isRayStage(entry.stage))
      continue;
    const RootSignature &signature = module.rootSignatures[*entry.rootSignature];
    UseFinder finder(entry);
    if (module.options.stage == Stage::Library)
      warnOfRootBindings(signature, entry.stage, finder.uses(), diagnostics);
    else
      checkRootBindings(signature, entry.stage, finder.uses(), diagnostics);
    checkHeap(signature, finder.resourceHeap, RootFlags::CbvSrvUavHeapDirectlyIndexed, diagnostics);
    checkHeap(signature, finder.samplerHeap, RootFlags::SamplerHeapDirectlyIndexed, diagnostics);
    checkRootSignatureCost(signature, entry.loc, diagnostics);
  }
  for (const Subobject &subobject : module.subobjects)
    if (subobject.rootSignature)
      checkRootSignatureCost(module.rootSignatures[*subobject.rootSignature], subobject.loc, diagnostics);
}

void checkRootSignatureCost(const RootSignature &signature, SourceLoc loc, Diagnostics &diagnostics) {
  uint64_t cost = costInDwords(signature);
  if (cost > 64 && !(signature.flags & RootFlags::LocalRootSignature))
    diagnostics.extraWarning(
        loc, "root-signature-size",
        fmt::format("the root signature costs {} DWORDs, but Direct3D 12 allows 64", cost));
}

} // namespace hlslc::ir
