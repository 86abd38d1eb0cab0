#include "core/gp/regression/space.hpp"

#include "core/gp/support.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// Correlations are held above e^-60, since arithmetic on numbers near underflow is very slow.
constexpr double kFarthestSquared = 120;

void correlate(const PointRows& points, const PointRows& others, Index other,
               Eigen::Ref<Eigen::VectorXd> out) {
  out = (points.col(0).array() - others(other, 0)).square();
  for (Index d = 1; d < points.cols(); ++d) {
    out.array() += (points.col(d).array() - others(other, d)).square();
  }
  out = (-0.5 * out.array().min(kFarthestSquared)).exp();
}

/// Lets the support search of road networks pick among points.
class PointKernel final : public Kernel {
 public:
  PointKernel(MatrixXd points, double noise_variance)
      : points_(std::move(points)), noise_variance_(noise_variance) {}

  std::size_t size() const override { return points_.rows(); }
  double variance(SegmentIndex /*s*/) const override { return 1 + noise_variance_; }
  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    const MatrixXd block = correlation(points_(rows, Eigen::all), points_(columns, Eigen::all));
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        out[i + j * rows.size()] = block(i, j) + (rows[i] == columns[j] ? noise_variance_ : 0);
      }
    }
  }

 private:
  MatrixXd points_;
  double noise_variance_;
};

}  // namespace

MatrixXd scaled(const Points& points, const std::vector<double>& length_scales) {
  MatrixXd rows = Eigen::Map<const MatrixXd>(points.values.data(), points.dimensions, points.size())
                      .transpose();
  for (Index d = 0; d < rows.cols(); ++d) rows.col(d) /= length_scales[d % length_scales.size()];
  return rows;
}

Points subset(const Points& points, const std::vector<Index>& rows) {
  Points chosen{points.dimensions, {}};
  for (const Index row : rows) {
    const auto first = points.values.begin() + row * points.dimensions;
    chosen.values.insert(chosen.values.end(), first, first + points.dimensions);
  }
  return chosen;
}

MatrixXd correlation(const PointRows& a, const PointRows& b) {
  MatrixXd result(a.rows(), b.rows());
  for (Index j = 0; j < b.rows(); ++j) correlate(a, b, j, result.col(j));
  return result;
}

MatrixXd lower_correlation(const PointRows& a) {
  MatrixXd result(a.rows(), a.rows());
  for (Index j = 0; j < a.rows(); ++j) {
    correlate(a.bottomRows(a.rows() - j), a, j, result.col(j).tail(a.rows() - j));
  }
  return result;
}

std::vector<Index> pick_rows(const PointRows& points, std::size_t count, double noise_variance) {
  const auto picks = choose_support(PointKernel(points, noise_variance), count).segments;
  return {picks.begin(), picks.end()};
}

SupportPoints::SupportPoints(MatrixXd points)
    : points_(std::move(points)), factor_(lower_correlation(points_)) {}

MatrixXd SupportPoints::features(const PointRows& points) const {
  MatrixXd result = correlation(points, points_);
  factor_.whiten(result);
  return result;
}

}  // namespace roadsense
