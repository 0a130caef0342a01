// A shader's PDB: a multi-stream file, in which one stream is a container of the parts that a debugger needs.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace hlslc::dxil {

struct PdbContents {
  /// The shader hash's 16 bytes, which stand for the PDB's identity.
  std::string digest;
  std::string container;
};

bool isPdb(llvm::StringRef bytes);

std::string writePdb(llvm::StringRef digest, llvm::StringRef container);

/// Any bytes may be given.
llvm::Expected<PdbContents> readPdb(llvm::StringRef bytes);

/// If `bytes` is a PDB, makes it the container inside, which `storage` then holds.
llvm::Error unwrapPdb(llvm::StringRef &bytes, std::string &storage);

} // namespace hlslc::dxil
