// Template declarations. Their signatures are read, and the rest is skipped until it is instantiated.
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {

ArrayRef<TemplateParam> Parser::parseTemplateParameters(unsigned firstIndex) {
  SmallVector<TemplateParam, 4> params;
  expect(Tok::Less);
  do {
    TemplateParam param{.loc = token().loc};
    if ((param.isTemplate = accept(Tok::KwTemplate)))
      skipTemplateParameters();
    bool isType =
        reportMisspeltTypename() || ((at(Tok::KwTypename) || at(Tok::KwClass)) &&
                                     !(isName(next()) && cursor.token[2].isAny(Tok::ColonColon, Tok::Less)));
    if (isType) {
      take();
    } else {
      param.typeTokens = cursor.token;
      parseType();
    }
    if (at(Tok::Ellipsis))
      fail("a template cannot take a pack ('...'); give it parameters with defaults");
    if (isName(token())) {
      observeWord(Observer::Word::TemplateParameter, token());
      param.loc = token().loc;
      param.ident = take().ident;
    }
    if (accept(Tok::Equal)) {
      param.defaultTokens = cursor.token;
      parseTemplateArgument();
    }
    sema.templates.bindPatternParameter(param, firstIndex + params.size());
    observeBound(param.ident, param.loc);
    params.push_back(param);
  } while (accept(Tok::Comma));
  closeAngle();
  return context.copy<TemplateParam>(params);
}

void Parser::skipTemplateParameters() {
  Nested nested(*this);
  Scopes::Guard saved(sema.scopes);
  llvm::SaveAndRestore pattern(mode.isPattern, true);
  sema.scopes.enterTemplateParameters();
  std::ignore = parseTemplateParameters(0);
}

void Parser::skipDeclaration() {
  while (!at(Tok::Eof) && !at(Tok::LBrace) && !at(Tok::Semi) && !at(Tok::Equal))
    take();
  if (at(Tok::LBrace))
    return skipBalanced();
  while (!at(Tok::Eof) && !at(Tok::Semi))
    take();
  expectSemicolon("the declaration");
}

void Parser::parseTemplate(Output &output, const Token *start) {
  Nested nested(*this);
  bool hasAttributes = start != cursor.token;
  if (context.options.version < 2021 && token().loc.valid())
    return void(fail("'template' needs -HV 2021 or later"));
  if (sema.scopes.function())
    return void(fail("a template cannot be declared inside a function"));
  take();
  if (!at(Tok::Less))
    return parseExplicitInstantiation();
  if (next().is(Tok::Greater)) {
    cursor.token += 2;
    return parseExplicitSpecialization(output);
  }

  TemplateSource written{.environment = sema.scopes.currentEnvironment()};
  Scopes::Position outer = sema.scopes.position();
  Scopes::Guard saved(sema.scopes);
  llvm::SaveAndRestore pattern(mode.isPattern, true);
  sema.scopes.enterTemplateParameters();
  written.params = parseTemplateParameters(0);
  written.tokens = hasAttributes ? start : cursor.token;
  const Token *inner = cursor.token;
  if (accept(Tok::KwTemplate)) {
    sema.scopes.enterTemplateParameters();
    std::ignore = parseTemplateParameters(written.params.size());
  }
  bool isStruct = at(Tok::KwStruct) || at(Tok::KwClass);
  if (at(Tok::KwUsing))
    parseAliasTemplate(written, outer);
  else if (isStruct && !(isName(next()) && isName(cursor.token[2])))
    parseStructTemplate(written, outer);
  else
    parseFunctionOrVariableTemplate(written, outer, inner);
}

void Parser::parseStructTemplate(TemplateSource written, const Scopes::Position &outer) {
  written.isClass = take().is(Tok::KwClass);
  mode.isPattern = false;
  written.attrs = sema.attributes.attributesFor(parseAttributes(), Subject::Struct);
  mode.isPattern = true;
  const Token *nameTokens = cursor.token;
  Name name = parseName(NameUse::Declarator);
  while (name.hasArgs && !nameTokens->is(Tok::Less))
    ++nameTokens;
  written.argumentTokens = nameTokens;
  bool isDefinition = !at(Tok::Semi);
  if (isDefinition && !at(Tok::LBrace) && !at(Tok::Colon))
    fail("expected '{' or ';'");
  const Token *body = cursor.token;
  if (isDefinition)
    skipDeclaration();
  if (failed())
    return;
  sema.scopes.returnTo(outer);
  if (name.dependentQualifier) {
    sema.templates.declareOutOfLineMember(name, written);
  } else {
    Scopes::Guard saved(sema.scopes);
    sema.scopes.enterQualifier(name.qualifier);
    written.tokens = body;
    written.environment = sema.scopes.currentEnvironment();
    sema.templates.declareTemplate(Template::Form::Struct, name, written, isDefinition);
    if (!name.hasArgs)
      observeBound(name.ident, name.loc, body);
  }
  expectSemicolon("the definition of a type");
}

void Parser::parseAliasTemplate(TemplateSource written, const Scopes::Position &outer) {
  take();
  Name name{.loc = token().loc};
  name.ident = expectName();
  std::ignore = parseAttributes();
  expect(Tok::Equal);
  written.tokens = cursor.token;
  parseType();
  sema.scopes.returnTo(outer);
  if (expectSemicolon("the alias template"))
    sema.templates.declareTemplate(Template::Form::Alias, name, written, true);
  observeBound(name.ident, name.loc, written.tokens);
}

void Parser::parseFunctionOrVariableTemplate(TemplateSource written, const Scopes::Position &outer,
                                             const Token *inner) {
  Specifiers specifiers;
  const Token *result = cursor.token;
  parseSpecifiers(specifiers);
  const Token *nameTokens = cursor.token;
  FunctionHeader header{specifiers};
  Name name = parseDeclaratorName(header);
  if (failed())
    return;
  if (name.dependentQualifier || !at(Tok::LParen)) {
    if (at(Tok::LParen))
      skipBalanced();
    skipDeclaration();
    written.argumentTokens = nameTokens + 1;
    sema.scopes.returnTo(outer);
    if (name.dependentQualifier && !failed())
      sema.templates.declareOutOfLineMember(name, written);
    else if (!failed())
      sema.templates.declareTemplate(Template::Form::Variable, name, written, true);
    if (!name.dependentQualifier && !name.hasArgs)
      observeBound(name.ident, name.loc, written.tokens);
    return;
  }
  if (inner->is(Tok::KwTemplate) || name.hasArgs)
    return void(failAt(
        name.loc, "only a struct or variable template has partial specialisations; overload the function"));
  sema.scopes.enterQualifier(header.qualifier);
  parseFunctionHeader(header);
  if (header.bodyTokens)
    skipBalanced();
  else
    expectSemicolon("the declaration");
  sema.scopes.returnTo(outer);
  written.environment = sema.scopes.currentEnvironment();
  if (failed())
    return;
  sema.templates.declareFunctionTemplate(header, written, ArrayRef(result, nameTokens));
  sema.scopes.enterQualifier(header.qualifier);
  observeBound(header.ident, header.loc, written.tokens);
}

void Parser::parseExplicitInstantiation() {
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  if (accept(Tok::Semi))
    return sema.templates.instantiateExplicitly(specifiers.type, specifiers.loc);
  FunctionHeader header{specifiers};
  Name name = parseTemplateDeclaratorName(header);
  if (!at(Tok::LParen))
    return skipDeclaration();
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterQualifier(header.qualifier);
  parseFunctionHeader(header);
  if (expectSemicolon("the explicit instantiation"))
    sema.templates.instantiateExplicitly(name, header);
}

Name Parser::parseTemplateDeclaratorName(FunctionHeader &header) {
  Name name = parseDeclaratorName(header);
  if (name.ident && !name.found && !name.isQualified)
    name.found = sema.scopes.lookup(name.ident);
  observe(name);
  return name;
}

void Parser::parseExplicitSpecialization(Output &output) {
  if (at(Tok::KwTemplate))
    return parseTemplate(output, cursor.token);
  if ((at(Tok::KwStruct) || at(Tok::KwClass)) && !(isName(next()) && isName(cursor.token[2]))) {
    bool isClass = take().is(Tok::KwClass);
    ArrayRef<Attr> attrs = parseAttributes();
    Name name = parseName(NameUse::Tag);
    Record *record = sema.templates.specializeStruct(name, !at(Tok::Semi));
    if (!record)
      return abandon();
    record->isClass = isClass;
    record->attrs = sema.attributes.attributesFor(attrs, Subject::Struct);
    Scopes::Guard saved(sema.scopes);
    sema.scopes.enterQualifier(name.qualifier);
    if (!at(Tok::Semi))
      parseStructBody(*record);
    expectSemicolon("the definition of a type");
    return;
  }
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  FunctionHeader header{specifiers};
  Name name = parseTemplateDeclaratorName(header);
  if (failed())
    return;
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterQualifier(header.qualifier);
  if (at(Tok::LParen)) {
    parseFunctionHeader(header);
    Function *function = failed() ? nullptr : sema.templates.specializeFunction(name, header);
    observeDeclared(header.ident, header.loc, function, header.bodyTokens);
    if (header.bodyTokens)
      return parseFunctionEnd(function);
  } else {
    Initializer initializer;
    header.type = parseArraySuffix(header.type);
    parseInitializer(initializer);
    sema.templates.specializeVariable(name, header, initializer);
  }
  expectSemicolon("the declaration");
}

} // namespace hlslc::parse
