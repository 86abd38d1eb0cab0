// The default kernel. Filling its matrices tops a run's profile, so it works in single precision,
// in one pass. Each segment keeps a share of its variance to itself, which leaves room for that
// rounding.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/algebra/exponential.hpp"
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

struct LinkedRoads {
  std::span<const Visit> overlaps_with(SegmentIndex s) const {
    return {overlaps.data() + starts[s], overlaps.data() + starts[s + 1]};
  }

  /// A segment's point in the embedding, and last its kind.
  std::vector<std::array<float, kAxes + 1>> places;
  /// Segment after segment.
  std::vector<Visit> overlaps;
  std::vector<std::size_t> starts{0};
  std::size_t most_overlaps = 0;
};

class Linked final : public Correlation {
 public:
  Linked(std::shared_ptr<const LinkedRoads> roads, double length_scale_m)
      : roads_(std::move(roads)),
        rate_(static_cast<float>(-0.5 / (length_scale_m * length_scale_m))) {}

  std::size_t size() const override { return roads_->places.size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    fill_covariance(rows, columns, {1, 0}, out);
  }

  void fill_covariance(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                       Variances variances, std::span<double> out) const override {
    fill_shared</*Slopes=*/false>(rows, columns, variances.signal, out);
    if (variances.local > 0) add_local(rows, columns, variances.local, out);
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    fill_shared</*Slopes=*/false>(segments, segments, 1, values);
    fill_shared</*Slopes=*/true>(segments, segments, 1, slopes);
  }

  void add_local(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                 double variance, std::span<double> out) const override {
    // The longer list is marked, and the overlaps of the shorter are looked up in it.
    const bool by_rows = rows.size() < columns.size();
    const std::span<const SegmentIndex> marked = by_rows ? columns : rows;
    const std::span<const SegmentIndex> asked = by_rows ? rows : columns;
    const std::size_t marked_stride = by_rows ? rows.size() : 1;
    const std::size_t asked_stride = by_rows ? 1 : rows.size();
    // For each segment, its last place in the list, counted from 1. Between calls all are 0.
    thread_local std::vector<std::uint32_t> marks;
    if (marks.size() < size()) marks.resize(size());
    std::vector<std::uint32_t> earlier(marked.size() + 1);
    std::vector<std::pair<std::uint32_t, float>> found(roads_->most_overlaps);
    std::uint32_t* const last = marks.data();
    for (std::uint32_t i = 1; i <= marked.size(); ++i)
      earlier[i] = std::exchange(last[marked[i - 1]], i);
    for (const SegmentIndex s : asked) __builtin_prefetch(roads_->overlaps_with(s).data());
    for (std::size_t j = 0; j < asked.size(); ++j) {
      // With no branch, since none could be foreseen.
      std::size_t count = 0;
      for (const Visit& other : roads_->overlaps_with(asked[j])) {
        found[count] = {last[other.segment], other.weight};
        count += found[count].first > 0 ? 1 : 0;
      }
      for (auto [place, weight] : std::span(found).first(count)) {
        for (; place > 0; place = earlier[place])
          out[j * asked_stride + (place - 1) * marked_stride] += variance * weight;
      }
    }
    for (const SegmentIndex s : marked) last[s] = 0;
  }

 private:
  /// `factor` times the correlation without the local term, or times its slope.
  template <bool Slopes>
  void fill_shared(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                   double factor, std::span<double> out) const {
    with_widest_vectors([&]<int Width>(VectorWidth<Width>) {
      constexpr std::size_t kRun = std::size_t{2} * Width;
      const std::size_t count = std::min(kRun, rows.size());
      // The last run may overlap the one before, which spares a ragged end.
      for (std::size_t next = 0; next < rows.size(); next += kRun) {
        const std::size_t first = std::min(next, rows.size() - count);
        fill_run<kRun, Slopes>(rows.subspan(first, count), columns, factor, out.data() + first,
                               rows.size());
      }
    });
  }

  /// Up to `Count` rows. An entry's bits do not depend on its place in the block.
  template <int Count, bool Slopes>
  void fill_run(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                double factor, double* out, std::size_t stride) const {
    using Floats = typename Lanes<float, Count>::Type;
    constexpr auto kNear = static_cast<float>(kModel.kernel.near_share());
    constexpr auto kKind = static_cast<float>(kModel.kernel.kind_share);
    // Beyond this the exponential is below the rounding of the shared terms.
    constexpr float kLeastPower = -20;
    const auto* places = roads_->places.data();
    Floats points[kAxes + 1] = {};
    for (std::size_t i = 0; i < rows.size(); ++i) {
#pragma GCC unroll 11
      for (std::size_t axis = 0; axis <= kAxes; ++axis) points[axis][i] = places[rows[i]][axis];
    }
    // In short passes over a few columns. One long chain of operations would stall the processor.
    constexpr std::size_t kColumns = 24;
    Floats powers[kColumns];
    Floats values[kColumns];
    for (std::size_t first = 0; first < columns.size(); first += kColumns) {
      const std::size_t count = std::min(kColumns, columns.size() - first);
      for (std::size_t j = 0; j < count; ++j) {
        const auto& place = places[columns[first + j]];
        Floats power = {};
#pragma GCC unroll 10
        for (std::size_t axis = 0; axis < kAxes; ++axis)
          power += (points[axis] - place[axis]) * (points[axis] - place[axis]);
        power *= rate_;
        powers[j] = power > kLeastPower ? power : kLeastPower;
      }
      for (std::size_t j = 0; j < count; ++j) {
        Floats near = powers[j];
        exponentiate<float, Count>(near);
        values[j] = Slopes ? -2 * kNear * near * powers[j] : 1 - kNear * (1 - near);
        if (!Slopes)
          values[j] =
              points[kAxes] == places[columns[first + j]][kAxes] ? values[j] : values[j] - kKind;
      }
      for (std::size_t j = 0; j < count; ++j, out += stride) {
        const auto* value = reinterpret_cast<const float*>(&values[j]);
        if (rows.size() == Count) {
#pragma GCC unroll 16
          for (int i = 0; i < Count; ++i) out[i] = factor * value[i];
        } else {
          for (std::size_t i = 0; i < rows.size(); ++i) out[i] = factor * value[i];
        }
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
  const auto roads = std::make_shared<LinkedRoads>();
  for (const std::vector<Visit>& overlaps : overlaps_of(network)) {
    roads->overlaps.insert(roads->overlaps.end(), overlaps.begin(), overlaps.end());
    roads->starts.push_back(roads->overlaps.size());
    roads->most_overlaps = std::max(roads->most_overlaps, overlaps.size());
  }
  roads->places.resize(network.size());
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    std::ranges::copy(embedding.of(s), roads->places[s].begin());
    roads->places[s].back() = static_cast<float>(road_kind(network.segment(s)));
  }
  return [roads](double length_scale_m) { return std::make_shared<Linked>(roads, length_scale_m); };
}

}  // namespace roadsense
