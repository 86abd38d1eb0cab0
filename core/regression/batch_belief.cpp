#include "core/regression/batch_belief.hpp"

#include "core/model/pivoted_cholesky.hpp"

namespace roadsense::fusion {

SupportBelief::SupportBelief(const Prior& prior, const Summary& total)
    : BatchBelief(prior),
      posterior_(unpack(total.precision, std::ssize(total.information)),
                 as_vector(total.information)),
      root_(invert_lower(posterior_.lower())) {}

std::vector<Estimate> BatchBelief::estimates(Segments segments) const {
  const Posterior posterior = at(segments);
  return to_estimates(prior_, segments, posterior.mean, posterior.explained());
}

std::vector<double> BatchBelief::covariance(Segments rows, Segments columns) const {
  return to_list(kernel_block(prior_, rows, columns) - at(rows).explained_with(at(columns)));
}

std::vector<double> SupportBelief::coupling(Segments rows, Segments columns) const {
  return to_list(at(rows).uncertain * at(columns).uncertain.transpose());
}

Posterior SupportBelief::at(Segments segments) const {
  return posterior_.predict(features_of(prior_, segments).transpose());
}

Refit::Refit(const Prior& prior, std::span<const Residual> readings, double time_s)
    : segments(segments_of(readings)), fading(persistences(prior, readings, time_s)) {
  Matrix covariance = readings_covariance(prior, readings);
  fit.fit(covariance, fading.asDiagonal() * features_of(prior, segments).transpose(),
          values_of(readings));
  const Index size = std::ssize(prior.support.segments);
  Matrix sum = Matrix::Zero(size + 1, size + 1);
  fit.add_summary_to(sum);
  summary = {time_s, pack(sum.topLeftCorner(size, size)), to_list(sum.bottomLeftCorner(1, size))};
}

Posterior PicBelief::at(Segments segments) const {
  return block_.fit.predict(
      global_.posterior(), features_of(prior_, segments).transpose(),
      kernel_block(prior_, segments, block_.segments) * block_.fading.asDiagonal());
}

std::vector<Residual> choose_subset(const Prior& prior, const std::vector<Residual>& readings,
                                    double time_s) {
  const std::vector<SegmentIndex> segments = segments_of(readings);
  PivotCandidates candidates(std::ssize(readings));
  for (std::size_t i = 0; i < readings.size(); ++i) {
    candidates.variance[i] = prior.kernel->variance(segments[i]);
    candidates.noise[i] = readings[i].noise_variance;
    candidates.weight[i] = persistence(prior, 2 * (time_s - readings[i].time_s));
  }
  const auto covariances = [&](Index pivot) {
    return Vector(kernel_block(prior, segments, Segments(&segments[pivot], 1))
                      .cwiseProduct(persistences(prior, readings, readings[pivot].time_s)));
  };
  const Pivots pivots = pivoted_cholesky(candidates, prior.support.segments.size(), covariances);
  std::vector<Residual> chosen;
  chosen.reserve(pivots.rows.size());
  for (const Index row : pivots.rows) chosen.push_back(readings[row]);
  return chosen;
}

}  // namespace roadsense::fusion
