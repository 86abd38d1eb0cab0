#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <mutex>
#include <string>

namespace roadsense {

inline constexpr int kInterruptedStatus = 130;

/// Unwinds a command after Ctrl-C, so that it leaves nothing half written.
class Interrupted : public std::exception {};

/// While it lives, Ctrl-C, SIGTERM and SIGHUP end the program with status 130: at once, or at the
/// next check if a Progress lives. Another, half a second later, always ends it at once.
class InterruptHandler {
 public:
  InterruptHandler();
  ~InterruptHandler();
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;

 private:
  void (*previous_interrupt_)(int);
  void (*previous_terminate_)(int);
  void (*previous_hangup_)(int);
};

bool interrupted();
/// Throws Interrupted after Ctrl-C.
void stop_if_interrupted();

/// A bar on standard error, if that is a terminal. Any number of threads may advance it.
class Progress {
 public:
  Progress(std::string label, std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts finished work. Throws Interrupted after Ctrl-C.
  void advance(std::size_t count = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool visible_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point drawn_;
  std::mutex mutex_;
};

}  // namespace roadsense
