// Resources come with the bindings that Vulkan would give them, in which b0, t0 and s0 are all binding 0. One
// keeps it, and the others move. Unused resources and counters take part, so the entry points of one file
// agree.
#include "backends/api/text/interface.h"
#include "backends/wgsl/lower/lowerings.h"

#include <map>

namespace hlslc::wgsl {
namespace {

using namespace ir;

/// What has vk::binding keeps it; then come registers, and then what the source does not place.
enum Priority : unsigned { Given, Register, Unplaced, PushConstants, Counter };

Priority priorityOf(const ResourceInfo &info) {
  return info.vulkanBinding ? Given : info.registerSlot ? Register : info.binding ? Unplaced : PushConstants;
}

class BindingAssigner {
public:
  void add(uint32_t number, Global &resource) {
    ResourceInfo &info = resource.resource;
    const auto count = static_cast<uint32_t>(std::clamp<uint64_t>(resource.descriptorCount(), 1, UINT16_MAX));
    const Binding wanted =
        info.binding.value_or(Binding{info.vulkanBinding.value_or(0), info.vulkanSet.value_or(0)});
    // Two names for one register are meant as one resource, which a shader uses under either name.
    auto [first, isNew] = registers.try_emplace(
        {resource.attributes().resourceClass, wanted.space, wanted.slot, count}, Shared{wishes.size()});
    const bool shares = !isNew && info.binding && !(info.used && first->second.isUsed);
    if (shares || isNew)
      first->second.isUsed |= info.used;
    if (!shares)
      wishes.push_back({wanted, count, priorityOf(info)});
    claims.push_back({number, false, &info, shares ? first->second.wish : wishes.size() - 1});
    if (info.counterBinding)
      claims.push_back({number, true, &info, wishes.size()});
    if (text::mayHaveCounter(resource))
      wishes.push_back({{info.vulkanCounterBinding.value_or(0), wanted.space},
                        count,
                        info.vulkanCounterBinding ? Given : Counter,
                        !info.vulkanCounterBinding});
  }

  std::vector<ChosenBinding> assign() {
    text::separateBindings(wishes);
    std::vector<ChosenBinding> chosen;
    for (const Claim &claim : claims) {
      const Binding binding = wishes[claim.wish].binding;
      (claim.isCounter ? claim.info->counterBinding : claim.info->binding) = binding;
      chosen.push_back({claim.resource, binding, claim.isCounter});
    }
    return chosen;
  }

private:
  struct Claim {
    uint32_t resource;
    bool isCounter;
    ResourceInfo *info;
    size_t wish;
  };
  struct Shared {
    size_t wish;
    bool isUsed = false;
  };
  std::vector<text::BindingWish> wishes;
  std::vector<Claim> claims;
  std::map<std::tuple<ResourceClass, uint32_t, uint32_t, uint32_t>, Shared> registers;
};

} // namespace

void assignBindings(Compilation &compilation) {
  BindingAssigner assigner;
  const std::vector<Global *> resources = text::resourcesOf(compilation.module);
  for (auto [number, resource] : llvm::enumerate(resources))
    assigner.add(number, *resource);
  compilation.chosenBindings = assigner.assign();
  for (const Global *resource : resources)
    for (const std::optional<Binding> &binding :
         {resource->resource.binding, resource->resource.counterBinding})
      if (resource->resource.used && binding &&
          std::max<uint64_t>(binding->slot + resource->descriptorCount() - 1, binding->space) > INT32_MAX)
        compilation.refuse(resource->loc, "has no binding or group above " + llvm::Twine(INT32_MAX));
}

} // namespace hlslc::wgsl
