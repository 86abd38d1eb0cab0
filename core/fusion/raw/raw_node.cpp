// raw: an agent broadcasts its new entries, and gossips for those that it lacks.
#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/base/step_time.hpp"
#include "core/fusion/district/district_belief.hpp"
#include "core/fusion/methods.hpp"
#include "core/fusion/raw/entry_learner.hpp"
#include "core/fusion/raw/held_entries.hpp"
#include "core/fusion/raw/packing.hpp"
#include "core/model/tuning.hpp"

namespace roadsense::fusion {
namespace {

/// After the round of new entries, these come kModel.district.gossip_cycles times. Each carries
/// news one hop on.
enum Turn : std::size_t { kStatus, kRequest, kAnswer, kTurns };
// With no gossip to make up for a lost message, each repeats this many entries.
constexpr std::uint32_t kRepeatedEntries = 4;
// Entries expire together, this many times within their lifetime.
constexpr double kExpiries = 8;

using SharedTable = std::shared_ptr<const EntryTable>;

/// Entries are trails too, so they last some tours of the network in any case; and their number is
/// bounded where nothing fades.
double lifetime_of(const FusionSetting& setting) {
  constexpr double kMostEntries = 4e6;
  const double useful_s = kModel.age.entry_life * setting.prior.time_scale_s;
  if (setting.step_s == 0) return useful_s;
  const auto agents = static_cast<double>(std::max<std::size_t>(setting.agents, 1));
  const double tour = static_cast<double>(setting.network.size()) / agents;
  const double steps = std::clamp(useful_s / setting.step_s, 4 * tour, std::max(64 * tour, 256.0));
  return setting.step_s * std::min(steps, std::max(kMostEntries / agents, 32.0));
}

class RawFleet final : public FleetFusion {
 public:
  /// What a table becomes by messages that all agents heard, and what else those said.
  struct Heard {
    SharedTable table;
    std::vector<SharedMessage> gossip;
  };

  explicit RawFleet(const FusionSetting& given)
      : radio(given.radio),
        log(given.network.size()),
        districts_(given.network, *given.prior.kernel, given.prior.districts),
        prior_(given.prior),
        learner_(given, log),
        lifetime_s_(lifetime_of(given)) {}

  std::unique_ptr<FusionNode> make_node(AgentId id) override;
  std::size_t rounds() const override {
    return 1 + (radio.gossip ? kModel.district.gossip_cycles * kTurns : 0);
  }
  const Districts* districts() const override { return &districts_; }

  void advance_to(double now_s) override {
    time_s = now_s;
    beliefs_.clear();
    heard_.clear();
    unexpired_.clear();
    maps_.next_step();
    learner_.next_step();
    is_indexed_ = false;
    if (std::isinf(lifetime_s_)) return;
    const double period_s = lifetime_s_ / kExpiries;
    const double before_s = std::floor((now_s - lifetime_s_) / period_s) * period_s;
    if (before_s > expired_before_s) log.expire_before(expired_before_s = before_s);
  }

  // Agents with the same table share the work of these three.

  SharedTable without_expired(const EntryTable& table) {
    return unexpired_.get(table.status().hash,
                          [&] { return std::make_shared<EntryTable>(table.within(log)); });
  }

  std::shared_ptr<const Heard> hear_all(const SharedTable& table,
                                        std::span<const SharedMessage> messages) {
    return heard_.get({table->status().hash, messages.front()}, [&] {
      auto grown = std::make_shared<EntryTable>(*table);
      auto heard = std::make_shared<Heard>(Heard{grown, {}});
      std::set<std::uint64_t> hashes;
      for (const SharedMessage& message : messages) {
        const auto* status = std::get_if<TableStatus>(&message->content);
        if (const auto* entries = std::get_if<Entries>(&message->content)) {
          for (const EntryRange& range : entries->ranges) grown->add(unexpired(range, log));
        } else if (status != nullptr ? hashes.insert(status->hash).second
                                     : std::holds_alternative<EntryRequest>(message->content)) {
          heard->gossip.push_back(message);
        }
      }
      return heard;
    });
  }

  std::shared_ptr<const DistrictBelief> belief_from(const SharedTable& table) {
    return beliefs_.get(table->status().hash, [&] {
      KeyedModel learned = learner_.model_from(*table, time_s);
      const std::scoped_lock lock(indexing_);
      if (!std::exchange(is_indexed_, true)) log.index();
      return std::make_shared<DistrictBelief>(
          districts_, maps_, std::make_shared<HeldEntries>(log, table, districts_.most_entries()),
          std::move(learned), time_s);
    });
  }

  const Prior& prior() const { return prior_; }
  Entries pack(std::vector<EntryRange> wanted, std::size_t room) const {
    return pack_entries(std::move(wanted), Codec::entries_within(room, radio.precision), log,
                        prior_);
  }

  RadioOptions radio;
  EntryLog log;
  double time_s = 0;
  double expired_before_s = -kForever;

 private:
  Districts districts_;
  const Prior& prior_;
  EntryLearner learner_;
  double lifetime_s_;
  std::mutex indexing_;
  bool is_indexed_ = false;
  DistrictMaps maps_;
  Memo<std::uint64_t, EntryTable> unexpired_;
  Memo<std::pair<std::uint64_t, SharedMessage>, Heard> heard_;
  Memo<std::uint64_t, DistrictBelief> beliefs_;
};

class RawNode final : public FusionNode {
 public:
  RawNode(AgentId id, RawFleet& fleet) : id_(id), fleet_(fleet) {}

  void advance_to(double /*time_s*/) override {
    statuses_.clear();
    requests_.clear();
    told_.reset();
    seems_alone_ = false;
    if (std::exchange(expired_before_s_, fleet_.expired_before_s) < fleet_.expired_before_s) {
      share(fleet_.without_expired(*table_));
    }
  }

  void sense(const Reading& reading) override {
    Reading entry = reading;
    if (fleet_.radio.precision == Precision::single_precision) {
      // The agent keeps its entry as the others will read it.
      entry.speed_kmh = static_cast<float>(entry.speed_kmh);
      entry.noise_variance = static_cast<float>(entry.noise_variance);
    }
    fleet_.log.append(id_, entry);
  }
  void sense_nothing(const Reading& visit) override { sense(visit); }

  std::optional<Message::Content> compose(std::size_t round, std::size_t room) override {
    if (round == 0) return new_entries(room);
    switch ((round - 1) % kTurns) {
      case kStatus:
        if (seems_alone_ || !is_due() || told_ == table().status().hash) return {};
        return table().status();
      case kRequest:
        return request();
      default:
        return answer(room);
    }
  }

  void sent(const SharedMessage& message, std::size_t round) override {
    sent_s_ = fleet_.time_s;
    if (round == 0) {
      unsent_from_ = own().end;
      seems_alone_ = true;
    }
    if (const auto* status = std::get_if<TableStatus>(&message->content)) told_ = status->hash;
    if (const auto* asked = std::get_if<EntryRequest>(&message->content))
      unanswered_by_ = asked->to;
  }

  void hear(const SharedMessage& message) override {
    seems_alone_ = false;
    if (const auto* entries = std::get_if<Entries>(&message->content)) {
      for (const EntryRange& range : entries->ranges) add(unexpired(range, fleet_.log));
      if (unanswered_by_ == message->origin && entries->is_answer) unanswered_by_.reset();
    } else if (std::holds_alternative<TableStatus>(message->content)) {
      statuses_.push_back(message);
    } else if (const auto* asked = std::get_if<EntryRequest>(&message->content)) {
      if (asked->to == id_) requests_.push_back(message);
    }
  }

  void hear_all(std::span<const SharedMessage> messages, AgentId /*self*/) override {
    const auto heard = fleet_.hear_all(table_, messages);
    share(heard->table);
    seems_alone_ = false;
    for (const SharedMessage& message : heard->gossip) hear(message);
  }

  const Belief& belief() override {
    table();
    const auto belief = fleet_.belief_from(table_);
    share(static_cast<const HeldEntries&>(belief->held()).table);
    return *belief;
  }

  std::vector<Residual> residuals() const override {
    constexpr std::uint32_t kRecent = 64;
    const EntryRange made = own();
    std::vector<Residual> places;
    for (auto number = made.end - std::min(made.end - made.first, kRecent); number < made.end;
         ++number) {
      const Reading& visit = fleet_.log.at(id_, number);
      if (!std::isnan(visit.speed_kmh)) places.push_back(to_residual(fleet_.prior(), visit));
    }
    return places;
  }

  AgentView::Visit last_visit(SegmentIndex s) const override {
    const std::span<const Entry> entries = fleet_.log.on(s);
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (table_->holds(*entry))
        return {entry->reading.time_s, std::isnan(entry->reading.speed_kmh)};
    }
    return {-kForever, false};
  }

 private:
  EntryRange own() const { return fleet_.log.range_of(id_); }

  /// Under `radio.every`, gossip keeps to the steps in which the agent sends its entries.
  bool is_due() const {
    return sent_s_ == fleet_.time_s || has_reached(fleet_.time_s, sent_s_ + fleet_.radio.every_s);
  }

  void share(SharedTable table) {
    table_ = std::move(table);
    unshared_ = nullptr;
  }

  void add(const EntryRange& range) {
    if (table_->holds(range)) return;
    if (unshared_ == nullptr) {
      const auto copy = std::make_shared<EntryTable>(*table_);
      table_ = copy;
      unshared_ = copy.get();
    }
    unshared_->add(range);
  }

  /// Its own entries go in as late as can be: once all have heard them, the table stays shared.
  const EntryTable& table() {
    add(own());
    return *table_;
  }

  std::optional<Message::Content> new_entries(std::size_t room) const {
    EntryRange fresh = own();
    if (fresh.end <= std::max(fresh.first, unsent_from_)) return {};
    const std::uint32_t repeated = fleet_.radio.gossip ? 0 : kRepeatedEntries;
    fresh.first = std::max(fresh.first, unsent_from_ - std::min(unsent_from_, repeated));
    return fleet_.pack({fresh}, room);
  }

  /// To the neighbour that holds the most, of those sure to have something new. The others will
  /// ask first, and then hold more if they had anything new.
  std::optional<Message::Content> request() {
    const TableStatus held = table().status();
    std::optional<std::tuple<bool, std::uint64_t, AgentId>> best;
    for (const SharedMessage& message : statuses_) {
      const auto& theirs = std::get<TableStatus>(message->content);
      const bool is_late = message->time_s < fleet_.time_s;
      if (theirs.hash == held.hash || (theirs.count < held.count && !is_late)) continue;
      // One that did not answer may not hear this agent. Ties go to the lowest id.
      const std::tuple rank{unanswered_by_ != message->origin, theirs.count, ~message->origin};
      if (!best || rank > *best) best = rank;
    }
    if (!best) return {};
    return EntryRequest{~std::get<2>(*best), table_->ranges()};
  }

  std::optional<Message::Content> answer(std::size_t room) {
    EntryTable lacked;
    for (const SharedMessage& message : std::exchange(requests_, {})) {
      const auto& held = std::get<EntryRequest>(message->content).held;
      for (const EntryRange& range : table().beyond(held)) lacked.add(range);
    }
    if (lacked.status().count == 0) return {};
    Entries entries = fleet_.pack(lacked.ranges(), room);
    entries.is_answer = true;
    return entries;
  }

  AgentId id_;
  RawFleet& fleet_;
  SharedTable table_ = std::make_shared<EntryTable>();
  /// The same table, while no other agent has it.
  EntryTable* unshared_ = nullptr;
  double expired_before_s_ = -kForever;
  std::uint32_t unsent_from_ = 0;
  double sent_s_ = -kForever;
  /// Heard in this step.
  std::vector<SharedMessage> statuses_;
  std::vector<SharedMessage> requests_;
  /// It has sent its new entries in this step and heard nothing since, so it spares its status.
  bool seems_alone_ = false;
  /// The hash that it last broadcast in this step.
  std::optional<std::uint64_t> told_;
  std::optional<AgentId> unanswered_by_;
};

std::unique_ptr<FusionNode> RawFleet::make_node(AgentId id) {
  if (!is_station(id)) log.add_origin(id);
  return std::make_unique<RawNode>(id, *this);
}

}  // namespace

std::unique_ptr<FleetFusion> make_raw(const FusionSetting& setting) {
  return std::make_unique<RawFleet>(setting);
}

double least_bytes_of_raw(const FusionLoad& load) {
  // Agents that hear the same share one table. Any other's reaches at least to its own id.
  const double tables = load.perfect_radio ? 1 : load.agents / 2;
  return load.agents * (sizeof(Entry) + tables * sizeof(SequenceSet));
}

}  // namespace roadsense::fusion
