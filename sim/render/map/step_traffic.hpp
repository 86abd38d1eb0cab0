#pragma once

#include <functional>
#include <vector>

#include "sim/metrics/outcomes.hpp"
#include "sim/render/map/road_shapes.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// What a map shows of the traffic in one step, beside its speeds.
struct StepTraffic {
  TrafficView view;
  /// By segment, over the last minutes. Empty where the traffic has no vehicles.
  std::vector<double> volume_vph;
  /// Where one is under way.
  std::vector<SegmentIndex> incidents;
};

/// Follows the traffic of one run.
class TrafficWatch {
 public:
  /// A volume is a mean in which older steps count less, by this time constant.
  static constexpr double kVolumeS = 300;

  /// After every step, which began at `time_s`.
  void count(const TrafficSource& traffic, double time_s);
  /// Of the step that was last counted.
  StepTraffic last_step(const TrafficSource& traffic,
                        std::span<const IncidentOutcome> incidents) const;

 private:
  double time_s_ = 0;
  std::vector<double> entered_;
  std::vector<double> recent_vehicles_;
  double recent_s_ = 0;
};

/// The scale from which vehicles and signals show, at a UI scale of 1.
inline constexpr double kVehiclePixelsPerM = 0.4;

inline bool shows_vehicles(const Camera& camera) {
  return camera.pixels_per_m >= kVehiclePixelsPerM * camera.ui_scale;
}

enum class Light : std::uint8_t { none, red, amber, green };

Colour colour_of(Light light);

/// What is on one segment at an instant. Shares are of the way along its shape.
struct RoadTraffic {
  struct Vehicle {
    std::uint32_t lane = 0;
    double share = 0;
  };

  /// So many seconds into the view's step.
  RoadTraffic(const TrafficView& view, const Network& network, SegmentIndex s, double time_s);

  /// Short of the segment's end, which lies in the middle of the junction.
  static double stop_line(double length_m);

  double length_m = 0;
  std::vector<Vehicle> vehicles;
  Light light = Light::none;
};

/// Vehicles and signals, if the camera is near enough.
void draw_traffic(Surface& surface, const RoadShapes& roads, const TrafficView& view, double time_s,
                  const Camera& camera);
/// One for a key.
void draw_vehicle(Surface& surface, Pixel at, Pixel along, double length, double width);

}  // namespace roadsense
