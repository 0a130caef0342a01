// Gives the records of work graph nodes a form that targets can declare: the same bytes, with no bool, no
// matrix and no nested array.
//
//   struct { bool b; float2x3 m[2]; }      becomes      struct { uint b; float m[12]; }
#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {

class FlatRecords {
public:
  /// With `keepsVectors`, a member that is one vector stays one, and SV_DispatchGrid is never an array.
  FlatRecords(Module &module, bool keepsVectors) : module(module), keepsVectors(keepsVectors) {}

  /// The layout of the flat struct, which is its `structType`, for the record that has this layout.
  const Layout *formOf(const Layout *record);

  /// Makes each load, store and atomic on a record reach one scalar of its flat form. It leaves dead code.
  void rewriteAccesses(Function &function);

private:
  std::pair<const Type *, const Layout *> flatMember(const StructMember &member, const Layout *layout);

  Module &module;
  bool keepsVectors;
  llvm::DenseMap<const Layout *, const Layout *> forms;
};

/// Reports the records that have gaps which a flat form cannot have. Only an edited module has any.
void checkRecordsArePacked(const Module &module, Diagnostics &diagnostics);

} // namespace hlslc::ir
