#pragma once

#include "sim/cli/command.hpp"

namespace roadsense {

/// A network that is named on the command line, with no scenario.
struct NetworkArgument {
  std::string file;
  std::string links;

  Argument links_option();
  /// The keys and values of a scenario's `network` block, the values as YAML. Paths are absolute.
  std::vector<std::pair<std::string, std::string>> keys() const;
  /// A scenario with only that block.
  Scenario scenario(const std::vector<Override>& overrides, const Registry& registry) const;
};

}  // namespace roadsense
