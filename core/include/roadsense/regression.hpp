#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

// Gaussian process regression over points in any dimension, by the methods that the fleets use.
// Bad arguments throw InputError. Results do not depend on the number of threads.
namespace roadsense {

struct Points {
  std::size_t dimensions = 1;
  /// Point after point.
  std::vector<double> values;

  std::size_t size() const { return dimensions == 0 ? 0 : values.size() / dimensions; }
};

/// A target for each input. The prior mean is the targets' mean.
struct TrainingData {
  Points inputs;
  std::vector<double> targets;
};

/// k(a, b) = signal_sd^2 exp(-|(a - b) / length_scales|^2 / 2), and noise on each target.
struct Hyperparameters {
  /// Below this share of `signal_sd`, rounding would outweigh the noise, so it is raised to it.
  static constexpr double kLeastNoiseShare = 1e-3;

  double signal_sd = 1;
  /// One for each dimension, or one for all.
  std::vector<double> length_scales{1};
  double noise_sd = 0.1;
};

enum class RegressionMethod {
  /// The exact GP.
  full,
  /// The exact GP on as many greedily chosen rows as there would be support points.
  sod,
  /// The blocks are independent, given the support points.
  pitc,
  /// As pitc, and the block that is surest of a query adds its own rows.
  pic,
  /// The names of pitc and pic as sums of summaries, which is how both are computed here.
  d2fas,
  d2fas_plus,
  /// The block that is surest of a query answers alone.
  local,
  /// As pic, with blocks of rows that lie close together, whatever their order.
  regional
};

/// From a name such as `d2fas-plus`.
RegressionMethod regression_method(std::string_view name);

struct RegressionOptions {
  RegressionMethod method = RegressionMethod::full;
  /// The rows are split into this many consecutive runs, or regions. Left out, each has about 400.
  std::optional<std::size_t> blocks;
  /// Left empty, `support_count` inputs are picked, by greedy largest remaining variance.
  Points support;
  std::size_t support_count = 64;
};

struct RegressionResult {
  std::vector<double> mean;
  /// Of the function, without noise.
  std::vector<double> sd;
  /// The support points that were used, or the rows of `sod`.
  Points support;
};

RegressionResult regress(const TrainingData& data, const Points& queries,
                         const Hyperparameters& kernel, const RegressionOptions& options = {});

/// What is known of the hyperparameters before learning.
struct KnownHyperparameters {
  std::optional<double> signal_sd;
  std::vector<double> length_scales;
  std::optional<double> noise_sd;
  /// They are only a first guess, and are learned like the others.
  bool guessed = false;
};

/// Maximises the marginal likelihood, with a length scale for each dimension. It is the exact
/// likelihood for `full` and `sod`, that of independent blocks for `local`, and otherwise PITC's.
/// Of a block with more than 1,000 rows, that many are drawn.
Hyperparameters learn_hyperparameters(const TrainingData& data,
                                      const RegressionOptions& options = {},
                                      const KnownHyperparameters& known = {});

}  // namespace roadsense
