// The access qualifiers of ray payloads.
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning ignoredQualifiers{"payload-access-qualifier"};

using enum ir::PayloadStage;

struct StageRule {
  ir::PayloadStage stage;
  llvm::StringLiteral name;
  /// The stages that can run before it, and after it.
  unsigned earlier, later;
};

constexpr unsigned shaderStages = PayloadAnyHit | PayloadClosestHit | PayloadMiss;
constexpr StageRule stageRules[] = {
    {PayloadCaller, "caller", PayloadCaller | shaderStages, PayloadCaller | shaderStages},
    {PayloadAnyHit, "anyhit", PayloadCaller | PayloadAnyHit, PayloadCaller | shaderStages},
    {PayloadClosestHit, "closesthit", PayloadCaller | PayloadAnyHit, PayloadCaller},
    {PayloadMiss, "miss", PayloadCaller | PayloadAnyHit, PayloadCaller},
};

bool isPayloadStruct(const Type *type) {
  return type->isStruct() && type->structDecl->attr(AttrKind::RayPayload);
}

} // namespace

void Sema::checkPayloadField(const FieldDecl &field) {
  const Annotations &access = *field.annotations;
  if (isPayloadStruct(field.type)) {
    if (access.hasPayloadAccess)
      error(field.loc, quote(field.name) +
                           " takes its qualifiers from the fields of its own payload struct; remove these");
    return;
  }
  if (!access.hasPayloadAccess)
    error(field.loc, quote(field.name) +
                         " is in a [raypayload] struct; say who uses it with ': read(...) : write(...)'");
  for (const StageRule &rule : stageRules) {
    bool lacksProducer = (access.payloadReads & rule.stage) && !(access.payloadWrites & rule.earlier);
    bool lacksConsumer = (access.payloadWrites & rule.stage) && !(access.payloadReads & rule.later);
    if (!lacksProducer && !lacksConsumer)
      continue;
    error(field.loc, quote(rule.name) + (lacksProducer ? " reads " : " writes ") + quote(field.name) +
                         (lacksProducer ? ", but no earlier stage writes it; add one to 'write(...)'"
                                        : ", but no later stage reads it; add one to 'read(...)'"));
  }
}

void Sema::checkPayloadStruct(const Record &record) {
  bool isPayload = record.attr(AttrKind::RayPayload);
  for (const FieldDecl *field : record.fields) {
    if (isPayload && options.payloadQualifiers) {
      checkPayloadField(*field);
    } else if (field->annotations->hasPayloadAccess && !options.payloadQualifiers && options.isLibrary()) {
      warning(ignoredQualifiers, field->loc,
              "'read(...)' and 'write(...)' do nothing without lib_6_7, or lib_6_6 with "
              "-enable-payload-qualifiers");
      return;
    }
  }
}

void Sema::checkPayloadArgument(const Expr *payload) {
  // DXC looks only at the calls in a shader's own body, and engines rely on that.
  if (!state.function || !state.function->attr(AttrKind::Shader) || !payload->type->isStruct() ||
      isPayloadStruct(payload->type))
    return;
  const VarDecl *var = rootVariable(payload);
  error(var ? var->loc : payload->loc,
        "'TraceRay' is given this as its payload; mark " + quote(payload->type) + " as [raypayload]");
}

} // namespace hlslc::sema
