// Structs and enums.
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {

const Type *Parser::parseStruct(Specifiers &specifiers) {
  const Token &keyword = take();
  specifiers.hasTag = true;
  ArrayRef<Attr> attrs = parseAttributes();
  Name name;
  if (atName())
    name = parseName(NameUse::Tag);
  if (name.dependentQualifier)
    return sema.opaqueType();
  bool isDefinition = at(Tok::LBrace) || at(Tok::Colon);
  if (!isDefinition && !name.ident)
    return fail("expected the name or the body of a struct");
  if (name.hasArgs && !isDefinition)
    return name.type;
  if (name.hasArgs)
    return failAt(name.loc, "a specialisation must begin with 'template <>'");
  auto use = isDefinition    ? Sema::TagUse::Definition
             : at(Tok::Semi) ? Sema::TagUse::Declaration
                             : Sema::TagUse::Mention;
  Record *record = sema.declareRecord(name, use, keyword.loc);
  if (!isDefinition)
    return record ? record->type : nullptr;
  if (!record) {
    abandon();
    return nullptr;
  }
  specifiers.definesTag = true;
  record->isInterface = keyword.is(Tok::KwInterface);
  record->attrs = sema.attributesFor(attrs, Subject::Struct);
  parseStructBody(*record);
  return record->type;
}

void Parser::parseStructBody(Record &record) {
  Nested nested(*this);
  record.isStarted = true;
  if (accept(Tok::Colon)) {
    do {
      Loc loc = token().loc;
      sema.addBase(record, atName() ? parseTypeName() : fail("expected the name of a base"), loc);
    } while (accept(Tok::Comma));
  }
  // A method sees every member, so bodies wait for the end of the outermost struct.
  SmallVector<Function *, 8> deferred;
  SmallVector<FieldDecl *, 16> fields;
  {
    llvm::SaveAndRestore outermost(mode.deferredBodies,
                                   mode.deferredBodies ? mode.deferredBodies : &deferred);
    llvm::SaveAndRestore closes(mode.greaterCloses, false);
    Sema::SavedState saved(sema);
    if (sema.state.inBlock)
      sema.enterScope(&record);
    else
      sema.enterQualifier(&record);
    sema.state.buffer = nullptr;
    Output output{Place::Struct, nullptr, &fields};
    if (expect(Tok::LBrace))
      parseDeclarations(output);
    expect(Tok::RBrace);
  }
  sema.finishRecord(record, fields);
  for (Function *method : deferred)
    if (!sema.stopped())
      replayFunctionBody(*method);
}

void Parser::parseField(Declaration &declaration, Output &output) {
  declaration.type = parseArraySuffix(declaration.type);
  // After the colon, a name is a semantic unless it is a constant.
  auto atWidth = [&] {
    if (!at(Tok::Colon) || !next().isWord())
      return at(Tok::Colon);
    const Binding *found = next().is(Tok::Identifier) ? sema.lookup(next().ident) : nullptr;
    const auto *var = found ? dyn_cast<VarDecl>(found->decl) : nullptr;
    bool isConstant = found && (isa<EnumeratorDecl>(found->decl) || (var && var->storage == Storage::Static));
    return next().is(Tok::KwSizeof) || cursor.token[2].is(Tok::ColonColon) ||
           (isConstant && context.options.version >= 2021 && declaration.type &&
            declaration.type->isScalar() && isInteger(declaration.type->scalar) &&
            (!declaration.ident || sema.state.instantiation ||
             !cursor.token[2].isAny(Tok::Semi, Tok::Comma, Tok::Colon)));
  };
  const Expr *width = nullptr;
  if (atWidth()) {
    take();
    width = parseAssignment();
  }
  declaration.annotations = parseAnnotations();
  skipEffectAnnotation();
  if (at(Tok::Equal)) {
    sema.error(token().loc, "struct/class members cannot have default values");
    Initializer ignored;
    parseInitializer(ignored);
  }
  if (!declaration.ident && !width)
    return;
  if (FieldDecl *field = sema.declareField(declaration, width))
    output.fields->push_back(field);
}

const Type *Parser::parseEnum(Specifiers &specifiers) {
  Loc loc = take().loc;
  specifiers.hasTag = true;
  bool isScoped = accept(Tok::KwClass) || accept(Tok::KwStruct);
  Name name;
  if (atName())
    name = parseName(NameUse::Tag);
  if (name.dependentQualifier)
    return sema.opaqueType();
  const Type *underlying = accept(Tok::Colon) ? parseType() : nullptr;
  if (!at(Tok::LBrace) && !name.ident)
    return fail("expected the name or the body of an enum");
  auto use = at(Tok::LBrace) ? Sema::TagUse::Definition
             : at(Tok::Semi) ? Sema::TagUse::Declaration
                             : Sema::TagUse::Mention;
  Enum *enumeration = sema.declareEnum(name, use, isScoped, underlying, loc);
  if (!enumeration && at(Tok::LBrace))
    skipBalanced();
  if (!enumeration || !accept(Tok::LBrace))
    return enumeration ? enumeration->type : nullptr;
  specifiers.definesTag = true;
  for (int64_t value = 0; !at(Tok::RBrace) && !failed();) {
    Loc enumeratorLoc = token().loc;
    Identifier *ident = expectName();
    const Expr *init = nullptr;
    if (accept(Tok::Equal)) {
      Sema::SavedState saved(sema);
      sema.enterScope(enumeration);
      init = parseAssignment();
    }
    if (ident)
      sema.declareEnumerator(*enumeration, ident, enumeratorLoc, init, value);
    if (!accept(Tok::Comma))
      break;
  }
  expect(Tok::RBrace);
  return enumeration->type;
}

} // namespace hlslc::parse
