#include "sim/cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "core/base/interrupt.hpp"

namespace roadsense {

Terminal::Terminal() : clear_(isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") {}

Terminal::~Terminal() { std::fputs(clear_.c_str(), stderr); }

Context Terminal::context(const Registry& registry) {
  return {.registry = registry,
          .warn = [this](const std::string& line) { print("warning: " + line); },
          .inform = [this](const std::string& line) { print(line); },
          .progress = std::bind_front(&Terminal::draw_bar, this),
          .streams_tables = true};
}

void Terminal::print(const std::string& line) { fmt::print(stderr, "{}{}\n", clear_, line); }

void Terminal::draw_bar(const std::string& label, std::size_t done, std::size_t total) {
  stop_if_interrupted();
  if (clear_.empty()) return;
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  if (std::exchange(label_, label) != label) {
    began_ = now;
    first_done_ = done;
  }
  if (done >= total) {
    std::fputs(clear_.c_str(), stderr);
    return;
  }
  if (done <= first_done_ || now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;
  constexpr std::size_t kWidth = 30;
  const double left_s = std::chrono::duration<double>(now - began_).count() *
                        static_cast<double>(total - done) / static_cast<double>(done - first_done_);
  fmt::print(stderr, "{}{} [{:<{}}] {:3}%  {:.0f} s left", clear_, label,
             std::string(kWidth * done / total, '#'), kWidth, 100 * done / total, left_s);
}

}  // namespace roadsense
