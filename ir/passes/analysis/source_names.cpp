#include "ir/passes/analysis/source_names.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::ir {

/// Empty unless the record gives all of `held` to a variable, or to a member of it.
static std::string nameIn(const DebugInfo &debug, const DebugRecord &record, const Type *held) {
  if (record.sourceLeaf != 0 || record.leafCount != held->leafCount)
    return "";
  std::string name = debug.variable(record.variable).name;
  const Type *type = debug.typeOf(record);
  for (uint64_t leaf = record.firstLeaf; type->leafCount != record.leafCount;) {
    if (!type->isStruct())
      return "";
    unsigned index = 0;
    for (; index + 1 < type->count && leaf >= type->part(index)->leafCount; ++index)
      leaf -= type->part(index)->leafCount;
    name += "_" + type->members()[index].name;
    type = type->part(index);
  }
  return name;
}

std::vector<NamedValue> findSourceNames(const Module &module, const Function &function) {
  std::vector<NamedValue> names;
  llvm::DenseSet<const Value *> named;
  if (module.debug.isEmpty())
    return names;
  forEachInstruction(function.body, [&](Value *instruction) {
    for (const DebugRecord &record : module.debug.before(*instruction)) {
      Value *value = record.value ? resolved(record.value) : nullptr;
      if (!value || !value->isLocal())
        continue;
      // A parameter that is a struct is taken apart at once.
      Value *whole = value;
      while (whole->is(Op::Extract))
        whole = whole->operand(0);
      const DebugVariable &variable = module.debug.variable(record.variable);
      const bool isParameter =
          whole->is(Op::Param) && !whole->parent->owner && variable.parameter == whole->imm + 1;
      if (named.contains(isParameter ? whole : value))
        continue;
      std::string name = isParameter ? variable.name
                                     : nameIn(module.debug, record,
                                              value->type->isRef() ? value->type->element : value->type);
      if (!name.empty()) {
        names.push_back({isParameter ? whole : value, std::move(name), instruction});
        named.insert(names.back().value);
      }
    }
  });
  return names;
}

} // namespace hlslc::ir
