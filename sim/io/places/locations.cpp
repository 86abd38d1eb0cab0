#include "sim/io/places/locations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/places/place_columns.hpp"

namespace roadsense {
namespace {

namespace names = usual_names;

std::size_t id_column(const Table& table, const ColumnNames& chosen) {
  Column id = choose_column(table, chosen.id, names::kPlaceId);
  // A name, unlike a position, may well be the same as in the table of speeds.
  if (!id && !chosen.segment.empty() && !parse_number(chosen.segment))
    id = chosen_column(table.header(), chosen.segment);
  if (!id && has_place_columns(table.header())) id = find_column(table.header(), names::kSegment);
  if (!id) throw no_such_column(table, "id", "name it with columns.id");
  return *id;
}

void warn_of_shared_segments(const Locations& locations, const std::filesystem::path& file,
                             const Warn& warn) {
  std::set<SegmentIndex> covered;
  std::size_t sharing = 0;
  for (const Cover& cover : locations.covers)
    sharing += !cover.empty() && !covered.insert(cover.front().segment).second ? 1 : 0;
  if (sharing == 0) return;
  warn(fmt::format("{}: {} joined another on its segment, where speeds are averaged", file.string(),
                   counted(sharing, "detector")));
}

}  // namespace

Locations read_locations(const std::filesystem::path& file, const TableOptions& options,
                         const RoadMap& map, const Warn& warn) {
  const auto is_header = [](Cells row) {
    return row.size() > 1 && (find_column(row, names::kPlaceId) || has_place_columns(row));
  };
  Table table(file, is_header, options.columns.of_places());
  name_columns_of_bare_positions(table);
  const std::size_t id = id_column(table, options.columns);
  PlaceColumns places(table, options, map);
  const SegmentFinder segments(map);
  Column segment = find_column(table.header(), names::kPlaceSegment);
  // Beside a place, such a column may as well hold the vendor's own ids.
  if (segment && places.found() && (segment == id || !names_segments(table, *segment, map)))
    segment.reset();
  if (!segment && !places.found()) {
    throw no_such_column(table, "latitude",
                         "give latitude and longitude, a link's ends or line, or segment, or name "
                         "them with columns");
  }

  Locations locations;
  table.for_each_row(warn, [&] {
    const std::string name = table.id(id);
    const bool is_named = segment && (!places.found() || !table.text(*segment).empty());
    const auto named = is_named ? segments.find(table.id(*segment)) : std::nullopt;
    if (is_named && !named) throw table.error(*segment, "is no segment of the network");
    Cover cover = named ? Cover{{*named}} : places.read();
    const double length_m = named ? covered_length_m(cover, map.network) : places.length_m();
    if (locations.ids.add(name, locations.covers.size())) {
      locations.lengths_m.push_back(length_m);
      return locations.covers.push_back(std::move(cover));
    }
    // A link may be listed in parts, or again for each edition of its vendor's map.
    const std::size_t place = locations.ids.find(name).value_or(0);
    Cover& whole = locations.covers[place];
    if (!is_named && !places.gives_links() && cover != whole) throw table.error(id, "stands twice");
    for (const CoveredSegment& part : cover) {
      if (std::ranges::count(whole, part.segment, &CoveredSegment::segment) == 0) {
        whole.push_back(part);
        locations.lengths_m[place] += covered_length_m({part}, map.network);
      }
    }
  });
  const std::string report = places.report();
  if (std::ranges::all_of(locations.covers, &Cover::empty))
    throw InputError(file, 0, report.empty() ? "there are no places below the header" : report);
  if (!report.empty()) warn(file.string() + ": " + report);
  if (!places.gives_links()) warn_of_shared_segments(locations, file, warn);
  return locations;
}

}  // namespace roadsense
