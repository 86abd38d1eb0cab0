#include "sim/setup/model_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/model/learning/learned_model.hpp"
#include "sim/setup/model_fitting.hpp"

namespace roadsense {
namespace {

/// Of the prior's standard deviation. Below it, updating a summary loses its accuracy.
constexpr double kLeastNoiseShare = 1e-3;

/// Where the truth is held still, what would have flickered stays on its segment instead.
void freeze(Parameters& parameters, const ModelOptions& options) {
  parameters.time_scale_s = options.memory_s.value_or(kForever);
  if (options.flicker_sd_kmh) return;
  const double local_sd_kmh = std::hypot(parameters.local_sd_kmh, parameters.nugget_sd_kmh);
  parameters.local_sd_kmh = options.local_sd_kmh.value_or(std::round(100 * local_sd_kmh) / 100);
  parameters.nugget_sd_kmh = 0;
}

Parameters settle(const Model& model, const ModelOptions& options, const ModelContext& context,
                  const Warn& warn) {
  Parameters parameters;
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    parameters[i] = model.parameters[i].value_or(0);
  }
  parameters.noise_sd_kmh = model.parameters.noise_sd_kmh.value_or(context.sensor_noise_kmh);
  if (context.frozen) freeze(parameters, options);
  const double sd_kmh = std::hypot(parameters.signal_sd_kmh, parameters.local_sd_kmh);
  if (sd_kmh < 1e-6) {
    throw options.origin.error(
        "model: signal_sd and local_sd are both 0, so nothing could be learned");
  }
  if (parameters.noise_sd_kmh < kLeastNoiseShare * sd_kmh) {
    warn(fmt::format(
        "a noise of {:g} km/h is too small to compute with; the model takes {:.3g} km/h",
        parameters.noise_sd_kmh, kLeastNoiseShare * sd_kmh));
    parameters.noise_sd_kmh = kLeastNoiseShare * sd_kmh;
  }
  return parameters;
}

/// How much of the kernel's variance each segment has over the first hours.
std::vector<double> variance_factors(const Profile& profile, std::size_t segments) {
  std::vector<double> factors(segments);
  for (const double time_s : {1800, 5400, 9000}) {
    for (SegmentIndex s = 0; s < segments; ++s)
      factors[s] += std::pow(profile.at(s, time_s).scale, 2);
  }
  return factors;
}

Support support_of(const Prior& prior, const ModelOptions& options, const Network& network,
                   const Warn& warn) {
  if (!std::holds_alternative<std::vector<SegmentName>>(options.support)) {
    const auto* count = std::get_if<std::size_t>(&options.support);
    return choose_support(*prior.kernel, count != nullptr ? *count : kDefaultSupport,
                          {variance_factors(*prior.profile, network.size()), options.exact});
  }
  std::vector<SegmentIndex> segments;
  for (const SegmentName& name : std::get<std::vector<SegmentName>>(options.support)) {
    segments.push_back(name.in(network));
  }
  Support support = given_support(*prior.kernel, segments);
  if (support.segments.size() < segments.size()) {
    warn(fmt::format("model.support: left out {} of {} segments, which the others determine",
                     segments.size() - support.segments.size(), segments.size()));
  }
  return support;
}

/// What history or a model file has set stays: it rests on far more than a run's readings.
std::shared_ptr<const OnlineLearning> open_to_learning(const FittedModel& fitted,
                                                       const Parameters& parameters,
                                                       const ModelOptions& options, bool frozen) {
  const bool is_fitted = fitted.model.history || !options.file.empty();
  GivenParameters fixed = given_parameters(options);
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    if (is_fitted || fixed[i]) fixed[i] = parameters[i];
  }
  fixed.noise_sd_kmh = parameters.noise_sd_kmh;
  if (frozen) {
    fixed.nugget_sd_kmh = parameters.nugget_sd_kmh;
    fixed.time_scale_s = parameters.time_scale_s;
  }
  return std::make_shared<OnlineLearning>(
      OnlineLearning{.correlation = fitted.correlation,
                     .start = parameters,
                     .fixed = fixed,
                     .usual_speeds = !is_fitted && !options.mean_kmh,
                     .is_fitted = is_fitted});
}

/// Parameters that agents will learn are left out, since to state them would fix them.
ModelOptions filled_in(ModelOptions options, const Model& model, const Parameters& parameters,
                       const Prior& prior) {
  options.kernel = model.kernel;
  options.mean_kmh = model.mean_kmh;
  options.noise_sd_kmh = parameters.noise_sd_kmh;
  options.learn = prior.learning != nullptr;
  if (options.support.index() == 0 && !prior.support.segments.empty())
    options.support = kDefaultSupport;
  if (prior.learning && !prior.learning->is_fitted) return options;
  options.signal_sd_kmh = parameters.signal_sd_kmh;
  options.local_sd_kmh = parameters.local_sd_kmh;
  options.flicker_sd_kmh = parameters.nugget_sd_kmh;
  options.length_scale_m = parameters.length_scale_m;
  options.memory_s = parameters.time_scale_s;
  return options;
}

}  // namespace

PreparedModel prepare_model(const ModelOptions& options, const ModelContext& context,
                            const Warn& warn) {
  const Network& network = context.map.network;
  FittedModel fitted = options.file.empty() ? fit_model(options, context, {}, warn)
                                            : load_model(options, network, warn);
  Model& model = fitted.model;
  const Parameters parameters = settle(model, options, context, warn);
  model.parameters.nugget_sd_kmh = parameters.nugget_sd_kmh;

  const auto prior = std::make_shared<Prior>();
  prior->kernel = make_kernel(fitted.correlation(parameters.length_scale_m),
                              parameters.signal_sd_kmh, parameters.local_sd_kmh);
  prior->free_flow_kmh = free_flow_of(model, network);
  prior->approaches = approaches_of(network, prior->free_flow_kmh);
  prior->profile =
      profile_of(model, network, context.start,
                 options.plain_usual_speeds ? std::span<const Approach>() : prior->approaches);
  if (context.frozen) prior->profile = frozen_profile(*prior->profile, network.size());
  if (context.has_support) prior->support = support_of(*prior, options, network, warn);
  prior->districts = options.districts;
  prior->time_scale_s = parameters.time_scale_s;
  prior->noise_sd_kmh = parameters.noise_sd_kmh;
  prior->tails = options.tails;
  if (learns_while_driving(options, context)) {
    prior->learning = open_to_learning(fitted, parameters, options, context.frozen);
  } else if (options.learn.value_or(false)) {
    warn("model.learn is not used: only d2fas-district, raw and full learn while driving");
  }
  return {prior, filled_in(options, model, parameters, *prior), model.history.has_value(),
          options.file.empty() ? std::nullopt : model.span};
}

// Blocks by agent are fused as if independent, so a reading that another agent has since repeated
// is counted twice. Where history lets the summaries carry much, an agent therefore keeps readings
// only until the fleet is likely to have come by again. `local` does likewise, so that it stays
// what `d2fas-plus` is with no radio.
std::size_t derive_window(const Scenario& scenario, std::size_t segments) {
  constexpr std::size_t kLongest = 120;
  if (scenario.model.kernel != KernelKind::history || !scenario.fusion.blocks_by_agent) {
    return kLongest;
  }
  std::size_t agents = 0;
  for (const FleetGroup& group : scenario.fleet) agents += group.agents;
  return std::clamp(5 * segments / std::max<std::size_t>(4 * agents, 1), kShortestWindow, kLongest);
}

}  // namespace roadsense
