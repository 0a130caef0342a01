#include "backends/glsl/write/code_writer.h"

#include "backends/api/text/literals.h"
#include "backends/glsl/images.h"
#include "backends/glsl/write/reserved_words.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;
using text::Expression;
using text::Precedence;

struct ScalarSpelling {
  const char *name, *prefix, *suffix;
};

ScalarSpelling spellingOf(ScalarKind kind) {
  using enum ScalarKind;
  switch (kind) {
  case Bool: return {"bool", "b", ""};
  case I64: return {"int64_t", "i64", "l"};
  case U64: return {"uint64_t", "u64", "ul"};
  case F64: return {"double", "d", "lf"};
  case I16:
  case I32:
  case MinI16: return {"int", "i", ""};
  case U16:
  case U32:
  case MinU16: return {"uint", "u", "u"};
  case F16:
  case F32:
  case MinF16: break;
  }
  return {"float", "", ""};
}

/// The language has only matrices of floats, with at least two rows and columns.
bool isWrittenAsArray(const Type *type) {
  return type->isArray() || (type->isMatrix() && !type->isProperMatrix());
}

std::string lengthsOf(const Type *&type) {
  std::string lengths;
  for (; isWrittenAsArray(type); type = type->element)
    lengths += type->count ? "[" + std::to_string(type->count) + "]" : "[]";
  return lengths;
}

/// The function that does just what the op does, or nothing.
llvm::StringRef functionFor(Op op) {
  switch (op) {
  case Op::Abs:
  case Op::Fma:
  case Op::Any:
  case Op::All:
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Sqrt:
  case Op::Dot:
  case Op::Length:
  case Op::Distance:
  case Op::Normalize:
  case Op::Cross:
  case Op::Reflect:
  case Op::Refract:
  case Op::Transpose:
  case Op::Determinant: return opInfo(op).name;
  case Op::IsNan: return "isnan";
  case Op::IsInf: return "isinf";
  case Op::Round: return "roundEven";
  case Op::Frac: return "fract";
  case Op::Rsqrt: return "inversesqrt";
  case Op::Atan2: return "atan";
  case Op::FaceForward: return "faceforward";
  case Op::SplitDouble: return "unpackDouble2x32";
  default: return familyOf(op) == OpFamily::Transcendental ? opInfo(op).name : llvm::StringLiteral("");
  }
}

} // namespace

CodeWriter::CodeWriter(Compilation &compilation)
    : SourceWriter(compilation, reservedWords()), compilation(compilation) {}

std::string CodeWriter::typeName(const Type *type) {
  if (isWrittenAsArray(type)) {
    const std::string lengths = lengthsOf(type);
    return typeName(type) + lengths;
  }
  if (type->isStruct()) {
    namedStructs.insert(type);
    return structName(type);
  }
  if (type->isResource())
    return textureTypeName(*type->resource, compilation.version);
  const ScalarSpelling scalar = spellingOf(type->scalar);
  if (type->isMatrix())
    return fmt::format("{}mat{}", scalar.prefix, type->rows()) +
           (type->rows() == type->columns() ? "" : fmt::format("x{}", type->columns()));
  return type->isVector() ? fmt::format("{}vec{}", scalar.prefix, type->count)
         : type->isVoid() ? "void"
                          : scalar.name;
}

std::string CodeWriter::declarator(const Type *type, llvm::StringRef name) {
  const std::string lengths = lengthsOf(type);
  const bool isMedium = compilation.version.isEs && type->isNumeric() && isMinPrecision(type->scalar);
  return (isMedium ? "mediump " : "") + typeName(type) + " " + name.str() + lengths;
}

std::string CodeWriter::declaration(const Value *value, const Type *type, llvm::StringRef name, bool, bool) {
  return (compilation.hasPreciseSteps && value->has(FlagPrecise) && (type->isFloat() || type->isBool())
              ? "precise "
              : "") +
         declarator(type, name);
}

Expression CodeWriter::scalarLiteral(const Value *constant) {
  const Type *type = constant->type;
  const char *suffix = spellingOf(type->scalar).suffix;
  if (type->isBool())
    return {constant->bits ? "true" : "false"};
  if (!text::isFiniteConstant(constant))
    return {type->scalar == ScalarKind::F64 ? fmt::format("packDouble2x32(uvec2({:#x}u, {:#x}u))",
                                                          constant->bits & UINT32_MAX, constant->bits >> 32)
                                            : fmt::format("uintBitsToFloat({:#x}u)", constant->bits)};
  // The digits of the lowest integer are too large without their sign.
  if (type->isSigned() && constant->bits == uint64_t{1} << (bitWidth(type->scalar) - 1))
    return {fmt::format("-{0}{1} - 1{1}", constant->bits - 1, suffix), Precedence::Sum};
  std::string digits =
      (type->isFloat() ? text::floatDigits(constant) : text::integerDigits(constant)) + suffix;
  const Precedence precedence = digits[0] == '-' ? Precedence::Unary : Precedence::Primary;
  return {std::move(digits), precedence};
}

/// A struct must have a member, so an empty one is given an int.
Expression CodeWriter::constructor(const Type *type, llvm::ArrayRef<Expression> parts) {
  return parts.empty() ? Expression{typeName(type) + "(0)"} : SourceWriter::constructor(type, parts);
}

/// The operands from `first` to `end` are written as scalars if they are all splats.
Expression CodeWriter::callWithScalars(llvm::StringRef function, Value *instruction, unsigned first,
                                       unsigned end) {
  Values operands(instruction->operands);
  const llvm::MutableArrayRef<Value *> some = llvm::MutableArrayRef(operands).slice(first, end - first);
  if (llvm::all_of(some, [&](Value *operand) { return scalarWithin(operand); }))
    for (Value *&operand : some)
      operand = scalarWithin(operand);
  return call(function, operands);
}

/// Vectors have no operators that give or take bools.
std::optional<Expression> CodeWriter::vectorLogic(Value *instruction) {
  const llvm::ArrayRef<Value *> operands = instruction->operands;
  if (instruction->is(Op::Select) && operands[0]->type->isVector())
    return call("mix", Values{operands[2], operands[1], operands[0]});
  if (!instruction->type->isBool() || !instruction->type->isVector())
    return std::nullopt;
  switch (instruction->op) {
  case Op::Equal: return call("equal", operands);
  case Op::Xor:
  case Op::NotEqual: return call("notEqual", operands);
  case Op::Less: return call("lessThan", operands);
  case Op::LessEqual: return call("lessThanEqual", operands);
  case Op::Greater: return call("greaterThan", operands);
  case Op::GreaterEqual: return call("greaterThanEqual", operands);
  case Op::Not: return call("not", operands);
  case Op::And:
  case Op::Or: {
    const std::string bits = typeName(module.withScalar(instruction->type, ScalarKind::U32));
    const Expression left = call(bits, operands.take_front());
    return constructor(instruction->type, binary(left, instruction->is(Op::And) ? "&" : "|", Precedence::Bits,
                                                 call(bits, operands.drop_front())));
  }
  default: return std::nullopt;
  }
}

Expression CodeWriter::bitcast(Value *instruction) {
  const Type *from = instruction->operand(0)->type, *to = instruction->type;
  if (from->isFloat() == to->isFloat())
    return call(typeName(to), instruction->operands);
  const bool isWide = bitWidth(to->scalar) == 64;
  auto nameOf = [&](const Type *type) -> std::string {
    return type->isFloat() ? (isWide ? "double" : "float")
                           : std::string(type->isSigned() ? "int" : "uint") + (isWide ? "64" : "");
  };
  std::string result = nameOf(to);
  result[0] = llvm::toUpper(result[0]);
  return call(nameOf(from) + "BitsTo" + result, instruction->operands);
}

/// A constant count is one plain int, and Mesa takes no count of 64 bits.
Expression CodeWriter::shift(Value *instruction) {
  Value *count = instruction->operand(1);
  if (Value *scalar = scalarWithin(count))
    count = scalar;
  const Expression value = expression(instruction->operand(0));
  return binary(value, instruction->is(Op::Shl) ? "<<" : ">>", Precedence::Bits,
                count->is(Op::Constant) ? Expression{std::to_string(count->bits % 64)}
                : bitWidth(count->type->scalar) == 64
                    ? call(typeName(module.withScalar(count->type, ScalarKind::U32)), Values{count})
                    : expression(count));
}

/// The refs that go through a block.
std::optional<Expression> CodeWriter::reference(Value *instruction) {
  if (instruction->is(Op::Element)) {
    const Global *array = instruction->operand(0)->asGlobal();
    if (!array || !compilation.builtins.lookup(array))
      return std::nullopt;
    return Expression{fmt::format("gl_{}[{}].{}", array->space() == Space::Input ? "in" : "out",
                                  subscript(instruction->operand(1)), array->name)};
  }
  const bool isCounter = text::isKitOp(instruction, text::OpCounterView);
  if (!isCounter && !text::isKitOp(instruction, text::OpView))
    return std::nullopt;
  Value *handle = instruction->operand(0), *index = handle->operand(1);
  if (isCounter)
    return Expression{counterNames.lookup(resourceOf(handle)) +
                      (index->isNone() ? "" : "[" + subscript(index) + "]") + ".count"};
  const text::BufferView &view = *compilation.views.find(resourceOf(handle));
  return Expression{expression(handle).text + (view.isWords            ? ".words"
                                               : view.type->isStruct() ? ""
                                                                       : ".data")};
}

Expression CodeWriter::operation(Value *instruction) {
  if (const llvm::StringRef function = functionFor(instruction->op); !function.empty())
    return call(function, instruction->operands);
  if (std::optional<Expression> spelt =
          instruction->type->isRef() ? reference(instruction) : vectorLogic(instruction))
    return std::move(*spelt);
  switch (instruction->op) {
  case Op::Min:
  case Op::Max:
  case Op::Clamp:
    return callWithScalars(opInfo(instruction->op).name, instruction, 1, instruction->operands.size());
  case Op::Lerp: return callWithScalars("mix", instruction, 2, 3);
  case Op::Step: return callWithScalars("step", instruction, 0, 1);
  case Op::SmoothStep: return callWithScalars("smoothstep", instruction, 0, 2);
  case Op::Saturate: {
    const Type *scalar = module.scalarType(instruction->type->scalar);
    return call("clamp", Values{instruction->operand(0), module.zero(scalar), module.number(scalar, 1)});
  }
  case Op::Bitcast: return bitcast(instruction);
  case Op::Shl:
  case Op::Shr: return shift(instruction);
  case Op::Convert:
    if (typeName(instruction->type) == typeName(instruction->operand(0)->type))
      return expression(instruction->operand(0));
    break;
  default: break;
  }
  return SourceWriter::operation(instruction);
}

void CodeWriter::writeFunction(Function &function) {
  const std::string name = &function == compilation.entry.function ? "main" : nameOf(&function);
  beginFunction(function);
  std::vector<std::string> parameters;
  for (const Value *parameter : function.body.params)
    parameters.push_back(parameter->type->isRef()
                             ? "inout " + declarator(parameter->type->element, nameOf(parameter))
                             : declarator(parameter->type, nameOf(parameter)));
  line("");
  open(typeName(function.returnType) + " " + name + "(" + llvm::join(parameters, ", ") + ")");
  writeBody(function);
  close();
  localNames.reset();
}

} // namespace hlslc::glsl
