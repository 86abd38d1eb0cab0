#include "core/comms/summary_layout.hpp"

#include <utility>

namespace roadsense {
namespace comms {
namespace {

/// A summary starts with its segment's step from the one before, shifted to make room for these.
enum SummaryFlag : unsigned { kOtherNoise = 1, kFolded = 2 };
constexpr unsigned kSummaryFlagBits = 2;
/// On a digest's byte: its district is not the next one.
constexpr std::uint8_t kSkips = 0x80;
/// Keeps ages and powers of two within what can be computed with.
constexpr std::uint32_t kLargestAge = 1U << 30U;
constexpr std::int32_t kLargestPower = 400;

void write_signed(Writer& writer, std::int64_t value) {
  writer.compact(value < 0 ? -2 * value - 1 : 2 * value);
}

std::int32_t read_signed(Reader& reader) {
  std::uint32_t code = 0;
  reader.compact(code);
  return static_cast<std::int32_t>(code % 2 == 1 ? ~(code / 2) : code / 2);
}

std::uint32_t read_whole(Reader& reader) {
  std::uint32_t value = 0;
  reader.compact(value);
  return value;
}

void write_list(Writer& writer, const std::vector<PackedSummary>& summaries) {
  writer.compact(summaries.size());
  SegmentIndex before = 0;
  for (const PackedSummary& summary : summaries) {
    const bool is_folded = summary.lag > 0 || summary.readings > 0;
    const std::uint64_t step = summary.segment - std::exchange(before, summary.segment);
    writer.compact(step << kSummaryFlagBits | (summary.noise != 0 ? kOtherNoise : 0U) |
                   (is_folded ? kFolded : 0U));
    writer.compact(2 * std::uint64_t{summary.age} + (summary.was_empty ? 1 : 0));
    if (is_folded) {
      writer.compact(summary.lag);
      writer.compact(summary.readings);
    }
    if (summary.noise != 0) write_signed(writer, summary.noise);
    if (summary.has_value()) write_signed(writer, summary.value);
  }
}

void read_list(Reader& reader, std::vector<PackedSummary>& summaries) {
  summaries.resize(reader.bounded(read_whole(reader), 2));
  SegmentIndex before = 0;
  for (PackedSummary& summary : summaries) {
    const std::uint32_t head = read_whole(reader);
    summary.segment = before += head >> kSummaryFlagBits;
    const std::uint32_t age = read_whole(reader);
    summary.age = age / 2;
    summary.was_empty = age % 2 == 1;
    if ((head & kFolded) != 0) {
      summary.lag = read_whole(reader);
      summary.readings = read_whole(reader);
    }
    if ((head & kOtherNoise) != 0) summary.noise = read_signed(reader);
    if (summary.has_value()) summary.value = read_signed(reader);
    reader.require(summary.age < kLargestAge && summary.readings < kLargestPower &&
                   summary.noise > -kLargestPower && summary.noise < kLargestPower);
  }
}

}  // namespace

void transfer_summaries(Writer& writer, const SegmentSummaries& summaries) {
  write_list(writer, summaries.local);
  write_list(writer, summaries.relayed);
  writer.compact(summaries.digests.size());
  std::uint32_t next = 0;
  for (const DistrictDigest& digest : summaries.digests) {
    writer.plain(static_cast<std::uint8_t>(digest.known | (digest.district != next ? kSkips : 0U)));
    if (digest.district != next) writer.compact(digest.district - next);
    next = digest.district + 1;
  }
}

void transfer_summaries(Reader& reader, SegmentSummaries& summaries) {
  read_list(reader, summaries.local);
  read_list(reader, summaries.relayed);
  summaries.digests.resize(reader.bounded(read_whole(reader), 1));
  std::uint32_t next = 0;
  for (DistrictDigest& digest : summaries.digests) {
    const auto byte = reader.next<std::uint8_t>();
    if ((byte & kSkips) != 0) next += read_whole(reader);
    digest = {next++, static_cast<std::uint8_t>(byte & DistrictDigest::kFull)};
  }
}

void transfer_summaries(Writer& writer, const SummaryRequest& request) {
  writer.compact(request.to);
  writer.compact(request.districts.size());
  for (const SummaryRequest::District& asked : request.districts) {
    writer.compact(asked.district);
    writer.compact(asked.levels.size());
    for (const std::uint8_t byte : asked.levels) writer.plain(byte);
  }
}

void transfer_summaries(Reader& reader, SummaryRequest& request) {
  reader.compact(request.to);
  request.districts.resize(reader.bounded(read_whole(reader), 2));
  for (SummaryRequest::District& asked : request.districts) {
    reader.compact(asked.district);
    asked.levels.resize(reader.bounded(read_whole(reader), 1));
    for (std::uint8_t& byte : asked.levels) reader.plain(byte);
  }
}

}  // namespace comms

}  // namespace roadsense
