// What a name means, in the terms that an editor shows.
#pragma once

#include "frontend/lex/preprocessing_record.h"
#include "frontend/sema/symbols.h"

namespace hlslc::index {

enum class SymbolKind : uint8_t {
  Local,
  Parameter,
  Global,
  Field,
  Function,
  Method,
  Struct,
  Enum,
  Enumerator,
  Alias,
  TemplateParameter,
  Namespace,
  Buffer,
  Macro,
  Swizzle,
  Attribute,
  Semantic,
  Keyword,
};

struct Symbol {
  llvm::StringRef name;
  SymbolKind kind = SymbolKind::Keyword;
  const ast::Decl *decl = nullptr;
  /// Of a function that is not chosen yet: all that it may be.
  const sema::Binding *overloads = nullptr;
  /// What the name of a type or a swizzle gives; for a built-in method, its object.
  const ast::Type *type = nullptr;
  const lex::PreprocessingRecord::Macro *macro = nullptr;

  static Symbol of(llvm::StringRef name, const ast::Decl &decl);
  static Symbol of(llvm::StringRef name, const sema::Binding &binding);
  static Symbol of(const lex::PreprocessingRecord::Macro &macro) {
    return {.name = macro.name, .kind = SymbolKind::Macro, .macro = &macro};
  }

  /// The name in its declaration: one for all the instances of a template. Invalid for a built-in.
  lex::Loc origin() const;
  bool isBuiltIn() const { return !origin().valid(); }
  /// Macros go by name alone, as the preprocessor's do.
  bool isSameAs(const Symbol &other) const;
};

} // namespace hlslc::index
