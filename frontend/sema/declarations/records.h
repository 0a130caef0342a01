// Declares structs and enums.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Attributes;
class Reporter;
class Scopes;
class Sema;
class Types;

/// `struct name`, as a mention, a forward declaration or the start of a definition.
enum class TagUse : uint8_t { Mention, Declaration, Definition };

class Records {
public:
  explicit Records(Sema &sema);

  Record *declareRecord(const Name &name, TagUse use, Loc loc);
  void addBase(Record &record, const Type *base, Loc loc);
  FieldDecl *declareField(const Declaration &declaration, const Expr *width);
  void finishRecord(Record &record, ArrayRef<FieldDecl *> fields);
  Enum *declareEnum(const Name &name, TagUse use, bool isScoped, const Type *underlying, Loc loc);
  /// `value` is the one after the previous enumerator's, and is moved on.
  void declareEnumerator(Enum &owner, Identifier *ident, Loc loc, const Expr *init, int64_t &value);
  Record *makeRecord(StringRef name, Loc loc);

private:
  void setBitWidth(FieldDecl &field, const Expr *width);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Types &types;
  Attributes &attributes;
};

} // namespace hlslc::sema
