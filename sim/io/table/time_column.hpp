#pragma once

#include <unordered_map>

#include "core/base/warn.hpp"
#include "sim/io/table/day_counter.hpp"
#include "sim/io/table/time_numbers.hpp"
#include "sim/io/table/time_parts.hpp"
#include "sim/io/text/clock.hpp"

namespace roadsense {

struct Times {
  std::vector<double> seconds;
  bool dated = false;
  /// They were written as `07:15`, and count from a midnight that the table does not name.
  bool of_day = false;
  /// For times that were converted to a zone, how far its clock was ahead of UTC. Else empty.
  std::vector<float> utc_offsets_s;
};

/// Collects the times of a table. What they mean is settled only at the end, since any one row,
/// such as 13/01/2024, can show how all are to be read.
class TimeColumn {
 public:
  /// Takes the columns that `options` give or that have the usual names, or else `otherwise`.
  TimeColumn(const Table& table, const TableOptions& options, Column otherwise = {});

  bool found() const { return parts_.clock || parts_.has_date(); }
  bool uses(std::size_t column) const { return parts_.uses(column); }
  /// Reads the present row's time, and gives its place in the result. Equal times mostly share one.
  /// `series` is the row's detector or vehicle, whose times of day may run past midnight.
  /// `heading` is the time of day, or the whole time, where the header holds it.
  std::size_t read(std::string_view series = {}, const std::string& heading = "");
  /// For a table whose header holds the times: what its rows have can only be a date.
  void expect_headings() {
    if (!parts_.has_date()) parts_.date = parts_.clock;
    parts_.clock.reset();
  }
  Times finish(const Warn& warn) const;

 private:
  /// The first value that showed something about the whole column.
  struct Witness {
    std::string text;
    std::size_t line = 0;
  };

  std::optional<double> clock_number() const;
  std::optional<double> time_of_day(const std::string& clock) const;
  void add_whole(const Witness& here, int day);
  void add_split(const Witness& here, const std::string& date, const std::string& clock);
  void add_date(const Witness& here, Timestamp stamp);
  bool reads_day_first() const;
  void add_clock_numbers(std::vector<double>& seconds, const Warn& warn) const;
  Times finish_numbers(const Warn& warn) const;
  Times finish_dates(const Warn& warn) const;
  Times from_utc(Times times, const Warn& warn) const;
  void warn_of_utc(const Warn& warn) const;
  BadRow bad_row(const Witness& witness, const std::string& fault) const;
  InputError error(const Witness& witness, const std::string& fault) const;

  const Table& table_;
  const TableOptions& options_;
  TimeParts parts_;
  DayCounter days_;
  std::optional<double> unit_s_;
  bool holds_hours_ = false;
  bool is_utc_ = false;

  std::unordered_map<std::string, std::size_t> place_of_;
  std::vector<Timestamp> dates_;
  /// With no dates, one for each place. Beside dates, one for each of `places_of_numbers_`.
  std::vector<double> numbers_;
  std::vector<int> days_of_numbers_;
  std::vector<std::size_t> places_of_numbers_;
  Spelling spelling_;
  bool all_of_day_ = true;
  bool all_plain_ = true;
  Witness first_;
  std::optional<Witness> only_day_first_;
  std::optional<Witness> only_month_first_;
  std::optional<Witness> either_order_;
};

}  // namespace roadsense
