// The symbols that a file declares, as a tree for its outline and as a list for searching.
#include "driver/lsp/features/features.h"
#include "frontend/index/describe.h"

#include <set>

namespace hlslc::lsp {
namespace {

using index::SymbolKind;
using llvm::StringRef;

constexpr size_t MaxSearchResults = 500;

/// The protocol's SymbolKind. Nothing for what an outline leaves out.
std::optional<int> outlineKindOf(SymbolKind kind) {
  switch (kind) {
  case SymbolKind::Namespace: return 3;
  case SymbolKind::Alias: return 5;
  case SymbolKind::Method: return 6;
  case SymbolKind::Field: return 8;
  case SymbolKind::Enum: return 10;
  case SymbolKind::Function: return 12;
  case SymbolKind::Global: return 13;
  case SymbolKind::Macro: return 14;
  case SymbolKind::Enumerator: return 22;
  case SymbolKind::Struct:
  case SymbolKind::Buffer: return 23;
  case SymbolKind::Local:
  case SymbolKind::Parameter:
  case SymbolKind::TemplateParameter:
  case SymbolKind::Swizzle:
  case SymbolKind::Attribute:
  case SymbolKind::Semantic:
  case SymbolKind::Keyword: break;
  }
  return std::nullopt;
}

struct Entry {
  const index::Symbol *symbol;
  Site name, whole;

  bool holds(const Entry &other) const {
    bool isScope = llvm::is_contained(
        {SymbolKind::Namespace, SymbolKind::Struct, SymbolKind::Enum, SymbolKind::Buffer}, symbol->kind);
    return isScope && whole.begin <= other.whole.begin && other.whole.end <= whole.end &&
           other.whole.end - other.whole.begin < whole.end - whole.begin;
  }
};

/// Of each declaration in the file: where it begins, and where it ends. A macro's use counts whole.
std::set<std::pair<size_t, size_t>> extentsIn(Analysis &analysis, StringRef path) {
  std::set<std::pair<size_t, size_t>> extents;
  lex::Source &source = analysis.source();
  for (const index::Extent &extent : analysis.index().extents()) {
    lex::FileOffset first = source.useOf(extent.first);
    if (lex::Span last = first.path == path ? source.span(extent.last) : lex::Span(); last.path == path)
      extents.emplace(first.offset, last.end);
  }
  return extents;
}

/// In order, with each scope before what it holds.
std::vector<Entry> entriesOf(Analysis &analysis, const FileRef &file) {
  StringRef path = analysis.nameOf(*file);
  std::set<std::pair<size_t, size_t>> extents = extentsIn(analysis, path);
  std::set<std::pair<size_t, StringRef>> listed;
  std::vector<Entry> entries;
  for (const index::Occurrence *occurrence : analysis.index().declarations()) {
    const index::Symbol &symbol = occurrence->symbol;
    lex::FileOffset use = analysis.source().useOf(occurrence->loc);
    if (use.path != path || !outlineKindOf(symbol.kind) || !listed.emplace(use.offset, symbol.name).second)
      continue;
    Site name{file, use.offset, use.offset + file->text().substr(use.offset).take_while(isWordByte).size()};
    Entry &entry = entries.emplace_back(Entry{&symbol, name, name});
    // The innermost declaration around the name is the last to begin.
    auto around = std::find_if(std::make_reverse_iterator(extents.upper_bound({name.begin, SIZE_MAX})),
                               extents.rend(), [&](const auto &extent) { return extent.second >= name.end; });
    if (around != extents.rend() && symbol.kind != SymbolKind::Macro && symbol.kind != SymbolKind::Enumerator)
      entry.whole = {file, around->first, around->second};
  }
  llvm::sort(entries, [](const Entry &a, const Entry &b) {
    // In `struct S {...} s;`, the struct must be the last that is open when its members come.
    return std::tuple(a.whole.begin, b.whole.end, a.symbol->kind == SymbolKind::Struct, a.name.begin) <
           std::tuple(b.whole.begin, a.whole.end, b.symbol->kind == SymbolKind::Struct, b.name.begin);
  });
  return entries;
}

/// Takes the entries that `parent` holds from the front of `rest`.
json::Array takeTree(llvm::ArrayRef<Entry> &rest, const Entry *parent, const lex::Source &source) {
  json::Array nodes;
  while (!rest.empty() && (!parent || parent->holds(rest.front()))) {
    const Entry &entry = rest.consume_front();
    std::string detail = index::declarationOf(*entry.symbol, source);
    nodes.push_back(json::Object{{"name", jsonText(entry.symbol->name)},
                                 {"detail", jsonText(StringRef(detail).split('\n').first.rtrim(" {\\\r"))},
                                 {"kind", *outlineKindOf(entry.symbol->kind)},
                                 {"range", jsonRange(entry.whole)},
                                 {"selectionRange", jsonRange(entry.name)},
                                 {"children", takeTree(rest, &entry, source)}});
  }
  return nodes;
}

json::Array listOf(const Workspace &workspace, llvm::ArrayRef<Entry> entries) {
  json::Array list;
  for (const Entry &entry : entries) {
    const ast::Decl *parent = entry.symbol->decl ? entry.symbol->decl->parent : nullptr;
    list.push_back(json::Object{{"name", jsonText(entry.symbol->name)},
                                {"kind", *outlineKindOf(entry.symbol->kind)},
                                {"containerName", jsonText(parent ? qualifiedName(*parent) : "")},
                                {"location", jsonLocation(workspace, entry.name)}});
  }
  return list;
}

} // namespace

Answer documentSymbols(const Query &query) {
  std::vector<Entry> entries = entriesOf(query.analysis(), query.document.file);
  llvm::ArrayRef<Entry> rest = entries;
  return query.client.nestedSymbols ? takeTree(rest, nullptr, query.analysis().source())
                                    : listOf(query.workspace, entries);
}

json::Value SymbolSearch::find(Workspace &workspace, StringRef wanted) {
  std::erase_if(byPath,
                [&](const auto &known) { return workspace.files.open(known.first) != known.second.file; });
  Reach reach(workspace.files);
  std::set<FileRef> tried;
  for (const Command &command : workspace.allCommands()) {
    bool isNeeded = false;
    for (const FileRef &file : reach.of(command))
      isNeeded |= !byPath.contains(file->path) && tried.insert(file).second &&
                  file->text().contains_insensitive(wanted);
    if (!isNeeded)
      continue;
    std::shared_ptr<Analysis> analysis = workspace.analyse(command);
    for (const FileRef &file : analysis->files())
      if (!byPath.contains(file->path))
        byPath[file->path] = {file, listOf(workspace, entriesOf(*analysis, file))};
  }
  json::Array found;
  for (const auto &[path, listed] : byPath)
    for (const json::Value &symbol : listed.symbols)
      if (found.size() < MaxSearchResults &&
          symbol.getAsObject()->getString("name")->contains_insensitive(wanted))
        found.push_back(symbol);
  return found;
}

} // namespace hlslc::lsp
