#include "core/model/approaches.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/model/tuning.hpp"
#include "core/road/junctions.hpp"

namespace roadsense {
namespace {

constexpr int kLinksToSignal = 3;

ModelTuning::Junctions::Delay delay_at(Control control) {
  const ModelTuning::Junctions& usual = kModel.junctions;
  switch (control) {
    case Control::signal:
      return usual.signal;
    case Control::stop:
      return usual.stop;
    case Control::give_way:
    case Control::equal:
      return usual.give_way;
    default:
      return {};
  }
}

/// Along roads on which the traffic need not stop.
double metres_to_signal(const Network& network, const JunctionMap& junctions, SegmentIndex s,
                        int links) {
  double nearest_m = HUGE_VAL;
  if (links == 0 || junctions.control(s) != Control::priority) return nearest_m;
  for (const SegmentIndex next : network.successors(s)) {
    if (!junctions.is_straight_on(s, next) && network.successors(s).size() > 1) continue;
    const double beyond_m = junctions.control(next) == Control::signal
                                ? 0
                                : metres_to_signal(network, junctions, next, links - 1);
    nearest_m = std::min(nearest_m, network.segment(next).length_m + beyond_m);
  }
  return nearest_m;
}

}  // namespace

std::vector<Approach> approaches_of(const Network& network, std::span<const double> free_flow_kmh) {
  if (!has_junctions(network)) return {};
  const JunctionMap junctions(network);
  std::vector<Approach> approaches(network.size());
  parallel_each(network.size(), [&](SegmentIndex s) {
    Approach& approach = approaches[s];
    approach.control = junctions.control(s);
    approach.goes_straight_on = network.successors(s).empty() ||
                                std::ranges::any_of(network.successors(s), [&](SegmentIndex to) {
                                  return junctions.is_straight_on(s, to);
                                });
    approach.comes_straight_in =
        network.predecessors(s).empty() ||
        std::ranges::any_of(network.predecessors(s),
                            [&](SegmentIndex from) { return junctions.is_straight_on(from, s); });
    approach.to_signal_m =
        static_cast<float>(metres_to_signal(network, junctions, s, kLinksToSignal));

    const ModelTuning::Junctions& usual = kModel.junctions;
    auto [delay_s, sd_s] = delay_at(approach.control);
    if (approach.control == Control::priority) {
      // The chance that the signal's queue reaches back to here.
      const double chance = usual.queue_share * std::exp(-approach.to_signal_m / usual.queue_m);
      delay_s = chance * usual.signal.mean_s;
      sd_s = chance * usual.signal.sd_s / 2;
    }
    delay_s +=
        usual.turn_s * ((approach.goes_straight_on ? 0 : 1) + (approach.comes_straight_in ? 0 : 1));
    const double moving_s =
        3.6 * std::max(network.segment(s).length_m, usual.least_length_m) / free_flow_kmh[s];
    approach.speed_share = static_cast<float>(moving_s / (moving_s + delay_s));
    approach.crossing_variance = static_cast<float>((sd_s * sd_s + std::pow(usual.least_sd_s, 2)) /
                                                    std::pow(moving_s + delay_s, 2));
  });
  return approaches;
}

}  // namespace roadsense
