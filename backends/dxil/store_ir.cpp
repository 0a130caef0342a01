#include "backends/dxil/store_ir.h"

#include "backends/dxil/binary/container/stored_ir.h"
#include "ir/text/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::dxil {
namespace {

/// The flags that decide how the library's shaders meet the application and other shaders. The others are
/// for the link's own command line to give.
std::vector<std::string> flagsToHandOn(const ir::Module &module, const TargetRequest &request) {
  std::vector<std::string> words;
  if (llvm::any_of(module.globals, [](const ir::Global *global) {
        return llvm::any_of(global->interface.elements, [](const ir::SignatureElement &element) {
          return element.systemValue == ir::SystemValue::None;
        });
      }))
    words.emplace_back(request.has("pack-optimized") ? "-pack-optimized" : "-pack-prefix-stable");
  for (llvm::StringRef flag : {"enable-payload-qualifiers", "disable-payload-qualifiers"})
    if (request.has(flag))
      words.push_back("-" + flag.str());
  llvm::ArrayRef<std::string> given = module.options.targetOptions;
  if (const std::string *flag = llvm::find(given, "-auto-binding-space"); given.end() - flag >= 2)
    words.insert(words.end(), flag, flag + 2);
  return words;
}

} // namespace

IrForLinking::IrForLinking(ir::Module &module, const TargetRequest &request) {
  if (module.options.stage != ir::Stage::Library)
    return;
  llvm::SaveAndRestore options(module.options);
  module.options.targetOptions = flagsToHandOn(module, request);
  const bool hasDebugInfo = module.options.debugInfo;
  if (hasDebugInfo)
    withDebugInfo = ir::printModule(module);
  module.options.debugInfo = false;
  // A library that may be shipped names no source file, and does not change with a comment.
  if (module.options.isForLinking && !hasDebugInfo)
    plain = ir::printModule(module);
  else if (module.options.isForLinking || !request.has("Qstrip_reflect"))
    plain = ir::printWithoutSource(module);
}

void IrForLinking::addTo(std::string &container) const {
  if (!plain.empty() || !withDebugInfo.empty())
    container = withStoredIr(container, {plain, withDebugInfo});
}

} // namespace hlslc::dxil
