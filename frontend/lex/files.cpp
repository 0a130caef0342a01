#include "frontend/lex/files.h"

#include "frontend/lex/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>

#include <fmt/core.h>

namespace hlslc::lex {

namespace fs = llvm::sys::fs;

File::File(llvm::StringRef bytes) : File(llvm::MemoryBuffer::getMemBufferCopy(bytes)) {}

File::File(std::unique_ptr<llvm::MemoryBuffer> nullTerminated) : buffer(std::move(nullTerminated)) {
  decode();
}

File::~File() = default;

std::unique_ptr<File> File::unreadable(std::string reason) {
  std::unique_ptr<File> file(new File);
  file->reason = std::move(reason);
  return file;
}

llvm::StringRef File::bytes() const { return buffer ? buffer->getBuffer() : ""; }

const Digest &File::digest() const {
  // std::call_once does not link where Clang uses MinGW's library, as they differ on thread-local storage.
  const std::scoped_lock lock(hashing);
  if (!hash)
    hash = Digest().then(decoded);
  return *hash;
}

void File::decode() {
  decoded = bytes();
  // Visual Studio and PowerShell save UTF-16, and DXC reads it.
  llvm::ArrayRef<char> raw(decoded.data(), decoded.size());
  if (llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, converted))
    decoded = converted;
  decoded.consume_front("\xEF\xBB\xBF");

  // Callers of the library often count a string's terminator in its size.
  decoded = decoded.rtrim('\0');
  if (decoded.contains('\0')) {
    reason =
        "it has zero bytes, so it is a binary file, or text in UTF-32 or in UTF-16 with no byte order mark";
    decoded = "";
  } else if (!decoded.ends_with("\n")) {
    converted = decoded.str() + "\n";
    decoded = converted;
  }
}

const File *DiskFiles::open(llvm::StringRef path) {
  std::lock_guard lock(mutex);
  auto [entry, isNew] = byPath.try_emplace(path);
  if (isNew)
    entry->second = read(path);
  return entry->second;
}

namespace {

struct FileCloser {
  void operator()(fs::file_t *file) const { fs::closeFile(*file); }
};

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readToEnd(fs::file_t stream) {
  llvm::SmallString<0> bytes;
  if (llvm::Error error = fs::readNativeFileToEOF(stream, bytes))
    return llvm::errorToErrorCode(std::move(error));
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes));
}

} // namespace

const File *DiskFiles::read(llvm::StringRef path) {
  auto refuse = [&](std::string reason) {
    return unreadable.emplace_back(File::unreadable(std::move(reason))).get();
  };
  // Windows has no name for standard input.
  bool isStandardInput = path == "/dev/stdin";
  llvm::Expected<fs::file_t> opened =
      isStandardInput ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!opened) {
    // The last two are what Windows says of a folder, and of a name that no file can have.
    std::error_code error = llvm::errorToErrorCode(opened.takeError());
    bool absent = error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
                  error == std::errc::is_a_directory || error == std::errc::invalid_argument;
    return absent ? nullptr : refuse(error.message());
  }
  fs::file_t descriptor = *opened;
  std::unique_ptr<fs::file_t, FileCloser> close(isStandardInput ? nullptr : &descriptor);

  fs::file_status status;
  std::error_code error = fs::status(descriptor, status);
  // What is known of standard input may be only that it can be read.
  if (error && !isStandardInput)
    return refuse(error.message());
  if (fs::is_directory(status))
    return nullptr;
  bool isPipe = error || status.type() == fs::file_type::fifo_file;
  if (!isPipe && !fs::is_regular_file(status))
    return refuse("it is not a regular file");
  if (status.getSize() > MaxSourceBytes)
    return refuse(fmt::format("it is larger than the limit of {} MiB", MaxSourceBytes >> 20));

  std::unique_ptr<File> &file =
      byIdentity[{status.getUniqueID().getDevice(), status.getUniqueID().getFile()}];
  if (!file) {
    // A mapped file would change under the compile when an editor saves it.
    auto buffer = isPipe || isStandardInput
                      ? readToEnd(descriptor)
                      : llvm::MemoryBuffer::getOpenFile(descriptor, path, status.getSize(),
                                                        /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
    if (!buffer)
      return refuse(buffer.getError().message());
    file = std::make_unique<File>(std::move(*buffer));
  }
  return file.get();
}

const std::vector<std::string> &DiskFiles::entriesOf(llvm::StringRef directory) {
  std::lock_guard lock(mutex);
  auto [entry, isNew] = directories.try_emplace(directory);
  if (isNew) {
    std::error_code error;
    for (fs::directory_iterator it(directory.empty() ? "." : directory, error), end; it != end && !error;
         it.increment(error))
      entry->second.push_back(llvm::sys::path::filename(it->path()).str());
    llvm::sort(entry->second);
  }
  return entry->second;
}

std::vector<std::string> DiskFiles::matchesIgnoringCase(llvm::StringRef path) {
  std::vector<std::string> prefixes{llvm::sys::path::root_path(path).str()};
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::sys::path::relative_path(path).split(parts, '/', -1, /*KeepEmpty=*/false);
  for (llvm::StringRef part : parts) {
    std::vector<std::string> longer;
    for (const std::string &prefix : prefixes) {
      auto add = [&](llvm::StringRef name) {
        llvm::SmallString<128> joined(prefix);
        llvm::sys::path::append(joined, name);
        longer.emplace_back(joined);
      };
      if (part == "." || part == "..") {
        add(part);
        continue;
      }
      for (const std::string &name : entriesOf(prefix))
        if (part.equals_insensitive(name))
          add(name);
    }
    prefixes = std::move(longer);
  }
  llvm::erase_if(prefixes, [&](const std::string &match) { return !open(match); });
  return prefixes;
}

static std::string withoutDots(llvm::StringRef path) {
  llvm::SmallString<128> result(path);
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

const File *MemoryFiles::add(llvm::StringRef path, llvm::StringRef bytes) {
  return (files[withoutDots(path)] = std::make_unique<File>(bytes)).get();
}

const File *MemoryFiles::open(llvm::StringRef path) {
  auto [entry, isNew] = files.try_emplace(withoutDots(path));
  if (isNew)
    entry->second = load(path);
  return entry->second.get();
}

} // namespace hlslc::lex
