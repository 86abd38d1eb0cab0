#include "core/road/open_roads.hpp"

#include <algorithm>

#include "core/road/components.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

/// How good a place a segment is to drive to, best first.
enum class Standing { main_part, leads_back, cut_off, trap };

}  // namespace

OpenRoads::OpenRoads(const Network& network, std::vector<bool> usable)
    : network_(network),
      usable_(std::move(usable)),
      closed_(network.size()),
      home_(network.size()),
      successors_(network.size()) {
  usable_.resize(network.size(), true);
  update();
  for (const SegmentIndex s : main_part_) home_[s] = true;
}

OpenRoads::OpenRoads(const OpenRoads& other, std::span<const SegmentIndex> closed)
    : OpenRoads(other) {
  closed_.assign(closed_.size(), false);
  for (const SegmentIndex s : closed) closed_[s] = true;
  update();
}

void OpenRoads::set_closed(SegmentIndex s, bool closed) {
  closed_[s] = closed;
  update();
}

std::vector<SegmentIndex> OpenRoads::closed() const {
  std::vector<SegmentIndex> segments;
  for (SegmentIndex s = 0; s < closed_.size(); ++s) {
    if (closed_[s]) segments.push_back(s);
  }
  return segments;
}

void OpenRoads::update() {
  // Once there is a home, a closure must not send agents where they cannot return from.
  const bool has_home = std::find(home_.begin(), home_.end(), true) != home_.end();
  std::vector<bool> open = has_home ? home_ : usable_;
  std::vector<Standing> standing(network_.size(), Standing::trap);
  for (SegmentIndex s = 0; s < network_.size(); ++s) {
    if (closed_[s]) open[s] = false;
    if (home_[s] && open[s]) standing[s] = Standing::cut_off;
  }
  main_part_ = largest_connected_part(network_, open);

  GraphSearch backwards(network_.size());
  backwards.offer(main_part_, 0);
  backwards.breadth_first([&](SegmentIndex s, double links) {
    if (closed_[s]) return;
    standing[s] = links == 0 ? Standing::main_part : Standing::leads_back;
    backwards.offer(network_.predecessors(s), links + 1);
  });

  for (SegmentIndex s = 0; s < network_.size(); ++s) {
    Standing best = standing[s] == Standing::main_part ? Standing::main_part : Standing::cut_off;
    for (const SegmentIndex next : network_.successors(s)) best = std::min(best, standing[next]);
    successors_[s].clear();
    for (const SegmentIndex next : network_.successors(s)) {
      if (standing[next] == best) successors_[s].push_back(next);
    }
  }
}

}  // namespace roadsense
