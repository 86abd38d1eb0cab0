#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <roadsense/policy.hpp>
#include <variant>

#include "core/comms/options.hpp"
#include "core/model/residual.hpp"
#include "core/regression/summary.hpp"

namespace roadsense {

/// Base stations take the ids from here on, and cars those below.
inline constexpr AgentId kFirstStation = 1U << 20U;
inline bool is_station(AgentId id) { return id >= kFirstStation; }

/// An agent's latest readings. They are numbered from 0, so that none is taken twice.
struct RawResiduals {
  std::uint32_t first_number = 0;
  std::vector<Residual> readings;
};

struct TrailMark {
  double time_s = 0;
  SegmentIndex segment = 0;
  /// The segment returned no reading.
  bool empty = false;
};

/// An agent's latest visits, oldest first.
using Trail = std::vector<TrailMark>;

/// What a user's fusion method has to say.
struct FusionNote {
  Note note;
};

/// One origin's entries, by their numbers: from `first` up to, and without, `end`.
struct EntryRange {
  AgentId origin = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

struct Entries {
  /// Rising, and none empty.
  std::vector<EntryRange> ranges;
  /// One for each number in them. A speed of NaN is a visit that returned no reading.
  std::vector<Reading> readings;
  bool is_answer = false;
};

/// It is equal for two agents if they hold the same entries.
struct TableStatus {
  std::uint64_t hash = 0;
  std::uint64_t count = 0;
};

/// Asks one neighbour for the entries outside `held`.
struct EntryRequest {
  AgentId to = 0;
  std::vector<EntryRange> held;
};

/// One segment's summary as it travels: see core/fusion/summaries/summary_rules.hpp.
struct PackedSummary {
  SegmentIndex segment = 0;
  /// Steps from the last visit to the message.
  std::uint32_t age = 0;
  bool was_empty = false;
  std::uint32_t lag = 0;
  std::int32_t value = 0;
  std::int32_t noise = 0;
  std::uint32_t readings = 0;

  bool has_value() const { return !was_empty || lag > 0; }
  bool operator==(const PackedSummary&) const = default;
};

/// How well an agent knows one district, from 0 to kFull.
struct DistrictDigest {
  static constexpr std::uint8_t kFull = 127;
  std::uint32_t district = 0;
  std::uint8_t known = 0;
};

/// Each list is in the order of its segments or districts.
struct SegmentSummaries {
  /// Of the sender's own readings, one for each segment and step.
  std::vector<PackedSummary> local;
  /// From its global summary.
  std::vector<PackedSummary> relayed;
  std::vector<DistrictDigest> digests;
};

/// Asks one neighbour for the summaries that are clearly better than the sender's.
struct SummaryRequest {
  struct District {
    std::uint32_t district = 0;
    /// A few bits for each member, which say how well it is known. Empty if none is.
    std::vector<std::uint8_t> levels;
  };
  AgentId to = 0;
  std::vector<District> districts;
};

/// A road as some agent found it.
struct Closure {
  double time_s = 0;
  SegmentIndex segment = 0;
  bool closed = true;
};

using Closures = std::vector<Closure>;

/// All that ever passes between agents.
struct Message {
  /// The order is part of the format.
  using Content =
      std::variant<Summary, Increment, RawResiduals, Trail, Walk, Note, FusionNote, Entries,
                   TableStatus, EntryRequest, Closures, SegmentSummaries, SummaryRequest>;

  /// Who made it, whoever relays it.
  AgentId origin = 0;
  double time_s = 0;
  Content content;
  /// How many messages its origin made before it.
  std::uint32_t sequence = 0;
};

/// What the radio's bytes are reported by.
enum class MessageKind : std::uint8_t {
  summaries,
  readings,
  gossip,
  own_fusion,
  trails,
  walks,
  notes,
  closures
};
inline constexpr std::array kMessageKindNames{"summaries", "readings", "gossip", "own_fusion",
                                              "trails",    "walks",    "notes",  "closures"};
MessageKind kind_of(const Message::Content& content);

/// A message is decoded once, and all who hear it share it.
using SharedMessage = std::shared_ptr<const Message>;

/// Turns messages into bytes and back, for one network and prior.
///
/// Little-endian: version (1 byte), kind (1), precision (1), origin (4), sequence number (4), time
/// (8), a fingerprint of the prior (4), the content, and a CRC-32 of all that (4).
class Codec {
 public:
  Codec(const Prior& prior, Precision precision);
  Codec(std::size_t segments, std::size_t support_size, std::uint32_t fingerprint,
        Precision precision)
      : segments_(segments),
        support_size_(support_size),
        fingerprint_(fingerprint),
        precision_(precision) {}

  std::vector<std::byte> encode(const Message& message) const;
  /// Empty if the bytes are cut short, damaged, or made for another version or prior.
  std::optional<Message> decode(std::span<const std::byte> bytes) const;
  /// About how many entries a message of this size holds.
  static std::size_t entries_within(std::size_t bytes, Precision precision);

 private:
  bool is_sound(const Message& message) const;

  std::size_t segments_;
  std::size_t support_size_;
  std::uint32_t fingerprint_;
  Precision precision_;
};

}  // namespace roadsense
