#include "core/road/junctions.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/vector_property_map.hpp>
#include <cmath>
#include <set>

#include "core/road/components.hpp"
#include "core/road/road_index.hpp"

namespace roadsense {
namespace {

/// Signals that a shorter road joins belong to one junction, as on the two sides of a boulevard.
constexpr double kWithinJunctionM = 35;
/// A heading is taken over this much road, since a kerb's last metres may point anywhere.
constexpr double kHeadingOverM = 15;
constexpr double kStraightDegrees = 35;

/// With plain arrays, Boost's sets do not compile beside its graphs.
auto sets_of_one(std::size_t count) {
  using Numbers = boost::vector_property_map<std::size_t>;
  boost::disjoint_sets<Numbers, Numbers> sets{Numbers(count), Numbers(count)};
  for (std::size_t item = 0; item < count; ++item) sets.make_set(item);
  return sets;
}

double bend(double from_heading, double to_heading) {
  return std::remainder(to_heading - from_heading, 360);
}

template <typename Iterator>
Point point_beyond_kerb(Iterator first, Iterator end) {
  const auto far =
      std::find_if(first, end, [&](Point p) { return distance(*first, p) >= kHeadingOverM; });
  return far == end ? *std::prev(end) : *far;
}

/// The greater road has the greater rank.
double rank_of(const Segment& segment) {
  if (segment.road_class != RoadClass::unknown) return -static_cast<double>(segment.road_class);
  // The class that its limit would be usual for.
  return -std::clamp(std::round(8 - segment.speed_limit_kmh.value_or(50) / 10), 0.0, 6.0);
}

}  // namespace

JunctionMap::JunctionMap(const Network& network) : network_(network) {
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const std::vector<Point>& shape = network.segment(s).shape;
    const bool is_line = shape.size() > 1;
    last_headings_.push_back(
        is_line ? bearing(point_beyond_kerb(shape.rbegin(), shape.rend()), shape.back())
                : network.heading(s));
    first_headings_.push_back(
        is_line ? bearing(shape.front(), point_beyond_kerb(shape.begin(), shape.end()))
                : network.heading(s));
    controls_.push_back(network.segment(s).control);
  }
  find_junctions();
  place_signals();
  for (const std::vector<SegmentIndex>& approaches : approaches_) settle_right_of_way(approaches);
}

void JunctionMap::find_junctions() {
  // Each segment's end, and then each one's start.
  const std::size_t count = network_.size();
  auto joined = sets_of_one(2 * count);
  for (const Link& link : network_.links())
    joined.union_set(std::size_t{link.from}, count + link.to);
  constexpr auto kUnnumbered = ~std::uint32_t{0};
  std::vector<std::uint32_t> numbers(2 * count, kUnnumbered);
  for (std::size_t end = 0; end < 2 * count; ++end) {
    std::uint32_t& number = numbers[joined.find_set(end)];
    if (number == kUnnumbered) {
      number = approaches_.size();
      approaches_.emplace_back();
    }
    (end < count ? ends_ : starts_).push_back(number);
    if (end < count) approaches_[number].push_back(end);
  }
}

void JunctionMap::place_signals() {
  const auto is_short = [&](SegmentIndex s) {
    return network_.segment(s).length_m < kWithinJunctionM;
  };
  std::vector<bool> has_signal(size());
  for (SegmentIndex s = 0; s < network_.size(); ++s) {
    if (controls_[s] == Control::signal) has_signal[ends_[s]] = true;
  }
  auto joined = sets_of_one(size());
  std::vector<bool> is_governed = has_signal;
  for (SegmentIndex s = 0; s < network_.size(); ++s) {
    // A signal may also stand a little before its junction, where no other road comes in.
    const bool stands_before = std::ranges::none_of(
        approaches_[starts_[s]], [&](SegmentIndex in) { return meets_other_traffic(in); });
    if (!is_short(s) || !has_signal[starts_[s]] || !(has_signal[ends_[s]] || stands_before))
      continue;
    joined.union_set(std::size_t{starts_[s]}, std::size_t{ends_[s]});
    is_governed[ends_[s]] = true;
  }
  for (std::size_t junction = 0; junction < size(); ++junction)
    groups_.push_back(joined.find_set(junction));
  for (SegmentIndex s = 0; s < network_.size(); ++s) {
    if (!is_governed[ends_[s]]) continue;
    const bool is_inside = is_short(s) && groups_[starts_[s]] == groups_[ends_[s]];
    if (is_inside) {
      controls_[s] = Control::priority;
    } else if (controls_[s] == Control::unknown) {
      controls_[s] = Control::signal;
    }
  }
}

bool JunctionMap::meets_other_traffic(SegmentIndex s) const {
  for (const SegmentIndex other : approaches_[ends_[s]]) {
    for (const SegmentIndex to : network_.successors(s)) {
      for (const SegmentIndex other_to : network_.successors(other)) {
        if (conflict({s, to}, {other, other_to})) return true;
      }
    }
  }
  return false;
}

void JunctionMap::settle_right_of_way(std::span<const SegmentIndex> approaches) {
  double top_rank = -HUGE_VAL;
  for (const SegmentIndex s : approaches) {
    if (controls_[s] == Control::unknown)
      top_rank = std::max(top_rank, rank_of(network_.segment(s)));
  }
  const auto is_stated = [&](Control control) {
    return std::ranges::any_of(
        approaches, [&](SegmentIndex s) { return network_.segment(s).control == control; });
  };
  const auto goes_straight_on = [&](SegmentIndex s) {
    return std::ranges::any_of(network_.successors(s), [&](SegmentIndex to) {
      return is_straight_on(s, to) && rank_of(network_.segment(to)) >= top_rank;
    });
  };
  std::vector<SegmentIndex> main;
  for (const SegmentIndex s : approaches) {
    if (controls_[s] != Control::unknown) continue;
    const Segment& segment = network_.segment(s);
    // A stated capacity already allows for the junction, and on a motorway traffic merges.
    if (segment.capacity_vph || segment.road_class == RoadClass::motorway ||
        !meets_other_traffic(s)) {
      controls_[s] = Control::priority;
    } else if (rank_of(segment) < top_rank || is_stated(Control::priority)) {
      controls_[s] = Control::give_way;
    } else {
      main.push_back(s);
    }
  }
  // Of roads of one rank, the stem of a T gives way.
  if (std::ranges::any_of(main, goes_straight_on)) {
    for (const SegmentIndex s : main) controls_[s] = Control::give_way;
    std::erase_if(main, std::not_fn(goes_straight_on));
  }
  const bool cross = std::ranges::any_of(main, [&](SegmentIndex s) {
    return std::abs(std::remainder(last_heading(s) - last_heading(main.front()), 180)) >
           kStraightDegrees;
  });
  for (const SegmentIndex s : main) controls_[s] = cross ? Control::equal : Control::priority;
}

double JunctionMap::last_heading(SegmentIndex s) const { return last_headings_[s]; }
double JunctionMap::first_heading(SegmentIndex s) const { return first_headings_[s]; }

double JunctionMap::turn_angle(SegmentIndex from, SegmentIndex to) const {
  return bend(last_heading(from), first_heading(to));
}

bool JunctionMap::is_straight_on(SegmentIndex from, SegmentIndex to) const {
  return std::abs(turn_angle(from, to)) < kStraightDegrees;
}

bool JunctionMap::conflict(const Link& a, const Link& b) const {
  if (a.from == b.from ||
      std::max(std::abs(turn_angle(a.from, a.to)), std::abs(turn_angle(b.from, b.to))) > 170)
    return false;
  if (a.to == b.to) return true;
  // Each turn is a chord of a circle round the junction. Traffic is taken to keep to the right.
  constexpr double kOffsetDegrees = 2;
  const auto clockwise = [&, start = last_heading(a.from) + 180 - kOffsetDegrees](double place) {
    return std::fmod(place - start + 1080, 360);
  };
  const double end = clockwise(first_heading(a.to) + kOffsetDegrees);
  return (clockwise(last_heading(b.from) + 180 - kOffsetDegrees) < end) !=
         (clockwise(first_heading(b.to) + kOffsetDegrees) < end);
}

std::size_t signal_junctions(const Network& network) {
  const JunctionMap junctions(network);
  std::set<std::uint32_t> groups;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    if (junctions.control(s) == Control::signal) groups.insert(junctions.signal_group(s));
  }
  return groups.size();
}

bool has_junctions(const Network& network) {
  const std::vector<SegmentIndex> connected = largest_connected_part(network);
  return connected.size() > 1 && std::ranges::any_of(connected, [&](SegmentIndex s) {
           return network.segment(s).shape.size() > 1 && network.successors(s).size() > 1;
         });
}

}  // namespace roadsense
