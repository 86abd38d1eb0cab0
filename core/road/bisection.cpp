#include "core/road/bisection.hpp"

#include <algorithm>

namespace roadsense {

Coordinates midpoints_of(const Network& network) {
  return {2, [&network](SegmentIndex s, std::size_t axis) {
            return axis == 0 ? network.midpoint(s).x : network.midpoint(s).y;
          }};
}

std::pair<Point, Point> box_around(const Network& network, std::span<const SegmentIndex> segments) {
  Point low = network.midpoint(segments.front());
  Point high = low;
  for (const SegmentIndex s : segments) {
    const Point p = network.midpoint(s);
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return {low, high};
}

std::size_t sort_along_widest(std::span<std::uint32_t> items, const Coordinates& coordinates) {
  using Placed = std::pair<double, std::uint32_t>;
  std::vector<Placed> along(items.size());
  std::vector<Placed> along_widest(items.size());
  std::size_t widest = 0;
  double most = 0;
  for (std::size_t axis = 0; axis < coordinates.axes; ++axis) {
    for (std::size_t i = 0; i < items.size(); ++i)
      along[i] = {coordinates.of(items[i], axis), items[i]};
    const auto [low, high] = std::ranges::minmax(along, {}, &Placed::first);
    if (high.first - low.first < most) continue;
    most = high.first - low.first;
    widest = axis;
    along.swap(along_widest);
  }
  std::ranges::stable_sort(along_widest, {}, &Placed::first);
  std::ranges::transform(along_widest, items.begin(), &Placed::second);
  return widest;
}

std::vector<std::span<std::uint32_t>> bisect(std::span<std::uint32_t> items, std::size_t parts,
                                             const Coordinates& coordinates,
                                             const std::function<Share(Share)>& first_half) {
  if (parts <= 1) return {items};
  sort_along_widest(items, coordinates);
  const Share first = first_half({items.size(), parts});
  auto runs = bisect(items.first(first.items), first.parts, coordinates, first_half);
  const auto rest =
      bisect(items.subspan(first.items), parts - first.parts, coordinates, first_half);
  runs.insert(runs.end(), rest.begin(), rest.end());
  return runs;
}

}  // namespace roadsense
