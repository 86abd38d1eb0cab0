#include "sim/io/demand/read_demand.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "sim/io/demand/trip_ends.hpp"
#include "sim/io/geo/pose_columns.hpp"
#include "sim/io/network/formats/tntp_text.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/table/time_column.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/input_file.hpp"

namespace roadsense {
namespace {

struct EndNames {
  std::string_view zone;
  std::string_view any;
  std::string_view position;
};
constexpr EndNames kOriginNames{
    "o_zone_id orig_taz origin_taz from_taz origin_zone origin_zone_id from_zone from_zone_id "
    "orig_zone o_zone o_taz o_node_id",
    "from origin from_segment origin_segment from_edge from_link from_id origin_id orig source o",
    usual_names::kStart};
constexpr EndNames kDestinationNames{
    "d_zone_id dest_taz destination_taz to_taz destination_zone destination_zone_id to_zone "
    "to_zone_id dest_zone d_zone d_taz d_node_id",
    "to destination to_segment destination_segment to_edge to_link to_id destination_id dest "
    "target d",
    usual_names::kEnd};
constexpr std::string_view kCountNames = "trips volume total count flow demand vehicles vph";
constexpr std::string_view kDepartureNames =
    "depart departure departure_time depart_time pickup_datetime started_at";

bool has_end(Cells header, const EndNames& names) {
  return find_column(header, names.zone) || find_column(header, names.any) ||
         find_position_columns(header, names.position);
}

/// The checks that both formats share.
class DemandRows {
 public:
  DemandRows(const std::filesystem::path& file, const RoadMap& map)
      : ends(map), file_(file), map_(map) {}

  TripEnd zone(const std::string& id, std::size_t line) {
    if (const auto found = ends.zone(id)) return *found;
    if (map_.zones.empty())
      throw InputError(
          file_, line,
          "names the zone " + in_quotes(id) + ", and only GMNS and TNTP networks have zones");
    throw BadRow(file_, line, "the network has no zone " + in_quotes(id));
  }

  void add(DemandTable::Row row, const std::string& from, const std::string& to, std::size_t line) {
    if (row.trips < 0) throw BadRow(file_, line, "the number of trips is negative");
    if (total_ + row.trips > input_limit::kTrips)
      throw InputError(
          file_, line,
          fmt::format("this row takes the trips past the limit of {}", input_limit::kTrips));
    // Trips within a zone never come onto the roads.
    if (row.trips == 0 || (row.from == row.to && ends.is_zone(row.from))) return;
    if (!ends.has_route(row.from, row.to))
      throw BadRow(file_, line,
                   fmt::format("there is no route from {} to {}", in_quotes(from), in_quotes(to)));
    total_ += row.trips;
    rows_.push_back(row);
  }

  DemandTable finish(bool is_matrix) {
    if (rows_.empty()) throw InputError(file_, 0, "has no trips");
    return {is_matrix, std::move(rows_), ends.take_zones()};
  }

  TripEnds ends;

 private:
  const std::filesystem::path& file_;
  const RoadMap& map_;
  std::vector<DemandTable::Row> rows_;
  double total_ = 0;
};

/// The columns that give one end of a table's trips.
class EndColumns {
 public:
  EndColumns(const Table& table, bool is_origin, bool is_matrix, const RoadMap& map,
             DemandRows& rows)
      : table_(table), map_(map), rows_(rows), is_origin_(is_origin) {
    const EndNames& names = is_origin ? kOriginNames : kDestinationNames;
    if (!has_end(table.header(), names))
      throw no_such_column(table, is_origin ? "from" : "to",
                           "demand has the columns time, from and to, or two zones and a volume");
    column_ = find_column(table.header(), names.zone);
    if (column_) return;
    column_ = find_column(table.header(), names.any);
    const std::vector<std::string> ids =
        column_ ? table.sample(*column_) : std::vector<std::string>();
    const auto segments = std::ranges::count_if(
        ids, [&](const std::string& id) { return rows.ends.segment(id).has_value(); });
    const auto zones = std::ranges::count_if(
        ids, [&](const std::string& id) { return rows.ends.zone(id).has_value(); });
    // A number may well be both a zone's and a segment's.
    if (zones > segments || (zones > 0 && zones == segments && is_matrix)) return;
    kind_ = Kind::segment;
    if (segments > 0) return;
    if (const auto position = find_position_columns(table.header(), names.position)) {
      poses_.emplace(table, position, map, kNoColumn);
      kind_ = Kind::position;
    } else if (!ids.empty() && std::ranges::count(ids.front(), '.') > 1) {
      kind_ = Kind::position;
    }
  }

  std::string text() const {
    return poses_ ? table_.text(poses_->columns()[0]) + ' ' + table_.text(poses_->columns()[1])
                  : table_.text(column_.value_or(0));
  }

  TripEnd read() const {
    if (kind_ == Kind::position) return road_near_position();
    const std::string id = table_.id(column_.value_or(0));
    if (kind_ == Kind::zone) return rows_.zone(id, table_.row().line);
    if (const auto segment = rows_.ends.segment(id)) return *segment;
    throw table_.bad_row("the network has no segment " + in_quotes(id));
  }

 private:
  enum class Kind : std::uint8_t { zone, segment, position };

  TripEnd road_near_position() const {
    std::vector<Point> place =
        poses_ ? std::vector<Point>() : read_shape(table_, column_.value_or(0), map_);
    if (const auto pose = poses_ ? poses_->read() : std::nullopt) place = {pose->point};
    if (place.empty()) throw table_.bad_row("a position is missing");
    if (const auto road = rows_.ends.near(place.front(), is_origin_)) return *road;
    throw table_.bad_row(
        fmt::format("no road lies within {} m of {}", TripEnds::kFurthestRoadM, in_quotes(text())));
  }

  const Table& table_;
  const RoadMap& map_;
  DemandRows& rows_;
  bool is_origin_;
  Kind kind_ = Kind::zone;
  Column column_;
  std::optional<PoseColumns> poses_;
};

/// The trips of a row that counts several set out evenly until the table's next time.
std::vector<DemandTable::Row> single_trips(const std::vector<DemandTable::Row>& rows) {
  std::vector<DemandTable::Row> trips;
  double period_s = 3600;
  double owed = 0.5;
  for (const DemandTable::Row& row : rows) {
    const auto later = std::ranges::upper_bound(rows, row.time_s, {}, &DemandTable::Row::time_s);
    if (later != rows.end()) period_s = later->time_s - row.time_s;
    const auto count = static_cast<std::size_t>(owed += row.trips);
    owed -= static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i)
      trips.push_back({row.time_s + period_s * static_cast<double>(i) / static_cast<double>(count),
                       row.from, row.to});
  }
  std::ranges::stable_sort(trips, {}, &DemandTable::Row::time_s);
  return trips;
}

DemandFile read_demand_table(const std::filesystem::path& file, const TableOptions& options,
                             const RoadMap& map, const Warn& warn) {
  Table table(file, [](Cells cells) {
    return has_end(cells, kOriginNames) && has_end(cells, kDestinationNames);
  });
  TimeColumn time(table, options, find_column(table.header(), kDepartureNames));
  const Column count = find_column(table.header(), kCountNames);
  DemandRows rows(file, map);
  const EndColumns from(table, true, !time.found(), map, rows);
  const EndColumns to(table, false, !time.found(), map, rows);
  if (!time.found() && !count)
    throw no_such_column(table, "time",
                         "a table of trips needs one, and a matrix needs a column 'volume'");
  table.for_each_row(warn, [&] {
    DemandTable::Row row{0, from.read(), to.read(),
                         count ? table.optional_number(*count).value_or(0) : 1};
    // Until all rows are read, a time is known only by its place among them.
    if (time.found()) row.time_s = static_cast<double>(time.read());
    rows.add(row, from.text(), to.text(), table.row().line);
  });
  DemandFile demand{rows.finish(!time.found())};
  if (!time.found()) return demand;
  const Times times = time.finish(warn);
  std::vector<DemandTable::Row>& trips = demand.table.rows;
  for (DemandTable::Row& row : trips)
    row.time_s = times.seconds[static_cast<std::size_t>(row.time_s)];
  std::ranges::stable_sort(trips, {}, &DemandTable::Row::time_s);
  trips = single_trips(trips);
  if (trips.empty()) throw InputError("has no trips");
  demand.clock = times.dated    ? ProbeClock::dated
                 : times.of_day ? ProbeClock::of_day
                                : ProbeClock::offset;
  return demand;
}

DemandFile read_tntp_demand(const std::filesystem::path& file, const RoadMap& map,
                            const Warn& warn) {
  DemandRows rows(file, map);
  BadRows bad("pair");
  for (const TntpTrips& cell : parse_tntp_trips(read_whole_file(file), file)) {
    if (cell.trips == 0) continue;
    const std::string from = std::to_string(cell.origin);
    const std::string to = std::to_string(cell.destination);
    bad.attempt([&] {
      rows.add({0, rows.zone(from, cell.line), rows.zone(to, cell.line), cell.trips}, from, to,
               cell.line);
    });
  }
  bad.report(warn);
  return {rows.finish(true)};
}

}  // namespace

DemandFile read_demand(const std::filesystem::path& file, const TableOptions& options,
                       const RoadMap& map, const Warn& warn) {
  return naming_file(file, [&] {
    if (is_tntp_trips(InputFile(file).read())) return read_tntp_demand(file, map, warn);
    return read_demand_table(file, {.date_order = options.date_order, .timezone = options.timezone},
                             map, warn);
  });
}

}  // namespace roadsense
