#include "core/fusion/offline.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/fusion/fleet_map.hpp"
#include "core/fusion/node.hpp"
#include "core/model/learning/learned_model.hpp"
#include "core/regression/block_belief.hpp"
#include "core/regression/exact_sum.hpp"
#include "core/road/regions.hpp"

namespace roadsense {
namespace {

using namespace fusion;
using Offline = FusionMethod::Offline;
using Readings = std::vector<std::vector<Reading>>;

constexpr std::size_t kKeepAll = std::numeric_limits<std::size_t>::max();
// Blocks times segments, up to which every block answers for every segment.
constexpr std::size_t kMostAnswers = 2'000'000;
// The work on a block grows with the cube of its readings, so more than this are cut into parts.
constexpr std::size_t kMostInBlock = 2000;
constexpr std::size_t kInPart = 200;
// Where one node hears all, further vehicles share a sender, since each takes some memory.
constexpr AgentId kMostSenders = 16384;

/// The recorded readings, a block for each agent or region, as they become known.
class Records {
 public:
  Records(const Network& network, const Prior& prior, const FusionMethod& method,
          std::span<const Observation> observations)
      : prior_(prior), observations_(observations) {
    const bool by_place = method.offline == Offline::summaries_by_place;
    const auto region = by_place ? regions_of(network, kKeepAll) : std::vector<std::uint32_t>();
    const auto owner_of = [&](const Observation& observation) {
      if (by_place) return region[observation.segment];
      return method.offline == Offline::one_node ? observation.agent % kMostSenders
                                                 : observation.agent;
    };
    struct Owner {
      std::size_t records = 0;
      std::size_t first_block = 0;
      std::size_t in_block = kKeepAll;
      std::size_t placed = 0;
    };
    std::map<std::uint32_t, Owner> owners;
    for (const Observation& observation : observations) ++owners[owner_of(observation)].records;
    std::size_t count = 0;
    for (auto& [id, owner] : owners) {
      if ((by_place || method.blocks_by_agent) && owner.records > kMostInBlock)
        owner.in_block = kInPart;
      owner.first_block = count;
      count += (owner.records - 1) / owner.in_block + 1;
    }
    // Parts are cut by road. Cut by time, they would count what changed since once for each part.
    std::vector<std::size_t> by_road(observations.size());
    std::iota(by_road.begin(), by_road.end(), 0);
    std::ranges::stable_sort(by_road, {}, [&](std::size_t i) { return observations[i].segment; });
    block_of_.resize(observations.size());
    for (const std::size_t i : by_road) {
      Owner& owner = owners[owner_of(observations[i])];
      block_of_[i] = owner.first_block + owner.placed++ / owner.in_block;
    }
    known_.resize(std::max<std::size_t>(count, 1));
  }

  std::size_t blocks() const { return known_.size(); }
  std::span<const std::vector<Residual>> known() const { return known_; }

  /// Each block's readings up to `time_s` that were not known before.
  Readings reveal(double time_s) {
    Readings fresh(blocks());
    for (; next_ < observations_.size() && observations_[next_].time_s <= time_s; ++next_) {
      const std::size_t block = block_of_[next_];
      fresh[block].push_back(to_reading(prior_, observations_[next_]));
      known_[block].push_back(to_residual(prior_, fresh[block].back()));
    }
    return fresh;
  }

 private:
  const Prior& prior_;
  std::span<const Observation> observations_;
  std::size_t next_ = 0;
  /// For each observation.
  std::vector<std::size_t> block_of_;
  std::vector<std::vector<Residual>> known_;
};

/// D2FAS as MapReduce: each rank summarises its own run of blocks, and an all-reduce adds them.
class SplitFusion {
 public:
  SplitFusion(const Prior& prior, std::size_t blocks, const Ranks& ranks, double time_s)
      : prior_(prior),
        ranks_(ranks),
        count_(blocks),
        first_(blocks * ranks.rank / ranks.count),
        blocks_(blocks * (ranks.rank + 1) / ranks.count - first_,
                Block(prior, {{kKeepAll}}, time_s)),
        summaries_(blocks_.size()) {}

  std::shared_ptr<const SupportBelief> update(const Readings& fresh, double time_s) {
    parallel_for(blocks_.size(), [&](std::size_t i) {
      blocks_[i].advance_to(time_s);
      for (const Reading& r : fresh[first_ + i]) blocks_[i].add(to_residual(prior_, r));
      summaries_[i] = blocks_[i].summarise();
    });
    for (const std::vector<Reading>& of_block : fresh) {
      for (const Reading& reading : of_block) {
        const Residual r = to_residual(prior_, reading);
        bound_ += (prior_.kernel->variance(r.segment) + r.value * r.value) / r.noise_variance;
      }
    }
    const std::size_t m = prior_.support.segments.size();
    return std::make_shared<SupportBelief>(
        prior_, Summary{time_s, sum_of(&Summary::precision, m * (m + 1) / 2),
                        sum_of(&Summary::information, m)});
  }

  /// The fleet's map from each block's `d2fas-plus` answer.
  Map answer(const std::shared_ptr<const SupportBelief>& global,
             std::span<const std::vector<SegmentIndex>> shares) const {
    std::vector<BlockBelief> owned;
    owned.reserve(blocks_.size());
    std::vector<const Belief*> beliefs;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      beliefs.push_back(&owned.emplace_back(blocks_[i], summaries_[i], global));
    }
    const std::size_t size = prior_.kernel->size();
    Map map = map_from_shares(beliefs, shares.subspan(first_, blocks_.size()), size);

    std::vector<double> gathered(2 * size * ranks_.count);
    for (std::size_t s = 0; s < size; ++s) {
      gathered[2 * (ranks_.rank * size + s)] = map[s].mean;
      gathered[2 * (ranks_.rank * size + s) + 1] = map[s].variance;
    }
    ranks_.sum(gathered);
    map.assign(size, kUnanswered);
    for (std::size_t i = 0; i < size * ranks_.count; ++i) {
      keep_surer(map[i % size], {gathered[2 * i], gathered[2 * i + 1]});
    }
    return map;
  }

 private:
  std::vector<double> sum_of(std::vector<double> Summary::*part, std::size_t size) const {
    ExactSum sum(static_cast<Index>(size), bound_, count_);
    for (const Summary& summary : summaries_) sum.add(summary.*part);
    return sum.total(ranks_);
  }

  const Prior& prior_;
  const Ranks& ranks_;
  std::size_t count_;
  std::size_t first_;
  /// On every number of the summed summaries.
  double bound_ = 1;
  std::vector<Block> blocks_;
  std::vector<Summary> summaries_;
};

/// Turns the records into the fleet's map, at times that never go back.
class Mapper {
 public:
  Mapper(const Network& network, const Prior& prior, const FusionMethod& method,
         std::span<const Observation> observations, const Ranks& ranks, double start_s)
      : network_(network),
        prior_(prior),
        way_(method.offline),
        records_(network, prior, method, observations) {
    if (way_ != Offline::nodes && way_ != Offline::one_node) {
      split_.emplace(prior, records_.blocks(), ranks, start_s);
      return;
    }
    // With every record at hand and no radio, the district GP needs no summaries packed for one.
    const FusionMethod& run = way_ == Offline::one_node ? built_in_fusion("raw") : method;
    fleet_ = run.make({network, prior, records_.blocks(), kKeepAll});
    for (AgentId id = 0; id < records_.blocks(); ++id) nodes_.push_back(fleet_->make_node(id));
  }

  OfflineField field_at(const FieldTime& moment) {
    Map map = map_at(moment);
    const LearnedModel* learned = sole_ != nullptr ? sole_->learned() : nullptr;
    const Kernel& kernel = *(learned != nullptr ? learned->prior() : prior_).kernel;
    std::vector<double> explained(map.size());
    for (SegmentIndex s = 0; s < map.size(); ++s)
      explained[s] = 1 - map[s].variance / kernel.variance(s);
    forecast(map, prior_, sole_, moment.time_s - moment.known_until_s);
    return {to_field(map, prior_moments_at(prior_, moment.time_s), sole_), std::move(explained)};
  }

 private:
  Map map_at(const FieldTime& moment) {
    const double time_s = moment.known_until_s;
    const auto fresh = records_.reveal(time_s);
    if (split_) {
      const auto global = split_->update(fresh, time_s);
      if (way_ == Offline::summaries) return map_of(*global, moment);
      return split_->answer(global, shares(moment));
    }
    const auto beliefs = fuse(fresh, time_s);
    sole_ = beliefs.front() == beliefs.back() ? beliefs.front() : nullptr;
    if (sole_ != nullptr) return map_of(*sole_, moment);
    return map_from_shares(beliefs, shares(moment), network_.size());
  }

  std::vector<const Belief*> fuse(const Readings& fresh, double time_s) {
    std::vector<FusionNode*> nodes(nodes_.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = nodes_[i].get();
    // Where all would believe the same, only the first need listen.
    const bool first_only = way_ == Offline::one_node;
    exchange_among_all(*fleet_, nodes, fresh, time_s, first_only);
    return beliefs_of(std::span(nodes).first(first_only ? 1 : nodes.size()));
  }

  Map map_of(const Belief& belief, const FieldTime& moment) const {
    if (moment.only.empty()) return whole_map(belief, network_.size());
    const Belief* const sole = &belief;
    return map_from_shares({&sole, 1}, {&moment.only, 1}, network_.size());
  }

  std::vector<std::vector<SegmentIndex>> shares(const FieldTime& moment) const {
    if (!moment.only.empty()) return {records_.blocks(), moment.only};
    if (records_.blocks() * network_.size() > kMostAnswers) {
      return share_out(network_, prior_, records_.known(), moment.known_until_s);
    }
    return {records_.blocks(), all_segments(network_.size())};
  }

  const Network& network_;
  const Prior& prior_;
  Offline way_;
  Records records_;
  std::optional<SplitFusion> split_;
  std::unique_ptr<FleetFusion> fleet_;
  std::vector<std::unique_ptr<FusionNode>> nodes_;
  /// The belief behind the last map, if all nodes shared one.
  const Belief* sole_ = nullptr;
};

}  // namespace

void predict_offline(const Network& network, const Prior& prior, const FusionMethod& method,
                     std::span<const Observation> observations, std::span<const FieldTime> moments,
                     const OfflineSink& take, const Ranks& ranks) {
  if (moments.empty()) return;
  Mapper mapper(network, prior, method, observations, ranks, moments.front().known_until_s);
  for (const FieldTime& moment : moments) take(moment, mapper.field_at(moment));
}

}  // namespace roadsense
