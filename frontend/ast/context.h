// Owns the nodes and types of one translation unit.
#pragma once

#include "frontend/ast/constant.h"
#include "frontend/ast/stmt.h"
#include "frontend/lex/language_options.h"
#include "ir/support/meter.h"

#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace hlslc::ast {

class Context {
  Meter ownMeter_;

public:
  /// With no meter, it has one of its own.
  explicit Context(const lex::LanguageOptions &options, Meter *meter = nullptr);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  const lex::LanguageOptions options;
  Meter &meter; ///< Its nodes and types are spent from this.
  TranslationUnit unit;
  ConstantCache constants{meter};
  /// Counts what checking one function has done that later code could notice, such as making an instance of a
  /// template. A declaration that adds to it is never left out of a compile; see `parse::Omission`.
  size_t lastingEffects = 0;

  const Type *voidType() const { return void_; }
  const Type *stringType() const { return string_; }
  const Type *scalarType(ScalarKind kind) { return numericType(TypeKind::Scalar, kind, 1, 1); }
  const Type *vectorType(ScalarKind kind, unsigned size) {
    return numericType(TypeKind::Vector, kind, 1, size);
  }
  const Type *matrixType(ScalarKind kind, unsigned rows, unsigned columns) {
    return numericType(TypeKind::Matrix, kind, rows, columns);
  }
  /// Rows and columns are 1 to MaxShortWidth, except that a vector may be long.
  const Type *numericType(TypeKind shape, ScalarKind kind, unsigned rows, unsigned columns) {
    if (columns > MaxShortWidth)
      return makeNumeric(shape, kind, rows, columns);
    const Type *&slot = numeric_[unsigned(kind)][unsigned(shape) - 1][rows - 1][columns - 1];
    return slot ? slot : (slot = makeNumeric(shape, kind, rows, columns));
  }
  /// The shape of the numeric type `shape` with components of `kind`, unqualified.
  const Type *withScalar(const Type *shape, ScalarKind kind) {
    return numericType(shape->kind, kind, shape->rows, shape->columns);
  }
  const Type *arrayType(const Type *element, uint32_t count);
  /// `name` must outlive the context.
  const Type *objectType(const intrinsics::ObjectInfo *info, llvm::StringRef name,
                         llvm::ArrayRef<TemplateArg> args = {});
  /// The one type equal to `prototype`, whose `canonical` and `depth` are ignored.
  const Type *intern(const Type &prototype);

  // Qualifiers. Each reaches through arrays to their element.
  const Type *withConst(const Type *type, bool isConst = true);
  const Type *withOrientation(const Type *type, Orientation orientation);
  /// `type` with the `promotedFrom` of `model`, if they have one scalar kind.
  const Type *promotedLike(const Type *type, const Type *model);
  const Type *withNorm(const Type *type, Norm norm);
  const Type *withCoherence(const Type *type, bool isGloballyCoherent = true);
  const Type *withReorderCoherence(const Type *type);

  bool isRowMajor(const Type *matrix) const {
    return matrix->orientation == Orientation::Default ? options.rowMajorByDefault
                                                       : matrix->orientation == Orientation::RowMajor;
  }

  /// Whether a library exports the function, when there is no `-exports`.
  bool isExportedByDefault(const FunctionDecl &function) const;

  /// Nodes are never destroyed, so they own nothing.
  template <typename Node>
  Node *make() {
    return new (arena_.Allocate<Node>()) Node();
  }
  template <typename Node>
  Node *makeDecl(llvm::StringRef name, Loc loc) {
    Node *decl = make<Node>();
    decl->id = declCount_++;
    decl->name = name;
    decl->loc = loc;
    return decl;
  }
  template <typename T>
  llvm::ArrayRef<T> copy(llvm::ArrayRef<T> items) {
    if (items.empty())
      return {};
    T *storage = arena_.Allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), storage);
    return {storage, items.size()};
  }
  llvm::StringRef copy(llvm::StringRef text) { return text.copy(arena_); }
  const ir::RootSignature *keep(ir::RootSignature signature);

  uint32_t declCount() const { return declCount_; }

private:
  struct TypeInfo : llvm::DenseMapInfo<const Type *> {
    static unsigned getHashValue(const Type *type);
    static bool isEqual(const Type *a, const Type *b);
  };

  const Type *makeNumeric(TypeKind shape, ScalarKind kind, unsigned rows, unsigned columns);

  Meter::Arena arena_ = meter.makeArena();
  llvm::DenseSet<const Type *, TypeInfo> types_;
  const Type *numeric_[ScalarKindCount][3][MaxShortWidth][MaxShortWidth] = {};
  const Type *void_;
  const Type *string_;
  std::vector<std::unique_ptr<ir::RootSignature>> rootSignatures_;
  uint32_t declCount_ = 0;
};

} // namespace hlslc::ast
