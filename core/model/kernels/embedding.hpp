#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <vector>

namespace roadsense {

/// From middle to middle of linked segments: the median, and never 0. Without links, the spacing
/// that the segments would have if they were spread evenly.
double typical_spacing_m(const Network& network);

/// A point for every segment.
struct Embedding {
  std::size_t dimensions = 0;
  /// Segment after segment.
  std::vector<double> coordinates;

  std::size_t size() const { return coordinates.size() / dimensions; }
  std::span<const double> of(SegmentIndex s) const {
    return {&coordinates[s * dimensions], dimensions};
  }
  double squared_distance(SegmentIndex a, SegmentIndex b) const;
};

Embedding embed_midpoints(const Network& network);

/// Points, in metres, whose distances follow those by road. Large networks are scaled from a few
/// landmarks unless `exact`.
Embedding embed_road_distances(const Network& network, bool exact = false);

/// As embed_road_distances, with a link the longer the more its two segments differ in length,
/// lanes, speed limit and heading.
Embedding embed_relations(const Network& network, bool exact = false);

}  // namespace roadsense
