#include "backends/api/check_capabilities.h"

#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc {
namespace {

/// Without padding, which is the target's own matter.
uint64_t bytesOf(const ir::Type *type) {
  if (type->leafCount == 0 || type->leafCount > UINT32_MAX)
    return type->leafCount;
  if (type->isArray())
    return llvm::SaturatingMultiply<uint64_t>(type->count, bytesOf(type->element));
  if (!type->isStruct())
    return type->leafCount * (ir::bitWidth(type->scalar) == 1 ? 4 : ir::bitWidth(type->scalar) / 8);
  uint64_t bytes = 0;
  for (const ir::StructMember &member : type->members())
    bytes = llvm::SaturatingAdd(bytes, bytesOf(member.type));
  return bytes;
}

class Checker {
public:
  Checker(const ir::Module &module, const TargetDescription &target, ir::Diagnostics &diagnostics)
      : module(module), target(target), can(target.capabilities), diagnostics(diagnostics) {}

  void run() {
    if (module.options.stage == ir::Stage::Library && !can.stages.contains(ir::Stage::Library))
      return diagnostics.error(module.entryPoints.empty() ? ir::SourceLoc() : module.entryPoints.front().loc,
                               target.fault("makes no libraries; give -T the profile of one shader"));
    if ((module.options.isForLinking || module.options.passesHandles) && !target.has(Feature::Linking))
      return diagnostics.error({}, target.fault("has no linker, and this library was made for one"));
    for (const ir::EntryPoint &entry : module.entryPoints)
      checkEntry(entry);
    checkFamily(ir::OpFamily::Node, Feature::WorkGraphs, "has no work graphs");
    checkFamily(ir::OpFamily::HitObject, Feature::HitObjects,
                "has no dx::HitObject, and cannot reorder threads");
    unsigned widest = module.mayHaveLongVectors() ? ir::MaxVectorWidth : ir::MaxShortWidth;
    if (can.scalars != Capabilities().scalars || (can.maxVectorWidth != 0 && can.maxVectorWidth < widest))
      checkTypes();
  }

private:
  bool passes(ir::SourceLoc loc, const std::string &fault) {
    if (!fault.empty())
      diagnostics.error(loc, fault);
    return fault.empty();
  }

  void checkFamily(ir::OpFamily family, Feature feature, llvm::StringRef lack) {
    if (target.has(feature) || !module.mayHave(ir::OpSet::of({family})))
      return;
    for (const ir::Function *function : module.functions)
      ir::forEachInstruction(function->body, [&](const ir::Value *instruction) {
        if (instruction->family() == family && !diagnostics.hasErrors())
          diagnostics.error(instruction->loc, target.fault(lack));
      });
  }

  void checkEntry(const ir::EntryPoint &entry) {
    if (!can.stages.contains(entry.stage) ||
        (entry.stage == ir::Stage::Node && !target.has(Feature::WorkGraphs)))
      return diagnostics.error(entry.loc,
                               target.fault("has no " + ir::enumName(entry.stage).lower() + " shaders"));
    if (ir::hasThreadGroup(entry.stage)) {
      passes(entry.loc, target.groupSizeFault(entry.stage, entry.threadGroupSize));
      checkSharedMemory(entry);
    }
    if (entry.stage == ir::Stage::Geometry)
      passes(entry.loc,
             target.countFault("geometry shader instances", entry.instances, can.maxGeometryInstances));
    if (entry.stage != ir::Stage::Mesh)
      return;
    passes(entry.loc,
           target.countFault("mesh vertices or primitives", std::max(entry.maxVertices, entry.maxPrimitives),
                             can.maxMeshOutputs));
    if (entry.outputPrimitive == ir::Primitive::Point && !target.has(Feature::MeshPoints))
      diagnostics.error(entry.loc, target.fault("cannot output points from a mesh shader"));
  }

  void checkSharedMemory(const ir::EntryPoint &entry) {
    uint32_t limit = can.group(entry.stage).maxSharedBytes;
    auto overflow = [&](auto counts) -> const ir::Global * {
      uint64_t bytes = 0;
      for (const ir::Global *global : module.globals)
        if (global->space() == ir::Space::Workgroup && counts(global) &&
            (bytes = llvm::SaturatingAdd(bytes, bytesOf(global->valueType()))) > limit)
          return global;
      return nullptr;
    };
    if (limit == 0 || !overflow([](const ir::Global *) { return true; }))
      return;
    // In a library, each entry point has only the variables that it uses.
    llvm::DenseSet<const ir::Value *> used;
    for (const ir::Function *function : ir::functionsReachedBy(entry))
      ir::forEachInstruction(function->body, [&](const ir::Value *instruction) {
        for (const ir::Value *operand : instruction->operands)
          if (operand->asGlobal())
            used.insert(operand);
      });
    if (const ir::Global *last = overflow([&](const ir::Global *global) { return used.contains(global); }))
      diagnostics.error(last->loc, target.fault(fmt::format(
                                       "allows at most {} bytes of groupshared memory, and '{}' uses more",
                                       limit, entry.name)));
  }

  void checkType(const ir::Type *type, ir::SourceLoc loc) {
    if (!seenTypes.insert(type).second)
      return;
    if (type->isScalar() && !can.scalars.contains(type->scalar))
      diagnostics.error(loc, target.fault("has no type '" + ir::describe(type) + "'"));
    if (type->isVector())
      passes(loc, target.countFault("components in a vector", type->count, can.maxVectorWidth));
    if (type->isStruct())
      for (const ir::StructMember &member : type->members())
        checkType(member.type, loc);
    else if (type->isComposite())
      checkType(type->element, loc);
  }

  /// Buffers may declare any type, so long as the code does not load it.
  void checkTypes() {
    for (ir::Function *function : module.functions)
      ir::forEachInstruction(function->body, [&](const ir::Value *instruction) {
        ir::SourceLoc loc = instruction->loc.line != 0 ? instruction->loc : function->loc;
        checkType(instruction->is(ir::Op::Var) ? instruction->type->element : instruction->type, loc);
        for (const ir::Value *operand : instruction->operands)
          checkType(operand->type, loc);
      });
    for (const ir::Global *global : module.globals)
      checkType(global->valueType(), global->loc);
  }

  const ir::Module &module;
  const TargetDescription &target;
  const Capabilities &can;
  ir::Diagnostics &diagnostics;
  llvm::DenseSet<const ir::Type *> seenTypes;
};

} // namespace

void checkCapabilities(const ir::Module &module, const TargetDescription &target,
                       ir::Diagnostics &diagnostics) {
  Checker(module, target, diagnostics).run();
}

void fitToTarget(ir::Module &module, const TargetDescription &target, const ir::PassControl &passes,
                 ir::Diagnostics &diagnostics) {
  if (!target.has(Feature::Linking))
    ir::dropLinkMarks(module);
  ir::expandBases(module, target.addressesBuffers);
  if (target.has(Feature::LongVectors) || ir::splitLongVectors(module, diagnostics, passes))
    checkCapabilities(module, target, diagnostics);
}

} // namespace hlslc
