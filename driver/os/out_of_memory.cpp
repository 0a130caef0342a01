#include "driver/os/out_of_memory.h"

#include <llvm/Support/ErrorHandling.h>

#include <csetjmp>
#include <cstdlib>
#include <new>

namespace hlslc::driver {
namespace {

/// The innermost runWithinMemory of this thread. A new-handler takes no argument that could carry it.
thread_local std::jmp_buf *escape = nullptr;

[[noreturn]] void abandon() {
  if (!escape)
    std::abort();
  std::longjmp(*escape, 1);
}

} // namespace

bool runWithinMemory(llvm::function_ref<void()> work) {
  [[maybe_unused]] static const bool isInstalled = [] {
    std::set_new_handler(abandon);
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { abandon(); });
    return true;
  }();

  std::jmp_buf here;
  std::jmp_buf *const outer = escape;
  if (setjmp(here) != 0) {
    escape = outer;
    return false;
  }
  escape = &here;
  work();
  escape = outer;
  return true;
}

} // namespace hlslc::driver
