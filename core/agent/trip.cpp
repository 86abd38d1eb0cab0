#include "core/agent/trip.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/step_time.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

// Sums of one way's costs differ in the last bits with their order.
constexpr double kRounding = 1e-6;

bool contains(std::span<const SegmentIndex> segments, SegmentIndex s) {
  return std::ranges::find(segments, s) != segments.end();
}

}  // namespace

WaysHome::WaysHome(const Network& network, const Successors& successors,
                   std::span<const double> costs, SegmentIndex depot)
    : cost(network.size(), std::numeric_limits<double>::infinity()), next(network.size(), depot) {
  GraphSearch backwards(network.size());
  backwards.offer(depot, 0);
  backwards.dijkstra([&](SegmentIndex s, double rest) {
    for (const SegmentIndex before : network.predecessors(s)) {
      if (contains(successors(before), s)) backwards.offer(before, rest + costs[s]);
    }
  });
  for (const GraphSearch::Label& label : backwards.labels()) {
    cost[label.node] = label.cost;
    next[label.node] = backwards.labels()[label.previous].node;
  }
}

Trip::Trip(std::shared_ptr<const TripRules> rules, SegmentIndex start) : rules_(std::move(rules)) {
  set_out(start, 0.5);
}

void Trip::set_out(SegmentIndex segment, double share) {
  budget_ = rules_->budget;
  ways_home_ = rules_->ways_home;
  has_moved_ = false;
  if (is_time()) return;
  // A segment is paid for in full on entering it, but a hop ends in its middle.
  budget_.left -= (1 - share) * cost(segment);
  if (!rules_->drives && budget_.depot) budget_.left += cost(*budget_.depot) / 2;
}

void Trip::begin_step(double time_s, SegmentIndex segment, double share) {
  if (parked_until_s_ && has_reached(time_s, *parked_until_s_)) {
    parked_until_s_.reset();
    set_out_s_.reset();
    set_out(segment, share);
  }
  if (!set_out_s_) set_out_s_ = time_s;
  if (is_time() && !parked()) budget_.left = budget_.whole - (time_s - *set_out_s_);
}

bool Trip::leads_home(const AgentView& agent, SegmentIndex from) const {
  if (std::isinf(cost_home(from))) return false;
  for (SegmentIndex s = from; s != budget_.depot; s = ways_home_->next[s]) {
    if (!contains(agent.successors(s), ways_home_->next[s])) return false;
  }
  return true;
}

/// False if closures have cut the car off from its depot. It then reckons with the ways it had.
bool Trip::find_ways_home(const AgentView& agent, const Walk& walk) {
  if (!budget_.depot) return false;
  if (leads_home(agent, agent.segment()) && (walk.empty() || leads_home(agent, walk.front()))) {
    return true;
  }
  auto found = std::make_shared<const WaysHome>(
      agent.network(), [&](SegmentIndex s) { return agent.successors(s); }, rules_->costs,
      *budget_.depot);
  if (std::isinf(found->cost[agent.segment()])) return false;
  ways_home_ = std::move(found);
  return true;
}

bool Trip::affords(const AgentView& agent, const Walk& walk) const {
  const double staying = is_time() ? agent.step_s() : 0;
  const double needed = walk.empty() ? staying + cost_home(agent.segment())
                                     : cost(walk.front()) + cost_home(walk.front());
  return needed <= budget_.left + kRounding;
}

Walk Trip::give_up(const AgentView& agent, bool way_is_open) {
  // Rather another road than a trip that ends before it began.
  for (const SegmentIndex s : agent.successors(agent.segment())) {
    if (!has_moved_ && affords(agent, {s})) return {s};
  }
  if (agent.segment() == budget_.depot.value_or(agent.segment())) {
    parked_until_s_ = agent.time_s() + budget_.recharge_s;
    tally_.ended += has_moved_ ? 1 : 0;
    tally_.late += is_time() && budget_.left < -kRounding ? 1 : 0;
    return {};
  }
  if (!way_is_open) return {};
  // A shift can run over, and a battery cannot.
  const SegmentIndex next = ways_home_->next[agent.segment()];
  if (is_time() || cost(next) <= budget_.left + kRounding) return {next};
  parked_until_s_ = std::numeric_limits<double>::infinity();
  tally_.stranded = true;
  return {};
}

void Trip::steer(const AgentView& agent, double time_s, Walk& walk) {
  if (is_time() && rules_->drives) {
    budget_.left = budget_.whole - (time_s - set_out_s_.value_or(time_s));
  }
  const bool way_is_open = find_ways_home(agent, walk);
  if (!affords(agent, walk)) walk = give_up(agent, way_is_open);
  if (walk.empty()) return;
  has_moved_ = true;
  budget_.left -= cost(walk.front());
}

}  // namespace roadsense
