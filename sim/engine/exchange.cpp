#include "sim/engine/exchange.hpp"

#include "core/base/parallel.hpp"

namespace roadsense {

Exchange::Exchange(Fleet& fleet, Radio& radio, double time_s)
    : fleet_(fleet), radio_(radio), live_(fleet.live()), radios_(live_) {
  std::vector<std::optional<Point>> places(fleet.size());
  for (const AgentId id : live_) places[id] = fleet.place_of(id);
  radio.begin_step(time_s, std::move(places));
  for (const AgentId id : live_) {
    const Agent& agent = fleet[id].agent;
    is_steered_ = is_steered_ || agent.is_steered();
    radio.set_range(id, agent.vehicle.radio_range_m);
    if (!agent.peers.shares_what_all_heard()) latecomers_.push_back(id);
  }
  for (AgentId i = 0; i < fleet.stations().size(); ++i) radios_.push_back(kFirstStation + i);
}

void Exchange::share_knowledge(std::size_t rounds) {
  report(0);
  for (const AgentId id : radios_) {
    Agent& agent = fleet_.agent(id);
    if (agent.vehicle.is_silent) continue;
    if (Trail trail = agent.peers.trail(); !trail.empty()) send(id, std::move(trail));
    if (auto news = agent.closures.announcement(radio_.options().gossip))
      send(id, std::move(*news));
  }
  for (std::size_t round = 1; round < std::max<std::size_t>(rounds, 2); ++round) report(round);
}

std::vector<SharedMessage> Exchange::deliver() {
  radio_.deliver();
  std::vector<SharedMessage> for_all = radio_.collect_for_all();
  for (const SharedMessage& message : for_all) fleet_.heard_by_all().hear(message);
  return for_all;
}

void Exchange::report(std::size_t round) {
  std::vector<Radio::Packet> packets(radios_.size());
  parallel_for(radios_.size(), [&](std::size_t i) {
    if (fleet_.agent(radios_[i]).vehicle.is_silent) return;
    const auto message = fleet_.agent(radios_[i])
                             .broadcast(round, radio_.options().every_s, radio_.room(radios_[i]));
    if (message) packets[i] = radio_.pack(*message);
  });

  std::vector<SharedMessage> sent(radios_.size());
  for (std::size_t i = 0; i < radios_.size(); ++i) {
    const SharedMessage message = packets[i].message;
    if (message && radio_.send(std::move(packets[i]))) sent[i] = message;
  }
  const std::vector<SharedMessage> for_all = deliver();

  std::vector<std::vector<SharedMessage>> mail(radios_.size());
  parallel_for(radios_.size(), [&](std::size_t i) {
    Agent& agent = fleet_.agent(radios_[i]);
    if (sent[i]) agent.sent(sent[i], round);
    agent.receive_all(for_all);
    mail[i] = radio_.collect(radios_[i]);
    for (const SharedMessage& message : mail[i]) agent.receive(message);
  });
  if (Agent* centre = fleet_.stations().centre()) centre->receive_all(for_all);
  for (std::size_t i = live_.size(); i < mail.size(); ++i)
    fleet_.stations().pass_to_centre(mail[i]);
}

void Exchange::send(AgentId sender, Message::Content content) {
  const MessageKind kind = kind_of(content);
  if (!is_steered_ && (kind == MessageKind::trails || kind == MessageKind::walks)) return;
  radio_.send(radio_.pack(fleet_.agent(sender).envelop(std::move(content))));
}

void Exchange::send_notes(AgentId sender, std::vector<Note> notes) {
  Agent& agent = fleet_[sender].agent;
  for (Note& note : notes) {
    if (agent.policy()->centralised()) {
      radio_.bypass(std::make_shared<const Message>(agent.envelop(std::move(note))));
    } else {
      send(sender, std::move(note));
    }
  }
}

void Exchange::receive_plans(AgentId id) {
  // All that bears on fusion was collected before fusing, so no belief changes under a policy.
  for (const SharedMessage& message : deliver()) {
    for (const AgentId late : latecomers_) fleet_[late].agent.peers.hear(message);
  }
  for (const SharedMessage& message : radio_.collect(id)) fleet_[id].agent.peers.hear(message);
}

}  // namespace roadsense
