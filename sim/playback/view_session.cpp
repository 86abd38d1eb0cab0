#include "sim/playback/view_session.hpp"

#include "sim/render/map/overlays.hpp"

#include <algorithm>
#include <roadsense/error.hpp>

namespace roadsense {

void ViewSession::follow(std::optional<AgentId> agent) {
  view.agent = agent;
  player.follow(agent);
  moment.own_map.reset();
}

void ViewSession::hold_against(OtherRun run, FrameHistory history) {
  if (!std::ranges::equal(scene_info.network->segments(), run.scene_info.network->segments(), {},
                          &Segment::id, &Segment::id)) {
    throw InputError("--against: the two runs are not on the same roads");
  }
  other_ = std::move(run);
  other_history_ = std::move(history);
}

void ViewSession::look_at(Extent extent, std::optional<double> magnification) {
  wanted_extent_ = extent;
  wanted_magnification_ = magnification;
}

void ViewSession::set_route(std::vector<SegmentIndex> route) {
  view.marked = route_ = std::move(route);
  diagram_.reset();
}

void ViewSession::update_diagram() {
  constexpr std::size_t kMostColumns = 120;
  const FrameHistory& history = player.history();
  const std::tuple wanted{history.frames().back().snapshot, view.agent, view.best_map};
  if (diagram_ && wanted == diagram_made_for_) return;
  diagram_made_for_ = wanted;
  TimeSpace& diagram = diagram_.emplace(scene_info, route_);
  const std::size_t stride = 1 + history.frames().size() / kMostColumns;
  for (std::size_t i = 0; i < history.frames().size(); ++i) {
    const Snapshot& step = *history.frames()[i].snapshot;
    diagram.add_tracks(step);
    if (i % stride != 0) continue;
    const Moment then = history.moment_at(step.step, view.agent);
    diagram.add_speeds(step, Scene{scene_info, roads, then, view}.field().mean);
  }
}

void ViewSession::draw_diagram(Canvas& canvas) const {
  if (!diagram_) return;
  Camera camera = viewpoint.cameras().front();
  camera.pane = diagram_box_;
  canvas.clip(diagram_box_);
  diagram_->draw(canvas, camera,
                 view.traffic_lights ? Palette::traffic_lights : Palette::congestion,
                 moment.now->time_s + moment.phase * scene_info.step_s);
  canvas.fill({diagram_box_.x, diagram_box_.y, diagram_box_.width, 1}, theme::kRule, 0);
}

void ViewSession::compose(Box area, double ui_scale) {
  moment = player.moment();
  if (other_) {
    const double position =
        (moment.now->step + moment.phase) * (scene_info.step_s / other_->scene_info.step_s);
    other_->moment = other_history_.moment_at(position, view.agent);
  }
  map_box_ = area;
  if (!route_.empty()) {
    map_box_.height = std::round(0.6 * area.height);
    diagram_box_ = {area.x, map_box_.bottom(), area.width, area.height - map_box_.height};
    update_diagram();
  }
  viewpoint.lay_out(map_box_, pane_count(view, other_.has_value()), ui_scale,
                    view.light ? kLightTheme : kDarkTheme);
  if (const std::optional<Extent> extent = std::exchange(wanted_extent_, {})) {
    viewpoint.show(*extent);
    if (wanted_magnification_)
      viewpoint.zoom(*wanted_magnification_ / viewpoint.magnification(),
                     viewpoint.cameras().front().pane.centre());
  }
  if (!view.agent) return;
  if (const auto at = agent_position(scene(), *view.agent, viewpoint.cameras().front())) {
    viewpoint.keep_in_view(*at);
  }
}

}  // namespace roadsense
