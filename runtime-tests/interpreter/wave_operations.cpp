// The operations that look across a wave or a quad.
#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

enum class Reduction : uint8_t { Sum, Product, Min, Max, And, Or, Xor };

/// The lanes that take part, as bits.
uint32_t participants(const WaveCalls &wave) {
  uint32_t mask = 0;
  for (const Call *call : wave)
    if (call && !call->lane.isHelper)
      mask |= 1u << call->laneIndex;
  return mask;
}

uint64_t combine(Reduction kind, const Type *type, bool isSigned, uint64_t a, uint64_t b) {
  if (type->isFloat()) {
    const double x = floatValue(type, a), y = floatValue(type, b);
    const double results[] = {x + y, x * y, std::fmin(x, y), std::fmax(x, y)};
    return floatBits(type, results[static_cast<unsigned>(kind)]);
  }
  const uint64_t least = atomicResult(isSigned ? RmwOp::Min : RmwOp::UMin, type, a, b);
  const uint64_t results[] = {a + b, a * b, least, least == a ? b : a, a & b, a | b, a ^ b};
  return results[static_cast<unsigned>(kind)] & maskOf(type);
}

Cell reduce(const Call &call, const WaveCalls &wave, uint32_t lanes, Reduction kind, bool isSigned = false) {
  const Type *type = call.resultType();
  if (lanes == 0 && kind == Reduction::Product)
    return {type->isFloat() ? floatBits(type, 1) : 1};
  if (lanes == 0)
    return {kind == Reduction::And ? maskOf(type) : 0};
  std::optional<uint64_t> total;
  for (; lanes; lanes &= lanes - 1) {
    const Cell next = wave[std::countr_zero(lanes)]->arguments[0];
    if (!next.isDefined())
      return UndefinedCell;
    total = total ? combine(kind, type, isSigned, *total, next.bits) : next.bits;
  }
  return {*total};
}

/// The lanes among `lanes` whose first argument has these bits.
uint32_t lanesWith(const WaveCalls &wave, uint32_t lanes, uint64_t bits) {
  for (uint32_t index = 0; index < LanesPerWave; ++index)
    if ((lanes >> index & 1) && wave[index]->bits(0) != bits)
      lanes &= ~(1u << index);
  return lanes;
}

Cell readLane(const WaveCalls &wave, uint64_t index) {
  return index < LanesPerWave && wave[index] ? wave[index]->arguments[0] : UndefinedCell;
}

std::optional<Cell> acrossWave(const Call &call, const WaveCalls &wave) {
  const uint32_t all = participants(wave), earlier = all & ((1u << call.laneIndex) - 1);
  const auto countTrue = [&](uint32_t lanes) {
    return Cell{static_cast<uint64_t>(std::popcount(lanesWith(wave, lanes, 1)))};
  };
  switch (call.op) {
  case Op::WaveGetLaneIndex: return Cell{call.laneIndex};
  case Op::WaveGetLaneCount: return Cell{LanesPerWave};
  case Op::WaveIsFirstLane: return Cell{earlier == 0};
  case Op::WaveAnyTrue: return Cell{lanesWith(wave, all, 1) != 0};
  case Op::WaveAllTrue: return Cell{lanesWith(wave, all, 1) == all};
  case Op::WaveActiveAllEqual: return Cell{lanesWith(wave, all, call.bits(0)) == all};
  case Op::WaveActiveBallot: return Cell{lanesWith(wave, all, 1)};
  case Op::WaveMatch: return Cell{lanesWith(wave, all, call.bits(0))};
  case Op::WaveReadLaneAt: return readLane(wave, call.bits(1));
  case Op::WaveReadLaneFirst: return readLane(wave, std::countr_zero(all));
  case Op::WaveAllBitCount: return countTrue(all);
  case Op::WavePrefixBitCount: return countTrue(earlier);
  case Op::WaveMultiPrefixBitCount: return countTrue(earlier & call.u32(1));
  case Op::WaveActiveOp:
    return reduce(call, wave, all, static_cast<Reduction>(call.u32(1)), call.u32(2) == 0);
  case Op::WavePrefixOp: return reduce(call, wave, earlier, static_cast<Reduction>(call.u32(1)));
  case Op::WaveActiveBit: {
    constexpr Reduction Kinds[] = {Reduction::And, Reduction::Or, Reduction::Xor};
    return reduce(call, wave, all, Kinds[call.u32(1)]);
  }
  case Op::WaveMultiPrefixOp: {
    constexpr Reduction Kinds[] = {Reduction::Sum, Reduction::And, Reduction::Or, Reduction::Xor,
                                   Reduction::Product};
    return reduce(call, wave, earlier & call.u32(1), Kinds[call.u32(5)]);
  }
  default: return std::nullopt;
  }
}

std::optional<Cell> acrossQuad(const Call &call, const WaveCalls &wave) {
  const uint32_t first = call.laneIndex & ~3u;
  if (call.op == Op::QuadReadLaneAt)
    return readLane(wave, first + call.u32(1) % 4);
  if (call.op == Op::QuadOp)
    return readLane(wave, call.laneIndex ^ (call.u32(1) + 1));
  if (call.op == Op::QuadVote) {
    const auto quad = llvm::ArrayRef(wave).slice(first, 4);
    if (llvm::is_contained(quad, nullptr))
      return UndefinedCell;
    return reduce(call, wave, 0xfu << first, call.u32(1) ? Reduction::And : Reduction::Or);
  }
  if (call.op < Op::DerivCoarseX || call.op > Op::DerivFineY)
    return std::nullopt;
  const unsigned axis = call.op == Op::DerivCoarseY || call.op == Op::DerivFineY;
  const std::optional<double> change = derivative(call, wave, 0, axis, call.op >= Op::DerivFineX);
  return change ? Cell{floatBits(call.resultType(), *change)} : UndefinedCell;
}

/// Drivers may take the first lane's index for all, unless the handle says that they differ.
void checkUniformIndex(const Call &call, const WaveCalls &wave) {
  const size_t flag = call.arguments.size() - 1, index = call.op == Op::CreateHandleFromHeap ? 0 : flag - 1;
  for (const Call *other : wave)
    if (other && !call.bits(flag) && other->bits(index) != call.bits(index))
      call.trap("the index differs between lanes, but is not marked as non-uniform");
}

} // namespace

std::optional<double> derivative(const Call &call, const WaveCalls &wave, unsigned index, unsigned axis,
                                 bool fine) {
  const uint32_t step = 1 << axis, near = call.laneIndex & (fine ? ~step : ~3u);
  const Call *from = wave[near], *to = wave[near + step];
  if (!from || !to || !from->arguments[index].isDefined() || !to->arguments[index].isDefined())
    return std::nullopt;
  return to->real(index) - from->real(index);
}

bool runWaveOperation(Call &call, const WaveCalls &wave) {
  if (call.op == Op::CreateHandle || call.op == Op::CreateHandleFromBinding ||
      call.op == Op::CreateHandleFromHeap)
    checkUniformIndex(call, wave);
  std::optional<Cell> result = acrossWave(call, wave);
  if (!result && !(result = acrossQuad(call, wave)))
    return false;
  // A mask is four words, and a wave fits in the first.
  llvm::fill(call.results, Cell{});
  call.results[0] = *result;
  return true;
}

} // namespace hlslc::runtime::interpreter
