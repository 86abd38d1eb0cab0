#pragma once

#include <cstdint>
#include <roadsense/network.hpp>
#include <roadsense/random.hpp>
#include <roadsense/registry.hpp>
#include <span>
#include <vector>

namespace roadsense {

using AgentId = std::uint32_t;

/// Segments in driving order.
using Walk = std::vector<SegmentIndex>;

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
  /// One step, or with `motion: drive` the segment's length over its believed speed.
  virtual double travel_time_s(SegmentIndex s) const = 0;
  /// The last visit by any agent that this one has heard of.
  virtual Visit last_visit(SegmentIndex s) const = 0;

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

  /// The factor by which the map widens `variance` for the speed that `s` is believed to run at:
  /// above 1 at the edge of a queue, and below 1 on a road that is clearer than usual.
  virtual double unrest(SegmentIndex s) const = 0;

  virtual double prior_variance(SegmentIndex s) const = 0;
  /// Of one reading by this agent: its sensor's noise and the segment's flicker.
  virtual double noise_variance(SegmentIndex s) const = 0;
  /// How long a deviation from the usual speed lasts; infinite for frozen traffic.
  virtual double memory_s() const = 0;
  /// The speed below which the segment counts as congested.
  virtual double congested_below(SegmentIndex s) const = 0;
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
  /// True declares a central baseline, whose notes reach everyone without the radio.
  virtual bool centralised() const { return false; }
};

}  // namespace roadsense
