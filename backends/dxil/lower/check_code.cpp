#include "backends/dxil/interface/resources.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"

#include <llvm/ADT/SmallPtrSet.h>

#include <cmath>

namespace hlslc::dxil {

using ir::Stage;

namespace {

/// The letter of operations.def for an overload.
char overloadLetter(ir::ScalarKind kind) {
  unsigned bits = dxilBits(kind);
  if (ir::isFloat(kind))
    return bits == 16 ? 'h' : bits == 32 ? 'f' : 'd';
  return bits == 1 ? '1' : bits == 16 ? 'w' : bits == 32 ? 'i' : 'l';
}

bool isComparison(Op op) {
  return llvm::is_contained({Op::SampleCmp, Op::SampleCmpLevelZero, Op::SampleCmpLevel, Op::SampleCmpGrad,
                             Op::SampleCmpBias, Op::TextureGatherCmp},
                            op);
}

class CodeChecker {
public:
  using Globals = llvm::SmallPtrSet<const ir::Global *, 16>;

  CodeChecker(const Translation &translation, const Routine &routine, Globals &checked)
      : translation(translation), routine(routine), checked(checked) {}

  void run() {
    ir::forEachInstruction(routine.function.body, [&](ir::Value *visited) {
      instruction = visited;
      check();
    });
  }

private:
  void error(const llvm::Twine &message) const { translation.error(instruction->loc, message); }
  void require(unsigned minor, const llvm::Twine &feature) const {
    translation.requireShaderModel(minor, instruction->loc, feature);
  }

  void check() {
    for (const ir::Value *operand : instruction->operands)
      if (const ir::Global *global = operand->asGlobal())
        checkGlobal(*global);
    // Any library may hold the scalars of a matrix as one vector, but not compute with that.
    if (instruction->type->hasLongVectors &&
        (!translation.isLibrary() || ir::ComputingOps.contains(instruction->op)))
      require(9, "a vector of more than four components");
    if (instruction->is(ir::Op::Target))
      checkOperation(instruction->immAs<Op>(), overloadOf(instruction));
    else if (std::optional<Op> op = mathOperation(instruction))
      checkOperation(*op, instruction->operand(0)->type->scalar);
    else if (instruction->is(ir::Op::IgnoreHit))
      checkOperation(Op::IgnoreHit, ir::ScalarKind::U32);
    else if (instruction->is(ir::Op::AcceptHitAndEndSearch))
      checkOperation(Op::AcceptHitAndEndSearch, ir::ScalarKind::U32);
    else if (instruction->is(ir::Op::HeapHandle))
      checkHeapHandle();
    else if (instruction->family() == ir::OpFamily::Atomic)
      checkSharedAtomic();
  }

  void checkHeapHandle() const {
    require(6, "indexing a descriptor heap");
    checkResource(translation, *instruction->type->resource, instruction->loc);
    if (instruction->has(ir::FlagReorderCoherent))
      require(9, "reordercoherent");
  }

  void checkGlobal(const ir::Global &global) {
    if (global.space() == ir::Space::Workgroup && routine.shader && !ir::hasThreadGroup(routine.stage()) &&
        checked.insert(&global).second)
      error("only compute, mesh and amplification shaders have groupshared memory");
    if (global.space() != ir::Space::Resource || !checked.insert(&global).second)
      return;
    checkResource(translation, global.attributes(), global.loc);
    if (global.resource.reorderCoherent)
      translation.requireShaderModel(9, global.loc, "reordercoherent, which '" + global.name + "' has,");
    if (global.resource.hasCounter && (global.resource.coherent || global.resource.reorderCoherent))
      translation.error(global.loc, llvm::Twine("Direct3D has no coherent counters; drop ") +
                                        (global.resource.coherent ? "globallycoherent" : "reordercoherent") +
                                        ", or count with an atomic");
  }

  void checkSharedAtomic() const {
    if (!llvm::is_contained({ir::Space::Workgroup, ir::Space::Record}, instruction->operand(0)->type->space))
      error("an atomic operation needs groupshared memory or a writable resource");
    if (dxilBits(instruction->type->scalar) == 64)
      require(6, "a 64-bit atomic operation");
    if (dxilBits(instruction->type->scalar) < 32)
      error("an atomic operation needs a 32-bit or 64-bit value");
    if (instruction->is(ir::Op::Atomic) && instruction->type->isFloat() &&
        instruction->immAs<ir::AtomicOp>() != ir::AtomicOp::Exchange)
      error("DXIL has no atomic arithmetic on floats");
  }

  void checkOperation(Op op, ir::ScalarKind kind) {
    const OpInfo &info = opInfo(op);
    llvm::StringRef name = info.name, overloads = info.overloads;
    require(info.minorShaderModel, "'" + name + "'");
    if (routine.shader && !(info.stages >> unsigned(routine.stage()) & 1))
      error("'" + name + "' is not available in a " + ir::enumName(routine.stage()).lower() + " shader");
    else if (!routine.shader && !(info.stages >> unsigned(Stage::Library) & 1) &&
             !translation.module.options.isForLinking)
      error("'" + name + "' is not available in a function that is not inlined into a shader");
    if (overloads != "v" && overloads != "u" && !overloads.contains(overloadLetter(kind)))
      error("DXIL has no '" + name + "' for " + ir::describe(translation.module.scalarType(kind)));
    if (info.traits & GradientOp)
      checkDerivative(name);
    checkOperands(op, kind);
  }

  void checkOperands(Op op, ir::ScalarKind kind) {
    switch (op) {
    case Op::SampleBias:
    case Op::SampleCmpBias:
    case Op::Sample:
    case Op::SampleLevel:
    case Op::SampleGrad:
    case Op::SampleCmp:
    case Op::SampleCmpLevelZero:
    case Op::SampleCmpLevel:
    case Op::SampleCmpGrad: return checkSampling(op, kind);
    case Op::TextureGather:
    case Op::TextureGatherCmp: return checkSampler(op);
    case Op::TextureLoad: return checkOffsets(instruction->operands.take_back(3));
    case Op::CalculateLOD:
      if (instruction->operand(1)->type->resource->comparison)
        require(8, "a level of detail from a comparison sampler");
      return;
    case Op::AtomicBinOp:
    case Op::AtomicCompareExchange:
      if (ir::bitWidth(kind) == 64)
        require(6, "a 64-bit atomic operation");
      return;
    case Op::BarrierByMemoryType:
      return checkBarrier(instruction->operand(0)->bits, instruction->operand(1)->bits);
    case Op::BarrierByMemoryHandle: return checkBarrier(BarrierOf::Uav, instruction->operand(1)->bits);
    case Op::BufferUpdateCounter: return checkCounter();
    case Op::CBufferLoadLegacy: return checkRow();
    case Op::DomainLocation:
      if (routine.shader && routine.shader->domain == ir::TessDomain::Quad &&
          instruction->operand(0)->bits > 1)
        error("SV_DomainLocation has two components in the quad domain");
      return;
    case Op::Log:
    case Op::Asin:
    case Op::Acos:
    case Op::DerivCoarseX:
    case Op::DerivCoarseY:
    case Op::DerivFineX:
    case Op::DerivFineY:
      if (instruction->operand(0)->is(ir::Op::Constant) && std::isinf(instruction->operand(0)->floatValue()))
        error("'" + llvm::StringRef(opInfo(op).name) + "' of an infinite constant is indefinite");
      return;
    default: return;
    }
  }

  /// The front end knows neither the stage that an export runs in, nor the model of a link.
  void checkBarrier(uint64_t memory, uint64_t semantics) const {
    if (semantics & BarrierOf::ReorderScope)
      require(9, "REORDER_SCOPE");
    if (!routine.shader)
      return;
    auto lacks = [&](const char *what) { error("the shader '" + routine.shader->name + "' is not " + what); };
    if ((semantics & BarrierOf::ReorderScope) && routine.stage() != Stage::RayGeneration)
      lacks("a ray generation shader, so it has no REORDER_SCOPE");
    else if ((memory & (BarrierOf::NodeInput | BarrierOf::NodeOutput)) && routine.stage() != Stage::Node)
      lacks("a node, so it has no NODE_INPUT_MEMORY or NODE_OUTPUT_MEMORY");
    else if (((semantics & BarrierOf::GroupScope) || (memory & BarrierOf::GroupShared)) &&
             !routine.shader->hasVisibleGroup())
      lacks("run in thread groups, so it has no GROUP_SCOPE or GROUP_SHARED_MEMORY");
  }

  /// Compute-like stages form quads from their threads.
  void checkDerivative(llvm::StringRef name) const {
    if (!ir::hasThreadGroup(routine.stage()))
      return;
    require(6, "'" + name + "' outside a pixel shader");
    auto [x, y, z] = routine.shader->threadGroupSize;
    if (y == 1 && z == 1 ? x % 4 != 0 : x % 2 != 0 || y % 2 != 0)
      error("derivatives need numthreads(4n, 1, 1), or an even size in both x and y");
  }

  void checkSampler(Op op) const {
    const ir::Value *sampler = instruction->operand(1);
    if (!sampler->isNone() && sampler->type->resource->comparison != isComparison(op))
      error(isComparison(op) ? "this operation needs a SamplerComparisonState"
                             : "this operation needs a SamplerState");
  }

  void checkSampling(Op op, ir::ScalarKind kind) const {
    checkSampler(op);
    checkOffsets(instruction->operands.slice(6, 3));
    const ir::Type *texel = instruction->operand(0)->type->resource->contained;
    if (ir::bitWidth(texel->scalar) == 64 || (isComparison(op) && !texel->isFloat()))
      error("a texture of " + ir::describe(texel) + " cannot be sampled this way");
    else if (!ir::isFloat(kind))
      require(7, "sampling a texture of integers");
  }

  void checkOffsets(llvm::ArrayRef<ir::Value *> offsets) const {
    for (const ir::Value *offset : offsets) {
      if (offset->isNone() || offset->is(ir::Op::Undef))
        continue;
      if (!offset->isConstant())
        return require(7, "a texel offset that is not a constant");
      if (auto texels = int32_t(offset->bits); (texels < -8 || texels > 7) && !translation.hasShaderModel(7))
        return error("this texel offset is " + llvm::Twine(texels) +
                     ", outside the range -8 to 7; add it to the coordinates instead");
    }
  }

  void checkCounter() {
    const ir::Global *buffer = ir::resourceOf(instruction->operand(0));
    const ir::Value *step = instruction->operand(1);
    if (buffer && !translation.isLibrary() && counterSteps.try_emplace(buffer, step).first->second != step)
      error("the counter of '" + buffer->name +
            "' already moves the other way in this shader; Direct3D allows one direction, so use two passes");
  }

  void checkRow() const {
    const ir::Value *row = instruction->operand(1);
    if (row->isConstant() && row->bits * 16 >= instruction->operand(0)->type->resource->layout->size)
      error("this reads past the end of the constant buffer");
  }

  const Translation &translation;
  const Routine &routine;
  /// Those that need no second report.
  Globals &checked;
  ir::Value *instruction = nullptr;
  llvm::DenseMap<const ir::Global *, const ir::Value *> counterSteps;
};

} // namespace

void checkCode(const Translation &translation) {
  CodeChecker::Globals checked;
  for (const Routine &routine : translation.routines())
    CodeChecker(translation, routine, checked).run();
}

} // namespace hlslc::dxil
