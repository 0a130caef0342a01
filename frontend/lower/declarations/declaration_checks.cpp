// Rules for attributes that hold in every function, whether or not anything calls it.
#include "frontend/lower/program.h"

namespace hlslc::lower {
namespace {

void checkRepeatedAttributes(ProgramLowering &program, const ast::FunctionDecl *function) {
  auto isSame = [](const ast::AttrArg &a, const ast::AttrArg &b) { return a.integer == b.integer; };
  for (const ast::Attr &attr : function->attrs) {
    bool givesSize = attr.kind == ast::AttrKind::WaveSize || attr.kind == ast::AttrKind::NumThreads;
    const ast::Attr *first = function->attr(attr.kind);
    if (!givesSize || llvm::equal(attr.args, first->args, isSame))
      continue;
    program.error(first->loc, "this attribute is given again, with other values");
    return program.diagnostics.note(program.locate(attr.loc), "the other is here");
  }
}

} // namespace

void checkDeclarations(ProgramLowering &program) {
  for (const ast::FunctionDecl *function : program.context.unit.functions) {
    checkRepeatedAttributes(program, function);
    if (!program.isLibrary())
      declaredStage(program, function);
  }
}

} // namespace hlslc::lower
