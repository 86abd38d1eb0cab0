#include "sim/radio/radio.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/sim/engine/runs.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

/// Four stations on a line, 100 m apart.
struct Line {
  explicit Line(const RadioOptions& options)
      : radio(options, Codec(10, 0, 0, Precision::double_precision), 1) {}

  void begin(double time_s) {
    radio.begin_step(time_s, {Point{0, 0}, Point{100, 0}, Point{200, 0}, Point{300, 0}});
  }
  bool send() { return radio.send(radio.pack({0, 0, Walk{1, 2}})); }
  std::vector<std::size_t> heard() {
    radio.deliver();
    return {radio.collect(0).size(), radio.collect(1).size(), radio.collect(2).size(),
            radio.collect(3).size()};
  }

  Radio radio;
};

using Counts = std::vector<std::size_t>;
// A header of 23, a count, two segments and a checksum.
constexpr std::size_t kWalkBytes = 23 + 1 + 2 + 4;

double largest_gap(const Run& a, const Run& b) {
  double largest = 0;
  for (std::size_t step = 0; step < a.steps.size(); ++step) {
    const Field& one = a.steps[step].field;
    const Field& other = b.steps.at(step).field;
    for (std::size_t s = 0; s < one.mean.size(); ++s) {
      const double gap = std::abs(one.mean[s] - other.mean[s]) + std::abs(one.sd[s] - other.sd[s]);
      if (!(gap <= largest)) largest = gap;
    }
  }
  return largest;
}

}  // namespace

TEST_CASE("a message goes as far as its range and hops take it, and each relay is paid for") {
  Line direct({.range_m = 150});
  direct.begin(0);
  direct.send();
  CHECK(direct.heard() == Counts{0, 1, 0, 0});
  CHECK_EQ(direct.radio.tally().bytes_sent, kWalkBytes);

  Line relayed({.range_m = 150, .hops = 2});
  relayed.begin(0);
  relayed.send();
  CHECK(relayed.heard() == Counts{0, 1, 1, 0});
  CHECK_EQ(relayed.radio.tally().bytes_sent, 2 * kWalkBytes);
}

TEST_CASE("each hop takes the delay") {
  Line line({.range_m = 150, .delay_s = 60, .hops = 3});
  line.begin(0);
  line.send();
  CHECK(line.heard() == Counts{0, 0, 0, 0});
  line.begin(60);
  CHECK(line.heard() == Counts{0, 1, 0, 0});
  line.begin(120);
  CHECK(line.heard() == Counts{0, 0, 1, 0});
}

TEST_CASE("loss strikes each receiver at its rate") {
  Line line({.loss = 0.3});
  line.begin(0);
  for (int i = 0; i < 2000; ++i) line.send();
  const Counts heard = line.heard();
  for (const int to : {1, 2, 3}) CHECK_LT(std::abs(heard[to] / 2000.0 - 0.7), 0.04);
  CHECK_NE(heard[1], heard[2]);
}

TEST_CASE("a budget below a message's size is saved up") {
  Line line({.budget = kWalkBytes / 3});
  int sent = 0;
  for (int step = 0; step < 30; ++step) {
    line.begin(step);
    sent += line.send() ? 1 : 0;
  }
  CHECK_EQ(sent, 10);
  CHECK_EQ(line.radio.tally().messages_withheld, 20);
}

TEST_CASE("small messages do not starve a large one") {
  Line line({.budget = kWalkBytes});
  constexpr int kSteps = 100;
  int small = 0;
  int large = 0;
  std::size_t large_bytes = 0;
  for (int step = 0; step < kSteps; ++step) {
    line.begin(step);
    small += line.send() ? 1 : 0;
    Radio::Packet packet = line.radio.pack({0, 0, Walk(120, 1)});
    large_bytes = packet.size;
    large += line.radio.send(std::move(packet)) ? 1 : 0;
  }
  CHECK_GE(large * large_bytes, 0.4 * kSteps * kWalkBytes);
  CHECK_GE(small, 0.4 * kSteps);
  CHECK_LE(line.radio.tally().bytes_sent, kSteps * kWalkBytes);
}

TEST_CASE("over a perfect radio a fleet drives and believes as the central methods do") {
  CHECK_LT(largest_gap(run_town({{"fusion", "d2fas"}}), run_town({{"fusion", "pitc"}})), 1e-9);
  CHECK_LT(largest_gap(run_town({{"fusion", "d2fas-plus"}}), run_town({{"fusion", "pic"}})), 1e-9);
  CHECK_EQ(run_town({{"fusion", "d2fas"}})["disagreement"], 0);
}

TEST_CASE("nothing passes between agents but by radio") {
  const Run deaf = run_town({{"radio.loss", "1"}});
  CHECK_LT(largest_gap(run_town({{"radio.loss", "1"}, {"fusion", "raw"}}),
                       run_town({{"radio.loss", "1"}, {"fusion", "local"}})),
           1e-9);
  CHECK_EQ(deaf["bytes_received"], 0);
  CHECK(deaf.track(0) == run_town({{"fleet.agents", "1"}}).track(0));
  CHECK(deaf.track(3) != run_town().track(3));
}

TEST_CASE("damaged messages are dropped and counted, and change no belief") {
  const Run damaged = run_town({{"radio.corruption", "1"}});
  CHECK_GT(damaged["messages_dropped"], 0);
  CHECK_EQ(damaged["messages_dropped"], damaged["messages_sent"]);
  CHECK_EQ(largest_gap(damaged, run_town({{"radio.loss", "1"}})), 0);
}

TEST_CASE("summaries go out only so often, and a budget is kept") {
  const double always = run_town({{"fusion", "d2fas-plus"}})["messages_sent"];
  CHECK_EQ(run_town({{"fusion", "d2fas-plus"}, {"radio.every", "5min"}})["messages_sent"],
           always - 4 * (30 - 6));

  const Run thrifty = run_town({{"fusion", "d2fas-plus"}, {"radio.budget", "400B"}});
  CHECK_LE(thrifty["bytes_sent"], 400 * 4 * 30);
  // A summary is larger than the budget, and must get through all the same.
  CHECK_GT(largest_gap(thrifty, run_town({{"radio.budget", "400B"}, {"fusion", "local"}})), 0.1);
}
