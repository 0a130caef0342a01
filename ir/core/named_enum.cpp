#include "ir/core/named_enum.h"

namespace hlslc::ir {

llvm::StringRef listItem(llvm::StringRef list, unsigned index) {
  for (; index > 0 && !list.empty(); --index)
    list = list.split(',').second;
  return list.split(',').first.trim();
}

std::optional<unsigned> listPosition(llvm::StringRef list, llvm::StringRef item) {
  for (unsigned position = 0; !list.empty(); ++position) {
    auto [first, rest] = list.split(',');
    if (first.trim() == item)
      return position;
    list = rest;
  }
  return std::nullopt;
}

} // namespace hlslc::ir
