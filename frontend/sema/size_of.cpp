// `sizeof`, which is the stride of a type in a structured buffer under Direct3D's rules.
#include "frontend/sema/sema.h"
#include "layout/rules.h"

namespace hlslc::sema {
namespace {

/// Asks `layout` about a stand-in for the type, in which only the sizes of the scalars are kept.
class Measurer {
public:
  struct Measured {
    const ir::Type *type = nullptr;
    const ir::Layout *layout = nullptr;
  };

  /// Its layout is null if the type is too large.
  Measured measure(const Type *type) {
    if (type->isStruct())
      return measureStruct(*type->structDecl);
    if (type->isArray()) {
      Measured element = measure(type->element);
      return element.layout ? Measured{module.arrayType(element.type, type->count),
                                       rules.array(element.layout, type->count)}
                            : Measured();
    }
    ir::ScalarKind kind = ir::unsignedKind(type->isObject() ? 64 : storedBits(type));
    const ir::Type *numeric = type->isMatrix() ? module.matrixType(kind, type->rows, type->columns)
                                               : module.vectorType(kind, type->columns);
    return {numeric, rules.numeric(numeric, ir::Orientation::ColumnMajor)};
  }

private:
  static unsigned storedBits(const Type *type) {
    return type->scalar == ScalarKind::Bool || isMinPrecision(type->scalar) ? 32 : bitWidth(type->scalar);
  }

  Measured measureStruct(const StructDecl &record) {
    if (auto found = known.find(&record); found != known.end())
      return found->second;
    SmallVector<const Type *, 16> parts;
    if (record.base)
      parts.push_back(record.base->type);
    for (const FieldDecl *field : record.fields)
      if (!field->bitWidth || (field->bitOffset == 0 && *field->bitWidth != 0))
        parts.push_back(field->type);
    ir::StructInfo info;
    SmallVector<layout::Member, 16> members;
    for (const Type *part : parts) {
      Measured member = measure(part);
      if (!member.layout)
        return {};
      info.members.push_back({.type = member.type});
      members.push_back({member.layout});
    }
    const ir::Type *type = module.structType(std::move(info));
    layout::Fault fault;
    return known[&record] = {type, rules.structure(type, members, layout::Placement::Struct, fault)};
  }

  ir::Module module;
  layout::Rules rules{module, layout::RuleSet::Dx, layout::Usage::Storage};
  llvm::DenseMap<const StructDecl *, Measured> known;
};

bool hasSize(const Type *type) {
  if (type->isString() || type->isUnsizedArray())
    return false;
  for (LeafCursor leaf(type->innermost()); containsObject(type) && !leaf.atEnd(); leaf.advance(leaf.run()))
    if (leaf.type()->isObject() && !intrinsics::isObject(leaf.type(), intrinsics::ObjectKind::BufferPointer))
      return false;
  return true;
}

} // namespace

const Expr *Sema::makeSizeOf(const Type *type, Loc loc) {
  if (!type || type->isDependent() || !requireComplete(type, loc, "the operand of 'sizeof'"))
    return nullptr;
  if (type->isLiteral() || !hasSize(type))
    return error(loc, "invalid application of 'sizeof' to type " + quote(type));
  auto [entry, isNew] = sizes.try_emplace(type->canonical);
  if (isNew) {
    Measurer measurer;
    const ir::Layout *layout = measurer.measure(type).layout;
    if (!layout)
      return limitExceeded(loc, "the size of this type in bytes", layout::MaxSize);
    entry->second = llvm::alignTo(layout->size, layout->alignment);
  }
  return makeInteger(context.scalarType(ScalarKind::UInt), entry->second, loc);
}

} // namespace hlslc::sema
