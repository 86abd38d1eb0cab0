#include "core/road/bisection.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/road/segment_numbers.hpp"

using namespace roadsense;

TEST_CASE("bisection cuts a grid of 16 by 4 into four squares") {
  std::vector<std::uint32_t> cells = all_segments(64);
  const Coordinates grid{
      2, [](std::uint32_t cell, std::size_t axis) { return axis == 0 ? cell % 16 : cell / 16; }};
  const auto parts = bisect(cells, 4, grid, [](Share all) {
    return Share{all.items / 2, all.parts / 2};
  });
  REQUIRE_EQ(parts.size(), 4);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    CHECK_EQ(std::ranges::count_if(parts[part], [&](auto cell) { return cell % 16 / 4 == part; }),
             16);
  }
}
