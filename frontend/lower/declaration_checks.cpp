// Rules for attributes that hold in every function, whether or not anything calls it.
#include "frontend/lower/unit.h"

namespace hlslc::lower {
namespace {

void checkRepeatedAttributes(Unit &unit, const ast::FunctionDecl *function) {
  auto isSame = [](const ast::AttrArg &a, const ast::AttrArg &b) { return a.integer == b.integer; };
  for (const ast::Attr &attr : function->attrs) {
    bool givesSize = attr.kind == ast::AttrKind::WaveSize || attr.kind == ast::AttrKind::NumThreads;
    const ast::Attr *first = function->attr(attr.kind);
    if (!givesSize || llvm::equal(attr.args, first->args, isSame))
      continue;
    unit.error(first->loc, "this attribute is given again, with other values");
    return unit.diagnostics.note(unit.locate(attr.loc), "the other is here");
  }
}

} // namespace

void checkDeclarations(Unit &unit) {
  for (const ast::FunctionDecl *function : unit.context.unit.functions) {
    checkRepeatedAttributes(unit, function);
    if (!unit.isLibrary())
      declaredStage(unit, function);
  }
}

} // namespace hlslc::lower
