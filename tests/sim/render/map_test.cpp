#include <doctest/doctest.h>

#include <algorithm>

#include "sim/io/network/generated/city.hpp"
#include "sim/render/canvas/picture.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/map_picture.hpp"
#include "sim/render/map/overlays.hpp"
#include "sim/render/map/viewpoint.hpp"

using namespace roadsense;
using doctest::Approx;

namespace {

constexpr Box kPane{0, 0, 800, 600};

/// An avenue that runs east and back west, and a lane that leaves it northwards.
Network avenue() {
  return {{{"east", "", {{0, 0}, {400, 0}}, 400, 50, 2, RoadClass::primary},
           {"west", "", {{400, 0}, {0, 0}}, 400, 50, 2, RoadClass::primary},
           {"north", "", {{400, 0}, {400, 200}}, 200, 30, 1, RoadClass::residential}},
          {{0, 1}, {0, 2}}};
}

/// What is left of a colour without the cones for red, or for green, after Viénot's projection.
std::array<double, 2> as_dichromat(Colour c, double red_weight) {
  const auto linear = [](double channel) { return std::pow(channel / 255, 2.2); };
  const double yellow = red_weight * linear(c.r) + (1 - red_weight) * linear(c.g);
  return {255 * std::pow(yellow, 1 / 2.2), 1.0 * c.b};
}

/// The least difference, for a dichromat, of two colours so many twentieths or more apart.
double least_difference(Palette palette, int twentieths) {
  double least = 255;
  for (const double red_weight : {0.112, 0.293}) {
    for (int i = 0; i <= 20; ++i) {
      for (int j = i + twentieths; j <= 20; ++j) {
        const auto a = as_dichromat(colour_at(palette, i / 20.0), red_weight);
        const auto b = as_dichromat(colour_at(palette, j / 20.0), red_weight);
        least = std::min(least, std::hypot(a[0] - b[0], a[1] - b[1]));
      }
    }
  }
  return least;
}

}  // namespace

TEST_CASE("two directions lie side by side, each on its right and in its own colour") {
  const Network network = avenue();
  const RoadShapes roads(network);
  const Layer layer = amount_layer("", "", {0, 1, std::nan("")}, 1);
  const Camera camera = fitted_camera(roads, kPane, 1);
  Picture picture(800, 600);
  picture.fill(kPane, theme::kGround, 0);
  draw_roads(picture, roads, layer, camera);

  CHECK(roads.middle_of(0, camera).y - roads.middle_of(1, camera).y > roads.width_of(0, camera));
  CHECK(roads.width_of(0, camera) > 1.5 * roads.width_of(2, camera));
  for (SegmentIndex s = 0; s < 3; ++s) {
    CHECK(picture.colour_at(roads.middle_of(s, camera)) == layer.colour_of(layer.values[s]));
    CHECK(roads.segment_at(roads.middle_of(s, camera), camera) == s);
  }
  CHECK(picture.colour_at(camera.to_screen({200, 100})) == theme::kGround);
  CHECK_FALSE(roads.segment_at(camera.to_screen({200, 100}), camera));
}

TEST_CASE("an agent glides along its roads, round the corner") {
  const Network network = avenue();
  const RoadShapes roads(network);
  const Camera camera = fitted_camera(roads, kPane, 1);
  const auto now = std::make_shared<Snapshot>(Snapshot{.agents = {{.path = {0, 2}}}});
  const auto at = [&](double phase) {
    return camera.to_ground(agent_position({{}, roads, {now, phase}, {}}, 0, camera).value());
  };
  CHECK(distance(at(0), {200, 0}) < 10);
  CHECK(distance(at(0.5), {350, 0}) < 10);
  CHECK(distance(at(1), {400, 100}) < 10);
}

TEST_CASE("a fitted map shows every road, in a pane of any shape") {
  const Network city = generate_city({});
  const RoadShapes roads(city);
  for (const Box pane : {kPane, Box{100, 0, 300, 900}, Box{0, 0, 1900, 400}}) {
    const Camera camera = fitted_camera(roads, pane, 1);
    const Pixel low = camera.to_screen(roads.extent().south_west);
    const Pixel high = camera.to_screen(roads.extent().north_east);
    CHECK(pane.holds(low));
    CHECK(pane.holds(high));
    CHECK(std::max((high.x - low.x) / pane.width, (low.y - high.y) / pane.height) > 0.7);
  }
}

TEST_CASE("zooming keeps the ground under the pointer, in either of two panes") {
  const Network network = avenue();
  const RoadShapes roads(network);
  Viewpoint viewpoint(roads);
  viewpoint.lay_out(kPane, 2, 1);
  for (const Pixel pointer : {Pixel{100, 250}, Pixel{650, 320}}) {
    const Point before = viewpoint.camera_at(pointer).to_ground(pointer);
    viewpoint.zoom(1.5, pointer);
    CHECK(distance(viewpoint.camera_at(pointer).to_ground(pointer), before) < 1e-9);
  }
  CHECK(viewpoint.magnification() == Approx(2.25));
  viewpoint.fit();
  viewpoint.lay_out({0, 0, 1600, 900}, 1, 1);
  CHECK(viewpoint.magnification() == 1);
}

TEST_CASE("the default palettes can be read without telling red from green") {
  for (const Palette palette :
       {Palette::congestion, Palette::amount, Palette::difference, Palette::freshness}) {
    CAPTURE(palette);
    CHECK(least_difference(palette, 4) > 20);
    CHECK(least_difference(palette, 10) > 70);
  }
  CHECK(least_difference(Palette::traffic_lights, 10) < 70);
}

TEST_CASE("a title that is not UTF-8 loses only its stray bytes") {
  const auto titled = [](const char* title) {
    return map_picture(avenue(), amount_layer(title, "", {0, 1, 2}), {"", 400, 300});
  };
  CHECK((titled("K\xF6ln") == titled("Kln")));
  CHECK((titled("Köln") != titled("Kln")));
}

TEST_CASE("a scale's top is round, and a few outliers do not flatten it") {
  std::vector<double> values(200, 7);
  values[0] = 1000;
  values[1] = std::nan("");
  CHECK(top_for_most(values) == 8);
  CHECK(top_for_most({}) == 1);
  CHECK(round_top(0.25) == Approx(0.3));
}

TEST_CASE("the clock passes midnight, and shows seconds only where steps need them") {
  SceneInfo scene_info{.start = {86340}};
  CHECK(scene_info.clock_at(120) == "00:01");
  scene_info.step_s = 15;
  scene_info.start.dated = true;
  CHECK(scene_info.clock_at(75) == "1970-01-02 00:00:15");
}
