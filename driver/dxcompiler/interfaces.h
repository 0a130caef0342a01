// The binary layout of DXC's COM interfaces on Linux. The names and the order of the methods are DXC's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hlslc::dxc {

enum class Status : uint32_t {
  Ok = 0,
  NotImplemented = 0x80004001,
  NoInterface = 0x80004002,
  NullPointer = 0x80004003,
  Failed = 0x80004005,
  FileNotFound = 0x80070002,
  OutOfMemory = 0x8007000E,
  InvalidArgument = 0x80070057,
  ContainerInvalid = 0x80AA000D,
  MissingPart = 0x80AA0012,
};

struct Guid {
  uint32_t first;
  uint16_t second, third;
  std::array<uint8_t, 8> rest;

  constexpr Guid(uint32_t first, uint16_t second, uint16_t third, uint64_t last)
      : first(first), second(second), third(third), rest{} {
    for (size_t i = 0; i < rest.size(); ++i)
      rest[i] = static_cast<uint8_t>(last >> (56 - 8 * i));
  }
  bool operator==(const Guid &) const = default;
};

constexpr Guid CompilerClass{0x73e22d93, 0xe6ce, 0x47f3, 0xb5bff0664f39c1b0};
constexpr Guid CompilerArgsClass{0x3e56ae82, 0x224d, 0x470f, 0xa1a1fe3016ee9f9d};
/// Of both IDxcUtils and IDxcLibrary.
constexpr Guid UtilsClass{0x6245d6af, 0x66e0, 0x48fd, 0x80b44d271796748c};

enum CodePage : uint32_t { UnknownCodePage = 0, Utf16 = 1200, Utf32 = 12000, Utf8 = 65001 };

enum class OutputKind : uint32_t {
  None = 0,
  Object = 1,
  Errors = 2,
  ShaderHash = 4,
  Disassembly = 5,
  Hlsl = 6,
  Text = 7,
  Reflection = 8,
  RootSignature = 9,
  TimeTrace = 13,
};

using Bool = bool;
using WideText = const wchar_t *;

struct Buffer {
  const void *data;
  size_t size;
  uint32_t codePage;
};

struct Define {
  WideText name;
  WideText value;
};

/// Each interface names its `Base`, so that an object can answer for all that it derives from. None has a
/// virtual destructor, which would shift the methods.
struct IUnknown {
  static constexpr Guid Id{0, 0, 0, 0xc000000000000046};
  virtual Status QueryInterface(const Guid &wanted, void **result) = 0;
  virtual unsigned long AddRef() = 0;
  virtual unsigned long Release() = 0;
};

struct IMalloc : IUnknown {
  virtual void *Alloc(size_t size) = 0;
  virtual void *Realloc(void *memory, size_t size) = 0;
  virtual void Free(void *memory) = 0;
};

struct IDxcBlob : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x8ba5fb08, 0x5195, 0x40e2, 0xac580d989c3a0102};
  virtual void *GetBufferPointer() = 0;
  virtual size_t GetBufferSize() = 0;
};

struct IDxcBlobEncoding : IDxcBlob {
  using Base = IDxcBlob;
  static constexpr Guid Id{0x7241d424, 0x2646, 0x4191, 0x97c098e96e42fc68};
  virtual Status GetEncoding(Bool *known, uint32_t *codePage) = 0;
};

struct IDxcBlobUtf8 : IDxcBlobEncoding {
  using Base = IDxcBlobEncoding;
  static constexpr Guid Id{0x3da636c9, 0xba71, 0x4024, 0xa30130cbf125305b};
  virtual const char *GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcBlobWide : IDxcBlobEncoding {
  using Base = IDxcBlobEncoding;
  static constexpr Guid Id{0xa3f84eab, 0x0faa, 0x497e, 0xa39cee6ed60b2d84};
  virtual WideText GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcIncludeHandler : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x7f61fc7d, 0x950d, 0x467f, 0xb3e33c02fb49187c};
  virtual Status LoadSource(WideText path, IDxcBlob **source) = 0;
};

struct IDxcCompilerArgs : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x73effe2a, 0x70dc, 0x45f8, 0x9690eff64c02429d};
  virtual WideText *GetArguments() = 0;
  virtual uint32_t GetCount() = 0;
  virtual Status AddArguments(WideText *arguments, uint32_t count) = 0;
  virtual Status AddArgumentsUTF8(const char **arguments, uint32_t count) = 0;
  virtual Status AddDefines(const Define *defines, uint32_t count) = 0;
};

struct IDxcLibrary : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xe5204dc7, 0xd18c, 0x4c3c, 0xbdfb851673980fe7};
  virtual Status SetMalloc(IMalloc *allocator) = 0;
  virtual Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) = 0;
  virtual Status CreateBlobFromFile(WideText path, uint32_t *codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingFromPinned(const void *data, uint32_t size, uint32_t codePage,
                                                  IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingOnHeapCopy(const void *data, uint32_t size, uint32_t codePage,
                                                  IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingOnMalloc(const void *data, IMalloc *allocator, uint32_t size,
                                                uint32_t codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status CreateIncludeHandler(IDxcIncludeHandler **handler) = 0;
  virtual Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, void **stream) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **text) = 0;
  virtual Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **text) = 0;
};

struct IDxcUtils : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x4605c4cb, 0x2019, 0x492a, 0xada465f20bb7d67f};
  virtual Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) = 0;
  virtual Status CreateBlobFromPinned(const void *data, uint32_t size, uint32_t codePage,
                                      IDxcBlobEncoding **blob) = 0;
  virtual Status MoveToBlob(const void *data, IMalloc *allocator, uint32_t size, uint32_t codePage,
                            IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlob(const void *data, uint32_t size, uint32_t codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status LoadFile(WideText path, uint32_t *codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status CreateReadOnlyStreamFromBlob(IDxcBlob *blob, void **stream) = 0;
  virtual Status CreateDefaultIncludeHandler(IDxcIncludeHandler **handler) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **text) = 0;
  virtual Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **text) = 0;
  virtual Status GetDxilContainerPart(const Buffer *container, uint32_t fourCC, void **part,
                                      uint32_t *size) = 0;
  virtual Status CreateReflection(const Buffer *data, const Guid &wanted, void **reflection) = 0;
  virtual Status BuildArguments(WideText sourceName, WideText entryPoint, WideText profile,
                                WideText *arguments, uint32_t argumentCount, const Define *defines,
                                uint32_t defineCount, IDxcCompilerArgs **result) = 0;
  virtual Status GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) = 0;
};

struct IDxcOperationResult : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xcedb484a, 0xd4e9, 0x445a, 0xb991ca21ca157dc2};
  virtual Status GetStatus(Status *status) = 0;
  virtual Status GetResult(IDxcBlob **result) = 0;
  virtual Status GetErrorBuffer(IDxcBlobEncoding **errors) = 0;
};

struct IDxcResult : IDxcOperationResult {
  using Base = IDxcOperationResult;
  static constexpr Guid Id{0x58346cda, 0xdde7, 0x4497, 0x94616f87af5e0659};
  virtual Bool HasOutput(OutputKind kind) = 0;
  virtual Status GetOutput(OutputKind kind, const Guid &wanted, void **output, IDxcBlobWide **name) = 0;
  virtual uint32_t GetNumOutputs() = 0;
  virtual OutputKind GetOutputByIndex(uint32_t index) = 0;
  virtual OutputKind PrimaryOutput() = 0;
};

struct IDxcCompiler : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x8c210bf3, 0x011f, 0x4422, 0x8d706f9acb8db617};
  virtual Status Compile(IDxcBlob *source, WideText sourceName, WideText entryPoint, WideText profile,
                         WideText *arguments, uint32_t argumentCount, const Define *defines,
                         uint32_t defineCount, IDxcIncludeHandler *includes,
                         IDxcOperationResult **result) = 0;
  virtual Status Preprocess(IDxcBlob *source, WideText sourceName, WideText *arguments,
                            uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                            IDxcIncludeHandler *includes, IDxcOperationResult **result) = 0;
  virtual Status Disassemble(IDxcBlob *object, IDxcBlobEncoding **listing) = 0;
};

struct IDxcCompiler2 : IDxcCompiler {
  using Base = IDxcCompiler;
  static constexpr Guid Id{0xa005a9d9, 0xb8bb, 0x4594, 0xb5c90e633bec4d37};
  virtual Status CompileWithDebug(IDxcBlob *source, WideText sourceName, WideText entryPoint,
                                  WideText profile, WideText *arguments, uint32_t argumentCount,
                                  const Define *defines, uint32_t defineCount, IDxcIncludeHandler *includes,
                                  IDxcOperationResult **result, wchar_t **debugName,
                                  IDxcBlob **debugBlob) = 0;
};

struct IDxcCompiler3 : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x228b4687, 0x5a6a, 0x4730, 0x900c9702b2203f54};
  virtual Status Compile(const Buffer *source, WideText *arguments, uint32_t argumentCount,
                         IDxcIncludeHandler *includes, const Guid &wanted, void **result) = 0;
  virtual Status Disassemble(const Buffer *object, const Guid &wanted, void **result) = 0;
};

struct IDxcVersionInfo : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xb04f5b50, 0x2059, 0x4f12, 0xa8ffa1e0cde1cc7e};
  virtual Status GetVersion(uint32_t *major, uint32_t *minor) = 0;
  virtual Status GetFlags(uint32_t *flags) = 0;
};

extern "C" {
[[gnu::visibility("default")]] Status DxcCreateInstance(const Guid &classId, const Guid &wanted,
                                                        void **result);
[[gnu::visibility("default")]] Status DxcCreateInstance2(IMalloc *allocator, const Guid &classId,
                                                         const Guid &wanted, void **result);
}

} // namespace hlslc::dxc
