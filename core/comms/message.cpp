#include "core/comms/message.hpp"

#include <zlib.h>
#include <algorithm>
#include <limits>

#include "core/comms/byte_stream.hpp"
#include "core/comms/summary_layout.hpp"

namespace roadsense {
namespace {

using comms::Reader;
using comms::Writer;

/// An entry starts with its segment, shifted to make room for these.
enum Flag : unsigned { kNoSpeed = 1, kNewNoise = 2, kWholeTime = 4 };
constexpr unsigned kFlagBits = 3;
constexpr double kOldestAgeS = 1e9;

// Entries are most of what gossip sends, and so are packed closely.
void transfer_ranges(Writer& writer, const std::vector<EntryRange>& ranges) {
  writer.compact(ranges.size());
  AgentId origin = 0;
  for (const EntryRange& range : ranges) {
    writer.compact(range.origin - origin);
    writer.compact(range.first);
    writer.compact(range.end - range.first);
    origin = range.origin;
  }
}

void transfer_ranges(Reader& reader, std::vector<EntryRange>& ranges) {
  std::uint64_t count = 0;
  reader.compact(count);
  ranges.resize(reader.bounded(count, 3));
  EntryRange last;
  for (EntryRange& range : ranges) {
    reader.compact(range.origin);
    reader.compact(range.first);
    reader.compact(range.end);
    range.origin += last.origin;
    range.end += range.first;
    reader.require(
        range.first < range.end && range.origin < kFirstStation &&
        (range.origin > last.origin || (range.origin == last.origin && range.first >= last.end)));
    last = range;
  }
}

/// `sent_s` is the message's time.
void transfer_entries(Writer& writer, const Entries& entries, double sent_s) {
  writer.flag(entries.is_answer);
  transfer_ranges(writer, entries.ranges);
  double noise_variance = 0;
  for (const Reading& reading : entries.readings) {
    const double age_s = std::round(sent_s - reading.time_s);
    const bool is_age = age_s >= 0 && age_s < kOldestAgeS && sent_s - age_s == reading.time_s;
    const unsigned flags = (std::isnan(reading.speed_kmh) ? kNoSpeed : 0U) |
                           (reading.noise_variance != noise_variance ? kNewNoise : 0U) |
                           (is_age ? 0U : kWholeTime);
    writer.compact(std::uint64_t{reading.segment} << kFlagBits | flags);
    is_age ? writer.compact(static_cast<std::uint64_t>(age_s)) : writer.time(reading.time_s);
    if ((flags & kNoSpeed) == 0) writer.real(reading.speed_kmh);
    if ((flags & kNewNoise) != 0) writer.real(noise_variance = reading.noise_variance);
  }
}

void transfer_entries(Reader& reader, Entries& entries, double sent_s) {
  reader.flag(entries.is_answer);
  transfer_ranges(reader, entries.ranges);
  std::uint64_t count = 0;
  for (const EntryRange& range : entries.ranges) count += range.end - range.first;
  entries.readings.resize(reader.bounded(count, 2));
  double noise_variance = 0;
  for (Reading& reading : entries.readings) {
    std::uint64_t head = 0;
    reader.compact(head);
    reader.require(head >> kFlagBits <= std::numeric_limits<SegmentIndex>::max());
    reading.segment = static_cast<SegmentIndex>(head >> kFlagBits);
    if ((head & kWholeTime) != 0) {
      reader.time(reading.time_s);
    } else {
      std::uint32_t age_s = 0;
      reader.compact(age_s);
      reading.time_s = sent_s - age_s;
    }
    reading.speed_kmh = std::numeric_limits<double>::quiet_NaN();
    if ((head & kNoSpeed) == 0) reader.real(reading.speed_kmh);
    if ((head & kNewNoise) != 0) reader.real(noise_variance);
    reading.noise_variance = noise_variance;
  }
}

constexpr std::uint8_t kVersion = 3;

/// Linked segments tend to have close numbers, so each goes as its step from the one before, with
/// the sign in the lowest bit.
void transfer_walk(Writer& writer, const Walk& walk) {
  writer.compact(walk.size());
  SegmentIndex before = 0;
  for (const SegmentIndex s : walk) {
    writer.compact(s < before ? 2 * std::uint64_t{before - s} - 1 : 2 * std::uint64_t{s - before});
    before = s;
  }
}

void transfer_walk(Reader& reader, Walk& walk) {
  std::uint64_t count = 0;
  reader.compact(count);
  walk.resize(reader.bounded(count, 1));
  SegmentIndex before = 0;
  for (SegmentIndex& s : walk) {
    std::uint32_t step = 0;
    reader.compact(step);
    before = s = step % 2 == 1 ? before - step / 2 - 1 : before + step / 2;
  }
}

/// The layout of each kind of content, for a Writer and a Reader alike.
template <typename Stream, typename Content>
void transfer(Stream& stream, Content& content, double sent_s) {
  using Kind = std::remove_const_t<Content>;
  const auto word = [&](auto& value) { stream.plain(value); };
  if constexpr (std::is_same_v<Kind, Summary>) {
    stream.reals(content.information);
    stream.reals(content.precision);
  } else if constexpr (std::is_same_v<Kind, Increment>) {
    stream.time(content.base_time_s);
    stream.reals(content.information);
    stream.reals(content.weights);
    stream.reals(content.directions);
  } else if constexpr (std::is_same_v<Kind, RawResiduals>) {
    word(content.first_number);
    stream.list(content.readings, [&](auto& reading) {
      stream.time(reading.time_s);
      word(reading.segment);
      stream.real(reading.value);
      stream.real(reading.noise_variance);
    });
  } else if constexpr (std::is_same_v<Kind, Trail>) {
    stream.list(content, [&](auto& mark) {
      stream.time(mark.time_s);
      word(mark.segment);
      stream.flag(mark.empty);
    });
  } else if constexpr (std::is_same_v<Kind, Walk>) {
    transfer_walk(stream, content);
  } else if constexpr (std::is_same_v<Kind, FusionNote>) {
    transfer(stream, content.note, sent_s);
  } else if constexpr (std::is_same_v<Kind, Entries>) {
    transfer_entries(stream, content, sent_s);
  } else if constexpr (std::is_same_v<Kind, TableStatus>) {
    word(content.hash);
    stream.compact(content.count);
  } else if constexpr (std::is_same_v<Kind, EntryRequest>) {
    stream.compact(content.to);
    transfer_ranges(stream, content.held);
  } else if constexpr (std::is_same_v<Kind, SegmentSummaries> ||
                       std::is_same_v<Kind, SummaryRequest>) {
    comms::transfer_summaries(stream, content);
  } else if constexpr (std::is_same_v<Kind, Closures>) {
    stream.list(content, [&](auto& closure) {
      stream.time(closure.time_s);
      word(closure.segment);
      stream.flag(closure.closed);
    });
  } else {
    word(content.topic);
    stream.list(content.words, word);
    // What they mean is the sender's affair, so infinity and NaN pass too.
    stream.list(content.numbers, [&](auto& number) { stream.any_real(number); });
  }
}

template <std::size_t Kind = 0>
std::optional<Message::Content> blank_content(std::size_t kind) {
  if constexpr (Kind == std::variant_size_v<Message::Content>) {
    return std::nullopt;
  } else {
    if (kind == Kind) return Message::Content(std::in_place_index<Kind>);
    return blank_content<Kind + 1>(kind);
  }
}

std::uint32_t checksum(std::span<const std::byte> bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// The kernel is known by its values among the first segments, which tend to be neighbours, and
/// others spread over the network.
std::uint32_t fingerprint_of(const Prior& prior) {
  constexpr std::size_t kProbes = 32;
  const std::size_t size = prior.kernel->size();
  std::vector<SegmentIndex> probes;
  for (std::size_t i = 0; i < kProbes; ++i) {
    probes.push_back(i % size);
    probes.push_back(i * size / kProbes);
  }
  std::vector<double> values(probes.size() * probes.size());
  prior.kernel->fill(probes, probes, values);
  values.insert(values.end(), {static_cast<double>(size), prior.time_scale_s});
  values.insert(values.end(), prior.support.segments.begin(), prior.support.segments.end());
  return checksum(std::as_bytes(std::span(values)));
}

}  // namespace

MessageKind kind_of(const Message::Content& content) {
  using enum MessageKind;
  const auto* segments = std::get_if<SegmentSummaries>(&content);
  if (segments != nullptr && segments->local.empty() && segments->relayed.empty()) return gossip;
  constexpr std::array<MessageKind, std::variant_size_v<Message::Content>> kinds{
      summaries, summaries, readings, trails,   walks,     notes, own_fusion,
      readings,  gossip,    gossip,   closures, summaries, gossip};
  return kinds[content.index()];
}

Codec::Codec(const Prior& prior, Precision precision)
    : Codec(prior.kernel->size(), prior.support.segments.size(), fingerprint_of(prior), precision) {
}

std::vector<std::byte> Codec::encode(const Message& message) const {
  const bool single = precision_ == Precision::single_precision;
  Writer writer(single);
  writer.plain(kVersion);
  writer.plain(static_cast<std::uint8_t>(message.content.index()));
  writer.flag(single);
  writer.plain(message.origin);
  writer.plain(message.sequence);
  writer.time(message.time_s);
  writer.plain(fingerprint_);
  std::visit([&](const auto& content) { transfer(writer, content, message.time_s); },
             message.content);
  writer.plain(checksum(writer.bytes));
  return std::move(writer.bytes);
}

std::optional<Message> Codec::decode(std::span<const std::byte> bytes) const {
  constexpr std::size_t kSeal = sizeof(std::uint32_t);
  if (bytes.size() < kSeal) return std::nullopt;
  const auto body = bytes.first(bytes.size() - kSeal);
  if (Reader(bytes.last(kSeal)).next<std::uint32_t>() != checksum(body)) return std::nullopt;

  Reader reader(body);
  if (reader.next<std::uint8_t>() != kVersion) return std::nullopt;
  auto content = blank_content(reader.next<std::uint8_t>());
  if (!content) return std::nullopt;
  Message message{0, 0, std::move(*content)};
  reader.flag(reader.single);
  reader.plain(message.origin);
  reader.plain(message.sequence);
  reader.time(message.time_s);
  if (reader.next<std::uint32_t>() != fingerprint_) return std::nullopt;
  std::visit([&](auto& blank) { transfer(reader, blank, message.time_s); }, message.content);
  if (!reader.complete() || !is_sound(message)) return std::nullopt;
  if (auto* summary = std::get_if<Summary>(&message.content)) summary->time_s = message.time_s;
  return message;
}

std::size_t Codec::entries_within(std::size_t bytes, Precision precision) {
  // The envelope and one noise; then a range, a segment, an age and a speed of usual sizes.
  const std::size_t real = precision == Precision::single_precision ? 4 : 8;
  return (bytes - std::min(bytes, 29 + real)) / (8 + real);
}

bool Codec::is_sound(const Message& message) const {
  if (message.origin >= 2 * kFirstStation) return false;
  const std::size_t size = support_size_;
  const auto all = [](const auto& items, auto test) {
    return std::all_of(items.begin(), items.end(), test);
  };
  if (const auto* summary = std::get_if<Summary>(&message.content)) {
    return summary->information.size() == size &&
           summary->precision.size() == size * (size + 1) / 2;
  }
  if (const auto* increment = std::get_if<Increment>(&message.content)) {
    return increment->information.size() == size &&
           increment->directions.size() == size * increment->weights.size();
  }
  if (const auto* raw = std::get_if<RawResiduals>(&message.content)) {
    return all(raw->readings,
               [&](const Residual& r) { return r.segment < segments_ && r.noise_variance > 0; });
  }
  if (const auto* entries = std::get_if<Entries>(&message.content)) {
    return all(entries->readings,
               [&](const Reading& r) { return r.segment < segments_ && r.noise_variance > 0; });
  }
  if (const auto* summaries = std::get_if<SegmentSummaries>(&message.content)) {
    const auto is_possible = [&](const PackedSummary& summary) {
      return summary.segment < segments_;
    };
    return all(summaries->local, is_possible) && all(summaries->relayed, is_possible);
  }
  if (const auto* closures = std::get_if<Closures>(&message.content)) {
    return all(*closures, [&](const Closure& closure) { return closure.segment < segments_; });
  }
  if (const auto* trail = std::get_if<Trail>(&message.content)) {
    return all(*trail, [&](const TrailMark& mark) { return mark.segment < segments_; });
  }
  const auto* walk = std::get_if<Walk>(&message.content);
  return walk == nullptr || all(*walk, [&](SegmentIndex s) { return s < segments_; });
}

}  // namespace roadsense
