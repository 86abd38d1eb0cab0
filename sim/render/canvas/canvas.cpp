#include "sim/render/canvas/canvas.hpp"

#include <algorithm>
#include <array>

namespace roadsense {
namespace {

/// Of an area's outline, from its upper end.
struct OutlineEdge {
  Pixel top;
  Pixel bottom;
  /// The other side of the trapezoid that is open to its right, and where that began.
  const OutlineEdge* right = nullptr;
  double since_y = 0;

  Pixel at(double y) const {
    return {top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y), y};
  }
};

}  // namespace

// A sweep from the top. Unlike ear clipping, it minds neither holes nor rings that touch or cross.
void Surface::fill_rings(std::span<const Polyline> rings, Colour colour) {
  std::vector<OutlineEdge> edges;
  std::vector<double> levels;
  for (const Polyline& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Pixel a = ring[i];
      const Pixel b = ring[(i + 1) % ring.size()];
      if (a.y != b.y) edges.push_back(a.y < b.y ? OutlineEdge{a, b} : OutlineEdge{b, a});
      levels.push_back(a.y);
    }
  }
  std::ranges::sort(edges, {}, [](const OutlineEdge& edge) { return edge.top.y; });
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());

  std::vector<OutlineEdge*> cut;
  auto next = edges.begin();
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const double y = levels[level];
    const auto pair_with = [&](OutlineEdge& left, const OutlineEdge* right) {
      if (left.right == right) return;
      if (left.right != nullptr) {
        convex_polygon(std::array{left.at(left.since_y), left.right->at(left.since_y),
                                  left.right->at(y), left.at(y)},
                       colour);
      }
      left.right = right;
      left.since_y = y;
    };
    for (OutlineEdge* edge : cut) {
      if (edge->bottom.y <= y) pair_with(*edge, nullptr);
    }
    std::erase_if(cut, [&](const OutlineEdge* edge) { return edge->bottom.y <= y; });
    for (; next != edges.end() && next->top.y <= y; ++next) cut.push_back(&*next);
    std::ranges::sort(
        cut, {}, [&](const OutlineEdge* edge) { return edge->at((y + levels[level + 1]) / 2).x; });
    for (std::size_t i = 0; i < cut.size(); ++i)
      pair_with(*cut[i], i % 2 == 0 ? cut[i + 1] : nullptr);
  }
}

}  // namespace roadsense
