// The two halves of a listing, and the way back from one.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

namespace hlslc::dxil {

/// The module in LLVM 3.7's assembly language.
void printModule(const Module &module, llvm::raw_ostream &out);

/// The bitcode of such text, ours or DXC's. Reading that bitcode checks its types.
llvm::Expected<std::string> assembleListing(llvm::StringRef text);

/// Comments that describe the features, signatures, buffers, bindings, root signature and subobjects.
void printInterface(const Module &module, const ShaderInfo &info, llvm::raw_ostream &out);

/// The same comment for a root signature that stands alone.
void printRootSignaturePart(llvm::StringRef part, llvm::raw_ostream &out);

} // namespace hlslc::dxil
