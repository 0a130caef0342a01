#include "frontend/parse/indentation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::parse {
namespace {

using lex::Tok;
using lex::Token;

/// Each takes a walk of the unit. More faults than this are no slip of the hand.
constexpr int MaxRepairs = 8;

bool endsStatement(const Token &token) { return token.isAny(Tok::Semi, Tok::LBrace, Tok::RBrace); }

/// Many put the `[[vk::location]]` of a field in the margin.
bool ignoresIndentation(const Token *token) {
  return token->isAny(Tok::KwCase, Tok::KwDefault) || (token->is(Tok::LSquare) && token[1].is(Tok::LSquare));
}

class BraceMender {
public:
  BraceMender(lex::Source &source, std::vector<Token> &tokens) : source(source), tokens(tokens) {}

  /// False if there is nothing to mend, or no telling how.
  bool mendOne();

private:
  struct Gap {
    const Token *open = nullptr;
    /// The `}` belongs before this.
    const Token *before = nullptr;
  };

  bool isFirstOnLine(const Token *token) const { return token == tokens.data() || startsLine(source, token); }
  const Token *statementOf(const Token *open) const;
  unsigned indentOfBlock(const Token *open) const;
  const Token *partnerOf(const Token *close) const;
  Gap findGap(const Token *outermost, bool mayBeEmpty) const;
  bool close(const Token *outermost);
  const Token *findStray(const Token *unmatched) const;
  const Token *findHeaderEnd(const Token *stray) const;
  void mendStray(const Token *stray);
  void report(lex::Loc loc, llvm::StringRef message, llvm::StringRef title, const lex::Change &fix) {
    source.diagnostics().error(loc, message);
    source.diagnostics().nameError("syntax");
    source.diagnostics().fix(title, fix);
  }
  void insert(const Token *before, Tok kind) {
    tokens.insert(tokens.begin() + (before - tokens.data()),
                  Token{.kind = kind, .packMatrix = before[-1].packMatrix, .loc = before[-1].loc});
  }

  lex::Source &source;
  std::vector<Token> &tokens;
};

const Token *BraceMender::statementOf(const Token *open) const {
  while (open != tokens.data() && !endsStatement(open[-1]))
    --open;
  return open;
}

unsigned BraceMender::indentOfBlock(const Token *open) const {
  // The lines that continue a list in parentheses are indented further.
  const Token *token = open;
  for (int depth = 0; token != tokens.data() && (depth > 0 || !isFirstOnLine(token));) {
    --token;
    depth += token->is(Tok::RParen) - token->is(Tok::LParen);
    if (token->isAny(Tok::LBrace, Tok::RBrace))
      break;
  }
  return indentOf(source, token);
}

const Token *BraceMender::partnerOf(const Token *close) const {
  for (int depth = 1; depth != 0; depth += close->is(Tok::RBrace) - close->is(Tok::LBrace))
    --close;
  return close;
}

/// The first statement from `outermost` on whose indentation says that a block has ended before it.
BraceMender::Gap BraceMender::findGap(const Token *outermost, bool mayBeEmpty) const {
  struct Block {
    const Token *open;
    unsigned indent;
    bool isIndented;
  };
  llvm::SmallVector<Block> blocks;
  for (const Token *token = outermost; !token->is(Tok::Eof); ++token) {
    if (token != outermost) {
      Block &block = blocks.back();
      if (token->is(Tok::Semi) && block.open != tokens.data() && block.open[-1].is(Tok::Equal))
        return {block.open, token};
      bool beginsStatement = endsStatement(token[-1]) && !ignoresIndentation(token);
      if ((beginsStatement || token->is(Tok::RBrace)) && isFirstOnLine(token)) {
        unsigned indent = indentOf(source, token);
        if (indent < block.indent || (indent == block.indent && block.isIndented && !token->is(Tok::RBrace)))
          return {block.open, token};
        block.isIndented |= indent > block.indent;
      } else if (token - 1 == block.open && !statementOf(block.open)->is(Tok::KwNamespace)) {
        block.isIndented = true;
      }
    }
    if (token->is(Tok::LBrace))
      blocks.push_back(
          {token, indentOfBlock(token), mayBeEmpty && !statementOf(token)->is(Tok::KwNamespace)});
    else if (token->is(Tok::RBrace))
      blocks.pop_back();
  }
  return {blocks.back().open};
}

bool BraceMender::close(const Token *outermost) {
  Gap gap = findGap(outermost, false);
  if (!gap.before)
    if (Gap afterEmpty = findGap(outermost, true); afterEmpty.before)
      gap = afterEmpty;
  if (!gap.before) {
    // Text that is cut off within a statement gets its one error there.
    if (!endsStatement(tokens.end()[-2]))
      return false;
    gap.before = &tokens.back();
  }
  bool needsSemicolon =
      statementOf(gap.open)->isAny(Tok::KwStruct, Tok::KwClass, Tok::KwInterface, Tok::KwEnum) &&
      !gap.before->is(Tok::Semi);
  // A comment or an `#if` that is never closed has taken the rest of the file, and has been reported.
  if (!gap.before->is(Tok::Eof) || !source.diagnostics().hasErrors()) {
    llvm::StringRef line = source.lineText(statementOf(gap.open)->loc);
    std::string space = isFirstOnLine(gap.before) ? "\n" + line.drop_back(line.ltrim().size()).str() : "";
    report(gap.open->loc, "this '{' is never closed", "insert '}'",
           lex::Change::after(gap.before[-1].loc, space + (needsSemicolon ? "};" : "}")));
    source.diagnostics().note(gap.before[-1].loc, "by the indentation, its '}' belongs after this");
  }
  size_t index = gap.before - tokens.data();
  insert(gap.before, Tok::RBrace);
  if (needsSemicolon)
    insert(&tokens[index + 1], Tok::Semi);
  return true;
}

/// After a `}` too many, each later one closes the block outside of its own. This follows them inwards.
const Token *BraceMender::findStray(const Token *unmatched) const {
  const Token *stray = unmatched;
  for (const Token *token = unmatched; token != tokens.data() && !(--token)->is(Tok::LBrace);) {
    if (!token->is(Tok::RBrace))
      continue;
    const Token *open = partnerOf(token);
    if (indentOfBlock(open) > indentOf(source, stray))
      token = open;
    else if (isFirstOnLine(token) && indentOf(source, token) > indentOfBlock(open))
      stray = token;
    else
      break;
  }
  return stray;
}

/// The end of the line, such as `if (x)`, that `stray` is indented as and that lacks its `{`. Null if there
/// is none.
const Token *BraceMender::findHeaderEnd(const Token *stray) const {
  if (stray == tokens.data() || !isFirstOnLine(stray))
    return nullptr;
  unsigned indent = indentOf(source, stray);
  const Token *token = stray - 1;
  while (token != tokens.data() &&
         !(isFirstOnLine(token) && !ignoresIndentation(token) && indentOf(source, token) <= indent))
    --token;
  if (indentOf(source, token) != indent)
    return nullptr;
  for (int depth = 0; token + 1 != stray; ++token) {
    depth += token->is(Tok::LParen) - token->is(Tok::RParen);
    if (depth <= 0 && isFirstOnLine(token + 1))
      break;
  }
  return token->isWord() || token->isAny(Tok::RParen, Tok::Greater, Tok::Equal) ? token : nullptr;
}

void BraceMender::mendStray(const Token *stray) {
  if (const Token *header = findHeaderEnd(stray)) {
    report(source.endOfToken(header->loc), "expected '{' to begin the indented lines", "insert '{'",
           lex::Change::after(header->loc, " {"));
    source.diagnostics().note(stray->loc, "they end with this '}'");
    return insert(header + 1, Tok::LBrace);
  }
  report(stray->loc, "this '}' closes nothing; remove it, or add the '{' that it belongs to", "remove '}'",
         lex::Change::replace(stray->loc, ""));
  tokens.erase(tokens.begin() + (stray - tokens.data()));
}

bool BraceMender::mendOne() {
  int depth = 0;
  const Token *outermost = nullptr;
  for (const Token &token : tokens) {
    if (token.is(Tok::LBrace) && depth++ == 0)
      outermost = &token;
    if (token.is(Tok::RBrace) && --depth < 0) {
      mendStray(findStray(&token));
      return true;
    }
  }
  return depth != 0 && depth <= MaxRepairs && close(outermost);
}

} // namespace

bool startsLine(const lex::Source &source, const Token *token) {
  lex::Position before = source.position(token[-1].loc), here = source.position(token->loc);
  return here.line > before.line || here.file != before.file;
}

unsigned indentOf(const lex::Source &source, const Token *token) {
  constexpr unsigned TabWidth = 4;
  unsigned width = 0;
  for (char c : token->loc.valid() ? source.lineText(token->loc) : "") {
    if (c != ' ' && c != '\t')
      break;
    width += c == '\t' ? TabWidth - width % TabWidth : 1;
  }
  return width;
}

llvm::ArrayRef<Token> balanceBraces(lex::Source &source, llvm::ArrayRef<Token> tokens,
                                    std::vector<Token> &mended) {
  int depth = 0;
  for (const Token &token : tokens)
    depth += token.is(Tok::LBrace) - token.is(Tok::RBrace);
  if (depth == 0)
    return tokens;
  mended = tokens.vec();
  BraceMender mender(source, mended);
  for (int repairs = 0; repairs < MaxRepairs && mender.mendOne(); ++repairs) {
  }
  return mended;
}

} // namespace hlslc::parse
