// How DXC passes arguments. Its DXIL evaluates them from right to left and copies outputs whole; its SPIR-V
// passes outputs by reference.
#include "frontend/intrinsics/emit.h"
#include "frontend/lower/differences/differences.h"

namespace hlslc::lower {
namespace {

using ast::Modifier;
using llvm::dyn_cast;

/// Arguments are compared pair by pair.
constexpr size_t MaxArguments = 32;

/// The parameter of an argument that names storage, and is not read as it is evaluated.
bool isOutput(const ast::Expr *call, unsigned index) {
  if (const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(call))
    return intrinsics::directionOf(*builtin, index) != intrinsics::Direction::In;
  const ast::VarDecl *param = llvm::cast<ast::CallExpr>(call)->callee->params[index];
  return param->has(Modifier::Out) || isNeverCopied(param);
}

/// Whether one of the function's outermost statements assigns all of the parameter.
bool assignsWhole(const ast::FunctionDecl &function, const ast::VarDecl *param) {
  return !function.body || llvm::any_of(function.body->body, [&](const ast::Stmt *stmt) {
    const auto *statement = dyn_cast<ast::ExprStmt>(stmt);
    const ast::Expr *target = nullptr;
    if (const auto *assign = statement ? dyn_cast<ast::AssignExpr>(statement->expr) : nullptr)
      target = assign->target;
    else if (const auto *change = statement ? dyn_cast<ast::CompoundAssignExpr>(statement->expr) : nullptr)
      target = change->target;
    const auto *named = llvm::dyn_cast_or_null<ast::VarRefExpr>(target);
    return named && named->var == param;
  });
}

} // namespace

void DifferenceFinder::checkCall(const ast::CallExpr &call) {
  if (isDxil)
    checkOrder(&call, call.args);
  if (isDxil && program.language.version == 2016)
    callsWithConstants.push_back(&call);
  for (auto [index, param] : llvm::enumerate(call.callee->params.take_front(MaxArguments))) {
    if (!param->has(Modifier::Out) || isNeverCopied(param) || containsObject(param->type) ||
        checkOutputInObject(call, index))
      continue;
    if (isDxil)
      checkDxilOutput(call, index);
    else
      checkSpirvOutput(call, index);
  }
}

void DifferenceFinder::checkOrder(const ast::Expr *call, llvm::ArrayRef<const ast::Expr *> args) {
  auto writes = [&](const ast::Expr *argument) { return uses.mayWrite(argument); };
  if (args.size() < 2 || args.size() > MaxArguments || llvm::none_of(args, writes))
    return;
  llvm::SmallVector<Uses, 4> earlier;
  for (auto [index, argument] : llvm::enumerate(args)) {
    Uses used = uses.of(argument);
    std::optional<VariablePart> output = isOutput(call, index) ? partNamedBy(argument) : std::nullopt;
    const auto *ours = dyn_cast<ast::CallExpr>(call);
    if (output && ours && ours->callee->params[index]->has(Modifier::In) && output->var &&
        output->var->storage == ast::Storage::Static) {
      for (const ast::Expr *other : args)
        if (other != argument && Uses{.reads = {*output}}.conflictWith({.writes = uses.of(other).writes}))
          return warn(call, "'" + output->name() +
                                "' is copied in after another argument changes it, and in DXC's DXIL before; "
                                "give that argument, or the old value, a variable of its own");
    }
    if (output)
      llvm::erase_if(used.reads, [&](const VariablePart &part) { return part.var == output->var; });
    for (const Uses &other : earlier)
      if (const VariablePart *part = used.conflictWith(other))
        return warn(call,
                    "one argument changes '" + part->name() +
                        "' and another uses it; they are evaluated from left to right, and in DXC's DXIL "
                        "from right to left. Give them variables of their own, in the order that you mean");
    earlier.push_back(std::move(used));
  }
}

/// Returns whether it warned.
bool DifferenceFinder::checkOutputInObject(const ast::CallExpr &call, unsigned index) {
  const ast::Expr *argument = call.args[index];
  std::optional<VariablePart> part = call.object && !llvm::isa<ast::OutArgExpr, ast::SwizzleExpr>(argument)
                                         ? partNamedBy(argument)
                                         : std::nullopt;
  if (!part || part->isGlobal() || !Uses{.writes = {*part}}.conflictWith(uses.ofBody(call)))
    return false;
  warn(argument, "the method works on a copy of this part of '" + part->name() +
                     "' and also uses it as a member; DXC passes the variable itself. Pass a local copy, or "
                     "let the method use one name");
  return true;
}

void DifferenceFinder::checkDxilOutput(const ast::CallExpr &call, unsigned index) {
  const ast::Expr *argument = call.args[index], *root = outermostContainer(argument);
  if (const auto *change = dyn_cast<ast::CompoundAssignExpr>(root))
    root = change->target;
  std::optional<VariablePart> part = partNamedBy(llvm::isa<ast::BuiltinCallExpr>(root) ? argument : root);
  if (!part)
    return;
  if (!part->isGlobal() && !part->isResource) {
    if (uses.mayWrite(argument))
      warn(argument, "this argument changes '" + uses.of(argument).writes.front().name() +
                         "' once, and DXC's DXIL evaluates it again after the call; make the change in a "
                         "statement of its own");
    return;
  }
  // With an index, each thread probably passes an element of its own.
  part = partNamedBy(argument);
  const ast::VarDecl *param = call.callee->params[index];
  if (part && part->var && (part->isResource || part->var->storage == ast::Storage::GroupShared) &&
      !part->hasDynamicIndex && !param->type->isScalar() && param->has(Modifier::In) &&
      !assignsWhole(*call.callee, param))
    warn(argument, "the call stores only what it writes to '" + part->name() +
                       "', and in DXC's DXIL every thread stores all of it; use the memory by name in the "
                       "function, or pass a local copy and assign that back");
}

void DifferenceFinder::checkSpirvOutput(const ast::CallExpr &call, unsigned index) {
  auto wholePart = [&](unsigned at) {
    std::optional<VariablePart> part = partNamedBy(call.args[at]);
    bool isReference =
        part && !part->hasUnknownIndex && !llvm::isa<ast::OutArgExpr, ast::SwizzleExpr>(call.args[at]);
    return isReference ? part : std::nullopt;
  };
  std::optional<VariablePart> part = wholePart(index);
  if (!part)
    return;
  bool hasOtherName = part->isGlobal() && Uses{.writes = {*part}}.conflictWith(uses.of(call.callee));
  for (unsigned other = 0; other < index && !hasOtherName; ++other)
    if (std::optional<VariablePart> twin = isOutput(&call, other) ? wholePart(other) : std::nullopt)
      hasOtherName = Uses{.writes = {*part}}.conflictWith({.writes = {*twin}});
  if (hasOtherName)
    warn(call.args[index], "the function works on a copy of '" + part->name() +
                               "' and also has another name for it; DXC's SPIR-V passes the variable itself. "
                               "Pass a local copy, or let the function use one name");
}

} // namespace hlslc::lower
