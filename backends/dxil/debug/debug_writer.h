// Adds the module's debug information to its code as that is printed: a location for each instruction, and
// for each record the dbg.value or dbg.declare calls that say the same.
#pragma once

#include "backends/dxil/debug/scope_nodes.h"
#include "backends/dxil/debug/shown_values.h"
#include "backends/dxil/debug/storage.h"
#include "backends/dxil/write/instruction_printer.h"

namespace hlslc::dxil {

/// With optimisation on, the code comes out as it does without a DebugWriter.
class DebugWriter {
public:
  DebugWriter(const ir::Module &module, Symbols &symbols);

  /// Returns false if the function has no debug information. It is then printed without the writer.
  bool enter(const ir::Function &source);
  /// Prints what stands before an instruction, and gives `code` its location.
  void printBefore(const ir::Value &instruction, InstructionPrinter &code);
  /// Whether a jump must have a block to stand in, for the sake of its records.
  bool needsBlock(const ir::Value &jump) const { return isDebugBuild && !debug.before(jump).empty(); }
  /// These jumps, which lead to where the code goes on, were printed without their records.
  void noteSkipped(llvm::ArrayRef<const ir::Value *> jumps) { skipped.assign(jumps.begin(), jumps.end()); }
  /// After the last function.
  void finish();

private:
  void printRecords(llvm::ArrayRef<ir::DebugRecord> records);
  void forgetSkipped(llvm::ArrayRef<ir::DebugRecord> following);
  void printValues(const ir::DebugRecord &record);
  void printUnknown(const ir::DebugRecord &record);
  bool printDeclaration(llvm::ArrayRef<ir::DebugRecord> records);
  void printValue(const ir::DebugRecord &record, Value *value, uint64_t offset, uint64_t size);
  void printStep();
  Value *printedLeaf(const ir::Value *value, uint64_t leaf);
  Value *assigned(Value *value);
  Instruction *call(Function *&intrinsic, llvm::StringRef name, llvm::ArrayRef<Value *> operands,
                    const DebugLocation *location);
  Argument *wrap(Metadata *metadata);
  Value *piece(const ir::DebugRecord &record, uint64_t offset, uint64_t size);

  // global_nodes.cpp
  void declareSplitGlobals();
  std::vector<Metadata *> globalNodes();
  Metadata *globalPiece(const ir::DebugVariable &variable, const ir::DebugRecord &record,
                        const StorageMap &map, Value *memory);

  const ir::Module &module;
  const ir::DebugInfo &debug;
  Symbols &symbols;
  Module &output;
  /// -Od, where code may be added for the debugger's sake.
  const bool isDebugBuild;
  TypeNodes types;
  ScopeNodes scopes;
  Metadata *unit;

  /// Null until the function's first instruction.
  InstructionPrinter *code = nullptr;
  const ir::Region *region = nullptr;
  ShownValues shown;
  llvm::SmallVector<const ir::Value *, 4> skipped;
  /// The id of the first value that the current statement printed.
  uint32_t statementStart = 0;

  Function *valueIntrinsic = nullptr, *declareIntrinsic = nullptr;
  Value *nothing = nullptr;
  std::vector<Argument *> wrappers; // By the id of their metadata.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Metadata *> pieces;
  // These wait for the end, so that the code numbers its globals and kinds of metadata first.
  std::vector<std::pair<Instruction *, const ir::Global *>> declaredGlobals;
  std::vector<std::pair<Instruction *, Metadata *>> layouts;
};

} // namespace hlslc::dxil
