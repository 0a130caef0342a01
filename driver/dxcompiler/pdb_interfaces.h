// The binary layout of the interfaces that read PDBs.
#pragma once

#include "driver/dxcompiler/interfaces.h"

namespace hlslc::dxc {

/// Its strings are BSTRs.
struct IDxcPdbUtils : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0xe6c9647e, 0x9d6a, 0x4c3b, 0xb94c524b5a6c343d};
  virtual Status Load(IDxcBlob *pdbOrProgram) = 0;
  virtual Status GetSourceCount(uint32_t *count) = 0;
  virtual Status GetSource(uint32_t index, IDxcBlobEncoding **text) = 0;
  virtual Status GetSourceName(uint32_t index, wchar_t **name) = 0;
  virtual Status GetFlagCount(uint32_t *count) = 0;
  virtual Status GetFlag(uint32_t index, wchar_t **word) = 0;
  virtual Status GetArgCount(uint32_t *count) = 0;
  virtual Status GetArg(uint32_t index, wchar_t **word) = 0;
  virtual Status GetArgPairCount(uint32_t *count) = 0;
  virtual Status GetArgPair(uint32_t index, wchar_t **name, wchar_t **value) = 0;
  virtual Status GetDefineCount(uint32_t *count) = 0;
  virtual Status GetDefine(uint32_t index, wchar_t **define) = 0;
  virtual Status GetTargetProfile(wchar_t **profile) = 0;
  virtual Status GetEntryPoint(wchar_t **name) = 0;
  virtual Status GetMainFileName(wchar_t **name) = 0;
  virtual Status GetHash(IDxcBlob **hash) = 0;
  virtual Status GetName(wchar_t **name) = 0;
  virtual Bool IsFullPDB() = 0;
  virtual Status GetFullPDB(IDxcBlob **pdb) = 0;
  virtual Status GetVersionInfo(IDxcVersionInfo **version) = 0;
  virtual Status SetCompiler(IDxcCompiler3 *compiler) = 0;
  virtual Status CompileForFullPDB(IDxcResult **result) = 0;
  virtual Status OverrideArgs(Define *pairs, uint32_t count) = 0;
  virtual Status OverrideRootSignature(WideText text) = 0;
};

struct IDxcPdbUtils2 : IUnknown {
  using Base = IUnknown;
  static constexpr Guid Id{0x4315d938, 0xf369, 0x4f93, 0x95a2252017cc3807};
  virtual Status Load(IDxcBlob *pdbOrProgram) = 0;
  virtual Status GetSourceCount(uint32_t *count) = 0;
  virtual Status GetSource(uint32_t index, IDxcBlobEncoding **text) = 0;
  virtual Status GetSourceName(uint32_t index, IDxcBlobWide **name) = 0;
  virtual Status GetLibraryPDBCount(uint32_t *count) = 0;
  virtual Status GetLibraryPDB(uint32_t index, IDxcPdbUtils2 **pdb, IDxcBlobWide **name) = 0;
  virtual Status GetFlagCount(uint32_t *count) = 0;
  virtual Status GetFlag(uint32_t index, IDxcBlobWide **word) = 0;
  virtual Status GetArgCount(uint32_t *count) = 0;
  virtual Status GetArg(uint32_t index, IDxcBlobWide **word) = 0;
  virtual Status GetArgPairCount(uint32_t *count) = 0;
  virtual Status GetArgPair(uint32_t index, IDxcBlobWide **name, IDxcBlobWide **value) = 0;
  virtual Status GetDefineCount(uint32_t *count) = 0;
  virtual Status GetDefine(uint32_t index, IDxcBlobWide **define) = 0;
  virtual Status GetTargetProfile(IDxcBlobWide **profile) = 0;
  virtual Status GetEntryPoint(IDxcBlobWide **name) = 0;
  virtual Status GetMainFileName(IDxcBlobWide **name) = 0;
  virtual Status GetHash(IDxcBlob **hash) = 0;
  virtual Status GetName(IDxcBlobWide **name) = 0;
  virtual Status GetVersionInfo(IDxcVersionInfo **version) = 0;
  virtual Status GetCustomToolchainID(uint32_t *id) = 0;
  virtual Status GetCustomToolchainData(IDxcBlob **data) = 0;
  virtual Status GetWholeDxil(IDxcBlob **container) = 0;
  virtual Bool IsFullPDB() = 0;
  virtual Bool IsPDBRef() = 0;
};

} // namespace hlslc::dxc
