#include <algorithm>
#include <unordered_set>

#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

class MatsimReader {
 public:
  void start(const XmlElement& element) {
    if (element.name() == "attribute") attribute_ = element.find("name").value_or("");
    if (element.name() == "node") {
      nodes_[element.text("id")] = {element.number("x", input_limit::kMetres),
                                    element.number("y", input_limit::kMetres)};
    }
    if (element.name() == "links") read_period(element.find("capperiod").value_or("1"));
    if (element.name() == "link") add_link(element);
  }

  void end(std::string_view name, std::string_view text) {
    if (name == "link") in_road_ = false;
    if (name != "attribute") return;
    // Atlantis is MATSim's word for a plane that is nowhere.
    if (attribute_ == "coordinateReferenceSystem" && text != "Atlantis") crs_ = text;
    if (!in_road_) return;
    Segment& segment = draft_.segments.back();
    if (is_one_of(attribute_, {"type", "osm:way:highway"}))
      segment.road_class = road_class_of(text.substr(text.find('.') + 1));
    if (is_one_of(attribute_, {"name", "osm:way:name"})) segment.name = text;
  }

  NetworkDraft finish(const NetworkOptions& options, const Warn& warn) {
    junctions_.link(draft_);
    place_shapes(draft_, crs_, options, warn);
    return std::move(draft_);
  }

 private:
  Point node(const std::string& id) const {
    if (const auto found = nodes_.find(id); found != nodes_.end()) return found->second;
    throw InputError("this link's node " + in_quotes(id) + " is not among the nodes above");
  }

  /// As `01:00:00`.
  void read_period(std::string_view text) {
    double hours = 0;
    double unit = 60;
    for (const std::string_view part : split(text, ":"))
      hours += parse_number(part).value_or(0) * (unit /= 60);
    if (hours > 0) capacity_hours_ = hours;
  }

  void add_link(const XmlElement& link) {
    const std::string id = link.text("id");
    if (!ids_.insert(id).second) throw InputError("link " + in_quotes(id) + " stands twice");
    in_road_ = std::ranges::count(split(link.find("modes").value_or("car"), ", "), "car") > 0;
    if (!in_road_) return draft_.leave_out("links closed to cars", id);
    const auto amount = [&](const char* name) {
      return std::max(parse_number(link.find(name).value_or("")).value_or(0), 0.0);
    };
    Segment segment{.id = id,
                    .shape = {node(link.text("from")), node(link.text("to"))},
                    .length_m = amount("length"),
                    .lanes = static_cast<int>(std::clamp(amount("permlanes"), 1.0, 30.0)),
                    .capacity_vph = plausible_capacity_vph(amount("capacity") / capacity_hours_)};
    // Links that stand for no road are given any speed, even Infinity.
    const double limit_kmh = std::round(amount("freespeed") * kKmhInMetrePerSecond * 10) / 10;
    if (limit_kmh > 0 && limit_kmh <= input_limit::kSpeedKmh) segment.speed_limit_kmh = limit_kmh;
    const Junctions::Id from = junctions_.id_of(link.text("from"));
    junctions_.add(draft_.add(std::move(segment)), from, junctions_.id_of(link.text("to")));
  }

  NetworkDraft draft_;
  Junctions junctions_;
  std::unordered_map<std::string, Point> nodes_;
  std::unordered_set<std::string> ids_;
  std::string attribute_;
  std::string crs_;
  double capacity_hours_ = 1;
  bool in_road_ = false;
};

}  // namespace

NetworkDraft read_matsim(const NetworkOptions& options, const Warn& warn) {
  MatsimReader reader;
  read_xml(options.file,
           {[&](const XmlElement& element) { reader.start(element); },
            [&](std::string_view name, const std::string& text) { reader.end(name, trim(text)); }},
           Growth::limited);
  return reader.finish(options, warn);
}

}  // namespace roadsense
