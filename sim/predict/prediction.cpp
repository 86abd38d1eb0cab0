#include "sim/predict/prediction.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/predict/field_times.hpp"
#include "sim/predict/holdout.hpp"
#include "sim/predict/probe_setup.hpp"
#include "sim/predict/typical.hpp"
#include "sim/setup/history_overlap.hpp"
#include "sim/setup/model_setup.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/probe_groups.hpp"

namespace roadsense {
namespace {

/// After this many memories, a record's weight has fallen to 1e-13.
constexpr double kMemories = 30;
/// Of a segment's prior variance. With less, and no record of its own, it counts as unknown.
constexpr double kLeastExplained = 0.1;

std::optional<WeeklyHours> checked_hours(const PredictRequest& request) {
  if (request.holdout && !(*request.holdout > 0 && *request.holdout < 1)) {
    throw InputError("--holdout: must lie between 0 and 1, such as 0.2");
  }
  if (request.every_s && !(*request.every_s > 0)) throw InputError("--every: must be above 0");
  if (!(request.ahead_s >= 0)) throw InputError("--ahead: must not be below 0");
  if (request.typical.empty()) return std::nullopt;
  if (request.every_s || request.ahead_s > 0 || request.at.size() > 1) {
    throw InputError("--typical makes one map, and so takes no --every, --ahead or second --at");
  }
  try {
    return WeeklyHours(request.typical);
  } catch (const InputError& error) {
    throw InputError(std::string("--typical: ") + error.what());
  }
}

class Predictor {
 public:
  Predictor(const Scenario& scenario, const PredictRequest& request, const Warn& warn,
            const FieldSink& each, const Ranks& ranks)
      : request_(request),
        warn_(warn),
        each_(each),
        ranks_(ranks),
        hours_(checked_hours(request)),
        result_{{scenario}},
        log_(read_with_network(result_.setup, request.observations, warn)),
        calibration_{.own_speeds = log_.kind != ProbeLog::Kind::readings,
                     .learns_noise = !scenario.model.noise_sd_kmh} {
    log_.count_from(checked_start_on_clock_of(log_, setup_, warn));
    result_.dated = log_.clock == ProbeClock::dated;
    prepare_prior();
  }

  Prediction run() {
    std::vector<double> times_s = chosen_times(request_, setup_, log_, warn_);
    ProbeMatcher matcher(log_, *setup_.map, setup_.scenario.probes.snap_m);
    ProbeRecords records = matcher.records(ProbeUse::speeds, warn_,
                                           times_s.empty() ? kForever : std::ranges::max(times_s));
    if (times_s.empty()) times_s.push_back(records.observations.back().time_s);
    if (hours_) keep_within_hours(records);
    const std::vector<FieldTime> moments = field_times(times_s, request_, setup_, log_);
    result_.fields = moments.size();
    const auto count = [](std::size_t n) { return static_cast<double>(n); };
    result_.figures = {{"segments", count(setup_.map->network.size())},
                       {"agents", count(records.vehicles.size())},
                       {"observations", count(records.observations.size())},
                       {"recent_observations", count(recent_records(records, moments.back()))},
                       {"fields", count(moments.size())},
                       {"time", moments.back().time_s}};
    if (request_.holdout) hold_out(records);

    const CalibratedRecords last = calibrate(records, *setup_.prior, calibration_);
    if (!last.report.empty()) warn_(log_.file.string() + ": " + last.report);
    if (hours_) {
      const TypicalSpeeds typical = typical_speeds(setup_, *hours_, last.observations, ranks_);
      deliver(moments.back(), typical.usual, last.observations);
      return std::move(result_);
    }
    // Matching and calibration look at later records, so an earlier field needs its own of both.
    const std::size_t apart =
        !last.report.empty() || matcher.has_hindsight() ? moments.size() - 1 : 0;
    for (const FieldTime& moment : std::span(moments).first(apart)) {
      const ProbeRecords known = matcher.records(ProbeUse::speeds, {}, moment.known_until_s);
      map({&moment, 1}, calibrate(known, *setup_.prior, calibration_).observations);
    }
    map(std::span(moments).subspan(apart), last.observations);
    return std::move(result_);
  }

 private:
  void prepare_prior() {
    const Scenario& scenario = setup_.scenario;
    const ModelContext context{*setup_.map,
                               setup_.recorded.get(),
                               setup_.start,
                               best_sensor_noise_kmh(scenario),
                               scenario.traffic.freeze,
                               scenario.fusion.learns,
                               scenario.fusion.has_support};
    PreparedModel model = prepare_model(scenario.model, context, warn_);
    has_history_ = model.has_history;
    if (has_history_ && !result_.dated && !scenario.time.start && !setup_.recorded) {
      warn_("neither the records nor time.start give a date, which a prior from history needs");
    }
    result_.setup.free_flow_kmh = model.prior->free_flow_kmh;
    span_ = model.span;
    result_.setup.prior = std::move(model.prior);
    result_.setup.scenario.model = std::move(model.options);
  }

  void keep_within_hours(ProbeRecords& records) const {
    const TimeOptions& time = setup_.scenario.time;
    const bool dated = result_.dated || (setup_.start.dated &&
                                         (setup_.recorded || (time.start && time.start->dated)));
    if (!dated && (hours_->names_days() || (log_.clock == ProbeClock::offset && !time.start))) {
      throw InputError("--typical: the records have no dates; give them some, or date time.start");
    }
    keep_records(records, [&](const Observation& record) {
      return hours_->contains(setup_.start.seconds + record.time_s);
    });
    if (records.observations.empty()) {
      throw InputError(log_.file, 0, "has no record within --typical " + request_.typical);
    }
  }

  /// Those that bear on a field: after three memories, a record has a twentieth of its weight left.
  std::size_t recent_records(const ProbeRecords& records, const FieldTime& moment) const {
    if (hours_) return records.observations.size();
    const double since_s = moment.time_s - 3 * setup_.prior->time_scale_s;
    return std::ranges::count_if(
        records.observations, [&](const Observation& record) { return record.time_s >= since_s; });
  }

  void hold_out(const ProbeRecords& records) {
    if (span_ && (result_.dated || setup_.recorded)) {
      const Instant first{setup_.start.seconds + records.observations.front().time_s,
                          setup_.start.dated};
      refuse_overlap(*span_, setup_.scenario.model.file, setup_.recorded.get(), first,
                     setup_.start.seconds + records.observations.back().time_s);
    }
    CalibrationOptions options = calibration_;
    options.held_out = draw_holdout(records.vehicles.size(), *request_.holdout, setup_.scenario);
    const std::vector<Observation> all = calibrate(records, *setup_.prior, options).observations;
    const std::vector<Figure> scores =
        hours_ ? score_typical_holdout(setup_, *hours_, all, options.held_out, ranks_)
               : score_holdout(setup_, all, options.held_out, request_.ahead_s, ranks_);
    result_.figures.insert(result_.figures.end(), scores.begin(), scores.end());
  }

  void map(std::span<const FieldTime> moments, std::span<const Observation> records) {
    const auto take = [&](const FieldTime& moment, const OfflineField& found) {
      deliver(moment, found, records);
    };
    predict_in_spells(setup_, records, moments, kMemories, take, ranks_);
  }

  void deliver(const FieldTime& moment, const OfflineField& found,
               std::span<const Observation> records) {
    const Field& field = found.field;
    const std::size_t segments = field.mean.size();
    PredictedField& last = result_.last;
    last = {moment.time_s, field, std::vector<std::uint32_t>(segments),
            std::vector<bool>(segments)};
    for (const Observation& record : records) {
      if (record.time_s > moment.known_until_s) break;
      ++last.readings[record.segment];
    }
    for (SegmentIndex s = 0; s < segments && (hours_ || !has_history_); ++s) {
      last.unknown[s] = last.readings[s] == 0 && found.explained[s] < kLeastExplained;
    }
    if (each_) each_(result_);
  }

  const PredictRequest& request_;
  const Warn& warn_;
  const FieldSink& each_;
  const Ranks& ranks_;
  std::optional<WeeklyHours> hours_;
  Prediction result_;
  const Setup& setup_ = result_.setup;
  ProbeLog log_;
  CalibrationOptions calibration_;
  bool has_history_ = false;
  std::optional<DataSpan> span_;
};

}  // namespace

Prediction predict(const Scenario& scenario, const PredictRequest& request, const Warn& warn,
                   const FieldSink& each, const Ranks& ranks) {
  return Predictor(scenario, request, warn, each, ranks).run();
}

}  // namespace roadsense
