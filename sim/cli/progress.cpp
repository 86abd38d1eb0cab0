#include "sim/cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace roadsense {
namespace {

std::atomic<bool> interrupt_pending = false;
std::atomic<int> live_bars = 0;
std::atomic<std::chrono::steady_clock::time_point> first_interrupt;

void on_interrupt(int /*signal*/) {
  if (live_bars == 0) _exit(kInterruptedStatus);
  // `timeout` and batch systems signal the process and then its group, which is one request.
  constexpr std::chrono::milliseconds kEcho(500);
  const auto now = std::chrono::steady_clock::now();
  if (!interrupt_pending) first_interrupt = now;
  if (interrupt_pending.exchange(true) && now - first_interrupt.load() > kEcho) {
    _exit(kInterruptedStatus);
  }
}

constexpr std::string_view kClearLine = "\r\033[K";

}  // namespace

InterruptHandler::InterruptHandler()
    : previous_interrupt_(std::signal(SIGINT, on_interrupt)),
      previous_terminate_(std::signal(SIGTERM, on_interrupt)),
      previous_hangup_(std::signal(SIGHUP, on_interrupt)) {
  if (previous_hangup_ == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

InterruptHandler::~InterruptHandler() {
  std::signal(SIGINT, previous_interrupt_);
  std::signal(SIGTERM, previous_terminate_);
  std::signal(SIGHUP, previous_hangup_);
  interrupt_pending = false;
}

bool interrupted() { return interrupt_pending; }

void stop_if_interrupted() {
  if (interrupted()) throw Interrupted();
}

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)),
      total_(std::max<std::size_t>(total, 1)),
      visible_(isatty(STDERR_FILENO) != 0) {
  ++live_bars;
}

Progress::~Progress() {
  --live_bars;
  if (visible_) std::fputs(kClearLine.data(), stderr);
}

void Progress::advance(std::size_t count) {
  stop_if_interrupted();
  if (!visible_) return;
  const std::scoped_lock lock(mutex_);
  done_ = std::min(done_ + count, total_);
  const auto now = Clock::now();
  if (done_ == 0 || now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;

  constexpr std::size_t kWidth = 30;
  const double share = static_cast<double>(done_) / static_cast<double>(total_);
  const double left_s = std::chrono::duration<double>(now - began_).count() * (1 - share) / share;
  fmt::print(stderr, "{}{} [{:<{}}] {:3.0f}%  {:.0f} s left", kClearLine, label_,
             std::string(kWidth * done_ / total_, '#'), kWidth, 100 * share, left_s);
}

}  // namespace roadsense
