#include "frontend/lower/entry/signature_leaves.h"

namespace hlslc::lower {
namespace {

using ir::Value;

bool goesByColumns(const ir::Type *type, const ir::SignatureElement &element) {
  return type->isMatrix() && element.orientation == ir::Orientation::ColumnMajor;
}

class LeafCollector {
public:
  LeafCollector(ir::Builder &builder, llvm::ArrayRef<ir::SignatureElement> elements)
      : builder(builder), elements(elements), rowsTaken(elements.size()) {}

  std::vector<Leaf> leaves;

  void visit(Value *ref) {
    const ir::Type *type = ref->type->element;
    if (type->leafCount == 0)
      return;
    if (!type->isAggregate())
      return addLeaf(ref);
    size_t first = position;
    for (unsigned i = 0; i < type->count; ++i) {
      if (type->isArray())
        position = first;
      visit(builder.partRef(ref, i));
    }
  }

private:
  void addLeaf(Value *ref) {
    const ir::Type *type = ref->type->element;
    const ir::SignatureElement &element = elements[position];
    size_t rows = goesByColumns(type, element) ? type->columns() : type->isMatrix() ? type->rows() : 1;
    leaves.push_back(
        {ref, &element, llvm::ArrayRef(element.semanticIndices).slice(rowsTaken[position], rows)});
    rowsTaken[position++] += rows;
  }

  ir::Builder &builder;
  llvm::ArrayRef<ir::SignatureElement> elements;
  std::vector<size_t> rowsTaken;
  /// The element that the walk is at. It goes back for each further element of an array.
  size_t position = 0;
};

} // namespace

std::string Leaf::rowName(size_t row) const {
  std::string name =
      element->vulkanBuiltin.empty() ? llvm::StringRef(element->semantic).upper() : element->vulkanBuiltin;
  return (name.empty() ? element->name : name) + std::to_string(semanticIndices[row]);
}

const ir::Type *Leaf::rowType(ir::Module &module) const {
  const ir::Type *type = ref->type->element;
  if (goesByColumns(type, *element))
    return module.vectorType(type->scalar, type->rows());
  return type->isMatrix() ? type->element : type;
}

std::vector<Leaf> leavesOf(ir::Builder &builder, Value *ref, llvm::ArrayRef<ir::SignatureElement> elements) {
  LeafCollector collector(builder, elements);
  collector.visit(ref);
  return std::move(collector.leaves);
}

ir::Values loadRows(ir::Builder &builder, const Leaf &leaf) {
  Value *whole = builder.load(leaf.ref);
  if (!whole->type->isMatrix())
    return {whole};
  return builder.parts(goesByColumns(whole->type, *leaf.element) ? builder.transpose(whole) : whole);
}

void storeRows(ir::Builder &builder, const Leaf &leaf, llvm::ArrayRef<Value *> rows) {
  const ir::Type *type = leaf.ref->type->element;
  if (!type->isMatrix())
    return builder.store(leaf.ref, rows.front());
  Value *whole = builder.construct(
      builder.module.matrixType(type->scalar, rows.size(), rows.front()->type->width()), rows);
  builder.store(leaf.ref, goesByColumns(type, *leaf.element) ? builder.transpose(whole) : whole);
}

} // namespace hlslc::lower
