#include "sim/study/report/figure_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostBasemapBytes = 700'000;
constexpr std::size_t kMostPlaceNames = 300;

/// Its kind, its width, and its lines as steps from point to point in half metres.
std::string feature_text(const Basemap::Feature& feature, Point origin) {
  const double least_step = feature.kind == Basemap::Kind::building ? 1 : 6;
  std::string text = fmt::format("[{},{:.0f}", static_cast<int>(feature.kind), feature.width_m);
  for (const Basemap::Line& line : feature.lines) {
    std::vector<long> steps;
    Point pen;
    for (const Point& point : line) {
      const Point next{std::round(2 * (point.x - origin.x)), std::round(2 * (point.y - origin.y))};
      if (!steps.empty() && &point != &line.back() && distance(pen, next) < least_step) continue;
      steps.insert(steps.end(), {std::lround(next.x - pen.x), std::lround(next.y - pen.y)});
      pen = next;
    }
    text += fmt::format(",[{}]", fmt::join(steps, ","));
  }
  return text + ']';
}

}  // namespace

std::string json_text(const nlohmann::ordered_json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)) {
    c == '<' ? text += "\\u003c" : text += c;
  }
  return text;
}

std::string css(Colour c) { return fmt::format("#{:02x}{:02x}{:02x}", c.r, c.g, c.b); }

BasemapData basemap_data(const BasemapShapes& shapes, Point origin) {
  const Basemap& basemap = shapes.basemap();
  const auto is_building = [&](std::size_t i) {
    return basemap.features[i].kind == Basemap::Kind::building;
  };
  // The largest first, and buildings last.
  std::vector<std::size_t> order(basemap.features.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return is_building(i)
               ? 1
               : -distance(shapes.extents()[i].south_west, shapes.extents()[i].north_east);
  });
  BasemapData data;
  std::vector<std::string> features(order.size());
  std::size_t bytes = 0;
  for (const std::size_t i : order) {
    std::string text = feature_text(basemap.features[i], origin);
    const bool fits = bytes + text.size() < kMostBasemapBytes;
    data.lacks_buildings = !fits && is_building(i);
    if (data.lacks_buildings) break;
    if (!fits) continue;
    bytes += text.size() + 1;
    features[i] = std::move(text);
  }
  // Some buildings alone would make the rest of the town look empty.
  for (std::size_t i = 0; i < features.size() && data.lacks_buildings; ++i) {
    if (is_building(i)) features[i].clear();
  }
  std::erase(features, "");

  auto styles = nlohmann::ordered_json::array();
  for (std::size_t kind = 0; kind < Basemap::kKinds; ++kind) {
    const BasemapStyle style = style_of(static_cast<Basemap::Kind>(kind), kLightTheme);
    styles.push_back({css(style.colour), style.least_width, style.least_pixels_per_m});
  }
  auto places = nlohmann::ordered_json::array();
  for (const Basemap::Place& place : basemap.places) {
    if (places.size() == kMostPlaceNames) break;
    places.push_back({cut_to(place.name, 80), std::lround(place.at.x - origin.x),
                      std::lround(place.at.y - origin.y), place.rank});
  }
  data.text = fmt::format(R"({{"credit":{},"styles":{},"places":{},"features":[{}]}})",
                          json_text(basemap.credit), json_text(styles), json_text(places),
                          fmt::join(features, ","));
  return data;
}

}  // namespace roadsense
