#pragma once

#include <fmt/format.h>

#include <functional>
#include <roadsense/registry.hpp>
#include <string>
#include <utility>

#include "core/base/warn.hpp"

namespace roadsense {

/// Where a command's words go: to the terminal, or to the program that called it as a function.
struct Console {
  /// Takes the result's text, on the calling thread.
  std::function<void(const std::string&)> write;
  /// Any thread may call it.
  Warn warn;

  template <typename... Values>
  void print(fmt::format_string<Values...> pattern, Values&&... values) const {
    write(fmt::format(pattern, std::forward<Values>(values)...));
  }
};

/// The command line as a function: it throws its faults, and leaves signals to the caller.
/// `run`, `compare` and `predict` speak through `console`. Returns the exit status.
int run_command_line(int argc, const char* const* argv, const Registry& registry,
                     const Console& console);

}  // namespace roadsense
