// Messages as a log in SARIF 2.1.0.
#include "frontend/lex/diagnostic.h"
#include "frontend/lex/warning_table.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace hlslc::lex {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object textOf(llvm::StringRef text) {
  return Object{{"text", llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text)}};
}

/// A relative path stays a relative reference.
Object artifactAt(llvm::StringRef path) {
  bool hasDrive = path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':';
  std::string uri = hasDrive                    ? "file:///" + path.take_front(2).str()
                    : path.starts_with(R"(\\)") ? "file:"
                    : path.starts_with("/")     ? "file://"
                                                : "";
  for (char byte : path.drop_front(hasDrive ? 2 : 0)) {
    if (llvm::isAlnum(byte) || llvm::StringRef("-._~/\\").contains(byte))
      uri += byte == '\\' ? '/' : byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return Object{{"uri", std::move(uri)}};
}

Object regionOf(const Span &span) {
  return Object{{"startLine", span.line},
                {"startColumn", span.column},
                {"endLine", span.endLine},
                {"endColumn", span.endColumn}};
}

Object locationOf(const Message &message) {
  if (message.line == 0)
    return {};
  const Span &span = message.span;
  return Object{
      {"physicalLocation", Object{{"artifactLocation", artifactAt(span.valid() ? span.path : message.file)},
                                  {"region", span.valid() ? regionOf(span)
                                                          : Object{{"startLine", message.line},
                                                                   {"startColumn", message.column}}}}}};
}

/// The edits of a fix are in one file.
Object fixOf(const Fix &fix) {
  Array replacements;
  for (const Edit &edit : fix.edits)
    replacements.push_back(
        Object{{"deletedRegion", regionOf(edit.span)}, {"insertedContent", textOf(edit.text)}});
  return Object{
      {"description", textOf(fix.title)},
      {"artifactChanges", Array{Object{{"artifactLocation", artifactAt(fix.edits.front().span.path)},
                                       {"replacements", std::move(replacements)}}}}};
}

Object resultOf(const Diagnostic &diagnostic) {
  Object result{{"level", label(diagnostic.severity)}, {"message", textOf(diagnostic.text)}};
  if (!diagnostic.name.empty())
    result["ruleId"] = textOf(diagnostic.name)["text"];
  if (diagnostic.line != 0)
    result["locations"] = Array{locationOf(diagnostic)};
  Array related, fixes;
  for (const Message &note : diagnostic.notes) {
    Object location = locationOf(note);
    location["id"] = related.size();
    location["message"] = textOf(note.text);
    related.push_back(std::move(location));
  }
  for (const Fix &fix : diagnostic.fixes)
    fixes.push_back(fixOf(fix));
  if (!related.empty())
    result["relatedLocations"] = std::move(related);
  if (!fixes.empty())
    result["fixes"] = std::move(fixes);
  return result;
}

} // namespace

std::string sarifLog(llvm::ArrayRef<Diagnostic> diagnostics) {
  Array results, rules;
  llvm::SetVector<const WarningInfo *> warnings;
  for (const Diagnostic &diagnostic : diagnostics) {
    results.push_back(resultOf(diagnostic));
    if (const WarningInfo *warning = diagnostic.hasFlag ? findWarning(diagnostic.name) : nullptr)
      warnings.insert(warning);
  }
  for (const WarningInfo *warning : warnings)
    rules.push_back(Object{{"id", warning->name}, {"shortDescription", textOf(warning->summary)}});
  Object tool{{"driver", Object{{"name", "hlslc"}, {"rules", std::move(rules)}}}};
  Object run{{"tool", std::move(tool)}, {"columnKind", "utf16CodeUnits"}, {"results", std::move(results)}};
  return llvm::formatv("{0:2}\n",
                       llvm::json::Value(Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}}));
}

} // namespace hlslc::lex
