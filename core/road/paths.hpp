#pragma once

#include <memory>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

namespace roadsense {

/// Shortest paths that may follow a link in either direction. Any number of threads may call it.
class Paths {
 public:
  /// `weights` are in the order of `network.links()`.
  Paths(const Network& network, std::span<const double> weights);
  ~Paths();

  /// To every segment; infinity where no path leads.
  std::vector<double> from(SegmentIndex source) const;

 private:
  struct Graph;
  std::unique_ptr<const Graph> graph_;
};

/// From middle to middle of linked segments: the median, and never 0. Without links, the spacing
/// that the segments would have if they were spread evenly.
double typical_spacing_m(const Network& network);

/// The diagonal of the box around the segments' midpoints.
double extent_m(const Network& network);

}  // namespace roadsense
