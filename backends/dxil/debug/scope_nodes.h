// The source's functions, blocks and local variables as debug nodes, and the locations within them.
#pragma once

#include "backends/dxil/debug/type_nodes.h"

namespace hlslc::dxil {

class ScopeNodes {
public:
  ScopeNodes(const ir::Module &module, Module &output, TypeNodes &types);

  /// Makes `printed` the function that all later locations lie in. Returns false if it has no debug
  /// information, and then none may be asked for.
  bool enter(const ir::Function &source, Function &printed);

  /// Null if the place is unknown.
  const DebugLocation *location(ir::SourceLoc loc);

  struct Variable {
    Metadata *node = nullptr;
    const DebugLocation *location = nullptr;
  };
  /// What the debug intrinsics of a record name.
  Variable variable(const ir::DebugRecord &record);

  /// The functions that have been made.
  std::vector<Metadata *> subprograms;

private:
  Metadata *block(ir::DebugId id);
  Metadata *subprogram(const ir::DebugBlock &function);
  Metadata *blockInFile(ir::DebugId id, uint32_t file);
  Metadata *inlinedAt(ir::DebugId scope);
  DebugLocation resolve(ir::SourceLoc loc);

  const ir::Module &module;
  const ir::DebugInfo &debug;
  Module &output;
  TypeNodes &types;
  /// The block of the current function.
  ir::DebugId root = 0;
  // By id.
  llvm::DenseMap<ir::DebugId, Metadata *> blocks, variables;
  /// For blocks that go on in another file, by id and file.
  llvm::DenseMap<std::pair<ir::DebugId, uint32_t>, Metadata *> blocksInFiles;

  // Of the current function.
  /// By their scope, and their line, column and file.
  llvm::DenseMap<std::pair<ir::DebugId, uint64_t>, Metadata *> calls;
  llvm::DenseMap<ir::DebugId, Metadata *> callsOfScopes;
  llvm::DenseMap<uint64_t, Variable> instances;
  ir::SourceLoc lastLoc;
  const DebugLocation *lastLocation = nullptr;
};

} // namespace hlslc::dxil
