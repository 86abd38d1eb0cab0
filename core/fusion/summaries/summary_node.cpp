// d2fas-district: an agent broadcasts the local summary of its new readings, and gossips for the
// global summaries of others.
#include <algorithm>
#include <deque>
#include <utility>

#include "core/fusion/district/district_belief.hpp"
#include "core/fusion/methods.hpp"
#include "core/fusion/summaries/gossip.hpp"
#include "core/fusion/summaries/knowledge.hpp"

namespace roadsense::fusion {
namespace {

/// A step has one or more cycles of these. The first offer also holds the agent's local summaries.
enum GossipTurn : std::size_t { kOffering, kAsking, kAnswering, kGossipTurns };

/// Of its own local summaries, an agent keeps no more than these until it can send them.
constexpr std::size_t kMostUnsent = 1024;

constexpr std::size_t kRecentReadings = 64;

using SharedKnowledge = std::shared_ptr<const Knowledge>;

class SummaryFleet final : public FleetFusion {
 public:
  /// What an agent's knowledge becomes by messages that all agents heard, and what else those said.
  struct AllHeard {
    SharedKnowledge knowledge;
    SharedMessage best_offer;
    std::vector<SharedMessage> requests;
    std::size_t gained = 0;
  };

  explicit SummaryFleet(const FusionSetting& given)
      : gossips(given.radio.gossip),
        prior(given.prior),
        all_districts(given.network, *given.prior.kernel, given.prior.districts),
        rules(given),
        models_(given) {}

  std::unique_ptr<FusionNode> make_node(AgentId id) override;
  std::size_t rounds() const override { return gossips ? kModel.gossip.cycles * kGossipTurns : 1; }
  const Districts* districts() const override { return &all_districts; }

  void advance_to(double time_s) override {
    time_s_ = time_s;
    now = rules.tick_of(time_s);
    beliefs_.clear();
    heard_.clear();
    learned_.clear();
    maps_.next_step();
    models_.next_step();
  }

  void unpack(const Message& message, std::vector<HeardSummary>& heard) const {
    const auto& summaries = std::get<SegmentSummaries>(message.content);
    const Tick sent = rules.tick_of(message.time_s);
    for (const PackedSummary& packed : summaries.local)
      heard.push_back({packed.segment, message.origin, rules.unpack(packed, sent)});
    for (const PackedSummary& packed : summaries.relayed)
      heard.push_back({.segment = packed.segment, .summary = rules.unpack(packed, sent)});
  }

  /// Null if none of their senders knows enough more to be asked. Ties go to the lowest id.
  SharedMessage best_of(std::span<const SharedMessage> offers, const SummaryTable& table,
                        std::optional<AgentId> shunned = {}) const {
    SharedMessage best;
    std::tuple<bool, float, AgentId> best_rank;
    for (const SharedMessage& offer : offers) {
      const std::tuple rank{shunned != offer->origin, gossip.lead(*offer, table), ~offer->origin};
      if (std::get<float>(rank) == 0 || (best && rank <= best_rank)) continue;
      best = offer;
      best_rank = rank;
    }
    return best;
  }

  // Agents with the same knowledge share the work of these three.

  SharedKnowledge after_learning(const SharedKnowledge& knowledge) {
    if (!models_.learns() || !knowledge->is_due_to_learn(time_s_)) return knowledge;
    return learned_.get(knowledge, [&] {
      auto wiser = std::make_shared<Knowledge>(*knowledge);
      wiser->learn(models_, time_s_);
      return wiser;
    });
  }

  std::shared_ptr<const AllHeard> hear_all(const SharedKnowledge& knowledge,
                                           std::span<const SharedMessage> messages) {
    return heard_.get({knowledge, messages.front()}, [&] {
      auto all = std::make_shared<AllHeard>(AllHeard{knowledge});
      std::vector<HeardSummary> heard;
      std::vector<SharedMessage> offers;
      for (const SharedMessage& message : messages) {
        if (std::holds_alternative<SummaryRequest>(message->content))
          all->requests.push_back(message);
        if (!std::holds_alternative<SegmentSummaries>(message->content)) continue;
        unpack(*message, heard);
        offers.push_back(message);
      }
      if (!heard.empty()) {
        const auto grown = std::make_shared<Knowledge>(*knowledge);
        all->gained = grown->take(std::move(heard), now);
        all->knowledge = grown;
      }
      all->best_offer = best_of(offers, all->knowledge->table());
      return all;
    });
  }

  const Belief& belief_from(const SharedKnowledge& knowledge) {
    return *beliefs_.get(knowledge, [&] {
      return std::make_shared<DistrictBelief>(
          all_districts, maps_, std::shared_ptr<const HeldData>(knowledge, &knowledge->table()),
          knowledge->model(), time_s_);
    });
  }

  bool gossips;
  const Prior& prior;
  Districts all_districts;
  SummaryRules rules;
  Gossip gossip{prior, all_districts, rules};
  Tick now = 0;

 private:
  double time_s_ = 0;
  SharedModels models_;
  SharedKnowledge nothing_ = std::make_shared<Knowledge>(all_districts, rules, models_.common());
  DistrictMaps maps_;
  Memo<SharedKnowledge, Knowledge> learned_;
  Memo<std::pair<SharedKnowledge, SharedMessage>, AllHeard> heard_;
  Memo<SharedKnowledge, DistrictBelief> beliefs_;
};

class SummaryNode final : public FusionNode {
 public:
  SummaryNode(AgentId id, SummaryFleet& fleet, SharedKnowledge nothing)
      : id_(id), fleet_(fleet), knowledge_(std::move(nothing)) {}

  void advance_to(double /*time_s*/) override {
    has_belief_ = false;
    take_pending();
    offers_.clear();
    requests_.clear();
    gained_ = 0;
    share(fleet_.after_learning(knowledge_));
    // What has been sent is repeated for a few steps, which makes up for most lost messages.
    while (!own_.empty() &&
           (own_.size() > kMostUnsent ||
            (own_.front().summary.visited <= sent_until_ &&
             own_.front().summary.visited < fleet_.now - kModel.gossip.repeated_steps))) {
      own_.pop_front();
    }
  }

  void sense(const Reading& reading) override {
    HeardSummary made{reading.segment, id_, fleet_.rules.of(reading)};
    const auto is_same = [&](const HeardSummary& other) {
      return other.segment == made.segment && other.summary.visited == made.summary.visited;
    };
    if (const auto earlier = std::ranges::find_if(own_, is_same); earlier != own_.end()) {
      made.summary = fleet_.rules.add(earlier->summary, made.summary);
      own_.erase(earlier);
      std::erase_if(sensed_, is_same);
    }
    // The agent keeps its summary as the others will read it.
    const Tick tick = made.summary.visited;
    made.summary = fleet_.rules.unpack(fleet_.rules.pack(made.segment, made.summary, tick), tick);
    own_.push_back(made);
    sensed_.push_back(made);
    if (made.summary.has_value()) recent_.push_back(made);
    if (recent_.size() > kRecentReadings) recent_.pop_front();
  }

  void sense_nothing(const Reading& visit) override { sense(visit); }

  std::optional<Message::Content> compose(std::size_t round, std::size_t room) override {
    if (round == 0) return first_offer(room);
    take_pending();
    const SummaryTable& table = knowledge_->table();
    switch (round % kGossipTurns) {
      case kOffering:
        if (std::exchange(gained_, 0) < kModel.gossip.gained_to_offer) return {};
        return SegmentSummaries{.digests = fleet_.gossip.digests(table, fleet_.now)};
      case kAsking: {
        gained_ = 0;
        // One that did not answer may not hear this agent.
        const SharedMessage offer =
            fleet_.best_of(std::exchange(offers_, {}), table, unanswered_by_);
        if (!offer) return {};
        return fleet_.gossip.request(*offer, table, fleet_.now, room);
      }
      default:
        SegmentSummaries answer{
            .relayed = fleet_.gossip.answer(std::exchange(requests_, {}), table, fleet_.now, room)};
        if (answer.relayed.empty()) return {};
        return answer;
    }
  }

  void sent(const SharedMessage& message, std::size_t round) override {
    if (const auto* asked = std::get_if<SummaryRequest>(&message->content))
      unanswered_by_ = asked->to;
    if (round > 0) return;
    sent_until_ = fleet_.now;
    if (std::get<SegmentSummaries>(message->content).local.size() >= sensed_.size())
      with_sensed_ = message;
  }

  void hear(const SharedMessage& message) override {
    if (const auto* summaries = std::get_if<SegmentSummaries>(&message->content)) {
      fleet_.unpack(*message, heard_);
      if (!summaries->digests.empty()) {
        offers_.push_back(message);
      } else if (unanswered_by_ == message->origin) {
        unanswered_by_.reset();
      }
    } else if (const auto* asked = std::get_if<SummaryRequest>(&message->content)) {
      if (asked->to == id_) requests_.push_back(message);
    }
  }

  void hear_all(std::span<const SharedMessage> messages, AgentId self) override {
    // A round's messages come in the order of their senders, cars first.
    const auto own = std::ranges::lower_bound(messages, self, {}, &Message::origin);
    if (own != messages.end() && *own == with_sensed_) {
      sensed_.clear();
      with_sensed_.reset();
    }
    if (with_sensed_ || !sensed_.empty() || !heard_.empty())
      return FusionNode::hear_all(messages, self);
    const auto all = fleet_.hear_all(knowledge_, messages);
    share(all->knowledge);
    gained_ += all->gained;
    if (all->best_offer) offers_.push_back(all->best_offer);
    for (const SharedMessage& request : all->requests) hear(request);
  }

  const Belief& belief() override {
    take_pending();
    has_belief_ = true;
    return fleet_.belief_from(knowledge_);
  }

  std::vector<Residual> residuals() const override {
    std::vector<Residual> places;
    for (const HeardSummary& made : recent_)
      places.push_back(to_residual(fleet_.prior, fleet_.rules.reading(made.segment, made.summary)));
    return places;
  }

  AgentView::Visit last_visit(SegmentIndex s) const override {
    const SegmentSummary summary = knowledge_->table().at(s);
    return {summary.visited == kNever ? -kForever : fleet_.rules.time_of(summary.visited),
            summary.was_empty};
  }

 private:
  void share(SharedKnowledge knowledge) {
    if (knowledge == knowledge_) return;
    knowledge_ = std::move(knowledge);
    unshared_ = nullptr;
  }

  /// Its own summaries go in as late as can be: once all have heard them, the knowledge stays
  /// shared.
  void take_pending() {
    // With its repeats, so that the agent ends up with just what its listeners do.
    if (with_sensed_) fleet_.unpack(*std::exchange(with_sensed_, {}), heard_);
    heard_.insert(heard_.end(), sensed_.begin(), sensed_.end());
    sensed_.clear();
    if (heard_.empty()) return;
    if (unshared_ == nullptr || std::exchange(has_belief_, false)) {
      const auto copy = std::make_shared<Knowledge>(*knowledge_);
      knowledge_ = copy;
      unshared_ = copy.get();
    }
    gained_ += unshared_->take(std::exchange(heard_, {}), fleet_.now);
  }

  std::optional<Message::Content> first_offer(std::size_t room) const {
    SegmentSummaries offer;
    const SummaryTable& table = knowledge_->table();
    if (fleet_.gossips) offer.digests = fleet_.gossip.digests(table, fleet_.now);
    const std::size_t most = Gossip::summaries_within(room - std::min(room, offer.digests.size()));
    for (auto made = own_.rbegin(); made != own_.rend() && offer.local.size() < most; ++made) {
      offer.local.push_back(fleet_.rules.pack(made->segment, made->summary, fleet_.now));
    }
    for (const SegmentIndex s : knowledge_->news(fleet_.now)) {
      if (fleet_.gossips && offer.local.size() + offer.relayed.size() < most)
        offer.relayed.push_back(fleet_.rules.pack(s, table.at(s), fleet_.now));
    }
    if (offer.local.empty() && offer.digests.empty()) return {};
    std::ranges::stable_sort(offer.local, {}, &PackedSummary::segment);
    std::ranges::stable_sort(offer.relayed, {}, &PackedSummary::segment);
    return offer;
  }

  AgentId id_;
  SummaryFleet& fleet_;
  SharedKnowledge knowledge_;
  /// The same, while no other agent has it.
  Knowledge* unshared_ = nullptr;
  /// A belief of this step stands on it, so it must not change.
  bool has_belief_ = false;

  /// Its own local summaries that are still to be sent or repeated, oldest first.
  std::deque<HeardSummary> own_;
  /// Its latest readings, by which scoring tells where it has been.
  std::deque<HeardSummary> recent_;
  Tick sent_until_ = kNever;
  /// Not yet in its knowledge, and its message that holds all of `sensed_`.
  std::vector<HeardSummary> sensed_;
  std::vector<HeardSummary> heard_;
  SharedMessage with_sensed_;

  /// Heard in this step.
  std::vector<SharedMessage> offers_;
  std::vector<SharedMessage> requests_;
  std::size_t gained_ = 0;
  std::optional<AgentId> unanswered_by_;
};

std::unique_ptr<FusionNode> SummaryFleet::make_node(AgentId id) {
  return std::make_unique<SummaryNode>(id, *this, nothing_);
}

}  // namespace

std::unique_ptr<FleetFusion> make_summaries(const FusionSetting& setting) {
  return std::make_unique<SummaryFleet>(setting);
}

double least_bytes_of_summaries(const FusionLoad& load) {
  // Agents that hear the same share one sample. Any other hears at least those on its own segment.
  const double heard = load.readings * std::max(1.0, load.agents / load.segments);
  const double sampled =
      load.perfect_radio ? 0 : std::min<double>(heard, kModel.learning.full.readings);
  return load.agents * (sizeof(SummaryNode) + sampled * sizeof(HeardSummary));
}

}  // namespace roadsense::fusion
