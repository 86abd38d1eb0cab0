#include <algorithm>
#include <cmath>

#include "sim/io/geo/projection.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/formats/sumo_turns.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

bool admits(const XmlElement& element, std::string_view vehicle_class) {
  const auto names_it = [&](std::string_view classes) {
    return std::ranges::any_of(split(classes, " "), [&](std::string_view name) {
      return name == vehicle_class || name == "all";
    });
  };
  const std::string_view allowed = element.find("allow").value_or("");
  return allowed.empty() ? !names_it(element.find("disallow").value_or("")) : names_it(allowed);
}

/// Types look like `highway.primary` or `highway.primary|railway.tram`.
RoadClass class_of_type(std::string_view type) {
  for (const std::string_view word : split(type, ".|")) {
    const RoadClass road_class = road_class_of(word);
    if (word != "highway" && road_class != RoadClass::unknown) return road_class;
  }
  return RoadClass::unknown;
}

class SumoNetReader {
 public:
  void start(const XmlElement& element) {
    const std::string_view name = element.name();
    turns_.note(element);
    if (name == "edge") start_edge(element);
    if (name == "lane" && in_road_) add_lane(element);
    if (name == "junction") {
      junctions_[element.text("id")] = {element.number("x"), element.number("y")};
    }
    if (name == "connection" && admits(element, "passenger")) add_connection(element);
    if (name == "location") {
      crs_ = element.find("projParameter").value_or("");
      const std::vector<Point> offset = parse_sumo_shape(element.find("netOffset").value_or(""));
      if (!offset.empty()) offset_ = offset.front();
    }
  }

  NetworkDraft finish(const Warn& warn) {
    NetworkDraft draft;
    draft.turns = turns_.finish();
    // A segment has a signal if any turn has, and else the best right of way among its turns.
    for (const StatedTurn& turn : draft.turns) {
      Control& control = edges_[edge_index_.at(turn.from)].segment.control;
      const bool has_signal = std::max(control, turn.control) == Control::signal;
      control = has_signal || control == Control::unknown ? std::max(control, turn.control)
                                                          : std::min(control, turn.control);
    }
    std::vector<SegmentIndex> segment_of;
    for (Edge& edge : edges_) {
      segment_of.push_back(draft.segments.size());
      if (edge.segment.lanes == 0) {
        draft.leave_out("edges closed to cars", edge.segment.id);
        if (edge.admits_buses)
          draft.bus_ways.push_back(edge.segment.shape.empty() ? straight_shape(edge)
                                                              : edge.segment.shape);
        continue;
      }
      // Their speeds in lane data are not the road's.
      for (std::size_t lane = 0; lane < edge.lane_admits_cars.size(); ++lane) {
        if (!edge.lane_admits_cars[lane])
          draft.left_out_ids.push_back(edge.segment.id + '_' + std::to_string(lane));
      }
      if (edge.segment.shape.empty()) edge.segment.shape = straight_shape(edge);
      draft.add(std::move(edge.segment));
    }
    for (const auto& [from, to] : connections_) draft.add(Link{segment_of[from], segment_of[to]});
    // "!" says that there is no projection, and "-" and "." name none that can be undone.
    if (crs_.size() > 1) {
      try {
        draft.projection = std::make_shared<Projection>(crs_, offset_);
      } catch (const InputError& cause) {
        warn(std::string(cause.what()) + ", so the network has no place on Earth");
      }
    }
    return draft;
  }

 private:
  struct Edge {
    Segment segment;
    std::string from;
    std::string to;
    std::vector<bool> lane_admits_cars;
    std::vector<Point> lane_shape;
    bool admits_buses = false;
  };

  void start_edge(const XmlElement& element) {
    in_road_ = element.find("function").value_or("normal") == "normal";
    if (!in_road_) return;
    Edge edge{.from = element.text("from"), .to = element.text("to")};
    edge.segment = {.id = element.text("id"),
                    .name = std::string(element.find("name").value_or("")),
                    .shape = parse_sumo_shape(element.find("shape").value_or("")),
                    .lanes = 0,
                    .road_class = class_of_type(element.find("type").value_or(""))};
    if (!edge_index_.emplace(edge.segment.id, edges_.size()).second) {
      throw InputError("edge " + in_quotes(edge.segment.id) + " stands twice");
    }
    edges_.push_back(std::move(edge));
  }

  void add_lane(const XmlElement& lane) {
    Edge& edge = edges_.back();
    edge.lane_admits_cars.push_back(admits(lane, "passenger"));
    edge.admits_buses = edge.admits_buses || admits(lane, "bus");
    if (!edge.lane_admits_cars.back()) return;
    Segment& segment = edge.segment;
    ++segment.lanes;
    if (lane.find("length")) segment.length_m = lane.number("length");
    if (lane.find("speed") && lane.number("speed") > 0) {
      // SUMO rounds m/s to two decimals, which would make 50 km/h into 50.004.
      const double kmh = std::round(lane.number("speed") * kKmhInMetrePerSecond * 10) / 10;
      segment.speed_limit_kmh =
          std::clamp(kmh, segment.speed_limit_kmh.value_or(0.1), input_limit::kSpeedKmh);
    }
    if (segment.shape.empty() && !lane.find("shape").value_or("").empty()) {
      edge.lane_shape = parse_sumo_shape(lane.text("shape"));
    }
  }

  /// Empty for the lanes inside junctions, and for those closed to cars.
  std::optional<std::size_t> edge_at(const XmlElement& connection, const std::string& end) const {
    const auto found = edge_index_.find(connection.text(end));
    if (found == edge_index_.end()) return std::nullopt;
    const std::vector<bool>& lanes = edges_[found->second].lane_admits_cars;
    const double lane = connection.number(end + "Lane");
    if (lane < 0 || lane >= lanes.size() || !lanes[static_cast<std::size_t>(lane)])
      return std::nullopt;
    return found->second;
  }

  void add_connection(const XmlElement& connection) {
    const std::optional<std::size_t> from = edge_at(connection, "from");
    const std::optional<std::size_t> to = edge_at(connection, "to");
    if (!from || !to) return;
    connections_.emplace_back(*from, *to);
    const std::vector<bool>& lanes = edges_[*from].lane_admits_cars;
    turns_.add(connection,
               std::count(lanes.begin(),
                          lanes.begin() + static_cast<int>(connection.number("fromLane")), true));
  }

  /// An edge with no shape runs straight between its junctions.
  std::vector<Point> straight_shape(const Edge& edge) const {
    const auto from = junctions_.find(edge.from);
    const auto to = junctions_.find(edge.to);
    if (from == junctions_.end() || to == junctions_.end()) return edge.lane_shape;
    return {from->second, to->second};
  }

  std::vector<Edge> edges_;
  std::unordered_map<std::string, std::size_t> edge_index_;
  std::unordered_map<std::string, Point> junctions_;
  std::vector<std::pair<std::size_t, std::size_t>> connections_;
  SumoTurns turns_;
  bool in_road_ = false;
  std::string crs_;
  Point offset_;
};

}  // namespace

NetworkDraft read_sumo_net(const NetworkOptions& options, const Warn& warn) {
  SumoNetReader reader;
  read_xml(options.file, {[&](const XmlElement& element) { reader.start(element); }},
           Growth::limited);
  return reader.finish([&](const std::string& text) { warn(options.file.string() + ": " + text); });
}

}  // namespace roadsense
