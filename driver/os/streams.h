// Open files, pipes and terminals.
#pragma once

#include <llvm/Support/FileSystem.h>

#include <optional>

namespace hlslc::driver {

using Stream = llvm::sys::fs::file_t;

/// Writes all of `bytes` as they are, with no buffer.
std::error_code writeAll(Stream stream, llvm::StringRef bytes);

/// Whether it is a terminal, and takes escape sequences.
bool isTerminal(Stream stream);

/// The open stream that `path` stands for, as /dev/stderr does.
std::optional<Stream> streamNamedBy(const std::string &path);

/// Whether `stream` is open on the file at `path`.
bool isOpenOn(Stream stream, const std::string &path);

/// Goes by the name alone.
bool namesDevice(llvm::StringRef path);

} // namespace hlslc::driver
