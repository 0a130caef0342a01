#include "driver/os/compile_stack.h"

#include <llvm/ADT/SmallVector.h>

#include <pthread.h>

namespace hlslc::driver {

bool runOnCompileStacks(unsigned threads, llvm::function_ref<void()> work,
                        llvm::function_ref<void()> meanwhile) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, CompileStackBytes);
  auto start = [](void *function) -> void * {
    (*static_cast<llvm::function_ref<void()> *>(function))();
    return nullptr;
  };
  llvm::SmallVector<pthread_t> started;
  started.reserve(threads);
  for (pthread_t thread; started.size() < threads && pthread_create(&thread, &attributes, start, &work) == 0;)
    started.push_back(thread);
  pthread_attr_destroy(&attributes);
  if (meanwhile && !started.empty())
    meanwhile();
  for (pthread_t thread : started)
    pthread_join(thread, nullptr);
  return !started.empty();
}

} // namespace hlslc::driver
