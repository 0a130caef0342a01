// LLVM 3.7 bitcode. Later versions of LLVM neither write it nor keep its pointer types when they read it.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <llvm/Support/Error.h>

#include <string>

namespace hlslc::dxil {

constexpr llvm::StringLiteral BitcodeMagic = "BC\xC0\xDE";
constexpr llvm::StringLiteral TargetTriple = "dxil-ms-dx";

inline llvm::StringRef dataLayout(bool native16Bit) {
  return native16Bit ? "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
                     : "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
}

enum class Bodies : bool { Omit, Write };

std::string writeBitcode(const Module &module, Bodies bodies = Bodies::Write);

/// Fills an empty module. Types and operands are checked, so any bytes may be given.
llvm::Error readBitcode(llvm::StringRef bytes, Module &module);

/// Reads the named metadata of a copy of `module`, such as a STAT part holds, in terms of `module`'s own
/// types and symbols. A symbol that `module` lacks becomes undef.
llvm::Expected<std::vector<NamedMetadata>> readMetadataOfCopy(llvm::StringRef bytes, Module &module);

} // namespace hlslc::dxil
