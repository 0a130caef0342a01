#include "driver/targets/target_registry.h"

#include "backends/dxil/target.h"
#include "backends/spirv/target.h"
#include "driver/os/shared_libraries.h"
#include "driver/targets/plugin_target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace hlslc::driver {

namespace fs = llvm::sys::fs;

TargetRegistry::TargetRegistry() : all{{&dxil::target()}, {&spirv::target()}} {}

const Target *TargetRegistry::find(llvm::StringRef name) const {
  for (const Entry &entry : all)
    if (entry.target->description().name == name)
      return entry.target;
  return nullptr;
}

bool TargetRegistry::isBuiltIn(llvm::StringRef name) const {
  return llvm::any_of(all, [&](const Entry &entry) {
    return entry.pluginPath.empty() && entry.target->description().name == name;
  });
}

llvm::Error TargetRegistry::load(llvm::StringRef pluginPath) {
  if (llvm::any_of(all, [&](const Entry &entry) {
        return !entry.pluginPath.empty() && fs::equivalent(entry.pluginPath, pluginPath);
      }))
    return llvm::Error::success();

  auto targets = loadPlugin(pluginPath);
  if (!targets)
    return targets.takeError();
  for (std::unique_ptr<Target> &target : *targets) {
    llvm::StringRef name = target->description().name;
    for (const Entry &entry : all)
      if (entry.target->description().name == name)
        return llvm::createStringError(
            "plugin '" + pluginPath + "' has a duplicate target name: '" + name + "' is already " +
            (entry.pluginPath.empty() ? "built in" : "provided by '" + entry.pluginPath + "'"));
    all.push_back({target.get(), pluginPath.str()});
    owned.push_back(std::move(target));
  }
  return llvm::Error::success();
}

llvm::Error TargetRegistry::loadFolder(llvm::StringRef folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; it != end && !error; it.increment(error))
    if (llvm::sys::path::extension(it->path()) == sharedLibraryExtension())
      paths.push_back(it->path());
  llvm::sort(paths);
  for (const std::string &path : paths)
    if (llvm::Error failure = load(path))
      return failure;
  return llvm::Error::success();
}

llvm::Error TargetRegistry::loadFromEnvironment() {
  std::string list = llvm::sys::Process::GetEnv("HLSLC_PLUGIN_PATH").value_or("");
  // An empty item does not stand for the working directory, as it does in PATH.
  for (llvm::StringRef item : llvm::split(list, llvm::sys::EnvPathSeparator))
    if (!item.empty())
      if (llvm::Error error = fs::is_regular_file(item) ? load(item) : loadFolder(item))
        return error;
  return llvm::Error::success();
}

llvm::Error TargetRegistry::loadInstalled(llvm::StringRef wanted) {
  std::string file = ownFile();
  if (file.empty())
    return llvm::Error::success();
  llvm::SmallString<256> folder(llvm::sys::path::parent_path(llvm::sys::path::parent_path(file)));
  llvm::sys::path::append(folder, "lib", "hlslc", "plugins");
  // Loading the others may take longer than the compile.
  llvm::SmallString<256> namesake = folder;
  llvm::sys::path::append(namesake, "hlslc-" + wanted + sharedLibraryExtension());
  if (!wanted.empty() && fs::is_regular_file(namesake)) {
    if (llvm::Error error = load(namesake))
      return error;
    if (find(wanted))
      return llvm::Error::success();
  }
  return loadFolder(folder);
}

} // namespace hlslc::driver
