#include "sim/io/network/traffic_signs.hpp"

#include <cmath>
#include <numbers>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// A signal further from the junction is for those who cross on foot, and is seldom red.
constexpr double kFurthestStopLineM = 60;

double metres_between_places(Point a, Point b) {
  constexpr double kMetresInDegree = 111'200;
  return kMetresInDegree *
         std::hypot((a.x - b.x) * std::cos(a.y * std::numbers::pi / 180), a.y - b.y);
}

}  // namespace

bool TrafficSign::governs_junction() const {
  return facing == Facing::all || control == Control::signal || control == Control::equal;
}

TrafficSign read_sign(const Tags& node) {
  TrafficSign sign{control_of(node("highway"))};
  if (sign.control == Control::unknown) return sign;
  // These show red only on rare demand, or never.
  if (is_one_of(node("traffic_signals"),
                {"emergency", "blinker", "blink_mode", "continuous_green"}))
    return {};
  const std::string_view side =
      node(node("traffic_signals:direction").empty() ? "direction" : "traffic_signals:direction");
  if (side == "forward") sign.facing = TrafficSign::Facing::forward;
  if (side == "backward") sign.facing = TrafficSign::Facing::backward;
  if (node("stop") == "all") sign.facing = TrafficSign::Facing::all;
  return sign;
}

Control control_at_end(std::span<const TrafficSign> signs, std::span<const Point> shape,
                       TrafficSign::Facing direction, bool is_one_way) {
  if (signs.back().governs_junction()) return signs.back().control;
  Control control = Control::unknown;
  for (std::size_t i = 1; i + 1 < signs.size(); ++i) {
    if (signs[i].control <= control) continue;
    const double to_end_m = metres_between_places(shape[i], shape.back());
    // With no direction, it is for the nearer junction.
    const bool is_nearer = is_one_way || to_end_m < metres_between_places(shape[i], shape.front());
    const bool is_stated = signs[i].facing == TrafficSign::Facing::forward ||
                           signs[i].facing == TrafficSign::Facing::backward;
    if (to_end_m < kFurthestStopLineM && (is_stated ? signs[i].facing == direction : is_nearer))
      control = signs[i].control;
  }
  return control;
}

}  // namespace roadsense
