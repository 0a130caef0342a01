// OpenGL numbers uniform blocks, storage blocks, texture units and image units apart, and has no spaces. Each
// resource keeps the number that the source gives it if that is free. Unused ones and counters take part, so
// that the stages of one file agree.
#include "backends/api/text/interface.h"
#include "backends/glsl/lower/lowerings.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

/// The texture units that OpenGL 4.5 promises. No kind has more.
constexpr uint32_t MaxBindings = 80;

enum Priority : uint8_t { Pinned, Declared, DeclaredElsewhere, Free, Further };

struct Claim {
  /// As -glsl-binding spells it.
  std::string name;
  const Global *owner;
  std::optional<Binding> *result; ///< Null for a counter that only another entry point could use.
  text::BindingWish wish;

  bool isUsed() const { return result && owner->resource.used; }
  uint64_t end() const { return uint64_t{wish.binding.slot} + wish.count; }
};

class BindingAssignment {
public:
  explicit BindingAssignment(Compilation &compilation) : compilation(compilation) {}

  void run() {
    for (Global *resource : compilation.resources)
      addResource(*resource);
    // A texture's first pair has the texture's own unit.
    llvm::SmallDenseMap<const Global *, Global *> firstPairs;
    for (const CombinedSampler &combined : compilation.combinedSamplers) {
      const std::string name =
          combined.texture->name + (combined.sampler ? "+" + combined.sampler->name : "");
      if ((combined.sampler && combined.samplerElement == 0 && pinOf(name)) ||
          !firstPairs.try_emplace(combined.texture, combined.variable).second)
        add(combined.sampler && combined.samplerElement == 0 ? name : "", *combined.variable,
            BindingKind::Texture, &combined.variable->resource.binding, std::nullopt, Further);
    }
    checkPins();
    if (!separate(true, true) && !separate(false, true) && !separate(false, false))
      refuseOverflow();
    if (compilation.diagnostics.hasErrors())
      return;
    for (auto [texture, variable] : firstPairs)
      variable->resource.binding = texture->resource.binding;
  }

private:
  std::optional<uint32_t> pinOf(llvm::StringRef name) const {
    for (const PinnedBinding &pin : llvm::reverse(compilation.options.bindings))
      if (pin.name == name)
        return pin.slot;
    return std::nullopt;
  }

  void add(std::string name, const Global &owner, BindingKind kind, std::optional<Binding> *result,
           std::optional<Binding> declared, Priority otherwise) {
    const auto count = static_cast<uint32_t>(std::min<uint64_t>(owner.descriptorCount(), MaxBindings + 1));
    text::BindingWish wish{{0, static_cast<uint32_t>(kind)}, count, otherwise};
    if (const std::optional<uint32_t> pin = pinOf(name)) {
      wish.binding.slot = *pin;
      wish.priority = Pinned;
    } else if (declared && uint64_t{declared->slot} + count <= MaxBindings) {
      wish.binding.slot = declared->slot;
      wish.priority = declared->space == 0 ? Declared : DeclaredElsewhere;
    }
    wish.takesAnySlot = wish.priority == Further;
    claims.push_back({std::move(name), &owner, result, wish});
  }

  void addResource(Global &resource) {
    ResourceInfo &info = resource.resource;
    const std::optional<Binding> given = std::exchange(info.binding, std::nullopt),
                                 givenCounter = std::exchange(info.counterBinding, std::nullopt);
    const BindingKind kind = bindingKindOf(resource);
    if (kind == BindingKind::None || resource.descriptorCount() == 0)
      return;
    add(resource.name, resource, kind, &info.binding,
        info.registerSlot || info.vulkanBinding ? given : std::nullopt, Free);
    if (!text::mayHaveCounter(resource))
      return;
    std::optional<Binding> declared;
    if (info.vulkanCounterBinding)
      declared = Binding{*info.vulkanCounterBinding, given.value_or(Binding()).space};
    add(resource.name + "+counter", resource, kind, givenCounter ? &info.counterBinding : nullptr, declared,
        Further);
  }

  void checkPins() {
    for (const PinnedBinding &pin : compilation.options.bindings) {
      const auto [first, second] = llvm::StringRef(pin.name).split('+');
      auto isNamed = [&](llvm::StringRef name, bool isSampler) {
        return llvm::any_of(compilation.resources, [&](const Global *resource) {
          return resource->name == name && (bindingKindOf(*resource) == BindingKind::None) == isSampler;
        });
      };
      if (!isNamed(first, false) || !(second.empty() || second == "counter" || isNamed(second, true)))
        compilation.diagnostics.remark(
            compilation.entry.loc,
            fmt::format(
                "-glsl-binding names '{}', and this shader declares nothing like it that takes a binding",
                pin.name));
    }
    for (auto [index, claim] : llvm::enumerate(claims))
      for (const Claim &other : llvm::ArrayRef(claims).take_front(claim.wish.priority == Pinned ? index : 0))
        if (other.wish.priority == Pinned && other.wish.binding.space == claim.wish.binding.space &&
            other.wish.binding.slot < claim.end() && claim.wish.binding.slot < other.end())
          compilation.diagnostics.error(
              claim.owner->loc, fmt::format("-glsl-binding puts '{}' where '{}' is", claim.name, other.name));
  }

  /// Gives false if something that is used then lies beyond the limit.
  bool separate(bool withUnused, bool asDeclared) {
    placed.clear();
    llvm::copy_if(claims, std::back_inserter(placed),
                  [&](const Claim &claim) { return withUnused || claim.isUsed(); });
    std::vector<text::BindingWish> wishes;
    for (const Claim &claim : placed) {
      wishes.push_back(claim.wish);
      if (!asDeclared && claim.wish.priority != Pinned)
        wishes.back().binding.slot = 0;
    }
    text::separateBindings(wishes);
    for (auto [claim, wish] : llvm::zip(placed, wishes))
      claim.wish = wish;
    if (llvm::any_of(placed, overflows))
      return false;
    for (const Claim &claim : placed)
      if (claim.result)
        *claim.result = Binding{claim.wish.binding.slot};
    return true;
  }

  static bool overflows(const Claim &claim) { return claim.isUsed() && claim.end() > MaxBindings; }

  void refuseOverflow() {
    const Global &owner = *llvm::find_if(placed, overflows)->owner;
    compilation.refuse(owner.loc,
                       fmt::format("allows at most {} bindings of one kind, and '{}' would lie beyond them",
                                   MaxBindings, owner.name));
  }

  Compilation &compilation;
  std::vector<Claim> claims, placed;
};

} // namespace

void assignBindings(Compilation &compilation) { BindingAssignment(compilation).run(); }

} // namespace hlslc::glsl
