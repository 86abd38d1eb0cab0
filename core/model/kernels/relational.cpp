#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/model/kernels/correlation.hpp"
#include "core/model/kernels/embedding.hpp"
#include "core/model/tuning.hpp"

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

constexpr double kNearShare = 1 - kModel.kernel.city_share - kModel.kernel.kind_share;

struct Roads {
  std::vector<double> kinds;
  /// Empty unless linked roads share their local term.
  std::vector<Visits> visits;
};

class Relational final : public Correlation {
 public:
  Relational(std::shared_ptr<const Correlation> near, std::shared_ptr<const Roads> roads)
      : near_(std::move(near)), roads_(std::move(roads)) {}

  std::size_t size() const override { return near_->size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    near_->fill(rows, columns, out);
    add_citywide(rows, columns, out);
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    near_->fill_with_slope(segments, values, slopes);
    add_citywide(segments, segments, values);
    for (double& slope : slopes) slope *= kNearShare;
  }

  void add_local(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                 double variance, std::span<double> out) const override {
    if (roads_->visits.empty()) return;
    // The rows' visits, chained by the place visited. Place 0 of `chain` ends every chain.
    struct Chained {
      Visit visit;
      std::uint32_t row = 0;
      std::uint32_t next = 0;
    };
    const std::size_t mask = std::bit_ceil(kMostVisits * rows.size()) - 1;
    std::vector<std::uint32_t> heads(mask + 1);
    std::vector<Chained> chain(1);
    chain.reserve(1 + kMostVisits * rows.size());
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      for (const Visit& visit : roads_->visits[rows[i]]) {
        if (visit.weight == 0) break;
        chain.push_back({visit, i, std::exchange(heads[visit.segment & mask], chain.size())});
      }
    }
    const double shared = (1 - kModel.kernel.own_share) * variance;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (const Visit& visit : roads_->visits[columns[j]]) {
        if (visit.weight == 0) break;
        for (auto at = heads[visit.segment & mask]; at != 0; at = chain[at].next) {
          if (chain[at].visit.segment != visit.segment) continue;
          out[chain[at].row + j * rows.size()] += shared * visit.weight * chain[at].visit.weight;
        }
      }
    }
  }

 private:
  void add_citywide(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                    std::span<double> out) const {
    Eigen::ArrayXd row_kinds(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) row_kinds[i] = roads_->kinds[rows[i]];
    Eigen::Map<Eigen::ArrayXXd> block(out.data(), rows.size(), columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // Kinds are whole numbers, so this is 1 or 0, and unlike a comparison it is vectorised.
      const auto differs = (row_kinds - roads_->kinds[columns[j]]).abs().min(1.0);
      block.col(j) = 1 - kNearShare * (1 - block.col(j)) - kModel.kernel.kind_share * differs;
    }
  }

  std::shared_ptr<const Correlation> near_;
  std::shared_ptr<const Roads> roads_;
};

}  // namespace

CorrelationFamily relational(const Network& network, bool exact, bool linked) {
  const auto roads = std::make_shared<Roads>();
  for (const Segment& segment : network.segments()) {
    roads->kinds.push_back(
        std::round(segment.speed_limit_kmh.value_or(0) / kModel.kernel.kind_kmh));
  }
  if (linked) {
    const auto steps = steps_of(network);
    roads->visits.resize(network.size());
    parallel_each(network.size(), [&](SegmentIndex s) { roads->visits[s] = visits_of(steps, s); });
  }
  const auto near =
      squared_exponential(std::make_shared<Embedding>(embed_relations(network, exact)));
  return [=](double length_scale_m) {
    return std::make_shared<Relational>(near(length_scale_m), roads);
  };
}

}  // namespace roadsense
