#include "core/road/matching/faulty_fixes.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

/// More than the noise of two fixes.
constexpr double kClearMoveM = 25;

double metres(const Fix& from, const Fix& to) { return distance(from.point, to.point); }

double pace_mps(const Fix& from, const Fix& to) {
  return metres(from, to) / std::max(to.time_s - from.time_s, 1.0);
}

/// Whether the vehicle drove on while the fixes from `first` up to `end` repeat one position.
bool was_frozen(std::span<const Fix> trip, std::size_t first, std::size_t end) {
  if (end == first + 1 || end == trip.size()) return false;
  const Fix& last = trip[end - 1];
  const double jump_m = metres(last, trip[end]);
  // An outlier comes back.
  if (jump_m < 2 * kClearMoveM ||
      (end + 1 < trip.size() && metres(last, trip[end + 1]) < jump_m / 2))
    return false;
  constexpr double kMovingKmh = 10;
  constexpr double kHardestStartMps2 = 3;
  constexpr double kFastestMps = 45;
  const double lapse_s = trip[end].time_s - last.time_s;
  const double reach_m = std::min(kHardestStartMps2 * lapse_s / 2, kFastestMps) * lapse_s;
  if (last.speed_kmh > kMovingKmh || jump_m > reach_m + 2 * kClearMoveM) return true;

  // Else the jump must be faster than the drive around it, and its mean over the halt must not.
  constexpr std::size_t kAround = 3;
  double around_mps = 0;
  for (std::size_t i = std::max(first, kAround) - kAround; i < first; ++i)
    around_mps = std::max(around_mps, pace_mps(trip[i], trip[i + 1]));
  for (std::size_t i = end; i < std::min(end + kAround, trip.size() - 1); ++i)
    around_mps = std::max(around_mps, pace_mps(trip[i], trip[i + 1]));
  const double mean_mps = pace_mps(trip[first], trip[end]);
  return pace_mps(last, trip[end]) > 1.6 * around_mps && mean_mps > 0.6 * around_mps &&
         mean_mps < 1.5 * around_mps;
}

/// Whether the fixes around fix `i` leave no time for the halt that its speed of 0 claims.
bool moves_through(std::span<const Fix> trip, std::size_t i) {
  constexpr double kSideS = 5;
  constexpr double kLeastMps = 4;
  // Between fixes further apart, any vehicle has time to halt.
  constexpr double kLongestSideS = 20;
  std::size_t before = i;
  std::size_t after = i;
  while (before > 0 && trip[i].time_s - trip[before].time_s < kSideS) --before;
  while (after + 1 < trip.size() && trip[after].time_s - trip[i].time_s < kSideS) ++after;
  const auto keeps_going = [&](const Fix& from, const Fix& to, const Fix& other) {
    const double mps = pace_mps(from, to);
    return metres(from, to) >= kClearMoveM && mps >= kLeastMps &&
           (other.speed_kmh == 0 ||
            (to.time_s - from.time_s <= kLongestSideS && 3.6 * mps >= 0.8 * other.speed_kmh));
  };
  return keeps_going(trip[before], trip[i], trip[before]) &&
         keeps_going(trip[i], trip[after], trip[after]) &&
         metres(trip[before], trip[after]) >=
             (metres(trip[before], trip[i]) + metres(trip[i], trip[after])) / 2;
}

/// A sensor that fails on the move says nothing at the halts next to that either.
void forget_false_zeros(std::span<Fix> trip) {
  for (std::size_t first = 0, end = 0; first < trip.size(); first = ++end) {
    bool is_false = false;
    for (; end < trip.size() && trip[end].speed_kmh == 0; ++end)
      is_false = is_false || moves_through(trip, end);
    // A zero at either end of a trip has no two sides.
    is_false = is_false ||
               (end - first == trip.size() && metres(trip.front(), trip.back()) > 4 * kClearMoveM);
    for (std::size_t i = first; i < end && is_false; ++i) trip[i].speed_kmh = NAN;
  }
}

}  // namespace

std::vector<Fix> without_stand_ins(std::span<const Fix> trip) {
  constexpr double kSamePlaceM = 0.2;
  std::vector<Fix> kept;
  kept.reserve(trip.size());
  for (std::size_t first = 0, end = 1; first < trip.size(); first = end++) {
    while (end < trip.size() && metres(trip[first], trip[end]) < kSamePlaceM) ++end;
    const std::size_t count = was_frozen(trip, first, end) ? 1 : end - first;
    kept.insert(kept.end(), &trip[first], &trip[first] + count);
  }
  forget_false_zeros(kept);
  return kept;
}

}  // namespace roadsense
