// Names as values, members, swizzles and subscripts.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Calls;
class Conversions;
class Instantiator;
class Literals;
class Nodes;
class Reporter;
class Scopes;
class Sema;
class Types;

class Access {
public:
  explicit Access(Sema &sema);

  const Expr *makeNameRef(const Name &name);
  const Expr *makeThis(Loc loc);
  /// What `base.ident` finds, so that the parser knows whether `<` opens template arguments.
  bool isMemberTemplate(const Expr *base, Identifier *ident);
  const Expr *makeMember(const Expr *base, const Name &member);
  const Expr *makeIndex(const Expr *base, const Expr *index, Loc loc);

private:
  const Expr *makeVarRef(const VarDecl *var, Loc loc);
  const Expr *makeField(const Expr *base, const FieldDecl *field, Loc loc);
  const Expr *makeVectorSwizzle(const Expr *base, StringRef text, Loc loc);
  const Expr *makeMatrixSwizzle(const Expr *base, StringRef text, Loc loc);
  const Expr *makeStructMember(const Expr *base, const Name &member);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Types &types;
  Nodes &nodes;
  Literals &literals;
  Conversions &conversions;
  Calls &calls;
  Instantiator &instantiator;
};

} // namespace hlslc::sema
