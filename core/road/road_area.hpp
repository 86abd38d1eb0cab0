#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "core/road/graph_search.hpp"

namespace roadsense {

/// The roads that can be reached from one origin, as a small graph of their own, so that routing
/// on them costs nothing that grows with the network. A place is an index into `segments()`.
class RoadArea {
 public:
  using Place = std::uint32_t;

  /// Takes in segments, the soonest reached first, up to the one for which `is_last` holds.
  /// `time_on` is infinite for those to keep out.
  RoadArea(const Network& network, SegmentIndex origin,
           const std::function<double(SegmentIndex)>& time_on,
           const std::function<bool(SegmentIndex)>& is_last);

  /// The origin is the first.
  std::span<const SegmentIndex> segments() const { return segments_; }
  std::optional<Place> place_of(SegmentIndex s) const { return places_.find(s); }
  /// From the origin on, at the times that the area was made with.
  std::vector<Place> route_to(Place destination) const;
  /// The quickest ways from the origin at other times, with places for nodes. A cost includes the
  /// first and the last segment.
  GraphSearch routes(std::span<const double> times_s) const;

 private:
  std::vector<SegmentIndex> segments_;
  SegmentNumbers places_;
  GraphSearch first_search_;
  /// The successors of place p are `successors_[starts_[p]]` up to `successors_[starts_[p + 1]]`.
  std::vector<std::size_t> starts_{0};
  std::vector<Place> successors_;
};

}  // namespace roadsense
