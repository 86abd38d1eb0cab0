#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <roadsense/network.hpp>
#include <roadsense/random.hpp>
#include <roadsense/registry.hpp>
#include <span>
#include <vector>

namespace roadsense {

using AgentId = std::uint32_t;

/// Segments in driving order.
using Walk = std::vector<SegmentIndex>;

/// One speed that one agent measured.
struct Reading {
  double time_s = 0;
  SegmentIndex segment = 0;
  double speed_kmh = 0;
  double noise_variance = 0;
};

/// All that one agent knows: the map, its own belief, and the trails that the radio brought.
/// Speeds are km/h. Variances are (km/h)^2, of the part of the speed that lasts.
class AgentView {
 public:
  struct Visit {
    /// Minus infinity if the agent knows of none.
    double time_s;
    /// The segment returned no reading.
    bool empty;
  };

  /// How far, or for how long, the agent may drive before it must recharge.
  struct Budget {
    enum class Kind { distance, time };

    /// Amounts are in metres or in seconds accordingly.
    Kind kind = Kind::distance;
    /// Infinite for an agent that drives for ever.
    double whole = std::numeric_limits<double>::infinity();
    /// Once it has driven its present segment.
    double left = std::numeric_limits<double>::infinity();
    /// Where it must be before nothing is left.
    std::optional<SegmentIndex> depot;
    /// Infinite if it never sets out again.
    double recharge_s = std::numeric_limits<double>::infinity();
  };

  struct Neighbour {
    SegmentIndex segment;
    float correlation;
  };

  struct Teammate {
    AgentId id;
    SegmentIndex start;
  };

  virtual ~AgentView() = default;

  virtual AgentId id() const = 0;
  virtual SegmentIndex segment() const = 0;
  virtual double time_s() const = 0;
  virtual double step_s() const = 0;
  virtual const Network& network() const = 0;
  /// The legal moves from `s`: open roads from which the agent can come back.
  virtual std::span<const SegmentIndex> successors(SegmentIndex s) const = 0;
  /// What is left of the walk that `plan` last returned; empty if a closure has cut it.
  virtual std::span<const SegmentIndex> remaining_walk() const = 0;
  /// It moves at the traffic's speed, and not a segment a step.
  virtual bool drives() const { return false; }
  /// One step, or with `motion: drive` the segment's length over its believed speed.
  virtual double travel_time_s(SegmentIndex s) const = 0;
  /// The same at the usual speed for this hour.
  virtual double usual_travel_time_s(SegmentIndex s) const { return travel_time_s(s); }
  /// The last visit by any agent that this one has heard of.
  virtual Visit last_visit(SegmentIndex s) const = 0;
  /// When the walks announced by other agents, of ids under `below`, reach `s`: the time nearest to
  /// the present, or infinity. It costs the same in a fleet of any size.
  virtual double announced_visit_s(SegmentIndex /*s*/, AgentId /*below*/) const {
    return std::numeric_limits<double>::infinity();
  }
  /// The agents that were sent out with this one's policy, itself included, by id.
  virtual std::span<const Teammate> team() const { return {}; }

  /// What the agent itself measured at this step, with its sensor's noise alone.
  virtual std::span<const Reading> readings() const { return {}; }

  virtual double mean(SegmentIndex s) const = 0;
  virtual double variance(SegmentIndex s) const = 0;
  /// Works out many means and variances at once, which is faster on a large network.
  virtual void prefetch(std::span<const SegmentIndex> segments) const = 0;
  /// The posterior covariance of `rows[i]` and `columns[j]` stands at `i + j * rows.size()`.
  virtual std::vector<double> covariance(std::span<const SegmentIndex> rows,
                                         std::span<const SegmentIndex> columns) const = 0;
  /// The part of the covariance that passes through the support set; all of it, without one.
  virtual std::vector<double> coupling(std::span<const SegmentIndex> rows,
                                       std::span<const SegmentIndex> columns) const = 0;

  /// The variance inflation: the factor on `variance` for the speed that `s` is believed to run at,
  /// above 1 at the edge of a queue, and below 1 on a road that is clearer than usual.
  virtual double unrest(SegmentIndex s) const = 0;

  virtual double prior_variance(SegmentIndex s) const = 0;
  /// With no readings; laid out as `covariance` is.
  virtual std::vector<double> prior_covariance(std::span<const SegmentIndex> rows,
                                               std::span<const SegmentIndex> columns) const {
    std::vector<double> block;
    for (const SegmentIndex column : columns) {
      for (const SegmentIndex row : rows) block.push_back(row == column ? prior_variance(row) : 0);
    }
    return block;
  }
  /// Of one reading by this agent: its sensor's noise and the segment's short-lived noise.
  virtual double noise_variance(SegmentIndex s) const = 0;
  /// The temporal length scale: how long a deviation from the usual speed lasts. Infinite for
  /// frozen traffic.
  virtual double memory_s() const = 0;
  /// The speed below which the segment counts as congested.
  virtual double congested_below(SegmentIndex s) const = 0;
  /// The usual speed at this hour.
  virtual double prior_mean(SegmentIndex s) const { return mean(s); }
  /// The few segments near `s` whose speeds go most with its own by the prior, the most first.
  virtual std::span<const Neighbour> correlated(SegmentIndex /*s*/) const { return {}; }
  /// How often a visit at these hours has returned a reading, by history; 1 without.
  virtual double reading_chance(SegmentIndex /*s*/) const { return 1; }
  /// True where `prior_mean` is a guess that the agent improves as it drives.
  virtual bool learns_usual_speeds() const { return false; }

  /// How much an error on `s` counts in the task.
  virtual double weight(SegmentIndex /*s*/) const { return 1; }
  /// The other segments that the agent reads while it is on `s`.
  virtual std::span<const SegmentIndex> footprint(SegmentIndex /*s*/) const { return {}; }
  /// How far its messages carry.
  virtual double radio_range_m() const { return std::numeric_limits<double>::infinity(); }
  /// A move to `s` is made only if `cost(s) + cost_home(s)` is at most what is left. Otherwise the
  /// agent turns towards its depot, whatever its policy says.
  virtual Budget budget() const { return {}; }
  /// What driving `s` is taken to use of the budget.
  virtual double cost(SegmentIndex /*s*/) const { return 0; }
  /// The same for the cheapest way from the end of `s` to the depot; 0 with no depot.
  virtual double cost_home(SegmentIndex /*s*/) const { return 0; }

  /// NaN, unless the policy is registered with `sees_truth` and the speed is known.
  virtual double true_speed(SegmentIndex /*s*/) const {
    return std::numeric_limits<double>::quiet_NaN();
  }
};

/// A message from one agent's policy to the others'. What it means is up to the policy.
struct Note {
  std::uint32_t topic = 0;
  std::vector<std::uint32_t> words;
  std::vector<double> numbers;
};

/// What the radio has brought. It is valid during one call of `plan`.
struct Inbox {
  template <typename Content>
  struct Item {
    AgentId sender;
    double sent_s;
    const Content* content;
  };

  /// The newest walk that each other agent has announced, in the order of their ids.
  std::vector<Item<Walk>> walks;
  /// The notes that have arrived since this agent's last turn.
  std::vector<Item<Note>> notes;
};

struct Outbox {
  struct JointSearch {
    std::vector<AgentId> members;
    /// It was too large, and the members were planned one after another.
    bool capped = false;
  };

  /// To be broadcast.
  std::vector<Note> notes;
  /// For the run's summary and the viewer; no agent hears of them.
  std::vector<JointSearch> searches;
};

/// Chooses where one agent drives next, from what that agent knows and hears. Each agent has an
/// object of its own. In a step, those that reach the end of their segment first all `propose`,
/// on several threads, and then `plan` and `announce` in the order of their ids.
class Policy {
 public:
  virtual ~Policy() = default;

  /// Tells other agents what they need for joint planning. Most policies have nothing to say.
  virtual void propose(const AgentView& /*agent*/, Outbox& /*outbox*/) {}
  /// Returns a legal walk that starts at a successor of `agent.segment()`, or an empty one to stay.
  /// The walk is announced to the other agents.
  virtual Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) = 0;
  /// Tells the agents that have yet to plan what was decided for them.
  virtual void announce(Outbox& /*outbox*/) {}
  /// Asked at every step, before the agent moves. False holds back all that would be broadcast for
  /// it until it is asked again: its walk, and the next step's readings and gossip. It still hears.
  virtual bool speaks(const AgentView& /*agent*/) { return true; }
  /// True declares a central baseline, whose notes reach everyone without the radio.
  virtual bool centralised() const { return false; }
  /// False leaves `Inbox::walks` empty, which saves a large fleet a copy for each agent.
  virtual bool reads_walks() const { return true; }
  /// False if it goes its own way whatever the fleet knows, as a taxi does. A fleet of only such
  /// agents sends no trails and no walks.
  virtual bool is_steered() const { return true; }
};

}  // namespace roadsense
