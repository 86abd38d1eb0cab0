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
#include <unordered_map>

#include "sim/io/text/assets.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;
using Stroke = RoadShapes::Stroke;

// Together these keep the figure within its size.
constexpr std::size_t kMostGeometryBytes = 4'500'000;
constexpr std::size_t kMostRoads = 60'000;
constexpr std::size_t kMostValuesInALayer = 560'000;
constexpr std::size_t kMostFrames = 90;
constexpr std::size_t kMostCars = 400;
constexpr std::size_t kMostPins = 3000;
constexpr std::size_t kLongestName = 80;
constexpr std::size_t kMostPointsInALine = 40;

constexpr int kNoValue = 255;
constexpr int kColours = 41;

/// With no `<`, which could end the script element that holds it.
std::string json_text(const Json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? text += "\\u003c" : text += c;
  }
  return text;
}

std::string base64(const std::string& bytes) {
  using namespace boost::archive::iterators;
  using Encoder = base64_from_binary<transform_width<std::string::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

std::string css(Colour c) { return fmt::format("#{:02x}{:02x}{:02x}", c.r, c.g, c.b); }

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
    std::unordered_map<SegmentIndex, std::size_t> road_of;
    for (const SegmentIndex s : roads) road_of.emplace(s, road_of.size());
    Json streets = Json::array();
    for (const Street& street : shapes_->streets()) {
      Json places = Json::array();
      for (const SegmentIndex s : street.places) {
        if (road_of.contains(s)) places.push_back(road_of[s]);
      }
      if (!places.empty()) streets.push_back(std::move(places));
    }
    const Point corner = shapes_->extent().north_east;
    return fmt::format(R"("width":{:.0f},"height":{:.0f},"block":{:.1f},"lines":[{}],"ids":[{}],)"
                       R"("names":[{}],"named":[{}],"streets":{})",
                       std::max(corner.x - origin_.x, 10.0), std::max(corner.y - origin_.y, 10.0),
                       shapes_->typical_length_m(), lines_, ids_, names_, named_, streets.dump());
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

RoadFigure::RoadFigure(const Network& network) : network_(network) {
  const RoadShapes shapes(network);
  origin_ = shapes.extent().south_west;
  const Geometry geometry = geometry_that_fits(shapes, origin_);
  roads_ = geometry.roads;
  geometry_ = geometry.members();
}

std::size_t RoadFigure::most_frames() const {
  return std::clamp<std::size_t>(kMostValuesInALayer / network_.size(), 3, kMostFrames);
}

std::string RoadFigure::place_text(Point point) const {
  return fmt::format("{:.0f},{:.0f}", point.x - origin_.x, point.y - origin_.y);
}

void RoadFigure::add_frame(std::string label, std::span<const Point> cars) {
  labels_.push_back(cut_to(std::move(label), kLongestName));
  std::vector<std::string> places(cars.size() <= kMostCars ? cars.size() : 0);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = '[' + place_text(cars[i]) + ']';
  cars_.push_back(fmt::format("[{}]", fmt::join(places, ",")));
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
  shown->frames.push_back({least, most, base64(bytes)});
}

void RoadFigure::add_pins(std::span<const MapPin> pins) {
  for (const MapPin& pin : pins) {
    if (pins_.size() == kMostPins) return;
    pins_.push_back(
        fmt::format("[{},{}]", place_text(network_.midpoint(pin.segment)), json_text(pin.label)));
  }
}

std::string RoadFigure::omission() const {
  if (roads_.size() == network_.size()) return "";
  return fmt::format(
      "To keep this file small, the map has {} of the {} segments, main roads first.",
      grouped(roads_.size()), grouped(network_.size()));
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
    for (const Codes& codes : frames) {
      item["frames"].push_back({codes.least, codes.most, codes.base64});
    }
    layers.push_back(std::move(item));
  }
  const std::string data = fmt::format(
      R"({{{},"layers":{},"frames":{},"firstFrame":{},"period":{},"cars":[{}],"pins":[{}]}})",
      geometry_, json_text(layers), json_text(labels_), first_frame, json_text(period),
      fmt::join(cars_, ","), fmt::join(pins_, ","));
  return fmt::format(
      "{}<script type=\"application/json\" id=\"map-data\">{}</script>\n<script>\n{}</script>\n",
      fmt::format(fmt::runtime(asset("assets/report_map.html")),
                  caveat.empty() ? "" : fmt::format("<div class=\"stamp\">{}</div>", caveat)),
      data, asset("assets/report_map.js"));
}

}  // namespace roadsense
