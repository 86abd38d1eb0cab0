#include "sim/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/interrupt.hpp"

namespace roadsense {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

}  // namespace

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)),
      total_(std::max<std::size_t>(total, 1)),
      visible_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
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
