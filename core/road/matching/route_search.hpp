#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/road/graph_search.hpp"
#include "core/road/road_index.hpp"

namespace roadsense {

/// Dijkstra's search for the legal routes that drivers take. Its work follows what it reaches, and
/// not the size of the network. A turn counts as some metres more, and a slow road as a little
/// longer.
class RouteSearch {
 public:
  RouteSearch(const Network& network, const RoadIndex& index);

  /// Searches from the end of `source` until it has all `targets`, or none is left within reach.
  void run(SegmentIndex source, std::span<const SegmentIndex> targets, double reach_m);
  /// To the start of a target of the last run; infinite if it was out of reach.
  double distance_m(SegmentIndex target) const;
  /// The segments after the source, up to and with a target that was reached.
  std::vector<SegmentIndex> route_to(SegmentIndex target) const { return search_.path_to(target); }

 private:
  const RoadIndex& index_;
  /// What a link adds, in metres.
  WeightedLinks links_;
  /// For each segment, the effort of driving it, and the length of the way of least effort to it.
  std::vector<double> efforts_;
  std::vector<double> distances_m_;
  std::vector<Point> starts_;
  GraphSearch search_;
};

/// From the end of one shape to the start of the next, which a junction may part.
double gap_m(const Network& network, SegmentIndex from, SegmentIndex to);

}  // namespace roadsense
