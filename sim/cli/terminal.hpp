#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "sim/app/use_case.hpp"

namespace roadsense {

/// Warnings, news and a progress bar on standard error. The bar shows only on a terminal.
class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// It holds for as long as this object does.
  Context context(const Registry& registry);

 private:
  using Clock = std::chrono::steady_clock;

  void print(const std::string& line);
  void draw_bar(const std::string& label, std::size_t done, std::size_t total);

  std::mutex mutex_;
  /// Clears the line, on which a bar may stand. Empty if there is no terminal.
  std::string clear_;
  std::string label_;
  std::size_t first_done_ = 0;
  Clock::time_point began_;
  Clock::time_point drawn_;
};

}  // namespace roadsense
