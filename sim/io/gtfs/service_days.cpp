#include "sim/io/gtfs/service_days.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <roadsense/error.hpp>

#include "core/base/interrupt.hpp"
#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"

namespace roadsense {
namespace {

using Day = GtfsFeed::Day;

constexpr int kWeek = 7;

/// From 0 for Monday.
int weekday_of(Day day) { return (day % kWeek + kWeek + 3) % kWeek; }

bool usually_runs(const GtfsFeed::Service& service, Day day) {
  return day >= service.first && day <= service.last &&
         (service.weekdays >> weekday_of(day) & 1U) != 0;
}

bool runs_on(const GtfsFeed::Service& service, Day day) {
  const auto exception = service.exceptions.find(day);
  return exception != service.exceptions.end() ? exception->second : usually_runs(service, day);
}

/// For each day from `first` to `last`. A calendar may run for centuries, so only its ends are
/// noted, and each day then takes over the count of a week before.
std::vector<double> trips_by_day(const GtfsFeed& feed, Day first, Day last) {
  std::vector<double> by_service(feed.services.size());
  for (const GtfsFeed::Trip& trip : feed.trips)
    by_service[trip.service] += static_cast<double>(trip.departures_s.size());
  std::vector<double> trips(last - first + 1 + kWeek);
  for (std::size_t i = 0; i < by_service.size(); ++i) {
    const GtfsFeed::Service& service = feed.services[i];
    for (Day day = service.first; day < service.first + kWeek; ++day) {
      if (!usually_runs(service, day)) continue;
      trips[day - first] += by_service[i];
      trips[day - first + kWeek * ((service.last - day) / kWeek + 1)] -= by_service[i];
    }
  }
  for (std::size_t day = kWeek; day < trips.size(); ++day) trips[day] += trips[day - kWeek];
  for (std::size_t i = 0; i < by_service.size(); ++i) {
    for (const auto& [day, runs] : feed.services[i].exceptions) {
      if (runs != usually_runs(feed.services[i], day))
        trips[day - first] += runs ? by_service[i] : -by_service[i];
    }
  }
  return trips;
}

}  // namespace

std::vector<TripRun> runs_between(const GtfsFeed& feed, Day day, double from_s, double until_s) {
  std::vector<TripRun> runs;
  for (std::uint32_t t = 0; t < feed.trips.size(); ++t) {
    stop_if_interrupted();
    const GtfsFeed::Trip& trip = feed.trips[t];
    for (const double departure_s : trip.departures_s) {
      auto later = static_cast<Day>(std::ceil((from_s - departure_s - trip.duration_s()) / kDayS));
      for (; departure_s + later * kDayS < until_s; ++later) {
        const double start_s = departure_s + later * kDayS;
        if (runs_on(feed.services[trip.service], day + later))
          runs.push_back({t, start_s, start_s + trip.duration_s()});
      }
    }
  }
  std::ranges::stable_sort(runs, {}, &TripRun::start_s);
  return runs;
}

ServiceDays service_days(const GtfsFeed& feed) {
  Day first = INT_MAX;
  Day last = INT_MIN;
  const auto include = [&](Day day) {
    first = std::min(first, day);
    last = std::max(last, day);
  };
  for (const GtfsFeed::Service& service : feed.services) {
    for (const auto& exception : service.exceptions) include(exception.first);
    if (service.first > service.last) continue;
    include(service.first);
    include(service.last);
  }
  const std::vector<double> trips =
      first <= last ? trips_by_day(feed, first, last) : std::vector<double>();
  const auto trips_on = [&](Day day) { return trips[day - first]; };
  std::vector<Day> days;
  for (Day day = first; day <= last; ++day) {
    if (trips_on(day) > 0) days.push_back(day);
  }
  if (days.empty()) throw InputError(feed.file, 0, "has no day on which a bus runs");

  ServiceDays found{days.front(), days.back()};
  const auto keep_if_any = [&](const auto& is_wanted) {
    if (std::ranges::any_of(days, is_wanted)) std::erase_if(days, std::not_fn(is_wanted));
  };
  keep_if_any([](Day day) { return weekday_of(day) < 5; });
  // A few routes may be listed for years beyond the others.
  const double most = trips_on(std::ranges::max(days, {}, trips_on));
  keep_if_any([&](Day day) { return 2 * trips_on(day) >= most; });
  std::ranges::stable_sort(days, {}, trips_on);
  const double usual = trips_on(days[days.size() / 2]);
  keep_if_any([&](Day day) { return trips_on(day) == usual; });
  keep_if_any([](Day day) { return weekday_of(day) >= 1 && weekday_of(day) <= 3; });
  found.typical = days.front();
  return found;
}

std::string day_text(Day day) {
  constexpr std::array kNames{"Monday", "Tuesday",  "Wednesday", "Thursday",
                              "Friday", "Saturday", "Sunday"};
  return fmt::format("{} {}", kNames[weekday_of(day)], format_date(day * kDayS));
}

std::string hour_text(double time_s) {
  const double minutes = std::round(std::max(time_s, 0.0) / 60);
  return fmt::format("{:02.0f}:{:02.0f}", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string hours_text(std::span<const TripRun> runs) {
  std::vector<std::string> periods;
  for (auto run = runs.begin(); run != runs.end();) {
    const double start_s = run->start_s;
    double end_s = run->end_s;
    for (; run != runs.end() && run->start_s <= end_s + kHourS / 2; ++run)
      end_s = std::max(end_s, run->end_s);
    periods.push_back(hour_text(start_s) + " to " + hour_text(end_s));
  }
  return fmt::format("{}", fmt::join(periods, " and "));
}

}  // namespace roadsense
