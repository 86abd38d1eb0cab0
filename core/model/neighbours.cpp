#include "core/model/neighbours.hpp"

#include <algorithm>
#include <cmath>

#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kCandidates = 32;
constexpr std::size_t kKept = 8;

}  // namespace

std::span<const AgentView::Neighbour> Neighbours::of(SegmentIndex s) const {
  List& list = lists_[s];
  std::call_once(list.made, [&] { list.items = find(s); });
  return list.items;
}

std::vector<AgentView::Neighbour> Neighbours::find(SegmentIndex s) const {
  const std::vector<SegmentIndex> near = nearest_by_links(network_, s, kCandidates);
  std::vector<double> covariance(near.size());
  kernel_->fill(near, {&s, 1}, covariance);
  std::vector<AgentView::Neighbour> all;
  for (std::size_t i = 1; i < near.size(); ++i) {
    if (covariance[i] <= 0) continue;
    const double correlation =
        covariance[i] / std::sqrt(covariance[0] * kernel_->variance(near[i]));
    all.push_back({near[i], static_cast<float>(correlation)});
  }
  std::ranges::stable_sort(all, std::ranges::greater(), &AgentView::Neighbour::correlation);
  return {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(std::min(kKept, all.size()))};
}

}  // namespace roadsense
