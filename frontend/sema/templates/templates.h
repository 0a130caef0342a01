// Declares templates and their specialisations.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Builtins;
class Functions;
class Instantiator;
class Literals;
class Records;
class Reporter;
class Scopes;
class Sema;
class Types;
class Variables;

class Templates {
public:
  explicit Templates(Sema &sema);

  /// Binds parameter `index` to a stand-in, for reading a signature.
  void bindPatternParameter(const TemplateParam &param, unsigned index);
  /// Its type is null after an error.
  TemplateArg makeValueArgument(const Expr *value, Loc loc);
  void declareTemplate(Template::Form form, const Name &name, const TemplateSource &written,
                       bool isDefinition);
  void declareOutOfLineMember(const Name &name, const TemplateSource &written);
  void declareFunctionTemplate(const FunctionHeader &header, const TemplateSource &written,
                               ArrayRef<Token> resultTokens);
  Record *specializeStruct(const Name &name, bool isDefinition);
  Function *specializeFunction(const Name &name, const FunctionHeader &header);
  void instantiateExplicitly(const Type *type, Loc loc);
  void instantiateExplicitly(const Name &name, const FunctionHeader &header);
  /// If `name` is a template without arguments, the type that stands for it as an argument.
  const Type *templateNameType(const Name &name);
  void specializeVariable(const Name &name, const Declaration &declaration, const Initializer &initializer);
  /// Gives each template that has no instance a dry run.
  void checkUnusedTemplates();

private:
  Template *makeTemplate(Template::Form form, StringRef name, Loc loc, const TemplateSource &written);
  Function *findInstance(const Name &name, const FunctionHeader &header);
  void declarePartial(Template::Form form, const Name &name, const TemplateSource &written);
  void checkUnusedTemplate(const Template &pattern);

  Context &context;
  Replayer &replayer;
  Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Builtins &builtins;
  Types &types;
  Literals &literals;
  Variables &variables;
  Records &records;
  Functions &functions;
  Instantiator &instantiator;

  std::vector<Template *> templates;
};

} // namespace hlslc::sema
