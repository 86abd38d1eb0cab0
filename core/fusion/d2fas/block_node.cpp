// The decentralised methods in which each agent keeps one block of readings.
#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <deque>

#include "core/base/memo.hpp"
#include "core/comms/sequence_set.hpp"
#include "core/fusion/methods.hpp"
#include "core/regression/block_belief.hpp"
#include "core/road/regions.hpp"

namespace roadsense::fusion {
namespace {

// A message repeats this many readings that were sent before, so that a loss seldom loses one.
constexpr std::size_t kRepeatedReadings = 4;
// A reading that this many later ones have overtaken is given up, which bounds the record of gaps.
constexpr std::uint32_t kLongestOvertaking = 1U << 16;

enum Round : std::size_t { kReadings, kSummaries, kRounds };

using SharedSummary = std::shared_ptr<const Summary>;

class BlockFleet final : public FleetFusion {
 public:
  BlockFleet(const FusionSetting& setting, BlockProtocol given)
      : prior(setting.prior),
        protocol(given),
        increments(setting.radio.increments),
        block{{setting.window, protocol.by_place},
              protocol.shares_summaries,
              protocol.uses_own_block && is_small_case(setting.network.size(), setting.agents)} {
    if (protocol.by_place) keeper = regions_of(setting.network, setting.agents);
  }

  std::unique_ptr<FusionNode> make_node(AgentId id) override;
  std::size_t rounds() const override { return kRounds; }
  void advance_to(double now_s) override {
    time_s = now_s;
    aged_.clear();
    sums_.clear();
  }

  /// A stale summary is aged once, and a set of summaries added once, however many hold them.
  std::shared_ptr<const SupportBelief> add_up(const std::vector<SharedSummary>& summaries) {
    return sums_.get(summaries, [&] {
      Summary total = Summary::empty(prior.support.segments.size(), time_s);
      for (const SharedSummary& summary : summaries) {
        const auto age = [&] { return std::make_shared<Summary>(aged(*summary, prior, time_s)); };
        const bool is_stale = persistence(prior, time_s - summary->time_s) < 1;
        total += is_stale ? *aged_.get(summary, age) : *summary;
      }
      return std::make_shared<SupportBelief>(prior, total);
    });
  }

  const Prior& prior;
  BlockProtocol protocol;
  int increments;
  BlockOptions block;
  /// For blocks by place: the agent that keeps each segment's readings. Else empty.
  std::vector<AgentId> keeper;
  double time_s = 0;

 private:
  Memo<SharedSummary, Summary> aged_;
  Memo<std::vector<SharedSummary>, SupportBelief> sums_;
};

class BlockNode final : public FusionNode {
 public:
  BlockNode(AgentId id, BlockFleet& fleet)
      : id_(id), fleet_(fleet), block_(fleet.prior, fleet.block, fleet.time_s) {}

  void advance_to(double time_s) override {
    block_.advance_to(time_s);
    summary_is_current_ = false;
  }

  void sense(const Reading& reading) override {
    const Residual residual = to_residual(fleet_.prior, reading);
    keep(residual);
    if (!fleet_.protocol.by_place) return;
    recent_.push_back(residual);
    ++made_;
    unsent_ = std::min(unsent_ + 1, fleet_.block.retention.window);
    while (recent_.size() > unsent_ + kRepeatedReadings) recent_.pop_front();
  }

  std::optional<Message::Content> compose(std::size_t round, std::size_t /*room*/) override {
    if (round == kReadings) {
      if (recent_.empty()) return std::nullopt;
      const auto first = static_cast<std::uint32_t>(made_ - recent_.size());
      return RawResiduals{first, {recent_.begin(), recent_.end()}};
    }
    const Summary* summary = summarise();
    if (summary == nullptr) return std::nullopt;
    if (increments_left_ > 0) {
      if (auto step = increment_between(*peer(id_).base, *summary, fleet_.prior)) return *step;
    }
    return *summary;
  }

  void sent(const SharedMessage& message, std::size_t /*round*/) override {
    if (std::holds_alternative<RawResiduals>(message->content)) unsent_ = 0;
    if (std::holds_alternative<Increment>(message->content)) --increments_left_;
    const auto* as_read = std::get_if<Summary>(&message->content);
    if (as_read == nullptr) return;
    Peer& self = peer(id_);
    // If encoding lost nothing, hold the very object that the others hold, and so share their work.
    if (as_read->information == self.newest->information &&
        as_read->precision == self.newest->precision) {
      self.newest = SharedSummary(message, as_read);
    }
    increments_left_ = fleet_.increments;
    if (increments_left_ > 0) self.base = self.newest;
  }

  void hear(const SharedMessage& message) override {
    const auto is_newer_than = [&](const SharedSummary& held) {
      return !held || held->time_s < message->time_s;
    };
    if (const auto* summary = std::get_if<Summary>(&message->content)) {
      Peer& from = peer(message->origin);
      if (is_newer_than(from.newest)) from.newest = SharedSummary(message, summary);
      if (fleet_.increments > 0 && is_newer_than(from.base)) {
        from.base = SharedSummary(message, summary);
      }
    } else if (const auto* step = std::get_if<Increment>(&message->content)) {
      Peer& from = peer(message->origin);
      if (is_newer_than(from.newest) && from.base && from.base->time_s == step->base_time_s) {
        from.newest =
            std::make_shared<Summary>(apply(*from.base, *step, fleet_.prior, message->time_s));
      }
    } else if (const auto* raw = std::get_if<RawResiduals>(&message->content)) {
      take(*raw, peer(message->origin).readings);
    }
  }

  const Belief& belief() override {
    if (!fleet_.protocol.shares_summaries) {
      belief_ = std::make_shared<BlockBelief>(block_);
      return *belief_;
    }
    const Summary* own = summarise();
    std::vector<SharedSummary> held;
    for (const auto& from : peers_) {
      if (from.second.newest) held.push_back(from.second.newest);
    }
    const auto global = fleet_.add_up(held);
    belief_ = global;
    if (fleet_.protocol.uses_own_block && own != nullptr) {
      belief_ = std::make_shared<BlockBelief>(block_, *own, global);
    }
    return *belief_;
  }

  std::vector<Residual> residuals() const override {
    return {block_.readings().begin(), block_.readings().end()};
  }

 private:
  struct Peer {  // NOLINT(bugprone-exception-escape): as SequenceSet
    SharedSummary newest;
    /// The full summary that the peer's increments refer to.
    SharedSummary base;
    SequenceSet readings;
  };

  Peer& peer(AgentId id) { return peers_[id]; }

  void keep(const Residual& residual) {
    if (!fleet_.keeper.empty() && fleet_.keeper[residual.segment] != id_) return;
    block_.add(residual);
    summary_is_current_ = false;
  }

  void take(const RawResiduals& raw, SequenceSet& heard) {
    const std::uint32_t end = heard.ranges().empty() ? 0 : heard.ranges().back().end;
    const std::uint32_t oldest = end - std::min(end, kLongestOvertaking);
    heard.erase_below(oldest);
    std::uint32_t number = raw.first_number;
    for (const Residual& residual : raw.readings) {
      if (number >= oldest && !heard.contains(number)) keep(residual);
      ++number;
    }
    if (number > raw.first_number) heard.insert({raw.first_number, number});
  }

  /// Its own summary, brought up to date; null while it holds no readings.
  const Summary* summarise() {
    if (!fleet_.protocol.shares_summaries || block_.readings().empty()) return nullptr;
    if (!summary_is_current_) peer(id_).newest = std::make_shared<Summary>(block_.summarise());
    summary_is_current_ = true;
    return peer(id_).newest.get();
  }

  AgentId id_;
  BlockFleet& fleet_;
  Block block_;
  /// By id; its own entry holds its own summary.
  boost::container::flat_map<AgentId, Peer> peers_;
  bool summary_is_current_ = false;
  int increments_left_ = 0;
  /// Its latest own readings, how many of them no message has carried, and how many it ever made.
  std::deque<Residual> recent_;
  std::size_t unsent_ = 0;
  std::uint32_t made_ = 0;
  std::shared_ptr<const Belief> belief_;
};

std::unique_ptr<FusionNode> BlockFleet::make_node(AgentId id) {
  return std::make_unique<BlockNode>(id, *this);
}

}  // namespace

std::unique_ptr<FleetFusion> make_blocks(const FusionSetting& setting, BlockProtocol protocol) {
  return std::make_unique<BlockFleet>(setting, protocol);
}

double least_bytes_of_blocks(const FusionLoad& load, BlockProtocol protocol) {
  const double heard = load.perfect_radio && load.readings > 0 ? load.agents : 0;
  // A keeper's region may have no reading.
  const double rows = protocol.by_place ? 0 : load.kept_readings();
  double each = sizeof(double) * rows * rows;
  if (protocol.shares_summaries && rows > 0) {
    each += sizeof(double) * rows * load.support + load.summary_bytes();
  }
  if (protocol.shares_summaries) {
    each += heard * (2 * sizeof(SharedSummary) + sizeof(SequenceSet));
  }
  return load.feature_bytes() + load.agents * each;
}

}  // namespace roadsense::fusion
