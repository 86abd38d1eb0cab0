#include "core/comms/message.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/core/fusion/trial.hpp"

using namespace roadsense;

namespace {

Codec codec_for(const std::vector<SegmentIndex>& support, double length_scale_m = 400) {
  test::Town town(1, {.segments = 10, .length_scale_m = length_scale_m});
  town.prior.support.segments = support;
  return {town.prior, Precision::double_precision};
}

std::vector<Message> one_of_each_kind() {
  return {
      {1, 60, Summary{60, {4, 1, 3}, {0.5, -2}}},
      {2, 60, Increment{30, {2}, {0.6, 0.8}, {1, 1}}},
      {3, 60, RawResiduals{7, {{50, 9, -3.5, 4}}}},
      {4, 60, Trail{{50, 2, true}, {60, 3, false}}},
      {5, 60, Walk{1, 9, 3, 3, 0}},
      {6, 60, Note{42, {1, 2}, {0.25, INFINITY}}, 17},
      {8, 60,
       Entries{{{2, 5, 7}, {300, 0, 1}}, {{30, 9, 41.5, 9}, {47.25, 1, NAN, 9}, {60, 2, 3, 4}}}},
      {9, 60, TableStatus{0xFFFF'FFFF'FFFF'FFFF, 300}},
      {kFirstStation, 60, EntryRequest{4, {{1, 0, 200}, {1, 205, 206}}}},
      {11, 60,
       SegmentSummaries{{{2, 0, false, 0, -40}, {2, 1, true}},
                        {{1, 300, true, 7, 900, -3, 5}},
                        {{0, 127}, {1, 0}, {400, 3}}}},
      {12, 60, SummaryRequest{kFirstStation, {{3, {255, 0, 7}}, {0, {}}}}},
      {10, 60, Closures{{30, 4, true}}},
      {7, 60, FusionNote{{1, {}, {-INFINITY}}}}};
}

}  // namespace

TEST_CASE("every kind of message reads back as it was written") {
  const Codec codec = codec_for({2, 5});
  for (const Message& message : one_of_each_kind()) {
    const std::vector<std::byte> bytes = codec.encode(message);
    const Message read = codec.decode(bytes).value();
    CHECK_EQ(read.origin, message.origin);
    CHECK_EQ(read.sequence, message.sequence);
    CHECK_EQ(read.content.index(), message.content.index());
    CHECK(codec.encode(read) == bytes);
  }
}

TEST_CASE("entries arrive with every number as it was") {
  const Codec codec = codec_for({2, 5});
  const std::vector<Reading> sent{{30, 9, 41.5, 9}, {47.25, 1, 0.1, 9}, {61, 2, 3, 4}};
  const Message read = codec.decode(codec.encode({1, 60, Entries{{{2, 5, 8}}, sent}})).value();
  const std::vector<Reading>& heard = std::get<Entries>(read.content).readings;
  CHECK(std::ranges::equal(sent, heard, [](const Reading& a, const Reading& b) {
    return a.time_s == b.time_s && a.segment == b.segment && a.speed_kmh == b.speed_kmh &&
           a.noise_variance == b.noise_variance;
  }));
}

TEST_CASE("a message that is cut short, lengthened or damaged in any bit is refused") {
  const Codec codec = codec_for({2, 5});
  for (const Message& message : one_of_each_kind()) {
    std::vector<std::byte> bytes = codec.encode(message);
    for (std::size_t place = 0; place < bytes.size(); ++place) {
      CHECK_FALSE(codec.decode(std::span(bytes).first(place)));
      for (int bit = 0; bit < 8; ++bit) {
        bytes[place] ^= std::byte{1} << bit;
        CHECK_FALSE(codec.decode(bytes));
        bytes[place] ^= std::byte{1} << bit;
      }
    }
    bytes.emplace_back();
    CHECK_FALSE(codec.decode(bytes));
  }
}

TEST_CASE("a message for another support set or kernel is refused") {
  for (const Message& message : one_of_each_kind()) {
    CHECK_FALSE(codec_for({2, 6}).decode(codec_for({2, 5}).encode(message)));
    CHECK_FALSE(codec_for({2, 5}, 401).decode(codec_for({2, 5}).encode(message)));
  }
}

TEST_CASE("an intact message with impossible content is refused") {
  const Codec codec = codec_for({2, 5});
  for (const Message& message :
       std::vector<Message>{{1, 60, Summary{60, {4}, {0.5}}},
                            {1, 60, Summary{60, {4, 1, NAN}, {0, 0}}},
                            {1, 60, RawResiduals{0, {{50, 1, 0, 0}}}},
                            {1, 60, Walk{10}},
                            {1, 60, SegmentSummaries{{{10}}}},
                            {1, 60, SegmentSummaries{{{.segment = 1, .noise = 5000}}}},
                            {1, 60, Entries{{{2, 5, 7}}, {{30, 9, 41.5, 9}}}},
                            {1, 60, Entries{{{2, 5, 6}}, {{30, 10, 41.5, 9}}}},
                            {1, 60, EntryRequest{4, {{1, 5, 9}, {1, 0, 2}}}},
                            {4'000'000'000, 60, Walk{1}}}) {
    CHECK_FALSE(codec.decode(codec.encode(message)));
  }
}

TEST_CASE("a summary's size does not depend on how much its agent has seen") {
  test::Town town(1);
  test::Trial trial(town, {"d2fas-plus", 1});
  trial.step({{{0, 3, 1, 4}}}, 0);
  const std::size_t first = trial.bytes;
  for (int step = 1; step < 200; ++step) trial.step(town.draw(1, step), step);
  CHECK_EQ(trial.bytes, 200 * first);
}
