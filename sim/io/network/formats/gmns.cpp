#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/quantile.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/companions.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/text/data_units.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

/// By its fixed name, or by as much of it as a Shapefile keeps.
Column gmns_column(Cells header, std::string_view names) {
  constexpr std::size_t kShapefileLetters = 10;
  if (const Column column = find_column(header, names)) return column;
  return find_column(header, split(names, " ").front().substr(0, kShapefileLetters));
}

class GmnsTable : public Table {
 public:
  GmnsTable(const fs::path& file, std::string_view key_column)
      : Table(file, [&](Cells cells) { return gmns_column(cells, key_column).has_value(); }) {}

  std::size_t require(std::string_view name) const {
    if (const Column column = gmns_column(header(), name)) return *column;
    throw no_such_column(*this, name, "");
  }
  /// Empty where the table lacks the column, and for the format's NaN.
  std::string field(std::string_view name) {
    const Column column = column_named(name);
    std::string value = column ? text(*column) : "";
    if (is_one_of(lower_case(value), {"nan", "null"})) value.clear();
    return value;
  }
  /// An id that other tables refer to. pandas and Shapefiles may write 7 as 7.0 in just one of
  /// them.
  std::string key(std::string_view name) {
    std::string value = field(name);
    const std::size_t mark = value.find_last_not_of('0');
    if (mark != std::string::npos && (value[mark] == '.' || value[mark] == ',') &&
        parse_number(value.substr(0, mark)))
      value.resize(mark);
    return value;
  }
  /// 0 where there is none.
  double amount(const Column& column) const {
    return column ? std::max(0.0, optional_number(*column).value_or(0)) : 0;
  }
  std::vector<Point> shape() {
    const std::string wkt = field("geometry wkt");
    try {
      return wkt.empty() ? std::vector<Point>{} : parse_wkt_line(wkt);
    } catch (const InputError& cause) {
      throw bad_row(cause.what());
    }
  }
  Column column_named(std::string_view name) {
    const auto [entry, is_new] = columns_.try_emplace(name);
    if (is_new) entry->second = gmns_column(header(), name);
    return entry->second;
  }

 private:
  std::map<std::string_view, Column> columns_;
};

struct Config {
  std::optional<double> length_unit_m;
  std::optional<double> short_length_unit_m;
  std::optional<double> speed_unit_kmh;
  std::string crs;
};

Config read_config(const fs::path& file, const NetworkOptions& options, const Warn& warn) {
  Config config;
  if (file.empty()) return config;
  GmnsTable table(file, "long_length speed crs");
  table.for_each_row(warn, [&] {
    if (table.row_number() > 0 && config.speed_unit_kmh) return;
    const std::string crs = table.key("crs");
    const std::string speed = table.field("speed");
    config = {length_unit_m(table.field("long_length")), length_unit_m(table.field("short_length")),
              speed_unit_kmh(speed), parse_number(crs) ? "EPSG:" + crs : crs};
    if (!speed.empty() && !config.speed_unit_kmh && !options.speed_unit_kmh)
      throw table.error(in_quotes(speed) + " is no known unit of speed; set network.speed_unit");
  });
  return config;
}

struct GmnsNode {
  Point place;
  Control control = Control::unknown;
  std::string zone;
  bool is_centroid = false;
};
using GmnsNodes = std::unordered_map<std::string, GmnsNode>;

GmnsNode node_of(GmnsTable& table, Point place) {
  const std::string kind = lower_case(table.key("ctrl_type"));
  GmnsNode node{place, kind == "1" ? Control::signal : control_of(kind), table.key("zone_id")};
  // These signs stand on the lesser road alone, and the node does not say which that is.
  if (is_one_of(kind, {"stop", "yield"})) node.control = Control::unknown;
  node.is_centroid =
      node.zone == table.key("node_id") || lower_case(table.field("node_type")) == "centroid";
  return node;
}

/// A zone's trips begin and end at its centroid, or else at any of its nodes. A number that is no
/// zone's stands for that node, as those of external stations do.
void add_zones(const GmnsNodes& nodes, Junctions& junctions) {
  std::map<std::string_view, bool> has_centroid;
  for (const auto& [id, node] : nodes) has_centroid[node.zone] |= node.is_centroid;
  for (const auto& [id, node] : nodes) {
    const auto add = [&, junction = junctions.id_of(id)](const std::string& zone) {
      junctions.add_zone_exit(zone, junction);
      junctions.add_zone_entry(zone, junction);
    };
    if (!node.zone.empty() && (node.is_centroid || !has_centroid[node.zone])) add(node.zone);
    if (is_one_of(node.zone, {"", "0"}) && !has_centroid.contains(id)) add(id);
  }
}

GmnsNodes read_nodes(const fs::path& folder, const Warn& warn) {
  const fs::path file = gmns_table(folder, "node");
  if (file.empty())
    throw InputError(folder / "node.csv", 0,
                     "is missing; a GMNS network needs node.csv and link.csv");
  GmnsTable table(file, "node_id");
  const std::size_t id = table.require("node_id");
  const PositionColumns position{table.require("x_coord"), table.require("y_coord")};
  GmnsNodes nodes;
  table.for_each_row(warn, [&] {
    if (table.key("node_id").empty()) throw table.error(id, "is empty");
    if (!nodes.emplace(table.key("node_id"), node_of(table, position.read(table))).second)
      throw table.error(id, "stands twice");
  });
  return nodes;
}

std::unordered_map<std::string, std::vector<Point>> read_geometries(const fs::path& file,
                                                                    const Warn& warn) {
  std::unordered_map<std::string, std::vector<Point>> shapes;
  if (file.empty()) return shapes;
  GmnsTable table(file, "geometry_id");
  table.require("geometry_id");
  table.for_each_row(warn, [&] { shapes[table.key("geometry_id")] = table.shape(); });
  shapes.erase("");
  return shapes;
}

/// Which of the uses and groups of uses that a network names take in cars.
class UseGroups {
 public:
  UseGroups(const fs::path& groups_file, const Warn& warn) {
    if (groups_file.empty()) return;
    GmnsTable table(groups_file, "use_group");
    table.require("use_group");
    table.require("uses");
    table.for_each_row(warn, [&] {
      groups_[lower_case(table.field("use_group"))] += lower_case(table.field("uses")) + ',';
    });
    // Groups may hold groups, in any order.
    for (std::size_t known = 0; known != for_cars_.size();) {
      known = for_cars_.size();
      for (const auto& [group, uses] : groups_) {
        if (names_cars(uses)) for_cars_.insert(group);
      }
    }
  }

  bool admit_cars(GmnsTable& link) {
    const std::string uses = lower_case(link.field("allowed_uses"));
    if (uses.empty()) {
      return !is_one_of(lower_case(link.field("facility_type")),
                        {"footway", "sidewalk", "crosswalk", "path", "trail", "steps", "pedestrian",
                         "cycleway", "bikeway", "rail", "railway"});
    }
    if (names_cars(uses)) return true;
    for (const std::string_view use : split(uses, kSeparators)) {
      const bool is_known =
          groups_.contains(use) || use.starts_with("hov") || is_use_without_cars(use);
      if (!is_known && unknown_.empty()) unknown_ = use;
    }
    return false;
  }

  void report(const fs::path& file, const Warn& warn) const {
    if (unknown_.empty()) return;
    warn(
        fmt::format("{}: left out links for uses such as {}; if that takes in cars, make it a "
                    "group with the use auto in use_group.csv",
                    file.string(), in_quotes(unknown_)));
  }

 private:
  static constexpr std::string_view kSeparators = ",;|[]'\"";

  bool names_cars(std::string_view uses) const {
    const auto is_for_cars = [&](std::string_view use) { return for_cars_.contains(use); };
    // A group's name may have a space in it, and so may a list.
    for (const std::string_view use : split(uses, kSeparators)) {
      if (groups_.contains(use) ? is_for_cars(use)
                                : std::ranges::any_of(split(use, " "), is_for_cars))
        return true;
    }
    return false;
  }

  std::map<std::string, std::string, std::less<>> groups_;
  std::set<std::string, std::less<>> for_cars_{"all",       "auto",  "autos",   "automobile",
                                               "car",       "cars",  "sov",     "drive",
                                               "passenger", "motor", "vehicle", "motor_vehicle"};
  std::string unknown_;
};

/// The segments of each link, which are two if it is undirected.
using LinkSegments = std::unordered_multimap<std::string, SegmentIndex>;

void read_movements(const fs::path& file, const LinkSegments& segments, UseGroups& uses,
                    Junctions& junctions, NetworkDraft& draft, const Warn& warn) {
  if (file.empty()) return;
  GmnsTable movement(file, "ib_link_id");
  for (const char* name : {"node_id", "ib_link_id", "ob_link_id"}) movement.require(name);
  movement.for_each_row(warn, [&] {
    const auto in = segments.equal_range(movement.key("ib_link_id"));
    const auto out = segments.equal_range(movement.key("ob_link_id"));
    // A crossing for walkers says nothing of the turns that cars may take.
    if (in.first == in.second || out.first == out.second) return;
    const Junctions::Id node = junctions.id_of(movement.key("node_id"));
    junctions.list_turns_of(node);
    if (!uses.admit_cars(movement)) return;
    for (auto from = in.first; from != in.second; ++from) {
      // The row does not say which half of an undirected link comes to the node.
      Control& control = draft.segments[from->second].control;
      if (std::next(in.first) == in.second)
        control = std::max(control, control_of(movement.field("ctrl_type")));
      for (auto to = out.first; to != out.second; ++to)
        junctions.allow_turn(node, from->second, to->second);
    }
  });
}

/// Also takes into `config` the units that the columns' names give.
NetworkDraft read_links(const fs::path& file, Config& config, const NetworkOptions& options,
                        const Warn& warn) {
  const fs::path folder = file.parent_path();
  const auto nodes = read_nodes(folder, warn);
  auto geometries = read_geometries(gmns_table(folder, "geometry"), warn);
  UseGroups uses(gmns_table(folder, "use_group"), warn);
  GmnsTable link(file, "link_id");
  const std::size_t id = link.require("link_id");
  const auto length = choose_measure(link, options.columns.length, "length", &length_unit_m);
  const auto limit = choose_measure(link, options.columns.limit, "free_speed", &speed_unit_kmh);
  if (length && length->unit) config.length_unit_m = length->unit;
  if (limit && limit->unit) config.speed_unit_kmh = limit->unit;
  if (options.speed_unit_kmh) config.speed_unit_kmh = options.speed_unit_kmh;
  if (limit && !config.speed_unit_kmh) {
    warn(file.string() +
         ": no config.csv gives the unit of free_speed, so it is taken as km/h; "
         "network.speed_unit settles it");
  }
  const Column road_class = choose_column(link, options.columns.road_class, "");
  const auto node_in = [&](std::string_view name) {
    const auto node = nodes.find(link.key(name));
    if (node == nodes.end()) throw link.error(link.require(name), "is not in node.csv");
    return &*node;
  };

  NetworkDraft draft;
  Junctions junctions;
  std::set<std::string> ids;
  LinkSegments segments;
  const auto add = [&](Segment segment, const auto* start, const auto* end) {
    orient(segment.shape, start->second.place, end->second.place);
    segment.control = end->second.control;
    segments.emplace(link.key("link_id"), draft.segments.size());
    const Junctions::Id first = junctions.id_of(start->first);
    junctions.add(draft.add(std::move(segment)), first, junctions.id_of(end->first));
  };
  link.for_each_row(warn, [&] {
    if (!uses.admit_cars(link)) return draft.leave_out("links closed to cars", link.id(id));
    const auto* from = node_in("from_node_id");
    const auto* to = node_in("to_node_id");
    Segment segment{
        .id = link.id(id),
        .name = link.field("name"),
        .shape = link.shape(),
        .length_m = length ? link.amount(length->column) : 0,
        .lanes = static_cast<int>(std::clamp(link.amount(link.column_named("lanes")), 1.0, 30.0)),
        .road_class =
            road_class_of(road_class ? link.text(*road_class)
                                     : link.field("facility_type link_type_name link_type_"))};
    const double limit_kmh =
        limit ? link.amount(limit->column) * config.speed_unit_kmh.value_or(1) : 0;
    if (limit_kmh > input_limit::kSpeedKmh) throw link.bad_row("free_speed is no road speed");
    segment.speed_limit_kmh =
        limit_kmh > 0 ? limit_kmh : default_speed_limit_kmh(segment.road_class);
    segment.capacity_vph =
        plausible_capacity_vph(segment.lanes * link.amount(link.column_named("capacity")));
    if (segment.shape.empty()) segment.shape = geometries[link.key("geometry_id")];
    if (!ids.insert(segment.id).second) throw link.error(id, "stands twice");
    add(segment, from, to);
    segment.id += ":reverse";
    if (is_one_of(lower_case(link.key("directed")), {"0", "false", "f", "no"}))
      add(segment, to, from);
  });
  uses.report(file, warn);
  read_movements(gmns_table(folder, "movement"), segments, uses, junctions, draft, warn);
  add_zones(nodes, junctions);
  junctions.link(draft);
  return draft;
}

/// Metres in a coordinate, where no system is stated and the lengths bear out a unit. The format
/// gives `short_length` for other things, but a network that is drawn in a plane mostly follows it.
std::optional<double> unit_that_lengths_show(const NetworkDraft& draft, const Config& config,
                                             const NetworkOptions& options) {
  constexpr double kLongestUsualLinkM = 20'000;
  const std::optional<double> ratio = shape_per_length(draft);
  const auto length_unit = options.length_unit_m ? options.length_unit_m : config.length_unit_m;
  if (!ratio || !length_unit) return std::nullopt;
  std::vector<double> lengths;
  lengths.reserve(draft.segments.size());
  for (const Segment& segment : draft.segments) lengths.push_back(segment.length_m);
  if (median(std::move(lengths)) * *length_unit > kLongestUsualLinkM) return std::nullopt;
  for (const double unit_m :
       {config.short_length_unit_m.value_or(1), 1.0, kMetresInFoot, *length_unit}) {
    if (lengths_fit(*length_unit, *ratio * unit_m)) return unit_m;
  }
  return std::nullopt;
}

}  // namespace

NetworkDraft read_gmns(const NetworkOptions& options, const Warn& warn) {
  const fs::path links =
      is_directory(options.file) ? gmns_table(options.file, "link") : options.file;
  if (links.empty()) throw InputError("is a folder with no link.csv, so it is no GMNS network");
  Config config = read_config(gmns_table(links.parent_path(), "config"), options, warn);
  NetworkDraft draft = read_links(links, config, options, warn);
  const std::optional<double> plane_unit_m = unit_that_lengths_show(draft, config, options);
  if (plane_unit_m && config.crs.empty() && !options.coordinate_unit_m) {
    draft.scale_shapes(*plane_unit_m);
  } else if (!place_shapes(draft, config.crs, options, warn)) {
    draft.scale_shapes(plane_unit_m.value_or(config.short_length_unit_m.value_or(1)));
  }
  settle_length_unit(draft, config.length_unit_m, options, warn);
  return draft;
}

}  // namespace roadsense
