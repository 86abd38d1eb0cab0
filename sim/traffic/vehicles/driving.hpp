#pragma once

#include <algorithm>
#include <cmath>

namespace roadsense::vehicles {

// How one vehicle moves. Inside the vehicle model, speeds are in m/s.

inline constexpr double kKmh = 3.6;
inline constexpr double kAcceleration = 2.0;
inline constexpr double kBraking = 2.5;
/// Of road, for each vehicle in a standing queue.
inline constexpr double kJamSpacingM = 7.5;
/// Of one lane, where the source gives no capacity.
inline constexpr double kSaturationFlowVph = 1800;
/// Of the speed limit, on a clear road.
inline constexpr double kCruiseShare = 0.93;
/// Of one driver's cruising speed over the usual one.
inline constexpr double kDriverSpread = 0.08;
/// Over more road than this, faster drivers overtake slower ones and the differences even out.
inline constexpr double kNoOvertakingM = 400;
/// At the line, of a vehicle that has stood there.
inline constexpr double kStartingSpeed = 2;
/// How often guided drivers look at their map.
inline constexpr double kGuidanceS = 60;
/// For less than this, no driver changes route.
inline constexpr double kLeastSavingS = 30;

/// The time that counts for a segment's speed. A vehicle that is held up stands partly on the
/// segment before, which matters where a segment is hardly longer than the vehicle.
inline double time_on_s(double length_m, double entered_s, double ready_s, double until_s) {
  constexpr double kVehicleM = 5;
  const double held_s = std::max(until_s - ready_s, 0.0);
  return std::max(until_s - entered_s, 0.0) - held_s * kVehicleM / (length_m + kVehicleM);
}

inline double speed_after(double speed, double length_m) {
  return std::sqrt(speed * speed + 2 * kAcceleration * length_m);
}

/// The time to drive a length with no vehicle ahead: speeding up from `entry`, cruising, and
/// braking to `exit`. `pace` is the driver's time over the usual driver's.
inline double unhindered_s(double length_m, double entry, double cruise, double exit,
                           double pace = 1) {
  cruise /= 1 + (pace - 1) * std::min(1.0, kNoOvertakingM / length_m);
  entry = std::min(entry, cruise);
  exit = std::min({exit, cruise, speed_after(entry, length_m)});
  const double highest = std::sqrt((2 * kAcceleration * kBraking * length_m +
                                    kBraking * entry * entry + kAcceleration * exit * exit) /
                                   (kAcceleration + kBraking));
  if (highest < entry) return 2 * length_m / (entry + exit);
  const double top = std::min(cruise, highest);
  return length_m / top +
         ((top - entry) * (top - entry) / kAcceleration + (top - exit) * (top - exit) / kBraking) /
             (2 * top);
}

}  // namespace roadsense::vehicles
