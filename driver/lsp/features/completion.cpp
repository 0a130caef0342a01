// Completion and signatures. Both parse the document again with a marker in it: see index::Probe.
#include "driver/lsp/features/features.h"
#include "frontend/index/describe.h"
#include "frontend/index/probe.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace hlslc::lsp {
namespace {

using index::Probe;
using index::SymbolKind;
using llvm::StringRef;

/// The protocol's CompletionItemKind.
enum class ItemKind : uint8_t {
  Method = 2,
  Function = 3,
  Field = 5,
  Variable = 6,
  Module = 9,
  Property = 10,
  Enum = 13,
  Keyword = 14,
  File = 17,
  Folder = 19,
  EnumMember = 20,
  Constant = 21,
  Struct = 22,
  TypeParameter = 25,
};

ItemKind itemKindOf(SymbolKind kind) {
  switch (kind) {
  case SymbolKind::Local:
  case SymbolKind::Parameter:
  case SymbolKind::Global: return ItemKind::Variable;
  case SymbolKind::Field:
  case SymbolKind::Swizzle: return ItemKind::Field;
  case SymbolKind::Function: return ItemKind::Function;
  case SymbolKind::Method: return ItemKind::Method;
  case SymbolKind::Struct:
  case SymbolKind::Alias:
  case SymbolKind::Buffer: return ItemKind::Struct;
  case SymbolKind::Enum: return ItemKind::Enum;
  case SymbolKind::Enumerator: return ItemKind::EnumMember;
  case SymbolKind::TemplateParameter: return ItemKind::TypeParameter;
  case SymbolKind::Namespace: return ItemKind::Module;
  case SymbolKind::Macro: return ItemKind::Constant;
  case SymbolKind::Attribute:
  case SymbolKind::Semantic: return ItemKind::Property;
  case SymbolKind::Keyword: break;
  }
  return ItemKind::Keyword;
}

/// The nearer to the user's own code, the earlier.
char rankOf(const index::Symbol &symbol) {
  if (symbol.name.starts_with("_"))
    return '5';
  if (llvm::is_contained({SymbolKind::Local, SymbolKind::Parameter, SymbolKind::Field}, symbol.kind))
    return '1';
  return symbol.isBuiltIn() ? '4' : symbol.kind == SymbolKind::Macro ? '3' : '2';
}

/// The tokens that end at or before `offset`, without comments and, for code, without directives.
std::vector<RawToken> tokensBefore(const SourceFile &file, size_t offset) {
  std::vector<RawToken> tokens;
  for (const RawToken &token : file.tokens())
    if (file.offsetOf(token) + token.text.size() <= offset && token.kind != RawToken::Kind::Comment &&
        !token.isInDirective)
      tokens.push_back(token);
  return tokens;
}

/// The token that holds the byte before `offset`; null if that is space.
const RawToken *tokenEndingAtOrOver(const SourceFile &file, size_t offset) {
  llvm::ArrayRef<RawToken> tokens = file.tokens();
  const RawToken *next =
      llvm::partition_point(tokens, [&](const RawToken &token) { return file.offsetOf(token) < offset; });
  return next != tokens.begin() && file.offsetOf(next[-1]) + next[-1].text.size() >= offset ? next - 1
                                                                                            : nullptr;
}

/// Drops the last token, or the group that it closes. False if that group is never opened.
bool dropGroup(llvm::ArrayRef<RawToken> &tokens, StringRef open, StringRef close) {
  int depth = 0;
  do {
    depth += tokens.back().is(close) - tokens.back().is(open);
    tokens = tokens.drop_back();
  } while (depth > 0 && !tokens.empty() && !tokens.back().endsStatement());
  return depth == 0;
}

/// The text with all of the word's statement left out, but for what the word is a member of. It serves where
/// an earlier mistake in the statement, or a macro that is short of arguments, hides the word from the
/// parser.
std::string withPlainStatement(const Site &word) {
  std::vector<RawToken> all = tokensBefore(*word.file, word.begin);
  llvm::ArrayRef<RawToken> tokens = all;
  while (!tokens.empty() && (tokens.back().is(".") || tokens.back().is("::"))) {
    tokens = tokens.drop_back();
    while (!tokens.empty() && (tokens.back().is(")") || tokens.back().is("]")))
      tokens.back().is(")") ? dropGroup(tokens, "(", ")") : dropGroup(tokens, "[", "]");
    if (!tokens.empty() && tokens.back().isWord())
      tokens = tokens.drop_back();
  }
  auto startOf = [&](size_t index) {
    return index < all.size() ? word.file->offsetOf(all[index]) : word.begin;
  };
  size_t chain = startOf(tokens.size());
  while (!tokens.empty() && !tokens.back().endsStatement())
    tokens = tokens.drop_back();
  StringRef text = word.file->text();
  return (text.take_front(startOf(tokens.size())) + text.slice(chain, word.begin) + Probe::Marker + ";" +
          text.substr(word.end))
      .str();
}

/// What the front end offers in place of a word.
class Offer {
public:
  Offer(const Query &query, const Site &word, StringRef typed, bool isWhole) {
    Command command = query.workspace.commandsOf(query.document).front();
    auto run = [&](const std::string &text) {
      probe.reset();
      analysis.emplace(query.workspace.files, command, makeSourceFile(word.file->path, text));
      analysis->check(probe.emplace(analysis->source(), analysis->record, typed, isWhole));
    };
    StringRef before = word.file->text().take_front(word.begin), after = word.file->text().substr(word.end);
    const RawToken *token = tokenEndingAtOrOver(*word.file, word.begin + 1);
    bool endsLine = after.take_front(after.find_first_of("\r\n")).trim().empty();
    std::string marked = (before + Probe::Marker + (endsLine ? ";" : "") + after).str();
    run(marked);
    if (probe->setting == Probe::Setting::Unreached && query.analysis().command != command) {
      command = query.analysis().command;
      run(marked);
    }
    if (probe->setting == Probe::Setting::Unreached && !(token && token->isInDirective))
      run(withPlainStatement(word));
  }

  std::optional<Analysis> analysis;
  std::optional<Probe> probe;
};

json::Value makeItem(const Query &query, StringRef label, ItemKind kind, size_t begin) {
  return json::Object{
      {"label", jsonText(label)},
      {"kind", int(kind)},
      {"textEdit", json::Object{{"range", query.range(begin, query.offset)}, {"newText", jsonText(label)}}}};
}

json::Array completeInclude(const Query &query, StringRef typed) {
  Command command = query.workspace.commandsOf(query.document).front();
  std::vector<std::string> folders{llvm::sys::path::parent_path(query.file().path).str()};
  for (const std::string &folder : command.includeDirectories)
    folders.push_back(pathFrom(command.directory, folder));
  size_t nameStart = typed.find_last_of("/\\") + 1;
  std::set<std::pair<std::string, bool>> entries;
  for (const std::string &folder : folders) {
    std::error_code error;
    for (llvm::sys::fs::directory_iterator entry(pathFrom(folder, typed.take_front(nameStart)), error), end;
         entry != end && !error; entry.increment(error))
      entries.emplace(llvm::sys::path::filename(entry->path()), llvm::sys::fs::is_directory(entry->path()));
  }
  json::Array items;
  for (const auto &[name, isFolder] : entries)
    if (!name.starts_with("."))
      items.push_back(makeItem(query, name, isFolder ? ItemKind::Folder : ItemKind::File,
                               query.offset - (typed.size() - nameStart)));
  return items;
}

/// Nothing if the position is not where a directive's name or an include's file goes.
std::optional<json::Array> completeDirective(const Query &query) {
  const Lines &lines = query.file().lines();
  StringRef line = query.file().text().slice(lines.startOf(lines.lineOf(query.offset)), query.offset).ltrim();
  if (!line.consume_front("#"))
    return std::nullopt;
  line = line.ltrim();
  if (llvm::all_of(line, isWordByte)) {
    json::Array items;
    for (StringRef name : {"define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include",
                           "line", "pragma", "undef"})
      items.push_back(makeItem(query, name, ItemKind::Keyword, query.offset - line.size()));
    return items;
  }
  if (!line.consume_front("include"))
    return std::nullopt;
  line = line.ltrim();
  bool isInName =
      (line.consume_front("\"") || line.consume_front("<")) && line.find_first_of("\">") == StringRef::npos;
  return isInName ? completeInclude(query, line) : json::Array();
}

bool isInCommentOrLiteral(const Query &query) {
  const RawToken *token = tokenEndingAtOrOver(query.file(), query.offset);
  if (!token || token->isWord() || token->kind == RawToken::Kind::Punctuator)
    return false;
  return !token->text.ends_with("*/") || query.file().offsetOf(*token) + token->text.size() != query.offset;
}

/// The call whose parentheses the position is in.
struct OpenCall {
  Site callee;
  size_t argument = 0;
};

std::optional<OpenCall> findOpenCall(const Query &query) {
  std::vector<RawToken> all = tokensBefore(query.file(), query.offset);
  size_t commas = 0;
  for (llvm::ArrayRef<RawToken> tokens = all; !tokens.empty() && !tokens.back().endsStatement();) {
    const RawToken &last = tokens.back();
    commas = last.is("[") ? 0 : commas + last.is(",");
    if (!last.is("(")) {
      last.is("]") ? dropGroup(tokens, "[", "]") : dropGroup(tokens, "(", ")");
      continue;
    }
    llvm::ArrayRef<RawToken> name = tokens = tokens.drop_back();
    bool mayBeCall = !name.empty() && (!name.back().is(">") || dropGroup(name, "<", ">"));
    if (mayBeCall && !name.empty() && name.back().isWord() &&
        !llvm::is_contained({"if", "for", "while", "switch", "return", "else"}, name.back().text)) {
      size_t begin = query.file().offsetOf(name.back());
      return OpenCall{{query.document.file, begin, begin + name.back().text.size()}, commas};
    }
    commas = 0;
  }
  return std::nullopt;
}

json::Value signatureOf(const index::CallForm &form, StringRef documentation, const ClientAbilities &client) {
  StringRef text = form.text;
  json::Array parameters;
  for (auto [begin, end] : form.parameters)
    parameters.push_back(json::Object{
        {"label", client.parameterOffsets ? json::Value{int64_t(utf16Length(text.take_front(begin))),
                                                        int64_t(utf16Length(text.take_front(end)))}
                                          : jsonText(text.slice(begin, end))}});
  json::Object signature{{"label", jsonText(text)}, {"parameters", std::move(parameters)}};
  if (!documentation.empty())
    signature["documentation"] = jsonText(documentation);
  return signature;
}

} // namespace

Answer complete(const Query &query) {
  auto list = [](json::Array items) {
    return json::Object{{"isIncomplete", false}, {"items", std::move(items)}};
  };
  if (std::optional<json::Array> items = completeDirective(query))
    return list(std::move(*items));
  // These characters ask for completion of a file's name alone.
  const json::Value *trigger = findJson(query.params, "context.triggerCharacter");
  if (isInCommentOrLiteral(query) ||
      (trigger && llvm::is_contained({"\"", "/", "#"}, trigger->getAsString().value_or(""))))
    return list({});
  Site word = query.word();
  Offer offer(query, word, query.file().text().slice(word.begin, query.offset), false);
  // `:` and `[` are also in expressions, where a list that nobody asked for would be in the way. The members
  // of what is not known are not the names of the file scope either.
  Probe::Setting setting = offer.probe->setting;
  bool followsDot = query.file().text().take_front(word.begin).ends_with(".");
  if ((trigger || followsDot) && (setting == Probe::Setting::Name || setting == Probe::Setting::Unreached))
    return list({});

  std::vector<index::Symbol> &symbols = offer.probe->symbols;
  llvm::sort(symbols, [](const index::Symbol &a, const index::Symbol &b) { return a.name < b.name; });
  json::Array items;
  for (const index::Symbol &symbol : symbols) {
    json::Object item{{"label", jsonText(symbol.name)},
                      {"kind", int(itemKindOf(symbol.kind))},
                      {"sortText", jsonText(rankOf(symbol) + symbol.name.str())}};
    std::string detail = index::declarationOf(symbol, offer.analysis->source());
    if (StringRef first = StringRef(detail).split('\n').first.rtrim(" {\\\r"); first != symbol.name)
      item["detail"] = jsonText(first);
    items.push_back(std::move(item));
  }
  return list(std::move(items));
}

Answer signatureHelp(const Query &query) {
  std::optional<OpenCall> call = findOpenCall(query);
  if (!call)
    return nullptr;
  const Site &callee = call->callee;
  Offer offer(query, callee, query.file().text().slice(callee.begin, callee.end), true);
  const lex::Source &source = offer.analysis->source();
  std::vector<index::CallForm> forms;
  for (const index::Symbol &symbol : offer.probe->symbols)
    llvm::append_range(forms, index::callFormsOf(symbol, source));
  if (forms.empty())
    return nullptr;

  auto hasRoom = [&](const index::CallForm &form) {
    return form.isVariadic || call->argument < form.parameters.size();
  };
  auto active = llvm::find_if(forms, hasRoom);
  // If the call is whole, the compiler has chosen.
  Analysis &whole = query.analysis();
  for (const index::Occurrence &use : whole.occurrencesAt(query.file(), callee.begin).take_front()) {
    std::string chosen = use.role == index::Role::Use && !use.symbol.isBuiltIn()
                             ? index::declarationOf(use.symbol, whole.source())
                             : "";
    auto same = llvm::find_if(
        forms, [&](const index::CallForm &form) { return form.text == chosen && hasRoom(form); });
    active = same == forms.end() ? active : same;
  }
  active = active == forms.end() ? forms.begin() : active;
  json::Array signatures;
  for (const index::CallForm &form : forms)
    signatures.push_back(signatureOf(
        form,
        form.decl ? index::commentOn(index::Symbol::of(form.decl->name, *form.decl), source) : form.remark,
        query.client));
  size_t argument =
      active->isVariadic ? std::min(call->argument, active->parameters.size() - 1) : call->argument;
  return json::Object{{"signatures", std::move(signatures)},
                      {"activeSignature", int64_t(active - forms.begin())},
                      {"activeParameter", int64_t(argument)}};
}

} // namespace hlslc::lsp
