#pragma once

#include "runtime-tests/harness/compiler.h"

#include <llvm/Support/JSON.h>
#include <sys/types.h>

#include <cstdio>
#include <optional>

namespace hlslc::runtime {

/// A child that reads and writes lines of JSON. It ends with this object, or with this process.
class ServedProcess {
public:
  /// The first word is a path.
  explicit ServedProcess(llvm::ArrayRef<std::string> command);
  ServedProcess(const ServedProcess &) = delete;
  ~ServedProcess();

  void send(llvm::json::Object message);
  /// The next line that is an object, as drivers print other things too. Nothing if the child has ended.
  std::optional<llvm::json::Object> receive();
  /// The end of what it has written to standard error.
  std::string complaints() const;

private:
  TemporaryFile log;
  pid_t child = -1;
  FILE *requests = nullptr, *answers = nullptr;
};

} // namespace hlslc::runtime
