#pragma once

#include "ir/core/module.h"

namespace hlslc::ir::linker {

/// Puts one library's debug information behind that of the earlier ones.
class DebugMerger {
public:
  DebugMerger(DebugInfo &all, DebugInfo own);

  /// `move` is given each location in them, and must call `moveScope`.
  void addTables(llvm::function_ref<void(SourceLoc &)> move);
  void moveScope(SourceLoc &loc) const;
  void moveRecords(Value &instruction);

private:
  DebugRecord moved(DebugRecord record) const;

  DebugInfo &all;
  DebugInfo own;
  /// The rows that come before the library's, in each table.
  const DebugId types, blocks, scopes, variables;
};

/// Makes the debug information suit the linked module, whose functions and globals are listed.
void finishDebugInfo(Module &module);

/// For a function that the source lacks: what was inlined there has no frame around it.
void dropScopes(Function &function);

} // namespace hlslc::ir::linker
