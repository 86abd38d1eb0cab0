#include <SFML/Graphics.hpp>

#include "sim/playback/pictures.hpp"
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

/// Two triangles for each straight piece that the window draws, at the same place and width.
std::vector<sf::Vertex> plain_roads(const ViewSession& session) {
  std::vector<sf::Vertex> vertices;
  const auto add = [&](SegmentIndex, std::span<const Pixel> line, double width) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Pixel side = right_of_corner(line.subspan(i - 1, 2), 0) * (width / 2);
      const Pixel from = line[i - 1];
      const Pixel to = line[i];
      for (const Pixel p :
           {from - side, from + side, to + side, from - side, to + side, to - side}) {
        vertices.push_back({{static_cast<float>(p.x), static_cast<float>(p.y)}, sf::Color::Red});
      }
    }
  };
  session.roads.for_each_line(session.viewpoint.cameras().front(), add);
  return vertices;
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

void frame() {
  const auto network = test::real_data("networks/osm/campo-grande.osm.gz");
  if (!network) return;
  const Registry registry;
  const Scenario scenario =
      parse_scenario("network: {file: campo-grande.osm.gz}\ntime: {duration: 1h, step: 1min}",
                     network->parent_path() / "campo-grande.yaml", {}, registry);
  const auto setup = SetupCache().prepare(scenario, [](const std::string&) {});
  ExperimentFile experiments(setup->scenario, registry, "");
  ViewSession session(make_scene_info(*setup, 60), Player(simulations_of(setup, registry)));
  await_position(session.player, kSteps, [](std::size_t) {});

  // SFML keeps its connection to the screen until the program ends.
  static const test::VirtualScreen screen(kWidth, kHeight);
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
  const double bare = bare_seconds(plain_roads(session));

  report("Campo Grande: thousands of segments drawn", 1e-3 * session.scene_info.network->size());
  report("Campo Grande: bare vertex-buffer draw, ms of processor time", 1000 * bare);
  report("Frame with gliding agents / bare draw", gliding / bare, Bound::at_most, 2);
  report("Frame with a new step / bare draw", stepping / bare, Bound::at_most, 2);
  report("Frame while panning / bare draw", panning / bare, Bound::at_most, 2);
}

const bool registered = add_case("frame", frame);

}  // namespace
}  // namespace roadsense::bench
