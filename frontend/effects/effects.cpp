// Chains of operators and of calls can be deeper than the stack allows, so nothing here recurses.
#include "frontend/effects/effects.h"

#include "frontend/effects/walk.h"
#include "frontend/intrinsics/emit.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::effects {
namespace {

using llvm::dyn_cast;

/// What `expr` is a member, an element or a swizzle of, at any depth.
const ast::Expr *outermostOf(const ast::Expr *expr) {
  while (true) {
    if (const auto *member = dyn_cast<ast::MemberExpr>(expr))
      expr = member->base;
    else if (const auto *element = dyn_cast<ast::IndexExpr>(expr))
      expr = element->base;
    else if (const auto *swizzle = dyn_cast<ast::SwizzleExpr>(expr))
      expr = swizzle->base;
    else
      return expr;
  }
}

/// Whether writing to `target` changes only its function's own variables. What a write to a parameter or to
/// `this` does to the caller is judged at the call.
bool isLocal(const ast::Expr *target) {
  target = outermostOf(target);
  if (const auto *named = dyn_cast<ast::VarRefExpr>(target))
    return named->var->storage == ast::Storage::Local || named->var->storage == ast::Storage::Parameter;
  return target->kind == ast::ExprKind::This;
}

void noteUnknownCode(Summary &summary) {
  summary.hasEffect = summary.usesDeviceMemory = summary.usesUnnamedDeviceMemory = true;
}

void noteCall(const ast::CallExpr &call, Summary &summary) {
  const ast::FunctionDecl *callee = call.callee;
  if (callee->body)
    summary.callees.push_back(callee);
  else
    noteUnknownCode(summary);
  // Barriers and atomics can be spelled in inline SPIR-V too.
  summary.synchronizes |= callee->attr(ast::AttrKind::VkExtInstruction) != nullptr;
  summary.hasEffect |= call.object && !callee->isConstMethod && !isLocal(call.object);
  for (auto [param, argument] : llvm::zip(callee->params, call.args)) {
    bool isWritten = param->has(ast::Modifier::Out) || param->has(ast::Modifier::GroupShared) ||
                     param->attr(ast::AttrKind::VkExtReference);
    summary.hasEffect |= isWritten && !isLocal(argument);
  }
}

void noteBuiltinCall(const ast::BuiltinCallExpr &call, Summary &summary) {
  using enum ir::Op;
  ir::Op op = intrinsics::principalOp(call);
  summary.hasEffect |= !intrinsics::isPure(call);
  summary.synchronizes |=
      op == Barrier || op == Atomic || op == AtomicCompareExchange || op == NodeFinishSharing;
  summary.mayEndThread |= op == Discard || op == IgnoreHit || op == AcceptHitAndEndSearch;
  if (op == TraceRay || op == CallShader || op == ReportHit || op == HitTrace || op == HitInvoke)
    return noteUnknownCode(summary);
  bool isUnnamed = op == DeviceRef || op == NodeRecordRef || op == NodeComplete;
  if (!isUnnamed && !(call.object && intrinsics::isWritableResource(call.object->type)))
    return;
  summary.usesDeviceMemory = true;
  if (const ast::VarDecl *resource = isUnnamed ? nullptr : namedGlobal(call.object))
    summary.variables.insert(resource);
  else
    summary.usesUnnamedDeviceMemory = true;
}

Summary summarize(Walk walk) {
  Summary summary;
  while (const ast::Expr *expr = walk.next()) {
    if (const auto *named = dyn_cast<ast::VarRefExpr>(expr)) {
      if (named->var->storage == ast::Storage::GroupShared) {
        summary.usesGroupMemory = true;
        summary.variables.insert(named->var);
      }
    } else if (const auto *assign = dyn_cast<ast::AssignExpr>(expr)) {
      summary.hasEffect |= !isLocal(assign->target);
    } else if (const auto *compound = dyn_cast<ast::CompoundAssignExpr>(expr)) {
      summary.hasEffect |= !isLocal(compound->target);
    } else if (const auto *call = dyn_cast<ast::CallExpr>(expr)) {
      noteCall(*call, summary);
    } else if (const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(expr)) {
      noteBuiltinCall(*builtin, summary);
    }
  }
  summary.hasEffect |= walk.sawDiscard;
  summary.mayEndThread |= walk.sawDiscard;
  return summary;
}

} // namespace

bool mayHaveEffects(const ast::Expr *expr) {
  Walk walk(expr);
  while (const ast::Expr *part = walk.next()) {
    const auto *builtin = dyn_cast<ast::BuiltinCallExpr>(part);
    if (builtin ? !intrinsics::isPure(*builtin)
                : llvm::isa<ast::AssignExpr, ast::CompoundAssignExpr, ast::CallExpr>(part))
      return true;
  }
  return false;
}

const ast::VarDecl *namedGlobal(const ast::Expr *resource) {
  const auto *named = dyn_cast<ast::VarRefExpr>(outermostOf(resource));
  // With an initialiser, an unbounded array is another name for one.
  return named && named->var->storage == ast::Storage::Uniform && !named->var->init ? named->var : nullptr;
}

const Summary &EffectFinder::summaryOf(const ast::FunctionDecl *function) {
  auto [entry, isNew] = summaries.try_emplace(function);
  if (isNew)
    entry->second = summarize(Walk(function->body));
  return entry->second;
}

bool EffectFinder::holdsForAnyReached(const ast::FunctionDecl *root, Question question, Answers &answers) {
  // The functions whose callees are being searched, each with the next of those.
  llvm::SmallVector<std::pair<const ast::FunctionDecl *, size_t>, 16> path;
  auto enter = [&](const ast::FunctionDecl *function) {
    auto [answer, isNew] = answers.try_emplace(function, false);
    if (!isNew)
      return answer->second;
    path.push_back({function, 0});
    const Summary &summary = summaryOf(function);
    return (question.flag && summary.*question.flag) ||
           (question.variable && summary.variables.contains(question.variable));
  };
  bool holds = enter(root);
  while (!holds && !path.empty()) {
    auto &[caller, next] = path.back();
    llvm::ArrayRef<const ast::FunctionDecl *> callees = summaryOf(caller).callees;
    if (next == callees.size())
      path.pop_back();
    else
      holds = enter(callees[next++]);
  }
  for (auto [caller, next] : path)
    answers[caller] = true;
  return holds;
}

bool EffectFinder::hasEffect(const ast::Expr *initializer) {
  Summary summary = summarize(Walk(initializer));
  return summary.hasEffect || llvm::any_of(summary.callees, [&](const ast::FunctionDecl *callee) {
           return holdsForAnyReached(callee, {&Summary::hasEffect}, haveEffects);
         });
}

bool EffectFinder::synchronizes(const ast::FunctionDecl *function) {
  return holdsForAnyReached(function, {&Summary::synchronizes}, synchronize);
}

bool EffectFinder::mayEndThread(const ast::FunctionDecl *function) {
  return holdsForAnyReached(function, {&Summary::mayEndThread}, endThreads);
}

bool EffectFinder::usesGroupMemory(const ast::FunctionDecl *function, const ast::VarDecl *variable) {
  return variable ? holdsForAnyReached(function, {nullptr, variable}, useVariable[variable])
                  : holdsForAnyReached(function, {&Summary::usesGroupMemory}, useGroupMemory);
}

bool EffectFinder::usesDeviceMemory(const ast::FunctionDecl *function, const ast::VarDecl *resource) {
  return resource ? holdsForAnyReached(function, {&Summary::usesUnnamedDeviceMemory, resource},
                                       useVariable[resource])
                  : holdsForAnyReached(function, {&Summary::usesDeviceMemory}, useDeviceMemory);
}

} // namespace hlslc::effects
