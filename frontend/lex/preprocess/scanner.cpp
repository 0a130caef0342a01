#include "frontend/lex/preprocess/scanner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <cstring>

namespace hlslc::lex {
namespace {

/// No token depends on more bytes past its end than `\U0001F600` has.
constexpr size_t MaxLookahead = 10;

bool isWideLetterAt(const char *&at) {
  if (llvm::isASCII(*at) && *at != '\\')
    return false;
  const WideCharacter wide = WideCharacter::at(at);
  at += wide.isLetter() ? wide.bytes : 0;
  return wide.isLetter();
}

Scanned scanQuoted(const char *quote) {
  const char *at = quote + 1;
  for (; *at != *quote; ++at) {
    if (*at == '\\')
      ++at;
    if (*at == 0 || isLineEnd(*at))
      return {Tok::Unknown, at};
  }
  return {*quote == '"' ? Tok::String : at == quote + 1 ? Tok::Unknown : Tok::Char, at + 1};
}

Scanned scanWord(const char *at) {
  // HLSL has no wide literals.
  if (*at == 'L' && (at[1] == '"' || at[1] == '\''))
    return {Tok::Unknown, scanQuoted(at + 1).end};
  do
    while (isWordByte(*at))
      ++at;
  while (isWideLetterAt(at));
  return {Tok::Identifier, at};
}

Scanned scanNumber(const char *start) {
  const bool isHex = start[0] == '0' && (start[1] | 0x20) == 'x';
  for (const char *at = start + 1;;) {
    // `1.xxx` is a swizzle.
    if (isWordByte(*at) || (*at == '.' && at[1] != 'x' && at[1] != 'r'))
      ++at;
    else if ((*at == '+' || *at == '-') && ((at[-1] | 0x20) == 'e' || (isHex && (at[-1] | 0x20) == 'p')))
      at += 1;
    else if (*at == '#' && std::strncmp(at - 1, ".#INF", 5) == 0)
      at += 4;
    else if (!isWideLetterAt(at))
      return {Tok::Number, at};
  }
}

Scanned scanOther(const char *start) {
  if (kindAlone(*start) != Tok::Unknown)
    return {kindAlone(*start), start + 1};
  if (*start == 0 || isLineEnd(*start))
    return {Tok::Eof, start};
  if (isDigit(*start))
    return scanNumber(start);
  const WideCharacter wide = isWordByte(*start) ? WideCharacter() : WideCharacter::at(start);
  if (isWordByte(*start) || wide.isLetter())
    return scanWord(start);
  return {Tok::Unknown, start + std::max(wide.bytes, 1U)};
}

} // namespace

const char *skipSplices(const char *at) {
  while (*at == '\\') {
    const char *end = at + 1;
    while (isBlank(*end))
      ++end;
    if (!isLineEnd(*end))
      break;
    at = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
  }
  return at;
}

const char *advanceInToken(const char *start, size_t count) {
  for (; count != 0 && *start; --count)
    start = skipSplices(start + 1);
  return start;
}

WideCharacter WideCharacter::at(const char *start) {
  uint32_t code = 0;
  if (*start == '\\') {
    const size_t digits = start[1] == 'u' ? 4 : start[1] == 'U' ? 8 : 0;
    if (digits == 0 || strnlen(start + 2, digits) != digits ||
        llvm::StringRef(start + 2, digits).getAsInteger(16, code) || code < 0xA0)
      return {};
    return {code, static_cast<unsigned>(digits + 2)};
  }
  const auto *first = reinterpret_cast<const llvm::UTF8 *>(start), *next = first;
  if (llvm::isASCII(*start) ||
      llvm::convertUTF8Sequence(&next, first + strnlen(start, 4), &code, llvm::strictConversion))
    return {};
  return {code, static_cast<unsigned>(next - first)};
}

bool WideCharacter::isSpace() const {
  return (code >= 0x2000 && code <= 0x200A) ||
         llvm::is_contained<uint32_t>({0x85, 0xA0, 0x1680, 0x180E, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000},
                                      code);
}

/// C11's annex D, less what cannot be seen, and less the full-width forms of punctuation.
bool WideCharacter::isLetter() const {
  static constexpr std::pair<uint32_t, uint32_t> Ranges[] = {
      {0xAA, 0xAA},     {0xB5, 0xB5},     {0xB7, 0xB7},      {0xBA, 0xBA},     {0xC0, 0xD6},
      {0xD8, 0xF6},     {0xF8, 0x1FFF},   {0x203F, 0x2040},  {0x2054, 0x2054}, {0x2070, 0x218F},
      {0x2C00, 0x2DFF}, {0x2E80, 0x2FFF}, {0x3004, 0x3007},  {0x3021, 0x302F}, {0x3031, 0xD7FF},
      {0xF900, 0xFD3D}, {0xFD40, 0xFE44}, {0xFE70, 0xFEFC},  {0xFF10, 0xFF19}, {0xFF21, 0xFF3A},
      {0xFF41, 0xFF5A}, {0xFF66, 0xFFDC}, {0x10000, 0xEFFFD}};
  return llvm::any_of(Ranges, [&](auto range) { return code >= range.first && code <= range.second; }) &&
         !isSpace() && !llvm::sys::unicode::isFormatting(static_cast<int>(code));
}

Scanned scanToken(const char *start) {
  using enum Tok;
  const char *next = start + 1;
  auto orAssigning = [](const char *at, Tok plain, Tok assigning) {
    return *at == '=' ? Scanned{assigning, at + 1} : Scanned{plain, at};
  };
  const bool isDoubled = *start && *next == *start;
  switch (*start) {
  case '"':
  case '\'': return scanQuoted(start);
  case '.':
    if (isDigit(*next))
      return scanNumber(start);
    return isDoubled && next[1] == '.' ? Scanned{Ellipsis, next + 2} : Scanned{Period, next};
  case '#': return {isDoubled ? HashHash : Hash, next + isDoubled};
  case ':': return {isDoubled ? ColonColon : Colon, next + isDoubled};
  case '=': return orAssigning(next, Equal, EqualEqual);
  case '!': return orAssigning(next, Exclaim, ExclaimEqual);
  case '*': return orAssigning(next, Star, StarEqual);
  case '%': return orAssigning(next, Percent, PercentEqual);
  case '^': return orAssigning(next, Caret, CaretEqual);
  case '/': return isDoubled || *next == '*' ? Scanned{Unknown, next} : orAssigning(next, Slash, SlashEqual);
  case '+': return isDoubled ? Scanned{PlusPlus, next + 1} : orAssigning(next, Plus, PlusEqual);
  case '&': return isDoubled ? Scanned{AmpAmp, next + 1} : orAssigning(next, Amp, AmpEqual);
  case '|': return isDoubled ? Scanned{PipePipe, next + 1} : orAssigning(next, Pipe, PipeEqual);
  case '-':
    if (isDoubled || *next == '>')
      return {isDoubled ? MinusMinus : Arrow, next + 1};
    return orAssigning(next, Minus, MinusEqual);
  case '<':
    return isDoubled ? orAssigning(next + 1, LessLess, LessLessEqual) : orAssigning(next, Less, LessEqual);
  case '>':
    return isDoubled ? orAssigning(next + 1, GreaterGreater, GreaterGreaterEqual)
                     : orAssigning(next, Greater, GreaterEqual);
  default: return scanOther(start);
  }
}

Scanned scanSplicedToken(const char *start, llvm::StringRef &spelling, llvm::SmallVectorImpl<char> &storage) {
  Scanned scanned = scanToken(start);
  spelling = {start, static_cast<size_t>(scanned.end - start)};
  // Nothing beyond a space can make a token go on.
  const llvm::StringRef after =
      llvm::StringRef(scanned.end, strnlen(scanned.end, MaxLookahead)).take_until(isBlank);
  const llvm::StringRef seen(start, spelling.size() + after.size());
  if (llvm::none_of(seen.substr(seen.find('\\')), [](const char &c) { return skipSplices(&c) != &c; }))
    return scanned;
  // A line may be very long, so only as much of it is joined as the token needs.
  for (size_t window = 4 * MaxLookahead;; window *= 2) {
    storage.clear();
    for (const char *at = start; storage.size() < window && *at && !isLineEnd(*at); at = skipSplices(at + 1))
      storage.push_back(*at);
    const bool isWholeLine = storage.size() < window;
    storage.push_back(0);
    scanned = scanToken(storage.data());
    const size_t length = scanned.end - storage.data();
    if (!isWholeLine && length + MaxLookahead > window)
      continue;
    const char *end = length == 0 ? start : advanceInToken(start, length - 1) + 1;
    spelling = {end == start + length ? start : storage.data(), length};
    return {scanned.kind, end};
  }
}

const char *endOfTokenAt(const char *start) {
  llvm::StringRef spelling;
  llvm::SmallString<64> storage;
  return scanSplicedToken(start, spelling, storage).end;
}

bool wouldJoin(llvm::StringRef first, llvm::StringRef second) {
  llvm::SmallString<64> both{first, second.take_front(MaxLookahead)};
  const Scanned scanned = scanToken(both.c_str());
  return scanned.end != both.data() + first.size() || scanned.kind == Tok::Unknown ||
         (first.ends_with(".") && (second.starts_with(".") || second.starts_with("#")));
}

} // namespace hlslc::lex
