// A 16-bit value is held in 32 bits as the same number. An op whose result may not fit is followed by one
// that wraps or rounds it:
//
//   u16 add(a, b)    ->    u32 and(add(a, b), 0xffff)
#include "ir/passes/analysis/regions.h"
#include "ir/passes/lower/lower.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// These give one of their operands, or a number that fits wherever those do.
constexpr OpSet Exact =
    OpSet::of({OpFamily::Composite, OpFamily::Memory, OpFamily::Choice, OpFamily::Rounding, OpFamily::Call}) |
    OpSet{Op::Min, Op::Max, Op::Clamp, Op::Saturate, Op::Step, Op::Transpose,
          Op::And, Op::Or,  Op::Xor,   Op::Shr,      Op::Rem};

class Widening {
public:
  Widening(Module &module, EnumSet<ScalarKind> kinds, HalfRounding round)
      : module(module), kinds(kinds), round(round), builder(module) {}

  void run() {
    for (DebugType &described : module.debug.types)
      if (described.type)
        described.type = widen(described.type);
    for (Global *global : module.globals) {
      global->type = widen(global->type);
      if (global->initializer)
        global->initializer = widenLiteral(global->initializer);
    }
    for (Function *function : module.functions) {
      function->returnType = widen(function->returnType);
      // This comes first, while the selectors still have their types.
      if (kinds.contains(ScalarKind::I16) && module.mayHave({Op::Switch}))
        forEachInstruction(function->body, [&](Value *instruction) {
          if (instruction->is(Op::Switch) && instruction->operand(0)->type->scalar == ScalarKind::I16)
            widenCases(*instruction->asConstruct());
        });
      retype(function->body.params);
      forEachInstruction(function->body, [&](Value *instruction) { visit(instruction); });
      if (!module.debug.isEmpty())
        forEachInstruction(function->body, [&](Value *instruction) { widenRecords(*instruction); });
    }
  }

private:
  ScalarKind widen(ScalarKind kind) const {
    if (!kinds.contains(kind))
      return kind;
    return isFloat(kind) ? ScalarKind::F32 : isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
  }

  /// What lies in a buffer keeps its type.
  const Type *widen(const Type *type) {
    if (type->isNumeric())
      return module.withScalar(type, widen(type->scalar));
    if (type->isArray())
      return module.arrayType(widen(type->element), type->count);
    if (type->isRef() && !type->layout)
      return module.refType(widen(type->element), type->space);
    if (!type->isStruct())
      return type;
    if (const Type *known = structs.lookup(type))
      return known;
    StructInfo info = *type->structure;
    bool changes = false;
    for (StructMember &member : info.members) {
      const Type *wide = widen(member.type);
      changes |= std::exchange(member.type, wide) != wide;
    }
    return structs[type] = changes ? module.structType(std::move(info)) : type;
  }

  Value *widenLiteral(Value *literal) {
    const Type *type = widen(literal->type);
    if (type == literal->type)
      return literal;
    if (literal->is(Op::Undef))
      return module.undef(type);
    if (literal->is(Op::Constant))
      return type->isFloat() ? module.number(type, literal->floatValue())
                             : module.constant(type, literal->intValue());
    Values parts;
    for (Value *part : literal->operands)
      parts.push_back(widenLiteral(part));
    return module.constantComposite(type, parts);
  }

  void retype(llvm::ArrayRef<Value *> values) {
    for (Value *value : values)
      value->type = widen(value->type);
  }

  /// A record may name a constant, or a value that has been removed.
  void widenRecords(Value &instruction) {
    if (module.debug.before(instruction).empty())
      return;
    for (DebugRecord &record : module.debug.edit(instruction.records)) {
      Value *value = record.value ? resolved(record.value) : nullptr;
      if (value && value->isLiteral())
        record.value = widenLiteral(value);
      else if (value)
        retype(value);
    }
  }

  /// A switch on a signed value has the bits of its cases extended.
  void widenCases(const Construct &choice) {
    for (Region *arm : choice.regions) {
      llvm::SmallVector<uint64_t> cases(arm->cases);
      for (uint64_t &bits : cases)
        bits = static_cast<uint32_t>(static_cast<int16_t>(bits));
      module.setCases(*arm, cases);
    }
  }

  void visit(Value *instruction) {
    forwardOperands(instruction);
    for (Value *&operand : instruction->operands)
      if (operand->isLiteral())
        operand = widenLiteral(operand);
    if (const Construct *construct = instruction->asConstruct()) {
      retype(construct->results);
      for (const Region *region : construct->regions)
        retype(region->params);
    }
    const Type *narrow = instruction->type;
    instruction->type = widen(narrow);
    builder.loc = instruction->loc;
    builder.flags = instruction->flags & FlagPrecise;
    builder.insertBefore(instruction);
    if (instruction->is(Op::Bitcast) && bitWidth(narrow->scalar) == 16)
      replace(instruction, bitcast(instruction->operand(0), narrow->scalar));
    else if (instruction->is(Op::Convert))
      convert(instruction, narrow->scalar);
    else if (narrow != instruction->type && narrow->isNumeric() && !isExact(*instruction))
      replace(instruction,
              fit(builder.emit(Prototype::of(instruction, instruction->operands)), narrow->scalar));
  }

  static bool isExact(const Value &instruction) {
    return Exact.contains(instruction.op) ||
           (instruction.type->isFloat() && (instruction.is(Op::Neg) || instruction.is(Op::Abs)));
  }

  /// It may have become a conversion to the same type, or one that changes only the sign.
  void convert(Value *instruction, ScalarKind to) {
    Value *source = instruction->operand(0);
    if (kinds.contains(to))
      replace(instruction, source->type->isBool() ? builder.convert(source, widen(to))
                                                  : fit(builder.convert(source, widen(to)), to));
    else if (source->type->scalar == to || (source->type->isInteger() && isInteger(to) &&
                                            bitWidth(source->type->scalar) == 32 && bitWidth(to) == 32))
      replace(instruction, builder.convert(source, to));
  }

  Value *bitcast(Value *source, ScalarKind to) {
    if (source->type->isFloat())
      source = builder.op(Op::FloatToHalf, {builder.convert(source, ScalarKind::F32)});
    if (!isFloat(to))
      return fit(builder.convert(source, widen(to)), to);
    return builder.convert(builder.emit(Op::HalfToFloat, module.withScalar(source->type, ScalarKind::F32),
                                        {builder.convert(source, ScalarKind::U32)}),
                           widen(to));
  }

  Value *fit(Value *value, ScalarKind kind) {
    if (isFloat(kind))
      return round(builder, value);
    if (!isSigned(kind))
      return builder.op(Op::And, {value, module.constant(value->type, 0xffff)});
    Value *half = module.constant(value->type, 16);
    return builder.op(Op::Shr, {builder.op(Op::Shl, {value, half}), half});
  }

  Module &module;
  const EnumSet<ScalarKind> kinds;
  const HalfRounding round;
  Builder builder;
  llvm::DenseMap<const Type *, const Type *> structs;
};

} // namespace

void widenScalars(Module &module, EnumSet<ScalarKind> kinds, HalfRounding round) {
  if (module.options.native16BitTypes)
    Widening(module, kinds, round).run();
}

} // namespace hlslc::ir
