#include "driver/os/shared_libraries.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include <dlfcn.h>
#include <link.h>

namespace hlslc::driver {

llvm::StringRef sharedLibraryExtension() { return ".so"; }

llvm::Expected<void *> loadSymbol(llvm::StringRef path, const char *name) {
  // Without a slash, dlopen would search the system's libraries.
  std::string file = path.contains('/') ? path.str() : "./" + path.str();
  if (void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL))
    return dlsym(library, name);
  llvm::StringRef reason = dlerror();
  reason.consume_front(file + ": ");
  return llvm::createStringError(reason);
}

std::string ownFile() {
  Dl_info info;
  link_map *map = nullptr;
  bool inLibrary =
      dladdr1(reinterpret_cast<void *>(&ownFile), &info, reinterpret_cast<void **>(&map), RTLD_DL_LINKMAP) &&
      map->l_name[0] != '\0';
  llvm::SmallString<256> path;
  return llvm::sys::fs::real_path(inLibrary ? map->l_name : "/proc/self/exe", path) ? "" : std::string(path);
}

} // namespace hlslc::driver
