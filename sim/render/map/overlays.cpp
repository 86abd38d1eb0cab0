#include "sim/render/map/overlays.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/step_traffic.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace roadsense {
namespace {

/// Above this many, markers are too small for numbers.
constexpr std::size_t kMostNumberedAgents = 40;

bool is_on_the_road(const Snapshot& snapshot, AgentId id) {
  return id < snapshot.agents.size() && snapshot.agents[id].alive &&
         !snapshot.agents[id].path.empty();
}

Polyline route_of(const AgentState& agent, const RoadShapes& roads, const Camera& camera) {
  return roads.route(agent.path, agent.start_share, agent.end_share, camera);
}

class OverlayPainter {
 public:
  OverlayPainter(Canvas& canvas, const Scene& scene, const Camera& camera)
      : canvas_(canvas),
        scene_(scene),
        now_(*scene.moment.now),
        camera_(camera),
        colours_(*camera.theme),
        ui_(camera.ui_scale),
        radius_(ui_ * (now_.agents.size() <= kMostNumberedAgents ? 8.5
                       : shows_vehicles(camera)                  ? 5.5
                       : now_.agents.size() <= 300               ? 3.5
                                                                 : 2)),
        members_(now_.agents.size()) {
    for (AgentId id = 0; id < now_.agents.size(); ++id) {
      positions_.push_back(agent_position(scene, id, camera));
      if (!positions_.back()) continue;
      live_.push_back(&now_.agents[id]);
      ++members_[now_.agents[id].coordinator];
    }
    add_events(scene.moment);
    if (is_difference()) add_events(scene.other->moment);
  }

  void paint() {
    const ViewOptions& view = scene_.view;
    for (const SegmentIndex s : view.marked) outline(s, colours_.accent);
    if (view.hovered) outline(*view.hovered, colours_.agent);
    if (view.segment) outline(*view.segment, colours_.accent);
    if (view.shows(Overlay::support)) support();
    if (view.shows(Overlay::radio)) radio_links();
    for (const AgentState* agent : live_) {
      if (view.shows(Overlay::groups)) group(*agent);
      if (view.shows(Overlay::trails)) trail(*agent);
      if (view.shows(Overlay::walks) || view.agent == agent->id) walk(*agent);
    }
    if (view.names) names();
    for (const SegmentIndex s : scene_.scene_info.stations) {
      draw_station(canvas_, scene_.roads.middle_of(s, camera_), ui_, colours_);
    }
    for (const AgentState* agent : live_) marker(*agent);
    for (const SegmentIndex s : incidents_)
      draw_incident(canvas_, scene_.roads.middle_of(s, camera_), ui_);
    for (const SegmentIndex s : closed_) {
      outline(s, theme::kClosed);
      draw_closure(canvas_, scene_.roads.middle_of(s, camera_), ui_);
    }
    key();
  }

 private:
  bool is_difference() const { return scene_.other != nullptr && scene_.view.difference; }

  void add_events(const Moment& moment) {
    closed_.insert(moment.now->closed.begin(), moment.now->closed.end());
    if (moment.traffic)
      incidents_.insert(moment.traffic->incidents.begin(), moment.traffic->incidents.end());
  }

  void names() {
    std::vector<Pixel> markers;
    for (const AgentState* agent : live_) markers.push_back(position_of(*agent));
    for (const auto* signs : {&closed_, &incidents_}) {
      for (const SegmentIndex s : *signs) markers.push_back(scene_.roads.middle_of(s, camera_));
    }
    draw_names(canvas_, scene_.roads, camera_, markers);
  }

  void key() {
    constexpr std::size_t kMostGroups = 12;
    const std::vector<SensorGroup>& groups = scene_.scene_info.groups;
    std::vector<KeyEntry> entries;
    for (std::size_t g = 0; g < std::min(groups.size(), kMostGroups); ++g) {
      entries.push_back({groups[g].label, [&, g](Pixel at) {
                           draw_sensor(canvas_, groups[g].kind, at, 5.5 * ui_,
                                       sensor_colour(g, colours_), colours_);
                         }});
    }
    const auto add = [&](bool shown, const char* label, std::function<void(Pixel)> symbol) {
      if (shown) entries.push_back({label, std::move(symbol)});
    };
    const StepTraffic* traffic = scene_.moment.traffic.get();
    add(!scene_.scene_info.stations.empty(), "base stations",
        [&](Pixel at) { draw_station(canvas_, at, 0.7 * ui_, colours_); });
    add(traffic != nullptr && !traffic->view.stays.empty() && shows_vehicles(camera_) &&
            !is_difference(),
        "other traffic", [&](Pixel at) {
          draw_vehicle(canvas_, at, {1, 0}, 9 * ui_, 4 * ui_);
        });
    add(!closed_.empty(), "closed", [&](Pixel at) { draw_closure(canvas_, at, 0.8 * ui_); });
    add(!incidents_.empty(), "incident", [&](Pixel at) { draw_incident(canvas_, at, 0.7 * ui_); });
    draw_key(canvas_, entries, camera_);
  }

  Pixel position_of(const AgentState& agent) const {
    return positions_[agent.id].value_or(Pixel{});
  }

  double line_width() const { return std::min(2 * ui_, 0.5 * radius_); }

  void outline(SegmentIndex s, Colour colour) {
    const double reach = scene_.roads.width_of(s, camera_) / 2 + 1.5 * ui_;
    for (const Polyline& line : scene_.roads.lines_of(s, camera_)) {
      Polyline around(2 * line.size());
      for (std::size_t i = 0; i < line.size(); ++i) {
        around[i] = line[i] + right_of_corner(line, i) * reach;
        around[around.size() - 1 - i] = line[i] - right_of_corner(line, i) * reach;
      }
      around.push_back(around.front());
      canvas_.line(around, 1.6 * ui_, colour);
    }
  }

  void diamond(Pixel at, double size, Colour colour) {
    canvas_.convex_polygon(std::array{at + Pixel{0, -size}, at + Pixel{size, 0},
                                      at + Pixel{0, size}, at + Pixel{-size, 0}},
                           colour);
  }

  void support() {
    for (const SegmentIndex s : scene_.scene_info.support) {
      const Pixel at = scene_.roads.middle_of(s, camera_);
      diamond(at, 6 * ui_, colours_.ground);
      diamond(at, 4 * ui_, colours_.support);
    }
  }

  void radio_links() {
    // Many links would otherwise hide the map.
    const double opacity = std::clamp(2.5 / std::sqrt(now_.radio_links.size() + 1.0), 0.04, 0.5);
    for (const auto& [sender, receiver] : now_.radio_links) {
      if (!positions_[sender] || !positions_[receiver]) continue;
      canvas_.line(std::array{*positions_[sender], *positions_[receiver]}, ui_,
                   colours_.text.faded(0.6 * opacity));
    }
  }

  void group(const AgentState& agent) {
    if (members_[agent.coordinator] < 2) return;
    const Colour colour = group_colour(agent.coordinator);
    const Pixel at = *positions_[agent.id];
    canvas_.disc(at, 1.7 * radius_, colour);
    if (agent.id == agent.coordinator || !positions_[agent.coordinator]) return;
    canvas_.line(std::array{at, *positions_[agent.coordinator]}, line_width(), colour);
  }

  void trail(const AgentState& agent) {
    const Moment& moment = scene_.moment;
    const Colour colour = marker_colour(agent);
    const double width = std::min(1.3 * ui_, 0.3 * radius_);
    // Beside the road, whose colour is what the agent has just found out.
    const auto beside = [&](const AgentState& then) {
      return scene_.roads.route(then.path, then.start_share, then.end_share, camera_, width);
    };
    canvas_.line(part_of(beside(agent), 0, moment.phase), width, colour.faded(0.9));
    for (std::size_t back = 0; back < moment.before.size(); ++back) {
      if (!is_on_the_road(*moment.before[back], agent.id)) break;
      const double fresh = 1 - (back + moment.phase) / kTrailSteps;
      canvas_.line(beside(moment.before[back]->agents[agent.id]), width,
                   colour.faded(0.9 * fresh * fresh));
    }
  }

  void walk(const AgentState& agent) {
    Polyline line = part_of(route_of(agent, scene_.roads, camera_), scene_.moment.phase, 1);
    std::vector<SegmentIndex> ahead{agent.path.back()};
    ahead.insert(ahead.end(), agent.walk.begin(), agent.walk.end());
    const Polyline rest =
        scene_.roads.route(ahead, agent.end_share, std::max(agent.end_share, 0.5), camera_);
    line.insert(line.end(), rest.begin(), rest.end());

    // Dots count from the far end, so that they stand still while the agent moves.
    const double spacing = 5 * line_width();
    double next = 0;
    for (std::size_t i = line.size() - 1; i > 0; --i) {
      const Pixel piece = line[i - 1] - line[i];
      while (next < piece.length()) {
        dot(line[i] + piece * (next / piece.length()), 0.9 * line_width());
        next += spacing;
      }
      next -= piece.length();
    }
    dot(line.back(), 1.8 * line_width());
  }

  void dot(Pixel at, double radius) {
    if (!camera_.pane.holds(at)) return;
    canvas_.disc(at, radius + 0.5 * line_width(), colours_.ground);
    canvas_.disc(at, radius, colours_.accent);
  }

  Colour marker_colour(const AgentState& agent) const {
    if (scene_.view.agent == agent.id) return colours_.accent;
    return sensor_colour(agent.fleet_group, colours_);
  }

  void marker(const AgentState& agent) {
    const Pixel at = *positions_[agent.id];
    const bool chosen = scene_.view.agent == agent.id;
    const double radius = chosen ? 10 * ui_ : radius_;
    const bool holds_the_map = scene_.own_map() != nullptr && scene_.moment.holder == agent.id;
    if (chosen || holds_the_map) canvas_.disc(at, 1.8 * radius, colours_.accent.faded(0.35));
    const std::vector<SensorGroup>& groups = scene_.scene_info.groups;
    const SensorKind kind =
        agent.fleet_group < groups.size() ? groups[agent.fleet_group].kind : SensorKind::car;
    draw_sensor(canvas_, kind, at, radius, marker_colour(agent), colours_);
    if (!chosen && now_.agents.size() > kMostNumberedAgents) return;
    canvas_.text(at, std::to_string(agent.id), {11 * ui_, colours_.ground, Align::centre, true});
  }

  Canvas& canvas_;
  const Scene& scene_;
  const Snapshot& now_;
  const Camera& camera_;
  const Theme& colours_;
  double ui_;
  double radius_;
  /// By AgentId: how many it coordinates, itself included, and where it is.
  std::vector<std::size_t> members_;
  std::vector<std::optional<Pixel>> positions_;
  std::vector<const AgentState*> live_;
  std::set<SegmentIndex> closed_;
  std::set<SegmentIndex> incidents_;
};

}  // namespace

std::optional<Pixel> agent_position(const Scene& scene, AgentId agent, const Camera& camera) {
  const Moment& moment = scene.moment;
  if (!is_on_the_road(*moment.now, agent)) return std::nullopt;
  const Polyline route = route_of(moment.now->agents[agent], scene.roads, camera);
  return part_of(route, moment.phase, moment.phase).front();
}

std::optional<AgentId> agent_at(const Scene& scene, Pixel pointer, const Camera& camera) {
  const std::size_t agents = scene.moment.now->agents.size();
  double reach = (agents <= kMostNumberedAgents ? 11 : 5) * camera.ui_scale;
  std::optional<AgentId> nearest;
  for (AgentId id = 0; id < agents; ++id) {
    const std::optional<Pixel> at = agent_position(scene, id, camera);
    if (!at || (*at - pointer).length() > reach) continue;
    reach = (*at - pointer).length();
    nearest = id;
  }
  return nearest;
}

void draw_overlays(Canvas& canvas, const Scene& scene, const Camera& camera) {
  OverlayPainter(canvas, scene, camera).paint();
}

}  // namespace roadsense
