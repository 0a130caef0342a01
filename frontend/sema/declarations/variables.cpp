#include "frontend/sema/declarations/variables.h"

#include "frontend/ast/constant.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/checks/dxc_differences.h"
#include "frontend/sema/declarations/attributes.h"
#include "frontend/sema/expressions/initializers.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/types.h"
#include "frontend/sema/warnings.h"

namespace hlslc::sema {
namespace {

using enum Modifier;

/// DXC gives it in fewer places, and in some of them -WX does not act on it.
constexpr lex::Warning IgnoredInitializer{.name = "ignored-initializer", .isOurOwn = true};

void moveToEnd(std::vector<const Decl *> &globals, const Decl *var) {
  if (auto position = std::find(globals.rbegin(), globals.rend(), var); position != globals.rend())
    std::rotate(globals.rbegin(), position, position + 1);
}

bool isEffectObject(const Type *type) {
  const auto *record = static_cast<const Record *>(type->innermost()->structDecl);
  return record && record->isEffectObject;
}

} // namespace

Storage Variables::storageOf(const Declaration &declaration) const {
  if (scopes.inBlock())
    return declaration.modifiers.has(Static) ? Storage::Static : Storage::Local;
  // Nothing can write a constant, so its initialiser is all that it can hold.
  if (declaration.modifiers.has(GroupShared) && !(declaration.modifiers.has(Static) && declaration.isConst))
    return Storage::GroupShared;
  bool isString = declaration.type && declaration.type->isString();
  return declaration.modifiers.has(Static) || isString ? Storage::Static : Storage::Uniform;
}

VarDecl *Variables::makeVariable(const Declaration &declaration) {
  auto *var = scopes.makeDecl<VarDecl>(declaration.name(), declaration.loc);
  var->constants = &context.constants;
  var->writtenAs = declaration.writtenAs;
  var->modifiers = declaration.modifiers;
  var->attrs = attributes.attributesFor(declaration.attrs, Subject::Variable);
  var->annotations = declaration.annotations;
  var->storage = storageOf(declaration);
  var->type = declaration.type;
  if (scopes.inBlock()) {
    attributes.checkModifiers(declaration, Subject::Local, "local variable");
    return var;
  }
  attributes.checkModifiers(declaration, Subject::Variable, "global variable");
  if (var->type && isEffectObject(var->type)) {
    report.warning(warnings::EffectsSyntax, var->loc,
                   quote(var->type) + " is a type of the effect framework, so " + quote(var->name) +
                       " is skipped");
    return var;
  }
  if (var->storage == Storage::Uniform || (var->storage == Storage::GroupShared && !var->has(Static)))
    var->buffer = scopes.buffer();
  context.unit.globals.push_back(var);
  return var;
}

VarDecl *Variables::redeclareVariable(const Declaration &declaration) {
  Binding *found = scopes.lookupIn(declaration.qualifier, declaration.ident);
  auto *var = found ? dyn_cast<VarDecl>(found->decl) : nullptr;
  if (!var)
    return report.error(declaration.loc, quote(qualifiedName(*declaration.qualifier)) +
                                             " has no static member " + quote(declaration.name()));
  ++context.lastingEffects;
  if (!var->type || !declaration.type)
    return nullptr;
  if (var->type->isUnsizedArray() && declaration.type->isArray() &&
      sameType(var->type->element, declaration.type->element))
    var->type = declaration.type;
  if (!sameType(var->type, declaration.type) && !declaration.type->isUnsizedArray())
    return report.error(declaration.loc, quote(var->name) + " was declared as " + quote(var->type) +
                                             ", and not as " + quote(declaration.type));
  return var;
}

VarDecl *Variables::declareVariable(const Declaration &declaration) {
  if (declaration.qualifier)
    return redeclareVariable(declaration);
  if (const Binding *previous =
          declaration.modifiers.has(Extern) ? scopes.lookupHere(declaration.ident) : nullptr) {
    auto *var = dyn_cast<VarDecl>(previous->decl);
    if (var && var->type && declaration.type && sameType(var->type, declaration.type))
      return var;
  }
  VarDecl *var = makeVariable(declaration);
  scopes.declare(declaration.ident, var);
  if (scopes.buffer() && llvm::isa_and_nonnull<NamespaceDecl>(var->parent) &&
      var->parent == scopes.buffer()->parent)
    scopes.exposeAtFileScope(declaration.ident, var);
  return var;
}

const Type *Variables::deduceAuto(const Expr *value, Loc loc) {
  if (!value)
    return nullptr;
  const Type *type = literals.settleLiteral(value)->type;
  if (type->isString() || intrinsics::isObject(type, intrinsics::ObjectKind::HeapResource) ||
      intrinsics::isObject(type, intrinsics::ObjectKind::HeapSampler))
    return report.error(loc, "a variable cannot take " + quote(type) +
                                 " from its value; name its type in place of 'auto'");
  return context.withConst(type, false);
}

bool Variables::checkVariableType(const VarDecl &var, bool hasInitializer) {
  const Type *type = var.type;
  if (!types.requireComplete(type, var.loc, "variable"))
    return false;
  if (var.storage == Storage::Uniform && containsLongVector(type))
    return bool(report.error(var.loc, longVectorFault(type, "a constant buffer") +
                                          "; use a structured buffer, or make the variable 'static'"));
  StringRef fault;

  if (type->isString() && (scopes.inBlock() || isMember(&var)))
    fault = "a string exists only while compiling; make it a global";
  else if (type->isString() && !hasInitializer)
    fault = "a string cannot be set later; give its text with '='";
  else if (type->isUnsizedArray() && !hasInitializer && !isMember(&var) && !containsObject(type))
    fault = "nothing says how long this array is; put a size between its brackets, or list its values";
  else if (type->isStruct() && type->structDecl->isInterface)
    fault = "a variable cannot have an interface type";

  if (!fault.empty())
    report.error(var.loc, fault);
  return fault.empty();
}

void Variables::initializeVariable(VarDecl *var, const Declaration &declaration,
                                   const Initializer &initializer) {
  if (!var)
    return;
  bool hasInitializer = initializer.form != Initializer::Form::None;
  if (declaration.isAuto) {
    if (initializer.values.size() != 1 || initializer.form == Initializer::Form::List)
      report.error(var->loc, "a variable declared 'auto' needs one expression as its initializer");
    else if (const Type *deduced = deduceAuto(initializer.values.front(), var->loc))
      var->type = context.withConst(deduced, declaration.isConst);
  }
  if (var->type && !checkVariableType(*var, hasInitializer))
    var->type = nullptr;
  if (!hasInitializer || !var->type || isEffectObject(var->type))
    return;
  if (var->init) {
    scopes.reportRedefinition(var->name, declaration.loc, var);
    return;
  }
  var->init = initializers.initialize(var->type, initializer);
  if (!var->init) {
    // What is made of it would only repeat the error.
    if (var->type->isConst || var->type->isUnsizedArray())
      var->type = nullptr;
    return;
  }
  // Its initialiser may use statics that were declared after it, or that templates have added since.
  if (var->storage == Storage::Static && !scopes.inBlock())
    moveToEnd(context.unit.globals, var);
  if (const auto *fresh = dyn_cast<ConstructExpr>(var->init);
      fresh && var->type->isObject() && fresh->operands.empty()) {
    var->init = nullptr;
    return;
  }
  if (var->storage == Storage::Uniform && var->attrs.empty() && !containsObject(var->type) &&
      !options.backwardCompatible &&
      (options.target->has(Feature::BufferInitializerWarning) || !scopes.buffer()))
    report.warning(IgnoredInitializer, var->loc,
                   "the initializer of " + quote(var->name) + " is ignored, as the global is not static");
  if (var->storage == Storage::GroupShared)
    report.warning({.name = "ignored-initializer", .isOurOwn = true}, var->loc,
                   "the initializer of " + quote(var->name) +
                       " is ignored, as groupshared memory starts with no value; let a thread write it");
  if (!var->type->isConst || !var->type->isScalar() || isa<ConstantExpr>(var->init))
    return;
  if (SmallVector<ScalarValue, 1> value; evaluate(var->init, value))
    var->init = nodes.makeConstant(var->init->type, value.front(), var->init->loc);
}

void Variables::declareTypedef(const Declaration &declaration) {
  attributes.checkModifiers(declaration, Subject::Typedef, "typedef");
  if (declaration.isAuto)
    report.error(declaration.loc, "a typedef has no value for 'auto' to follow; name the type");
  if (const Binding *previous = scopes.lookupHere(declaration.ident)) {
    Name name{.ident = declaration.ident, .loc = declaration.loc, .found = const_cast<Binding *>(previous)};
    if (!isa<Template>(previous->decl))
      types.resolveType(name);
    if (name.isType && (!name.type || !declaration.type || sameType(name.type, declaration.type)))
      return;
  }
  auto *alias = scopes.makeDecl<TypedefDecl>(declaration.name(), declaration.loc);
  alias->type = declaration.type;
  alias->writtenAs = declaration.writtenAs;
  alias->attrs = attributes.attributesFor(declaration.attrs, Subject::Typedef);
  // `typedef struct {...} Name;` names the struct.
  if (const StructDecl *record = alias->type ? alias->type->structDecl : nullptr;
      record && record->name.empty())
    const_cast<StructDecl *>(record)->name = alias->name;
  scopes.declare(declaration.ident, alias);
}

BufferDecl *Variables::beginBuffer(const Declaration &declaration, bool isTextureBuffer) {
  auto *buffer = scopes.makeDecl<BufferDecl>(declaration.name(), declaration.loc);
  buffer->isTextureBuffer = isTextureBuffer;
  buffer->attrs = attributes.attributesFor(declaration.attrs, Subject::Buffer);
  buffer->annotations = declaration.annotations;
  if (const std::optional<PackOffset> &offset = declaration.annotations->packOffset)
    report.error(offset->loc, "'packoffset' places a member; to place the buffer itself, write 'register'");
  if (const BufferDecl *outer = scopes.buffer())
    checkNestedBufferAgainstDxc(report, context, *outer, *buffer);
  context.unit.globals.push_back(buffer);
  scopes.enterBuffer(buffer);
  return buffer;
}

void Variables::finishBuffer(BufferDecl *buffer) {
  SmallVector<VarDecl *, 32> variables;
  for (auto global = context.unit.globals.rbegin(); *global != buffer; ++global)
    if (const auto *var = dyn_cast<VarDecl>(*global); var && var->buffer == buffer)
      variables.push_back(const_cast<VarDecl *>(var));
  std::reverse(variables.begin(), variables.end());
  buffer->members = context.copy<VarDecl *>(variables);
}

void Variables::checkStaticAssert(const Expr *condition, StringRef message, Loc loc) {
  if (!condition)
    return;
  std::optional<int64_t> value = evaluateInteger(condition);
  if (!value)
    report.error(condition->loc, "the condition of a static assertion must be a constant");
  else if (*value == 0)
    report.error(loc, Twine("this static assertion does not hold") + (message.empty() ? "" : ": ") + message);
}

} // namespace hlslc::sema
