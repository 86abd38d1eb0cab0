#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <set>
#include <unordered_set>

#include "sim/io/geo/shapes.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/gis/properties.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/network/traffic_signs.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

/// Early OSMnx wrote a Python dictionary, such as `{'proj': 'utm', 'zone': 29}`.
std::string crs_for_proj(std::string_view text) {
  if (text.find("epsg:4326") != std::string_view::npos) return "EPSG:4326";
  if (!text.starts_with('{')) return std::string(text);
  std::string crs;
  for (const std::string_view entry : split(text, "{},")) {
    std::vector<std::string_view> words = split(entry, "'\": ");
    std::erase(words, "u");
    if (words.size() == 3 && words[0] == "init") return fmt::format("{}:{}", words[1], words[2]);
    if (words.size() != 2 || words[1] == "False") continue;
    crs += words[1] == "True" ? fmt::format("+{} ", words[0])
                              : fmt::format("+{}={} ", words[0], words[1]);
  }
  return crs;
}

/// Empty unless it is OpenStreetMap's.
std::optional<std::int64_t> osm_id_in(std::string_view text) {
  std::int64_t id = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), id);
  return fault == std::errc() && end == text.data() + text.size() ? std::optional(id)
                                                                  : std::nullopt;
}

class GraphMlReader {
 public:
  explicit GraphMlReader(const NetworkOptions& options) : options_(options), properties_(options) {}

  void start(const XmlElement& element) {
    const std::string_view name = element.name();
    if (name == "key")
      data_name_ = key_names_[element.text("id")] =
          lower_case(element.find("attr.name").value_or(""));
    if (name == "graph") directed_ = element.find("edgedefault") != "undirected";
    if (name == "data") data_name_ = key_names_[element.text("key")];
    if (name == "node") node_id_ = element.text("id");
    if (name == "edge") {
      edges_.push_back({element.text("source"), element.text("target"),
                        std::string(element.find("id").value_or("0")), element.line()});
      edges_.back().is_directed =
          element.find("directed") ? element.find("directed") == "true" : directed_;
    }
    if (name == "node" || name == "edge") data_ = defaults_;
  }

  void end(std::string_view name, const std::string& text) {
    if (name == "data" && data_name_ == "crs") crs_ = crs_for_proj(trim(text));
    if (name == "data") add_tag(data_, data_name_, python_value_as_tag(text));
    if (name == "default") add_tag(defaults_, data_name_, python_value_as_tag(text));
    if (name == "node") end_node();
    if (name == "edge") end_edge(edges_.back());
  }

  NetworkDraft finish(const Warn& warn) {
    if (!edges_.empty()) properties_.check_chosen_names();
    const bool two_ways_once = stores_two_ways_once();
    for (Edge& edge : edges_) {
      if (!edge.reason_left_out.empty()) {
        draft_.leave_out(edge.reason_left_out,
                         fmt::format("{}:{}:{}", edge.from, edge.to, edge.key));
        continue;
      }
      for (const std::string& node : {edge.from, edge.to}) {
        if (!nodes_.contains(node))
          throw InputError(options_.file, edge.line, "there is no node " + in_quotes(node));
      }
      add(edge, edge.road.forward, edge.from, edge.to);
      const bool has_twin = pairs_.contains({edge.to, edge.from, edge.way}) && edge.from != edge.to;
      if (edge.road.backward.open && (!edge.is_directed || (two_ways_once && !has_twin)))
        add(edge, edge.road.backward, edge.to, edge.from);
    }
    junctions_.link(draft_);
    unread_.report(options_.file, warn);
    place_shapes(draft_, crs_, options_, warn);
    settle_length_unit(draft_, 1, options_, warn);
    properties_.report(draft_, warn);
    return std::move(draft_);
  }

 private:
  struct Edge {
    std::string from;
    std::string to;
    std::string key;
    std::size_t line = 0;
    bool is_directed = true;
    Road road;
    std::string way;
    double length_m = 0;
    std::vector<Point> shape;
    std::string_view reason_left_out;
  };

  void end_node() {
    const bool has_x = !data_["x"].empty();
    const std::optional<double> x = parse_number(data_[has_x ? "x" : "lon"]);
    const std::optional<double> y = parse_number(data_[has_x ? "y" : "lat"]);
    if (!x || !y) throw InputError("node " + in_quotes(node_id_) + " has no numbers for x and y");
    nodes_[node_id_] = {*x, *y};
    if (const TrafficSign sign = read_sign(tags_in(data_)); sign.governs_junction())
      controls_[node_id_] = sign.control;
  }

  /// OSMnx writes True or False, but with `all_oneway` it leaves the tag as it was, or absent.
  bool stores_two_ways_once() const {
    if (has_python_oneway_) return false;
    return has_osm_oneway_ || std::ranges::all_of(edges_, [&](const Edge& edge) {
             return !edge.way.empty() && !pairs_.contains({edge.to, edge.from, edge.way});
           });
  }

  void end_edge(Edge& edge) {
    std::string& oneway = data_["oneway"];
    has_python_oneway_ = has_python_oneway_ || is_one_of(lower_case(oneway), {"true", "false"});
    has_osm_oneway_ = has_osm_oneway_ || is_one_of(oneway, {"yes", "no", "-1", "reversible"});
    // Such a way's edge has been turned round already.
    if (oneway == "-1" && edge.is_directed) {
      oneway = "yes";
      data_["reversed"] = "true";
    }
    const Tags tags = tags_as_drawn(data_);
    // An undirected graph has its ends in any order.
    if (!edge.is_directed && tags("from") == edge.to && tags("to") == edge.from)
      std::swap(edge.from, edge.to);
    if (!tags("key").empty()) edge.key = tags("key");
    edge.way = tags("osmid");
    pairs_.insert({edge.from, edge.to, edge.way});
    edge.reason_left_out = properties_.translate(data_).reason_left_out;
    if (edge.reason_left_out.empty()) edge.reason_left_out = why_not_drivable(tags);
    if (!edge.reason_left_out.empty()) return;
    edge.road = read_road(tags);
    unread_.note(edge.road);
    edge.length_m = parse_number(tags("length")).value_or(0);
    if (!tags("geometry").empty()) edge.shape = parse_wkt_line(tags("geometry"));
  }

  void add(const Edge& edge, const Carriageway& side, const std::string& from,
           const std::string& to) {
    if (!side.open) return;
    Segment segment = segment_of(edge.road, side);
    segment.length_m = edge.length_m;
    segment.shape = edge.shape;
    segment.id = fmt::format("{}:{}:{}", from, to, edge.key);
    for (int key = 1; !ids_.insert(segment.id).second; ++key)
      segment.id = fmt::format("{}:{}:{}", from, to, key);
    orient(segment.shape, nodes_[from], nodes_[to]);
    if (controls_.contains(to)) segment.control = controls_[to];
    const std::optional<std::int64_t> first = osm_id_in(from);
    if (const auto last = osm_id_in(to); first && last)
      draft_.osm_stretches.push_back(
          {segment.id, osm_id_in(edge.way).value_or(0), {*first, *last}});
    const Junctions::Id start = junctions_.id_of(from);
    junctions_.add(draft_.add(std::move(segment)), start, junctions_.id_of(to));
  }

  const NetworkOptions& options_;
  Properties properties_;
  std::unordered_map<std::string, std::string> key_names_;
  TagMap defaults_;
  std::string data_name_;
  TagMap data_;
  std::string node_id_;
  std::string crs_;
  bool directed_ = true;
  bool has_python_oneway_ = false;
  bool has_osm_oneway_ = false;

  std::unordered_map<std::string, Point> nodes_;
  std::unordered_map<std::string, Control> controls_;
  std::deque<Edge> edges_;
  /// From, to and way.
  std::set<std::array<std::string, 3>> pairs_;
  std::unordered_set<std::string> ids_;
  UnreadLimits unread_;
  Junctions junctions_;
  NetworkDraft draft_;
};

}  // namespace

NetworkDraft read_graphml(const NetworkOptions& options, const Warn& warn) {
  GraphMlReader reader(options);
  read_xml(options.file,
           {[&](const XmlElement& element) { reader.start(element); },
            [&](std::string_view name, const std::string& text) { reader.end(name, text); }},
           Growth::limited);
  return reader.finish(warn);
}

}  // namespace roadsense
