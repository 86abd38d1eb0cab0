#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/speeds/speed_collector.hpp"
#include "sim/io/speeds/speed_formats.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

struct Interval {
  std::string output;
  double begin_s = 0;
  double end_s = 0;
  std::size_t line = 0;
};

double seconds_in(const XmlElement& element, std::string_view attribute) {
  const std::optional<double> clock = parse_time_of_day(element.text(attribute));
  return clock ? *clock : element.number(attribute, input_limit::kSeconds);
}

/// The rows' times. A pause between intervals gets a row of its own, with no speeds.
Times row_times(std::vector<Interval> intervals, const std::filesystem::path& file) {
  Times times;
  for (const Interval& interval : intervals) times.seconds.push_back(interval.begin_s);
  std::stable_sort(intervals.begin(), intervals.end(),
                   [](const Interval& a, const Interval& b) { return a.begin_s < b.begin_s; });
  for (std::size_t i = 1; i < intervals.size(); ++i) {
    const Interval& a = intervals[i - 1];
    const Interval& b = intervals[i];
    if (a.end_s < b.begin_s) times.seconds.push_back(a.end_s);
    if (a.end_s <= b.begin_s) continue;
    throw InputError(file, b.line,
                     fmt::format("interval {} ({} to {} s) overlaps {} ({} to {} s, line {}); give "
                                 "each edgeData output a file of its own",
                                 in_quotes(b.output), b.begin_s, b.end_s, in_quotes(a.output),
                                 a.begin_s, a.end_s, a.line));
  }
  return times;
}

/// Takes the intervals, edges and lanes of the XML or of the table, in their order.
class EdgeData {
 public:
  EdgeData(const SpeedFile& source, const RoadMap& map, const Warn& warn)
      : source_(source), map_(map), warn_(warn) {}

  void start_interval(Interval interval) {
    if (interval.end_s < interval.begin_s) throw InputError("this interval ends before it begins");
    end_edge();
    end_s_ = std::max(end_s_, interval.end_s);
    intervals_.push_back(std::move(interval));
  }

  void start_edge(const std::string& id, std::size_t line) {
    if (intervals_.empty()) throw InputError("<edge> stands outside an <interval>");
    end_edge();
    column_ = id.starts_with(':') ? std::nullopt : collector_.column_of(id);  // inside a junction
    line_ = line;
  }

  /// Of the edge, or of one of its lanes, which count by the time that vehicles spent on each.
  void add_speed(double speed, double seconds, std::string_view lane) {
    if (seconds <= 0 || speed < 0 || speed == source_.table.missing ||
        std::ranges::binary_search(map_.left_out_ids, lane, std::less<>()))
      return;
    weighted_sum_ += seconds * speed;
    weights_ += seconds;
  }

  SpeedTable finish() {
    end_edge();
    screen_.report(warn_);
    const Times times = row_times(intervals_, source_.file);
    SpeedTable table = collector_.finish(times, true);
    if (table.detectors.empty())
      throw InputError(source_.file, 0, "no edge of the network has a speed in any interval");
    table.end_s = end_s_;
    return table;
  }

 private:
  void end_edge() {
    if (column_ && weights_ > 0) {
      const double unit_kmh = source_.table.unit_kmh.value_or(kKmhInMetrePerSecond);
      collector_.add(intervals_.size() - 1, *column_,
                     screen_.checked(weighted_sum_ / weights_ * unit_kmh, line_));
    }
    column_.reset();
    weighted_sum_ = weights_ = 0;
  }

  const SpeedFile& source_;
  const RoadMap& map_;
  const Warn& warn_;
  SpeedCollector collector_{source_, map_, warn_};
  SpeedScreen screen_{source_.file};
  std::vector<Interval> intervals_;
  double end_s_ = -INFINITY;
  Column column_;
  std::size_t line_ = 0;
  double weighted_sum_ = 0;
  double weights_ = 0;
};

bool is_edge_data_header(Cells row) {
  return find_column(row, "interval_begin begin") && find_column(row, "interval_end end") &&
         find_column(row, "edge_speed lane_speed sampledSeconds");
}

double seconds_in(const Table& table, std::size_t column) {
  const std::optional<double> clock = parse_time_of_day(table.text(column));
  const double seconds = clock ? *clock : table.number(column);
  if (std::abs(seconds) > input_limit::kSeconds) throw table.error(column, "is too large");
  return seconds;
}

}  // namespace

SpeedTable read_sumo_edge_data(const SpeedFile& source, const RoadMap& map, const Warn& warn) {
  EdgeData data(source, map, warn);
  const auto on_start = [&](const XmlElement& element) {
    const std::string_view name = element.name();
    if (name == "interval") {
      data.start_interval({std::string(element.find("id").value_or("")),
                           seconds_in(element, "begin"), seconds_in(element, "end"),
                           element.line()});
    }
    if (name == "edge") data.start_edge(element.text("id"), element.line());
    if ((name != "edge" && name != "lane") || !element.find("speed")) return;
    data.add_speed(element.number("speed"),
                   element.find("sampledSeconds") ? element.number("sampledSeconds") : 1,
                   element.find("id").value_or(""));
  };
  read_xml(source.file, {on_start});
  return data.finish();
}

std::optional<SpeedTable> read_sumo_edge_table(const SpeedFile& source, const RoadMap& map,
                                               const Warn& warn) {
  Table table(source.file, is_edge_data_header);
  if (!is_edge_data_header(table.header())) return std::nullopt;
  // A plain header calls the ids of the interval, the edge and the lane all `id`.
  std::vector<Column> ids;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (bare_name(table.header()[column]) == "id") ids.emplace_back(column);
  }
  if (ids.size() < 2) ids.insert(ids.begin(), std::nullopt);
  ids.resize(3);
  if (const Column edge_id = find_column(table.header(), "edge_id")) {
    ids = {find_column(table.header(), "interval_id id"), edge_id,
           find_column(table.header(), "lane_id")};
  }
  if (!ids[1]) throw no_such_column(table, "edge_id", "");
  const std::size_t begin = require_column(table, "interval_begin begin");
  const std::size_t end = require_column(table, "interval_end end");
  const std::size_t speed = require_column(table, "edge_speed lane_speed speed");
  const Column seconds =
      find_column(table.header(), "edge_sampledSeconds lane_sampledSeconds sampledSeconds");
  const auto text = [&](const Column& column) { return column ? table.text(*column) : ""; };

  EdgeData data(source, map, warn);
  Interval interval{.begin_s = NAN};
  std::string edge;
  table.for_each_row(warn, [&] {
    const Interval own{text(ids[0]), seconds_in(table, begin), seconds_in(table, end),
                       table.row().line};
    const double value = table.optional_number(speed).value_or(-1);
    const double weight = seconds ? table.optional_number(*seconds).value_or(0) : 1;
    if (own.begin_s != interval.begin_s || own.end_s != interval.end_s) {
      data.start_interval(interval = own);
      edge.clear();
    }
    if (text(ids[1]).empty()) return;
    if (text(ids[1]) != edge) data.start_edge(edge = text(ids[1]), own.line);
    data.add_speed(value, weight, text(ids[2]));
  });
  return data.finish();
}

}  // namespace roadsense
