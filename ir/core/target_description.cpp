#include "ir/core/target_description.h"

#include <fmt/core.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc {

std::string TargetDescription::fault(llvm::StringRef rest) const {
  return fmt::format("the target '{}' {}", name.str(), rest.str());
}

std::string TargetDescription::countFault(llvm::StringRef what, uint64_t count, uint32_t limit) const {
  if (limit == 0 || count <= limit)
    return {};
  return fault(fmt::format("allows at most {} {}, not {}", limit, what.str(), count));
}

std::string TargetDescription::groupSizeFault(ir::Stage stage, const std::array<uint32_t, 3> &size) const {
  const GroupLimits &limits = capabilities.group(stage);
  uint64_t threads = llvm::SaturatingMultiply<uint64_t>(uint64_t(size[0]) * size[1], size[2]);
  // SV_GroupIndex has to hold each thread's number.
  std::string tooMany =
      countFault("threads in a thread group", threads, limits.maxThreads ? limits.maxThreads : INT32_MAX);
  return tooMany.empty() ? countFault("threads along a thread group's Z axis", size[2], limits.maxDepth)
                         : tooMany;
}

} // namespace hlslc
