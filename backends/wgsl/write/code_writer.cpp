#include "backends/wgsl/write/code_writer.h"

#include "backends/api/text/literals.h"
#include "backends/wgsl/lower/lowerings.h"
#include "backends/wgsl/write/reserved_words.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using text::Expression;
using text::Precedence;
using text::Statement;
using Kind = Statement::Kind;

// Dawn's limits, which are the lower.
constexpr unsigned MaxStatementDepth = 127;
constexpr uint32_t MaxArrayLength = 32767;

/// The function that takes the op's operands as they are, or null.
const char *functionFor(Op op) {
  switch (op) {
  case Op::Abs: return "abs";
  case Op::Min: return "min";
  case Op::Max: return "max";
  case Op::Clamp: return "clamp";
  case Op::Fma: return "fma";
  case Op::Any: return "any";
  case Op::All: return "all";
  case Op::Saturate: return "saturate";
  case Op::Floor: return "floor";
  case Op::Ceil: return "ceil";
  case Op::Round: return "round";
  case Op::Trunc: return "trunc";
  case Op::Frac: return "fract";
  case Op::Sqrt: return "sqrt";
  case Op::Rsqrt: return "inverseSqrt";
  case Op::Lerp: return "mix";
  case Op::Step: return "step";
  case Op::SmoothStep: return "smoothstep";
  case Op::Dot: return "dot";
  case Op::Length: return "length";
  case Op::Distance: return "distance";
  case Op::Normalize: return "normalize";
  case Op::Cross: return "cross";
  case Op::Reflect: return "reflect";
  case Op::Refract: return "refract";
  case Op::FaceForward: return "faceForward";
  case Op::Transpose: return "transpose";
  case Op::Determinant: return "determinant";
  default: return familyOf(op) == OpFamily::Transcendental ? opInfo(op).name.data() : nullptr;
  }
}

/// As Dawn counts: a statement and its braces are two levels, a case is one more, and so is each `else if`.
unsigned depthOf(const Statement &statement) {
  unsigned deepest = 0;
  for (const text::Statements &body : statement.bodies) {
    const bool isElseIf = statement.kind == Kind::If && &body == &statement.bodies[1] && body.size() == 1 &&
                          body[0].kind == Kind::If;
    const unsigned own = isElseIf                                                         ? 0
                         : statement.kind == Kind::Switch || statement.kind == Kind::Loop ? 2
                                                                                          : 1;
    for (const Statement &inner : body)
      deepest = std::max(deepest, own + depthOf(inner));
  }
  return 1 + deepest;
}

} // namespace

CodeWriter::CodeWriter(Compilation &compilation)
    : SourceWriter(compilation, reservedWords(), Loops), compilation(compilation) {}

std::string CodeWriter::memoryTypeName(const Type *type, bool isAtomic) {
  if (type->isStruct())
    return structName(type);
  if (type->isArray() || (type->isMatrix() && !type->isProperMatrix())) {
    const std::string element = memoryTypeName(type->element, isAtomic);
    return type->count ? fmt::format("array<{}, {}>", element, type->count) : "array<" + element + ">";
  }
  if (type->isBool())
    return type->isScalar() ? "bool" : fmt::format("vec{}<bool>", type->count);
  const bool isHalf = type->scalar == ScalarKind::F16;
  if (isHalf)
    compilation.extensions.insert("f16");
  const char letter = type->isFloat() ? 'f' : type->isSigned() ? 'i' : 'u';
  if (type->isMatrix())
    return fmt::format("mat{}x{}{}", type->rows(), type->columns(), isHalf ? 'h' : 'f');
  if (type->isVector())
    return {'v', 'e', 'c', static_cast<char>('0' + type->count), isHalf ? 'h' : letter};
  const std::string name = isHalf ? "f16" : std::string{letter, '3', '2'};
  return isAtomic ? "atomic<" + name + ">" : name;
}

std::string CodeWriter::typeName(const Type *type) { return memoryTypeName(type, false); }

void CodeWriter::checkSize(const Type *type, SourceLoc loc) {
  for (; type->isArray(); type = type->element)
    if (type->count > MaxArrayLength)
      compilation.refuse(loc, "allows at most " + llvm::Twine(MaxArrayLength) +
                                  " elements in an array outside a buffer");
}

Expression CodeWriter::scalarLiteral(const Value *constant) {
  const Type *type = constant->type;
  if (type->isBool())
    return {constant->bits ? "true" : "false"};
  const bool isHalf = type->scalar == ScalarKind::F16;
  if (!text::isFiniteConstant(constant)) {
    if (fromBitsName.empty())
      fromBitsName = claimGlobal("f32_from_bits");
    const uint64_t bits =
        isHalf ? std::bit_cast<uint32_t>(static_cast<float>(constant->floatValue())) : constant->bits;
    const Expression number{fmt::format("{}({:#x}u)", fromBitsName, bits)};
    return isHalf ? constructor(type, number) : number;
  }
  if (isHalf)
    compilation.extensions.insert("f16");
  const std::string digits = type->isFloat() ? text::floatDigits(constant) + (isHalf ? "h" : "")
                                             : text::integerDigits(constant) + (type->isSigned() ? "" : "u");
  return {digits, digits[0] == '-' ? Precedence::Unary : Precedence::Primary};
}

/// The count must be unsigned.
Expression CodeWriter::shift(Value *instruction) {
  Value *count = instruction->operand(1);
  if (!count->type->isSigned())
    return SourceWriter::operation(instruction);
  const Type *type = module.withScalar(count->type, ScalarKind::U32);
  const Value *same = count->isConstant() ? splatValue(count) : nullptr;
  const bool wasUnsigned = inlined(count, Op::Bitcast) && count->operand(0)->type == type;
  const Expression value = expression(instruction->operand(0));
  return binary(value, instruction->is(Op::Shl) ? "<<" : ">>", Precedence::Bits,
                same          ? literal(module.constant(type, same->bits))
                : wasUnsigned ? expression(count->operand(0))
                              : constructor(type, expression(count)));
}

Expression CodeWriter::operation(Value *instruction) {
  Value *first = instruction->operands.empty() ? nullptr : instruction->operand(0);
  // wgpu takes these two of halves, and then fails to make the pipeline.
  if (const Type *type = instruction->type; type->scalar == ScalarKind::F16) {
    if (instruction->is(Op::Saturate))
      return call("clamp", {first, module.zero(type), module.number(type, 1)});
    if (instruction->is(Op::Convert) && first->type->isBool())
      return call("select", {module.zero(type), module.number(type, 1), first});
  }
  if (const char *function = functionFor(instruction->op))
    return call(function, instruction->operands);
  const bool isCounter = text::isKitOp(instruction, text::OpCounterView);
  if (Value *handle = isCounter ? first : instruction; handle->is(Op::Handle)) {
    const std::vector<std::string> &names = (isCounter ? counterNames : resourceNames)[resourceOf(handle)];
    return {names[std::min<uint64_t>(handle->operand(1)->bits, names.size() - 1)]};
  }
  // With a NaN, Dawn's != and bool() are false, where HLSL's are true.
  if (instruction->type->isBool() && (instruction->is(Op::NotEqual) || instruction->is(Op::Convert)) &&
      first->type->isFloat()) {
    const Expression left = expression(first);
    Value *right = instruction->is(Op::Convert) ? module.zero(first->type) : instruction->operand(1);
    return {"!(" + binary(left, "==", Precedence::Relation, expression(right)).text + ")", Precedence::Unary};
  }
  switch (instruction->op) {
  case Op::Select: return call("select", {instruction->operand(2), instruction->operand(1), first});
  case Op::Shl:
  case Op::Shr: return shift(instruction);
  case Op::Convert:
  case Op::Bitcast:
    if (declaredKind(first->type->scalar) == declaredKind(instruction->type->scalar))
      return expression(first);
    if (instruction->is(Op::Bitcast) && first->type->isFloat() != instruction->type->isFloat())
      return call("bitcast<" + typeName(instruction->type) + ">", instruction->operands);
    return call(typeName(instruction->type), instruction->operands);
  default: return SourceWriter::operation(instruction);
  }
}

Expression CodeWriter::argument(Value *value) {
  const Expression spelt = expression(value);
  if (!value->type->isRef())
    return spelt;
  return {spelt.text[0] == '*' ? spelt.text.substr(1) : "&" + spelt.text};
}

std::string CodeWriter::declaration(const Value *value, const Type *type, llvm::StringRef name,
                                    bool isMutable, bool isInitialized) {
  checkSize(type, value->loc);
  // wgpu evaluates a `let` of overrides as a constant.
  isMutable |= text::isKitOp(value, text::OpCopy);
  return (isMutable ? "var " : "let ") + name.str() + (isInitialized ? "" : ": " + typeName(type));
}

void CodeWriter::writeSwitch(const Statement &statement) {
  open("switch (" + expression(statement.value).text + ")");
  for (auto [arm, statements] : llvm::zip_equal(statement.construct->regions, statement.bodies)) {
    std::vector<std::string> values;
    for (uint64_t bits : arm->cases)
      values.push_back(literal(module.constant(statement.value->type, bits)).text);
    const bool isDefault = arm == statement.construct->regions.back();
    if (!isDefault && values.empty())
      continue;
    open(isDefault ? "default:" : "case " + llvm::join(values, ", ") + ":");
    writeStatements(statements);
    close();
  }
  close();
}

void CodeWriter::writeContinuingLoop(const Statement &loop) {
  open("loop");
  writeStatements(loop.bodies[1]);
  open("continuing");
  writeStatements(loop.bodies[2]);
  close();
  close();
}

void CodeWriter::writeStatement(const Statement &statement) {
  const bool isOutermost = !std::exchange(isWithinStatement, true);
  if (isOutermost && statement.construct && 1 + depthOf(statement) > MaxStatementDepth)
    compilation.refuse(statement.construct->loc, "cannot nest or chain statements this deep");
  const bool hasLongStep = statement.kind == Kind::Loop && !statement.bodies[2].empty() &&
                           (statement.bodies[2].size() > 1 || statement.bodies[2][0].kind != Kind::Assign);
  if (statement.kind == Kind::Switch) {
    writeSwitch(statement);
  } else if (hasLongStep) {
    writeContinuingLoop(statement);
  } else if (statement.kind == Kind::Once) {
    open("loop");
    writeStatements(statement.bodies[0]);
    if (!text::endsWithJump(statement.bodies[0]))
      line("break;");
    close();
  } else {
    SourceWriter::writeStatement(statement);
  }
  isWithinStatement = !isOutermost;
}

} // namespace hlslc::wgsl
