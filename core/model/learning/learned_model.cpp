#include "core/model/learning/learned_model.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/model/tuning.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostUpstream = 32;

/// What suits the mean is not quite what suits a band with heavy tails.
void set_error_bars(PriorMoments& moments, bool is_fitted) {
  if (moments.clear_kmh == 0) return;
  // A clear motorway stays clear, whereas a street is only clear until its next red light.
  const double street = std::clamp((kModel.bands.motorway_kmh - moments.clear_kmh) /
                                       (kModel.bands.motorway_kmh - kModel.bands.street_kmh),
                                   0.0, 1.0);
  if (is_fitted) {
    // Undo the shrinkage of hourly variances when computing intervals.
    moments.variance_factor =
        std::lerp(kModel.bands.fitted_motorway, kModel.bands.fitted_street, street) *
        std::pow(moments.scale, kModel.bands.scale_power);
  } else {
    moments.variance_factor =
        std::lerp(kModel.bands.guessed_motorway, kModel.bands.guessed_street, street);
    moments.least_swing = std::lerp(moments.least_swing, kModel.bands.street_swing, street);
  }
}

}  // namespace

LearnedModel::LearnedModel(const Network& network, const Prior& common,
                           std::vector<Observation> sample, const LearningBudget& budget)
    : network_(network), common_(common) {
  prior_.kernel = common.kernel;
  prior_.profile = common.profile;
  prior_.time_scale_s = common.time_scale_s;
  prior_.noise_sd_kmh = common.noise_sd_kmh;
  if (!common.learning) return;
  const OnlineLearning& learning = *common.learning;
  parameters_ = learning.start;
  if (sample.empty()) return;

  // A full order, so that the same readings give the same bits however they came.
  std::sort(sample.begin(), sample.end(), [](const Observation& a, const Observation& b) {
    return std::tie(a.segment, a.time_s, a.agent, a.speed_kmh) <
           std::tie(b.segment, b.time_s, b.agent, b.speed_kmh);
  });
  sort_by_place(sample, network, budget.batch_size);
  const auto learn_kinds = [&] {
    if (!learning.usual_speeds) return;
    usual_speeds_.reset();
    const std::vector<Residual> residuals = residuals_of(sample);
    usual_speeds_.emplace(learning.kinds->of(network, common)).learn_kinds(prior_, residuals);
  };

  learn_kinds();
  faults_ = cross_check(batches_of(sample, budget.batch_size),
                        *learning.correlation(parameters_.length_scale_m), parameters_);
  if (!faults_.empty()) learn_kinds();
  if (!is_complete(learning.fixed)) learn_parameters(batches_of(sample, budget.batch_size), budget);
  if (usual_speeds_ && prior_.time_scale_s != kForever) {
    std::vector<Residual> residuals = residuals_of(sample);
    for (Residual& residual : residuals) residual.value += usual(residual.segment);
    usual_speeds_->learn_segments(prior_, residuals);
  }
}

std::vector<Residual> LearnedModel::residuals_of(std::span<const Observation> sample) const {
  std::vector<Residual> residuals;
  residuals.reserve(sample.size());
  for (const Observation& seen : sample) {
    residuals.push_back(residual(seen.agent, to_reading(common_, seen)));
  }
  return residuals;
}

std::vector<Batch> LearnedModel::batches_of(std::span<const Observation> sample,
                                            std::size_t size) const {
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < sample.size(); first += size) {
    const auto run = sample.subspan(first, std::min(size, sample.size() - first));
    Batch& batch = batches.emplace_back(probe_batch(run, *prior_.profile, true));
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Reading reading = corrected(run[i].agent, to_reading(common_, run[i]));
      Sample& made = batch.samples[i];
      made.residual += (reading.speed_kmh - run[i].speed_kmh) / made.scale - usual(run[i].segment);
      made.origin = run[i].agent;
      made.extra_noise_variance =
          std::max(0.0, reading.noise_variance - prior_.noise_sd_kmh * prior_.noise_sd_kmh);
    }
  }
  return batches;
}

void LearnedModel::learn_parameters(std::vector<Batch> batches, const LearningBudget& budget) {
  const OnlineLearning& learning = *common_.learning;
  const std::size_t count = std::min(batches.size(), budget.batches);
  std::vector<Batch> chosen(count);
  for (std::size_t i = 0; i < count; ++i)
    chosen[i] = std::move(batches[i * batches.size() / count]);
  const LearningEffort effort{kModel.learning.driving_log_spread,
                              {.evaluations = budget.evaluations, .tolerance = 2e-3}};
  parameters_ = learn(chosen, learning.correlation, learning.fixed, learning.start, effort);
  prior_.kernel = make_kernel(learning.correlation(parameters_.length_scale_m),
                              parameters_.signal_sd_kmh, parameters_.local_sd_kmh, Tabled::never);
  prior_.time_scale_s = parameters_.time_scale_s;
  if (!learning.fixed.nugget_sd_kmh) {
    nugget_factor_ = parameters_.nugget_sd_kmh / learning.start.nugget_sd_kmh;
  }
}

Reading LearnedModel::corrected(AgentId origin, Reading reading) const {
  if (const auto fault = faults_.find(origin); fault != faults_.end()) {
    const double bias_kmh = fault->second.bias_kmh;
    // A sensor that reads too low shows 0 for every speed up to its bias.
    const bool is_cut_off = reading.speed_kmh == 0 && bias_kmh < 0;
    reading.speed_kmh -= is_cut_off ? bias_kmh / 2 : bias_kmh;
    reading.noise_variance +=
        fault->second.extra_variance + (is_cut_off ? bias_kmh * bias_kmh / 12 : 0);
  }
  return reading;
}

Residual LearnedModel::residual(AgentId origin, const Reading& reading) const {
  return to_residual(moments(reading.segment, prior_.profile->at(reading.segment, reading.time_s)),
                     corrected(origin, reading));
}

PriorMoments LearnedModel::moments(SegmentIndex s, PriorMoments common) const {
  common.mean_kmh += common.scale * usual(s);
  common.nugget_sd_kmh *= nugget_factor_;
  if (common_.learning) set_error_bars(common, common_.learning->is_fitted);
  return common;
}

std::vector<Widening> LearnedModel::surprise(const Residual& reading, double innovation,
                                             double predicted_sd) const {
  if (!common_.learning || innovation > -kModel.surprise.least_sds) return {};
  const double fall = -innovation * (predicted_sd - reading.noise_variance / predicted_sd);
  std::vector<Widening> found;
  GraphSearch upstream;
  upstream.offer(reading.segment, 0);
  upstream.breadth_first([&](SegmentIndex s, double links) {
    if (links > 0)
      found.push_back({s, fall * fall * std::pow(kModel.surprise.upstream_share, 2 * links)});
    if (found.size() == kMostUpstream) return upstream.stop();
    if (links < kModel.surprise.upstream_links) upstream.offer(network_.predecessors(s), links + 1);
  });
  return found;
}

}  // namespace roadsense
