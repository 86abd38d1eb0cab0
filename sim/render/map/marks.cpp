#include "sim/render/map/marks.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <numbers>

#include "sim/scenario/scenario.hpp"

namespace roadsense {
namespace {

Polyline regular_polygon(int corners, double radius) {
  Polyline outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    outline.push_back(Pixel{std::sin(angle), -std::cos(angle)} * radius);
  }
  return outline;
}

void draw_outline(Canvas& canvas, Polyline outline, Pixel at, double size, Colour colour) {
  for (Pixel& corner : outline) corner = at + corner * size;
  canvas.convex_polygon(outline, colour);
}

}  // namespace

SensorKind kind_of(const Scenario& scenario, const FleetGroup& group) {
  if (!group.gtfs.empty() || group.types == std::vector<std::string>{"bus"}) return SensorKind::bus;
  if (scenario.steers(group, "stationary")) return SensorKind::detector;
  return scenario.steers(group, "taxi") ? SensorKind::taxi : SensorKind::car;
}

std::vector<SensorGroup> sensor_groups(const Scenario& scenario) {
  const auto plain = [&](const FleetGroup& group) {
    constexpr std::array kPlurals{"cars", "buses", "taxis", "detectors"};
    return group.name.empty() ? kPlurals.at(static_cast<std::size_t>(kind_of(scenario, group)))
                              : group.name;
  };
  std::vector<SensorGroup> groups;
  for (const FleetGroup& group : scenario.fleet) {
    std::string label = plain(group);
    if (group.name.empty() && std::ranges::count(scenario.fleet, label, plain) > 1)
      label += fmt::format(" {}", groups.size());
    groups.push_back({std::move(label), kind_of(scenario, group)});
  }
  return groups;
}

const Polyline& outline_of(SensorKind kind) {
  static const std::array<Polyline, kSensorNouns.size()> outlines{
      regular_polygon(20, 1), Polyline{{-1.25, -0.8}, {1.25, -0.8}, {1.25, 0.8}, {-1.25, 0.8}},
      regular_polygon(5, 1.25), Polyline{{-1.3, -0.8}, {1.3, -0.8}, {0, 1.5}}};
  return outlines.at(static_cast<std::size_t>(kind));
}

Colour sensor_colour(std::size_t group, const Theme& theme) {
  if (group == 0) return theme.agent;
  const Colour pale = group_colour(group - 1);
  const auto darker = [](std::uint8_t channel) {
    return static_cast<std::uint8_t>(channel * channel / 400);
  };
  return theme.light ? Colour{darker(pale.r), darker(pale.g), darker(pale.b)} : pale;
}

void draw_sensor(Canvas& canvas, SensorKind kind, Pixel at, double radius, Colour colour,
                 const Theme& theme) {
  for (const auto& [size, paint] :
       {std::pair(1.2 * radius + 0.4, theme.ground), {radius, colour}}) {
    kind == SensorKind::car ? canvas.disc(at, size, paint)
                            : draw_outline(canvas, outline_of(kind), at, size, paint);
  }
}

void draw_station(Canvas& canvas, Pixel at, double size, const Theme& colours) {
  const auto square = [&](double half, Colour colour) {
    canvas.fill({at.x - half * size, at.y - half * size, 2 * half * size, 2 * half * size}, colour,
                4 * size);
  };
  square(11.5, colours.ground);
  square(10, colours.support);
  const auto from = [&](double x, double y) { return at + Pixel{x, y} * size; };
  canvas.convex_polygon(std::array{from(0, -2), from(3, 7), from(-3, 7)}, colours.ground);
  canvas.disc(from(0, -2.5), 1.8 * size, colours.ground);
  for (const double side : {-1.0, 1.0}) {
    canvas.line(std::array{from(4 * side, -6.5), from(5.8 * side, -4), from(5.8 * side, -1),
                           from(4 * side, 1.5)},
                1.3 * size, colours.ground);
  }
}

void draw_closure(Canvas& canvas, Pixel at, double size) {
  constexpr Colour kWhite{255, 255, 255};
  canvas.disc(at, 8.5 * size, kWhite);
  canvas.disc(at, 7.2 * size, theme::kClosed);
  canvas.fill({at.x - 4.5 * size, at.y - 1.3 * size, 9 * size, 2.6 * size}, kWhite, 0);
}

void draw_incident(Canvas& canvas, Pixel at, double size) {
  const Pixel centre = at + Pixel{0, 2 * size};
  draw_outline(canvas, regular_polygon(3, 14), centre, size, theme::kGround);
  draw_outline(canvas, regular_polygon(3, 11.5), centre, size, theme::kIncident);
  canvas.fill({at.x - size, at.y - 3.5 * size, 2 * size, 6 * size}, theme::kGround, 0);
  canvas.disc(at + Pixel{0, 5 * size}, 1.2 * size, theme::kGround);
}

}  // namespace roadsense
