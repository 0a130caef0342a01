// The debug information of other compilers' modules, which is carried and listed but not interpreted.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace hlslc::dxil {

struct DebugField {
  llvm::StringRef name;
  bool isReference = false; // The field is metadata: its number plus one, or 0 for none.
  bool isRequired = false;  // A reference that is never null, and is stored without adding one.
  bool isSigned = false;    // The sign is in the lowest bit.
};

/// The fields of a record, after the first, which says whether the node is distinct.
struct DebugRecord {
  llvm::StringRef name;
  llvm::SmallVector<DebugField, 20> fields; // Empty for DIExpression, which is a list of numbers.
};

std::optional<DebugRecord> describeDebugRecord(uint32_t code);

bool hasDebugInfo(const Module &module);

/// Removes debug intrinsics, locations, embedded sources and the names of local values.
void stripDebugInfo(Module &module);

} // namespace hlslc::dxil
