// The open files, and the text between their directives.
#include "frontend/lex/preprocess/preprocessor.h"

#include "frontend/lex/attribute_list.h"
#include "frontend/lex/limits.h"
#include "frontend/lex/predefined_macros.h"
#include "frontend/lex/preprocessing_record.h"
#include "frontend/lex/warning_table.h"

#include <llvm/Support/Path.h>

#include <fmt/core.h>

namespace hlslc::lex {
namespace {

// What reading counts as on the meter, for the time that it takes.
constexpr uint64_t BytesOfAnInclude = 4096;
constexpr uint64_t BytesPerSourceByte = 2;

/// A small unit's tokens keep its heap compact. A larger unit gets room for many at once, as growing would
/// copy.
constexpr size_t SmallUnitBytes = 16 << 10;
constexpr size_t LargeUnitTokens = 1 << 16;

constexpr llvm::StringLiteral BuiltinNames[] = {"",
                                                "__LINE__",
                                                "__FILE__",
                                                "__FILE_NAME__",
                                                "__BASE_FILE__",
                                                "__INCLUDE_LEVEL__",
                                                "__COUNTER__",
                                                "__is_identifier",
                                                "__has_cpp_attribute",
                                                "__has_warning",
                                                "__has_include",
                                                "__has_include_next",
                                                "_Pragma"};

bool isVulkanAttribute(llvm::StringRef name) {
#define HLSLC_SPELLING(enumerator, spelling, ...) spelling,
  static constexpr llvm::StringLiteral Spellings[] = {HLSLC_ATTRIBUTES(HLSLC_SPELLING)};
#undef HLSLC_SPELLING
  return name.starts_with("vk::") && llvm::is_contained(Spellings, name);
}

bool isWarningFlag(llvm::StringRef quoted) {
  return quoted.consume_front("\"-W") && quoted.consume_back("\"") && isWarningName(quoted);
}

} // namespace

Preprocessor::Preprocessor(const SourceOptions &options, TokenStore &store, Diagnostics &diagnostics)
    : diagnostics(diagnostics), meter(*options.meter),
      maker{store.words, llvm::StringSaver(store.arena), diagnostics},
      expander(*this, maker, store.map, options), options(options), store(store),
      files(options.files ? *options.files : disk) {}

void Preprocessor::defineBuiltins() {
  for (size_t index = 1; index < store.builtins.size(); ++index)
    store.builtins[index].builtin = Macro::Builtin(index);
  for (size_t index = 1; index < std::size(BuiltinNames); ++index)
    bindMacro(store.words.get(BuiltinNames[index]), &store.builtins[index]);
  for (const ConstantMacro &constant : constantMacros())
    bindMacro(store.words.get(constant.name), &store.builtins[size_t(Macro::Builtin::Constant)]);
  std::vector<std::string> texts = predefinedMacros(options.language);
  const size_t own = texts.size();
  llvm::append_range(texts, llvm::map_range(options.defines, definitionOf));
  for (size_t index = 0; index < texts.size(); ++index) {
    // The note gives the line after its own the number of the `-D`.
    const std::string bytes = "\n" + texts[index];
    Text &text = options.cache ? store.map.intern(bytes, Digest().then(bytes))
                               : store.map.borrow(maker.saver.save(bytes));
    Reading *reading = store.map.read(text, index < own ? "<built-in>" : "<command line>", {});
    if (reading && index >= own)
      reading->notes.push_back({0, static_cast<unsigned>(index - own + 1), reading->path});
    enter(reading, nullptr, {});
    readOpenFiles();
  }
}

void Preprocessor::run(llvm::StringRef name, const File &file) {
  tokens.reserve(std::min(file.text().size(), SmallUnitBytes) / 3);
  defineBuiltins();
  Reading *main = addFile(name, file, {});
  enter(main, &file, {});
  readOpenFiles();
  if (diagnostics.stopped()) {
    tokens.clear();
    runs.clear();
    playedCount = 0;
  }
  // The end is shown on the last line, and not after it.
  const llvm::StringRef text = file.text();
  tokens.push_back(
      {.loc = main ? main->start.offset(text.size() - (text.ends_with("\r\n") ? 2 : !text.empty())) : Loc()});
  placeRuns();
}

void Preprocessor::readOpenFiles() {
  while (!open.empty() && !diagnostics.stopped()) {
    readStretch();
    if (const Token next = lexer().next(); next.is(Tok::Hash))
      obeyDirective(next, true);
    else
      leave();
  }
  open.clear();
}

/// Up to the end of the file, or up to a directive that ends a stretch.
void Preprocessor::readText() {
  if (!maker.known &&
      (open.back().reading->text->bytes.size() > SmallUnitBytes || tokens.size() > SmallUnitBytes / 8)) {
    // Most of a unit's tokens are played back, if there is a cache.
    if (!options.cache)
      tokens.reserve(LargeUnitTokens);
    maker.known = std::make_unique<KnownPieces>();
  }
  while (!diagnostics.stopped()) {
    const size_t before = tokens.size();
    Token token = lexer().readPlain(tokens, before + meter.bytesLeft() / Meter::StepBytes);
    const llvm::MutableArrayRef<Token> plain = llvm::MutableArrayRef(tokens).drop_front(before);
    const bool isDirective = token.is(Tok::Hash) && token.startsLine;
    if (!meter.spendSteps(plain.size() + 1))
      diagnostics.fatal(token.loc, Meter::tooLarge("reading this source"));
    if (packMatrix != PackMatrix::Unset || recording)
      for (Token &each : plain) {
        each.packMatrix = packMatrix;
        if (each.isWord())
          macroOf(wordOf(each));
      }
    if (Progress &progress = open.back().progress;
        progress.conditionals.empty() && (!plain.empty() || (!isDirective && !token.is(Tok::Eof))))
      progress.guard = Progress::Guard::None;
    expander.passOnSpacing(plain.empty() ? token : plain.front());
    if (token.is(Tok::Eof) || (isDirective && !obeyDirective(token, false)))
      return;
    if (!isDirective) {
      do
        emit(token);
      while (expander.takePending(token));
    }
  }
}

void Preprocessor::emit(Token token) {
  if (token.isWord() && expander.expand(token))
    return;
  const Macro *macro = token.isWord() ? wordOf(token).macro : nullptr;
  if (macro && macro->builtin == Macro::Builtin::Pragma)
    return obeyPragmaOperator(token);
  if (macro && macro->asksForInclude())
    return diagnostics.error(token.loc,
                             "'" + token.text() + "' has a value only in the condition of an #if or #elif");
  token.packMatrix = packMatrix;
  tokens.push_back(token);
}

Token Preprocessor::nextInFile() {
  for (;;) {
    const Token token = lexer().next();
    if (!token.is(Tok::Hash) || !token.startsLine)
      return token;
    obeyDirective(token, true, true);
  }
}

void Preprocessor::replaceBuiltin(Macro::Builtin builtin, Token &name) {
  auto number = [&](size_t value) { name = expander.make(Tok::Number, std::to_string(value), name); };
  auto string = [&](llvm::StringRef text) { name = expander.make(Tok::String, encodeString(text), name); };
  auto position = [&] { return store.map.positionOf(store.map.endOfUseOf(name.loc)); };
  if (builtin != Macro::Builtin::Constant)
    spoilRecording();
  switch (builtin) {
  case Macro::Builtin::Line: return number(position().line);
  case Macro::Builtin::File: return string(position().file);
  case Macro::Builtin::FileName: return string(llvm::sys::path::filename(position().file));
  case Macro::Builtin::BaseFile: return string(included.empty() ? "" : included.front().path);
  case Macro::Builtin::IncludeLevel: return number(std::max<size_t>(open.size(), 1) - 1);
  case Macro::Builtin::Counter: return number(counter++);
  case Macro::Builtin::IsIdentifier: return number(readIsIdentifier(name));
  case Macro::Builtin::HasCppAttribute: return number(isVulkanAttribute(readOperand(name)));
  case Macro::Builtin::HasWarning: return number(isWarningFlag(readOperand(name)));
  case Macro::Builtin::Constant: {
    const llvm::StringRef value = llvm::find_if(constantMacros(), [&](const ConstantMacro &constant) {
                                    return constant.name == name.text();
                                  })->value;
    name = expander.make(value.starts_with('"') ? Tok::String : Tok::Number, value, name);
    return;
  }
  // These have their operands read where they may stand.
  case Macro::Builtin::None:
  case Macro::Builtin::HasInclude:
  case Macro::Builtin::HasIncludeNext:
  case Macro::Builtin::Pragma: return;
  }
}

/// Its tokens, with nothing between them.
std::string Preprocessor::readOperand(const Token &name) {
  std::string operand;
  if (expander.isAtParenthesis()) {
    expander.nextUnexpanded();
    for (Token token; !(token = expander.nextUnexpanded()).is(Tok::Eof); operand += token.text())
      if (token.is(Tok::RParen))
        return operand;
  }
  diagnostics.error(name.loc, "'" + name.text() + "' needs its operand in parentheses");
  return "";
}

bool Preprocessor::readIsIdentifier(const Token &name) {
  if (expander.isAtParenthesis()) {
    expander.nextUnexpanded();
    if (const Token operand = expander.nextUnexpanded();
        !operand.isAny(Tok::RParen, Tok::Eof) && expander.nextUnexpanded().is(Tok::RParen))
      return operand.is(Tok::Identifier);
  }
  diagnostics.error(name.loc, "expected __is_identifier(WORD)");
  return false;
}

std::vector<Token> Preprocessor::expandBody(const Macro &macro) {
  // The body is read where it is defined, so messages point into the definition.
  const Expander::Enclosure enclosure(expander, macro.body, macro.last);
  std::vector<Token> result;
  do
    result.push_back(expander.next());
  while (!result.back().is(Tok::Eof));
  return result;
}

Reading *Preprocessor::addFile(llvm::StringRef path, const File &file, Loc includedAt) {
  KnownFile &entry = known[&file];
  if (!entry.text) {
    entry.path = maker.saver.save(path);
    entry.text =
        options.cache ? &store.map.intern(file.text(), file.digest()) : &store.map.borrow(file.text());
    included.push_back({path.str(), file.text(), static_cast<unsigned>(open.size()),
                        path.starts_with(StandardHeaders::Folder)});
  }
  Reading *reading = store.map.read(*entry.text, entry.path, includedAt);
  if (reading)
    reading->isFile = true;
  if (!entry.first)
    entry.first = reading;
  if (options.cache && reading)
    digest = digest.then(entry.path)
                 .then(Digest{includedAt.valid() ? store.map.useOf(includedAt).offset : 0})
                 .then(entry.text->digest);
  return reading;
}

const Reading *Preprocessor::firstReadingOf(llvm::StringRef path) const {
  const auto found = llvm::find_if(known, [&](const auto &entry) { return entry.second.path == path; });
  return found == known.end() ? nullptr : found->second.first;
}

void Preprocessor::enter(Reading *reading, const File *file, Loc loc, size_t nextDirectory) {
  if (open.size() >= MaxIncludeDepth)
    return diagnostics.fatal(loc,
                             fmt::format("#include is nested deeper than the limit of {}", MaxIncludeDepth));
  if (!reading || !meter.spend(BytesOfAnInclude + reading->text->bytes.size() * BytesPerSourceByte))
    return diagnostics.fatal(loc, Meter::tooLarge("including files"));
  if (options.record)
    options.record->enteredFiles.push_back(reading->start);
  open.push_back({Lexer(maker, reading->text->bytes, reading->start), reading, file, nextDirectory});
}

void Preprocessor::leave() {
  const OpenFile &last = open.back();
  for (const Conditional &conditional : last.progress.conditionals)
    diagnostics.error(conditional.loc, "this conditional has no #endif in its file");
  if (last.file && last.progress.guard == Progress::Guard::Closed)
    known[last.file].guard = last.progress.guardMacro;
  open.pop_back();
}

FoundInclude Preprocessor::search(const HeaderName &name) {
  if (name.isNext && open.size() > 1)
    return findNextInclude(files, standardHeaders, name.text, *open.back().file, options.includeDirectories,
                           open.back().nextDirectory);
  llvm::SmallVector<llvm::StringRef> includers;
  for (const OpenFile &each : open)
    includers.push_back(each.reading->path);
  return findInclude(files, standardHeaders, name.text, name.isAngled, includers, options.includeDirectories);
}

bool Preprocessor::canInclude(const HeaderName &name) {
  spoilRecording();
  return search(name).file != nullptr;
}

void Preprocessor::include(const HeaderName &name) {
  const FoundInclude found = search(name);
  auto refuse = [&](const llvm::Twine &message) {
    options.record ? diagnostics.error(name.loc, message) : diagnostics.fatal(name.loc, message);
  };
  if (!found.file)
    return refuse("included file '" + name.text +
                  "' is not found; check its name, or give its folder with -I");
  if (!found.rival.empty())
    return refuse("no file is named exactly '" + name.text + "', and both '" + found.path + "' and '" +
                  found.rival + "' differ from it only in letter case");
  if (!found.file->problem().empty())
    return refuse("cannot read '" + found.path + "': " + found.file->problem());

  if (options.record)
    options.record->inclusions.push_back({name.loc, found.path});
  const FilePlace use = store.map.useOf(name.loc);
  const Loc includedAt = use.reading->start.offset(use.offset);
  if (const KnownFile entry = known.lookup(found.file);
      !entry.isReadOnce && !(entry.guard && entry.guard->macro))
    enter(addFile(found.path, *found.file, includedAt), found.file, includedAt, found.nextDirectory);
}

} // namespace hlslc::lex
