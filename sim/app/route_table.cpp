#include "sim/app/route_table.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <utility>

#include "sim/io/table/segment_list.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"
#include "sim/metrics/route_time.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {

RouteTable::RouteTable(std::vector<std::string> routes) : routes_(std::move(routes)) {
  for (const std::string& route : routes_) {
    if (split(route, ",").size() >= 2) continue;
    throw InputError(fmt::format("--route {}: expected a first and a last segment, such as s1,s9",
                                 in_quotes(route)));
  }
}

std::string RouteTable::add(const Prediction& prediction, TableWriter& table) {
  if (!std::exchange(has_header_, true)) {
    table.row("time", "clock", "from", "to", "length_m", "free_flow_s", "predicted_s", "low_s",
              "high_s", "segments");
  }
  const Setup& setup = prediction.setup;
  const Network& network = setup.map->network;
  const double time_s = prediction.last.time_s;
  std::string sentences;
  for (const std::string& route : routes_) {
    const std::vector<SegmentIndex> stops = segments_named(route, network, "--route");
    const RouteTime time = time_route(network, *setup.prior, prediction.last.field, stops);
    const Segment& from = network.segment(stops.front());
    const Segment& to = network.segment(stops.back());
    std::vector<std::string_view> ids;
    ids.reserve(time.segments.size());
    for (const SegmentIndex s : time.segments) ids.emplace_back(network.segment(s).id);
    table.row(time_s, prediction.dated ? format_moment({setup.start.seconds + time_s, true}) : "",
              from.id, to.id, time.length_m, time.free_flow_s, time.expected_s, time.low_s,
              time.high_s, fmt::format("{}", fmt::join(ids, " ")));
    sentences += fmt::format(
        "from {} to {}: {} in {:.1f} min, 95% between {:.1f} and {:.1f} ({:.1f} at free flow)\n",
        road_name(from), road_name(to), length_text(time.length_m), time.expected_s / 60,
        time.low_s / 60, time.high_s / 60, time.free_flow_s / 60);
  }
  return sentences;
}

}  // namespace roadsense
