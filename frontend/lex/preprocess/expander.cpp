#include "frontend/lex/preprocess/expander.h"

#include "frontend/lex/preprocess/preprocessor.h"

#include <fmt/core.h>

namespace hlslc::lex {

/// The macros may outlive the compile.
Expander::~Expander() {
  while (!frames.empty())
    pop();
}

Expander::Enclosure::Enclosure(Expander &expander, llvm::ArrayRef<Token> tokens, Loc end)
    : expander(expander), depth(expander.frames.size()), spacing(std::exchange(expander.spacing, {})),
      outerEnd(std::exchange(expander.endOfEnclosure, end)) {
  expander.frames.push_back({tokens.begin(), tokens.end(), nullptr, nullptr});
}

Expander::Enclosure::~Enclosure() {
  while (expander.frames.size() > depth)
    expander.pop();
  expander.spacing = spacing;
  expander.endOfEnclosure = outerEnd;
}

Expander::Buffer *Expander::takeBuffer() {
  if (freeBuffers.empty())
    return &buffers.emplace_back();
  Buffer *buffer = freeBuffers.back();
  freeBuffers.pop_back();
  buffer->clear();
  return buffer;
}

void Expander::giveBack(Buffer *buffer) {
  if (buffer)
    freeBuffers.push_back(buffer);
}

void Expander::pop() {
  if (const Frame &frame = frames.back(); frame.macro) {
    frame.macro->isExpanding = false;
    giveBack(frame.buffer);
  }
  frames.pop_back();
}

bool Expander::refuseSize(Loc loc) {
  if (!maker.diagnostics.stopped()) {
    const FilePlace use = map.useOf(loc);
    maker.diagnostics.fatal(use.reading->start.offset(use.offset), Meter::tooLarge("expanding macros"));
  }
  return false;
}

// A frame stays until a token past its end is wanted, so a macro's own name is never expanded at the end of
// its body.
bool Expander::takePending(Token &token) {
  for (; !frames.empty(); pop()) {
    Frame &frame = frames.back();
    if (frame.next != frame.end || !frame.macro) {
      token = frame.next != frame.end ? *frame.next++ : Token{.loc = endOfEnclosure};
      passOnSpacing(token);
      return true;
    }
  }
  return false;
}

/// Moves the tokens of the top frame that are no macros, in one piece.
void Expander::takePlain(Buffer &into) {
  Frame &frame = frames.back();
  const Token *first = frame.next;
  frame.next = std::find_if(
      first, frame.end, [&](const Token &token) { return token.isWord() && owner.macroOf(wordOf(token)); });
  if (frame.next != first)
    passOnSpacing(*into.insert(into.end(), first, frame.next));
}

Token Expander::nextUnexpanded() {
  Token token;
  if (!takePending(token)) {
    token = owner.nextInFile();
    passOnSpacing(token);
  }
  return token;
}

Token Expander::next() {
  for (;;)
    if (Token token = nextUnexpanded(); !token.isWord() || !expand(token))
      return token;
}

bool Expander::isAtParenthesis() const {
  for (const Frame &frame : llvm::reverse(frames))
    if (frame.next != frame.end || !frame.macro)
      return frame.next != frame.end && frame.next->is(Tok::LParen);
  return owner.isAtParenthesis();
}

bool Expander::readArguments(Use &use) {
  nextUnexpanded();
  return (findArgumentsInFrame(use) || copyArguments(use)) &&
         afford(use.arguments.back().end + use.arguments.size(), use.name.loc) && checkArgumentCount(use);
}

/// Most calls lie within one expansion, which stays until their own has been read. So their arguments need no
/// copy, and no paint: a macro that is being expanded now still is when they are read again.
bool Expander::findArgumentsInFrame(Use &use) {
  if (frames.empty() || (!frames.back().buffer && !frames.back().isArgument))
    return false;
  Frame &frame = frames.back();
  const size_t commas = use.macro.isVariadic ? use.macro.parameters.size() - 1 : SIZE_MAX;
  const Token *const tokens = frame.next;
  const uint32_t size = frame.end - tokens;
  for (uint32_t index = 0, begin = 0, depth = 0; index < size; ++index) {
    const Tok kind = tokens[index].kind;
    if (depth == 0 && (kind == Tok::RParen || (kind == Tok::Comma && use.arguments.size() < commas))) {
      use.arguments.emplace_back(std::exchange(begin, index + 1), index);
      if (kind == Tok::Comma)
        continue;
      use.tokens = tokens;
      use.last = tokens[index].loc;
      frame.next += begin;
      if (Buffer *buffer = frame.buffer)
        for (Token &token : llvm::MutableArrayRef(*buffer).slice(tokens - buffer->data(), index))
          token.loc.raw |= SourceMap::InArgument;
      return true;
    }
    depth += (kind == Tok::LParen) - (kind == Tok::RParen);
  }
  use.arguments.clear();
  return false;
}

bool Expander::copyArguments(Use &use) {
  const size_t named = use.macro.parameters.size() - use.macro.isVariadic;
  Buffer &tokens = *(use.written = takeBuffer());
  uint32_t begin = 0;
  for (unsigned depth = 0;;) {
    // It is changed where it will stay, as copying a token whose fields were just written stalls the
    // processor.
    Frame *top = frames.empty() ? nullptr : &frames.back();
    Token &token = top && top->next != top->end ? tokens.emplace_back(*top->next++)
                                                : tokens.emplace_back(nextUnexpanded());
    if (token.isWord()) {
      const Macro *macro = wordOf(token).macro;
      if (macro && macro->isExpanding)
        token.isPainted = true;
    } else if (token.is(Tok::LParen)) {
      ++depth;
    } else if (token.is(Tok::RParen) && depth != 0) {
      --depth;
    } else if (token.is(Tok::RParen) || (token.is(Tok::Comma) && depth == 0 &&
                                         (!use.macro.isVariadic || use.arguments.size() < named))) {
      const bool isLast = token.is(Tok::RParen);
      use.last = token.loc;
      tokens.pop_back();
      use.tokens = tokens.data();
      use.arguments.emplace_back(begin, tokens.size());
      begin = tokens.size();
      if (isLast)
        return true;
      continue;
    } else if (token.is(Tok::Eof)) {
      maker.diagnostics.error(use.name.loc,
                              "the arguments of the macro '" + use.name.text() + "' never end; add a ')'");
      return false;
    }
    token.startsLine = false;
    token.loc.raw |= SourceMap::InArgument;
  }
}

bool Expander::checkArgumentCount(Use &use) {
  const Macro &macro = use.macro;
  const size_t named = macro.parameters.size() - macro.isVariadic;
  if (named == 0 && use.arguments.size() == 1 && asWritten(use, 0).empty())
    use.arguments.clear();
  use.omitsRest = macro.isVariadic && use.arguments.size() == named;
  if (use.omitsRest)
    use.arguments.emplace_back(0, 0);
  if (use.arguments.size() == macro.parameters.size())
    return true;
  maker.diagnostics.error(use.name.loc,
                          fmt::format("the macro '{}' takes {}{} argument{}, and is given {}",
                                      use.name.text().str(), macro.isVariadic ? "at least " : "", named,
                                      named == 1 ? "" : "s", use.arguments.size()));
  maker.diagnostics.note(macro.loc, "it is defined here");
  return false;
}

llvm::ArrayRef<Token> Expander::expanded(Use &use, unsigned parameter) {
  Argument &argument = use.arguments[parameter];
  const llvm::ArrayRef<Token> written = asWritten(use, parameter);
  if (argument.state == Argument::Unasked) {
    const Token *first = llvm::find_if(
        written, [&](const Token &token) { return token.isWord() && owner.macroOf(wordOf(token)); });
    argument.state = first == written.end() ? Argument::AsWritten : Argument::Expanded;
    if (first == written.end())
      return written;
    const Meter::Level level(meter);
    if (level.isTooDeep())
      maker.diagnostics.fatal(use.name.loc, Meter::tooDeep("macro calls"));
    Buffer &into = *(use.expanded = use.expanded ? use.expanded : takeBuffer());
    argument.expandedBegin = into.size();
    into.insert(into.end(), written.begin(), first);
    const Enclosure enclosure(*this, {first, written.end()}, use.last);
    frames.back().isArgument = true;
    for (Token token; takePlain(into), takePending(token), !token.is(Tok::Eof);)
      if (!token.isWord() || !expand(token))
        into.push_back(token);
    argument.expandedEnd = into.size();
  }
  if (argument.state == Argument::AsWritten)
    return written;
  return llvm::ArrayRef(*use.expanded)
      .slice(argument.expandedBegin, argument.expandedEnd - argument.expandedBegin);
}

bool Expander::expand(Token &name) {
  Macro *macro = owner.macroOf(wordOf(name));
  if (!macro)
    return false;
  if (macro->isExpanding)
    name.isPainted = true;
  if (name.isPainted || maker.diagnostics.stopped() || (macro->isFunctionLike && !isAtParenthesis()))
    return false;
  if (macro->builtin != Macro::Builtin::None) {
    owner.replaceBuiltin(macro->builtin, name);
    return false;
  }
  owner.recordUse(name);
  Use use{name, *macro, name.loc};
  const bool isWellFormed = !macro->isFunctionLike || readArguments(use);
  if (isWellFormed && !macro->body.empty() &&
      afford(1 + macro->body.size() + macro->bodyBytes / Meter::StepBytes, name.loc)) {
    const Loc start = map.expand(name.ident, macro->body.front().loc, macro->bodyBytes, name.loc, use.last);
    if (start.valid() || afford(Meter::MaxBytes, name.loc)) {
      use.shift = start.raw - macro->body.front().loc.raw;
      Buffer &result = *takeBuffer();
      substitute(use, macro->body, result);
      macro->isExpanding = true;
      frames.push_back({result.data(), result.data() + result.size(), macro, &result});
    }
  }
  giveBack(use.written);
  giveBack(use.expanded);
  spacing.followsSpace |= name.followsSpace;
  spacing.startsLine |= name.startsLine;
  // A use that is wrong leaves its name, which nothing expands again.
  name.isPainted = true;
  return isWellFormed;
}

Token Expander::make(Tok kind, llvm::StringRef spelling, const Token &cause) {
  Token token{.followsSpace = cause.followsSpace, .startsLine = cause.startsLine, .loc = cause.loc};
  if (afford(2 + spelling.size() / 4, cause.loc))
    if (const Loc own = map.expand(nullptr, {}, spelling.size(), cause.loc, cause.loc); own.valid())
      token.loc = own;
  maker.spell(token, kind, spelling, false);
  return token;
}

} // namespace hlslc::lex
