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

  /// What has been stored so far may be seen from here, as when control may leave.
  void keepStores() { keptAt = ++now; }

private:
  struct Contents {
    Value *value;
    Region *scope;
    uint32_t time;
    Value *store = nullptr;
  };

  /// Removes an earlier store to the same place, if nothing can have read it.
  void noteStore(Value &store, Value *memory);

  llvm::DenseMap<Value *, Contents> contents;
  llvm::DenseMap<Value *, uint32_t> writtenAt; ///< By variable; all buffers count as one, under null.
  llvm::DenseMap<Value *, uint32_t> readAt;
  uint32_t now = 0;
  uint32_t keptAt = 0;
  uint32_t forgottenAt = 0;
};

} // namespace hlslc::ir
