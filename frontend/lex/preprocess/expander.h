// Replaces macros by their expansions, as C does.
#pragma once

#include "frontend/lex/preprocess/macro.h"
#include "frontend/lex/preprocess/source_map.h"

namespace hlslc::lex {

class Preprocessor;

/// Expansions that are being read stand on a stack, above the preprocessor's open file.
class Expander {
public:
  Expander(Preprocessor &owner, TokenMaker &maker, SourceMap &map, const SourceOptions &options)
      : owner(owner), maker(maker), map(map), meter(*options.meter),
        expandsPasted(options.expandsPastedArguments) {}
  ~Expander();

  Token next();
  Token nextUnexpanded();
  bool isAtParenthesis() const;
  /// If `name` starts a use of a macro, takes the rest of the use and puts the expansion on the stack.
  bool expand(Token &name);
  /// Takes the next token of the stack, if it has one.
  bool takePending(Token &token);
  /// Gives `token` the spacing of the macros before it that left no token.
  void passOnSpacing(Token &token) {
    if (!spacing.followsSpace && !spacing.startsLine)
      return;
    token.followsSpace |= spacing.followsSpace;
    token.startsLine |= spacing.startsLine;
    spacing = {};
  }
  /// A token that is spelt nowhere, and is shown at `cause`.
  Token make(Tok kind, llvm::StringRef spelling, const Token &cause);

  /// While it lives, the expander reads these tokens and then gives Eof.
  class Enclosure {
  public:
    Enclosure(Expander &expander, llvm::ArrayRef<Token> tokens, Loc end);
    ~Enclosure();
    Enclosure(const Enclosure &) = delete;
    Enclosure &operator=(const Enclosure &) = delete;

  private:
    Expander &expander;
    size_t depth;
    Token spacing;
    Loc outerEnd;
  };

private:
  using Buffer = std::vector<Token>;

  struct Frame {
    const Token *next, *end;
    /// Null for an Enclosure, which has no buffer.
    Macro *macro;
    Buffer *buffer;
    /// Its tokens are those of an argument, and have that flag.
    bool isArgument = false;
  };
  struct Argument {
    Argument(uint32_t begin, uint32_t end) : begin(begin), end(end) {}

    uint32_t begin, end;
    /// In `Use::expanded`.
    uint32_t expandedBegin = 0, expandedEnd = 0;
    enum : uint8_t { Unasked, AsWritten, Expanded } state = Unasked;
  };
  struct Use {
    const Token &name;
    Macro &macro;
    Loc last;
    /// What turns a location of the definition into one of this expansion.
    uint32_t shift = 0;
    /// The arguments: where they stand in a frame, or else in `written`.
    const Token *tokens = nullptr;
    Buffer *written = nullptr, *expanded = nullptr;
    /// Not even a comma was written for the `...`.
    bool omitsRest = false;
    llvm::SmallVector<Argument, 8> arguments;
  };

  Buffer *takeBuffer();
  void giveBack(Buffer *buffer);
  void pop();
  void takePlain(Buffer &into);
  bool afford(uint64_t steps, Loc loc) { return meter.spendSteps(steps) || refuseSize(loc); }
  bool refuseSize(Loc loc);
  bool readArguments(Use &use);
  bool findArgumentsInFrame(Use &use);
  bool copyArguments(Use &use);
  bool checkArgumentCount(Use &use);
  static llvm::ArrayRef<Token> asWritten(const Use &use, unsigned parameter) {
    return {use.tokens + use.arguments[parameter].begin, use.tokens + use.arguments[parameter].end};
  }
  llvm::ArrayRef<Token> expanded(Use &use, unsigned parameter);

  // substitution.cpp
  void substitute(Use &use, llvm::ArrayRef<Token> body, Buffer &into);
  void appendOperand(Use &use, llvm::ArrayRef<Token> &rest, bool isPasted, Buffer &into);
  Token quote(llvm::ArrayRef<Token> tokens, const Token &hash);
  void paste(Buffer &tokens, size_t right, Loc operation);

  Preprocessor &owner;
  TokenMaker &maker;
  SourceMap &map;
  Meter &meter;
  /// `-flegacy-macro-expansion`
  const bool expandsPasted;
  llvm::SmallVector<Frame, 0> frames;
  std::deque<Buffer> buffers;
  llvm::SmallVector<Buffer *, 0> freeBuffers;
  Token spacing;
  Loc endOfEnclosure;
};

} // namespace hlslc::lex
