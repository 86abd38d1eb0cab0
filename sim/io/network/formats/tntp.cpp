#include <fmt/format.h>

#include <algorithm>

#include "core/base/quantile.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/companions.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/formats/tntp_text.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"

namespace roadsense {
namespace {

constexpr double kSlowestKmh = 10;
constexpr double kFastestKmh = 130;

/// Some files let routes pass through zones, and mark the connectors only by their taking no time.
bool is_zone_connector(const TntpLink& link, const TntpNet& net) {
  const std::int64_t node = std::min(link.from, link.to);
  return node < net.first_through_node || (node <= net.zones && link.free_flow_time <= 0);
}

double guess_length_unit(const TntpNet& net, const std::filesystem::path& file, const Warn& warn) {
  std::vector<double> lengths;
  lengths.reserve(net.links.size());
  for (const TntpLink& link : net.links) lengths.push_back(link.length);
  const bool in_feet = median(std::move(lengths)) > 50;
  warn(fmt::format(
      "{}: the lengths have no unit, and are taken as {}; network.length_unit settles it",
      file.string(), in_feet ? "feet" : "miles"));
  return in_feet ? kMetresInFoot : kMetresInMile;
}

void bring_to_metres(NetworkDraft& draft, const TntpNet& net, const NetworkOptions& options,
                     const Warn& warn) {
  if (place_shapes(draft, "", options, warn))
    return settle_length_unit(draft, net.length_unit_m, options, warn);
  // The coordinates may be in any unit at all, so they are scaled to fit the lengths.
  const std::optional<double> stated_m =
      options.length_unit_m ? options.length_unit_m : net.length_unit_m;
  const double unit_m = stated_m ? *stated_m : guess_length_unit(net, options.file, warn);
  for (Segment& segment : draft.segments) segment.length_m *= unit_m;
  draft.scale_shapes(1 / shape_per_length(draft).value_or(1));
}

double length_of(const Segment& segment) {
  return segment.length_m > 0 ? segment.length_m : shape_length(segment.shape);
}

/// Minutes are usual, but the format leaves it open. The others are 60 times away, so that only one
/// can give the speeds of roads.
double time_unit_that_fits(const NetworkDraft& draft, const std::vector<TntpLink>& links,
                           const std::filesystem::path& file, const Warn& warn) {
  std::vector<double> paces;
  for (SegmentIndex s = 0; s < draft.segments.size(); ++s) {
    if (links[s].free_flow_time > 0)
      paces.push_back(length_of(draft.segments[s]) / links[s].free_flow_time);
  }
  const double metres_in_unit = paces.empty() ? 0 : median(std::move(paces));
  for (const auto& [name, unit_s] : {std::pair{"hours", 3600.0}, {"seconds", 1.0}}) {
    const double kmh = metres_in_unit / unit_s * kKmhInMetrePerSecond;
    if (kmh < kSlowestKmh || kmh > kFastestKmh) continue;
    warn(
        fmt::format("{}: the free-flow times fit the lengths as {}, and are read so; "
                    "network.time_unit settles it",
                    file.string(), name));
    return unit_s;
  }
  return 60;
}

/// The speed column is often all zeros, and has no stated unit, so the free-flow time comes first.
void derive_limits(NetworkDraft& draft, const std::vector<TntpLink>& links, const TntpNet& net,
                   const NetworkOptions& options, const Warn& warn) {
  const std::filesystem::path& file = options.file;
  const std::optional<double> stated_s =
      options.time_unit_s ? options.time_unit_s : net.time_unit_s;
  const double unit_s = stated_s ? *stated_s : time_unit_that_fits(draft, links, file, warn);
  const double unit_kmh = options.speed_unit_kmh.value_or(net.speed_unit_kmh.value_or(kKmhInMph));
  std::size_t clamped = 0;
  for (SegmentIndex s = 0; s < draft.segments.size(); ++s) {
    Segment& segment = draft.segments[s];
    const double minutes = links[s].free_flow_time * (unit_s / 60);
    const double kmh =
        minutes > 0 ? length_of(segment) / 1000 / (minutes / 60) : links[s].speed * unit_kmh;
    if (kmh <= 0) continue;
    segment.speed_limit_kmh = std::clamp(kmh, kSlowestKmh, kFastestKmh);
    clamped += segment.speed_limit_kmh != kmh ? 1 : 0;
  }
  if (clamped == 0) return;
  warn(fmt::format(
      "{}: on {}, length over free-flow time falls outside {} to {} km/h, and is held to that",
      file.string(), counted(clamped, "link"), kSlowestKmh, kFastestKmh));
}

}  // namespace

NetworkDraft read_tntp(const NetworkOptions& options, const Warn& warn) {
  const std::filesystem::path& file = options.file;
  const TntpNet net = parse_tntp_net(read_whole_file(file), file);
  if (net.stated_links && *net.stated_links != std::ssize(net.links)) {
    warn(fmt::format("{}: holds {} and says that it has {}", file.string(),
                     counted(net.links.size(), "link"), *net.stated_links));
  }
  const std::filesystem::path node_file = tntp_nodes_beside(file);
  if (node_file.empty())
    throw InputError("gives no positions, and " + tntp_nodes_name(file) + " is not beside it");
  const auto nodes = parse_tntp_nodes(read_whole_file(node_file), node_file);

  NetworkDraft draft;
  Junctions junctions;
  std::vector<TntpLink> roads;
  std::unordered_map<std::string, int> parallel;
  for (const TntpLink& link : net.links) {
    Segment segment{.id = fmt::format("{}:{}", link.from, link.to),
                    .length_m = link.length,
                    .capacity_vph = plausible_capacity_vph(link.capacity)};
    if (const int number = ++parallel[segment.id]; number > 1)
      segment.id += fmt::format(":{}", number);
    const bool is_connector = is_zone_connector(link, net);
    if (link.from <= net.zones)
      junctions.add_zone_exit(std::to_string(link.from), is_connector ? link.to : link.from);
    if (link.to <= net.zones)
      junctions.add_zone_entry(std::to_string(link.to), is_connector ? link.from : link.to);
    if (is_connector) {
      draft.leave_out("zone connectors", segment.id);
      continue;
    }
    for (const std::int64_t node : {link.from, link.to}) {
      if (!nodes.contains(node)) {
        throw InputError(file, link.line,
                         fmt::format("node {} is not in {}", node, node_file.filename().string()));
      }
      segment.shape.push_back(nodes.at(node));
    }
    junctions.add(draft.add(std::move(segment)), link.from, link.to);
    roads.push_back(link);
  }
  junctions.link(draft);
  bring_to_metres(draft, net, options, warn);
  derive_limits(draft, roads, net, options, warn);
  return draft;
}

}  // namespace roadsense
