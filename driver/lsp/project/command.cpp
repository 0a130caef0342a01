#include "driver/lsp/project/command.h"

#include "driver/lsp/project/analysis.h"
#include "driver/options/command_line.h"
#include "driver/options/flag_table.h"
#include "frontend/lex/include_search.h"
#include "frontend/lex/limits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace hlslc::lsp {
namespace {

using llvm::StringRef;

/// Whether the flag can change a message, a layout or a binding, and has no field of its own in a Command.
bool isKept(StringRef name, const Target &target) {
  using enum driver::FlagSection;
  if (llvm::is_contained({"T", "E", "target", "ferror-limit", "fsyntax-only"}, name))
    return false;
  for (const driver::FlagInfo &flag : driver::flagTable())
    if (flag.name() == name)
      return !llvm::is_contained({Outputs, LayoutTools, Containers, Builds}, flag.section);
  return llvm::none_of(target.description().options, [&](const TargetOption &option) {
    return option.name == name && option.role == OptionRole::SelectsTarget;
  });
}

/// The words of the attributes, result and parameters of `main`. Empty if the file has no such function.
llvm::StringSet<> wordsOfMain(llvm::ArrayRef<RawToken> tokens) {
  llvm::StringSet<> words;
  int depth = 0;
  for (const RawToken &token : tokens) {
    if (token.isInDirective)
      continue;
    if (token.is("{") && depth == 0 && words.contains("main"))
      return words;
    if (token.endsStatement())
      words.clear();
    else if (token.isWord() && depth == 0)
      words.insert(StringRef(token.text.lower()).rtrim("0123456789"));
    depth = std::max(depth + token.is("{") - token.is("}"), 0);
  }
  return {};
}

class IncludeWalk {
public:
  IncludeWalk(Files &files, const Command &command) : view(files, command.directory), command(command) {}

  void visit(const std::string &path) {
    FileRef file = view.open(path) ? view.opened(path) : nullptr;
    if (!file || includers.size() > lex::MaxIncludeDepth || !add(file))
      return;
    includers.push_back(path);
    for (StringRef operand : file->includes()) {
      bool isAngled = operand.consume_front("<");
      if (!isAngled && !operand.consume_front("\""))
        hasComputedInclude |= !operand.empty();
      else
        visit(lex::findInclude(view, standard, operand.split(isAngled ? '>' : '"').first, isAngled, includers,
                               command.includeDirectories)
                  .path);
    }
    includers.pop_back();
  }

  bool add(const FileRef &file) {
    if (!seen.insert(file.get()).second)
      return false;
    found.push_back(file);
    return true;
  }

  std::vector<FileRef> found;
  bool hasComputedInclude = false;

private:
  FileView view;
  const Command &command;
  lex::StandardHeaders standard;
  llvm::SmallVector<StringRef> includers;
  llvm::DenseSet<const SourceFile *> seen;
};

} // namespace

std::vector<std::string> Command::arguments() const {
  std::vector<std::string> words = flags;
  for (auto [flag, value] : {std::pair{"-target", &target}, {"-T", &profile}, {"-E", &entryPoint}})
    if (!value->empty())
      words.insert(words.end(), {flag, *value});
  words.push_back(input);
  return words;
}

llvm::Expected<Command> readCommand(llvm::ArrayRef<std::string> words, StringRef directory) {
  using enum driver::Action;
  driver::TargetRegistry targets;
  llvm::Expected<driver::Options> options = driver::parseCommandLine(words, targets);
  if (!options)
    return options.takeError();
  Command command{.directory = directory.str(),
                  .input = options->input,
                  .path = canonicalPath(pathFrom(directory, options->input)),
                  .target = options->targetName,
                  .profile = options->profile,
                  .entryPoint = options->source.language.entryPoint,
                  .includeDirectories = options->source.includeDirectories};
  command.compiles = llvm::is_contained({Compile, CheckOnly, EmitIr, EmitUnoptimizedIr}, options->action) &&
                     !command.profile.starts_with("rootsig") &&
                     !(command.profile.empty() && options->usesLayoutTools());
  for (const driver::GivenFlag &flag : options->given) {
    // This one takes its value only in the same word.
    if (flag.name == "W")
      command.flags.push_back("-W" + flag.words.back().substr(flag.words.size() == 1 ? 2 : 0));
    else if (isKept(flag.name, *options->target))
      llvm::append_range(command.flags, flag.words);
  }
  if (!command.profile.empty())
    if (llvm::Error error = driver::completeForSource(*options))
      return error;
  return command;
}

void dropPlugins(std::vector<std::string> &words) {
  for (size_t i = 0; i < words.size();) {
    StringRef word = StringRef(words[i]).ltrim("-/");
    if (word.size() == words[i].size() ||
        (!word.consume_front("load-plugin") && !word.consume_front("load_plugin")))
      ++i;
    else
      words.erase(words.begin() + i, words.begin() + std::min(i + 1 + word.trim().empty(), words.size()));
  }
}

Command completeFromText(Command command, const SourceFile &input) {
  if (!command.profile.empty())
    return command;
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Signs[] = {
      {"patchconstantfunc", "hs"}, {"domain", "ds"},    {"maxvertexcount", "gs"}, {"outputtopology", "ms"},
      {"numthreads", "cs"},        {"sv_target", "ps"}, {"sv_depth", "ps"},       {"sv_vertexid", "vs"}};
  auto mentions = [&](auto... words) {
    return llvm::any_of(input.tokens(),
                        [&](const RawToken &token) { return ((token.text == words) || ...); });
  };
  llvm::StringSet<> words = wordsOfMain(input.tokens());
  const auto *sign = llvm::find_if(Signs, [&](const auto &known) { return words.contains(known.first); });
  StringRef stage = sign == std::end(Signs) || words.contains("shader") ? "lib" : StringRef(sign->second);
  command.profile =
      (stage == "cs" && mentions("DispatchMesh") ? "as" : stage.str()) + "_" + NewestModel.str();
  if (command.target.empty() && mentions("vk", "SubpassInput")) {
    command.target = "spirv";
    if (llvm::none_of(command.flags, [](StringRef flag) { return flag.starts_with("-fspv-target-env"); }))
      command.flags.emplace_back("-fspv-target-env=vulkan1.3");
  }
  for (StringRef type : {"float16_t", "int16_t"})
    if (input.text().contains(type) && !llvm::is_contained(command.flags, "-enable-16bit-types"))
      command.flags.emplace_back("-enable-16bit-types");
  return command;
}

std::vector<FileRef> reachableFiles(Files &files, const Command &command) {
  IncludeWalk walk(files, command);
  walk.visit(command.input);
  if (walk.hasComputedInclude) {
    Analysis analysis(files, completeFromText(command, *walk.found.front()));
    (void)analysis.source().tokenize();
    for (const FileRef &file : analysis.files())
      walk.add(file);
  }
  return std::move(walk.found);
}

} // namespace hlslc::lsp
