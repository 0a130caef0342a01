#include "ir/passes/legalize/keep_only_names.h"

#include "ir/core/debug_records.h"
#include "ir/passes/analysis/source_names.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

void keepOnlyNames(Module &module) {
  std::vector<NamedValue> names;
  for (const Function *function : module.functions)
    llvm::append_range(names, findSourceNames(module, *function));
  stripDebugInfo(module);
  // A Var has its name in itself.
  llvm::erase_if(names, [](const NamedValue &named) { return named.value->is(Op::Var); });
  if (names.empty())
    return;
  DebugInfo &debug = module.debug;
  debug.blocks.emplace_back();
  const DebugId scope = debug.scopeOf(1);
  llvm::SmallDenseMap<const Type *, DebugId, 16> types;
  for (NamedValue &named : names) {
    const Type *type = named.value->type->isRef() ? named.value->type->element : named.value->type;
    auto [known, isNew] = types.try_emplace(type, debug.types.size() + 1);
    if (isNew)
      debug.types.push_back({.kind = DebugTypeKind::Object, .type = type});
    debug.variables.push_back({.name = std::move(named.name), .type = known->second});
    debug.edit(named.from->records)
        .push_back({.variable = static_cast<DebugId>(debug.variables.size()),
                    .scope = scope,
                    .leafCount = static_cast<uint32_t>(type->leafCount),
                    .value = named.value});
  }
}

} // namespace hlslc::ir
