// Reads any text as IR. What parses must print as text that reads back the same, and what verifies must not
// harm the optimiser or either back end.
#include "driver/compile.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"
#include "runtime-tests/fuzz/damage.h"

#include <cstdlib>
#include <cstring>

using namespace hlslc;

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
  if (seed % 4 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  const std::string damaged =
      runtime::damageIr({reinterpret_cast<const char *>(data), size}, seed).substr(0, maxSize);
  std::memcpy(data, damaged.data(), damaged.size());
  return damaged.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  ir::Module module, again;
  ir::Diagnostics diagnostics;
  if (ir::parseModule(text, module))
    return 0;
  const std::string printed = ir::printModule(module);
  if (!ir::verifyModule(module, diagnostics))
    return 0;
  if (ir::parseModule(printed, again) || ir::printModule(again) != printed)
    std::abort();
  for (const char *target : {"dxil", "spirv"})
    driver::compileOnThisStack(
        {.arguments = {"-target", target, "fuzz.hir"}, .source = text, .alwaysWantObject = true});
  return 0;
}
