#include "backends/wgsl/compilation.h"

#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {

using namespace ir;

ScalarKind declaredKind(ScalarKind kind) {
  if (!isMinPrecision(kind))
    return kind;
  return isFloat(kind) ? ScalarKind::F32 : isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
}

Global *Compilation::createStageGlobal(llvm::StringRef name, const Type *type, Space space, SourceLoc loc) {
  Global *global = module.createGlobal(name, type, space, loc);
  SignatureElement &element = global->interface.elements.emplace_back();
  element.name = element.semantic = name;
  element.semanticIndices.resize(type->isArray() ? type->count : 1);
  entry.interface.push_back(global);
  return global;
}

Value *Compilation::loadBuiltin(Builder &builder, llvm::StringRef name, const Type *type) {
  auto known = llvm::find_if(inputs, [&](const StageVariable &input) { return input.builtin == name; });
  if (known == inputs.end())
    known = inputs.insert(known, {createStageGlobal(name, type, Space::Input, entry.loc), name});
  const Region *outermost = &builder.region();
  while (outermost->owner)
    outermost = enclosingRegion(outermost);
  if (outermost == &entry.function->body)
    return builder.load(known->global);

  Global *&copy = builtinCopies[name];
  if (!copy) {
    copy = module.createGlobal(name, type, Space::Private, entry.loc);
    Value *start = entry.function->body.first;
    while (start->is(Op::Var))
      start = start->next;
    Builder prologue(module);
    prologue.insertBefore(start);
    prologue.store(copy, prologue.load(known->global));
  }
  return builder.load(copy);
}

} // namespace hlslc::wgsl
