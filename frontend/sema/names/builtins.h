// Declares predeclared names when they are first mentioned.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Scopes;
class Sema;

/// `float`, `float1` and so on up to `float4x4`, for each scalar type.
std::vector<std::string> numericTypeNames();

class Builtins {
public:
  explicit Builtins(Sema &sema);

  /// Declares the name in a built-in namespace, or at file scope (null). False if it is no built-in.
  bool declareBuiltin(const Namespace *owner, Identifier *ident);
  std::optional<uint32_t> intrinsicNamed(Identifier *ident);

private:
  Decl *makeLanguageBuiltin(Identifier *ident);
  Decl *makeIntrinsicBuiltin(const intrinsics::Name &entry, Identifier *ident);

  Context &context;
  const lex::LanguageOptions &options;
  Replayer &replayer;
  Mode &mode;
  Scopes &scopes;
};

} // namespace hlslc::sema
