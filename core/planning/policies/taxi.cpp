#include "core/planning/policies/taxi.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/planning/policies/built_in.hpp"
#include "core/road/driving_time.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

/// Cruises for a while, fetches a passenger, and takes them to their destination. It goes the ways
/// that are usually quickest, and pays no heed to what the map lacks.
class Taxi final : public Policy {
 public:
  Taxi(double cruise_s, Fares fares) : cruise_s_(cruise_s), fares_(std::move(fares)) {}

  bool is_steered() const override { return false; }

  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& random) override {
    // About half of a fleet is hired at any time, the first moment too.
    if (!hired_at_s_)
      hired_at_s_ = agent.time_s() + (random.uniform() < 0.5 ? 0 : draw_cruise_s(random));
    if (goals_.empty() && agent.time_s() >= *hired_at_s_) take_fare(agent, random);
    while (!goals_.empty()) {
      if (Walk ahead = way_ahead(agent); !ahead.empty()) return ahead;
      goals_.pop_front();
      route_.clear();
      if (goals_.empty()) hired_at_s_ = agent.time_s() + draw_cruise_s(random);
    }
    return cruise(agent, random);
  }

 private:
  /// It takes the nearest of so many calls.
  static constexpr int kCalls = 8;
  /// Of its route, it tells the fleet this many segments at a time.
  static constexpr std::size_t kAnnounced = 8;

  double draw_cruise_s(Random& random) const { return -cruise_s_ * std::log1p(-random.uniform()); }

  void take_fare(const AgentView& agent, Random& random) {
    const Network& network = agent.network();
    double least_m = HUGE_VAL;
    for (int call = 0; call < kCalls; ++call) {
      auto trip = fares_ ? fares_(random) : std::nullopt;
      if (!trip) trip = {random.below(network.size()), random.below(network.size())};
      const double away_m =
          distance(network.midpoint(agent.segment()), network.midpoint(trip->first));
      if (away_m >= least_m) continue;
      least_m = away_m;
      goals_ = {trip->first, trip->second};
    }
  }

  /// Empty once it is as near to its goal as it can get.
  Walk way_ahead(const AgentView& agent) {
    route_.erase(route_.begin(), std::ranges::find(route_, agent.segment()));
    const auto is_cut = [&](SegmentIndex from, SegmentIndex to) {
      return std::ranges::count(agent.successors(from), to) == 0;
    };
    if (route_.empty() || std::ranges::adjacent_find(route_, is_cut) != route_.end())
      route_ = quickest_way(agent, goals_.front());
    return {route_.begin() + 1,
            route_.begin() + static_cast<std::ptrdiff_t>(std::min(route_.size(), kAnnounced + 1))};
  }

  /// With the segment that it is on. A goal from which there is no way back is only approached.
  static Walk quickest_way(const AgentView& agent, SegmentIndex goal) {
    const Network& network = agent.network();
    const auto away_m = [&](SegmentIndex s) {
      return distance(network.midpoint(s), network.midpoint(goal));
    };
    SegmentIndex nearest = agent.segment();
    GraphSearch search;
    search.offer(agent.segment(), 0);
    search.dijkstra([&](SegmentIndex s, double time_s) {
      if (s == goal || away_m(s) < away_m(nearest)) nearest = s;
      if (s == goal) return search.stop();
      for (const SegmentIndex next : agent.successors(s)) {
        search.offer(
            next, time_s + driving_time_s(network.segment(next).length_m, agent.prior_mean(next)));
      }
    });
    return search.path_to(nearest);
  }

  /// Mostly along main roads, where passengers are, and seldom back.
  static Walk cruise(const AgentView& agent, Random& random) {
    const Network& network = agent.network();
    Walk chosen;
    double weights = 0;
    for (const SegmentIndex s : agent.successors(agent.segment())) {
      const RoadClass kind = network.segment(s).road_class;
      const bool turns_back =
          std::abs(std::remainder(network.heading(s) - network.heading(agent.segment()), 360)) >
          150;
      const double weight = turns_back                                                  ? 0.01
                            : kind >= RoadClass::primary && kind <= RoadClass::tertiary ? 4
                                                                                        : 1;
      weights += weight;
      if (random.uniform() * weights < weight) chosen = {s};
    }
    return chosen;
  }

  double cruise_s_;
  Fares fares_;
  std::optional<double> hired_at_s_;
  /// The passenger's start, unless they are aboard, and their destination.
  std::deque<SegmentIndex> goals_;
  Walk route_;
};

}  // namespace

std::unique_ptr<Policy> make_taxi(const Settings& settings, Fares fares) {
  return std::make_unique<Taxi>(60 * settings.at("cruise_minutes"), std::move(fares));
}

void planning::add_taxi(Registry& registry) {
  registry.add({kTaxiPolicy,
                {{"cruise_minutes", "The mean time from one passenger to the next call.",
                  Parameter::Kind::number, 5, 0, 1440}},
                [](const Settings& settings) { return make_taxi(settings, {}); }});
}

}  // namespace roadsense
