// Names, text and statements. source_writer_expressions.cpp has the rest.
#include "backends/api/text/source_writer.h"

#include "ir/core/address.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::text {

using namespace ir;
using Kind = Statement::Kind;

SourceWriter::SourceWriter(Translation &translation, const ReservedWords &reserved, LoopLanguage loops)
    : translation(translation), module(translation.module), globalNames(reserved), reserved(reserved),
      loops(loops) {}

void SourceWriter::line(const llvm::Twine &content) {
  const std::string spelt = content.str();
  text.append(spelt.empty() ? 0 : 2 * nesting, ' ').append(spelt).push_back('\n');
}

void SourceWriter::open(const llvm::Twine &header) {
  line(header + " {");
  deepestNesting = std::max(deepestNesting, ++nesting);
}

void SourceWriter::close(const llvm::Twine &closing) {
  --nesting;
  line(closing);
}

/// A local that is in scope must not hide a name that is first asked for within its function.
std::string SourceWriter::claimGlobal(llvm::StringRef wish) {
  std::string name = globalNames.claim(wish);
  while (localNames && localNames->has(name))
    name = globalNames.claim(wish);
  return name;
}

std::string SourceWriter::nameOf(const Value *value) {
  if (const Variable *variable = body.named.lookup(value))
    value = variable->values.front();
  if (auto known = valueNames.find(value); known != valueNames.end())
    return known->second;
  return valueNames[value] = claimGlobal(value->asGlobal() ? value->asGlobal()->name : "");
}

std::string SourceWriter::nameOf(const Function *function) {
  auto [entry, isNew] = functionNames.try_emplace(function);
  if (isNew)
    entry->second = claimGlobal(function->name);
  return entry->second;
}

std::string SourceWriter::structName(const Type *type) {
  if (auto known = structNames.find(type); known != structNames.end())
    return known->second.name;
  llvm::StringRef wish = type->structure->name;
  StructNames names{claimGlobal(wish.empty() ? "Struct" : wish)};
  Names scope = Names::ofMembers(reserved);
  for (const StructMember &member : type->members()) {
    names.members.push_back(scope.claim(member.name.empty() && member.isBase ? "base" : member.name));
    if (member.type->withoutArrays()->isStruct())
      structName(member.type->withoutArrays());
  }
  structs.push_back(type);
  return (structNames[type] = std::move(names)).name;
}

std::string SourceWriter::memberName(const Type *type, unsigned index) {
  if (!structNames.contains(type))
    structName(type);
  return structNames[type].members[index];
}

std::string SourceWriter::claimLocal(const Value *value) {
  const Variable *variable = body.named.lookup(value);
  llvm::StringRef wish = translation.sourceNameOf(value);
  for (size_t index = 0; variable && wish.empty() && index < variable->values.size(); ++index)
    wish = translation.sourceNameOf(variable->values[index]);
  const Value *ref = value->is(Op::Load) ? value->operand(0) : nullptr;
  if (wish.empty() && ref && ref->is(Op::Member))
    wish = ref->operand(0)->type->element->members()[ref->imm].name;
  return valueNames[value] = localNames->claim(wish.empty() ? (variable || value->is(Op::Var) ? "v" : "t") +
                                                                  std::to_string(++unnamedLocals)
                                                            : wish);
}

void SourceWriter::beginFunction(Function &function) {
  localNames.emplace(Names::within(globalNames));
  translation.findSourceNames(function);
  unnamedLocals = 0;
  body = FunctionBody();
  for (const Value *parameter : function.body.params)
    claimLocal(parameter);
}

void SourceWriter::writeBody(Function &function) {
  body = buildStatements(translation, function, loops);
  writeStatements(body.statements);
}

void SourceWriter::writeStatements(const Statements &statements) {
  for (const Statement &statement : statements)
    writeStatement(statement);
}

std::string SourceWriter::assignment(const std::string &target, Value *value,
                                     llvm::function_ref<bool(Value *)> isTarget) {
  constexpr OpSet Compound = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::And,
                              Op::Or,  Op::Xor, Op::Rem, Op::Shl, Op::Shr};
  if (!Compound.contains(value->op) || !inlined(value, value->op) || value->type->isBool() ||
      !isTarget(value->operand(0)))
    return target + " = " + expression(value).text;
  // What the language made of the whole operation says whether it is an operator at all.
  const Expression whole = expression(value);
  llvm::StringRef rest = whole.text;
  if (whole.symbol.empty() || !rest.consume_front(target + " " + whole.symbol.str() + " "))
    return target + " = " + whole.text;
  const bool isStep =
      value->type->isScalar() && value->type->isInteger() && whole.precedence == Precedence::Sum;
  if (isStep && target[0] != '*' && (rest == "1" || rest == "1u"))
    return target + whole.symbol.str() + whole.symbol.str();
  return target + " " + whole.symbol.str() + "= " + rest.str();
}

std::string SourceWriter::simpleStatement(const Statement &statement) {
  Value *value = statement.value;
  if (statement.kind == Kind::Let) {
    if (value->is(Op::Var))
      return declaration(value, value->type->element, claimLocal(value), true, false);
    const std::string initial = operation(value).text;
    return declaration(value, value->type, claimLocal(value), false, true) + " = " + initial;
  }
  if (statement.kind == Kind::Declare) {
    const std::string initial = value ? " = " + expression(value).text : "";
    const Value *first = statement.variable->values.front();
    return declaration(first, first->type, claimLocal(first), true, value != nullptr) + initial;
  }
  if (statement.kind == Kind::Assign)
    return assignment(nameOf(statement.variable->values.front()), value,
                      [&](Value *operand) { return body.named.lookup(operand) == statement.variable; });
  if (!value->is(Op::Store))
    return operation(value).text;
  return assignment(expression(value->operand(0)).text, value->operand(1), [&](Value *operand) {
    return inlined(operand, Op::Load) && operand->operand(0) == value->operand(0);
  });
}

void SourceWriter::writeIf(const Statement &first) {
  open("if (" + condition(first.value, first.isNegated).text + ")");
  for (const Statement *choice = &first;;) {
    writeStatements(choice->bodies[0]);
    const Statements &otherwise = choice->bodies[1];
    if (otherwise.empty())
      break;
    --nesting;
    if (otherwise.size() != 1 || otherwise[0].kind != Kind::If) {
      open("} else");
      writeStatements(otherwise);
      break;
    }
    choice = &otherwise[0];
    open("} else if (" + condition(choice->value, choice->isNegated).text + ")");
  }
  close();
}

void SourceWriter::writeSwitch(const Statement &statement) {
  open("switch (" + expression(statement.value).text + ")");
  for (auto [arm, statements] : llvm::zip_equal(statement.construct->regions, statement.bodies)) {
    std::vector<std::string> labels;
    for (uint64_t bits : arm->cases)
      labels.push_back("case " + literal(module.constant(statement.value->type, bits)).text + ":");
    if (arm == statement.construct->regions.back())
      labels.emplace_back("default:");
    if (labels.empty())
      continue;
    open(llvm::join(labels, " "));
    writeStatements(statements);
    if (!endsWithJump(statements))
      line("break;");
    close();
  }
  close();
}

void SourceWriter::writeLoop(const Statement &loop) {
  const std::string start = loop.bodies[0].empty() ? "" : simpleStatement(loop.bodies[0].front());
  const std::string test = loop.value ? condition(loop.value, loop.isNegated).text : "true";
  std::vector<std::string> steps;
  for (const Statement &step : loop.bodies[2])
    steps.push_back(simpleStatement(step));
  open(steps.empty() ? "while (" + test + ")"
                     : "for (" + start + "; " + test + "; " + llvm::join(steps, ", ") + ")");
  writeStatements(loop.bodies[1]);
  close();
}

void SourceWriter::writePlainStatement(const Statement &statement) {
  switch (statement.kind) {
  case Kind::Let:
  case Kind::Declare:
  case Kind::Assign:
  case Kind::Effect: return line(simpleStatement(statement) + ";");
  case Kind::If: return writeIf(statement);
  case Kind::Switch: return writeSwitch(statement);
  case Kind::Loop: return writeLoop(statement);
  case Kind::Once:
    open("do");
    writeStatements(statement.bodies[0]);
    return close("} while (false);");
  case Kind::Break: return line("break;");
  case Kind::Continue: return line("continue;");
  case Kind::Return:
    return line(statement.value ? "return " + expression(statement.value).text + ";" : "return;");
  }
}

} // namespace hlslc::text
