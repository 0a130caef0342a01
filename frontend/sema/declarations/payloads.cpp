#include "frontend/sema/declarations/payloads.h"

#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning IgnoredQualifiers{"payload-access-qualifier"};

using enum ir::PayloadStage;

struct StageRule {
  ir::PayloadStage stage;
  llvm::StringLiteral name;
  /// The stages that can run before it, and after it.
  unsigned earlier, later;
};

constexpr unsigned ShaderStages = PayloadAnyHit | PayloadClosestHit | PayloadMiss;
constexpr StageRule StageRules[] = {
    {PayloadCaller, "caller", PayloadCaller | ShaderStages, PayloadCaller | ShaderStages},
    {PayloadAnyHit, "anyhit", PayloadCaller | PayloadAnyHit, PayloadCaller | ShaderStages},
    {PayloadClosestHit, "closesthit", PayloadCaller | PayloadAnyHit, PayloadCaller},
    {PayloadMiss, "miss", PayloadCaller | PayloadAnyHit, PayloadCaller},
};

bool isPayloadStruct(const Type *type) {
  return type->isStruct() && type->structDecl->attr(AttrKind::RayPayload);
}

void checkField(Reporter &report, const FieldDecl &field) {
  const Annotations &access = *field.annotations;
  if (isPayloadStruct(field.type)) {
    if (access.hasPayloadAccess)
      report.error(field.loc,
                   quote(field.name) +
                       " takes its qualifiers from the fields of its own payload struct; remove these");
    return;
  }
  if (!access.hasPayloadAccess)
    report.error(field.loc,
                 quote(field.name) +
                     " is in a [raypayload] struct; say who uses it with ': read(...) : write(...)'");
  for (const StageRule &rule : StageRules) {
    bool lacksProducer = (access.payloadReads & rule.stage) && !(access.payloadWrites & rule.earlier);
    bool lacksConsumer = (access.payloadWrites & rule.stage) && !(access.payloadReads & rule.later);
    if (!lacksProducer && !lacksConsumer)
      continue;
    report.error(field.loc, quote(rule.name) + (lacksProducer ? " reads " : " writes ") + quote(field.name) +
                                (lacksProducer ? ", but no earlier stage writes it; add one to 'write(...)'"
                                               : ", but no later stage reads it; add one to 'read(...)'"));
  }
}

} // namespace

void checkPayloadStruct(Reporter &report, const lex::LanguageOptions &options, const Record &record) {
  bool isPayload = record.attr(AttrKind::RayPayload);
  for (const FieldDecl *field : record.fields) {
    if (isPayload && options.payloadQualifiers) {
      checkField(report, *field);
    } else if (field->annotations->hasPayloadAccess && !options.payloadQualifiers && options.isLibrary()) {
      report.warning(IgnoredQualifiers, field->loc,
                     "'read(...)' and 'write(...)' do nothing without lib_6_7, or lib_6_6 with "
                     "-enable-payload-qualifiers");
      return;
    }
  }
}

void checkPayloadArgument(Reporter &report, const Function *caller, const Expr *payload) {
  // DXC looks only at the calls in a shader's own body, and engines rely on that.
  if (!caller || !caller->attr(AttrKind::Shader) || !payload->type->isStruct() ||
      isPayloadStruct(payload->type))
    return;
  const VarDecl *var = rootVariable(payload);
  report.error(var ? var->loc : payload->loc,
               "a ray is given this as its payload; mark " + quote(payload->type) + " as [raypayload]");
}

} // namespace hlslc::sema
