#include "frontend/lex/token.h"

#include <llvm/Support/ErrorHandling.h>

namespace hlslc::lex {

llvm::StringRef spelling(Tok kind) {
  switch (kind) {
  case Tok::Eof: return "end of file";
  case Tok::Unknown: return "unknown character";
  case Tok::Number: return "number";
  case Tok::String: return "string literal";
  case Tok::Char: return "character literal";
  case Tok::Identifier: return "identifier";
  case Tok::Reserved: return "reserved word";
#define HLSLC_PUNCTUATOR_CASE(name, text)                                                                    \
  case Tok::name: return text;
    HLSLC_PUNCTUATORS(HLSLC_PUNCTUATOR_CASE)
#define HLSLC_KEYWORD_CASE(name, text)                                                                       \
  case Tok::Kw##name: return text;
    HLSLC_KEYWORDS(HLSLC_KEYWORD_CASE)
  }
  llvm_unreachable("not a token kind");
}

} // namespace hlslc::lex
