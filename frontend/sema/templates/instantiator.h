// Makes instances of templates, by parsing them again with their parameters bound.
#pragma once

#include "frontend/sema/templates/deduction.h"

namespace hlslc::sema {

class Functions;
class Records;
class Reporter;
class Scopes;
class Sema;
class Variables;

class Instantiator {
public:
  explicit Instantiator(Sema &sema);

  /// Checks, converts and binds `args`, and fills in defaults.
  bool completeArguments(const Template &owner, Deduced &args, Loc loc);
  const Type *instantiateType(Template &owner, const Name &name);
  void instantiateRecord(Record &record, Loc loc);
  void instantiateOutOfLine(const Template &member, const Record &record);
  const VarDecl *instantiateVariable(Template &owner, const Name &name);
  void requireBody(Function &function, Loc loc);
  /// `result` is given for an explicit specialisation.
  Function *deduceCall(Template &owner, const Name &name, ArrayRef<const Type *> argumentTypes,
                       const Type *result = nullptr);
  /// The bodies that calls have asked for.
  void instantiatePendingBodies();
  /// For an explicit specialisation. False if that instance exists already.
  bool addVariableInstance(const Template &owner, ArrayRef<TemplateArg> args, VarDecl *var);

private:
  /// Turns to the place where the template was written. False past a limit.
  bool enterTemplate(const TemplateSource &written, const Decl *subject, Loc loc);
  bool enterInstance(const TemplateSource &written, ArrayRef<TemplateArg> args, const Decl *subject, Loc loc);
  bool completeArgument(const Template &owner, const TemplateParam &param, TemplateArg &arg, Loc loc);
  bool matchesPartial(const Template &partial, ArrayRef<TemplateArg> args, Deduced &deduced, Loc loc);
  Template *choosePartial(Template &owner, ArrayRef<TemplateArg> args, Deduced &deduced, Loc loc);
  Function *instantiateSignature(Template &owner, Deduced &args, Loc loc);
  void instantiateBody(Function &function);

  lex::Source &source;
  Context &context;
  Replayer &replayer;
  Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Variables &variables;
  Records &records;
  Functions &functions;

  /// By the `Pattern::Instance` of their arguments. Null where substitution fails.
  llvm::DenseMap<const Type *, Decl *> instances;
  std::vector<Function *> pendingBodies;
};

} // namespace hlslc::sema
