#include "driver/cli/start_up.h"

#include "driver/large_stack.h"

#include <malloc.h>
#include <sys/mman.h>
#include <ucontext.h>

namespace hlslc::cli {

void tuneHeap() {
  constexpr int step = 32 << 20;
  mallopt(M_TOP_PAD, step);
  mallopt(M_MMAP_THRESHOLD, step);
  mallopt(M_TRIM_THRESHOLD, 4 * step);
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
