// What DXC's binary interface has in one form on Windows and in another elsewhere. Text is `wchar_t` and a
// ULONG is `unsigned long` on both, though their sizes differ.
#pragma once

#include <cstdint>
#include <cstdlib>

#ifdef _WIN32
#define HLSLC_DXC_EXPORT
extern "C" __declspec(dllimport) void *__stdcall CoTaskMemAlloc(size_t size);
extern "C" __declspec(dllimport) void __stdcall CoTaskMemFree(void *memory);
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
#else
using Bool = bool;
constexpr wchar_t FolderSeparator = L'/';
constexpr uint32_t NotFoundStatus = 0x8007005F; // DXC makes it from ENOTSUP.
inline void *allocateForClient(size_t size) { return std::malloc(size); }
inline void freeFromClient(void *memory) { std::free(memory); }
#endif

} // namespace hlslc::dxc
