#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "sim/io/basemap/outlines.hpp"
#include "sim/io/basemap/read_basemap.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/render/canvas/picture.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/map_picture.hpp"
#include "tests/support/paths.hpp"

using namespace roadsense;

namespace {

using Kind = Basemap::Kind;

/// An extract on the equator with one road, in thousandths of a degree.
struct Extract {
  std::string xml;
  int last_id = 0;

  int node(double x, double y, const std::string& tags = "") {
    xml += fmt::format(R"(<node id="{}" lon="{}" lat="{}">{}</node>)", ++last_id, x / 1000,
                       y / 1000, tags);
    return last_id;
  }
  int way(const std::vector<int>& nodes, const std::string& tags = "") {
    xml += fmt::format(R"(<way id="{}">{})", ++last_id, tags);
    for (const int id : nodes) xml += fmt::format(R"(<nd ref="{}"/>)", id);
    xml += "</way>";
    return last_id;
  }
  std::vector<int> square(double x, double y, double side) {
    const int first = node(x, y);
    return {first, node(x + side, y), node(x + side, y + side), node(x, y + side), first};
  }
  static std::string tag(const char* key, const char* value) {
    return fmt::format(R"(<tag k="{}" v="{}"/>)", key, value);
  }
};

constexpr int kMissing = 9999;

struct Town {
  test::Scratch folder;
  NetworkOptions options;
  RoadMap map;
  std::shared_ptr<const Basemap> basemap = read_basemap(options, map);

  explicit Town(Extract extract)
      : options{.file = folder.write("town.osm", with_road(std::move(extract)))},
        map(read_network(options, [](const std::string&) {})) {}

  static std::string with_road(Extract extract) {
    extract.way({extract.node(0, 0), extract.node(10, 10)}, Extract::tag("highway", "primary"));
    return "<osm>" + extract.xml + "</osm>";
  }
  Point at(double x, double y) const { return map.projection->to_plane({x / 1000, y / 1000}); }
  bool has(Kind kind, double x, double y) const {
    return std::ranges::any_of(basemap->features, [&](const Basemap::Feature& feature) {
      return feature.kind == kind && is_inside(feature.lines, at(x, y));
    });
  }
};

TEST_CASE(
    "the sea lies right of a coast that comes in pieces and stops short, around its islands") {
  Extract extract;
  const int joint = extract.node(5, -1);
  const std::string coast = Extract::tag("natural", "coastline");
  extract.way({joint, extract.node(9, -1), kMissing}, coast);
  extract.way({extract.node(-2, -4), joint}, coast);
  extract.way(extract.square(6, -3.5, 1), coast);
  const Town town(extract);
  CHECK(town.has(Kind::sea, 8, -2));
  CHECK(town.has(Kind::sea, 9.8, -3));
  CHECK_FALSE(town.has(Kind::sea, 6.5, -3));
  CHECK_FALSE(town.has(Kind::sea, 5, 2));
}

TEST_CASE("a coast that is drawn the wrong way round does not flood the town") {
  Extract extract;
  extract.way({extract.node(12, -1), extract.node(-2, -1)}, Extract::tag("natural", "coastline"));
  CHECK(Town(extract).basemap->features.empty());
}

TEST_CASE("areas survive missing nodes and members, and keep their holes") {
  Extract extract;
  std::vector<int> park = extract.square(1, 5, 3);
  park.insert(park.begin() + 2, kMissing);
  extract.way(park, Extract::tag("leisure", "park"));
  extract.way({kMissing, kMissing + 1, kMissing + 2, kMissing}, Extract::tag("building", "yes"));
  const std::vector<int> lake = extract.square(6, 0, 3);
  extract.xml += fmt::format(
      R"(<relation id="1"><member type="way" ref="{}"/><member type="way" ref="{}"/><member type="way" ref="{}"/><member type="way" ref="{}"/>{}</relation>)",
      1001, 1002, 1003, kMissing,
      Extract::tag("type", "multipolygon") + Extract::tag("natural", "water"));
  const std::vector<int> island = extract.square(7, 1, 1);
  extract.last_id = 1000;
  extract.way({lake[0], lake[1]});
  extract.way({lake[3], lake[2], lake[1]});
  extract.way(island);
  const Town town(extract);
  CHECK(town.basemap->features.size() == 2);
  CHECK(town.has(Kind::park, 3.5, 6));
  CHECK(town.has(Kind::water, 6.5, 1.5));
  CHECK_FALSE(town.has(Kind::water, 7.5, 1.5));
}

TEST_CASE("a picture has water, buildings when near, places as text, and the credit") {
  Extract extract;
  extract.way(extract.square(6, 1, 2), Extract::tag("natural", "water"));
  extract.way(extract.square(2, 6, 1), Extract::tag("building", "yes"));
  extract.node(8, 4, Extract::tag("place", "suburb") + Extract::tag("name", "&lt;script>"));
  const Town town(extract);
  const RoadShapes roads(town.map.network, town.basemap);
  const Layer layer = amount_layer("", "", std::vector<double>(town.map.network.size()), 1);
  const auto colour_at = [&](Point point, double pixels_per_m, const Theme& theme) {
    Picture picture(100, 100);
    picture.fill(picture.area(), theme.ground, 0);
    draw_roads(picture, roads, layer, {picture.area(), point, pixels_per_m, 1, &theme});
    return picture.colour_at({50, 50});
  };
  for (const Theme& theme : {kDarkTheme, kLightTheme}) {
    CHECK(colour_at(town.at(7, 2), 0.2, theme) == style_of(Kind::water, theme).colour);
    CHECK(colour_at(town.at(2.5, 6.5), 0.2, theme) == theme.ground);
    CHECK(colour_at(town.at(2.5, 6.5), 1, theme) == style_of(Kind::building, theme).colour);
  }
  const std::string svg = map_svg(town.map.network, layer, {.basemap = town.basemap});
  CHECK(svg.find(">&lt;script&gt;</text>") != std::string::npos);
  CHECK(svg.find("© OpenStreetMap contributors") != std::string::npos);
  const auto bare = read_basemap(town.options, town.map, true);
  CHECK(bare->features.empty());
  CHECK(bare->credit == town.basemap->credit);
}

TEST_CASE("trapezoids cover an area exactly, with its hole left out") {
  struct Measure final : Surface {
    double area = 0;
    void line(std::span<const Pixel>, double, Colour) override {}
    void convex_polygon(std::span<const Pixel> p, Colour) override {
      for (std::size_t i = 0; i < p.size(); ++i)
        area += p[i].to_the_right().dot(p[(i + 1) % p.size()]) / 2;
    }
  } measure;
  // A square with a notch of 15, and a hole of 2.
  const std::vector<Polyline> rings{{{0, 0}, {5, 3}, {10, 0}, {10, 10}, {0, 10}, {0, 0}},
                                    {{4, 6}, {5, 5}, {6, 6}, {5, 7}}};
  measure.fill_rings(rings, {});
  CHECK(measure.area == doctest::Approx(83));
}

TEST_CASE("a generated city's parks lie between its roads, and its river has bridges") {
  for (const std::size_t segments : {5, 120, 775, 3000}) {
    CAPTURE(segments);
    const NetworkOptions options{.generate = GeneratedCity{segments}};
    const RoadMap map = read_network(options, [](const std::string&) {});
    const auto basemap = read_basemap(options, map);
    const auto count = [&](Kind kind) {
      return std::ranges::count(basemap->features, kind, &Basemap::Feature::kind);
    };
    CHECK(count(Kind::river) == 1);
    CHECK(basemap->credit.empty());
    if (segments < 775) continue;
    CHECK(count(Kind::park) >= 5);
    CHECK(count(Kind::bridge) == 1);
    std::size_t in_parks = 0;
    for (const Basemap::Feature& feature : basemap->features) {
      for (SegmentIndex s = 0; s < segments && feature.kind == Kind::park; ++s)
        in_parks += is_inside(feature.lines, map.network.midpoint(s));
    }
    CHECK(in_parks == 0);
  }
}

}  // namespace
