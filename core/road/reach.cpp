#include "core/road/reach.hpp"

#include <algorithm>

#include "core/road/components.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {

Reach::Reach(const Network& network)
    : network_(network), leads_in_(network.size()), is_led_to_(network.size()) {
  const std::vector<SegmentIndex> connected = largest_connected_part(network);
  if (connected.size() < 2) return;
  for (const bool forwards : {true, false}) {
    GraphSearch search(network.size());
    search.offer(connected.front(), 0);
    search.breadth_first([&](SegmentIndex s, double /*cost*/) {
      (forwards ? is_led_to_ : leads_in_)[s] = true;
      search.offer(forwards ? network.successors(s) : network.predecessors(s), 0);
    });
  }
}

bool Reach::connects(std::span<const SegmentIndex> from, std::span<const SegmentIndex> to) const {
  if (std::ranges::any_of(from, [&](SegmentIndex s) { return leads_in(s); }) &&
      std::ranges::any_of(to, [&](SegmentIndex s) { return is_led_to(s); })) {
    return true;
  }
  // The largest part is of no help, so the search keeps out of it.
  bool found = false;
  GraphSearch search;
  search.offer(from, 0);
  search.breadth_first([&](SegmentIndex s, double /*cost*/) {
    found = std::ranges::count(to, s) > 0;
    if (found) return search.stop();
    if (!leads_in(s) || !is_led_to(s)) search.offer(network_.successors(s), 0);
  });
  return found;
}

}  // namespace roadsense
