#include "runtime-tests/harness/case_folders.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace hlslc::runtime {
namespace {

std::vector<std::string> findFiles(llvm::ArrayRef<std::string> paths) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    std::error_code error;
    if (!llvm::sys::fs::is_directory(path))
      files.push_back(path);
    for (llvm::sys::fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error))
      if (entry->path().ends_with(".hlsl"))
        files.push_back(entry->path());
  }
  llvm::sort(files);
  return files;
}

} // namespace

std::vector<FoundCase> findCases(llvm::ArrayRef<std::string> paths, llvm::StringRef root,
                                 llvm::StringRef filter, llvm::StringRef ownTarget) {
  std::vector<FoundCase> found;
  for (const std::string &path : findFiles(paths)) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer) {
      found.push_back({.name = path, .fault = "cannot read it: " + buffer.getError().message()});
      continue;
    }
    llvm::Expected<std::vector<Case>> cases = parseCaseFile((*buffer)->getBuffer(), ownTarget);
    if (!cases) {
      found.push_back({.name = path, .fault = "line " + llvm::toString(cases.takeError())});
      continue;
    }
    llvm::StringRef file = path;
    file.consume_front(root.str() + "/");
    for (Case &test : *cases)
      if (std::string name = file.str() + (test.name.empty() ? "" : ":" + test.name);
          llvm::StringRef(name).contains(filter))
        found.push_back({name, path, std::move(test)});
  }
  return found;
}

} // namespace hlslc::runtime
