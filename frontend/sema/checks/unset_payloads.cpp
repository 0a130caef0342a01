// Payload fields that are used against their qualifiers. One that a stage may not read is just a value that
// is unset.
#include "frontend/intrinsics/emit.h"
#include "frontend/sema/checks/unset_walker.h"
#include "frontend/sema/expressions/lvalues.h"

#include <llvm/ADT/StringSwitch.h>

namespace hlslc::sema::unset {
namespace {

using enum ir::PayloadStage;

void addQualifiers(Slots &slots, const StructDecl &record, std::vector<const FieldDecl *> &fields) {
  if (record.base)
    addQualifiers(slots, *record.base, fields);
  for (const FieldDecl *field : record.fields) {
    if (!field->type || field->name.empty())
      continue;
    if (isQualifiedPayload(field->type))
      addQualifiers(slots, *field->type->structDecl, fields);
    else
      fields.insert(fields.end(), slots.count(field->type), field);
  }
}

/// A base that is no payload has no qualifiers, and is not checked.
bool reads(const FieldDecl *field, uint8_t stages) {
  return !field->annotations->hasPayloadAccess || (field->annotations->payloadReads & stages);
}
bool writes(const FieldDecl *field, uint8_t stages) { return field->annotations->payloadWrites & stages; }

/// The field with qualifiers that `target` is, or is within.
const FieldDecl *qualifiedField(const Expr *target) {
  const FieldDecl *outermost = nullptr;
  for (; target; target = wholeOf(target))
    if (const auto *member = dyn_cast<MemberExpr>(target);
        member && member->field->annotations->hasPayloadAccess)
      outermost = member->field;
  return outermost;
}

} // namespace

std::vector<const FieldDecl *> Walker::qualifiersOf(const Type *type) {
  std::vector<const FieldDecl *> fields;
  if (isQualifiedPayload(type))
    addQualifiers(slots, *type->structDecl, fields);
  analysis.work += fields.size();
  return fields;
}

void Walker::receivePayload() {
  const Attr *shader = analysis.options.payloadQualifiers ? function.attr(AttrKind::Shader) : nullptr;
  if (!shader || function.params.empty() || !isQualifiedPayload(function.params.front()->type))
    return;
  payloadStage = llvm::StringSwitch<uint8_t>(shader->args.front().string)
                     .CaseLower("anyhit", PayloadAnyHit)
                     .CaseLower("closesthit", PayloadClosestHit)
                     .CaseLower("miss", PayloadMiss)
                     .Default(0);
  const VarDecl *param = function.params.front();
  if (payloadStage == 0 || markAll(Origin::Kind::IncomingPayload, param->type, param, param->loc) == 0)
    return;
  payload = param;
  std::vector<const FieldDecl *> fields = qualifiersOf(payload->type);
  for (auto [slot, field] : llvm::enumerate(fields))
    if (reads(field, payloadStage))
      state.cells[firstSlots[payload] + slot] = {};
}

void Walker::notePayloadWrite(const Expr *target, const Part &part) {
  const VarDecl *var = followsArguments || !qualifiedField(target) ? nullptr : rootVariable(target);
  if (var && part.isVariable)
    payloadWrites.push_back({part.starts.front(), target});
}

void Walker::tracePayload(const BuiltinCallExpr &call, const Part &part) {
  const Expr *argument = call.args.back();
  const VarDecl *var = rootVariable(argument);
  std::vector<const FieldDecl *> fields = qualifiersOf(argument->type);
  if (fields.empty() || !part.isVariable || part.isUncertain)
    return store(part, {});

  // A shader that passes its own payload on may have written it for its own caller.
  for (const PayloadWrite &write : payloadWrites)
    if (uint32_t slot = write.slot - part.starts.front();
        slot < fields.size() && !writes(fields[slot], PayloadCaller) && var != payload) {
      analysis.report.warning(
          {"payload-access-trace"}, analysis.report.rangeOf(write.target),
          "this value never reaches the ray's shaders; add 'caller' to the 'write(...)' of " +
              quote(fields[slot]->name));
      analysis.report.note(call.loc, "the ray is traced here");
    }
  Cells sent = load(part), back(fields.size());
  bool isWholeVariable = isa<VarRefExpr>(argument) && !followsArguments;
  uint32_t firstMark =
      isWholeVariable ? analysis.addOrigin(Origin::Kind::TracedPayload, var->type, var, call.loc) : 0;
  for (auto [slot, field] : llvm::enumerate(fields)) {
    if (slot < sent.size() && !writes(field, PayloadCaller))
      sent[slot] = {};
    if (isWholeVariable && !reads(field, PayloadCaller))
      back[slot] = {uint32_t(firstMark + slot)};
  }
  // What `Invoke` is given may rest on the `TraceRay` that made the hit object.
  if (intrinsics::principalOp(call) == ir::Op::TraceRay)
    use(Need::Traced, sent, argument);
  store(part, back);
}

void Walker::returnPayload(Loc loc) {
  if (!payload)
    return;
  const uint8_t earlier = payloadStage == PayloadAnyHit ? PayloadCaller : PayloadCaller | PayloadAnyHit;
  Cells cells = cellsOf(payload, payload->type);
  std::vector<const FieldDecl *> fields = qualifiersOf(payload->type);
  for (auto [cell, field] : llvm::zip(cells, fields))
    if (!writes(field, payloadStage) || !writes(field, earlier))
      cell = {};
  use(Need::LeftInPayload, cells, nullptr, loc);
}

void Walker::checkPayloadWrites() {
  for (const PayloadWrite &write : payloadWrites) {
    const FieldDecl *field = qualifiedField(write.target);
    if (payload && rootVariable(write.target) == payload && !writes(field, payloadStage))
      analysis.report.warning({"payload-access-shader"}, analysis.report.rangeOf(write.target),
                              "this value never leaves the shader; add this stage to the 'write(...)' of " +
                                  quote(field->name));
  }
}

} // namespace hlslc::sema::unset
