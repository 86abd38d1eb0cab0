#include "sim/view/viewer.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "sim/render/map_parts.hpp"
#include "sim/render/overlays.hpp"
#include "sim/view/gui.hpp"
#include "sim/view/panels.hpp"

namespace roadsense {
namespace {

// In pixels at a UI scale of 1.
constexpr double kSideWidth = 304;
constexpr double kTransportHeight = 47;

constexpr std::chrono::microseconds kFrameTime{16'667};
/// Dear ImGui sizes a new card in one frame and places it in the next.
constexpr int kFramesToSettle = 3;
/// A still window is drawn this often all the same, in case something covered it.
constexpr double kRepaintS = 0.5;

/// In quarters, since each new scale needs new fonts. Only a cramped window gets small text.
double scale_for_window(Box area) {
  if (area.width < 900 || area.height < 540) return 0.75;
  return std::max(1.0, std::floor(4 * ui_scale_for(area)) / 4);
}

}  // namespace

Viewer::Viewer(Showing& showing, Laboratory laboratory, int width, int height,
               std::optional<double> ui_scale)
    : showing_(showing),
      window_(width, height),
      gui_(std::make_unique<Gui>(window_)),
      desk_{showing, std::move(laboratory), ui_scale.value_or(1)} {
  if (!ui_scale) automatic_scale_ = desk_.ui_scale;
}

Viewer::~Viewer() = default;

void Viewer::run(const std::function<bool()>& stop) {
  using Clock = std::chrono::steady_clock;
  auto last = Clock::now();
  int frames_owed = kFramesToSettle;
  double undrawn_s = 0;
  while (!desk_.quitting && !stop()) {
    std::this_thread::sleep_until(last + kFrameTime);
    const auto now = Clock::now();
    const double elapsed_s = std::chrono::duration<double>(now - std::exchange(last, now)).count();
    const Input& input = window_.poll();
    advance(input, elapsed_s);

    const Moment moment = showing_.player.ready() ? showing_.player.moment() : Moment{};
    if (input.anything || moment.now != showing_.moment.now ||
        moment.phase != showing_.moment.phase || moment.belief != showing_.moment.belief) {
      frames_owed = kFramesToSettle;
    }
    undrawn_s += elapsed_s;
    if (frames_owed == 0 && undrawn_s < kRepaintS) continue;
    frames_owed = std::max(frames_owed - 1, 0);
    draw(input, std::exchange(undrawn_s, 0));
  }
}

void Viewer::draw_frame(double elapsed_s) {
  const Input& input = window_.poll();
  advance(input, elapsed_s);
  draw(input, elapsed_s);
}

void Viewer::advance(const Input& input, double elapsed_s) {
  desk_.quitting = desk_.quitting || input.closed;
  for (const Key key : input.keys) {
    // Most keys act on a moment, and there is none before the first step.
    if ((showing_.player.ready() && showing_.moment.now) || key == U'q') desk_.press(key);
  }
  // After a stall, such as a suspended machine, the run goes on from where it was.
  showing_.player.tick(std::min(elapsed_s, 0.5));
  if (!showing_.player.experiments_pending() && std::exchange(desk_.wants_save, false)) {
    desk_.save_scenario();
  }
  desk_.notice_left_s -= elapsed_s;
  for (const std::string& refusal : showing_.player.take_refusals()) {
    desk_.say("Not done: " + refusal);
  }
}

void Viewer::draw(const Input& input, double elapsed_s) {
  const Box area = window_.area();
  if (automatic_scale_ == desk_.ui_scale) {
    automatic_scale_ = desk_.ui_scale = scale_for_window(area);
  } else {
    automatic_scale_.reset();
  }
  const double ui = desk_.ui_scale;
  const double side = desk_.shows_panels ? std::round(kSideWidth * ui) : 0;
  const double bar = desk_.shows_panels ? std::round(kTransportHeight * ui) : 0;
  desk_.map_area = {0, 0, std::max(area.width - side, 2.0), std::max(area.height - bar, 2.0)};

  gui_->begin_frame(input, elapsed_s, ui);
  window_.clear();
  if (showing_.player.ready()) {
    showing_.compose(desk_.map_area, ui);
    point_at_map(input);
    draw_map();
    cards(desk_);
    if (desk_.shows_panels) {
      side_panel(desk_, {desk_.map_area.right(), 0, side, area.height});
      // Last, since its restart takes away the steps that the others show.
      transport_bar(desk_, {0, desk_.map_area.bottom(), desk_.map_area.width, bar});
    }
  } else {
    showing_.moment = {};
    GuiCanvas(*ImGui::GetBackgroundDrawList())
        .text(area.centre(), "Simulating the first step",
              {13 * ui, theme::kQuietText, Align::centre});
  }
  gui_->end_frame();
  window_.show();
  window_.set_title(title());
}

void Viewer::draw_map() {
  const Scene scene = showing_.scene();
  const bool changed = scene.moment.now != layers_moment_.now ||
                       scene.moment.belief != layers_moment_.belief ||
                       scene.look.layer != layers_look_.layer ||
                       scene.look.traffic_lights != layers_look_.traffic_lights;
  if (changed) {
    layers_ = layers_of(scene);
    layers_moment_ = scene.moment;
    layers_look_ = scene.look;
  }
  const std::vector<Camera> cameras = showing_.viewpoint.cameras();
  window_.draw_roads(showing_.roads, layers_, cameras, changed);
  GuiCanvas canvas(*ImGui::GetBackgroundDrawList());
  draw_above_roads(canvas, scene, layers_, cameras);
}

void Viewer::point_at_map(const Input& input) {
  const ImGuiIO& io = ImGui::GetIO();
  showing_.look.hovered.reset();
  if (!input.pointer) return;
  const Pixel pointer = *input.pointer;
  const bool over_map = !io.WantCaptureMouse && desk_.map_area.holds(pointer);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    pressed_on_map_ = over_map;
  } else if (pressed_on_map_ &&
             (input.button_down || ImGui::IsMouseReleased(ImGuiMouseButton_Left))) {
    const double slack = 4 * desk_.ui_scale;
    if (io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > slack * slack ||
        from_gui(io.MouseDelta).length() > slack) {
      showing_.viewpoint.drag(from_gui(io.MouseDelta));
    } else if (!input.button_down) {
      choose_at(pointer);
    }
  }
  if (!over_map || input.button_down) return;
  if (input.wheel != 0) showing_.viewpoint.zoom(std::pow(1.25, input.wheel), pointer);
  const Camera camera = showing_.viewpoint.camera_at(pointer);
  if (!agent_at(showing_.scene(), pointer, camera)) {
    showing_.look.hovered = showing_.roads.segment_at(pointer, camera);
  }
}

void Viewer::choose_at(Pixel pointer) {
  const Camera camera = showing_.viewpoint.camera_at(pointer);
  const std::optional<AgentId> agent = agent_at(showing_.scene(), pointer, camera);
  showing_.look.segment = agent ? std::nullopt : showing_.roads.segment_at(pointer, camera);
  // Choosing a road keeps the agent, to ask what that agent believes of it.
  if (!showing_.look.segment) showing_.follow(agent);
  desk_.shows_help = false;
}

std::string Viewer::title() const {
  const Player& player = showing_.player;
  const Look& look = showing_.look;
  std::string words = showing_.stage.name;
  if (showing_.moment.now && player.ready()) {
    words += fmt::format(" - step {}, {}, {}", showing_.moment.now->step,
                         player.at_end()    ? "finished"
                         : player.playing() ? "playing"
                                            : "paused",
                         kLayerNames[static_cast<std::size_t>(look.layer)]);
  }
  if (look.agent) words += fmt::format(", agent {}", *look.agent);
  if (look.segment) words += ", segment " + showing_.stage.network->segment(*look.segment).id;
  return words + " - roadsense";
}

}  // namespace roadsense
