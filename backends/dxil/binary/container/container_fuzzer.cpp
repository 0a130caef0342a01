// Every tool either refuses the bytes or gives a signed container. Seed it with compiled shaders and
// libraries, and their listings.
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/validate_container.h"
#include "backends/dxil/binary/reflection/reflection.h"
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
  llvm::consumeError(dxil::readReflection(bytes).takeError());
  dxil::validateContainer(bytes);
  requireSigned(dxil::assembleModule(bytes));
  requireSigned(dxil::stripContainer(bytes, {.debug = true, .reflection = true}));
  requireSigned(dxil::extractRootSignature(bytes));
  requireSigned(dxil::setRootSignature(bytes, bytes));
  requireSigned(
      dxil::addRootParameter(bytes, {.parameters = {{ir::RootDescriptor{ir::DescriptorKind::UAV, 0, 9}}}}));
  llvm::Expected<std::string> module = dxil::restoreModule(bytes);
  requireSigned(module ? dxil::assembleModule(*module) : std::move(module));
  return 0;
}
