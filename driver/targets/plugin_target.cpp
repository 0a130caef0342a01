#include "driver/targets/plugin_target.h"

#include "backends/api/plugin_structs.h"
#include "driver/os/shared_libraries.h"
#include "driver/os/thread_state.h"
#include "ir/text/text.h"
#include "layout/rules.h"

#include <fmt/core.h>

namespace hlslc::driver {

namespace {

llvm::StringRef orEmpty(const char *text) { return text ? text : ""; }

template <class Struct>
std::vector<Struct> readAll(const Struct *const *list, size_t count) {
  std::vector<Struct> copies;
  for (size_t index = 0; index < count; ++index)
    copies.push_back(readSized(list ? list[index] : nullptr));
  return copies;
}

/// A call into a plugin, and what its callbacks collect.
struct Call : hlslc_plugin_call {
  explicit Call(const TargetRequest &request);

  static Call &of(const hlslc_plugin_call *call) {
    return *static_cast<Call *>(const_cast<hlslc_plugin_call *>(call));
  }

  std::vector<hlslc_plugin_option_value> values;
  std::vector<const hlslc_plugin_option_value *> valueList;
  std::vector<const char *> passList;
  std::function<void(llvm::StringRef)> passObserver;
  std::vector<std::string> macros;
  std::vector<ir::Diagnostic> messages;
  TargetOutputs outputs;
};

Call::Call(const TargetRequest &request) : hlslc_plugin_call{} {
  size = sizeof(hlslc_plugin_call);
  for (const OptionValue &option : request.options)
    values.push_back({sizeof(hlslc_plugin_option_value), option.name.c_str(), option.value.c_str()});
  llvm::append_range(valueList, llvm::make_pointer_range(values));
  options = valueList.data();
  option_count = valueList.size();
  want_reflection = request.wantReflection;
  want_placements = request.wantPlacements;
  want_debug_file = request.wantDebugFile;
  want_listing = request.wantListing;
  validate = request.validate;
  for (const std::string &pass : request.passes.only)
    passList.push_back(pass.c_str());
  only_passes = passList.data();
  only_pass_count = passList.size();
  verify_passes = request.passes.verifies;
  passObserver = request.passes.observer;
  if (passObserver)
    pass_finished = [](const hlslc_plugin_call *call, const char *name) {
      of(call).passObserver(orEmpty(name));
    };
  define = [](const hlslc_plugin_call *call, const char *macro) {
    of(call).macros.emplace_back(orEmpty(macro));
  };
  report = [](const hlslc_plugin_call *call, const hlslc_plugin_message *foreign) {
    hlslc_plugin_message message = readSized(foreign);
    of(call).messages.push_back(
        {message.severity <= HLSLC_NOTE ? static_cast<ir::Severity>(message.severity) : ir::Severity::Error,
         {message.line, static_cast<uint16_t>(message.column), static_cast<uint16_t>(message.file)},
         orEmpty(message.text).str(),
         orEmpty(message.group).str()});
  };
  set_binary = [](const hlslc_plugin_call *call, const char *bytes, size_t size) {
    of(call).outputs.binary.assign(bytes, size);
  };
  set_listing = [](const hlslc_plugin_call *call, const char *text, size_t size) {
    of(call).outputs.listing.assign(text, size);
  };
  add_output = [](const hlslc_plugin_call *call, const char *option, const char *bytes, size_t size) {
    of(call).outputs.extras.push_back({orEmpty(option).str(), std::string(bytes, size)});
  };
  set_binding = [](const hlslc_plugin_call *call, const hlslc_plugin_binding *foreign) {
    hlslc_plugin_binding chosen = readSized(foreign);
    of(call).outputs.bindings.push_back(
        {chosen.resource, {chosen.slot, chosen.space}, chosen.is_counter != 0});
  };
}

class PluginTarget final : public Target {
public:
  explicit PluginTarget(const hlslc_plugin_target *foreign) : foreign(foreign), target(readSized(foreign)) {
    for (const hlslc_plugin_option &option : readAll(target.options, target.option_count))
      options.push_back(
          {option.name, static_cast<OptionForm>(option.form), orEmpty(option.value_name),
           orEmpty(option.help),
           option.role <= HLSLC_ROLE_DEBUG_INFO ? static_cast<OptionRole>(option.role) : OptionRole::Plain});
    about = {.name = target.name,
             .summary = orEmpty(target.summary),
             .defaultRuleSet = target.default_rule_set,
             .bindingPolicy = static_cast<ir::BindingPolicy>(target.binding_policy),
             .vulkanFeatures = target.vulkan_features != 0,
             .options = options,
             .keepsUnrollHints = target.keeps_unroll_hints != 0,
             .capabilities = importCapabilities(readSized(target.capabilities)),
             .containerMagic = orEmpty(target.container_magic)};
  }

  const TargetDescription &description() const override { return about; }

  std::vector<std::string> macros(const TargetRequest &request) const override {
    Call call(request);
    if (target.macros)
      target.macros(foreign, &call);
    return std::move(call.macros);
  }

  std::vector<llvm::StringRef> passNames() const override {
    std::vector<llvm::StringRef> names;
    for (const char *name : llvm::ArrayRef(target.pass_names, target.pass_names ? target.pass_count : 0))
      names.push_back(orEmpty(name));
    return names;
  }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    std::string text = ir::printModule(module);
    Call call(request);
    call.ir = text.c_str();
    call.ir_size = text.size();
    target.compile(foreign, &call);
    for (ir::Diagnostic &message : call.messages)
      diagnostics.report(std::move(message));
    return std::move(call.outputs);
  }

  llvm::Expected<std::string> editContainer(const ContainerRequest &request) const override {
    std::string text;
    if (request.rootSignature) {
      ir::Module holder;
      holder.rootSignatures.push_back(*request.rootSignature);
      text = ir::printModule(holder);
    }
    Call call{TargetRequest()};
    call.ir = text.c_str();
    call.ir_size = text.size();
    call.step = static_cast<uint32_t>(request.step);
    call.parts = request.parts.bits;
    call.container = request.container.data();
    call.container_size = request.container.size();
    call.argument = request.argument.data();
    call.argument_size = request.argument.size();
    target.edit_container(foreign, &call);
    for (const ir::Diagnostic &message : call.messages)
      if (message.severity == ir::Severity::Error)
        return llvm::createStringError(llvm::Twine(message.message));
    bool mayBeEmpty =
        request.step == ContainerStep::VerifyRootSignature || request.step == ContainerStep::Extract;
    if (call.outputs.binary.empty() && !mayBeEmpty)
      return llvm::createStringError(about.fault("gave no output, and no error"));
    return std::move(call.outputs.binary);
  }

private:
  /// The plugin's functions are given its own struct, which may be longer than our copy.
  const hlslc_plugin_target *foreign;
  const hlslc_plugin_target target;
  std::vector<TargetOption> options;
  TargetDescription about;
};

/// What is wrong with a target's description; null if nothing is.
const char *faultOf(const hlslc_plugin_target &target) {
  if (target.size == 0)
    return "no size";
  if (orEmpty(target.name).empty() || !target.compile)
    return "no name, or no compile function";
  if (!layout::parseRuleSet(orEmpty(target.default_rule_set)))
    return "an unknown default rule set";
  if (target.binding_policy > HLSLC_BINDINGS_DESCRIPTOR_SETS)
    return "an unknown binding policy";
  if (!orEmpty(target.container_magic).empty() && !target.edit_container)
    return "containers, but no function to edit them";
  if (target.capabilities && target.capabilities->size == 0)
    return "capabilities with no size";
  for (const hlslc_plugin_option &option : readAll(target.options, target.option_count))
    if (orEmpty(option.name).empty() || option.form > HLSLC_OPTION_SEPARATE)
      return "an option with no size or no name, or of an unknown form";
  return nullptr;
}

} // namespace

llvm::Expected<std::vector<std::unique_ptr<Target>>> loadPlugin(llvm::StringRef path) {
  auto failure = [&](const llvm::Twine &reason) {
    return llvm::createStringError("cannot load plugin '" + path + "': " + reason);
  };
  llvm::Expected<void *> symbol = loadSymbol(path, "hlslc_plugin_entry");
  resetThreadState();
  if (!symbol)
    return failure(llvm::toString(symbol.takeError()));
  auto *entry = reinterpret_cast<decltype(&hlslc_plugin_entry)>(*symbol);
  const hlslc_plugin *plugin = entry ? entry() : nullptr;
  if (!plugin)
    return failure("it is not an hlslc plugin, as it has no hlslc_plugin_entry");
  if (plugin->version != HLSLC_PLUGIN_VERSION)
    return failure(
        fmt::format("it was built for plugin version {}, and this compiler takes version {}; build it "
                    "again with this compiler's headers",
                    plugin->version, HLSLC_PLUGIN_VERSION));

  const hlslc_plugin table = readSized(plugin);
  if (!table.targets || table.target_count == 0)
    return failure("it lists no target, or has no size");
  std::vector<std::unique_ptr<Target>> targets;
  for (const hlslc_plugin_target *foreign : llvm::ArrayRef(table.targets, table.target_count)) {
    hlslc_plugin_target target = readSized(foreign);
    if (const char *fault = faultOf(target))
      return failure("its target '" + orEmpty(target.name) + "' has " + fault);
    targets.push_back(std::make_unique<PluginTarget>(foreign));
  }
  return targets;
}

} // namespace hlslc::driver
