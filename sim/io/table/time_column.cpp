#include "sim/io/table/time_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/step_time.hpp"
#include "sim/io/text/iso_time.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

// Unix seconds from 1973 on. No recording that counts from its own start lasts three years.
constexpr double kEarliestUnixS = 1e8;
// In the year 5138.
constexpr double kLatestUnixS = 1e11;

bool is_newest_first(const Table& table, Column clock) {
  std::size_t steps_on = 0;
  std::size_t steps_back = 0;
  std::optional<double> last_s;
  for (const std::string& text : clock ? table.sample(*clock) : std::vector<std::string>{}) {
    const std::optional<double> time_s = parse_time_of_day(text);
    if (time_s && last_s && time_s != last_s)
      ++(std::remainder(*time_s - *last_s, kDayS) > 0 ? steps_on : steps_back);
    last_s = time_s;
  }
  return steps_back > 1 && steps_back > 2 * steps_on;
}

Timestamp at_time_of_day(Timestamp stamp, double time_s) {
  for (std::optional<double>* reading : {&stamp.day_first_s, &stamp.month_first_s}) {
    if (*reading) *reading = std::floor(**reading / kDayS) * kDayS + time_s;
  }
  return stamp;
}

double time_of_day_in(const Timestamp& stamp) {
  const double seconds = stamp.day_first_s.value_or(stamp.month_first_s.value_or(0));
  return seconds - std::floor(seconds / kDayS) * kDayS;
}

}  // namespace

TimeColumn::TimeColumn(const Table& table, const TableOptions& options, Column otherwise)
    : table_(table),
      options_(options),
      parts_(find_time_parts(table, options, otherwise)),
      days_(is_newest_first(table, parts_.clock)) {
  if (parts_.clock) {
    holds_hours_ =
        find_column(table.header().subspan(*parts_.clock, 1), usual_names::kHour).has_value();
    unit_s_ = holds_hours_ ? 3600 : unit_of_column(table, *parts_.clock, &time_unit_s);
  }
  for (const Column& column : {parts_.clock, parts_.date})
    is_utc_ = is_utc_ || (column && is_said_to_be_utc(table, *column));
}

std::size_t TimeColumn::read(std::string_view series, const std::string& heading) {
  const std::string date = parts_.date_text(table_);
  const std::string clock = heading.empty() ? parts_.clock_text(table_) : heading;
  std::string text = date.empty() ? clock : clock.empty() ? date : date + ' ' + clock;
  const Witness here{text, table_.row().line};

  int day = 0;
  if (date.empty() && dates_.empty()) {
    const std::optional<double> time_s = time_of_day(clock);
    if (time_s && *time_s < kDayS) day = days_.day_of(*time_s, series);
    if (day != 0) text += fmt::format("\n{}", day);
  }
  if (const auto known = place_of_.find(text); known != place_of_.end()) return known->second;
  if (place_of_.size() == input_limit::kTimes)
    throw table_.error(fmt::format("more than the limit of {} times", input_limit::kTimes));
  if (date.empty()) {
    add_whole(here, day);
  } else {
    add_split(here, date, clock);
  }
  if (place_of_.empty()) first_ = here;
  return place_of_.emplace(std::move(text), place_of_.size()).first->second;
}

std::optional<double> TimeColumn::clock_number() const {
  if (!parts_.clock || parts_.minute || parts_.half_day || parts_.zone) return std::nullopt;
  return table_.try_number(*parts_.clock);
}

std::optional<double> TimeColumn::time_of_day(const std::string& clock) const {
  const std::optional<double> number = clock_number();
  if (!number) return parse_time_of_day(clock);
  // An hour may also be named by its Unix time.
  const bool is_hours = holds_hours_ && *number >= 0 && *number < kEarliestUnixS;
  return is_hours ? std::optional(*number * 3600) : std::nullopt;
}

void TimeColumn::add_whole(const Witness& here, int day) {
  const std::optional<double> of_day = time_of_day(here.text);
  std::optional<double> number = of_day ? of_day : clock_number();
  const bool is_plain = number && !of_day;
  const std::optional<Timestamp> stamp = number ? std::nullopt : parse_timestamp(here.text);
  if (!number && !stamp) number = parse_iso_duration(lower_case(here.text));
  if (!number && !stamp)
    throw bad_row(here, "is not a time; give seconds, or a date such as 2024-01-31 07:15");
  if (number ? !dates_.empty() : !numbers_.empty()) {
    throw bad_row(here, fmt::format("is another kind of time than {} on line {}",
                                    in_quotes(first_.text), first_.line));
  }
  if (stamp) return add_date(here, *stamp);
  numbers_.push_back(*number);
  days_of_numbers_.push_back(day);
  all_of_day_ = all_of_day_ && of_day;
  all_plain_ = all_plain_ && is_plain;
  if (is_plain) spelling_.note(here.text);
}

void TimeColumn::add_split(const Witness& here, const std::string& date, const std::string& clock) {
  std::optional<Timestamp> stamp = parse_day(date);
  if (!stamp) throw bad_row(here, "does not start with a date such as 2024-01-31");
  const std::optional<double> number = clock_number();
  // A date that has its own time needs no hour.
  if (number && time_of_day_in(*stamp) == 0) {
    add_date(here, *stamp);
    numbers_.push_back(*number);
    places_of_numbers_.push_back(dates_.size() - 1);
    return spelling_.note(clock);
  }
  if (number || clock.empty()) return add_date(here, *stamp);
  if (const std::optional<ZonedTime> time = parse_zoned_time(clock)) {
    stamp = at_time_of_day(*stamp, time->seconds);
    stamp->offset_s = time->offset_s;
  } else if (const std::optional<Timestamp> dated = parse_timestamp(clock)) {
    stamp = at_time_of_day(*stamp, time_of_day_in(*dated));
    stamp->offset_s = dated->offset_s;
  } else {
    throw bad_row(here, "does not end with a time of day such as 07:15");
  }
  add_date(here, *stamp);
}

void TimeColumn::add_date(const Witness& here, Timestamp stamp) {
  if (is_utc_ && !stamp.offset_s) stamp.offset_s = 0;
  dates_.push_back(stamp);
  if (stamp.offset_s != dates_.front().offset_s && options_.timezone.empty()) {
    throw error(here, fmt::format("is in another zone than {} on line {}; set timezone to the "
                                  "place's own, such as Europe/Rome",
                                  in_quotes(first_.text), first_.line));
  }
  if (stamp.day_first_s == stamp.month_first_s) return;
  std::optional<Witness>& witness = !stamp.month_first_s ? only_day_first_
                                    : !stamp.day_first_s ? only_month_first_
                                                         : either_order_;
  if (!witness) witness = here;
}

Times TimeColumn::finish(const Warn& warn) const {
  if (!dates_.empty()) return finish_dates(warn);
  if (all_plain_ && !numbers_.empty()) return finish_numbers(warn);
  const auto is_too_far = [](double time_s) { return std::abs(time_s) > input_limit::kSeconds; };
  if (std::ranges::any_of(numbers_, is_too_far))
    throw error(first_, "starts a column that holds a time of more than 300 years");
  Times times{.seconds = numbers_, .of_day = all_of_day_};
  if (numbers_.empty() || !days_.rows_were_in_order()) return times;
  const int first_day = *std::min_element(days_of_numbers_.begin(), days_of_numbers_.end());
  for (std::size_t i = 0; i < numbers_.size(); ++i)
    times.seconds[i] += (days_of_numbers_[i] - first_day) * kDayS;
  return times;
}

Times TimeColumn::finish_numbers(const Warn& warn) const {
  if (!unit_s_ && are_shares_of_day(numbers_, spelling_))
    return {.seconds = days_to_seconds(numbers_, spelling_), .of_day = true};
  Times times{numbers_, true};
  const std::string name = bare_name(table_.header()[parts_.clock.value_or(0)]);
  const bool named_as_dates = name.find("date") != std::string::npos || name == "day";
  const DayNumbers day_numbers = unit_s_.value_or(kDayS) == kDayS
                                     ? are_day_numbers(numbers_, spelling_, named_as_dates)
                                     : DayNumbers::no;
  if (day_numbers == DayNumbers::too_coarse) {
    throw error(first_,
                "looks like a spreadsheet's day number, with too few decimals to give the time; "
                "save the column as dates, or if it holds seconds name it time_s");
  }
  if (day_numbers == DayNumbers::yes) {
    times.seconds = days_to_seconds(numbers_, spelling_);
    for (double& time : times.seconds) time -= kDayNumberOf1970 * kDayS;
    return is_utc_ ? from_utc(std::move(times), warn) : times;
  }
  if (std::all_of(numbers_.begin(), numbers_.end(), parse_compact_date)) {
    for (double& time : times.seconds) time = parse_compact_date(time).value_or(0);
    return is_utc_ ? from_utc(std::move(times), warn) : times;
  }

  const double unit_s = unit_s_.value_or(1);
  const auto is_unix = [&](double n) {
    return std::abs(n) * std::min(unit_s, 1.0) >= kEarliestUnixS;
  };
  if (std::none_of(numbers_.begin(), numbers_.end(), is_unix)) {
    for (double& time : times.seconds)
      time = unit_s < 1 ? time / std::round(1 / unit_s) : time * unit_s;
    times.dated = false;
    return times;
  }
  for (double& time : times.seconds) {
    // Milliseconds, microseconds and nanoseconds are all in use.
    for (int step = 0; step < 3 && time >= kLatestUnixS; ++step) time /= 1000;
    if (time < kEarliestUnixS || time >= kLatestUnixS) {
      throw error(first_, "starts a column that holds neither plain seconds nor Unix times alone");
    }
  }
  return from_utc(std::move(times), warn);
}

Times TimeColumn::from_utc(Times times, const Warn& warn) const {
  warn_of_utc(warn);
  if (options_.timezone.empty()) return times;
  for (double& time : times.seconds) {
    const double unix_s = std::exchange(time, clock_in_zone(time, options_.timezone));
    times.utc_offsets_s.push_back(static_cast<float>(std::round(time - unix_s)));
  }
  return times;
}

bool TimeColumn::reads_day_first() const {
  const DateOrder order = options_.date_order;
  if (only_day_first_ && (only_month_first_ || order == DateOrder::month_first)) {
    throw error(*only_day_first_, "has its day first, unlike the other dates or date_order");
  }
  if (only_month_first_ && order == DateOrder::day_first) {
    throw error(*only_month_first_, "has its month first, unlike date_order");
  }
  if (either_order_ && !only_day_first_ && !only_month_first_ && order == DateOrder::unstated) {
    throw error(*either_order_,
                "could be either of two days; set date_order to day-first or month-first");
  }
  return only_day_first_ || order == DateOrder::day_first;
}

void TimeColumn::add_clock_numbers(std::vector<double>& seconds, const Warn& warn) const {
  if (numbers_.empty()) return;
  const auto of_day = numbers_to_times_of_day(numbers_, spelling_, unit_s_);
  if (!of_day) {
    throw error(first_,
                "has a number for its time of day, and nothing tells its unit; name that column "
                "hour, minute or time_s, or to read it as seconds with no date give it alone as "
                "columns.time");
  }
  for (std::size_t i = 0; i < numbers_.size(); ++i) seconds[places_of_numbers_[i]] += (*of_day)[i];
  const auto [least, most] = std::minmax_element(numbers_.begin(), numbers_.end());
  if (*least == 1 && *most == 24) {
    warn(table_.path().string() +
         ": the hours run from 1 to 24, and each is taken as the time at which its row begins");
  }
}

Times TimeColumn::finish_dates(const Warn& warn) const {
  const bool day_first = reads_day_first();
  Times times{.dated = true};
  for (const Timestamp& stamp : dates_)
    times.seconds.push_back((day_first ? stamp.day_first_s : stamp.month_first_s).value_or(0));
  add_clock_numbers(times.seconds, warn);
  for (std::size_t i = 0; i < dates_.size() && !options_.timezone.empty(); ++i) {
    if (!dates_[i].offset_s) continue;
    const double unix_s = times.seconds[i] - dates_[i].offset_s.value_or(0);
    times.seconds[i] = clock_in_zone(unix_s, options_.timezone);
    times.utc_offsets_s.push_back(static_cast<float>(std::round(times.seconds[i] - unix_s)));
  }
  if (times.utc_offsets_s.size() < dates_.size()) times.utc_offsets_s.clear();
  if (dates_.front().offset_s == 0.0) warn_of_utc(warn);
  return times;
}

void TimeColumn::warn_of_utc(const Warn& warn) const {
  if (!options_.timezone.empty()) return;
  warn(table_.path().string() +
       ": the times are in UTC and are taken as the local clock; set timezone to convert them");
}

BadRow TimeColumn::bad_row(const Witness& witness, const std::string& fault) const {
  return {table_.path(), witness.line, in_quotes(witness.text) + ' ' + fault};
}

InputError TimeColumn::error(const Witness& witness, const std::string& fault) const {
  return bad_row(witness, fault).as_refusal();
}

}  // namespace roadsense
