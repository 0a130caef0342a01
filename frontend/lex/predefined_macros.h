// The `#define` lines that are read before the main file.
#pragma once

#include "frontend/lex/language_options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace hlslc::lex {

/// DXC's own macros. One that depends on the options has a text to itself, so that compiles that differ in
/// the others can share it.
std::vector<std::string> predefinedMacros(const LanguageOptions &language);

struct ConstantMacro {
  llvm::StringLiteral name, value;
};

/// More of them, each one number or string. Few shaders use any, so they have no lines to be read.
llvm::ArrayRef<ConstantMacro> constantMacros();

/// Of what follows `-D`.
std::string definitionOf(llvm::StringRef define);

} // namespace hlslc::lex
