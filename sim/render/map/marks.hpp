#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sim/render/map/camera.hpp"

namespace roadsense {

struct FleetGroup;
struct Scenario;

/// Replays hold these numbers.
enum class SensorKind : std::uint8_t { car, bus, taxi, detector };
inline constexpr std::array<std::string_view, 4> kSensorNouns{"car", "bus", "taxi", "detector"};

SensorKind kind_of(const Scenario& scenario, const FleetGroup& group);

struct SensorGroup {
  /// Its name, or else what it is of, as `buses`. No two groups of a fleet have the same.
  std::string label;
  SensorKind kind = SensorKind::car;
};

std::vector<SensorGroup> sensor_groups(const Scenario& scenario);

/// Around the origin, and about as large as a disc of radius 1.
const Polyline& outline_of(SensorKind kind);
Colour sensor_colour(std::size_t group, const Theme& theme);

void draw_sensor(Canvas& canvas, SensorKind kind, Pixel at, double radius, Colour colour,
                 const Theme& theme);
// `size` is 1 on a map at a UI scale of 1.
/// A mast.
void draw_station(Canvas& canvas, Pixel at, double size, const Theme& colours);
/// A no-entry sign.
void draw_closure(Canvas& canvas, Pixel at, double size);
/// A warning sign.
void draw_incident(Canvas& canvas, Pixel at, double size);

}  // namespace roadsense
