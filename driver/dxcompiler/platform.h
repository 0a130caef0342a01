// What DXC's binary interface has in one form on Windows and in another elsewhere. Text is `wchar_t` and a
// ULONG is `unsigned long` on both, though their sizes differ.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

#ifdef _WIN32
#define HLSLC_DXC_EXPORT
extern "C" __declspec(dllimport) void *__stdcall CoTaskMemAlloc(size_t size);
extern "C" __declspec(dllimport) void __stdcall CoTaskMemFree(void *memory);
extern "C" __declspec(dllimport) wchar_t *__stdcall SysAllocStringLen(const wchar_t *text, unsigned length);
extern "C" __declspec(dllimport) void __stdcall SysFreeString(wchar_t *text);
#else
#define HLSLC_DXC_EXPORT [[gnu::visibility("default")]]
#endif

namespace hlslc::dxc {

#ifdef _WIN32
using Bool = int;
constexpr wchar_t FolderSeparator = L'\\';
constexpr uint32_t NotFoundStatus = 0x80070490;
inline void *allocateForClient(size_t size) { return CoTaskMemAlloc(size); }
inline void freeFromClient(void *memory) { CoTaskMemFree(memory); }
inline wchar_t *allocateBstr(const wchar_t *text, size_t length) { return SysAllocStringLen(text, length); }
inline void freeBstr(wchar_t *text) { SysFreeString(text); }
#else
using Bool = bool;
constexpr wchar_t FolderSeparator = L'/';
constexpr uint32_t NotFoundStatus = 0x8007005F; // DXC makes it from ENOTSUP.
inline void *allocateForClient(size_t size) { return std::malloc(size); }
inline void freeFromClient(void *memory) { std::free(memory); }
/// A BSTR is terminated text that follows its length in bytes.
inline wchar_t *allocateBstr(const wchar_t *text, size_t length) {
  auto *words = static_cast<uint32_t *>(std::calloc(length + 2, sizeof(wchar_t)));
  if (!words)
    return nullptr;
  words[0] = length * sizeof(wchar_t);
  return static_cast<wchar_t *>(std::memcpy(words + 1, text, words[0]));
}
inline void freeBstr(wchar_t *text) { std::free(text ? text - 1 : nullptr); }
#endif

} // namespace hlslc::dxc
