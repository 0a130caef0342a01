// Makes a loadable plugin from C++ Targets.
#pragma once

#include "backends/api/plugin.h"
#include "backends/api/target.h"

#include <deque>

namespace hlslc {

/// Presents targets through the C boundary. The targets must outlive it.
class PluginExport {
public:
  template <typename... Targets>
  explicit PluginExport(const Targets &...exported) {
    (add(exported), ...);
  }

  const hlslc_plugin *plugin() const { return &description; }

private:
  struct Entry {
    hlslc_plugin_target target;
    hlslc_plugin_capabilities capabilities;
    std::deque<hlslc_plugin_option> options;
    std::vector<const hlslc_plugin_option *> optionList;
    std::vector<const char *> passNames;
  };

  void add(const Target &target);
  const char *keep(llvm::StringRef text);

  std::deque<std::string> strings;
  std::deque<Entry> entries;
  std::vector<const hlslc_plugin_target *> targetList;
  hlslc_plugin description = {HLSLC_PLUGIN_VERSION, sizeof(hlslc_plugin), nullptr, 0};
};

} // namespace hlslc

/// Defines the plugin's entry. Use it once, outside any namespace, with Targets that live for the whole
/// process.
#define HLSLC_PLUGIN(...)                                                                                    \
  extern "C" const hlslc_plugin *hlslc_plugin_entry(void) {                                                  \
    static const ::hlslc::PluginExport exported(__VA_ARGS__);                                                \
    return exported.plugin();                                                                                \
  }
