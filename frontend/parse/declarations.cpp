// Variables, functions, namespaces and buffers.
#include "frontend/parse/indentation.h"
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {

void Parser::parseDeclarations(Output &output) {
  for (;;) {
    const Token *start = cursor.token;
    // The bodies of methods come after the rest of their struct.
    if (omission && !mode.deferredBodies)
      passOmitted(start);
    if (at(Tok::Eof) || at(Tok::RBrace))
      return;
    mode.errorsBeforeStatement = sema.report.errorCount();
    const Traces before = omission ? traces() : Traces();
    const size_t nameCount = declaredNames.size();
    parseDeclaration(output);
    if (omission)
      offerDeclaration(start, before, nameCount);
    if (!sema.report.afford(0, start->loc, "checking this code"))
      abandon();
    if (failed())
      recover(start);
    if (observer && !failed() && cursor.token > start && !sema.scopes.function())
      observer->readDeclaration(*start, cursor.token[-1]);
  }
}

void Parser::parseDeclaration(Output &output) {
  // The attributes of a template may use its parameters, and are read with the rest of it.
  if (const Token &first = afterAttributes(); first.is(Tok::KwTemplate))
    return parseTemplate(output, std::exchange(cursor.token, &first));
  ArrayRef<Attr> attrs = parseAttributes();
  bool isFileScope = output.enclosure == Enclosure::File;
  if (accept(Tok::Semi) || failOnMisspeltKeyword(/*isStatement=*/false))
    return;
  if (at(Tok::KwUsing))
    parseUsing();
  else if (at(Tok::KwStaticAssert))
    parseStaticAssert();
  else if (isFileScope && at(Tok::KwNamespace))
    parseNamespace();
  else if (isFileScope && (at(Tok::KwCBuffer) || at(Tok::KwTBuffer)))
    parseBuffer(attrs);
  else if (isFileScope && at(Tok::KwTechnique))
    skipTechnique();
  else
    parseSimpleDeclaration(output, attrs);
}

Name Parser::parseDeclaratorName(Declaration &declaration) {
  if (at(Tok::Star) || at(Tok::Amp) || at(Tok::AmpAmp)) {
    sema.report.error(token().loc, "HLSL has no " + Twine(at(Tok::Star) ? "pointers" : "references") +
                                       "; to change an argument, declare the parameter 'inout'");
    take();
    declaration.type = nullptr;
  }
  if (atNextDeclaration()) {
    // A lone word that is no type has had its error.
    if (!declaration.type && source.diagnostics().hasErrors())
      abandon();
    fail("expected a name");
  }
  bool isParenthesized = accept(Tok::LParen);
  Name name = parseName(NameUse::Declarator);
  if (isParenthesized)
    expect(Tok::RParen);
  declaration.ident = name.ident;
  declaration.loc = name.loc;
  declaration.qualifier = name.qualifier;
  if (name.isUnknowable && !name.dependentQualifier)
    abandon();
  return name;
}

void Parser::parseSimpleDeclaration(Output &output, ArrayRef<Attr> attrs) {
  if (at(Tok::KwOperator))
    return void(
        failAt(token().loc, "an operator cannot convert to a type; write a method that returns the value"));
  Specifiers specifiers;
  specifiers.attrs = attrs;
  parseSpecifiers(specifiers);
  if (at(Tok::Semi) && specifiers.definesTag && !specifiers.isTypedef &&
      output.enclosure == Enclosure::Struct)
    addAnonymousStruct(specifiers, output);
  const bool isInFile = output.enclosure == Enclosure::File;
  if (at(Tok::Semi) && (specifiers.hasTag || output.enclosure != Enclosure::Struct)) {
    mode.hasDeclaredData = isInFile && attrs.empty();
    return void(take());
  }
  if (specifiers.definesTag && ((!atName() && !at(Tok::Star)) || atNextDeclaration() ||
                                (next().is(Tok::Less) && startsLine(source, cursor.token))))
    return void(expectSemicolon("the definition of a type"));
  const Token *firstDeclarator = cursor.token;
  do {
    const bool isAlone = cursor.token == firstDeclarator;
    Declaration declaration = specifiers;
    if (output.enclosure != Enclosure::Struct || !at(Tok::Colon))
      parseDeclaratorName(declaration);
    if (failed())
      return;
    if (isInFile)
      noteName(declaration.ident);
    if (specifiers.isTypedef || !at(Tok::LParen) || !atParameters(output.enclosure)) {
      parseVariable(specifiers, declaration, output);
      continue;
    }
    if (specifiers.definesTag)
      sema.report.error(specifiers.loc,
                        "end this type's definition with ';' before the function that returns it");
    Scopes::Guard saved(sema.scopes);
    sema.scopes.enterQualifier(declaration.qualifier);
    FunctionHeader header{declaration};
    const Token *parameters = cursor.token;
    parseFunctionHeader(header);
    if (failed())
      return recoverInFunctionHeader(header, parameters);
    Function *function = sema.functions.declareFunction(header);
    observeDeclared(header.ident, header.loc, function, header.bodyTokens);
    if (!header.bodyTokens)
      continue;
    parseFunctionEnd(function);
    if (function && isAlone && attrs.empty() && !sema.callGraph.isRoot(*function))
      mode.definedFunction = header.ident;
    return;
  } while (accept(Tok::Comma));
  expectSemicolon("the declaration");
  mode.hasDeclaredData = isInFile && attrs.empty();
}

void Parser::parseVariable(const Specifiers &specifiers, Declaration &declaration, Output &output) {
  if (output.enclosure == Enclosure::Struct && !specifiers.isTypedef &&
      !specifiers.modifiers.has(Modifier::Static))
    return parseField(declaration, output);
  if (!declaration.ident)
    return void(fail("expected a name"));
  std::optional<Scopes::Guard> saved;
  if (declaration.qualifier) {
    saved.emplace(sema.scopes);
    sema.scopes.enterQualifier(declaration.qualifier);
  }
  declaration.type = parseArraySuffix(declaration.type);
  declaration.annotations = parseAnnotations();

  if (specifiers.isTypedef && output.enclosure == Enclosure::Struct)
    sema.report.error(declaration.loc,
                      "a struct cannot hold a 'typedef'; write 'using " + declaration.name() + " = ...;'");
  if (specifiers.isTypedef) {
    sema.variables.declareTypedef(declaration);
    return observeBound(declaration.ident, declaration.loc);
  }
  skipEffectAnnotation();
  if (failed() && sema.scopes.inBlock() && sema.scopes.lookup(declaration.ident))
    return;
  skipEffectState();
  Initializer initializer;
  if (specifiers.subobject) {
    const Token *first = cursor.token;
    parseInitializer(initializer);
    if (observer && !failed())
      observer->readSubobject({first, cursor.token});
    if (!failed())
      sema.subobjects.declareSubobject(*specifiers.subobject, declaration, initializer);
    return observeBound(declaration.ident, declaration.loc);
  }
  VarDecl *var = sema.variables.declareVariable(declaration);
  observeDeclared(declaration.ident, declaration.loc, var);
  parseInitializer(initializer);
  if (failed())
    initializer = {Initializer::Form::Value, declaration.loc, {nullptr}};
  sema.variables.initializeVariable(var, declaration, initializer);
  if (output.statements &&
      (!var || !var->type || (!var->init && initializer.form != Initializer::Form::None)))
    sema.scopes.function()->hasHoles = true;
  if (var && output.statements)
    output.statements->push_back(sema.statements.makeVarStmt(var));
}

void Parser::parseInitializer(Initializer &initializer) {
  if (at(Tok::LParen)) {
    initializer.form = Initializer::Form::Parenthesized;
    initializer.loc = token().loc;
    parseArguments(initializer.values);
  } else if (accept(Tok::Equal)) {
    if (at(Tok::KwSamplerState))
      skipEffectState();
    else
      parseInitializerValue(initializer);
  }
}

void Parser::parseInitializerValue(Initializer &initializer) {
  initializer.form = at(Tok::LBrace) ? Initializer::Form::List : Initializer::Form::Value;
  initializer.loc = token().loc;
  if (at(Tok::LBrace))
    parseInitializerList(initializer);
  else
    initializer.values.push_back(parseFullExpression(&Parser::parseAssignment));
}

void Parser::parseInitializerList(Initializer &initializer) {
  Nested nested(*this);
  take();
  while (!at(Tok::RBrace)) {
    if (at(Tok::LBrace))
      parseInitializerList(initializer);
    else
      initializer.values.push_back(parseFullExpression(&Parser::parseAssignment));
    if (!accept(Tok::Comma))
      break;
  }
  if (!expect(Tok::RBrace))
    initializer.values.push_back(nullptr);
}

bool Parser::atParameters(Enclosure enclosure) {
  if (enclosure != Enclosure::Block)
    return true;
  // `float2 v(a, b)` is a variable.
  Cursor start = cursor;
  take();
  bool isParameter = at(Tok::RParen) || atTypeSpecifier();
  cursor = start;
  return isParameter;
}

void Parser::parseFunctionHeader(FunctionHeader &header) {
  llvm::SaveAndRestore closes(mode.greaterCloses, false);
  expect(Tok::LParen);
  if (at(Tok::KwVoid) && next().is(Tok::RParen))
    take();
  if (!at(Tok::RParen)) {
    do
      header.params.push_back(parseParameter());
    while (accept(Tok::Comma));
  }
  expect(Tok::RParen);
  header.type = parseArraySuffix(header.type);
  header.isConstMethod = accept(Tok::KwConst);
  header.annotations = parseAnnotations();
  header.bodyTokens = at(Tok::LBrace) ? cursor.token : nullptr;
}

VarDecl *Parser::parseParameter() {
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  if (specifiers.subobject || specifiers.isTypedef || specifiers.definesTag)
    sema.report.error(specifiers.loc, "this cannot be the type of a parameter");
  if (isName(token()) || at(Tok::Star) || at(Tok::Amp))
    parseDeclaratorName(specifiers);
  specifiers.type = parseArraySuffix(specifiers.type);
  specifiers.annotations = parseAnnotations();
  Initializer defaultValue;
  sema.functions.beginDefaultArgument();
  if (accept(Tok::Equal)) {
    // It is evaluated by each caller, so the function around a declaration lends it no locals.
    Scopes::Guard saved(sema.scopes);
    sema.scopes.leaveFunction();
    parseInitializerValue(defaultValue);
  }
  VarDecl *param = sema.functions.makeParameter(specifiers, defaultValue);
  observeDeclared(specifiers.ident, specifiers.loc, param);
  return param;
}

void Parser::parseFunctionEnd(Function *function) {
  // The members of an instance are checked when they are first called.
  bool waitsForCall = function && sema.mode.instantiation && !sema.scopes.function();
  if (function && !waitsForCall && !mode.deferredBodies)
    return parseFunctionBody(*function);
  if (function && !waitsForCall)
    mode.deferredBodies->push_back(function);
  if (waitsForCall && observer)
    methodsOfInstances.push_back(function);
  skipBalanced();
}

void Parser::parseNamespace() {
  Nested nested(*this);
  Loc loc = take().loc;
  Loc nameLoc = token().loc;
  Identifier *ident = isName(token()) ? take().ident : nullptr;
  if (ident && accept(Tok::Equal)) {
    sema.scopes.declareNamespaceAlias(ident, loc, parseName());
    observeBound(ident, nameLoc);
    expectSemicolon("the namespace alias");
    return;
  }
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterScope(sema.scopes.declareNamespace(ident, loc));
  observeDeclared(ident, nameLoc, sema.scopes.currentOwner());

  Output output{Enclosure::File};
  if (expect(Tok::LBrace))
    parseDeclarations(output);
  expect(Tok::RBrace);
}

void Parser::parseBuffer(ArrayRef<Attr> attrs) {
  Nested nested(*this);
  bool isTextureBuffer = take().is(Tok::KwTBuffer);
  Declaration declaration{.loc = token().loc, .attrs = attrs};
  declaration.ident = expectName();
  declaration.annotations = parseAnnotations();
  skipEffectAnnotation();
  if (!expect(Tok::LBrace))
    return;
  Scopes::Guard saved(sema.scopes);
  BufferDecl *buffer = sema.variables.beginBuffer(declaration, isTextureBuffer);
  observeDeclared(declaration.ident, declaration.loc, buffer);
  Output output{Enclosure::File};
  parseDeclarations(output);
  sema.variables.finishBuffer(buffer);
  expect(Tok::RBrace);
  noteName(declaration.ident);
  mode.hasDeclaredData = attrs.empty();
}

void Parser::parseUsing() {
  take();
  if (accept(Tok::KwNamespace)) {
    sema.scopes.useNamespace(parseName());
  } else if (isName(token()) && (next().is(Tok::Equal) || next().is(Tok::LSquare))) {
    Declaration alias{.ident = token().ident, .loc = take().loc};
    alias.attrs = parseAttributes();
    expect(Tok::Equal);
    alias.type = parseType();
    sema.variables.declareTypedef(alias);
    observeBound(alias.ident, alias.loc);
  } else {
    accept(Tok::KwTypename);
    sema.scopes.useDeclaration(parseName(NameUse::Declarator));
  }
  expectSemicolon("the using declaration");
}

void Parser::parseStaticAssert() {
  Loc loc = take().loc;
  expect(Tok::LParen);
  const Expr *condition = parseAssignment();
  const auto *message = accept(Tok::Comma) ? llvm::dyn_cast_or_null<StringExpr>(parseAssignment()) : nullptr;
  if (expect(Tok::RParen))
    sema.variables.checkStaticAssert(condition, message ? message->text : "", loc);
  expectSemicolon("the static assertion");
}

} // namespace hlslc::parse
