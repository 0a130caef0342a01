// Any text is either refused with an error inside it, or prints as text that parses to the same tree.
#include "frontend/rootsig/parser.h"

#include <cstdlib>

using namespace hlslc;

namespace {

void require(bool condition) {
  if (!condition)
    std::abort();
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names the entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view text(reinterpret_cast<const char *>(data), size);
  for (auto version : {ir::RootSignatureVersion::V1_0, ir::RootSignatureVersion::V1_1}) {
    for (auto scope : {rootsig::Scope::Global, rootsig::Scope::Local}) {
      std::vector<rootsig::Error> errors;
      std::optional<ir::RootSignature> signature = rootsig::parse(text, version, scope, errors);
      require(signature.has_value() == errors.empty());
      if (signature)
        require(rootsig::parse(ir::printRootSignature(*signature), version, scope, errors) == signature);
      ir::RootSignature extended = signature.value_or(ir::RootSignature{version});
      if (rootsig::appendParameter(text, extended, errors))
        require(ir::validate(extended).empty());
      for (const rootsig::Error &error : errors)
        require(error.offset <= size);
    }
  }
  return 0;
}
