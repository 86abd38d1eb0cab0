#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>

#include "core/algebra/dense.hpp"
#include "core/base/step_time.hpp"
#include "core/model/history/history.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

/// Up to this many segments keep their correlations whole; more keep `kFactors` factors.
constexpr std::size_t kFewSegments = 256;
constexpr std::size_t kMostExactSegments = 2000;
constexpr Index kFactors = 64;
constexpr std::size_t kMostRows = 2048;
constexpr std::size_t kMostValues = std::size_t{1} << 24;

/// Centres each column and gives it length 1. Gaps become 0, and so does a constant column.
void standardise(Eigen::Ref<Matrix> series) {
  for (Index j = 0; j < series.cols(); ++j) {
    auto column = series.col(j).array();
    const double known = (!column.isNaN()).count();
    const double mean = column.isNaN().select(0, column).sum() / std::max(known, 1.0);
    column = column.isNaN().select(0, column - mean);
    const double length = column.matrix().norm();
    column *= length > 1e-3 ? 1 / length : 0;
  }
}

/// A column a segment, whose dot products are correlations.
Matrix series_of(const CrossValidationResiduals& past, std::span<const std::size_t> columns,
                 std::span<const std::size_t> rows) {
  const std::size_t count =
      std::min({rows.size(), kMostRows, std::max<std::size_t>(kMostValues / columns.size(), 128)});
  Matrix series(2 * count, columns.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = rows[i * rows.size() / count] * past.speeds.segments.size();
    for (std::size_t j = 0; j < columns.size(); ++j) {
      series(i, j) = past.residuals[first + columns[j]];
      series(count + i, j) = past.speeds.speeds_kmh[first + columns[j]];
    }
  }
  standardise(series.topRows(count));
  standardise(series.bottomRows(count));
  series.topRows(count) *= std::sqrt(1 - kModel.kernel.daily_pattern_share);
  series.bottomRows(count) *= std::sqrt(kModel.kernel.daily_pattern_share);
  return series;
}

/// The Cholesky factor of the columns' dot products, with a ridge, since they may be dependent.
Matrix factor_gram(const Matrix& columns) {
  Matrix products = gram(columns);
  products.diagonal().array() += 1e-12 * (1 + products.trace());
  return cholesky(std::move(products));
}

/// The series in a basis of their leading directions, found by subspace iteration.
Matrix leading_factors(const Matrix& series) {
  Random random(0, "history factors");
  Matrix basis(series.rows(), std::min(kFactors, series.rows()));
  for (double& value : basis.reshaped()) value = random.normal();
  Matrix factors = inner_product(basis, series);
  for (int pass = 0; pass < 2; ++pass) {
    basis = outer_product(series, factors);
    whiten_rows(factor_gram(basis), basis);
    factors = inner_product(basis, series);
  }
  return factors;
}

CoMovement co_movement_of(const CrossValidationResiduals& past,
                          std::span<const std::size_t> columns, std::span<const std::size_t> rows,
                          bool whole) {
  const Matrix series = series_of(past, columns, rows);
  Matrix factors = whole ? Matrix(factor_gram(series).transpose()) : leading_factors(series);
  // Rounded to single precision, no segment's factors may be longer than 1.
  factors *= 1 - 1e-5;
  Vector recorded_s = Vector::Zero(columns.size());
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (!std::isnan(past.speeds.at(row, columns[j]))) recorded_s[j] += past.interval_s;
    }
  }
  const Vector trust = (recorded_s.array() / (recorded_s.array() + kModel.kernel.half_trust_s))
                           .min(kModel.kernel.most_trust);
  return {static_cast<std::size_t>(factors.rows()),
          {factors.data(), factors.data() + factors.size()},
          {trust.begin(), trust.end()}};
}

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

CoMovement find_co_movement(const CrossValidationResiduals& held_out, bool exact) {
  const std::size_t count = held_out.speeds.segments.size();
  return co_movement_of(held_out, first_numbers(count), first_numbers(held_out.periods.back()),
                        count <= (exact ? kMostExactSegments : kFewSegments));
}

CoMovement find_co_movement(const CrossValidationResiduals& held_out,
                            std::span<const std::size_t> columns, std::size_t period_left_out) {
  std::vector<std::size_t> rows = first_numbers(held_out.periods.back());
  rows.erase(rows.begin() + held_out.periods[period_left_out],
             rows.begin() + held_out.periods[period_left_out + 1]);
  return co_movement_of(held_out, columns, rows, true);
}

}  // namespace roadsense
