#include "backends/spirv/tools.h"

#include "backends/spirv/write/module_writer.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <ios>

namespace hlslc::spirv {
namespace {

/// The library may print to std::cerr, which the program does not set up at its start.
void prepareStreams() { static const std::ios_base::Init streams; }

spv_target_env toolEnvironment(const Environment &environment) {
  if (!environment.isVulkan)
    return SPV_ENV_UNIVERSAL_1_5;
  return environment.version == Version::V1_0   ? SPV_ENV_VULKAN_1_0
         : environment.version == Version::V1_3 ? SPV_ENV_VULKAN_1_1
         : environment.version == Version::V1_4 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4
         : environment.version == Version::V1_5 ? SPV_ENV_VULKAN_1_2
                                                : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer keepFirstError(std::string &complaint) {
  return [&](spv_message_level_t level, const char *, const spv_position_t &, const char *message) {
    if (level <= SPV_MSG_ERROR && complaint.empty())
      complaint = llvm::StringRef(message).trim();
  };
}

struct ValidatorOptions : spvtools::ValidatorOptions {
  explicit ValidatorOptions(const Options &options) {
    SetRelaxBlockLayout(true);
    SetScalarBlockLayout(options.scalarBlockLayout);
    SetUniversalLimit(spv_validator_limit_max_id_bound, options.maxId);
  }
};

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

/// Where the first instruction that the library cannot read is, or the module's size.
size_t readablePrefix(spv_target_env environment, Words module) {
  constexpr size_t HeaderWords = 5;
  size_t length = HeaderWords;
  spvtools::Context context(environment);
  spvBinaryParse(
      context.CContext(), &length, module.data(), module.size(), nullptr,
      [](void *total, const spv_parsed_instruction_t *instruction) {
        *static_cast<size_t *>(total) += instruction->num_words;
        return SPV_SUCCESS;
      },
      nullptr);
  return length;
}

/// Replaces each instruction that the library cannot read with one that quotes its words.
std::vector<uint32_t> quoteUnreadable(spv_target_env environment, std::vector<uint32_t> module) {
  constexpr size_t MaxQuotedWords = 64;
  for (size_t at; (at = readablePrefix(environment, module)) < module.size();) {
    size_t count = std::clamp<size_t>(module[at] >> spv::WordCountShift, 1, module.size() - at);
    std::string text = fmt::format("opcode {}:", module[at] & spv::OpCodeMask);
    for (uint32_t word : Words(module).slice(at + 1, count - 1).take_front(MaxQuotedWords))
      text += fmt::format(" {}", word);
    Section quote;
    quote.addText(spv::OpSourceExtension, {}, text);
    auto position = module.erase(module.begin() + at, module.begin() + at + count);
    module.insert(position, quote.words.begin(), quote.words.end());
  }
  return module;
}

} // namespace

void validate(Compilation &compilation, Words module, ir::SourceLoc loc) {
  prepareStreams();
  std::string complaint;
  spvtools::SpirvTools tools(toolEnvironment(*compilation.options.environment));
  tools.SetMessageConsumer(keepFirstError(complaint));
  if (tools.Validate(module.data(), module.size(), ValidatorOptions(compilation.options)))
    return;
  if (std::optional<std::string> excuse = findExcuse(compilation.features))
    compilation.diagnostics.remark({}, "the module was not validated: " + *excuse +
                                           "; check it with a current spirv-val");
  else
    compilation.diagnostics.error(
        loc, "spirv-val refuses the result; check any inline SPIR-V against its complaint: " + complaint);
}

void runToolPasses(Compilation &compilation, std::vector<uint32_t> &module) {
  prepareStreams();
  std::string complaint;
  spvtools::Optimizer optimizer(toolEnvironment(*compilation.options.environment));
  optimizer.SetMessageConsumer(keepFirstError(complaint));
  if (!optimizer.RegisterPassesFromFlags(compilation.options.toolPasses))
    return compilation.diagnostics.error({}, "-Oconfig has a flag that spirv-opt refuses: " + complaint);
  // Its passes assume a valid module, so it checks that first.
  spvtools::OptimizerOptions options;
  options.set_validator_options(ValidatorOptions(compilation.options));
  options.set_max_id_bound(compilation.options.maxId);
  options.set_preserve_bindings(compilation.options.preserveBindings);
  if (!optimizer.Run(module.data(), module.size(), &module, options))
    compilation.diagnostics.error({}, "the passes of -Oconfig cannot run on the result: " +
                                          findExcuse(compilation.features).value_or(complaint));
}

std::string capabilityName(uint32_t capability) {
  prepareStreams();
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(ModuleWriter().finish(Version::V1_6, capability, {}), &text);
  llvm::StringRef name = llvm::StringRef(text).split("OpCapability ").second.split('\n').first;
  return name.empty() ? std::to_string(capability) : name.str();
}

std::string disassemble(Compilation &compilation, Words module) {
  prepareStreams();
  spv_target_env environment = toolEnvironment(*compilation.options.environment);
  std::vector<uint32_t> readable = quoteUnreadable(environment, module);
  if (Words(readable) != module)
    compilation.diagnostics.remark(
        {}, "the listing shows some instructions as numbers in an OpSourceExtension: " +
                findExcuse(compilation.features).value_or("SPIRV-Tools does not know them") +
                "; read the binary with a current spirv-dis");
  std::string text;
  spvtools::SpirvTools(environment)
      .Disassemble(readable, &text,
                   SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return text;
}

} // namespace hlslc::spirv
