#pragma once

#include "sim/engine/fleet.hpp"
#include "sim/radio/radio.hpp"

namespace roadsense {

/// Carries one step's messages between the radio and the live agents and stations.
class Exchange {
 public:
  Exchange(Fleet& fleet, Radio& radio, double time_s);

  std::span<const AgentId> live() const { return live_; }
  /// If no agent is, none sends a trail or a walk.
  bool is_steered() const { return is_steered_; }
  /// Every agent sends its trail, its closures and, when they are due, what its fusion composes.
  void share_knowledge(std::size_t rounds);
  void send(AgentId sender, Message::Content content);
  void send_notes(AgentId sender, std::vector<Note> notes);
  /// Hands the agent the plans and notes that have arrived.
  void receive_plans(AgentId id);

 private:
  void report(std::size_t round);
  /// Delivers what is due, and returns what has reached everyone.
  std::vector<SharedMessage> deliver();

  Fleet& fleet_;
  Radio& radio_;
  std::vector<AgentId> live_;
  /// The live agents, and then the stations.
  std::vector<AgentId> radios_;
  /// Live agents that do not share the record of what all have heard.
  std::vector<AgentId> latecomers_;
  bool is_steered_ = false;
};

}  // namespace roadsense
