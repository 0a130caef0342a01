// Makes types from names, arrays and qualifiers.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::types {
class Sizer;
} // namespace hlslc::types

namespace hlslc::sema {

class Instantiator;
class Literals;
class Nodes;
class Reporter;
class Scopes;
class Sema;

class Types {
public:
  explicit Types(Sema &sema);

  bool takesTemplateArgs(const Binding *found) const;
  /// Sets `isType` and `type` from what was found and the arguments.
  void resolveType(Name &name);
  /// The scope that `name::` opens. Null after an error, or if it is dependent.
  const Decl *resolveQualifier(Name &name);
  const Type *arrayOf(const Type *element, const Expr *count, Loc loc);
  const Type *unsizedArrayOf(const Type *element, Loc loc);
  const Type *withSignedness(const Type *type, bool makeUnsigned, Loc loc);
  const Type *withOrientation(const Type *type, Orientation orientation, Loc loc);
  const Type *withNorm(const Type *type, Norm norm, Loc loc);
  const Type *withCoherence(const Type *type, Loc loc);
  const Type *withReorderCoherence(const Type *type, Loc loc);
  const Type *withPackMatrix(const Type *type, lex::PackMatrix pragma);
  /// `decltype(expr)`.
  const Type *typeOf(const Expr *expr, Written written);
  const Expr *makeSizeOf(const Type *type, Loc loc);
  /// Instantiates the type if it is an instance that is not yet defined.
  void instantiateIfNeeded(const Type *type, Loc loc);
  bool requireComplete(const Type *type, Loc loc, StringRef what);

private:
  const Type *builtinType(const Builtin &builtin, const Name &name);
  const Type *vectorOrMatrixType(bool isMatrix, ArrayRef<TemplateArg> args, Loc loc);
  const Type *objectType(const Builtin &builtin, const Name &name);
  const Type *checkedArray(const Type *element, uint64_t count, Loc loc);

  Context &context;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Nodes &nodes;
  Literals &literals;
  Instantiator &instantiator;

  llvm::DenseMap<const Type *, std::optional<uint32_t>> sizes;
  std::shared_ptr<types::Sizer> sizer;
};

} // namespace hlslc::sema
