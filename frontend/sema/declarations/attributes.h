// What is written around a declaration or statement: attributes, modifiers and annotations.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Literals;
class Reporter;
class Scopes;
class Sema;

/// What an attribute is written on, as in `HLSLC_ATTRIBUTES`.
enum class Subject : char {
  Function = 'F',
  Variable = 'V',
  Local = 'L', ///< For modifiers alone.
  Parameter = 'P',
  Field = 'M',
  Typedef = 'T',
  Buffer = 'B',
  Struct = 'S',
  Loop = 'l',
  If = 'i',
  Switch = 's',
  Other = '-',
};

class Attributes {
public:
  explicit Attributes(Sema &sema);

  bool readsAttribute(StringRef name) const;
  /// `name` includes its namespace. Nothing if the attribute is wrong or is to be ignored.
  std::optional<Attr> makeAttribute(StringRef name, Loc loc, ArrayRef<const Expr *> args);
  /// Those of `attrs` that apply to the subject.
  ArrayRef<Attr> attributesFor(ArrayRef<Attr> attrs, Subject subject);
  /// For a statement that is no loop, `if` or `switch`.
  void applyStatementAttributes(ArrayRef<Attr> attrs);
  void checkModifiers(const Declaration &declaration, Subject subject, StringRef what);

private:
  bool evaluateAttributeArgument(char kind, StringRef name, AttrArg &arg);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Literals &literals;
};

} // namespace hlslc::sema
