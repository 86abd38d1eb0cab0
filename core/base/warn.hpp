#pragma once

#include <functional>
#include <string>

namespace roadsense {

/// Takes one line about something doubtful that does not stop the work.
using Warn = std::function<void(const std::string&)>;

}  // namespace roadsense
