#include "driver/cli/batch_state.h"

#include "driver/os/shared_libraries.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace hlslc::cli {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral Signature = "hlslc batch state\n";

uint64_t hashOf(llvm::ArrayRef<std::string> words) { return llvm::xxh3_64bits(llvm::join(words, {"\0", 1})); }

uint64_t stampOf(const llvm::Twine &path) {
  fs::file_status status;
  if (fs::status(path, status))
    return 0;
  return llvm::xxh3_64bits(
      fmt::format("{} {}", status.getSize(), status.getLastModificationTime().time_since_epoch().count()));
}

/// What every job depends on.
uint64_t hashOfSurroundings() {
  llvm::SmallString<256> folder;
  std::ignore = fs::current_path(folder);
  return hashOf({driver::versionText().str(), std::to_string(stampOf(driver::ownFile())), std::string(folder),
                 llvm::sys::Process::GetEnv("HLSLC_PLUGIN_PATH").value_or("")});
}

class Writer {
public:
  void number(uint64_t value) { llvm::encodeULEB128(value, stream); }
  void text(llvm::StringRef value) {
    number(value.size());
    stream << value;
  }

  std::string bytes;

private:
  llvm::raw_string_ostream stream{bytes};
};

/// Past the end, it reads zeros.
class Reader {
public:
  explicit Reader(llvm::StringRef bytes) : data(bytes, true, 8) {}

  uint64_t number() { return data.getULEB128(&offset); }
  std::string text() {
    const uint64_t size = number();
    return data.getBytes(&offset, size).str();
  }
  llvm::StringRef rest() const { return data.getData().substr(offset); }

private:
  llvm::DataExtractor data;
  uint64_t offset = 0;
};

} // namespace

BatchState::BatchState(std::string path, bool forgets)
    : path(std::move(path)), surroundings(hashOfSurroundings()) {
  if (auto buffer = llvm::MemoryBuffer::getFile(this->path); buffer && !forgets)
    load((*buffer)->getBuffer());
}

const Fact *BatchState::intern(Fact fact) { return &*facts.insert(std::move(fact)).first; }

// The file is the signature, a checksum, the surroundings, the facts, and the jobs, which name facts by their
// numbers.
void BatchState::load(llvm::StringRef bytes) {
  if (!bytes.consume_front(Signature))
    return;
  Reader in(bytes);
  if (const uint64_t checksum = in.number();
      checksum != llvm::xxh3_64bits(in.rest()) || in.number() != surroundings)
    return;
  std::vector<const Fact *> listed(in.number());
  for (const Fact *&fact : listed)
    fact = intern({static_cast<Fact::Kind>(in.number()), in.text(), in.number()});
  while (!in.rest().empty()) {
    FinishedJob &job = earlier[in.number()];
    for (uint64_t count = in.number(); count > 0; --count)
      job.facts.push_back(listed[in.number()]);
    for (uint64_t count = in.number(); count > 0; --count)
      job.messages.push_back({in.text(), in.number()});
    for (uint64_t count = in.number(); count > 0; --count)
      job.outputFiles.push_back(in.text());
  }
}

llvm::Expected<driver::Output> BatchState::save() const {
  if (auto old = fs::is_regular_file(path) ? llvm::MemoryBuffer::getFile(path) : nullptr;
      old && *old && !Signature.starts_with((*old)->getBuffer().take_front(Signature.size())))
    return llvm::createStringError("would replace '" + path + "', which is not the state of a batch");
  std::map<Fact, size_t> numbers;
  llvm::DenseMap<const Fact *, size_t *> numberOf;
  for (const auto &[key, job] : current)
    for (const Fact *fact : job.facts)
      if (size_t *&number = numberOf[fact]; !number)
        number = &numbers[*fact];
  Writer out;
  out.number(surroundings);
  out.number(numbers.size());
  size_t next = 0;
  for (auto &[fact, number] : numbers) {
    number = next++;
    out.number(static_cast<uint64_t>(fact.kind));
    out.text(fact.path);
    out.number(fact.hash);
  }
  for (const auto &[key, job] : current) {
    out.number(key);
    out.number(job.facts.size());
    for (const Fact *fact : job.facts)
      out.number(*numberOf[fact]);
    out.number(job.messages.size());
    for (const ShownMessage &message : job.messages) {
      out.text(message.text);
      out.number(message.identity);
    }
    out.number(job.outputFiles.size());
    for (const std::string &file : job.outputFiles)
      out.text(file);
  }
  Writer head;
  head.number(llvm::xxh3_64bits(out.bytes));
  return driver::Output{driver::OutputKind::Dependencies, path, Signature.str() + head.bytes + out.bytes};
}

const Fact *BatchState::observe(Fact::Kind kind, llvm::StringRef subject, lex::FileProvider &files) {
  const uint64_t stamp = kind == Fact::Kind::Stamp ? stampOf(subject) : 0;
  const lex::File *file = kind == Fact::Kind::Contents ? files.open(subject) : nullptr;
  const std::lock_guard lock(mutex);
  if (kind == Fact::Kind::Stamp)
    return intern({kind, subject.str(), stamp});
  if (kind == Fact::Kind::OtherCases) {
    const Fact *&known = otherCases[subject];
    return known = known ? known : intern({kind, subject.str(), hashOf(files.matchesIgnoringCase(subject))});
  }
  auto &[hashed, known] = contents[subject];
  if (std::exchange(hashed, file) == file && known)
    return known;
  return known = intern({kind, subject.str(),
                         !file              ? 0
                         : file->readable() ? llvm::xxh3_64bits(file->bytes())
                                            : 1});
}

std::optional<FinishedJob> BatchState::findUpToDate(llvm::ArrayRef<std::string> arguments,
                                                    lex::FileProvider &files) {
  const auto found = earlier.find(hashOf(arguments));
  if (found == earlier.end() || llvm::any_of(found->second.facts, [&](const Fact *fact) {
        return observe(fact->kind, fact->path, files) != fact;
      }))
    return std::nullopt;
  remember(arguments, found->second);
  return found->second;
}

void BatchState::remember(llvm::ArrayRef<std::string> arguments, FinishedJob job) {
  const std::lock_guard lock(mutex);
  current[hashOf(arguments)] = std::move(job);
}

const lex::File *WatchedFiles::open(llvm::StringRef path) {
  facts.push_back(state.observe(Fact::Kind::Contents, path, files));
  return files.open(path);
}

std::vector<std::string> WatchedFiles::matchesIgnoringCase(llvm::StringRef path) {
  facts.push_back(state.observe(Fact::Kind::OtherCases, path, files));
  return files.matchesIgnoringCase(path);
}

} // namespace hlslc::cli
