// The DXIL and SPIR-V targets as a loadable plugin, under names that the built-in ones do not have.
#include "backends/api/plugin_sdk.h"
#include "backends/dxil/target.h"
#include "backends/spirv/target.h"

using namespace hlslc;

namespace {

class Renamed final : public Target {
public:
  Renamed(const Target &target, llvm::StringRef name) : target(target), about(target.description()) {
    about.name = name;
  }

  const TargetDescription &description() const override { return about; }
  std::vector<std::string> macros(const TargetRequest &request) const override {
    return target.macros(request);
  }
  std::vector<llvm::StringRef> passNames() const override { return target.passNames(); }
  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    return target.compile(module, request, diagnostics);
  }
  llvm::Expected<std::string> editContainer(const ContainerRequest &request) const override {
    return target.editContainer(request);
  }

private:
  const Target &target;
  TargetDescription about;
};

const Renamed dxilPlugin(dxil::target(), "dxil-plugin");
const Renamed spirvPlugin(spirv::target(), "spirv-plugin");

} // namespace

HLSLC_PLUGIN(dxilPlugin, spirvPlugin)
