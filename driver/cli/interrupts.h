#pragma once

#include <csignal>
#include <initializer_list>

namespace hlslc::cli {

/// Holds back the signals by which a user or a build system stops the program, on this thread and on those
/// that it starts. One that arrived meanwhile ends the program when this object does.
class HeldInterrupts {
public:
  HeldInterrupts() {
    sigemptyset(&held);
    for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
      // One that is ignored, as under nohup, would be delivered after all if it were held.
      struct sigaction action;
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&held, signal);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
  }
  ~HeldInterrupts() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  HeldInterrupts(const HeldInterrupts &) = delete;
  HeldInterrupts &operator=(const HeldInterrupts &) = delete;

  const sigset_t &signals() const { return held; }

private:
  sigset_t held;
  sigset_t before;
};

} // namespace hlslc::cli
