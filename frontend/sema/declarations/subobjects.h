// Root signatures, and the subobjects of libraries.
#pragma once

#include "frontend/sema/declarations/call_graph.h"

namespace hlslc::sema {

class Reporter;
class Scopes;
class Sema;

class Subobjects {
public:
  explicit Subobjects(Sema &sema);

  void declareSubobject(SubobjectKind kind, const Declaration &declaration, const Initializer &initializer);
  void parseEntryRootSignatures();
  void checkSubobjectNames();

private:
  const ir::RootSignature *parseRootSignature(const Expr *text, bool isLocal);

  lex::Source &source;
  Context &context;
  const lex::LanguageOptions &options;
  Reporter &report;
  Scopes &scopes;

  /// The strings of subobjects that name other things, with the subobject.
  std::vector<std::pair<const SubobjectDecl *, SmallVector<Loc, 3>>> subobjectNames;
};

} // namespace hlslc::sema
