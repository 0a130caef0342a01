// Attributes, `[name(...)]` and `[[vk::name(...)]]`. Sema has checked the count and kinds of their arguments.
#pragma once

#include "frontend/lex/attribute_list.h"
#include "frontend/lex/token.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace hlslc::ast {

using lex::Loc;

struct Expr;

enum class AttrKind : uint8_t {
#define HLSLC_ENUMERATOR(name, spelling, arguments, subjects) name,
  HLSLC_ATTRIBUTES(HLSLC_ENUMERATOR)
#undef HLSLC_ENUMERATOR
};

struct AttrArg {
  const Expr *expr = nullptr;
  int64_t integer = 0; ///< Of an `i` argument; for a specialisation constant, its default.
  double number = 0;   ///< Of an `f` argument.
  llvm::StringRef string;
};

/// `vk::` attributes are kept only when the target is SPIR-V.
struct Attr {
  AttrKind kind;
  Loc loc;
  llvm::ArrayRef<AttrArg> args;
};

inline const Attr *findAttr(llvm::ArrayRef<Attr> attrs, AttrKind kind) {
  for (const Attr &attr : attrs)
    if (attr.kind == kind)
      return &attr;
  return nullptr;
}

} // namespace hlslc::ast
