#include "core/regression/kalman_filter.hpp"

#include "core/road/segment_numbers.hpp"

namespace roadsense::fusion {

KalmanFilter::KalmanFilter(const Prior& prior, std::vector<SegmentIndex> segments, double time_s)
    : prior_(prior),
      segments_(std::move(segments)),
      time_s_(time_s),
      mean_(Vector::Zero(std::ssize(segments_))),
      explained_(Matrix::Zero(mean_.size(), mean_.size())) {}

void KalmanFilter::predict(double time_s) {
  const double rho = persistence(prior_, time_s - std::exchange(time_s_, time_s));
  if (rho == 1) return;
  mean_ *= rho;
  explained_.triangularView<Eigen::Lower>() *= rho * rho;
}

Conditioning<> KalmanFilter::correct(std::span<const Residual> readings, Segments places) {
  const double end_s = readings.back().time_s;
  const Vector since = persistences(prior_, readings, time_s_);
  const Matrix known = explained(all_segments(segments_.size()), places) * since.asDiagonal();
  Matrix covariance = readings_covariance(prior_, readings) -
                      since.asDiagonal() * known(places, Eigen::indexing::all);
  Conditioning<> fit;
  fit.fit(covariance,
          kernel_block(prior_, segments_, segments_of(readings)) *
                  persistences(prior_, readings, end_s).asDiagonal() -
              persistence(prior_, end_s - time_s_) * known,
          values_of(readings) - since.cwiseProduct(mean_(places)));
  predict(end_s);
  mean_ += fit.means();
  rank_update(explained_, fit.cross(), 1);
  return fit;
}

Matrix KalmanFilter::explained(Segments row_places, Segments column_places) const {
  return Matrix::NullaryExpr(row_places.size(), column_places.size(), [&](Index i, Index j) {
    const auto [column, row] = std::minmax(row_places[i], column_places[j]);
    return explained_(row, column);
  });
}

}  // namespace roadsense::fusion
