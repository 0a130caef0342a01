// No memory can hold a handle, so a static that has one starts anew in each call of an exported function.
// That is wrong if an earlier call may have assigned it.
#include "ir/core/address.h"
#include "ir/passes/passes.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlslc::ir {
namespace {

/// A static, and the members on the way to a part of it. The elements of an array count as one.
using Part = std::pair<const Global *, std::vector<uint32_t>>;
using Parts = std::set<Part>;

bool overlaps(const Parts &parts, const Part &part) {
  return llvm::any_of(parts, [&](const Part &other) {
    return other.first == part.first && llvm::all_of(llvm::zip(other.second, part.second), [](auto steps) {
             return std::get<0>(steps) == std::get<1>(steps);
           });
  });
}

/// Visits the reads and writes of such statics, but for their initialisation.
void forEachAccess(const Function &function, llvm::function_ref<void(const Value &, const Part &)> visit) {
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->type->isRef())
      return;
    for (Value *operand : instruction->operands) {
      const Global *global = rootOf(operand)->asGlobal();
      if (!global || global->space() != Space::Private || !holdsResource(global->valueType()))
        continue;
      const SourceLoc &at = instruction->loc, &declared = global->loc;
      if (instruction->op == Op::Store &&
          std::tie(at.file, at.line, at.column) == std::tie(declared.file, declared.line, declared.column))
        continue;
      Part part{global, {}};
      for (const Value *step : accessPath(operand))
        if (step->op == Op::Member)
          part.second.push_back(step->imm);
        else if (step->op == Op::Base)
          part.second.insert(part.second.end(), step->imm, 0);
      visit(*instruction, part);
    }
  });
}

} // namespace

void checkObjectStatics(PassContext &context) {
  const Module &module = context.module;
  if (llvm::none_of(module.functions, std::mem_fn(&Function::isExported)))
    return;
  // A shader reaches its own library's exports only through another library.
  const bool hasImports = llvm::any_of(module.functions, std::mem_fn(&Function::isExternal));
  Parts assigned;
  for (const Function *function : module.functions)
    if (function->isExported || hasImports)
      forEachAccess(*function, [&](const Value &access, const Part &part) {
        if (access.op != Op::Load)
          assigned.insert(part);
      });
  for (const Function *function : module.functions) {
    if (assigned.empty() || !function->isExported)
      continue;
    Parts known;
    forEachAccess(*function, [&](const Value &access, const Part &part) {
      if (access.op == Op::Load && overlaps(assigned, part) && !overlaps(known, part) &&
          !context.diagnostics.hasErrors())
        context.diagnostics.error(
            access.loc,
            fmt::format(
                "'{}' holds a resource, so the exported function '{}' cannot see what was assigned to "
                "it before the call; keep what changes, such as an index, in a static of its own",
                part.first->name, function->name));
      if (access.op != Op::Load)
        known.insert(part);
    });
  }
}

} // namespace hlslc::ir
