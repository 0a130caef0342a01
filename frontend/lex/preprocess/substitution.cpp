// A macro's body, with the arguments in place of its parameters, and with `#` and `##` done.
#include "frontend/lex/preprocess/expander.h"
#include "frontend/lex/preprocess/scanner.h"

namespace hlslc::lex {
namespace {

using llvm::ArrayRef;

bool isParameter(const Token &token) { return token.isWord() && token.length != 0; }

/// The tokens of the operand that `body` starts with: one, or those of `#x` or `__VA_OPT__(...)`.
size_t sizeOfOperand(const Macro &macro, ArrayRef<Token> body) {
  size_t size = macro.isFunctionLike && body.front().is(Tok::Hash) ? 2 : 1;
  if (isParameter(body[size - 1]) && body[size - 1].length == Macro::OptionalMark)
    for (int depth = 0; depth += body[size].is(Tok::LParen) - body[size].is(Tok::RParen), ++size, depth != 0;)
      ;
  return size;
}

} // namespace

Token Expander::quote(ArrayRef<Token> tokens, const Token &hash) {
  llvm::SmallString<128> text("\"");
  for (const Token &token : tokens) {
    if (token.followsSpace && &token != tokens.begin())
      text += ' ';
    if (!afford(1 + token.text().size() / 8, hash.loc))
      break;
    const bool isQuoted = token.isAny(Tok::String, Tok::Char) || (token.is(Tok::Unknown) && token.length > 1);
    for (char c : token.text()) {
      if (isQuoted && (c == '"' || c == '\\'))
        text += '\\';
      text += c;
    }
  }
  // A last backslash would escape the closing quote.
  if ((text.size() - text.str().rtrim('\\').size()) % 2 != 0)
    text.pop_back();
  text += '"';
  return make(Tok::String, text, hash);
}

/// Joins the token at `right` to the one before it.
void Expander::paste(Buffer &tokens, size_t right, Loc operation) {
  Token &left = tokens[right - 1];
  llvm::SmallString<128> text{left.text(), tokens[right].text()};
  const Scanned scanned = scanToken(text.c_str());
  if (scanned.end != text.end() || scanned.kind == Tok::Unknown)
    return maker.diagnostics.error(operation,
                                   "'##' makes '" + text + "', which is not one token; leave it out");
  left.loc = operation;
  left = make(scanned.kind, text, left);
  tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(right));
}

/// Takes one operand from `rest`.
void Expander::appendOperand(Use &use, ArrayRef<Token> &rest, bool isPasted, Buffer &into) {
  ArrayRef<Token> operand = rest.take_front(sizeOfOperand(use.macro, rest));
  rest = rest.drop_front(operand.size());
  Token first = operand.front();
  first.loc.raw += use.shift;
  const bool isQuoted = first.is(Tok::Hash) && operand.size() > 1;
  operand = operand.drop_front(isQuoted);
  if (!isParameter(operand.front()))
    return into.push_back(first);

  const size_t start = into.size();
  if (operand.front().length != Macro::OptionalMark) {
    const unsigned parameter = operand.front().length - 1;
    isPasted |= !rest.empty() && rest.front().is(Tok::HashHash);
    const ArrayRef<Token> tokens =
        isQuoted || (isPasted && !expandsPasted) ? asWritten(use, parameter) : expanded(use, parameter);
    if (afford(tokens.size(), use.name.loc))
      into.insert(into.end(), tokens.begin(), tokens.end());
  } else if (!expanded(use, use.arguments.size() - 1).empty()) {
    substitute(use, operand.drop_front(2).drop_back(), into);
  }
  if (isQuoted) {
    const Token string = quote(ArrayRef(into).drop_front(start), first);
    into.resize(start);
    into.push_back(string);
  }
}

void Expander::substitute(Use &use, ArrayRef<Token> body, Buffer &into) {
  if (use.macro.isPlain) {
    into.assign(body.begin(), body.end());
    for (Token &token : into)
      token.loc.raw += use.shift;
    return;
  }
  // An empty argument passes its space on, and is pasted to nothing.
  bool owesSpace = false, hasLeft = false;
  while (!body.empty()) {
    const Token &next = body.front();
    if (!isParameter(next) && !next.isAny(Tok::Hash, Tok::HashHash) && !owesSpace) {
      into.emplace_back(next).loc.raw += use.shift;
      hasLeft = true;
      body = body.drop_front();
      continue;
    }
    const bool isPasted = next.is(Tok::HashHash);
    const size_t start = into.size();
    if (isPasted)
      body = body.drop_front();
    else
      owesSpace |= next.followsSpace;
    // `, ## __VA_ARGS__` joins nothing: it drops the comma from `F(1)`, though not from `F(1,)`.
    if (isPasted && hasLeft && into.back().is(Tok::Comma) && use.macro.isVariadic &&
        isParameter(body.front()) && body.front().length == use.arguments.size()) {
      const ArrayRef<Token> rest = asWritten(use, use.arguments.size() - 1);
      if (!(hasLeft = !use.omitsRest))
        into.pop_back();
      else if (afford(rest.size(), use.name.loc))
        into.insert(into.end(), rest.begin(), rest.end());
      body = body.drop_front();
      continue;
    }
    appendOperand(use, body, isPasted, into);
    const bool hasRight = into.size() != start;
    if (hasRight && isPasted && hasLeft)
      paste(into, start, {next.loc.raw + use.shift});
    else if (hasRight)
      into[start].followsSpace = std::exchange(owesSpace, false);
    hasLeft = hasRight || (isPasted && hasLeft);
  }
}

} // namespace hlslc::lex
