#include "sim/setup/history_overlap.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/crc.hpp>

#include "core/base/step_time.hpp"
#include "core/model/prior.hpp"
#include "sim/io/text/moment.hpp"

namespace roadsense {
namespace {

/// The same for a file whatever unit or dates it is read with: it goes by whether the first speeds
/// rise or fall.
std::string recording_id(const SpeedTable& table) {
  constexpr std::size_t kFirstValues = 64;
  constexpr std::size_t kTellingChanges = 24;
  boost::crc_32_type changes;
  boost::crc_32_type speeds;
  std::size_t changed = 0;
  for (const Detector& detector : table.detectors) {
    const std::vector<SpeedSeries::Value> values = detector.series.values();
    for (std::size_t i = 0; i < std::min(values.size(), kFirstValues); ++i) {
      const float change = values[i].kmh - values[i - (i > 0 ? 1 : 0)].kmh;
      changes.process_byte(change > 0 ? 1 : change < 0 ? 2 : 0);
      speeds.process_bytes(&values[i].kmh, sizeof(float));
      changed += change != 0 ? 1 : 0;
    }
  }
  return fmt::format("r{:08x}", (changed < kTellingChanges ? speeds : changes).checksum());
}

}  // namespace

double history_ends_s(const SpeedTable& history, const SpeedTable* traffic, Instant start) {
  double ends_s = kForever;
  if (traffic != nullptr && recording_id(history) == recording_id(*traffic)) {
    // By row, since the two may have been given different starts or intervals.
    const auto after = std::ranges::upper_bound(traffic->times_s, start.seconds);
    const std::size_t row = std::max<std::ptrdiff_t>(after - traffic->times_s.begin() - 1, 0);
    if (row < history.times_s.size()) {
      ends_s = history.times_s[row] + (start.seconds >= traffic->end_s ? history.interval_s : 0);
    }
  }
  const double end_s = traffic != nullptr ? traffic->end_s : start.seconds + kDayS;
  const bool same_days = history.dated && start.dated && history.times_s.front() < end_s;
  return same_days ? std::min(ends_s, start.seconds) : ends_s;
}

DataSpan span_of(Instant from, double until_s, const SpeedTable* source) {
  DataSpan span{from, {until_s, from.dated}};
  if (source == nullptr) return span;
  span.recording = recording_id(*source);
  span.recording_start_s = source->times_s.front();
  return span;
}

void refuse_overlap(const DataSpan& span, const std::filesystem::path& file,
                    const SpeedTable* traffic, Instant start, double end_s) {
  const auto overlaps = [&](double shift_s) {
    return !has_reached(start.seconds + shift_s, span.until.seconds) &&
           !has_reached(span.from.seconds, end_s + shift_s);
  };
  const bool same_recording = traffic != nullptr && span.recording == recording_id(*traffic);
  if (!(span.from.dated && start.dated && overlaps(0)) &&
      !(same_recording && overlaps(span.recording_start_s - traffic->times_s.front()))) {
    return;
  }
  throw InputError(
      file, 0,
      fmt::format("was fitted on the speeds from {} to {}, and would be scored on the same ones, "
                  "from {}; fit it with a time.start no later than that, or score another period",
                  format_moment(span.from), format_moment(span.until), format_moment(start)));
}

}  // namespace roadsense
