#include "driver/lsp/checker.h"

#include "driver/compile.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlslc::lsp {
namespace {

constexpr std::chrono::milliseconds PauseInTyping(150);
/// A unit of this size is compiled in a few milliseconds, so all its diagnostics go out together.
constexpr size_t MaxTokensCompiledAtOnce = 10'000;
constexpr size_t MaxCompiles = 8;

/// The first command, then one for each other target and entry point, then those that differ in less.
std::vector<Command> worthCompiling(std::vector<Command> commands) {
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  std::vector<Command> chosen, variants;
  for (Command &command : commands)
    (seen.emplace(command.target, command.profile, command.entryPoint).second ? chosen : variants)
        .push_back(std::move(command));
  llvm::append_range(chosen, variants);
  chosen.resize(std::min(chosen.size(), MaxCompiles));
  return chosen;
}

/// What `command` has that `first` lacks, as in "-target spirv".
std::string differenceOf(const Command &command, const Command &first) {
  std::vector<std::string> words;
  for (auto [flag, field] :
       {std::pair{"-target ", &Command::target}, {"-T ", &Command::profile}, {"-E ", &Command::entryPoint}})
    if (command.*field != first.*field && !(command.*field).empty())
      words.push_back(flag + command.*field);
  for (size_t i = 1; i < command.flags.size(); ++i)
    if (command.flags[i - 1] == "-D" && !llvm::is_contained(first.flags, command.flags[i]))
      words.push_back("-D " + command.flags[i]);
  return words.empty() && command != first ? "other flags of the project" : llvm::join(words, " ");
}

} // namespace

void Checker::suspectAll() {
  for (const auto &[uri, document] : workspace.documents)
    states[uri].isSuspect = true;
}

void Checker::forget(const Document &document) {
  states.erase(document.uri);
  notify("textDocument/publishDiagnostics",
         json::Object{{"uri", document.uri}, {"diagnostics", json::Array()}});
}

std::optional<std::chrono::milliseconds> Checker::nextDelay() const {
  if (llvm::any_of(states, [](const auto &entry) { return entry.second.isSuspect; }))
    return std::chrono::milliseconds(0);
  if (llvm::any_of(states, [](const auto &entry) { return !entry.second.pending.empty(); }))
    return PauseInTyping;
  return std::nullopt;
}

void Checker::step() {
  auto urgency = [&](const auto &entry) {
    return std::tuple(entry.second.isSuspect, entry.second.isSuspect || !entry.second.pending.empty(),
                      workspace.documents.at(entry.first).touched);
  };
  auto &[uri, state] =
      *llvm::max_element(states, [&](const auto &a, const auto &b) { return urgency(a) < urgency(b); });
  Document &document = workspace.documents.at(uri);
  if (state.isSuspect)
    return checkFrontEnd(document, state);
  compileNext(state);
  if (state.problems->diagnostics() != state.published)
    publish(document, state);
}

const Problems &Checker::problemsOf(Document &document) {
  State &state = states[document.uri];
  checkFrontEnd(document, state);
  return *state.problems;
}

void Checker::checkFrontEnd(Document &document, State &state) {
  state.isSuspect = false;
  const std::shared_ptr<Analysis> &analysis = workspace.analysisOf(document);
  std::vector<Command> commands = worthCompiling(workspace.commandsOf(document));
  if (analysis == state.analysis && commands == state.commands &&
      llvm::all_of(state.views, [](const FileView &view) { return view.isCurrent(); }))
    return;
  hasIndirectChange |= state.file == document.file;
  // The old tree is freed after the editor has its answer.
  State old = std::exchange(state, {false, document.file, analysis, commands, Problems(document.file)});
  state.problems->add(workspace, analysis->diagnostics(), analysis->command, analysis->view, "");
  // With an error, the other compiles would mostly repeat it.
  if (!analysis->hasErrors())
    state.pending.assign(commands.rbegin(), commands.rend());
  while (!state.pending.empty() && analysis->source().tokenize().size() <= MaxTokensCompiledAtOnce)
    compileNext(state);
  publish(document, state);
  if (client.inactiveRegions)
    notify("textDocument/inactiveRegions",
           json::Object{{"textDocument", json::Object{{"uri", document.uri}}},
                        {"regions", inactiveRegions(*analysis, *document.file)}});
}

void Checker::compileNext(State &state) {
  Command command = std::move(state.pending.back());
  state.pending.pop_back();
  FileView &view = state.views.emplace_back(workspace.files, command.directory);
  driver::Result result = driver::compileOnThisStack(
      {.arguments = command.arguments(), .files = &view, .alwaysWantObject = true});
  state.problems->add(workspace, result.diagnostics, command, view,
                      differenceOf(command, state.commands.front()));
}

void Checker::publish(const Document &document, State &state) {
  state.published = state.problems->diagnostics();
  notify("textDocument/publishDiagnostics", json::Object{{"uri", document.uri},
                                                         {"version", document.version},
                                                         {"diagnostics", json::Array(state.published)}});
}

} // namespace hlslc::lsp
