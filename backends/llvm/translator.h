// Translates the IR's functions to LLVM IR: control flow, arithmetic and memory. What depends on the machine
// that runs the shader, such as resources, waves and stage inputs, is left to a subclass.
#pragma once

#include "backends/llvm/dwarf.h"

#include <llvm/IR/Module.h>

namespace hlslc::native {

/// A value is its scalars and handles, depth first. A ref outside a buffer is its address, and whether its
/// indices were in range. A ref into a buffer has no value: each access works out its own address.
using Scalars = llvm::SmallVector<llvm::Value *, 4>;

/// The result has no undefined behaviour: undefined values are 0, and division, conversion and every access
/// to memory are guarded.
class Translator {
public:
  Translator(ir::Module &source, llvm::Module &output, ir::Diagnostics &diagnostics);
  virtual ~Translator() = default;

  /// Fills in debug information, and reports a module that LLVM's verifier refuses. False after any error.
  bool finish();

protected:
  struct Buffer {
    llvm::Value *data, *size;
  };

  /// Memory that is not a constant table.
  virtual llvm::Value *addressOfGlobal(const ir::Global &global) = 0;
  virtual Buffer bufferOf(llvm::Value *handle) = 0;
  /// An op that the base class does not know. A TexelRef gives only its address, or null.
  virtual Scalars emitMachineOp(const ir::Value &value) = 0;
  virtual void emitReturn(const Scalars &result) = 0;
  /// Called before a latch's terminator.
  virtual void endIteration(const ir::Construct &loop) {}

  /// Gives `function` its first block, and moves there.
  void beginFunction(llvm::Function *function, ir::Function &original);
  void emitBody(const ir::Function &original, llvm::ArrayRef<llvm::Value *> arguments = {});

  llvm::Type *scalarType(ir::ScalarKind kind);
  llvm::Type *memoryType(const ir::Type *type);
  llvm::SmallVector<llvm::Type *, 4> leafTypes(const ir::Type *type);
  llvm::Constant *constantOf(const ir::Value *value);
  Scalars zeros(const ir::Type *type);
  Scalars get(const ir::Value *value);
  llvm::Value *scalar(const ir::Value *value) { return get(value)[0]; }
  llvm::BasicBlock *newBlock(const char *name);
  llvm::AllocaInst *newVariable(llvm::Type *type, const llvm::Twine &name = "");
  /// By value, as ir::Op::Convert does.
  llvm::Value *convert(llvm::Value *value, ir::ScalarKind from, ir::ScalarKind to);
  /// One component of a componentwise op on `kind`; null if the op is not arithmetic.
  llvm::Value *arithmetic(ir::Op op, ir::ScalarKind kind, llvm::ArrayRef<llvm::Value *> operands);
  /// Whether another thread may be writing what a Load or a TexelLoad in a loop reads.
  static bool mayPoll(const ir::Value &read);
  /// The index of a Handle op's descriptor, as a register number.
  llvm::Value *registerOf(const ir::Value &handle);

  ir::Module &source;
  llvm::Module &output;
  ir::Diagnostics &diagnostics;
  llvm::IRBuilder<> builder;

private:
  /// A block that is reached with values, which become its phis.
  struct Label {
    llvm::BasicBlock *block = nullptr;
    llvm::SmallVector<llvm::PHINode *, 4> phis;
  };
  struct Labels {
    Label exit, body, latch;
  };

  Label newLabel(const char *name, llvm::ArrayRef<ir::Value *> parameters);
  llvm::BasicBlock *pass(const Label &label, llvm::ArrayRef<ir::Value *> arguments);
  void emitRegion(const ir::Region &region);
  void emitRegionIn(llvm::BasicBlock *block, const ir::Region &region);
  void emitConstruct(const ir::Construct &construct);
  void emitTerminator(const ir::Value &terminator);
  Scalars emitInstruction(ir::Value &value);
  Scalars emitComponentwise(const ir::Value &value);
  llvm::Value *integerArithmetic(ir::Op op, bool isSigned, llvm::ArrayRef<llvm::Value *> operands);
  llvm::Value *floatArithmetic(ir::Op op, llvm::ArrayRef<llvm::Value *> operands);
  llvm::Value *divide(ir::Op op, bool isSigned, llvm::Value *dividend, llvm::Value *divisor);
  /// Gives the next instructions the location of `value`, and says what variables hold before it.
  void describe(const ir::Value &value);
  void keepForDebugger(llvm::AllocaInst *variable);
  void describeSharedMemory();

  /// One scalar in memory.
  struct StoredScalar {
    llvm::Value *address, *isValid;
    ir::ScalarKind kind, storedKind;
  };
  llvm::SmallVector<StoredScalar, 4> scalarsAt(ir::Value *ref);
  llvm::SmallVector<StoredScalar, 4> scalarsInBuffer(ir::Value *ref);
  void addScalars(const ir::Type *type, llvm::Value *address, llvm::Value *isValid,
                  llvm::SmallVectorImpl<StoredScalar> &scalars);
  llvm::Value *readable(const StoredScalar &slot);
  /// Memory that nothing reads.
  llvm::Value *discarded();
  llvm::Value *writable(const StoredScalar &slot);
  Scalars emitMemoryOp(ir::Value &value);
  Scalars emitPart(const ir::Value &value);
  llvm::Value *emitAtomic(const ir::Value &value);
  llvm::Value *constantTable(const ir::Global &global);

  llvm::DenseMap<const ir::Value *, Scalars> values;
  llvm::DenseMap<const ir::Construct *, Labels> labels;
  llvm::DenseMap<const ir::Global *, llvm::Value *> tables;
  // Accesses that are out of range go to these.
  llvm::Value *zeroBytes = nullptr, *discardedBytes = nullptr;

  std::optional<Dwarf> dwarf;
};

} // namespace hlslc::native
