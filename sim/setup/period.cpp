#include "sim/setup/period.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "sim/io/text/moment.hpp"
#include "sim/scenario/limits.hpp"

namespace roadsense {
namespace {

using namespace std::chrono_literals;

/// Generated traffic starts on a Tuesday, as the morning's rush begins to build.
constexpr std::chrono::sys_seconds kGeneratedStart =
    std::chrono::sys_days(2024y / 3 / 5) + 6h + 30min;
constexpr double kOpenEndedSeconds = 3 * 3600;

std::string span_text(double seconds) { return format_moment({seconds, false}); }

Instant counted_from(Instant first, const TimeOptions& time) {
  const double base_s = time.start_is_time_of_day ? midnight_before(first.seconds) : first.seconds;
  return {base_s + time.start->seconds, first.dated};
}

void check_inside(const TimeOptions& time, const SpeedTable& recorded, double from_s, double to_s) {
  const double first_s = recorded.times_s.front();
  constexpr double kRounding = 1e-3;
  if (from_s >= first_s && from_s < recorded.end_s && to_s <= recorded.end_s + kRounding) return;
  const auto text = [&](double s) { return format_moment({s, recorded.dated}); };
  throw time.origin.error(fmt::format("time: the run {}, but the traffic file covers {} to {}",
                                      from_s < first_s || from_s >= recorded.end_s
                                          ? "starts at " + text(from_s)
                                          : "ends at " + text(to_s),
                                      text(first_s), text(recorded.end_s)));
}

void check_has_truth(const TimeOptions& time, const SpeedTable& recorded, double from_s,
                     double to_s) {
  if (from_s + time.warmup_s < to_s) from_s += time.warmup_s;
  if (recorded.has_value_in(from_s, to_s)) return;
  const auto text = [&](double s) { return format_moment({s, recorded.dated}); };
  throw time.origin.error(fmt::format(
      "time: the traffic file has no speed {}, so nothing could be scored; choose another time",
      from_s < to_s ? "from " + text(from_s) + " to " + text(to_s) : "at " + text(from_s)));
}

/// Plain seconds may as well count from midnight, or be those of the traffic file.
void check_seconds_count_from_start(const ProbeLog& log, const Setup& setup, const Warn& warn) {
  const SpeedTable* recorded = setup.recorded.get();
  const double of_day_s = setup.start.seconds - midnight_before(setup.start.seconds);
  const bool begins_late = log.first_s >= std::max(of_day_s / 2, 900.0) && log.last_s >= of_day_s;
  // A run's own records state their noise.
  if (log.first_s < 0 || (log.may_be_own && log.has_noise && !begins_late)) return;
  const bool fills_a_day =
      log.last_s > std::max(0.75 * kDayS, kDayS - of_day_s) && log.last_s <= kDayS;
  const double late_s = recorded != nullptr ? setup.start.seconds - recorded->times_s.front() : 0;
  const bool outlasts_traffic = late_s > 0 && setup.start.seconds + log.last_s > recorded->end_s;
  const bool may_be_sumos = late_s > 0 && recorded->gaps_are_empty_roads;
  const std::string doubt = fmt::format(
      "its seconds, {:.0f} to {:.0f}, could count from time.start ({}), from midnight or on the "
      "traffic file's clock; set probes.seconds_from to start, midnight or traffic",
      log.first_s, log.last_s, format_moment(setup.start));
  if ((of_day_s > 0 && (begins_late || fills_a_day)) || outlasts_traffic ||
      (may_be_sumos && !log.may_be_own))
    throw InputError(log.file, 0, doubt);
  // As `match` writes them, they count from the start.
  if (may_be_sumos) warn(log.file.string() + ": " + doubt);
}

/// Where no recording ends the run, a budget of observations must have time to be spent.
double open_ended_duration(const TimeOptions& time) {
  const auto steps = static_cast<double>(std::min(time.observations.value_or(0), limit::kSteps));
  return std::max(kOpenEndedSeconds, steps * time.step_s);
}

}  // namespace

Instant resolve_start(const TimeOptions& time, const SpeedTable* recorded) {
  const Instant first =
      recorded != nullptr
          ? Instant{recorded->times_s.front(), recorded->dated}
          : Instant{static_cast<double>(kGeneratedStart.time_since_epoch().count()), true};
  if (!time.start) return first;
  if (time.start->dated) {
    if (first.dated) return *time.start;
    throw time.origin.error(
        "time.start: the traffic file has no dates; give an offset such as 5min, or date the file "
        "with traffic.start");
  }
  return counted_from(first, time);
}

void date_by_records(TimeOptions& time, ProbeClock clock, double first_s) {
  if (clock == ProbeClock::offset || (time.start && time.start->dated)) return;
  const Instant first{std::floor(first_s), clock == ProbeClock::dated};
  time.start = time.start ? counted_from(first, time) : first;
  time.start_is_time_of_day = !first.dated;
}

double start_on_clock(ProbeClock clock, double first_s, const Setup& setup) {
  const double start_s = setup.start.seconds;
  if (clock == ProbeClock::offset) return 0;
  if (clock == ProbeClock::dated) return start_s;
  if (clock == ProbeClock::of_day) return start_s - midnight_before(start_s);
  // SUMO's clock is that of the traffic file, before traffic.start moved it.
  if (setup.recorded) {
    const std::optional<Instant>& moved = setup.scenario.traffic.recorded->start;
    if (moved || !setup.recorded->dated) return start_s - moved.value_or(Instant{}).seconds;
  }
  return start_s - midnight_before(start_s) + midnight_before(first_s);
}

double start_on_clock_of(const ProbeLog& log, const Setup& setup) {
  return start_on_clock(log.clock, log.first_s, setup);
}

double checked_start_on_clock_of(const ProbeLog& log, const Setup& setup, const Warn& warn) {
  const SpeedTable* recorded = setup.recorded.get();
  if (recorded != nullptr && !recorded->dated && log.clock == ProbeClock::dated) {
    throw InputError(log.file, 0,
                     "has dates, but the traffic file has none; date it with traffic.start");
  }
  if (log.clock == ProbeClock::offset && !setup.scenario.probes.seconds_from &&
      !setup.scenario.traffic.freeze && (recorded != nullptr || setup.scenario.time.start))
    check_seconds_count_from_start(log, setup, warn);
  return start_on_clock_of(log, setup);
}

double resolve_duration(const Scenario& scenario, const SpeedTable* recorded, Instant start,
                        const Warn& warn) {
  const TimeOptions& time = scenario.time;
  const bool bounded = recorded != nullptr && !scenario.traffic.freeze;
  const double duration_s = time.duration_s.value_or(bounded ? recorded->end_s - start.seconds
                                                             : open_ended_duration(time));
  if (recorded != nullptr) {
    const double end_s = start.seconds + (bounded ? duration_s : 0);
    check_inside(time, *recorded, start.seconds, end_s);
    check_has_truth(time, *recorded, start.seconds, end_s);
  }
  check_step_count(duration_s, time);
  if (time.warmup_s >= duration_s) {
    warn(fmt::format("the warm-up of {} fills the whole run of {}, so nothing is scored",
                     span_text(time.warmup_s), span_text(duration_s)));
  }
  for (const Event& event : scenario.events) {
    if (event.at_s < duration_s) continue;
    warn(fmt::format("the event at {} falls after the run's end", span_text(event.at_s)));
  }
  return duration_s;
}

}  // namespace roadsense
