// Names in a DXIL library follow Microsoft's C++ mangling, so that libraries from DXC can call ours.
#include "frontend/lower/program.h"

#include <llvm/ADT/StringSwitch.h>

namespace hlslc::lower {
namespace {

/// The first ten names, and the first ten parameter types, are later written as their position.
constexpr size_t MaxBackReferences = 10;

/// What the manglers of one name share.
struct Instances {
  explicit Instances(Meter &meter) : meter(meter) {}

  Meter &meter;
  /// By their name and arguments, which the AST interns.
  llvm::DenseMap<std::pair<const char *, const ast::TemplateArg *>, std::string> spellings;
};

llvm::StringRef scalarCode(ast::ScalarKind kind) {
  using enum ast::ScalarKind;
  switch (kind) {
  case Bool: return "_N";
  case Min12Int: return "$min12i@";
  case Min16Int: return "$min16i@";
  case Min16UInt: return "$min16ui@";
  case Int16: return "F";
  case UInt16: return "G";
  case LiteralInt:
  case Int: return "H";
  case UInt: return "I";
  case Int64: return "_J";
  case UInt64: return "_K";
  case Int8Packed: return "$i8_4pk@";
  case UInt8Packed: return "$ui8_4pk@";
  case Min10Float: return "$min10f@";
  case Min16Float: return "$min16f@";
  case Float16: return "$f16@";
  case Half: return "$halff@";
  case LiteralFloat:
  case Float: break;
  case Double: return "N";
  }
  return "M";
}

/// Empty for the name of any other function.
llvm::StringRef operatorCode(llvm::StringRef name) {
  if (!name.consume_front("operator"))
    return "";
  // clang-format off
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case(">>", "?5").Case("<<", "?6").Case("!", "?7").Case("==", "?8").Case("!=", "?9").Case("[]", "?A")
      .Case("*", "?D").Case("-", "?G").Case("+", "?H").Case("&", "?I").Case("/", "?K").Case("%", "?L")
      .Case("<", "?M").Case("<=", "?N").Case(">", "?O").Case(">=", "?P").Case(",", "?Q").Case("()", "?R")
      .Case("~", "?S").Case("^", "?T").Case("|", "?U").Case("&&", "?V").Case("||", "?W")
      .Default("");
  // clang-format on
}

llvm::ArrayRef<ast::TemplateArg> templateArgsOf(const ast::Decl *scope) {
  if (const auto *record = llvm::dyn_cast<ast::StructDecl>(scope))
    return record->templateArgs;
  const auto *function = llvm::dyn_cast<ast::FunctionDecl>(scope);
  return function ? function->templateArgs : llvm::ArrayRef<ast::TemplateArg>();
}

class Mangler {
public:
  explicit Mangler(Instances &instances) : instances(instances) {}

  std::string text;

  void function(const ast::FunctionDecl *decl, llvm::StringRef ownName) {
    text += "\x01?";
    // Nothing refers back to the name of a function template's instance.
    if (decl->templateArgs.empty())
      plainName(ownName);
    else
      text += spell(ownName, decl->templateArgs) + "@";
    scopes(decl->parent);
    bool isStaticMethod = decl->parent && llvm::isa<ast::StructDecl>(decl->parent);
    text += decl->thisStruct ? (decl->isConstMethod ? "QBA" : "QAA") : isStaticMethod ? "SA" : "YA";
    if (decl->result->isArray())
      text += "$$B";
    else if (decl->result->isConst && !decl->result->isVoid())
      text += "?B";
    else if (!decl->result->isVoid() && (!decl->result->isScalar() || decl->result->isEnum()))
      text += "?A";
    type(decl->result);
    for (const ast::VarDecl *param : decl->firstParams)
      parameter(param);
    text += decl->params.empty() ? "XZ" : "@Z";
  }

  /// An array is written as a pointer to its elements.
  void variable(const ast::VarDecl *var) {
    const ast::Type *of = var->type;
    text += "\x01?";
    name(var->name);
    scopes(var->parent);
    text += !of->isArray() ? "3" : of->isConst ? "3QB" : "3PA";
    if (of->isArray() && of->element->isArray())
      array(of->element, var->storage == ast::Storage::GroupShared);
    else
      type(of->isArray() ? of->element : of);
    text += of->isConst ? 'B' : 'A';
  }

private:
  void number(int64_t value) {
    if (value < 0)
      text += '?';
    uint64_t magnitude = value < 0 ? -uint64_t(value) : value;
    if (magnitude >= 1 && magnitude <= 10) {
      text += char('0' + magnitude - 1);
      return;
    }
    size_t start = text.size();
    do
      text.insert(start, 1, char('A' + magnitude % 16));
    while (magnitude /= 16);
    text += '@';
  }

  std::string spell(llvm::StringRef identifier, llvm::ArrayRef<ast::TemplateArg> args) {
    Mangler inner(instances);
    inner.text = "?$";
    inner.plainName(identifier);
    for (const ast::TemplateArg &arg : args) {
      if (arg.isValue) {
        inner.text += "$0";
        inner.number(arg.value);
      } else if (!instances.meter.isSpent()) {
        inner.text += arg.type->isArray() ? "$$B" : arg.type->isConst ? "$$CB" : "";
        inner.type(arg.type);
      }
    }
    // Arguments that are instances can double it at each level.
    return instances.meter.spendSteps(inner.text.size()) ? inner.text : "";
  }

  void plainName(llvm::StringRef identifier) {
    if (llvm::StringRef code = operatorCode(identifier); !code.empty())
      text += code;
    else
      spelled(identifier.str());
  }

  void name(llvm::StringRef identifier, llvm::ArrayRef<ast::TemplateArg> args = {}) {
    if (args.empty())
      return spelled(identifier.str());
    std::pair key(identifier.data(), args.data());
    if (!instances.spellings.contains(key))
      instances.spellings.try_emplace(key, spell(identifier, args));
    spelled(instances.spellings[key]);
  }

  void spelled(const std::string &spelling) {
    if (auto known = llvm::find(names, spelling); known != names.end()) {
      text += char('0' + (known - names.begin()));
      return;
    }
    text += spelling + "@";
    if (names.size() < MaxBackReferences)
      names.push_back(spelling);
  }

  void scopes(const ast::Decl *scope) {
    for (; scope; scope = scope->parent)
      name(scope->name, templateArgsOf(scope));
    text += '@';
  }

  void record(llvm::StringRef tag, llvm::StringRef identifier, llvm::ArrayRef<ast::TemplateArg> args,
              const ast::Decl *scope = nullptr) {
    text += tag;
    name(identifier, args);
    scopes(scope);
  }

  void numeric(const ast::Type *shape) {
    ast::Type scalar{.kind = ast::TypeKind::Scalar, .scalar = shape->promotedFrom.value_or(shape->scalar)};
    llvm::SmallVector<ast::TemplateArg, 3> args = {ast::TemplateArg::ofType(&scalar)};
    if (shape->isMatrix())
      args.push_back(ast::TemplateArg::ofValue(nullptr, shape->rows));
    args.push_back(ast::TemplateArg::ofValue(nullptr, shape->columns));
    text += 'V';
    spelled(spell(shape->isMatrix() ? "matrix" : "vector", args));
    scopes(nullptr);
  }

  void array(const ast::Type *outermost, bool isQualified = false) {
    unsigned dimensions = 0;
    for (const ast::Type *level = outermost; level->isArray(); level = level->element)
      ++dimensions;
    text += 'Y';
    number(dimensions);
    for (const ast::Type *level = outermost; level->isArray(); level = level->element)
      number(level->count);
    if (outermost->isConst)
      text += "$$CB";
    else if (isQualified)
      text += "$$CA";
    type(outermost->innermost());
  }

  void object(const ast::Type *of) {
    if (intrinsics::isObject(of, intrinsics::ObjectKind::HitObject)) {
      text += 'V';
      name("HitObject");
      name("dx");
      return scopes(nullptr);
    }
    // A ray query has a second set of flags, in every shader model.
    llvm::SmallVector<ast::TemplateArg, 2> args(of->args);
    if (intrinsics::isObject(of, intrinsics::ObjectKind::RayQuery) && args.size() == 1)
      args.push_back(ast::TemplateArg::ofValue(nullptr, 0));
    text += args.empty() || intrinsics::bufferContents(of) ? 'U' : 'V';
    if (args.size() == of->args.size())
      name(of->objectName, of->args);
    else
      spelled(spell(of->objectName, args));
    scopes(nullptr);
  }

  void type(const ast::Type *of) {
    if (of->isEnum())
      record("W4", of->enumDecl->name, {}, of->enumDecl->parent);
    else if (of->isScalar())
      text += scalarCode(of->promotedFrom.value_or(of->scalar));
    else if (of->isNumeric())
      numeric(of);
    else if (of->isArray())
      array(of);
    else if (of->isStruct())
      record(of->structDecl->isClass ? "V" : "U", of->structDecl->name, of->structDecl->templateArgs,
             of->structDecl->parent);
    else if (of->isObject())
      object(of);
    else
      text += 'X';
  }

  /// DXC passes an `out` number by restricted reference, and marks the elements of an `out` array.
  void parameter(const ast::VarDecl *param) {
    bool isOutput = param->has(ast::Modifier::Out) && !param->type->isStruct() && !param->type->isObject();
    bool isConst = param->type->isConst;
    // Types are the same here if they are spelled alike: `min16float` may be `half` and still differ from it.
    // A `const` that is not spelled still keeps two parameters apart.
    Mangler alone(instances);
    alone.type(param->type);
    std::tuple key(std::move(alone.text), param->has(ast::Modifier::Out), isConst);
    if (auto known = llvm::find(parameters, key); known != parameters.end()) {
      text += char('0' + (known - parameters.begin()));
      return;
    }
    size_t start = text.size();
    if (isOutput && param->type->isNumeric())
      text += isConst ? "AIB" : "AIA";
    if (param->type->isArray())
      array(param->type, isOutput);
    else
      type(param->type);
    if (text.size() - start > 1 && parameters.size() < MaxBackReferences)
      parameters.push_back(std::move(key));
  }

  Instances &instances;
  llvm::SmallVector<std::string, 4> names;
  llvm::SmallVector<std::tuple<std::string, bool, bool>, 4> parameters;
};

} // namespace

std::string mangle(ProgramLowering &program, const ast::FunctionDecl *decl, llvm::StringRef name) {
  Instances instances(program.module.meter);
  Mangler mangler(instances);
  mangler.function(decl, name);
  program.hasRoomFor(decl->loc, "mangling the name of this function");
  return mangler.text;
}

std::string mangle(ProgramLowering &program, const ast::VarDecl *var) {
  if (!program.isLibrary() || !program.target.has(Feature::Linking) || var->has(ast::Modifier::Static) ||
      intrinsics::bufferContents(var->type->innermost()))
    return "";
  Instances instances(program.module.meter);
  Mangler mangler(instances);
  mangler.variable(var);
  program.hasRoomFor(var->loc, "mangling the name of this variable");
  return mangler.text;
}

} // namespace hlslc::lower
