// A target that turns a one-thread compute shader into C. docs/plugins.md builds it step by step.
#include "backends/api/plugin_sdk.h"
#include "backends/api/text/literals.h"
#include "backends/api/text/source_writer.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

#include <llvm/ADT/StringSet.h>

#include <fmt/core.h>

using namespace hlslc;
using namespace hlslc::ir;
using fmt::format;
using text::Expression;

namespace {

const text::ReservedWords Reserved(
    "auto bool break buffer case char const continue default do double else enum extern false float for goto "
    "if inline int long register restrict return short signed sizeof static struct switch true typedef "
    "union unsigned void volatile while asm typeof linux unix BITCAST",
    "", "_ int uint INT UINT");

/// What the kit has no operator for. It puts the operands in the places of {0} and {1}.
const char *patternOf(const Value *instruction) {
  switch (instruction->op) {
  case Op::Min: return "{0} < {1} || {1} != {1} ? {0} : {1}";
  case Op::Max: return "{0} > {1} || {1} != {1} ? {0} : {1}";
  case Op::MakeDouble: return "BITCAST(double, uint64_t, (uint64_t){1} << 32 | {0})";
  case Op::SplitDouble: return "BITCAST(uint32_t_2, double, {0})";
  case Op::HalfToFloat: return "BITCAST(_Float16, uint16_t, {0})";
  case Op::FloatToHalf: return "BITCAST(uint16_t, _Float16, {0})";
  case Op::Atomic: // The kit stores 16 bits into a word with these.
    return instruction->immAs<AtomicOp>() == AtomicOp::And  ? "__sync_fetch_and_and(&{0}, {1})"
           : instruction->immAs<AtomicOp>() == AtomicOp::Or ? "__sync_fetch_and_or(&{0}, {1})"
                                                            : nullptr;
  default: return nullptr;
  }
}

void lower(text::Translation &translation, Function &function) {
  Module &module = translation.module;
  text::lowerBuffers(translation, {}, "");
  // What has no simpler form stays as it is.
  scalarize(module, function, [](const Prototype &) { return false; });
  rewrite(module, function, [&](Builder &builder, Value *instruction) -> Value * {
    const char *pattern = patternOf(instruction);
    return pattern ? translation.spell(builder, pattern, instruction->effect(), instruction->type,
                                       instruction->operands)
                   : nullptr;
  });
  removeDeadCode(module, function);
  text::shapeControlFlow(module, function);
}

class CWriter final : text::SourceWriter {
public:
  explicit CWriter(text::Translation &translation) : SourceWriter(translation, Reserved) {}

  std::string write(Function &function, llvm::StringRef name) {
    open("void " + name + "(char *buffer(const char *slot))");
    // With one thread, every thread ID is zero.
    for (Global *global : module.globals)
      if (global->space() != Space::Resource)
        line(typeName(global->valueType()) + " " + nameOf(global) + " = " +
             (global->initializer ? literal(global->initializer).text : "{0}") + ";");
    beginFunction(function);
    writeBody(function);
    close();
    return prologue + text;
  }

private:
  /// A vector, a matrix or an array is a struct that holds an array.
  std::string typeName(const Type *type) override {
    const unsigned bits = bitWidth(type->scalar);
    if (type->isScalar())
      return type->isBool()      ? "_Bool"
             : type->isInteger() ? format("{}int{}_t", type->isSigned() ? "" : "u", bits)
             : bits == 16        ? "_Float16"
             : bits == 32        ? "float"
                                 : "double";
    const std::string element = typeName(type->element), name = format("{}_{}", element, type->count);
    if (declaredTypes.insert(name).second)
      prologue += format("typedef struct {{ {} e[{}]; }} {};\n", element, type->count, name);
    return name;
  }

  Expression scalarLiteral(const Value *constant) override {
    if (!text::isFiniteConstant(constant))
      return {format("BITCAST({}, uint64_t, {:#x})", typeName(constant->type), constant->bits)};
    return constructor(constant->type, Expression{constant->type->isFloat() ? text::floatDigits(constant)
                                                                            : text::integerDigits(constant)});
  }

  Expression constructor(const Type *type, llvm::ArrayRef<Expression> parts) override {
    if (type->isScalar())
      return {"(" + typeName(type) + ")" + parts[0].atLeast(text::Precedence::Unary),
              text::Precedence::Unary};
    std::string list;
    for (unsigned index = 0; index < type->count; ++index)
      list += parts[index % parts.size()].text + ", ";
    return {format("(({}){{{{{}}}}})", typeName(type), list)};
  }

  Expression operation(Value *instruction) override {
    const Type *type = instruction->type;
    Value *first = instruction->operands.empty() ? nullptr : instruction->operand(0);
    if (text::isKitOp(instruction, text::OpView))
      return {format("(({} *)buffer(\"{}\"))", typeName(type->element->element), slotOf(first))};
    if (text::isKitOp(instruction, text::OpCounterView))
      translation.refuse(instruction, "has no counters");
    if (instruction->is(Op::Bitcast))
      return {format("BITCAST({}, {}, {})", typeName(type), typeName(first->type), expression(first).text)};
    if (instruction->is(Op::Extract) || (instruction->is(Op::Element) && !text::isKitOp(first, text::OpView)))
      return {format("{}.e[{}]", expression(first).text,
                     subscript(instruction->is(Op::Extract) ? module.uint32(instruction->imm)
                                                            : instruction->operand(1)))};
    // C computes short types in longer ones.
    const bool widens = type->isScalar() && !instruction->is(Op::Load) &&
                        (bitWidth(type->scalar) == 16 || instruction->is(Op::Target));
    return widens ? constructor(type, SourceWriter::operation(instruction))
                  : SourceWriter::operation(instruction);
  }

  std::string slotOf(Value *handle) {
    const Global *resource = resourceOf(handle);
    const Value *index = handle->operand(1);
    if (resource->resource.binding->space != 0 || index->isLocal())
      translation.refuse(handle, "has no register spaces, and no variable index into an array of resources");
    return format("{}{}", "tubs"[static_cast<unsigned>(resource->attributes().resourceClass)],
                  resource->resource.binding->slot + index->bits);
  }

  std::string prologue = "#include <stdint.h>\n"
                         "#define BITCAST(To, From, value) ((union { From from; To to; }){value}.to)\n"
                         "typedef struct { uint32_t e[2]; } uint32_t_2;\n";
  llvm::StringSet<> declaredTypes = {"uint32_t_2"};
};

constexpr TargetOption Options[] = {
    {"c-function", OptionForm::Joined, "NAME", "The name of the C function (default: shader)"},
};

class CTarget final : public Target {
public:
  const TargetDescription &description() const override {
    static const TargetDescription about{.name = "c",
                                         .summary = "A one-thread compute shader as C",
                                         .defaultRuleSet = "dx",
                                         .options = Options,
                                         .capabilities = {.stages = {Stage::Compute},
                                                          .features = {Feature::SourceNames},
                                                          .computeGroup = {.maxThreads = 1}}};
    return about;
  }

  std::vector<std::string> macros(const TargetRequest &) const override { return {"__c_target__"}; }

  TargetOutputs compile(Module &module, const TargetRequest &request,
                        Diagnostics &diagnostics) const override {
    text::Translation translation(module, description(), diagnostics);
    Function &function = *module.entryPoints.front().function;
    lower(translation, function);
    if (diagnostics.hasErrors())
      return {};
    const std::string code =
        CWriter(translation).write(function, request.last("c-function").value_or("shader"));
    return {.binary = code, .listing = code};
  }
};

const CTarget target;

} // namespace

HLSLC_PLUGIN(target)
