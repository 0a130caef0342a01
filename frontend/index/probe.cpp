#include "frontend/index/probe.h"

#include "frontend/intrinsics/resolve.h"
#include "frontend/lex/source.h"
#include "frontend/sema/sema.h"
#include "ir/core/globals.h"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::index {
namespace {

using namespace sema;

#define HLSLC_SPELLING(name, text, ...) text,
constexpr llvm::StringLiteral AttributeNames[] = {HLSLC_ATTRIBUTES(HLSLC_SPELLING)};
#undef HLSLC_SPELLING
#define HLSLC_SPELLING(name, text) text,
constexpr llvm::StringLiteral Keywords[] = {HLSLC_KEYWORDS(HLSLC_SPELLING)};
#undef HLSLC_SPELLING

/// Any word may be a semantic. These are Direct3D's customary ones.
constexpr llvm::StringLiteral CustomarySemantics[] = {"POSITION", "NORMAL",      "TANGENT",      "BINORMAL",
                                                      "TEXCOORD", "BLENDWEIGHT", "BLENDINDICES", "COLOR"};

std::vector<std::string> swizzlesToTry(StringRef typed) {
  std::vector<std::string> texts{"Length"};
  for (StringRef letters : {"xyzw", "rgba"}) {
    for (size_t i = 0; i < letters.size(); ++i) {
      texts.emplace_back(1, letters[i]);
      texts.emplace_back(letters.take_front(i + 1));
      texts.push_back(typed.str() + letters[i]);
    }
  }
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      texts.push_back(fmt::format("_m{}{}", row, column));
      texts.push_back(fmt::format("_{}{}", row + 1, column + 1));
    }
  }
  if (!typed.empty())
    texts.emplace_back(typed);
  llvm::sort(texts);
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  return texts;
}

} // namespace

bool Probe::reach(const Identifier *ident, Setting found) {
  // A template's signature or dry run may know less than an instance that is read later.
  if (ident->name != Marker || !symbols.empty())
    return false;
  setting = found;
  return true;
}

void Probe::addWord(StringRef word, SymbolKind kind, const Type *type) {
  if (wants(word))
    symbols.push_back({.name = source.identifier(word)->name, .kind = kind, .type = type});
}

void Probe::addFound(llvm::function_ref<const Binding *(Identifier *)> lookup) {
  llvm::SetVector<Identifier *> names;
  auto offer = [&](StringRef name) {
    if (wants(name) && name != Marker && !name.empty() &&
        llvm::none_of(name, [](char c) { return llvm::isASCII(c) && !llvm::isAlnum(c) && c != '_'; }))
      names.insert(source.identifier(name));
  };
  llvm::for_each(source.identifiers(), offer);
  llvm::for_each(numericTypeNames(), offer);
  for (StringRef name : {"vector", "matrix", "vk", "dx"})
    offer(name);
  for (StringRef name : intrinsics::predeclaredNames())
    offer(name.substr(name.rfind(':') + 1));
  for (Identifier *ident : names)
    if (const Binding *found = lookup(ident); found && !isBuiltin(found, Builtin::Form::Unsupported))
      symbols.push_back(Symbol::of(ident->name, *found));
}

void Probe::addInScope(Sema &sema, Loc loc) {
  llvm::DenseSet<StringRef> taken;
  for (const lex::PreprocessingRecord::Macro &macro : llvm::reverse(record.macros))
    if (wants(macro.name) && !source.isBefore(loc, macro.loc) &&
        (!macro.endedAt.valid() || source.isBefore(loc, macro.endedAt)) && taken.insert(macro.name).second)
      symbols.push_back(Symbol::of(macro));
  addFound([&](Identifier *ident) {
    const Binding *found = taken.contains(ident->name) ? nullptr : sema.scopes.lookup(ident);
    if (found)
      taken.insert(ident->name);
    return found;
  });
  for (StringRef keyword : Keywords)
    if (!taken.contains(keyword))
      addWord(keyword, SymbolKind::Keyword);
}

void Probe::readName(Sema &sema, const Name &name) {
  if (!reach(name.ident, name.isQualified ? Setting::Qualified : Setting::Name))
    return;
  if (!name.isQualified)
    addInScope(sema, name.loc);
  else if (name.qualifier || !name.isUnknowable)
    addFound([&](Identifier *ident) { return sema.scopes.lookupIn(name.qualifier, ident); });
}

void Probe::addMethods(const Type *object) {
  llvm::DenseSet<StringRef> added;
  for (StringRef name : intrinsics::predeclaredNames()) {
    StringRef word = name.split('[').first;
    if (!word.empty() && intrinsics::hasMethod(object, name) && added.insert(word).second)
      addWord(word, word == name ? SymbolKind::Method : SymbolKind::Field, word == name ? object : nullptr);
  }
}

void Probe::addSwizzles(Sema &sema, const Expr *base, Loc loc) {
  for (const std::string &text : swizzlesToTry(typed)) {
    Reporter::Trial trial(sema.report);
    if (const Expr *picked = sema.access.makeMember(base, {.ident = source.identifier(text), .loc = loc}))
      addWord(text, SymbolKind::Swizzle, picked->type);
  }
}

void Probe::readMember(Sema &sema, const Expr *base, const Name &name, const Expr *) {
  if (!reach(name.ident, Setting::Member) || !base)
    return;
  const Type *contents = intrinsics::bufferContents(base->type), *type = contents ? contents : base->type;
  if (!type->isStruct()) {
    if (type->isObject())
      addMethods(type);
    return addSwizzles(sema, base, name.loc);
  }
  sema.types.instantiateIfNeeded(type, name.loc);
  addFound([&](Identifier *ident) {
    const Binding *found = sema.scopes.lookupIn(type->structDecl, ident);
    return found && canShareWithTag(found->decl) ? found : nullptr;
  });
}

void Probe::readWord(Word role, const Token &word, StringRef prefix) {
  if (!reach(word.ident, role == Word::Attribute  ? Setting::Attribute
                         : role == Word::Semantic ? Setting::Semantic
                                                  : Setting::NewName))
    return;
  if (role == Word::Attribute)
    for (StringRef name : AttributeNames)
      if (name.consume_front(prefix))
        addWord(isWhole && name.equals_insensitive(typed) ? typed : name, SymbolKind::Attribute);
  if (role != Word::Semantic)
    return;
  for (StringRef name : llvm::drop_begin(llvm::split(enumeratorList(ir::SystemValue{}), ',')))
    addWord("SV_" + name.trim().str(), SymbolKind::Semantic);
  for (StringRef name : CustomarySemantics)
    addWord(name, SymbolKind::Semantic);
  for (lex::Tok keyword : {lex::Tok::KwRegister, lex::Tok::KwPackOffset})
    addWord(lex::spelling(keyword), SymbolKind::Keyword);
}

void Probe::finished(Sema &sema) {
  if (setting == Setting::Unreached)
    addInScope(sema, {});
}

} // namespace hlslc::index
