#include "sim/study/budget/offers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "sim/engine/observer.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/setup/bus_setup.hpp"
#include "sim/setup/traffic_setup.hpp"
#include "sim/study/placement/detector_plan.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kTrialSeeds = 2;
/// Of a group's agents in a trial: enough to show where they go, and few enough to be quick.
constexpr double kFewestTried = 20;
constexpr double kMostTried = 150;
/// On the part of a price that follows the distance driven.
constexpr double kDistanceMargin = 1.05;

/// The readings of some sensors, pooled over the trial's seeds.
struct Tally {
  std::map<SegmentIndex, double> readings;
  double km = 0;
};

struct Scatter {
  double count = 0;
  double squares = 0;

  void add(double error_kmh) {
    if (std::isnan(error_kmh)) return;
    count += 1;
    squares += error_kmh * error_kmh;
  }
  double variance() const { return squares / std::max(count, 1.0); }
};

class Trials {
 public:
  Trials(const Scenario& scenario, const Setup& setup, SetupCache& setups, const Registry& registry)
      : scenario_(scenario), setup_(setup), setups_(setups), registry_(registry) {}

  std::vector<ReadingRate> owned() const {
    std::vector<FleetGroup> fleet = scenario_.fleet;
    std::erase_if(fleet, has_price);
    if (fleet.empty()) return {};
    const Outcome outcome = run(fleet, false);
    return rates_of(outcome.tallies.front(), outcome.scatter, 1);
  }

  Offer count(std::size_t g, double spend) const {
    const FleetGroup& group = scenario_.fleet[g];
    const FleetGroup& resolved = setup_.scenario.fleet[g];
    const CostOptions cost = group.cost.value_or(CostOptions{});
    const double most =
        group.follows_policy()
            ? limit::kAgents
            : std::floor(static_cast<double>(resolved.agents) / group.share.value_or(1));
    const double size =
        std::min(std::clamp(std::floor(spend / cost.each), kFewestTried, kMostTried), most);
    const Outcome outcome = run({resized(group, resolved, static_cast<std::size_t>(size))}, false);
    // A share of the traffic comes to another number of trips on each day.
    const double agents = group.is_share_of_traffic()
                              ? std::max(outcome.agents / size, 1.0) * (1 + 2 / std::sqrt(size))
                              : 1;
    return {g, Offer::Kind::count,
            agents * cost.each + kDistanceMargin * cost.per_km * outcome.tallies.front().km / size,
            static_cast<std::size_t>(std::min<double>(most, limit::kAgents)),
            rates_of(outcome.tallies.front(), outcome.scatter, size)};
  }

  Offer routes(std::size_t g) const {
    const Timetable& timetable = *setup_.timetables[g];
    FleetGroup group = scenario_.fleet[g];
    group.share.reset();
    const CostOptions cost = group.cost.value_or(CostOptions{});
    const Outcome outcome = run({group}, true);
    count_buses(group, timetable, [](const std::string&) {});
    Offer offer{.group = g, .kind = Offer::Kind::routes, .routes = routes_of(group, timetable)};
    for (const std::size_t bus : buses_of(group, timetable, scenario_.seed)) {
      const Tally& tally = outcome.tallies[offer.buses.size()];
      offer.buses.push_back({timetable.buses[bus].routes,
                             cost.each + kDistanceMargin * cost.per_km * tally.km,
                             rates_of(tally, outcome.scatter, 1)});
    }
    return offer;
  }

  /// A detector reads only where vehicles pass.
  Offer sites(std::size_t g) const {
    const FleetGroup& group = scenario_.fleet[g];
    const double step_s = scenario_.time.step_s;
    const double steps = steps_before(duration_s_, step_s);
    std::vector<Scatter> passing(setup_.map->network.size());
    for (std::size_t seed = 0; seed < kTrialSeeds && !setup_.recorded; ++seed) {
      Setup day = setup_;
      day.scenario.seed += kTrialSeedOffset + seed;
      day.scenario.traffic.guided = 0;
      const auto traffic = make_traffic(day);
      for (double step = 0; step < steps; step += 1) {
        const std::span<const double> truth = traffic->advance_to(step * step_s);
        for (SegmentIndex s = 0; s < truth.size(); ++s)
          passing[s].add(traffic->detector_kmh(s) - truth[s]);
      }
    }
    Offer offer{g, Offer::Kind::sites, group.cost.value_or(CostOptions{}).each};
    for (SegmentIndex s = 0; s < passing.size(); ++s) {
      const double chance =
          setup_.recorded ? setup_.reading_chance[s] : passing[s].count / (steps * kTrialSeeds);
      if (chance > 0)
        offer.readings.push_back(
            rate_at(s, chance / step_s, group.noise_kmh * group.noise_kmh + passing[s].variance()));
    }
    offer.most = std::min(offer.readings.size(), limit::kAgents);
    return offer;
  }

 private:
  struct Outcome {
    std::vector<Tally> tallies;
    Scatter scatter;
    double agents = 0;
  };

  /// With one tally for each agent, or one for all.
  Outcome run(const std::vector<FleetGroup>& fleet, bool by_agent) const {
    Scenario trial = scenario_;
    trial.fleet = fleet;
    trial.traffic.guided = 0;
    Outcome outcome;
    for (std::size_t seed = 0; seed < kTrialSeeds; ++seed) {
      trial.seed = scenario_.seed + kTrialSeedOffset + seed;
      Simulation simulation(setups_.prepare(trial, [](const std::string&) {}), registry_);
      simulation.skip_scoring();
      while (simulation.step()) {
        const Snapshot& step = simulation.snapshot();
        outcome.tallies.resize(by_agent ? step.agents.size() : 1);
        for (const Observation& seen : step.observations) {
          outcome.tallies[by_agent ? seen.agent : 0].readings[seen.segment] += 1;
          // A recording is the same on every seed, so its truth is that of the check.
          outcome.scatter.add(setup_.recorded ? seen.noise_kmh
                                              : seen.speed_kmh - step.truth[seen.segment]);
        }
      }
      const RunSummary summary = simulation.outcome();
      for (std::size_t id = 0; id < summary.agent_km.size(); ++id)
        outcome.tallies[by_agent ? id : 0].km += summary.agent_km[id] / kTrialSeeds;
      outcome.agents += figure(summary.figures, "agents") / kTrialSeeds;
    }
    return outcome;
  }

  ReadingRate rate_at(SegmentIndex s, double per_second, double variance_kmh) const {
    constexpr double kLeastVariance = 1e-4;
    return {s, per_second,
            std::max(variance_kmh + spreads_[s].flicker_variance, kLeastVariance) /
                spreads_[s].squared_scale};
  }

  std::vector<ReadingRate> rates_of(const Tally& tally, const Scatter& scatter,
                                    double agents) const {
    std::vector<ReadingRate> rates;
    rates.reserve(tally.readings.size());
    for (const auto& [s, count] : tally.readings)
      rates.push_back(rate_at(s, count / (agents * kTrialSeeds * duration_s_), scatter.variance()));
    return rates;
  }

  const Scenario& scenario_;
  const Setup& setup_;
  SetupCache& setups_;
  const Registry& registry_;
  double duration_s_ = setup_.scenario.time.duration_s.value_or(0);
  std::vector<UsualSpread> spreads_ = usual_spreads(setup_);
};

}  // namespace

bool has_price(const FleetGroup& group) {
  return group.cost && group.cost->each + group.cost->per_km > 0;
}

FleetGroup resized(FleetGroup group, const FleetGroup& resolved, std::size_t agents) {
  if (!group.follows_policy()) {
    group.share = std::min(group.share.value_or(1) * static_cast<double>(agents) /
                               static_cast<double>(resolved.agents),
                           1.0);
  }
  group.agents = agents;
  group.start = resolved.start;
  group.start.resize(std::min(group.start.size(), agents));
  group.start_file.clear();
  return group;
}

Offers try_groups(const Scenario& scenario, const Setup& setup, double spend, SetupCache& setups,
                  const Registry& registry,
                  const std::function<void(std::size_t, std::size_t)>& progress) {
  const Trials trials(scenario, setup, setups, registry);
  Offers offers;
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g) {
    if (has_price(scenario.fleet[g])) offers.groups.push_back({g});
  }
  const std::size_t jobs = offers.groups.size() + 1;
  std::mutex counting;
  std::size_t done = 0;
  parallel_for(jobs, [&](std::size_t job) {
    if (job == offers.groups.size()) {
      offers.owned = trials.owned();
    } else {
      const std::size_t g = offers.groups[job].group;
      offers.groups[job] = !scenario.fleet[g].gtfs.empty() ? trials.routes(g)
                           : scenario.steers(scenario.fleet[g], "stationary")
                               ? trials.sites(g)
                               : trials.count(g, spend);
    }
    const std::scoped_lock lock(counting);
    progress(++done, jobs);
  });
  return offers;
}

}  // namespace roadsense
