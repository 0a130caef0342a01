// Typing rules: first the op table's signature, then what its `*` and `?` letters leave open.
#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

using enum ScalarKind;

bool sameShape(const Type *a, const Type *b) {
  return a->isNumeric() && a->kind == b->kind &&
         (a->isMatrix() ? a->rows() == b->rows() && a->columns() == b->columns() : a->width() == b->width());
}

bool fitsLetter(char letter, const Type *type, const Type *operating) {
  switch (letter) {
  case 'F': return type == operating && type->isFloat();
  case 'I': return type == operating && type->isInteger();
  case 'N': return type == operating && (type->isFloat() || type->isInteger());
  case 'B': return type == operating && type->isBool();
  case 'A': return type == operating && type->isNumeric();
  case 'b': return sameShape(type, operating) && type->scalar == Bool;
  case 'i': return sameShape(type, operating) && type->scalar == I32;
  case 'x': return sameShape(type, operating) && type->scalar == U32;
  case 'y': return sameShape(type, operating);
  case 'S': return hasShape(type, operating->scalar);
  case 'p': return hasShape(type, Bool);
  case 'u': return hasShape(type, U32);
  case 'f': return hasShape(type, F32);
  case '3': return hasShape(type, F32, 3);
  case '4': return hasShape(type, U32, 4);
  case 'h': return type->isResource();
  case 'q': return type->kind == TypeKind::RayQuery;
  case 'o': return type->kind == TypeKind::HitObject;
  case 'n': return type->isNode();
  case 'r': return type->isRef();
  case 'v': return type->isVoid();
  case '?': return true;
  default: return !type->isVoid();
  }
}

/// Whether the operand is an int32 that stands for an unsigned index, where the contract allows that.
bool isSignedIndex(const Value &inst, size_t operand, Forms allowed) {
  constexpr OpSet Indexed = {Op::Element, Op::Handle, Op::HeapHandle};
  return allowed.contains(Form::SignedIndices) && Indexed.contains(inst.op) &&
         operand + 1 == inst.operands.size() && hasShape(inst.operand(operand)->type, I32);
}

Fault checkSignature(const Value &inst, Forms allowed) {
  const OpInfo &info = opInfo(inst.op);
  llvm::StringRef letters = info.operandLetters();
  const bool variadic = letters.consume_back(".");
  if (variadic ? inst.operands.size() < letters.size() : inst.operands.size() != letters.size())
    return "wrong number of operands";
  const size_t first = letters.find_if(isOperatingLetter);
  const Type *operating = first == llvm::StringRef::npos ? inst.type : inst.operand(first)->type;
  for (auto [index, operand] : llvm::enumerate(inst.operands)) {
    const char letter = index < letters.size() ? letters[index] : '*';
    if (!fitsLetter(letter, operand->type, operating) && !inst.is(Op::Target) &&
        !isSignedIndex(inst, index, allowed))
      return "an operand has the wrong type";
  }
  const bool anyResult = inst.is(Op::Call) || inst.is(Op::Spirv) || inst.is(Op::Target);
  if (!anyResult && !fitsLetter(info.resultLetter(), inst.type, operating))
    return "the result has the wrong type";
  if (inst.type->isRef() && info.resultLetter() != 'r' && !inst.is(Op::Spirv) && !inst.is(Op::Target))
    return "the result cannot be a ref";
  const llvm::StringRef names = opInfo(inst.op).immediates;
  return unless(names.empty() || !listItem(names, inst.imm).empty(), "the immediate is out of range");
}

/// The type of the HLSL intrinsic or method behind a Query or a RayProperty, which share their names.
bool fitsQuery(llvm::StringRef name, const Type *type) {
  if (name == "ObjectToWorld" || name == "WorldToObject")
    return type->isMatrix() && type->scalar == F32 && type->rows() == 3 && type->columns() == 4;
  if (name.starts_with("DispatchRays"))
    return hasShape(type, U32, 3);
  if (name.ends_with("Origin") || name.ends_with("Direction"))
    return hasShape(type, F32, 3);
  if (name == "Barycentrics")
    return hasShape(type, F32, 2);
  if (name.starts_with("Is") || name == "FrontFace" || name == "ProceduralNonOpaque")
    return hasShape(type, Bool);
  return hasShape(type, name.starts_with("RayT") ? F32 : U32);
}

class OperationChecker {
public:
  OperationChecker(const Value &inst, Module &module, Forms allowed)
      : inst(inst), module(module), result(inst.type), allowed(allowed) {}

  Fault run() const {
    for (auto check : {&OperationChecker::composite, &OperationChecker::memory, &OperationChecker::handle,
                       &OperationChecker::arithmetic, &OperationChecker::stage})
      if (Fault fault = (this->*check)())
        return fault;
    return inst.family() == OpFamily::Node ? checkNodeOperation(inst, allowed) : checkTextureOperation(inst);
  }

private:
  const Type *type(unsigned operand) const { return inst.operand(operand)->type; }
  const Type *pointee() const { return type(0)->element; }
  const ResourceAttributes &resource() const { return *type(0)->resource; }

  Fault composite() const {
    switch (inst.op) {
    case Op::Switch: return unless(type(0)->isScalar() && type(0)->isInteger(), "it switches on an integer");
    case Op::Call: return call();
    case Op::Construct:
      if (!result->isComposite() || result->count != inst.operands.size())
        return "it takes one operand for each part";
      for (unsigned index = 0; index < result->count; ++index)
        if (!canHold(result->part(index), type(index)))
          return "an operand does not have its part's type";
      return nullptr;
    case Op::Extract:
      return unless(type(0)->isComposite() && inst.imm < type(0)->count &&
                        canHold(result, type(0)->part(inst.imm)),
                    "the composite has no such part");
    case Op::Insert:
      return unless(result == type(0) && result->isComposite() && inst.imm < result->count &&
                        canHold(result->part(inst.imm), type(1)),
                    "the composite has no such part");
    case Op::ExtractDynamic:
      return unless(type(0)->isNumeric() && result == type(0)->element,
                    "it gives a part of a vector or a matrix");
    case Op::InsertDynamic:
      return unless(result == type(0) && result->isNumeric() && type(1) == result->element,
                    "it replaces a part of a vector or a matrix");
    case Op::Select:
      return unless(canHold(result, type(1)) && canHold(result, type(2)) && type(0)->isBool() &&
                        (type(0)->isScalar() || sameShape(type(0), result)),
                    "it takes one bool, or bools of the values' shape, and two values of the result's type");
    case Op::Precise: return unless(result == type(0), "the result has the operand's type");
    default: return nullptr;
    }
  }

  /// An unbounded array of resources and a bounded one can be passed for each other.
  static bool canReferTo(const Type *wanted, const Type *given) {
    bool eitherIsUnbounded =
        wanted->isArray() && given->isArray() && (wanted->count == 0 || given->count == 0);
    return eitherIsUnbounded ? canHold(wanted->element, given->element) : canHold(wanted, given);
  }

  Fault call() const {
    const llvm::ArrayRef<Value *> params = inst.callee->body.params;
    if (params.size() != inst.operands.size() || result != inst.callee->returnType)
      return "the arguments or the result do not match the callee";
    for (auto [index, param] : llvm::enumerate(params))
      if (param->type->isRef()
              ? !type(index)->isRef() || !canReferTo(param->type->element, type(index)->element)
              : !canHold(param->type, type(index)))
        return "an argument does not have its parameter's type";
    return nullptr;
  }

  Fault partRef(unsigned index) const {
    const Layout *layout = type(0)->layout ? module.partLayout(pointee(), type(0)->layout, index) : nullptr;
    return unless(result->element == pointee()->part(index) && result->space == type(0)->space &&
                      result->layout == layout,
                  "the result is not a ref to that part, with its space and layout");
  }

  Fault write(unsigned operand) const {
    if (isReadOnly(type(0)->space))
      return "the memory is read-only";
    return unless(canHold(pointee(), type(operand)), "the value does not have the memory's type");
  }

  Fault atomic() const {
    if (!result->isScalar() || result->isBool() || result != pointee())
      return "it works on one integer or float";
    Fault fault = write(1);
    return fault ? fault : write(inst.operands.size() - 1);
  }

  Fault memory() const {
    switch (inst.op) {
    case Op::Var:
      return result->space == Space::Function ? checkVariableSize(result->element)
                                              : "a variable is in the Function space";
    case Op::Member:
      return pointee()->isStruct() && inst.imm < pointee()->count ? partRef(inst.imm)
                                                                  : "there is no such member";
    case Op::Base:
      return unless(inst.imm != 0 && result == module.baseRefType(type(0), inst.imm),
                    "the result is not a ref to that base, with its space and layout");
    case Op::Element:
      return pointee()->isComposite() && !pointee()->isStruct() ? partRef(0)
                                                                : "it takes an array, a matrix or a vector";
    case Op::Load:
      return unless(canHold(result, pointee()) && type(0)->space != Space::Texel,
                    "the result does not have the memory's type");
    case Op::Store: return type(0)->space == Space::Texel ? "a texel ref is for atomics alone" : write(1);
    case Op::Atomic:
    case Op::AtomicCompareExchange: return atomic();
    case Op::Barrier:
      if (inst.operands.size() > 1 ||
          (!inst.operands.empty() && (!type(0)->isResource() || !resource().isWritable())))
        return "it takes one writable resource, or nothing";
      return unless(inst.imm < 2 * BarrierReorder, "unknown barrier flags");
    case Op::DeviceRef:
      return unless(hasShape(type(0), U64) && result->space == Space::Device,
                    "it makes a Device ref from a uint64");
    default: return nullptr;
    }
  }

  Fault bufferRef(Dimension dimension) const {
    if (resource().dimension != dimension)
      return "the resource has another dimension";
    if (result->space != (resource().isWritable() ? Space::Buffer : Space::ReadOnlyBuffer))
      return "the result's space is not the resource's";
    if (dimension == Dimension::Raw)
      return nullptr;
    return unless(result->element == resource().contained, "the result does not have the resource's type");
  }

  Fault handle() const {
    switch (inst.op) {
    case Op::Handle:
      if (!inst.operand(0)->is(Op::Global) || type(0)->space != Space::Resource ||
          pointee()->withoutArrays() != result)
        return "it takes a resource global of the result's type";
      return unless(pointee()->isArray() ? hasShape(type(1), U32) || isSignedIndex(inst, 1, allowed)
                                         : inst.operand(1)->isNone(),
                    "an array takes a uint32 index, and a single resource none");
    case Op::BlockRef: return bufferRef(Dimension::Block);
    case Op::RecordRef: return bufferRef(Dimension::Structured);
    case Op::RawRef: return bufferRef(Dimension::Raw);
    case Op::BufferSize:
      return unless(resource().dimension >= Dimension::Structured &&
                        resource().dimension <= Dimension::Buffer,
                    "the resource is no buffer");
    case Op::CounterIncrement:
    case Op::CounterDecrement:
      return unless(resource().dimension == Dimension::Structured && resource().isWritable(),
                    "only a writable structured buffer has a counter");
    case Op::Status:
      return unless(inst.operand(0)->effect() == Effect::Read ||
                        inst.operand(0)->effect() == Effect::Derivative,
                    "its operand is no read of a resource");
    default: return nullptr;
    }
  }

  Fault matMul() const {
    const Type *left = type(0), *right = type(1);
    if (!left->isNumeric() || !right->isNumeric() || !result->isNumeric() ||
        (!left->isMatrix() && !right->isMatrix()) || left->scalar != result->scalar ||
        right->scalar != result->scalar)
      return "it takes a matrix and a numeric value, both of the result's scalar kind";
    const unsigned inner = left->isMatrix() ? left->columns() : left->width();
    const bool agree = inner == (right->isMatrix() ? right->rows() : right->width());
    const Type *product = !left->isMatrix() ? module.vectorType(result->scalar, right->columns())
                          : !right->isMatrix()
                              ? module.vectorType(result->scalar, left->rows())
                              : module.matrixType(result->scalar, left->rows(), right->columns());
    return unless(agree && result == product, "the dimensions do not agree");
  }

  Fault arithmetic() const {
    const auto isFourIntegers = [](const Type *t) {
      return t->isInteger() && t->width() == 4 && bitWidth(t->scalar) <= 32;
    };
    switch (inst.op) {
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Not: return unless(!result->isFloat(), "it takes integers or bools");
    case Op::Bitcast:
      return unless(bitWidth(result->scalar) == bitWidth(type(0)->scalar), "the widths differ");
    case Op::HalfToFloat:
      return unless(type(0)->scalar == U32 && result->scalar == F32, "it takes uint32 to float32");
    case Op::FloatToHalf: return unless(type(0)->scalar == F32, "it takes float32");
    case Op::MakeDouble:
      return unless(type(0)->scalar == U32 && result->scalar == F64, "it takes uint32 to double");
    case Op::SplitDouble:
      return unless(hasShape(type(0), F64) && hasShape(result, U32, 2), "it takes a double to a uint2");
    case Op::Pack8: return unless(isFourIntegers(type(0)), "it takes four 16- or 32-bit integers");
    case Op::Unpack8: return unless(isFourIntegers(result), "it gives four 16- or 32-bit integers");
    case Op::Dot:
    case Op::Length:
    case Op::Distance:
    case Op::Normalize:
    case Op::Reflect:
    case Op::Refract:
    case Op::FaceForward: return unless(!type(0)->isMatrix(), "it takes scalars or vectors");
    case Op::Cross: return unless(result->width() == 3, "it takes vectors of three");
    case Op::MatMul: return matMul();
    case Op::Transpose:
      return unless(type(0)->isMatrix() &&
                        result == module.matrixType(type(0)->scalar, type(0)->columns(), type(0)->rows()),
                    "the result is not the transposed matrix");
    case Op::Determinant:
      return unless(type(0)->isMatrix() && type(0)->rows() == type(0)->columns(), "it takes a square matrix");
    case Op::Dot4Add:
      return unless(result == type(2) && (hasShape(result, I32) || hasShape(result, U32)),
                    "it accumulates an int32 or a uint32");
    case Op::Dot2Add:
      return unless(type(0) == type(1) && type(0)->isFloat() && type(0)->width() == 2, "it takes two half2");
    case Op::WaveReduce:
    case Op::WavePrefix:
    case Op::WaveMultiPrefix:
      return unless(inst.immAs<WaveOp>() < WaveOp::And || result->isInteger(),
                    "a bitwise wave op takes integers");
    default: return nullptr;
    }
  }

  Fault interpolate() const {
    if (!result->isNumeric() || result != (type(0)->isRef() ? pointee() : type(0)))
      return "the result does not have the input's type";
    const auto at = inst.immAs<InterpolateAt>();
    if (at == InterpolateAt::Centroid)
      return unless(inst.operand(1)->isNone(), "the centroid takes no argument");
    return unless(at == InterpolateAt::Snapped ? hasShape(type(1), I32, 2) : hasShape(type(1), U32),
                  "the argument has the wrong type");
  }

  Fault stage() const {
    switch (inst.op) {
    case Op::Interpolate: return interpolate();
    case Op::SystemQuery:
    case Op::HitRead:
    case Op::RayQueryCandidate:
    case Op::RayQueryCommitted:
      return unless(fitsQuery(listItem(opInfo(inst.op).immediates, inst.imm), result),
                    "the result is not of the query's type");
    case Op::EmitVertex:
    case Op::EndPrimitive:
      return unless(type(0)->isRef() || (inst.operand(0)->is(Op::Constant) && inst.operand(0)->bits < 4),
                    "it takes a stream's variable or number");
    case Op::TraceRay:
    case Op::HitTrace:
    case Op::RayQueryTrace:
      return unless(type(inst.is(Op::RayQueryTrace))->resource->dimension == Dimension::AccelerationStructure,
                    "the scene is no acceleration structure");
    case Op::ReadClock: return unless(hasShape(result, U64), "it gives a uint64");
    case Op::Printf: return unless(inst.text, "it needs a format");
    default: return nullptr;
    }
  }

  const Value &inst;
  Module &module;
  const Type *result;
  Forms allowed;
};

Fault checkLongVectors(const Value &inst) {
  constexpr OpSet Others =
      OpSet::of({OpFamily::Control, OpFamily::Terminator, OpFamily::Call, OpFamily::Composite,
                 OpFamily::Memory, OpFamily::Choice, OpFamily::Marker, OpFamily::Target}) |
      OpSet{Op::Dot, Op::WaveMatch, Op::Status};
  constexpr OpSet Leaving = OpSet::of({OpFamily::Ray, OpFamily::Dispatch, OpFamily::Vulkan});
  auto isRefused = [&](const Value *value) {
    return Leaving.contains(inst.op) ? value->type->hasLongVectors : value->type->isLongVector();
  };
  return unless(isComponentwise(inst.op) || Others.contains(inst.op) ||
                    (!isRefused(&inst) && llvm::none_of(inst.operands, isRefused)),
                "this op takes and gives no long vector");
}

} // namespace

Fault checkOperation(const Value &inst, Module &module, Forms allowed) {
  Fault fault = checkSignature(inst, allowed);
  if (!fault && module.mayHaveLongVectors())
    fault = checkLongVectors(inst);
  return fault ? fault : OperationChecker(inst, module, allowed).run();
}

} // namespace hlslc::ir::verify
