#include "core/planning/placement/site_selection.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <queue>
#include <span>

#include "core/base/parallel.hpp"
#include "core/planning/tuning.hpp"
#include "core/regression/conditioning.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

/// Gains are worked out anew this many at a time, whatever the number of threads.
constexpr std::size_t kBatch = 16;

/// `from` and then the segments fewest links away, in either direction.
std::vector<SegmentIndex> nearest(const Network& network, SegmentIndex from, std::size_t count) {
  std::vector<SegmentIndex> found = nearest_by_links(network, from, count);
  found.resize(std::min(found.size(), std::max<std::size_t>(count, 1)));
  return found;
}

/// The covariance given the detectors so far.
class Posterior {
 public:
  Posterior(const Network& network, const Kernel& kernel, const SiteProblem& problem)
      : network_(network),
        kernel_(kernel),
        problem_(problem),
        all_(all_segments(network.size())),
        fit_(std::ssize(all_)) {
    fit_.reserve(static_cast<Index>(problem.existing.size() + problem.count));
    for (const SegmentIndex s : all_) remaining_ += problem.weights[s] * kernel.variance(s);
  }

  double remaining() const { return std::max(remaining_, 0.0); }

  std::vector<double> variances() const {
    std::vector<double> left(all_.size());
    for (const SegmentIndex s : all_) {
      left[s] = std::max(kernel_.variance(s) - fit_.cross().row(s).squaredNorm(), 0.0);
    }
    return left;
  }

  double gain(SegmentIndex site) const {
    if (all_.size() <= kPlanner.placement.largest_exact) {
      const ArrayXd column = covariance(all_, site);
      return (weights_of(all_) * column.square()).sum() * precision(site, column[site]);
    }
    std::vector<SegmentIndex> targets = nearest(network_, site, kPlanner.placement.near);
    const auto near = static_cast<Index>(targets.size());
    for (std::size_t i = 0; i < kPlanner.placement.far; ++i)
      targets.push_back(i * all_.size() / kPlanner.placement.far);
    const ArrayXd column = covariance(targets, site);
    const ArrayXd squares = column.square();
    const ArrayXd weights = weights_of(targets);
    // A sampled segment stands for many, so one that happens to lie close counts as the rim does.
    const double rim = squares.segment(near / 2, near - near / 2).mean();
    const double far =
        (weights.tail(kPlanner.placement.far) * squares.tail(kPlanner.placement.far).min(rim))
            .mean();
    return ((weights * squares).head(near).sum() + far * (all_.size() - near)) *
           precision(site, column[0]);
  }

  void add(SegmentIndex site) {
    const double variance = kernel_.variance(site);
    const double share = problem_.own_shares[site];
    if (share * variance == 0) return;
    Eigen::VectorXd column = Eigen::VectorXd::Zero(fit_.targets() + 1);
    parallel_runs(all_.size(), 8192, [&](std::size_t first, std::size_t count) {
      kernel_.fill({&all_[first], count}, {&site, 1}, {&column[first], count});
    });
    fit_.append(column(sites_), variance, (1 - share) / share * variance, column);
    sites_.push_back(site);
    remaining_ -= (weights_of(all_) * column.head(fit_.targets()).array().square()).sum();
  }

 private:
  ArrayXd weights_of(std::span<const SegmentIndex> segments) const {
    return ArrayXd::NullaryExpr(segments.size(),
                                [&](Index i) { return problem_.weights[segments[i]]; });
  }

  ArrayXd covariance(std::span<const SegmentIndex> targets, SegmentIndex site) const {
    ArrayXd column(targets.size());
    kernel_.fill(targets, {&site, 1}, {column.data(), targets.size()});
    for (Index i = 0; i < column.size(); ++i) {
      column[i] -= fit_.cross().row(targets[i]).dot(fit_.cross().row(site));
    }
    return column;
  }

  /// Of the one noisy reading that would tell as much as the detector does.
  double precision(SegmentIndex site, double variance) const {
    const double share = problem_.own_shares[site];
    const double spread = share * std::max(variance, 0.0) + (1 - share) * kernel_.variance(site);
    return spread > 0 ? share / spread : 0;
  }

  const Network& network_;
  const Kernel& kernel_;
  const SiteProblem& problem_;
  std::vector<SegmentIndex> all_;
  std::vector<SegmentIndex> sites_;
  /// In single precision and by segment, since it holds sites times segments.
  fusion::Conditioning<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>> fit_;
  double remaining_ = 0;
};

struct Candidate {
  double gain = 0;
  SegmentIndex site = 0;
  /// How many sites had been chosen when `gain` was worked out.
  std::size_t round = 0;

  bool operator<(const Candidate& other) const {
    return gain != other.gain ? gain < other.gain : site > other.site;
  }
};

void weigh(std::vector<Candidate>& candidates, const Posterior& posterior, std::size_t round) {
  parallel_for(candidates.size(), [&](std::size_t i) {
    candidates[i] = {posterior.gain(candidates[i].site), candidates[i].site, round};
  });
}

/// Lists up to `most` of `ranked`, each of which keeps its `rivals` nearest segments off the list.
void list_apart(std::span<const Candidate> ranked, const Network& network, std::size_t rivals,
                std::size_t most, std::vector<bool>& listed) {
  std::vector<bool> outdone(network.size());
  for (const Candidate& candidate : ranked) {
    if (outdone[candidate.site]) continue;
    listed[candidate.site] = true;
    if (--most == 0) return;
    for (const SegmentIndex s : nearest(network, candidate.site, rivals)) outdone[s] = true;
  }
}

/// Of many candidates, the best stay in the race, but none among a better one's very nearest; and
/// so does the best of each neighbourhood, which leads once the first sites have used up the top.
std::vector<Candidate> shortlist(std::vector<Candidate> candidates, const Network& network,
                                 std::size_t count) {
  const std::size_t length =
      std::max(kPlanner.placement.least_shortlist, kPlanner.placement.shortlist_per_site * count);
  if (candidates.size() <= length) return candidates;
  std::sort(candidates.rbegin(), candidates.rend());
  std::vector<bool> listed(network.size());
  list_apart(candidates, network, kPlanner.placement.rivals, length / 2, listed);
  list_apart(candidates, network, 5 * network.size() / length, length / 2, listed);
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](const Candidate& candidate) { return listed[candidate.site]; });
  candidates.resize(length);
  return candidates;
}

}  // namespace

SiteChoice choose_sites(const Network& network, const Kernel& kernel, const SiteProblem& problem) {
  Posterior posterior(network, kernel, problem);
  for (const SegmentIndex site : problem.existing) posterior.add(site);
  std::vector<Candidate> candidates;
  candidates.reserve(problem.candidates.size());
  for (const SegmentIndex site : problem.candidates) candidates.push_back({0, site});
  weigh(candidates, posterior, 0);
  std::priority_queue<Candidate> race({}, shortlist(std::move(candidates), network, problem.count));

  SiteChoice choice{{}, {posterior.remaining()}};
  while (choice.sites.size() < problem.count) {
    std::vector<Candidate> stale;
    while (stale.size() < kBatch && !race.empty() && race.top().round < choice.sites.size()) {
      stale.push_back(race.top());
      race.pop();
    }
    weigh(stale, posterior, choice.sites.size());
    for (const Candidate& candidate : stale) race.push(candidate);
    if (!stale.empty()) continue;
    choice.sites.push_back(race.top().site);
    race.pop();
    posterior.add(choice.sites.back());
    choice.remaining.push_back(posterior.remaining());
  }
  choice.variances = posterior.variances();
  return choice;
}

double share_removed(double variance, double noise_variance, double persistence, double readings) {
  constexpr double kLargestShare = 0.999;
  if (variance <= 0 || noise_variance <= 0) return kLargestShare;
  // The variance just before a reading, where a Kalman filter comes to rest.
  const double renewed = 1 - persistence * persistence;
  const double half = renewed * (variance - noise_variance) / 2;
  const double before = half + std::sqrt(half * half + renewed * variance * noise_variance);
  const double at_rest = before * noise_variance / (before + noise_variance);
  const double if_frozen = 1 / (1 / variance + readings / noise_variance);
  return std::min(1 - std::max(at_rest, if_frozen) / variance, kLargestShare);
}

}  // namespace roadsense
