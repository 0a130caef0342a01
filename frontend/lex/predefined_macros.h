#pragma once

#include <string>

namespace hlslc::lex {

struct SourceOptions;

/// The `#define` lines that are read before the main file: DXC's own macros, then `-D`.
std::string predefinedMacros(const SourceOptions &options);

} // namespace hlslc::lex
