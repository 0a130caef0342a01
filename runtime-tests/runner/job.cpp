#include "runtime-tests/runner/job.h"

#include <llvm/ADT/StringSwitch.h>

#include <algorithm>

namespace hlslc::runtime {
namespace {

/// Indexed by SlotKind.
constexpr llvm::StringLiteral SlotPrefixes[] = {"b",  "t",     "u",       "s",    "push",    "v",
                                                "rt", "depth", "stencil", "heap", "samplers"};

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
  auto type = llvm::StringSwitch<std::optional<ComponentType>>(text.drop_front(channels.size()))
                  .Case("32f", ComponentType::Float32)
                  .Case("32i", ComponentType::Int32)
                  .Case("32u", ComponentType::Uint32)
                  .Case("64i", ComponentType::Int64)
                  .Case("64u", ComponentType::Uint64)
                  .Case("8", ComponentType::Unorm8)
                  .Default(std::nullopt);
  if (!type || channels.empty() || !llvm::StringRef("rgba").starts_with(channels))
    return std::nullopt;
  return Format{*type, static_cast<uint32_t>(channels.size())};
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
