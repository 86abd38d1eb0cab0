#include "core/model/support.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <roadsense/random.hpp>

#include "core/algebra/dense.hpp"
#include "core/base/parallel.hpp"
#include "core/model/pivoted_cholesky.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A segment with less than this share of its variance left is determined by those picked.
constexpr double kRankTolerance = 1e-10;
constexpr std::size_t kFewestCandidates = 4096;
constexpr std::size_t kCandidatesPerPick = 8;

Support pick(const Kernel& kernel, std::span<const SegmentIndex> segments, std::size_t most,
             std::span<const double> weights) {
  PivotCandidates candidates(std::ssize(segments));
  for (std::size_t i = 0; i < segments.size(); ++i) {
    candidates.variance[i] = kernel.variance(segments[i]);
    if (!weights.empty()) candidates.weight[i] = weights[segments[i]];
  }
  const Pivots pivots = pivoted_cholesky(candidates, most, [&](Index pivot) {
    VectorXd column(segments.size());
    kernel.fill(segments, segments.subspan(pivot, 1), {column.data(), segments.size()});
    return column;
  });
  const std::size_t rank = pivots.rows.size();
  Support support{{}, std::vector<double>(rank * kernel.size())};
  for (const Index row : pivots.rows) support.segments.push_back(segments[row]);
  if (rank == 0) return support;
  parallel_runs(kernel.size(), 256, [&](std::size_t first, std::size_t count) {
    std::vector<SegmentIndex> run(count);
    std::iota(run.begin(), run.end(), first);
    MatrixXd block(rank, count);
    kernel.fill(support.segments, run, {block.data(), rank * count});
    solve_lower(pivots.factor, block);
    std::copy_n(block.data(), block.size(), &support.features[first * rank]);
  });
  return support;
}

}  // namespace

Pivots pivoted_cholesky(const PivotCandidates& candidates, std::size_t count,
                        const std::function<VectorXd(Index)>& covariances) {
  VectorXd remaining = candidates.variance;
  const VectorXd negligible = kRankTolerance * remaining;
  MatrixXd columns(remaining.size(), std::min<std::size_t>(count, remaining.size()));
  Pivots pivots;
  for (Index k = 0; k < columns.cols(); ++k) {
    Index pivot = 0;
    const auto open = remaining.array() > negligible.array();
    if (open.select(remaining.cwiseProduct(candidates.weight), -1).maxCoeff(&pivot) < 0) break;
    columns.col(k) = covariances(pivot);
    columns.col(k).noalias() -= columns.leftCols(k) * columns.row(pivot).head(k).transpose();
    columns.col(k) /= std::sqrt(remaining[pivot] + candidates.noise[pivot]);
    remaining -= columns.col(k).cwiseAbs2();
    remaining[pivot] = 0;
    pivots.rows.push_back(pivot);
  }
  pivots.factor = columns(pivots.rows, Eigen::seqN(0, pivots.rows.size()));
  return pivots;
}

std::vector<SegmentIndex> shuffled_candidates(std::size_t size, std::size_t count, bool all) {
  std::vector<SegmentIndex> candidates = all_segments(size);
  // Segments far from every pick tie, and in a file's order ties would crowd into one district.
  Random random(0, "support");
  for (std::size_t i = size; i > 1; --i) std::swap(candidates[i - 1], candidates[random.below(i)]);
  const std::size_t sample =
      std::max(kFewestCandidates, kCandidatesPerPick * std::min(count, size));
  if (!all && sample < size) candidates.resize(sample);
  return candidates;
}

Support choose_support(const Kernel& kernel, std::size_t count, const SupportSearch& search) {
  return pick(kernel, shuffled_candidates(kernel.size(), count, search.exact), count,
              search.weights);
}

Support given_support(const Kernel& kernel, std::span<const SegmentIndex> segments) {
  return pick(kernel, segments, segments.size(), {});
}

}  // namespace roadsense
