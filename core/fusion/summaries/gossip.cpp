#include "core/fusion/summaries/gossip.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace roadsense::fusion {
namespace {

constexpr std::size_t kEnvelopeBytes = 32;
constexpr std::size_t kSummaryBytes = 6;
constexpr std::size_t kMostDigests = 32;
constexpr std::size_t kRequestsInRoom = 3;
constexpr std::size_t kLevelBits = 3;
constexpr unsigned kLevels = 1U << kLevelBits;

/// Levels go by the standard deviation that is left, so they are finest where much is known.
unsigned level_of(float known) {
  return std::min(kLevels - 1, static_cast<unsigned>(kLevels * (1 - std::sqrt(1 - known))));
}

float known_at(double level) { return static_cast<float>(1 - std::pow(1 - level / kLevels, 2)); }

void put_level(std::vector<std::uint8_t>& bytes, std::size_t place, unsigned level) {
  for (std::size_t bit = 0; bit < kLevelBits; ++bit) {
    if ((level >> bit & 1U) == 0) continue;
    const std::size_t at = place * kLevelBits + bit;
    bytes.resize(at / 8 + 1);
    bytes[at / 8] |= 1U << at % 8;
  }
}

unsigned level_in(std::span<const std::uint8_t> bytes, std::size_t place) {
  unsigned level = 0;
  for (std::size_t bit = 0; bit < kLevelBits; ++bit) {
    const std::size_t at = place * kLevelBits + bit;
    if (at / 8 < bytes.size()) level |= (bytes[at / 8] >> at % 8 & 1U) << bit;
  }
  return level;
}

}  // namespace

std::size_t Gossip::summaries_within(std::size_t room) {
  // A budget too small for two is saved up, or it would all go on envelopes.
  return std::max<std::size_t>(2, (room - std::min(room, kEnvelopeBytes)) / kSummaryBytes);
}

std::vector<DistrictDigest> Gossip::digests(const SummaryTable& table, Tick now) const {
  const std::span<const SummaryTable::Row> rows = table.rows();
  const std::size_t parts = (rows.size() + kMostDigests - 1) / kMostDigests;
  std::vector<DistrictDigest> digests;
  if (parts == 0) return digests;
  const std::size_t part = static_cast<std::uint32_t>(now) % parts;
  for (std::size_t i = part * rows.size() / parts; i < (part + 1) * rows.size() / parts; ++i) {
    const float mean =
        table.known(rows[i].district, now) / static_cast<float>(rows[i].summary->members.size());
    digests.push_back({rows[i].district, static_cast<std::uint8_t>(DistrictDigest::kFull * mean)});
  }
  return digests;
}

float Gossip::lead_in(const DistrictDigest& digest, const SummaryTable& table, Tick sent) const {
  if (digest.district >= districts_.size()) return 0;
  const auto members = static_cast<float>(districts_.members(digest.district).size());
  const float known = table.known(digest.district, sent);
  const float lead = members * static_cast<float>(digest.known) / DistrictDigest::kFull - known;
  return lead > kModel.gossip.least_lead_share * members ? lead : 0;
}

float Gossip::lead(const Message& offer, const SummaryTable& table) const {
  const Tick sent = rules_.tick_of(offer.time_s);
  float sum = 0;
  for (const DistrictDigest& digest : std::get<SegmentSummaries>(offer.content).digests)
    sum += lead_in(digest, table, sent);
  return sum > kModel.gossip.least_lead ? sum : 0;
}

std::optional<SummaryRequest> Gossip::request(const Message& offer, const SummaryTable& table,
                                              Tick now, std::size_t room) const {
  std::vector<std::pair<float, std::uint32_t>> leads;
  for (const DistrictDigest& digest : std::get<SegmentSummaries>(offer.content).digests) {
    const float lead = lead_in(digest, table, rules_.tick_of(offer.time_s));
    if (lead > 0) leads.emplace_back(lead, digest.district);
  }
  std::ranges::sort(leads, std::greater());
  SummaryRequest request{offer.origin};
  std::size_t bytes = kEnvelopeBytes;
  for (const auto& [lead, district] : leads) {
    SummaryRequest::District asked{district};
    if (const DistrictSummary* held = table.find(district)) {
      for (std::size_t place = 0; place < held->members.size(); ++place)
        put_level(asked.levels, place, level_of(rules_.known(held->members[place], now)));
    }
    // Most of a budget is kept for answers.
    bytes += 3 + asked.levels.size();
    if (bytes > room / kRequestsInRoom && !request.districts.empty()) break;
    request.districts.push_back(std::move(asked));
  }
  if (request.districts.empty()) return {};
  return request;
}

std::vector<PackedSummary> Gossip::answer(std::span<const SharedMessage> requests,
                                          const SummaryTable& table, Tick now,
                                          std::size_t room) const {
  std::vector<std::pair<SegmentIndex, double>> gains;
  for (const SharedMessage& message : requests) {
    const Tick sent = rules_.tick_of(message->time_s);
    for (const SummaryRequest::District& asked :
         std::get<SummaryRequest>(message->content).districts) {
      const DistrictSummary* held = table.find(asked.district);
      for (std::size_t place = 0; held != nullptr && place < held->members.size(); ++place) {
        const float known = rules_.known(held->members[place], sent);
        const unsigned theirs = level_in(asked.levels, place);
        if (known <= known_at(theirs + 1)) continue;
        gains.emplace_back(districts_.members(asked.district)[place],
                           known - known_at(theirs + 0.5));
      }
    }
  }
  std::ranges::sort(gains);
  std::vector<std::pair<double, SegmentIndex>> utilities;
  for (const auto& [s, gain] : gains) {
    if (utilities.empty() || utilities.back().second != s) utilities.emplace_back(0, s);
    utilities.back().first += gain;
  }
  if (const std::size_t most = summaries_within(room); utilities.size() > most) {
    for (auto& [utility, s] : utilities)
      utility *= std::pow(prior_.profile->at(s, rules_.time_of(now)).scale, 2);
    std::ranges::sort(utilities, std::greater());
    utilities.resize(most);
  }
  std::vector<PackedSummary> packed;
  packed.reserve(utilities.size());
  for (const auto& [utility, s] : utilities) packed.push_back(rules_.pack(s, table.at(s), now));
  std::ranges::sort(packed, {}, &PackedSummary::segment);
  return packed;
}

}  // namespace roadsense::fusion
