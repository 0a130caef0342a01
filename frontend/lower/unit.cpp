#include "frontend/lower/unit.h"

#include "frontend/ast/constant.h"
#include "frontend/lex/source.h"
#include "frontend/lower/function.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ast::Modifier;
using intrinsics::ObjectKind;
using llvm::cast;
using llvm::dyn_cast;

// From the SPIR-V specification.
constexpr uint32_t StorageClassInput = 1, StorageClassOutput = 3, DecorationBuiltIn = 11,
                   DecorationBinding = 33, DecorationDescriptorSet = 34;

layout::RuleSet ruleSetOf(const ir::Module &module, const Options &options) {
  layout::RuleSet named = layout::parseRuleSet(module.options.ruleSet).value_or(layout::RuleSet::Dx);
  return named == layout::RuleSet::Dx && options.keepsDxcLayouts ? layout::RuleSet::VkDx : named;
}

const ast::FunctionDecl *findEntryFunction(Unit &unit) {
  const ast::FunctionDecl *found = nullptr, *declared = nullptr;
  llvm::StringRef name = unit.language.entryPoint;
  bool isQualified = name.contains("::");
  for (const ast::FunctionDecl *function : unit.context.unit.functions) {
    if (function->isInstantiation ||
        (isQualified ? qualifiedName(*function) != name : function->parent || function->name != name))
      continue;
    if (!function->body) {
      declared = function;
    } else if (found) {
      unit.error(function->loc, fmt::format("ambiguous entry point: '{}' is overloaded", name.str()));
      unit.diagnostics.note(unit.locate(found->loc), "the other definition is here");
      return nullptr;
    } else {
      found = function;
    }
  }
  if (!found && !unit.options.entryIsOptional)
    unit.error(declared ? declared->loc : ast::Loc(),
               fmt::format("missing entry point definition: no function '{}' is defined", name.str()));
  return found;
}

} // namespace

bool Unit::holdsRayQuery(const ir::Type *type) {
  type = type->withoutArrays();
  if (!type->isStruct() || !type->hasHandles)
    return type->kind == ir::TypeKind::RayQuery;
  if (auto known = rayQueryStructs.find(type); known != rayQueryStructs.end())
    return known->second;
  bool result = llvm::any_of(type->members(),
                             [&](const ir::StructMember &member) { return holdsRayQuery(member.type); });
  return rayQueryStructs[type] = result;
}

bool isBulky(const ir::Type *type) {
  if (!type->isStruct())
    return type->isArray();
  return type->leafCount > 256 ||
         llvm::any_of(type->members(), [](const ir::StructMember &member) { return member.type->isArray(); });
}

bool isAlias(const ast::VarDecl *var) {
  return var->type->isUnsizedArray() && var->init && var->storage != ast::Storage::Parameter;
}

bool isStream(const ast::Type *type) {
  return type->isObject() && intrinsics::objectKind(type) >= ObjectKind::PointStream &&
         intrinsics::objectKind(type) <= ObjectKind::TriangleStream;
}

bool isPatch(const ast::Type *type) {
  return intrinsics::isObject(type, ObjectKind::InputPatch) ||
         intrinsics::isObject(type, ObjectKind::OutputPatch);
}

bool isNeverCopied(const ast::VarDecl *param) {
  return isStream(param->type) || param->has(Modifier::GroupShared) || param->attr(AttrKind::VkExtReference);
}

void Unit::emitOnce(ir::Builder &builder, const ir::Global *variable, llvm::function_ref<void()> body) {
  ir::Global *&flag = onceFlags[variable];
  if (!flag) {
    flag = module.createGlobal((variable ? variable->name : "statics") + ".first", module.boolType(),
                               ir::Space::Private);
    flag->initializer = module.boolean(true);
  }
  ir::Global *isFirst = flag;
  ir::Construct *once = builder.createIf(builder.load(isFirst));
  ir::Builder::Position after = builder.position();
  builder.appendTo(once->thenRegion());
  builder.store(isFirst, module.boolean(false));
  body();
  builder.exit(once);
  builder.appendTo(once->elseRegion());
  builder.exit(once);
  builder.moveTo(after);
}

Unit::Unit(ast::Context &context, const lex::Source &source, const Options &options, ir::Module &module,
           ir::Diagnostics &diagnostics)
    : context(context), language(context.options), options(options), module(module), diagnostics(diagnostics),
      types(context, module, ruleSetOf(module, options), *this), source(source) {
  types.rowMajorRawMatrices = options.rowMajorRawMatrices;
  module.files.clear();
  if (!source.files().empty())
    fileIndex(source.files().front().path);
}

uint16_t Unit::fileIndex(llvm::StringRef name) {
  if (module.files.size() > UINT16_MAX)
    return fileIndices.lookup(name);
  auto [entry, isNew] = fileIndices.try_emplace(name, module.files.size());
  if (isNew) {
    module.files.push_back({name.str()});
    if (module.options.debugInfo)
      for (const lex::IncludedFile &file : source.files())
        if (file.path == name)
          module.files.back().text = file.text;
  }
  return entry->second;
}

ir::SourceLoc Unit::locate(ast::Loc loc) {
  if (loc == lastLoc)
    return lastLocated;
  lex::Position position = source.position(loc);
  if (position.line == 0)
    return {};
  if (position.file.data() != lastFileName)
    lastLocated.file = fileIndex(position.file);
  lastFileName = position.file.data();
  lastLoc = loc;
  lastLocated.line = position.line;
  lastLocated.column = std::min<unsigned>(position.column, UINT16_MAX);
  return lastLocated;
}

void Unit::error(ast::Loc loc, const std::string &message) { diagnostics.error(locate(loc), message); }

void Unit::warning(ast::Loc loc, llvm::StringRef group, const std::string &message) {
  diagnostics.warning(locate(loc), group, message);
}

const ir::Type *Unit::typeOf(const ast::VarDecl *var) {
  types.loc = var->loc;
  const ir::Type *type = types.lower(var->type);
  bool isOwnedByThread = var->storage != ast::Storage::Uniform && var->storage != ast::Storage::GroupShared;
  if (isOwnedByThread && type->leafCount > MaxVariableScalars)
    error(var->loc, fmt::format("'{}' passes the limit on a variable's size, {} scalars", var->name.str(),
                                MaxVariableScalars));
  return type;
}

bool Unit::mayReshape(const ir::Type *type) {
  if (!type->isAggregate())
    return true;
  bool wasWithin = reshapedElements <= MaxReshapedElements;
  reshapedElements += type->count;
  if (wasWithin && reshapedElements > MaxReshapedElements)
    error(types.loc, fmt::format("casts and initialisers pass the limit of {} elements and members in all",
                                 MaxReshapedElements));
  return reshapedElements <= MaxReshapedElements;
}

void Unit::emitRepeated(ir::SourceLoc loc, llvm::function_ref<void()> emit) {
  if (repeatedInstructions > MaxRepeatedInstructions)
    return;
  // `emit` may come here again, and what it makes there counts once.
  uint64_t before = repeatedInstructions, firstValue = module.valueCount();
  emit();
  if (repeatedInstructions > MaxRepeatedInstructions)
    return;
  repeatedInstructions = before + (module.valueCount() - firstValue);
  if (repeatedInstructions > MaxRepeatedInstructions)
    diagnostics.error(
        loc, fmt::format("uses of default arguments, of aggregates of objects, and of shared or precise "
                         "memory as an argument pass the limit of {} instructions",
                         MaxRepeatedInstructions));
}

bool Unit::isOneResource(const ast::Type *type) const {
  return intrinsics::isResource(target.hasDescriptorSets() ? type->innermost() : type);
}

std::vector<ir::SpirvAnnotation> Unit::decorations(const ast::Decl &decl) {
  std::vector<ir::SpirvAnnotation> result;
  for (const ast::Attr &attr : decl.attrs) {
    if (attr.kind == AttrKind::VkExtCapability) {
      if (!llvm::is_contained(module.spirvCapabilities, attr.args[0].integer))
        module.spirvCapabilities.push_back(attr.args[0].integer);
    } else if (attr.kind == AttrKind::VkExtExtension) {
      if (!llvm::is_contained(module.spirvExtensions, attr.args[0].string))
        module.spirvExtensions.push_back(attr.args[0].string.str());
    } else if (attr.kind >= AttrKind::VkExtDecorate && attr.kind <= AttrKind::VkExtDecorateString) {
      ir::SpirvAnnotation &decoration = result.emplace_back();
      decoration.kind = attr.args[0].integer;
      for (const ast::AttrArg &argument : attr.args.drop_front()) {
        if (attr.kind == AttrKind::VkExtDecorate)
          decoration.literals.push_back(argument.integer);
        else if (attr.kind == AttrKind::VkExtDecorateString)
          decoration.strings.push_back(argument.string.str());
        else if (ir::Value *id = constantId(argument.expr))
          decoration.ids.push_back(id);
      }
    }
  }
  return result;
}

bool Unit::isPassedByRef(const ast::VarDecl *param) {
  if (param->has(Modifier::Out) || isNeverCopied(param))
    return true;
  const ir::Type *type = types.lower(param->type);
  return isBulky(type) || (type->isStruct() && isLibrary());
}

ir::Function *Unit::function(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  if (!decl->body || llvm::all_of(referents, [](const Referent &referent) { return referent == Referent(); }))
    referents = {};
  ir::Function *&known = functions[{decl, referents}];
  if (!known)
    known = declareFunction(decl, referents);
  return known;
}

ir::Function *Unit::declareFunction(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  llvm::SmallVector<const ir::Type *, 8> params;
  if (decl->thisStruct)
    params.push_back(module.refType(types.lower(decl->thisStruct->type), ir::Space::Function));
  for (const ast::VarDecl *param : decl->params) {
    const ir::Type *type = typeOf(param);
    params.push_back(isPassedByRef(param) ? module.refType(type, ir::Space::Function) : type);
  }
  for (auto [position, referent] : llvm::enumerate(referents))
    if (referent.sharing == Sharing::Recorded)
      params.push_back(params[position]);
  types.loc = decl->loc;
  ir::Function *function =
      module.createFunction(qualifiedName(*decl), types.lower(decl->result), params, locate(decl->loc));
  function->noInline = decl->attr(AttrKind::NoInline) != nullptr;
  function->isExternal = !decl->body;
  if (function->isExternal)
    function->mangledName = mangle(*this, decl, decl->name);
  decorations(*decl);
  if (decl->body)
    pending.push_back({decl, function, referents});
  return function;
}

void Unit::lowerPendingFunctions() {
  // Code that goes past a limit must not be expanded further.
  for (size_t next = 0; next < pending.size() && diagnostics.errorCount() < 20; ++next) {
    // Lowering adds to the list.
    Pending item = pending[next];
    FunctionLowering lowering(*this, item.function);
    auto lowerBody = [&] { lowering.lowerBody(cast<ast::FunctionDecl>(item.decl), item.referents); };
    if (const auto *var = dyn_cast<ast::VarDecl>(item.decl))
      lowering.lowerInitializer(var);
    else if (item.referents.empty())
      lowerBody();
    else
      emitRepeated(item.function->loc, lowerBody);
  }
  if (std::exchange(codeDependsOnEntry, false))
    for (const Pending &item : pending)
      functions.erase({dyn_cast<ast::FunctionDecl>(item.decl), item.referents});
  pending.clear();
}

ir::Value *Unit::constantValue(const ast::Expr *expr) {
  llvm::SmallVector<ast::ScalarValue, 16> leaves;
  if (containsObject(expr->type) || leafCount(expr->type) > MaxVariableScalars ||
      reshapedElements > MaxReshapedElements || !ast::evaluate(expr, leaves))
    return nullptr;
  ir::Builder builder(module);
  return Reshaper(*this, builder).constant(expr->type, leaves);
}

ir::Value *Unit::constantValue(const ast::VarDecl *var) {
  bool canBeConstant = var->storage == ast::Storage::Local || var->storage == ast::Storage::Static;
  if (!canBeConstant || !var->type->isConst || !var->init || var->attr(AttrKind::VkExtStorageClass))
    return nullptr;
  auto known = constants.find(var);
  if (known != constants.end())
    return known->second;
  ir::Value *value = constantValue(var->init);
  return constants[var] = value;
}

ir::Value *Unit::constantId(const ast::Expr *expr) {
  const ast::Expr *named = expr;
  while (const auto *conversion = dyn_cast<ast::CastExpr>(named))
    named = conversion->operand;
  const auto *reference = dyn_cast<ast::VarRefExpr>(named);
  if (reference && reference->var->attr(AttrKind::VkConstantId))
    if (auto uniform = uniforms.find(reference->var); uniform != uniforms.end() && uniform->second.global)
      return uniform->second.global;
  ir::Value *constant = constantValue(expr);
  if (!constant)
    error(expr->loc, "this operand must be a constant or a specialization constant");
  return constant;
}

ir::Global *Unit::table(ir::Value *constant, llvm::StringRef name) {
  ir::Global *&table = tables[constant];
  if (!table) {
    table = module.createGlobal(name, constant->type, ir::Space::Private);
    table->initializer = constant;
    table->isConstant = true;
  }
  return table;
}

bool Unit::needsInitializerCode(const ast::VarDecl *var) {
  ir::Global *memory = global(var);
  if (var->init)
    return memory->space() == ir::Space::Private && !memory->initializer;
  return holdsRayQuery(memory->valueType());
}

void Unit::declareStatic(const ast::VarDecl *var, ir::Global *global) {
  const ir::Type *type = global->valueType();
  if (type->leafCount > MaxVariableScalars)
    return;
  if (var->init)
    global->initializer = constantValue(var->init);
  else if (!type->hasHandles && !global->spirvStorageClass && type->kind != ir::TypeKind::Spirv)
    global->initializer = module.zero(type);
  bool isInFunction = var->parent && llvm::isa<ast::FunctionDecl>(var->parent);
  if (!isInFunction && needsInitializerCode(var))
    addInitializer(var, global);
}

void Unit::addInitializer(const ast::VarDecl *var, const ir::Global *global) {
  ir::Function *initializer =
      module.createFunction("init." + global->name, module.voidType(), {}, global->loc);
  initializers[var] = initializer;
  pending.push_back({var, initializer});
}

bool Unit::hasWritableCopy(const ast::VarDecl *var) const {
  if (!language.backwardCompatible || var->type->isConst || containsObject(var->type))
    return false;
  auto uniform = uniforms.find(var);
  return uniform != uniforms.end() && uniform->second.kind == Uniform::Kind::BlockMember;
}

ir::Global *Unit::global(const ast::VarDecl *var) {
  if (ir::Global *known = globals.lookup(var))
    return known;
  const ast::Attr *input = var->attr(AttrKind::VkExtBuiltinInput);
  const ast::Attr *builtin = input ? input : var->attr(AttrKind::VkExtBuiltinOutput);
  ir::Space space = var->storage == ast::Storage::GroupShared ? ir::Space::Workgroup : ir::Space::Private;
  if (builtin)
    space = input ? ir::Space::Input : ir::Space::Output;
  ir::Global *global = module.createGlobal(qualifiedName(*var), typeOf(var), space, locate(var->loc));
  globals[var] = global;
  global->decorations = decorations(*var);
  if (const ast::Attr *storageClass = var->attr(AttrKind::VkExtStorageClass))
    global->spirvStorageClass = storageClass->args[0].integer;
  if (const ast::Attr *binding = global->spirvStorageClass ? var->attr(AttrKind::VkBinding) : nullptr) {
    uint32_t slot = binding->args[0].integer, set = binding->args.size() > 1 ? binding->args[1].integer : 0;
    global->decorations.push_back({DecorationBinding, {slot}});
    global->decorations.push_back({DecorationDescriptorSet, {set}});
  }
  if (builtin) {
    global->spirvStorageClass = input ? StorageClassInput : StorageClassOutput;
    global->decorations.push_back({DecorationBuiltIn, {static_cast<uint32_t>(builtin->args[0].integer)}});
  } else if (space == ir::Space::Workgroup) {
    if (global->valueType()->hasHandles)
      error(var->loc, fmt::format("groupshared variable '{}' cannot hold an object", var->name.str()));
  } else if (var->storage == ast::Storage::Static) {
    declareStatic(var, global);
  } else if (hasWritableCopy(var)) {
    addInitializer(var, global);
  }
  return global;
}

ir::Function *Unit::staticInitializer() {
  if (initializeAll)
    return initializeAll;
  initializeAll = module.createFunction("init.statics", module.voidType(), {});
  // A static is made when code first names it. One that nothing names may still have an effect.
  for (const ast::Decl *decl : context.unit.globals) {
    const auto *var = dyn_cast<ast::VarDecl>(decl);
    if (var && var->storage == ast::Storage::Static && var->init && effects.hasEffect(var->init))
      global(var);
  }
  return initializeAll;
}

ir::Function *Unit::exportInitializer() {
  staticInitializer();
  if (!initializeForExport)
    initializeForExport = module.createFunction("init.export", module.voidType(), {});
  return initializeForExport;
}

void Unit::finishStatics() {
  ir::Builder builder(module);
  auto callInitializers = [&](bool ofObjectsAlone) {
    for (const ast::Decl *decl : context.unit.globals) {
      const auto *var = dyn_cast<ast::VarDecl>(decl);
      ir::Function *initializer = initializers.lookup(var);
      if (initializer && (!ofObjectsAlone || containsObject(var->type))) {
        builder.loc = initializer->loc;
        builder.call(initializer, {});
      }
    }
    builder.terminate(ir::Op::Return);
  };
  if (initializeAll) {
    builder.appendTo(initializeAll->body);
    callInitializers(false);
  }
  if (!initializeForExport)
    return;
  builder.appendTo(initializeForExport->body);
  if (!initializers.empty())
    emitOnce(builder, nullptr, [&] { builder.call(initializeAll, {}); });
  // No memory can hold a handle from one call to the next.
  callInitializers(true);
}

bool lowerTranslationUnit(ast::Context &context, const lex::Source &source, const Options &options,
                          ir::Module &module, ir::Diagnostics &diagnostics) {
  Unit unit(context, source, options, module, diagnostics);
  checkDeclarations(unit);
  declareResources(unit);
  if (diagnostics.hasErrors())
    return false;
  if (unit.isLibrary())
    lowerLibrary(unit);
  else if (const ast::FunctionDecl *entry = findEntryFunction(unit))
    lowerEntryPoint(unit, entry, module.options.stage, entry->name);
  unit.finishStatics();
  for (const ast::TypedefDecl *alias : context.unit.attributedAliases)
    if (!alias->type->isObject() || unit.types.hasLoweredObject(alias->type))
      unit.decorations(*alias);
  return !diagnostics.hasErrors();
}

} // namespace hlslc::lower
