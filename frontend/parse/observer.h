// Lets an editor's index see each name as the parser reads it, with Sema in the scope of that name.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {
class Sema;
} // namespace hlslc::sema

namespace hlslc::parse {

/// One token may be reported many times: the parser looks ahead, and reads a template for each instance. The
/// names in the declarations of built-ins have no location.
class Observer {
public:
  enum class Word : uint8_t { Attribute, Semantic, NewName, TemplateParameter };

  /// One part of a name, after lookup. A callee is still a whole set of overloads.
  virtual void readName(sema::Sema &sema, const sema::Name &name) {}
  /// `base.name`, called or not. Either expression is null if it is in error, or depends on a template.
  virtual void readMember(sema::Sema &sema, const ast::Expr *base, const sema::Name &name,
                          const ast::Expr *result) {}
  virtual void readCall(const sema::Name &callee, const ast::Expr *result) {}
  /// A word that no scope is asked about. For an attribute, `prefix` is what precedes it, as in `vk::`.
  virtual void readWord(Word role, const lex::Token &word, llvm::StringRef prefix) {}
  virtual void declared(const lex::Identifier &name, lex::Loc loc, const ast::Decl &decl, bool isDefinition) {
  }
  /// The initialiser of a subobject, whose strings may name shaders and other subobjects.
  virtual void readSubobject(llvm::ArrayRef<lex::Token> tokens) {}
  /// The tokens of one declaration outside of any function.
  virtual void readDeclaration(const lex::Token &first, const lex::Token &last) {}
  /// All that a compile checks has been checked. The parser goes on to the methods of templates that nothing
  /// calls, and what is reported from here on is no fault of the program.
  virtual void finishedChecking(sema::Sema &sema) {}
  virtual void finished(sema::Sema &sema) {}

protected:
  ~Observer() = default;
};

} // namespace hlslc::parse
