#include "backends/api/text/translation.h"

#include "ir/core/address.h"
#include "ir/passes/analysis/source_names.h"
#include "ir/text/text.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::text {

using namespace ir;

void Translation::refuse(SourceLoc loc, const llvm::Twine &lack) {
  if (!loc.isKnown() && !module.entryPoints.empty())
    loc = module.entryPoints.front().loc;
  diagnostics.error(loc, target.fault(lack.str()));
}

Value *Translation::refuse(const Value *instruction, const llvm::Twine &lack) {
  refuse(instruction->loc, lack);
  return instruction->type->isVoid() ? module.none() : module.undef(instruction->type);
}

Value *Translation::spell(Builder &builder, llvm::StringRef pattern, Effect effect, const Type *type,
                          llvm::ArrayRef<Value *> operands) {
  auto [entry, isNew] = patternNumbers.try_emplace(pattern, patterns.size());
  if (isNew)
    patterns.push_back(entry->first());
  return builder.targetOp(FirstPattern + entry->second, effect, type, operands);
}

Value *Translation::call(Builder &builder, llvm::StringRef function, Effect effect, const Type *type,
                         llvm::ArrayRef<Value *> operands) {
  std::string pattern = function.contains('(') ? function.str() : function.str() + "(";
  Values given;
  for (Value *operand : operands)
    if (!operand->isNone()) {
      pattern += (given.empty() ? "{" : ", {") + std::to_string(given.size()) + "}";
      given.push_back(operand);
    }
  return spell(builder, pattern + ")", effect, type, given);
}

llvm::StringRef Translation::patternOf(const Value *instruction) const {
  return instruction->is(Op::Target) && instruction->imm >= FirstPattern
             ? patterns[instruction->imm - FirstPattern]
             : "";
}

std::string Translation::loweredText() const {
  constexpr llvm::StringLiteral OpNames[FirstPattern] = {"",     "swizzle", "splat",       "compose",
                                                         "copy", "view",    "counter view"};
  const std::string plain = printModule(module);
  std::string text;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(plain).rtrim(), '\n')) {
    text += line;
    uint32_t number = 0;
    llvm::StringRef after = line.split(" target<").second;
    if (!after.consumeInteger(10, number) && number < FirstPattern + patterns.size())
      text += " ; " + (number < FirstPattern ? OpNames[number] : patterns[number - FirstPattern]).str();
    text += '\n';
  }
  return text;
}

void Translation::findSourceNames(const Function &function) {
  if (namedFunctions.insert(&function).second)
    for (NamedValue &named : ir::findSourceNames(module, function))
      sourceNames.try_emplace(named.value, std::move(named.name));
}

llvm::StringRef Translation::sourceNameOf(const Value *value) const {
  if (value->is(Op::Var) && value->text)
    return value->text;
  auto found = sourceNames.find(value);
  return found == sourceNames.end() ? llvm::StringRef() : found->second;
}

bool Translation::hasNoEffect(const Function *function) {
  if (auto known = effectless.find(function); known != effectless.end())
    return known->second;
  bool hasNone = !function->isExternal;
  forEachInstruction(function->body, [&](Value *instruction) {
    if (instruction->is(Op::Call))
      hasNone = hasNone && hasNoEffect(instruction->callee);
    else if (instruction->effect() == Effect::Write)
      hasNone &= instruction->is(Op::Store) && rootOf(instruction->operand(0))->is(Op::Var);
  });
  return effectless[function] = hasNone;
}

} // namespace hlslc::text
