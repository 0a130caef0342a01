// The IR's text form, which `.hir` files and the plugin boundary use. docs/ir-text.md is its manual.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Raised only when the meaning of existing text changes. New fields, ops and enumerators need no new
/// version.
constexpr uint32_t TextVersion = 1;

/// Says what an Op::Target instruction stands for.
using TargetOpNamer = llvm::function_ref<std::string(const Value &instruction)>;

/// Everything in the module. It also prints modules that would not verify, for debugging, and those that a
/// target has lowered, which cannot be read back.
std::string printModule(const Module &module, TargetOpNamer nameTargetOp = nullptr);

/// The module without its files, locations, names of variables and other debug information.
std::string printWithoutSource(const Module &module);

struct ParseError {
  uint32_t line = 0; ///< In the text, from 1.
  uint32_t column = 0;
  std::string message;
};

/// Gives the type that a struct's declaration is to stand for, in place of Module::structType.
using StructMaker = llvm::function_ref<const Type *(StructInfo info)>;

/// Fills an empty module, or gives the first error. It checks syntax and names alone: run verifyModule before
/// anything else reads the result.
std::optional<ParseError> parseModule(llvm::StringRef text, Module &module, StructMaker makeStruct = nullptr);

} // namespace hlslc::ir
