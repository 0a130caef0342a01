#include "driver/targets/plugin_target.h"

#include "backends/api/plugin.h"
#include "ir/text/text.h"
#include "layout/rules.h"

#include <fmt/core.h>

#include <dlfcn.h>

namespace hlslc::driver {

namespace {

llvm::StringRef orEmpty(const char *text) { return text ? text : ""; }

/// A call into a plugin, and what its callbacks collect.
struct Call : hlslc_plugin_call {
  explicit Call(const TargetRequest &request);

  static Call &of(const hlslc_plugin_call *call) {
    return *static_cast<Call *>(const_cast<hlslc_plugin_call *>(call));
  }

  std::vector<hlslc_plugin_option_value> values;
  std::vector<std::string> macros;
  std::vector<ir::Diagnostic> messages;
  TargetOutputs outputs;
};

Call::Call(const TargetRequest &request) : hlslc_plugin_call{} {
  for (const OptionValue &option : request.options)
    values.push_back({option.name.c_str(), option.value.c_str()});
  options = values.data();
  option_count = values.size();
  want_listing = request.wantListing;
  validate = request.validate;
  define = [](const hlslc_plugin_call *call, const char *macro) {
    of(call).macros.emplace_back(orEmpty(macro));
  };
  report = [](const hlslc_plugin_call *call, uint32_t severity, hlslc_plugin_location at, const char *group,
              const char *message) {
    ir::SourceLoc loc{at.line, static_cast<uint16_t>(at.column), static_cast<uint16_t>(at.file)};
    of(call).messages.push_back(
        {severity <= HLSLC_NOTE ? static_cast<ir::Severity>(severity) : ir::Severity::Error, loc,
         orEmpty(message).str(), orEmpty(group).str()});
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
}

class PluginTarget final : public Target {
public:
  explicit PluginTarget(const hlslc_plugin_target &target) : target(target) {
    for (const hlslc_plugin_option &option : llvm::ArrayRef(target.options, target.option_count))
      options.push_back({option.name, static_cast<OptionForm>(option.form), orEmpty(option.value_name),
                         orEmpty(option.help)});
    about = {target.name,
             orEmpty(target.summary),
             target.default_rule_set,
             static_cast<ir::BindingPolicy>(target.binding_policy),
             target.vulkan_features != 0,
             options,
             target.keeps_unroll_hints != 0};
  }

  const TargetDescription &description() const override { return about; }

  std::vector<std::string> macros(const TargetRequest &request) const override {
    Call call(request);
    if (target.macros)
      target.macros(&target, &call);
    return std::move(call.macros);
  }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    std::string text = ir::printModule(module);
    Call call(request);
    call.ir = text.c_str();
    call.ir_size = text.size();
    target.compile(&target, &call);
    for (ir::Diagnostic &message : call.messages)
      diagnostics.report(std::move(message));
    return std::move(call.outputs);
  }

private:
  const hlslc_plugin_target &target;
  std::vector<TargetOption> options;
  TargetDescription about;
};

/// What is wrong with a target's description; null if nothing is.
const char *faultOf(const hlslc_plugin_target &target) {
  if (orEmpty(target.name).empty() || !target.compile)
    return "no name, or no compile function";
  if (!layout::parseRuleSet(orEmpty(target.default_rule_set)))
    return "an unknown default rule set";
  if (target.binding_policy > HLSLC_BINDINGS_DESCRIPTOR_SETS)
    return "an unknown binding policy";
  for (const hlslc_plugin_option &option : llvm::ArrayRef(target.options, target.option_count))
    if (orEmpty(option.name).empty() || option.form > HLSLC_OPTION_SEPARATE)
      return "an option with no name, or of an unknown form";
  return nullptr;
}

} // namespace

llvm::Expected<std::vector<std::unique_ptr<Target>>> loadPlugin(llvm::StringRef path) {
  auto failure = [&](const llvm::Twine &reason) {
    return llvm::createStringError("cannot load plugin '" + path + "': " + reason);
  };
  // Without a slash, dlopen would search the system's libraries.
  std::string file = path.contains('/') ? path.str() : "./" + path.str();
  void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    llvm::StringRef reason = dlerror();
    reason.consume_front(file + ": ");
    return failure(reason);
  }
  auto *entry = reinterpret_cast<decltype(&hlslc_plugin_entry)>(dlsym(library, "hlslc_plugin_entry"));
  const hlslc_plugin *plugin = entry ? entry() : nullptr;
  if (!plugin)
    return failure("it is not an hlslc plugin, as it has no hlslc_plugin_entry");
  if (plugin->version != HLSLC_PLUGIN_VERSION)
    return failure(fmt::format("it was built for plugin version {}, and this compiler takes version {}",
                               plugin->version, HLSLC_PLUGIN_VERSION));

  std::vector<std::unique_ptr<Target>> targets;
  for (const hlslc_plugin_target &target : llvm::ArrayRef(plugin->targets, plugin->target_count)) {
    if (const char *fault = faultOf(target))
      return failure("its target '" + orEmpty(target.name) + "' has " + fault);
    targets.push_back(std::make_unique<PluginTarget>(target));
  }
  return targets;
}

} // namespace hlslc::driver
