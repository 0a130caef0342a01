// Semantic tokens, and the lines that `#if` leaves out.
#include "driver/lsp/features/features.h"

namespace hlslc::lsp {
namespace {

using index::SymbolKind;

// In the order of the legend.
enum class Color : uint8_t {
  Variable,
  Parameter,
  Property,
  Function,
  Method,
  Struct,
  Enum,
  EnumMember,
  Type,
  TypeParameter,
  Namespace,
  Macro,
  Decorator,
  Comment,
};
enum Shade : uint8_t { Declared = 1, ReadOnly = 2, Static = 4, BuiltIn = 8 };

Color colorOf(const index::Symbol &symbol) {
  switch (symbol.kind) {
  case SymbolKind::Local:
  case SymbolKind::Global: return Color::Variable;
  case SymbolKind::Parameter: return Color::Parameter;
  case SymbolKind::Field:
  case SymbolKind::Swizzle: return Color::Property;
  case SymbolKind::Function: return Color::Function;
  case SymbolKind::Method: return Color::Method;
  case SymbolKind::Struct: return symbol.isBuiltIn() ? Color::Type : Color::Struct;
  case SymbolKind::Buffer: return Color::Struct;
  case SymbolKind::Enum: return Color::Enum;
  case SymbolKind::Enumerator: return Color::EnumMember;
  case SymbolKind::Alias: return Color::Type;
  case SymbolKind::TemplateParameter: return Color::TypeParameter;
  case SymbolKind::Namespace: return Color::Namespace;
  case SymbolKind::Macro: return Color::Macro;
  case SymbolKind::Attribute:
  case SymbolKind::Semantic:
  case SymbolKind::Keyword: break;
  }
  return Color::Decorator;
}

unsigned shadesOf(const index::Occurrence &occurrence) {
  const index::Symbol &symbol = occurrence.symbol;
  const auto *var = llvm::dyn_cast_or_null<ast::VarDecl>(symbol.decl);
  bool isReadOnly =
      var && var->type &&
      (var->type->isConst || (var->storage == ast::Storage::Uniform && !containsObject(var->type)));
  return occurrence.declares() * Declared | isReadOnly * ReadOnly |
         (symbol.decl && symbol.decl->has(ast::Modifier::Static)) * Static |
         (symbol.isBuiltIn() && symbol.kind != SymbolKind::Macro && symbol.kind != SymbolKind::Swizzle) *
             BuiltIn;
}

} // namespace

std::vector<bool> inactiveLines(Analysis &analysis, const SourceFile &file) {
  llvm::StringRef path = analysis.nameOf(file);
  const Lines &lines = file.lines();
  lex::Source &source = analysis.source();
  std::vector<size_t> skips(lines.lineOf(file.text().size()) + 1);
  for (const lex::PreprocessingRecord::Skipped &skipped : analysis.record.skipped) {
    lex::FileOffset begin = source.useOf(skipped.begin), end = source.useOf(skipped.end);
    if (begin.path != path || end.path != path)
      continue;
    size_t line = lines.lineOf(begin.offset), last = lines.lineOf(end.offset);
    while (line < last && lines.line(line).ends_with("\\"))
      ++line;
    while (++line < last)
      ++skips[line];
  }
  size_t readings = llvm::count_if(analysis.record.enteredFiles,
                                   [&](lex::Loc start) { return source.useOf(start).path == path; });
  std::vector<bool> isInactive;
  for (size_t count : skips)
    isInactive.push_back(count != 0 && count >= readings);
  return isInactive;
}

json::Value semanticTokenLegend() {
  return json::Object{{"tokenTypes", json::Array{"variable", "parameter", "property", "function", "method",
                                                 "struct", "enum", "enumMember", "type", "typeParameter",
                                                 "namespace", "macro", "decorator", "comment"}},
                      {"tokenModifiers", json::Array{"declaration", "readonly", "static", "defaultLibrary"}}};
}

Answer semanticTokens(const Query &query) {
  struct Painted {
    size_t length;
    Color color;
    unsigned shades;
  };
  Analysis &analysis = query.analysis();
  const SourceFile &file = query.file();
  const Lines &lines = file.lines();
  std::map<size_t, Painted> byOffset;
  for (const index::Occurrence &occurrence : analysis.index().in(analysis.nameOf(file)))
    if (llvm::StringRef name = occurrence.symbol.name;
        file.text().substr(occurrence.spelling.offset).starts_with(name))
      byOffset.try_emplace(occurrence.spelling.offset,
                           Painted{name.size(), colorOf(occurrence.symbol), shadesOf(occurrence)});
  std::vector<bool> isInactive =
      query.client.inactiveRegions ? std::vector<bool>() : inactiveLines(analysis, file);
  for (size_t line = 0; line < isInactive.size(); ++line)
    if (isInactive[line] && !lines.line(line).empty())
      byOffset[lines.startOf(line)] = {lines.line(line).size(), Color::Comment, 0};

  json::Array data;
  size_t previous = 0, previousEnd = 0;
  for (const auto &[offset, painted] : byOffset) {
    if (offset < previousEnd)
      continue;
    size_t line = lines.lineOf(offset), from = std::max(previous, lines.startOf(line));
    for (size_t number : {line - lines.lineOf(previous), utf16Length(file.text().slice(from, offset)),
                          utf16Length(file.text().substr(offset, painted.length)), size_t(painted.color),
                          size_t(painted.shades)})
      data.push_back(int64_t(number));
    previous = offset;
    previousEnd = offset + painted.length;
  }
  return json::Object{{"data", std::move(data)}};
}

json::Array inactiveRegions(Analysis &analysis, const SourceFile &file) {
  std::vector<bool> isInactive = inactiveLines(analysis, file);
  const Lines &lines = file.lines();
  json::Array regions;
  for (size_t first = 0; first < isInactive.size(); ++first) {
    if (!isInactive[first])
      continue;
    size_t last = std::find(isInactive.begin() + first, isInactive.end(), false) - isInactive.begin() - 1;
    regions.push_back(jsonRange(lines, lines.startOf(first), lines.startOf(last) + lines.line(last).size()));
    first = last;
  }
  return regions;
}

} // namespace hlslc::lsp
