// Types, and the modifiers around them.
#include "frontend/parse/parser.h"
#include "frontend/sema/checks/dxc_differences.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {
namespace {

constexpr lex::Warning LaterFeature{"c++11-extensions"};

std::optional<Modifier> modifierOf(Tok keyword) {
  switch (keyword) {
  case Tok::KwStatic: return Modifier::Static;
  case Tok::KwExtern: return Modifier::Extern;
  case Tok::KwUniform: return Modifier::Uniform;
  case Tok::KwGroupShared: return Modifier::GroupShared;
  case Tok::KwShared: return Modifier::Shared;
  case Tok::KwVolatile: return Modifier::Volatile;
  case Tok::KwPrecise: return Modifier::Precise;
  case Tok::KwInline: return Modifier::Inline;
  case Tok::KwExport: return Modifier::Export;
  case Tok::KwIn: return Modifier::In;
  case Tok::KwOut:
  case Tok::KwInOut: return Modifier::Out;
  case Tok::KwLinear: return Modifier::Linear;
  case Tok::KwCentroid: return Modifier::Centroid;
  case Tok::KwNoInterpolation: return Modifier::NoInterpolation;
  case Tok::KwNoPerspective: return Modifier::NoPerspective;
  case Tok::KwSample: return Modifier::Sample;
  case Tok::KwCenter: return Modifier::Center;
  case Tok::KwPoint: return Modifier::Point;
  case Tok::KwLine: return Modifier::Line;
  case Tok::KwTriangle: return Modifier::Triangle;
  case Tok::KwLineAdj: return Modifier::LineAdj;
  case Tok::KwTriangleAdj: return Modifier::TriangleAdj;
  case Tok::KwIndices: return Modifier::Indices;
  case Tok::KwVertices: return Modifier::Vertices;
  case Tok::KwPrimitives: return Modifier::Primitives;
  case Tok::KwPayload: return Modifier::Payload;
  default: return std::nullopt;
  }
}

std::optional<ScalarKind> scalarOf(Tok keyword) {
  switch (keyword) {
  case Tok::KwFloat: return ScalarKind::Float;
  case Tok::KwInt: return ScalarKind::Int;
  case Tok::KwBool: return ScalarKind::Bool;
  case Tok::KwDouble: return ScalarKind::Double;
  default: return std::nullopt;
  }
}

} // namespace

bool Parser::atTypeSpecifier() {
  if (atName()) {
    // `precise`, `sample` and their like are modifiers only if more words follow.
    if (!at(Tok::Identifier) && !at(Tok::ColonColon) && next().isWord())
      return true;
    return peekName().isType && !peeked.end.token->is(Tok::LParen);
  }
  if (!token().isWord())
    return false;
  if (scalarOf(token().kind) || at(Tok::KwVoid))
    return !next().is(Tok::LParen);
  if (at(Tok::KwTypename)) {
    llvm::SaveAndRestore start(cursor);
    take();
    if (!atName())
      return true;
    peekName();
    return !peeked.end.token->is(Tok::LParen);
  }
  if (at(Tok::KwDecltype)) {
    Cursor start = cursor;
    take();
    if (at(Tok::LParen))
      skipBalanced();
    bool isConstructor = at(Tok::LParen);
    if (!failed())
      cursor = start;
    return !isConstructor;
  }
  return modifierOf(token().kind) ||
         token().isAny(Tok::KwConst, Tok::KwStruct, Tok::KwClass, Tok::KwInterface, Tok::KwEnum,
                       Tok::KwTypedef, Tok::KwUnsigned, Tok::KwSigned, Tok::KwRowMajor, Tok::KwColumnMajor,
                       Tok::KwSNorm, Tok::KwUNorm, Tok::KwAuto);
}

bool Parser::parseModifier(Specifiers &specifiers, Qualifiers &qualifiers) {
  if (at(Tok::Identifier) || (isName(token()) && !next().isWord() && !next().is(Tok::ColonColon)))
    return false;
  auto choose = [&]<typename Choice>(Choice &chosen, Choice choice) {
    if (chosen != Choice() && chosen != choice)
      sema.report.error(token().loc, quote(token().text()) + " contradicts an earlier modifier");
    chosen = choice;
  };
  switch (token().kind) {
  case Tok::KwConst: specifiers.isConst = true; break;
  case Tok::KwTypedef: specifiers.isTypedef = true; break;
  case Tok::KwRowMajor: choose(qualifiers.orientation, Orientation::RowMajor); break;
  case Tok::KwColumnMajor: choose(qualifiers.orientation, Orientation::ColumnMajor); break;
  case Tok::KwSNorm: choose(qualifiers.norm, Norm::SNorm); break;
  case Tok::KwUNorm: choose(qualifiers.norm, Norm::UNorm); break;
  case Tok::KwGloballyCoherent: qualifiers.isCoherent = true; break;
  case Tok::KwSigned: qualifiers.isSigned = true; break;
  case Tok::KwUnsigned: qualifiers.isUnsigned = true; break;
  case Tok::KwReorderCoherent: qualifiers.isReorderCoherent = true; break;
  default:
    std::optional<Modifier> modifier = modifierOf(token().kind);
    if (!modifier)
      return false;
    specifiers.modifiers.add(*modifier);
    if (at(Tok::KwInOut))
      specifiers.modifiers.add(Modifier::In);
  }
  take();
  return true;
}

void Parser::parseSpecifiers(Specifiers &specifiers) {
  Qualifiers qualifiers;
  specifiers.loc = token().loc;

  while (parseModifier(specifiers, qualifiers) || at(Tok::LSquare)) {
    if (!at(Tok::LSquare))
      continue;
    SmallVector<Attr, 4> attrs(specifiers.attrs);
    llvm::append_range(attrs, parseAttributes());
    specifiers.attrs = context.copy<Attr>(attrs);
  }
  failOnMisspeltKeyword(/*isStatement=*/false);
  Loc loc = token().loc;
  const Token *first = cursor.token;
  parseBaseType(specifiers, qualifiers);
  // DXC looks one token past the type, and by then has obeyed a pragma that stands between them.
  lex::PackMatrix packMatrix = token().packMatrix;
  while (!isName(token())) {
    const Token &late = token();
    if (!parseModifier(specifiers, qualifiers))
      break;
    if (late.isAny(Tok::KwRowMajor, Tok::KwColumnMajor, Tok::KwSNorm, Tok::KwUNorm))
      sema.report.error(late.loc, "move " + quote(late.text()) + " in front of the type");
  }

  const Type *&type = specifiers.type;
  if (qualifiers.isSigned || qualifiers.isUnsigned)
    type = sema.types.withSignedness(type, qualifiers.isUnsigned, loc);
  if (qualifiers.orientation != Orientation::Default)
    type = sema.types.withOrientation(type, qualifiers.orientation, loc);
  if (qualifiers.norm != Norm::None)
    type = sema.types.withNorm(type, qualifiers.norm, loc);
  if (qualifiers.isCoherent)
    type = sema.types.withCoherence(type, loc);
  if (qualifiers.isReorderCoherent)
    type = sema.types.withReorderCoherence(type, loc);
  if (packMatrix != lex::PackMatrix::Unset && !failed()) {
    const Type *written = std::exchange(type, sema.types.withPackMatrix(type, packMatrix));
    checkPackMatrixAgainstDxc(sema, {first, cursor.token}, written, type);
  }
  if (type && specifiers.isConst)
    type = context.withConst(type);
}

void Parser::parseBaseType(Specifiers &specifiers, const Qualifiers &qualifiers) {
  if (token().isAny(Tok::KwStruct, Tok::KwClass, Tok::KwInterface)) {
    specifiers.type = parseStruct(specifiers);
  } else if (at(Tok::KwEnum)) {
    specifiers.type = parseEnum(specifiers);
  } else if (at(Tok::KwAuto)) {
    if (context.options.version < lex::Hlsl202x)
      sema.report.warning(LaterFeature, token().loc,
                          "'auto' belongs to HLSL 202x; name the type, or use -HV 202x");
    take();
    specifiers.isAuto = true;
  } else if ((qualifiers.isSigned || qualifiers.isUnsigned) && !scalarOf(token().kind) &&
             !(atName() && peekName().isType)) {
    peeked.start = nullptr;
    specifiers.type = context.scalarType(ScalarKind::Int);
  } else if (const Binding *found = atName() ? peekName().found : nullptr;
             isBuiltin(found, Builtin::Form::Subobject)) {
    specifiers.subobject = SubobjectKind(cast<Builtin>(found->decl)->value);
    parseName();
  } else {
    specifiers.writtenAs = found ? dyn_cast<TypedefDecl>(found->decl) : nullptr;
    specifiers.type = parseSimpleType();
  }
}

const Type *Parser::parseSimpleType() {
  if (std::optional<ScalarKind> kind = scalarOf(token().kind)) {
    take();
    return context.scalarType(*kind);
  }
  if (accept(Tok::KwVoid))
    return context.voidType();
  if (accept(Tok::KwDecltype)) {
    llvm::SaveAndRestore closes(mode.greaterCloses, false);
    llvm::SaveAndRestore unevaluated(sema.mode.isUnevaluated, true);
    expect(Tok::LParen);
    const Expr *operand = parseExpression();
    const Type *type = sema.types.typeOf(operand, mode.written);
    expect(Tok::RParen);
    return !type && mode.isPattern ? opaqueType(context) : type;
  }
  accept(Tok::KwTypename);
  return atName() ? parseTypeName() : fail("expected a type");
}

const Type *Parser::parseTypeName() {
  Name name = parseName();
  if (name.dependentQualifier)
    return opaqueType(context);
  if (name.isType)
    return name.type;
  sema.scopes.reportUndeclared(name, "type");
  if (at(Tok::Less))
    parseTemplateArguments(name);
  return nullptr;
}

const Type *Parser::parseArraySuffix(const Type *element) {
  if (!at(Tok::LSquare) || next().is(Tok::LSquare))
    return element;
  Nested nested(*this);
  llvm::SaveAndRestore closes(mode.greaterCloses, false);
  Loc loc = take().loc;
  if (accept(Tok::RSquare))
    return sema.types.unsizedArrayOf(parseArraySuffix(element), loc);
  if (mode.isPattern) {
    TemplateArg count = parsePatternValue(&Parser::parseAssignment);
    expect(Tok::RSquare);
    element = parseArraySuffix(element);
    if (count.type && count.type->isDependent())
      return dependentArrayOf(context, element, count);
    return sema.types.arrayOf(
        element, count.type ? sema.nodes.makeInteger(count.type, count.value, loc) : nullptr, loc);
  }
  const Expr *count = parseAssignment();
  expect(Tok::RSquare);
  return sema.types.arrayOf(parseArraySuffix(element), count, loc);
}

const Type *Parser::parseType() {
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  if (specifiers.isAuto || specifiers.subobject || specifiers.isTypedef)
    return sema.report.error(specifiers.loc, "this cannot be used as a type here");
  return parseArraySuffix(specifiers.type);
}

} // namespace hlslc::parse
