// Every tool either refuses the bytes or gives a signed container. Seed it with compiled shaders and
// libraries.
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "ir/core/root_signature.h"

#include <cstdlib>

using namespace hlslc;

namespace {

void requireSigned(llvm::Expected<std::string> result) {
  if (result && !dxil::isSigned(*result))
    std::abort();
  llvm::consumeError(result.takeError());
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names the entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef bytes(reinterpret_cast<const char *>(data), size);
  llvm::consumeError(dxil::dumpContainer(bytes).takeError());
  requireSigned(dxil::stripContainer(bytes, {.debug = true, .reflection = true}));
  requireSigned(dxil::extractRootSignature(bytes));
  requireSigned(dxil::setRootSignature(bytes, bytes));
  requireSigned(
      dxil::addRootParameter(bytes, {.parameters = {{ir::RootDescriptor{ir::DescriptorKind::UAV, 0, 9}}}}));
  llvm::Expected<std::string> module = dxil::restoreModule(bytes);
  requireSigned(module ? dxil::assembleModule(*module) : std::move(module));
  return 0;
}
