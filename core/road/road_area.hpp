#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "core/road/segment_numbers.hpp"

namespace roadsense {

/// The roads that can be reached from one origin, as a small graph of their own, so that routing
/// on them costs nothing that grows with the network. A place is an index into `segments()`.
class RoadArea {
 public:
  using Place = std::uint32_t;

  /// The quickest ways from the origin. A route's time includes its first and last segment.
  struct Routes {
    /// By place; infinity where no route leads.
    std::vector<double> times_s;
    std::vector<Place> previous;

    /// From the origin on.
    std::vector<Place> to(Place destination) const;
  };

  /// Takes in segments, the soonest reached first, up to the one for which `is_last` holds.
  /// `time_on` is infinite for those to keep out.
  RoadArea(const Network& network, SegmentIndex origin,
           const std::function<double(SegmentIndex)>& time_on,
           const std::function<bool(SegmentIndex)>& is_last);

  /// The origin is the first.
  std::span<const SegmentIndex> segments() const { return segments_; }
  std::optional<Place> place_of(SegmentIndex s) const { return places_.find(s); }
  /// At the times that the area was made with.
  const Routes& routes() const { return routes_; }
  /// At other times, given by place.
  Routes routes(std::span<const double> times_s) const;

 private:
  std::vector<SegmentIndex> segments_;
  SegmentNumbers places_;
  Routes routes_;
  /// The successors of place p are `successors_[starts_[p]]` up to `successors_[starts_[p + 1]]`.
  std::vector<std::size_t> starts_{0};
  std::vector<Place> successors_;
};

}  // namespace roadsense
