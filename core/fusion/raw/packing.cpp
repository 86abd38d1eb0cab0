#include "core/fusion/raw/packing.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/model/tuning.hpp"

namespace roadsense::fusion {
namespace {

// A budget too small for these is saved up, or it would all go on envelopes.
constexpr std::size_t kFewestEntries = 2;

struct Offer {
  Entry entry;
  double log_utility = 0;
};

std::vector<EntryRange> most_useful(std::span<const EntryRange> wanted, std::size_t count,
                                    const EntryLog& log, const Prior& prior) {
  std::vector<Offer> offers;
  for (const EntryRange& range : wanted) {
    // Utility falls with age, so only the newer ones of a long range stand a chance.
    const std::size_t considered = std::min<std::size_t>(range.end - range.first, 2 * count);
    for (std::uint32_t number = range.end - considered; number < range.end; ++number) {
      offers.push_back({{range.origin, number, log.at(range.origin, number)}});
    }
  }
  std::stable_sort(offers.begin(), offers.end(), [](const Offer& a, const Offer& b) {
    return a.entry.reading.time_s > b.entry.reading.time_s;
  });
  std::unordered_set<SegmentIndex> read_later;
  for (Offer& offer : offers) {
    const Reading& reading = offer.entry.reading;
    const double scale = prior.profile->at(reading.segment, reading.time_s).scale;
    const double variance = scale * scale * prior.kernel->variance(reading.segment);
    const bool is_major =
        !std::isnan(reading.speed_kmh) && read_later.insert(reading.segment).second;
    const double explained = variance * variance / (variance + reading.noise_variance);
    offer.log_utility = std::log((is_major ? 1 : kModel.district.minor_share) * explained) +
                        2 * reading.time_s / prior.time_scale_s;
  }
  std::stable_sort(offers.begin(), offers.end(),
                   [](const Offer& a, const Offer& b) { return a.log_utility > b.log_utility; });
  EntryTable chosen;
  for (const Offer& offer : std::span(offers).first(count)) {
    chosen.add({offer.entry.origin, offer.entry.number, offer.entry.number + 1});
  }
  return chosen.ranges();
}

}  // namespace

Entries pack_entries(std::vector<EntryRange> wanted, std::size_t most, const EntryLog& log,
                     const Prior& prior) {
  const std::size_t fitting = std::max(kFewestEntries, most);
  std::size_t count = 0;
  for (const EntryRange& range : wanted) count += range.end - range.first;
  Entries entries{count > fitting ? most_useful(wanted, fitting, log, prior) : std::move(wanted),
                  {}};
  entries.readings.reserve(std::min(count, fitting));
  for (const EntryRange& range : entries.ranges) {
    for (std::uint32_t number = range.first; number < range.end; ++number) {
      entries.readings.push_back(log.at(range.origin, number));
    }
  }
  return entries;
}

}  // namespace roadsense::fusion
