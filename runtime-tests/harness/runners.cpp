#include "runtime-tests/harness/runners.h"

#include "runtime-tests/harness/cpu_runner.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/interpreter/interpreter.h"
#include "runtime-tests/vulkan/vulkan_runner.h"

namespace hlslc::runtime {
namespace {

/// The llvm target verifies its own output, so compiling alone is a check.
class LlvmCompileOnly : public Runner {
public:
  llvm::StringRef target() const override { return "llvm"; }
  std::vector<std::string> compilerFlags() const override { return {"-target", "llvm"}; }
  bool executes() const override { return false; }
  llvm::Error run(Job &) override { return failure("nothing runs the llvm target's output"); }
};

} // namespace

bool hasProfile(llvm::StringRef target, llvm::StringRef profile) {
  return target != "cpu" || profile.starts_with("cs_");
}

llvm::ArrayRef<llvm::StringLiteral> runnerTargets() {
  static constexpr llvm::StringLiteral Targets[] = {"dxil", "spirv", "cpu", "llvm"};
  return Targets;
}

llvm::Expected<std::unique_ptr<Runner>> createRunner(llvm::StringRef target, ValidationLayer layer) {
  if (target == "dxil")
    return createDxilInterpreter();
  if (target == "spirv")
    return createVulkanRunner(layer);
  if (target == "cpu")
    return createCpuRunner();
  if (target == "llvm")
    return std::make_unique<LlvmCompileOnly>();
  return failure("there is no runner for the target '" + target + "'");
}

std::string probeRunner(llvm::StringRef target, ValidationLayer layer) {
  return runIsolated([&] { return llvm::toString(createRunner(target, layer).takeError()); });
}

} // namespace hlslc::runtime
