#pragma once

#include "sim/io/table/header.hpp"

namespace roadsense {

/// A column whose heading is a time.
struct TimeHeading {
  std::size_t column = 0;
  std::string time;
};

/// Times, or the 24 hours of a day by their numbers, as in `h0` to `h23`. Hours from 1 to 24 are
/// named by their ends. Empty unless most of the header is such.
std::vector<TimeHeading> time_headings(Cells header);

}  // namespace roadsense
