#pragma once

#include <deque>
#include <roadsense/random.hpp>
#include <utility>

#include "core/comms/message.hpp"

namespace roadsense {

/// The only way that anything passes between agents: broadcasts of encoded bytes.
class Radio {
 public:
  struct Packet {
    /// As its receivers read it.
    SharedMessage message;
    std::size_t size = 0;
    /// Kept only where the radio may damage them.
    std::vector<std::byte> bytes;
  };

  struct Tally {
    std::uint64_t bytes_sent = 0;
    std::array<std::uint64_t, kMessageKindNames.size()> bytes_by_kind{};
    /// Each message counts once for each radio that gets it.
    std::uint64_t bytes_received = 0;
    std::uint64_t messages_sent = 0;
    /// They arrived, and did not decode.
    std::uint64_t messages_dropped = 0;
    /// Their sender had no budget for them.
    std::uint64_t messages_withheld = 0;
  };

  Radio(const RadioOptions& options, Codec codec, std::uint64_t seed,
        std::vector<Point> stations = {});

  RadioOptions& options() { return options_; }
  void black_out_until(double time_s) { silent_until_s_ = std::max(silent_until_s_, time_s); }

  /// `places` holds each agent's position, or nothing for one that is not live.
  void begin_step(double time_s, std::vector<std::optional<Point>> places);
  /// For what this agent sends, in place of the scenario's range.
  void set_range(AgentId agent, std::optional<double> range_m) { of(agent).range_m = range_m; }
  /// The bytes that the agent's budget would let it send now.
  std::size_t room(AgentId agent) const;
  /// Any number of threads may call it.
  Packet pack(const Message& message) const;
  /// False if the sender's budget does not allow it.
  bool send(Packet packet);
  /// Delivers a central baseline's message to everyone, at once and at no cost.
  void bypass(const SharedMessage& message);
  /// Puts all that is due into mailboxes, and relays it.
  void deliver();
  /// Empties the agent's mailbox. Different agents may call it at once.
  std::vector<SharedMessage> collect(AgentId agent);
  /// What has reached every live agent and station at once since the last call. Such messages are
  /// in no mailbox, which spares a large fleet a copy for each pair of agents.
  std::vector<SharedMessage> collect_for_all() { return std::exchange(for_all_, {}); }

  const Tally& tally() const { return tally_; }
  /// Sender and receiver of the first few thousand trails and entries that arrived at this step.
  const std::vector<std::pair<AgentId, AgentId>>& links() const { return links_; }

 private:
  /// A message on its way through the fleet.
  struct Flood {
    Packet packet;
    std::vector<bool> heard;
  };
  struct Transmission {
    std::shared_ptr<Flood> flood;
    std::size_t from = 0;
    int hop = 1;
    double due_s = 0;
    std::vector<std::size_t> receivers;
  };
  struct Transceiver {
    /// Empty while its agent is not live.
    std::optional<Point> place;
    std::optional<double> range_m;
    std::vector<SharedMessage> mailbox;
    /// Unspent budget carries over, up to what the largest message needs.
    std::size_t credit = 0;
    std::size_t largest = 0;
    /// The largest message of its own that did not fit at this step. It then relays nothing.
    std::size_t withheld = 0;
    /// The one of the step before, and the part of the credit that smaller ones may not spend.
    std::size_t awaited = 0;
    std::size_t reserved = 0;
  };

  /// Transceivers are in slots: the stations', and then the agents'.
  std::size_t slot_of(AgentId id) const {
    return is_station(id) ? id - kFirstStation : stations_ + id;
  }
  Transceiver& of(AgentId id) { return transceivers_[slot_of(id)]; }
  double range_of(std::size_t slot) const {
    return transceivers_[slot].range_m.value_or(options_.range_m);
  }
  std::vector<std::size_t> within_range(std::size_t from) const;
  bool reaches_all_at_once(const Message& message) const;
  bool afford(Transceiver& sender, std::size_t size);
  bool goes_out(const Packet& packet);
  void transmit(const std::shared_ptr<Flood>& flood, std::size_t from, int hop);
  void note_link(std::size_t from, std::size_t to);
  bool survives(const Packet& packet);

  RadioOptions options_;
  Codec codec_;
  Random random_;
  double time_s_ = 0;
  double silent_until_s_ = -kForever;
  std::size_t stations_;
  std::vector<Transceiver> transceivers_;
  /// The live slots, and how far east each is.
  std::vector<std::pair<double, std::size_t>> west_to_east_;
  std::vector<SharedMessage> for_all_;
  std::deque<Transmission> in_the_air_;
  std::vector<std::pair<AgentId, AgentId>> links_;
  Tally tally_;
};

}  // namespace roadsense
