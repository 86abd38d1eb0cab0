#include "core/model/history/history.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/kernels/embedding.hpp"
#include "core/model/tuning.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr std::size_t kMostReached = 64;
constexpr Index kUnrecorded = -1;

struct Weighted {
  Index column = 0;
  float weight = 0;
};

class Borders {
 public:
  Borders(const Network& network, std::span<const SegmentIndex> recorded)
      : reach_m_(kModel.unrecorded.reach * typical_spacing_m(network)),
        column_of_(network.size(), kUnrecorded),
        beside_(network, WeightedLinks::Direction::both, [&](const Link& link) {
          return network.segment(link.from).road_class == network.segment(link.to).road_class
                     ? link.length_m
                     : GraphSearch::kUnreached;
        }) {
    for (Index j = 0; j < std::ssize(recorded); ++j) column_of_[recorded[j]] = j;
  }

  /// The weights add up to 1. There are none for a segment that has a record.
  std::vector<Weighted> records_near(SegmentIndex start) const {
    if (column_of_[start] != kUnrecorded) return {};
    // A node is a segment and the number of links by which it was reached.
    constexpr std::uint32_t kCounts = kModel.unrecorded.most_links + 1;
    std::map<SegmentIndex, double> distances_m;
    GraphSearch search;
    search.offer(start * kCounts, 0);
    search.dijkstra([&](std::uint32_t node, double so_far_m) {
      const std::uint32_t links = node % kCounts;
      distances_m.try_emplace(node / kCounts, so_far_m);
      if (links == kModel.unrecorded.most_links || search.labels().size() >= kCounts * kMostReached)
        return;
      for (const WeightedLinks::Arc& arc : beside_.from(node / kCounts)) {
        search.offer(arc.to * kCounts + links + 1, so_far_m + arc.cost);
      }
    });
    std::vector<Weighted> near;
    float total = 0;
    for (const auto& [s, distance_m] : distances_m) {
      if (column_of_[s] == kUnrecorded) continue;
      const double reaches = std::min(distance_m / reach_m_, 30.0);
      total +=
          near.emplace_back(Weighted{column_of_[s], static_cast<float>(std::exp(-reaches))}).weight;
    }
    for (Weighted& record : near) record.weight /= total;
    return near;
  }

 private:
  double reach_m_;
  std::vector<Index> column_of_;
  WeightedLinks beside_;
};

/// Of the columns of a matrix that holds one for each recorded segment.
template <typename Columns>
VectorXf blend(const Columns& columns, std::span<const Weighted> near) {
  VectorXf sum = VectorXf::Zero(columns.rows());
  for (const Weighted& record : near) sum += record.weight * columns.col(record.column);
  return sum;
}

/// Slot after slot, with more segments after those that `slots` has.
std::vector<float> with_more(const std::vector<float>& slots, const std::vector<float>& more) {
  const auto before = MatrixXf::Map(slots.data(), slots.size() / kSlots, kSlots);
  const auto added = MatrixXf::Map(more.data(), kSlots, more.size() / kSlots);
  std::vector<float> all(slots.size() + more.size());
  MatrixXf::Map(all.data(), all.size() / kSlots, kSlots) << before, added.transpose();
  return all;
}

void append(std::vector<float>& numbers, const VectorXf& more) {
  numbers.insert(numbers.end(), more.begin(), more.end());
}

}  // namespace

void extend_to_bordering(History& history, const Network& network) {
  const Index count = std::ssize(history.segments);
  if (history.segments.size() == network.size()) return;
  const Borders borders(network, history.segments);
  CoMovement& together = history.co_movement;
  const MatrixXf free_flow = MatrixXf::Map(history.free_flow_kmh.data(), 1, count);
  const auto shares_of = [&](const std::vector<float>& slots) -> MatrixXf {
    return MatrixXf::Map(slots.data(), count, kSlots).transpose() *
           free_flow.cwiseInverse().asDiagonal();
  };
  const MatrixXf means = shares_of(history.mean_kmh);
  const MatrixXf scales = shares_of(history.scale);

  std::vector<float> more_means;
  std::vector<float> more_scales;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const std::vector<Weighted> near = borders.records_near(s);
    if (near.empty()) continue;
    const double limit_kmh = network.segment(s).speed_limit_kmh.value_or(0);
    const float clear_kmh = limit_kmh > 0 ? limit_kmh : blend(free_flow, near)[0];
    const VectorXf mean = blend(means, near);
    const VectorXf between =
        (blend(means.cwiseAbs2(), near) - mean.cwiseAbs2())
            .cwiseMax(kModel.unrecorded.least_difference * kModel.unrecorded.least_difference);
    const VectorXf variance =
        blend(scales.cwiseAbs2(), near) + between / (history.sd_kmh * history.sd_kmh);
    history.segments.push_back(s);
    history.free_flow_kmh.push_back(clear_kmh);
    append(more_means, clear_kmh * mean);
    append(more_scales, clear_kmh * variance.cwiseSqrt());
    if (together.rank == 0) continue;
    // Rounding must not take a correlation beyond 1.
    constexpr float kBelowOne = 0.9999F;
    append(together.factors,
           kBelowOne * blend(MatrixXf::Map(together.factors.data(), together.rank, count), near));
    append(together.trust, kModel.unrecorded.trust_share *
                               blend(MatrixXf::Map(together.trust.data(), 1, count), near));
  }
  history.mean_kmh = with_more(history.mean_kmh, more_means);
  history.scale = with_more(history.scale, more_scales);
}

}  // namespace roadsense
