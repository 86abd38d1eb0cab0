// The default kernel. Filling its matrices tops a run's profile, so it works in single precision,
// in one pass. Each segment keeps a share of its variance to itself, which leaves room for that
// rounding.
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/model/kernels/correlation.hpp"
#include "core/model/kernels/embedding.hpp"
#include "core/model/tuning.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostVisits = 12;

struct Visit {
  SegmentIndex segment = 0;
  float weight = 0;
};

/// Unused places have no weight.
using Visits = std::array<Visit, kMostVisits>;

/// The chances of one step. Short links weigh more, and a junction's many turns share their weight.
std::vector<std::vector<Visit>> steps_of(const Network& network) {
  const double usual_m = std::max(typical_spacing_m(network), 1.0);
  std::vector<std::vector<Visit>> steps(network.size());
  for (const Link& link : network.links()) {
    const auto turns = static_cast<double>(network.successors(link.from).size() *
                                           network.predecessors(link.to).size());
    const auto weight =
        static_cast<float>(usual_m / std::max(link.length_m, usual_m / 4) / std::sqrt(turns));
    steps[link.from].push_back({link.to, weight});
    steps[link.to].push_back({link.from, weight});
  }
  for (std::vector<Visit>& from : steps) {
    double total = kModel.kernel.stop_weight;
    for (const Visit& step : from) total += step.weight;
    for (Visit& step : from) step.weight = static_cast<float>(step.weight / total);
  }
  return steps;
}

Visits visits_of(const std::vector<std::vector<Visit>>& steps, SegmentIndex start) {
  std::vector<Visit> all{{start, 1}};
  for (const Visit& first : steps[start]) {
    all.push_back(first);
    for (const Visit& second : steps[first.segment]) {
      all.push_back({second.segment, first.weight * second.weight});
    }
  }
  std::sort(all.begin(), all.end(), [](const Visit& a, const Visit& b) {
    return std::pair(a.segment, a.weight) < std::pair(b.segment, b.weight);
  });
  std::size_t last = 0;
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i].segment == all[last].segment) {
      all[last].weight += all[i].weight;
    } else {
      all[++last] = all[i];
    }
  }
  Visits kept{};
  std::partial_sort_copy(all.data(), all.data() + last + 1, kept.begin(), kept.end(),
                         [](const Visit& a, const Visit& b) {
                           return std::pair(a.weight, a.segment) > std::pair(b.weight, b.segment);
                         });
  double squares = 0;
  for (const Visit& visit : kept) squares += visit.weight * visit.weight;
  for (Visit& visit : kept) visit.weight = static_cast<float>(visit.weight / std::sqrt(squares));
  return kept;
}

/// Smaller ones are left out.
constexpr float kLeastOverlap = 0.02F;

/// For each segment, those whose random walks overlap with its own, itself included.
std::vector<std::vector<Visit>> overlaps_of(const Network& network) {
  const auto steps = steps_of(network);
  std::vector<Visits> visits(network.size());
  parallel_each(network.size(), [&](SegmentIndex s) { visits[s] = visits_of(steps, s); });
  std::vector<std::vector<Visit>> visitors(network.size());
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    // In the order of the places, so that an overlap is the same sum from both sides.
    std::ranges::sort(visits[s], {}, &Visit::segment);
    for (const Visit& visit : visits[s]) {
      if (visit.weight > 0) visitors[visit.segment].push_back({s, visit.weight});
    }
  }
  std::vector<std::vector<Visit>> overlaps(network.size());
  parallel_each(network.size(), [&](SegmentIndex s) {
    SegmentNumbers numbers;
    std::vector<Visit> all;
    for (const Visit& visit : visits[s]) {
      for (const Visit& other : visitors[visit.segment]) {
        const auto [number, is_new] = numbers.add(other.segment);
        if (is_new) all.push_back({other.segment});
        all[number].weight += visit.weight * other.weight;
      }
    }
    std::erase_if(all, [](const Visit& other) { return other.weight < kLeastOverlap; });
    for (Visit& other : all)
      other.weight =
          other.segment == s ? 1 : static_cast<float>(1 - kModel.kernel.own_share) * other.weight;
    overlaps[s].assign(all.begin(), all.end());
  });
  return overlaps;
}

constexpr std::size_t kAxes = 10;
constexpr Eigen::Index kFloatLanes = 16;
using Floats = Eigen::Array<float, kFloatLanes, 1>;

struct LinkedRoads {
  /// A segment's point in the embedding, and last its kind.
  std::vector<std::array<float, kAxes + 1>> places;
  std::vector<std::vector<Visit>> overlaps;
};

class Linked final : public Correlation {
 public:
  Linked(std::shared_ptr<const LinkedRoads> roads, double length_scale_m)
      : roads_(std::move(roads)),
        rate_(static_cast<float>(0.5 / (length_scale_m * length_scale_m))) {}

  std::size_t size() const override { return roads_->places.size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    fill_covariance(rows, columns, {1, 0}, out);
  }

  void fill_covariance(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                       Variances variances, std::span<double> out) const override {
    for_each_strip(
        rows, columns,
        [&](std::size_t entry, Eigen::Index count, const Floats& values, const Floats& /*slopes*/) {
          store(values, variances.signal, count, &out[entry]);
        });
    if (variances.local > 0) add_local(rows, columns, variances.local, out);
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    for_each_strip(segments, segments,
                   [&](std::size_t entry, Eigen::Index count, const Floats& of_values,
                       const Floats& of_slopes) {
                     store(of_values, 1, count, &values[entry]);
                     store(of_slopes, 1, count, &slopes[entry]);
                   });
  }

  void add_local(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                 double variance, std::span<double> out) const override {
    // For each segment, its last row, counted from 1. Between calls all are 0.
    thread_local std::vector<std::uint32_t> marks;
    if (marks.size() < size()) marks.resize(size());
    std::uint32_t* const last_row = marks.data();
    for (std::uint32_t i = 0; i < rows.size(); ++i) last_row[rows[i]] = i + 1;
    // Place 0 takes what belongs to no row, which spares a branch that could not be foreseen.
    std::vector<float> weights(rows.size() + 1);
    bool repeats = false;
    for (std::size_t i = 0; i < rows.size(); ++i) repeats = repeats || last_row[rows[i]] != i + 1;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (const Visit& other : roads_->overlaps[columns[j]])
        weights[last_row[other.segment]] = other.weight;
      for (std::size_t i = 0; repeats && i < rows.size(); ++i)
        weights[i + 1] = weights[last_row[rows[i]]];
      double* const column = &out[j * rows.size()];
      for (std::size_t i = 0; i < rows.size(); ++i)
        column[i] += variance * std::exchange(weights[i + 1], 0.0F);
    }
    for (const SegmentIndex s : rows) last_row[s] = 0;
  }

 private:
  static void store(const Floats& values, double factor, Eigen::Index count, double* out) {
    if (count == kFloatLanes) {
      for (Eigen::Index i = 0; i < kFloatLanes; ++i) out[i] = factor * values[i];
    } else {
      for (Eigen::Index i = 0; i < count; ++i) out[i] = factor * values[i];
    }
  }

  /// Calls `take(first entry, count, values, slopes)` for runs of rows in each column. Runs are
  /// padded to one length, so that an entry's bits do not depend on its place in the block.
  template <typename Take>
  [[gnu::flatten]] void for_each_strip(std::span<const SegmentIndex> rows,
                                       std::span<const SegmentIndex> columns, Take take) const {
    constexpr auto kNear = static_cast<float>(kModel.kernel.near_share());
    constexpr auto kKind = static_cast<float>(kModel.kernel.kind_share);
    // Beyond this the exponential is below the rounding of the shared terms.
    constexpr float kLargestPower = 20;
    Eigen::Array<float, kFloatLanes, kAxes + 1> points;
    for (std::size_t first = 0; first < rows.size(); first += kFloatLanes) {
      const auto count = std::min<Eigen::Index>(kFloatLanes, std::ssize(rows.subspan(first)));
      for (Eigen::Index i = 0; i < kFloatLanes; ++i) {
        points.row(i) = Eigen::Array<float, 1, kAxes + 1>::Map(
            roads_->places[rows[first + std::min(i, count - 1)]].data());
      }
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const auto& place = roads_->places[columns[j]];
        Floats power = Floats::Zero();
#pragma GCC unroll 10
        for (Eigen::Index axis = 0; axis < Eigen::Index{kAxes}; ++axis)
          power += (points.col(axis) - place[axis]).square();
        power = (rate_ * power).min(kLargestPower);
        const Floats near = (-power).exp();
        // Kinds are whole numbers, so this is 1 or 0, and unlike a comparison it is vectorised.
        const Floats differs = (points.col(kAxes) - place[kAxes]).abs().min(1.0F);
        take(first + j * rows.size(), count, 1 - kNear * (1 - near) - kKind * differs,
             2 * kNear * near * power);
      }
    }
  }

  std::shared_ptr<const LinkedRoads> roads_;
  float rate_;
};

}  // namespace

CorrelationFamily linked(const Network& network, bool exact) {
  const Embedding embedding = embed_relations(network, exact);
  if (embedding.dimensions > kAxes) throw std::invalid_argument("too many dimensions");
  const auto roads = std::make_shared<LinkedRoads>(LinkedRoads{{}, overlaps_of(network)});
  roads->places.resize(network.size());
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    std::ranges::copy(embedding.of(s), roads->places[s].begin());
    roads->places[s].back() = static_cast<float>(road_kind(network.segment(s)));
  }
  return [roads](double length_scale_m) { return std::make_shared<Linked>(roads, length_scale_m); };
}

}  // namespace roadsense
