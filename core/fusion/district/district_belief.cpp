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

/// The entries explain k(a, segments) times a member's column of its covariance with any a.
struct DistrictBelief::Weights {
  std::vector<SegmentIndex> segments;
  Matrix of_members;
};

DistrictBelief::DistrictBelief(const DistrictSetting& setting, DistrictMaps& maps,
                               std::shared_ptr<const EntryTable> table, KeyedModel learned,
                               double time_s)
    : setting_(setting),
      maps_(maps),
      table_(std::move(table)),
      learned_(std::move(learned)),
      time_s_(time_s),
      chooser_(setting, *table_, *learned_.model),
      known_(setting.districts.size()) {}

DistrictBelief::~DistrictBelief() = default;

const DistrictMap& DistrictBelief::map_of(std::size_t district) const {
  if (const DistrictMap* known = known_[district].load()) return *known;
  const DistrictSupport support = chooser_.choose(district);
  const std::uint64_t key = support.key + mix_bits(learned_.key);
  const DistrictMap* map = maps_.find(key);
  if (map == nullptr) {
    map = maps_.keep(key, solve(*learned_.model, chooser_.residuals(support),
                                setting_.districts.members(district)));
  }
  known_[district] = map;
  return *map;
}

void DistrictBelief::prepare_whole_map() const {
  parallel_for(known_.size(), [&](std::size_t district) { map_of(district); });
}

std::vector<Estimate> DistrictBelief::estimates(Segments segments) const {
  const Districts& districts = setting_.districts;
  std::vector<Estimate> estimates(segments.size());
  double fitted_s = time_s_;
  double rho = 1;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const DistrictMap& map = map_of(districts.district_of(segments[i]));
    if (map.time_s != fitted_s) rho = persistence(prior_, time_s_ - map.time_s);
    fitted_s = map.time_s;
    const Estimate fitted = map.members[districts.place_of(segments[i])];
    const double before = prior_.kernel->variance(segments[i]);
    estimates[i] = {learned_.model->usual(segments[i]) + rho * fitted.mean,
                    std::max(0.0, before - rho * rho * fitted.variance)};
  }
  return estimates;
}

std::shared_ptr<const DistrictBelief::Weights> DistrictBelief::weights_of(
    std::size_t district) const {
  return weights_.get(district, [&] {
    const Segments members = setting_.districts.members(district);
    const std::vector<Residual> residuals = chooser_.residuals(chooser_.choose(district));
    auto weights = std::make_shared<Weights>(Weights{{}, Matrix(0, members.size())});
    if (residuals.empty()) return weights;
    const Fit fit(prior_, residuals, members);
    weights->segments = fit.segments;
    weights->of_members = fit.cross().transpose();
    solve_lower_transposed(fit.lower(), weights->of_members);
    const double fading = persistence(prior_, 2 * (time_s_ - fit.time_s));
    weights->of_members.array().colwise() *= fading * fit.fading.array();
    return weights;
  });
}

std::vector<double> DistrictBelief::covariance(Segments rows, Segments columns) const {
  const Districts& districts = setting_.districts;
  Matrix block = kernel_block(prior_, rows, columns);
  std::map<std::size_t, std::vector<Index>> columns_by_district;
  for (Index j = 0; j < block.cols(); ++j) {
    columns_by_district[districts.district_of(columns[j])].push_back(j);
  }
  for (const auto& group : columns_by_district) {
    const auto weights = weights_of(group.first);
    if (weights->segments.empty()) continue;
    const Matrix cross = kernel_block(prior_, rows, weights->segments);
    std::vector<Index> places;
    places.reserve(group.second.size());
    for (const Index j : group.second) places.push_back(districts.place_of(columns[j]));
    const Matrix chosen = weights->of_members(Eigen::indexing::all, places);
    block(Eigen::indexing::all, group.second) -= Matrix(cross * chosen);
  }
  if (std::ranges::equal(rows, columns)) block = (block + block.transpose()).eval() / 2;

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
