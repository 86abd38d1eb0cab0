#include "sim/render/map/step_traffic.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "sim/io/geo/shapes.hpp"
#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense {
namespace {

/// Of a list in the order of its segments.
template <typename Item>
std::span<const Item> those_on(const std::vector<Item>& items, SegmentIndex s) {
  return {std::ranges::lower_bound(items, s, {}, &Item::segment),
          std::ranges::upper_bound(items, s, {}, &Item::segment)};
}

constexpr double kVehicleLengthM = 4.6;
constexpr double kVehicleWidthM = 1.9;
/// At which a queue moves up behind a vehicle that has left.
constexpr double kCreepMPerS = 4;

void draw_oblong(Surface& surface, Pixel at, Pixel along, double length, double width,
                 Colour colour) {
  const Pixel ahead = along * (length / 2);
  const Pixel aside = along.to_the_right() * (width / 2);
  surface.convex_polygon(
      std::array{at + ahead - aside, at + ahead + aside, at - ahead + aside, at - ahead - aside},
      colour);
}

/// A place on a line, and the direction there.
std::pair<Pixel, Pixel> pose_on(std::span<const Pixel> line, double length, double share) {
  double left = length * share;
  for (std::size_t i = 1;; ++i) {
    const Pixel piece = line[i] - line[i - 1];
    const double own = std::max(piece.length(), 1e-9);
    if (left <= own || i + 1 == line.size())
      return {line[i - 1] + piece * (left / own), piece * (1 / own)};
    left -= own;
  }
}

}  // namespace

void TrafficWatch::count(const TrafficSource& traffic, double time_s) {
  const double step_s = time_s - std::exchange(time_s_, time_s);
  std::optional<TrafficTotals> totals = traffic.totals();
  if (!totals) return;
  const double kept = std::exp(-step_s / kVolumeS);
  recent_vehicles_.resize(totals->vehicles.size());
  for (std::size_t s = 0; s < entered_.size(); ++s)
    recent_vehicles_[s] = kept * recent_vehicles_[s] + totals->vehicles[s] - entered_[s];
  if (!entered_.empty()) recent_s_ = kept * recent_s_ + step_s;
  entered_ = std::move(totals->vehicles);
}

StepTraffic TrafficWatch::last_step(const TrafficSource& traffic,
                                    std::span<const IncidentOutcome> incidents) const {
  StepTraffic step{traffic.view(), recent_vehicles_};
  for (double& volume : step.volume_vph) volume = recent_s_ > 0 ? 3600 * volume / recent_s_ : NAN;
  for (const IncidentOutcome& incident : incidents) {
    if (incident.start_s <= time_s_ && time_s_ < incident.end_s)
      step.incidents.push_back(incident.segment);
  }
  return step;
}

Colour colour_of(Light light) {
  constexpr std::array<Colour, 4> kLights{{{}, {255, 48, 48}, {255, 184, 0}, {40, 230, 130}}};
  return kLights.at(static_cast<std::size_t>(light));
}

double RoadTraffic::stop_line(double length_m) { return std::max(1 - 12 / length_m, 0.7); }

RoadTraffic::RoadTraffic(const TrafficView& view, const Network& network, SegmentIndex s,
                         double time_s)
    : length_m(std::max(shape_length(network.segment(s).shape), 1.0)) {
  std::uint32_t lane = 0;
  // How far a vehicle may have come, for the one ahead of it.
  double room = 1;
  for (const auto& stay : those_on(view.stays, s)) {
    if (std::exchange(lane, stay.lane) != stay.lane) room = 1;
    if (time_s < stay.entered_s) continue;
    double share = 1 + kCreepMPerS * (time_s - stay.left_s) / length_m;
    if (time_s < stay.left_s) {
      const double free = (time_s - stay.entered_s) / std::max(stay.ready_s - stay.entered_s, 0.1F);
      share = std::clamp(free, 0.0, std::max(room, 0.0));
      vehicles.push_back({lane, share * stop_line(length_m)});
    }
    room = std::min(share - roadsense::vehicles::kJamSpacingM / length_m, 1.0);
  }
  for (const auto& green : those_on(view.greens, s)) {
    const bool is_red = time_s < green.from_s || time_s >= green.until_s + TrafficView::kAmberS;
    light = std::max(light, is_red                   ? Light::red
                            : time_s < green.until_s ? Light::green
                                                     : Light::amber);
  }
}

void draw_vehicle(Surface& surface, Pixel at, Pixel along, double length, double width) {
  const double rim = std::min(0.5 * width, 1.6);
  draw_oblong(surface, at, along, length + rim, width + rim, theme::kGround);
  draw_oblong(surface, at, along, length, width, theme::kAgent);
}

void draw_traffic(Surface& surface, const RoadShapes& roads, const TrafficView& view, double time_s,
                  const Camera& camera) {
  if (!shows_vehicles(camera) || (view.stays.empty() && view.greens.empty())) return;
  const double ui = camera.ui_scale;
  std::vector<std::tuple<Pixel, Pixel, Light>> signals;
  roads.for_each_line(camera, [&](SegmentIndex s, std::span<const Pixel> line, double width) {
    const RoadTraffic road(view, roads.network(), s, time_s);
    double length = 0;
    for (std::size_t i = 1; i < line.size(); ++i) length += (line[i] - line[i - 1]).length();
    const int lanes = std::max(roads.network().segment(s).lanes, 1);
    const double breadth =
        std::min(std::max(kVehicleWidthM * camera.pixels_per_m, 1.8 * ui), 0.62 * width / lanes);
    for (const RoadTraffic::Vehicle& vehicle : road.vehicles) {
      const auto [at, along] = pose_on(line, length, vehicle.share);
      const double aside =
          width * (0.5 - (std::min<double>(vehicle.lane, lanes - 1) + 0.5) / lanes);
      draw_vehicle(surface, at + along.to_the_right() * aside, along,
                   kVehicleLengthM * camera.pixels_per_m, breadth);
    }
    if (road.light == Light::none) return;
    const auto [at, along] = pose_on(line, length, RoadTraffic::stop_line(road.length_m));
    signals.emplace_back(at + along.to_the_right() * (width / 2 + 4 * ui), along, road.light);
  });
  for (const auto& [at, along, light] : signals) {
    draw_oblong(surface, at, along, 7 * ui, 7 * ui, theme::kGround);
    draw_oblong(surface, at, along, 5 * ui, 5 * ui, colour_of(light));
  }
}

}  // namespace roadsense
