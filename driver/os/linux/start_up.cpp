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

// Each file of SPIRV-Tools that includes <iostream> sets up the standard streams and their locale before
// `main`, which takes 3% of a small compile. The program's link sends that constructor here, where it is
// skipped until `main` has started. Code that calls SPIRV-Tools constructs a std::ios_base::Init of its own.
static bool hasStarted = false;
void constructStreams(void *self) asm("__real__ZNSt8ios_base4InitC1Ev");
void constructStreamsOnceStarted(void *self) asm("__wrap__ZNSt8ios_base4InitC1Ev");
void constructStreamsOnceStarted(void *self) {
  if (hasStarted)
    constructStreams(self);
}

namespace hlslc::driver {

constexpr uint64_t PlentyOfAddressSpace = uint64_t(64) << 30;
constexpr uintptr_t Page = 4096, HugePage = 2 << 20;
/// The size from which a block gets a mapping of its own. It is the highest that glibc takes.
constexpr int SeparateMapping = 32 << 20;

void allowStreams() { hasStarted = true; }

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
  // Address space only.
  constexpr int Step = 256 << 20;
  mallopt(M_TOP_PAD, Step);
  mallopt(M_TRIM_THRESHOLD, 2 * Step);
  mallopt(M_MMAP_THRESHOLD, SeparateMapping);

  // Clearing a huge page costs more than a small compile saves by it, so the first starts just past what such
  // a compile uses. A block that is never touched takes the heap there, and one large request makes it take
  // its first step. That writes at the block's end, which would keep a huge page there from being one.
  constexpr uintptr_t SmallCompile = 448 << 10, AlwaysUsed = 224 << 10;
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

void tuneThreadHeap() {
  if (addressSpaceLimit() < PlentyOfAddressSpace)
    return;
  // The blocks show where the heap will grow. The advice stays when they are freed.
  constexpr size_t Size = SeparateMapping - HugePage;
  void *const blocks[] = {std::malloc(Size), std::malloc(Size)};
  for (void *block : blocks) {
    if (block)
      madvise(reinterpret_cast<void *>(llvm::alignDown(reinterpret_cast<uintptr_t>(block), Page)),
              Size + Page, MADV_HUGEPAGE);
    std::free(block);
  }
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
