#include "sim/cli/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <string_view>

#include "core/base/interrupt.hpp"

namespace roadsense {
namespace {

constexpr unsigned kSecondsToUnwind = 1;

std::atomic<bool> signalled = false;
std::atomic<bool> deferring = false;
std::atomic<std::chrono::steady_clock::time_point> first_signal;

void end_at_once(int /*signal*/) {
  constexpr std::string_view kMessage = "interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kInterruptedStatus);
}

void interrupt_work() {
  set_interrupted(true);
  alarm(kSecondsToUnwind);
}

void on_signal(int signal) {
  // `timeout` and batch systems signal the process and then its group, which is one request.
  constexpr std::chrono::milliseconds kSameRequest(100);
  const auto now = std::chrono::steady_clock::now();
  if (!signalled) first_signal = now;
  if (signalled.exchange(true)) {
    if (now - first_signal.load() > kSameRequest) end_at_once(signal);
  } else if (!deferring) {
    interrupt_work();
  }
}

bool is_ignored(int signal) {
  struct sigaction current {};
  sigaction(signal, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

}  // namespace

SignalHandlers::SignalHandlers() {
  const auto handle = [this](int signal, void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    auto& previous = previous_.emplace_back(signal, action);
    sigaction(signal, &action, &previous.second);
  };
  handle(SIGALRM, end_at_once);
  handle(SIGXFSZ, SIG_IGN);
  handle(SIGCHLD, SIG_DFL);  // if it is ignored, the exit status of a child is lost
  handle(SIGINT, on_signal);
  handle(SIGTERM, on_signal);
  if (!is_ignored(SIGHUP)) handle(SIGHUP, on_signal);  // nohup ignores it
}

SignalHandlers::~SignalHandlers() {
  if (signalled.exchange(false)) alarm(0);
  for (const auto& [signal, action] : previous_) sigaction(signal, &action, nullptr);
  set_interrupted(false);
}

DeferredInterrupt::DeferredInterrupt() { deferring = true; }

DeferredInterrupt::~DeferredInterrupt() {
  deferring = false;
  if (signalled) interrupt_work();
}

bool DeferredInterrupt::pending() { return signalled; }

}  // namespace roadsense
