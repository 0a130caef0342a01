#include "backends/api/plugin_sdk.h"

#include "ir/text/text.h"

namespace hlslc {

namespace {

const Target &targetOf(const hlslc_plugin_target *target) {
  return *static_cast<const Target *>(target->user_data);
}

TargetRequest requestOf(const hlslc_plugin_call &call) {
  TargetRequest request{.wantListing = call.want_listing != 0, .validate = call.validate != 0};
  for (const hlslc_plugin_option_value &option : llvm::ArrayRef(call.options, call.option_count))
    request.options.push_back({option.name, option.value});
  return request;
}

void defineMacros(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  for (const std::string &macro : targetOf(target).macros(requestOf(*call)))
    call->define(call, macro.c_str());
}

void compile(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  ir::Module module;
  ir::Diagnostics diagnostics;
  if (std::optional<ir::ParseError> error = ir::parseModule({call->ir, call->ir_size}, module)) {
    std::string message = "the plugin cannot read this compiler's IR: " + error->message;
    return call->report(call, HLSLC_ERROR, {}, nullptr, message.c_str());
  }

  TargetOutputs outputs = targetOf(target).compile(module, requestOf(*call), diagnostics);
  for (const ir::Diagnostic &diagnostic : diagnostics.all())
    call->report(call, static_cast<uint32_t>(diagnostic.severity),
                 {diagnostic.loc.file, diagnostic.loc.line, diagnostic.loc.column}, diagnostic.group.c_str(),
                 diagnostic.message.c_str());
  call->set_binary(call, outputs.binary.data(), outputs.binary.size());
  call->set_listing(call, outputs.listing.data(), outputs.listing.size());
  for (const ExtraOutput &extra : outputs.extras)
    call->add_output(call, extra.option.c_str(), extra.bytes.data(), extra.bytes.size());
}

// The C constants are these enumerators' values.
static_assert(static_cast<int>(ir::Severity::Note) == HLSLC_NOTE);
static_assert(static_cast<int>(OptionForm::Separate) == HLSLC_OPTION_SEPARATE);
static_assert(static_cast<int>(ir::BindingPolicy::DescriptorSets) == HLSLC_BINDINGS_DESCRIPTOR_SETS);

} // namespace

const char *PluginExport::keep(llvm::StringRef text) { return strings.emplace_back(text).c_str(); }

void PluginExport::add(const Target &target) {
  const TargetDescription &about = target.description();
  std::vector<hlslc_plugin_option> &own = options.emplace_back();
  for (const TargetOption &option : about.options)
    own.push_back(
        {keep(option.name), static_cast<uint32_t>(option.form), keep(option.valueName), keep(option.help)});
  targets.push_back({keep(about.name), keep(about.summary), keep(about.defaultRuleSet),
                     static_cast<uint32_t>(about.bindingPolicy), about.vulkanFeatures, about.keepsUnrollHints,
                     own.data(), own.size(), &target, defineMacros, compile});
  description.targets = targets.data();
  description.target_count = targets.size();
}

} // namespace hlslc
