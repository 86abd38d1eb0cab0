#include "sim/io/network/generated/landscape.hpp"

#include <array>
#include <set>

#include "core/road/graph_search.hpp"
#include "sim/io/network/generated/city_plan.hpp"
#include "sim/io/network/generated/terrain.hpp"

namespace roadsense {
namespace {

constexpr double kRiverBlocks = 0.36;

/// The square of a plan that has this junction at its south-west corner.
using Cell = std::pair<int, int>;

Point middle_of(Cell cell) { return {cell.first + 0.5, cell.second + 0.5}; }

Point between(Point a, Point b, double share) {
  return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
}

/// Chaikin's corner cutting. The ends stay.
Basemap::Line smoothed(Basemap::Line line, int times) {
  for (; times > 0; --times) {
    Basemap::Line finer{line.front()};
    for (std::size_t i = 1; i < line.size(); ++i)
      finer.insert(finer.end(),
                   {between(line[i - 1], line[i], 0.25), between(line[i - 1], line[i], 0.75)});
    finer.push_back(line.back());
    line = std::move(finer);
  }
  return line;
}

class Landscaper {
 public:
  Landscaper(const CityPlan& plan, const Terrain& terrain, Random& random)
      : plan_(plan), terrain_(terrain), random_(random) {
    for (const PlannedStreet& street : plan.streets) {
      const Point from = plan.junctions[street.from];
      const Point to = plan.junctions[street.to];
      streets_.insert(halves(between(from, to, 0.5)));
      if (from.x == to.x || from.y == to.y) continue;
      // The boulevard and the roads to the ring run across squares.
      for (const double share : {0.2, 0.5, 0.8}) {
        const Point at = between(from, to, share);
        taken_.emplace(std::floor(at.x), std::floor(at.y));
      }
    }
  }

  Basemap lay_out() {
    const std::vector<Cell> course = river_course();
    taken_.insert(course.begin(), course.end());
    add_parks();
    add_river(course);
    add_quarters();
    return std::move(basemap_);
  }

 private:
  static Cell halves(Point p) { return {std::lround(2 * p.x), std::lround(2 * p.y)}; }
  bool has_street_between(Cell a, Cell b) const {
    return streets_.contains(halves(between(middle_of(a), middle_of(b), 0.5)));
  }

  Basemap::Line on_ground(Basemap::Line line) const {
    for (Point& point : line) point = terrain_.place(point);
    return line;
  }

  /// From west to east, near a winding line, and through the gaps between streets where it can.
  std::vector<Cell> river_course() {
    const int reach = static_cast<int>(7 * plan_.radius);
    const int side = 2 * reach + 1;
    const auto number = [&](Cell c) {
      return static_cast<GraphSearch::Node>((c.first + reach) * side + c.second + reach);
    };
    const auto cell_of = [&](GraphSearch::Node n) {
      return Cell{static_cast<int>(n) / side - reach, static_cast<int>(n) % side - reach};
    };
    const double phase = 2 * random_.uniform();
    const auto valley = [&](double x) {
      return plan_.radius * (0.2 * std::sin(phase + 2.6 * x / plan_.radius) - 0.25) - 0.3 * x;
    };
    GraphSearch search;
    GraphSearch::Node mouth = 0;
    search.offer(number({-reach, std::lround(valley(-reach))}), 0);
    search.dijkstra([&](GraphSearch::Node node, double cost) {
      const auto [x, y] = cell_of(mouth = node);
      if (x == reach) return search.stop();
      for (const Cell& next : {Cell{x + 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
        if (std::abs(next.second) > reach) continue;
        const double astray = middle_of(next).y - valley(middle_of(next).x);
        search.offer(number(next), cost + 1 + 0.5 * astray * astray +
                                       (has_street_between({x, y}, next) ? 1.5 : 0));
      }
    });
    std::vector<Cell> course;
    for (const GraphSearch::Node node : search.path_to(mouth)) course.push_back(cell_of(node));
    return course;
  }

  void add_river(const std::vector<Cell>& course) {
    // Through the middles of the squares' sides, so that it keeps clear of the junctions.
    Basemap::Line line;
    std::vector<Basemap::Line> bridges;
    for (std::size_t i = 1; i < course.size(); ++i) {
      const Point from = middle_of(course[i - 1]);
      const Point at = between(from, middle_of(course[i]), 0.5);
      // Outside the ring nothing is in its way, and it takes wider bends.
      if (distance(at, {}) < plan_.radius || i % 3 == 1) line.push_back(at);
      if (!has_street_between(course[i - 1], course[i])) continue;
      const Point half{1.5 * kRiverBlocks * (at.y - from.y), 1.5 * kRiverBlocks * (at.x - from.x)};
      bridges.push_back(
          on_ground({{at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}}));
    }
    basemap_.features.push_back(
        {Basemap::Kind::river, {on_ground(smoothed(line, 3))}, kRiverBlocks * Terrain::kBlockM});
    if (!bridges.empty())
      basemap_.features.push_back({Basemap::Kind::bridge, std::move(bridges), 22});
  }

  bool is_free(Cell cell) const {
    return !taken_.contains(cell) && distance(middle_of(cell), {}) < plan_.radius - 0.9;
  }

  /// Mostly where a street is missing, and two squares are one block.
  void add_parks() {
    constexpr double kVerge = 0.11;
    const auto reach = static_cast<int>(plan_.radius);
    for (int x = -reach; x < reach; ++x) {
      for (int y = -reach; y < reach; ++y) {
        const Cell first{x, y};
        Cell last = first;
        for (const Cell& next : {Cell{x + 1, y}, Cell{x, y + 1}}) {
          if (is_free(next) && !has_street_between(first, next)) last = next;
        }
        if (!is_free(first) || random_.uniform() > (last == first ? 0.04 : 0.45)) continue;
        taken_.insert({first, last});
        const Point low{x + kVerge, y + kVerge};
        const Point high{last.first + 1 - kVerge, last.second + 1 - kVerge};
        const std::array<Point, 5> corners{{low, {high.x, low.y}, high, {low.x, high.y}, low}};
        Basemap::Line ring;
        for (std::size_t i = 1; i < corners.size(); ++i) {
          for (const double share : {0.06, 0.5, 0.94})
            ring.push_back(between(corners[i - 1], corners[i], share));
        }
        ring.push_back(ring.front());
        basemap_.features.push_back({Basemap::Kind::park, {on_ground(std::move(ring))}});
      }
    }
  }

  void add_quarters() {
    if (plan_.radius < 5) return;
    const std::array<std::pair<const char*, Point>, 5> quarters{{{"Old Town", {-0.1, 0.2}},
                                                                 {"Northgate", {0.2, 0.7}},
                                                                 {"Eastfield", {0.7, 0.1}},
                                                                 {"Southbank", {-0.1, -0.7}},
                                                                 {"Westcroft", {-0.65, 0.35}}}};
    for (const auto& [name, at] : quarters) {
      const Cell cell{std::floor(at.x * plan_.radius), std::floor(at.y * plan_.radius)};
      basemap_.places.push_back({name, terrain_.place(middle_of(cell)), 1});
    }
  }

  const CityPlan& plan_;
  const Terrain& terrain_;
  Random& random_;
  /// Their middles, in half blocks.
  std::set<Cell> streets_;
  std::set<Cell> taken_;
  Basemap basemap_;
};

}  // namespace

Basemap generate_landscape(const GeneratedCity& options) {
  // The same draws as for the roads come first, and so give the same ground.
  Random random(options.seed, "city");
  const CityPlan plan = plan_city(options.segments, random);
  const Terrain terrain(plan.radius, random);
  return Landscaper(plan, terrain, random).lay_out();
}

}  // namespace roadsense
