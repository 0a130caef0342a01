#include "runtime-tests/harness/runners.h"

#include "runtime-tests/harness/cpu_runner.h"
#include "runtime-tests/interpreter/interpreter.h"
#include "runtime-tests/vulkan/vulkan_runner.h"

namespace hlslc::runtime {

llvm::ArrayRef<llvm::StringLiteral> runnerTargets() {
  static constexpr llvm::StringLiteral targets[] = {"dxil", "spirv", "cpu"};
  return targets;
}

llvm::Expected<std::unique_ptr<Runner>> createRunner(llvm::StringRef target) {
  if (target == "dxil")
    return createDxilInterpreter();
  if (target == "spirv")
    return createVulkanRunner();
  if (target == "cpu")
    return createCpuRunner();
  return failure("there is no runner for the target '" + target + "'");
}

} // namespace hlslc::runtime
