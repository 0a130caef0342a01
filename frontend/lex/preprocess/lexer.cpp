#include "frontend/lex/preprocess/lexer.h"

#include "frontend/lex/limits.h"
#include "frontend/lex/preprocess/byte_lanes.h"
#include "frontend/lex/preprocess/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace hlslc::lex {
namespace {

std::string withoutEscapes(llvm::StringRef word) {
  std::string plain;
  for (const char *at = word.begin(); at != word.end();) {
    if (*at != '\\') {
      plain += *at++;
      continue;
    }
    const WideCharacter wide = WideCharacter::at(at);
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *end = bytes;
    llvm::ConvertCodePointToUTF8(wide.code, end);
    plain.append(bytes, end);
    at += wide.bytes;
  }
  return plain;
}

/// After a token, these may make it go on.
bool isRare(char c) { return c == '\\' || !llvm::isASCII(c); }

/// Of a token that was all of its piece: whether it is so wherever that piece stands.
bool isWholeAnywhere(const Token &token) {
  return token.is(Tok::Number) ? !llvm::StringRef("eEpP").contains(token.text().back())
                               : token.kind > Tok::Char;
}

} // namespace

void TokenMaker::spell(Token &token, Tok kind, llvm::StringRef spelling, bool isLasting) {
  token.kind = kind;
  if (kind == Tok::Identifier) {
    if (spelling.size() > MaxIdentifierBytes)
      diagnostics.fatal(token.loc,
                        fmt::format("the name is longer than the limit of {} bytes", MaxIdentifierBytes));
    token.ident = spelling.contains('\\') ? &words.get(withoutEscapes(spelling)) : &words.get(spelling);
    token.kind = token.ident->kind;
    token.length = 0;
  } else if (token.isLiteral()) {
    if (spelling.size() > MaxLiteralBytes)
      diagnostics.fatal(token.loc,
                        fmt::format("the literal is longer than the limit of {} bytes", MaxLiteralBytes));
    spelling = spelling.take_front(MaxLiteralBytes);
    token.literal = isLasting ? spelling.data() : saver.save(spelling).data();
    token.length = spelling.size();
  }
}

[[gnu::always_inline]] inline void Lexer::next(Token &token) {
  const char *first = at;
  for (;; ++first) {
    if (*first == ' ' || *first == '\t')
      continue;
    if (!isLineEnd(*first) || isInDirective)
      break;
    startsLine = true;
  }
  bool followsSpace = first != std::exchange(at, first);
  if (*first == '/' && (first[1] == '/' || first[1] == '*')) {
    followsSpace = skipSpace();
    first = at;
  }
  token = {.followsSpace = followsSpace, .startsLine = startsLine, .loc = locOf(first)};
  const char *end = first;
  if (const Tok alone = kindAlone(*first); alone != Tok::Unknown) {
    token.kind = alone;
    ++end;
  } else if (isWordByte(*first) && !isDigit(*first)) {
    uint32_t hash = 0;
    for (; isWordByte(*end); ++end)
      hash = WordTable::addToHash(hash, *end);
    if (isRare(*end) || *end == '"' || *end == '\'' || end - first > MaxIdentifierBytes)
      return nextRare(token, followsSpace);
    token.ident = &maker->words.get({first, static_cast<size_t>(end - first)}, hash);
    token.kind = token.ident->kind;
  } else {
    const Scanned scanned = scanToken(first);
    end = scanned.end;
    token.kind = scanned.kind;
    if (token.is(Tok::Number) && end - first <= MaxLiteralBytes && *end != '#' && end[-1] != '.') {
      token.literal = first;
      token.length = end - first;
    } else if (token.kind <= Tok::Char || token.isWord() || (*end == '.' && *first == '.')) {
      return nextRare(token, followsSpace);
    }
    if (*end == '\\')
      return nextRare(token, followsSpace);
  }
  at = end;
  startsLine = false;
}

void Lexer::nextRare(Token &token, bool followsSpace) {
  llvm::SmallString<64> storage;
  for (;; followsSpace = true) {
    followsSpace |= skipSpace();
    token = {.followsSpace = followsSpace, .startsLine = startsLine, .loc = here()};
    llvm::StringRef spelling;
    const Scanned scanned = scanSplicedToken(at, spelling, storage);
    const bool isLasting = spelling.data() == std::exchange(at, scanned.end);
    if (scanned.kind == Tok::Unknown && !acceptUnknown(spelling, token.loc))
      continue;
    startsLine &= scanned.kind == Tok::Eof;
    return maker->spell(token, scanned.kind, spelling, isLasting);
  }
}

Token Lexer::next() {
  Token token;
  next(token);
  return token;
}

bool Lexer::readOne(llvm::SmallVectorImpl<Token> &tokens) {
  Token &token = tokens.emplace_back();
  next(token);
  return token.isWord() ? wordOf(token).macro == nullptr : !token.isAny(Tok::Eof, Tok::Hash);
}

[[gnu::always_inline]] inline void Lexer::takeKnown(Pieces &pieces, const char *first,
                                                    llvm::SmallVectorImpl<Token> &tokens) {
  KnownPieces &known = *maker->known;
  const Loc firstLoc = locOf(first);
  const size_t count = tokens.size();
  unsigned end = at - first;
  for (; pieces.ends != 0; pieces.dropFirst()) {
    const unsigned begin = pieces.firstStart(), length = pieces.firstEnd() - begin;
    if (length > KnownPieces::MaxBytes)
      break;
    const Token *token = known.find({first + begin, length});
    if (!token)
      break;
    tokens.push_back({.kind = token->kind,
                      .followsSpace = begin != end,
                      .startsLine = bool(pieces.startsLine >> begin & 1),
                      .length = token->length,
                      .loc = firstLoc.offset(begin),
                      .ident = token->ident});
    end = begin + length;
  }
  startsLine &= tokens.size() == count;
  at = first + end;
}

bool Lexer::readPieces(llvm::SmallVectorImpl<Token> &tokens) {
  const char *const first = at;
  Pieces pieces = Pieces::at(first);
  if (pieces.ends == 0)
    return readOne(tokens);
  if (startsLine)
    pieces.startsLine |= uint64_t{1} << pieces.firstStart();
  for (; takeKnown(pieces, first, tokens), pieces.ends != 0; pieces.dropFirst()) {
    const unsigned begin = pieces.firstStart(), end = pieces.firstEnd();
    if (!readOne(tokens))
      return false;
    if (at != first + end)
      break;
    if (const Token &token = tokens.back();
        end - begin <= KnownPieces::MaxBytes && token.loc == locOf(first + begin) &&
        pieces.unusual << (64 - end) >> (64 - end + begin) == 0 && isWholeAnywhere(token))
      maker->known->keep({first + begin, end - begin}, token);
  }
  return true;
}

Token Lexer::readPlain(llvm::SmallVectorImpl<Token> &tokens, size_t limit) {
  auto hasRoom = [&] { return size_t(textEnd - at) >= Pieces::Bytes + KnownPieces::MaxBytes; };
  while ((maker->known && hasRoom() ? readPieces(tokens) : readOne(tokens)) && tokens.size() <= limit) {
  }
  return tokens.pop_back_val();
}

bool Lexer::isAtParenthesis() const {
  if (*at == '(')
    return true;
  Lexer ahead = *this;
  ahead.isSilent = true;
  ahead.skipSpace();
  return *ahead.at == '(';
}

void Lexer::warn(const Warning &warning, const char *place, const llvm::Twine &message) const {
  if (!isSilent)
    maker->diagnostics.warning(warning, locOf(place), message);
}

/// Whether the token stays. One that cannot be anything is dropped, so that its error is the only one.
bool Lexer::acceptUnknown(llvm::StringRef spelling, Loc loc) const {
  if (isSilent)
    return true;
  if (spelling.front() == '"' || (spelling.front() == '\'' && spelling != "''"))
    maker->diagnostics.warning({"invalid-pp-token"}, loc, "this quote is not closed on its line");
  if (llvm::isASCII(spelling.front()) || isInDirective)
    return true;
  if (const WideCharacter wide = WideCharacter::at(spelling.data()); wide.bytes != 0)
    maker->diagnostics.error(
        loc, fmt::format("the character U+{:04X} can stand only in a comment or a string", wide.code));
  else
    maker->diagnostics.error(loc, "this byte is not UTF-8; save the file in that encoding");
  return false;
}

/// Whether there was any.
bool Lexer::skipSpace() {
  for (bool found = false;; found = true) {
    for (const char *joined; *at == '\\' && (joined = skipSplices(at)) != at; at = joined)
      if (isBlank(at[1]))
        warn({"backslash-newline-escape"}, at,
             "space follows this backslash, which joins its line to the next all the same");
    if (isBlank(*at)) {
      ++at;
    } else if (isLineEnd(*at) && !isInDirective) {
      startsLine = true;
      ++at;
    } else if (const char *second = *at == '/' ? skipSplices(at + 1) : ""; *second == '/' || *second == '*') {
      at = *second == '/' ? skipLineComment(second + 1) : skipBlockComment(second + 1);
    } else if (const WideCharacter wide = isRare(*at) ? WideCharacter::at(at) : WideCharacter();
               wide.isSpace()) {
      warn({"unicode-whitespace"}, at,
           fmt::format("U+{:04X} is read as a space; write a plain one", wide.code));
      at += wide.bytes;
    } else {
      return found;
    }
  }
}

const char *Lexer::skipLineComment(const char *inside) const {
  for (bool hasWarned = false;;) {
    inside = findFirstOf<'\r', '\n', '\\'>(inside, textEnd);
    if (*inside != '\\')
      return inside;
    const char *backslash = std::exchange(inside, std::max(skipSplices(inside), inside + 1));
    if (inside == backslash + 1 || hasWarned)
      continue;
    const char *first = inside + std::strspn(inside, " \t");
    hasWarned = *first && !isLineEnd(*first) && std::strncmp(first, "//", 2) != 0;
    if (hasWarned)
      warn({.name = "comment", .isOurOwn = true}, backslash,
           "this backslash makes the next line part of the comment; remove it if that line is code");
  }
}

const char *Lexer::skipBlockComment(const char *inside) const {
  for (const char *star = inside; (star = std::strchr(star, '*')); ++star) {
    if (const char *slash = skipSplices(star + 1); *slash == '/')
      return slash + 1;
    if (star != inside && star[-1] == '/')
      warn({"comment"}, star - 1, "comments do not nest, so this '/*' starts none");
  }
  maker->diagnostics.error(here(), "this comment is never closed; end it with '*/'");
  return inside + std::strlen(inside);
}

/// Comments may go on past the line, and quotes may hide them.
void Lexer::skipRestOfLine() {
  const bool wasSilent = std::exchange(isSilent, true), wasInDirective = std::exchange(isInDirective, true);
  while (at = findFirstOf<'\r', '\n', '\\', '/', '"', '\''>(at, textEnd), *at && !isLineEnd(*at))
    if (const char *before = at; skipSpace(), at == before)
      at = endOfTokenAt(at);
  isSilent = wasSilent;
  isInDirective = wasInDirective;
}

void Lexer::endDirective() {
  if (!isLineEnd(*at))
    skipRestOfLine();
  isInDirective = false;
}

std::string Lexer::restOfLine() {
  std::string line;
  for (at = skipSplices(at); *at && !isLineEnd(*at); at = skipSplices(at + 1))
    line += *at;
  return llvm::StringRef(line).trim().str();
}

std::optional<Token> Lexer::takeAngledName() {
  skipSpace();
  if (*at != '<')
    return std::nullopt;
  std::string name;
  const char *end = at;
  for (; *end && !isLineEnd(*end) && *end != '>'; end = skipSplices(end + 1))
    name += *end;
  if (*end != '>')
    return std::nullopt;
  Token token{.loc = here()};
  maker->spell(token, Tok::String, name + '>', false);
  at = end + 1;
  return token;
}

Token Lexer::skipToDirective() {
  for (;; skipRestOfLine()) {
    skipSpace();
    if (*at == 0)
      return next();
    if (*at == '#' && startsLine)
      if (const Token token = next(); token.is(Tok::Hash))
        return token;
    startsLine = false;
  }
}

void Lexer::seek(Loc loc) {
  at = text + (loc.raw - start.raw);
  startsLine = true;
  isInDirective = false;
}

} // namespace hlslc::lex
