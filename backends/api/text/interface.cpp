#include "backends/api/text/interface.h"

#include "ir/passes/lower/lower.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <map>

namespace hlslc::text {
namespace {

using namespace ir;
using enum ScalarKind;

// clang-format off
constexpr ImageFormat Formats[] = {
    {"r32f", 1, F32},     {"rg32f", 2, F32},     {"rgba32f", 4, F32},
    {"r16f", 1, F32},     {"rg16f", 2, F32},     {"rgba16f", 4, F32},
    {"r16", 1, F32},      {"rg16", 2, F32},      {"rgba16", 4, F32},
    {"r16snorm", 1, F32}, {"rg16snorm", 2, F32}, {"rgba16snorm", 4, F32},
    {"r8", 1, F32},       {"rg8", 2, F32},       {"rgba8", 4, F32},
    {"r8snorm", 1, F32},  {"rg8snorm", 2, F32},  {"rgba8snorm", 4, F32},
    {"r32i", 1, I32},     {"rg32i", 2, I32},     {"rgba32i", 4, I32},
    {"r16i", 1, I32},     {"rg16i", 2, I32},     {"rgba16i", 4, I32},
    {"r8i", 1, I32},      {"rg8i", 2, I32},      {"rgba8i", 4, I32},
    {"r32ui", 1, U32},    {"rg32ui", 2, U32},    {"rgba32ui", 4, U32},
    {"r16ui", 1, U32},    {"rg16ui", 2, U32},    {"rgba16ui", 4, U32},
    {"r8ui", 1, U32},     {"rg8ui", 2, U32},     {"rgba8ui", 4, U32},
    {"r11g11b10f", 3, F32}, {"rgb10a2", 4, F32}, {"rgb10a2ui", 4, U32}, {"r64i", 1, I64}, {"r64ui", 1, U64},
};
// clang-format on

ScalarKind channelKind(const Type *texel) {
  if (texel->isInteger() && bitWidth(texel->scalar) == 64)
    return texel->scalar;
  return texel->isFloat() ? F32 : texel->isSigned() ? I32 : U32;
}

/// The first that has room, which is a 32-bit one unless the type is wider.
const ImageFormat *defaultFormat(const Type *texel) {
  const auto *found = llvm::find_if(Formats, [&](const ImageFormat &format) {
    return format.kind == channelKind(texel) && format.channels >= texel->width();
  });
  return found == std::end(Formats) ? nullptr : found;
}

void chooseImageFormat(Translation &translation, Global &resource) {
  std::string &name = resource.resource.imageFormat;
  const Type *texel = resource.attributes().contained;
  if (name.empty() || name == "unknown") {
    const ImageFormat *format = defaultFormat(texel);
    if (!format)
      return translation.refuse(resource.loc, "has no format for texels of '" + describe(texel) + "'");
    name = format->name;
    translation.diagnostics.remark(
        resource.loc,
        fmt::format("'{0}' is taken to have the format {1}; name another with vk::image_format or "
                    "-image-format {0}=FORMAT",
                    resource.name, name));
  } else if (const ImageFormat *format = findImageFormat(name); !format) {
    translation.diagnostics.error(resource.loc, fmt::format("'{}' is no image format", name));
  } else if (format->kind != channelKind(texel)) {
    translation.diagnostics.error(resource.loc,
                                  fmt::format("the format {} cannot hold the '{}' texels of '{}'", name,
                                              describe(texel), resource.name));
  }
}

/// The semantic as it is spelt, and then the first row's index.
std::pair<std::string, uint32_t> alphabeticalKey(const SignatureElement &element) {
  const uint32_t row = element.semanticIndices.front(), index = element.memberIndex.value_or(row);
  return {element.semantic + (element.hasExplicitIndex || index ? std::to_string(index) : ""), row};
}

} // namespace

std::vector<Global *> resourcesOf(const Module &module) {
  std::vector<Global *> resources;
  llvm::copy_if(module.globals, std::back_inserter(resources),
                [](const Global *global) { return global->space() == Space::Resource; });
  return resources;
}

bool mayHaveCounter(const Global &resource) {
  return resource.attributes().dimension == Dimension::Structured && resource.attributes().isWritable();
}

void separateBindings(llvm::MutableArrayRef<BindingWish> wishes) {
  // From each run's space and first slot to the slot past its last.
  std::map<std::pair<uint32_t, uint64_t>, uint64_t> taken;
  auto firstFree = [&](const BindingWish &wish, uint64_t slot) {
    auto run = taken.upper_bound({wish.binding.space, slot});
    if (run != taken.begin() && std::prev(run)->first.first == wish.binding.space)
      slot = std::max(slot, std::prev(run)->second);
    for (; run != taken.end() && run->first < std::pair(wish.binding.space, slot + wish.count); ++run)
      slot = run->second;
    return slot;
  };
  auto take = [&](const BindingWish &wish) {
    taken[{wish.binding.space, wish.binding.slot}] = uint64_t{wish.binding.slot} + wish.count;
  };
  llvm::SmallVector<BindingWish *, 16> order(llvm::make_pointer_range(wishes)), displaced;
  llvm::sort(order, [](const BindingWish *a, const BindingWish *b) {
    return std::pair(a->priority, a) < std::pair(b->priority, b);
  });
  for (BindingWish *wish : order) {
    if (!wish->takesAnySlot && firstFree(*wish, wish->binding.slot) == wish->binding.slot)
      take(*wish);
    else
      displaced.push_back(wish);
  }
  for (BindingWish *wish : displaced) {
    wish->binding.slot = firstFree(*wish, 0);
    take(*wish);
  }
}

const ImageFormat *findImageFormat(llvm::StringRef name) {
  const auto *found = llvm::find_if(Formats, [&](const ImageFormat &format) { return format.name == name; });
  return found == std::end(Formats) ? nullptr : found;
}

void chooseImageFormats(Translation &translation, const TargetRequest &request,
                        llvm::function_ref<bool(const Global &)> needsFormat) {
  const std::vector<Global *> resources = resourcesOf(translation.module);
  for (const OptionValue &option : request.options) {
    if (option.name != ImageFormatOption.name)
      continue;
    auto [name, format] = llvm::StringRef(option.value).split('=');
    if (!findImageFormat(format.lower()))
      return translation.diagnostics.error(
          {}, fmt::format("-image-format takes NAME=FORMAT, with a format such as rgba8, and not '{}'",
                          option.value));
    // One set of flags may serve many shaders, so a name that this one lacks is no fault.
    for (Global *resource : resources)
      if (resource->name == name)
        resource->resource.imageFormat = format.lower();
  }
  for (Global *resource : resources)
    if (resource->resource.used && needsFormat(*resource))
      chooseImageFormat(translation, *resource);
}

uint32_t locationCount(const Global &variable) {
  const SignatureElement &element = variable.interface.elements.front();
  if (element.hasLocationPerRow)
    return element.semanticIndices.size();
  return ir::locationCount(variable.interface.arrayed ? variable.valueType()->element : variable.valueType());
}

std::vector<uint32_t> assignLocations(Translation &translation, const TargetRequest &request, Stage stage,
                                      llvm::ArrayRef<Global *> variables) {
  auto elementOf = [](const Global *variable) -> auto & { return variable->interface.elements.front(); };
  const bool areGiven = llvm::any_of(variables, [&](const Global *variable) {
    return elementOf(variable).location || (stage == Stage::Pixel && variable->space() == Space::Output);
  });
  const llvm::StringRef orderName = request.last(LocationOrderOption.name).value_or("decl");
  if (orderName != "decl" && orderName != "alpha")
    translation.diagnostics.error(
        {}, fmt::format("-fvk-stage-io-order takes decl or alpha, and not '{}'", orderName.str()));
  auto order = llvm::to_vector(llvm::seq(variables.size()));
  if (orderName == "alpha" && !areGiven)
    llvm::sort(order, [&](size_t a, size_t b) {
      return std::pair(alphabeticalKey(elementOf(variables[a])), a) <
             std::pair(alphabeticalKey(elementOf(variables[b])), b);
    });
  std::vector<uint32_t> locations(variables.size());
  std::map<std::pair<uint64_t, uint32_t>, const Global *> owners;
  uint32_t next = 0;
  for (const size_t index : order) {
    const Global *variable = variables[index];
    const SignatureElement &element = elementOf(variable);
    if (element.location || element.systemValue == SystemValue::Target)
      next = element.location.value_or(element.semanticIndices.front());
    else if (areGiven)
      translation.diagnostics.error(
          element.loc, fmt::format("'{}' needs a vk::location, as another stage {} has one", element.name,
                                   variable->space() == Space::Input ? "input" : "output"));
    locations[index] = next;
    uint32_t share = element.component.value_or(0) + 4 * element.blendIndex.value_or(0);
    for (uint32_t count = locationCount(*variable); count != 0 && !translation.diagnostics.hasErrors();
         --count)
      if (auto [owner, isNew] = owners.try_emplace({next++, share}, variable); !isNew)
        translation.diagnostics.error(
            element.loc, fmt::format("'{}' overlaps '{}' at location {}; give it a free vk::location",
                                     element.name, elementOf(owner->second).name, next - 1));
  }
  return locations;
}

} // namespace hlslc::text
