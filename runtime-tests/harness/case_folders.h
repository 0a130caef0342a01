// Finds and reads case files.
#pragma once

#include "runtime-tests/harness/case_file.h"

namespace hlslc::runtime {

struct FoundCase {
  /// FILE:NAME
  std::string name;
  std::string path;
  Case test;
  /// Why the file cannot be read. It then stands for all its cases.
  std::string fault;
};

/// The cases in files and folders whose name holds `filter`. Names leave out the folder `root`. Directives
/// may name `ownTarget` beside the project's.
std::vector<FoundCase> findCases(llvm::ArrayRef<std::string> paths, llvm::StringRef root,
                                 llvm::StringRef filter, llvm::StringRef ownTarget);

} // namespace hlslc::runtime
