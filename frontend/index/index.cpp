#include "frontend/index/index.h"

#include "frontend/intrinsics/resolve.h"
#include "frontend/sema/sema.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hlslc::index {

using namespace sema;

void Index::add(const Symbol &symbol, Loc loc, Role role, const BuiltinCallExpr *call) {
  if (loc.valid())
    notes.push_back({symbol, role, loc, call});
}

void Index::addFound(const Name &name, const Binding &found) {
  Symbol symbol = Symbol::of(name.ident->name, found);
  symbol.type = name.type;
  bool isCallee = symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::Method;
  add(symbol, name.loc, isCallee ? Role::Candidate : Role::Use);
}

void Index::readName(Sema &, const Name &name) {
  if (name.found)
    addFound(name, *name.found);
}

void Index::readMember(Sema &sema, const Expr *base, const Name &name, const Expr *result) {
  if (!base || name.isQualified)
    return readCall(name, result);
  const Type *contents = intrinsics::bufferContents(base->type), *type = contents ? contents : base->type;
  StringRef word = name.ident->name;
  if (type->isStruct()) {
    if (const Binding *found = sema.scopes.lookupIn(type->structDecl, name.ident))
      addFound(name, *found);
    readCall(name, result);
  } else if (type->isObject() && intrinsics::hasMethod(type, word)) {
    add({.name = word, .kind = SymbolKind::Method, .type = type}, name.loc, Role::Use,
        llvm::dyn_cast_or_null<BuiltinCallExpr>(result));
  } else if (result) {
    add({.name = word, .kind = SymbolKind::Swizzle, .type = result->type}, name.loc, Role::Use);
  }
}

void Index::readCall(const Name &callee, const Expr *result) {
  // A static method that is called on an object follows the effects of that.
  if (const auto *comma = llvm::dyn_cast_or_null<CommaExpr>(result))
    result = comma->rhs;
  StringRef word = callee.ident->name;
  if (const auto *call = llvm::dyn_cast_or_null<CallExpr>(result); call && call->callee->name == word)
    add(Symbol::of(word, *call->callee), callee.loc, Role::Use);
  else if (const auto *builtin = llvm::dyn_cast_or_null<BuiltinCallExpr>(result); builtin && callee.found)
    add({word, SymbolKind::Function, isa<Builtin>(callee.found->decl) ? callee.found->decl : nullptr},
        callee.loc, Role::Use, builtin);
}

void Index::readWord(Word role, const Token &word, StringRef) {
  switch (role) {
  case Word::Attribute: return add({word.text(), SymbolKind::Attribute}, word.loc, Role::Use);
  case Word::Semantic: return add({word.text(), SymbolKind::Semantic}, word.loc, Role::Use);
  case Word::TemplateParameter:
    if (word.loc.valid())
      templateParameters.insert(word.loc.raw);
    break;
  case Word::NewName: break;
  }
}

void Index::declared(const Identifier &name, Loc loc, const Decl &decl, bool isDefinition) {
  add(Symbol::of(name.name, decl), loc, isDefinition ? Role::Definition : Role::Declaration);
}

void Index::readDeclaration(const Token &first, const Token &last) {
  if (first.loc.valid())
    declarationExtents.push_back({first.loc, last.loc});
}

void Index::readSubobject(ArrayRef<Token> tokens) {
  llvm::copy_if(tokens, std::back_inserter(subobjectStrings),
                [](const Token &token) { return token.is(lex::Tok::String) && token.loc.valid(); });
}

/// What they name may be declared after them.
void Index::addNamesInSubobjects(Sema &sema) {
  for (const Token &string : subobjectStrings)
    for (StringRef name : llvm::split(string.text().trim('"'), ';')) {
      const bool isWord = !name.empty() && llvm::none_of(name, [](char c) { return c == '(' || c == ' '; });
      Identifier *ident = isWord ? source.identifier(name) : nullptr;
      if (const Binding *found = ident ? sema.scopes.lookup(ident) : nullptr;
          found && isa<FunctionDecl, SubobjectDecl>(found->decl))
        add(Symbol::of(ident->name, *found), string.loc.offset(name.data() - string.text().data()),
            isa<FunctionDecl>(found->decl) ? Role::Candidate : Role::Use);
    }
}

void Index::finishedChecking(Sema &sema) {
  diagnosticCount = source.diagnostics().all().size();
  addNamesInSubobjects(sema);
  for (const FunctionDecl *function : sema.context.unit.functions)
    for (const VarDecl *param : function->params)
      if (const Attr *attr = param->attr(AttrKind::MaxRecordsSharedWith))
        for (const VarDecl *other : function->params)
          if (other->name == attr->args[0].string)
            add(Symbol::of(other->name, *other), attr->args[0].expr->loc, Role::Use);
  // A hull shader names its patch constant function in a string.
  for (const FunctionDecl *function : sema.context.unit.functions) {
    const Attr *attr = function->attr(AttrKind::PatchConstantFunc);
    const auto *text = attr ? dyn_cast<StringExpr>(attr->args[0].expr) : nullptr;
    if (!text || text->pieces.size() != 1)
      continue;
    Identifier *ident = source.identifier(text->text);
    if (const Binding *found = sema.scopes.lookup(ident))
      add(Symbol::of(ident->name, *found), text->pieces[0].loc.offset(1), Role::Candidate);
  }
}

void Index::addMacros() {
  llvm::DenseMap<uint32_t, const lex::PreprocessingRecord::Macro *> definitions;
  for (const lex::PreprocessingRecord::Macro &macro : record.macros) {
    definitions[macro.loc.raw] = &macro;
    add(Symbol::of(macro), macro.loc, Role::Definition);
  }
  for (const lex::PreprocessingRecord::MacroUse &use : record.macroUses)
    add({.name = use.name, .kind = SymbolKind::Macro, .macro = definitions.lookup(use.definition.raw)},
        use.loc, Role::Use);
}

void Index::file(Occurrence occurrence) {
  Symbol &symbol = occurrence.symbol;
  if (symbol.decl && templateParameters.contains(symbol.decl->loc.raw))
    symbol.kind = SymbolKind::TemplateParameter;
  occurrence.spelling = source.spellingOf(occurrence.loc);
  std::vector<Occurrence> &list = byFile[occurrence.spelling.path];
  const Binding *overloads = std::exchange(symbol.overloads, nullptr);
  if (!overloads || occurrence.role != Role::Candidate)
    return list.push_back(occurrence);
  for (; overloads && isOverloadable(overloads->decl); overloads = overloads->next) {
    symbol.decl = overloads->decl;
    list.push_back(occurrence);
  }
}

void Index::sort() {
  if (std::exchange(isSorted, true))
    return;
  addMacros();
  // A macro is met before the parser meets the same token, so it has a place of its own in the order.
  auto tokenOf = [](const Occurrence &one) {
    return std::pair(one.loc.raw, one.symbol.kind != SymbolKind::Macro);
  };
  auto ageOf = [](const Occurrence &one) { return one.symbol.decl ? one.symbol.decl->id : 0; };
  llvm::sort(notes, [&](const Occurrence &a, const Occurrence &b) {
    return std::tuple(tokenOf(a), a.role, ageOf(a)) < std::tuple(tokenOf(b), b.role, ageOf(b));
  });
  const Occurrence *best = nullptr, *previous = nullptr;
  for (const Occurrence &note : notes) {
    if (!best || tokenOf(*best) != tokenOf(note))
      best = &note;
    bool isRepeat = best != &note && previous->symbol.decl == note.symbol.decl &&
                    previous->symbol.type == note.symbol.type && !note.call;
    if (note.role == best->role && !isRepeat)
      file(note);
    previous = &note;
  }
  notes = {};
  for (auto &entry : byFile)
    llvm::sort(entry.second, [&](const Occurrence &a, const Occurrence &b) {
      return std::tuple(a.spelling.offset, ageOf(a), a.loc.raw) <
             std::tuple(b.spelling.offset, ageOf(b), b.loc.raw);
    });
}

ArrayRef<Occurrence> Index::in(StringRef path) {
  sort();
  auto found = byFile.find(path);
  return found == byFile.end() || path.empty() ? ArrayRef<Occurrence>() : ArrayRef(found->second);
}

ArrayRef<Occurrence> Index::at(lex::FileOffset place) {
  ArrayRef<Occurrence> all = in(place.path);
  const Occurrence *end =
      llvm::partition_point(all, [&](const Occurrence &one) { return one.spelling.offset <= place.offset; });
  if (end == all.begin() || end[-1].spelling.offset + end[-1].symbol.name.size() < place.offset)
    return {};
  unsigned start = end[-1].spelling.offset;
  return {llvm::partition_point(all, [&](const Occurrence &one) { return one.spelling.offset < start; }),
          end};
}

std::vector<const Occurrence *> Index::select(llvm::function_ref<bool(const Occurrence &)> isWanted) {
  sort();
  std::vector<const Occurrence *> found;
  auto addFrom = [&](StringRef path) {
    if (auto list = byFile.find(path); list != byFile.end())
      for (const Occurrence &occurrence : list->second)
        if (isWanted(occurrence))
          found.push_back(&occurrence);
  };
  for (const lex::IncludedFile &included : source.files())
    addFrom(included.path);
  addFrom("");
  return found;
}

std::optional<Symbol> Index::guess(StringRef word) const {
  for (const lex::PreprocessingRecord::Macro &macro : llvm::reverse(record.macros))
    if (macro.name == word)
      return Symbol::of(macro);
  const Identifier *ident = source.identifier(word);
  const auto *binding = static_cast<const Binding *>(ident->binding);
  return binding ? std::optional(Symbol::of(ident->name, *binding)) : std::nullopt;
}

} // namespace hlslc::index
