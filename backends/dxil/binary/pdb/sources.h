// What a shader was compiled from, as a PDB's SRCI part and a debug module's dx.source.* metadata hold it.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace hlslc::dxil {

struct SourceText {
  std::string name, text;
};

/// `-name value`, where either may be empty.
struct SourceFlag {
  std::string name, value;
};

struct Sources {
  /// The main file is first.
  std::vector<SourceText> files;
  std::vector<SourceFlag> flags;

  /// The flags as a command line.
  std::vector<std::string> words() const;
  /// The value of the last such flag; empty if there is none.
  llvm::StringRef valueOf(llvm::StringRef flag) const;
};

/// The flags of a command line that names no input.
std::vector<SourceFlag> pairFlags(llvm::ArrayRef<std::string> words);

std::string sourceInfoPart(const Sources &sources, bool compresses);
llvm::Expected<Sources> readSourceInfo(llvm::StringRef part);

/// With no files, it writes the empty entries that debuggers expect in a module beside a SRCI part.
void writeSourceMetadata(Module &module, const Sources &sources);
Sources readSourceMetadata(const Module &module);

} // namespace hlslc::dxil
