#include <chrono>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/base/interrupt.hpp"
#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "core/road/components.hpp"
#include "sim/engine/assessment.hpp"
#include "sim/engine/events.hpp"
#include "sim/engine/group_log.hpp"
#include "sim/engine/observer.hpp"
#include "sim/engine/planning.hpp"
#include "sim/engine/sensors.hpp"
#include "sim/engine/trips.hpp"
#include "sim/scenario/load.hpp"
#include "sim/setup/traffic_setup.hpp"

namespace roadsense {
namespace {

/// Adds the time until its end to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  ~Stopwatch() { seconds_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& seconds_;
  Clock::time_point start_ = Clock::now();
};

std::vector<bool> usable_segments(const Setup& setup) {
  if (!setup.scenario.traffic.covered_only || !setup.recorded) return {};
  std::vector<bool> covered(setup.map->network.size());
  for (const SegmentIndex s : setup.recorded->segments) covered[s] = true;
  return joined_up(setup.map->network, std::move(covered));
}

}  // namespace

/// What a reset keeps.
struct Simulation::Kept {
  Registry registry;
  MakeTraffic traffic;
  std::vector<std::string> warnings;
  std::vector<Observer*> observers;
  bool scored = true;
};

class Simulation::State {
  friend class Simulation;

 public:
  State(std::shared_ptr<const Setup> setup, const Registry& registry, const bool& scored,
        const MakeTraffic& traffic)
      : setup_(std::move(setup)),
        scored_(scored),
        traffic_(traffic ? traffic(*setup_) : make_traffic(*setup_)),
        roads_(network_, usable_segments(*setup_)),
        signs_(network_, roads_),
        fleet_(*setup_, registry, roads_, *traffic_),
        sensors_(*setup_),
        radio_(scenario_.radio, Codec(prior_, scenario_.radio.precision), scenario_.seed,
               fleet_.stations().places()),
        schedule_({*setup_->map, registry, *traffic_, roads_, fleet_, radio_}, step_s_),
        assessment_(*setup_, registry) {
    schedule_.add(scenario_.events);
    snapshot_.last_visit_s.assign(network_.size(), -kForever);
  }

  void observe() {
    cut_short_ = true;
    const Stopwatch whole_step(stepping_s_);
    const double time_s = next_time_s();
    snapshot_.step = steps_++;
    snapshot_.time_s = time_s;
    moments_ = prior_moments_at(prior_, time_s);
    if (schedule_.is_due(time_s)) {
      // An incident or a closure counts from the traffic's own present.
      traffic_->advance_to(time_s);
      schedule_.happen_until(time_s);
    }
    const std::span<const double> truth = traffic_->advance_to(time_s);
    snapshot_.truth.assign(truth.begin(), truth.end());

    fleet_.start_and_end_trips();
    agent_steps_ += fleet_.live().size();
    fuse(sensors_.read(fleet_, *traffic_, snapshot_));
    const std::size_t computers = scenario_.fusion.central ? 1 : exchange_->live().size();
    snapshot_.car_s += (fusion_s_ - std::exchange(snapshot_.fusion_s, fusion_s_)) /
                       static_cast<double>(std::max<std::size_t>(computers, 1));
    groups_.add(snapshot_.observations, fleet_);
    const CommonKnowledge common{
        .network = network_,
        .prior = prior_,
        .moments = moments_,
        .time_s = time_s,
        .step_s = step_s_,
        .congested_below = scenario_.congested_below,
        .weights = scenario_.task.steer ? std::span(setup_->weights) : std::span<const double>(),
        .reading_chance = setup_->reading_chance,
        .neighbours = &neighbours_,
        .radio_range_m = radio_.options().range_m};
    planning_ = std::make_unique<Planning>(common, *beliefs_, fleet_, signs_, *traffic_, truth);
    awaits_moves_ = true;
    if (scored_) assessment_.assess(snapshot_, fleet_, *beliefs_, moments_, *traffic_);
    if (is_guiding_) guide_drivers();
    for (const AgentId id : exchange_->live()) {
      const Vehicle& vehicle = fleet_[id].agent.vehicle;
      AgentState& state = fleet_[id].state;
      state.path = {vehicle.segment};
      state.start_share = state.end_share = vehicle.share;
    }
    note_fleet();
    cut_short_ = false;
  }

  Planning& planning() {
    if (!awaits_moves_) throw std::logic_error("observe() must come first");
    return *planning_;
  }

  void act(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent) {
    planning().check(moves, silent);
    cut_short_ = true;
    const Stopwatch whole_step(stepping_s_);
    traffic_->begin_step(step_s_);
    const Stopwatch plans(planning_s_);
    awaits_moves_ = false;
    planning_->act(moves, silent, *exchange_, tally_);
    note_fleet();
    cut_short_ = false;
  }

  RunSummary summary() const {
    RunSummary summary{.seconds = {{"setup", setup_->seconds},
                                   {"fusion", fusion_s_},
                                   {"car", snapshot_.car_s},
                                   {"planning", planning_s_},
                                   {"total", setup_->seconds + stepping_s_}},
                       .group_sizes = tally_.group_sizes,
                       .visits = sensors_.visits(),
                       .prior_is_a_guess = !setup_->has_history};
    const auto add = [&](const std::string& name, auto value) {
      summary.figures.push_back({name, static_cast<double>(value)});
    };
    add("steps", steps_);
    add("segments", network_.size());
    add("scored_segments", assessment_.scored_segments());
    add("agents", fleet_.size());
    add("mean_agents",
        static_cast<double>(agent_steps_) / static_cast<double>(std::max<std::size_t>(steps_, 1)));
    add("observations", sensors_.observations());
    add("empty_readings", sensors_.empty_readings());
    assessment_.add_to(summary, *traffic_);
    add("bytes_sent", radio_.tally().bytes_sent);
    for (std::size_t kind = 0; kind < kMessageKindNames.size(); ++kind) {
      add(std::string("bytes_") + kMessageKindNames[kind], radio_.tally().bytes_by_kind[kind]);
    }
    add("bytes_received", radio_.tally().bytes_received);
    add("messages_sent", radio_.tally().messages_sent);
    add("messages_dropped", radio_.tally().messages_dropped);
    add("messages_withheld", radio_.tally().messages_withheld);
    groups_.add_to(summary, fleet_);
    for (const Figure& figure : trip_figures(fleet_)) summary.figures.push_back(figure);
    std::size_t searches = 0;
    for (const auto& size : tally_.group_sizes) searches += size.second;
    add("joint_searches", searches);
    add("capped_searches", tally_.capped_searches);
    for (const Figure& figure : fleet_.replay().figures()) summary.figures.push_back(figure);
    return summary;
  }

 private:
  double next_time_s() const { return static_cast<double>(steps_) * step_s_; }

  void fuse(const std::vector<std::vector<Reading>>& readings) {
    const Stopwatch fusing(fusion_s_);
    const double time_s = snapshot_.time_s;
    exchange_ = std::make_unique<Exchange>(fleet_, radio_, time_s);
    const std::span<const AgentId> live = exchange_->live();
    std::vector<FusionNode*> nodes(live.size());
    fleet_.fusion().advance_to(time_s);
    fleet_.stations().advance_to(time_s);
    signs_.begin_step();
    parallel_for(live.size(), [&](std::size_t i) {
      Agent& agent = fleet_[live[i]].agent;
      agent.advance_to(time_s);
      signs_.show_to(agent, time_s);
      for (const Reading& reading : readings[live[i]]) {
        // A visit with no reading matters only to those who plan.
        if (exchange_->is_steered() || !std::isnan(reading.speed_kmh)) agent.sense(reading);
      }
      agent.vehicle.readings = readings[live[i]];
      std::erase_if(agent.vehicle.readings,
                    [](const Reading& reading) { return std::isnan(reading.speed_kmh); });
      nodes[i] = &agent.fusion();
    });
    exchange_->share_knowledge(fleet_.fusion().rounds());
    beliefs_ = scored_ || is_guiding_ ? std::make_unique<FleetBeliefs>(
                                            nodes, fleet_.live(), network_, prior_, time_s,
                                            scenario_.model.exact, fleet_.fusion().districts())
                                      : std::make_unique<FleetBeliefs>(nodes, fleet_.live());
  }

  void guide_drivers() { traffic_->guide(to_field(beliefs_->fleet_map(), moments_).mean); }

  void note_fleet() {
    snapshot_.closed = roads_.closed();
    snapshot_.agents.resize(fleet_.size());
    for (AgentId id = 0; id < fleet_.size(); ++id) snapshot_.agents[id] = fleet_[id].state;
    snapshot_.radio_links = radio_.links();
    snapshot_.bytes_sent = radio_.tally().bytes_sent;
  }

  std::shared_ptr<const Setup> setup_;
  const bool& scored_;
  const Scenario& scenario_ = setup_->scenario;
  const Network& network_ = setup_->map->network;
  const Prior& prior_ = *setup_->prior;
  double step_s_ = scenario_.time.step_s;
  bool is_guiding_ = scenario_.traffic.guided > 0;
  std::size_t most_steps_ =
      static_cast<std::size_t>(steps_before(scenario_.time.duration_s.value(), step_s_));

  std::unique_ptr<TrafficSource> traffic_;
  OpenRoads roads_;
  RoadSigns signs_;
  Fleet fleet_;
  Sensors sensors_;
  Radio radio_;
  Schedule schedule_;
  Assessment assessment_;
  GroupLog groups_{*setup_};
  Neighbours neighbours_{network_, prior_.kernel};

  std::size_t steps_ = 0;
  std::size_t agent_steps_ = 0;
  std::vector<PriorMoments> moments_;
  std::unique_ptr<Exchange> exchange_;
  std::unique_ptr<FleetBeliefs> beliefs_;
  std::unique_ptr<Planning> planning_;
  bool awaits_moves_ = false;
  /// An exception has left a step half done.
  bool cut_short_ = false;
  Snapshot snapshot_;
  PlanningTally tally_;
  /// The calls that have brought the run here.
  std::vector<std::function<void(Simulation&)>> calls_;
  double fusion_s_ = 0;
  double planning_s_ = 0;
  double stepping_s_ = 0;
};

Simulation::Simulation(const std::string& scenario, const Overrides& overrides, Registry registry)
    : kept_(std::make_unique<Kept>(Kept{std::move(registry)})) {
  std::vector<Override> changes;
  changes.reserve(overrides.size());
  for (const auto& [key, value] : overrides) changes.push_back({key, value});
  const Warn keep = [&](const std::string& line) { kept_->warnings.push_back(line); };
  start(SetupCache().prepare(load_scenario(scenario, changes, kept_->registry), keep));
}

Simulation::Simulation(std::shared_ptr<const Setup> setup, Registry registry, MakeTraffic traffic)
    : kept_(std::make_unique<Kept>(Kept{std::move(registry), std::move(traffic)})) {
  start(std::move(setup));
}

Simulation::~Simulation() = default;
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;

void Simulation::start(std::shared_ptr<const Setup> setup) {
  state_ =
      std::make_unique<State>(std::move(setup), kept_->registry, kept_->scored, kept_->traffic);
}

void Simulation::reset(std::uint64_t seed) {
  auto reseeded = std::make_shared<Setup>(setup());
  reseeded->scenario.seed = seed;
  start(std::move(reseeded));
}

Simulation Simulation::copy() const {
  const State& run = state();
  Simulation twin(run.setup_, kept_->registry, kept_->traffic);
  twin.kept_->warnings = kept_->warnings;
  twin.kept_->scored = kept_->scored;
  for (const auto& call : run.calls_) call(twin);
  if (twin.state().sensors_.visits() != run.sensors_.visits()) {
    throw std::logic_error(
        "the run cannot be copied, since it does not repeat: a policy must draw from the Random "
        "that it is given, and keep no state outside its own object");
  }
  return twin;
}

Simulation::State& Simulation::state() const {
  if (state_->cut_short_) throw std::logic_error("the last step was cut short: call reset()");
  return *state_;
}

const std::vector<std::string>& Simulation::warnings() const { return kept_->warnings; }
const Setup& Simulation::setup() const { return *state_->setup_; }
const Network& Simulation::network() const { return state_->network_; }
void Simulation::add_observer(Observer& observer) { kept_->observers.push_back(&observer); }
void Simulation::skip_scoring() { kept_->scored = false; }

std::size_t Simulation::planned_steps() const {
  const State& run = state();
  const auto budget = run.scenario_.time.observations;
  if (!budget) return run.most_steps_;
  const std::size_t agents = std::max<std::size_t>(run.fleet_.size(), 1);
  return std::min(run.most_steps_, std::max(run.steps_, (*budget + agents - 1) / agents));
}

bool Simulation::finished() const {
  return state().steps_ >= state().most_steps_ || state().sensors_.budget_spent();
}

bool Simulation::step() {
  if (!observe()) return false;
  act();
  return true;
}

bool Simulation::observe() {
  if (finished()) return false;
  if (state().awaits_moves_) throw std::logic_error("act() must come first");
  stop_if_interrupted();
  state().observe();
  state_->calls_.emplace_back(&Simulation::observe);
  return true;
}

const AgentView& Simulation::view(AgentId agent) { return state().planning().view_of(agent); }

void Simulation::act(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent) {
  state().act(moves, silent);
  state_->calls_.emplace_back([moves, silent](Simulation& twin) { twin.act(moves, silent); });
  for (Observer* observer : kept_->observers) observer->on_step(*this);
}

Event Simulation::intervene(Event event) {
  event.at_s = state().next_time_s();
  state().schedule_.add(std::span(&event, 1));
  state_->calls_.emplace_back([event](Simulation& twin) { twin.intervene(event); });
  return event;
}

const Snapshot& Simulation::snapshot() const {
  if (state().steps_ == 0) throw std::logic_error("the simulation has not taken a step yet");
  return state().snapshot_;
}

double Simulation::time_s() const { return snapshot().time_s; }
const Field& Simulation::field() const { return snapshot().field; }
const std::vector<double>& Simulation::truth() const { return snapshot().truth; }

Field Simulation::belief(AgentId agent) const {
  const std::size_t segments = truth().size();
  const Belief* belief = state().beliefs_->belief_of(agent);
  if (belief == nullptr) return {};
  return to_field(whole_map(*belief, segments), state().moments_, belief);
}

OwnMap Simulation::own_map(AgentId agent) const { return {belief(agent), last_heard_s(agent)}; }

std::vector<double> Simulation::last_heard_s(AgentId agent) const {
  const double now_s = time_s();
  if (state_->beliefs_->belief_of(agent) == nullptr) return {};
  const PeerTable& peers = state_->fleet_[agent].agent.peers;
  std::vector<double> times_s(network().size());
  for (SegmentIndex s = 0; s < times_s.size(); ++s)
    times_s[s] = std::min(peers.last_visit(s).time_s, now_s);
  return times_s;
}

bool Simulation::share_a_belief(AgentId a, AgentId b) const {
  return state().beliefs_->belief_of(a) == state().beliefs_->belief_of(b);
}

std::map<std::size_t, SegmentIndex> Simulation::positions() const {
  std::map<std::size_t, SegmentIndex> where;
  for (const AgentState& agent : snapshot().agents) {
    if (agent.alive && !agent.path.empty()) where[agent.id] = agent.path.front();
  }
  return where;
}

const TrafficSource& Simulation::traffic() const { return *state().traffic_; }
std::vector<IncidentOutcome> Simulation::incidents() const {
  return state().assessment_.incidents();
}
RunSummary Simulation::outcome() const { return state().summary(); }

std::map<std::string, double> Simulation::summary() const {
  std::map<std::string, double> named;
  for (const Figure& figure : outcome().figures) named[figure.name] = figure.value;
  return named;
}

}  // namespace roadsense
