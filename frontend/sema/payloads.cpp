// The access qualifiers of ray payloads.
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning ignoredQualifiers{"payload-access-qualifier"};

struct StageRule {
  PayloadStage stage;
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
      error(field.loc,
            "payload field " + quote(field.name) + " is a payload struct, and cannot have qualifiers");
    return;
  }
  if (!access.hasPayloadAccess)
    error(field.loc, "payload field " + quote(field.name) + " has no payload access qualifiers");
  for (const StageRule &rule : stageRules) {
    bool lacksProducer = (access.payloadReads & rule.stage) && !(access.payloadWrites & rule.earlier);
    bool lacksConsumer = (access.payloadWrites & rule.stage) && !(access.payloadReads & rule.later);
    if (!lacksProducer && !lacksConsumer)
      continue;
    error(field.loc, "field " + quote(field.name) + " is qualified " +
                         (lacksProducer ? "'read'" : "'write'") + " for shader stage " + quote(rule.name) +
                         " but has no valid " + (lacksProducer ? "producer" : "consumer"));
  }
}

void Sema::checkPayloadStruct(const Record &record) {
  bool isPayload = record.attr(AttrKind::RayPayload);
  for (const FieldDecl *field : record.fields) {
    if (isPayload && options.payloadQualifiers) {
      checkPayloadField(*field);
    } else if (field->annotations->hasPayloadAccess && !options.payloadQualifiers &&
               options.profile == lex::ProfileKind::Library) {
      warning(
          ignoredQualifiers, field->loc,
          "payload access qualifiers ignored; they need lib_6_7, or lib_6_6 with -enable-payload-qualifiers");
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
        "type " + quote(payload->type) + " used as payload must have the [raypayload] attribute");
}

} // namespace hlslc::sema
