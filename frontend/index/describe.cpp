#include "frontend/index/describe.h"

#include "frontend/intrinsics/table.h"
#include "frontend/lex/source.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::index {
namespace {

using namespace sema;
using lex::Tok;

constexpr size_t MaxShownLeaves = 16;
constexpr size_t MaxMacroBytes = 1000;
constexpr size_t MaxCommentLines = 30;

struct AttributeRow {
  llvm::StringLiteral spelling, arguments;
};
#define HLSLC_ROW(name, spelling, arguments, subjects) {spelling, arguments},
constexpr AttributeRow AttributeRows[] = {HLSLC_ATTRIBUTES(HLSLC_ROW)};
#undef HLSLC_ROW

constexpr std::pair<Modifier, llvm::StringLiteral> ShownModifiers[] = {
    {Modifier::Export, "export "},
    {Modifier::Static, "static "},
    {Modifier::Precise, "precise "},
    {Modifier::GroupShared, "groupshared "},
    {Modifier::NoInterpolation, "nointerpolation "}};

/// The text of its file, cut where the token is spelt.
std::pair<StringRef, StringRef> textAround(Loc loc, const lex::Source &source) {
  lex::FileOffset place = source.spellingOf(loc);
  for (const lex::IncludedFile &file : source.files())
    if (file.path == place.path)
      return {file.text.take_front(place.offset), file.text.substr(place.offset)};
  return {};
}

StringRef lastLine(StringRef text) { return text.substr(text.find_last_of("\r\n") + 1); }

std::string joinTokens(const Token *first, const Token *end) {
  std::string text;
  for (const Token *token = first; token != end; ++token) {
    bool isTight = token == first || token[-1].isAny(Tok::LParen, Tok::LSquare, Tok::Less, Tok::ColonColon) ||
                   token->isAny(Tok::LParen, Tok::RParen, Tok::LSquare, Tok::RSquare, Tok::Less, Tok::Greater,
                                Tok::GreaterGreater, Tok::Comma, Tok::ColonColon);
    text += (isTight ? "" : " ") + token->text().str();
  }
  return text;
}

const Token *findToken(const Token *token, auto... kinds) {
  while (!token->isAny(Tok::Eof, kinds...))
    ++token;
  return token;
}

std::string valueText(const Type *type, ScalarValue value) {
  if (type->scalar == ScalarKind::Bool)
    return value.integer ? "true" : "false";
  if (isFloat(type->scalar))
    return type->scalar == ScalarKind::Double ? fmt::format("{}", value.real)
                                              : fmt::format("{}", float(value.real));
  return isUnsigned(type->scalar) ? std::to_string(uint64_t(value.integer)) : std::to_string(value.integer);
}

std::optional<std::string> constantText(const Expr *expr) {
  SmallVector<ScalarValue, 4> leaves;
  if (!expr || !expr->type->innermost()->isNumeric() || leafCount(expr->type) > MaxShownLeaves ||
      !evaluate(expr, leaves))
    return std::nullopt;
  std::string text = llvm::join(
      llvm::map_range(leaves, [&](ScalarValue leaf) { return valueText(expr->type->innermost(), leaf); }),
      ", ");
  return expr->type->isScalar() ? text : "{" + text + "}";
}

std::string annotationsOf(const Decl &decl) {
  const Annotations &annotations = *decl.annotations;
  std::string text = annotations.semantic.empty() ? "" : " : " + annotations.semantic.str();
  for (const Register &slot : annotations.registers) {
    std::string number =
        slot.letter ? fmt::format("{}{}{}", slot.letter, slot.number, slot.space ? ", " : "") : "";
    text += fmt::format(" : register({}{})", number, slot.space ? fmt::format("space{}", *slot.space) : "");
  }
  if (const std::optional<PackOffset> &packed = annotations.packOffset)
    text += fmt::format(" : packoffset(c{}.{})", packed->row, "xyzw"[packed->component]);
  return text;
}

/// `float name[4]`. A type that is not known is given as it was written.
std::string typedName(const Decl &decl, const Type *type, const std::string &name,
                      const lex::Source &source) {
  if (!type || type->isDependent()) {
    StringRef before = lastLine(textAround(decl.loc, source).first);
    return (before.substr(before.find_last_of(before.rtrim().ends_with(">") ? ";{}(" : ";{}(,") + 1).ltrim() +
            name)
        .str();
  }
  std::string text;
  for (auto [modifier, word] : ShownModifiers)
    text += decl.has(modifier) ? StringRef(word) : "";
  if (decl.has(Modifier::Out))
    text += decl.has(Modifier::In) ? "inout " : "out ";
  if (const Type *inner = type->innermost(); inner->orientation == Orientation::RowMajor)
    text += "row_major ";
  text += toString(type->innermost()) + (name.empty() ? "" : " " + name);
  for (; type->isArray(); type = type->element)
    text += type->count ? fmt::format("[{}]", type->count) : "[]";
  return text;
}

std::string describeVariable(const VarDecl &var, const lex::Source &source) {
  std::string text = typedName(var, var.type, qualifiedName(var), source) + annotationsOf(var);
  if (var.storage == Storage::Parameter && var.init)
    return text + " = " + constantText(var.init).value_or("...");
  bool isConstant = var.type && var.type->isConst && var.storage != Storage::Uniform;
  std::optional<std::string> value = isConstant ? constantText(var.init) : std::nullopt;
  return value ? text + " = " + *value : text;
}

CallForm formOfFunction(const FunctionDecl &function, const lex::Source &source) {
  CallForm form{.text = typedName(function, function.result, qualifiedName(function), source) + "(",
                .decl = &function};
  for (const VarDecl *param : function.params)
    form.addParameter(describeVariable(*param, source));
  form.text += (function.isConstMethod ? ") const" : ")") + annotationsOf(function);
  return form;
}

std::string templateHead(const Template &pattern) {
  auto describe = [](const TemplateParam &param) {
    std::string kind = param.typeTokens   ? param.typeTokens->text().str()
                       : param.isTemplate ? "template"
                                          : "typename";
    return param.ident ? kind + " " + param.ident->name.str() : kind;
  };
  return "template <" + llvm::join(llvm::map_range(pattern.declaration.params, describe), ", ") + "> ";
}

CallForm formOfTemplate(const Template &pattern) {
  const Token *token = pattern.resultTokens.end();
  const Token *open = findToken(token->is(Tok::KwOperator) ? token + 2 : token, Tok::LParen);
  CallForm form{.text = templateHead(pattern) + joinTokens(pattern.resultTokens.begin(), open) + "(",
                .decl = &pattern};
  int depth = 0;
  for (const Token *start = token = open + !open->is(Tok::Eof); !token->is(Tok::Eof) && depth >= 0; ++token) {
    depth += token->isAny(Tok::LParen, Tok::Less, Tok::LBrace) -
             token->isAny(Tok::RParen, Tok::Greater, Tok::RBrace) - 2 * token->is(Tok::GreaterGreater);
    if (token != start && (depth < 0 || (depth == 0 && token->is(Tok::Comma))))
      form.addParameter(joinTokens(std::exchange(start, token + 1), token));
  }
  form.text += ")";
  return form;
}

CallForm formOfList(StringRef name, const std::vector<std::string> &parameters) {
  CallForm form{.text = name.str() + "(", .isVariadic = !parameters.empty() && parameters.back() == "..."};
  for (const std::string &parameter : parameters)
    form.addParameter(parameter);
  form.text += ")";
  return form;
}

std::vector<CallForm> formsOfAttribute(StringRef name) {
  const AttributeRow *row = llvm::find_if(AttributeRows, [&](const AttributeRow &known) {
    return name.equals_insensitive(known.spelling) ||
           name.equals_insensitive(known.spelling.split("::").second);
  });
  if (row == std::end(AttributeRows) || row->arguments.empty())
    return {};
  std::vector<std::string> parameters;
  bool isOptional = false;
  for (char kind : row->arguments) {
    std::string type = kind == 'i' ? "int" : kind == 'f' ? "float" : kind == 's' ? "string" : "value";
    if (kind == '|')
      isOptional = true;
    else
      parameters.push_back(kind == '*' ? "..." : isOptional ? "[" + type + "]" : type);
  }
  return {formOfList(row->spelling, parameters)};
}

std::vector<CallForm> formsOfConstructor(StringRef name, const Type *type) {
  if (!type || !type->isNumeric() || type->components() > MaxShownLeaves)
    return {};
  std::vector<std::string> parameters;
  for (unsigned i = 0; i < type->components(); ++i)
    parameters.push_back(spelling(type->scalar).str() + " " +
                         (type->isMatrix()     ? fmt::format("_m{}{}", i / type->columns, i % type->columns)
                          : type->columns <= 4 ? std::string(1, "xyzw"[i])
                                               : fmt::format("_{}", i)));
  return {formOfList(name, parameters)};
}

std::string describeMacro(const Symbol &symbol, const lex::Source &source) {
  if (!symbol.macro)
    return "// " + symbol.name.str() + " has no definition here";
  const lex::PreprocessingRecord::Macro &macro = *symbol.macro;
  StringRef text = textAround(macro.loc, source).second;
  // The command line's macros, and the compiler's own, are each a line of a text that is in no file.
  if (text.empty())
    return source.lineText(macro.loc).str();
  size_t length =
      source.spellingOf(source.endOfToken(macro.last)).offset - source.spellingOf(macro.loc).offset;
  return "#define " + text.take_front(std::min(length, MaxMacroBytes)).str() +
         (length > MaxMacroBytes ? "..." : "");
}

std::string describeTemplate(const Template &pattern) {
  std::string head = templateHead(pattern), name = qualifiedName(pattern);
  const Token *tokens = pattern.definition.tokens;
  if (pattern.form == Template::Form::Alias && tokens)
    return head + "using " + name + " = " + joinTokens(tokens, findToken(tokens, Tok::Semi));
  if (pattern.form == Template::Form::Variable && tokens)
    return head + joinTokens(tokens, findToken(tokens, Tok::Semi, Tok::Equal));
  return head + "struct " + name;
}

std::string describeStruct(const StructDecl &record, const lex::Source &source) {
  std::string text = (record.isInterface ? "interface " : "struct ") + toString(record.type);
  if (record.base)
    text += " : " + toString(record.base->type);
  if (record.fields.empty())
    return text;
  text += " {\n";
  for (const FieldDecl *field : record.fields.take_front(MaxShownLeaves))
    text += "  " + typedName(*field, field->type, field->name.str(), source) + annotationsOf(*field) + ";\n";
  return text + (record.fields.size() > MaxShownLeaves ? "  ...\n}" : "}");
}

std::string describeDecl(const Symbol &symbol, const lex::Source &source) {
  const Decl &decl = *symbol.decl;
  std::string name = qualifiedName(decl);
  switch (decl.kind) {
  case DeclKind::Var: return describeVariable(cast<VarDecl>(decl), source);
  case DeclKind::Field: {
    const auto &field = cast<FieldDecl>(decl);
    return typedName(field, field.type, name, source) + annotationsOf(field) +
           (field.bitWidth ? fmt::format(" : {}", *field.bitWidth) : "");
  }
  case DeclKind::Function: return formOfFunction(cast<FunctionDecl>(decl), source).text;
  case DeclKind::Struct: return describeStruct(cast<StructDecl>(decl), source);
  case DeclKind::Enum: return (cast<EnumDecl>(decl).isScoped ? "enum class " : "enum ") + name;
  case DeclKind::Enumerator: {
    const auto &constant = cast<EnumeratorDecl>(decl);
    if (!constant.type || constant.type->isDependent())
      return name;
    return toString(constant.type) + " " + name + " = " +
           valueText(constant.type, {.integer = constant.value});
  }
  case DeclKind::Typedef: {
    const Type *type = cast<TypedefDecl>(decl).type;
    if (symbol.kind == SymbolKind::TemplateParameter)
      return "typename " + symbol.name.str() + (type && !type->isDependent() ? " = " + toString(type) : "");
    return !type || toString(type) == name ? name : "using " + name + " = " + toString(type);
  }
  case DeclKind::Namespace: return "namespace " + name;
  case DeclKind::Buffer:
    return (cast<BufferDecl>(decl).isTextureBuffer ? "tbuffer " : "cbuffer ") + name + annotationsOf(decl);
  case DeclKind::Template: return describeTemplate(cast<Template>(decl));
  case DeclKind::Subobject:
  case DeclKind::Builtin: break;
  }
  return symbol.type && !symbol.type->isDependent() ? toString(symbol.type) : name;
}

} // namespace

void CallForm::addParameter(const std::string &parameter) {
  text += parameters.empty() ? "" : ", ";
  parameters.emplace_back(text.size(), text.size() + parameter.size());
  text += parameter;
}

std::vector<CallForm> callFormsOf(const Symbol &symbol, const lex::Source &source) {
  const Decl *decl = symbol.decl;
  if (symbol.macro && symbol.macro->isFunctionLike)
    return {formOfList(symbol.name, {symbol.macro->parameters.begin(), symbol.macro->parameters.end()})};
  if (symbol.kind == SymbolKind::Attribute)
    return formsOfAttribute(symbol.name);
  if (const auto *alias = llvm::dyn_cast_or_null<TypedefDecl>(decl))
    return formsOfConstructor(symbol.name, alias->type);
  if (symbol.kind != SymbolKind::Function && symbol.kind != SymbolKind::Method)
    return {};
  if (const auto *builtin = llvm::dyn_cast_or_null<Builtin>(decl))
    return callFormsOfIntrinsic(builtin->value, nullptr);

  std::vector<CallForm> forms;
  const Binding one{const_cast<Decl *>(decl), nullptr};
  for (const Binding *each = symbol.overloads ? symbol.overloads : &one; decl && each; each = each->next) {
    if (isOverloadable(each->decl))
      forms.push_back(isa<Template>(each->decl) ? formOfTemplate(cast<Template>(*each->decl))
                                                : formOfFunction(cast<FunctionDecl>(*each->decl), source));
  }
  // The newest declaration is bound first.
  std::reverse(forms.begin(), forms.end());
  // A user's function leaves the built-in of its name in force.
  const Type *object = decl ? nullptr : symbol.type;
  if (!decl || (symbol.overloads && !isMember(decl)))
    if (auto first = findIntrinsic(intrinsics::HashedName(symbol.name), object ? object->object : nullptr))
      llvm::append_range(forms, callFormsOfIntrinsic(*first, object));
  return forms;
}

std::string declarationOf(const Symbol &symbol, const lex::Source &source) {
  if (symbol.kind == SymbolKind::Macro)
    return describeMacro(symbol, source);
  if (symbol.kind != SymbolKind::Alias && symbol.kind != SymbolKind::TemplateParameter)
    if (std::vector<CallForm> forms = callFormsOf(symbol, source); !forms.empty())
      return forms.front().text;
  if (symbol.decl)
    return describeDecl(symbol, source);
  return (symbol.type ? toString(symbol.type) + " " : "") + symbol.name.str();
}

std::string commentOn(const Symbol &symbol, const lex::Source &source) {
  auto [before, after] = textAround(symbol.decl ? symbol.decl->loc : symbol.origin(), source);
  auto bare = [](StringRef line) {
    line.consume_back("*/");
    return line.ltrim("/*!<").trim();
  };
  StringRef ownLine = lastLine(before);
  // What stands above a function is not about the parameters on its line.
  bool isFirstOnLine = ownLine.find_first_of("({;") == StringRef::npos;
  SmallVector<StringRef> lines;
  before = before.drop_back(ownLine.size());
  for (bool inBlock = false; isFirstOnLine && !before.empty() && lines.size() < MaxCommentLines;) {
    before = before.drop_back(before.ends_with("\r\n") ? 2 : 1);
    StringRef line = lastLine(before);
    before = before.drop_back(line.size());
    line = line.trim();
    inBlock |= line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*"));
    if (inBlock || line.starts_with("//"))
      lines.push_back(bare(line));
    else if (!lines.empty() || line.ends_with(";") ||
             !(line.starts_with("[") || line.starts_with("template")))
      break;
    inBlock &= !line.contains("/*");
  }
  StringRef rest = after.take_front(after.find_first_of("\r\n"));
  if (size_t comment = rest.find("//"); comment != StringRef::npos && lines.empty() && isFirstOnLine)
    lines.push_back(bare(rest.substr(comment)));
  return StringRef(llvm::join(llvm::reverse(lines), "\n")).trim().str();
}

} // namespace hlslc::index
