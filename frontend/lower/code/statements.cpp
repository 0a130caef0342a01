// Function bodies, declarations of locals, and control flow.
#include "frontend/lower/code/function.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ast::Modifier;
using ast::StmtKind;
using ir::ControlHint;
using ir::Op;
using ir::Value;
using llvm::cast;

/// Whether control never reaches the end of the statement.
bool alwaysLeaves(const ast::Stmt *stmt) {
  if (!stmt)
    return false;
  if (const auto *block = llvm::dyn_cast<ast::BlockStmt>(stmt))
    return llvm::any_of(llvm::reverse(block->body), alwaysLeaves);
  if (const auto *branch = llvm::dyn_cast<ast::IfStmt>(stmt))
    return branch->elseStmt && alwaysLeaves(branch->thenStmt) && alwaysLeaves(branch->elseStmt);
  return stmt->kind == StmtKind::Break || stmt->kind == StmtKind::Continue || stmt->kind == StmtKind::Return;
}

/// Nested branches give the best code, but targets limit their depth, and passes are slow in deep ones.
bool isLongIfChain(const ast::IfStmt *stmt) {
  constexpr unsigned MaxNestedArms = 256;
  for (unsigned arms = 0; stmt; stmt = llvm::dyn_cast_or_null<ast::IfStmt>(stmt->elseStmt))
    if (++arms > MaxNestedArms)
      return true;
  return false;
}

/// If the statements start with the variables of a `for`, `if` or `switch`, how many they are with it;
/// otherwise 0.
size_t statementWithVariables(llvm::ArrayRef<const ast::Stmt *> body) {
  constexpr size_t MaxVariables = 16;
  body = body.take_front(MaxVariables + 1);
  const size_t variables = body.take_while(llvm::IsaPred<ast::VarStmt>).size();
  return variables > 0 && variables < body.size() && body[variables]->ownVariables == variables
             ? variables + 1
             : 0;
}

using Sections = llvm::ArrayRef<ast::SwitchSection>;

bool hasDefault(Sections sections) {
  return llvm::any_of(sections, [](const ast::SwitchSection &section) { return section.isDefault; });
}

/// Runs of sections in which each falls into the next. The run with the default is last, and may be empty.
llvm::SmallVector<Sections, 8> groupIntoArms(Sections sections) {
  llvm::SmallVector<Sections, 8> arms;
  Sections defaultArm;
  for (size_t first = 0, last = 0; last < sections.size(); ++last) {
    if (last + 1 < sections.size() && llvm::none_of(llvm::reverse(sections[last].body), alwaysLeaves))
      continue;
    Sections arm = sections.slice(first, last + 1 - first);
    if (hasDefault(arm))
      defaultArm = arm;
    else
      arms.push_back(arm);
    first = last + 1;
  }
  arms.push_back(defaultArm);
  return arms;
}

} // namespace

FunctionLowering::FunctionLowering(ProgramLowering &program, ir::Function *function)
    : builder(program.module), program(program), module(program.module), function(function) {
  builder.appendTo(function->body);
  builder.loc = function->loc;
}

void FunctionLowering::lowerBody(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  returnsPrecise = decl->has(Modifier::Precise);
  bindParameters(decl, referents);
  lowerStatements(decl->body->body);
  if (!function->body.isTerminated()) {
    step(decl->body->end);
    if (function->returnType->isVoid())
      builder.terminate(Op::Return);
    else
      builder.terminate(Op::Return, module.undef(function->returnType));
  }
  forwardUnwrittenCopies();
}

void FunctionLowering::lowerInitializer(const ast::VarDecl *var) {
  step(var->loc);
  if (var->storage == ast::Storage::Uniform)
    builder.store(program.statics.memoryOf(var), load(uniformPlace(var)));
  else
    initialize(var, program.statics.memoryOf(var));
  builder.terminate(Op::Return);
}

void FunctionLowering::bindParameters(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  llvm::ArrayRef<Value *> given = function->body.params;
  llvm::ArrayRef<Value *> givenRecords = given.drop_front(referents.size());
  auto takeParameter = [&] {
    Place taken =
        Place::of(given.consume_front(), referents.empty() ? Referent() : referents.consume_front());
    if (taken.referent.sharing == Sharing::Recorded)
      records[taken.base] = givenRecords.consume_front();
    return taken;
  };
  if (decl->thisStruct) {
    thisPlace = takeParameter();
    aliasedParams.push_back(thisPlace.base);
    if (scope)
      addRecord(program.debug->recordOfThis(decl, scope, thisPlace.base));
  }
  uint32_t position = decl->thisStruct != nullptr;
  for (const ast::VarDecl *param : decl->params) {
    ++position;
    Place taken = takeParameter();
    Value *argument = taken.base;
    bool isRef = argument->type->isRef();
    if (param->has(Modifier::GroupShared) && taken.referent.sharing == Sharing::None)
      taken.referent.sharing = Sharing::Group;
    if (taken.referent != Referent())
      paramReferents[param] = taken.referent;
    if (isNeverCopied(param))
      aliasedParams.push_back(argument);
    if (isNeverCopied(param) || param->has(Modifier::Out) || param->type->isUnsizedArray()) {
      locals[param] = argument;
      describe(param, argument, position);
      continue;
    }
    Value *copy = builder.variable(isRef ? argument->type->element : argument->type, param->name);
    describe(param, copy, position);
    Value *initial = isRef ? builder.load(argument) : argument;
    bool isPrecise = param->has(Modifier::Precise);
    builder.store(copy, isPrecise ? markPrecise(builder, initial) : initial);
    // A debugger cannot look into the buffer or the input that the argument may be.
    constexpr uint64_t MaxShownLeaves = 256;
    const bool isShown =
        module.debug.keepsValues && !initial->type->hasHandles && initial->type->leafCount <= MaxShownLeaves;
    if (isRef && !isPrecise && !isShown)
      unwrittenCopies.push_back(builder.region().last);
    locals[param] = copy;
  }
}

/// An `in` parameter that the body only reads needs no copy. This keeps large arrays where they are.
void FunctionLowering::forwardUnwrittenCopies() {
  if (unwrittenCopies.empty())
    return;
  for (Value *store : unwrittenCopies) {
    Value *copy = store->operand(0), *load = store->operand(1);
    copy->replacement = load->operand(0);
    for (Value *unneeded : {store, load, copy})
      function->body.remove(unneeded);
  }
  forEachInstruction(function->body, ir::forwardOperands);
}

void FunctionLowering::lowerStatements(llvm::ArrayRef<const ast::Stmt *> body) {
  while (!body.empty() && !builder.region().isTerminated()) {
    const size_t count = scope ? statementWithVariables(body) : 0;
    if (count == 0) {
      lowerStatement(body.consume_front());
      continue;
    }
    inScope(body[count - 1], body.take_front(count), [&] {
      for (const ast::Stmt *stmt : body.take_front(count))
        lowerStatement(stmt);
    });
    body = body.drop_front(count);
  }
}

void FunctionLowering::lowerStatement(const ast::Stmt *stmt) {
  if (!stmt)
    return;
  if (stmt->kind != StmtKind::Block && stmt->kind != StmtKind::Loop)
    step(stmt->loc);
  switch (stmt->kind) {
  case StmtKind::Block: {
    llvm::ArrayRef<const ast::Stmt *> body = cast<ast::BlockStmt>(stmt)->body;
    return inScope(stmt, body, [&] { lowerStatements(body); });
  }
  case StmtKind::Var: return lowerLocal(cast<ast::VarStmt>(stmt)->var);
  case StmtKind::Expr: return discardValue(cast<ast::ExprStmt>(stmt)->expr);
  case StmtKind::If: return lowerIf(cast<ast::IfStmt>(stmt));
  case StmtKind::Loop: return lowerLoop(cast<ast::LoopStmt>(stmt));
  case StmtKind::Switch: return lowerSwitch(cast<ast::SwitchStmt>(stmt));
  case StmtKind::Return: return lowerReturn(cast<ast::ReturnStmt>(stmt));
  case StmtKind::Break: builder.exit(breakTarget); break;
  case StmtKind::Continue: builder.continueLoop(continueTarget); break;
  case StmtKind::Discard:
    at(stmt->loc);
    builder.op(Op::Discard, module.boolean(true));
    break;
  }
}

void FunctionLowering::lowerLocal(const ast::VarDecl *var) {
  if (var->type->innermost()->isString() || var->storage == ast::Storage::GroupShared || isAlias(var))
    return;
  if (Value *constant = program.constants.valueOf(var))
    return describe(var, constant);
  if (var->storage == ast::Storage::Static)
    return lowerStaticLocal(var);
  at(var->loc);
  const ir::Type *type = program.typeOf(var);
  bool isInlineSpirv = var->attr(AttrKind::VkExtStorageClass) || !program.decorations(*var).empty();
  Value *ref = isInlineSpirv ? program.statics.memoryOf(var) : builder.variable(type, var->name);
  locals[var] = ref;
  describe(var, ref);
  if (program.canHold(type->leafCount))
    initialize(var, ref);
}

/// A static local is initialised the first time that its declaration is reached.
void FunctionLowering::lowerStaticLocal(const ast::VarDecl *var) {
  if (!program.statics.needsInitializerCode(var))
    return;
  at(var->loc);
  ir::Global *memory = program.statics.memoryOf(var);
  program.statics.emitOnce(builder, memory, [&] { initialize(var, memory); });
}

void FunctionLowering::initialize(const ast::VarDecl *var, Value *ref) {
  if (!var->init)
    return createObjects(ref);
  Value *initial = value(var->init);
  at(var->loc);
  store(Place::of(ref, {.isPrecise = var->has(Modifier::Precise)}), initial);
}

void FunctionLowering::createObjects(Value *ref) {
  const ir::Type *type = ref->type->element;
  if (type->kind == ir::TypeKind::RayQuery)
    return builder.store(ref, builder.emit(Op::RayQueryCreate, type, {}));
  if (type->kind == ir::TypeKind::HitObject)
    return builder.store(ref, builder.emit(Op::HitNop, type, {}));
  if (type->isNode() && isOutputRecords(type->nodeKind()))
    return builder.store(ref, builder.emit(Op::NodeNoRecords, type, {}));
  if (!type->isAggregate() || (!type->hasOpaqueValues && !program.holdsRayQuery(type)) ||
      !program.hasRoomFor(program.types.loc,
                          type->hasOpaqueValues ? "making these objects" : "making these ray queries",
                          type->count * InstructionBytes))
    return;
  for (unsigned i = 0; i < type->count; ++i)
    if (type->part(i)->hasHandles || type->part(i)->hasOpaqueValues)
      createObjects(builder.partRef(ref, i));
}

void FunctionLowering::fillRegion(ir::Construct *construct, ir::Region &region,
                                  llvm::function_ref<void()> body) {
  ir::Builder::Position after = builder.position();
  builder.appendTo(region);
  // An empty arm must not seem to run the last line of the one before.
  if (scope)
    builder.loc = construct->loc;
  if (body)
    body();
  if (!region.isTerminated())
    fallTo(Op::Exit, construct);
  builder.moveTo(after);
}

void FunctionLowering::emitIf(Value *condition, llvm::function_ref<void()> thenBody,
                              llvm::function_ref<void()> elseBody, ControlHint hint) {
  ir::Construct *branch = builder.createIf(condition, {}, hint);
  fillRegion(branch, branch->thenRegion(), thenBody);
  fillRegion(branch, branch->elseRegion(), elseBody);
}

/// `count` is at least 1.
void FunctionLowering::emitCountedLoop(uint32_t count, llvm::function_ref<void(Value *)> body) {
  Value *counter = spill(module.uint32(0));
  ir::Construct *loop = builder.createLoop();
  fillRegion(loop, loop->body(), [&] {
    body(builder.load(counter));
    builder.continueLoop(loop);
  });
  fillRegion(loop, loop->latch(), [&] {
    Value *next = builder.add(builder.load(counter), module.uint32(1));
    builder.store(counter, next);
    builder.terminate(Op::NextIf, builder.op(Op::Less, {next, module.uint32(count)}), loop);
  });
}

ControlHint FunctionLowering::branchHint(llvm::ArrayRef<ast::Attr> attrs) const {
  for (const ast::Attr &attr : attrs) {
    if (attr.kind == AttrKind::Branch)
      return ControlHint::Branch;
    if (attr.kind == AttrKind::Flatten)
      return ControlHint::Flatten;
    if (attr.kind == AttrKind::ForceCase)
      return ControlHint::ForceCase;
    if (attr.kind == AttrKind::Call)
      return ControlHint::Call;
  }
  return program.options.defaultBranchHint;
}

/// The arms follow one another in a Block, which each exits, and so are not nested.
void FunctionLowering::lowerLongIfChain(const ast::IfStmt *first) {
  at(first->loc);
  ir::Construct *chain = builder.createBlock();
  fillRegion(chain, chain->body(), [&] {
    const ast::Stmt *rest = first;
    while (const auto *arm = llvm::dyn_cast_or_null<ast::IfStmt>(rest)) {
      if (arm != first)
        step(arm->loc);
      Value *condition = value(arm->condition);
      at(arm->loc);
      auto lowerArm = [&] {
        lowerStatement(arm->thenStmt);
        if (!builder.region().isTerminated())
          builder.exit(chain);
      };
      emitIf(condition, lowerArm, nullptr, branchHint(arm->attrs));
      rest = arm->elseStmt;
    }
    lowerStatement(rest);
  });
}

void FunctionLowering::lowerIf(const ast::IfStmt *stmt) {
  if (isLongIfChain(stmt))
    return lowerLongIfChain(stmt);
  Value *condition = value(stmt->condition);
  at(stmt->loc);
  emitIf(
      condition, [&] { lowerStatement(stmt->thenStmt); }, [&] { lowerStatement(stmt->elseStmt); },
      branchHint(stmt->attrs));
}

void FunctionLowering::lowerLoop(const ast::LoopStmt *stmt) {
  const ast::Attr *unroll = findAttr(stmt->attrs, AttrKind::Unroll);
  bool staysRolled = findAttr(stmt->attrs, AttrKind::Loop) || findAttr(stmt->attrs, AttrKind::FastOpt);
  at(stmt->loc);
  if (unroll && !unroll->args.empty() && !llvm::isUInt<31>(unroll->args[0].integer))
    error(unroll->loc,
          "the count in [unroll] is out of range; give one from 0 to 2147483647, or leave it out");
  else if (unroll && !unroll->args.empty() && unroll->args[0].integer != 0)
    program.unrollCounts.emplace_back(builder.loc, unroll->args[0].integer);
  ir::Construct *loop = builder.createLoop({}, staysRolled ? ControlHint::DontUnroll
                                               : unroll    ? ControlHint::Unroll
                                                           : ControlHint::None);
  llvm::SaveAndRestore breaks(breakTarget, loop), continues(continueTarget, loop);
  fillRegion(loop, loop->body(), [&] {
    if (!stmt->testsAfterBody)
      step(stmt->condition ? stmt->condition->loc : stmt->loc);
    if (stmt->condition && !stmt->testsAfterBody)
      emitIf(value(stmt->condition), nullptr, [&] { builder.exit(loop); });
    lowerStatement(stmt->body);
    if (!loop->body().isTerminated())
      fallTo(Op::Continue, loop);
  });
  fillRegion(loop, loop->latch(), [&] {
    if (const ast::Expr *first = stmt->testsAfterBody ? stmt->condition : stmt->step)
      step(first->loc);
    if (stmt->step)
      discardValue(stmt->step);
    if (stmt->condition && stmt->testsAfterBody)
      builder.terminate(Op::NextIf, value(stmt->condition), loop);
    else
      builder.terminate(Op::Next, {}, loop);
  });
}

void FunctionLowering::lowerSwitch(const ast::SwitchStmt *stmt) {
  Value *selector = value(stmt->selector);
  llvm::SmallVector<Sections, 8> arms = groupIntoArms(stmt->sections);
  at(stmt->loc);
  ir::Construct *choice = builder.createSwitch(selector, arms.size(), branchHint(stmt->attrs));
  llvm::SaveAndRestore breaks(breakTarget, choice);
  llvm::SaveAndRestore within(scope, scope ? program.debug->scopeOf(stmt, stmt->loc, scope) : 0);
  for (unsigned i = 0; i < arms.size(); ++i) {
    if (i + 1 < arms.size()) {
      llvm::SmallVector<uint64_t, 8> cases;
      for (const ast::SwitchSection &section : arms[i])
        for (int64_t label : section.labels)
          cases.push_back(module.constant(selector->type, label)->bits);
      module.setCases(*choice->regions[i], cases);
    }
    fillRegion(choice, *choice->regions[i], [&] { lowerFallThrough(selector, arms[i]); });
  }
}

/// One arm of a switch. A section runs if the selector picked it, or one before it.
void FunctionLowering::lowerFallThrough(Value *selector, Sections sections) {
  if (sections.empty())
    return;
  auto orMatches = [&](Value *matches, const ast::SwitchSection &section) {
    for (int64_t label : section.labels) {
      Value *match = builder.op(Op::Equal, {selector, module.constant(selector->type, label)});
      matches = matches ? builder.op(Op::Or, {matches, match}) : match;
    }
    return matches;
  };
  // From the default on, that is whenever the selector did not pick a later one.
  ir::Values runs(sections.size() - 1);
  size_t defaultIndex = 0;
  for (Value *picked = nullptr; defaultIndex < runs.size() && !sections[defaultIndex].isDefault;
       ++defaultIndex)
    runs[defaultIndex] = picked = orMatches(picked, sections[defaultIndex]);
  Value *pickedLater = nullptr;
  for (size_t i = runs.size(); i > defaultIndex; --i) {
    pickedLater = orMatches(pickedLater, sections[i]);
    runs[i - 1] = builder.op(Op::Not, pickedLater);
  }
  for (size_t i = 0; i < runs.size(); ++i)
    emitIf(runs[i], [&] { lowerStatements(sections[i].body); });
  lowerStatements(sections.back().body);
}

void FunctionLowering::lowerReturn(const ast::ReturnStmt *stmt) {
  Value *result = stmt->value ? value(stmt->value) : nullptr;
  at(stmt->loc);
  if (function->returnType->isVoid())
    builder.terminate(Op::Return);
  else if (!result)
    builder.terminate(Op::Return, module.undef(function->returnType));
  else
    builder.terminate(Op::Return, returnsPrecise ? markPrecise(builder, result) : result);
}

} // namespace hlslc::lower
