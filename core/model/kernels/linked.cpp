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
#include "core/road/embedding.hpp"

// A queue spills onto the roads that touch it, whatever their distance in an embedding. So each
// segment gets a sparse unit vector, the places that a random walk of up to two links from it
// visits, and the local correlation of two segments is the product of theirs.
namespace roadsense {
namespace {

/// Of the local variance, what no neighbour shares.
constexpr double kOwnShare = 0.15;
/// The weight of stopping, against that of a link of the usual length between two plain roads.
constexpr double kStopWeight = 0.15;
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
    double total = kStopWeight;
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

class Linked final : public Correlation {
 public:
  Linked(std::shared_ptr<const Correlation> signal,
         std::shared_ptr<const std::vector<Visits>> visits)
      : signal_(std::move(signal)), visits_(std::move(visits)) {}

  std::size_t size() const override { return signal_->size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    signal_->fill(rows, columns, out);
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    signal_->fill_with_slope(segments, values, slopes);
  }

  void add_local(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                 double variance, std::span<double> out) const override {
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
      for (const Visit& visit : (*visits_)[rows[i]]) {
        if (visit.weight == 0) break;
        chain.push_back({visit, i, std::exchange(heads[visit.segment & mask], chain.size())});
      }
    }
    const double shared = (1 - kOwnShare) * variance;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (const Visit& visit : (*visits_)[columns[j]]) {
        if (visit.weight == 0) break;
        for (auto at = heads[visit.segment & mask]; at != 0; at = chain[at].next) {
          if (chain[at].visit.segment != visit.segment) continue;
          out[chain[at].row + j * rows.size()] += shared * visit.weight * chain[at].visit.weight;
        }
      }
    }
  }

 private:
  std::shared_ptr<const Correlation> signal_;
  std::shared_ptr<const std::vector<Visits>> visits_;
};

}  // namespace

CorrelationFamily linked(const Network& network, bool exact) {
  const auto steps = steps_of(network);
  const auto visits = std::make_shared<std::vector<Visits>>(network.size());
  parallel_runs(network.size(), 4096, [&](std::size_t first, std::size_t count) {
    for (std::size_t s = first; s < first + count; ++s) (*visits)[s] = visits_of(steps, s);
  });
  return [visits, signal = relational(network, exact)](double length_scale_m) {
    return std::make_shared<Linked>(signal(length_scale_m), visits);
  };
}

}  // namespace roadsense
