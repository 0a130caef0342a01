// A library holds the IR that it was made from, for -link. docs/linking.md gives the format.
#pragma once

#include "backends/dxil/binary/container/container.h"

namespace hlslc::dxil {

/// The texts to store. An empty one is left out.
struct StoredIr {
  llvm::StringRef plain, withDebugInfo;
};

/// The library with its IR. No validator judges a lib_6_x, so there the IR has a part that stripping leaves.
std::string withStoredIr(llvm::StringRef library, const StoredIr &ir);

/// The text with debug information, if the library still has that. An error says why it cannot be linked.
llvm::Expected<std::string> readStoredIr(llvm::StringRef library);

/// A STAT or ILDB part without the IR that may follow its program.
llvm::StringRef withoutStoredIr(llvm::StringRef part);

} // namespace hlslc::dxil
