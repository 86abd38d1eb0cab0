#include "sim/render/map/scene.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/render/map/map_parts.hpp"
#include "sim/render/map/overlays.hpp"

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
    default:
      return speed_layer(scene, "Predicted congestion", field.mean);
  }
}

std::vector<LayerKind> panes_of(LayerKind kind) {
  if (kind == LayerKind::side_by_side) return {LayerKind::predicted, LayerKind::truth};
  return {kind};
}

/// Whose map a pane shows, and how good it is.
std::string subtitle_of(const Scene& scene, LayerKind kind) {
  if (kind == LayerKind::truth) return "Hidden from the fleet";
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
  return fmt::format("{} · {}RMSE {:.1f} km/h, prior {:.1f}", whose, own ? "agents' " : "", error,
                     figure(scores, "prior_rmse"));
}

}  // namespace

std::vector<Layer> layers_of(const Scene& scene) {
  std::vector<Layer> layers;
  for (const LayerKind kind : panes_of(scene.view.layer)) layers.push_back(layer_of(scene, kind));
  return layers;
}

void draw_above_roads(Canvas& canvas, const Scene& scene, const std::vector<Layer>& layers,
                      const std::vector<Camera>& cameras) {
  const std::vector<LayerKind> kinds = panes_of(scene.view.layer);
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const Box pane = cameras[i].pane;
    canvas.clip(pane);
    draw_overlays(canvas, scene, cameras[i]);
    draw_heading(canvas, layers[i].title, subtitle_of(scene, kinds[i]), Align::left, cameras[i]);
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
  draw_scale_bar(canvas, cameras.back());
}

void draw_scene(Canvas& canvas, const Scene& scene, std::vector<Camera> cameras) {
  const std::vector<Layer> layers = layers_of(scene);
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (scene.view.light) cameras[i].theme = &kLightTheme;
    canvas.clip(cameras[i].pane);
    draw_roads(canvas, scene.roads, layers[i], cameras[i]);
    draw_street_names(canvas, scene.roads, cameras[i]);
  }
  draw_above_roads(canvas, scene, layers, cameras);
}

}  // namespace roadsense
