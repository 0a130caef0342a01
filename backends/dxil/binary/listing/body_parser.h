#pragma once

#include "backends/dxil/binary/listing/value_parser.h"

namespace hlslc::dxil {

/// Reads a function's blocks, from the opening brace on. A parameter with no name has an empty one.
void parseBody(Tokens &tokens, ValueParser &values, Module &module, Function &function,
               llvm::ArrayRef<llvm::StringRef> parameterNames);

} // namespace hlslc::dxil
