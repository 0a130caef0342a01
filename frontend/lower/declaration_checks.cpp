// Rules for parameters and attributes that hold in every function, whether or not anything calls it.
#include "frontend/lower/unit.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::Modifier;

/// The direction that the parameter must have, if it does not; otherwise null.
const char *missingDirection(const ast::VarDecl *param) {
  bool isIn = param->has(Modifier::In), isOut = param->has(Modifier::Out);
  if (isStream(param->type))
    return isIn && isOut ? nullptr : "inout";
  if (isPatch(param->type) || param->has(Modifier::Payload))
    return isOut ? "in" : nullptr;
  if (param->has(Modifier::Vertices) || param->has(Modifier::Indices) || param->has(Modifier::Primitives))
    return isIn ? "out" : nullptr;
  return nullptr;
}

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
    for (const ast::VarDecl *param : function->params) {
      if (const char *direction = missingDirection(param))
        unit.error(param->loc, fmt::format("'{}' must be an '{}' parameter", param->name.str(), direction));
      if (param->annotations->packOffset)
        unit.error(param->annotations->packOffset->loc, "packoffset is only allowed in a constant buffer");
    }
  }
}

} // namespace hlslc::lower
