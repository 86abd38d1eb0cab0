// What looks like a queue in GPS, and is none.
#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/random.hpp>

#include "core/road/matching/faulty_fixes.hpp"
#include "core/road/matching/map_matcher.hpp"
#include "core/road/matching/passages.hpp"

namespace roadsense::test {
namespace {

/// Three blocks of 400 m run east, and back west with no U-turn. Another street of 400 m runs east
/// only, 200 m to the north.
Network avenue() {
  std::vector<Segment> segments;
  const auto add = [&](const char* id, Point from, Point to) {
    segments.push_back({.id = id, .shape = {from, to}, .length_m = 400});
  };
  add("e1", {0, 0}, {400, 0});
  add("e2", {400, 0}, {800, 0});
  add("e3", {800, 0}, {1200, 0});
  add("w3", {1200, 0}, {800, 0});
  add("w2", {800, 0}, {400, 0});
  add("w1", {400, 0}, {0, 0});
  add("one-way", {0, 200}, {400, 200});
  return {std::move(segments), {{0, 1}, {1, 2}, {3, 4}, {4, 5}}};
}

struct Avenue {
  /// At 36 km/h from corner to corner.
  std::vector<Fix> drive(const std::vector<Point>& corners, double every_s, double noise_m = 3) {
    std::vector<Fix> fixes;
    double along_m = 0;
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const double length_m = distance(corners[i - 1], corners[i]);
      for (; along_m <= length_m; along_m += 10 * every_s) {
        const double share = along_m / length_m;
        fixes.push_back(
            {every_s * static_cast<double>(fixes.size()),
             {std::lerp(corners[i - 1].x, corners[i].x, share) + noise_m * random.normal(),
              std::lerp(corners[i - 1].y, corners[i].y, share) + noise_m * random.normal()}});
      }
      along_m -= length_m;
    }
    return fixes;
  }

  /// The segments driven, each with its speed unless that is within 15% of 36 km/h.
  std::string speeds(const std::vector<Fix>& fixes, bool is_bus = false) {
    const std::vector<Fix> sound = without_stand_ins(fixes);
    std::string text;
    for (const Track& track : MapMatcher(network, 50, bus_ways).match(sound, is_bus)) {
      const Track* const one = &track;
      for (const Passage& passage :
           passages_of(track, find_pauses({&one, 1}, {false})[0], network, INFINITY)) {
        text += (text.empty() ? "" : " ") + network.segment(passage.segment).id;
        if (!(std::abs(passage.speed_kmh / 36 - 1) < 0.15))
          text += '=' + std::to_string(std::lround(passage.speed_kmh));
      }
    }
    return text;
  }

  Network network = avenue();
  std::vector<std::vector<Point>> bus_ways;
  Random random{1, "false jams"};
};

}  // namespace

TEST_CASE_FIXTURE(Avenue, "after a U-turn, at a junction or in mid-block, both ways have a speed") {
  for (const double every_s : {1, 5, 15}) {
    for (const double turn_m : {600, 730, 800}) {
      CAPTURE(every_s);
      CAPTURE(turn_m);
      CHECK(speeds(drive({{20, 0}, {turn_m, 0}, {20, 0}}, every_s)) == "e1 e2 w2 w1");
    }
  }
}

TEST_CASE_FIXTURE(Avenue,
                  "a position that is repeated before a jump is no queue, and a halt is one") {
  for (const double every_s : {1, 5, 15}) {
    CAPTURE(every_s);
    const auto at = [&](double time_s) { return static_cast<std::size_t>(time_s / every_s); };
    std::vector<Fix> fixes = drive({{20, 0}, {1180, 0}}, every_s);
    std::vector<Fix> halting = fixes;
    for (std::size_t i = at(45); i < at(90); ++i) fixes[i].point = fixes[at(45)].point;
    CHECK(speeds(fixes) == "e1 e2 e3");

    halting.insert(halting.begin() + at(60), at(45), halting[at(60)]);
    for (std::size_t i = 0; i < halting.size(); ++i) halting[i].time_s = every_s * i;
    CHECK(speeds(halting) == "e1 e2=17 e3");
  }
}

TEST_CASE_FIXTURE(Avenue, "a speed of 0 on the move is no reading, and at a halt it is one") {
  for (const double every_s : {1, 15, 30}) {
    CAPTURE(every_s);
    std::vector<Fix> fixes = drive({{20, 0}, {1180, 0}}, every_s);
    for (Fix& fix : fixes) fix.speed_kmh = 0;
    CHECK(speeds(fixes) == "e1 e2 e3");
    if (every_s == 30) continue;
    for (std::size_t i = 0; i < fixes.size(); ++i)
      fixes[i].speed_kmh = i % 3 == 2 && i + 4 < fixes.size() && i != 2 ? 0 : 36;
    CHECK(speeds(fixes) == "e1 e2 e3");
  }
  const std::vector<Fix> at_a_light{{0, {0, 0}, 40}, {30, {200, 0}, 0}, {60, {400, 0}, 40}};
  CHECK(without_stand_ins(at_a_light)[1].speed_kmh == 0);
}

TEST_CASE_FIXTURE(Avenue, "a bus on a way of its own says nothing of the street beside it") {
  const std::vector<Point> busway{{400, 0}, {410, 25}, {790, 25}, {800, 0}};
  bus_ways = {busway};
  for (const double every_s : {1, 5, 15}) {
    CAPTURE(every_s);
    std::vector<Point> corners{{20, 0}};
    corners.insert(corners.end(), busway.begin(), busway.end());
    corners.push_back({1180, 0});
    CHECK(speeds(drive(corners, every_s), true) == "e1 e3");
    CHECK(speeds(drive({{20, 0}, {1180, 0}}, every_s), true) == "e1 e2 e3");
    CHECK(speeds(drive({{20, 0}, {1180, 0}}, every_s, 8)) == "e1 e2 e3");
  }
}

TEST_CASE_FIXTURE(Avenue, "a drive against a one-way street says nothing of it") {
  for (const double every_s : {1, 5, 15}) {
    CAPTURE(every_s);
    CHECK(speeds(drive({{20, 0}, {400, 0}, {400, 200}, {0, 200}, {0, 400}}, every_s)) == "e1");
  }
}

}  // namespace roadsense::test
