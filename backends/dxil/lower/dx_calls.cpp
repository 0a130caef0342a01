#include "backends/dxil/lower/dx_calls.h"

#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/Support/ErrorHandling.h>

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

const ir::Type *resultType(ir::Module &module, const OpInfo &info, ScalarKind kind, unsigned width) {
  const ir::Type *overload = module.vectorType(kind, width);
  switch (info.signature[0]) {
  case 'v': return module.voidType();
  case 'o': return overload;
  case 'e': return module.scalarType(kind);
  case '1': return module.vectorType(ScalarKind::Bool, width);
  case 'i': return module.vectorType(ScalarKind::U32, width);
  case 'f': return module.floatType();
  case 'O': return module.hitObjectType();
  case 'R':
  case 'V': return module.arrayType(overload, 4);
  case 'C': return module.arrayType(overload, 128 / ir::bitWidth(kind));
  case 'D':
  case 'F': return module.arrayType(module.uintType(), 4);
  case 'S': return module.arrayType(module.uintType(), 2);
  case 'P': return module.arrayType(module.floatType(), 2);
  default: llvm_unreachable("the caller must give this operation's type");
  }
}

ir::Effect effectOf(const OpInfo &info) {
  if (info.traits & WaveOp)
    return ir::Effect::Wave;
  if ((info.traits & GradientOp) && info.effect != OpEffect::Writes)
    return ir::Effect::Derivative;
  if (info.effect == OpEffect::ReadNone)
    return ir::Effect::Address;
  return info.effect == OpEffect::ReadOnly ? ir::Effect::Volatile : ir::Effect::Write;
}

} // namespace

ir::Value *emitCall(ir::Builder &builder, Op op, ScalarKind kind, llvm::ArrayRef<ir::Value *> operands,
                    std::optional<ir::Effect> effect) {
  const OpInfo &info = opInfo(op);
  assert(operands.size() + 2 == llvm::StringRef(info.signature).size());
  unsigned width = !operands.empty() && operands[0]->type->isLongVector() ? operands[0]->type->count : 1;
  return builder.targetOp(uint32_t(op), effect.value_or(effectOf(info)),
                          resultType(builder.module, info, kind, width), operands, uint64_t(kind));
}

ir::Value *emitVectorLoad(ir::Builder &builder, const ir::Type *vector,
                          llvm::ArrayRef<ir::Value *> operands) {
  return builder.targetOp(uint32_t(Op::RawBufferVectorLoad), readEffect(builder.module, operands[0]),
                          builder.module.arrayType(vector, 1), operands, uint64_t(vector->scalar));
}

ir::Value *emitCall(ir::Builder &builder, Op op, llvm::ArrayRef<ir::Value *> operands,
                    std::optional<ir::Effect> effect) {
  char only = opInfo(op).overloads[0];
  ScalarKind kind = only == 'f'   ? ScalarKind::F32
                    : only == 'd' ? ScalarKind::F64
                    : only == '1' ? ScalarKind::Bool
                                  : ScalarKind::U32;
  return emitCall(builder, op, kind, operands, effect);
}

ir::Values spread(ir::Builder &builder, llvm::ArrayRef<ir::Value *> operands) {
  ir::Values scalars;
  for (ir::Value *operand : operands) {
    if (operand->type->isVector() && !operand->type->isLongVector())
      builder.flatten(operand, scalars);
    else
      scalars.push_back(operand);
  }
  return scalars;
}

ir::Value *emitSpread(ir::Builder &builder, Op op, llvm::ArrayRef<ir::Value *> operands) {
  ir::Value *call = emitCall(builder, op, spread(builder, operands));
  return call->type->isVoid() ? builder.module.none() : call;
}

ir::Value *readByComponent(ir::Builder &builder, Op op, const ir::Value *query, ir::Effect effect) {
  return buildComponents(builder, query->type, [&](unsigned row, unsigned column) {
    ir::Values operands(query->operands);
    if (query->type->isMatrix())
      operands.push_back(builder.module.uint32(row));
    if (!query->type->isScalar())
      operands.push_back(builder.module.uint32(column));
    return emitCall(builder, op, operands, effect);
  });
}

void rewriteAll(const Translation &translation, const ir::OpSet &ops,
                llvm::function_ref<ir::Value *(ir::Builder &, ir::Value *)> lower) {
  for (ir::Function *function : translation.module.functions)
    if (!function->isExternal)
      ir::rewrite(translation.module, *function, ops, lower);
}

std::string nameOfCall(const ir::Value &call) {
  const OpInfo &info = opInfo(call.immAs<Op>());
  std::string name = info.name;
  return info.overloads[1] ? name + "." + ir::enumName(overloadOf(&call)).lower() : name;
}

std::optional<Op> mathOperation(const ir::Value *instruction) {
  auto byKind = [&](Op forFloat, Op forSigned, Op forUnsigned) {
    return instruction->type->isFloat() ? forFloat : instruction->type->isSigned() ? forSigned : forUnsigned;
  };
  switch (instruction->op) {
  case ir::Op::Abs: return Op::FAbs;
  case ir::Op::Min: return byKind(Op::FMin, Op::IMin, Op::UMin);
  case ir::Op::Max: return byKind(Op::FMax, Op::IMax, Op::UMax);
  case ir::Op::Mad: return byKind(Op::FMad, Op::IMad, Op::UMad);
  case ir::Op::Fma: return instruction->type->scalar == ScalarKind::F64 ? Op::Fma : Op::FMad;
  case ir::Op::CountBits: return Op::Countbits;
  case ir::Op::ReverseBits: return Op::Bfrev;
  case ir::Op::FirstBitLow: return Op::FirstbitLo;
  case ir::Op::IsNan: return Op::IsNaN;
  case ir::Op::IsInf: return Op::IsInf;
  case ir::Op::IsFinite: return Op::IsFinite;
  case ir::Op::IsNormal: return Op::IsNormal;
  case ir::Op::HalfToFloat: return Op::LegacyF16ToF32;
  case ir::Op::FloatToHalf: return Op::LegacyF32ToF16;
  case ir::Op::Saturate: return Op::Saturate;
  case ir::Op::Floor: return Op::Roundni;
  case ir::Op::Ceil: return Op::Roundpi;
  case ir::Op::Round: return Op::Roundne;
  case ir::Op::Trunc: return Op::Roundz;
  case ir::Op::Frac: return Op::Frc;
  case ir::Op::Sqrt: return Op::Sqrt;
  case ir::Op::Rsqrt: return Op::Rsqrt;
  case ir::Op::Exp2: return Op::Exp;
  case ir::Op::Log2: return Op::Log;
  case ir::Op::Sin: return Op::Sin;
  case ir::Op::Cos: return Op::Cos;
  case ir::Op::Tan: return Op::Tan;
  case ir::Op::Asin: return Op::Asin;
  case ir::Op::Acos: return Op::Acos;
  case ir::Op::Atan: return Op::Atan;
  case ir::Op::Sinh: return Op::Hsin;
  case ir::Op::Cosh: return Op::Hcos;
  case ir::Op::Tanh: return Op::Htan;
  case ir::Op::Msad: return Op::Msad;
  default: return std::nullopt;
  }
}

void appendPadded(ir::Builder &builder, ir::Values &operands, ir::Value *value, unsigned count) {
  unsigned width = value->isNone() ? 0 : value->type->width();
  for (unsigned i = 0; i < count; ++i)
    operands.push_back(i < width ? builder.extract(value, i) : builder.module.none());
}

ir::Value *buildComponents(ir::Builder &builder, const ir::Type *type,
                           llvm::function_ref<ir::Value *(unsigned, unsigned)> component) {
  const ir::Type *rowType = type->isMatrix() ? type->element : type;
  ir::Values rows;
  for (unsigned row = 0; row < (type->isMatrix() ? type->rows() : 1); ++row) {
    ir::Values columns;
    for (unsigned column = 0; column < rowType->width(); ++column)
      columns.push_back(builder.convert(component(row, column), type->scalar));
    rows.push_back(builder.vector(columns));
  }
  return type->isMatrix() ? builder.construct(type, rows) : rows.front();
}

ir::Value *selectByIndex(ir::Builder &builder, ir::Value *index, llvm::ArrayRef<ir::Value *> choices) {
  ir::Value *result = choices.front();
  for (uint32_t i = 1; i < choices.size(); ++i)
    result = builder.select(builder.op(ir::Op::Equal, {index, builder.module.uint32(i)}), choices[i], result);
  return result;
}

ir::Value *joinWords(ir::Builder &builder, ScalarKind kind, ir::Value *low, ir::Value *high) {
  if (kind == ScalarKind::F64)
    return emitCall(builder, Op::MakeDouble, {low, high}, ir::Effect::Pure);
  ir::Value *upper = builder.shift(ir::Op::Shl, builder.convert(high, kind), builder.module.uint32(32));
  return builder.op(ir::Op::Or, {builder.convert(low, kind), upper});
}

std::array<ir::Value *, 2> splitWords(ir::Builder &builder, ir::Value *value) {
  if (value->type->isFloat()) {
    ir::Value *words = emitCall(builder, Op::SplitDouble, {value}, ir::Effect::Pure);
    return {builder.extract(words, 0), builder.extract(words, 1)};
  }
  ir::Value *bits = builder.bitcast(value, ScalarKind::U64);
  return {builder.convert(bits, ScalarKind::U32),
          builder.convert(builder.shift(ir::Op::Shr, bits, builder.module.uint32(32)), ScalarKind::U32)};
}

bool mayChange(const ir::Module &module, const ir::Value *handle) {
  return handle->type->resource->isWritable() || module.options.resourcesMayAlias;
}

bool isCoherent(ir::Value *handle) {
  const ir::Global *resource = ir::resourceOf(handle);
  return resource ? resource->resource.coherent : handle->has(ir::FlagCoherent);
}

ir::Value *SparseReads::lowerStatus(ir::Builder &builder, const ir::Value *status) const {
  auto calls = callsOf.find(status->operand(0));
  if (calls == callsOf.end())
    return nullptr;
  ir::Value *isMapped = nullptr;
  for (ir::Value *call : calls->second) {
    ir::Value *test = emitCall(builder, Op::CheckAccessFullyMapped, call);
    isMapped = isMapped ? builder.op(ir::Op::And, {test, isMapped}) : test;
  }
  return builder.convert(isMapped, ScalarKind::U32);
}

} // namespace hlslc::dxil
