// Names, with their qualifiers and template arguments.
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {

const Name &Parser::peekName() {
  if (peeked.start != cursor.token) {
    Cursor start = cursor;
    Name name = parseName();
    peeked = {start.token, cursor, name};
    cursor = start;
  }
  return peeked.name;
}

Name Parser::parseName(NameUse use) {
  if (peeked.start == cursor.token) {
    peeked.start = nullptr;
    cursor = peeked.end;
    return peeked.name;
  }
  Name name;
  // Nearly every name is one word.
  if (at(Tok::Identifier) && use == NameUse::Reference && !next().isAny(Tok::ColonColon, Tok::Less)) {
    name.loc = token().loc;
    name.ident = take().ident;
    name.found = sema.scopes.lookup(name.ident);
    if (!name.found)
      name.isUnknowable = excuseIfLost(name.ident);
    else if (!isa<VarDecl>(name.found->decl))
      sema.types.resolveType(name);
    observe(name);
    return name;
  }
  name.isQualified = accept(Tok::ColonColon);
  for (bool isFirst = true;; isFirst = false) {
    bool isTemplate = !isFirst && accept(Tok::KwTemplate);
    parseNamePart(name, use, isTemplate);
    if (!parseQualifier(name))
      break;
  }
  if (use != NameUse::Declarator && (use != NameUse::Tag || name.hasArgs))
    sema.types.resolveType(name);
  if (use != NameUse::Declarator || name.isQualified || name.found)
    observe(name);
  else if (observer && !failed() && cursor.token[-1].isWord())
    observeWord(Observer::Word::NewName, cursor.token[-1]);
  return name;
}

void Parser::parseNamePart(Name &name, NameUse use, bool isTemplate) {
  name.loc = token().loc;
  name.ident = at(Tok::KwOperator) ? parseOperatorName() : expectName();
  name.found = nullptr;
  if (!name.ident) {
    name.isUnknowable = true;
    return;
  }
  // Most declared names are new, and there is no need to look for them among the built-ins.
  if (use == NameUse::Declarator && !name.isQualified && !at(Tok::ColonColon) && !at(Tok::Less))
    return;
  if (name.isQualified && !name.isUnknowable)
    name.found = sema.scopes.lookupIn(name.qualifier, name.ident);
  else if (!name.isQualified)
    name.found = at(Tok::ColonColon) || use == NameUse::Tag ? sema.scopes.lookupTypeOrNamespace(name.ident)
                                                            : sema.scopes.lookup(name.ident);
  bool isLost = !name.found && excuseIfLost(name.ident);
  name.isUnknowable |= isLost;
  if (at(Tok::Less) &&
      (isTemplate || sema.types.takesTemplateArgs(name.found) || (isLost && atTypeArgument())))
    parseTemplateArguments(name);
}

bool Parser::parseQualifier(Name &name) {
  if (!at(Tok::ColonColon) || cursor.isHalfway)
    return false;
  take();
  const Decl *qualifier = name.isUnknowable ? nullptr : sema.types.resolveQualifier(name);
  observe(name);
  const Type *dependent = name.type && name.type->isDependent() ? name.type : name.dependentQualifier;
  name = {.isQualified = true,
          .isUnknowable = !qualifier,
          .qualifier = qualifier,
          .dependentQualifier = dependent};
  mode.isGuessing |= sema.mode.isDryRun && !qualifier;
  return true;
}

Identifier *Parser::parseOperatorName() {
  Loc loc = take().loc;
  if (context.options.version < 2021)
    return failAt(loc, "'operator' needs -HV 2021 or later");
  if (token().isWord() || token().isLiteral() || at(Tok::Eof))
    return failAt(loc, "an operator cannot convert to a type; write a method that returns the value");
  std::string name = "operator" + token().text().str();
  if (Tok first = take().kind; first == Tok::LParen || first == Tok::LSquare) {
    name += token().text();
    expect(first == Tok::LParen ? Tok::RParen : Tok::RSquare);
  }
  return source.identifier(name);
}

void Parser::parseTemplateArguments(Name &name) {
  Nested nested(*this);
  take();
  SmallVector<TemplateArg, 4> args;
  if (!at(Tok::Greater) && !at(Tok::GreaterGreater)) {
    do
      args.push_back(parseTemplateArgument());
    while (accept(Tok::Comma));
  }
  closeAngle();
  name.hasArgs = true;
  name.args = context.copy<TemplateArg>(args);
  name.isUnknowable |= failed() || llvm::any_of(args, [](const TemplateArg &arg) { return !arg.type; });
}

void Parser::closeAngle() {
  if (at(Tok::GreaterGreater)) {
    cursor.token += cursor.isHalfway;
    cursor.isHalfway = !cursor.isHalfway;
  } else {
    expect(Tok::Greater);
  }
}

bool Parser::atTemplateName() {
  const Token *end = cursor.token;
  while (end->isAny(Tok::Identifier, Tok::ColonColon))
    ++end;
  if (end == cursor.token || !end->isAny(Tok::Comma, Tok::Greater, Tok::GreaterGreater))
    return false;
  Cursor start = cursor;
  Reporter::Trial trial(sema.report);
  const Binding *found = parseName(NameUse::Tag).found;

  cursor = start;
  const auto *pattern = found ? dyn_cast<Template>(found->decl) : nullptr;
  // A template whose parameters all have defaults is a type by itself.
  return pattern &&
         (pattern->form == Template::Form::StandIn || !pattern->declaration.params.front().defaultTokens);
}

TemplateArg Parser::parseTemplateArgument() {
  if (atTemplateName())
    return TemplateArg::ofType(sema.templates.templateNameType(parseName(NameUse::Tag)));
  // It would be dropped, and a specialisation for `volatile T` would then match every type.
  if (at(Tok::KwVolatile) || (at(Tok::KwConst) && next().is(Tok::KwVolatile)))
    sema.report.error(token().loc, "'volatile' is no part of a type in HLSL; remove it");
  if (atTypeSpecifier())
    return TemplateArg::ofType(parseType());
  return parsePatternValue(&Parser::parseTemplateValue);
}

TemplateArg Parser::parsePatternValue(const Expr *(Parser::*parseValue)()) {
  Loc loc = token().loc;
  if (mode.isPattern && isName(token()) &&
      next().isAny(Tok::Comma, Tok::Greater, Tok::GreaterGreater, Tok::RSquare))
    if (std::optional<TemplateArg> parameter = valueParameter(peekName())) {
      parseName();
      return *parameter;
    }
  const Expr *value = (this->*parseValue)();
  if (!value && mode.isPattern)
    return TemplateArg::ofValue(opaqueType(context), 0);
  return sema.templates.makeValueArgument(value, loc);
}

const Expr *Parser::parseTemplateValue() {
  llvm::SaveAndRestore closes(mode.greaterCloses, true);
  return parseAssignment();
}

} // namespace hlslc::parse
