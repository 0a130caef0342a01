// Attributes, what follows the colon of a declaration, and the effect syntax that is skipped.
#include "frontend/parse/parser.h"
#include "frontend/sema/warnings.h"
#include "ir/support/spelling.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlslc::parse {
namespace {

using enum ir::Stage;
constexpr std::pair<llvm::StringLiteral, ir::Stage> ProfilePrefixes[] = {
    {"ps", Pixel},   {"vs", Vertex},   {"gs", Geometry}, {"hs", Hull},          {"ds", Domain},
    {"cs", Compute}, {"lib", Library}, {"ms", Mesh},     {"as", Amplification},
};

/// The stage of `ps` or `ps_6_0`.
std::optional<ir::Stage> stageOfProfile(StringRef word) {
  for (auto [prefix, stage] : ProfilePrefixes)
    if (word.split('_').first == prefix)
      return stage;
  return std::nullopt;
}

bool namesProfile(StringRef word, const lex::LanguageOptions &options) {
  StringRef model = word.split('_').second;
  return stageOfProfile(word) == options.profile &&
         (model.empty() || model == (Twine(options.modelMajor) + "_" + Twine(options.modelMinor)).str());
}

} // namespace

ArrayRef<Attr> Parser::parseAttributes() {
  if (!at(Tok::LSquare))
    return {};
  SmallVector<Attr, 4> attrs;
  while (accept(Tok::LSquare)) {
    bool isDouble = accept(Tok::LSquare);
    while (!at(Tok::RSquare) && !failed()) {
      parseAttribute(attrs);
      if (!accept(Tok::Comma))
        break;
    }
    expect(Tok::RSquare);
    if (isDouble)
      expect(Tok::RSquare);
  }
  return context.copy<Attr>(attrs);
}

void Parser::parseAttribute(llvm::SmallVectorImpl<Attr> &attrs) {
  Loc loc = token().loc;
  llvm::SmallString<32> name;
  do {
    if (name.empty() ? !at(Tok::Identifier) : !token().isWord())
      return void(fail("expected the name of an attribute"));
    name += name.empty() ? "" : "::";
    observeWord(Observer::Word::Attribute, token(), name);
    name += take().text();
  } while (accept(Tok::ColonColon));
  SmallVector<const Expr *, 4> args;
  // The arguments of an attribute that is ignored may use names that do not exist.
  if (at(Tok::LParen) && (mode.isPattern || !sema.attributes.readsAttribute(name)))
    skipBalanced();
  else if (name.equals_insensitive("MaxRecordsSharedWith") && accept(Tok::LParen))
    args.push_back(parseParameterName());
  else if (at(Tok::LParen))
    parseArguments(args);
  if (failed() || mode.isPattern)
    return;
  if (std::optional<Attr> attr = sema.attributes.makeAttribute(name, loc, args))
    attrs.push_back(*attr);
}

/// The rest of `(name)`, as a string: the parameter that it names may not be declared yet.
const Expr *Parser::parseParameterName() {
  auto *string = context.make<StringExpr>();
  string->type = context.stringType();
  string->loc = token().loc;
  if (Identifier *ident = expectName())
    string->text = ident->name;
  expect(Tok::RParen);
  return string;
}

const Annotations *Parser::parseAnnotations() {
  if (!at(Tok::Colon))
    return &NoAnnotations;
  auto *annotations = context.make<Annotations>();
  SmallVector<Register, 2> registers;
  bool hasOwnProfile = false;
  while (accept(Tok::Colon)) {
    if (at(Tok::KwRegister)) {
      parseRegister(registers, hasOwnProfile);
    } else if (at(Tok::KwPackOffset)) {
      parsePackOffset(*annotations);
    } else if (!token().isWord()) {
      fail("expected a semantic, 'register' or 'packoffset'");
    } else if (!next().is(Tok::LParen)) {
      observeWord(Observer::Word::Semantic, token());
      annotations->semanticLoc = token().loc;
      annotations->semantic = take().text();
    } else if (token().text() == "read" || token().text() == "write") {
      parsePayloadAccess(*annotations);
    } else {
      Speller speller(token().text());
      for (StringRef word : {"register", "packoffset", "read", "write"})
        speller.offer(word);
      if (!speller.best().empty() && !mode.isGuessing) {
        sema.report.unknownName(token().loc, "unknown word " + quote(token().text()), speller.best());
        abandon();
      }
      failAt(next().loc, quote(token().text()) +
                             " is read as a semantic, which takes no arguments; only 'register', "
                             "'packoffset', 'read' and 'write' do");
    }
  }
  annotations->registers = context.copy<Register>(registers);
  return annotations;
}

bool Parser::parseNumbered(StringRef prefix, uint32_t &number) {
  StringRef digits = token().text();
  if (!token().isWord() || !digits.consume_front_insensitive(prefix) || digits.getAsInteger(10, number))
    return bool(fail("expected " + quote(prefix) + " followed by a number that fits in 32 bits"));
  take();
  return true;
}

void Parser::parseRegister(llvm::SmallVectorImpl<Register> &registers, bool &hasOwnProfile) {
  take();
  expect(Tok::LParen);
  StringRef profile;
  if (token().isWord() && next().is(Tok::Comma) && stageOfProfile(token().text())) {
    profile = take().text();
    // Nothing else that is checked depends on the stage.
    ++context.lastingEffects;
    take();
  }
  Register slot{.loc = token().loc};
  if (!token().text().starts_with("space")) {
    slot.letter = llvm::toLower(token().text().front());
    if (!token().isWord() || !StringRef("bcistu").contains(slot.letter))
      fail("a register begins with b, t, u, s, c or i, as in 'register(t0)'");
    if (token().text().size() == 1)
      take();
    else
      parseNumbered(StringRef(&slot.letter, 1), slot.number);
    if (at(Tok::LSquare)) {
      TemplateArg offset = sema.templates.makeValueArgument(parseSubscript(), slot.loc);
      slot.number += offset.value;
    }
  }
  if (slot.letter == 0 || accept(Tok::Comma))
    parseNumbered("space", slot.space.emplace());
  if (!expect(Tok::RParen))
    return;
  // A register for this profile replaces those for any.
  bool isOwnProfile = !profile.empty() && namesProfile(profile, context.options);
  if (isOwnProfile && !std::exchange(hasOwnProfile, true))
    registers.clear();
  if (isOwnProfile || (profile.empty() && !hasOwnProfile))
    registers.push_back(slot);
}

void Parser::parsePackOffset(Annotations &annotations) {
  PackOffset offset{.loc = take().loc};
  expect(Tok::LParen);
  if (token().text() == "c")
    take();
  else
    parseNumbered("c", offset.row);
  if (accept(Tok::Period)) {
    size_t position =
        token().text().size() == 1 ? StringRef("xyzwrgba").find(token().text()) : StringRef::npos;
    if (position == StringRef::npos)
      fail("one letter of xyzw or rgba must follow the dot, as in 'packoffset(c1.y)'");
    offset.component = position % 4;
    take();
  }
  expect(Tok::RParen);
  annotations.packOffset = offset;
}

void Parser::parsePayloadAccess(Annotations &annotations) {
  uint8_t &stages = take().text() == "read" ? annotations.payloadReads : annotations.payloadWrites;
  annotations.hasPayloadAccess = true;
  take();
  while (token().isWord()) {
    unsigned stage = llvm::StringSwitch<unsigned>(token().text())
                         .Case("caller", ir::PayloadCaller)
                         .Case("closesthit", ir::PayloadClosestHit)
                         .Case("miss", ir::PayloadMiss)
                         .Case("anyhit", ir::PayloadAnyHit)
                         .Default(0);
    if (stage == 0)
      sema.report.error(token().loc,
                        "a payload access qualifier takes caller, closesthit, miss or anyhit, not " +
                            quote(token().text()));
    stages |= stage;
    take();
    if (!accept(Tok::Comma))
      break;
  }
  expect(Tok::RParen);
}

void Parser::skipEffectAnnotation() {
  if (!at(Tok::Less))
    return;
  // As in `for (int i = 0, i < n; ++i)`.
  if (sema.scopes.inBlock() && !next().is(Tok::Greater) && !(next().isWord() && cursor.token[2].isWord()))
    return void(fail("a declaration cannot go on with '<'; if this is a comparison, write ';' before it"));
  sema.report.warning(warnings::EffectsSyntax, token().loc,
                      "the annotation in <...> is for the effect framework, and is skipped");
  while (!at(Tok::Eof) && !at(Tok::Greater))
    take();
  expect(Tok::Greater);
}

void Parser::skipEffectState() {
  if (!at(Tok::LBrace) && !at(Tok::KwSamplerState))
    return;
  sema.report.warning(
      warnings::EffectsSyntax, token().loc,
      at(Tok::LBrace)
          ? "these braces are read as effect state, and are skipped; put '=' before them if they hold a value"
          : "'sampler_state' is for the effect framework, and is skipped; set the state in the application");
  accept(Tok::KwSamplerState);
  if (at(Tok::LBrace))
    skipBalanced();
  else
    expect(Tok::LBrace);
}

void Parser::skipTechnique() {
  sema.report.warning(
      warnings::EffectsSyntax, take().loc,
      "a technique is for the effect framework, and is skipped; choose the shader with -E and -T");
  while (!at(Tok::Eof) && !at(Tok::LBrace))
    take();
  if (at(Tok::LBrace))
    skipBalanced();
  else
    expect(Tok::LBrace);
}

} // namespace hlslc::parse
