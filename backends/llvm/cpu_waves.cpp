// Barriers, waves and quads. A thread is a coroutine: at a stop it offers one scalar to the other lanes of
// its wave, and once resumed it works out its own result from what they offered.
#include "backends/llvm/cpu.h"
#include "backends/llvm/cpu_translator.h"

namespace hlslc::native {

using ir::Op;
using ir::ScalarKind;
namespace Intrinsic = llvm::Intrinsic;

namespace {

bool isQuadOp(Op op) {
  return ir::familyOf(op) == ir::OpFamily::Derivative || ir::familyOf(op) == ir::OpFamily::Quad;
}

Op arithmeticOf(ir::WaveOp op) {
  switch (op) {
  case ir::WaveOp::Sum: return Op::Add;
  case ir::WaveOp::Product: return Op::Mul;
  case ir::WaveOp::Min: return Op::Min;
  case ir::WaveOp::Max: return Op::Max;
  case ir::WaveOp::And: return Op::And;
  case ir::WaveOp::Or: return Op::Or;
  case ir::WaveOp::Xor: return Op::Xor;
  }
  llvm_unreachable("unknown wave operation");
}

} // namespace

void CpuTranslator::findStops() {
  ir::forEachInstruction(entry.function->body, [&](const ir::Value *value) {
    // Before shader model 6.6 a quad is any four lanes, and shaders count on consecutive threads.
    needsQuadLayout |= value->effect() == ir::Effect::Derivative ||
                       (isQuadOp(value->op) && source.options.shaderModelMinor >= 6);
    if (value->effect() != ir::Effect::Wave && !isQuadOp(value->op) &&
        !(value->is(Op::Barrier) && value->imm & ir::BarrierSyncGroup))
      return;
    hasStops = true;
    const ir::Construct *owner = value->parent->owner;
    while (owner && constructsWithStops.insert(owner).second)
      owner = owner->parent->owner;
  });
}

void CpuTranslator::beginCoroutine() {
  builder.GetInsertBlock()->getParent()->setPresplitCoroutine();
  // LLVM would give the frame's location to every variable in it, and so take them out of their scopes.
  builder.SetCurrentDebugLocation({});
  llvm::Value *null = llvm::Constant::getNullValue(builder.getPtrTy());
  llvm::Value *id = builder.CreateIntrinsic(Intrinsic::coro_id, {builder.getInt32(16), null, null, null});
  llvm::Value *frame = pointer(thread, offsetof(hlslc_cpu_thread, frame));
  llvm::BasicBlock *measure = newBlock("measure"), *begin = newBlock("begin");
  builder.CreateCondBr(builder.CreateIsNull(frame), measure, begin);

  builder.SetInsertPoint(measure);
  builder.CreateStore(builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::coro_size, {}),
                      field(thread, offsetof(hlslc_cpu_thread, offer)));
  builder.CreateRetVoid();

  builder.SetInsertPoint(begin);
  llvm::Value *handle = builder.CreateIntrinsic(Intrinsic::coro_begin, {id, frame});
  // LLVM takes the handle to be the only way to the frame, and would drop the stores of one that is not kept.
  builder.CreateStore(handle, field(thread, offsetof(hlslc_cpu_thread, frame)));
  builder.SetInsertPoint(suspended = newBlock("suspended"));
  builder.CreateIntrinsic(Intrinsic::coro_end,
                          {handle, builder.getFalse(), llvm::ConstantTokenNone::get(output.getContext())});
  builder.CreateRetVoid();
  builder.SetInsertPoint(begin);
  // LLVM shows a debugger the variables of a coroutine only once it has been resumed.
  if (source.debug.keepsValues)
    suspend();
}

/// Of a debug build, which is suspended before its first statement.
llvm::Function *CpuTranslator::defineStart(llvm::Function *coroutine, llvm::Function *resume) {
  llvm::Function *start = llvm::Function::Create(
      coroutine->getFunctionType(), llvm::GlobalValue::InternalLinkage, "start." + entry.name, output);
  builder.SetInsertPoint(llvm::BasicBlock::Create(output.getContext(), "entry", start));
  builder.CreateCall(coroutine, start->getArg(0));
  llvm::BasicBlock *run = newBlock("run"), *end = newBlock("end");
  builder.CreateCondBr(builder.CreateIsNull(pointer(start->getArg(0), offsetof(hlslc_cpu_thread, frame))),
                       end, run);
  builder.SetInsertPoint(run);
  builder.CreateCall(resume, start->getArg(0));
  builder.CreateBr(end);
  builder.SetInsertPoint(end);
  builder.CreateRetVoid();
  return start;
}

llvm::Function *CpuTranslator::defineResume() {
  llvm::Function *resume =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                             llvm::GlobalValue::InternalLinkage, "resume." + entry.name, output);
  builder.SetInsertPoint(llvm::BasicBlock::Create(output.getContext(), "entry", resume));
  builder.SetCurrentDebugLocation({});
  builder.CreateIntrinsic(Intrinsic::coro_resume,
                          {pointer(resume->getArg(0), offsetof(hlslc_cpu_thread, frame))});
  builder.CreateRetVoid();
  return resume;
}

void CpuTranslator::stop(llvm::Value *offer) {
  if (offer)
    builder.CreateStore(widen(offer), field(thread, offsetof(hlslc_cpu_thread, offer)));
  builder.CreateStore(builder.getInt32(stopCount++), field(thread, offsetof(hlslc_cpu_thread, stop)));
  suspend();
}

void CpuTranslator::suspend() {
  llvm::Value *outcome = builder.CreateIntrinsic(
      Intrinsic::coro_suspend, {llvm::ConstantTokenNone::get(output.getContext()), builder.getFalse()});
  llvm::BasicBlock *resumed = newBlock("resumed");
  builder.CreateSwitch(outcome, suspended)->addCase(builder.getInt8(0), resumed);
  builder.SetInsertPoint(resumed);
}

void CpuTranslator::endIteration(const ir::Construct &loop) {
  if (constructsWithStops.contains(&loop))
    stop();
}

void CpuTranslator::emitReturn(const Scalars &result) {
  if (!hasStops) {
    builder.CreateRetVoid();
    return;
  }
  builder.CreateStore(builder.getInt32(HLSLC_CPU_FINISHED), field(thread, offsetof(hlslc_cpu_thread, stop)));
  builder.CreateBr(suspended);
}

llvm::Value *CpuTranslator::ownLane() { return word(thread, offsetof(hlslc_cpu_thread, lane)); }

llvm::Value *CpuTranslator::offered(llvm::Value *lane, ScalarKind kind) {
  llvm::Value *offers = field(group, offsetof(hlslc_cpu_group, offered));
  llvm::Value *address =
      builder.CreateGEP(builder.getInt64Ty(), offers, builder.CreateAnd(lane, waveSize - 1));
  return narrow(builder.CreateLoad(builder.getInt64Ty(), address), kind);
}

/// A loop over the lanes that stopped with this one, from the lowest.
llvm::Value *CpuTranslator::foldActiveLanes(llvm::Value *initial, LaneStep step) {
  llvm::BasicBlock *before = builder.GetInsertBlock(), *loop = newBlock("lane"), *after = newBlock("folded");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode *lane = builder.CreatePHI(builder.getInt32Ty(), 2),
                *accumulator = builder.CreatePHI(initial->getType(), 2);
  llvm::Value *flag = builder.CreatePtrAdd(field(group, offsetof(hlslc_cpu_group, is_active)), lane);
  llvm::Value *isActive = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag));
  llvm::Value *result = builder.CreateSelect(isActive, step(accumulator, lane), accumulator);
  llvm::Value *nextLane = builder.CreateAdd(lane, builder.getInt32(1));
  lane->addIncoming(builder.getInt32(0), before);
  lane->addIncoming(nextLane, loop);
  accumulator->addIncoming(initial, before);
  accumulator->addIncoming(result, loop);
  // Unrolled copies for every component of every wave op would only slow the compile.
  llvm::LLVMContext &context = output.getContext();
  llvm::MDNode *hint = llvm::MDNode::getDistinct(
      context,
      {nullptr, llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"))});
  hint->replaceOperandWith(0, hint);
  builder.CreateCondBr(builder.CreateICmpULT(nextLane, builder.getInt32(waveSize)), loop, after)
      ->setMetadata(llvm::LLVMContext::MD_loop, hint);
  builder.SetInsertPoint(after);
  return result;
}

llvm::Value *CpuTranslator::firstActiveLane() {
  return foldActiveLanes(ownLane(), [&](llvm::Value *first, llvm::Value *lane) {
    return arithmetic(Op::Min, ScalarKind::U32, {first, lane});
  });
}

/// A 128-bit mask.
llvm::Value *CpuTranslator::ballot(llvm::function_ref<llvm::Value *(llvm::Value *)> votes) {
  llvm::Type *wide = builder.getInt128Ty();
  return foldActiveLanes(llvm::Constant::getNullValue(wide), [&](llvm::Value *mask, llvm::Value *lane) {
    llvm::Value *vote = builder.CreateZExt(votes(lane), wide);
    return builder.CreateOr(mask, builder.CreateShl(vote, builder.CreateZExt(lane, wide)));
  });
}

/// Whether an active lane takes part in this lane's reduction or prefix.
llvm::Value *CpuTranslator::isCounted(const ir::Value &value, llvm::Value *lane) {
  if (value.is(Op::WaveReduce) || value.is(Op::WaveCountBits))
    return builder.getTrue();
  llvm::Value *isEarlier = builder.CreateICmpULT(lane, ownLane());
  if (value.is(Op::WavePrefix) || value.is(Op::WavePrefixCountBits))
    return isEarlier;
  Scalars mask = get(value.operand(1));
  llvm::Value *part = mask[0];
  for (uint32_t index = 1; index < waveSize / 32; ++index)
    part = builder.CreateSelect(builder.CreateICmpUGE(lane, builder.getInt32(32 * index)), mask[index], part);
  return builder.CreateAnd(
      isEarlier,
      builder.CreateTrunc(builder.CreateLShr(part, builder.CreateAnd(lane, 31)), builder.getInt1Ty()));
}

llvm::Value *CpuTranslator::reduce(const ir::Value &value, ScalarKind kind) {
  bool countsBits = value.is(Op::WaveCountBits) || value.is(Op::WavePrefixCountBits) ||
                    value.is(Op::WaveMultiPrefixCountBits);
  Op op = countsBits ? Op::Add : arithmeticOf(value.immAs<ir::WaveOp>());
  ScalarKind result = value.type->scalar;
  llvm::Value *initial = op == Op::Min || op == Op::Max ? offered(ownLane(), kind)
                         : op == Op::And ? llvm::Constant::getAllOnesValue(scalarType(result))
                                         : convert(builder.getInt32(op == Op::Mul), ScalarKind::U32, result);
  return foldActiveLanes(initial, [&](llvm::Value *sum, llvm::Value *lane) {
    llvm::Value *combined = arithmetic(op, result, {sum, convert(offered(lane, kind), kind, result)});
    return builder.CreateSelect(isCounted(value, lane), combined, sum);
  });
}

llvm::Value *CpuTranslator::quadComponent(const ir::Value &value) {
  ScalarKind kind = value.operand(0)->type->scalar;
  llvm::Value *lane = ownLane(), *corner = builder.CreateAnd(lane, ~3U);
  switch (value.op) {
  case Op::QuadReadAt:
    return offered(builder.CreateOr(corner, builder.CreateAnd(scalar(value.operand(1)), 3)), kind);
  case Op::QuadSwap: return offered(builder.CreateXor(lane, value.imm + 1), kind);
  case Op::QuadAny:
  case Op::QuadAll:
    return foldActiveLanes(offered(lane, kind), [&](llvm::Value *vote, llvm::Value *other) {
      llvm::Value *combined =
          arithmetic(value.is(Op::QuadAny) ? Op::Or : Op::And, kind, {vote, offered(other, kind)});
      return builder.CreateSelect(builder.CreateICmpEQ(builder.CreateAnd(other, ~3U), corner), combined,
                                  vote);
    });
  default: {
    uint32_t step = value.is(Op::Ddx) ? 1 : 2;
    llvm::Value *from = value.immAs<ir::DerivativePrecision>() == ir::DerivativePrecision::Fine
                            ? builder.CreateAnd(lane, ~step)
                            : corner;
    return arithmetic(Op::Sub, kind, {offered(builder.CreateOr(from, step), kind), offered(from, kind)});
  }
  }
}

/// The result for one component, which every active lane has just offered.
llvm::Value *CpuTranslator::waveComponent(const ir::Value &value, llvm::Value *own) {
  ScalarKind kind = value.operand(0)->type->scalar;
  auto votes = [&](llvm::Value *lane) { return offered(lane, kind); };
  auto differs = [&](llvm::Value *lane) {
    return builder.CreateICmpNE(widen(offered(lane, kind)), widen(own));
  };
  switch (value.op) {
  case Op::WaveAny: return builder.CreateIsNotNull(ballot(votes));
  case Op::WaveAll:
    return builder.CreateIsNull(ballot([&](llvm::Value *lane) { return builder.CreateNot(votes(lane)); }));
  case Op::WaveAllEqual:
    return builder.CreateIsNull(ballot(
        [&](llvm::Value *lane) { return arithmetic(Op::NotEqual, kind, {offered(lane, kind), own}); }));
  case Op::WaveBallot: return ballot(votes);
  case Op::WaveMatch: return ballot([&](llvm::Value *lane) { return builder.CreateNot(differs(lane)); });
  case Op::WaveReadFirst: return offered(firstActiveLane(), kind);
  case Op::WaveReadAt: return offered(scalar(value.operand(1)), kind);
  default: return isQuadOp(value.op) ? quadComponent(value) : reduce(value, kind);
  }
}

Scalars CpuTranslator::emitWaveOp(const ir::Value &value) {
  if (value.is(Op::WaveIsFirstLane)) {
    stop();
    llvm::Value *first = firstActiveLane();
    return {builder.CreateICmpEQ(first, ownLane())};
  }
  Scalars result;
  for (llvm::Value *own : get(value.operand(0))) {
    stop(own);
    result.push_back(waveComponent(value, own));
  }
  if (!value.is(Op::WaveBallot) && !value.is(Op::WaveMatch))
    return result;
  llvm::Value *mask = builder.CreateAnd(result);
  result.clear();
  for (unsigned shift = 0; shift < 128; shift += 32)
    result.push_back(builder.CreateTrunc(builder.CreateLShr(mask, shift), builder.getInt32Ty()));
  return result;
}

} // namespace hlslc::native
