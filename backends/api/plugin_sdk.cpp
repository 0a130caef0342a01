#include "backends/api/plugin_sdk.h"

#include "backends/api/plugin_structs.h"
#include "ir/text/text.h"

namespace hlslc {

namespace {

const Target &targetOf(const hlslc_plugin_target *target) {
  return *static_cast<const Target *>(target->user_data);
}

TargetRequest requestOf(const hlslc_plugin_call *foreign) {
  hlslc_plugin_call call = readSized(foreign);
  TargetRequest request{.wantListing = call.want_listing != 0,
                        .validate = call.validate != 0,
                        .wantReflection = call.want_reflection != 0,
                        .wantPlacements = call.want_placements != 0,
                        .wantDebugFile = call.want_debug_file != 0};
  for (const hlslc_plugin_option_value *option : llvm::ArrayRef(call.options, call.option_count))
    request.options.push_back({option->name, option->value});
  request.passes.only.assign(call.only_passes, call.only_passes + call.only_pass_count);
  request.passes.verifies = call.verify_passes != 0;
  if (call.pass_finished)
    request.passes.observer = [foreign](llvm::StringRef pass) {
      foreign->pass_finished(foreign, pass.str().c_str());
    };
  return request;
}

void report(const hlslc_plugin_call *call, const ir::Diagnostic &diagnostic) {
  hlslc_plugin_message message{sizeof message,           diagnostic.message.c_str(),
                               diagnostic.group.c_str(), static_cast<uint32_t>(diagnostic.severity),
                               diagnostic.loc.file,      diagnostic.loc.line,
                               diagnostic.loc.column};
  call->report(call, &message);
}

bool readModule(const hlslc_plugin_call *call, ir::Module &module) {
  std::optional<ir::ParseError> error = ir::parseModule({call->ir, call->ir_size}, module);
  if (error)
    report(call, {.message = "the plugin cannot read this compiler's IR: " + error->message});
  return !error;
}

void defineMacros(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  for (const std::string &macro : targetOf(target).macros(requestOf(call)))
    call->define(call, macro.c_str());
}

void compile(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  ir::Module module;
  if (!readModule(call, module))
    return;
  ir::Diagnostics diagnostics;
  TargetOutputs outputs = targetOf(target).compile(module, requestOf(call), diagnostics);
  for (const ir::Diagnostic &diagnostic : diagnostics.all())
    report(call, diagnostic);
  call->set_binary(call, outputs.binary.data(), outputs.binary.size());
  call->set_listing(call, outputs.listing.data(), outputs.listing.size());
  for (const ExtraOutput &extra : outputs.extras)
    call->add_output(call, extra.option.c_str(), extra.bytes.data(), extra.bytes.size());
  for (const ChosenBinding &chosen : outputs.bindings) {
    hlslc_plugin_binding binding{sizeof binding, chosen.resource, chosen.isCounter, chosen.binding.slot,
                                 chosen.binding.space};
    call->set_binding(call, &binding);
  }
}

void editContainer(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  ir::Module module;
  if (call->ir_size != 0 && !readModule(call, module))
    return;
  llvm::Expected<std::string> result = targetOf(target).editContainer(
      {.step = static_cast<ContainerStep>(call->step),
       .container = {call->container, call->container_size},
       .parts = EnumSet<ContainerPart>::fromBits(call->parts),
       .argument = {call->argument, call->argument_size},
       .rootSignature = module.rootSignatures.empty() ? nullptr : &module.rootSignatures.front()});
  if (result)
    call->set_binary(call, result->data(), result->size());
  else
    report(call, {.message = llvm::toString(result.takeError())});
}

} // namespace

const char *PluginExport::keep(llvm::StringRef text) { return strings.emplace_back(text).c_str(); }

void PluginExport::add(const Target &target) {
  const TargetDescription &about = target.description();
  Entry &entry = entries.emplace_back();
  for (const TargetOption &option : about.options) {
    entry.options.push_back({sizeof(hlslc_plugin_option), keep(option.name), keep(option.valueName),
                             keep(option.help), static_cast<uint32_t>(option.form),
                             static_cast<uint32_t>(option.role)});
    entry.optionList.push_back(&entry.options.back());
  }
  for (llvm::StringRef pass : target.passNames())
    entry.passNames.push_back(keep(pass));
  entry.capabilities = exportCapabilities(about.capabilities);
  entry.target = {.size = sizeof entry.target,
                  .name = keep(about.name),
                  .summary = keep(about.summary),
                  .default_rule_set = keep(about.defaultRuleSet),
                  .compile = compile,
                  .macros = defineMacros,
                  .user_data = &target,
                  .options = entry.optionList.data(),
                  .option_count = entry.optionList.size(),
                  .binding_policy = static_cast<uint32_t>(about.bindingPolicy),
                  .vulkan_features = about.vulkanFeatures,
                  .keeps_unroll_hints = about.keepsUnrollHints,
                  .capabilities = &entry.capabilities,
                  .container_magic = keep(about.containerMagic),
                  .edit_container = editContainer,
                  .pass_names = entry.passNames.data(),
                  .pass_count = entry.passNames.size()};
  targetList.push_back(&entry.target);
  description.targets = targetList.data();
  description.target_count = targetList.size();
}

} // namespace hlslc
