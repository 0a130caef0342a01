#pragma once

#include "ir/core/module.h"
#include "ir/core/target_description.h"
#include "ir/passes/assign_bindings.h"

namespace hlslc {

/// One of the target's options, as the user gave it.
struct OptionValue {
  std::string name;
  std::string value;
};

struct TargetRequest {
  std::vector<OptionValue> options; ///< In command-line order.
  bool wantListing = false;
  bool validate = false; ///< --validate: run the target's own checks on the output.

  bool has(llvm::StringRef name) const { return last(name).has_value(); }
  std::optional<llvm::StringRef> last(llvm::StringRef name) const {
    for (auto option = options.rbegin(); option != options.rend(); ++option)
      if (option->name == name)
        return option->value;
    return std::nullopt;
  }
};

/// A further output, written if the user gave the target's option `option` a file name.
struct ExtraOutput {
  std::string option;
  std::string bytes;
};

struct TargetOutputs {
  std::string binary;  ///< For -Fo and -Fh.
  std::string listing; ///< For -Fc and the terminal.
  std::vector<ExtraOutput> extras;
};

/// A back end. One object serves every compile, on any number of threads at once.
class Target {
public:
  virtual ~Target() = default;

  virtual const TargetDescription &description() const = 0;

  /// Macros to predefine, as NAME or NAME=VALUE.
  virtual std::vector<std::string> macros(const TargetRequest &request) const { return {}; }

  /// Compiles a module that has been through ir::optimize and ir::assignBindings, and may change it. It has
  /// failed if it reports an error; its outputs are then dropped.
  virtual TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                                ir::Diagnostics &diagnostics) const = 0;
};

} // namespace hlslc
