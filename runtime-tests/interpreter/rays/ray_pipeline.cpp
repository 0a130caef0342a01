// The stages of rays. Payloads and attributes pass between shaders as the bytes of their structs.
#include "runtime-tests/interpreter/rays/hit_object.h"
#include "runtime-tests/interpreter/rays/ray_values.h"
#include "runtime-tests/interpreter/stages/stages.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::Op;
using dxil::ShaderKind;

namespace {

constexpr uint32_t FrontFaceHitKind = 254, BackFaceHitKind = 255;
/// Of TraceRay and CallShader together.
constexpr uint32_t MaxCallDepth = 32;

constexpr std::pair<Op, RayValue> Getters[] = {
    {Op::RayFlags, RayValue::Flags},
    {Op::WorldRayOrigin, RayValue::Origin},
    {Op::WorldRayDirection, RayValue::Direction},
    {Op::RayTMin, RayValue::TMin},
    {Op::InstanceIndex, RayValue::InstanceIndex},
    {Op::InstanceID, RayValue::InstanceId},
    {Op::GeometryIndex, RayValue::GeometryIndex},
    {Op::PrimitiveIndex, RayValue::PrimitiveIndex},
    {Op::ObjectRayOrigin, RayValue::ObjectOrigin},
    {Op::ObjectRayDirection, RayValue::ObjectDirection},
    {Op::ObjectToWorld, RayValue::ObjectToWorld},
    {Op::WorldToObject, RayValue::WorldToObject},
};

/// One call of TraceRay.
struct Trace {
  Memory payload;
  uint32_t firstHitGroup, hitGroupsPerGeometry;
  Traversal traversal;
  /// The hit that the running shader is asked about, and the nearest accepted one.
  Report proposed, accepted;
  bool isIgnored = false;
};

class RayPipeline {
public:
  explicit RayPipeline(std::deque<Machine> &shaders) : shaders(shaders), job(shaders[0].job) {}

  void dispatch() {
    const ShaderRecord &record = job.tables.generation.front();
    Resource constants{.bytes = record.constants};
    if (Machine *shader = find(record.shader, ShaderKind::RayGeneration))
      runThreads(
          *shader, job.groups[0] * job.groups[1] * job.groups[2],
          [&](uint32_t, Lane &lane) { lane.record = &constants; },
          [&](Call &call) {
            launch = positionInGrid(call.lane.threadInGroup[0], job.groups);
            return operate(call, nullptr);
          });
  }

private:
  Machine *find(llvm::StringRef name, ShaderKind kind) {
    for (Machine &shader : shaders)
      if (shader.entry.name == name && shader.entry.kind == kind)
        return &shader;
    shaders[0].trap("'" + name + "' is not the kind of shader that its table needs");
    return nullptr;
  }

  const ShaderRecord &recordAt(const std::vector<ShaderRecord> &table, uint32_t index) {
    if (index < table.size())
      return table[index];
    shaders[0].trap("a shader table has no record " + llvm::Twine(index));
    return noRecord;
  }

  static uint32_t hitGroupIndex(const Trace &trace, const Hit &hit) {
    return trace.firstHitGroup + trace.hitGroupsPerGeometry * hit.geometry + hit.instance->firstHitGroup;
  }

  const ShaderRecord &hitGroup(const Trace &trace, const Hit &hit) {
    return recordAt(job.tables.hitGroups, hitGroupIndex(trace, hit));
  }

  /// Runs a shader in a lane of its own. `arguments` are a payload, which it may change, and attributes.
  void invoke(llvm::StringRef name, ShaderKind kind, const ShaderRecord &record, Trace *trace,
              llvm::ArrayRef<Memory *> arguments) {
    Machine *shader = name.empty() ? nullptr : find(name, kind);
    if (!shader || shader->trapped())
      return;
    if (callDepth == MaxCallDepth)
      return shader->trap("shaders call each other without end");
    Resource constants{.bytes = record.constants};
    const auto operations = [&](Call &call) { return operate(call, trace); };
    Wave wave(*shader, operations);
    Lane &lane = wave.lanes[0];
    lane.exists = true;
    lane.record = &constants;
    wave.start();
    const uint32_t declaredSizes[] = {shader->entry.payloadSize, shader->entry.attributeSize};
    llvm::SmallVector<Memory *, 2> parameters;
    for (auto [parameter, argument, size] :
         llvm::zip(shader->entry.function->arguments, arguments, declaredSizes)) {
      Memory &memory = *parameters.emplace_back(&lane.memory[shader->variableNumber[parameter->id]]);
      if (memory.bytes.size() != size)
        shader->trap("a parameter of '" + name + "' has another size than the metadata says");
      if (size > argument->bytes.size())
        shader->trap("a parameter of '" + name + "' is larger than what it is given");
      memory.copy(0, *argument);
    }
    ++callDepth;
    wave.run();
    --callDepth;
    if (!parameters.empty())
      arguments[0]->copy(0, *parameters[0]);
  }

  /// Asks the any-hit shader about the candidate, and commits it unless it is ignored.
  bool propose(Trace &trace, Report report) {
    const ShaderRecord &group = hitGroup(trace, *trace.traversal.candidate);
    trace.proposed = std::move(report);
    trace.isIgnored = false;
    if (!trace.traversal.candidate->isOpaque)
      invoke(group.anyHit, ShaderKind::AnyHit, group, &trace, {&trace.payload, &trace.proposed.attributes});
    if (trace.isIgnored)
      return false;
    trace.accepted = trace.proposed;
    trace.traversal.commit(trace.accepted.t);
    return true;
  }

  static Report triangleReport(const Hit &hit, const dxil::Type *floatType) {
    Report report{hit.t, hit.isFrontFace ? FrontFaceHitKind : BackFaceHitKind,
                  Memory(sizeof hit.barycentrics)};
    for (uint32_t index : {0, 1})
      report.attributes.store(index * 4, floatType, {floatBits(floatType, hit.barycentrics[index])});
    return report;
  }

  bool allowsMicromaps() const {
    constexpr uint32_t AllowOpacityMicromaps = 0x400;
    return llvm::any_of(shaders[0].program.info.subobjects, [](const dxil::Subobject &subobject) {
      return subobject.kind == dxil::SubobjectKind::PipelineConfig1 &&
             (subobject.flags & AllowOpacityMicromaps);
    });
  }

  /// Whether one more level of rays is allowed. If so, the caller counts it off again.
  bool nestRay(const Call &call) {
    if (rayDepth == MaxRayDepth)
      call.trap("rays nest too deeply");
    return rayDepth < MaxRayDepth && ++rayDepth;
  }

  /// The first half of TraceRay: it runs intersection and any-hit shaders.
  HitObject traverse(Call &call) {
    if (!nestRay(call))
      return {};
    Trace trace{call.pointee(14), call.u32(3) & 0xf, call.u32(4) & 0xf};
    Traversal &traversal = trace.traversal;
    traversal.allowsMicromaps = allowsMicromaps();
    startRay(call, 0, 6, traversal);
    while (!call.machine.trapped() && traversal.advance()) {
      const ShaderRecord &group = hitGroup(trace, *traversal.candidate);
      if (traversal.candidate->instance->holdsBoxes)
        invoke(group.intersection, ShaderKind::Intersection, group, &trace, {});
      else
        propose(trace, triangleReport(*traversal.candidate, call.argumentType(6)));
    }
    --rayDepth;
    copyBack(call, trace.payload);
    return {false, traversal, trace.accepted,
            traversal.committed ? hitGroupIndex(trace, *traversal.committed) : call.u32(5) & 0xffff};
  }

  const ShaderRecord &recordOf(const HitObject &hit) {
    return hit.record ? recordAt(hit.isHit() ? job.tables.hitGroups : job.tables.misses, *hit.record)
                      : noRecord;
  }

  /// The second half: the closest-hit or the miss shader.
  void shade(Call &call, const HitObject &hit) {
    if ((hit.isHit() && (hit.traversal.ray.flags & SkipClosestHit)) || !nestRay(call))
      return;
    Trace trace{call.pointee(call.arguments.size() - 1), 0, 0, hit.traversal, {}, hit.report};
    const ShaderRecord &record = recordOf(hit);
    if (hit.isHit())
      invoke(record.shader, ShaderKind::ClosestHit, record, &trace,
             {&trace.payload, &trace.accepted.attributes});
    else
      invoke(record.shader, ShaderKind::Miss, record, &trace, &trace.payload);
    --rayDepth;
    copyBack(call, trace.payload);
  }

  HitObject hitOfQuery(const Call &call) const {
    if (call.u32(0) >= call.lane.rayQueries.size() || !call.lane.rayQueries[call.u32(0)].committed)
      return {};
    HitObject hit{false, call.lane.rayQueries[call.u32(0)]};
    hit.traversal.candidate.reset();
    const Hit &committed = *hit.traversal.committed;
    if (!committed.instance->holdsBoxes)
      hit.report = triangleReport(committed, call.machine.program.module->floatType);
    else if (call.op == Op::HitObjectFromRayQueryWithAttrs)
      hit.report = {committed.t, call.u32(1), call.pointee(2)};
    return hit;
  }

  /// A hit object's handle is its place in `hitObjects`, plus one.
  bool operateOnHitObject(Call &call) {
    const auto give = [&](HitObject hit) {
      hitObjects.push_back(std::move(hit));
      call.results[0] = {hitObjects.size()};
      return true;
    };
    switch (call.op) {
    case Op::HitObjectTraceRay: return give(traverse(call));
    case Op::HitObjectMakeNop: return give({});
    case Op::HitObjectMakeMiss: {
      HitObject miss{.isNop = false, .record = call.u32(1) & 0xffff};
      miss.traversal.ray = rayAt(call, 2, call.u32(0), 0);
      return give(miss);
    }
    case Op::HitObjectFromRayQuery:
    case Op::HitObjectFromRayQueryWithAttrs: return give(hitOfQuery(call));
    default: break;
    }
    if (call.op != Op::MaybeReorderThread && !call.inst.callee->name.starts_with("dx.op.hitObject_"))
      return false;
    if (call.bits(0) - 1 >= hitObjects.size()) {
      call.trap("there is no such hit object");
      return true;
    }
    const HitObject &hit = hitObjects[call.bits(0) - 1];
    if (call.op == Op::HitObjectSetShaderTableIndex)
      return give(hit.withRecord(call.u32(1)));
    if (call.op == Op::HitObjectInvoke)
      shade(call, hit);
    else if (call.op == Op::HitObjectAttributes)
      copyBack(call, hit.attributes(call.pointee(1).bytes.size()));
    else if (call.op == Op::HitObjectLoadLocalRootTableConstant)
      call.results[0] = hit.record ? rootConstant(recordOf(hit), call.u32(1)) : Cell{};
    else if (call.op != Op::MaybeReorderThread)
      call.results[0] = hit.read(call);
    return true;
  }

  void callShader(Call &call) {
    Memory parameter = call.pointee(1);
    const ShaderRecord &record = recordAt(job.tables.callables, call.u32(0));
    invoke(record.shader, ShaderKind::Callable, record, nullptr, &parameter);
    copyBack(call, parameter);
  }

  static void copyBack(const Call &call, const Memory &payload) {
    if (const Cell pointer = call.arguments.back(); pointer.isDefined())
      memoryOf(call.machine, call.lane, pointer).copy(pointer.bits, payload);
  }

  void reportHit(Call &call, Trace &trace) {
    const float t = asFloat(call.bits(0));
    call.results[0] = {t >= trace.traversal.ray.tMin && t <= trace.traversal.tCurrent() &&
                       propose(trace, {t, call.u32(1), call.pointee(2)})};
    if (trace.traversal.ended())
      call.lane.block = nullptr;
  }

  bool operate(Call &call, Trace *trace) {
    switch (call.op) {
    case Op::DispatchRaysIndex: call.results[0] = {launch[call.u32(0) % 3]}; return true;
    case Op::DispatchRaysDimensions: call.results[0] = {job.groups[call.u32(0) % 3]}; return true;
    case Op::TraceRay: shade(call, traverse(call)); return true;
    case Op::CallShader: callShader(call); return true;
    default: return operateOnHitObject(call) || (trace && operateOnRay(call, *trace));
    }
  }

  bool operateOnRay(Call &call, Trace &trace) {
    Traversal &traversal = trace.traversal;
    const bool isAnyHit = call.machine.entry.kind == ShaderKind::AnyHit;
    for (auto [op, value] : Getters) {
      if (op == call.op) {
        call.results[0] = readRayValue(call, value, traversal,
                                       traversal.candidate ? traversal.candidate : traversal.committed);
        return true;
      }
    }
    switch (call.op) {
    case Op::RayTCurrent:
      call.results[0] = {floatBits(call.inst.type, isAnyHit ? trace.proposed.t : traversal.tCurrent())};
      return true;
    case Op::HitKind: call.results[0] = {(isAnyHit ? trace.proposed : trace.accepted).kind}; return true;
    case Op::ReportHit: reportHit(call, trace); return true;
    case Op::IgnoreHit: trace.isIgnored = true; break;
    case Op::AcceptHitAndEndSearch: traversal.end(); break;
    default: return false;
    }
    call.lane.block = nullptr;
    return true;
  }

  std::deque<Machine> &shaders;
  const Job &job;
  const ShaderRecord noRecord;
  std::deque<HitObject> hitObjects;
  Extent launch{};
  uint32_t rayDepth = 0, callDepth = 0;
};

} // namespace

void dispatchRays(std::deque<Machine> &shaders) { RayPipeline(shaders).dispatch(); }

} // namespace hlslc::runtime::interpreter
