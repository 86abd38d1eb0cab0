#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/agent/known_closures.hpp"
#include "core/agent/local_agent_view.hpp"
#include "core/fusion/node.hpp"

namespace roadsense {

struct AgentSetting {
  std::size_t segments = 0;
  std::uint64_t seed = 0;
  /// False where its fusion's messages say where it has been.
  bool leaves_trail = true;
  /// See PeerTable.
  const PeerTable* heard_by_all = nullptr;
};

/// All that one car or base station knows and intends. It learns of the world only through `sense`,
/// `receive` and where its vehicle gets to. Different agents may run at once.
class Agent {
 public:
  Agent(Vehicle start, std::unique_ptr<FusionNode> fusion, const AgentSetting& setting);

  AgentId id() const { return vehicle.id; }
  void set_policy(std::string name, std::unique_ptr<Policy> policy);
  /// Null for an agent that does not steer.
  Policy* policy() const { return policy_.get(); }
  /// Whether it chooses where to go by what the fleet knows, or may be told to.
  bool is_steered() const { return policy_ && policy_->is_steered(); }

  void advance_to(double time_s);
  /// A speed of NaN is a visit that returned no reading.
  void sense(const Reading& reading);

  /// Puts the agent's next envelope round `content`.
  Message envelop(Message::Content content);
  /// What its fusion has to say in this round, unless it did so within the last `every_s`.
  std::optional<Message> broadcast(std::size_t round, double every_s, std::size_t room);
  void sent(const SharedMessage& message, std::size_t round);
  void receive(const SharedMessage& message);
  /// Messages that reach every agent, its own among them.
  void receive_all(std::span<const SharedMessage> messages);

  /// Asks its policy. Throws std::logic_error if that returns an illegal walk.
  Walk plan(const AgentView& view, const Inbox& inbox);

  /// Frees its memory. It must never sense or hear again.
  void forget_all();

  FusionNode& fusion() const { return *fusion_; }

  Vehicle vehicle;
  PeerTable peers;
  KnownClosures closures;

 private:
  std::unique_ptr<FusionNode> fusion_;
  std::unique_ptr<Policy> policy_;
  std::string policy_name_;
  Random choices_;
  bool leaves_trail_;
  double time_s_ = 0;
  std::uint32_t messages_ = 0;
  /// When it last sent in each round.
  std::vector<double> reported_s_;
};

/// Whether each segment of `walk` is a legal move from the one before, for all the agent knows.
bool is_legal(const AgentView& agent, std::span<const SegmentIndex> walk);

}  // namespace roadsense
