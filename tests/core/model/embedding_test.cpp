#include "core/model/kernels/embedding.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/model/profiles.hpp"
#include "sim/io/network/generated/city.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;

TEST_CASE("distances by road follow a hairpin and not the straight line") {
  std::vector<Segment> segments;
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < 10; ++s) {
    const Point place{100.0 * std::min(s, 9 - s), s < 5 ? 0.0 : 10.0};
    segments.push_back({std::to_string(s), "", {place}, 100});
    if (s > 0) links.push_back({s - 1, s});
  }
  const Network hairpin(segments, links);
  CHECK(typical_spacing_m(hairpin) == 100);
  CHECK(std::sqrt(embed_midpoints(hairpin).squared_distance(0, 9)) == doctest::Approx(10));
  CHECK(std::sqrt(embed_road_distances(hairpin).squared_distance(0, 9)) == doctest::Approx(900));
  CHECK(embed_relations(hairpin).squared_distance(0, 9) > 900 * 900);
}

TEST_CASE("landmarks place segments nearly as exact scaling does") {
  const Network town = test::patchy_town(500);
  const Embedding quick = embed_relations(town);
  const Embedding exact = embed_relations(town, true);
  double error = 0;
  double total = 0;
  for (const Link& link : town.links()) {
    const double length = std::sqrt(exact.squared_distance(link.from, link.to));
    error += std::abs(std::sqrt(quick.squared_distance(link.from, link.to)) - length);
    total += length;
  }
  CHECK(error > 0);
  CHECK(error / total < 0.15);
}

TEST_CASE("in a large city a road lies nearer to its continuation than to a turning") {
  const Network city = generate_city({.segments = 24'000});
  const Embedding embedding = embed_relations(city);
  std::array<double, 2> sums{};
  std::array<double, 2> counts{};
  for (const Link& link : city.links()) {
    const bool turns =
        std::abs(std::remainder(city.heading(link.from) - city.heading(link.to), 360)) > 45;
    sums[turns] += std::sqrt(embedding.squared_distance(link.from, link.to));
    counts[turns] += 1;
  }
  CHECK(sums[1] / counts[1] > 2 * sums[0] / counts[0]);
  // Within two derived length scales, so that a turning still tells something.
  const double length_scale_m = derive_parameters(city, std::array{50.0}).length_scale_m;
  CHECK(sums[1] / counts[1] < 2 * length_scale_m);
}
