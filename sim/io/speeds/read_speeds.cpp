#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/speeds/speed_formats.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

SpeedTable read_either_format(const SpeedFile& source, const RoadMap& map, const Warn& warn) {
  const std::string root = xml_root(source.file);
  if (root.empty()) {
    // Columns that the user names are read as they are named.
    const bool may_be_sumos = source.table.columns == ColumnNames{} && !is_in_workbook(source.file);
    std::optional<SpeedTable> table =
        may_be_sumos ? read_sumo_edge_table(source, map, warn) : std::nullopt;
    return table ? std::move(*table) : read_speed_table(source, map, warn);
  }
  if (root == "meandata" || root == "data") return read_sumo_edge_data(source, map, warn);
  throw InputError("holds <" + root + ">, and SUMO's edgeData starts with <meandata>");
}

}  // namespace

SpeedTable read_speeds(const SpeedFile& source, const RoadMap& map, const Warn& warn) {
  SpeedTable table =
      naming_file(source.file, [&] { return read_either_format(source, map, warn); });
  if (source.start && table.dated && source.start->seconds != table.times_s.front()) {
    warn(source.file.string() +
         ": has dates of its own, so its start is not used; time.start says when the run begins");
  }
  if (source.start && !table.dated) {
    for (double& time_s : table.times_s) time_s += source.start->seconds;
    table.end_s += source.start->seconds;
    table.dated = source.start->dated;
  }
  return table;
}

}  // namespace roadsense
