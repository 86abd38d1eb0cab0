#include <roadsense/network.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <roadsense/error.hpp>

namespace roadsense {

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

Network::Network(std::vector<Segment> segments, std::vector<Link> links)
    : segments_(std::move(segments)),
      links_(std::move(links)),
      successors_(segments_.size()),
      predecessors_(segments_.size()) {
  if (segments_.empty()) throw InputError("the network has no segments");
  for (SegmentIndex s = 0; s < size(); ++s) {
    const std::string& id = segments_[s].id;
    if (segments_[s].shape.empty()) throw InputError("segment '" + id + "' has no position");
    if (!index_of_.emplace(id, s).second) throw InputError("segment '" + id + "' stands twice");
    midpoints_.push_back(point_along(s, 0.5));
  }

  const auto ends = [](const Link& link) { return std::pair(link.from, link.to); };
  std::stable_sort(links_.begin(), links_.end(),
                   [&](const Link& a, const Link& b) { return ends(a) < ends(b); });
  links_.erase(std::unique(links_.begin(), links_.end(),
                           [&](const Link& a, const Link& b) { return ends(a) == ends(b); }),
               links_.end());
  for (Link& link : links_) {
    if (std::max(link.from, link.to) >= size()) throw InputError("a link names no segment");
    if (link.length_m <= 0) {
      link.length_m = (segments_[link.from].length_m + segments_[link.to].length_m) / 2;
    }
    successors_[link.from].push_back(link.to);
    predecessors_[link.to].push_back(link.from);
  }
}

std::optional<SegmentIndex> Network::find(const std::string& id) const {
  const auto found = index_of_.find(id);
  if (found == index_of_.end()) return std::nullopt;
  return found->second;
}

Point Network::point_along(SegmentIndex s, double share) const {
  const std::vector<Point>& shape = segments_[s].shape;
  double left = 0;
  for (std::size_t i = 1; i < shape.size(); ++i) left += distance(shape[i - 1], shape[i]);
  left *= std::clamp(share, 0.0, 1.0);
  for (std::size_t i = 1; i < shape.size(); ++i) {
    const Point a = shape[i - 1];
    const Point b = shape[i];
    const double piece = distance(a, b);
    if (left < piece) return {a.x + (b.x - a.x) * left / piece, a.y + (b.y - a.y) * left / piece};
    left -= piece;
  }
  return shape.back();
}

double Network::heading(SegmentIndex s) const {
  const std::vector<Point>& shape = segments_[s].shape;
  Point way{shape.back().x - shape.front().x, shape.back().y - shape.front().y};
  if (shape.size() == 1) {
    for (const SegmentIndex next : successors(s)) {
      way.x += midpoint(next).x - shape[0].x;
      way.y += midpoint(next).y - shape[0].y;
    }
  }
  return std::fmod(std::atan2(way.x, way.y) * 180 / std::numbers::pi + 360, 360);
}

}  // namespace roadsense
