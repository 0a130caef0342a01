#include "driver/cli/start_up.h"

#include "driver/os/large_stack.h"

#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace hlslc::cli {

void tuneHeap() {
  // Address space only. The threshold for separate mappings is the highest that glibc takes.
  constexpr int step = 256 << 20;
  constexpr int separateMapping = 32 << 20;
  mallopt(M_TOP_PAD, step);
  mallopt(M_TRIM_THRESHOLD, 2 * step);
  mallopt(M_MMAP_THRESHOLD, separateMapping);

  // One large request makes the heap take its first step. Clearing a huge page costs more than a small
  // compile saves by it, so they start only past what such a compile uses.
  constexpr uintptr_t hugePage = 2 << 20;
  char *before = static_cast<char *>(sbrk(0));
  void *volatile block = std::malloc(hugePage);
  std::free(block);
  char *start = before + hugePage - reinterpret_cast<uintptr_t>(before) % hugePage + hugePage;
  if (char *end = static_cast<char *>(sbrk(0)); end > start)
    madvise(start, end - start, MADV_HUGEPAGE);
}

bool runOnLargeStackHere(llvm::function_ref<void()> work) {
  void *stack = mmap(nullptr, driver::largeStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  ucontext_t caller;
  ucontext_t callee;
  // The lowest page is a guard.
  if (stack == MAP_FAILED || mprotect(stack, 1, PROT_NONE) != 0 || getcontext(&callee) != 0)
    return false;
  callee.uc_stack = {.ss_sp = stack, .ss_size = driver::largeStackBytes};
  callee.uc_link = &caller;
  auto *start = +[](llvm::function_ref<void()> *function) { (*function)(); };
  // glibc passes a pointer whole.
  makecontext(&callee, reinterpret_cast<void (*)()>(start), 1, &work);
  return swapcontext(&caller, &callee) == 0;
}

} // namespace hlslc::cli
