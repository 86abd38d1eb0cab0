#pragma once

#include <Eigen/Core>
#include <roadsense/regression.hpp>
#include <string>
#include <vector>

#include "core/model/learning/marginal.hpp"

namespace roadsense {

// What prediction and learning both need of their points and arguments.

/// Points as the rows of a matrix, in units of their length scales. There the kernel has variance 1
/// and no parameters.
using PointRows = Eigen::Ref<const Eigen::MatrixXd>;

Eigen::MatrixXd scaled(const Points& points, const std::vector<double>& length_scales);
Points subset(const Points& points, const std::vector<Eigen::Index>& rows);

/// A row for each point of `a`, and a column for each of `b`.
Eigen::MatrixXd correlation(const PointRows& a, const PointRows& b);
/// The same in memory that is reused. With `lower_only`, nothing above the diagonal is set.
void set_correlation(Eigen::MatrixXd& out, const PointRows& a, const PointRows& b,
                     bool lower_only = false);

/// Up to `count` rows, by greedy largest remaining variance, given readings with `noise_variance`.
std::vector<Eigen::Index> pick_rows(const PointRows& points, std::size_t count,
                                    double noise_variance);

/// Throws InputError on what no method could use.
void check_problem(const TrainingData& data, const Hyperparameters& kernel,
                   const RegressionOptions& options);
void check_points(const Points& points, std::size_t dimensions, const std::string& name);

bool has_support(RegressionMethod method);

/// One for `full` and `sod`. Where the rows do not divide evenly, the first blocks get one more.
std::vector<RowRun> split_rows(std::size_t rows, const RegressionOptions& options);

/// For `regional`, sorted so that each run of split_rows is a compact region. Otherwise as it is.
TrainingData in_block_order(const TrainingData& data, const std::vector<double>& length_scales,
                            const RegressionOptions& options);

/// The given or the picked support points, less any that the others determine. None for a method
/// that has none.
Points support_for(const TrainingData& data, const std::vector<double>& length_scales,
                   const RegressionOptions& options);

/// The targets less their mean.
Eigen::VectorXd residuals(const TrainingData& data);
double prior_mean(const TrainingData& data);

}  // namespace roadsense
