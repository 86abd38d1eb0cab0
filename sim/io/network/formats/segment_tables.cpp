#include <fmt/format.h>

#include <algorithm>

#include "core/base/quantile.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/formats/link_matrix.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/link_reduction.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/text/id_index.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace names = usual_names;

/// 0 where the table gives none.
double read_measure(const Table& table, const std::optional<MeasureColumn>& measure,
                    double unstated_unit, double most) {
  if (!measure) return 0;
  const double value =
      table.optional_number(measure->column).value_or(0) * measure->unit.value_or(unstated_unit);
  if (value < 0) throw table.error(measure->column, "is negative");
  if (value > most) throw table.error(measure->column, "is too large");
  return value;
}

bool spans_under_one_unit(const std::vector<Segment>& segments) {
  double farthest = 0;
  for (const Segment& segment : segments) {
    farthest = std::max(farthest, distance(segment.shape[0], segments[0].shape[0]));
  }
  return farthest > 0 && farthest < 1;
}

std::vector<std::string> given(std::vector<std::string> chosen) {
  std::erase(chosen, "");
  return chosen;
}

IdIndex read_segments(const NetworkOptions& options, NetworkDraft& draft, const Warn& warn) {
  const NetworkColumns& chosen = options.columns;
  Table table(
      options.segments, [](Cells row) { return find_position_columns(row).has_value(); },
      given({chosen.id, chosen.latitude, chosen.longitude, chosen.x, chosen.y}));
  name_columns_of_bare_positions(table);
  const Column id = choose_column(table, chosen.id, "id " + std::string(names::kSegment));
  if (!id) throw no_such_column(table, "id", "name it with network.columns.id");
  const std::optional<PositionColumns> position = choose_position_columns(table, chosen);
  const Column line = position ? std::nullopt : find_wkt_column(table);
  if (!position && !line) {
    throw no_such_column(
        table, "x", "give x and y, or latitude and longitude, or name them with network.columns");
  }
  const auto length = choose_measure(table, chosen.length, names::kLength, &length_unit_m);
  const auto limit = choose_measure(table, chosen.limit, names::kLimit, &speed_unit_kmh);
  const Column lanes = choose_column(table, chosen.lanes, names::kLanes);
  const Column name = choose_column(table, chosen.name, names::kRoadName);
  const Column road_class = choose_column(table, chosen.road_class, names::kRoadClass);

  const Column capacity = find_column(table.header(), "capacity capacity_vph");
  const Column control = find_column(table.header(), "control ctrl_type");
  IdIndex index_of;
  table.for_each_row(warn, [&] {
    Segment segment{.id = table.id(*id)};
    if (position) segment.shape = {position->read(table)};
    try {
      if (line) segment.shape = parse_wkt_line(table.text(*line));
    } catch (const InputError& cause) {
      throw table.bad_row(cause.what());
    }
    segment.length_m =
        read_measure(table, length, options.length_unit_m.value_or(1), input_limit::kMetres);
    if (name) segment.name = table.text(*name);
    if (lanes) segment.lanes = std::clamp(table.optional_number(*lanes).value_or(1), 1.0, 30.0);
    if (road_class) segment.road_class = road_class_of(table.text(*road_class));
    if (capacity)
      segment.capacity_vph = plausible_capacity_vph(table.try_number(*capacity).value_or(0));
    if (control) segment.control = control_of(table.text(*control));
    const double limit_kmh =
        read_measure(table, limit, options.speed_unit_kmh.value_or(1), input_limit::kSpeedKmh);
    segment.speed_limit_kmh =
        limit_kmh > 0 ? limit_kmh : default_speed_limit_kmh(segment.road_class);
    if (!index_of.add(segment.id, draft.segments.size())) throw table.error(*id, "stands twice");
    draft.add(std::move(segment));
  });
  if (draft.segments.empty()) throw table.error("there are no segments below the header");

  if (!position) {
    place_shapes(draft, "", options, warn);
    for (Segment& segment : draft.segments) {
      if (segment.length_m == 0) segment.length_m = shape_length(segment.shape);
    }
  } else if (position->in_degrees) {
    draft.project_from_degrees();
  } else if (options.coordinate_unit_m) {
    draft.scale_shapes(*options.coordinate_unit_m / position->unit.value_or(1));
  } else if (draft.shapes_could_be_degrees() && spans_under_one_unit(draft.segments)) {
    throw InputError(options.segments, 0,
                     "x and y span less than a metre; for degrees, name the columns longitude and "
                     "latitude, and for another unit set network.coordinate_unit");
  }
  return index_of;
}

void read_links(const NetworkOptions& options, const IdIndex& index_of, NetworkDraft& draft,
                const Warn& warn) {
  const NetworkColumns& chosen = options.columns;
  const auto is_header = [](Cells row) {
    return find_column(row, names::kFromSegment) && find_column(row, names::kToSegment);
  };
  const auto is_matrix = [&](Cells row) {
    return starts_link_matrix(row, index_of, draft.segments.size());
  };
  Table table(
      options.links, [&](Cells row) { return is_header(row) || is_matrix(row); },
      given({chosen.from, chosen.to}));
  if (chosen.from.empty() && !is_header(table.header()) && is_matrix(table.row().cells))
    return read_link_matrix(table, index_of, options.length_unit_m.value_or(1), draft, warn);
  const std::size_t width = table.header().size();
  if (table.has_header() && !is_header(table.header()) && index_of.find_exactly(table.text(0))) {
    std::vector<std::string> usual{"from", "to", "length"};
    if (!chosen.from.empty()) usual.assign(width, "");
    if (width <= usual.size()) table.name_columns(std::move(usual));
  }
  const Column from = choose_column(table, chosen.from, names::kFromSegment);
  const Column to = choose_column(table, chosen.to, names::kToSegment);
  if (!from || !to)
    throw no_such_column(table, from ? "to" : "from",
                         "name it with network.columns, or give a square matrix with a row and a "
                         "column for each segment");
  const auto length = choose_measure(table, "", names::kLinkLength, &length_unit_m);
  const auto segment_in = [&](std::size_t column) -> SegmentIndex {
    if (const auto found = index_of.find(table.id(column))) return *found;
    throw table.error(column, "is no segment of " + options.segments.filename().string());
  };
  table.for_each_row(warn, [&] {
    draft.add(
        Link{segment_in(*from), segment_in(*to),
             read_measure(table, length, options.length_unit_m.value_or(1), input_limit::kMetres)});
  });
  if (draft.links.empty() && draft.segments.size() > 1) {
    throw InputError(options.links, 0, "there are no links between segments");
  }
}

double straight_distance(const NetworkDraft& draft, const Link& link) {
  const auto middle = [&](SegmentIndex s) {
    const std::vector<Point>& shape = draft.segments[s].shape;
    return Point{(shape.front().x + shape.back().x) / 2, (shape.front().y + shape.back().y) / 2};
  };
  return distance(middle(link.from), middle(link.to));
}

void check_link_lengths(const NetworkDraft& draft, const NetworkOptions& options,
                        const Warn& warn) {
  std::vector<double> ratios;
  for (const Link& link : draft.links) {
    const double straight_m = straight_distance(draft, link);
    if (link.length_m > 0 && straight_m > 0) ratios.push_back(link.length_m / straight_m);
  }
  if (ratios.empty()) return;
  if (const double ratio = median(std::move(ratios)); ratio < 0.4 || ratio > 3) {
    warn(
        fmt::format("{}: lengths are typically {:.3g} times the distance between the segments; if "
                    "they are not in metres, set network.length_unit",
                    options.links.string(), ratio));
  }
}

void fill_link_lengths(NetworkDraft& draft) {
  for (Link& link : draft.links) {
    const bool follows_from_segments =
        draft.segments[link.from].length_m > 0 && draft.segments[link.to].length_m > 0;
    if (link.length_m > 0) continue;
    link.length_m =
        follows_from_segments
            ? (draft.segments[link.from].length_m + draft.segments[link.to].length_m) / 2
            : straight_distance(draft, link);
  }
}

/// A point stands for the road from half-way to the nearest point behind it to half-way to the
/// nearest ahead. One with no links gets the usual length.
void fill_segment_lengths(NetworkDraft& draft) {
  constexpr double kNone = input_limit::kMetres;
  std::vector<double> behind(draft.segments.size(), kNone);
  std::vector<double> ahead(draft.segments.size(), kNone);
  std::vector<double> lengths;
  for (const Link& link : draft.links) {
    ahead[link.from] = std::min(ahead[link.from], link.length_m);
    behind[link.to] = std::min(behind[link.to], link.length_m);
    lengths.push_back(link.length_m);
  }
  const double usual_m = lengths.empty() ? 0 : median(std::move(lengths));
  for (SegmentIndex s = 0; s < draft.segments.size(); ++s) {
    double& length_m = draft.segments[s].length_m;
    if (length_m > 0) continue;
    const double nearest_m = std::min(ahead[s], behind[s]);
    const bool has_both = std::max(ahead[s], behind[s]) < kNone;
    length_m = has_both ? (ahead[s] + behind[s]) / 2 : nearest_m < kNone ? nearest_m : usual_m;
  }
}

}  // namespace

NetworkDraft read_segment_tables(const NetworkOptions& options, const Warn& warn) {
  NetworkDraft draft;
  read_links(options, read_segments(options, draft, warn), draft, warn);
  check_link_lengths(draft, options, warn);
  fill_link_lengths(draft);
  if (options.reduce_links) {
    const std::size_t listed = draft.links.size();
    draft.links = direct_links(draft.links, draft.segments.size());
    if (listed > draft.links.size()) {
      draft.left_out["pairs that shorter links already join"] = listed - draft.links.size();
    }
  } else if (lists_near_pairs(draft.links.size(), draft.segments.size())) {
    warn(
        fmt::format("{}: {} links a segment is more than roads have; if this lists every near "
                    "pair, set network.reduce_links to true",
                    options.links.string(), draft.links.size() / draft.segments.size()));
  }
  fill_segment_lengths(draft);
  return draft;
}

}  // namespace roadsense
