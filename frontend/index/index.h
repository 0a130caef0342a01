// Every name in a translation unit, with what the front end took it to mean.
#pragma once

#include "frontend/index/symbol.h"
#include "frontend/lex/source.h"
#include "frontend/parse/observer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

namespace hlslc::index {

/// Where one token is reported in several roles, the first of these counts.
enum class Role : uint8_t {
  Definition,
  Declaration,
  Use,
  /// One of the overloads of a call that has an error, or that depends on a template.
  Candidate,
};

struct Occurrence {
  Symbol symbol;
  Role role = Role::Use;
  lex::Loc loc;
  /// The call, if it is that of a built-in.
  const ast::BuiltinCallExpr *call = nullptr;
  /// Where its letters are. A name that `##` makes is in no file.
  lex::FileOffset spelling;

  bool declares() const { return role <= Role::Declaration; }
};

/// From the first token of a declaration to its last.
struct Extent {
  lex::Loc first, last;
};

/// Observing only takes notes. They are sorted when first asked for, so an edit that nobody asks about is
/// cheap.
class Index final : public parse::Observer {
public:
  Index(lex::Source &source, const lex::PreprocessingRecord &record) : source(source), record(record) {}

  /// In order. The body of a macro or a template has an occurrence for each meaning that a name takes.
  llvm::ArrayRef<Occurrence> in(llvm::StringRef path);
  /// Those of the name that covers the byte, or that ends just before it.
  llvm::ArrayRef<Occurrence> at(lex::FileOffset place);
  std::vector<const Occurrence *> named(llvm::StringRef name) {
    return select([&](const Occurrence &one) { return one.symbol.name == name; });
  }
  std::vector<const Occurrence *> declarations() {
    return select([](const Occurrence &one) { return one.declares(); });
  }
  /// For a word that was never compiled: the macro, or else what has the name at file scope.
  std::optional<Symbol> guess(llvm::StringRef word) const;
  llvm::ArrayRef<Extent> extents() const { return declarationExtents; }
  /// How many of the unit's diagnostics a compile gives too. The rest come from reading what it skips.
  size_t faithfulDiagnostics() const { return diagnosticCount; }

private:
  void readName(sema::Sema &sema, const sema::Name &name) override;
  void readMember(sema::Sema &sema, const ast::Expr *base, const sema::Name &name,
                  const ast::Expr *result) override;
  void readCall(const sema::Name &callee, const ast::Expr *result) override;
  void readWord(Word role, const lex::Token &word, llvm::StringRef prefix) override;
  void declared(const lex::Identifier &name, lex::Loc loc, const ast::Decl &decl, bool isDefinition) override;
  void readSubobject(llvm::ArrayRef<lex::Token> tokens) override;
  void readDeclaration(const lex::Token &first, const lex::Token &last) override;
  void finishedChecking(sema::Sema &sema) override;

  void add(const Symbol &symbol, lex::Loc loc, Role role, const ast::BuiltinCallExpr *call = nullptr);
  void addFound(const sema::Name &name, const sema::Binding &found);
  void addNamesInSubobjects(sema::Sema &sema);
  void addMacros();
  void file(Occurrence occurrence);
  void sort();
  std::vector<const Occurrence *> select(llvm::function_ref<bool(const Occurrence &)> isWanted);

  lex::Source &source;
  const lex::PreprocessingRecord &record;
  std::vector<Occurrence> notes;
  std::vector<Extent> declarationExtents;
  llvm::DenseSet<uint32_t> templateParameters;
  std::vector<lex::Token> subobjectStrings;
  size_t diagnosticCount = 0;
  bool isSorted = false;
  llvm::StringMap<std::vector<Occurrence>> byFile;
};

} // namespace hlslc::index
