// The binary layout of DXC's COM interfaces. The names and the order of the methods are DXC's.
#pragma once

#include "driver/dxcompiler/platform.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace hlslc::dxc {

enum class Status : uint32_t {
  Ok = 0,
  False = 1,
  OutOfBounds = 0x8000000B,
  NotImplemented = 0x80004001,
  NoInterface = 0x80004002,
  NullPointer = 0x80004003,
  Failed = 0x80004005,
  StreamInvalidFunction = 0x80030001,
  StreamAccessDenied = 0x80030005,
  UnknownClass = 0x80040154,
  FileNotFound = 0x80070002,
  OutOfMemory = 0x8007000E,
  InvalidArgument = 0x80070057,
  NotFound = NotFoundStatus,
  InvalidState = 0x8007139F,
  ModuleInvalid = 0x80AA0009,
  ContainerInvalid = 0x80AA000D,
  MissingProgram = 0x80AA000E,
  DuplicatePart = 0x80AA0011,
  MissingPart = 0x80AA0012,
  ContainerMalformed = 0x80AA0013,
  WrongRootSignature = 0x80AA0014,
  WrongProgramVersion = 0x80AA001F,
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
constexpr Guid ValidatorClass{0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd88af917587a1};
constexpr Guid LinkerClass{0xef6a8087, 0xb0ea, 0x4d56, 0x9e45d07e1a8b7806};
constexpr Guid AssemblerClass{0xd728db68, 0xf903, 0x4f80, 0x94cddccf76ec7151};
constexpr Guid OptimizerClass{0xae2cd79f, 0xcc22, 0x453f, 0x9b6bb124e7a5204c};
constexpr Guid PdbUtilsClass{0x54621dfb, 0xf2ce, 0x457e, 0xae8cec355faeec7c};
constexpr Guid ContainerBuilderClass{0x94134294, 0x411f, 0x4574, 0xb4d08741e25240d2};
constexpr Guid ContainerReflectionClass{0xb9f54489, 0x55b8, 0x400c, 0xba3a1675e4728b91};

// Direct3D's own interfaces, which direct3d.h declares.
constexpr Guid ShaderReflectionId{0x5a58797d, 0xa72c, 0x478d, 0x8ba2efc6b0efe88e};
constexpr Guid LibraryReflectionId{0x8e349d19, 0x54db, 0x4a56, 0x9dc9119d87bdb804};

enum CodePage : uint32_t { UnknownCodePage = 0, Utf16 = 1200, Utf32 = 12000, Utf8 = 65001 };
constexpr CodePage WideCodePage = sizeof(wchar_t) == 2 ? Utf16 : Utf32;

enum class OutputKind : uint32_t {
  None = 0,
  Object = 1,
  Errors = 2,
  Pdb = 3,
  ShaderHash = 4,
  Disassembly = 5,
  Hlsl = 6,
  Text = 7,
  Reflection = 8,
  RootSignature = 9,
  Remarks = 11,
  TimeTrace = 13,
};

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

struct StreamStatistics {
  wchar_t *name;
  uint32_t type;
  uint64_t size;
  uint32_t unused[14];
};

struct ISequentialStream : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x0c733a30, 0x2a1c, 0x11ce, 0xade500aa0044773d};
  virtual Status Read(void *into, unsigned long size, unsigned long *sizeRead) = 0;
  virtual Status Write(const void *from, unsigned long size, unsigned long *sizeWritten) = 0;
};

struct IStream : ISequentialStream {
  using Base = ISequentialStream;
  static constexpr Guid Id{0xc, 0, 0, 0xc000000000000046};
  virtual Status Seek(int64_t distance, uint32_t origin, uint64_t *position) = 0;
  virtual Status SetSize(uint64_t size) = 0;
  virtual Status CopyTo(IStream *other, uint64_t size, uint64_t *sizeRead, uint64_t *sizeWritten) = 0;
  virtual Status Commit(uint32_t flags) = 0;
  virtual Status Revert() = 0;
  virtual Status LockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status UnlockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status Stat(StreamStatistics *statistics, uint32_t flags) = 0;
  virtual Status Clone(IStream **copy) = 0;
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
  virtual Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **stream) = 0;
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
  virtual Status CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **stream) = 0;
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

struct IDxcVersionInfo2 : IDxcVersionInfo {
  using Base = IDxcVersionInfo;
  static constexpr Guid Id{0xfb6904c4, 0x42f0, 0x4b62, 0x9c46983af7da7c83};
  virtual Status GetCommitInfo(uint32_t *count, char **hash) = 0;
};

struct IDxcVersionInfo3 : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x5e13e843, 0x9d25, 0x473c, 0x9ad203b2d0b44b1e};
  virtual Status GetCustomVersionString(char **text) = 0;
};

enum ValidatorFlags : uint32_t { InPlaceEdit = 1, RootSignatureOnly = 2, ModuleOnly = 4 };

struct IDxcValidator : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xa6e82bd2, 0x1fd7, 0x4826, 0x98112857e797f49a};
  virtual Status Validate(IDxcBlob *shader, uint32_t flags, IDxcOperationResult **result) = 0;
};

struct IDxcValidator2 : IDxcValidator {
  using Base = IDxcValidator;
  static constexpr Guid Id{0x458e1fd1, 0xb1b2, 0x4750, 0xa6e19c10f03bed92};
  virtual Status ValidateWithDebug(IDxcBlob *shader, uint32_t flags, Buffer *debugModule,
                                   IDxcOperationResult **result) = 0;
};

struct IDxcContainerBuilder : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x334b1f50, 0x2292, 0x4b35, 0x99a125588d8c17fe};
  virtual Status Load(IDxcBlob *container) = 0;
  virtual Status AddPart(uint32_t fourCC, IDxcBlob *contents) = 0;
  virtual Status RemovePart(uint32_t fourCC) = 0;
  virtual Status SerializeContainer(IDxcOperationResult **result) = 0;
};

struct IDxcContainerReflection : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xd2c21b26, 0x8350, 0x4bdc, 0x976a331ce6f4c54c};
  virtual Status Load(IDxcBlob *container) = 0;
  virtual Status GetPartCount(uint32_t *count) = 0;
  virtual Status GetPartKind(uint32_t index, uint32_t *fourCC) = 0;
  virtual Status GetPartContent(uint32_t index, IDxcBlob **contents) = 0;
  virtual Status FindFirstPartKind(uint32_t fourCC, uint32_t *index) = 0;
  virtual Status GetPartReflection(uint32_t index, const Guid &wanted, void **reflection) = 0;
};

struct IDxcLinker : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xf1b5be2a, 0x62dd, 0x4327, 0xa1c242ac1e1e78e6};
  virtual Status RegisterLibrary(WideText name, IDxcBlob *library) = 0;
  virtual Status Link(WideText entryPoint, WideText profile, const WideText *names, uint32_t nameCount,
                      const WideText *arguments, uint32_t argumentCount, IDxcOperationResult **result) = 0;
};

struct IDxcAssembler : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x091f7a26, 0x1c1f, 0x4948, 0x904be6e3a8a771d5};
  virtual Status AssembleToContainer(IDxcBlob *module, IDxcOperationResult **result) = 0;
};

struct IDxcOptimizer : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x25740e2e, 0x9cba, 0x401b, 0x91194fb42f39f270};
  virtual Status GetAvailablePassCount(uint32_t *count) = 0;
  virtual Status GetAvailablePass(uint32_t index, IUnknown **pass) = 0;
  virtual Status RunOptimizer(IDxcBlob *input, WideText *options, uint32_t optionCount, IDxcBlob **module,
                              IDxcBlobEncoding **text) = 0;
};

extern "C" {
HLSLC_DXC_EXPORT Status DxcCreateInstance(const Guid &classId, const Guid &wanted, void **result);
HLSLC_DXC_EXPORT Status DxcCreateInstance2(IMalloc *allocator, const Guid &classId, const Guid &wanted,
                                           void **result);
}

} // namespace hlslc::dxc
