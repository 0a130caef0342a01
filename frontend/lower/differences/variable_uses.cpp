#include "frontend/lower/differences/variable_uses.h"

#include "frontend/effects/walk.h"
#include "frontend/intrinsics/emit.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hlslc::lower {
namespace {

using llvm::dyn_cast;

/// Lists are compared pair by pair, so what does not fit is forgotten.
constexpr size_t MaxParts = 48;
constexpr unsigned MaxCallDepth = 64;

bool isCounter(const ast::BuiltinCallExpr &call) {
  ir::Op op = intrinsics::principalOp(call);
  return op == ir::Op::CounterIncrement || op == ir::Op::CounterDecrement;
}

} // namespace

bool VariablePart::overlaps(const VariablePart &other) const {
  // Two elements that are not plainly the same one seldom are.
  if (isElement && other.isElement && (element != other.element || hasUnknownIndex || other.hasUnknownIndex))
    return false;
  return var == other.var && llvm::all_of(llvm::zip(fields, other.fields),
                                          [](auto pair) { return std::get<0>(pair) == std::get<1>(pair); });
}

bool VariablePart::isGlobal() const {
  return var && var->storage != ast::Storage::Local && var->storage != ast::Storage::Parameter;
}

const ast::Expr *containerOf(const ast::Expr *expr) {
  if (const auto *member = dyn_cast<ast::MemberExpr>(expr))
    return member->base;
  if (const auto *element = dyn_cast<ast::IndexExpr>(expr))
    return element->base;
  if (const auto *swizzle = dyn_cast<ast::SwizzleExpr>(expr))
    return swizzle->base;
  if (const auto *converted = dyn_cast<ast::OutArgExpr>(expr))
    return converted->target;
  const auto *view = dyn_cast<ast::CastExpr>(expr);
  return view && (view->castKind == ast::CastKind::ToBase || view->castKind == ast::CastKind::BufferContents)
             ? view->operand
             : nullptr;
}

const ast::Expr *outermostContainer(const ast::Expr *expr) {
  while (const ast::Expr *container = containerOf(expr))
    expr = container;
  return expr;
}

std::optional<VariablePart> partNamedBy(const ast::Expr *expr) {
  VariablePart part;
  while (!llvm::isa<ast::VarRefExpr, ast::ThisExpr>(expr)) {
    const ast::Expr *index = nullptr, *container = containerOf(expr);
    if (const auto *member = dyn_cast<ast::MemberExpr>(expr)) {
      part.fields.push_back(member->field);
    } else if (const auto *element = dyn_cast<ast::IndexExpr>(expr)) {
      index = element->index;
    } else if (const auto *record = dyn_cast<ast::BuiltinCallExpr>(expr);
               record && record->isLValue && record->object && !record->args.empty()) {
      part.isResource = true;
      part.fields.clear();
      index = record->args.front();
      container = record->object;
    }
    if (!container)
      return std::nullopt;
    if (const auto *constant = llvm::dyn_cast_or_null<ast::ConstantExpr>(index))
      part.element = llvm::hash_combine(part.element, constant->value.integer);
    else if (const auto *named = llvm::dyn_cast_or_null<ast::VarRefExpr>(index))
      part.element = llvm::hash_combine(part.element, named->var);
    else if (const auto *swizzle = dyn_cast<ast::SwizzleExpr>(expr))
      part.element = llvm::hash_combine(part.element, swizzle->indices);
    part.hasUnknownIndex |= index && !llvm::isa<ast::ConstantExpr, ast::VarRefExpr>(index);
    part.isElement |= index || llvm::isa<ast::SwizzleExpr>(expr);
    part.hasDynamicIndex |= index && !llvm::isa<ast::ConstantExpr>(index);
    expr = container;
  }
  if (const auto *named = dyn_cast<ast::VarRefExpr>(expr))
    part.var = named->var;
  std::reverse(part.fields.begin(), part.fields.end());
  return part;
}

const VariablePart *Uses::conflictWith(const Uses &other) const {
  for (auto [writer, user] : {std::pair(this, &other), std::pair(&other, this)}) {
    for (const VariablePart &written : writer->writes) {
      auto overlaps = [&](const VariablePart &used) { return written.overlaps(used); };
      if (llvm::any_of(user->reads, overlaps) || llvm::any_of(user->writes, overlaps))
        return &written;
    }
  }
  return nullptr;
}

template <typename Root>
Uses VariableUses::collect(const Root *root, bool skipsLocals) {
  Uses uses;
  auto add = [&](VariablePart part, bool isWritten) {
    auto &parts = isWritten ? uses.writes : uses.reads;
    auto isSame = [&](const VariablePart &other) {
      return other.var == part.var && other.fields == part.fields && other.isElement == part.isElement &&
             other.element == part.element;
    };
    bool isConstant = part.var && (part.var->type->isConst || part.var->storage == ast::Storage::Uniform);
    if (!(skipsLocals && part.var && !part.isGlobal()) && (isWritten || !isConstant) &&
        parts.size() < MaxParts && llvm::none_of(parts, isSame))
      parts.push_back(std::move(part));
  };
  auto addExpr = [&](const ast::Expr *expr, bool isWritten) {
    if (std::optional<VariablePart> part = partNamedBy(expr))
      add(std::move(*part), isWritten);
  };
  // The walk meets `a.b` and then `a`, of which only the first says what is read.
  llvm::SmallPtrSet<const ast::Expr *, 8> containers;
  effects::Walk walk(root);
  while (const ast::Expr *expr = walk.next()) {
    const ast::Expr *container = containerOf(expr);
    if (container)
      containers.insert(container);
    if (!containers.erase(expr) && (container || llvm::isa<ast::VarRefExpr, ast::ThisExpr>(expr))) {
      addExpr(expr, false);
    } else if (const auto *assign = dyn_cast<ast::AssignExpr>(expr)) {
      addExpr(assign->target, true);
    } else if (const auto *change = dyn_cast<ast::CompoundAssignExpr>(expr)) {
      addExpr(change->target, true);
    } else if (const auto *call = dyn_cast<ast::CallExpr>(expr)) {
      addCallee(*call, add);
      // Its method says what it reads of the object.
      if (call->object)
        containers.insert(call->object);
    } else if (const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(expr);
               builtin && !intrinsics::isPure(*builtin)) {
      if (builtin->object && isCounter(*builtin))
        addExpr(builtin->object, true);
      for (auto [index, argument] : llvm::enumerate(builtin->args))
        if (intrinsics::directionOf(*builtin, index) != intrinsics::Direction::In)
          addExpr(argument, true);
    }
  }
  return uses;
}

void VariableUses::addCallee(const ast::CallExpr &call, llvm::function_ref<void(VariablePart, bool)> add) {
  for (auto [param, argument] : llvm::zip(call.callee->params, call.args))
    if (std::optional<VariablePart> part =
            param->has(ast::Modifier::Out) ? partNamedBy(argument) : std::nullopt)
      add(std::move(*part), true);
  addBody(call, add);
}

Uses VariableUses::ofBody(const ast::CallExpr &call) {
  Uses uses;
  addBody(call, [&](VariablePart part, bool isWritten) {
    (isWritten ? uses.writes : uses.reads).push_back(std::move(part));
  });
  return uses;
}

void VariableUses::addBody(const ast::CallExpr &call, llvm::function_ref<void(VariablePart, bool)> add) {
  const Uses &inner = of(call.callee);
  std::optional<VariablePart> object = call.object ? partNamedBy(call.object) : std::nullopt;
  for (bool isWritten : {false, true}) {
    for (const VariablePart &part : isWritten ? inner.writes : inner.reads) {
      if (part.var) {
        add(part, isWritten);
      } else if (object) {
        VariablePart member = *object;
        llvm::append_range(member.fields, part.fields);
        member.isElement |= part.isElement;
        member.element ^= part.element;
        add(std::move(member), isWritten);
      }
    }
  }
}

Uses VariableUses::of(const ast::Expr *expr) { return collect(expr, false); }

bool VariableUses::mayWrite(const ast::Expr *expr) {
  if (llvm::isa<ast::VarRefExpr, ast::ConstantExpr>(expr))
    return false;
  // A call within a call is asked about at each level, so the walk is bounded.
  constexpr unsigned MaxNodes = 256;
  effects::Walk walk(expr);
  bool mayHaveEffect = false;
  unsigned nodes = 0;
  for (const ast::Expr *part; (part = walk.next());) {
    if (++nodes > MaxNodes)
      return false;
    const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(part);
    mayHaveEffect |= builtin ? builtin->object && isCounter(*builtin)
                             : llvm::isa<ast::AssignExpr, ast::CompoundAssignExpr, ast::CallExpr>(part);
  }
  return mayHaveEffect && !of(expr).writes.empty();
}

const Uses &VariableUses::of(const ast::FunctionDecl *function) {
  if (depth < MaxCallDepth && function->body && functions.try_emplace(function).second) {
    ++depth;
    auto uses = std::make_unique<Uses>(collect<ast::Stmt>(function->body, true));
    --depth;
    functions[function] = std::move(uses);
  }
  auto known = functions.find(function);
  return known != functions.end() && known->second ? *known->second : none;
}

} // namespace hlslc::lower
