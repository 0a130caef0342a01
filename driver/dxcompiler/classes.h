// The objects that the library makes. Each `create` function returns a new reference.
#pragma once

#include "driver/dxcompiler/object.h"

#include <llvm/ADT/StringRef.h>

namespace hlslc::driver {
struct Result;
}

namespace hlslc::dxc {

IUnknown *createCompiler();
IUnknown *createLinker();
IUnknown *createUtils();
IUnknown *createValidator();
IUnknown *createAssembler();
IUnknown *createOptimizer();
IUnknown *createContainerBuilder();
IUnknown *createContainerReflection();
IUnknown *createPdbUtils();
IStream *createStream(IDxcBlob &blob);

IDxcCompilerArgs *createArguments(WideText sourceName = nullptr, WideText entryPoint = nullptr,
                                  WideText profile = nullptr, WideText *arguments = nullptr,
                                  uint32_t argumentCount = 0, const Define *defines = nullptr,
                                  uint32_t defineCount = 0);

/// What a compile or a link gave.
IDxcResult *resultOf(const driver::Result &compiled);

/// Gives an ID3D12ShaderReflection or an ID3D12LibraryReflection of what dxil::readReflection reads.
Status reflect(llvm::StringRef bytes, const Guid &wanted, void **result);

/// Only the default include handler has this. The compiler then reads the disk itself, and so can ignore
/// letter case.
struct IReadsDisk : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x5d1c7e0a, 0x93b4, 0x4f62, 0x8a17c40be2d96f35};
  virtual IDxcIncludeHandler *handler() = 0;
};

} // namespace hlslc::dxc
