#include "driver/os/interrupts.h"

#include <csignal>
#include <pthread.h>

namespace hlslc::driver {

static sigset_t interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // One that is ignored, as under nohup, would be delivered after all if it were held.
    struct sigaction action;
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);
  }
  return signals;
}

void runUninterrupted(llvm::function_ref<void()> work) {
  sigset_t held = interrupts(), before;
  pthread_sigmask(SIG_BLOCK, &held, &before);
  work();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool beforeEndByInterrupt(std::function<void()> windUp) {
  static const std::function<void()> kept = std::move(windUp);
  static const sigset_t held = interrupts();
  pthread_sigmask(SIG_BLOCK, &held, nullptr);
  auto watch = [](void *) -> void * {
    int signal = 0;
    sigwait(&held, &signal);
    kept();
    pthread_sigmask(SIG_UNBLOCK, &held, nullptr);
    raise(signal);
    return nullptr;
  };
  pthread_t watcher;
  return pthread_create(&watcher, nullptr, watch, nullptr) == 0;
}

} // namespace hlslc::driver
