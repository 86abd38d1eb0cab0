#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <roadsense/error.hpp>

#include "sim/metrics/incident_log.hpp"
#include "sim/metrics/route_time.hpp"
#include "sim/metrics/segment_log.hpp"
#include "sim/metrics/travel_times.hpp"
#include "sim/traffic/field_traffic.hpp"

using namespace roadsense;
using doctest::Approx;

namespace {

/// From `in` to `out` by the kilometre of `short`, or by the two of `long`.
Network fork_network() {
  return {{{"in", "", {{0, 0}, {1000, 0}}, 1000},
           {"short", "", {{1000, 0}, {2000, 0}}, 1000},
           {"long", "", {{1000, 0}, {1500, 800}, {2000, 0}}, 2000},
           {"out", "", {{2000, 0}, {3000, 0}}, 1000}},
          {{0, 1}, {0, 2}, {1, 3}, {2, 3}}};
}

/// Everyone is sure of 60 km/h, and has heard nothing, but for what a test says.
class Scripted final : public FleetKnowledge {
 public:
  std::vector<AgentId> live{0, 1, 2};
  std::map<std::pair<AgentId, SegmentIndex>, double> believed_kmh;
  std::map<AgentId, double> heard_s;

  std::span<const AgentId> live_agents() const override { return live; }
  bool has_stations() const override { return true; }
  Field speeds(AgentId holder, std::span<const SegmentIndex> segments) const override {
    Field field{{}, std::vector<double>(segments.size())};
    for (const SegmentIndex s : segments) {
      field.mean.push_back(believed_kmh.contains({holder, s}) ? believed_kmh.at({holder, s}) : 60);
    }
    return field;
  }
  double last_heard_s(AgentId holder, SegmentIndex /*s*/) const override {
    return heard_s.contains(holder) ? heard_s.at(holder) : -kForever;
  }
};

}  // namespace

TEST_CASE("a route's error, bias and lost time are as worked out by hand") {
  const Network network = fork_network();
  const Prior prior{.free_flow_kmh = {60, 60, 60, 60}};
  TravelScorer scorer(network, prior, prior.free_flow_kmh, 1);
  Scripted fleet;
  SUBCASE("direct") { scorer.add_route({0, 3}); }
  SUBCASE("in two legs") { scorer.add_route({0, 0, 3}); }
  // The short way takes five minutes and the long way two. The car thinks that it takes four.
  fleet.believed_kmh[{0, 1}] = 15;
  scorer.score({.truth = {60, 12, 60, 60}}, fleet);

  const std::vector<Figure> figures = scorer.figures();
  CHECK(figure(figures, "travel_time") == Approx(420));
  CHECK(figure(figures, "travel_time_bias") == Approx(-1.0 / 7).epsilon(1e-3));
  CHECK(figure(figures, "travel_time_error") == Approx(1.0 / 7).epsilon(1e-3));
  CHECK(figure(figures, "routing_loss") == Approx(0));
  CHECK(figure(figures, "prior_travel_time_error") == Approx(4.0 / 7).epsilon(1e-3));
  CHECK(figure(figures, "prior_routing_loss") == Approx(3.0 / 4));
  CHECK(scorer.outcomes().at(0).free_flow_s == Approx(180));
  CHECK(scorer.outcomes().at(0).length_m == Approx(3000));
  CHECK_THROWS_WITH_AS(scorer.add_route({3, 0}), "no road leads from 'out' to 'in'", InputError);
}

TEST_CASE("a standstill of one minute costs a trip one minute") {
  const Network network = fork_network();
  const Prior prior{.free_flow_kmh = {60, 60, 60, 60}};
  TravelScorer scorer(network, prior, prior.free_flow_kmh, 1);
  scorer.add_route({0, 3});
  Scripted fleet;
  scorer.score({.truth = {0, 60, 60, 60}}, fleet);
  fleet.live.clear();
  scorer.score({.time_s = 60, .truth = {60, 60, 60, 60}}, fleet);
  // It creeps 50 m in that minute.
  CHECK(figure(scorer.figures(), "travel_time") == Approx(60 + 180 - 3));
}

TEST_CASE("a road with no truth adds no error to a route, and nobody is routed over a closed one") {
  const Network network = fork_network();
  const Prior prior{.free_flow_kmh = {60, 60, 60, 60}};
  TravelScorer scorer(network, prior, prior.free_flow_kmh, 1);
  scorer.add_route({0, 3});
  scorer.score({.truth = {30, 12, 60, NAN}, .closed = {2}}, Scripted());
  CHECK(figure(scorer.figures(), "travel_time_bias") == Approx(-5.0 / 7).epsilon(1e-3));
  CHECK(figure(scorer.figures(), "routing_loss") == Approx(0));
}

TEST_CASE("the less sure a map is of a speed, the longer the road is expected to take") {
  const Network network = fork_network();
  const Prior prior{.free_flow_kmh = {60}};
  const auto expected_s = [&](double mean_kmh, double sd_kmh) {
    return RoadTime(network, prior, 0, mean_kmh, sd_kmh).expected_s();
  };
  CHECK(expected_s(40, 0) == Approx(90).epsilon(1e-3));
  CHECK(expected_s(40, 5) > 91);
  CHECK(expected_s(40, 12) > 97);
  CHECK(expected_s(4, 0) == Approx(900).epsilon(1e-3));
  CHECK(expected_s(0, 12) < 1200);
}

TEST_CASE("an incident is seen by a reading in its queue, and known once a map shows it") {
  const Network network = fork_network();
  const std::vector<double> free_flow(4, 60);
  struct Clear : SpeedField {
    void speeds_at(double /*clock_s*/, std::span<double> speeds_kmh) override {
      std::ranges::fill(speeds_kmh, 60);
    }
  };
  FieldTraffic traffic(network, std::make_unique<Clear>(), {}, free_flow);
  traffic.advance_to(50);
  traffic.start_incident(2, 600, 0.8);
  IncidentLog log;
  log.begin(Queue(network, 1, 100, 600, 0.8), false);
  log.begin(Queue(network, 2, 50, 600, 0.8), true);
  Scripted fleet;
  const auto step = [&](double time_s, SegmentIndex read) {
    traffic.advance_to(time_s);
    log.follow(
        {.time_s = time_s, .truth = {60, 12, 12, 60}, .observations = {{time_s, 2, read, 12}}},
        fleet, traffic);
  };
  const auto tell = [&](AgentId holder, double heard_s, double speed_kmh) {
    fleet.heard_s[holder] = heard_s;
    fleet.believed_kmh[{holder, 1}] = speed_kmh;
  };
  step(60, 1);
  traffic.advance_to(100);
  traffic.start_incident(1, 600, 0.8);
  step(120, 3);
  tell(2, 180, 12);
  tell(1, 60, 12);
  tell(0, 180, 50);
  step(180, 1);
  tell(1, 180, 20);
  step(240, 3);
  tell(FleetKnowledge::kStations, 180, 20);
  step(300, 3);

  const IncidentOutcome seen = log.outcomes().at(1);
  CHECK(seen.seen_s == 180);
  CHECK(seen.seen_by == 2);
  CHECK(seen.most_agents_knew_s == 240);
  CHECK(seen.stations_knew_s == 300);
  CHECK(std::isnan(log.outcomes().at(0).seen_s));
  CHECK(figure(log.figures(), "incidents_missed") == 1);
  CHECK(figure(log.figures(), "incident_delay") == 80);
}

TEST_CASE("a road's own figures are as worked out by hand") {
  SegmentLog log({25, 25}, 60);
  const auto step = [&](double time_s, double truth, std::vector<Observation> readings) {
    const Snapshot snapshot{.time_s = time_s,
                            .field = {{40, 40}, {1, 1}},
                            .truth = {truth, NAN},
                            .observations = std::move(readings)};
    log.add(snapshot, std::vector<HeldMap>{{{{30, 30}, {1, 1}}}}, time_s > 0);
  };
  step(0, 10, {});
  step(60, 20, {{60, 0, 0, 20}, {60, 1, 0, 20}});
  step(120, 36, {});
  const SegmentOutcomes roads = log.outcomes();
  CHECK(roads.readings == std::vector<double>{2, 0});
  CHECK(roads.mean_age_s[0] == 20);
  CHECK(roads.congested_s[0] == 120);
  CHECK(roads.bias_kmh[0] == 12);
  CHECK(roads.agent_bias_kmh[0] == 2);
  CHECK(roads.agent_rmse_kmh[0] == Approx(std::sqrt(68)));
  CHECK(std::isnan(roads.mean_age_s[1]));
  CHECK(std::isnan(roads.congested_s[1]));
  CHECK(log.scored_segments() == 1);
}

TEST_CASE("the way across a junction counts for a route's time") {
  const Network network({{"a", "", {{0, 0}, {100, 0}}, 100}, {"b", "", {{120, 0}, {220, 0}}, 100}},
                        {{0, 1}});
  const Prior prior{.free_flow_kmh = {48, 48}, .approaches = {{}, {}}};
  CHECK(time_in_junctions_s(network, prior, std::vector<SegmentIndex>{0, 1}) == Approx(2));
}
