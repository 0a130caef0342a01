#include "ir/passes/flatten_records.h"

#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

namespace {

/// The struct or the scalar that arrays, matrices and vectors are made of.
const Layout *unitOf(const Layout *layout) {
  while (layout->element)
    layout = layout->element;
  return layout;
}

uint64_t unitsIn(const Type *type) {
  return type->isArray() ? type->count * unitsIn(type->element) : type->isStruct() ? 1 : type->leafCount;
}

/// Whether each part lies at the first place that the size of its scalars allows. Gives that size, or 0 if
/// not.
uint32_t packedAlignment(const Type *type, const Layout *layout,
                         llvm::DenseMap<const Layout *, uint32_t> &known) {
  if (type->isScalar())
    return layout->size == (type->isBool() ? 4 : bitWidth(type->scalar) / 8) ? layout->size : 0;
  if (!type->isStruct()) {
    const Type *part = type->isMatrix() && type->element->isVector() ? type->element->element : type->element;
    uint64_t step = !type->isMatrix()                              ? 1
                    : layout->orientation == Orientation::RowMajor ? type->columns()
                                                                   : type->rows();
    bool isDense = layout->stride == step * layout->element->size &&
                   layout->size == unitsIn(type) * unitOf(layout)->size;
    return isDense ? packedAlignment(part, layout->element, known) : 0;
  }
  if (auto found = known.find(layout); found != known.end())
    return found->second;
  uint64_t end = 0;
  uint32_t widest = 1;
  for (auto [member, place] : llvm::zip_equal(type->members(), layout->members)) {
    uint32_t alignment = packedAlignment(member.type, place.layout, known);
    if (alignment == 0 || place.offset != llvm::alignTo(end, alignment))
      return 0;
    end = uint64_t{place.offset} + place.layout->size;
    widest = std::max(widest, alignment);
  }
  return known[layout] = layout->size == llvm::alignTo(end, widest) ? widest : 0;
}

/// A ref into a record, as a place among the units of a flat member.
class FlatRef {
public:
  FlatRef(Builder &builder, FlatRecords &records, Value *ref)
      : builder(builder), index(builder.module.uint32(0)) {
    Module &module = builder.module;
    const Value *root = rootOf(ref);
    const Layout *form = records.formOf(root->type->layout);
    units = builder.emit(Op::NodeRecordRef, module.refType(form->structType, root->type->space, form),
                         root->operands);
    for (Value *step : accessPath(ref)) {
      const Layout *whole = step->operand(0)->type->layout;
      if (step->is(Op::Member)) {
        units = builder.member(unitAt(0), step->imm);
        index = module.uint32(0);
      } else {
        uint32_t stride = whole->partStride() / std::max(unitOf(whole)->size, 1U);
        index = builder.add(index, builder.mul(step->operand(1), module.uint32(stride)));
      }
    }
  }

  Value *unitAt(uint32_t further) const {
    const Type *type = units->type->element;
    return type->isArray() || type->isVector()
               ? builder.element(units, builder.add(index, builder.module.uint32(further)))
               : units;
  }

private:
  Builder &builder;
  Value *units = nullptr;
  Value *index;
};

} // namespace

std::pair<const Type *, const Layout *> FlatRecords::flatMember(const StructMember &member,
                                                                const Layout *layout) {
  const Type *type = member.type, *leaf = type->withoutArrays();
  const Layout *unit = leaf->isStruct() ? formOf(unitOf(layout)) : unitOf(layout);
  const Type *unitType = leaf->isStruct()
                             ? unit->structType
                             : module.scalarType(leaf->isBool() ? ScalarKind::U32 : leaf->scalar);
  auto count = uint32_t(unitsIn(type));
  bool isGrid = isDispatchGrid(member.semantic) && leaf->isScalar();
  bool isVector = keepsVectors && (type->isVector() || isGrid) && count <= 4;
  if (type->isStruct() || type->isScalar() || (isVector && count == 1))
    return {unitType, unit};
  return {isVector ? module.vectorType(unitType->scalar, count) : module.arrayType(unitType, count),
          module.layout({.kind = isVector ? LayoutKind::Vector : LayoutKind::Array,
                         .size = layout->size,
                         .alignment = unit->alignment,
                         .stride = unit->size,
                         .element = unit})};
}

const Layout *FlatRecords::formOf(const Layout *record) {
  if (const Layout *known = forms.lookup(record))
    return known;
  StructInfo info = *record->structType->structure;
  info.isRayPayload = false;
  llvm::SmallVector<MemberLayout, 16> members(record->members);
  for (auto [member, place] : llvm::zip_equal(info.members, members))
    std::tie(member.type, place.layout) = flatMember(member, place.layout);
  Layout form = *record;
  form.structType = module.structType(std::move(info));
  form.members = members;
  return forms[record] = module.layout(form);
}

void FlatRecords::rewriteAccesses(Function &function) {
  if (!module.mayHave({Op::NodeRecordRef}))
    return;
  constexpr OpSet Accesses = OpSet::of({OpFamily::Atomic}) | OpSet{Op::Load, Op::Store};
  rewrite(module, function, Accesses, [&](Builder &builder, Value *access) -> Value * {
    Value *ref = access->operand(0);
    if (!isNodeRecord(ref->type->space))
      return nullptr;
    const FlatRef flat(builder, *this, ref);
    if (access->family() == OpFamily::Atomic) {
      access->operands[0] = flat.unitAt(0);
      return nullptr;
    }
    Values scalars;
    if (access->is(Op::Store))
      builder.flatten(access->operand(1), scalars);
    llvm::ArrayRef<Value *> rest = scalars;
    forEachScalar(ref->type->element, ref->type->layout,
                  [&](ScalarKind kind, uint32_t offset, uint32_t size) {
                    Value *unit = flat.unitAt(offset / size);
                    if (access->is(Op::Store))
                      builder.store(unit, builder.convert(rest.consume_front(), unit->type->element->scalar));
                    else
                      scalars.push_back(builder.convert(builder.load(unit), kind));
                  });
    rest = scalars;
    return access->is(Op::Store) ? module.none() : builder.unflatten(access->type, rest);
  });
}

void checkRecordsArePacked(const Module &module, Diagnostics &diagnostics) {
  llvm::DenseMap<const Layout *, uint32_t> known;
  auto isPacked = [&](const Type *type) {
    return !type->element || packedAlignment(type->element, type->layout, known) != 0;
  };
  for (const EntryPoint &entry : module.entryPoints)
    for (const std::vector<NodePort> *ports : {&entry.node.inputs, &entry.node.outputs})
      for (const NodePort &port : *ports)
        if (!isPacked(port.type))
          diagnostics.error(port.loc, "the record of '" + port.name +
                                          "' has gaps in its layout, which a node's record cannot have");
}

} // namespace hlslc::ir
