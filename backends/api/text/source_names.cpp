// Finds what the source called a function's values, in the records of the IR's debug information.
#include "backends/api/text/translation.h"
#include "ir/core/debug_records.h"

namespace hlslc::text {

using namespace ir;

/// The name of the variable, or of the member of it, that the record's value is the whole of; or else empty.
static std::string nameIn(const DebugInfo &debug, const DebugRecord &record, const Type *held) {
  std::string name = debug.variable(record.variable).name;
  const Type *type = debug.typeOf(record);
  if (record.sourceLeaf != 0 || record.leafCount != held->leafCount)
    return "";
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

void Translation::findSourceNames(const Function &function) {
  if (module.debug.isEmpty() || !namedFunctions.insert(&function).second)
    return;
  forEachInstruction(function.body, [&](const Value *instruction) {
    for (const DebugRecord &record : module.debug.before(*instruction)) {
      Value *value = record.value ? resolved(record.value) : nullptr;
      if (!value || !value->isLocal())
        continue;
      // A parameter that is a struct is taken apart at once.
      Value *whole = value;
      while (whole->is(Op::Extract))
        whole = whole->operand(0);
      const DebugVariable &variable = module.debug.variable(record.variable);
      if (whole->is(Op::Param) && !whole->parent->owner && variable.parameter == whole->imm + 1)
        sourceNames.try_emplace(whole, variable.name);
      else if (!sourceNames.contains(value))
        if (std::string name =
                nameIn(module.debug, record, value->type->isRef() ? value->type->element : value->type);
            !name.empty())
          sourceNames[value] = std::move(name);
    }
  });
}

llvm::StringRef Translation::sourceNameOf(const Value *value) const {
  if (value->is(Op::Var) && value->text)
    return value->text;
  auto found = sourceNames.find(value);
  return found == sourceNames.end() ? llvm::StringRef() : found->second;
}

} // namespace hlslc::text
