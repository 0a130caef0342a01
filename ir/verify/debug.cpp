// Debug information: its tables, the scopes of instructions, and the records of variables.
#include "ir/core/debug_records.h"
#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

bool hasShapeOf(const DebugType &type, const DebugInfo &debug) {
  const Type *element = type.element ? debug.type(type.element).type : nullptr;
  switch (type.kind) {
  case DebugTypeKind::Scalar: return type.type->isScalar();
  case DebugTypeKind::Vector:
  case DebugTypeKind::Matrix:
  case DebugTypeKind::Enum:
    return type.type->isNumeric() && type.type->isMatrix() == (type.kind == DebugTypeKind::Matrix) &&
           element && element->isScalar() && element->scalar == type.type->scalar;
  case DebugTypeKind::Array: return type.type->isArray() && element && canHold(type.type->element, element);
  case DebugTypeKind::Struct: return type.type->isStruct();
  case DebugTypeKind::Alias:
  case DebugTypeKind::Const: return element && canHold(type.type, element);
  case DebugTypeKind::Object: break;
  }
  return true;
}

bool fitsIn(const DebugMember &member, const Type *structure, const DebugInfo &debug) {
  if (!structure->isStruct() || member.index >= structure->count)
    return false;
  const Type *part = structure->part(member.index);
  if (member.bitWidth == 0)
    return canHold(part, debug.type(member.type).type);
  return part->isScalar() && uint64_t{member.bitOffset} + member.bitWidth <= bitWidth(part->scalar);
}

Fault checkType(const DebugType &type, size_t earlier, const DebugInfo &debug, TypeChecker &types) {
  if (Fault fault = type.type ? types.checkDataType(type.type) : "a type has none in the IR")
    return fault;
  auto isKnown = [&](const DebugMember &member) { return member.type != 0 && member.type <= earlier; };
  if (type.element > earlier || !llvm::all_of(type.members, isKnown) ||
      llvm::any_of(type.templateArguments,
                   [&](const DebugTemplateArgument &each) { return each.type > earlier; }))
    return "a type names one that does not come before it";
  return unless(
      hasShapeOf(type, debug) &&
          llvm::all_of(type.members, [&](const DebugMember &each) { return fitsIn(each, type.type, debug); }),
      "a type does not have the shape of its type in the IR");
}

Fault checkValue(const DebugRecord &record, const DebugInfo &debug) {
  const Type *source = record.isInMemory() ? record.value->type->element : record.value->type;
  if (uint64_t{record.sourceLeaf} + record.leafCount > source->leafCount)
    return "a debug record takes more leaves than its value has";
  // A target may keep a bool or a min-precision number in memory as another kind.
  if (record.isInMemory() || record.leafCount == 0)
    return nullptr;
  const Type *wanted = leafType(debug.typeOf(record), record.firstLeaf),
             *given = leafType(source, record.sourceLeaf);
  return unless(!wanted->isScalar() ||
                    (given->isScalar() && isFloat(wanted->scalar) == isFloat(given->scalar) &&
                     bitWidth(wanted->scalar) == bitWidth(given->scalar)),
                "a debug record gives its variable a value of another kind");
}

} // namespace

Fault checkDebugTables(const Module &module, TypeChecker &types) {
  const DebugInfo &debug = module.debug;
  auto isTypeOrNone = [&](DebugId id) { return id <= debug.types.size(); };
  for (auto [earlier, type] : llvm::enumerate(debug.types))
    if (Fault fault = checkType(type, earlier, debug, types))
      return fault;
  for (auto [earlier, block] : llvm::enumerate(debug.blocks))
    if (block.parent > earlier || !isTypeOrNone(block.result) || !isTypeOrNone(block.owner) ||
        !llvm::all_of(block.parameters, isTypeOrNone) || llvm::is_contained(block.parameters, 0))
      return "a block names a type that is not there, or a block that does not come before it";
  for (auto [earlier, scope] : llvm::enumerate(debug.scopes))
    if (scope.block == 0 || scope.block > debug.blocks.size() || scope.inlinedAt.scope > earlier)
      return "a scope names a block that is not there, or a scope that does not come before it";
  for (const DebugVariable &variable : debug.variables)
    if (variable.type == 0 || !isTypeOrNone(variable.type) || variable.block > debug.blocks.size())
      return "a variable names a type or a block that is not there";
  if (!debug.isEmpty() && module.files.empty())
    return "there are scopes, and no file";
  return checkRecords(debug.globals, nullptr, debug);
}

Fault checkScope(DebugId scope, const Function &function, const DebugInfo &debug) {
  if (scope == 0)
    return nullptr;
  if (scope > debug.scopes.size())
    return "its location has a scope that is not there";
  return unless(function.loc.scope == 0 || debug.isWithin(scope, function.loc.scope),
                "its scope is neither in its function, nor in one that was inlined there");
}

Fault checkRecords(llvm::ArrayRef<DebugRecord> records, const Function *function, const DebugInfo &debug) {
  for (const DebugRecord &record : records) {
    if (record.variable == 0 || record.variable > debug.variables.size() || (record.scope == 0) != !function)
      return "a debug record lacks its variable or its scope";
    if (Fault fault = function ? checkScope(record.scope, *function, debug) : nullptr)
      return fault;
    const DebugId block = debug.variable(record.variable).block;
    if (function && block && block != debug.scope(record.scope).block)
      return "a debug record is not in the scope of its variable";
    if (uint64_t{record.firstLeaf} + record.leafCount > debug.typeOf(record)->leafCount)
      return "a debug record names more leaves than its variable has";
    if (!function && record.value && !record.value->asGlobal())
      return "outside functions, a debug record names a global";
    if (Fault fault = record.value ? checkValue(record, debug) : nullptr)
      return fault;
  }
  return nullptr;
}

} // namespace hlslc::ir::verify
