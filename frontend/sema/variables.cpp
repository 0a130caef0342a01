// Variables, typedefs and constant buffers.
#include "frontend/ast/constant.h"
#include "frontend/sema/sema.h"
#include "frontend/sema/warnings.h"

#include <bit>

namespace hlslc::sema {
namespace {

using enum Modifier;

constexpr lex::Warning ignoredInitializer{"ignored-initializer"};

struct ModifierRule {
  llvm::StringLiteral spelling;
  /// The `Subject`s that it may be written on; `L` is a local variable, and `V` any other.
  llvm::StringLiteral subjects;
};

/// By `Modifier`.
constexpr ModifierRule modifierRules[] = {
    {"static", "FVL"},
    {"extern", "V"},
    {"uniform", "VP"},
    {"groupshared", "VP"},
    {"shared", "V"},
    {"volatile", "VLP"},
    {"precise", "FVLPMT"},
    {"inline", "F"},
    {"export", "F"},
    {"in", "P"},
    {"out", "P"},
    {"linear", "FVLPM"},
    {"centroid", "FVLPM"},
    {"nointerpolation", "FVLPM"},
    {"noperspective", "FVLPM"},
    {"sample", "FVLPM"},
    {"center", "FPM"},
    {"point", "P"},
    {"line", "P"},
    {"triangle", "P"},
    {"lineadj", "P"},
    {"triangleadj", "P"},
    {"indices", "P"},
    {"vertices", "P"},
    {"primitives", "P"},
    {"payload", "P"},
};

static_assert(std::size(modifierRules) == unsigned(Payload) + 1);

constexpr std::pair<Modifier, Modifier> exclusiveModifiers[] = {
    {Static, Extern},          {Static, Uniform},           {Static, Export},
    {GroupShared, Extern},     {NoInterpolation, Center},   {Uniform, Out},
    {NoInterpolation, Linear}, {NoInterpolation, Centroid}, {NoInterpolation, NoPerspective},
    {NoInterpolation, Sample},
};

void moveToEnd(std::vector<const Decl *> &globals, const Decl *var) {
  if (auto position = std::find(globals.rbegin(), globals.rend(), var); position != globals.rend())
    std::rotate(globals.rbegin(), position, position + 1);
}

bool isEffectObject(const Type *type) {
  const auto *record = static_cast<const Record *>(type->innermost()->structDecl);
  return record && record->isEffectObject;
}

} // namespace

void Sema::checkModifiers(const Declaration &declaration, Subject subject, StringRef what) {
  if (const Type *type = declaration.type; type && type->promotedFrom && !state.instantiation)
    warning(warnings::conversion, declaration.loc,
            quote(spelling(*type->promotedFrom)) + " is compiled as " + quote(spelling(type->scalar)) +
                " here; write that type to say so");
  const Annotations &annotations = *declaration.annotations;
  if (&annotations != &NoAnnotations) {
    if (annotations.packOffset && (subject != Subject::Variable || !state.buffer))
      error(annotations.packOffset->loc,
            "'packoffset' places a member of a cbuffer or tbuffer, and this is not one");
    if (annotations.hasPayloadAccess && subject != Subject::Field)
      error(declaration.loc,
            "'read(...)' and 'write(...)' are for the fields of a ray payload; remove them from this " +
                what);
    if (!annotations.registers.empty() && (subject == Subject::Local || subject == Subject::Typedef))
      error(annotations.registers.front().loc,
            "a " + what + " is not bound to anything; remove its 'register'");
    if (!annotations.semantic.empty() && (subject == Subject::Local || subject == Subject::Typedef))
      error(annotations.semanticLoc, "a " + what + " is no input or output; remove its semantic");
  }
  Modifiers modifiers = declaration.modifiers;
  for (uint32_t rest = modifiers.bits; rest != 0; rest &= rest - 1) {
    const ModifierRule &rule = modifierRules[std::countr_zero(rest)];
    if (!rule.subjects.contains(char(subject)))
      error(declaration.loc, "a " + what + " cannot be " + quote(rule.spelling) + "; remove the word");
  }
  if (std::popcount(modifiers.bits) < 2)
    return;
  for (auto [first, second] : exclusiveModifiers)
    if (modifiers.has(first) && modifiers.has(second))
      error(declaration.loc, quote(modifierRules[unsigned(first)].spelling) + " contradicts " +
                                 quote(modifierRules[unsigned(second)].spelling) + "; keep one of them");
}

Storage Sema::storageOf(const Declaration &declaration) const {
  if (state.inBlock)
    return declaration.modifiers.has(Static) ? Storage::Static : Storage::Local;
  if (declaration.modifiers.has(GroupShared))
    return Storage::GroupShared;
  bool isString = declaration.type && declaration.type->isString();
  return declaration.modifiers.has(Static) || isString ? Storage::Static : Storage::Uniform;
}

VarDecl *Sema::makeVariable(const Declaration &declaration) {
  auto *var = makeDecl<VarDecl>(declaration.name(), declaration.loc);
  var->constants = &context.constants;
  var->modifiers = declaration.modifiers;
  var->attrs = attributesFor(declaration.attrs, Subject::Variable);
  var->annotations = declaration.annotations;
  var->storage = storageOf(declaration);
  var->type = declaration.type;
  if (state.inBlock) {
    checkModifiers(declaration, Subject::Local, "local variable");
    return var;
  }
  checkModifiers(declaration, Subject::Variable, "global variable");
  if (var->type && isEffectObject(var->type)) {
    warning(warnings::effectsSyntax, var->loc,
            quote(var->type) + " is a type of the effect framework, so " + quote(var->name) + " is skipped");
    return var;
  }
  if (var->storage == Storage::Uniform)
    var->buffer = state.buffer;
  context.unit.globals.push_back(var);
  return var;
}

VarDecl *Sema::redeclareVariable(const Declaration &declaration) {
  Binding *found = lookupIn(declaration.qualifier, declaration.ident);
  auto *var = found ? dyn_cast<VarDecl>(found->decl) : nullptr;
  if (!var)
    return error(declaration.loc, quote(qualifiedName(*declaration.qualifier)) + " has no static member " +
                                      quote(declaration.name()));
  if (!var->type || !declaration.type)
    return nullptr;
  if (var->type->isUnsizedArray() && declaration.type->isArray() &&
      sameType(var->type->element, declaration.type->element))
    var->type = declaration.type;
  if (!sameType(var->type, declaration.type) && !declaration.type->isUnsizedArray())
    return error(declaration.loc, quote(var->name) + " was declared as " + quote(var->type) +
                                      ", and not as " + quote(declaration.type));
  return var;
}

VarDecl *Sema::declareVariable(const Declaration &declaration) {
  if (declaration.qualifier)
    return redeclareVariable(declaration);
  if (const Binding *previous = declaration.modifiers.has(Extern) ? lookupHere(declaration.ident) : nullptr) {
    auto *var = dyn_cast<VarDecl>(previous->decl);
    if (var && var->type && declaration.type && sameType(var->type, declaration.type))
      return var;
  }
  VarDecl *var = makeVariable(declaration);
  declare(declaration.ident, var);
  if (state.buffer && llvm::isa_and_nonnull<NamespaceDecl>(var->parent) &&
      var->parent == state.buffer->parent) {
    Binding *&known = nestedBufferMembers[declaration.ident];
    known = merge(known, prepend(var, nullptr));
  }
  return var;
}

const Type *Sema::deduceAuto(const Expr *value, Loc loc) {
  const Type *type = typeOf(value);
  if (!type)
    return nullptr;
  if (type->isString() || intrinsics::isObject(type, intrinsics::ObjectKind::HeapResource) ||
      intrinsics::isObject(type, intrinsics::ObjectKind::HeapSampler))
    return error(loc, "a variable cannot take " + quote(type) +
                          " from its value; name its type in place of 'auto'");
  return context.withConst(type, false);
}

bool Sema::checkVariableType(const VarDecl &var, bool hasInitializer) {
  const Type *type = var.type;
  if (!requireComplete(type, var.loc, "variable"))
    return false;
  StringRef fault;
  bool isMember = llvm::isa_and_nonnull<StructDecl>(var.parent);
  if (type->isString() && (state.inBlock || isMember))
    fault = "a string exists only while compiling; make it a global";
  else if (type->isString() && !hasInitializer)
    fault = "a string cannot be set later; give its text with '='";
  else if (type->isUnsizedArray() && !hasInitializer && !isMember && !containsObject(type))
    fault = "nothing says how long this array is; put a size between its brackets, or list its values";
  else if (type->isStruct() && type->structDecl->isInterface)
    fault = "a variable cannot have an interface type";

  if (!fault.empty())
    error(var.loc, fault);
  return fault.empty();
}

void Sema::initializeVariable(VarDecl *var, const Declaration &declaration, const Initializer &initializer) {
  if (!var)
    return;
  bool hasInitializer = initializer.form != Initializer::Form::None;
  if (declaration.isAuto) {
    if (initializer.values.size() != 1 || initializer.form == Initializer::Form::List)
      error(var->loc, "a variable declared 'auto' needs one expression as its initializer");
    else if (const Type *deduced = deduceAuto(initializer.values.front(), var->loc))
      var->type = context.withConst(deduced, declaration.isConst);
  }
  if (var->type && !checkVariableType(*var, hasInitializer))
    var->type = nullptr;
  if (!hasInitializer || !var->type || isEffectObject(var->type))
    return;
  if (var->init) {
    reportRedefinition(var->name, declaration.loc, var);
    return;
  }
  var->init = initialize(var->type, initializer);
  if (!var->init) {
    // What is made of it would only repeat the error.
    if (var->type->isConst || var->type->isUnsizedArray())
      var->type = nullptr;
    return;
  }
  // Its initialiser may use statics that were declared after it, or that templates have added since.
  if (var->storage == Storage::Static && !state.inBlock)
    moveToEnd(context.unit.globals, var);
  if (const auto *fresh = dyn_cast<ConstructExpr>(var->init);
      fresh && var->type->isObject() && fresh->operands.empty()) {
    var->init = nullptr;
    return;
  }
  if (var->storage == Storage::Uniform && var->attrs.empty() && !containsObject(var->type) &&
      !options.backwardCompatible &&
      (options.target->has(Feature::BufferInitializerWarning) || !state.buffer))
    warning(ignoredInitializer, var->loc,
            "the initializer of " + quote(var->name) + " is ignored, as the global is not static");
  if (!var->type->isConst || !var->type->isScalar() || isa<ConstantExpr>(var->init))
    return;
  if (SmallVector<ScalarValue, 1> value; evaluate(var->init, value))
    var->init = makeConstant(var->init->type, value.front(), var->init->loc);
}

void Sema::declareTypedef(const Declaration &declaration) {
  checkModifiers(declaration, Subject::Typedef, "typedef");
  if (declaration.isAuto)
    error(declaration.loc, "a typedef has no value for 'auto' to follow; name the type");
  if (const Binding *previous = lookupHere(declaration.ident)) {
    Name name{.ident = declaration.ident, .loc = declaration.loc, .found = const_cast<Binding *>(previous)};
    if (!isa<Template>(previous->decl))
      resolveType(name);
    if (name.isType && (!name.type || !declaration.type || sameType(name.type, declaration.type)))
      return;
  }
  auto *alias = makeDecl<TypedefDecl>(declaration.name(), declaration.loc);
  alias->type = declaration.type;
  alias->attrs = attributesFor(declaration.attrs, Subject::Typedef);
  // `typedef struct {...} Name;` names the struct.
  if (const StructDecl *record = alias->type ? alias->type->structDecl : nullptr;
      record && record->name.empty())
    const_cast<StructDecl *>(record)->name = alias->name;
  declare(declaration.ident, alias);
}

BufferDecl *Sema::beginBuffer(const Declaration &declaration, bool isTextureBuffer) {
  auto *buffer = makeDecl<BufferDecl>(declaration.name(), declaration.loc);
  buffer->isTextureBuffer = isTextureBuffer;
  buffer->attrs = attributesFor(declaration.attrs, Subject::Buffer);
  buffer->annotations = declaration.annotations;
  if (const std::optional<PackOffset> &offset = declaration.annotations->packOffset)
    error(offset->loc, "'packoffset' places a member; to place the buffer itself, write 'register'");
  context.unit.globals.push_back(buffer);
  state.buffer = buffer;
  return buffer;
}

void Sema::finishBuffer(BufferDecl *buffer) {
  SmallVector<VarDecl *, 32> variables;
  for (auto global = context.unit.globals.rbegin(); *global != buffer; ++global)
    if (const auto *var = dyn_cast<VarDecl>(*global); var && var->buffer == buffer)
      variables.push_back(const_cast<VarDecl *>(var));
  std::reverse(variables.begin(), variables.end());
  buffer->members = context.copy<VarDecl *>(variables);
}

void Sema::checkStaticAssert(const Expr *condition, StringRef message, Loc loc) {
  if (!condition)
    return;
  std::optional<int64_t> value = evaluateInteger(condition);
  if (!value)
    error(condition->loc, "the condition of a static assertion must be a constant");
  else if (*value == 0)
    error(loc, Twine("this static assertion does not hold") + (message.empty() ? "" : ": ") + message);
}

} // namespace hlslc::sema
