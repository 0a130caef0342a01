// Blobs, and the conversions of their text.
#pragma once

#include "driver/dxcompiler/object.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace hlslc::dxc {

// Each of these returns a new reference.
IDxcBlobEncoding *ownedBlob(std::string bytes, uint32_t codePage = UnknownCodePage);
/// `release` is called when the blob no longer needs the bytes.
IDxcBlobEncoding *borrowedBlob(llvm::StringRef bytes, uint32_t codePage,
                               llvm::unique_function<void()> release = nullptr);
IDxcBlobUtf8 *utf8Blob(std::string text);
IDxcBlobWide *wideBlob(llvm::StringRef utf8);

Buffer bufferOf(IDxcBlob &blob);
/// Bytes of no stated encoding are left as they are.
std::string toUtf8(const Buffer &buffer);
std::string toUtf8(WideText text);
std::wstring toWide(llvm::StringRef utf8);

} // namespace hlslc::dxc
