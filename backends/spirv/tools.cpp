#include "backends/spirv/tools.h"

#include "backends/spirv/module_writer.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

namespace hlslc::spirv {
namespace {

spv_target_env toolEnvironment(const Environment &environment) {
  if (!environment.isVulkan)
    return SPV_ENV_UNIVERSAL_1_5;
  return environment.version == Version::V1_0   ? SPV_ENV_VULKAN_1_0
         : environment.version == Version::V1_3 ? SPV_ENV_VULKAN_1_1
         : environment.version == Version::V1_4 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4
         : environment.version == Version::V1_5 ? SPV_ENV_VULKAN_1_2
                                                : SPV_ENV_VULKAN_1_3;
}

/// The library has no way to ask, but its validator warns of an extension that it does not know.
bool knowsExtension(const std::string &name) {
  bool warned = false;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t level, const char *, const spv_position_t &,
                               const char *) { warned |= level == SPV_MSG_WARNING; });
  tools.Validate(ModuleWriter().finish(Version::V1_6, {spv::CapabilityShader, spv::CapabilityLinkage}, name));
  return !warned;
}

/// Why the library cannot read the module, if that is its own fault.
std::optional<std::string> findExcuse(const Features &features) {
  for (const std::string &extension : features.extensions())
    if (!knowsExtension(extension))
      return fmt::format("it uses {}, which is newer than the built-in SPIRV-Tools {}", extension,
                         spvSoftwareVersionString());
  return std::nullopt;
}

/// Each instruction as a line of raw words.
std::string listWords(Words module) {
  constexpr size_t headerWords = 5;
  std::string text;
  for (Words rest = module.drop_front(headerWords); !rest.empty();) {
    size_t count = rest[0] >> spv::WordCountShift;
    for (uint32_t word : rest.take_front(count))
      text += fmt::format("!0x{:08x} ", word);
    text.back() = '\n';
    rest = rest.drop_front(count);
  }
  return text;
}

} // namespace

void validate(Context &context, Words module, ir::SourceLoc loc) {
  std::string complaint;
  spvtools::SpirvTools tools(toolEnvironment(*context.options.environment));
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char *, const spv_position_t &, const char *message) {
        if (level <= SPV_MSG_ERROR && complaint.empty())
          complaint = llvm::StringRef(message).trim();
      });
  spvtools::ValidatorOptions options;
  options.SetRelaxBlockLayout(true);
  options.SetScalarBlockLayout(context.options.scalarBlockLayout);
  options.SetUniversalLimit(spv_validator_limit_max_id_bound, context.options.maxId);
  if (tools.Validate(module.data(), module.size(), options))
    return;
  if (std::optional<std::string> excuse = findExcuse(context.features))
    context.diagnostics.remark({}, "the module was not validated: " + *excuse +
                                       "; check it with a current spirv-val");
  else
    context.diagnostics.error(loc, "the SPIR-V is invalid: " + complaint);
}

std::string disassemble(Context &context, Words module) {
  spvtools::SpirvTools tools(toolEnvironment(*context.options.environment));
  std::string text;
  if (tools.Disassemble(module.data(), module.size(), &text,
                        SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return text;
  context.diagnostics.remark({},
                             "the listing shows raw words: " +
                                 findExcuse(context.features).value_or("the module cannot be disassembled") +
                                 "; read the binary with a current spirv-dis");
  return listWords(module);
}

} // namespace hlslc::spirv
