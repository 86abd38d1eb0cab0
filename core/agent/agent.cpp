#include "core/agent/agent.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/base/step_time.hpp"

namespace roadsense {

Agent::Agent(Vehicle start, std::unique_ptr<FusionNode> fusion, const AgentSetting& setting)
    : vehicle(std::move(start)),
      peers(setting.segments, setting.heard_by_all, fusion.get()),
      fusion_(std::move(fusion)),
      choices_(setting.seed, "policy", vehicle.id),
      leaves_trail_(setting.leaves_trail) {}

void Agent::set_policy(std::string name, std::unique_ptr<Policy> policy) {
  policy_name_ = std::move(name);
  policy_ = std::move(policy);
  vehicle.walk.clear();
}

void Agent::advance_to(double time_s) {
  time_s_ = time_s;
  peers.forget_passes();
  fusion_->advance_to(time_s);
}

void Agent::sense(const Reading& reading) {
  const bool is_empty = std::isnan(reading.speed_kmh);
  if (leaves_trail_) peers.visit({reading.time_s, reading.segment, is_empty});
  is_empty ? fusion_->sense_nothing(reading) : fusion_->sense(reading);
}

Message Agent::envelop(Message::Content content) {
  return {id(), time_s_, std::move(content), messages_++};
}

std::optional<Message> Agent::broadcast(std::size_t round, double every_s, std::size_t room) {
  if (round >= reported_s_.size()) reported_s_.resize(round + 1, -kForever);
  if (!has_reached(time_s_, reported_s_[round] + every_s)) return {};
  auto content = fusion_->compose(round, room);
  if (!content) return {};
  return envelop(std::move(*content));
}

void Agent::sent(const SharedMessage& message, std::size_t round) {
  reported_s_[round] = time_s_;
  fusion_->sent(message, round);
}

void Agent::receive(const SharedMessage& message) {
  fusion_->hear(message);
  peers.hear(message);
  if (const auto* heard = std::get_if<Closures>(&message->content)) closures.hear(*heard);
}

void Agent::receive_all(std::span<const SharedMessage> messages) {
  if (messages.empty()) return;
  fusion_->hear_all(messages, id());
  if (peers.shares_what_all_heard()) return;
  for (const SharedMessage& message : messages) peers.hear(message);
}

void Agent::forget_all() {
  peers = PeerTable(0);
  fusion_.reset();
}

Walk Agent::plan(const AgentView& view, const Inbox& inbox) {
  Walk walk = policy_->plan(view, inbox, choices_);
  if (is_legal(view, walk)) return walk;
  throw std::logic_error("policy '" + policy_name_ + "' planned an illegal walk from '" +
                         view.network().segment(vehicle.segment).id + "'");
}

bool is_legal(const AgentView& agent, std::span<const SegmentIndex> walk) {
  SegmentIndex from = agent.segment();
  for (const SegmentIndex next : walk) {
    const auto legal = agent.successors(from);
    if (std::find(legal.begin(), legal.end(), next) == legal.end()) return false;
    from = next;
  }
  return true;
}

}  // namespace roadsense
