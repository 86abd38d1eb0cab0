#pragma once

#include <map>
#include <memory>
#include <roadsense/error.hpp>
#include <roadsense/field.hpp>
#include <roadsense/network.hpp>
#include <roadsense/registry.hpp>
#include <string>
#include <utility>
#include <vector>

namespace roadsense {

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

  // These four tell of the last step, and throw std::logic_error before the first.

  /// Seconds from the scenario's `time.start`.
  double time_s() const;
  /// The fleet's map. It holds until the next step.
  const Field& field() const;
  /// The true speeds in km/h, by SegmentIndex; NaN where they are unknown.
  const std::vector<double>& truth() const;
  /// Where each working agent is, by the agent's id.
  std::map<std::size_t, SegmentIndex> positions() const;

  /// The figures of `summary.json` so far, by name, such as "rmse".
  std::map<std::string, double> summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace roadsense
