#include "sim/viewer/viewer.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/overlays.hpp"
#include "sim/viewer/gui.hpp"
#include "sim/viewer/panels.hpp"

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

Viewer::Viewer(ViewSession& session, ExperimentFile* experiment_file, int width, int height,
               std::optional<double> ui_scale)
    : session_(session),
      window_(width, height),
      gui_(std::make_unique<Gui>(window_)),
      state_{session, experiment_file, ui_scale.value_or(1)} {
  if (!ui_scale) automatic_scale_ = state_.ui_scale;
}

Viewer::~Viewer() = default;

void Viewer::run(const std::function<bool()>& stop) {
  using Clock = std::chrono::steady_clock;
  auto last = Clock::now();
  int frames_owed = kFramesToSettle;
  double undrawn_s = 0;
  while (!state_.quitting && !stop()) {
    std::this_thread::sleep_until(last + kFrameTime);
    const auto now = Clock::now();
    const double elapsed_s = std::chrono::duration<double>(now - std::exchange(last, now)).count();
    const Input& input = window_.poll();
    advance(input, elapsed_s);

    const Moment moment = session_.player.ready() ? session_.player.moment() : Moment{};
    if (input.anything || moment.now != session_.moment.now ||
        moment.phase != session_.moment.phase || moment.own_map != session_.moment.own_map) {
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
  state_.quitting = state_.quitting || input.closed;
  for (const Key key : input.keys) {
    // Most keys act on a moment, and there is none before the first step.
    if ((session_.player.ready() && session_.moment.now) || key == U'q') state_.press(key);
  }
  // After a stall, such as a suspended machine, the run goes on from where it was.
  session_.player.tick(std::min(elapsed_s, 0.5));
  const ExperimentFile* file = state_.experiment_file;
  if (file != nullptr && file->is_behind(session_.player.experiments())) state_.save_scenario();
  if (!session_.player.experiments_pending() && std::exchange(state_.wants_save, false)) {
    state_.save_scenario();
  }
  state_.notice_left_s -= elapsed_s;
  for (const std::string& refusal : session_.player.take_refusals()) {
    state_.say("Not done: " + refusal);
  }
}

void Viewer::draw(const Input& input, double elapsed_s) {
  const Box area = window_.area();
  if (automatic_scale_ == state_.ui_scale) {
    automatic_scale_ = state_.ui_scale = scale_for_window(area);
  } else {
    automatic_scale_.reset();
  }
  const double ui = state_.ui_scale;
  const double side = state_.shows_panels ? std::round(kSideWidth * ui) : 0;
  const double bar = state_.shows_panels ? std::round(kTransportHeight * ui) : 0;
  state_.map_area = {0, 0, std::max(area.width - side, 2.0), std::max(area.height - bar, 2.0)};

  gui_->begin_frame(input, elapsed_s, ui);
  window_.clear((session_.view.light ? kLightTheme : kDarkTheme).ground);
  if (session_.player.ready()) {
    session_.compose(state_.map_area, ui);
    point_at_map(input);
    draw_map();
    cards(state_);
    if (state_.shows_panels) {
      const Box at_side{state_.map_area.right(), 0, side, area.height};
      const Box below{0, state_.map_area.bottom(), state_.map_area.width, bar};
      for (const Box box : {at_side, below}) window_.fill(box, theme::kCard);
      side_panel(state_, at_side);
      // Last, since its restart takes away the steps that the others show.
      transport_bar(state_, below);
    }
  } else {
    session_.moment = {};
    GuiCanvas(*ImGui::GetBackgroundDrawList())
        .text(area.centre(), "Simulating the first step",
              {13 * ui, theme::kQuietText, Align::centre});
  }
  gui_->end_frame();
  window_.show();
  window_.set_title(title());
}

void Viewer::draw_map() {
  const Scene scene = session_.scene();
  const auto other_step = scene.other != nullptr ? scene.other->moment.now : nullptr;
  const bool changed =
      other_step != layers_other_step_ || scene.view.difference != layers_view_.difference ||
      scene.view.agent != layers_view_.agent || scene.moment.now != layers_moment_.now ||
      scene.moment.own_map != layers_moment_.own_map || scene.view.layer != layers_view_.layer ||
      scene.view.best_map != layers_view_.best_map ||
      scene.view.traffic_lights != layers_view_.traffic_lights;
  if (changed) {
    layers_ = layers_of(scene);
    layers_moment_ = scene.moment;
    layers_other_step_ = other_step;
    layers_view_ = scene.view;
  }
  const std::vector<Camera> cameras = session_.viewpoint.cameras();
  window_.draw_roads(scene, layers_, cameras, changed);
  GuiCanvas canvas(*ImGui::GetBackgroundDrawList());
  draw_above_roads(canvas, scene, layers_, cameras);
  session_.draw_diagram(canvas);
}

void Viewer::point_at_map(const Input& input) {
  const ImGuiIO& io = ImGui::GetIO();
  session_.view.hovered.reset();
  if (!input.pointer) return;
  const Pixel pointer = *input.pointer;
  const bool over_map = !io.WantCaptureMouse && session_.map_box().holds(pointer);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    pressed_on_map_ = over_map;
  } else if (pressed_on_map_ &&
             (input.button_down || ImGui::IsMouseReleased(ImGuiMouseButton_Left))) {
    const double slack = 4 * state_.ui_scale;
    if (io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > slack * slack ||
        from_gui(io.MouseDelta).length() > slack) {
      session_.viewpoint.drag(from_gui(io.MouseDelta));
    } else if (!input.button_down) {
      choose_at(pointer);
    }
  }
  if (!over_map || input.button_down) return;
  if (input.wheel != 0) session_.viewpoint.zoom(std::pow(1.25, input.wheel), pointer);
  const Camera camera = session_.viewpoint.camera_at(pointer);
  if (!agent_at(session_.scene(), pointer, camera)) {
    session_.view.hovered = session_.roads.segment_at(pointer, camera);
  }
}

void Viewer::choose_at(Pixel pointer) {
  const Camera camera = session_.viewpoint.camera_at(pointer);
  const std::optional<AgentId> agent = agent_at(session_.scene(), pointer, camera);
  session_.view.segment = agent ? std::nullopt : session_.roads.segment_at(pointer, camera);
  // Choosing a road keeps the agent, to ask what that agent believes of it.
  if (!session_.view.segment) session_.follow(agent);
  state_.shows_help = false;
}

std::string Viewer::title() const {
  const Player& player = session_.player;
  const ViewOptions& view = session_.view;
  std::string words = session_.scene_info.name;
  if (session_.moment.now && player.ready()) {
    words += fmt::format(" - step {}, {}, {}", session_.moment.now->step,
                         player.at_end()    ? "finished"
                         : player.playing() ? "playing"
                                            : "paused",
                         kLayerNames[static_cast<std::size_t>(view.layer)]);
  }
  if (session_.scene().other != nullptr && view.difference) words += ", difference";
  if (!session_.route().empty()) words += fmt::format(", route of {}", session_.route().size());
  if (view.agent) words += fmt::format(", agent {}", *view.agent);
  if (view.segment) words += ", segment " + session_.scene_info.network->segment(*view.segment).id;
  return words + " - roadsense";
}

}  // namespace roadsense
