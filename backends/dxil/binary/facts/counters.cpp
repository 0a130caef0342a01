#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::dxil {

namespace {

enum Counter : uint8_t {
  LocalBytes,
  LocalAccesses,
  StaticBytes,
  StaticAccesses,
  SharedBytes,
  SharedAccesses,
  Atomics,
  Barriers,
  Branches,
  Floats,
  Cuts,
  Emits,
  Instructions,
  Ints,
  SignatureLoads,
  SignatureStores,
  BiasedSamples,
  Comparisons,
  GradientSamples,
  Loads,
  Samples,
  Stores,
  Uints,
  Uncounted
};

constexpr char CounterNames[][20] = {"array_local_bytes",
                                     "array_local_ldst",
                                     "array_static_bytes",
                                     "array_static_ldst",
                                     "array_tgsm_bytes",
                                     "array_tgsm_ldst",
                                     "atomic",
                                     "barrier",
                                     "branches",
                                     "floats",
                                     "gs_cut",
                                     "gs_emit",
                                     "insts",
                                     "ints",
                                     "sig_ld",
                                     "sig_st",
                                     "tex_bias",
                                     "tex_cmp",
                                     "tex_grad",
                                     "tex_load",
                                     "tex_norm",
                                     "tex_store",
                                     "uints"};

struct Range {
  Op first, last;
  Counter counter;
};

constexpr Range OperationRanges[] = {{Op::FAbs, Op::Roundz, Floats},
                                     {Op::FMax, Op::FMin, Floats},
                                     {Op::Fma, Op::Fma, Floats},
                                     {Op::Dot2, Op::Dot4, Floats},
                                     {Op::Dot2AddHalf, Op::Dot2AddHalf, Floats},
                                     {Op::IMax, Op::IMin, Ints},
                                     {Op::IMul, Op::IMul, Ints},
                                     {Op::IMad, Op::IMad, Ints},
                                     {Op::Ibfe, Op::Ibfe, Ints},
                                     {Op::Dot4AddI8Packed, Op::Dot4AddI8Packed, Ints},
                                     {Op::Bfrev, Op::FirstbitSHi, Uints},
                                     {Op::UMax, Op::UMin, Uints},
                                     {Op::UMul, Op::USubb, Uints},
                                     {Op::UMad, Op::Msad, Uints},
                                     {Op::Ubfe, Op::Bfi, Uints},
                                     {Op::Dot4AddU8Packed, Op::Dot4AddU8Packed, Uints}};

Counter counterOf(Op op) {
  using enum Op;
  switch (op) {
  case BufferUpdateCounter:
  case AtomicBinOp:
  case AtomicCompareExchange: return Atomics;
  case Barrier:
  case BarrierByMemoryType:
  case BarrierByMemoryHandle: return Barriers;
  case CutStream: return Cuts;
  case EmitStream:
  case EmitThenCutStream: return Emits;
  case LoadInput:
  case LoadOutputControlPoint:
  case LoadPatchConstant: return SignatureLoads;
  case StoreOutput:
  case StorePatchConstant:
  case StoreVertexOutput:
  case StorePrimitiveOutput: return SignatureStores;
  case SampleBias: return BiasedSamples;
  case SampleCmp:
  case SampleCmpLevelZero:
  case SampleCmpLevel:
  case SampleCmpGrad:
  case SampleCmpBias:
  case TextureGatherCmp: return Comparisons;
  case SampleGrad: return GradientSamples;
  case TextureLoad:
  case BufferLoad:
  case RawBufferVectorLoad:
  case RawBufferLoad: return Loads;
  case Sample:
  case SampleLevel:
  case TextureGather:
  case TextureGatherRaw: return Samples;
  case TextureStore:
  case TextureStoreSample:
  case BufferStore:
  case RawBufferVectorStore:
  case RawBufferStore: return Stores;
  default: break;
  }
  for (const Range &range : OperationRanges)
    if (op >= range.first && op <= range.last)
      return range.counter;
  return opInfo(op).traits & FeedbackOp ? Stores : Uncounted;
}

/// The counter of an array's bytes. That of its loads and stores is the next.
Counter counterOfArray(const Value *root) {
  if (!root->type->isPointer() || root->type->element->kind != TypeKind::Array)
    return Uncounted;
  if (root->type->addressSpace == GroupSharedSpace)
    return SharedBytes;
  if (const auto *global = root->as<GlobalVariable>())
    return global->isConstantData || global->linkage != Linkage::Internal ? Uncounted : StaticBytes;
  return root->as<Instruction>() ? LocalBytes : Uncounted;
}

Counter counterOf(const Instruction &instruction) {
  using enum Opcode;
  switch (instruction.opcode) {
  case Add:
  case Sub:
  case Mul:
  case SDiv:
  case SRem:
  case AShr:
  case Trunc:
  case SExt:
  case ICmp: return Ints;
  case UDiv:
  case URem:
  case Shl:
  case LShr:
  case And:
  case Or:
  case Xor:
  case ZExt: return Uints;
  case FAdd:
  case FSub:
  case FMul:
  case FDiv:
  case FRem:
  case FPToUI:
  case FPToSI:
  case UIToFP:
  case SIToFP:
  case FPTrunc:
  case FPExt:
  case FCmp: return Floats;
  case AtomicRmw:
  case CmpXchg: return Atomics;
  case Br: return instruction.operands.empty() ? Uncounted : Branches;
  case Load:
  case Store: {
    Counter bytes = counterOfArray(rootOfPointer(instruction.operands.back()));
    return bytes == Uncounted ? Uncounted : Counter(bytes + 1);
  }
  default: {
    std::optional<Op> op = operationOf(instruction);
    return op && findOpInfo(uint32_t(*op)) ? counterOf(*op) : Uncounted;
  }
  }
}

} // namespace

Metadata *instructionCounters(Module &module) {
  uint32_t counts[Uncounted + 1] = {};
  auto countBytes = [&](const Value *variable) {
    counts[counterOfArray(variable)] += allocationSize(variable->type->element, module.native16Bit);
  };
  for (const GlobalVariable *global : module.globals)
    countBytes(global);
  for (const Function *function : module.functions)
    for (const Block *block : function->blocks)
      for (const Instruction *instruction : block->instructions) {
        ++counts[Instructions];
        ++counts[counterOf(*instruction)];
        if (instruction->opcode == Opcode::Alloca)
          countBytes(instruction);
      }
  llvm::SmallVector<Metadata *, 32> items;
  for (size_t counter = 0; counter < Uncounted; ++counter)
    if (counts[counter])
      items.append({module.string(CounterNames[counter]), module.metadata(module.int32(counts[counter]))});
  return module.node(items);
}

} // namespace hlslc::dxil
