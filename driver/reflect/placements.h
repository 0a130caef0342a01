// The fields of reflection that only a target knows, taken from the document that it returned.
#pragma once

#include "ir/core/module.h"

#include <llvm/Support/JSON.h>

namespace hlslc::reflect {

class Placements {
public:
  using Fields = std::vector<std::pair<llvm::StringRef, llvm::json::Value>>;

  /// Text that is no such document gives no fields.
  explicit Placements(llvm::StringRef text);

  Fields ofModule() const;
  /// `index` counts the module's resources.
  Fields ofResource(size_t index) const;
  Fields ofEntryPoint(const ir::EntryPoint &entry) const;
  /// `signature` is "inputs" or "outputs".
  Fields ofElement(const ir::EntryPoint &entry, llvm::StringRef signature, const ir::Global &variable) const;

private:
  llvm::json::Object document;
};

} // namespace hlslc::reflect
