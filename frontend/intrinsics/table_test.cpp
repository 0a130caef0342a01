#include "frontend/intrinsics/table.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace hlslc::intrinsics;

namespace {

void addWords(const std::string &path, llvm::StringSet<> &words) {
  auto file = llvm::MemoryBuffer::getFile(path);
  REQUIRE(file);
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (llvm::StringRef rest = (*file)->getBuffer(); !rest.empty(); rest = rest.drop_while(isLetter)) {
    rest = rest.drop_until(isLetter);
    words.insert(rest.take_while(isLetter));
  }
}

/// The names of functions and methods that are not among `words`.
std::string missingFrom(const llvm::StringSet<> &words) {
  std::string missing;
  for (const Table *table : Tables) {
    for (const Intrinsic &row : table->rows) {
      llvm::StringRef name = row.name.take_until([](char c) { return c == '['; });
      name = name.substr(name.rfind(':') + 1);
      if (!name.empty() && !words.contains(name))
        missing += name.str() + " ";
    }
  }
  return missing;
}

} // namespace

TEST_CASE("the rows of one name are adjacent") {
  for (const Table *table : Tables) {
    llvm::ArrayRef<Intrinsic> rows = table->rows;
    llvm::StringSet<> functions, methods;
    for (size_t i = 0; i < rows.size(); ++i) {
      INFO(rows[i].name.str());
      bool isNew = (rows[i].isMethodOf ? methods : functions).insert(rows[i].name).second;
      CHECK((isNew || (rows[i - 1].name == rows[i].name && !rows[i - 1].isMethodOf == !rows[i].isMethodOf)));
    }
  }
}

TEST_CASE("the manual names every function and method") {
  llvm::StringSet<> words;
  for (const char *page : {"intrinsics", "work-graphs", "reordering"})
    addWords("../../docs/" + std::string(page) + ".md", words);
  CHECK(missingFrom(words) == "");
}

TEST_CASE("a runtime test calls every function and method") {
  llvm::StringSet<> words;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator file("../../runtime-tests/cases", error), end;
       file != end && !error; file.increment(error))
    if (file->type() == llvm::sys::fs::file_type::regular_file)
      addWords(file->path(), words);
  CHECK(missingFrom(words) == "");
}
