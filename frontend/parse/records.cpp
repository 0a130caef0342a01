// Structs and enums.
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {
namespace {

/// DXC finds fewer of them.
constexpr lex::Warning SemanticCollision{.name = "semantic-identifier-collision", .isOurOwn = true};

} // namespace

const Type *Parser::parseStruct(Specifiers &specifiers) {
  const Token &keyword = take();
  specifiers.hasTag = true;
  ArrayRef<Attr> attrs = parseAttributes();
  Name name;
  if (atName())
    name = parseName(NameUse::Tag);
  if (name.dependentQualifier)
    return opaqueType(context);
  noteName(name.ident);
  bool isDefinition = at(Tok::LBrace) || at(Tok::Colon);
  if (!isDefinition && !name.ident)
    return fail("expected the name or the body of a struct");
  if (name.hasArgs && !isDefinition)
    return name.type;
  if (name.hasArgs)
    return failAt(name.loc, "a specialisation must begin with 'template <>'");
  auto use = isDefinition ? TagUse::Definition : at(Tok::Semi) ? TagUse::Declaration : TagUse::Mention;
  Record *record = sema.records.declareRecord(name, use, keyword.loc);
  if (use != TagUse::Mention || !name.found)
    observeDeclared(name.ident, name.loc, record, isDefinition);
  if (!isDefinition)
    return record && !record->isDryRun ? record->type : nullptr;
  if (!record) {
    abandon();
    return nullptr;
  }
  specifiers.definesTag = true;
  record->isInterface = keyword.is(Tok::KwInterface);
  record->isClass = keyword.is(Tok::KwClass);
  record->attrs = sema.attributes.attributesFor(attrs, Subject::Struct);
  std::optional<Scopes::Guard> outer;
  if (name.qualifier) {
    outer.emplace(sema.scopes);
    sema.scopes.enterQualifier(name.qualifier);
  }
  if (record->isDryRun && at(Tok::Colon))
    skipDeclaration();
  else
    parseStructBody(*record);
  return record->isDryRun ? nullptr : record->type;
}

void Parser::parseStructBody(Record &record) {
  Nested nested(*this);
  record.isStarted = true;
  if (accept(Tok::Colon)) {
    do {
      Loc loc = token().loc;
      sema.records.addBase(record, atName() ? parseTypeName() : fail("expected the name of a base"), loc);
    } while (accept(Tok::Comma));
  }
  // A method sees every member, so bodies wait for the end of the outermost struct.
  SmallVector<Function *, 8> deferred;
  SmallVector<FieldDecl *, 16> fields;
  {
    llvm::SaveAndRestore outermost(mode.deferredBodies,
                                   mode.deferredBodies ? mode.deferredBodies : &deferred);
    llvm::SaveAndRestore closes(mode.greaterCloses, false);
    Scopes::Guard saved(sema.scopes);
    sema.scopes.enterRecord(record);
    Output output{Enclosure::Struct, nullptr, &fields};
    if (expect(Tok::LBrace))
      parseDeclarations(output);
    expect(Tok::RBrace);
  }
  sema.records.finishRecord(record, fields);
  for (Function *method : deferred)
    if (!sema.report.stopped())
      omission ? checkMethodBody(*method) : replayFunctionBody(*method);
  if (omission && !mode.deferredBodies && !failed())
    passOmitted(cursor.token - 1);
}

bool Parser::atBitWidth() {
  if (!at(Tok::Colon) || !next().isWord() || next().is(Tok::KwSizeof))
    return at(Tok::Colon);
  // The next field begins here, so this one lacks its `;`.
  if (cursor.token[2].isWord() || (cursor.token[2].is(Tok::LSquare) && cursor.token[3].is(Tok::LSquare)))
    return false;
  if (!cursor.token[2].isAny(Tok::Semi, Tok::Comma, Tok::Colon, Tok::LParen, Tok::Less, Tok::Equal,
                             Tok::RBrace))
    return true;
  // As in DXC, a lone name is a semantic even if it is a constant's too.
  if (const Binding *found = sema.scopes.lookup(next().ident);
      found && found->decl->loc.valid() && isa<EnumeratorDecl, VarDecl>(found->decl))
    sema.report.warning(SemanticCollision, next().loc,
                        quote(next().text()) +
                            " is read as a semantic here, and not as the variable of that name; "
                            "for a bitfield's width, put it in parentheses");
  return false;
}

void Parser::parseField(Declaration &declaration, Output &output) {
  declaration.type = parseArraySuffix(declaration.type);
  const Expr *width = nullptr;
  if (atBitWidth()) {
    take();
    width = parseAssignment();
  }
  declaration.annotations = parseAnnotations();
  skipEffectAnnotation();
  if (at(Tok::Equal)) {
    sema.report.error(
        token().loc,
        "a field takes no initializer; set it where the struct is made, or declare it 'static const'");
    sema.scopes.currentRecord()->hasHoles = true;
    Initializer ignored;
    parseInitializer(ignored);
  }
  if (!declaration.ident && !width)
    return;
  if (FieldDecl *field = sema.records.declareField(declaration, width))
    output.fields->push_back(field);
  observeBound(declaration.ident, declaration.loc);
}

void Parser::addAnonymousStruct(const Specifiers &specifiers, Output &output) {
  const StructDecl *inner = specifiers.type ? specifiers.type->structDecl : nullptr;
  if (!inner || !inner->name.empty())
    return;
  Declaration declaration = specifiers;
  declaration.loc = inner->loc;
  FieldDecl *holder = sema.records.declareField(declaration, nullptr);
  if (!holder)
    return;
  // Reflection and the layout tools need a name, which the source cannot use.
  holder->name = context.copy(StringRef("anonymous" + std::to_string(output.fields->size())));
  const_cast<Record *>(static_cast<const Record *>(inner))->holder = holder;
  output.fields->push_back(holder);
  for (SmallVector<FieldDecl *, 8> pending(inner->fields); !pending.empty();) {
    FieldDecl *field = pending.pop_back_val();
    const auto *nested = static_cast<const Record *>(field->type->structDecl);
    if (nested && nested->holder == field)
      llvm::append_range(pending, nested->fields);
    else if (!field->name.empty())
      sema.scopes.declare(source.identifier(field->name), field);
  }
}

const Type *Parser::parseEnum(Specifiers &specifiers) {
  Loc loc = take().loc;
  specifiers.hasTag = true;
  bool isScoped = accept(Tok::KwClass) || accept(Tok::KwStruct);
  Name name;
  if (atName())
    name = parseName(NameUse::Tag);
  if (name.dependentQualifier)
    return opaqueType(context);
  noteName(name.ident);
  const Type *underlying = accept(Tok::Colon) ? parseType() : nullptr;
  if (!at(Tok::LBrace) && !name.ident)
    return fail("expected the name or the body of an enum");
  auto use = at(Tok::LBrace) ? TagUse::Definition : at(Tok::Semi) ? TagUse::Declaration : TagUse::Mention;
  Enum *enumeration = sema.records.declareEnum(name, use, isScoped, underlying, loc);
  if (use != TagUse::Mention)
    observeDeclared(name.ident, name.loc, enumeration, use == TagUse::Definition);
  if (!enumeration && at(Tok::LBrace))
    skipBalanced();
  if (!enumeration || !accept(Tok::LBrace))
    return enumeration ? enumeration->type : nullptr;
  specifiers.definesTag = true;
  for (int64_t value = 0; !at(Tok::RBrace) && !failed();) {
    Loc enumeratorLoc = token().loc;
    Identifier *ident = expectName();
    noteName(ident);
    const Expr *init = nullptr;
    if (accept(Tok::Equal)) {
      Scopes::Guard saved(sema.scopes);
      llvm::SaveAndRestore open(enumeration->isOpen, true);
      sema.scopes.enterScope(enumeration);
      init = parseAssignment();
    }
    if (ident)
      sema.records.declareEnumerator(*enumeration, ident, enumeratorLoc, init, value);
    observeDeclared(ident, enumeratorLoc, enumeration->lastEnumerator);
    if (!accept(Tok::Comma))
      break;
  }
  expect(Tok::RBrace);
  return enumeration->type;
}

} // namespace hlslc::parse
