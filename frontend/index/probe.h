// Finds what may be written at one place. A marker is put into the text there, and when the parser meets it,
// Sema is asked about every name. So the answer follows the compiler's own rules of scope, whatever macros
// and templates lead to the place.
#pragma once

#include "frontend/index/symbol.h"
#include "frontend/parse/observer.h"

#include <vector>

namespace hlslc::index {

class Probe final : public parse::Observer {
public:
  static constexpr llvm::StringLiteral Marker = "__hlslc_cursor";

  enum class Setting : uint8_t {
    /// The parser never met the marker. The symbols are those of the file scope.
    Unreached,
    Name,
    Qualified,
    Member,
    Attribute,
    Semantic,
    NewName,
  };

  /// `typed` is the word that the marker stands in place of. With `isWhole`, no other name is of interest.
  Probe(lex::Source &source, const lex::PreprocessingRecord &record, llvm::StringRef typed, bool isWhole)
      : source(source), record(record), typed(typed), isWhole(isWhole) {}

  Setting setting = Setting::Unreached;
  /// One for each name, in no order.
  std::vector<Symbol> symbols;

private:
  void readName(sema::Sema &sema, const sema::Name &name) override;
  void readMember(sema::Sema &sema, const ast::Expr *base, const sema::Name &name,
                  const ast::Expr *result) override;
  void readWord(Word role, const lex::Token &word, llvm::StringRef prefix) override;
  void finished(sema::Sema &sema) override;

  /// Whether it is the marker, and nothing is known of its place yet.
  bool reach(const lex::Identifier *ident, Setting found);
  bool wants(llvm::StringRef name) const { return !isWhole || name == typed; }
  void addWord(llvm::StringRef word, SymbolKind kind, const ast::Type *type = nullptr);
  void addFound(llvm::function_ref<const sema::Binding *(lex::Identifier *)> lookup);
  void addInScope(sema::Sema &sema, lex::Loc loc);
  void addMethods(const ast::Type *object);
  void addSwizzles(sema::Sema &sema, const ast::Expr *base, lex::Loc loc);

  lex::Source &source;
  const lex::PreprocessingRecord &record;
  llvm::StringRef typed;
  bool isWhole;
};

} // namespace hlslc::index
