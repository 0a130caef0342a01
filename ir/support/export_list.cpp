#include "ir/support/export_list.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc {

std::vector<Export> parseExports(llvm::ArrayRef<std::string> flags) {
  std::vector<Export> exports;
  for (llvm::StringRef flag : flags)
    for (llvm::StringRef item : llvm::split(flag, ';')) {
      auto [names, function] = item.split('=');
      for (llvm::StringRef name : llvm::split(names, ','))
        if (!name.trim().empty())
          exports.push_back({function.empty() ? name.trim() : function.trim(), name.trim()});
    }
  return exports;
}

std::string renameMangled(llvm::StringRef mangled, llvm::StringRef name) {
  if (!mangled.contains('@'))
    return mangled.empty() ? "" : name.str();
  return ("\x01?" + name + mangled.substr(mangled.find('@'))).str();
}

} // namespace hlslc
