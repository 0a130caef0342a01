#include "driver/os/compile_stack.h"

#include <llvm/ADT/SmallVector.h>

#include <process.h>
#include <windows.h>

namespace hlslc::driver {

bool runOnCompileStacks(unsigned threads, llvm::function_ref<void()> work,
                        llvm::function_ref<void()> meanwhile) {
  auto start = [](void *function) -> unsigned {
    (*static_cast<llvm::function_ref<void()> *>(function))();
    return 0;
  };
  llvm::SmallVector<HANDLE> started;
  started.reserve(threads);
  while (started.size() < threads) {
    uintptr_t thread =
        _beginthreadex(nullptr, CompileStackBytes, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (!thread)
      break;
    started.push_back(reinterpret_cast<HANDLE>(thread));
  }
  if (meanwhile && !started.empty())
    meanwhile();
  for (HANDLE thread : started) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
  }
  return !started.empty();
}

} // namespace hlslc::driver
