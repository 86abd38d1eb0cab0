#pragma once

#include <string>
#include <vector>

namespace roadsense::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program from the PATH, with no shell, and waits for it.
Outcome run_program(const std::vector<std::string>& command);
Outcome run_roadsense(std::vector<std::string> arguments);

}  // namespace roadsense::test
