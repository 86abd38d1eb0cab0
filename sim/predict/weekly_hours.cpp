#include "sim/predict/weekly_hours.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <roadsense/error.hpp>
#include <string>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// 1 January 1970 was a Thursday.
constexpr int kFirstMonday = 4;

InputError unreadable(std::string_view part) {
  return InputError("cannot read " + in_quotes(part) +
                    "; write days, hours or both, such as \"Mon-Fri 07:00-09:00\"");
}

std::size_t weekday(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};
  for (std::size_t day = 0; day < kNames.size(); ++day) {
    if (name.size() > 1 && kNames[day].starts_with(name)) return day;
  }
  throw unreadable(name);
}

double hour_s(std::string_view text) {
  const auto seconds =
      parse_time_of_day(parse_number(text) ? std::string(text) + ":00" : std::string(text));
  if (!seconds || *seconds > kDayS) throw unreadable(text);
  return *seconds;
}

}  // namespace

WeeklyHours::WeeklyHours(std::string_view text) {
  std::string plain = lower_case(text);
  for (const char* dash : {"\xE2\x80\x93", " to ", " -", "- "})
    boost::replace_all(plain, dash, "-");
  if (trim(plain).empty()) throw unreadable(text);
  const std::string_view all = plain;
  const std::size_t hours_at = std::min(all.find_first_of("0123456789"), all.size());
  for (const std::string_view range : split(all.substr(0, hours_at), ", ")) add_days(range);
  if (days_.none()) days_.set();
  if (hours_at == all.size()) return;
  const std::vector<std::string_view> ends = split(all.substr(hours_at), "-");
  if (ends.size() != 2) throw unreadable(all.substr(hours_at));
  from_s_ = hour_s(ends[0]);
  length_s_ = hour_s(ends[1]) - from_s_;
  if (length_s_ < 0) length_s_ += kDayS;
  if (length_s_ == 0) throw InputError("the hours end as they begin");
}

void WeeklyHours::add_days(std::string_view range) {
  if (range == "daily") range = "mon-sun";
  if (is_one_of(range, {"weekday", "weekdays"})) range = "mon-fri";
  if (is_one_of(range, {"weekend", "weekends"})) range = "sat-sun";
  const std::size_t dash = range.find('-');
  std::size_t day = weekday(range.substr(0, dash));
  const std::size_t last = dash == std::string_view::npos ? day : weekday(range.substr(dash + 1));
  for (days_.set(last); day != last; day = (day + 1) % days_.size()) days_.set(day);
}

double WeeklyHours::day_of(double clock_s) const { return std::floor((clock_s - from_s_) / kDayS); }

bool WeeklyHours::contains(double clock_s) const {
  const double day = day_of(clock_s);
  const double since_monday = day - kFirstMonday - 7 * std::floor((day - kFirstMonday) / 7);
  return days_[static_cast<std::size_t>(since_monday)] &&
         clock_s - day * kDayS - from_s_ < length_s_;
}

std::vector<double> WeeklyHours::sample_times_s() const {
  const int count = static_cast<int>(std::ceil(length_s_ / 1800));
  std::vector<double> times_s;
  for (int day = 0; day < 7; ++day) {
    for (int i = 0; i < count && days_[day]; ++i) {
      times_s.push_back((kFirstMonday + day) * kDayS + from_s_ + (i + 0.5) * length_s_ / count);
    }
  }
  return times_s;
}

}  // namespace roadsense
