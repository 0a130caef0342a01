#include "runtime-tests/runner/job.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace hlslc::runtime {
namespace {

/// Indexed by SlotKind.
constexpr llvm::StringLiteral SlotPrefixes[] = {"b",  "t",     "u",       "s",    "push",    "v",
                                                "rt", "depth", "stencil", "heap", "samplers"};
/// Indexed by ComponentType.
constexpr llvm::StringLiteral ComponentNames[] = {"32f", "32i", "32u", "64i", "64u", "8"};

} // namespace

std::optional<Slot> Slot::parse(llvm::StringRef text) {
  for (size_t kind = 0; kind < std::size(SlotPrefixes); ++kind) {
    llvm::StringRef rest = text;
    Slot slot{static_cast<SlotKind>(kind)};
    if (!rest.consume_front(SlotPrefixes[kind]) || rest.consumeInteger(10, slot.index))
      continue;
    if (rest.empty() || (rest.consume_front(":") && !rest.getAsInteger(10, slot.space)))
      return slot;
  }
  return std::nullopt;
}

std::string Slot::name() const {
  std::string text = SlotPrefixes[static_cast<size_t>(kind)].str() + std::to_string(index);
  return space ? text + ":" + std::to_string(space) : text;
}

std::optional<Format> Format::parse(llvm::StringRef text) {
  if (text == "d32")
    return Format{ComponentType::Depth32, 1};
  llvm::StringRef channels = text.take_while([](char c) { return c >= 'a'; });
  const auto *type = llvm::find(ComponentNames, text.drop_front(channels.size()));
  if (type == std::end(ComponentNames) || channels.empty() || !llvm::StringRef("rgba").starts_with(channels))
    return std::nullopt;
  return Format{static_cast<ComponentType>(type - ComponentNames), static_cast<uint32_t>(channels.size())};
}

std::string Format::name() const {
  if (type == ComponentType::Depth32)
    return "d32";
  return std::string("rgba", components) + ComponentNames[static_cast<size_t>(type)].str();
}

uint32_t Format::componentBytes() const {
  switch (type) {
  case ComponentType::Unorm8: return 1;
  case ComponentType::Int64:
  case ComponentType::Uint64: return 8;
  case ComponentType::Float32:
  case ComponentType::Int32:
  case ComponentType::Uint32:
  case ComponentType::Depth32: break;
  }
  return 4;
}

Extent Resource::mipSize(uint32_t mip) const {
  Extent extent = size;
  for (uint32_t &length : extent)
    length = std::max(length >> mip, 1u);
  return extent;
}

size_t Resource::mipOffset(uint32_t mip) const {
  size_t texels = 0;
  for (uint32_t level = 0; level < mip; ++level) {
    auto [width, height, depth] = mipSize(level);
    texels += size_t{width} * height * depth * layers;
  }
  return texels * samples * format.texelBytes();
}

Resource *Job::find(Slot slot) {
  for (Resource &resource : resources)
    if (resource.slot == slot)
      return &resource;
  return nullptr;
}

Resource &Job::at(Slot slot) {
  Resource *resource = find(slot);
  return resource ? *resource : resources.emplace_back(Resource{slot});
}

} // namespace hlslc::runtime
