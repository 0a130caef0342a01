// Where DXC reads other bytes of a buffer than the layout rules say.
#include "frontend/intrinsics/table.h"
#include "frontend/lower/differences/differences.h"

namespace hlslc::lower {
namespace {

using intrinsics::ObjectKind;
using llvm::dyn_cast;

bool hasRowsAndColumns(const ast::Type *type) {
  return type->isMatrix() && type->rows > 1 && type->columns > 1;
}

bool isStructured(const ast::Type *type) {
  return intrinsics::isObject(type, ObjectKind::Structured) ||
         intrinsics::isObject(type, ObjectKind::AppendStructured) ||
         intrinsics::isObject(type, ObjectKind::ConsumeStructured);
}

/// Whether the type is, or holds, a matrix that lies by rows.
bool holdsRows(const ast::Context &context, const ast::Type *type,
               llvm::SmallPtrSetImpl<const ast::Type *> &seen) {
  type = type->innermost();
  if (!type->isStruct())
    return hasRowsAndColumns(type) && context.isRowMajor(type);
  const ast::StructDecl &record = *type->structDecl;
  return seen.insert(record.type).second && ((record.base && holdsRows(context, record.base->type, seen)) ||
                                             llvm::any_of(record.fields, [&](const ast::FieldDecl *field) {
                                               return holdsRows(context, field->type, seen);
                                             }));
}

} // namespace

void DifferenceFinder::checkBufferAccess(const ast::BuiltinCallExpr &call, llvm::StringRef name) {
  const ast::Type *buffer = call.object->type;
  if (isStructured(buffer)) {
    const ast::Type *record = intrinsics::containedType(buffer);
    bool isByRows = program.context.isRowMajor(record);
    if (isDxil && hasRowsAndColumns(record) && isByRows != program.language.rowMajorByDefault &&
        (call.type->isMatrix() || name == "Append"))
      warn(&call,
           llvm::Twine("this record lies by ") + (isByRows ? "rows" : "columns") +
               ", as it is declared, and DXC's DXIL goes by -Zpr alone; put the matrix in a struct, with "
               "the orientation that you mean");
    const ast::VarDecl *var =
        isSpirv && name.ends_with("Counter") ? effects::namedGlobal(call.object) : nullptr;
    if (var && !var->attr(ast::AttrKind::VkCounterBinding) && checked.insert(var).second)
      counters.emplace_back(&call, function);
    return;
  }
  if (!intrinsics::isObject(buffer, ObjectKind::ByteAddress) || (name != "Load" && name != "Store"))
    return;
  const ast::Type *type = !call.templateArgs.empty() ? call.templateArgs.front().type
                          : name == "Load"           ? call.type
                                                     : call.args[1]->type;
  if (name == "Load")
    loadedTypes.insert(type->canonical);
  if (isDxil && name == "Load" && hasRowsAndColumns(type) && !program.context.isRowMajor(type))
    warn(&call,
         "this matrix is read by columns, as 'Store' writes it, and DXC's DXIL reads it by rows; load a "
         "'row_major' typedef for rows, or load the columns as vectors");
  if (!isSpirv)
    return;
  checkBufferType(type);
  if (llvm::SmallPtrSet<const ast::Type *, 4> seen;
      !program.options.rowMajorRawMatrices && holdsRows(program.context, type, seen))
    warn(&call, "a row-major matrix lies by rows here, and in DXC's SPIR-V by columns; declare it "
                "'column_major', or give both compilers -fspv-use-legacy-buffer-matrix-order for rows");
}

void DifferenceFinder::checkMatrixPart(const ast::Expr *part, const ast::Expr *matrix) {
  const ast::Expr *root = outermostContainer(matrix);
  const auto *call = dyn_cast<ast::BuiltinCallExpr>(root);
  const auto *named = dyn_cast<ast::VarRefExpr>(root);
  bool isSubscript = llvm::isa<ast::IndexExpr>(part);
  if (call && call->object && isStructured(call->object->type) && bitWidth(matrix->type->scalar) == 16 &&
      !isMinPrecision(matrix->type->scalar) && matrix->type->components() > 1)
    warn(part, "the scalars of this matrix are 2 bytes apart, and to a subscript in DXC's DXIL 4; copy the "
               "whole matrix to a variable first");
  else if (root != matrix && matrix->type->components() > 1 &&
           (named ? !VariablePart{named->var}.isGlobal() : !root->isLValue))
    matrixParts.emplace_back(part, root->type->canonical);
  if (isSubscript && named && root != matrix && hasRowsAndColumns(matrix->type) &&
      program.context.isRowMajor(matrix->type))
    rowSubscripts.emplace_back(part, named->type->canonical);
}

void DifferenceFinder::checkLoadedMatrices() {
  for (auto [part, record] : matrixParts)
    if (loadedTypes.contains(record))
      warn(part, "DXC's DXIL reads the wrong element of a matrix within a struct that 'Load' gives; copy the "
                 "whole matrix to a variable first");
}

void DifferenceFinder::checkPayloadSubscripts() {
  for (auto [subscript, record] : rowSubscripts)
    if (payloadTypes.contains(record))
      warn(subscript,
           "this matrix lies by rows in the payload, and a subscript in DXC's DXIL goes by columns; "
           "write '._m01', or copy the whole matrix, in every stage");
}

void DifferenceFinder::checkConstantMatrix(const ast::Expr *matrix) {
  constexpr uint32_t RowBytes = 16;
  // Any other starts a row.
  if (hasRowsAndColumns(matrix->type) || program.module.options.ruleSet != "dx")
    return;
  const auto *root = dyn_cast<ast::VarRefExpr>(outermostContainer(matrix));
  if (!root || root->var->storage != ast::Storage::Uniform)
    return;
  const ast::Decl *decl = root->var;
  uint32_t offset = 0;
  if (const auto *member = dyn_cast<ast::MemberExpr>(matrix)) {
    const ast::Type *record = member->base->type;
    decl = member->field;
    if (!containsObject(record))
      offset = program.types.layoutOf(record, types::Memory::Constants)
                   ->members[program.types.partOf(record->structDecl, member->field).member]
                   .offset;
  } else if (auto uniform = program.uniforms.find(root->var);
             uniform != program.uniforms.end() && uniform->second.kind == Uniform::Kind::BlockMember &&
             uniform->second.global) {
    offset = uniform->second.global->attributes().layout->members[uniform->second.member].offset;
  }
  if (offset % RowBytes != 0 && checked.insert(decl).second)
    warn(matrix,
         "'" + decl->name + "' is read from byte " + llvm::Twine(offset % RowBytes) +
             " of its row, where reflection says it is, and in DXC's DXIL from the row's start; declare "
             "it as a vector");
}

void DifferenceFinder::checkBufferType(const ast::Type *type) {
  type = type->innermost();
  if (type->isObject() && !type->args.empty() && !type->args.front().isValue)
    type = type->args.front().type->innermost();
  const ast::StructDecl *record = type->structDecl;
  if (!record || !hasBitFields(type) || !checked.insert(record).second)
    return;
  if (record->base)
    checkBufferType(record->base->type);
  for (auto [index, field] : llvm::enumerate(record->fields)) {
    checkBufferType(field->type);
    if (field->bitOffset != 0 && field->type->scalar != record->fields[index - 1]->type->scalar)
      return warn(field->loc,
                  "this bitfield shares an integer with the one before, and in DXC's SPIR-V starts "
                  "another, as their types differ; give both one type, or put 'uint : 0' between");
  }
}

} // namespace hlslc::lower
