// The DXBC container: a signed list of parts, each named by four characters.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace hlslc::dxil {

/// Refers to bytes that it does not own.
struct Part {
  llvm::StringRef name, bytes;
};

struct Container {
  llvm::SmallVector<Part, 10> parts;

  std::optional<llvm::StringRef> find(llvm::StringRef name) const;
  void remove(llvm::StringRef name);
  /// Replaces the part, or adds it at the end but before any private data.
  void set(llvm::StringRef name, llvm::StringRef bytes);
};

llvm::Expected<Container> parseContainer(llvm::StringRef bytes);

/// The container's bytes, with the digest that Direct3D checks.
std::string writeContainer(const Container &container);
/// The same with no digest, for the container in a PDB.
std::string writeUnsignedContainer(const Container &container);

/// Whether the digest in a container's header is that of its contents.
bool isSigned(llvm::StringRef bytes);

/// The bitcode inside a DXIL, ILDB or STAT part.
llvm::Expected<llvm::StringRef> bitcodeOfPart(const Part &part);

} // namespace hlslc::dxil
