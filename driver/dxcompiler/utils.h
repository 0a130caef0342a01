// IDxcUtils, IDxcLibrary and what they make. Each function returns a new reference.
#pragma once

#include "driver/dxcompiler/object.h"

namespace hlslc::dxc {

IUnknown *createUtils();

IDxcCompilerArgs *createArguments(WideText sourceName = nullptr, WideText entryPoint = nullptr,
                                  WideText profile = nullptr, WideText *arguments = nullptr,
                                  uint32_t argumentCount = 0, const Define *defines = nullptr,
                                  uint32_t defineCount = 0);

/// Only the default include handler has this. The compiler then reads the disk itself, and so can ignore
/// letter case.
struct IReadsDisk : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x5d1c7e0a, 0x93b4, 0x4f62, 0x8a17c40be2d96f35};
  virtual IDxcIncludeHandler *handler() = 0;
};

} // namespace hlslc::dxc
