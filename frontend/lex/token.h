// Tokens, as the preprocessor passes them around and as the parser sees them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace hlslc::lex {

/// A place in the source, macro expansions included. `Source::position` gives its file, line and column.
struct Loc {
  uint32_t raw = 0;

  bool valid() const { return raw != 0; }
  bool operator==(const Loc &) const = default;
  /// The location of a later byte of the same token.
  Loc offset(uint32_t bytes) const { return {raw + bytes}; }
};

// X(enumerator, spelling)
// clang-format off
#define HLSLC_PUNCTUATORS(X) \
  X(LParen, "(") \
  X(RParen, ")") \
  X(LSquare, "[") \
  X(RSquare, "]") \
  X(LBrace, "{") \
  X(RBrace, "}") \
  X(Period, ".") \
  X(Ellipsis, "...") \
  X(Comma, ",") \
  X(Semi, ";") \
  X(Colon, ":") \
  X(ColonColon, "::") \
  X(Question, "?") \
  X(Arrow, "->") \
  X(Hash, "#") \
  X(HashHash, "##") \
  X(Plus, "+") \
  X(Minus, "-") \
  X(Star, "*") \
  X(Slash, "/") \
  X(Percent, "%") \
  X(PlusPlus, "++") \
  X(MinusMinus, "--") \
  X(Tilde, "~") \
  X(Exclaim, "!") \
  X(Amp, "&") \
  X(Pipe, "|") \
  X(Caret, "^") \
  X(AmpAmp, "&&") \
  X(PipePipe, "||") \
  X(LessLess, "<<") \
  X(GreaterGreater, ">>") \
  X(Less, "<") \
  X(Greater, ">") \
  X(LessEqual, "<=") \
  X(GreaterEqual, ">=") \
  X(EqualEqual, "==") \
  X(ExclaimEqual, "!=") \
  X(Equal, "=") \
  X(PlusEqual, "+=") \
  X(MinusEqual, "-=") \
  X(StarEqual, "*=") \
  X(SlashEqual, "/=") \
  X(PercentEqual, "%=") \
  X(AmpEqual, "&=") \
  X(PipeEqual, "|=") \
  X(CaretEqual, "^=") \
  X(LessLessEqual, "<<=") \
  X(GreaterGreaterEqual, ">>=")
// clang-format on

// X(enumerator without "Kw", spelling). Words that may also name a variable (`sample`, `center`, `indices`,
// `precise`, `payload`...) are here too: every keyword token carries its Identifier. Other type names
// (`uint`, `half`, `float4`, `matrix`, `string`) are plain identifiers.
// clang-format off
#define HLSLC_KEYWORDS(X) \
  X(Auto, "auto") \
  X(Bool, "bool") \
  X(Break, "break") \
  X(Case, "case") \
  X(CBuffer, "cbuffer") \
  X(Center, "center") \
  X(Centroid, "centroid") \
  X(Class, "class") \
  X(ColumnMajor, "column_major") \
  X(Const, "const") \
  X(Continue, "continue") \
  X(Decltype, "__decltype") \
  X(Default, "default") \
  X(Discard, "discard") \
  X(Do, "do") \
  X(Double, "double") \
  X(Else, "else") \
  X(Enum, "enum") \
  X(Export, "export") \
  X(Extern, "extern") \
  X(False, "false") \
  X(Float, "float") \
  X(For, "for") \
  X(GloballyCoherent, "globallycoherent") \
  X(GroupShared, "groupshared") \
  X(If, "if") \
  X(In, "in") \
  X(Indices, "indices") \
  X(Inline, "inline") \
  X(InOut, "inout") \
  X(Int, "int") \
  X(Interface, "interface") \
  X(Line, "line") \
  X(LineAdj, "lineadj") \
  X(Linear, "linear") \
  X(Namespace, "namespace") \
  X(NoInterpolation, "nointerpolation") \
  X(NoPerspective, "noperspective") \
  X(Operator, "operator") \
  X(Out, "out") \
  X(PackOffset, "packoffset") \
  X(Payload, "payload") \
  X(Point, "point") \
  X(Precise, "precise") \
  X(Primitives, "primitives") \
  X(Register, "register") \
  X(ReorderCoherent, "reordercoherent") \
  X(Return, "return") \
  X(RowMajor, "row_major") \
  X(Sample, "sample") \
  X(SamplerState, "sampler_state") \
  X(Shared, "shared") \
  X(Signed, "signed") \
  X(Sizeof, "sizeof") \
  X(SNorm, "snorm") \
  X(Static, "static") \
  X(StaticAssert, "_Static_assert") \
  X(Struct, "struct") \
  X(Switch, "switch") \
  X(TBuffer, "tbuffer") \
  X(Technique, "technique") \
  X(Template, "template") \
  X(This, "this") \
  X(Triangle, "triangle") \
  X(TriangleAdj, "triangleadj") \
  X(True, "true") \
  X(Typedef, "typedef") \
  X(Typename, "typename") \
  X(Uniform, "uniform") \
  X(UNorm, "unorm") \
  X(Unsigned, "unsigned") \
  X(Using, "using") \
  X(Vertices, "vertices") \
  X(Void, "void") \
  X(Volatile, "volatile") \
  X(While, "while")
// clang-format on

enum class Tok : uint8_t {
  Eof,
  /// A character that starts no token, such as `@`.
  Unknown,
  /// An integer or floating literal, with its suffix and unchecked. `1.0.xxx` and `1.xxx` are a Number, a
  /// Period and an Identifier. `1.#INF` and `1.#INFf` are one Number.
  Number,
  /// With its quotes and escapes; see `decodeString`. Adjacent literals are not joined.
  String,
  Char,
#define HLSLC_ENUMERATOR(name, ...) name,
  HLSLC_PUNCTUATORS(HLSLC_ENUMERATOR)
#undef HLSLC_ENUMERATOR
  /// This kind and all after it have an Identifier.
  Identifier,
  /// A C++ keyword that HLSL reserves and does not use: `goto`, `union`, `public`, `static_cast`, `char`...
  Reserved,
#define HLSLC_ENUMERATOR(name, ...) Kw##name,
  HLSLC_KEYWORDS(HLSLC_ENUMERATOR)
#undef HLSLC_ENUMERATOR
};

/// The text of a punctuator or keyword, or a description such as "identifier".
llvm::StringRef spelling(Tok kind);

/// An interned word: two are the same word exactly when their addresses are equal.
struct Identifier {
  llvm::StringRef name;
  /// For name lookup in Sema; the lexer never reads these. See `Source::willBind`. Whoever sets a tag clears
  /// it again.
  void *binding = nullptr;
  uint32_t tag = 0;
  /// Identifier, Reserved or a keyword.
  Tok kind = Tok::Identifier;
};

/// The state of `#pragma pack_matrix`.
enum class PackMatrix : uint8_t { Unset, RowMajor, ColumnMajor };

struct Token {
  Tok kind = Tok::Eof;
  PackMatrix packMatrix : 2 = PackMatrix::Unset;
  // These three are the preprocessor's. A painted name is never expanded.
  bool followsSpace : 1 = false;
  bool startsLine : 1 = false;
  bool isPainted : 1 = false;
  /// Of `literal`.
  uint16_t length = 0;
  Loc loc;
  union {
    Identifier *ident = nullptr;
    const char *literal;
  };

  bool is(Tok other) const { return kind == other; }
  template <typename... Kinds>
  bool isAny(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
  /// An identifier or a keyword.
  bool isWord() const { return kind >= Tok::Identifier; }
  bool isLiteral() const { return kind >= Tok::Unknown && kind <= Tok::Char; }
  llvm::StringRef text() const {
    return isWord() ? ident->name : isLiteral() ? llvm::StringRef(literal, length) : spelling(kind);
  }
};

/// A cursor in an array of tokens that ends with Eof. Copy it to remember a place; assign to go back.
class TokenStream {
public:
  TokenStream() = default;
  explicit TokenStream(const Token *first) : current(first) {}

  const Token &peek() const { return *current; }
  const Token &peek(unsigned ahead) const {
    const Token *token = current;
    for (; ahead != 0 && !token->is(Tok::Eof); --ahead)
      ++token;
    return *token;
  }
  /// Returns the current token and moves on, but never past Eof.
  const Token &next() { return current->is(Tok::Eof) ? *current : *current++; }
  bool consume(Tok kind) {
    if (!current->is(kind))
      return false;
    next();
    return true;
  }

private:
  const Token *current = nullptr;
};

} // namespace hlslc::lex
