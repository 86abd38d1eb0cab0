#include "sim/io/probes/formats/probe_dialect.hpp"

#include <algorithm>
#include <array>

#include "sim/io/table/time_parts.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"

namespace roadsense {
namespace {

/// The first column whose name ends in one of `endings`, the best ending first. Empty if none does.
std::string column_ending_in(Cells header, std::string_view endings) {
  for (const std::string_view ending : split(endings, " ")) {
    if (const Column whole = find_column(header, ending)) return header[*whole];
    for (const std::string& name : header) {
      if (bare_name(name).ends_with(bare_name(ending))) return name;
    }
  }
  return "";
}

/// VehiclePositions, with its nested names run together or with just their last parts.
bool is_gtfs_realtime(Cells header) {
  return !column_ending_in(header, "vehicle_position_latitude").empty() ||
         find_column(header, "position_latitude") ||
         (find_position_columns(header) &&
          !column_ending_in(header,
                            "current_stop_sequence schedule_relationship occupancy_status "
                            "congestion_level current_status")
               .empty());
}

/// SUMO names a column by element and attribute, or on request by the attribute alone.
bool is_written_by_sumo(const Table& table) {
  const Cells header = table.header();
  const auto has = [&](std::string_view names) { return find_column(header, names).has_value(); };
  if (has("timestep_time") || (has("id") && has("pos") && has("lane edge"))) return true;
  if (header.size() < 3 || header[0] != "time" || header[1] != "id") return false;
  const auto is_attribute = [](const std::string& name) {
    return is_one_of(name, {"x", "y", "z", "angle", "type", "speed", "pos", "lane", "edge", "slope",
                            "acceleration", "distance", "odometer", "signals", "tag", "vehicle"});
  };
  const auto has_hundredths = [](const std::string& time) {
    return time.size() > 3 && time.size() < 12 && time[time.size() - 3] == '.';
  };
  return std::ranges::all_of(header.subspan(2), is_attribute) &&
         (has("slope") || std::ranges::all_of(table.sample(0), has_hundredths));
}

bool has_any_in(const std::filesystem::path& file, std::size_t column, const std::string& heading) {
  CsvReader reader(file);
  while (const std::optional<CsvRow> row = reader.next()) {
    if (column < row->cells.size() && !is_one_of(row->cells[column], {"", heading})) return true;
  }
  return false;
}

void read_as_sumo(const Table& table, ProbeDialect& dialect) {
  const Cells header = table.header();
  // SUMO heads the columns by whatever it wrote first, which may be a person.
  const auto named = [&](const std::string& attribute) {
    Column column = find_column(header, "vehicle_" + attribute + ' ' + attribute);
    if (!column && !find_column(header, "vehicle_id"))
      column = find_column(header, "person_" + attribute);
    return column ? header[*column] : "";
  };
  ColumnNames& columns = dialect.options.columns = {};
  columns.time = {header[find_column(header, "timestep_time time").value_or(0)]};
  columns.agent = named("id");
  columns.speed = named("speed");
  columns.heading = named("angle");
  columns.type = named("type");
  columns.segment = named("edge");
  columns.x = named("x");
  columns.y = named("y");
  const Column lane = find_column(header, "vehicle_lane lane person_lane");
  dialect.has_lanes = lane && has_any_in(table.path(), *lane, header[*lane]);
}

void read_as_gtfs_realtime(Cells header, ColumnNames& columns) {
  const auto fill = [&](std::string& column, std::string_view endings) {
    if (column.empty()) column = column_ending_in(header, endings);
  };
  if (columns.time.empty()) {
    columns.time = {column_ending_in(header, "vehicle_timestamp position_timestamp timestamp")};
    std::erase(columns.time, "");
  }
  fill(columns.agent,
       "vehicle_vehicle_id vehicle_id vehicle_label license_plate trip_id entity_id");
  fill(columns.latitude, "position_latitude");
  fill(columns.longitude, "position_longitude");
  fill(columns.speed, "position_speed");
  fill(columns.heading, "bearing");
}

}  // namespace

bool is_probe_header(Cells row) {
  return find_column(row, "timestep_time") || is_gtfs_realtime(row) ||
         (has_time_column(row) &&
          (find_column(row, usual_names::kSegment) || find_column(row, "lane lane_id") ||
           find_position_columns(row) || find_column(row, usual_names::kLine)));
}

ProbeDialect dialect_of(const ProbeSource& source) {
  const Table table(source.file, is_probe_header);
  const Cells header = table.header();
  ProbeDialect dialect{.options = source.options};
  TableOptions& options = dialect.options;
  // The scenario's columns are for the user's files, and not for one that `match` wrote.
  constexpr std::array<std::string_view, 4> kOwn{"time", "agent", "segment", "speed"};
  const auto is_missing = [&](const std::string& name) { return !chosen_column(header, name); };
  dialect.may_be_own =
      header.size() >= kOwn.size() && std::equal(kOwn.begin(), kOwn.end(), header.begin());
  if (dialect.may_be_own && (std::ranges::any_of(options.columns.of_readings(), is_missing) ||
                             std::ranges::any_of(options.columns.of_places(), is_missing) ||
                             options.columns.agent == kNoColumn)) {
    options.columns = {};
  }
  if (const Column unit = find_column(header, "speed_unit")) {
    const std::vector<std::string> names = table.sample(*unit);
    if (!names.empty() && speed_unit_kmh(names[0])) options.unit_kmh = speed_unit_kmh(names[0]);
  }
  const Column speed = find_speed_column(header);
  const bool name_has_unit = speed && take_unit(header[*speed], &speed_unit_kmh).unit;
  dialect.states_unit = options.unit_kmh || name_has_unit;
  if (is_written_by_sumo(table)) {
    dialect.writer = ProbeDialect::Writer::sumo;
    read_as_sumo(table, dialect);
  } else if (is_gtfs_realtime(header)) {
    dialect.writer = ProbeDialect::Writer::gtfs_realtime;
    read_as_gtfs_realtime(header, options.columns);
  }
  if (dialect.writer != ProbeDialect::Writer::any && !dialect.states_unit)
    options.unit_kmh = kKmhInMetrePerSecond;
  return dialect;
}

}  // namespace roadsense
