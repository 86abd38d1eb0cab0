#pragma once

#include <limits>
#include <memory>
#include <optional>

#include "core/comms/message.hpp"
#include "core/fusion/method.hpp"
#include "core/regression/belief.hpp"

namespace roadsense {

namespace fusion {
class Districts;
}

inline constexpr std::size_t kNoBudget = std::numeric_limits<std::size_t>::max();

/// One agent's side of a fusion method. A step is `advance_to` and `sense`, then for each round
/// `compose`, `sent` and `hear`, and last `belief`. Unless the method is central, the belief
/// depends on these calls alone. Different agents' nodes may run at once.
class FusionNode {
 public:
  virtual ~FusionNode() = default;

  virtual void advance_to(double /*time_s*/) {}
  virtual void sense(const Reading& reading) = 0;
  /// A visit that returned no reading: its speed is NaN.
  virtual void sense_nothing(const Reading& /*visit*/) {}

  /// What the agent would broadcast now, if anything. Its budget has `room` bytes left.
  virtual std::optional<Message::Content> compose(std::size_t /*round*/, std::size_t /*room*/) {
    return {};
  }
  /// The composed message has gone out; this is it as its receivers read it.
  virtual void sent(const SharedMessage& /*message*/, std::size_t /*round*/) {}
  /// Repeats change nothing, and neither does the order of arrival once all has arrived.
  virtual void hear(const SharedMessage& /*message*/) {}
  /// Some messages that reach every agent, the agent's own among them.
  virtual void hear_all(std::span<const SharedMessage> messages, AgentId self) {
    for (const SharedMessage& message : messages) {
      if (message->origin != self) hear(message);
    }
  }

  /// It holds until the next step. Agents that believe the same may get the same object.
  virtual const Belief& belief() = 0;
  /// The residuals that the belief draws on directly, or else the agent's own.
  virtual std::vector<Residual> residuals() const { return {}; }
  /// For a method that carries trails, as of the last `belief`.
  virtual AgentView::Visit last_visit(SegmentIndex /*s*/) const { return {-kForever, false}; }
};

/// One method in one run. It makes the agents' nodes, which it must outlive, and keeps the work
/// that they have in common. Only in a central method does that change a result.
class FleetFusion {
 public:
  virtual ~FleetFusion() = default;

  virtual std::unique_ptr<FusionNode> make_node(AgentId id) = 0;
  /// Comes before the nodes' own `advance_to`.
  virtual void advance_to(double time_s) = 0;
  /// How often in a step the nodes are asked to compose.
  virtual std::size_t rounds() const { return 0; }
  /// Null unless beliefs are worked out a district at a time.
  virtual const fusion::Districts* districts() const { return nullptr; }
};

/// Whether every agent's whole map is cheap enough to be worked out at every step.
inline bool is_small_case(std::size_t segments, std::size_t agents) {
  return segments * std::max<std::size_t>(agents, 25) <= 100'000;
}

/// One step with no radio: node i, whose id is i, senses `readings[i]`, and all hear all. With
/// `first_only`, only node 0 hears, and only the first round.
void exchange_among_all(FleetFusion& fleet, std::span<FusionNode* const> nodes,
                        std::span<const std::vector<Reading>> readings, double time_s,
                        bool first_only = false);

/// Each node's belief, worked out on all threads.
std::vector<const Belief*> beliefs_of(std::span<FusionNode* const> nodes);

}  // namespace roadsense
