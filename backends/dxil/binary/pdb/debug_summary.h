// What a PDB, a container or a module says about the compile that made it.
#pragma once

#include "backends/dxil/binary/pdb/sources.h"

#include <optional>

namespace hlslc::dxil {

/// A VERS part.
struct CompilerVersion {
  uint32_t major = 0, minor = 0, flags = 0, commitCount = 0;
  std::string commit, text;
};

struct DebugSummary {
  Sources sources;
  /// Empty if they are not known. A library has no entry point.
  std::string entryPoint, profile;
  /// Of the PDB.
  std::string name;
  /// The HASH part; empty if there is none.
  std::string hash;
  std::optional<CompilerVersion> version;
  bool hasDebugModule = false;
};

/// Takes the contents of an ILDB part too. A container without debug information gives no sources.
llvm::Expected<DebugSummary> readDebugSummary(llvm::StringRef bytes);

/// An ILDN part, in both directions.
std::string debugNamePart(llvm::StringRef name);
llvm::StringRef readDebugName(llvm::StringRef part);

/// A PDB of the debug information that a container embeds.
llvm::Expected<std::string> extractPdb(llvm::StringRef container);

} // namespace hlslc::dxil
