// References and renaming, across every shader of the project.
#include "driver/lsp/features/features.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

namespace hlslc::lsp {
namespace {

using index::Occurrence;
using index::SymbolKind;
using llvm::createStringError;
using llvm::StringRef;

/// A path and an offset, which mean the same in every unit.
using Spot = std::pair<std::string, size_t>;

struct Found {
  Site site;
  bool declares = false;
};

/// Symbols of different units are one if they are declared at one spot. For a rename, they are one if they
/// share any spot: a name in a template or a macro may stand for several things, which then change together.
class Search {
public:
  Search(const Query &query, StringRef name, bool isForRename)
      : query(query), name(name), isForRename(isForRename) {}

  void run(llvm::ArrayRef<Occurrence> start);

  std::map<Spot, Found> found;
  /// It has a part that is not the project's to change.
  bool isBuiltIn = false;
  /// Some use of it is made by `##`.
  bool isPasted = false;
  /// The commands that may read it.
  std::vector<Command> readers;

private:
  void searchUnit(Analysis &analysis, std::vector<index::Symbol> symbols);
  void add(Analysis &analysis, const Occurrence &occurrence);
  std::vector<Site> mentionsIn(const FileRef &file) const;
  void addUnreadMentions(llvm::ArrayRef<FileRef> files);

  const Query &query;
  StringRef name;
  bool isForRename;
  std::set<Spot> anchors;
  /// The spots whose meaning some unit has given.
  std::set<Spot> explained;
};

void Search::add(Analysis &analysis, const Occurrence &occurrence) {
  Site site = analysis.siteOf(occurrence);
  isBuiltIn |= !site.file || (occurrence.symbol.isBuiltIn() && occurrence.symbol.kind != SymbolKind::Macro);
  if (!site.file)
    return;
  isPasted |= site.file->text().slice(site.begin, site.end) != name;
  Spot spot{site.file->path, site.begin};
  found.try_emplace(spot, Found{site}).first->second.declares |= occurrence.declares();
  if (isForRename || occurrence.declares())
    anchors.insert(spot);
}

void Search::searchUnit(Analysis &analysis, std::vector<index::Symbol> symbols) {
  std::vector<const Occurrence *> rest = analysis.index().named(name);
  for (size_t before = 0; std::exchange(before, rest.size()) != rest.size();) {
    llvm::erase_if(rest, [&](const Occurrence *occurrence) {
      Site site = analysis.siteOf(*occurrence);
      Spot spot{site.file ? site.file->path : "", site.begin};
      explained.insert(spot);
      if (llvm::none_of(symbols,
                        [&](const index::Symbol &symbol) { return symbol.isSameAs(occurrence->symbol); })) {
        if (!anchors.contains(spot) || !(isForRename || occurrence->declares()))
          return false;
        symbols.push_back(occurrence->symbol);
      }
      add(analysis, *occurrence);
      return true;
    });
  }
}

std::vector<Site> Search::mentionsIn(const FileRef &file) const {
  std::vector<Site> sites;
  if (file->text().contains(name))
    for (const RawToken &token : file->tokens())
      if (token.isWord() && token.text == name && !explained.contains({file->path, file->offsetOf(token)}))
        sites.push_back({file, file->offsetOf(token), file->offsetOf(token) + name.size()});
  return sites;
}

/// A macro takes every word that is spelt as it is, so those in inactive code and unused macros are its too.
void Search::addUnreadMentions(llvm::ArrayRef<FileRef> files) {
  for (const FileRef &file : files)
    for (const Site &site : mentionsIn(file))
      found.try_emplace({file->path, site.begin}, Found{site});
}

void Search::run(llvm::ArrayRef<Occurrence> start) {
  std::vector<index::Symbol> symbols;
  for (const Occurrence &occurrence : start)
    symbols.push_back(occurrence.symbol);
  searchUnit(query.analysis(), symbols);

  Reach reach(query.workspace.files);
  std::set<FileRef> searched, exhausted;
  const bool isMacro = symbols.front().kind == SymbolKind::Macro;
  std::vector<Command> rest = anchors.empty() ? std::vector<Command>() : query.workspace.allCommands();
  // A header that uses the name may get it from each of its includers, and one of those from another header.
  for (size_t before = 0; std::exchange(before, anchors.size()) != anchors.size();) {
    std::set<std::string> homes;
    for (const Spot &spot : anchors)
      homes.insert(spot.first);
    llvm::erase_if(rest, [&](const Command &command) {
      llvm::ArrayRef<FileRef> files = reach.of(command);
      if (llvm::none_of(files, [&](const FileRef &file) { return homes.contains(file->path); }))
        return false;
      searched.insert(files.begin(), files.end());
      readers.push_back(command);
      // A unit is worth checking only if it may hold a mention that no other has explained.
      auto isExhausted = [&](const FileRef &file) {
        return exhausted.contains(file) || (mentionsIn(file).empty() && exhausted.insert(file).second);
      };
      if (!llvm::all_of(files, isExhausted))
        searchUnit(*query.workspace.analyse(command), {});
      // What is left of a macro's name is taken as text, so another variant has nothing to add.
      if (isMacro)
        exhausted.insert(files.begin(), files.end());
      return true;
    });
  }
  if (isMacro)
    addUnreadMentions(std::vector<FileRef>(searched.begin(), searched.end()));
}

llvm::Error checkRenamable(llvm::ArrayRef<Occurrence> here) {
  if (here.empty())
    return createStringError("the compiler read no name here");
  const index::Symbol &symbol = here.front().symbol;
  if (symbol.isBuiltIn() && symbol.kind != SymbolKind::Macro)
    return createStringError("'" + symbol.name + "' is not declared in the source, so it cannot be renamed");
  return llvm::Error::success();
}

/// What each name of this spelling refers to, as groups of the names' ordinals in the unit. Two units that
/// differ only by a harmless rename have the same groups.
std::set<std::set<std::pair<std::string, size_t>>> meaningsOf(Analysis &analysis,
                                                              llvm::ArrayRef<StringRef> names) {
  std::map<std::tuple<StringRef, bool, uint32_t>, std::set<Spot>> groups;
  for (StringRef name : names) {
    for (const Occurrence *occurrence : analysis.index().named(name)) {
      Site site = analysis.siteOf(*occurrence);
      if (!site.file)
        continue;
      llvm::ArrayRef<RawToken> tokens = site.file->tokens();
      size_t ordinal =
          llvm::partition_point(
              tokens, [&](const RawToken &token) { return site.file->offsetOf(token) < site.begin; }) -
          tokens.begin();
      bool isMacro = occurrence->symbol.kind == SymbolKind::Macro;
      groups[{name, isMacro, isMacro ? 0 : occurrence->symbol.origin().raw}].emplace(site.file->path,
                                                                                     ordinal);
    }
  }
  auto spots = llvm::make_second_range(groups);
  return {spots.begin(), spots.end()};
}

/// Makes the edits, and refuses them if any name then means something else: in the document's unit, or in
/// another that has the new name already.
llvm::Error checkMeaningIsKept(const Query &query, const Search &search, StringRef from, StringRef to) {
  std::map<FileRef, std::string> texts;
  for (const auto &[spot, one] : llvm::reverse(search.found))
    texts.try_emplace(one.site.file, one.site.file->text())
        .first->second.replace(one.site.begin, from.size(), to);
  std::vector<FileRef> edited;
  for (const auto &[file, text] : texts)
    edited.push_back(makeSourceFile(file->path, text));
  auto check = [&](Analysis &before) -> llvm::Error {
    Analysis after(query.workspace.files, before.command, edited);
    after.check();
    if (after.source().diagnostics().errorCount() > before.source().diagnostics().errorCount() ||
        meaningsOf(before, {from, to}) != meaningsOf(after, {from, to}))
      return createStringError("'" + to + "' would clash with another use of that name in '" +
                               llvm::sys::path::filename(before.command.path) + "'; choose a different one");
    return llvm::Error::success();
  };
  if (llvm::Error error = check(query.analysis()))
    return error;
  auto hasNewName = [&](const FileRef &file) {
    return file->text().contains(to) &&
           llvm::any_of(file->tokens(), [&](const RawToken &token) { return token.text == to; });
  };
  Reach reach(query.workspace.files);
  for (const Command &command : search.readers)
    if (llvm::any_of(reach.of(command), hasNewName))
      if (llvm::Error error = check(*query.workspace.analyse(command)))
        return error;
  return llvm::Error::success();
}

} // namespace

Answer references(const Query &query) {
  llvm::ArrayRef<Occurrence> here = query.analysis().occurrencesAt(query.file(), query.offset);
  json::Array locations;
  if (here.empty())
    return locations;
  Search search(query, here.front().symbol.name, false);
  search.run(here);
  const json::Value *wanted = findJson(query.params, "context.includeDeclaration");
  for (const auto &[spot, one] : search.found)
    if (!one.declares || !wanted || wanted->getAsBoolean() != false)
      locations.push_back(jsonLocation(query.workspace, one.site));
  return locations;
}

Answer prepareRename(const Query &query) {
  llvm::ArrayRef<Occurrence> here = query.analysis().occurrencesAt(query.file(), query.offset);
  if (llvm::Error error = checkRenamable(here))
    return error;
  return jsonRange(query.analysis().siteOf(here.front()));
}

Answer rename(const Query &query) {
  llvm::ArrayRef<Occurrence> here = query.analysis().occurrencesAt(query.file(), query.offset);
  if (llvm::Error error = checkRenamable(here))
    return error;
  StringRef from = here.front().symbol.name, to = query.params.getString("newName").value_or("");
  if (to.empty() || llvm::isDigit(to[0]) || !llvm::all_of(to, isWordByte))
    return createStringError("'" + to + "' is not a name");
  Search search(query, from, true);
  search.run(here);
  if (search.isBuiltIn)
    return createStringError("'" + from +
                             "' also comes from the compiler or its flags, so it cannot be renamed");
  if (search.isPasted)
    return createStringError("a macro puts '" + from + "' together with '##', so it cannot be renamed");
  if (llvm::Error error = checkMeaningIsKept(query, search, from, to))
    return error;
  json::Object changes;
  for (const auto &[spot, one] : search.found)
    changes.try_emplace(query.workspace.uriOf(*one.site.file), json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"range", jsonRange(one.site)}, {"newText", jsonText(to)}});
  return json::Object{{"changes", std::move(changes)}};
}

} // namespace hlslc::lsp
