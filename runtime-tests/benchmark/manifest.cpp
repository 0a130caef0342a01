#include "runtime-tests/benchmark/benchmark.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>

namespace hlslc::benchmark {

Command Compile::command(const std::string &compiler, const std::string &output) const {
  Command words{compiler};
  llvm::append_range(words, flags);
  words.insert(words.end(), {file, "-Fo", output});
  return words;
}

static llvm::Error readEntry(llvm::StringRef line, llvm::StringRef sources, std::vector<Compile> &compiles) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(line);
  if (!value)
    return value.takeError();
  std::string file;
  std::string repository;
  Command arguments;
  std::map<std::string, Command> targets;
  llvm::json::Path::Root root("the entry");
  llvm::json::ObjectMapper entry(*value, root);
  if (!entry || !entry.map("file", file) || !entry.map("args", arguments) || !entry.map("targets", targets) ||
      !entry.mapOptional("repo", repository))
    return root.getError();

  llvm::replace(repository, '/', '+');
  for (const auto &[target, flags] : targets) {
    Compile compile{(sources + "/" + repository).str(), file, target, arguments};
    llvm::append_range(compile.flags, flags);
    if (target == "spirv")
      compile.flags.emplace_back("-spirv");
    compiles.push_back(std::move(compile));
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<Compile>> readManifest(llvm::StringRef path, llvm::StringRef sources,
                                                  unsigned every) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  std::vector<Compile> compiles;
  size_t index = 0;
  for (llvm::StringRef line : llvm::split((*file)->getBuffer(), '\n'))
    if (index++ % every == 0 && !line.trim().empty())
      if (llvm::Error error = readEntry(line, sources, compiles))
        return llvm::createFileError(path, index, std::move(error));
  return compiles;
}

} // namespace hlslc::benchmark
