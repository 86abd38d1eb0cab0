#include <doctest/doctest.h>

#include <roadsense/error.hpp>
#include <roadsense/network.hpp>

#include "core/road/components.hpp"

using namespace roadsense;

namespace {

Segment street(const std::string& id) { return {id, "", {{0, 0}, {30, 0}, {30, 10}}, 40}; }

}  // namespace

TEST_CASE("a network measures along shapes and drops repeated links") {
  const Network network({street("a"), street("b")}, {{0, 1}, {0, 1}});
  CHECK(network.links().size() == 1);
  CHECK(network.links()[0].length_m == 40);
  CHECK(network.midpoint(0).x == doctest::Approx(20));
  CHECK(network.point_along(0, 0.875).y == doctest::Approx(5));
  CHECK_THROWS_AS(Network({street("a"), street("a")}, {}), InputError);
}

TEST_CASE("the connected part leaves out dead ends and closed roads") {
  const Network network({street("a"), street("b"), street("c"), street("d")},
                        {{0, 1}, {1, 0}, {1, 2}, {2, 0}, {2, 3}});
  CHECK(largest_connected_part(network) == std::vector<SegmentIndex>{0, 1, 2});
  CHECK(largest_connected_part(network, {true, true, false, true}) ==
        std::vector<SegmentIndex>{0, 1});
}
