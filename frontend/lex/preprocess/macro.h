// A macro's definition, and the reading of one.
#pragma once

#include "frontend/lex/preprocess/lexer.h"

namespace hlslc::lex {

struct Macro {
  /// Those whose value no definition could give.
  enum class Builtin : uint8_t {
    None,
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    IsIdentifier,
    HasCppAttribute,
    HasWarning,
    HasInclude,
    HasIncludeNext,
    Pragma,
    /// Any of `constantMacros`.
    Constant
  };
  /// In `body`, the `length` of a word is 0, or 1 more than the number of the parameter that it names, or
  /// this.
  static constexpr uint16_t OptionalMark = UINT16_MAX;

  llvm::ArrayRef<Token> body;
  llvm::ArrayRef<Word *> parameters;
  /// Of its name.
  Loc loc;
  /// From the first byte of the body to its last.
  uint32_t bodyBytes = 0;
  /// The last token of the definition.
  Loc last;
  Builtin builtin = Builtin::None;
  bool isFunctionLike = false;
  bool isVariadic = false;
  /// Its body has no parameter and no operator.
  bool isPlain = true;
  /// Its expansion is being read, so its name stands for itself.
  bool isExpanding = false;

  bool asksForInclude() const { return builtin == Builtin::HasInclude || builtin == Builtin::HasIncludeNext; }
  /// Whether it may be defined as `other` without a warning.
  bool isSameAs(const Macro &other) const;
};

/// Reads what follows the name in a `#define`. Null after an error.
Macro *readMacro(Lexer &lexer, Loc name, TokenMaker &maker);

} // namespace hlslc::lex
