#include "backends/dxil/lower/check_code.h"

#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/target.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>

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
  CodeChecker(const Context &context, Symbols &symbols, const Unit &unit)
      : context(context), symbols(symbols), unit(unit) {}

  void run() {
    ir::forEachInstruction(unit.function.body, [&](ir::Value *visited) {
      instruction = visited;
      check();
    });
    if (unit.stage() == Stage::Mesh)
      followOnce(unit.function.body, Op::SetMeshOutputCounts, false);
    if (unit.stage() == Stage::Amplification)
      followOnce(unit.function.body, Op::DispatchMesh, false);
  }

private:
  void error(const llvm::Twine &message) const { context.error(instruction->loc, message); }
  void require(unsigned minor, const llvm::Twine &feature) const {
    context.requireShaderModel(minor, instruction->loc, feature);
  }

  void check() {
    for (const ir::Value *operand : instruction->operands)
      if (const ir::Global *global = operand->asGlobal())
        checkGlobal(*global);
    if (instruction->is(ir::Op::Target))
      checkOperation(instruction->immAs<Op>(), overloadOf(instruction));
    else if (std::optional<Op> op = mathOperation(instruction))
      checkOperation(*op, instruction->operand(0)->type->scalar);
    else if (instruction->is(ir::Op::IgnoreHit))
      checkOperation(Op::IgnoreHit, ir::ScalarKind::U32);
    else if (instruction->is(ir::Op::AcceptHitAndEndSearch))
      checkOperation(Op::AcceptHitAndEndSearch, ir::ScalarKind::U32);
    else if (instruction->is(ir::Op::HeapHandle))
      require(6, "indexing a descriptor heap");
    else if (instruction->is(ir::Op::Atomic) || instruction->is(ir::Op::AtomicCompareExchange))
      checkSharedAtomic();
  }

  void checkGlobal(const ir::Global &global) {
    if (global.space() == ir::Space::SpecConstant || global.spirvStorageClass)
      error("'" + global.name + "' exists only in SPIR-V");
    if (global.space() != ir::Space::Workgroup || !unit.entry || !groupShared.insert(&global).second)
      return;
    if (!ir::hasThreadGroup(unit.stage()))
      return error("only compute, mesh and amplification shaders have groupshared memory");
    // The scalars are known to fit, but DXIL also counts the padding of structs.
    uint64_t limit = target().description().capabilities.group(unit.stage()).maxSharedBytes;
    bool wasWithin = groupSharedBytes <= limit;
    groupSharedBytes += symbols.sizeOf(global.valueType());
    if (wasWithin && groupSharedBytes > limit)
      context.error(global.loc, "'" + unit.entry->name + "' uses more than the " + llvm::Twine(limit) +
                                    " bytes of groupshared memory that it may have");
  }

  void checkSharedAtomic() const {
    if (instruction->operand(0)->type->space != ir::Space::Workgroup)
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
    if (unit.entry && !(info.stages >> unsigned(unit.stage()) & 1))
      error("'" + name + "' is not available in a " + ir::enumName(unit.stage()).lower() + " shader");
    else if (!unit.entry && !(info.stages >> unsigned(Stage::Library) & 1))
      error("'" + name + "' is not available in a function that is not inlined into a shader");
    if (overloads != "v" && overloads != "u" && !overloads.contains(overloadLetter(kind)))
      error("DXIL has no '" + name + "' for " + ir::describe(context.module.scalarType(kind)));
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
    case Op::BufferUpdateCounter: return checkCounter();
    case Op::CBufferLoadLegacy: return checkRow();
    case Op::DomainLocation:
      if (unit.entry && unit.entry->domain == ir::TessDomain::Quad && instruction->operand(0)->bits > 1)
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

  /// Compute-like stages form quads from their threads.
  void checkDerivative(llvm::StringRef name) const {
    if (!ir::hasThreadGroup(unit.stage()))
      return;
    require(6, "'" + name + "' outside a pixel shader");
    auto [x, y, z] = unit.entry->threadGroupSize;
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
      if (auto texels = int32_t(offset->bits); (texels < -8 || texels > 7) && !context.hasShaderModel(7))
        return error("a texel offset must be between -8 and 7");
    }
  }

  void checkCounter() {
    const ir::Global *buffer = ir::resourceOf(instruction->operand(0));
    const ir::Value *step = instruction->operand(1);
    if (buffer && !context.isLibrary() && counterSteps.try_emplace(buffer, step).first->second != step)
      error("a shader may increment or decrement the counter of '" + buffer->name + "', but not both");
  }

  void checkRow() const {
    const ir::Value *row = instruction->operand(1);
    if (row->isConstant() && row->bits * 16 >= instruction->operand(0)->type->resource->layout->size)
      error("this reads past the end of the constant buffer");
  }

  /// Follows every path through a region, for the operation that a mesh or amplification shader has once.
  /// `hasRun` says that it has on every path so far.
  void followOnce(const ir::Region &region, Op once, bool hasRun) {
    for (ir::Value *visited : region) {
      instruction = visited;
      if (earlyOutput && ir::isControl(visited->effect()))
        context.error(std::exchange(earlyOutput, nullptr)->loc,
                      "SetMeshOutputCounts must come before this output on every path");
      if (const ir::Construct *construct = visited->asConstruct()) {
        for (const ir::Region *inner : construct->regions)
          followOnce(*inner, once, hasRun);
        hasRun = hasRun || !leftBeforeOnce.contains(construct);
      } else if (isCallOf(visited, once)) {
        if (std::exchange(hasSeenOnce, true))
          error("a shader may call '" + llvm::StringRef(opInfo(once).name) + "' in one place only");
        hasRun = true;
        earlyOutput = nullptr;
      } else if (!hasRun) {
        checkBeforeOnce(once);
      }
    }
  }

  void checkBeforeOnce(Op once) {
    if (instruction->is(ir::Op::Exit) || instruction->is(ir::Op::NextIf))
      leftBeforeOnce.insert(instruction->target);
    else if (instruction->is(ir::Op::Return) && once == Op::DispatchMesh)
      context.error(unit.entry->loc, "an amplification shader must call DispatchMesh on every path");
    else if (isCallOf(instruction, Op::StoreVertexOutput) ||
             isCallOf(instruction, Op::StorePrimitiveOutput) || isCallOf(instruction, Op::EmitIndices))
      earlyOutput = earlyOutput ? earlyOutput : instruction;
  }

  const Context &context;
  Symbols &symbols;
  const Unit &unit;
  ir::Value *instruction = nullptr;
  llvm::DenseSet<const ir::Global *> groupShared;
  uint64_t groupSharedBytes = 0;
  llvm::DenseMap<const ir::Global *, const ir::Value *> counterSteps;
  llvm::DenseSet<const ir::Construct *> leftBeforeOnce;
  bool hasSeenOnce = false;
  /// A mesh output before the counts. The validator allows it if they follow in the same basic block.
  const ir::Value *earlyOutput = nullptr;
};

} // namespace

void checkCode(const Context &context, Symbols &symbols, const Unit &unit) {
  CodeChecker(context, symbols, unit).run();
}

} // namespace hlslc::dxil
