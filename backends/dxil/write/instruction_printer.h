#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/write/symbols.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::dxil {

/// Prints the instructions of one lowered function, other than constructs and terminators, one for one.
class InstructionPrinter {
public:
  InstructionPrinter(const ir::Module &module, Symbols &symbols, const ir::Function &function);

  /// Where instructions go; null while the code is unreachable.
  Block *block = nullptr;
  const DebugLocation *location = nullptr;
  /// These belong at the start of the function.
  std::vector<Instruction *> allocas;

  void print(ir::Value *instruction);
  Instruction *append(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands);
  Instruction *appendOperation(Op op, Type *overload, llvm::ArrayRef<Value *> arguments);
  Value *extract(Value *aggregate, uint32_t index);
  Value *allocate(Type *type);
  Value *pointer(ir::Value *ref);
  Value *castPointer(Value *pointer, Type *pointee);
  Value *load(Value *address);
  Value *store(Value *value, Value *address);

  void define(const ir::Value *source, Value *printed) { symbols.locals[source->id] = printed; }
  /// The value as it is, which only a phi may take.
  Value *valueOf(const ir::Value *source);
  /// The validator refuses to read undef, so it becomes zero.
  Value *operandOf(const ir::Value *source);

private:
  Value *translate(ir::Value *instruction);
  Value *binary(const ir::Value *instruction, Opcode forFloat, Opcode forSigned, Opcode forUnsigned);
  Value *unary(const ir::Value *instruction);
  Value *compare(const ir::Value *instruction, Predicate forFloat, Predicate forSigned,
                 Predicate forUnsigned);
  Value *convert(const ir::Value *instruction);
  Value *cast(Opcode opcode, Value *value, Type *type);
  Value *variable(const ir::Value *instruction);
  Value *access(const ir::Value *instruction);
  Value *atomic(const ir::Value *instruction);
  Value *operation(const ir::Value *instruction, Op op, Type *overload);
  Value *targetOperation(const ir::Value *instruction);
  Value *argument(const ir::Value *source, Type *parameter);
  Value *call(const ir::Value *instruction);
  Instruction *withMathFlags(Instruction *printed, const ir::Value *source);
  bool isPrecise(const ir::Value *instruction) const;
  void mark(Instruction *printed, llvm::StringRef kind);

  // In vector_printer.cpp.
  void findUsedComponents(const ir::Function &function);
  Value *component(const ir::Value *instruction);
  Value *insert(Value *vector, const ir::Value *component, uint32_t index);
  Value *shuffle(Value *first, Value *second, llvm::ArrayRef<uint32_t> picks);
  Value *constantComponents(const ir::Value *construct);
  Value *buildVector(const ir::Value *instruction);
  Value *splat(Type *type, uint64_t bits);

  const ir::Module &module;
  Symbols &symbols;
  Module &output;
  /// The Member and Element ops that end a chain. Each is printed as one getelementptr.
  llvm::DenseSet<const ir::Value *> usedPointers;
  /// The Extracts from long vectors that are printed. The others are only parts of shuffles.
  llvm::DenseSet<const ir::Value *> usedComponents;
};

} // namespace hlslc::dxil
