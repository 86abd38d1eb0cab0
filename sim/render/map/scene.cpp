#include "sim/render/map/scene.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/overlays.hpp"
#include "sim/render/map/step_traffic.hpp"

namespace roadsense {
namespace {

Layer speed_layer(const Scene& scene, std::string title, const std::vector<double>& speeds_kmh) {
  Layer layer = congestion_layer(std::move(title), speeds_kmh, scene.scene_info.free_flow_kmh);
  if (scene.view.traffic_lights) layer.palette = Palette::traffic_lights;
  return layer;
}

Layer layer_of(const Scene& scene, LayerKind kind) {
  const Field& field = scene.field();
  const Snapshot& now = *scene.moment.now;
  const std::vector<double>& truth = now.truth;
  const double top_min = scene.scene_info.age_top_min;
  switch (kind) {
    case LayerKind::truth:
      return speed_layer(scene, "True congestion", truth);
    case LayerKind::uncertainty:
      return amount_layer("Uncertainty", "Standard deviation (km/h)", field.sd,
                          scene.scene_info.sd_top_kmh);
    case LayerKind::error:
      return error_layer("Error", field.mean, truth, scene.scene_info.error_top_kmh);
    case LayerKind::last_visit:
      return age_layer("Time since last visit", "Since an agent was there (min)", now.last_visit_s,
                       now.time_s, top_min);
    case LayerKind::knowledge_age:
      return age_layer(
          "Age of knowledge", "Since the last visit heard of (min)",
          scene.own_map() != nullptr ? scene.own_map()->last_heard_s : now.last_visit_s, now.time_s,
          top_min);
    case LayerKind::blind_spots:
      return blind_spot_layer(now.mean_age_s, top_min);
    case LayerKind::volume:
      return volume_layer(
          scene.moment.traffic ? scene.moment.traffic->volume_vph : std::vector<double>(),
          truth.size(), scene.scene_info.volume_top_vph);
    default:
      return speed_layer(scene, "Predicted congestion", field.mean);
  }
}

/// One run, and what is shown of it.
struct Pane {
  Scene scene;
  LayerKind kind = LayerKind::predicted;
};

Pane pane_of(const Scene& scene, std::size_t index) {
  const bool is_pair = scene.view.layer == LayerKind::side_by_side;
  const LayerKind kind = is_pair ? LayerKind::predicted : scene.view.layer;
  if (index == 0) return {scene, kind};
  if (scene.other == nullptr) return {scene, LayerKind::truth};
  return {{scene.other->scene_info, scene.roads, scene.other->moment, scene.view}, kind};
}

bool shows_difference(const Scene& scene) {
  return scene.other != nullptr && scene.view.difference;
}

Layer difference_of(const Scene& scene) {
  const Pane own = pane_of(scene, 0);
  const Pane other = pane_of(scene, 1);
  Layer layer = layer_of(own.scene, own.kind);
  std::vector<double> less = layer_of(other.scene, other.kind).values;
  double limit = round_top((layer.high - layer.low) / 2);
  layer.legend = "Difference: " + layer.legend;
  if (own.kind == LayerKind::predicted || own.kind == LayerKind::truth) {
    const auto speeds_of = [](const Pane& pane) {
      return pane.kind == LayerKind::truth ? pane.scene.moment.now->truth : pane.scene.field().mean;
    };
    layer.values = speeds_of(own);
    less = speeds_of(other);
    layer.legend = "Slower or faster by (km/h)";
    limit = scene.scene_info.error_top_kmh;
  } else if (own.kind == LayerKind::volume) {
    layer.legend = "Fewer or more vehicles an hour";
    limit = round_top(layer.high / 4);
  }
  for (std::size_t s = 0; s < less.size(); ++s) layer.values[s] -= less[s];
  return {layer.title + ": the difference", layer.legend, Palette::difference, -limit, limit,
          std::move(layer.values)};
}

/// Whose map a pane shows, and how good it is.
std::string subtitle_of(const Scene& scene, LayerKind kind) {
  if (kind == LayerKind::truth || kind == LayerKind::volume) return "Hidden from the fleet";
  if (kind == LayerKind::blind_spots) return "For the whole fleet, from the start until now";
  const bool own = scene.own_map() != nullptr;
  if (kind == LayerKind::last_visit || (kind == LayerKind::knowledge_age && !own)) {
    return "By any agent";
  }
  std::string whose =
      own ? fmt::format("Agent {}'s own map", scene.moment.holder) : "Best of all agents' maps";
  const std::vector<Figure>& scores = scene.moment.now->scores;
  const double error = figure(scores, own ? "agent_rmse" : "rmse");
  if (kind == LayerKind::knowledge_age || std::isnan(error)) return whose;
  return fmt::format("{} · {}off by {:.1f} km/h, or {:.1f} with no fleet", whose,
                     own ? "an average car's is " : "", error, figure(scores, "prior_rmse"));
}

void draw_pane_heading(Canvas& canvas, const Scene& scene, std::size_t index, const Layer& layer,
                       const Camera& camera) {
  const Pane pane = pane_of(scene, index);
  std::string title = layer.title;
  std::string subtitle = subtitle_of(pane.scene, pane.kind);
  if (scene.other != nullptr) {
    const auto clock = [](const Scene& of) {
      return of.scene_info.clock_at(of.moment.now->time_s);
    };
    const auto& [own, other] = scene.other->names;
    if (shows_difference(scene)) {
      subtitle = own + " minus " + other;
    } else {
      title = index == 0 ? own : other;
      subtitle = layer.title + " · " + subtitle;
    }
    const std::string then = clock(pane_of(scene, 1).scene);
    if (then != clock(scene) && (index == 1 || shows_difference(scene)))
      (index == 1 ? title : subtitle) += " at " + then;
  }
  draw_heading(canvas, title, subtitle, Align::left, camera);
}

}  // namespace

std::size_t pane_count(const ViewOptions& view, bool has_other_run) {
  return (has_other_run ? !view.difference : view.layer == LayerKind::side_by_side) ? 2 : 1;
}

std::vector<Layer> layers_of(const Scene& scene) {
  if (shows_difference(scene)) return {difference_of(scene)};
  std::vector<Layer> layers;
  for (std::size_t i = 0; i < pane_count(scene.view, scene.other != nullptr); ++i) {
    const Pane pane = pane_of(scene, i);
    layers.push_back(layer_of(pane.scene, pane.kind));
  }
  if (scene.other == nullptr) return layers;
  // A colour means the same in both runs.
  layers[1].low = layers[0].low;
  layers[1].high = layers[0].high;
  return layers;
}

void draw_traffic(Surface& surface, const Scene& scene, std::size_t pane, const Camera& camera) {
  const Scene shown = pane_of(scene, pane).scene;
  if (!shown.moment.traffic || shows_difference(scene)) return;
  draw_traffic(surface, scene.roads, shown.moment.traffic->view,
               shown.moment.phase * shown.scene_info.step_s, camera);
}

void draw_above_roads(Canvas& canvas, const Scene& scene, const std::vector<Layer>& layers,
                      const std::vector<Camera>& cameras) {
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const Box pane = cameras[i].pane;
    canvas.clip(pane);
    draw_overlays(canvas, pane_of(scene, i).scene, cameras[i]);
    draw_pane_heading(canvas, scene, i, layers[i], cameras[i]);
    draw_legend(canvas, layers[i], cameras[i]);
    if (i > 0) canvas.fill({pane.x, pane.y, 1, pane.height}, theme::kRule, 0);
  }
  // A date goes under the time, so that the heading stays narrow.
  const std::string clock = scene.scene_info.clock_at(scene.moment.now->time_s);
  const std::size_t time_starts = clock.rfind(' ') + 1;
  draw_heading(canvas, clock.substr(time_starts),
               fmt::format("{}step {}", time_starts > 0 ? clock.substr(0, time_starts) + "· " : "",
                           scene.moment.now->step),
               Align::right, cameras.back());
  draw_caveat(canvas, scene.scene_info.caveat, true, cameras.back());
  draw_scale_bar(canvas, scene.roads.surroundings().basemap().credit, cameras.back());
}

void draw_scene(Canvas& canvas, const Scene& scene, const std::vector<Camera>& cameras) {
  const std::vector<Layer> layers = layers_of(scene);
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    canvas.clip(cameras[i].pane);
    canvas.fill(cameras[i].pane, cameras[i].theme->ground, 0);
    draw_roads(canvas, scene.roads, layers[i], cameras[i]);
    draw_traffic(canvas, scene, i, cameras[i]);
  }
  draw_above_roads(canvas, scene, layers, cameras);
}

}  // namespace roadsense
