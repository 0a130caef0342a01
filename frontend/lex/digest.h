// A hash that is long enough to stand for what it was made from.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <array>

namespace hlslc::lex {

struct Digest {
  uint64_t low = 0, high = 0;

  /// Of all that this stands for, and then `more`.
  Digest then(const Digest &more) const {
    const std::array both{*this, more};
    return of({reinterpret_cast<const char *>(both.data()), sizeof(both)});
  }
  Digest then(llvm::StringRef more) const { return then(of(more)); }
  auto operator<=>(const Digest &) const = default;

private:
  static Digest of(llvm::StringRef bytes) {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
    return {hash.low64, hash.high64};
  }
};

} // namespace hlslc::lex
