// Any bytes are refused, or are a module that can be listed, written and assembled. Seed it with the output
// of -restore.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/listing/listing.h"

using namespace hlslc::dxil;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names the entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef bytes(reinterpret_cast<const char *>(data), size);
  Module module;
  if (llvm::errorToBool(readBitcode(bytes, module)))
    return 0;
  llvm::raw_null_ostream nowhere;
  printModule(module, nowhere);
  writeBitcode(module);
  llvm::consumeError(dumpContainer(bytes).takeError());
  llvm::consumeError(assembleModule(bytes).takeError());
  return 0;
}
