#include "core/regression/problem.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <roadsense/error.hpp>

#include "core/algebra/dense.hpp"
#include "core/model/pivoted_cholesky.hpp"
#include "core/road/bisection.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {
namespace {

using enum RegressionMethod;

/// In the order of RegressionMethod.
constexpr std::array<std::string_view, 8> kMethodNames{"full",  "sod",        "pitc",  "pic",
                                                       "d2fas", "d2fas-plus", "local", "regional"};
constexpr std::size_t kUsualBlockRows = 400;
/// Beyond these, squares and their sums would leave the range of a double.
constexpr double kLargest = 1e50;
constexpr double kSmallest = 1e-50;

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError(rule);
}

void check_numbers(const std::vector<double>& values, const std::string& name) {
  require(
      std::all_of(values.begin(), values.end(), [](double v) { return std::abs(v) < kLargest; }),
      "the " + name + " must be numbers between -1e50 and 1e50");
}

void check_scale(double value, const std::string& name) {
  require(value > 0, name + " must be above 0");
  require(value > kSmallest && value < kLargest, name + " must lie between 1e-50 and 1e50");
}

}  // namespace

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
  constexpr double kLargestPower = 60;
  out.resize(a.rows(), b.rows());
  for (Index j = 0; j < b.rows(); ++j) {
    const Index count = lower_only ? a.rows() - j : a.rows();
    auto column = out.col(j).tail(count).array();
    column = 0.5 * (a.col(0).tail(count).array() - b(j, 0)).square();
    for (Index d = 1; d < a.cols(); ++d)
      column += 0.5 * (a.col(d).tail(count).array() - b(j, d)).square();
    decay({column.data(), static_cast<std::size_t>(count)}, kLargestPower);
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

RegressionMethod regression_method(std::string_view name) {
  std::string known;
  for (std::size_t i = 0; i < kMethodNames.size(); ++i) {
    if (kMethodNames.at(i) == name) return static_cast<RegressionMethod>(i);
    known.append(i == 0 ? "" : ", ").append(kMethodNames.at(i));
  }
  throw InputError("unknown method '" + std::string(name) + "': use one of " + known);
}

void check_points(const Points& points, std::size_t dimensions, const std::string& name) {
  require(points.dimensions == dimensions,
          "the " + name + " have " + std::to_string(points.dimensions) +
              " dimensions, and the inputs " + std::to_string(dimensions));
  require(points.values.size() == points.size() * dimensions,
          "the " + name + " end in the middle of a point");
  check_numbers(points.values, name);
}

void check_problem(const TrainingData& data, const Hyperparameters& kernel,
                   const RegressionOptions& options) {
  const std::size_t dimensions = data.inputs.dimensions;
  const std::size_t rows = data.inputs.size();
  require(rows > 0, "there are no inputs");
  check_points(data.inputs, dimensions, "inputs");
  require(data.targets.size() == rows, "there must be one target for each input");
  check_numbers(data.targets, "targets");
  check_scale(kernel.signal_sd, "signal_sd");
  require(kernel.noise_sd >= 0 && kernel.noise_sd < kLargest, "noise_sd must be from 0 to 1e50");
  require(
      kernel.length_scales.size() == 1 || kernel.length_scales.size() == dimensions,
      "give one length scale, or one for each of the " + std::to_string(dimensions) + " inputs");
  for (const double length : kernel.length_scales) check_scale(length, "a length scale");
  require(options.blocks.value_or(1) >= 1 && options.blocks.value_or(1) <= rows,
          "blocks must be from 1 to the number of rows, " + std::to_string(rows));
  require(options.support_count >= 1, "the support needs at least one point");
  if (!options.support.values.empty()) check_points(options.support, dimensions, "support points");
}

bool has_support(RegressionMethod method) {
  return method != full && method != sod && method != local;
}

std::vector<RowRun> split_rows(std::size_t rows, const RegressionOptions& options) {
  const std::size_t count = options.method == full || options.method == sod
                                ? 1
                                : options.blocks.value_or((rows - 1) / kUsualBlockRows + 1);
  std::vector<RowRun> runs;
  Eigen::Index first = 0;
  for (std::size_t k = 0; k < count; ++k) {
    runs.push_back({first, static_cast<Eigen::Index>(rows / count + (k < rows % count ? 1 : 0))});
    first += runs.back().count;
  }
  return runs;
}

TrainingData in_block_order(const TrainingData& data, const std::vector<double>& length_scales,
                            const RegressionOptions& options) {
  if (options.method != regional) return data;
  const Eigen::MatrixXd points = scaled(data.inputs, length_scales);
  std::vector<std::uint32_t> order = all_segments(data.targets.size());
  bisect(
      order, split_rows(order.size(), options).size(),
      {data.inputs.dimensions, [&](auto row, auto axis) { return points(row, axis); }},
      [](Share all) {
        const std::size_t parts = all.parts / 2;
        return Share{all.items / all.parts * parts + std::min(parts, all.items % all.parts), parts};
      });
  TrainingData sorted{subset(data.inputs, {order.begin(), order.end()}), {}};
  for (const Eigen::Index row : order) sorted.targets.push_back(data.targets[row]);
  return sorted;
}

Points support_for(const TrainingData& data, const std::vector<double>& length_scales,
                   const RegressionOptions& options) {
  if (!has_support(options.method)) return {data.inputs.dimensions, {}};
  const bool given = options.support.size() > 0;
  const Points& candidates = given ? options.support : data.inputs;
  return subset(candidates, pick_rows(scaled(candidates, length_scales),
                                      given ? candidates.size() : options.support_count, 0));
}

double prior_mean(const TrainingData& data) {
  return std::reduce(data.targets.begin(), data.targets.end()) / data.targets.size();
}

Eigen::VectorXd residuals(const TrainingData& data) {
  return Eigen::Map<const Eigen::ArrayXd>(data.targets.data(), data.targets.size()) -
         prior_mean(data);
}

}  // namespace roadsense
