#include "sim/engine/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"

namespace roadsense {
namespace {

std::vector<double> congestion_thresholds(const Setup& setup) {
  std::vector<double> thresholds = setup.free_flow_kmh;
  for (double& threshold : thresholds) threshold *= setup.scenario.congested_below;
  return thresholds;
}

TravelScorer travel_scorer(const Setup& setup) {
  const Network& network = setup.map->network;
  const TimeOptions& time = setup.scenario.time;
  const double steps = time.observations ? 0 : time.duration_s.value_or(0) / time.step_s;
  TravelScorer scorer(network, *setup.prior, setup.free_flow_kmh, setup.scenario.seed,
                      static_cast<std::size_t>(steps));
  for (const std::vector<SegmentName>& names : setup.scenario.score.routes) {
    std::vector<SegmentIndex> stops;
    stops.reserve(names.size());
    for (const SegmentName& name : names) stops.push_back(name.in(network));
    try {
      scorer.add_route(stops);
    } catch (const InputError& fault) {
      throw names.front().origin.error(std::string("score.routes: ") + fault.what());
    }
  }
  return scorer;
}

/// Where any vehicle drove, the true speed of the whole period is its distance over its time.
void count_vehicles(const TrafficTotals& before, const TrafficTotals& after,
                    SegmentOutcomes& segments) {
  for (std::size_t s = 0; s < segments.vehicles.size(); ++s) {
    segments.vehicles[s] = after.vehicles[s] - before.vehicles[s];
    const double seconds = after.seconds[s] - before.seconds[s];
    if (segments.vehicles[s] > 0 && seconds > 0)
      segments.true_speed_kmh[s] = 3.6 * (after.metres[s] - before.metres[s]) / seconds;
  }
}

class PresentKnowledge final : public FleetKnowledge {
 public:
  PresentKnowledge(const Prior& prior, const Fleet& fleet, const FleetBeliefs& beliefs,
                   std::span<const PriorMoments> moments)
      : prior_(prior),
        fleet_(fleet),
        beliefs_(beliefs),
        moments_(moments),
        live_(fleet.live()),
        centre_(fleet.stations().centre()) {}

  std::span<const AgentId> live_agents() const override { return live_; }
  bool has_stations() const override { return centre_ != nullptr; }

  Field speeds(AgentId holder, std::span<const SegmentIndex> segments) const override {
    std::vector<PriorMoments> moments;
    moments.reserve(segments.size());
    for (const SegmentIndex s : segments) moments.push_back(moments_[s]);
    return to_field(estimates(holder, segments), moments, belief_of(holder), segments);
  }

  double last_heard_s(AgentId holder, SegmentIndex s) const override {
    return (holder == kStations ? *centre_ : fleet_[holder].agent).peers.last_visit(s).time_s;
  }

  /// Of `count` agents spread evenly over the ids, each belief once. They take turns, so that all
  /// groups count by their size. The first agent's map comes first, as jams are followed on it.
  std::vector<HeldMap> sample(std::size_t count, std::size_t step) const {
    if (count == 0) return {};
    std::vector<HeldMap> maps{{.holders = 0}};
    std::vector<AgentId> holders{live_.front()};
    // Multiples of the golden ratio spread evenly, however few steps there are.
    const double turn = std::fmod(static_cast<double>(step) * std::numbers::phi, 1);
    for (std::size_t i = 0; i < count; ++i) {
      const AgentId id =
          live_[(i * live_.size() + static_cast<std::size_t>(turn * live_.size())) / count];
      const auto same = std::find_if(holders.begin(), holders.end(), [&](AgentId other) {
        return beliefs_.belief_of(other) == beliefs_.belief_of(id);
      });
      if (same != holders.end()) {
        ++maps[same - holders.begin()].holders;
        continue;
      }
      holders.push_back(id);
      maps.emplace_back();
    }
    parallel_for(maps.size(), [&](std::size_t i) { maps[i].field = scored_map(holders[i]); });
    return maps;
  }

  /// The holder's speeds on every segment; NaN outside the sample, if there is one.
  Field scored_map(AgentId holder) const {
    const std::span<const SegmentIndex> sample = beliefs_.sampled_segments();
    if (sample.empty()) {
      const Belief* belief = belief_of(holder);
      const Map* whole = beliefs_.map_of(holder);
      return to_field(whole != nullptr ? *whole : whole_map(*belief, moments_.size()), moments_,
                      belief);
    }
    const Field part = speeds(holder, sample);
    Field field{std::vector<double>(moments_.size(), NAN),
                std::vector<double>(moments_.size(), NAN)};
    for (std::size_t i = 0; i < sample.size(); ++i) {
      field.mean[sample[i]] = part.mean[i];
      field.sd[sample[i]] = part.sd[i];
    }
    return field;
  }

 private:
  const Belief* belief_of(AgentId holder) const {
    return holder == kStations ? centre_belief_ : beliefs_.belief_of(holder);
  }

  Map estimates(AgentId holder, std::span<const SegmentIndex> segments) const {
    const Map* whole = beliefs_.map_of(holder);
    if (holder != kNobody && whole == nullptr) {
      return belief_of(holder)->estimates(segments);
    }
    Map map;
    map.reserve(segments.size());
    for (const SegmentIndex s : segments) {
      map.push_back(whole != nullptr ? (*whole)[s] : Estimate{0, prior_.kernel->variance(s)});
    }
    return map;
  }

  const Prior& prior_;
  const Fleet& fleet_;
  const FleetBeliefs& beliefs_;
  std::span<const PriorMoments> moments_;
  std::vector<AgentId> live_;
  const Agent* centre_;
  const Belief* centre_belief_ = centre_ != nullptr ? &centre_->fusion().belief() : nullptr;
};

}  // namespace

Assessment::Assessment(const Setup& setup, const Registry& registry)
    : setup_(setup),
      registered_(registry, setup.map->network, setup.weights),
      scorer_(congestion_thresholds(setup), setup.weights, setup.prior.get()),
      segments_(congestion_thresholds(setup), setup.scenario.time.step_s),
      travel_(travel_scorer(setup)) {
  if (const auto ahead_s = setup.scenario.score.ahead_s) {
    forecasts_.emplace(*setup.prior, *ahead_s, setup.scenario.time.step_s);
  }
}

void Assessment::assess(Snapshot& step, const Fleet& fleet, const FleetBeliefs& beliefs,
                        std::span<const PriorMoments> moments, TrafficSource& truth) {
  const PresentKnowledge knowledge(*setup_.prior, fleet, beliefs, moments);
  const bool counts = has_reached(step.time_s, setup_.scenario.time.warmup_s);
  const std::span<const AgentId> live = knowledge.live_agents();
  step.field = to_field(beliefs.fleet_map(), moments,
                        live.empty() ? nullptr : beliefs.belief_of(live.front()));
  if (forecasts_) {
    // The cars take turns.
    const bool is_made = counts && !live.empty();
    forecasts_->add(step, moments,
                    is_made ? beliefs.belief_of(live[step.step % live.size()]) : nullptr);
  }
  if (beliefs.sample_size() < live.size()) sampled_agents_ = beliefs.sample_size();
  const std::vector<HeldMap> own_maps = knowledge.sample(beliefs.sample_size(), step.step);
  const Field of_stations =
      knowledge.has_stations() ? knowledge.scored_map(FleetKnowledge::kStations) : Field();
  step.scores = scorer_.score(step, moments, own_maps, counts, of_stations);
  registered_.score(step, own_maps, counts);
  segments_.add(step, own_maps, counts);
  if (counts && !std::exchange(is_scoring_, true)) before_scoring_ = truth.totals();
  step.mean_age_s = segments_.mean_age_s();
  if (counts) {
    travel_.score(step, knowledge);
    travel_.score_real_trips(step, knowledge, truth);
  }
  for (TrafficIncident& incident : truth.take_new_incidents()) {
    incidents_.begin(std::move(incident.queue), incident.generated);
  }
  incidents_.follow(step, knowledge, truth);
}

void Assessment::add_to(RunSummary& summary, const TrafficSource& traffic) const {
  for (const auto& figures : {scorer_.figures(), incidents_.figures(), travel_.figures()}) {
    summary.figures.insert(summary.figures.end(), figures.begin(), figures.end());
  }
  if (forecasts_) std::ranges::copy(forecasts_->figures(), std::back_inserter(summary.figures));
  std::ranges::copy(registered_.figures(), std::back_inserter(summary.figures));
  summary.figures.push_back({"road_mean_rmse", segments_.road_mean_rmse()});
  summary.segments = segments_.outcomes();
  if (const auto totals = traffic.totals(); totals && before_scoring_)
    count_vehicles(*before_scoring_, *totals, summary.segments);
  const TripTally trips = traffic.trips().value_or(TripTally{NAN, NAN, NAN, NAN, NAN});
  const GuidanceSavings saved = traffic.savings().value_or(GuidanceSavings{NAN, NAN, NAN});
  summary.figures.insert(
      summary.figures.end(),
      {{"traffic_trips", trips.trips},
       {"traffic_arrivals", trips.arrivals},
       {"traffic_removals", trips.removals},
       {"traffic_teleports", trips.teleports},
       {"sensor_teleports", trips.sensor_teleports},
       {"traffic_trip_time", trips.arrivals > 0 ? trips.trip_time_s / trips.arrivals : NAN},
       {"driving_hours", trips.driving_s / kHourS},
       {"hours_saved", saved.given_s / kHourS},
       {"perfect_hours_saved", saved.perfect_s / kHourS},
       {"prior_hours_saved", saved.usual_s / kHourS}});
  const std::vector<double>& readings = summary.segments.readings;
  const auto unmeasured = std::count(readings.begin(), readings.end(), 0.0);
  summary.figures.push_back({"unmeasured_segments", static_cast<double>(unmeasured)});
  summary.figures.push_back({"sampled_agents", sampled_agents_ > 0
                                                   ? static_cast<double>(sampled_agents_)
                                                   : figure(summary.figures, "agents")});
  summary.figures.push_back({"sampled_segments", static_cast<double>(scorer_.sampled_segments())});
  summary.calibration = scorer_.calibration();
  summary.routes = travel_.outcomes();
  summary.incidents = incidents_.outcomes();
}

}  // namespace roadsense
