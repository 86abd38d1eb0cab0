#include "core/regression/regress.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <roadsense/error.hpp>

#include "core/base/parallel.hpp"
#include "core/regression/exact_sum.hpp"
#include "core/regression/pitc.hpp"
#include "core/regression/problem.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using namespace fusion;

/// Queries are answered this many at a time, which keeps their matrices in the cache.
constexpr std::size_t kQueriesAtOnce = 240;
/// The covariance of a block this large takes 3.2 GB.
constexpr Index kMostBlockRows = 20'000;

/// For each query, the answer of the block that is surest of it; on a tie, the first block's.
class SurestAnswers {
 public:
  explicit SurestAnswers(Index queries) : answers_(MatrixXd::Constant(queries, 3, HUGE_VAL)) {}

  void offer(Index first, const VectorXd& mean, const VectorXd& variance, std::size_t block) {
    const std::lock_guard lock(mutex_);
    for (Index i = 0; i < mean.size(); ++i) offer(first + i, {mean[i], variance[i], 1.0 * block});
  }

  /// Rows of mean and variance, the best over all ranks.
  MatrixXd gather(const Ranks& ranks) {
    MatrixXd all = MatrixXd::Zero(answers_.rows(), 3 * ranks.count);
    all.middleCols(3 * ranks.rank, 3) = answers_;
    ranks.sum({all.data(), static_cast<std::size_t>(all.size())});
    for (Index column = 0; column < all.cols(); column += 3) {
      for (Index query = 0; query < all.rows(); ++query)
        offer(query, all.block<1, 3>(query, column));
    }
    return answers_.leftCols(2);
  }

 private:
  void offer(Index query, const Eigen::RowVector3d& answer) {
    if (std::pair(answer[1], answer[2]) < std::pair(answers_(query, 1), answers_(query, 2))) {
      answers_.row(query) = answer;
    }
  }

  /// Rows of mean, variance and block.
  MatrixXd answers_;
  std::mutex mutex_;
};

/// The methods of pitc.hpp on points, in units where the prior has mean 0 and variance 1.
class Regressor {
 public:
  Regressor(MatrixXd inputs, VectorXd residuals, double noise_variance, const MatrixXd& support,
            std::vector<RowRun> blocks, const Ranks& ranks)
      : inputs_(std::move(inputs)),
        residuals_(std::move(residuals)),
        noise_variance_(noise_variance),
        support_(support),
        support_lower_(cholesky(correlation(support, support))),
        blocks_(std::move(blocks)),
        ranks_(ranks),
        posterior_(fuse()) {}

  /// Rows of mean and variance.
  MatrixXd answer_from_support(const MatrixXd& queries) const {
    MatrixXd answers(queries.rows(), 2);
    parallel_runs(queries.rows(), kQueriesAtOnce, [&](std::size_t first, std::size_t count) {
      const Posterior at = posterior_.predict(features_of(queries.middleRows(first, count)));
      answers.middleRows(first, count) << at.mean, 1 - at.explained().array();
    });
    return answers;
  }

  /// Rows of mean and variance.
  MatrixXd answer_from_blocks(const MatrixXd& queries) const {
    const MatrixXd features = features_of(queries);
    SurestAnswers surest(queries.rows());
    for_own(blocks_.size(), [&](std::size_t k) {
      // Fitted again, since to keep every block would take rows times block size of memory.
      const BlockFit& block = fit(blocks_[k]);
      const auto inputs = inputs_.middleRows(blocks_[k].first, blocks_[k].count);
      parallel_runs(queries.rows(), kQueriesAtOnce, [&](std::size_t first, std::size_t count) {
        const Posterior at = block.predict(posterior_, features.middleRows(first, count),
                                           correlation(queries.middleRows(first, count), inputs));
        surest.offer(first, at.mean, 1 - at.explained().array(), k);
      });
    });
    return surest.gather(ranks_);
  }

 private:
  struct Workspace {
    MatrixXd features;
    MatrixXd covariance;
    BlockFit block;
  };

  void for_own(std::size_t count, const std::function<void(std::size_t)>& work) const {
    parallel_for(count, [&](std::size_t i) {
      if (i % ranks_.count == ranks_.rank) work(i);
    });
  }

  MatrixXd features_of(const PointRows& points, MatrixXd memory = {}) const {
    set_correlation(memory, points, support_);
    whiten_rows(support_lower_, memory);
    return memory;
  }

  /// The result holds until this thread's next call.
  const BlockFit& fit(RowRun run) const {
    const auto inputs = inputs_.middleRows(run.first, run.count);
    Workspace& own = workspaces_.local();
    own.features = features_of(inputs, std::move(own.features));
    set_correlation(own.covariance, inputs, inputs, /*lower_only=*/true);
    own.covariance.diagonal().array() += noise_variance_;
    own.block.fit(own.covariance, own.features, residuals_.segment(run.first, run.count));
    return own.block;
  }

  SupportPosterior fuse() const {
    const Index m = support_.rows();
    if (m == 0) return {MatrixXd(), VectorXd()};
    const double bound = (inputs_.rows() + residuals_.squaredNorm()) / noise_variance_;
    ExactSum sum((m + 1) * (m + 2) / 2, bound, blocks_.size());
    // Tiny blocks go together, or their sums would cost more than they do.
    const std::size_t batch = 1 + m / 4 / blocks_.front().count;
    for_own((blocks_.size() + batch - 1) / batch, [&](std::size_t b) {
      MatrixXd part = MatrixXd::Zero(m + 1, m + 1);
      for (std::size_t k = b * batch; k < std::min((b + 1) * batch, blocks_.size()); ++k) {
        fit(blocks_[k]).add_summary_to(part);
      }
      sum.add(pack(part));
    });
    const MatrixXd total = unpack(sum.total(ranks_), m + 1);
    return {total.topLeftCorner(m, m), total.row(m).head(m).transpose()};
  }

  MatrixXd inputs_;
  VectorXd residuals_;
  double noise_variance_;
  MatrixXd support_;
  MatrixXd support_lower_;
  std::vector<RowRun> blocks_;
  const Ranks& ranks_;
  mutable tbb::enumerable_thread_specific<Workspace> workspaces_;
  SupportPosterior posterior_;
};

void check_size(Index rows, const std::string& remedy) {
  if (rows <= kMostBlockRows) return;
  const auto gigabytes = static_cast<Index>(std::ceil(8e-9 * rows * rows));
  throw InputError("the covariance of " + std::to_string(rows) + " points would need " +
                   std::to_string(gigabytes) + " GB of memory: " + remedy);
}

}  // namespace

RegressionResult regress(const TrainingData& data, const Points& queries,
                         const Hyperparameters& kernel, const RegressionOptions& options,
                         const Ranks& ranks) {
  using enum RegressionMethod;
  check_problem(data, kernel, options);
  check_points(queries, data.inputs.dimensions, "queries");
  const double noise_variance =
      std::pow(std::max(kernel.noise_sd / kernel.signal_sd, Hyperparameters::kLeastNoiseShare), 2);
  const TrainingData ordered = in_block_order(data, kernel.length_scales, options);
  MatrixXd inputs = scaled(ordered.inputs, kernel.length_scales);
  VectorXd targets = residuals(ordered) / kernel.signal_sd;
  const std::size_t support_count = options.support.size() > 0
                                        ? options.support.size()
                                        : std::min(options.support_count, data.inputs.size());
  check_size(support_count, "use fewer support points");

  RegressionResult prediction{.support = support_for(data, kernel.length_scales, options)};
  const MatrixXd support = scaled(prediction.support, kernel.length_scales);
  if (options.method == sod) {
    const std::vector<Index> rows = pick_rows(inputs, support_count, noise_variance);
    inputs = inputs(rows, Eigen::indexing::all).eval();
    targets = targets(rows).eval();
    prediction.support = subset(data.inputs, rows);
  }
  std::vector<RowRun> blocks = split_rows(inputs.rows(), options);
  check_size(blocks.front().count, options.method == full ? "use d2fas-plus" : "use more blocks");

  const Regressor regressor(std::move(inputs), std::move(targets), noise_variance, support,
                            std::move(blocks), ranks);
  const MatrixXd points = scaled(queries, kernel.length_scales);
  const MatrixXd answers = options.method == pitc || options.method == d2fas
                               ? regressor.answer_from_support(points)
                               : regressor.answer_from_blocks(points);
  const double mean = prior_mean(data);
  for (Index i = 0; i < answers.rows(); ++i) {
    prediction.mean.push_back(mean + kernel.signal_sd * answers(i, 0));
    prediction.sd.push_back(kernel.signal_sd * std::sqrt(std::max(answers(i, 1), 0.0)));
  }
  return prediction;
}

RegressionResult regress(const TrainingData& data, const Points& queries,
                         const Hyperparameters& kernel, const RegressionOptions& options) {
  return regress(data, queries, kernel, options, Ranks{});
}

}  // namespace roadsense
