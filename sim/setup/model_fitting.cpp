#include "sim/setup/model_fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"
#include "core/model/history/history.hpp"
#include "core/model/history/probe_history.hpp"
#include "core/model/kernels/correlation.hpp"
#include "core/model/kernels/embedding.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/scenario/names.hpp"
#include "sim/setup/history_overlap.hpp"

namespace roadsense {
namespace {

/// To three digits, which is more than any data can tell.
double rounded(double value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const double power = 2 - std::floor(std::log10(value));
  const double unit = std::pow(10, std::abs(power));
  return power > 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit;
}

void fill_in(GivenParameters& given, const Parameters& found) {
  const std::optional<double> noise_kmh = given.noise_sd_kmh;
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    if (!given[i]) given[i] = rounded(found[i]);
  }
  given.noise_sd_kmh = noise_kmh;
}

std::optional<StudiedHistory> study(const ModelOptions& options, const ModelContext& context,
                                    std::optional<DataSpan>& span, const Warn& warn) {
  if (!options.history && !options.history_from_traffic) return std::nullopt;
  if (!options.history && context.simulate_history)
    return study_history(context.simulate_history(), options.mean_kmh, HistoryUse::whole);
  if (!options.history && context.traffic == nullptr) {
    throw options.origin.error(
        "model.history: 'true' needs a traffic file, or a run in traffic of vehicles; name a file, "
        "or give history one of its own");
  }
  const SpeedTable own =
      options.history ? read_speeds(*options.history, context.map, warn) : SpeedTable{};
  const SpeedTable& table = options.history ? own : *context.traffic;
  const double ends_s =
      options.history ? history_ends_s(own, context.traffic, context.start) : context.start.seconds;
  span = span_of({table.times_s.front(), table.dated}, std::min(ends_s, table.end_s), &table);
  // A value that still holds at the start is part of what is scored.
  const SpeedGrid past = table.grid_before(ends_s);
  const HistoryUse use = options.plain_usual_speeds ? HistoryUse::whole : HistoryUse::best_span;
  if (auto studied = study_history(past, options.mean_kmh, use)) return studied;
  throw options.origin.error(fmt::format(
      "model.history: the {} file has no speeds before time.start ({}); start later, or leave "
      "history out",
      options.history ? "history" : "traffic", format_moment(context.start)));
}

/// `roads` may be null, and is then made if it is needed.
CorrelationFamily correlation_of(const Model& model, const ModelOptions& options,
                                 const Network& network, std::shared_ptr<const Embedding> roads) {
  switch (model.kernel) {
    case KernelKind::relational:
      return relational(network, options.exact);
    case KernelKind::linked:
      return linked(network, options.exact);
    case KernelKind::euclidean:
      return squared_exponential(std::make_shared<Embedding>(embed_midpoints(network)));
    case KernelKind::graph_matern:
      return graph_matern(network);
    case KernelKind::registered:
      return given_correlation(network, options.registered_kernel);
    case KernelKind::history:
      break;
  }
  if (!model.history || model.history->co_movement.rank == 0) {
    throw options.origin.error(
        "model.kernel: 'history' needs model.history, or a model file fitted with that kernel");
  }
  if (!roads) roads = std::make_shared<Embedding>(embed_road_distances(network, options.exact));
  return history_correlation(roads, model.history->segments, model.history->co_movement);
}

/// Where the search starts, for residuals of the given size.
Parameters first_guess(const Model& model, const Network& network, double sd_kmh) {
  const std::size_t recorded = model.history ? model.history->segments.size() : network.size();
  const double spacing_m =
      typical_spacing_m(network) * std::sqrt(static_cast<double>(network.size()) / recorded);
  return {.signal_sd_kmh = 0.8 * sd_kmh,
          .local_sd_kmh = 0.4 * sd_kmh,
          .nugget_sd_kmh = 0.3 * sd_kmh,
          .noise_sd_kmh = 0.3 * sd_kmh,
          .length_scale_m = (model.kernel == KernelKind::history ? 6 : 2) * spacing_m,
          .time_scale_s = 3600};
}

void learn_from_history(FittedModel& fitted, const CrossValidationResiduals& held_out,
                        const Embedding& roads, const Network& network, double sd_kmh) {
  Model& model = fitted.model;
  GivenParameters given = model.parameters;
  // History is the true speed, so what lasts no time in it is flicker and not a sensor's noise.
  given.noise_sd_kmh = 0.1;
  // A history always moves, and to deny it would pass all its variance off as flicker.
  if (given.time_scale_s == kForever) given.time_scale_s.reset();
  const auto batches = history_batches(held_out, roads, model.kernel == KernelKind::history);
  Parameters found = learn(batches, fitted.correlation, given, first_guess(model, network, sd_kmh));
  // A batch is one district, so it misses the harm of chance correlations with all the others.
  constexpr double kTaperShare = 0.6;
  if (model.kernel == KernelKind::history) found.length_scale_m *= kTaperShare;
  fill_in(model.parameters, found);
}

void learn_mean(Model& model, const Network& network, std::span<const Observation> probes) {
  const auto limits = known_free_flow_kmh(network, nullptr);
  double speeds = 0;
  double references = 0;
  for (const Observation& probe : probes) {
    speeds += probe.speed_kmh;
    references += limits ? (*limits)[probe.segment] : 1;
  }
  const double ratio = rounded(std::max(speeds / references, 0.0));
  if (limits) {
    model.free_flow_share = ratio;
  } else {
    model.mean_kmh = ratio;
  }
}

double residual_sd_kmh(std::span<const Batch> batches) {
  double squares = 0;
  double count = 0;
  for (const Batch& batch : batches) {
    for (const Sample& sample : batch.samples) squares += sample.residual * sample.residual;
    count += batch.samples.size();
  }
  return std::sqrt(squares / count);
}

void learn_from_probes(FittedModel& fitted, std::span<const Observation> probes,
                       const ModelContext& context, const ModelOptions& options) {
  Model& model = fitted.model;
  const Network& network = context.map.network;
  std::optional<ProbeHistory> studied;
  if (!model.history && !model.mean_kmh) {
    studied = study_probes(probes, {context.start.seconds, context.start.dated},
                           free_flow_of(model, network));
    if (studied) {
      model.history = std::move(studied->history);
      const auto [first, last] = std::ranges::minmax(probes, {}, &Observation::time_s);
      model.span = span_of({context.start.seconds + first.time_s, context.start.dated},
                           context.start.seconds + last.time_s, context.traffic);
      probes = studied->held_out;
    } else {
      learn_mean(model, network, probes);
    }
  }
  const std::vector<Approach> approaches =
      options.plain_usual_speeds ? std::vector<Approach>()
                                 : approaches_of(network, free_flow_of(model, network));
  const auto batches = probe_batches(
      probes, network, *profile_of(model, network, context.start, approaches), options.exact);
  // Records cannot tell noise from flicker, so their sum is learned, and the sensor's stated noise
  // is taken out of it.
  GivenParameters given = model.parameters;
  const bool split = !given.noise_sd_kmh && !given.nugget_sd_kmh;
  if (split) given.nugget_sd_kmh = 0;
  Parameters found = learn(batches, fitted.correlation, given,
                           first_guess(model, network, residual_sd_kmh(batches)));
  if (split && found.noise_sd_kmh > context.sensor_noise_kmh) {
    found.nugget_sd_kmh =
        std::sqrt(std::pow(found.noise_sd_kmh, 2) - std::pow(context.sensor_noise_kmh, 2));
    found.noise_sd_kmh = context.sensor_noise_kmh;
  }
  fill_in(model.parameters, found);
  model.parameters.noise_sd_kmh = given.noise_sd_kmh.value_or(rounded(found.noise_sd_kmh));
  // The doubt about unrecorded roads is scaled by this, so the records' noise must be out of it.
  if (studied)
    model.history->sd_kmh =
        rounded(std::max(std::hypot(found.signal_sd_kmh, found.local_sd_kmh), 0.5));
}

void derive_from_network(Model& model, const ModelContext& context, bool learns, const Warn& warn) {
  const Network& network = context.map.network;
  if (!model.mean_kmh && !known_free_flow_kmh(network, nullptr)) {
    const double guess_kmh = rounded(kModel.guess.usual_share * guess_free_flow_kmh(network));
    if (!learns) model.mean_kmh = guess_kmh;
    warn(fmt::format(
        "with no speed limits and no history, the usual speed {} a guess of {} km/h; model.mean "
        "sets it",
        learns ? "starts as" : "is", guess_kmh));
  }
  fill_in(model.parameters, derive_parameters(network, free_flow_of(model, network)));
}

}  // namespace

bool learns_while_driving(const ModelOptions& options, const ModelContext& context) {
  return context.can_learn && options.learn.value_or(!is_complete(given_parameters(options)));
}

FittedModel fit_model(const ModelOptions& options, const ModelContext& context,
                      std::span<const Observation> probes, const Warn& warn) {
  const Network& network = context.map.network;
  std::optional<DataSpan> span;
  std::optional<StudiedHistory> studied = study(options, context, span, warn);
  // `linked` pays only with parameters that are learned for it.
  const KernelKind of_network =
      learns_while_driving(options, context) ? KernelKind::linked : KernelKind::relational;
  FittedModel fitted{{options.kernel.value_or(studied ? KernelKind::history : of_network),
                      given_parameters(options), options.mean_kmh}};
  Model& model = fitted.model;
  model.registered_kernel = options.registered_kernel.name;
  std::shared_ptr<const Embedding> roads;
  if (studied) {
    roads = std::make_shared<Embedding>(embed_road_distances(network, options.exact));
    if (model.kernel == KernelKind::history) {
      studied->history.co_movement = find_co_movement(studied->held_out, options.exact);
    }
    model.history = std::move(studied->history);
    model.span = span;
  }
  fitted.correlation = correlation_of(model, options, network, roads);

  if (!probes.empty()) {
    learn_from_probes(fitted, probes, context, options);
  } else if (!studied) {
    derive_from_network(model, context, learns_while_driving(options, context), warn);
  } else if (!is_complete(model.parameters)) {
    learn_from_history(fitted, studied->held_out, *roads, network, model.history->sd_kmh);
  }
  if (studied && !model.mean_kmh && !options.plain_usual_speeds) {
    extend_to_bordering(*model.history, network);
    fitted.correlation = correlation_of(model, options, network, roads);
  }
  return fitted;
}

FittedModel load_model(const ModelOptions& options, const Network& network, const Warn& warn) {
  Model model = read_model(options.file, network, options.registered_kernel);
  if (!model.history && (options.history || options.history_from_traffic)) {
    warn("model.history is not used, since model.file replaces it and was fitted without one");
  }
  if (options.kernel && options.kernel != model.kernel) {
    warn(fmt::format("the parameters in model.file were learned for the kernel '{}'",
                     model.kernel_name()));
    model.kernel = *options.kernel;
    model.registered_kernel = options.registered_kernel.name;
  }
  if (options.mean_kmh) model.mean_kmh = options.mean_kmh;
  const GivenParameters given = given_parameters(options);
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    if (given[i]) model.parameters[i] = given[i];
  }
  CorrelationFamily correlation = correlation_of(model, options, network, nullptr);
  return {std::move(model), std::move(correlation)};
}

std::vector<double> free_flow_of(const Model& model, const Network& network) {
  if (auto known = known_free_flow_kmh(network, model.history ? &*model.history : nullptr)) {
    return std::move(*known);
  }
  const double everywhere_kmh = model.mean_kmh
                                    ? std::max(*model.mean_kmh / kModel.guess.usual_share, 1.0)
                                    : guess_free_flow_kmh(network);
  std::vector<double> speeds(network.size(), everywhere_kmh);
  return speeds;
}

std::shared_ptr<const Profile> profile_of(const Model& model, const Network& network, Instant start,
                                          std::span<const Approach> approaches) {
  const double flicker_sd_kmh = model.parameters.nugget_sd_kmh.value_or(0);
  if (model.history) {
    return history_profile(*model.history, free_flow_of(model, network),
                           {start.seconds, start.dated}, model.mean_kmh, flicker_sd_kmh);
  }
  if (model.mean_kmh) return constant_profile(*model.mean_kmh, flicker_sd_kmh);
  return free_flow_profile(free_flow_of(model, network), model.free_flow_share, flicker_sd_kmh,
                           approaches);
}

}  // namespace roadsense
