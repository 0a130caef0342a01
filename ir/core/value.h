#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/ops.h"
#include "ir/core/types.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Compiler.h>

namespace hlslc::ir {

class DebugInfo;
struct Construct;
struct Function;
struct Global;
struct Region;

enum ValueFlag : uint8_t {
  FlagPrecise = 1,          ///< No inexact rewrite, fusing or reordering may touch it.
  FlagNonUniform = 2,       ///< Of a Handle or HeapHandle: its index may differ between lanes.
  FlagCoherent = 4,         ///< Of a HeapHandle: globallycoherent.
  FlagReorderCoherent = 32, ///< Of a HeapHandle: reordercoherent.
  FlagSparse = 8,           ///< Of a read that a Status asks about. Passes keep it whole.
};

/// An instruction that the source spells in inline SPIR-V.
struct SpirvInstruction {
  uint32_t opcode = 0;
  std::string extendedSet;      ///< Empty for a core instruction.
  uint64_t literalOperands = 0; ///< Bit i: operand i is a constant, written as a literal.
  std::vector<uint32_t> capabilities;
  std::vector<std::string> extensions;
  std::vector<SpirvAnnotation> decorations; ///< On its result.
};

/// An instruction, or one of the values that belong to no region (see ops.def).
///
/// Values are lexically scoped: an operand is a constant, a global, an earlier instruction or a result of an
/// earlier construct in this or an enclosing region, or a parameter of one of those regions. A loop's latch
/// does not see into its body. There are no use lists.
struct Value {
  Op op = Op::None; ///< Set it with Module::changeOp.
  uint8_t flags = 0;
  Effect targetEffect = Effect::Write; ///< Of Op::Target.
  uint32_t imm = 0;
  uint32_t id = 0;      ///< Below Module::valueCount(), for side tables. Output must not depend on it.
  uint32_t scratch = 0; ///< Belongs to whichever ValueMap saw it last; see also Module::freeScratch.
  const Type *type = nullptr;
  /// Set by a pass to what takes this value's place; see forwardOperands. All that a use asks of its operand
  /// lies up to here, most often in one line of the cache.
  Value *replacement = nullptr;
  llvm::MutableArrayRef<Value *> operands;
  Value *next = nullptr;
  Value *previous = nullptr;
  Region *parent = nullptr;
  union {
    /// A Constant's bits, zero-extended: IEEE half for F16, and IEEE single for MinF16.
    uint64_t bits = 0;
    Construct *target;
    Function *callee;
    const char *text; ///< From Module::save, or null.
    const SpirvInstruction *spirv;
  };
  SourceLoc loc;
  uint32_t records = 0; ///< See DebugInfo::before.

  Value *operand(unsigned index) const { return operands[index]; }
  bool is(Op other) const { return op == other; }
  bool has(ValueFlag flag) const { return (flags & flag) != 0; }
  template <class Enum>
  Enum immAs() const {
    return static_cast<Enum>(imm);
  }
  Effect effect() const { return op == Op::Target ? targetEffect : effectOf(op); }
  OpFamily family() const { return familyOf(op); }

  bool isNone() const { return op == Op::None; }
  bool isConstant() const { return op == Op::Constant || op == Op::ConstantComposite; }
  /// A constant, Undef or None.
  bool isLiteral() const { return family() == OpFamily::Constant; }
  /// Whether it belongs to one function: it is neither a literal nor a global.
  bool isLocal() const { return !isLiteral() && op != Op::Global; }
  bool isConstruct() const { return family() == OpFamily::Control; }
  bool isTerminator() const { return effectOf(op) == Effect::Terminator; }
  /// Whether it is one of the instructions in a region's list.
  bool isInstruction() const { return isLocal() && family() != OpFamily::Received; }

  /// A Constant's value, sign-extended if its type is signed.
  int64_t intValue() const;
  /// A float Constant's value.
  double floatValue() const;

  inline Construct *asConstruct();
  inline const Construct *asConstruct() const;
  /// Null unless it is a global.
  Global *asGlobal();
  const Global *asGlobal() const;
};

/// A list of instructions that ends with a terminator. Iteration allows the current one to be removed.
struct Region {
  Value *first = nullptr;
  Value *last = nullptr;
  Construct *owner = nullptr;            ///< Null for a function's body.
  llvm::MutableArrayRef<Value *> params; ///< Of a function's body, or a loop's body or latch.
  llvm::ArrayRef<uint64_t> cases; ///< Of a Switch arm but the last: the bits of the values that pick it.
  DebugInfo *debug = nullptr;     ///< Its module's.
  uint32_t lastRecords = 0;       ///< See DebugInfo::atEnd.

  struct Iterator {
    Value *current;
    Value *following;
    explicit Iterator(Value *at) : current(at), following(at ? at->next : nullptr) {}
    Value *operator*() const { return current; }
    Iterator &operator++() { return *this = Iterator(following); }
    bool operator!=(const Iterator &other) const { return current != other.current; }
  };
  Iterator begin() const { return Iterator(first); }
  Iterator end() const { return Iterator(nullptr); }

  bool isTerminated() const { return last && last->isTerminator(); }
  /// The debug records before an instruction, or at the end if that is null.
  uint32_t &recordsAt(Value *position) { return position ? position->records : lastRecords; }
  /// Puts `value` before `position`, or at the end if that is null. It follows the debug records there.
  void insert(Value *value, Value *position);
  /// Its debug records stay where they are.
  void remove(Value *value);
};

/// An If, Switch, Loop or Block.
///
/// Lanes that enter a construct together meet again at its end, and at a loop's latch. Code after a construct
/// that nothing exits never runs, and still ends with a terminator. A latch is left only through its own
/// terminator.
struct Construct : Value {
  llvm::MutableArrayRef<Region *> regions;
  llvm::MutableArrayRef<Value *> results;

  ControlHint hint() const { return immAs<ControlHint>(); }
  Region &thenRegion() const { return *regions[0]; }
  Region &elseRegion() const { return *regions[1]; }
  Region &body() const { return *regions[0]; }
  Region &latch() const { return *regions[1]; }
};

Construct *Value::asConstruct() { return isConstruct() ? static_cast<Construct *>(this) : nullptr; }
const Construct *Value::asConstruct() const {
  return isConstruct() ? static_cast<const Construct *>(this) : nullptr;
}

/// The end of a chain of replacements.
inline Value *resolved(Value *value) {
  while (value->replacement)
    value = value->replacement;
  return value;
}

/// Points each operand at what replaced it. A pass that sets Value::replacement calls this on every later
/// instruction, so that no replaced value is left in use.
inline void forwardOperands(Value *value) {
  for (Value *&operand : value->operands)
    operand = resolved(operand);
}

/// Instructions lie mostly in order, but the processor does not foresee a linked list.
inline void prefetchNear(const Value *instruction, intptr_t bytesOn) {
  const uintptr_t ahead = reinterpret_cast<uintptr_t>(instruction) + bytesOn;
  LLVM_PREFETCH(reinterpret_cast<void *>(ahead), 0, 3);
  LLVM_PREFETCH(reinterpret_cast<void *>(ahead + 64), 0, 3);
  LLVM_PREFETCH(reinterpret_cast<void *>(ahead + 128), 0, 3);
}
inline constexpr intptr_t PrefetchDistance = 2048;

/// Visits each instruction in order, a construct before its regions. The visitor may remove the instruction
/// that it is given, or insert before it.
template <class Visit>
void forEachInstruction(const Region &region, Visit &&visit) {
  for (Value *value : region) {
    prefetchNear(value, PrefetchDistance);
    visit(value);
    if (Construct *construct = value->asConstruct(); construct && construct->parent)
      for (Region *inner : construct->regions)
        forEachInstruction(*inner, visit);
  }
}

/// The operands of an Exit or a NextIf that become its construct's results.
llvm::MutableArrayRef<Value *> exitValues(const Value *terminator);
/// The operands of a Next or a NextIf that become the body's parameters.
llvm::MutableArrayRef<Value *> nextValues(const Value *terminator);

/// The scalar that fills every component of a vector or matrix (or the value, if it is a scalar), or null.
Value *splatValue(Value *value);

} // namespace hlslc::ir
