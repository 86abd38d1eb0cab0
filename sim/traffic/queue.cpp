#include "sim/traffic/queue.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

constexpr double kTailSpeedMs = 1.6;
constexpr double kDissolveSpeedMs = 4;
/// How long one segment takes to fill, and to empty.
constexpr double kRampS = 150;
constexpr double kCornerM = 550;
constexpr double kStreetReachM = 1300;
/// Freeway queues are longer; this one still dissolves within Queue::kAftermathS.
constexpr double kLongestReachM = 3000;

double ramp(double elapsed_s) { return std::clamp(elapsed_s / kRampS, 0.0, 1.0); }

}  // namespace

double straightness(const Network& network, SegmentIndex from, SegmentIndex to) {
  const double cosine =
      std::cos((network.heading(from) - network.heading(to)) * std::numbers::pi / 180);
  return std::pow(std::max(cosine, 0.0), 3);
}

Queue::Queue(const Network& network, SegmentIndex head, double start_s, double duration_s,
             double severity)
    : start_s_(start_s),
      end_s_(start_s + duration_s),
      severity_(severity),
      reach_m_(std::clamp(5 * network.segment(head).length_m, kStreetReachM, kLongestReachM)) {
  GraphSearch upstream;
  upstream.offer(head, 0);
  upstream.dijkstra([&](SegmentIndex s, double distance_m) {
    members_.push_back({s, distance_m});
    for (const SegmentIndex before : network.predecessors(s)) {
      const double further_m = distance_m +
                               distance(network.midpoint(before), network.midpoint(s)) +
                               kCornerM * (1 - straightness(network, before, s));
      if (further_m < reach_m_) upstream.offer(before, further_m);
    }
  });
}

bool Queue::gone(double time_s) const { return time_s >= end_s_ + kAftermathS; }

double Queue::loss_of(const Member& member, double time_s) const {
  const double d = member.distance_m;
  const double filled = d == 0 ? time_s >= start_s_ : ramp(time_s - start_s_ - d / kTailSpeedMs);
  const double emptied = ramp(time_s - end_s_ - d / kDissolveSpeedMs);
  return severity_ * (1 - std::pow(d / reach_m_, 3)) * (filled - emptied);
}

void Queue::slow(double time_s, std::span<double> shares) const {
  for (const Member& member : members_) {
    shares[member.segment] = std::min(shares[member.segment], 1 - loss_of(member, time_s));
  }
}

}  // namespace roadsense
