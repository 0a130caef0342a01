// Every value becomes a list of C expressions, one for each of its scalars, and every ref a C pointer.
#include "c_writer.h"

#include "ir/core/address.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

#include <fmt/core.h>

using namespace hlslc::ir;
using fmt::format;

namespace {

/// {0}, {1} and {2} are the operands, {3} is the result's type, and {4} the first operand's.
const char *patternOf(Op op) {
  switch (op) {
  case Op::Add: return "{0} + {1}";
  case Op::Sub: return "{0} - {1}";
  case Op::Mul: return "{0} * {1}";
  case Op::Div: return "{0} / {1}";
  case Op::And: return "{0} & {1}";
  case Op::Or: return "{0} | {1}";
  case Op::Xor: return "{0} ^ {1}";
  case Op::Shl: return "{0} << {1}";
  case Op::Shr: return "{0} >> {1}";
  case Op::Min: return "{0} < {1} || {1} != {1} ? {0} : {1}";
  case Op::Max: return "{0} > {1} || {1} != {1} ? {0} : {1}";
  case Op::Equal: return "{0} == {1}";
  case Op::NotEqual: return "{0} != {1}";
  case Op::Less: return "{0} < {1}";
  case Op::LessEqual: return "{0} <= {1}";
  case Op::Greater: return "{0} > {1}";
  case Op::GreaterEqual: return "{0} >= {1}";
  case Op::Select: return "{0} ? {1} : {2}";
  case Op::Convert: return "{0}";
  case Op::Bitcast: return "BITCAST({3}, {4}, {0})";
  case Op::MakeDouble: return "BITCAST(double, uint64_t, (uint64_t){1} << 32 | {0})";
  case Op::HalfToFloat: return "BITCAST(_Float16, uint16_t, {0})";
  case Op::FloatToHalf: return "BITCAST(uint16_t, _Float16, {0})";
  default: return nullptr;
  }
}

constexpr const char *Prologue =
    "#include <stdint.h>\n"
    "#define BITCAST(To, From, value) ((union { From from; To to; }){value}.to)\n";

/// In a buffer, a bool or a min-precision scalar takes the `bytes` that its layout says.
std::string cType(ScalarKind kind, unsigned bytes) {
  if (isFloat(kind))
    return bytes == 2 ? "_Float16" : bytes == 4 ? "float" : "double";
  return format("{}int{}_t", isSigned(kind) ? "" : "u", bytes * 8);
}

std::string cType(const Type *type) {
  ScalarKind kind = type->withoutArrays()->scalar;
  return kind == ScalarKind::Bool ? "_Bool" : cType(kind, bitWidth(kind) / 8);
}

using Scalars = std::vector<std::string>;

class Writer {
public:
  explicit Writer(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  void writeGlobal(Global *global);
  void writeRegion(const Region &region);

  std::string text;

private:
  Scalars scalarsOf(Value *value);
  std::string first(Value *value) { return scalarsOf(value).front(); }
  std::string freshName() { return format("v{}", names++); }
  void declare(Value *value, const Scalars &initial = {});
  void assign(llvm::ArrayRef<Value *> variables, llvm::ArrayRef<Value *> values);
  Scalars placesOf(Value *ref);
  void writeInstruction(Value *instruction);
  void writeArithmetic(Value *instruction);
  void writeConstruct(Construct *construct);
  void writeJump(Value *jump);
  void refuse(Value *value, const std::string &what);

  Diagnostics &diagnostics;
  llvm::DenseMap<const Value *, Scalars> known;
  unsigned names = 0;
};

void Writer::refuse(Value *value, const std::string &what) {
  diagnostics.error(value->loc, "the c target does not support " + what);
}

Scalars Writer::scalarsOf(Value *value) {
  if (value->is(Op::Undef))
    return Scalars(value->type->leafCount, "0");
  if (value->is(Op::Constant))
    return {format("BITCAST({}, uint64_t, {:#x})", cType(value->type), value->bits)};
  if (!value->is(Op::ConstantComposite) && !value->is(Op::Construct))
    return known.lookup(value);
  Scalars all;
  for (Value *part : value->operands)
    llvm::append_range(all, scalarsOf(part));
  return all;
}

/// Gives each scalar of `value` a C variable.
void Writer::declare(Value *value, const Scalars &initial) {
  Scalars variables;
  for (size_t i = 0; i < value->type->leafCount; ++i) {
    variables.push_back(freshName());
    text += format("{} {} = {};\n", cType(value->type), variables[i], initial.empty() ? "0" : initial[i]);
  }
  known[value] = variables;
}

/// All values are read before any variable is written, since a loop may swap two of its parameters.
void Writer::assign(llvm::ArrayRef<Value *> variables, llvm::ArrayRef<Value *> values) {
  std::string writes;
  for (auto [variable, value] : llvm::zip_equal(variables, values)) {
    for (auto [to, from] : llvm::zip_equal(scalarsOf(variable), scalarsOf(value))) {
      std::string copy = freshName();
      text += format("{} {} = {};\n", cType(value->type), copy, from);
      writes += format("{} = {};\n", to, copy);
    }
  }
  text += writes;
}

/// The C lvalue of each scalar that `ref` points at. No layout rule appears here: the IR has the offsets.
Scalars Writer::placesOf(Value *ref) {
  Scalars places;
  if (!ref->type->layout) {
    for (size_t i = 0; i < ref->type->element->leafCount; ++i)
      places.push_back(format("({})[{}]", first(ref), i));
    return places;
  }
  Address address = addressOf(ref);
  std::string start = format("{} + {}", first(address.root), address.constant);
  for (const Address::Term &term : address.terms)
    start += format(" + {} * {}", first(term.index), term.stride);
  forEachScalar(ref->type->element, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
    places.push_back(format("*({} *)({} + {})", cType(kind, size), start, offset));
  });
  return places;
}

void Writer::writeGlobal(Global *global) {
  if (global->space() == Space::Resource)
    return;
  // With one thread, every thread ID is zero.
  std::string values = global->initializer ? llvm::join(scalarsOf(global->initializer), ", ") : "0";
  known[global] = {freshName()};
  text += format("{} {}[{}] = {{{}}};\n", cType(global->valueType()), first(global),
                 global->valueType()->leafCount, values);
}

void Writer::writeArithmetic(Value *instruction) {
  // expandOps has removed the remainders of floats.
  const char *pattern = instruction->is(Op::Rem) ? "{0} % {1}" : patternOf(instruction->op);
  if (!pattern)
    return refuse(instruction, format("the operation '{}'", opInfo(instruction->op).name.str()));
  Scalars results;
  for (size_t i = 0; i < instruction->type->leafCount; ++i) {
    std::string operands[3];
    for (auto [operand, value] : llvm::zip(operands, instruction->operands)) {
      Scalars scalars = scalarsOf(value);
      operand = scalars[i % scalars.size()];
    }
    results.push_back(format(fmt::runtime(pattern), operands[0], operands[1], operands[2],
                             cType(instruction->type), cType(instruction->operand(0)->type)));
  }
  declare(instruction, results);
}

void Writer::writeConstruct(Construct *construct) {
  std::string label = freshName();
  known[construct] = {label};
  for (Value *result : construct->results)
    declare(result);
  if (construct->is(Op::Loop)) {
    for (auto [parameter, initial] : llvm::zip_equal(construct->body().params, construct->operands))
      declare(parameter, scalarsOf(initial));
    for (Value *parameter : construct->latch().params)
      declare(parameter);
  }
  // Every region ends with a jump, so none falls into the next.
  for (auto [index, region] : llvm::enumerate(construct->regions)) {
    text += format("{}_{}:\n", label, index);
    if (construct->is(Op::If) && index == 0)
      text += format("if ({})\n", first(construct->operand(0)));
    Scalars matches;
    for (uint64_t value : region->cases)
      matches.push_back(
          format("{} == ({}){:#x}", first(construct->operand(0)), cType(construct->operand(0)->type), value));
    text += matches.empty() ? "{\n" : format("if ({}) {{\n", llvm::join(matches, " || "));
    writeRegion(*region);
    text += "}\n";
  }
  text += format("{}_end:;\n", label);
}

void Writer::writeJump(Value *jump) {
  Construct *target = jump->target;
  auto go = [&](const char *place, llvm::ArrayRef<Value *> variables, llvm::ArrayRef<Value *> values) {
    text += "{\n";
    assign(variables, values);
    text += format("goto {}_{};\n}}\n", first(target), place);
  };
  if (jump->is(Op::Continue))
    return go("1", target->latch().params, jump->operands);
  if (jump->is(Op::NextIf))
    text += format("if ({})\n", first(jump->operand(0)));
  if (!jump->is(Op::Exit))
    go("0", target->body().params, nextValues(jump));
  if (!jump->is(Op::Next))
    go("end", target->results, exitValues(jump));
}

void Writer::writeInstruction(Value *instruction) {
  auto operand = [&](unsigned index) { return first(instruction->operand(index)); };
  auto alias = [&](Scalars scalars) { known[instruction] = std::move(scalars); };
  const Type *type = instruction->type;
  switch (instruction->op) {
  case Op::Return: text += "return;\n"; break;
  case Op::Construct: break;
  case Op::Extract: {
    Scalars whole = scalarsOf(instruction->operand(0));
    return alias(llvm::ArrayRef(whole).slice(instruction->imm * type->leafCount, type->leafCount).vec());
  }
  case Op::SplitDouble: {
    std::string bits = format("BITCAST(uint64_t, double, {})", operand(0));
    return declare(instruction, {bits, bits + " >> 32"});
  }
  case Op::Var:
    alias({freshName()});
    text += format("{} {}[{}];\n", cType(type->element), first(instruction), type->element->leafCount);
    break;
  case Op::Handle: {
    Global *resource = resourceOf(instruction);
    Binding binding = *resource->resource.binding;
    char letter = "tubs"[static_cast<unsigned>(resource->attributes().resourceClass)];
    Value *index = instruction->operand(1);
    if (binding.space != 0 || (!index->isNone() && !index->isConstant()))
      return refuse(instruction, "register spaces, or a variable index into an array of resources");
    return alias({format("buffer(\"{}{}\")", letter, binding.slot + (index->isNone() ? 0 : index->bits))});
  }
  // addressOf counts a RawRef's offset, but not a RecordRef's index.
  case Op::BlockRef:
  case Op::RawRef: return alias({operand(0)});
  case Op::RecordRef:
    return alias({format("{} + {} * {}", operand(0), operand(1),
                         instruction->operand(0)->type->resource->layout->stride)});
  case Op::Member:
  case Op::Element:
    // placesOf follows a path into a buffer from its end, and variables hold no structs.
    if (!type->layout)
      alias({format("{} + {} * {}", operand(0), operand(1), type->element->leafCount)});
    break;
  case Op::Load: return declare(instruction, placesOf(instruction->operand(0)));
  case Op::Store:
    for (auto [place, value] :
         llvm::zip_equal(placesOf(instruction->operand(0)), scalarsOf(instruction->operand(1))))
      text += format("{} = {};\n", place, value);
    break;
  default: return writeArithmetic(instruction);
  }
}

void Writer::writeRegion(const Region &region) {
  for (Value *instruction : region) {
    if (diagnostics.hasErrors())
      return;
    if (Construct *construct = instruction->asConstruct())
      writeConstruct(construct);
    else if (instruction->isTerminator() && !instruction->is(Op::Return))
      writeJump(instruction);
    else
      writeInstruction(instruction);
  }
}

} // namespace

bool canWrite(Op op) { return patternOf(op) != nullptr; }

std::string writeC(Module &module, Function &function, llvm::StringRef name, Diagnostics &diagnostics) {
  Writer writer(diagnostics);
  for (Global *global : module.globals)
    writer.writeGlobal(global);
  writer.writeRegion(function.body);
  return format("{}void {}(char *buffer(const char *slot)) {{\n{}}}\n", Prologue, name.str(), writer.text);
}
