#include <doctest/doctest.h>

#include <algorithm>

#include "sim/io/network/generated/city.hpp"
#include "sim/render/canvas/picture.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/overlays.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/render/route/route.hpp"
#include "sim/render/route/time_space.hpp"

using namespace roadsense;

namespace {

/// Three segments of 300 m eastwards.
Network high_street() {
  return {{{"a", "São João", {{0, 0}, {300, 0}}, 300},
           {"b", "São João", {{300, 0}, {600, 0}}, 300},
           {"c", "Sao", {{600, 0}, {900, 0}}, 300}},
          {{0, 1}, {1, 2}}};
}

/// Notes where names are written.
struct Names final : Canvas {
  std::vector<Polyline> lines;

  void slanted_text(Pixel centre, double radians, const std::string& words, const TextStyle& style,
                    Colour) override {
    const Pixel half = Pixel{std::cos(radians), std::sin(radians)} * (text_width(words, style) / 2);
    lines.push_back({centre - half, centre + half});
  }
  double text_width(const std::string& words, const TextStyle&) override {
    return 6.0 * words.size();
  }
  void line(std::span<const Pixel>, double, Colour) override {}
  void convex_polygon(std::span<const Pixel>, Colour) override {}
  void fill(Box, Colour, double) override {}
  void disc(Pixel, double, Colour) override {}
  void text(Pixel, const std::string&, const TextStyle&) override {}
  void clip(Box) override {}
};

TEST_CASE("names keep clear of one another and of a car, at any zoom") {
  const Network city = generate_city({});
  const RoadShapes roads(city);
  for (const double zoom : {1, 3}) {
    Camera camera = fitted_camera(roads, {0, 0, 1280, 720}, 1);
    camera.pixels_per_m *= zoom;
    Names names;
    draw_names(names, roads, camera, {});
    REQUIRE(names.lines.size() >= 8);
    double nearest = HUGE_VAL;
    for (std::size_t a = 0; a < names.lines.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        for (int i = 0; i <= 20; ++i)
          nearest = std::min(nearest,
                             distance_to(names.lines[b], part_of(names.lines[a], i / 20.0, 1)[0]));
      }
    }
    CHECK(nearest > 14);
    Names with_car;
    draw_names(with_car, roads, camera, std::array{names.lines[0][1]});
    CHECK(with_car.lines == std::vector(names.lines.begin() + 1, names.lines.end()));
  }
}

TEST_CASE("a street is found whatever its case and accents, and the exact name comes first") {
  const Network network = high_street();
  const RoadShapes roads(network);
  REQUIRE(find_streets(roads.streets(), "SAO").size() == 2);
  CHECK(find_streets(roads.streets(), "SAO")[0]->name == "Sao");
  CHECK(route_along(network, *find_streets(roads.streets(), "JOÃO").at(0)) ==
        std::vector<SegmentIndex>{0, 1});
  CHECK(find_streets(roads.streets(), "main").empty());
  CHECK_THROWS_AS(route_through(network, std::array<SegmentIndex, 2>{2, 0}), InputError);
}

TEST_CASE("vehicles drive up to a red light, queue a car's length apart, and leave on green") {
  const Network network = high_street();
  const TrafficView view{{{0, 0, 0, 20, 41}, {0, 0, 4, 24, 43}, {0, 1, 4, 24, HUGE_VALF}},
                         {{0, 40, 50}}};
  const auto at = [&](double time_s) { return RoadTraffic(view, network, 0, time_s); };
  const double line = RoadTraffic::stop_line(300);
  CHECK(at(2).vehicles.size() == 1);
  CHECK(at(10).vehicles[0].share == doctest::Approx(line / 2));
  CHECK(at(30).light == Light::red);
  CHECK(at(30).vehicles[0].share == line);
  CHECK(at(30).vehicles[1].share == doctest::Approx(line * (1 - 7.5 / 300)));
  CHECK(at(30).vehicles[2].share == line);
  CHECK(at(45).light == Light::green);
  CHECK(at(45).vehicles.size() == 1);
  CHECK(at(51).light == Light::amber);
  CHECK(RoadTraffic(view, network, 1, 30).light == Light::none);
}

TEST_CASE("a trail leaves the road's colour, and each kind of sensor has a marker of its own") {
  const Network network = high_street();
  const RoadShapes roads(network);
  const Camera camera = fitted_camera(roads, {0, 0, 800, 600}, 1);
  const Layer layer = amount_layer("", "", {0, 0, 0}, 1);
  const Moment moment{std::make_shared<Snapshot>(Snapshot{.agents = {{.path = {0, 1, 2}}}}), 1};
  const auto picture_of = [&](SensorKind kind, bool trails) {
    auto picture = std::make_unique<Picture>(800, 600);
    draw_roads(*picture, roads, layer, camera);
    draw_overlays(*picture,
                  {{.groups = {{"", kind}}}, roads, moment, {.overlays = {trails}, .names = false}},
                  camera);
    return picture;
  };
  const auto trailed = picture_of(SensorKind::car, true);
  for (const double aside : {-1, 0, 1})
    CHECK(trailed->colour_at(roads.middle_of(1, camera) + Pixel{0, aside}) == layer.colour_of(0));
  std::vector<std::string> pictures{std::string(trailed->pixels())};
  for (const SensorKind kind :
       {SensorKind::car, SensorKind::bus, SensorKind::taxi, SensorKind::detector}) {
    pictures.emplace_back(picture_of(kind, false)->pixels());
    CHECK(std::ranges::count(pictures, pictures.back()) == 1);
  }
}

TEST_CASE("the difference of two runs is in km/h, and side by side they share a scale") {
  const Network network = high_street();
  const RoadShapes roads(network);
  const SceneInfo info{.free_flow_kmh = {50, 50, 50}};
  const Moment moment{std::make_shared<Snapshot>(Snapshot{.truth = {10, 40, 30}})};
  const OtherRun other{{.free_flow_kmh = {50, 50, 50}, .volume_top_vph = 7},
                       {},
                       {std::make_shared<Snapshot>(Snapshot{.truth = {45, 35, 30}})}};
  const auto layers = [&](LayerKind kind, bool difference) {
    return layers_of({info, roads, moment, {.layer = kind, .difference = difference}, &other});
  };
  CHECK(layers(LayerKind::truth, true).at(0).values == std::vector<double>{-35, 5, 0});
  CHECK(layers(LayerKind::truth, false).at(1).values == std::vector<double>{90, 70, 60});
  CHECK(layers(LayerKind::volume, false).at(1).high == info.volume_top_vph);
}

TEST_CASE("a time-space diagram has the truth, the map, and one track for a car that drives on") {
  const SceneInfo info{.network = std::make_shared<Network>(high_street()),
                       .free_flow_kmh = {50, 50, 50}};
  TimeSpace diagram(info, {1, 2});
  const Snapshot first{.truth = {50, 10, 50}, .agents = {{.path = {0, 1}}}};
  diagram.add_speeds(first, std::array<double, 3>{50, 30, 50});
  diagram.add_tracks(first);
  diagram.add_tracks({.time_s = 60, .agents = {{.path = {1, 2}}}});
  REQUIRE(diagram.tracks().size() == 1);
  CHECK(diagram.tracks()[0].front().time_s == 30);
  CHECK(diagram.tracks()[0].back().time_s == 120);
  CHECK(diagram.tracks()[0].back().along_m == 450);
  Picture picture(800, 400);
  diagram.draw(picture, {picture.area()}, Palette::congestion);
  CHECK(picture.colour_at({100, 330}) == colour_at(Palette::congestion, 0.2));
  CHECK(picture.colour_at({500, 330}) == colour_at(Palette::congestion, 0.6));
  CHECK(picture.colour_at({100, 100}) == colour_at(Palette::congestion, 1));
}

}  // namespace
