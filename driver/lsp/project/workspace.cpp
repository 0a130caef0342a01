#include "driver/lsp/project/workspace.h"

#include "driver/lsp/protocol.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlslc::lsp {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// The search of a workspace for shaders ends after this many names.
constexpr size_t MaxScannedEntries = 100'000;
/// A header that no shader reads, though many name it, must not cost a compile of each.
constexpr size_t MaxIncludersTried = 100;

Document &Workspace::open(StringRef uri, std::string text) {
  std::optional<std::string> file = pathOfUri(uri);
  // A document that has no file, such as a new one, stands in the workspace's folder.
  std::string name = canonicalPath(pathFrom(project.settings().directory, file.value_or(llvm::toHex(uri))));
  Document &document = documents[uri.str()] = {.uri = uri.str(), .file = makeSourceFile(name, "")};
  setText(document, std::move(text));
  project.discover(path::parent_path(name));
  ++state;
  return document;
}

void Workspace::setText(Document &document, std::string text) {
  document.text = std::move(text);
  document.touched = ++clock;
  document.file = makeSourceFile(document.file->path, document.text);
  files.setUnsaved(document.file);
}

void Workspace::close(Document &document) {
  FileRef file = document.file;
  documents.erase(documents.find(document.uri));
  if (const Document *twin = documentAt(file->path))
    files.setUnsaved(twin->file);
  else
    files.dropUnsaved(file->path);
  ++state;
}

void Workspace::lookAgain() {
  files.lookAgain();
  state += project.refresh();
}

void Workspace::searchAgain() {
  files.forgetPaths();
  scanned.reset();
  ++state;
  for (const std::string &root : project.settings().roots)
    project.discover(root);
  for (const auto &[uri, document] : documents)
    project.discover(path::parent_path(document.file->path));
}

const Document *Workspace::documentAt(StringRef file) const {
  auto found = llvm::find_if(documents, [&](const auto &entry) { return entry.second.file->path == file; });
  return found == documents.end() ? nullptr : &found->second;
}

std::string Workspace::uriOf(const SourceFile &file) const {
  const Document *document = documentAt(file.path);
  return document ? document->uri : uriOfPath(file.path);
}

llvm::ArrayRef<std::string> Workspace::shadersOnDisk() {
  if (scanned)
    return *scanned;
  scanned.emplace();
  size_t entries = 0;
  for (const std::string &root : project.settings().roots) {
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator entry(root, error, /*follow_symlinks=*/false), end;
         entry != end && ++entries < MaxScannedEntries; entry.increment(error)) {
      if (path::filename(entry->path()).starts_with("."))
        entry.no_push();
      else if (llvm::is_contained({".hlsl", ".fx", ".usf", ".compute"},
                                  path::extension(entry->path()).lower()))
        scanned->push_back(canonicalPath(entry->path()));
    }
  }
  llvm::sort(*scanned);
  return *scanned;
}

std::vector<Command> Workspace::allCommands() {
  // Commands of one rank stay in the order in which they come.
  std::multimap<std::pair<bool, int64_t>, Command> ranked;
  llvm::StringSet<> listed;
  auto add = [&](Command command, bool isBorrowed) {
    const Document *document = documentAt(command.path);
    listed.insert(command.path);
    ranked.emplace(std::pair(isBorrowed, document ? -int64_t(document->touched) : 0), std::move(command));
  };
  for (const Command *command : project.commands())
    add(*command, false);
  std::vector<std::string> others = shadersOnDisk().vec();
  for (const auto &[uri, document] : documents)
    others.push_back(document.file->path);
  for (const std::string &file : others)
    if (!listed.contains(file))
      add(project.borrowedFor(file), true);
  std::vector<Command> all;
  for (auto &[rank, command] : ranked)
    all.push_back(std::move(command));
  return all;
}

Command Workspace::completed(const Command &command) {
  FileRef input = files.open(command.path);
  return completeFromText(command, *(input ? input : makeSourceFile(command.path, "")));
}

std::shared_ptr<Analysis> Workspace::analyse(const Command &partial, bool isForHeader) {
  Command command = completed(partial);
  for (const auto &[uri, document] : documents)
    if (const std::shared_ptr<Analysis> &known = document.analysis;
        known && known->command == command &&
        (!isForHeader || known->options.source.language.checksUnusedIncludes) && known->view.isCurrent())
      return known;
  auto analysis =
      std::make_shared<Analysis>(files, std::move(command), llvm::ArrayRef<FileRef>(), isForHeader);
  analysis->check();
  return analysis;
}

std::vector<Command> Workspace::ownCommands(StringRef file) const {
  std::vector<Command> own;
  for (const Command *command : project.commands())
    if (command->path == file)
      own.push_back(*command);
  return own;
}

bool Workspace::tryIncluder(Document &document, const Command &command) {
  std::shared_ptr<Analysis> analysis = analyse(command, command.path != document.file->path);
  if (analysis->nameOf(*document.file).empty())
    return false;
  document.analysis = std::move(analysis);
  return true;
}

void Workspace::choose(Document &document) {
  const std::string &file = document.file->path;
  document.chosenIn = state;
  document.commands = ownCommands(file);
  if (!document.commands.empty())
    return;
  document.commands = {project.borrowedFor(file)};
  // A shader of its own gives way only to what the project is known to compile.
  bool standsAlone = !completeFromText({}, *document.file).profile.starts_with("lib");
  Reach reach(files);
  // A file with no entry point may well be a header itself, so it is tried last.
  std::vector<Command> includers, doubtful;
  for (Command &command : allCommands()) {
    if (command.path == file || (standsAlone && command.profile.empty()) || !reach.has(command, file))
      continue;
    bool isShader = !command.profile.empty() || !completed(command).profile.starts_with("lib");
    (isShader ? includers : doubtful).push_back(std::move(command));
  }
  llvm::append_range(includers, doubtful);
  for (const Command &includer : llvm::ArrayRef(includers).take_front(MaxIncludersTried)) {
    if (!tryIncluder(document, includer))
      continue;
    document.commands = {includer};
    for (Command &sibling : ownCommands(includer.path))
      if (sibling != includer)
        document.commands.push_back(std::move(sibling));
    return;
  }
}

const std::shared_ptr<Analysis> &Workspace::analysisOf(Document &document) {
  if (document.chosenIn == state && tryIncluder(document, document.commands.front()))
    return document.analysis;
  choose(document);
  const Command &command = document.commands.front();
  return document.analysis = analyse(command, command.path != document.file->path);
}

std::vector<Command> Workspace::commandsOf(Document &document) {
  if (document.chosenIn != state)
    choose(document);
  std::vector<Command> commands;
  for (const Command &command : document.commands)
    commands.push_back(completed(command));
  return commands;
}

llvm::ArrayRef<FileRef> Reach::of(const Command &command) {
  auto [entry, isNew] = known.try_emplace(command.directory + "\n" + command.input + "\n" +
                                          llvm::join(command.includeDirectories, "\n"));
  if (isNew)
    entry->second = reachableFiles(files, command);
  return entry->second;
}

bool Reach::has(const Command &command, StringRef file) {
  return llvm::any_of(of(command), [&](const FileRef &reached) { return reached->path == file; });
}

} // namespace hlslc::lsp
