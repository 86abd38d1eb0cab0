#include "sim/traffic/vehicles/route_tree.hpp"

#include <algorithm>
#include <numeric>

namespace roadsense::vehicles {

TurnsIn::TurnsIn(const Network& network, std::span<const float> costs_s)
    : starts_(network.size() + 2), arcs_(costs_s.size()) {
  const std::span<const Link> links = network.links();
  // A counting sort, whose placing moves each start down by one entry.
  for (const Link& link : links) ++starts_[link.to + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  double rates = 1e-6;
  for (TurnIndex turn = 0; turn < links.size(); ++turn) {
    arcs_[starts_[links[turn].to + 1]++] = {links[turn].from, turn, costs_s[turn]};
    rates += 1 / std::max(costs_s[turn], 1.0F);
  }
  small_cost_s_ =
      static_cast<float>(std::max(0.5 * static_cast<double>(links.size()) / rates, 0.5));
}

std::size_t RouteTree::bucket_of(float cost_s) const {
  return static_cast<std::size_t>(std::min(cost_s * buckets_a_second_, kBuckets - 1.0F));
}

inline void RouteTree::offer(SegmentIndex s, Label label) {
  labels_[s] = label;
  const std::size_t bucket = bucket_of(label.cost_s);
  used_ = std::max(used_, bucket + 1);
  buckets_[bucket].push_back({s, label.cost_s});
}

void RouteTree::restart(std::span<const SegmentIndex> targets) {
  for (std::vector<Offer>& bucket : std::span(buckets_).first(used_)) {
    for (const Offer& made : bucket) labels_[made.segment] = {};
    bucket.clear();
  }
  used_ = settled_ = 0;
  for (const SegmentIndex s : targets) offer(s, {0, kNone});
}

bool RouteTree::grow_to(float cost_s) {
  for (const std::size_t last = bucket_of(cost_s); settled_ <= last && settled_ < used_;
       ++settled_) {
    // A turn that is cheaper than a bucket is wide adds to the present one.
    for (std::size_t i = 0; i < buckets_[settled_].size(); ++i) {
      const Offer here = buckets_[settled_][i];
      if (here.cost_s != labels_[here.segment].cost_s) continue;
      for (const TurnsIn::Arc& arc : turns_.onto(here.segment)) {
        const float offered_s = here.cost_s + arc.cost_s;
        if (offered_s < labels_[arc.from].cost_s) offer(arc.from, {offered_s, arc.turn});
      }
    }
  }
  return settled_ < used_;
}

void RouteTree::reach(SegmentIndex s) {
  while (std::isinf(cost_s(s)) &&
         grow_to((static_cast<float>(settled_) + 1.5F) * turns_.small_cost_s())) {
  }
  grow_to(cost_s(s));
}

}  // namespace roadsense::vehicles
