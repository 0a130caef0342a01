#include "driver/lsp/features/problems.h"

#include <llvm/Support/Path.h>

namespace hlslc::lsp {
namespace {

using lex::Severity;

constexpr size_t MaxProblems = 200;

Site siteOf(const lex::Span &span, const FileView &view) {
  return {span.valid() ? view.opened(span.path) : nullptr, span.begin, span.end};
}

/// Where in `file` to show it. An error elsewhere is shown at the use of a template or the `#include` that
/// leads to it. A warning elsewhere is that file's own matter.
std::optional<Site> placeOf(const lex::Diagnostic &diagnostic, const FileRef &file, const Command &command,
                            const FileView &view) {
  Site own = siteOf(diagnostic.span, view);
  if (own.file == file)
    return own;
  bool isError = diagnostic.severity == Severity::Error, isMain = command.path == file->path;
  if (!isError && diagnostic.span.valid())
    return std::nullopt;
  for (const lex::Message &include : diagnostic.includes)
    if (Site site = siteOf(include.span, view); site.file == file)
      return site;
  if (!isMain)
    return std::nullopt;
  for (const lex::Message &note : diagnostic.notes)
    if (Site site = siteOf(note.span, view); site.file == file)
      return site;
  return diagnostic.severity == Severity::Note ? std::nullopt : std::optional(Site{file});
}

json::Array relatedTo(const Workspace &workspace, const lex::Diagnostic &diagnostic, const Site &shown,
                      const FileView &view) {
  json::Array related;
  auto add = [&](const lex::Message &message) {
    Site site = siteOf(message.span, view);
    related.push_back(json::Object{{"location", jsonLocation(workspace, site.file ? site : shown)},
                                   {"message", jsonText(message.text)}});
  };
  if (FileRef own = siteOf(diagnostic.span, view).file; own && own != shown.file)
    add(diagnostic);
  llvm::for_each(diagnostic.notes, add);
  return related;
}

std::optional<json::Value> actionFor(const Workspace &workspace, const lex::Fix &fix,
                                     const json::Object &diagnostic, bool isPreferred, const FileView &view) {
  json::Object changes;
  for (const lex::Edit &edit : fix.edits) {
    Site site = siteOf(edit.span, view);
    if (!site.file)
      return std::nullopt;
    changes.try_emplace(workspace.uriOf(*site.file), json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"range", jsonRange(site)}, {"newText", jsonText(edit.text)}});
  }
  return json::Object{{"title", jsonText(fix.title)},
                      {"kind", "quickfix"},
                      {"isPreferred", isPreferred},
                      {"diagnostics", json::Array{json::Object(diagnostic)}},
                      {"edit", json::Object{{"changes", std::move(changes)}}}};
}

} // namespace

void Problems::add(const Workspace &workspace, llvm::ArrayRef<lex::Diagnostic> diagnostics,
                   const Command &command, const FileView &view, llvm::StringRef origin) {
  for (const lex::Diagnostic &diagnostic : diagnostics) {
    std::optional<Site> site =
        all.size() < MaxProblems ? placeOf(diagnostic, file, command, view) : std::nullopt;
    if (!site)
      continue;
    std::string text = diagnostic.text;
    if (diagnostic.span.valid() && view.opened(diagnostic.span.path) != file)
      text = ("in " + llvm::sys::path::filename(diagnostic.span.path) + ":" +
              llvm::Twine(diagnostic.span.line) + ": " + text)
                 .str();
    if (llvm::any_of(all,
                     [&](const Problem &known) { return known.begin == site->begin && known.text == text; }))
      continue;
    json::Object shown{{"range", jsonRange(*site)},
                       {"severity", diagnostic.severity == Severity::Error     ? 1
                                    : diagnostic.severity == Severity::Warning ? 2
                                                                               : 3},
                       {"code", jsonText(diagnostic.name)},
                       {"source", "hlslc"},
                       {"message", jsonText(origin.empty() ? text : text + " (with " + origin.str() + ")")}};
    if (json::Array related = relatedTo(workspace, diagnostic, *site, view); !related.empty())
      shown["relatedInformation"] = std::move(related);
    json::Array fixes;
    for (const lex::Fix &fix : diagnostic.fixes)
      if (std::optional<json::Value> action = actionFor(workspace, fix, shown, fixes.empty(), view))
        fixes.push_back(std::move(*action));
    all.push_back({site->begin, site->end, std::move(text), std::move(shown), std::move(fixes)});
  }
}

json::Array Problems::diagnostics() const {
  json::Array list;
  for (const Problem &problem : all)
    list.push_back(json::Object(problem.diagnostic));
  return list;
}

json::Array Problems::fixesFor(size_t begin, size_t end) const {
  // The cursor is seldom on the very byte where a `;` is missing, so whole lines count.
  const Lines &lines = file->lines();
  json::Array fixes;
  for (const Problem &problem : all)
    if (lines.lineOf(problem.begin) <= lines.lineOf(end) && lines.lineOf(begin) <= lines.lineOf(problem.end))
      for (const json::Value &fix : problem.fixes)
        fixes.push_back(fix);
  return fixes;
}

} // namespace hlslc::lsp
