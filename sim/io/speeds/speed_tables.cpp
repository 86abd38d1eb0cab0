#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/places/place_columns.hpp"
#include "sim/io/speeds/intervals.hpp"
#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/speeds/speed_collector.hpp"
#include "sim/io/speeds/speed_formats.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

std::string segment_names() { return std::string(usual_names::kSegment) + " id"; }

bool is_speed_header(Cells row, const SpeedCollector& collector) {
  if (find_speed_column(row) && (find_column(row, segment_names()) || has_place_columns(row)))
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
    if (segment_ && !speed_) throw no_such_column(table_, "speed", "name it with columns.speed");
    if (speed_) {
      read_long(speed_->column);
    } else {
      read_wide();
    }

    SpeedTable speeds = collector_.finish(times());
    if (speeds.segments.empty()) throw InputError(source_.file, 0, "every speed is missing");
    find_intervals(speeds, source_.interval_s);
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

  void read_long(std::size_t speed) {
    std::optional<PlaceColumns> places = own_places();
    std::function<Cover()> locate;
    if (places && places->found()) locate = [&] { return places->read(); };
    if (!segment_ && !locate)
      throw no_such_column(table_, "segment", "name it with columns.segment");
    // With no times, only a single snapshot makes sense.
    std::size_t seen = 0;
    untimed_rows_ = 1;
    table_.for_each_row(warn_, [&] {
      // A vendor may use one id for both directions, or for a link that it has redrawn.
      const std::string id = !locate    ? table_.id(segment_.value_or(0))
                             : segment_ ? table_.text(*segment_) + ' ' + places->key()
                                        : places->key();
      const double speed_kmh = cells_.read(speed);
      const std::size_t row = time_.found() ? time_.read(id) : 0;
      const Column target = collector_.column_of(id, locate);
      if (!target) return;
      if (!time_.found() && *target < seen) {
        throw no_such_column(table_, "time",
                             in_quotes(id) + " stands twice, so name it with columns.time");
      }
      seen = std::max(seen, *target + 1);
      add(row, *target, speed_kmh);
    });
    if (!places || !locate) return;
    if (seen == 0) throw InputError(source_.file, 0, places->report());
    warn_(source_.file.string() + ": " + places->report());
  }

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
    if (!source_.interval_s && untimed_rows_ > 0) {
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
    if (time_.found()) return counted_from_start(time_.finish(warn_), source_.start);
    Times times;
    for (std::size_t row = 0; row < untimed_rows_; ++row) {
      times.seconds.push_back(row * source_.interval_s.value_or(0));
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
    cells_.warn_of_unit(map_, columns_have_units_, warn_);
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
