#include "core/model/speed_distribution.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kLeastSdKmh = 1e-9;

// The standard shapes, for t >= 0. Student's are in u = t / sqrt(4 + t^2) and c^2 = 1 - u^2.

double log_density_of(Tails tails, double t) {
  if (tails == Tails::normal) return -(std::log(2 * pi) + t * t) / 2;
  return std::log(0.375) - 2.5 * std::log1p(t * t / 4);
}

/// G(t), the probability beyond t.
double tail_of(Tails tails, double t) {
  if (tails == Tails::normal) return std::erfc(t / sqrt2) / 2;
  const double u = t / std::sqrt(4 + t * t);
  return (1 - u) * (1 - u) * (2 + u) / 4;
}

double inverse_tail_of(Tails tails, double tail) {
  tail = std::clamp(tail, 1e-15, 0.5);
  if (tails == Tails::normal) return sqrt2 * boost::math::erfc_inv(2 * tail);
  const double u = 2 * std::sin(std::asin(1 - 2 * tail) / 3);
  return 2 * u / std::sqrt(1 - u * u);
}

/// The integrals of G and of its square, from t on.
struct TailIntegrals {
  double plain = 0;
  double squared = 0;
};

TailIntegrals integrals_of(Tails tails, double t) {
  const double tail = tail_of(tails, t);
  if (tails == Tails::normal) {
    const double density = std::exp(log_density_of(tails, t));
    return {density - t * tail,
            (2 * density - t * tail) * tail - tail_of(tails, sqrt2 * t) / std::sqrt(pi)};
  }
  const double c = 2 / std::sqrt(4 + t * t);
  const double u = t * c / 2;
  return {c * c * c / 2 - t * tail,
          (c * (17 * u - 2 * u * u * u - 32 + 64 / (1 + u)) - 15 * std::acos(u)) / 64};
}

/// Values of t, each with the probability that it stands for.
using PacePoints = std::array<std::pair<double, double>, 16>;

/// Their tails are squares, which crowds them far out, where the pace is large.
PacePoints pace_points(Tails tails) {
  PacePoints points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double root = (static_cast<double>(i) + 0.5) / points.size();
    points[i] = {inverse_tail_of(tails, root * root / 2), root / points.size()};
  }
  return points;
}

}  // namespace

SpeedDistribution::SpeedDistribution(double mean_kmh, double sd_kmh, double free_flow_kmh,
                                     Tails tails)
    : tails_(tails), mode_kmh_(mean_kmh), top_kmh_(std::numeric_limits<double>::infinity()) {
  const double sd = std::max(sd_kmh, kLeastSdKmh);
  slower_.scale = faster_.scale = sd;
  if (tails == Tails::normal) return;
  const double ratio = std::pow((mean_kmh + sd) / (std::max(free_flow_kmh - mean_kmh, 0.0) + sd),
                                kModel.bands.skew_power);
  const double a = ratio / (1 + ratio);
  const double b = 1 - a;
  // Student's t has E|t| = 1 and E t^2 = 2, from which the mean and the variance follow.
  const double width = sd / std::sqrt(2 * (a * a * a + b * b * b) - (a - b) * (a - b));
  mode_kmh_ += (a - b) * width;
  top_kmh_ = kModel.bands.top_share * std::max(free_flow_kmh, mean_kmh);
  slower_ = {2 * a, a * width};
  faster_ = {2 * b, b * width};
}

double SpeedDistribution::quantile(double probability) const {
  const double offset =
      probability < slower_.weight / 2
          ? -slower_.scale * inverse_tail_of(tails_, probability / slower_.weight)
          : faster_.scale * inverse_tail_of(tails_, (1 - probability) / faster_.weight);
  return std::clamp(mode_kmh_ + offset, 0.0, top_kmh_);
}

double SpeedDistribution::unbounded_cdf(double speed_kmh) const {
  const double offset = speed_kmh - mode_kmh_;
  return offset < 0 ? slower_.weight * tail_of(tails_, -offset / slower_.scale)
                    : 1 - faster_.weight * tail_of(tails_, offset / faster_.scale);
}

double SpeedDistribution::probability_below(double speed_kmh) const {
  if (speed_kmh <= 0) return 0;
  return speed_kmh > top_kmh_ ? 1 : unbounded_cdf(speed_kmh);
}

double SpeedDistribution::band_level(double speed_kmh) const {
  return speed_kmh > top_kmh_ ? 1 : std::abs(2 * unbounded_cdf(speed_kmh) - 1);
}

double SpeedDistribution::log_density(double speed_kmh) const {
  const Piece& piece = speed_kmh < mode_kmh_ ? slower_ : faster_;
  return std::log(piece.weight / piece.scale) +
         log_density_of(tails_, std::abs(speed_kmh - mode_kmh_) / piece.scale);
}

/// Of the distribution function, up to `offset` from the mode.
double SpeedDistribution::squared_cdf_integral(double offset, const Piece& before,
                                               const Piece& after) const {
  if (std::isinf(offset)) return 0;
  const double factor = before.scale * before.weight * before.weight;
  if (offset <= 0) return factor * integrals_of(tails_, -offset / before.scale).squared;
  static const TailIntegrals kOfHeavy = integrals_of(Tails::heavy, 0);
  static const TailIntegrals kOfNormal = integrals_of(Tails::normal, 0);
  const TailIntegrals& half = tails_ == Tails::heavy ? kOfHeavy : kOfNormal;
  const TailIntegrals rest = integrals_of(tails_, offset / after.scale);
  return factor * half.squared + offset +
         after.scale * after.weight *
             (after.weight * (half.squared - rest.squared) - 2 * (half.plain - rest.plain));
}

double SpeedDistribution::crps(double speed_kmh) const {
  const double within_kmh = std::clamp(speed_kmh, 0.0, top_kmh_);
  const auto below = [&](double kmh) {
    return squared_cdf_integral(kmh - mode_kmh_, slower_, faster_);
  };
  const auto above = [&](double kmh) {
    return squared_cdf_integral(mode_kmh_ - kmh, faster_, slower_);
  };
  return below(within_kmh) - below(0) + above(within_kmh) - above(top_kmh_) +
         std::abs(speed_kmh - within_kmh);
}

double SpeedDistribution::mean_pace(double slowest_kmh) const {
  static const PacePoints kOfHeavy = pace_points(Tails::heavy);
  static const PacePoints kOfNormal = pace_points(Tails::normal);
  const auto bounded = [&](double kmh) { return std::max(std::min(kmh, top_kmh_), slowest_kmh); };
  double pace = 0;
  for (const auto& [t, probability] : tails_ == Tails::heavy ? kOfHeavy : kOfNormal) {
    pace += probability * (slower_.weight / bounded(mode_kmh_ - slower_.scale * t) +
                           faster_.weight / bounded(mode_kmh_ + faster_.scale * t));
  }
  return pace;
}

}  // namespace roadsense
