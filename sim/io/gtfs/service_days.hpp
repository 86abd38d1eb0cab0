#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/io/gtfs/feed.hpp"

namespace roadsense {

/// One making of a trip.
struct TripRun {
  std::uint32_t trip = 0;
  /// From its first stop, and at its last.
  double start_s = 0;
  double end_s = 0;
};

/// Those that are under way at some time from `from_s` to `until_s`, by their starts. All times
/// count from the midnight of `day`, and trips of the days around it are included.
std::vector<TripRun> runs_between(const GtfsFeed& feed, GtfsFeed::Day day, double from_s,
                                  double until_s);

struct ServiceDays {
  GtfsFeed::Day first = 0;
  GtfsFeed::Day last = 0;
  /// A weekday with the usual number of trips, or any such day if no bus runs on weekdays.
  GtfsFeed::Day typical = 0;
};
/// Throws an InputError if no bus runs on any day.
ServiceDays service_days(const GtfsFeed& feed);

/// `Tuesday 2019-04-16`.
std::string day_text(GtfsFeed::Day day);
/// `07:30`, and `25:10` past midnight.
std::string hour_text(double time_s);
/// When any of them is under way, as `05:10 to 09:00 and 15:00 to 19:20`. They are by their starts.
std::string hours_text(std::span<const TripRun> runs);

}  // namespace roadsense
