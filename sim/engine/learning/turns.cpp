#include "sim/engine/learning/turns.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/road/driving_time.hpp"

namespace roadsense {
namespace {

// How many segments beyond a turn its features tell of. Beliefs cost more than visits.
constexpr std::size_t kNear = 6;
constexpr std::size_t kFar = 32;
// The values that read as one half.
constexpr double kMiddlingVariance = 25;
constexpr double kMiddlingAgeS = 600;

/// Takes 0 to infinity into 0 to 1.
double squashed(double value, double middling) {
  return 1 - middling / (std::max(value, 0.0) + middling);
}

/// Where there are more successors than actions, those that were visited longest ago.
Walk offered_turns(const AgentView& agent) {
  const auto successors = agent.successors(agent.segment());
  Walk turns(successors.begin(), successors.end());
  if (turns.size() <= kTurnActions) return turns;
  std::stable_sort(turns.begin(), turns.end(), [&](SegmentIndex a, SegmentIndex b) {
    return agent.last_visit(a).time_s < agent.last_visit(b).time_s;
  });
  turns.resize(kTurnActions);
  return turns;
}

/// Those that are `found`, and the nearest that can be driven to from them.
Walk segments_ahead(const AgentView& agent, Walk found, std::size_t count) {
  found.reserve(count);
  for (std::size_t i = 0; i < found.size() && found.size() < count; ++i) {
    add_new(agent.successors(found[i]), count, found);
  }
  return found;
}

template <typename Measure>
double mean_of_first(const Walk& segments, std::size_t most, const Measure& measure) {
  const std::size_t count = std::min(most, segments.size());
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += measure(segments[i]);
  return sum / static_cast<double>(count);
}

double age_of(const AgentView& agent, SegmentIndex s) {
  return squashed(agent.time_s() - agent.last_visit(s).time_s, kMiddlingAgeS);
}

struct SegmentFeatures {
  SegmentFeatures(const AgentView& agent, SegmentIndex s)
      : variance(squashed(agent.variance(s), kMiddlingVariance)),
        age(age_of(agent, s)),
        speed(squashed(agent.mean(s), std::max(agent.congested_below(s), 1.0))),
        travel_time(squashed(agent.travel_time_s(s), agent.step_s())),
        weight(squashed(agent.weight(s) * agent.reading_chance(s), 1)) {
    const double prior = agent.prior_variance(s);
    if (prior > 0) share_left = std::clamp(agent.variance(s) / prior, 0.0, 1.0);
  }

  double variance;
  double share_left = 0;
  double age;
  double speed;
  double travel_time;
  double weight;
};

void describe_turns(const AgentView& agent, std::span<float> table) {
  const auto variance = [&](SegmentIndex s) { return agent.variance(s); };
  const auto age = [&](SegmentIndex s) { return age_of(agent, s); };
  std::vector<Walk> aheads;
  Walk near;
  for (const SegmentIndex turn : offered_turns(agent)) {
    const Walk& ahead = aheads.emplace_back(segments_ahead(agent, {turn}, kFar));
    near.insert(near.end(), ahead.begin(), ahead.begin() + std::min(kNear, ahead.size()));
  }
  agent.prefetch(near);
  auto cell = table.begin();
  for (const Walk& ahead : aheads) {
    const SegmentFeatures turn(agent, ahead.front());
    const std::array<double, kTurnFeatures> row{
        1,
        turn.variance,
        squashed(mean_of_first(ahead, kNear, variance), kMiddlingVariance),
        turn.share_left,
        turn.age,
        mean_of_first(ahead, kNear, age),
        mean_of_first(ahead, kFar, age),
        turn.speed,
        turn.travel_time,
        turn.weight};
    cell = std::ranges::copy(row, cell).out;
  }
}

void describe_graph(const AgentView& agent, std::span<float> table) {
  Walk nodes = offered_turns(agent);
  const std::size_t turns = nodes.size();
  const std::size_t masked = kTurnActions - turns;
  nodes.push_back(agent.segment());
  nodes = segments_ahead(agent, std::move(nodes), kGraphNodes - masked);
  const auto row_of = [&](std::size_t node) { return node < turns ? node : node + masked; };
  agent.prefetch(nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const SegmentFeatures node(agent, nodes[i]);
    const double visit_s = agent.announced_visit_s(nodes[i], std::numeric_limits<AgentId>::max());
    const std::array<double, kNodeFeatures> features{
        1,
        node.variance,
        node.share_left,
        node.age,
        node.speed,
        node.travel_time,
        node.weight,
        1 - squashed(std::abs(visit_s - agent.time_s()), agent.step_s())};
    const std::span<float> row = table.subspan(row_of(i) * columns_of(Sight::graph));
    std::ranges::copy(features, row.begin());
    for (const SegmentIndex next : agent.successors(nodes[i])) {
      const std::size_t j = std::ranges::find(nodes, next) - nodes.begin();
      if (j < nodes.size()) row[kNodeFeatures + row_of(j)] = 1;
    }
  }
}

/// A little less than the car takes on an empty road, so that its walk does not run out.
double quickest_s(const AgentView& agent, SegmentIndex s) {
  constexpr double kSpeeding = 1.25;
  const Segment& road = agent.network().segment(s);
  return driving_time_s(
      road.length_m, kSpeeding * std::max(road.speed_limit_kmh.value_or(0), agent.prior_mean(s)));
}

}  // namespace

void add_new(std::span<const SegmentIndex> more, std::size_t most, Walk& found) {
  for (const SegmentIndex s : more) {
    if (found.size() >= most) return;
    if (std::find(found.begin(), found.end(), s) == found.end()) found.push_back(s);
  }
}

void describe(const AgentView& agent, Sight sight, std::span<float> table) {
  sight == Sight::turns ? describe_turns(agent, table) : describe_graph(agent, table);
}

Walk walk_for(const AgentView& agent, std::size_t action) {
  const Walk turns = offered_turns(agent);
  if (action >= turns.size()) return {};
  const Network& network = agent.network();
  Walk walk{turns[action]};
  if (!agent.drives()) return walk;
  for (double left_s = agent.step_s(); (left_s -= quickest_s(agent, walk.back())) > 0;) {
    const auto next = agent.successors(walk.back());
    if (next.empty()) break;
    const auto bend = [&, heading = network.heading(walk.back())](SegmentIndex s) {
      return std::abs(std::remainder(network.heading(s) - heading, 360));
    };
    walk.push_back(*std::min_element(next.begin(), next.end(), [&](SegmentIndex a, SegmentIndex b) {
      return bend(a) < bend(b);
    }));
  }
  return walk;
}

}  // namespace roadsense
