// What the compiles of a batch, or of a library's context, share. It never changes what one of them gives.
#pragma once

#include "backends/api/target.h"
#include "driver/compile.h"
#include "frontend/parse/omission.h"

#include <mutex>

namespace hlslc::driver {

/// For one compile at a time.
struct FrontEndCache {
  lex::IncludeCache includes;
  parse::CheckedDeclarations declarations;
  /// The last root signature that a macro gave, as an engine has one for most shaders; and what it was made
  /// from.
  std::optional<ir::RootSignature> rootSignature;
  lex::Digest rootSignatureSource;
};

/// What came of one preprocessed text.
struct Compiled {
  lex::Digest identity;
  TargetOutputs outputs;
  std::string entryPoint;
  std::vector<Output> reflection;
  std::vector<lex::Diagnostic> diagnostics;
};

/// Several threads may share one. Nothing is allocated under its lock, which running out of memory would
/// leave held.
class SharedWork {
public:
  std::unique_ptr<FrontEndCache> borrowCache();
  void giveBack(std::unique_ptr<FrontEndCache> cache);

  std::shared_ptr<const Compiled> find(const lex::Digest &identity);
  void keep(Compiled compiled);

private:
  struct Entry {
    lex::Digest identity;
    size_t bytes = 0;
    std::shared_ptr<const Compiled> compiled;
  };

  std::mutex mutex;
  std::array<std::unique_ptr<FrontEndCache>, 256> idleCaches;
  size_t idleCount = 0;
  /// A ring of the latest.
  std::array<Entry, 1024> entries;
  size_t nextEntry = 0;
  size_t entryBytes = 0;
};

} // namespace hlslc::driver
