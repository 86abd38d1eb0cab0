#include "sim/io/network/generated/city.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "core/road/components.hpp"
#include "sim/io/network/generated/city_plan.hpp"
#include "sim/io/network/generated/terrain.hpp"

namespace roadsense {
namespace {

constexpr double kFullCircle = 2 * std::numbers::pi;

std::vector<Point> shape_of(const PlannedStreet& street, const CityPlan& plan,
                            const Terrain& terrain) {
  const Point from = plan.junctions[street.from];
  const Point to = plan.junctions[street.to];
  const double start = std::atan2(from.y, from.x);
  double sweep = std::atan2(to.y, to.x) - start;
  if (sweep <= 0) sweep += kFullCircle;

  const int pieces = street.on_ring ? 6 + static_cast<int>(8 * sweep) : 3;
  std::vector<Point> shape{terrain.place(from)};
  for (int i = 1; i < pieces; ++i) {
    const double share = 1.0 * i / pieces;
    const double angle = start + share * sweep;
    shape.push_back(terrain.place(
        street.on_ring ? Point{plan.radius * std::cos(angle), plan.radius * std::sin(angle)}
                       : Point{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}));
  }
  shape.push_back(terrain.place(to));
  return shape;
}

Segment segment_along(const PlannedStreet& street, std::vector<Point> shape, std::size_t index) {
  // By RoadClass.
  constexpr std::array kLimitsKmh{100.0, 80.0, 60.0, 50.0, 40.0, 30.0};
  constexpr std::array kLanes{3, 3, 2, 2, 1, 1};
  const auto rank = static_cast<std::size_t>(street.road_class);
  double length_m = 0;
  for (std::size_t i = 1; i < shape.size(); ++i) length_m += distance(shape[i - 1], shape[i]);
  return {"s" + std::to_string(index),
          street.name,
          std::move(shape),
          length_m,
          kLimitsKmh[rank],
          kLanes[rank],
          street.road_class};
}

/// The junctions that a segment runs between.
struct Ends {
  std::size_t from = 0;
  std::size_t to = 0;
};

/// Where main roads meet.
void place_signals(std::vector<Segment>& segments, const std::vector<Ends>& ends,
                   std::size_t junctions) {
  std::vector<std::set<std::string_view>> main_roads(junctions);
  for (SegmentIndex s = 0; s < ends.size(); ++s) {
    if (segments[s].road_class <= RoadClass::secondary)
      main_roads[ends[s].to].insert(segments[s].name);
  }
  for (SegmentIndex s = 0; s < ends.size(); ++s) {
    if (main_roads[ends[s].to].size() > 1) segments[s].control = Control::signal;
  }
}

/// Every turn, but U-turns only at dead ends and at the junctions that allow them.
std::vector<Link> turns(const std::vector<Ends>& ends, const std::vector<bool>& allows_u_turn) {
  std::vector<std::vector<SegmentIndex>> leaving(allows_u_turn.size());
  for (SegmentIndex s = 0; s < ends.size(); ++s) leaving[ends[s].from].push_back(s);
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < ends.size(); ++s) {
    const std::size_t junction = ends[s].to;
    for (const SegmentIndex next : leaving[junction]) {
      if (ends[next].to != ends[s].from || allows_u_turn[junction] ||
          leaving[junction].size() == 1) {
        links.push_back({s, next});
      }
    }
  }
  return links;
}

/// Allows U-turns around whatever could not be reached or left without them.
Network connect(const std::vector<Segment>& segments, const std::vector<Ends>& ends,
                std::size_t junctions) {
  std::vector<bool> allows_u_turn(junctions);
  while (true) {
    Network network(segments, turns(ends, allows_u_turn));
    const std::vector<SegmentIndex> part = largest_connected_part(network);
    if (part.size() == network.size()) return network;
    const std::vector<bool> before = allows_u_turn;
    for (SegmentIndex s = 0; s < network.size(); ++s) {
      if (std::binary_search(part.begin(), part.end(), s)) continue;
      allows_u_turn[ends[s].from] = allows_u_turn[ends[s].to] = true;
    }
    if (allows_u_turn == before) throw std::logic_error("a city's plan is not connected");
  }
}

}  // namespace

Network generate_city(const GeneratedCity& options) {
  Random random(options.seed, "city");
  const CityPlan plan = plan_city(options.segments, random);
  const Terrain terrain(plan.radius, random);

  std::vector<Segment> segments;
  std::vector<Ends> ends;
  for (const PlannedStreet& street : plan.streets) {
    const std::vector<Point> shape = shape_of(street, plan, terrain);
    segments.push_back(segment_along(street, shape, segments.size()));
    ends.push_back({street.from, street.to});
    if (street.one_way) continue;
    segments.push_back(segment_along(street, {shape.rbegin(), shape.rend()}, segments.size()));
    ends.push_back({street.to, street.from});
  }
  place_signals(segments, ends, plan.junctions.size());
  return connect(segments, ends, plan.junctions.size());
}

}  // namespace roadsense
