// The version that the compiler and the validator report.
#pragma once

#include "driver/compile.h"
#include "driver/dxcompiler/object.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

#include <cstring>

namespace hlslc::dxc {

/// A copy that the client frees.
inline Status giveText(const std::string &text, char **result) {
  if (!result)
    return Status::InvalidArgument;
  *result = static_cast<char *>(allocateForClient(text.size() + 1));
  if (!*result)
    return Status::OutOfMemory;
  std::memcpy(*result, text.c_str(), text.size() + 1);
  return Status::Ok;
}

template <typename... Interfaces>
class Versioned : public Object<Interfaces..., IDxcVersionInfo2, IDxcVersionInfo3> {
public:
  Status GetVersion(uint32_t *major, uint32_t *minor) override {
    if (!major || !minor)
      return Status::InvalidArgument;
    *major = 1;
    *minor = driver::DxcMinorVersion;
    return Status::Ok;
  }
  Status GetFlags(uint32_t *flags) override {
    if (!flags)
      return Status::InvalidArgument;
    *flags = 0;
    return Status::Ok;
  }
  /// Clients key their caches of shaders by the hash, so it follows hlslc's own version.
  Status GetCommitInfo(uint32_t *count, char **hash) override {
    if (!count)
      return Status::InvalidArgument;
    *count = 0;
    return giveText(
        llvm::MD5::hash(llvm::arrayRefFromStringRef(driver::versionText())).digest().substr(0, 8).str(),
        hash);
  }
  Status GetCustomVersionString(char **text) override { return giveText(driver::dxcVersionText(), text); }
};

} // namespace hlslc::dxc
