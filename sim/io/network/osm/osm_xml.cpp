#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "sim/io/geo/projection.hpp"
#include "sim/io/network/osm/osm_roads.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

std::int64_t whole_number(const XmlElement& element, std::string_view attribute) {
  const std::string text = element.text(attribute);
  std::int64_t value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault == std::errc() && end == text.data() + text.size()) return value;
  throw InputError(fmt::format("{} {} of <{}> is not a whole number", attribute, in_quotes(text),
                               element.name()));
}

Point place_of(const XmlElement& element) {
  if (!element.find("lon") || !element.find("lat")) return {NAN, NAN};
  return {element.number("lon"), element.number("lat")};
}

/// For Overpass's ways without ids of nodes, which meet where they share a place.
std::int64_t id_of_place(Point place) {
  if (!LonLat{place.x, place.y}.on_earth()) return std::numeric_limits<std::int64_t>::max();
  return -(std::llround((place.y + 90) * 1e7) * 3'600'000'001 +
           std::llround((place.x + 180) * 1e7));
}

bool is_object(std::string_view name) { return is_one_of(name, {"node", "way", "relation"}); }

class OsmXmlReader {
 public:
  explicit OsmXmlReader(OsmSink& sink) : sink_(sink) {
    object_.tags = [this](const char* key) -> std::string_view {
      const auto found = tags_.find(key);
      return found == tags_.end() ? std::string_view() : found->second;
    };
  }

  void start(const XmlElement& element) {
    const std::string_view name = element.name();
    if (name == "nd") {
      if (!in_way_) return;
      OsmRoads::check_parts(vertices_.size() + 1);
      const Point place = place_of(element);
      const std::int64_t id =
          element.find("ref") ? whole_number(element, "ref") : id_of_place(place);
      vertices_.push_back({id, id, place});
    } else if (name == "tag") {
      add_tag(tags_, std::string(element.find("k").value_or("")), element.find("v").value_or(""));
    } else if (name == "member" && element.find("type") != "relation") {
      OsmRoads::check_parts(members_.size() + 1);
      members_.push_back({element.find("type") == "way", whole_number(element, "ref"),
                          std::string(element.find("role").value_or(""))});
    } else if (is_object(name)) {
      start_object(element);
    }
  }

  void end(std::string_view name) {
    if (name == "node") sink_.add_node(object_, place_);
    if (name == "way") sink_.add_way(object_, vertices_);
    if (name == "relation") sink_.add_relation(object_, members_);
  }

 private:
  void start_object(const XmlElement& element) {
    object_.id = whole_number(element, "id");
    object_.version = element.find("version") ? whole_number(element, "version") : 0;
    object_.is_deleted = element.find("visible") == "false" || element.find("action") == "delete";
    place_ = place_of(element);
    in_way_ = element.name() == "way";
    tags_.clear();
    vertices_.clear();
    members_.clear();
  }

  OsmSink& sink_;
  OsmObject object_;
  TagMap tags_;
  Point place_;
  bool in_way_ = false;
  std::vector<Vertex> vertices_;
  std::vector<OsmMember> members_;
};

}  // namespace

void read_osm_xml(const std::filesystem::path& file, OsmSink& sink, const Warn& warn) {
  OsmXmlReader reader(sink);
  const auto on_end = [&](std::string_view name, const std::string& text) {
    // Overpass says so when it gives up part of the way, and still closes the file properly.
    if (name == "remark" && text.find("error") != std::string::npos)
      warn(fmt::format("{}: may lack roads, since it says {}", file.string(),
                       in_quotes(trim(text))));
    reader.end(name);
  };
  read_xml(file,
           {[&](const XmlElement& element) { reader.start(element); }, on_end, "OpenStreetMap XML"},
           Growth::limited);
}

}  // namespace roadsense
