#pragma once

#include "ir/core/module.h"
#include "ir/core/target_description.h"
#include "ir/passes/assign_bindings.h"
#include "ir/passes/pass.h"

#include <llvm/Support/Error.h>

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
  /// The container's reflection will be extracted, so no option may leave it out.
  bool wantReflection = false;
  /// -reflect-json is to say what only the target knows; see PlacementsOutput.
  bool wantPlacements = false;
  /// The file of debug information is wanted even if no option names it; see DebugFileOutput.
  bool wantDebugFile = false;
  /// For ir::runLowerings. If it names passes, the target runs only those, and gives the IR as its listing.
  ir::PassControl passes;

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

/// The name of an extra output in the schema of docs/reflection.md, from which -reflect-json takes the
/// required features and extensions, and each element's register, component and assigned locations.
constexpr llvm::StringLiteral PlacementsOutput = "reflect-json";

/// A target that has the option "Fd" keeps debug information in a file apart. These extra outputs are its
/// bytes, and the name that the object knows it by.
constexpr llvm::StringLiteral DebugFileOutput = "Fd", DebugNameOutput = "debug-name";

/// Whether the value of "Fd" leaves the file's name to the target.
inline bool namesFolder(llvm::StringRef path) { return path.ends_with("/") || path.ends_with("\\"); }

/// A binding that the target gave a resource, in place of the one that it was given.
struct ChosenBinding {
  uint32_t resource =
      0; ///< Its position among the globals of the Resource space, as the target received them.
  ir::Binding binding;
  bool isCounter = false; ///< It is for the resource's counter.
};

struct TargetOutputs {
  std::string binary;  ///< For -Fo and -Fh.
  std::string listing; ///< For -Fc and the terminal.
  std::vector<ExtraOutput> extras;
  std::vector<ChosenBinding> bindings; ///< Reflection reports these. They need Feature::ChoosesBindings.
};

/// Extracted, Debug is what -Fd writes. Sources is what -recompile reads, as strings that each end in a zero
/// byte: the words of the command line, an empty one, and then each file's name and text, the main file
/// first.
enum class ContainerPart : uint8_t { RootSignature, Reflection, Hash, Debug, Private, Sources };

enum class ContainerStep : uint8_t {
  Describe,            ///< Gives text for people. Like the next two, it may be given bare code.
  Restore,             ///< Gives the code, with what was stripped from it.
  Assemble,            ///< Gives a container for the code.
  Extract,             ///< Gives the one part in `parts`.
  Strip,               ///< Gives the container without `parts`.
  Set,                 ///< Gives the container with the one part in `parts` taken from `argument`.
  WrapRootSignature,   ///< Gives a container that holds only `rootSignature`.
  AddRootParameters,   ///< Gives the container with the parameters of `rootSignature` appended.
  VerifyRootSignature, ///< Fails unless the root signature in the container `argument` suits the shader.
  Reflect,             ///< Gives what -reflect-json writes.
  ReadIr,              ///< Gives the IR that a library holds, as text. It needs Feature::Linking.
};

struct ContainerRequest {
  ContainerStep step = ContainerStep::Describe;
  llvm::StringRef container;
  EnumSet<ContainerPart> parts;
  llvm::StringRef argument; ///< The bytes of the file that the flag names.
  const ir::RootSignature *rootSignature = nullptr;
};

/// A back end. One object serves every compile, on any number of threads at once.
class Target {
public:
  virtual ~Target() = default;

  virtual const TargetDescription &description() const = 0;

  /// Macros to predefine, as NAME or NAME=VALUE.
  virtual std::vector<std::string> macros(const TargetRequest &request) const { return {}; }

  /// Its lowerings, in order, for -list-passes and -passes. Each name starts with the target's.
  virtual std::vector<llvm::StringRef> passNames() const { return {}; }

  /// Compiles a module that has been through ir::optimize and ir::assignBindings, and may change it. It has
  /// failed if it reports an error, and its outputs are then dropped; or if it gives no output.
  virtual TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                                ir::Diagnostics &diagnostics) const = 0;

  /// Serves the flags that read and edit containers, if the description has a `containerMagic`. An error
  /// names the cause but not the file.
  virtual llvm::Expected<std::string> editContainer(const ContainerRequest &request) const {
    return llvm::createStringError(description().fault("cannot edit containers"));
  }
};

} // namespace hlslc
