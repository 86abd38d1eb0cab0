#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

/// The mean speed of an edge, or of its lanes by the time that vehicles spent on each.
class MeanSpeed {
 public:
  void add(const XmlElement& element) {
    if (!element.find("speed")) return;
    const double weight = element.find("sampledSeconds") ? element.number("sampledSeconds") : 1;
    const double speed = element.number("speed");
    if (weight <= 0 || speed < 0) return;
    weighted_sum_ += weight * speed;
    weights_ += weight;
  }
  double value() const { return weights_ > 0 ? weighted_sum_ / weights_ : NAN; }

 private:
  double weighted_sum_ = 0;
  double weights_ = 0;
};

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

}  // namespace

SpeedTable read_sumo_edge_data(const SpeedFile& source, const RoadMap& map, const Warn& warn) {
  const double unit_kmh = source.table.unit_kmh.value_or(kKmhInMetrePerSecond);
  SpeedCollector collector(source, map, warn);
  std::vector<Interval> intervals;
  double end_s = -INFINITY;
  Column column;
  MeanSpeed speed;
  bool has_speeds = false;

  const auto on_start = [&](const XmlElement& element) {
    if (element.name() == "interval") {
      intervals.push_back({std::string(element.find("id").value_or("")),
                           seconds_in(element, "begin"), seconds_in(element, "end"),
                           element.line()});
      if (intervals.back().end_s < intervals.back().begin_s)
        throw InputError("this interval ends before it begins");
      end_s = std::max(end_s, intervals.back().end_s);
    } else if (element.name() == "edge") {
      if (intervals.empty()) throw InputError("<edge> stands outside an <interval>");
      const std::string id = element.text("id");
      column = id.starts_with(':') ? std::nullopt : collector.column_of(id);  // inside a junction
      speed = {};
    }
    const bool is_for_cars = element.name() == "lane" &&
                             !std::ranges::binary_search(
                                 map.left_out_ids, element.find("id").value_or(""), std::less<>());
    if (element.name() == "edge" || is_for_cars) speed.add(element);
  };
  const auto on_end = [&](std::string_view name, const std::string&) {
    if (name != "edge" || !column || std::isnan(speed.value())) return;
    if (speed.value() * unit_kmh > input_limit::kSpeedKmh)
      throw InputError("this is no road speed");
    collector.add(intervals.size() - 1, *column, speed.value() * unit_kmh);
    has_speeds = true;
  };
  read_xml(source.file, {on_start, on_end});

  const Times times = row_times(intervals, source.file);
  SpeedTable table = collector.finish(times, true);
  for (std::size_t pause = intervals.size(); pause < times.seconds.size(); ++pause) {
    table.pauses.push_back(std::ranges::lower_bound(table.times_s, times.seconds[pause]) -
                           table.times_s.begin());
  }
  if (!has_speeds)
    throw InputError(source.file, 0, "no edge of the network has a speed in any interval");
  table.end_s = end_s;
  return table;
}

}  // namespace roadsense
