#include <fmt/format.h>

#include <algorithm>

#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/gis/line_features.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {

NetworkDraft read_line_table(const NetworkOptions& options, const Warn& warn) {
  Table table(options.file,
              [](Cells row) { return find_column(row, usual_names::kLine).has_value(); });
  const Column shape = find_wkt_column(table);
  if (!shape || is_wkt_line(table.header()[*shape]))
    throw table.error("needs a header, and a column of lines such as LINESTRING (0 0, 10 5)");
  LineFeatures lines(options);
  std::string crs;
  table.for_each_row(warn, [&] {
    Feature feature;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      if (column == shape) continue;
      std::string text = table.text(column);
      const auto number = text.find(',') < text.size() ? table.try_number(column) : std::nullopt;
      add_tag(feature.properties, lower_case(table.header()[column]),
              number ? fmt::to_string(*number) : text);
    }
    const std::string wkt = table.text(*shape);
    // As PostGIS writes it.
    if (wkt.starts_with("SRID=")) crs = "EPSG:" + wkt.substr(5, wkt.find(';') - 5);
    feature.is_line = is_wkt_line(wkt);
    try {
      if (feature.is_line) feature.parts = parse_wkt_parts(wkt);
    } catch (const InputError& cause) {
      throw table.bad_row(cause.what());
    }
    lines.add(feature);
  });
  return lines.finish(crs, warn);
}

}  // namespace roadsense
