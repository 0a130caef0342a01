// What the tests share as clients of the library.
#pragma once

#include "driver/dxcompiler/blobs.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

namespace hlslc::dxc {

/// Stands for the address of a pointer in a call, and then puts what the call gave in a Ref.
template <typename Interface>
class Into {
public:
  explicit Into(Ref<Interface> &owner) : owner(owner) {}
  ~Into() { owner.reset(given); }
  operator Interface **() { return &given; }
  operator void **() { return reinterpret_cast<void **>(&given); }

private:
  Ref<Interface> &owner;
  Interface *given = nullptr;
};

template <typename Interface>
Ref<Interface> create(const Guid &classId) {
  Ref<Interface> object;
  REQUIRE(DxcCreateInstance(classId, Interface::Id, Into(object)) == Status::Ok);
  return object;
}

constexpr uint32_t fourCC(const char (&name)[5]) {
  return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

/// As an include handler is given it on this system.
inline std::string nativePath(std::string path) {
  std::ranges::replace(path, '/', static_cast<char>(FolderSeparator));
  return path;
}

inline Buffer textBuffer(llvm::StringRef text) { return {text.data(), text.size(), Utf8}; }
inline Buffer binaryBuffer(IDxcBlob &blob) {
  return {blob.GetBufferPointer(), blob.GetBufferSize(), UnknownCodePage};
}

inline Status statusOf(IDxcOperationResult &result) {
  Status status = Status::False;
  REQUIRE(result.GetStatus(&status) == Status::Ok);
  return status;
}

inline std::string errorsOf(IDxcOperationResult &result) {
  Ref<IDxcBlobEncoding> errors;
  REQUIRE(result.GetErrorBuffer(Into(errors)) == Status::Ok);
  return textOf(*errors);
}

/// Of an operation that must have succeeded.
inline Ref<IDxcBlob> objectOf(IDxcOperationResult &result) {
  REQUIRE_MESSAGE(statusOf(result) == Status::Ok, errorsOf(result));
  Ref<IDxcBlob> object;
  REQUIRE(result.GetResult(Into(object)) == Status::Ok);
  return object;
}

template <typename Interface = IDxcBlob>
Ref<Interface> outputOf(IDxcResult &result, OutputKind kind) {
  Ref<Interface> output;
  REQUIRE(result.GetOutput(kind, Interface::Id, Into(output), nullptr) == Status::Ok);
  return output;
}

inline Ref<IDxcResult> compile(Buffer source, std::vector<WideText> arguments,
                               IDxcIncludeHandler *includes = nullptr) {
  Ref<IDxcResult> result;
  REQUIRE(create<IDxcCompiler3>(CompilerClass)
              ->Compile(&source, arguments.data(), arguments.size(), includes, IDxcResult::Id,
                        Into(result)) == Status::Ok);
  return result;
}

inline Ref<IDxcBlob> compiled(llvm::StringRef source, std::vector<WideText> arguments) {
  return objectOf(*compile(textBuffer(source), std::move(arguments)));
}

inline Ref<IDxcOperationResult> validate(IDxcBlob &container, uint32_t flags = 0) {
  Ref<IDxcOperationResult> result;
  REQUIRE(create<IDxcValidator>(ValidatorClass)->Validate(&container, flags, Into(result)) == Status::Ok);
  return result;
}

} // namespace hlslc::dxc
