// Blobs, and the conversions of their text.
#pragma once

#include "driver/dxcompiler/object.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace hlslc::dxc {

// Each of these returns a new reference. As in DXC, a blob of text leaves out a byte order mark, is empty if
// it is only a terminator, and is an IDxcBlobUtf8 or an IDxcBlobWide if it is empty or has one.

/// `release` is called when the blob no longer needs the bytes.
IDxcBlobEncoding *borrowedBlob(llvm::StringRef bytes, std::optional<uint32_t> codePage,
                               llvm::unique_function<void()> release = nullptr);
IDxcBlobEncoding *ownedBlob(std::string bytes, std::optional<uint32_t> codePage = std::nullopt);
/// Gives UTF-8 or wide text a terminator if it has none.
IDxcBlobEncoding *copiedBlob(llvm::StringRef bytes, uint32_t codePage);
/// `part` lies within `whole`, which is kept alive.
IDxcBlobEncoding *partOfBlob(IDxcBlob &whole, llvm::StringRef part);
IDxcBlobUtf8 *utf8Blob(llvm::StringRef text);
IDxcBlobWide *wideBlob(llvm::StringRef utf8);

inline llvm::StringRef bytesAt(const void *data, size_t size) {
  return {static_cast<const char *>(data), data ? size : 0};
}
inline llvm::StringRef bytesOf(IDxcBlob &blob) {
  return bytesAt(blob.GetBufferPointer(), blob.GetBufferSize());
}
Buffer bufferOf(IDxcBlob &blob);

/// Without terminators. Bytes of no stated encoding are left as they are.
std::string toUtf8(const Buffer &buffer);
std::string toUtf8(WideText text);
/// The same for what is known to be text, whose byte order mark may then give its encoding.
std::string textOf(IDxcBlob &blob);
std::wstring toWide(llvm::StringRef utf8);

} // namespace hlslc::dxc
