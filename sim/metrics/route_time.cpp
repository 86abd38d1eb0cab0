#include "sim/metrics/route_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <roadsense/error.hpp>
#include <roadsense/random.hpp>

#include "core/base/quantile.hpp"
#include "core/road/road_area.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr double kCrawlKmh = 3;
constexpr double kKmhInMetrePerSecond = 3.6;
/// Of free flow. Measured speeds lie below it about once in 500, while the tail of a map's
/// distribution would put a standstill, and its enormous time, on every uncertain road.
constexpr double kSlowestShare = 0.1;
/// A slow spell that the map does not foresee costs a driver this much at most, since it passes.
constexpr double kSlowSpellS = 150;
constexpr double kWidestJunctionM = 40;
constexpr int kDraws = 2000;

/// The mean of the prior's correlation over pairs of the route's segments, by their `weights`.
double mean_correlation(const Kernel& kernel, std::span<const SegmentIndex> route,
                        std::span<const double> weights) {
  std::vector<double> column(route.size());
  double sum = 0;
  double pairs = 0;
  for (std::size_t j = 1; j < route.size(); ++j) {
    kernel.fill(route.first(j), route.subspan(j, 1), std::span(column).first(j));
    for (std::size_t i = 0; i < j; ++i) {
      const double scale = std::sqrt(kernel.variance(route[i]) * kernel.variance(route[j]));
      if (scale > 0) sum += weights[i] * weights[j] * column[i] / scale;
      pairs += weights[i] * weights[j];
    }
  }
  return pairs > 0 ? std::clamp(sum / pairs, 0.0, 1.0) : 0;
}

/// Each road keeps its own distribution, and one normal draw that all share ties them together. The
/// driver's luck at the junctions, whose log has `trip_sd`, comes on top.
std::vector<double> drawn_times_s(std::span<const RoadTime> roads, double correlation,
                                  double trip_sd) {
  Random random(0, "route times");
  std::vector<double> times_s(kDraws);
  for (double& time_s : times_s) {
    const double shared = std::sqrt(correlation) * random.normal();
    for (const RoadTime& road : roads) {
      const double z = shared + std::sqrt(1 - correlation) * random.normal();
      time_s += road.quantile_s(std::erfc(-z / std::numbers::sqrt2) / 2);
    }
    time_s *= std::exp(trip_sd * random.normal());
  }
  return times_s;
}

}  // namespace

double time_at_speed_s(double length_m, double speed_kmh) {
  return kKmhInMetrePerSecond * length_m / std::max(speed_kmh, kCrawlKmh);
}

RoadTime::RoadTime(const Network& network, const Prior& prior, SegmentIndex s, double mean_kmh,
                   double sd_kmh)
    : length_m_(network.segment(s).length_m),
      speed_(prior.distribution(s, mean_kmh, sd_kmh)),
      slowest_kmh_(std::max({std::min(kSlowestShare * prior.free_flow_kmh[s], mean_kmh), kCrawlKmh,
                             kKmhInMetrePerSecond * length_m_ /
                                 (time_at_speed_s(length_m_, mean_kmh) + kSlowSpellS)})) {}

double RoadTime::expected_s() const {
  return kKmhInMetrePerSecond * length_m_ * speed_.mean_pace(slowest_kmh_);
}

double RoadTime::quantile_s(double probability) const {
  return time_at_speed_s(length_m_, std::max(speed_.quantile(1 - probability), slowest_kmh_));
}

double time_in_junctions_s(const Network& network, const Prior& prior,
                           std::span<const SegmentIndex> route) {
  double time_s = 0;
  for (std::size_t i = 1; i < route.size() && !prior.approaches.empty(); ++i) {
    const Segment& segment = network.segment(route[i]);
    const double drawn_m =
        distance(network.segment(route[i - 1]).shape.back(), segment.shape.front()) +
        shape_length(segment.shape);
    const double junction_m = std::clamp(drawn_m - segment.length_m, 0.0, kWidestJunctionM);
    time_s += time_at_speed_s(junction_m, kModel.guess.usual_share * prior.free_flow_kmh[route[i]]);
  }
  return time_s;
}

std::vector<SegmentIndex> quickest_route(const Network& network,
                                         std::span<const SegmentIndex> stops,
                                         const std::function<double(SegmentIndex)>& time_on) {
  std::vector<SegmentIndex> route{stops.front()};
  for (const SegmentIndex stop : stops.subspan(1)) {
    const RoadArea area(network, route.back(), time_on, [&](SegmentIndex s) { return s == stop; });
    if (area.segments().back() != stop) {
      throw InputError(fmt::format("no road leads from {} to {}",
                                   in_quotes(network.segment(route.back()).id),
                                   in_quotes(network.segment(stop).id)));
    }
    route.pop_back();
    const auto end = static_cast<RoadArea::Place>(area.segments().size() - 1);
    for (const RoadArea::Place place : area.route_to(end)) {
      route.push_back(area.segments()[place]);
    }
  }
  return route;
}

RouteTime time_route(const Network& network, const Prior& prior, const Field& field,
                     std::span<const SegmentIndex> stops) {
  const auto time_on = [&](SegmentIndex s) {
    return RoadTime(network, prior, s, field.mean[s], field.sd[s]);
  };
  RouteTime route{quickest_route(network, stops, [&](auto s) { return time_on(s).expected_s(); })};
  std::vector<RoadTime> roads;
  std::vector<double> spreads_s;
  double luck_variance = 0;
  for (const SegmentIndex s : route.segments) {
    const RoadTime& road = roads.emplace_back(time_on(s));
    spreads_s.push_back(road.quantile_s(0.9) - road.quantile_s(0.1));
    route.length_m += network.segment(s).length_m;
    route.free_flow_s += time_at_speed_s(network.segment(s).length_m, prior.free_flow_kmh[s]);
    route.expected_s += road.expected_s();
    if (!prior.approaches.empty())
      luck_variance += prior.approaches[s].crossing_variance * std::pow(road.expected_s(), 2);
  }
  const std::vector<double> times_s =
      drawn_times_s(roads, mean_correlation(*prior.kernel, route.segments, spreads_s),
                    std::hypot(std::sqrt(luck_variance) / std::max(route.expected_s, 1.0),
                               kModel.junctions.driver_spread));
  const double junctions_s = time_in_junctions_s(network, prior, route.segments);
  route.expected_s += junctions_s;
  route.low_s = junctions_s + quantile(times_s, 0.025);
  route.high_s = junctions_s + quantile(times_s, 0.975);
  return route;
}

}  // namespace roadsense
