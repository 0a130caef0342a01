#include "ir/verify/stage_rules.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/verify/node_rules.h"

namespace hlslc::ir {
namespace {

using StageSet = uint32_t;

template <class... Stages>
constexpr StageSet only(Stages... stages) {
  return ((1U << static_cast<unsigned>(stages)) | ...);
}

using enum Stage;
constexpr StageSet Everywhere = ~0U;
constexpr StageSet WithThreadGroup = only(Compute, Mesh, Amplification, Node);
constexpr StageSet WithQuads = WithThreadGroup | only(Pixel);
constexpr StageSet WithHit = only(Intersection, AnyHit, ClosestHit);
constexpr StageSet WithRay = WithHit | only(Miss);
constexpr StageSet Tracing = only(RayGeneration, ClosestHit, Miss);

struct Restriction {
  StageSet stages = Everywhere;
  llvm::StringRef what;
};

Restriction restrictionOn(Query query) {
  llvm::StringRef name = enumName(query);
  if (query == Query::RenderTargetSampleCount)
    return {only(Pixel), "GetRenderTargetSampleCount"};
  if (query == Query::DispatchRaysIndex || query == Query::DispatchRaysDimensions)
    return {WithRay | only(RayGeneration, Callable), name};
  if (query == Query::WorldRayOrigin || query == Query::WorldRayDirection || query == Query::RayTMin ||
      query == Query::RayFlags)
    return {WithRay, name};
  return {query >= Query::ObjectRayOrigin ? WithHit : Everywhere, name};
}

Restriction restrictionOn(Op op) {
  switch (op) {
  case Op::Sample: return {WithQuads, "sampling with an implicit level of detail, which needs derivatives,"};
  case Op::LevelOfDetail: return {WithQuads, "CalculateLevelOfDetail, which needs derivatives,"};
  case Op::Ddx:
  case Op::Ddy: return {WithQuads, "a derivative"};
  case Op::Discard: return {only(Pixel), "discard or clip"};
  case Op::Interpolate: return {only(Pixel), "attribute evaluation"};
  case Op::EmitVertex:
  case Op::EndPrimitive: return {only(Geometry), "an output stream"};
  case Op::SetMeshOutputCounts: return {only(Mesh), "SetMeshOutputCounts"};
  case Op::DispatchMesh: return {only(Amplification), "DispatchMesh"};
  case Op::TraceRay: return {Tracing, "TraceRay"};
  case Op::CallShader: return {Tracing | only(Callable), "CallShader"};
  case Op::ReportHit: return {only(Intersection), "ReportHit"};
  case Op::RayTCurrent: return {WithRay, "RayTCurrent"};
  case Op::IgnoreHit: return {only(AnyHit), "IgnoreHit"};
  case Op::AcceptHitAndEndSearch: return {only(AnyHit), "AcceptHitAndEndSearch"};
  case Op::Reorder: return {only(RayGeneration), "dx::MaybeReorderThread"};
  case Op::NodeRecursionLeft: return {only(Node), "GetRemainingRecursionLevels"};
  default: break;
  }
  if (familyOf(op) == OpFamily::HitObject)
    return {Tracing, "dx::HitObject"};
  return familyOf(op) == OpFamily::Node ? Restriction{only(Node), "a work graph's object"} : Restriction{};
}

Restriction restrictionOn(const Value &instruction) {
  if (instruction.op == Op::SystemQuery)
    return restrictionOn(instruction.immAs<Query>());
  if (Restriction restriction = restrictionOn(instruction.op); restriction.stages != Everywhere)
    return restriction;
  for (const Value *operand : instruction.operands)
    if (operand->op == Op::Global && operand->type->space == Space::Workgroup)
      return {WithThreadGroup, "groupshared memory"};
  return {};
}

bool mayBreakRules(const Module &module, Stage stage) {
  OpSet suspects{Op::SystemQuery};
  for (unsigned op = 0; op < OpCount; ++op)
    if ((restrictionOn(static_cast<Op>(op)).stages & only(stage)) == 0)
      suspects.add(static_cast<Op>(op));
  auto isShared = [](const Global *global) { return global->space() == Space::Workgroup; };
  return module.mayHave(suspects) ||
         ((WithThreadGroup & only(stage)) == 0 && llvm::any_of(module.globals, isShared));
}

} // namespace

bool isAllowedIn(Stage stage, const Value &instruction) {
  return (restrictionOn(instruction).stages & only(stage)) != 0;
}

void checkStages(const Module &module, Diagnostics &diagnostics) {
  checkNodeCode(module, diagnostics);
  for (const EntryPoint &entry : module.entryPoints) {
    if (!mayBreakRules(module, entry.stage))
      continue;
    auto check = [&](Value *instruction) {
      Restriction restriction = restrictionOn(*instruction);
      if ((restriction.stages & only(entry.stage)) == 0)
        diagnostics.error(instruction->loc,
                          fmt::format("{} is not available in {} shaders, such as '{}'",
                                      restriction.what.str(), enumName(entry.stage).lower(), entry.name));
    };
    for (Function *function : {entry.function, entry.patchConstantFunction})
      if (function)
        forEachInstruction(function->body, check);
  }
}

} // namespace hlslc::ir
