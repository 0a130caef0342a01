#include "driver/os/interrupts.h"

#include <windows.h>

namespace hlslc::driver {
namespace {

/// The process has one, as a console's handler takes no argument that could carry it.
struct Watcher {
  SRWLOCK working = SRWLOCK_INIT;
  std::function<void()> windUp;
  bool isInstalled = SetConsoleCtrlHandler(stop, TRUE);

  static Watcher &get() {
    static Watcher watcher;
    return watcher;
  }

  /// Windows calls it on a new thread.
  static BOOL WINAPI stop(DWORD) {
    if (get().windUp)
      get().windUp();
    AcquireSRWLockExclusive(&get().working);
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
  }
};

} // namespace

void runUninterrupted(llvm::function_ref<void()> work) {
  AcquireSRWLockShared(&Watcher::get().working);
  work();
  ReleaseSRWLockShared(&Watcher::get().working);
}

bool beforeEndByInterrupt(std::function<void()> windUp) {
  Watcher::get().windUp = std::move(windUp);
  return Watcher::get().isInstalled;
}

} // namespace hlslc::driver
