#include <array>

#include "sim/io/text/clock.hpp"
#include "sim/scenario/keys/blocks.hpp"

namespace roadsense::keys {
namespace {

constexpr std::array<std::string_view, 3> kDateOrders{"auto", "day-first", "month-first"};

constexpr std::array<std::string_view, 3> kSecondsFrom{"start", "midnight", "traffic"};

Binding columns(ColumnNames& o) {
  const Keys readings{
      {"time", list(o.time, &literal), "The time's column, or those of its parts."},
      {"segment", text(o.segment), "The segment id's column."},
      {"speed", text(o.speed), "The speed's column."},
      {"travel_time", text(o.travel_time), "The column of the time that a link takes."},
      {"agent", text(o.agent), "The vehicle's column."},
      {"noise", text(o.noise), "The column of each record's noise."},
      {"type", text(o.type), "The column of the vehicle's type."},
  };
  const Keys places{
      {"heading", text(o.heading), "The column of the direction of travel."},
      {"id", text(o.id), "The id's column in the table of locations."},
      {"start", block(position(o.start)), "The columns of a link's first point."},
      {"end", block(position(o.end)), "The columns of a link's last point."},
      {"line", text(o.line), "The column of a link's line."},
      {"point", text(o.point), "The column that holds both coordinates of a position."},
      {"way", text(o.way), "The column of a link's OpenStreetMap way."},
      {"from_node", text(o.from_node), "The column of its first OpenStreetMap node."},
      {"to_node", text(o.to_node), "The column of its last OpenStreetMap node."},
  };
  return block(joined(joined(readings, position(o)), places));
}

void check_zone(const Entry& entry) {
  entry.parsed([](const std::string& zone) { return clock_in_zone(0, zone); });
}

}  // namespace

Keys position(PositionNames& o) {
  return {
      {"latitude", text(o.latitude), "The latitude's column."},
      {"longitude", text(o.longitude), "The longitude's column."},
      {"x", text(o.x), "The column of metres east."},
      {"y", text(o.y), "The column of metres north."},
  };
}

Keys table(TableOptions& o) {
  return {
      {"unit", unit(o.unit_kmh, Dimension::speed), "The unit of the file's speeds."},
      {"columns", columns(o.columns), "Columns by name, or by position from 1."},
      {"missing", quantity(o.missing, kAnyNumber), "The value that stands for no reading."},
      {"date_order", choice(o.date_order, kDateOrders), "How to read a date such as 01/02/2024."},
      {"timezone", text(o.timezone).then(check_zone),
       "The zone that timestamps with an offset are converted to, such as Europe/Rome."},
      {"snap", quantity(o.snap_m, kLength), "How far a position may lie from its segment."},
  };
}

Keys probes(TableOptions& o) {
  return joined(table(o), {{"interval", quantity(o.interval_s, kDuration),
                            "The time between the positions of a trip that is one row."},
                           {"seconds_from", choice(o.seconds_from, kSecondsFrom),
                            "What plain seconds count from."}});
}

Keys speed_file(SpeedFile& o) {
  const Keys file{{"file", path(o.file), "A wide or long speed table, or SUMO edgeData."}};
  const Keys rows{
      {"start", moment(o.start), "The first row's time, for a table with no time column."},
      {"interval", quantity(o.table.interval_s, kDuration),
       "The time between rows, for which each holds."},
      {"locations", path(o.locations), "A table that places detectors on the network."},
  };
  return joined(joined(file, table(o.table)), rows);
}

}  // namespace roadsense::keys
