#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <roadsense/error.hpp>
#include <roadsense/field.hpp>
#include <roadsense/network.hpp>
#include <roadsense/policy.hpp>
#include <roadsense/registry.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace roadsense {

class Observer;
class TrafficSource;
struct Event;
struct IncidentOutcome;
struct OwnMap;
struct RunSummary;
struct Setup;
struct Snapshot;

/// One run of a scenario, a step at a time. It gives the same numbers as `roadsense run`.
class Simulation {
 public:
  /// Dotted keys and their values as YAML, as for `--set`: `{{"fleet.agents", "4"}}`.
  using Overrides = std::vector<std::pair<std::string, std::string>>;

  /// Reads a scenario's file, or a built-in scenario by name, and prepares its data and model.
  /// Throws InputError on a fault in any of them.
  explicit Simulation(const std::string& scenario, const Overrides& overrides = {},
                      Registry registry = {});
  ~Simulation();
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;

  /// What was doubtful in the data, a line each.
  const std::vector<std::string>& warnings() const;
  const Network& network() const;

  /// The fleet senses, exchanges, fuses, plans and moves once. False, with nothing done, once the
  /// run is over.
  bool step();

  /// The first half of a step: the fleet senses, exchanges and fuses. False, with nothing done,
  /// once the run is over. The halves must alternate, or they throw std::logic_error.
  bool observe();
  /// All that a working agent knows. It holds from `observe` until `act`.
  const AgentView& view(AgentId agent);
  /// The second half: agents in `moves` follow those walks, each from a successor of its segment,
  /// and wait where they end. The others ask their policies. Throws InputError, with nothing done,
  /// on an illegal walk or an agent that cannot be steered. Those in `silent` hold back their
  /// broadcasts until the next `act`: see Policy::speaks.
  void act(const std::map<AgentId, Walk>& moves = {}, const std::set<AgentId>& silent = {});

  /// Starts the run again with another seed. The data and the model are kept.
  void reset(std::uint64_t seed);

  /// A run at the same point that goes on by itself. It shares the data and the model, and takes
  /// the steps so far again. Throws std::logic_error if a policy of your own does not repeat them.
  Simulation copy() const;

  // These five tell of the last step, and throw std::logic_error before the first.

  /// Seconds from the scenario's `time.start`.
  double time_s() const;
  /// The best of all agents' maps. It holds until the next step.
  const Field& field() const;
  /// One agent's own map; empty unless the agent is working.
  Field belief(AgentId agent) const;
  /// The true speeds in km/h, by SegmentIndex; NaN where they are unknown.
  const std::vector<double>& truth() const;
  /// Where each working agent is, by the agent's id.
  std::map<std::size_t, SegmentIndex> positions() const;

  /// The figures of `summary.json` so far, by name, such as "rmse".
  std::map<std::string, double> summary() const;

  // The rest is for roadsense's own layers. Its types are not installed, and it is no promise.

  using MakeTraffic = std::function<std::unique_ptr<TrafficSource>(const Setup&)>;

  /// `traffic` stands in for the scenario's own.
  Simulation(std::shared_ptr<const Setup> setup, Registry registry, MakeTraffic traffic = {});
  const Setup& setup() const;
  /// It must outlive the steps that it is told of.
  void add_observer(Observer& observer);
  /// Before the first step. No whole map is then worked out: snapshots have no field and no scores,
  /// and the summary only counts. Agents believe and do what they otherwise would.
  void skip_scoring();
  /// An estimate where the run stops at a budget of observations.
  std::size_t planned_steps() const;
  bool finished() const;
  /// Makes `event` happen at the next step, and returns it with that step's time. A scenario with
  /// the returned event appended repeats this run. A bad event throws and changes nothing.
  Event intervene(Event event);
  /// Of the last step. It gains the fleet's paths in `act`.
  const Snapshot& snapshot() const;
  /// Its field is empty unless the agent is working.
  OwnMap own_map(AgentId agent) const;
  /// For each segment, the time of the last visit that it has made or heard of.
  std::vector<double> last_heard_s(AgentId agent) const;
  /// Then their maps have the same speeds.
  bool share_a_belief(AgentId a, AgentId b) const;
  /// The truth, for pictures.
  const TrafficSource& traffic() const;
  /// Those that have begun.
  std::vector<IncidentOutcome> incidents() const;
  RunSummary outcome() const;

 private:
  class State;
  struct Kept;

  void start(std::shared_ptr<const Setup> setup);
  State& state() const;

  std::unique_ptr<Kept> kept_;
  std::unique_ptr<State> state_;
};

}  // namespace roadsense
