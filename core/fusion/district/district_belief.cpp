#include "core/fusion/district/district_belief.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/regression/conditioning.hpp"

namespace roadsense::fusion {
namespace {

/// The GP on one support set, for the members at the time of its newest residual.
struct Fit : Conditioning<> {
  Fit(const Prior& prior, std::span<const Residual> oldest_first, Segments members)
      : time_s(oldest_first.back().time_s),
        segments(segments_of(oldest_first)),
        fading(persistences(prior, oldest_first, time_s)) {
    // In time order, the persistence between two readings is the ratio of theirs.
    const Vector inverses = fading.cwiseInverse();
    Matrix covariance = kernel_block(prior, segments, segments);
    for (Index j = 0, size = fading.size(); j < size; ++j) {
      covariance.col(j).tail(size - j).array() *= fading[j] * inverses.tail(size - j).array();
      covariance(j, j) += oldest_first[j].noise_variance;
    }
    fit(covariance, kernel_block(prior, members, segments) * fading.asDiagonal(),
        values_of(oldest_first));
  }

  double time_s;
  std::vector<SegmentIndex> segments;
  Vector fading;
};

/// Adds the uncertainty that surprising readings bring to the members that have not been read
/// since.
void widen(DistrictMap& map, const LearnedModel& model, const Fit& fit,
           std::span<const Residual> residuals, Segments members) {
  std::vector<double> added(members.size());
  for (Index j = 0; j < std::ssize(residuals); ++j) {
    const double innovation = fit.whitened()(fit.targets(), j);
    for (const Widening& wider : model.surprise(residuals[j], innovation, fit.lower()(j, j))) {
      const auto member = std::ranges::find(members, wider.segment);
      if (member == members.end() ||
          std::ranges::count(residuals.subspan(j), wider.segment, &Residual::segment) > 0) {
        continue;
      }
      double& most = added[member - members.begin()];
      most = std::max(most, fit.fading[j] * fit.fading[j] * wider.variance);
    }
  }
  for (std::size_t i = 0; i < members.size(); ++i) map.members[i].variance -= added[i];
}

DistrictMap solve(const LearnedModel& model, std::span<const Residual> residuals,
                  Segments members) {
  DistrictMap map{0, std::vector<Estimate>(members.size())};
  if (residuals.empty()) return map;
  const Fit fit(model.prior(), residuals, members);
  const Vector means = fit.means();
  const Vector explained = fit.cross().rowwise().squaredNorm();
  map.time_s = fit.time_s;
  for (Index i = 0; i < means.size(); ++i) map.members[i] = {means[i], explained[i]};
  widen(map, model, fit, residuals, members);
  return map;
}

/// Between two lists of residuals. One that is in both has its noise in both.
Matrix covariance_between(const Prior& prior, std::span<const Residual> rows,
                          std::span<const Residual> columns) {
  Matrix block = kernel_block(prior, segments_of(rows), segments_of(columns));
  for (Index j = 0; j < block.cols(); ++j) {
    const Residual& column = columns[j];
    block.col(j).array() *= persistences(prior, rows, column.time_s).array();
    for (Index i = 0; i < block.rows(); ++i) {
      const bool is_same = rows[i].segment == column.segment && rows[i].time_s == column.time_s &&
                           rows[i].value == column.value &&
                           rows[i].noise_variance == column.noise_variance;
      if (is_same) block(i, j) += column.noise_variance;
    }
  }
  return block;
}

}  // namespace

const DistrictMap* DistrictMaps::find(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  if (auto earlier = previous_.extract(key)) current_.insert(std::move(earlier));
  const auto found = current_.find(key);
  return found == current_.end() ? nullptr : &found->second;
}

const DistrictMap* DistrictMaps::keep(std::uint64_t key, DistrictMap map) {
  const std::scoped_lock lock(mutex_);
  const auto [kept, is_new] = current_.try_emplace(key);
  if (is_new) kept->second = std::move(map);
  return &kept->second;
}

void DistrictMaps::next_step() { previous_ = std::exchange(current_, {}); }

/// A member's mean is its column times the residuals' values.
struct DistrictBelief::Weights {
  std::vector<Residual> residuals;
  Matrix of_members;
};

/// Those of a list of segments that lie in one district.
struct DistrictBelief::Group {
  std::vector<Index> places;
  std::shared_ptr<const Weights> district;
  Matrix weights;
};

DistrictBelief::DistrictBelief(const Districts& districts, DistrictMaps& maps,
                               std::shared_ptr<const HeldData> held, KeyedModel learned,
                               double time_s)
    : districts_(districts),
      maps_(maps),
      held_(std::move(held)),
      learned_(std::move(learned)),
      time_s_(time_s),
      chooser_(districts, *held_, *learned_.model) {}

DistrictBelief::~DistrictBelief() = default;

const DistrictMap& DistrictBelief::map_of(std::size_t district) const {
  std::unique_lock lock(mutex_);
  if (const auto known = known_.find(district); known != known_.end()) return *known->second;
  lock.unlock();
  const DistrictSupport support = chooser_.choose(district);
  const std::uint64_t key = mix_bits(~district) +
                            held_->key_of(support.segments, support.oldest_s) +
                            mix_bits(learned_.key);
  const DistrictMap* map = maps_.find(key);
  if (map == nullptr) {
    map = maps_.keep(
        key, solve(*learned_.model, chooser_.residuals(support), districts_.members(district)));
  }
  lock.lock();
  return *(known_[district] = map);
}

void DistrictBelief::prepare_whole_map() const {
  parallel_for(districts_.size(), [&](std::size_t district) { map_of(district); });
}

std::vector<Estimate> DistrictBelief::estimates(Segments segments) const {
  std::vector<Estimate> estimates(segments.size());
  const DistrictMap* map = nullptr;
  std::size_t district = 0;
  double rho = 1;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const SegmentIndex s = segments[i];
    if (map == nullptr || districts_.district_of(s) != district) {
      map = &map_of(district = districts_.district_of(s));
      rho = persistence(prior_, time_s_ - map->time_s);
    }
    const Estimate fitted = map->members[districts_.place_of(s)];
    estimates[i] = {learned_.model->usual(s) + rho * fitted.mean,
                    std::max(0.0, prior_.kernel->variance(s) - rho * rho * fitted.variance)};
  }
  return estimates;
}

std::shared_ptr<const DistrictBelief::Weights> DistrictBelief::weights_of(
    std::size_t district) const {
  return weights_.get(district, [&] {
    const Segments members = districts_.members(district);
    auto weights = std::make_shared<Weights>(
        Weights{chooser_.residuals(chooser_.choose(district)), Matrix(0, members.size())});
    if (weights->residuals.empty()) return weights;
    const Fit fit(prior_, weights->residuals, members);
    weights->of_members = persistence(prior_, time_s_ - fit.time_s) * fit.cross().transpose();
    solve_lower_transposed(fit.lower(), weights->of_members);
    return weights;
  });
}

std::vector<DistrictBelief::Group> DistrictBelief::groups_of(Segments segments) const {
  std::map<std::size_t, std::vector<Index>> by_district;
  for (Index i = 0; i < std::ssize(segments); ++i)
    by_district[districts_.district_of(segments[i])].push_back(i);
  std::vector<Group> groups;
  for (auto& [district, places] : by_district) {
    std::shared_ptr<const Weights> weights = weights_of(district);
    if (weights->residuals.empty()) continue;
    Matrix chosen(weights->residuals.size(), places.size());
    for (Index j = 0; j < chosen.cols(); ++j)
      chosen.col(j) =
          weights->of_members.col(static_cast<Index>(districts_.place_of(segments[places[j]])));
    groups.push_back({std::move(places), std::move(weights), std::move(chosen)});
  }
  return groups;
}

std::vector<double> DistrictBelief::covariance(Segments rows, Segments columns) const {
  const bool is_square = std::ranges::equal(rows, columns);
  const std::vector<Group> groups = groups_of(columns);
  Matrix block = kernel_block(prior_, rows, columns);
  for (const Group& group : groups) {
    const std::vector<Residual>& residuals = group.district->residuals;
    const Matrix faded = persistences(prior_, residuals, time_s_).asDiagonal() * group.weights;
    const Matrix explained = kernel_block(prior_, rows, segments_of(residuals)) * faded;
    block(Eigen::indexing::all, group.places) -= explained;
    if (!is_square) continue;
    block(group.places, Eigen::indexing::all) -= explained.transpose();
    for (const Group& other : groups) {
      // Within a district, the estimates' covariance is what they explain.
      block(other.places, group.places) +=
          &other == &group
              ? Matrix(explained(group.places, Eigen::indexing::all))
              : Matrix(other.weights.transpose() *
                       Matrix(covariance_between(prior_, other.district->residuals, residuals) *
                              group.weights));
    }
  }
  if (is_square) block = (block + block.transpose()).eval() / 2;

  // Entries outside a column's support set may have made a row surer than that set shows.
  const std::vector<Estimate> of_rows = estimates(rows);
  const std::vector<Estimate> of_columns = estimates(columns);
  Vector row_sds(block.rows());
  for (Index i = 0; i < block.rows(); ++i) row_sds[i] = std::sqrt(of_rows[i].variance);
  for (Index j = 0; j < block.cols(); ++j) {
    const double sd = std::sqrt(of_columns[j].variance);
    for (Index i = 0; i < block.rows(); ++i) {
      const double most = row_sds[i] * sd;
      block(i, j) =
          rows[i] == columns[j] ? of_rows[i].variance : std::clamp(block(i, j), -most, most);
    }
  }
  return to_list(block);
}

}  // namespace roadsense::fusion
