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

std::span<const Districts::Source> Districts::sources(std::size_t district) const {
  Sources& of_district = sources_[district];
  std::call_once(of_district.found, [&] { of_district.list = find_sources(district); });
  return of_district.list;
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

std::vector<Districts::Source> Districts::find_sources(std::size_t district) const {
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
  std::vector<Source> found(around.size());
  for (std::size_t i = 0; i < around.size(); ++i) {
    found[i] = {around[i],
                static_cast<float>(std::log(relevance[i] / kernel_.variance(around[i])))};
  }
  const auto end =
      found.begin() + static_cast<std::ptrdiff_t>(std::min(most_sources_, found.size()));
  std::nth_element(found.begin(), end, found.end(), [](const Source& a, const Source& b) {
    return std::pair(a.log_relevance, a.segment) > std::pair(b.log_relevance, b.segment);
  });
  std::sort(found.begin(), end,
            [](const Source& a, const Source& b) { return a.segment < b.segment; });
  return {found.begin(), end};
}

}  // namespace roadsense::fusion
