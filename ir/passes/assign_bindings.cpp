#include "ir/passes/assign_bindings.h"

#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace hlslc::ir {
namespace {

/// One past the last slot.
constexpr uint64_t SlotLimit = uint64_t(1) << 32;

/// The slots that are taken in one register space or descriptor set.
class Slots {
public:
  void take(uint64_t first, uint64_t end) {
    auto next = runs.upper_bound(first);
    if (next != runs.begin() && std::prev(next)->second >= first)
      first = (--next)->first;
    for (; next != runs.end() && next->first <= end; next = runs.erase(next))
      end = std::max(end, next->second);
    runs[first] = end;
  }

  /// The start of the first `count` free slots from `from` on.
  uint64_t findFree(uint64_t count, uint64_t from = 0) const {
    auto run = runs.upper_bound(from);
    if (run != runs.begin())
      from = std::max(from, std::prev(run)->second);
    for (; run != runs.end() && run->first < from + count; ++run)
      from = run->second;
    return from;
  }

  uint64_t pastLast() const { return runs.empty() ? 0 : runs.rbegin()->second; }

private:
  /// From the first slot of each run to the slot past its last. No two touch.
  std::map<uint64_t, uint64_t> runs;
};

std::vector<Global *> resourcesOf(const Module &module) {
  std::vector<Global *> resources;
  for (Global *global : module.globals)
    if (global->space() == Space::Resource && global->resource.blockKind != BlockKind::PushConstant &&
        global->resource.blockKind != BlockKind::ShaderRecord) {
      global->resource.binding = global->resource.counterBinding = std::nullopt;
      resources.push_back(global);
    }
  return resources;
}

/// A resource that the source declares in a struct is named by its path.
bool isInStruct(const Global *resource) { return llvm::StringRef(resource->name).contains('.'); }

ResourceClass classOf(const Global *resource) { return resource->attributes().resourceClass; }

/// The class that the -fvk flags know it by.
ResourceClass writtenClassOf(const Global *resource) {
  return resource->resource.registerClass.value_or(classOf(resource));
}

char registerLetter(const Global *resource) { return "tubs"[static_cast<unsigned>(classOf(resource))]; }

/// Direct3D's rules. Only the resources in use take registers.
class RegisterAllocator {
public:
  RegisterAllocator(Module &module, const BindingOptions &options, Diagnostics &diagnostics)
      : module(module), options(options), diagnostics(diagnostics), resources(resourcesOf(module)) {}

  void run() {
    // A library leaves its other resources for the linker or the root signature to bind.
    bool allocates = module.options.stage != Stage::Library || options.autoBindingSpace;
    for (Global *resource : resources)
      if (resource->resource.registerSlot && (resource->resource.used || options.legacyReservation))
        bind(resource, *resource->resource.registerSlot);
    if (!allocates)
      return;
    reportOverlaps();
    for (unsigned round = 0; round < 4; ++round)
      for (Global *resource : resources)
        if (resource->resource.used && !resource->resource.registerSlot && roundOf(resource) == round)
          allocate(resource);
  }

private:
  /// DXC lists $Globals first, and finds resources in structs, and then tbuffers, after all others.
  static unsigned roundOf(const Global *resource) {
    if (resource->resource.blockKind == BlockKind::Globals)
      return 0;
    if (resource->attributes().dimension == Dimension::Block && classOf(resource) == ResourceClass::SRV)
      return 3;
    return isInStruct(resource) ? 2 : 1;
  }

  static uint64_t endOf(const Global *resource, uint64_t first) {
    uint64_t count = resource->descriptorCount();
    return count == 0 ? SlotLimit : first + std::min(count, SlotLimit + 1);
  }

  uint32_t spaceOf(const Global *resource) const {
    const ResourceInfo &info = resource->resource;
    bool defaultsToZero = info.registerSlot || info.blockKind == BlockKind::Globals;
    return info.registerSpace.value_or(defaultsToZero ? 0 : options.autoBindingSpace.value_or(0));
  }

  Slots &slotsOf(const Global *resource) { return slots[{classOf(resource), spaceOf(resource)}]; }

  void bind(Global *resource, uint64_t first) {
    uint64_t end = endOf(resource, first);
    if (first >= SlotLimit || end > SlotLimit)
      return diagnostics.error(resource->loc,
                               fmt::format("resource '{}' could not be allocated: space {} has no room "
                                           "for it among its '{}' registers",
                                           resource->name, spaceOf(resource), registerLetter(resource)));
    slotsOf(resource).take(first, end);
    if (resource->resource.used)
      resource->resource.binding = Binding{static_cast<uint32_t>(first), spaceOf(resource)};
  }

  void allocate(Global *resource) {
    uint64_t count = resource->descriptorCount();
    bind(resource,
         count == 0 ? slotsOf(resource).pastLast() : slotsOf(resource).findFree(std::min(count, SlotLimit)));
  }

  void reportOverlaps() {
    std::vector<std::tuple<ResourceClass, uint32_t, uint32_t, size_t>> order;
    for (auto [index, resource] : llvm::enumerate(resources))
      if (const std::optional<Binding> &binding = resource->resource.binding)
        order.emplace_back(classOf(resource), binding->space, binding->slot, index);
    llvm::sort(order);
    // Of the resources so far in this space, the one that reaches furthest.
    const Global *furthest = nullptr;
    for (auto [resourceClass, space, slot, index] : order) {
      const Global *resource = resources[index];
      bool isSameSpace = furthest && classOf(furthest) == resourceClass && spaceOf(furthest) == space;
      uint64_t end = isSameSpace ? endOf(furthest, furthest->resource.binding->slot) : 0;
      if (slot < end) {
        char letter = registerLetter(resource);
        diagnostics.error(
            resource->loc,
            fmt::format(
                "resource '{}' at register {}{} overlaps with resource '{}' at register {}{}, space {}",
                resource->name, letter, slot, furthest->name, letter, furthest->resource.binding->slot,
                space));
        diagnostics.note(furthest->loc, fmt::format("'{}' is declared here", furthest->name));
      }
      if (endOf(resource, slot) > end)
        furthest = resource;
    }
  }

  Module &module;
  const BindingOptions &options;
  Diagnostics &diagnostics;
  std::vector<Global *> resources;
  std::map<std::pair<ResourceClass, uint32_t>, Slots> slots;
};

/// Vulkan's rules, as DXC has them. Every resource takes a binding, used or not.
class DescriptorSetAllocator {
public:
  DescriptorSetAllocator(Module &module, const BindingOptions &options, Diagnostics &diagnostics)
      : module(module), options(options), diagnostics(diagnostics), resources(resourcesOf(module)),
        defaultSet(options.autoBindingSpace.value_or(0)),
        arraysTakeRanges(options.flattenArrays || llvm::any_of(resources, isInStruct)) {}

  void run() {
    for (const std::optional<Binding> &heap :
         {options.resourceHeap, options.samplerHeap, options.counterHeap})
      if (heap)
        sets[heap->space].take(heap->slot, uint64_t(heap->slot) + 1);
    for (Global *resource : resources) {
      if (options.overrides.empty())
        bindGiven(resource);
      else
        bindOverridden(resource);
    }
    if (diagnostics.hasErrors())
      return;
    // An append or consume buffer's counter follows it. Other counters come after every resource, as the code
    // first uses them.
    for (Global *resource : resources) {
      if (!resource->resource.binding)
        resource->resource.binding = allocate(resource, autoShiftOf(resource));
      if (resource->attributes().appendConsume && !resource->resource.counterBinding)
        resource->resource.counterBinding = allocate(resource, 0);
    }
    for (Global *resource : inOrderOfCounterUse())
      if (hasCounter(resource) && !resource->resource.counterBinding)
        resource->resource.counterBinding = allocate(resource, 0);
    bindHeaps();
    if (!options.targetChooses)
      warnAboutCollisions();
  }

private:
  static bool hasCounter(const Global *resource) {
    return resource->resource.hasCounter || resource->attributes().appendConsume;
  }

  /// The buffer of each counter operation, and then every resource, for those whose operations were removed.
  std::vector<Global *> inOrderOfCounterUse() const {
    std::vector<Global *> order;
    if (llvm::none_of(resources, hasCounter))
      return order;
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *value) {
        if (value->is(Op::CounterIncrement) || value->is(Op::CounterDecrement))
          if (Global *buffer = resourceOf(value->operand(0)))
            order.push_back(buffer);
      });
    llvm::append_range(order, resources);
    return order;
  }

  uint32_t setOf(const Global *resource) const {
    const ResourceInfo &info = resource->resource;
    return (info.vulkanBinding ? info.vulkanSet : info.registerSpace).value_or(defaultSet);
  }

  uint64_t countOf(const Global *resource) const {
    return arraysTakeRanges ? std::clamp<uint64_t>(resource->descriptorCount(), 1, SlotLimit) : 1;
  }

  int64_t shiftOf(const Global *resource, uint32_t set) const {
    // A combined sampler goes where its texture goes.
    ResourceClass resourceClass =
        resource->resource.combinedImageSampler ? ResourceClass::SRV : writtenClassOf(resource);
    std::optional<int32_t> forSet, forAll;
    for (const BindingShift &shift : options.shifts)
      if (shift.resourceClass == resourceClass && shift.space.value_or(set) == set)
        (shift.space ? forSet : forAll) = shift.amount;
    return forSet.value_or(forAll.value_or(0));
  }

  Binding take(const Global *resource, int64_t slot, uint32_t set) {
    if (slot < 0 || slot + countOf(resource) > SlotLimit)
      diagnostics.error(resource->loc, fmt::format("the binding of '{}' would be {}, which is out of range",
                                                   resource->name, slot));
    else
      sets[set].take(slot, slot + countOf(resource));
    return {static_cast<uint32_t>(slot), set};
  }

  /// As in DXC, this does not keep the binding from being given to another resource.
  Binding globalsBinding(const Global *resource) const {
    int64_t shift = options.autoShift ? shiftOf(resource, options.globals->space) : 0;
    return {static_cast<uint32_t>(options.globals->slot + shift), options.globals->space};
  }

  void bindGiven(Global *resource) {
    ResourceInfo &info = resource->resource;
    uint32_t set = setOf(resource);
    if (info.vulkanBinding)
      info.binding = take(resource, *info.vulkanBinding, set);
    else if (info.registerSlot)
      info.binding = take(resource, *info.registerSlot + shiftOf(resource, set), set);
    else if (info.blockKind == BlockKind::Globals && options.globals)
      info.binding = globalsBinding(resource);
    if (info.vulkanCounterBinding && hasCounter(resource))
      info.counterBinding = take(resource, *info.vulkanCounterBinding, set);
    else if (info.vulkanCounterBinding && options.targetChooses)
      take(resource, *info.vulkanCounterBinding, set); // Another entry point may use the counter.
  }

  /// Under -fvk-bind-register, the command line binds everything.
  void bindOverridden(Global *resource) {
    ResourceInfo &info = resource->resource;
    std::optional<Binding> target = info.blockKind == BlockKind::Globals ? options.globals : std::nullopt;
    for (const BindingOverride &item : options.overrides)
      if (info.registerSlot && item.resourceClass == writtenClassOf(resource) &&
          item.from == Binding{*info.registerSlot, info.registerSpace.value_or(defaultSet)})
        target = item.to;
    if (target)
      info.binding = take(resource, target->slot, target->space);
    else if (info.blockKind == BlockKind::Globals)
      diagnostics.error(resource->loc, "-fvk-bind-register needs -fvk-bind-globals for $Globals");
    else if (info.registerSlot)
      diagnostics.error(resource->loc,
                        fmt::format("missing -fvk-bind-register for resource '{}'", resource->name));
    else
      diagnostics.error(resource->loc,
                        fmt::format("-fvk-bind-register needs a register on '{}'", resource->name));
    if (info.vulkanCounterBinding && hasCounter(resource) && target)
      info.counterBinding = take(resource, *info.vulkanCounterBinding, target->space);
    else if (hasCounter(resource) && target)
      diagnostics.error(resource->loc, fmt::format("-fvk-bind-register needs a vk::counter_binding on '{}'",
                                                   resource->name));
  }

  /// Where the search for a free binding starts. DXC's -fvk-auto-shift-bindings leaves three types out.
  uint32_t autoShiftOf(const Global *resource) const {
    Dimension dimension = resource->attributes().dimension;
    bool isTextureBufferObject = dimension == Dimension::Block && classOf(resource) == ResourceClass::SRV &&
                                 resource->resource.blockKind == BlockKind::Object;
    if (!options.autoShift || dimension >= Dimension::Subpass || isTextureBufferObject)
      return 0;
    return std::max<int64_t>(shiftOf(resource, setOf(resource)), 0);
  }

  Binding allocate(const Global *resource, uint32_t from) {
    uint32_t set = setOf(resource);
    return take(resource, sets[set].findFree(countOf(resource), from), set);
  }

  void bindHeaps() {
    bool usesResources = false, usesSamplers = false, usesCounters = false;
    if (module.mayHave({Op::HeapHandle}))
      for (const Function *function : module.functions)
        forEachInstruction(function->body, [&](Value *value) {
          if (value->is(Op::HeapHandle))
            (indexesSamplerHeap(value) ? usesSamplers : usesResources) = true;
          else if (value->is(Op::CounterIncrement) || value->is(Op::CounterDecrement))
            usesCounters |= value->operand(0)->is(Op::HeapHandle);
        });
    auto bindHeap = [&](bool isUsed, std::optional<Binding> given) -> std::optional<Binding> {
      if (!isUsed || given)
        return isUsed ? given : std::nullopt;
      uint64_t slot = sets[0].findFree(1);
      sets[0].take(slot, slot + 1);
      return Binding{static_cast<uint32_t>(slot), 0};
    };
    module.resourceHeapBinding = bindHeap(usesResources, options.resourceHeap);
    module.samplerHeapBinding = bindHeap(usesSamplers, options.samplerHeap);
    module.counterHeapBinding = bindHeap(usesCounters, options.counterHeap);
  }

  /// Vulkan lets a texture and a sampler share a combined descriptor, and bindless code views one table as
  /// arrays of several types.
  static bool mayShareBinding(const Global *a, const Global *b) {
    auto isSampledBy = [](const Global *texture, const Global *sampler) {
      const ResourceAttributes &image = texture->attributes();
      return sampler->attributes().resourceClass == ResourceClass::Sampler && image.hasTexels() &&
             !image.isWritable() && image.dimension != Dimension::Buffer;
    };
    auto isUnbounded = [](const Global *table) {
      return table->valueType()->isArray() && table->valueType()->count == 0;
    };
    return isSampledBy(a, b) || isSampledBy(b, a) || (isUnbounded(a) && isUnbounded(b));
  }

  void warnAboutCollisions() {
    // The first sampler of each binding, and the first of its other resources.
    std::map<std::pair<uint32_t, uint32_t>, std::array<const Global *, 2>> owners;
    for (const Global *resource : resources) {
      const ResourceInfo &info = resource->resource;
      for (const std::optional<Binding> &binding : {info.binding, info.counterBinding}) {
        if (!info.used || !binding)
          continue;
        auto &firsts = owners[{binding->space, binding->slot}];
        const Global *other = nullptr;
        for (const Global *first : firsts)
          if (first && !mayShareBinding(first, resource))
            other = first;
        if (const Global *&first = firsts[resource->attributes().resourceClass == ResourceClass::Sampler];
            !first)
          first = resource;
        if (!other)
          continue;
        diagnostics.warning(resource->loc, "binding-collision",
                            fmt::format("'{}' and '{}' both have binding {} of descriptor set {}; give one "
                                        "another binding, or shift its class of registers",
                                        resource->name, other->name, binding->slot, binding->space));
        diagnostics.note(other->loc, fmt::format("'{}' is declared here", other->name));
      }
    }
  }

  Module &module;
  const BindingOptions &options;
  Diagnostics &diagnostics;
  std::vector<Global *> resources;
  uint32_t defaultSet;
  /// An array takes a binding for each element, and not one for all.
  bool arraysTakeRanges;
  std::map<uint32_t, Slots> sets;
};

} // namespace

bool assignBindings(Module &module, const BindingOptions &options, Diagnostics &diagnostics) {
  if (options.policy == BindingPolicy::Registers)
    RegisterAllocator(module, options, diagnostics).run();
  else
    DescriptorSetAllocator(module, options, diagnostics).run();
  return !diagnostics.hasErrors();
}

} // namespace hlslc::ir
