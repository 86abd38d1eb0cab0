#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/paths.hpp"

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1 max_success=25", /*replace=*/0);
  const int status = doctest::Context(argc, argv).run();
  constexpr int kSkipped = 77;
  return status == 0 && roadsense::test::skipped() ? kSkipped : status;
}
