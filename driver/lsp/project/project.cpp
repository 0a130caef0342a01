#include "driver/lsp/project/project.h"

#include "driver/lsp/protocol.h"
#include "driver/options/command_files.h"
#include "driver/options/permutations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hlslc::lsp {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr size_t MaxPermutationsOfALine = 32;

std::vector<std::string> projectFilesIn(StringRef folder) {
  std::vector<std::string> found;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; entry != end && !error;
       entry.increment(error))
    if (path::extension(entry->path()) == ".batch")
      found.push_back(entry->path());
  llvm::sort(found);
  for (StringRef name : {"compile_commands.json", "build/compile_commands.json"})
    found.push_back(pathFrom(folder, name));
  return found;
}

std::vector<std::string> wordsOfEntry(const json::Object &entry) {
  const json::Array *arguments = entry.getArray("arguments");
  if (!arguments)
    return driver::splitCommandLine(entry.getString("command").value_or(""))
        .value_or(std::vector<std::string>());
  std::vector<std::string> words;
  for (const json::Value &word : *arguments)
    words.emplace_back(word.getAsString().value_or(""));
  return words;
}

/// The compiler's own arguments, out of a line that may be `cd DIR && wrapper dxc ... && more`. Nothing if it
/// compiles no HLSL.
std::optional<std::vector<std::string>> compilerArguments(const json::Object &entry, std::string &directory) {
  std::vector<std::string> words = wordsOfEntry(entry);
  if (words.size() > 2 && words[0] == "cd" && words[2] == "&&")
    directory = pathFrom(directory, words[1]);
  auto program = llvm::find_if(words, [](StringRef word) {
    std::string name = path::filename(word, path::Style::windows).lower();
    return llvm::is_contained({"hlslc", "hlslc.exe", "dxc", "dxc.exe", "fxc", "fxc.exe"}, name);
  });
  bool isShader = path::extension(entry.getString("file").value_or("")).starts_with_insensitive(".hlsl");
  // In another language's command, a word after a flag only names a folder.
  if (program == words.end() || (program != words.begin() && program[-1].starts_with("-") && !isShader))
    program = isShader ? words.begin() : words.end();
  if (program == words.end())
    return std::nullopt;
  return std::vector<std::string>(program + 1, std::find(program + 1, words.end(), "&&"));
}

} // namespace

void Project::configure(Settings settings) {
  given = std::move(settings);
  listings.clear();
  for (const std::string &file : given.projectFiles)
    listingAt(pathFrom(given.directory, file));
  if (llvm::Expected<Command> common = readCommand(given.flags, given.directory); !common) {
    problems.push_back("the flags for every shader are not used: " + llvm::toString(common.takeError()));
    given.flags.clear();
  }
}

Project::Listing &Project::listingAt(const std::string &file) {
  std::string canonical = canonicalPath(file);
  auto known = llvm::find_if(listings, [&](const Listing &listing) { return listing.path == canonical; });
  if (known != listings.end())
    return *known;
  read(listings.emplace_back(Listing{canonical}));
  return listings.back();
}

void Project::discover(StringRef folder) {
  for (bool isFound = !given.projectFiles.empty(); !isFound && !folder.empty();
       folder = path::parent_path(folder))
    for (const std::string &file : projectFilesIn(folder))
      if (files.open(file))
        isFound |= !listingAt(file).commands.empty();
}

bool Project::refresh() {
  bool hasChanged = false;
  for (Listing &listing : listings) {
    if (llvm::all_of(listing.views, [](const FileView &view) { return view.isCurrent(); }))
      continue;
    read(listing);
    hasChanged = true;
  }
  return hasChanged;
}

void Project::read(Listing &listing) {
  listing = {listing.path};
  if (!listing.views.emplace_back(files, "").open(listing.path))
    report(listing, "cannot read '" + listing.path + "': no such file");
  else if (path::extension(listing.path).equals_insensitive(".json"))
    readDatabase(listing);
  else
    readBatch(listing);
}

void Project::readBatch(Listing &listing) {
  auto lines = driver::readCommandFile(listing.views.front(), listing.path, "the batch file ");
  if (!lines)
    return report(listing, llvm::toString(lines.takeError()));
  // A batch does not say where it is run, so each line gets the first of these folders that has its input.
  std::vector<std::string> folders{path::parent_path(listing.path).str()};
  folders.insert(given.projectFiles.empty() ? folders.end() : folders.begin(), given.directory);
  llvm::append_range(folders, given.roots);
  for (const driver::CommandFileLine &line : *lines) {
    const std::string origin = listing.path + ":" + std::to_string(line.number);
    auto permutations = driver::expandPermutations(line.words, listing.views.front());
    if (!permutations) {
      add(listing, permutations.takeError(), origin);
      continue;
    }
    const size_t count = std::min(permutations->size(), MaxPermutationsOfALine);
    for (size_t index = 0; index < count; ++index) {
      const size_t evenlySpread = index * (permutations->size() - 1) / std::max<size_t>(count - 1, 1);
      add(listing, readLineWithInput(listing, (*permutations)[evenlySpread].words, folders), origin);
    }
  }
}

llvm::Expected<Command> Project::readLineWithInput(Listing &listing, llvm::ArrayRef<std::string> words,
                                                   llvm::ArrayRef<std::string> folders) {
  llvm::Expected<Command> command = readLine(listing, words, folders.front());
  for (const std::string &folder : folders.drop_front()) {
    if (command && files.open(command->path))
      break;
    if (llvm::Expected<Command> other = readLine(listing, words, folder); !other) {
      llvm::consumeError(other.takeError());
    } else if (files.open(other->path)) {
      llvm::consumeError(command.takeError());
      command = std::move(other);
    }
  }
  return command;
}

void Project::readDatabase(Listing &listing) {
  llvm::Expected<json::Value> database = parseJson(listing.views.front().open(listing.path)->text());
  if (!database)
    return report(listing, "cannot read '" + listing.path + "': " + llvm::toString(database.takeError()));
  if (!database->getAsArray())
    return report(listing, "cannot read '" + listing.path + "': it holds no list of commands");
  for (const json::Value &value : *database->getAsArray()) {
    const json::Object *entry = value.getAsObject();
    if (!entry)
      continue;
    std::string directory =
        pathFrom(path::parent_path(listing.path), entry->getString("directory").value_or("."));
    std::optional<std::vector<std::string>> words = compilerArguments(*entry, directory);
    if (!words)
      continue;
    StringRef file = entry->getString("file").value_or("");
    llvm::Expected<Command> command = readLine(listing, *words, directory);
    if (command && command->input.empty()) {
      command->input = file;
      command->path = canonicalPath(pathFrom(directory, file));
    }
    add(listing, std::move(command), listing.path + ", for '" + file + "'");
  }
}

llvm::Expected<Command> Project::readLine(Listing &listing, llvm::ArrayRef<std::string> words,
                                          StringRef directory) {
  std::vector<std::string> responseFiles;
  auto expanded =
      driver::expandResponseFiles(words, listing.views.emplace_back(files, directory.str()), responseFiles);
  if (!expanded)
    return expanded.takeError();
  if (responseFiles.empty())
    listing.views.pop_back();
  dropPlugins(*expanded);
  expanded->insert(expanded->begin(), given.flags.begin(), given.flags.end());
  return readCommand(*expanded, directory);
}

void Project::add(Listing &listing, llvm::Expected<Command> command, const llvm::Twine &place) {
  if (!command)
    report(listing, place + ": " + llvm::toString(command.takeError()));
  else if (command->compiles && !command->input.empty())
    listing.commands.push_back(std::move(*command));
}

void Project::report(Listing &listing, const llvm::Twine &problem) {
  if (!std::exchange(listing.hasProblem, true))
    problems.push_back(problem.str());
}

std::vector<const Command *> Project::commands() const {
  std::vector<const Command *> all;
  for (const Listing &listing : listings)
    llvm::append_range(all, llvm::make_pointer_range(listing.commands));
  return all;
}

Command Project::borrowedFor(StringRef file) const {
  auto shared = [&](const Command *command) {
    StringRef other = command->path;
    return std::mismatch(file.begin(), file.end(), other.begin(), other.end()).first - file.begin();
  };
  std::vector<const Command *> all = commands();
  Command command{.directory = given.directory};
  if (!all.empty()) {
    command =
        **llvm::max_element(all, [&](const Command *a, const Command *b) { return shared(a) < shared(b); });
    command.profile = command.entryPoint = "";
  } else if (llvm::Error error = readCommand(given.flags, given.directory).moveInto(command)) {
    llvm::consumeError(std::move(error));
  }
  command.input = command.path = file;
  for (const std::string &root : given.roots) {
    command.flags.insert(command.flags.end(), {"-I", root});
    command.includeDirectories.push_back(root);
  }
  return command;
}

} // namespace hlslc::lsp
