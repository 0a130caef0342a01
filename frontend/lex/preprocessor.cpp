#include "frontend/lex/preprocessor.h"

#include "frontend/lex/infinity.h"
#include "frontend/lex/limits.h"
#include "frontend/lex/predefined_macros.h"
#include "frontend/lex/preprocessing_record.h"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/MacroArgs.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <fmt/core.h>

namespace hlslc::lex {

namespace tok = clang::tok;

namespace {

// What preprocessing counts as on the meter, for the time that it takes.
constexpr uint64_t BytesOfAnInclude = 4096;
constexpr uint64_t BytesPerSourceByte = 2;
constexpr uint64_t StepsPerMacroToken = 2;

// The Windows build has Clang 19, which shares the options that later ones borrow.
#if LLVM_VERSION_MAJOR == 19
using TargetBuiltins = llvm::ArrayRef<clang::Builtin::Info>;
clang::DiagnosticOptions *lend(clang::DiagnosticOptions &options) { return new auto(options); }
template <typename Options>
std::shared_ptr<Options> lend(Options &options) {
  return {std::shared_ptr<void>(), &options};
}
#else
using TargetBuiltins = llvm::SmallVector<clang::Builtin::InfosShard>;
auto &lend(auto &options) { return options; }
#endif

/// The preprocessor asks a target only for the width of integers. Clang's own would link every architecture.
class BareTarget final : public clang::TargetInfo {
public:
  BareTarget() : TargetInfo(llvm::Triple()) {}
  void getTargetDefines(const clang::LangOptions &, clang::MacroBuilder &) const override {}
  TargetBuiltins getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char *&, ConstraintInfo &) const override { return false; }
  std::string_view getClobbers() const override { return ""; }
  llvm::ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }
};

class DiagnosticForwarder final : public clang::DiagnosticConsumer {
public:
  explicit DiagnosticForwarder(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
    using Level = clang::DiagnosticsEngine::Level;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    Loc loc = fromClang(info.getLocation());
    if (level == Level::Note) {
      if (forwardedLast)
        diagnostics.note(loc, message);
      return;
    }
    llvm::StringRef group = info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(info.getID());
    forwardedLast = level > Level::Warning || isKnownToDxc(group);
    if (level == Level::Fatal)
      diagnostics.fatal(loc, message);
    else if (level == Level::Error)
      diagnostics.error(loc, message);
    else if (info.getID() == clang::diag::ext_multi_line_line_comment)
      diagnostics.warning(
          {.name = group, .isOurOwn = true}, loc,
          "this backslash makes the next line part of the comment; remove it if that line is code");
    else if (forwardedLast)
      diagnostics.warning({group}, loc, message);
  }

private:
  /// Newer warnings are left out, so that a build that passes DXC's -WX passes ours.
  static bool isKnownToDxc(llvm::StringRef group) {
    return llvm::is_contained({"macro-redefined", "extra-tokens", "#warnings", "invalid-pp-token", "comment",
                               "backslash-newline-escape", "unicode-whitespace"},
                              group);
  }

  Diagnostics &diagnostics;
  bool forwardedLast = false;
};

clang::LangOptions languageForLexing() {
  clang::LangOptions language;
  language.HLSL = true;
  language.CPlusPlus = true;
  language.Bool = true;
  language.LineComment = true;
  return language;
}

bool isWord(const clang::Token &token, llvm::StringRef word) {
  return token.getIdentifierInfo() && token.getIdentifierInfo()->getName() == word;
}

} // namespace

class Preprocessor::Callbacks final : public clang::PPCallbacks {
public:
  explicit Callbacks(Preprocessor &owner) : owner(owner) {}

  /// Clang then skips the directive, after telling InclusionDirective about it.
  bool FileNotFound(llvm::StringRef) override { return true; }

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool angled,
                          clang::CharSourceRange nameRange, clang::OptionalFileEntryRef known,
                          llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    // Clang does find a file that was entered before and lies beside its includer.
    if (!known)
      owner.include(name, angled, nameRange.getBegin());
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      owner.enteredFile(file, owner.sourceManager.getIncludeLoc(file));
    else
      owner.includers.pop_back();
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange range, const clang::MacroArgs *arguments) override {
    clang::MacroInfo &macro = *definition.getMacroInfo();
    if (name.getIdentifierInfo() == owner.hasInclude && macro.isObjectLike() && macro.tokens_empty())
      owner.evaluateHasInclude(name.getLocation());
    else
      owner.macroExpands(name, macro, range.getEnd(), const_cast<clang::MacroArgs *>(arguments));
  }

  void PragmaDirective(clang::SourceLocation loc, clang::PragmaIntroducerKind) override { owner.pragma(loc); }

private:
  Preprocessor &owner;
};

Preprocessor::Preprocessor(const SourceOptions &options, Diagnostics &diagnostics)
    : options(options), diagnostics(diagnostics), meter(*options.meter),
      files(options.files ? *options.files : disk),
      engine(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), lend(diagnosticOptions),
             new DiagnosticForwarder(diagnostics)),
      fileManager({}, llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()),
      sourceManager(engine, fileManager), language(languageForLexing()),
      target(std::make_unique<BareTarget>()),
      headerSearch(lend(searchOptions), sourceManager, engine, language, target.get()),
      preprocessor(lend(preprocessorOptions), engine, language, sourceManager, headerSearch, moduleLoader) {
  // Output must not depend on the time.
  preprocessorOptions.SourceDateEpoch = 0;
  preprocessor.Initialize(*target);
  engine.setSeverity(clang::diag::ext_multi_line_line_comment, clang::diag::Severity::Warning, {});
  preprocessor.setPragmasEnabled(false);
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
  if (options.record)
    preprocessor.addPPCallbacks(makeRecorder(*options.record, sourceManager));
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([this](const clang::Token &token) {
    if (preprocessor.isParsingIfOrElifDirective())
      watchCondition(const_cast<clang::Token &>(token));
  });
  if (options.expandsPastedArguments)
    legacyPasting.emplace(preprocessor);
  hasInclude = preprocessor.getIdentifierInfo("__has_include");
  // These ask about Clang's own target, and there is none.
  for (const char *name :
       {"__is_target_arch", "__is_target_vendor", "__is_target_os", "__is_target_environment",
        "__is_target_variant_os", "__is_target_variant_environment", "__has_embed"})
    preprocessor.getIdentifierInfo(name)->setHasMacroDefinition(false);
}

Preprocessor::~Preprocessor() = default;

clang::FileEntryRef Preprocessor::entryFor(llvm::StringRef path, const File &file) {
  clang::OptionalFileEntryRef &entry = entries[&file];
  if (!entry) {
    entry = fileManager.getVirtualFileRef(path, file.text().size(), 0);
    llvm::StringRef text = file.text();
    // The standard library's search is much the faster here, since it looks for the rare `#` first.
    if (std::string_view(text).find(InfinityInHlsl.drop_front()) == std::string_view::npos)
      sourceManager.overrideFileContents(*entry, llvm::MemoryBufferRef(text, entry->getName()));
    else
      sourceManager.overrideFileContents(*entry,
                                         llvm::MemoryBuffer::getMemBufferCopy(hideInfinities(text), path));
    included.push_back({path.str(), file.text(), static_cast<unsigned>(includers.size()),
                        path.starts_with(StandardHeaders::Folder)});
  }
  return *entry;
}

clang::FileID Preprocessor::addFile(llvm::StringRef name, const File &file,
                                    clang::SourceLocation includedAt) {
  return sourceManager.createFileID(entryFor(name, file), includedAt, clang::SrcMgr::C_User);
}

void Preprocessor::enterMainFile(llvm::StringRef name, const File &file) {
  sourceManager.setMainFileID(addFile(name, file));
  preprocessor.setPredefines(hideInfinities(predefinedMacros(options)));
  preprocessor.EnterMainSourceFile();
}

void Preprocessor::include(llvm::StringRef name, bool angled, clang::SourceLocation loc) {
  if (diagnostics.stopped())
    return;
  FoundInclude found =
      findInclude(files, standardHeaders, name, angled, includers, options.includeDirectories);
  auto refuse = [&](const llvm::Twine &message) {
    options.record ? diagnostics.error(fromClang(loc), message) : diagnostics.fatal(fromClang(loc), message);
  };
  if (!found.file)
    return refuse("included file '" + name + "' is not found; check its name, or give its folder with -I");
  if (!found.rival.empty())
    return refuse("no file is named exactly '" + name + "', and both '" + found.path + "' and '" +
                  found.rival + "' differ from it only in letter case");
  if (!found.file->problem().empty())
    return refuse("cannot read '" + found.path + "': " + found.file->problem());

  if (options.record)
    options.record->inclusions.push_back({fromClang(loc), found.path});
  bool isFirstTime = false;
  if (headerSearch.ShouldEnterIncludeFile(preprocessor, entryFor(found.path, *found.file), /*isImport=*/false,
                                          /*ModulesEnabled=*/false, nullptr, isFirstTime)) {
    clang::FileID file = addFile(found.path, *found.file, sourceManager.getExpansionLoc(loc));
    preprocessor.EnterSourceFile(file, nullptr, loc, isFirstTime);
  }
}

void Preprocessor::enteredFile(clang::FileID file, clang::SourceLocation includedAt) {
  clang::OptionalFileEntryRef entry = sourceManager.getFileEntryRefForID(file);
  includers.push_back(entry ? entry->getName() : "");

  Loc loc = fromClang(includedAt);
  if (includers.size() > MaxIncludeDepth)
    diagnostics.fatal(loc, fmt::format("#include is nested deeper than the limit of {}", MaxIncludeDepth));
  else if (!meter.spend(BytesOfAnInclude + (entry ? entry->getSize() * BytesPerSourceByte : 0)))
    diagnostics.fatal(loc, Meter::tooLarge("including files"));
  if (diagnostics.stopped() && entry) {
    auto *lexer = static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
    lexer->seek(lexer->getBuffer().size(), /*IsAtStartOfLine=*/true);
  }
}

/// Reads the operand of `__has_include`, a macro that expands to nothing, and puts the answer in its place.
void Preprocessor::evaluateHasInclude(clang::SourceLocation loc) {
  auto replaceWith = [&](const clang::Token &token) {
    auto tokens = std::make_unique<clang::Token[]>(1);
    tokens[0] = token;
    preprocessor.EnterTokenStream(std::move(tokens), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  };
  auto refuse = [&](const clang::Token &unexpected) {
    diagnostics.error(fromClang(loc), "expected __has_include(\"FILE\") or __has_include(<FILE>)");
    replaceWith(unexpected);
  };
  if (!preprocessor.isParsingIfOrElifDirective())
    return diagnostics.error(fromClang(loc),
                             "'__has_include' has a value only in the condition of an #if or #elif");

  clang::Token token;
  preprocessor.LexUnexpandedToken(token);
  if (token.isNot(tok::l_paren) || preprocessor.LexHeaderName(token) || token.isNot(tok::header_name))
    return refuse(token);
  std::string name = preprocessor.getSpelling(token);
  preprocessor.LexUnexpandedToken(token);
  if (token.isNot(tok::r_paren))
    return refuse(token);

  FoundInclude found = findInclude(files, standardHeaders, llvm::StringRef(name).drop_front().drop_back(),
                                   name.front() == '<', includers, options.includeDirectories);
  token.startToken();
  token.setKind(tok::numeric_constant);
  preprocessor.CreateString(found.file ? "1" : "0", token, loc, loc);
  replaceWith(token);
}

/// The tokens that the arguments add to an expansion. It expands them as Clang is about to, which keeps the
/// result.
uint64_t Preprocessor::substitutedSize(const clang::MacroInfo &macro, clang::MacroArgs &arguments) {
  constexpr unsigned BytesPerToken = 8;
  uint64_t size = 0;
  llvm::ArrayRef<clang::Token> body = macro.tokens();
  for (size_t i = 0; i < body.size() && !diagnostics.stopped(); ++i) {
    int parameter = body[i].getIdentifierInfo() ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
    if (parameter < 0)
      continue;
    const clang::Token *argument = arguments.getUnexpArgument(parameter);
    uint64_t bytes = 0;
    for (const clang::Token *token = argument; token->isNot(tok::eof); ++token) {
      size += 1 + token->getLength() / BytesPerToken;
      bytes += token->getLength();
    }
    // Clang takes quadratic time to escape it.
    if (i != 0 && body[i - 1].is(tok::hash) && bytes > MaxLiteralBytes)
      diagnostics.fatal(
          fromClang(sourceManager.getExpansionLoc(argument->getLocation())),
          fmt::format("'#' makes a literal longer than the limit of {} bytes", MaxLiteralBytes));
    bool isOperand = (i != 0 && body[i - 1].isOneOf(tok::hash, tok::hashhash)) ||
                     (i + 1 != body.size() && body[i + 1].is(tok::hashhash));
    if (!meter.spendSteps(std::exchange(size, 0) * StepsPerMacroToken))
      break;
    if (!isOperand && arguments.ArgNeedsPreexpansion(argument, preprocessor))
      size = arguments.getPreExpArgument(parameter, preprocessor).size();
  }
  return size;
}

void Preprocessor::macroExpands(const clang::Token &name, clang::MacroInfo &macro, clang::SourceLocation end,
                                clang::MacroArgs *arguments) {
  clang::SourceLocation loc = name.getLocation();
  Meter::Level level(meter);
  if (level.isTooDeep())
    diagnostics.fatal(fromClang(loc), Meter::tooDeep("macro calls"));
  uint64_t size = 1 + macro.getNumTokens() + (arguments ? substitutedSize(macro, *arguments) : 0);
  if (legacyPasting && !diagnostics.stopped() && !meter.isSpent())
    size += legacyPasting->macroExpands(name, macro, end, arguments);
  if (!meter.spendSteps(size * StepsPerMacroToken) && !diagnostics.stopped())
    diagnostics.fatal(fromClang(sourceManager.getExpansionLoc(loc)), Meter::tooLarge("expanding macros"));

  // Clang cannot be interrupted inside an expansion, but a body of plain semicolons expands no further.
  if (diagnostics.stopped()) {
    for (const clang::Token &token : macro.tokens()) {
      const_cast<clang::Token &>(token).setKind(tok::semi);
      const_cast<clang::Token &>(token).setIdentifierInfo(nullptr);
    }
  }
}

void Preprocessor::watchCondition(clang::Token &token) {
  if (token.is(tok::eod)) {
    conditionTokens = 0;
  } else if (++conditionTokens > MaxConditionTokens && token.isNot(tok::eof)) {
    if (!diagnostics.stopped())
      diagnostics.fatal(
          fromClang(sourceManager.getExpansionLoc(token.getLocation())),
          fmt::format("the condition is longer than the limit of {} tokens", MaxConditionTokens));
    // No expression has a semicolon, so Clang gives up on this one.
    token.setKind(tok::semi);
    token.setIdentifierInfo(nullptr);
  }
}

void Preprocessor::pragma(clang::SourceLocation loc) {
  llvm::SmallVector<clang::Token> line;
  clang::Token token;
  preprocessor.LexUnexpandedToken(token);
  bool expandsMacros = isWord(token, "pack_matrix") || isWord(token, "message");
  for (; !token.isOneOf(tok::eod, tok::eof);
       expandsMacros ? preprocessor.Lex(token) : preprocessor.LexUnexpandedToken(token))
    line.push_back(token);
  if (line.empty())
    return;

  if (isWord(line[0], "once")) {
    if (clang::OptionalFileEntryRef file = preprocessor.getCurrentFileLexer()->getFileEntry())
      headerSearch.MarkFileIncludeOnce(*file);
    return;
  }
  if (onPragma)
    onPragma(loc, line);
  if (isWord(line[0], "pack_matrix"))
    pragmaPackMatrix(line);
  else if (isWord(line[0], "message"))
    pragmaMessage(fromClang(loc), line);
  else if ((isWord(line[0], "dxc") || isWord(line[0], "clang")) && line.size() > 1 &&
           isWord(line[1], "diagnostic"))
    pragmaDiagnostic(fromClang(loc), llvm::ArrayRef(line).drop_front(2));
}

void Preprocessor::pragmaPackMatrix(llvm::ArrayRef<clang::Token> line) {
  if (line.size() < 4 || line[1].isNot(tok::l_paren) || line[3].isNot(tok::r_paren) ||
      !(isWord(line[2], "row_major") || isWord(line[2], "column_major")))
    diagnostics.error(fromClang(line[0].getLocation()),
                      "expected pack_matrix(row_major) or pack_matrix(column_major)");
  else if (line.size() > 4)
    diagnostics.warning({"ignored-pragmas"}, fromClang(line[4].getLocation()),
                        "pack_matrix(...) must end its line, so this one is ignored");
  else
    orientation = isWord(line[2], "row_major") ? PackMatrix::RowMajor : PackMatrix::ColumnMajor;
}

void Preprocessor::pragmaMessage(Loc loc, llvm::ArrayRef<clang::Token> line) {
  std::string message;
  for (const clang::Token &token : line)
    if (token.is(tok::string_literal))
      message += llvm::StringRef(preprocessor.getSpelling(token)).drop_front().drop_back();
  diagnostics.remark(loc, message);
}

void Preprocessor::pragmaDiagnostic(Loc loc, llvm::ArrayRef<clang::Token> line) {
  if (line.size() == 1 && isWord(line[0], "push"))
    return diagnostics.pragmaPush();
  if (line.size() == 1 && isWord(line[0], "pop"))
    return diagnostics.pragmaPop(loc);

  std::string flag =
      line.size() == 2 && line[1].is(tok::string_literal) ? preprocessor.getSpelling(line[1]) : "";
  llvm::StringRef name = flag;
  if (name.consume_front("\"-W") && name.consume_back("\"")) {
    if (isWord(line[0], "ignored"))
      return diagnostics.pragmaSet(loc, name, Severity::Ignored);
    if (isWord(line[0], "warning"))
      return diagnostics.pragmaSet(loc, name, Severity::Warning);
    if (isWord(line[0], "error") || isWord(line[0], "fatal"))
      return diagnostics.pragmaSet(loc, name, Severity::Error);
  }
  diagnostics.warning(
      {"unknown-pragmas"}, loc,
      "this pragma does nothing; after 'diagnostic', write push, pop, or one of ignored, warning and "
      "error with \"-WNAME\"");
}

} // namespace hlslc::lex
