#include "sim/setup/traffic_setup.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/base/step_time.hpp"
#include "sim/io/network/generated/city.hpp"

using namespace roadsense;

namespace {

Setup setup_on(Network network, double start_s) {
  Setup setup;
  setup.map = std::make_shared<RoadMap>(RoadMap{std::move(network)});
  setup.start.seconds = start_s;
  return setup;
}

/// A straight one-way road of 200 m segments without speed limits.
Network straight_road(SegmentIndex count) {
  std::vector<Segment> segments;
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < count; ++s) {
    segments.push_back({std::to_string(s), "", {{200.0 * s, 0}, {200.0 * (s + 1), 0}}, 200});
    if (s > 0) links.push_back({s - 1, s});
  }
  return {segments, links};
}

Setup recorded_road(std::vector<double> times_s, const std::vector<float>& speeds_kmh) {
  Setup setup = setup_on(straight_road(12), 100);
  SpeedTable table{std::move(times_s), 10000};
  Detector& detector = table.detectors.emplace_back();
  for (SegmentIndex s = 1; s < 12; ++s) {
    detector.columns.push_back({table.segments.size()});
    table.segments.push_back(s);
  }
  for (std::uint32_t row = 0; row < speeds_kmh.size(); ++row)
    detector.series.append({row, speeds_kmh[row]});
  setup.recorded = std::make_shared<SpeedTable>(table);
  return setup;
}

std::vector<double> speeds(TrafficSource& truth, double time_s) {
  const std::span<const double> now = truth.advance_to(time_s);
  return {now.begin(), now.end()};
}

std::vector<bool> congested(const Network& network, const std::vector<double>& speeds_kmh) {
  std::vector<bool> slow;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    slow.push_back(speeds_kmh[s] < 0.5 * *network.segment(s).speed_limit_kmh);
  }
  return slow;
}

double share_of(const std::vector<bool>& flags) {
  return std::accumulate(flags.begin(), flags.end(), 0.0) / flags.size();
}

}  // namespace

TEST_CASE("a recorded speed holds until the next row, and is unknown outside the recording") {
  Setup setup = recorded_road({160, 400}, {50, 30});
  const auto truth = make_traffic(setup);
  CHECK(std::isnan(truth->advance_to(0)[1]));
  CHECK(truth->advance_to(60)[1] == 50);
  CHECK(truth->advance_to(299)[1] == 50);
  CHECK(truth->advance_to(300)[1] == 30);
  CHECK(std::isnan(truth->advance_to(300)[0]));
  CHECK(std::isnan(truth->advance_to(9900)[1]));

  setup.start.seconds = 200;
  setup.scenario.traffic.freeze = true;
  CHECK(make_traffic(setup)->advance_to(20000)[1] == 50);
}

TEST_CASE("an incident sends a queue upstream, which clears from its head") {
  const Setup setup = recorded_road({0}, {50});
  const auto truth = make_traffic(setup);
  truth->advance_to(60);
  truth->start_incident(9, 900, 0.8);
  CHECK(truth->advance_to(60)[9] == doctest::Approx(10));
  CHECK(truth->advance_to(60)[8] == 50);
  CHECK(truth->advance_to(400)[8] < 12);
  CHECK(truth->advance_to(400)[5] == 50);
  CHECK(truth->advance_to(900)[5] < 25);
  CHECK(truth->advance_to(900)[10] == 50);
  CHECK(truth->advance_to(1120)[9] == 50);
  CHECK(truth->advance_to(1120)[5] < 25);
  CHECK(truth->advance_to(1500)[5] == 50);
}

TEST_CASE("generated traffic depends on the seed and the clock, not on the steps or the start") {
  Setup setup = setup_on(generate_city({}), 7 * kHourS);
  setup.scenario.traffic.incident_rate = 20;
  const auto stepped = make_traffic(setup);
  for (int minute = 0; minute < 90; minute += 7) stepped->advance_to(60.0 * minute);
  const std::vector<double> expected = speeds(*stepped, 1.5 * kHourS);

  Setup later = setup;
  later.start.seconds = 8.5 * kHourS;
  CHECK(speeds(*make_traffic(later), 0) == expected);
  later.scenario.traffic.freeze = true;
  CHECK(speeds(*make_traffic(later), kHourS) == expected);
  later.scenario.seed = 2;
  CHECK(speeds(*make_traffic(later), 0) != expected);
}

TEST_CASE("a rush hour builds and ebbs, and its jams follow roads and last") {
  const Setup setup = setup_on(generate_city({}), 0);
  const Network& city = setup.map->network;
  const auto truth = make_traffic(setup);
  const auto slow_at = [&](double hour) { return congested(city, speeds(*truth, hour * kHourS)); };
  const double dawn = share_of(slow_at(5.5));
  const double early = share_of(slow_at(7));
  const std::vector<bool> peak = slow_at(8);
  const std::vector<bool> soon_after = slow_at(8.1);
  CHECK(dawn < 0.05);
  CHECK(early < share_of(peak));
  CHECK(share_of(peak) > 0.15);
  CHECK(share_of(peak) < 0.5);
  CHECK(share_of(slow_at(10.5)) < share_of(peak) / 2);

  std::vector<bool> lasts;
  std::vector<bool> goes_on;
  for (SegmentIndex s = 0; s < city.size(); ++s) {
    if (!peak[s]) continue;
    lasts.push_back(soon_after[s]);
    for (const SegmentIndex next : city.successors(s)) {
      if (city.segment(next).name == city.segment(s).name) goes_on.push_back(peak[next]);
    }
  }
  CHECK(share_of(lasts) > 0.85);
  CHECK(share_of(goes_on) > 0.7);
}

TEST_CASE("traffic backs up behind a closed road until it reopens, with no speed limits known") {
  const Setup setup = setup_on(straight_road(12), 3 * kHourS);
  const auto open = make_traffic(setup);
  const auto closed = make_traffic(setup);
  closed->set_closed(9, true);
  CHECK(open->advance_to(600)[8] > 35);
  CHECK(closed->advance_to(600)[8] < open->advance_to(600)[8] / 2);
  closed->set_closed(9, false);
  CHECK(speeds(*closed, 1500) == speeds(*open, 1500));
}
