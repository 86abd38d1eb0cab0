#include "core/road/road_area.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <roadsense/random.hpp>
#include <string>

using namespace roadsense;

TEST_CASE("an area's routes are the quickest, at its own times and at others") {
  constexpr SegmentIndex kCount = 30;
  constexpr double kNever = std::numeric_limits<double>::infinity();
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, "graph");
    std::vector<Segment> segments;
    std::vector<Link> links;
    std::vector<double> times_s;
    for (SegmentIndex s = 0; s < kCount; ++s) {
      segments.push_back({std::to_string(s), "", {{0, 0}}, 10});
      times_s.push_back(s > 0 && random.uniform() < 0.1 ? kNever : 1 + 9 * random.uniform());
      for (int i = 0; i < 3; ++i)
        links.push_back({s, static_cast<SegmentIndex>(random.below(kCount))});
    }
    const Network network(segments, links);
    std::vector<double> best(kCount, kNever);
    best[0] = times_s[0];
    for (SegmentIndex round = 0; round < kCount; ++round) {
      for (const Link& link : links) {
        best[link.to] = std::min(best[link.to], best[link.from] + times_s[link.to]);
      }
    }

    const auto never = [](SegmentIndex) { return false; };
    const RoadArea direct(
        network, 0, [&](SegmentIndex s) { return times_s[s]; }, never);
    const RoadArea level(
        network, 0, [](SegmentIndex) { return 1.0; }, never);
    std::vector<double> by_place;
    for (const SegmentIndex s : level.segments()) by_place.push_back(times_s[s]);
    const GraphSearch again = level.routes(by_place);
    for (SegmentIndex s = 0; s < kCount; ++s) {
      REQUIRE(direct.place_of(s).has_value() == std::isfinite(best[s]));
      if (std::isinf(best[s])) continue;
      double direct_s = 0;
      for (const auto place : direct.route_to(direct.place_of(s).value()))
        direct_s += times_s[direct.segments()[place]];
      CHECK(direct_s == doctest::Approx(best[s]));
      double driven_s = 0;
      for (const auto place : again.path_to(level.place_of(s).value())) driven_s += by_place[place];
      CHECK(driven_s == doctest::Approx(best[s]));
    }
  }
}
