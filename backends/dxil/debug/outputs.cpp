#include "backends/dxil/debug/outputs.h"

#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/binary/pdb/sources.h"

#include <llvm/Support/Path.h>

namespace hlslc::dxil {
namespace {

Sources sourcesOf(const ir::Module &module) {
  Sources sources{.flags = pairFlags(module.debug.commandLine)};
  // A name that only `#line` gave has no text.
  for (auto [index, file] : llvm::enumerate(module.files))
    if (!file.text.empty())
      sources.files.push_back({debugFileName(module, index), file.text});
  // DXC's library, which compiles a PDB again, does not promote an old profile.
  for (SourceFlag &flag : sources.flags)
    if (auto [stage, model] = llvm::StringRef(flag.value).split('_'); flag.name == "T" && model < "6")
      flag.value = stage.str() + "_6_0";
  return sources;
}

} // namespace

std::string debugFileName(const ir::Module &module, size_t index) {
  // DXC names an include as its handler is asked for it.
  llvm::StringRef name = module.files[index].name;
  bool isAnchored =
      llvm::sys::path::has_root_path(name, llvm::sys::path::Style::windows) || name.starts_with("./");
  return (index == 0 || isAnchored || module.files[index].text.empty() ? "" : "./") + name.str();
}

TargetOutputs containerAndPdb(const ir::Module &module, const TargetRequest &request, Module &output,
                              ShaderInfo &info, ContainerOptions options) {
  bool hasSources = module.options.debugInfo;
  const Sources sources = hasSources ? sourcesOf(module) : Sources();
  llvm::StringRef path = request.last(DebugFileOutput).value_or("");
  options.debug = {.embedsModule = request.has("Qembed_debug"),
                   .namesPdb = hasSources || !path.empty() || request.has("Zsb"),
                   .pdbName = namesFolder(path) ? "" : path,
                   .hashesSources = request.has("Zss"),
                   .sourcesInModule = request.has("Qsource_in_debug_module"),
                   .pdbInPrivate = request.has("Qpdb_in_private"),
                   .sources = hasSources ? &sources : nullptr};
  // The code is made as under -Zi, so that a full PDB which is made later fits it.
  if (request.has("Zs"))
    stripDebugInfo(output);
  Pdb pdb;
  TargetOutputs outputs{.binary =
                            buildContainer(output, info, options, request.wantDebugFile ? &pdb : nullptr)};
  if (!pdb.bytes.empty()) {
    outputs.extras.push_back({DebugFileOutput.str(), std::move(pdb.bytes)});
    outputs.extras.push_back({DebugNameOutput.str(), std::move(pdb.name)});
  }
  return outputs;
}

} // namespace hlslc::dxil
