#include "driver/lsp/features/features.h"

namespace hlslc::lsp {

constexpr size_t MaxVariantsTried = 32;

Analysis &Query::analysis() const {
  if (chosen)
    return *chosen;
  auto isActiveIn = [&](Analysis &unit) {
    return !unit.nameOf(file()).empty() && !inactiveLines(unit, file())[file().lines().lineOf(offset)];
  };
  chosen = workspace.analysisOf(document);
  if (isActiveIn(*chosen))
    return *chosen;
  std::vector<Command> commands = workspace.commandsOf(document);
  for (const Command &command : llvm::ArrayRef(commands).drop_front().take_front(MaxVariantsTried)) {
    auto variant = std::make_shared<Analysis>(workspace.files, command);
    (void)variant->source().tokenize();
    if (isActiveIn(*variant)) {
      variant->check();
      return *(chosen = std::move(variant));
    }
  }
  return *chosen;
}

Site Query::word() const {
  llvm::StringRef text = file().text();
  size_t begin = offset;
  while (begin != 0 && isWordByte(text[begin - 1]))
    --begin;
  return {document.file, begin, offset + text.substr(offset).take_while(isWordByte).size()};
}

std::optional<index::Symbol> Query::guess() const {
  size_t begin = word().begin;
  llvm::ArrayRef<RawToken> tokens = file().tokens();
  const RawToken *token =
      llvm::partition_point(tokens, [&](const RawToken &one) { return file().offsetOf(one) < begin; });
  if (token == tokens.end() || file().offsetOf(*token) != begin || !token->isWord() ||
      (token != tokens.begin() && (token[-1].is(".") || token[-1].is("::"))))
    return std::nullopt;
  return analysis().index().guess(token->text);
}

} // namespace hlslc::lsp
