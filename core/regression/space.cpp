#include "core/regression/space.hpp"

#include "core/model/pivoted_cholesky.hpp"

namespace roadsense {

using Eigen::Index;
using Eigen::MatrixXd;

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

void set_correlation(MatrixXd& out, const PointRows& a, const PointRows& b, bool lower_only) {
  // Correlations are held above e^-60, since arithmetic on numbers near underflow is very slow.
  constexpr double kFarthestSquared = 120;
  out.resize(a.rows(), b.rows());
  for (Index j = 0; j < b.rows(); ++j) {
    const Index count = lower_only ? a.rows() - j : a.rows();
    auto column = out.col(j).tail(count).array();
    column = (a.col(0).tail(count).array() - b(j, 0)).square();
    for (Index d = 1; d < a.cols(); ++d)
      column += (a.col(d).tail(count).array() - b(j, d)).square();
    column = (-0.5 * column.min(kFarthestSquared)).exp();
  }
}

MatrixXd correlation(const PointRows& a, const PointRows& b) {
  MatrixXd result;
  set_correlation(result, a, b);
  return result;
}

std::vector<Index> pick_rows(const PointRows& points, std::size_t count, double noise_variance) {
  const std::vector<SegmentIndex> order = shuffled_candidates(points.rows(), count, false);
  const MatrixXd shuffled = points(order, Eigen::indexing::all);
  PivotCandidates candidates(shuffled.rows());
  candidates.noise.fill(noise_variance);
  std::vector<Index> rows = pivoted_cholesky(candidates, count, [&](Index pivot) {
                              return correlation(shuffled, shuffled.middleRows(pivot, 1));
                            }).rows;
  for (Index& row : rows) row = order[row];
  return rows;
}

}  // namespace roadsense
