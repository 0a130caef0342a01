// The answers to the editor's requests.
#pragma once

#include "driver/lsp/project/workspace.h"
#include "driver/lsp/protocol.h"

namespace hlslc::lsp {

/// What the editor said that it can show.
struct ClientAbilities {
  bool markdown = false;
  bool nestedSymbols = false;
  bool parameterOffsets = false;
  /// clangd's notification. Without it, inactive lines are coloured as comments.
  bool inactiveRegions = false;
};

/// A request about one document.
struct Query {
  Workspace &workspace;
  Document &document;
  const ClientAbilities &client;
  const json::Object &params;
  /// Of the request's position, if it has one.
  size_t offset = 0;
  mutable std::shared_ptr<Analysis> chosen;

  const SourceFile &file() const { return *document.file; }
  /// The document's own. If `#if` leaves the position out of that, then that of another of its commands.
  Analysis &analysis() const;
  json::Value range(size_t begin, size_t end) const { return jsonRange(file().lines(), begin, end); }
  /// The word that the position is in, or at either end of. It may be empty.
  Site word() const;
  /// What that word is likely to mean, if the compiler never read it.
  std::optional<index::Symbol> guess() const;
};

using Answer = llvm::Expected<json::Value>;

inline json::Value jsonRange(const Site &site) { return jsonRange(site.file->lines(), site.begin, site.end); }
inline json::Value jsonLocation(const Workspace &workspace, const Site &site) {
  return json::Object{{"uri", jsonText(workspace.uriOf(*site.file))}, {"range", jsonRange(site)}};
}

// completion.cpp
Answer complete(const Query &query);
Answer signatureHelp(const Query &query);

// hover.cpp
Answer hover(const Query &query);

// placement.cpp
/// For a member of a buffer, its offset and size on each target; for a resource, its bindings. One a line.
std::vector<std::string> describePlacement(const Query &query, const index::Symbol &symbol);

// navigation.cpp
Answer definition(const Query &query);
Answer declaration(const Query &query);
Answer highlights(const Query &query);

// references.cpp
Answer references(const Query &query);
Answer prepareRename(const Query &query);
Answer rename(const Query &query);

// outline.cpp
Answer documentSymbols(const Query &query);

/// Keeps each file's symbols for as long as the file is unchanged.
class SymbolSearch {
public:
  json::Value find(Workspace &workspace, llvm::StringRef wanted);

private:
  struct Listed {
    FileRef file;
    json::Array symbols;
  };
  std::map<std::string, Listed> byPath;
};

// colors.cpp
json::Value semanticTokenLegend();
Answer semanticTokens(const Query &query);
/// For each line, whether it is left out every time that the file is read. The directives themselves are not.
std::vector<bool> inactiveLines(Analysis &analysis, const SourceFile &file);
json::Array inactiveRegions(Analysis &analysis, const SourceFile &file);

} // namespace hlslc::lsp
