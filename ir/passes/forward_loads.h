#pragma once

#include "ir/core/value.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {

/// Remembers what writable memory holds, during one walk of a function in program order. Equal refs must
/// already have been merged.
class LoadForwarder {
public:
  /// Takes note of an instruction. Gives the value that it is known to load, or null.
  Value *visit(Value *instruction);
  /// Forgets everything, as at the start of a loop, which later stores come back to.
  void forget() { forgottenAt = ++now; }

private:
  struct Contents {
    Value *value;
    Region *scope;
    uint32_t time;
  };

  llvm::DenseMap<Value *, Contents> contents;
  llvm::DenseMap<Value *, uint32_t> writtenAt; ///< By variable; all buffers count as one, under null.
  uint32_t now = 0;
  uint32_t forgottenAt = 0;
};

} // namespace hlslc::ir
