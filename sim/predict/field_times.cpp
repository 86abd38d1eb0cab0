#include "sim/predict/field_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/text/moment.hpp"
#include "sim/setup/period.hpp"

namespace roadsense {
namespace {

constexpr double kMostFields = 100'000;

Instant parse_at(const std::string& text) try {
  return parse_moment(text);
} catch (const InputError& error) {
  throw InputError(fmt::format("--at: {}", error.what()));
}

/// In seconds from the start. A time of day falls on the day of the last record.
double chosen_time(const std::string& text, const Setup& setup, const ProbeLog& log) {
  const Instant at = parse_at(text);
  const bool dated = log.clock == ProbeClock::dated ||
                     (setup.start.dated && (setup.recorded || setup.scenario.time.start));
  if (at.dated && !dated) {
    throw InputError("--at: neither the records nor the scenario have dates; give an offset");
  }
  if (at.dated) return at.seconds - setup.start.seconds;
  const bool on_a_clock = dated || log.clock != ProbeClock::offset;
  if (!on_a_clock || text.find(':') == std::string::npos) return at.seconds;
  const double last_s = setup.start.seconds + log.last_s;
  return midnight_before(last_s) + at.seconds - setup.start.seconds;
}

/// Round times from the first record on: round on the records' own clock.
void add_regular_times(std::vector<double>& times_s, double every_s, const Setup& setup,
                       const ProbeLog& log) {
  const double first_s = log.first_s;
  const double last_s = *std::max_element(times_s.begin(), times_s.end());
  if ((last_s - first_s) / every_s > kMostFields) {
    throw InputError(fmt::format("--every: that makes more than {} fields", kMostFields));
  }
  const double zero_s = start_on_clock_of(log, setup);
  const double round_s = std::ceil((zero_s + first_s) / every_s) * every_s - zero_s;
  for (int i = 0; round_s + i * every_s < last_s; ++i) times_s.push_back(round_s + i * every_s);
}

}  // namespace

std::vector<double> chosen_times(const PredictRequest& request, const Setup& setup,
                                 const ProbeLog& log, const Warn& warn) {
  std::vector<double> times_s;
  for (const std::string& text : request.at) {
    times_s.push_back(chosen_time(text, setup, log));
    if (times_s.back() < log.first_s) {
      warn(fmt::format("--at {} is before the first record, so that field is the prior", text));
    }
  }
  return times_s;
}

std::vector<FieldTime> field_times(std::vector<double> times_s, const PredictRequest& request,
                                   const Setup& setup, const ProbeLog& log) {
  if (request.every_s) add_regular_times(times_s, *request.every_s, setup, log);
  std::sort(times_s.begin(), times_s.end());
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  std::vector<FieldTime> moments;
  moments.reserve(times_s.size());
  for (const double time_s : times_s) moments.push_back({time_s, time_s + request.ahead_s});
  return moments;
}

void predict_in_spells(const Setup& setup, std::span<const Observation> records,
                       std::span<const FieldTime> moments, double memories, const OfflineSink& take,
                       const Ranks& ranks) {
  const double reach_s = memories * setup.prior->time_scale_s;
  while (!moments.empty()) {
    const double first_s = moments.front().known_until_s;
    const std::span spell(moments.begin(), std::ranges::upper_bound(moments, first_s + reach_s, {},
                                                                    &FieldTime::known_until_s));
    const std::span telling(
        std::ranges::lower_bound(records, first_s - reach_s, {}, &Observation::time_s),
        std::ranges::upper_bound(records, spell.back().known_until_s, {}, &Observation::time_s));
    predict_offline(setup.map->network, *setup.prior, setup.scenario.fusion, telling, spell, take,
                    ranks);
    moments = moments.subspan(spell.size());
  }
}

}  // namespace roadsense
