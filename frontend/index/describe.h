// Symbols as text for people.
#pragma once

#include "frontend/index/symbol.h"

#include <string>
#include <vector>

namespace hlslc::index {

/// One way to call something.
struct CallForm {
  std::string text;
  /// The bytes of `text` that each parameter has: the first, and the one past the last.
  std::vector<std::pair<size_t, size_t>> parameters;
  bool isVariadic = false;
  /// What `text` leaves unsaid.
  std::string remark;
  const ast::Decl *decl = nullptr;

  void addParameter(const std::string &parameter);
};

/// For a function, method, macro, attribute or constructor. Empty for anything else.
std::vector<CallForm> callFormsOf(const Symbol &symbol, const lex::Source &source);
/// The rows of the intrinsics' tables, from `first` on, that have its name. `object` is null for a function.
std::vector<CallForm> callFormsOfIntrinsic(uint32_t first, const ast::Type *object);
/// With the types that this call gave its arguments and result.
std::string describeCall(llvm::StringRef name, const ast::BuiltinCallExpr &call);

/// Its declaration, in HLSL. A constant has its value.
std::string declarationOf(const Symbol &symbol, const lex::Source &source);
/// The comment above its declaration, or else after it on that line.
std::string commentOn(const Symbol &symbol, const lex::Source &source);

} // namespace hlslc::index
