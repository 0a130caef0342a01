#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Compiler.h>

namespace hlslc::driver {

/// Holds Meter::MaxDepth levels. It is address space only: a page costs memory once it is used.
#if LLVM_ADDRESS_SANITIZER_BUILD
constexpr size_t CompileStackBytes = size_t(512) << 20;
#else
constexpr size_t CompileStackBytes = size_t(64) << 20;
#endif

/// Runs `work` on each of up to `threads` new threads, each with such a stack, then `meanwhile` on this one,
/// and waits for them. Returns false if not even one could be started.
bool runOnCompileStacks(unsigned threads, llvm::function_ref<void()> work,
                        llvm::function_ref<void()> meanwhile = nullptr);

} // namespace hlslc::driver
