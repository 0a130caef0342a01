#include "driver/os/start_up.h"

#include "driver/os/compile_stack.h"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

namespace hlslc::driver {

constexpr uint64_t PlentyOfAddressSpace = uint64_t(64) << 30;

std::vector<std::string> programArguments(int argc, char **argv) { return {argv + 1, argv + argc}; }

uint64_t addressSpaceLimit() {
  rlimit all{RLIM_INFINITY}, data{RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(all.rlim_cur, data.rlim_cur);
}

void tuneHeap() {
  // Where address space is short, a large step would fail, and each thread's own heap would waste 64 MiB.
  if (addressSpaceLimit() < PlentyOfAddressSpace) {
    mallopt(M_ARENA_MAX, 1);
    return;
  }
  // Address space only. The threshold for separate mappings is the highest that glibc takes.
  constexpr int Step = 256 << 20;
  constexpr int SeparateMapping = 32 << 20;
  mallopt(M_TOP_PAD, Step);
  mallopt(M_TRIM_THRESHOLD, 2 * Step);
  mallopt(M_MMAP_THRESHOLD, SeparateMapping);

  // Clearing a huge page costs more than a small compile saves by it, so the first starts just past what such
  // a compile uses. A block that is never touched takes the heap there, and one large request makes it take
  // its first step. That writes at the block's end, which would keep a huge page there from being one.
  constexpr uintptr_t Page = 4096, HugePage = 2 << 20, SmallCompile = 448 << 10, AlwaysUsed = 320 << 10;
  void *volatile block = std::malloc(AlwaysUsed);
  const auto top = reinterpret_cast<uintptr_t>(block);
  std::free(block);
  const uintptr_t firstHuge = llvm::alignTo(top + SmallCompile + Page, HugePage);
  llvm::BuryPointer(std::malloc(firstHuge - SmallCompile - top));
  if (const auto end = reinterpret_cast<uintptr_t>(sbrk(0)); end > firstHuge)
    madvise(reinterpret_cast<void *>(firstHuge), end - firstHuge, MADV_HUGEPAGE);
  // One call costs less than a fault for each page.
  madvise(reinterpret_cast<void *>(firstHuge - SmallCompile), AlwaysUsed, MADV_POPULATE_WRITE);
}

void runOnCompileStackHere(llvm::function_ref<void()> work) {
  void *stack = mmap(nullptr, CompileStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  ucontext_t caller;
  ucontext_t callee;
  // The lowest page is a guard.
  if (stack == MAP_FAILED || mprotect(stack, 1, PROT_NONE) != 0 || getcontext(&callee) != 0)
    return;
  callee.uc_stack = {.ss_sp = stack, .ss_size = CompileStackBytes};
  callee.uc_link = &caller;
  auto *start = +[](llvm::function_ref<void()> *function) { (*function)(); };
  // glibc passes a pointer whole.
  makecontext(&callee, reinterpret_cast<void (*)()>(start), 1, &work);
  swapcontext(&caller, &callee);
  munmap(stack, CompileStackBytes);
}

} // namespace hlslc::driver
