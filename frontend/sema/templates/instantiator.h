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

/// What code outside templates has asked of a function template, with numbers as its arguments.
struct MadeRequest {
  const Template *owner;
  /// Some may be left to their defaults.
  ArrayRef<TemplateArg> args;
  /// If not, it only wanted the signature.
  bool needsBody;
  Loc loc;
};

/// The same, for another compile that has the same text up to there.
struct InstanceRequest {
  struct Argument {
    std::optional<Type> type;
    int64_t value;
    bool isValue;
  };
  static InstanceRequest of(const MadeRequest &made);

  uint32_t ordinal;
  SmallVector<Argument, 1> args;
  bool needsBody;
};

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

  /// Gives it its `ordinal`.
  void addRepeatable(Template &pattern);
  /// In order. Any other work on templates counts in `Context::lastingEffects`.
  ArrayRef<MadeRequest> requests() const { return madeRequests; }
  void repeat(const InstanceRequest &request, Loc loc);

private:
  void noteRequest(const Template *owner, ArrayRef<TemplateArg> args, bool needsBody, Loc loc);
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
  std::vector<Template *> repeatables;
  std::vector<MadeRequest> madeRequests;
};

} // namespace hlslc::sema
