#include <SFML/Graphics.hpp>

#include "sim/playback/pictures.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/scenario/load.hpp"
#include "sim/viewer/viewer.hpp"
#include "tests/bench/targets.hpp"
#include "tests/sim/viewer/virtual_screen.hpp"

namespace roadsense::bench {
namespace {

constexpr unsigned kWidth = 1280;
constexpr unsigned kHeight = 720;
constexpr int kFrames = 10;
constexpr int kRepeats = 5;
constexpr std::size_t kSteps = 12;

/// Xvfb draws in software on this program's threads, so processor time holds the drawing too.
double seconds_a_frame(const std::function<void(int)>& draw_frame) {
  const auto draw_all = [&] {
    for (int frame = 0; frame < kFrames; ++frame) draw_frame(frame);
  };
  return least_cpu_seconds(kRepeats, draw_all) / kFrames;
}

/// Two triangles for each straight piece of a line, and a fan for each polygon.
struct PlainShapes final : Surface {
  std::vector<sf::Vertex> vertices;

  void line(std::span<const Pixel> points, double width, Colour colour) override {
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Pixel side = right_of_corner(points.subspan(i - 1, 2), 0) * (width / 2);
      convex_polygon(std::array{points[i - 1] - side, points[i] - side, points[i] + side,
                                points[i - 1] + side},
                     colour);
    }
  }
  void convex_polygon(std::span<const Pixel> corners, Colour /*colour*/) override {
    for (std::size_t i = 2; i < corners.size(); ++i) {
      for (const Pixel p : {corners[0], corners[i - 1], corners[i]})
        vertices.push_back({{static_cast<float>(p.x), static_cast<float>(p.y)}, sf::Color::Red});
    }
  }
};

/// The basemap, the roads and the traffic that the window draws, at the same places and sizes.
std::vector<sf::Vertex> plain_geometry(const ViewSession& session) {
  PlainShapes shapes;
  const Camera camera = session.viewpoint.cameras().front();
  draw_roads(shapes, session.roads, layers_of(session.scene()).front(), camera);
  draw_traffic(shapes, session.scene(), 0, camera);
  return shapes.vertices;
}

/// In a window of the same size and anti-aliasing, from a buffer that never changes.
double bare_seconds(const std::vector<sf::Vertex>& vertices) {
  const sf::ContextSettings settings{0, 0, 4};
#if SFML_VERSION_MAJOR >= 3
  sf::RenderWindow window(sf::VideoMode({kWidth, kHeight}), "bare", sf::State::Windowed, settings);
#else
  sf::RenderWindow window(sf::VideoMode(kWidth, kHeight), "bare", sf::Style::Default, settings);
#endif
  sf::VertexBuffer buffer(sf::PrimitiveType::Triangles, sf::VertexBuffer::Usage::Static);
  if (!buffer.create(vertices.size()) || !buffer.update(vertices.data())) {
    throw std::runtime_error("no vertex buffer");
  }
  return seconds_a_frame([&](int) {
    window.clear();
    window.draw(buffer);
    window.display();
  });
}

void measure_view(ViewSession& session, ExperimentFile& experiments, const std::string& name) {
  std::optional<Viewer> viewer;
  viewer.emplace(session, &experiments, kWidth, kHeight, 1);
  const auto seconds_after = [&](const std::function<void(int)>& change) {
    return seconds_a_frame([&](int index) {
      change(index);
      viewer->draw_frame(1.0 / 60);
    });
  };
  const double gliding = seconds_after([&](int i) { session.player.seek(kSteps - 1 + 0.1 * i); });
  const double stepping = seconds_after([&](int i) { session.player.seek(i); });
  const double panning = seconds_after([&](int i) { session.viewpoint.drag({i - 4.5, 0}); });
  viewer.reset();
  const double bare = bare_seconds(plain_geometry(session));
  report(name + ": bare vertex-buffer draw, ms of processor time", 1000 * bare);
  report(name + ": frame within a step / bare draw", gliding / bare, Bound::at_most, 2);
  report(name + ": frame with a new step / bare draw", stepping / bare, Bound::at_most, 2);
  report(name + ": frame while panning / bare draw", panning / bare, Bound::at_most, 2);
}

void frame() {
  const auto network = test::real_data("networks/osm/campo-grande.osm.gz");
  if (!network) return;
  const Registry registry;
  const Scenario scenario = parse_scenario(
      "network: {file: campo-grande.osm.gz}\ntime: {start: '08:00', duration: 5min, step: 15s}",
      network->parent_path() / "campo-grande.yaml", {}, registry);
  const auto setup = SetupCache().prepare(scenario, [](const std::string&) {});
  ExperimentFile experiments(setup->scenario, registry, "");
  ViewSession session(make_scene_info(*setup, 20), Player(simulations_of(setup, registry)));
  await_position(session.player, kSteps, [](std::size_t) {});

  // SFML keeps its connection to the screen until the program ends.
  static const test::VirtualScreen screen(kWidth, kHeight);
  report("Campo Grande: thousands of segments", 1e-3 * session.scene_info.network->size());
  measure_view(session, experiments, "Whole city");
  // As far out as vehicles and buildings show, where there are the most of them.
  const Point centre =
      session.scene_info.network->midpoint(session.roads.streets().front().segments.front());
  session.look_at({centre, centre},
                  1.05 * kVehiclePixelsPerM / session.viewpoint.cameras().front().pixels_per_m);
  measure_view(session, experiments, "With vehicles");
}

const bool registered = add_case("frame", frame);

}  // namespace
}  // namespace roadsense::bench
