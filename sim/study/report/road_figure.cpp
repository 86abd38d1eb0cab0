#include "sim/study/report/road_figure.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "sim/io/text/assets.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/study/report/figure_data.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;
using Stroke = RoadShapes::Stroke;

// Together these keep the figure within its size.
constexpr std::size_t kMostGeometryBytes = 3'200'000;
constexpr std::size_t kMostRoads = 60'000;
constexpr std::size_t kMostValuesInALayer = 440'000;
constexpr std::size_t kMostTrafficBytes = 950'000;
constexpr std::size_t kMostSigns = 100;
constexpr std::size_t kMostFrames = 90;
constexpr std::size_t kMostCars = 400;
constexpr std::size_t kMostGroupsInKey = 12;
constexpr std::size_t kMostPins = 3000;
constexpr std::size_t kLongestName = 80;
constexpr std::size_t kMostPointsInALine = 40;

constexpr int kNoValue = 255;
constexpr int kColours = 41;

std::string base64(const std::string& bytes) {
  using namespace boost::archive::iterators;
  using Encoder = base64_from_binary<transform_width<std::string::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

/// Builds the geometry road by road, and knows how large it has become.
class Geometry {
 public:
  Geometry(const RoadShapes& shapes, Point origin) : shapes_(&shapes), origin_(origin) {}

  std::vector<SegmentIndex> roads;

  bool fits() const {
    return roads.size() <= kMostRoads &&
           lines_.size() + ids_.size() + names_.size() + named_.size() <= kMostGeometryBytes;
  }

  /// The strokes of one segment must follow each other.
  void add(const Stroke& stroke) {
    if (roads.empty() || roads.back() != stroke.segment) add_road(stroke.segment);
    lines_ += fmt::format("{}[{},{:.0f}", lines_.empty() ? "" : ",", roads.size() - 1,
                          10 * shapes_->weight(stroke.segment));
    const std::size_t count = std::min(stroke.points.size(), kMostPointsInALine);
    for (std::size_t i = 0; i < count; ++i) {
      const Point point = stroke.points[i == 0 ? 0 : i * (stroke.points.size() - 1) / (count - 1)];
      const Point next{std::round(point.x - origin_.x), std::round(point.y - origin_.y)};
      lines_ += fmt::format(",{:.0f},{:.0f}", next.x - pen_.x, next.y - pen_.y);
      pen_ = next;
    }
    lines_ += ']';
  }

  std::string members() const {
    const Point corner = shapes_->extent().north_east;
    return fmt::format(R"("width":{:.0f},"height":{:.0f},"block":{:.1f},"lines":[{}],"ids":[{}],)"
                       R"("names":[{}],"named":[{}])",
                       std::max(corner.x - origin_.x, 10.0), std::max(corner.y - origin_.y, 10.0),
                       shapes_->typical_length_m(), lines_, ids_, names_, named_);
  }

 private:
  static void append(std::string& list, const std::string& item) {
    if (!list.empty()) list += ',';
    list += item;
  }

  void add_road(SegmentIndex s) {
    const Segment& segment = shapes_->network().segment(s);
    roads.push_back(s);
    append(ids_, json_text(cut_to(segment.id, kLongestName)));
    const auto [name, is_new] = name_numbers_.try_emplace(segment.name, name_numbers_.size());
    if (is_new) append(names_, json_text(cut_to(segment.name, kLongestName)));
    append(named_, std::to_string(name->second));
  }

  const RoadShapes* shapes_;
  Point origin_;
  Point pen_;
  std::string lines_;
  std::string ids_;
  std::string names_;
  std::string named_;
  std::map<std::string_view, std::size_t> name_numbers_;
};

/// All roads if they fit; else without the narrowest kinds, or with an even share of the narrowest.
Geometry geometry_that_fits(const RoadShapes& shapes, Point origin) {
  std::span<const Stroke> strokes = shapes.strokes();
  for (std::size_t stride = 1;;) {
    const auto wider = std::find_if(strokes.begin(), strokes.end(), [&](const Stroke& stroke) {
      return shapes.weight(stroke.segment) > shapes.weight(strokes.front().segment);
    });
    Geometry geometry(shapes, origin);
    const auto add_every = [&](std::size_t nth, std::span<const Stroke> part) {
      for (std::size_t i = 0; i < part.size() && geometry.fits(); i += nth) geometry.add(part[i]);
    };
    add_every(stride, {strokes.begin(), wider});
    add_every(1 + stride / 64, {wider, strokes.end()});
    if (geometry.fits()) return geometry;
    if (strokes.end() - wider >= static_cast<std::ptrdiff_t>(kMostRoads / 20)) {
      strokes = {wider, strokes.end()};
    } else {
      stride = std::max(stride + 1 + stride / 2, strokes.size() / kMostRoads);
    }
  }
}

}  // namespace

RoadFigure::RoadFigure(const Network& network, const std::shared_ptr<const Basemap>& basemap)
    : network_(network) {
  const RoadShapes shapes(network, basemap);
  origin_ = shapes.extent().south_west;
  const Geometry geometry = geometry_that_fits(shapes, origin_);
  roads_ = geometry.roads;
  const BasemapData around = basemap_data(shapes.surroundings(), origin_);
  geometry_ = geometry.members() + ",\"basemap\":" + around.text;
  lacks_buildings_ = around.lacks_buildings;
  if (!shapes.streets().empty()) main_street_ = shapes.streets().front();
}

void RoadFigure::begin_reel(const std::string& name, std::span<const SensorGroup> groups) {
  Json looks = Json::array();
  for (const SensorGroup& group : groups.first(std::min(groups.size(), kMostGroupsInKey))) {
    Json look{{"label", cut_to(group.label, kLongestName)},
              {"colour", css(sensor_colour(looks.size(), kLightTheme))}};
    for (const Pixel corner : outline_of(group.kind))
      look["outline"].push_back(
          {std::round(100 * corner.x) / 100, std::round(100 * corner.y) / 100});
    looks.push_back(std::move(look));
  }
  if (!reels_.back().frames.empty()) reels_.emplace_back();
  reels_.back().heading = fmt::format(R"("name":{},"groups":{})",
                                      json_text(cut_to(name, kLongestName)), json_text(looks));
}

std::size_t RoadFigure::most_frames() const {
  return std::clamp<std::size_t>(kMostValuesInALayer / network_.size(), 3, kMostFrames);
}

std::string RoadFigure::place_text(Point point) const {
  return fmt::format("{:.0f},{:.0f}", point.x - origin_.x, point.y - origin_.y);
}

/// For each road its vehicles, a byte each, with a byte before those of each further lane, and then
/// a byte for its signal.
std::string RoadFigure::traffic_text(const TrafficView& view) {
  constexpr int kLane = 244;
  constexpr int kLight = 252;
  if (view.stays.empty() && view.greens.empty()) return "";
  std::string bytes;
  for (const SegmentIndex s : roads_) {
    const RoadTraffic road(view, network_, s, 0);
    const int lanes = std::clamp(network_.segment(s).lanes, 1, kLight - kLane);
    // Across the road, in eighths from the kerb. The script starts each road in the middle.
    int across = 4;
    for (const RoadTraffic::Vehicle& vehicle : road.vehicles) {
      const int own = (8 * std::min(static_cast<int>(vehicle.lane), lanes - 1) + 4) / lanes;
      if (std::exchange(across, own) != own) bytes += static_cast<char>(kLane + own);
      bytes += static_cast<char>(std::lround(vehicle.share * (kLane - 1)));
    }
    bytes += static_cast<char>(kLight + static_cast<int>(road.light));
  }
  if (bytes.size() <= kMostTrafficBytes / most_frames()) return base64(bytes);
  lacks_vehicles_ = true;
  return "";
}

void RoadFigure::add_frame(std::string label, const FrameMarks& marks) {
  std::vector<std::string> cars;
  for (std::size_t i = 0; i < marks.sensors.size() && marks.sensors.size() <= kMostCars; ++i)
    cars.push_back(fmt::format("[{},{}]", place_text(marks.sensors[i].at), marks.sensors[i].group));
  const auto signs = [&](std::span<const SegmentIndex> segments) {
    std::vector<std::string> places;
    for (const SegmentIndex s : segments.first(std::min(segments.size(), kMostSigns)))
      places.push_back('[' + place_text(network_.midpoint(s)) + ']');
    return fmt::format("[{}]", fmt::join(places, ","));
  };
  reels_.back().frames.push_back(fmt::format(
      R"({{"label":{},"cars":[{}],"closed":{},"incidents":{},"traffic":"{}"}})",
      json_text(cut_to(std::move(label), kLongestName)), fmt::join(cars, ","), signs(marks.closed),
      signs(marks.incidents), marks.traffic != nullptr ? traffic_text(*marks.traffic) : ""));
}

void RoadFigure::add(const Layer& layer, const std::string& unit) {
  auto shown = std::find_if(layers_.begin(), layers_.end(),
                            [&](const Shown& other) { return other.layer.title == layer.title; });
  if (shown == layers_.end()) {
    const Layer bare{layer.title, layer.legend, layer.palette, layer.low,
                     layer.high,  {},           layer.no_value};
    shown = layers_.insert(shown, {bare, unit});
  }
  double least = std::min(layer.low, 0.0);
  double most = least + 1;
  for (const SegmentIndex s : roads_) {
    if (!std::isfinite(layer.values[s])) continue;
    least = std::min(least, layer.values[s]);
    most = std::max(most, layer.values[s]);
  }
  std::string bytes;
  for (const SegmentIndex s : roads_) {
    const double share = (layer.values[s] - least) / (most - least);
    bytes +=
        static_cast<char>(std::isfinite(share) ? std::lround(share * (kNoValue - 1)) : kNoValue);
  }
  shown->frames[reels_.size() - 1].push_back({least, most, base64(bytes)});
}

void RoadFigure::add_pins(std::span<const MapPin> pins) {
  for (const MapPin& pin : pins) {
    if (pins_.size() == kMostPins) return;
    pins_.push_back(
        fmt::format("[{},{}]", place_text(network_.midpoint(pin.segment)), json_text(pin.label)));
  }
}

std::string RoadFigure::omission() const {
  std::vector<std::string> parts;
  if (roads_.size() < network_.size())
    parts.push_back(fmt::format("{} of the {} segments (main roads first)", grouped(roads_.size()),
                                grouped(network_.size())));
  if (lacks_buildings_) parts.emplace_back("no buildings");
  if (lacks_vehicles_) parts.emplace_back("no single vehicles at its busiest times");
  return parts.empty() ? ""
                       : "To keep this file small, the map has " + listed_with_and(parts) + '.';
}

std::string RoadFigure::html(const std::string& period, std::size_t first_frame,
                             const std::string& caveat) const {
  Json layers = Json::array();
  for (const auto& [layer, unit, frames] : layers_) {
    Json item{{"title", layer.title},
              {"legend", layer.legend},
              {"unit", unit},
              {"low", layer.low},
              {"high", layer.high},
              {"noValue", layer.no_value},
              {"noColour", css(layer.colour_of(NAN, kLightTheme))}};
    for (int i = 0; i < kColours; ++i) {
      item["colours"].push_back(css(colour_at(layer.palette, i / (kColours - 1.0), kLightTheme)));
    }
    for (const auto& [reel, its_frames] : frames) {
      Json pane{{"reel", reel}};
      for (const Codes& codes : its_frames)
        pane["frames"].push_back({codes.least, codes.most, codes.base64});
      item["panes"].push_back(std::move(pane));
    }
    layers.push_back(std::move(item));
  }
  std::vector<std::string> reels;
  reels.reserve(reels_.size());
  for (const Reel& reel : reels_)
    reels.push_back(
        fmt::format(R"({{{},"frames":[{}]}})", reel.heading, fmt::join(reel.frames, ",")));
  const Json styles{{"closed", css(theme::kClosed)},
                    {"incident", css(theme::kIncident)},
                    {"vehiclesFrom", kVehiclePixelsPerM},
                    {"lights",
                     {nullptr, css(colour_of(Light::red)), css(colour_of(Light::amber)),
                      css(colour_of(Light::green))}}};
  const std::string data = fmt::format(
      R"({{{},"layers":{},"reels":[{}],"firstFrame":{},"period":{},"styles":{},"pins":[{}]}})",
      geometry_, json_text(layers), fmt::join(reels, ","), first_frame, json_text(period),
      json_text(styles), fmt::join(pins_, ","));
  return fmt::format(
      "{}<script type=\"application/json\" id=\"map-data\">{}</script>\n<script>\n(() => {{\n\"use "
      "strict\";\n{}{}}})();\n</script>\n",
      fmt::format(fmt::runtime(asset("assets/report_map.html")),
                  caveat.empty() ? "" : fmt::format("<div class=\"stamp\">{}</div>", caveat)),
      data, asset("assets/report_draw.js"), asset("assets/report_map.js"));
}

}  // namespace roadsense
