#include "core/fusion/district/districts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/model/tuning.hpp"
#include "core/regression/belief.hpp"
#include "core/road/bisection.hpp"

namespace roadsense::fusion {
namespace {

// History can tie roads that lie far apart, so a network up to this size is searched whole.
constexpr std::size_t kSearchedWhole = 2048;
constexpr double kLeastRelevance = 1e-30;

}  // namespace

Districts::Districts(const Network& network, const Kernel& kernel, const DistrictOptions& options)
    : network_(network),
      kernel_(kernel),
      most_entries_(options.entries),
      most_sources_(
          std::max(kModel.district.sources_per_entry * options.entries, 2 * options.segments)),
      order_(all_segments(network.size())),
      district_of_(network.size()),
      place_of_(network.size()),
      sources_((network.size() + options.segments - 1) / options.segments) {
  members_ = bisect(order_, sources_.size(), midpoints_of(network), [](Share all) {
    return Share{all.items * (all.parts / 2) / all.parts, all.parts / 2};
  });
  for (const std::span<SegmentIndex> segments : members_) {
    std::ranges::sort(segments);
    for (std::uint32_t place = 0; place < segments.size(); ++place) {
      district_of_[segments[place]] = centres_.size();
      place_of_[segments[place]] = place;
    }
    const auto [low, high] = box_around(network, segments);
    centres_.push_back({(low.x + high.x) / 2, (low.y + high.y) / 2});
  }
}

const Districts::Sources& Districts::sources(std::size_t district) const {
  LazySources& lazy = sources_[district];
  std::call_once(lazy.found, [&] { lazy.sources = find_sources(district); });
  return lazy.sources;
}

bool Districts::is_source(std::size_t district, SegmentIndex s) const {
  return std::ranges::binary_search(sources(district).segments, rank_of(s), {},
                                    [&](SegmentIndex source) { return rank_of(source); });
}

std::vector<SegmentIndex> Districts::surroundings(std::size_t district) const {
  if (network_.size() <= std::max(kSearchedWhole, 2 * most_sources_)) return order_;
  std::vector<std::pair<double, std::size_t>> nearest(size());
  for (std::size_t other = 0; other < size(); ++other) {
    const double east = centres_[other].x - centres_[district].x;
    const double north = centres_[other].y - centres_[district].y;
    nearest[other] = {other == district ? -1 : east * east + north * north, other};
  }
  const auto count = static_cast<std::ptrdiff_t>(2 * most_sources_ * size() / network_.size());
  std::partial_sort(nearest.begin(), nearest.begin() + count, nearest.end());
  std::vector<SegmentIndex> segments;
  for (const auto& near : std::span(nearest).first(count)) {
    segments.insert(segments.end(), members(near.second).begin(), members(near.second).end());
  }
  return segments;
}

Districts::Sources Districts::find_sources(std::size_t district) const {
  const std::span<const SegmentIndex> own = members(district);
  const std::vector<SegmentIndex> around = surroundings(district);
  std::vector<double> covariance(around.size() * own.size());
  kernel_.fill(around, own, covariance);
  std::vector<double> relevance(around.size(), kLeastRelevance);
  for (std::size_t j = 0; j < own.size(); ++j) {
    const double precision = 1 / kernel_.variance(own[j]);
    for (std::size_t i = 0; i < around.size(); ++i) {
      const double k = covariance[i + j * around.size()];
      relevance[i] = std::max(relevance[i], k * k * precision);
    }
  }
  std::vector<std::pair<float, SegmentIndex>> found(around.size());
  for (std::size_t i = 0; i < around.size(); ++i) {
    found[i] = {static_cast<float>(std::log(relevance[i] / kernel_.variance(around[i]))),
                around[i]};
  }
  const std::size_t count = std::min(most_sources_, found.size());
  std::ranges::nth_element(found, found.begin() + static_cast<std::ptrdiff_t>(count),
                           std::greater());
  found.resize(count);
  std::ranges::sort(found, {}, [&](const auto& source) { return rank_of(source.second); });
  Sources sources;
  for (const auto& [log_relevance, s] : found) {
    sources.segments.push_back(s);
    sources.log_relevances.push_back(log_relevance);
  }
  return sources;
}

}  // namespace roadsense::fusion
