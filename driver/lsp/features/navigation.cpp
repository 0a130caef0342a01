// Jumps within the unit that a document is checked in.
#include "driver/lsp/features/features.h"

#include <set>

namespace hlslc::lsp {
namespace {

using index::Occurrence;
using index::Role;

FileRef fileIncludedAt(const Query &query) {
  Analysis &analysis = query.analysis();
  const Lines &lines = query.file().lines();
  for (const lex::PreprocessingRecord::Inclusion &inclusion : analysis.record.inclusions)
    if (lex::FileOffset place = analysis.source().useOf(inclusion.loc);
        analysis.view.opened(place.path) == query.document.file &&
        lines.lineOf(place.offset) == lines.lineOf(query.offset))
      return analysis.view.opened(inclusion.path);
  return nullptr;
}

/// The places that declare `symbol`, narrowed to those that are likeliest to be wanted.
std::vector<const Occurrence *> declarationsOf(Analysis &analysis, const index::Symbol &symbol,
                                               Role preferred) {
  std::vector<const Occurrence *> found = analysis.index().named(symbol.name);
  llvm::erase_if(found,
                 [&](const Occurrence *one) { return !one->declares() || !one->symbol.isSameAs(symbol); });
  auto prefer = [&](auto isBetter) {
    if (llvm::any_of(found, isBetter))
      llvm::erase_if(found, [&](const Occurrence *one) { return !isBetter(one); });
  };
  prefer([&](const Occurrence *one) {
    return one->symbol.decl == symbol.decl && one->symbol.macro == symbol.macro;
  });
  // An instance that has no text of its own is its template's.
  prefer([](const Occurrence *one) { return llvm::isa_and_nonnull<sema::Template>(one->symbol.decl); });
  prefer([&](const Occurrence *one) { return one->role == preferred; });
  return found;
}

json::Value jump(const Query &query, Role preferred) {
  Analysis &analysis = query.analysis();
  std::vector<index::Symbol> symbols;
  for (const Occurrence &occurrence : analysis.occurrencesAt(query.file(), query.offset))
    if (llvm::none_of(symbols, [&](const index::Symbol &known) { return known.isSameAs(occurrence.symbol); }))
      symbols.push_back(occurrence.symbol);
  if (FileRef included = symbols.empty() ? fileIncludedAt(query) : nullptr)
    return json::Array{jsonLocation(query.workspace, {included})};
  if (std::optional<index::Symbol> guessed = symbols.empty() ? query.guess() : std::nullopt)
    symbols.push_back(*guessed);

  json::Array locations;
  std::set<std::pair<FileRef, size_t>> given;
  for (const index::Symbol &symbol : symbols)
    for (const Occurrence *occurrence : declarationsOf(analysis, symbol, preferred))
      if (Site site = analysis.siteOf(*occurrence); site.file && given.emplace(site.file, site.begin).second)
        locations.push_back(jsonLocation(query.workspace, site));
  return locations;
}

} // namespace

Answer definition(const Query &query) { return jump(query, Role::Definition); }

Answer declaration(const Query &query) { return jump(query, Role::Declaration); }

Answer highlights(const Query &query) {
  Analysis &analysis = query.analysis();
  llvm::ArrayRef<Occurrence> here = analysis.occurrencesAt(query.file(), query.offset);
  json::Array ranges;
  std::optional<unsigned> last;
  for (const Occurrence &other : analysis.index().in(analysis.nameOf(query.file())))
    if (llvm::any_of(here, [&](const Occurrence &one) { return one.symbol.isSameAs(other.symbol); }) &&
        std::exchange(last, other.spelling.offset) != other.spelling.offset)
      ranges.push_back(json::Object{{"range", jsonRange(analysis.siteOf(other))}});
  return ranges;
}

} // namespace hlslc::lsp
