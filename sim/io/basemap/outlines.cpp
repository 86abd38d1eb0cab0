#include "sim/io/basemap/outlines.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace roadsense {
namespace {

using Line = Basemap::Line;

std::pair<double, double> key_of(Point p) { return {p.x, p.y}; }

/// Of a ring; positive if it runs anticlockwise.
double signed_area(const Line& ring) {
  double twice = 0;
  for (std::size_t i = 1; i < ring.size(); ++i)
    twice += ring[i - 1].x * ring[i].y - ring[i].x * ring[i - 1].y;
  return twice / 2;
}

/// The way round a frame, clockwise from its north-west corner. Each side counts 1.
struct Rim {
  const Bounds& frame;

  double nearest_to(Point p) const {
    const double x = std::clamp((p.x - frame.low.x) / (frame.high.x - frame.low.x), 0.0, 1.0);
    const double y = std::clamp((p.y - frame.low.y) / (frame.high.y - frame.low.y), 0.0, 1.0);
    const std::array gaps{frame.high.y - p.y, frame.high.x - p.x, p.y - frame.low.y,
                          p.x - frame.low.x};
    return std::array{x, 2 - y, 3 - x, 3 + y}[std::ranges::min_element(gaps) - gaps.begin()];
  }

  Point at(double way) const {
    way = std::fmod(way, 4);
    const auto share = [&](double rises_from) {
      return std::clamp(way - rises_from, 0.0, 1.0) - std::clamp(way - rises_from - 2, 0.0, 1.0);
    };
    return {std::lerp(frame.low.x, frame.high.x, share(0)),
            std::lerp(frame.high.y, frame.low.y, share(1))};
  }
};

/// The stretches of `coast` inside the frame.
std::vector<Line> stretches_in(Line coast, const Bounds& frame) {
  const auto outside = [&](Point p) { return !frame.holds(p); };
  if (is_ring(coast)) {
    coast.pop_back();
    std::rotate(coast.begin(), std::ranges::find_if(coast, outside), coast.end());
    coast.push_back(coast.front());
  }
  const auto crossing = [&](Point in, Point out) {
    double share = 1;
    for (const auto axis : {&Point::x, &Point::y}) {
      const double edge = std::clamp(out.*axis, frame.low.*axis, frame.high.*axis);
      if (edge != out.*axis) share = std::min(share, (edge - in.*axis) / (out.*axis - in.*axis));
    }
    return Point{std::lerp(in.x, out.x, share), std::lerp(in.y, out.y, share)};
  };
  std::vector<Line> stretches;
  for (std::size_t i = 0; i < coast.size(); ++i) {
    if (outside(coast[i])) continue;
    if (i == 0 || outside(coast[i - 1])) stretches.emplace_back();
    Line& stretch = stretches.back();
    if (i > 0 && outside(coast[i - 1])) stretch.push_back(crossing(coast[i], coast[i - 1]));
    stretch.push_back(coast[i]);
    if (i + 1 < coast.size() && outside(coast[i + 1]))
      stretch.push_back(crossing(coast[i], coast[i + 1]));
  }
  std::erase_if(stretches, [](const Line& stretch) { return stretch.size() < 2; });
  return stretches;
}

}  // namespace

void Bounds::include(Point p) {
  low = {std::min(low.x, p.x), std::min(low.y, p.y)};
  high = {std::max(high.x, p.x), std::max(high.y, p.y)};
}

bool is_ring(const Line& line) {
  return line.size() > 2 && key_of(line.front()) == key_of(line.back());
}

std::vector<Line> joined_lines(std::vector<Line> lines, bool directed) {
  std::erase_if(lines, [](const Line& line) { return line.size() < 2; });
  std::multimap<std::pair<double, double>, std::size_t> by_end;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    by_end.emplace(key_of(lines[i].front()), i);
    by_end.emplace(key_of(lines[i].back()), i);
  }
  const auto extend = [&](Line& chain, bool backwards) {
    while (!is_ring(chain)) {
      const auto end = key_of(chain.back());
      const auto [first, last] = by_end.equal_range(end);
      const auto next = std::find_if(first, last, [&](const auto& entry) {
        const Line& line = lines[entry.second];
        return !line.empty() &&
               (!directed || key_of(backwards ? line.back() : line.front()) == end);
      });
      if (next == last) return;
      Line line = std::exchange(lines[next->second], {});
      if (key_of(line.front()) != end) std::ranges::reverse(line);
      chain.insert(chain.end(), line.begin() + 1, line.end());
    }
  };
  std::vector<Line> chains;
  for (Line& line : lines) {
    if (line.empty()) continue;
    Line& chain = chains.emplace_back(std::exchange(line, {}));
    for (const bool backwards : {false, true}) {
      extend(chain, backwards);
      std::ranges::reverse(chain);
    }
  }
  return chains;
}

std::vector<Line> closed_rings(std::vector<Line> lines) {
  std::vector<Line> rings;
  std::vector<Line> loose;
  for (Line& line : lines) (is_ring(line) ? rings : loose).push_back(std::move(line));
  while (!loose.empty()) {
    Line ring = std::move(loose.back());
    loose.pop_back();
    while (!loose.empty()) {
      const auto gap = [&](const Line& line) {
        return std::min(distance(ring.back(), line.front()), distance(ring.back(), line.back()));
      };
      const auto next = std::ranges::min_element(loose, {}, gap);
      if (gap(*next) >= distance(ring.back(), ring.front())) break;
      if (gap(*next) < distance(ring.back(), next->front())) std::ranges::reverse(*next);
      ring.insert(ring.end(), next->begin(), next->end());
      loose.erase(next);
    }
    if (ring.size() < 3) continue;
    ring.push_back(ring.front());
    rings.push_back(std::move(ring));
  }
  return rings;
}

std::vector<Line> sea_rings(std::span<const Line> coasts, const Bounds& frame) {
  const Rim rim{frame};
  std::vector<Line> rings;
  // By where they come in.
  std::multimap<double, Line> shores;
  double islands_m2 = 0;
  for (const Line& coast : coasts) {
    for (Line& stretch : stretches_in(coast, frame)) {
      if (is_ring(stretch)) {
        islands_m2 += signed_area(stretch);
        rings.push_back(std::move(stretch));
      } else {
        const double way_in = rim.nearest_to(stretch.front());
        shores.emplace(way_in, std::move(stretch));
      }
    }
  }
  if (shores.empty() && islands_m2 > 0)
    rings.push_back({rim.at(0), rim.at(1), rim.at(2), rim.at(3), rim.at(0)});
  while (!shores.empty()) {
    Line& ring = rings.emplace_back();
    const auto first = shores.begin();
    auto shore = first;
    do {
      ring.push_back(rim.at(shore->first));
      ring.insert(ring.end(), shore->second.begin(), shore->second.end());
      const double way_out = rim.nearest_to(ring.back());
      ring.push_back(rim.at(way_out));
      if (shore != first) shores.erase(shore);
      shore = shores.lower_bound(way_out);
      const double way_in = shore == shores.end() ? 4 + first->first : shore->first;
      for (int corner = static_cast<int>(way_out) + 1; corner < way_in; ++corner)
        ring.push_back(rim.at(corner));
    } while (shore != shores.end() && shore != first);
    shores.erase(first);
    ring.push_back(ring.front());
  }
  return rings;
}

bool is_inside(std::span<const Line> rings, Point point) {
  bool inside = false;
  for (const Line& ring : rings) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      const Point a = ring[i - 1];
      const Point b = ring[i];
      if ((a.y > point.y) == (b.y > point.y)) continue;
      if (point.x < std::lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y))) inside = !inside;
    }
  }
  return inside;
}

}  // namespace roadsense
