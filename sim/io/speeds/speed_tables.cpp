#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/places/place_columns.hpp"
#include "sim/io/speeds/intervals.hpp"
#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/speeds/speed_collector.hpp"
#include "sim/io/speeds/speed_formats.hpp"
#include "sim/io/speeds/time_headings.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

std::string segment_names() { return std::string(usual_names::kSegment) + " id"; }

Column find_travel_time(Cells header) {
  return find_column(header, usual_names::kTravelTime, &time_unit_s, "in");
}

bool is_speed_header(Cells row, const SpeedCollector& collector) {
  if (!time_headings(row).empty()) return true;
  if ((find_speed_column(row) || find_travel_time(row)) &&
      (find_column(row, segment_names()) || has_place_columns(row)))
    return true;
  std::size_t filled = 0;
  std::size_t known = 0;
  for (const std::string& cell : row) {
    if (cell.empty()) continue;
    ++filled;
    known += collector.knows(std::string(without_formula_guard(cell))) ? 1 : 0;
  }
  // A row of a long table has one id, and at least as many other cells.
  return 2 * known > filled;
}

/// The file's `start` is added to undated times, but times of day that follow it hold it already.
Times counted_from_start(Times times, const std::optional<Instant>& start) {
  if (!times.of_day || !start || times.seconds.empty()) return times;
  const double start_of_day_s = start->seconds - midnight_before(start->seconds);
  if (*std::min_element(times.seconds.begin(), times.seconds.end()) < start_of_day_s) return times;
  for (double& time_s : times.seconds) time_s -= start_of_day_s;
  return times;
}

class SpeedTableReader {
 public:
  SpeedTableReader(const SpeedFile& source, const RoadMap& map, const Warn& warn)
      : source_(source),
        map_(map),
        warn_(warn),
        collector_(source, map, warn),
        table_(
            source.file, [&](Cells row) { return is_speed_header(row, collector_); },
            source.table.columns.of_readings()),
        segment_(choose_column(table_, source.table.columns.segment, segment_names())),
        speed_(choose_speed_column(table_, source.table)),
        cells_(table_, source.table, speed_ ? speed_->unit : std::nullopt),
        time_(table_, source.table, column_of_times()) {}

  SpeedTable read() {
    if (table_.first_row().empty()) throw table_.error("there are no speeds below the header");
    const std::string& named = source_.table.columns.travel_time;
    if (!speed_ || !named.empty())
      travel_time_ =
          named.empty() ? find_travel_time(table_.header()) : choose_column(table_, named, "");
    if (table_.has_header() && !speed_ && !travel_time_) headings_ = time_headings(table_.header());
    // OpenStreetMap's ids can look like times, and so can a first row that was taken for a header.
    const auto is_id = [&](const TimeHeading& one) {
      return collector_.knows(table_.text(one.column));
    };
    if (!headings_.empty() && (holds_times(headings_.front().column) ||
                               (!segment_ && std::ranges::any_of(headings_, is_id))))
      headings_.clear();
    if (speed_ || travel_time_ || !headings_.empty()) {
      read_long();
    } else if (segment_) {
      throw no_such_column(table_, "speed", "name it with columns.speed or columns.travel_time");
    } else {
      read_wide();
    }
    cells_.report_impossible(warn_);
    SpeedTable speeds = collector_.finish(times());
    if (speeds.segments.empty()) throw InputError(source_.file, 0, "every speed is missing");
    find_intervals(speeds, source_.table.interval_s);
    report();
    return speeds;
  }

 private:
  /// Whatever its name.
  Column column_of_times() const {
    const Cells first = table_.first_row();
    for (std::size_t column = 0; column < std::min(first.size(), table_.header().size());
         ++column) {
      if (parse_number(first[column]) || collector_.knows(table_.text(column))) continue;
      if (parse_timestamp(first[column]) || parse_time_of_day(first[column])) return column;
    }
    return std::nullopt;
  }

  bool holds_times(std::size_t column) const {
    const std::vector<std::string> cells = table_.sample(column);
    return !cells.empty() && cells.front().find(':') != std::string::npos;
  }

  void add(std::size_t row, std::size_t target, double speed_kmh) {
    if (speed_kmh < 0) {
      ++negatives_;
      return;
    }
    cells_.note(collector_.segment_in(target), speed_kmh);
    collector_.add(row, target, speed_kmh);
  }

  /// A long table may say itself where its rows are, unless its ids are those of segments.
  std::optional<PlaceColumns> own_places() const {
    const bool is_by_id =
        !source_.locations.empty() || (segment_ && names_segments(table_, *segment_, map_));
    if (is_by_id ||
        (!has_place_columns(table_.header()) && source_.table.columns.of_places().empty()))
      return std::nullopt;
    return std::optional<PlaceColumns>(std::in_place, table_, source_.table, map_);
  }

  /// A row is of one detector: at one time, or with a column for each time.
  void read_long() {
    std::optional<PlaceColumns> own = own_places();
    PlaceColumns* const places = own && own->found() ? &*own : nullptr;
    if (!headings_.empty()) time_.expect_headings();
    if (!segment_ && places == nullptr && !headings_.empty() && !time_.uses(0)) segment_ = 0;
    if (!segment_ && places == nullptr)
      throw no_such_column(table_, "segment", "name it with columns.segment");
    if (travel_time_) {
      travel_unit_s_ = unit_of_column(table_, *travel_time_, &time_unit_s).value_or(1);
      length_ = choose_measure(table_, "", usual_names::kVendorLength, &length_unit_m);
    }
    // With no times, only a single snapshot makes sense.
    std::size_t seen = 0;
    untimed_rows_ = 1;
    BadRows bad_cells("cell");
    table_.for_each_row(warn_, [&] {
      // A vendor may use one id for both directions, or for a link that it has redrawn.
      const std::string id = places == nullptr ? table_.id(segment_.value_or(0))
                             : segment_        ? table_.text(*segment_) + ' ' + places->key()
                                               : places->key();
      const double speed_kmh = speed_ && !travel_time_ ? cells_.read(speed_->column) : NAN;
      const std::size_t row = time_.found() && headings_.empty() ? time_.read(id) : 0;
      const Column target = collector_.column_of(id, places);
      if (!target) return;
      if (!has_times() && *target < seen) {
        throw no_such_column(table_, "time",
                             in_quotes(id) + " stands twice, so name it with columns.time");
      }
      seen = std::max(seen, *target + 1);
      if (headings_.empty())
        return add(row, *target,
                   travel_time_ ? speed_from_time(*travel_time_, *target) : speed_kmh);
      const std::string line = std::to_string(table_.row().line);
      for (const TimeHeading& heading : headings_) {
        const std::size_t own_row = time_.read(line, heading.time);
        bad_cells.attempt([&] { add(own_row, *target, cells_.read(heading.column)); });
      }
    });
    bad_cells.report(warn_);
    if (places == nullptr) return;
    if (seen == 0) throw InputError(source_.file, 0, places->report());
    warn_(source_.file.string() + ": " + places->report());
  }

  double speed_from_time(std::size_t column, std::size_t target) {
    const double stated_m = length_ && length_->unit
                                ? table_.try_number(length_->column).value_or(0) * *length_->unit
                                : 0;
    const double length_m = stated_m > 0 ? stated_m : collector_.length_m(target);
    if (std::isnan(length_m)) {
      throw table_.error(
          "a travel time needs its link's length; add a column such as length_m, or place the link "
          "by its line or its two ends");
    }
    return cells_.read_travel_time(column, travel_unit_s_, length_m);
  }

  bool has_times() const { return time_.found() || !headings_.empty(); }

  /// The id that heads a column of a wide table, without a unit that follows it: `a1 (mph)`.
  std::pair<std::string, std::optional<double>> id_and_unit(std::size_t column) const {
    const std::string name = table_.text(column);
    for (std::size_t end = 1; end < name.size() && !collector_.knows(name); ++end) {
      if (std::string_view(" _([").find(name[end]) == std::string_view::npos) continue;
      const std::optional<double> unit = speed_unit_kmh(name.substr(end));
      if (unit && collector_.knows(name.substr(0, end))) return {name.substr(0, end), unit};
    }
    return {name, take_unit(table_.unit_text(column), &speed_unit_kmh).unit};
  }

  void check_has_header() const {
    for (const std::string& name : table_.header()) {
      if (name.find(':') == std::string::npos || !parse_timestamp(name)) continue;
      throw table_.error(
          "this row holds a time where a header should be; give the columns by position, as in "
          "columns: {time: 1, segment: 2, speed: 3}");
    }
  }

  void read_wide() {
    check_has_header();
    struct Target {
      std::size_t column;
      std::size_t place;
      std::optional<double> unit_kmh;
    };
    std::vector<Target> targets;
    for (std::size_t column = 0; column < table_.header().size(); ++column) {
      if (time_.uses(column) || table_.header()[column].empty()) continue;
      auto [id, unit_kmh] = id_and_unit(column);
      const Column place = collector_.column_of(id);
      if (!place) continue;
      if (source_.table.unit_kmh) {
        unit_kmh.reset();
      } else if (!unit_kmh && !table_.unit_text(column).empty()) {
        unit_kmh = speed_unit_of(table_, column);
      }
      targets.push_back({column, *place, unit_kmh});
    }
    if (targets.empty()) return;
    columns_have_units_ =
        std::ranges::all_of(targets, [](const Target& one) { return one.unit_kmh.has_value(); });
    BadRows bad_cells("cell");
    table_.for_each_row(warn_, [&] {
      if (table_.row().cells.size() < table_.header().size()) {
        throw table_.bad_row(fmt::format("this row has {}, and the header has {}",
                                         counted(table_.row().cells.size(), "cell"),
                                         table_.header().size()));
      }
      const std::size_t row = time_.found() ? time_.read() : untimed_row();
      for (const Target& target : targets)
        bad_cells.attempt(
            [&] { add(row, target.place, cells_.read(target.column, target.unit_kmh)); });
    });
    bad_cells.report(warn_);
  }

  /// Dropping a row that is empty or bad would move every later row in time.
  std::size_t untimed_row() {
    if (!source_.table.interval_s && untimed_rows_ > 0) {
      throw InputError(source_.file, 0,
                       "has no time column; give the time between rows as interval, or name the "
                       "column with columns.time. The header is " +
                           listed(table_.header()));
    }
    const CsvRow& row = table_.row();
    if (row.empty_rows_above > 0 && first_row_after_gap_ == 0) first_row_after_gap_ = row.line;
    untimed_rows_ = table_.row_number() + 1;
    return table_.row_number();
  }

  Times times() const {
    if (has_times()) return counted_from_start(time_.finish(warn_), source_.start);
    Times times;
    for (std::size_t row = 0; row < untimed_rows_; ++row) {
      times.seconds.push_back(row * source_.table.interval_s.value_or(0));
    }
    return times;
  }

  void report() const {
    const std::string file = source_.file.string();
    if (negatives_ > 0)
      warn_(fmt::format("{}: took {} for missing", file, counted(negatives_, "negative speed")));
    if (first_row_after_gap_ > 0) {
      warn_(
          fmt::format("{}:{}: the empty row above counts as an interval with no speeds; remove it "
                      "if it is none",
                      file, first_row_after_gap_));
    }
    cells_.warn_of_zeros(warn_);
    cells_.warn_of_unit(map_, columns_have_units_ || travel_time_, warn_);
  }

  const SpeedFile& source_;
  const RoadMap& map_;
  const Warn& warn_;
  SpeedCollector collector_;
  Table table_;
  Column segment_;
  std::optional<MeasureColumn> speed_;
  SpeedCells cells_;
  TimeColumn time_;
  Column travel_time_;
  double travel_unit_s_ = 1;
  std::optional<MeasureColumn> length_;
  std::vector<TimeHeading> headings_;
  bool columns_have_units_ = false;
  std::size_t untimed_rows_ = 0;
  std::size_t negatives_ = 0;
  std::size_t first_row_after_gap_ = 0;
};

}  // namespace

SpeedTable read_speed_table(const SpeedFile& source, const RoadMap& map, const Warn& warn) {
  return SpeedTableReader(source, map, warn).read();
}

}  // namespace roadsense
