#pragma once

#include "backends/spirv/write/debug_types.h"

namespace hlslc::spirv {

struct ModuleTables;

/// Writes NonSemantic.Shader.DebugInfo.100: functions, scopes, lines and variables. It adds no instruction
/// that has a meaning, and declares no variable that the code does not.
class DebugPrinter {
public:
  explicit DebugPrinter(ModuleTables &tables);

  /// At the start of a function's first block.
  void beginFunction(Section &code, const ir::Function &function);
  /// A scope and a line end with their block.
  void beginBlock() { current = {}; }
  void markPlace(Section &code, ir::SourceLoc loc);
  void printRecords(Section &code, llvm::ArrayRef<ir::DebugRecord> records);
  /// The global variables and the entry points, once all code is written.
  void finish();

private:
  void noteGlobals(const ir::Function &function);
  Id block(ir::DebugId id);
  Id inlinedAt(ir::SourceLoc call);
  Id variable(ir::DebugId id);
  void enterScope(Section &code, ir::DebugId scope);
  void printRecord(Section &code, ir::DebugRecord record);
  /// The variable that a global was declared as, or 0.
  Id declarationOf(const ir::Global &global);
  /// The id of what a record names, if that is just a `part`; otherwise 0.
  Id idOf(const ir::DebugRecord &record, const ir::Type *part);
  void printGlobal(const ir::DebugRecord &record);

  ModuleTables &tables;
  ModuleWriter &writer;
  const ir::DebugInfo &debug;
  DebugTypeTable types;
  Id emptyExpression;
  std::vector<Id> blocks, variables;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Id> calls;
  /// Of the function being written: the copies of variables that ever have a value, or have been mentioned.
  llvm::DenseSet<uint64_t> known, mentioned;
  /// The globals that its records may name. Every entry point that reaches it must list them.
  llvm::DenseSet<const ir::Value *> listed;
  ir::DebugId functionScope = 0;
  ir::SourceLoc current;
};

/// The flags with which a debugger can compile the module's source again.
std::string commandLineOf(const ir::Module &module);

} // namespace hlslc::spirv
