// Operations on finished containers, ours and DXC's alike. Each takes and gives the bytes of a file, and
// signs what it gives. An error's message names the cause but not the file.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace hlslc::ir {
struct RootSignature;
}

namespace hlslc::dxil {

bool isContainer(llvm::StringRef bytes);

/// -dumpbin: the parts, signatures, buffers, bindings, root signature and code. Takes a PDB or a bare module
/// too.
llvm::Expected<std::string> dumpContainer(llvm::StringRef bytes);

/// -T rootsig_1_x: a container that holds only a root signature.
std::string rootSignatureContainer(const ir::RootSignature &signature);

/// -extractrootsignature and -Frs.
llvm::Expected<std::string> extractRootSignature(llvm::StringRef container);

/// -verifyrootsignature: whether the root signature of `source`, a container, binds all that the shader uses.
llvm::Error verifyRootSignature(llvm::StringRef container, llvm::StringRef source);

/// -setrootsignature: verifies, then adds or replaces.
llvm::Expected<std::string> setRootSignature(llvm::StringRef container, llvm::StringRef source);

/// -add-root-parameter: appends the parameters of `addition` to the root signature, or to each of a library's
/// global root signatures.
llvm::Expected<std::string> addRootParameter(llvm::StringRef container, const ir::RootSignature &addition);

/// -Fre: as DXC writes it, the STAT part and a library's RDAT part, with their headers but no container.
llvm::Expected<std::string> extractReflection(llvm::StringRef container);

/// -Fsh: the contents of the HASH part.
llvm::Expected<std::string> extractShaderHash(llvm::StringRef container);

struct StripOptions {
  bool debug = false, reflection = false, rootSignature = false, privateData = false;
};

/// -Qstrip_debug, -Qstrip_reflect, -Qstrip_rootsignature and -Qstrip_priv.
llvm::Expected<std::string> stripContainer(llvm::StringRef container, const StripOptions &options);

/// -restore: bitcode with all that was stripped from it put back. Takes a bare module too.
llvm::Expected<std::string> restoreModule(llvm::StringRef bytes);

/// -assemble: a container from bitcode, or from a listing.
llvm::Expected<std::string> assembleModule(llvm::StringRef bytes);

} // namespace hlslc::dxil
