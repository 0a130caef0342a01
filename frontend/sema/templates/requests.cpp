// Notes what code asks of function templates, so that a compile which leaves that code out can ask the same.
#include "frontend/sema/templates/instantiator.h"

namespace hlslc::sema {

InstanceRequest InstanceRequest::of(const MadeRequest &made) {
  InstanceRequest request{.ordinal = *made.owner->ordinal, .needsBody = made.needsBody};
  for (const TemplateArg &arg : made.args)
    request.args.push_back({arg.type ? std::optional(*arg.type) : std::nullopt, arg.value, arg.isValue});
  return request;
}

void Instantiator::addRepeatable(Template &pattern) {
  pattern.ordinal = repeatables.size();
  repeatables.push_back(&pattern);
}

void Instantiator::noteRequest(const Template *owner, ArrayRef<TemplateArg> args, bool needsBody, Loc loc) {
  // Such a type points to nothing that belongs to this compile.
  auto isPortable = [](const TemplateArg &arg) {
    return !arg.type || (arg.type->isNumeric() && !arg.type->isEnum());
  };
  if (owner && owner->ordinal && !mode.instantiation && !mode.isDryRun && !mode.isMuted &&
      llvm::all_of(args, isPortable))
    madeRequests.push_back({owner, context.copy(args), needsBody, loc});
  else
    ++context.lastingEffects;
}

void Instantiator::repeat(const InstanceRequest &request, Loc loc) {
  // An error may have cost a template.
  if (request.ordinal >= repeatables.size())
    return;
  Deduced args;
  for (const InstanceRequest::Argument &arg : request.args)
    args.push_back({arg.type ? context.intern(*arg.type) : nullptr, arg.value, arg.isValue});
  if (Function *function = instantiateSignature(*repeatables[request.ordinal], args, loc);
      function && request.needsBody)
    requireBody(*function, loc);
}

} // namespace hlslc::sema
