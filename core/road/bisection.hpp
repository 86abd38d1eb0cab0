#pragma once

#include <cstdint>
#include <functional>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

// Recursive coordinate bisection, which cuts numbered items into compact parts.
namespace roadsense {

struct Coordinates {
  std::size_t axes = 0;
  std::function<double(std::uint32_t item, std::size_t axis)> of;
};

/// Of segments' midpoints. The network must outlive them.
Coordinates midpoints_of(const Network& network);

/// The corners of the box around the midpoints of at least one segment.
std::pair<Point, Point> box_around(const Network& network, std::span<const SegmentIndex> segments);

/// Sorts along the axis on which the items spread most, and returns it. Ties keep their order.
std::size_t sort_along_widest(std::span<std::uint32_t> items, const Coordinates& coordinates);

/// How many items are to make how many parts.
struct Share {
  std::size_t items = 0;
  std::size_t parts = 0;
};

/// Sorts the items and cuts them in two, again and again, and returns each part's run of them.
/// `first_half` says where to cut a share of several parts.
std::vector<std::span<std::uint32_t>> bisect(std::span<std::uint32_t> items, std::size_t parts,
                                             const Coordinates& coordinates,
                                             const std::function<Share(Share)>& first_half);

}  // namespace roadsense
