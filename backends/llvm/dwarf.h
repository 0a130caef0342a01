// Turns the IR's debug information into LLVM's, from which the code generator writes DWARF.
#pragma once

#include "ir/core/module.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

namespace hlslc::native {

class Dwarf {
public:
  /// `memoryType` gives the type in which a value of the IR is kept.
  Dwarf(const ir::Module &source, llvm::Module &output, llvm::IRBuilder<> &builder,
        std::function<llvm::Type *(const ir::Type *)> memoryType);

  /// The function's records must be settled.
  void beginFunction(llvm::Function &function, const ir::Function &original);
  /// Gives the builder's next instructions this location.
  void setLocation(ir::SourceLoc loc);
  /// `leaves` are the scalars of the record's value, or the address of its memory.
  void describe(const ir::DebugRecord &record, llvm::ArrayRef<llvm::Value *> leaves);
  /// Shows a global as a variable of the current function. `pointer` is a variable that holds its address.
  void describeGlobal(const ir::DebugRecord &record, llvm::AllocaInst *pointer);
  void finish() { maker.finalize(); }

private:
  llvm::DIFile *fileOf(ir::SourceLoc loc) const { return files[loc.file < files.size() ? loc.file : 0]; }
  uint64_t bitsOf(const ir::Type *type) const;
  /// Where a leaf starts in memory.
  uint64_t bitOffsetOf(const ir::Type *type, uint64_t leaf) const;
  llvm::DIType *type(ir::DebugId id);
  llvm::DIType *describe(const ir::DebugType &described);
  llvm::DIType *arrayOf(llvm::DIType *element, const ir::Type *whole);
  llvm::DIType *vector(const ir::DebugType &described);
  llvm::DIType *structure(const ir::DebugType &described);
  llvm::DIType *enumeration(const ir::DebugType &described);
  llvm::DILocalScope *block(ir::DebugId id);
  llvm::DILocation *location(ir::SourceLoc loc);
  llvm::DILocalVariable *variable(ir::DebugId id);
  llvm::DILocation *locationOf(const ir::DebugRecord &record);
  /// `steps`, and then which bits of the variable they give.
  llvm::DIExpression *fragment(const ir::DebugRecord &record, llvm::SmallVector<uint64_t, 6> steps,
                               const ir::Type *part);
  void describeMemory(const ir::DebugRecord &record, llvm::Value *address, bool isIndirect);

  const ir::DebugInfo &debug;
  const bool isOptimized;
  const llvm::DataLayout &layout;
  llvm::IRBuilder<> &builder;
  std::function<llvm::Type *(const ir::Type *)> memoryType;
  llvm::DIBuilder maker;
  llvm::SmallVector<llvm::DIFile *> files;
  std::vector<llvm::DIType *> types;

  // Of the current function.
  llvm::DISubprogram *subprogram = nullptr;
  ir::DebugId functionScope = 0;
  llvm::DenseMap<ir::DebugId, llvm::DILocalScope *> blocks;
  llvm::DenseMap<ir::DebugId, llvm::DILocalVariable *> variables;
  llvm::DenseMap<std::pair<ir::DebugId, uint64_t>, llvm::DILocation *> calls;
  /// The copies of variables that are not in the same memory all the time.
  llvm::DenseSet<uint64_t> moving;
};

} // namespace hlslc::native
