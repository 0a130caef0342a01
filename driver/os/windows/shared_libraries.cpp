#include "driver/os/shared_libraries.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WindowsError.h>

#include <windows.h>

namespace hlslc::driver {

llvm::StringRef sharedLibraryExtension() { return ".dll"; }

llvm::Expected<void *> loadSymbol(llvm::StringRef path, const char *name) {
  // Given a whole path, the loader searches for nothing but the libraries that this one needs, and beside it
  // first.
  llvm::SmallString<256> file;
  if (std::error_code error = llvm::sys::fs::real_path(path, file))
    return llvm::errorCodeToError(error);
  llvm::sys::path::native(file, llvm::sys::path::Style::windows_backslash);
  std::wstring wide;
  llvm::ConvertUTF8toWide(file, wide);

  // Otherwise a damaged file stops the build with a dialog.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library = LoadLibraryExW(wide.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  DWORD error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (library)
    return reinterpret_cast<void *>(GetProcAddress(library, name));
  if (error == ERROR_MOD_NOT_FOUND)
    return llvm::createStringError("a library that it needs is not found");
  if (error == ERROR_BAD_EXE_FORMAT)
    return llvm::createStringError("it is not a library for 64-bit Windows");
  return llvm::errorCodeToError(llvm::mapWindowsError(error));
}

std::string ownFile() {
  constexpr DWORD MaxPathLength = 32768;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t *>(&ownFile), &module);
  std::wstring wide(MaxPathLength, 0);
  wide.resize(GetModuleFileNameW(module, wide.data(), MaxPathLength));
  std::string name;
  llvm::SmallString<256> path;
  return llvm::convertWideToUTF8(wide, name) && !llvm::sys::fs::real_path(name, path) ? std::string(path)
                                                                                      : "";
}

} // namespace hlslc::driver
