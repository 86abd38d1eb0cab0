#include <algorithm>
#include <cmath>
#include <roadsense/regression.hpp>

#include "core/base/parallel.hpp"
#include "core/model/learning/optimise.hpp"
#include "core/regression/evidence.hpp"
#include "core/regression/problem.hpp"

namespace roadsense {
namespace {

/// The logs of signal_sd, of noise_sd, and of each length scale.
using Logs = std::vector<double>;

/// A standard deviation, or 1 for values that are all the same but for rounding.
double spread_of(const Eigen::ArrayXd& values) {
  const double spread = std::sqrt((values - values.mean()).square().mean());
  return spread > 1e-14 * values.abs().maxCoeff() + 1e-40 ? spread : 1;
}

/// The data's own scale for each hyperparameter.
Logs natural_scales(const TrainingData& data) {
  const double target = spread_of(residuals(data).array() + prior_mean(data));
  Logs logs(2, std::log(target));
  const Eigen::MatrixXd inputs = scaled(data.inputs, {1});
  for (const auto& column : inputs.colwise()) logs.push_back(std::log(spread_of(column)));
  return logs;
}

Logs overlay(Logs logs, const KnownHyperparameters& known) {
  if (known.signal_sd) logs[0] = std::log(*known.signal_sd);
  if (known.noise_sd) logs[1] = std::log(std::max(*known.noise_sd, 1e-100));
  for (std::size_t d = 0; d + 2 < logs.size() && !known.length_scales.empty(); ++d) {
    logs[d + 2] = std::log(known.length_scales[d % known.length_scales.size()]);
  }
  return logs;
}

Hyperparameters from_logs(const Logs& logs) {
  Hyperparameters kernel{std::exp(logs[0]), {}, std::exp(logs[1])};
  for (std::size_t i = 2; i < logs.size(); ++i) kernel.length_scales.push_back(std::exp(logs[i]));
  return kernel;
}

/// The likelihood has a second peak, where a long scale calls everything noise. So the search
/// starts from the best of several scales.
std::vector<Logs> first_guesses(const Logs& natural, const KnownHyperparameters& known) {
  std::vector<Logs> guesses;
  for (const double length : {0.03, 0.1, 0.3, 1.0, 3.0}) {
    for (const double noise : {0.1, 0.5}) {
      Logs logs = natural;
      logs[1] += std::log(noise);
      for (std::size_t i = 2; i < logs.size(); ++i) logs[i] += std::log(length);
      if (known.guessed) guesses.push_back(logs);
      guesses.push_back(overlay(logs, known));
    }
  }
  std::sort(guesses.begin(), guesses.end());
  guesses.erase(std::unique(guesses.begin(), guesses.end()), guesses.end());
  return guesses;
}

std::vector<Variable> variables_from(const Logs& start, const Logs& natural,
                                     const KnownHyperparameters& known) {
  const double reach = std::log(1e4);
  const Logs held =
      overlay(Logs(start.size(), NAN), known.guessed ? KnownHyperparameters{} : known);
  std::vector<Variable> variables;
  for (std::size_t i = 0; i < start.size(); ++i) {
    variables.push_back(std::isnan(held[i])
                            ? Variable{start[i], natural[i] - reach, natural[i] + reach}
                            : Variable{held[i], held[i], held[i]});
  }
  return variables;
}

}  // namespace

Hyperparameters learn_hyperparameters(const TrainingData& data, const RegressionOptions& options,
                                      const KnownHyperparameters& known) {
  check_problem(data,
                {known.signal_sd.value_or(1),
                 known.length_scales.empty() ? std::vector{1.0} : known.length_scales,
                 known.noise_sd.value_or(1)},
                options);
  const std::vector<RowRun> blocks = split_rows(data.inputs.size(), options);
  const auto evidence_at = [&](const Logs& logs) {
    const std::vector<double> lengths = from_logs(logs).length_scales;
    return Evidence(in_block_order(data, lengths, options), support_for(data, lengths, options),
                    blocks);
  };
  const Logs natural = natural_scales(data);
  const std::vector<Logs> guesses = first_guesses(natural, known);
  std::vector<double> losses(guesses.size());
  parallel_for(guesses.size(), [&](std::size_t i) {
    std::vector<double> unused(natural.size());
    losses[i] = std::fmin(evidence_at(guesses[i]).neg_log_marginal_likelihood(guesses[i], unused),
                          HUGE_VAL);
  });
  Logs best = guesses[std::min_element(losses.begin(), losses.end()) - losses.begin()];

  // Support points that were picked for the first guess are picked again for what it led to.
  const int rounds = has_support(options.method) ? 2 : 1;
  for (int round = 0; round < rounds; ++round) {
    const Evidence evidence = evidence_at(best);
    best = minimise(
        [&](auto logs, auto gradient) {
          return evidence.neg_log_marginal_likelihood(logs, gradient);
        },
        variables_from(best, natural, known), {.tolerance = 1e-6});
  }
  Hyperparameters kernel = from_logs(best);
  kernel.noise_sd =
      std::hypot(kernel.noise_sd, Hyperparameters::kLeastNoiseShare * kernel.signal_sd);
  if (known.guessed) return kernel;
  return {known.signal_sd.value_or(kernel.signal_sd),
          known.length_scales.empty() ? kernel.length_scales : known.length_scales,
          known.noise_sd.value_or(kernel.noise_sd)};
}

}  // namespace roadsense
