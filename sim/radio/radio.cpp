#include "sim/radio/radio.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/base/step_time.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostLinks = 4000;

/// An agent sends one such message a step.
bool shows_as_link(const Message& message) {
  if (const auto* summaries = std::get_if<SegmentSummaries>(&message.content))
    return !summaries->local.empty();
  const auto* entries = std::get_if<Entries>(&message.content);
  return entries != nullptr ? !entries->is_answer : std::holds_alternative<Trail>(message.content);
}

}  // namespace

Radio::Radio(const RadioOptions& options, Codec codec, std::uint64_t seed,
             std::vector<Point> stations)
    : options_(options),
      codec_(codec),
      random_(seed, "radio"),
      stations_(stations.size()),
      transceivers_(stations_) {
  for (std::size_t slot = 0; slot < stations_; ++slot) transceivers_[slot].place = stations[slot];
}

void Radio::begin_step(double time_s, std::vector<std::optional<Point>> places) {
  time_s_ = time_s;
  transceivers_.resize(stations_ + places.size());
  for (AgentId id = 0; id < places.size(); ++id) of(id).place = places[id];
  west_to_east_.clear();
  for (std::size_t slot = 0; slot < transceivers_.size(); ++slot) {
    if (const auto& place = transceivers_[slot].place) west_to_east_.emplace_back(place->x, slot);
  }
  std::sort(west_to_east_.begin(), west_to_east_.end());
  links_.clear();
  if (!options_.budget) return;
  for (Transceiver& sender : transceivers_) {
    sender.credit = std::min(sender.credit, sender.largest) + *options_.budget;
    sender.awaited = std::exchange(sender.withheld, 0);
    // Half for it, or trails and walks would spend a small budget and no summary would ever go.
    sender.reserved = std::min(sender.awaited, sender.reserved + *options_.budget / 2);
  }
}

Radio::Packet Radio::pack(const Message& message) const {
  std::vector<std::byte> bytes = codec_.encode(message);
  auto decoded = codec_.decode(bytes);
  if (!decoded) throw std::runtime_error("a message holds a number that is not finite");
  Packet packet{std::make_shared<const Message>(std::move(*decoded)), bytes.size()};
  if (options_.corruption > 0) packet.bytes = std::move(bytes);
  return packet;
}

bool Radio::afford(Transceiver& sender, std::size_t size) {
  if (!options_.budget) return true;
  sender.largest = std::max(sender.largest, size);
  const bool is_awaited = size >= sender.awaited;
  if (size > sender.credit - (is_awaited ? 0 : sender.reserved)) {
    ++tally_.messages_withheld;
    return false;
  }
  sender.credit -= size;
  if (is_awaited) sender.reserved = 0;
  return true;
}

std::size_t Radio::room(AgentId agent) const {
  if (!options_.budget) return std::numeric_limits<std::size_t>::max();
  const Transceiver& sender = transceivers_[slot_of(agent)];
  return sender.credit - std::min(sender.credit, sender.reserved);
}

bool Radio::send(Packet packet) {
  const std::size_t from = slot_of(packet.message->origin);
  Transceiver& sender = transceivers_[from];
  if (!afford(sender, packet.size)) {
    sender.withheld = std::max(sender.withheld, packet.size);
    return false;
  }
  if (!reaches_all_at_once(*packet.message)) {
    auto flood =
        std::make_shared<Flood>(Flood{std::move(packet), std::vector<bool>(transceivers_.size())});
    flood->heard[from] = true;
    transmit(flood, from, 1);
  } else if (goes_out(packet)) {
    for_all_.push_back(packet.message);
    tally_.bytes_received += packet.size * (west_to_east_.size() - 1);
    if (!shows_as_link(*packet.message)) return true;
    for (std::size_t to = 0; to < transceivers_.size() && links_.size() < kMostLinks; ++to) {
      if (to != from && transceivers_[to].place) note_link(from, to);
    }
  }
  return true;
}

bool Radio::reaches_all_at_once(const Message& message) const {
  // What each agent must be handed for itself goes by mailbox in any case.
  return std::isinf(range_of(slot_of(message.origin))) && options_.loss == 0 &&
         options_.delay_s == 0 && options_.hops == 1 &&
         !std::holds_alternative<Note>(message.content) &&
         !std::holds_alternative<Closures>(message.content);
}

void Radio::bypass(const SharedMessage& message) {
  for (std::size_t to = stations_; to < transceivers_.size(); ++to) {
    Transceiver& receiver = transceivers_[to];
    if (receiver.place && to != slot_of(message->origin)) receiver.mailbox.push_back(message);
  }
}

std::vector<std::size_t> Radio::within_range(std::size_t from) const {
  const Point here = transceivers_[from].place.value();
  const double range_m = range_of(from);
  std::vector<std::size_t> slots;
  auto other = std::partition_point(west_to_east_.begin(), west_to_east_.end(),
                                    [&](const auto& at) { return here.x - at.first > range_m; });
  for (; other != west_to_east_.end() && other->first - here.x <= range_m; ++other) {
    const Point there = transceivers_[other->second].place.value();
    if (std::abs(there.y - here.y) > range_m) continue;
    if (std::isinf(range_m) || distance(here, there) <= range_m) slots.push_back(other->second);
  }
  std::sort(slots.begin(), slots.end());
  return slots;
}

bool Radio::goes_out(const Packet& packet) {
  tally_.bytes_sent += packet.size;
  tally_.bytes_by_kind[static_cast<std::size_t>(kind_of(packet.message->content))] += packet.size;
  ++tally_.messages_sent;
  return has_reached(time_s_, silent_until_s_) && survives(packet);
}

void Radio::transmit(const std::shared_ptr<Flood>& flood, std::size_t from, int hop) {
  if (!goes_out(flood->packet)) return;
  Transmission transmission{flood, from, hop, time_s_ + options_.delay_s};
  flood->heard.resize(transceivers_.size());
  for (const std::size_t to : within_range(from)) {
    if (flood->heard[to] || (options_.loss > 0 && random_.uniform() < options_.loss)) continue;
    transmission.receivers.push_back(to);
  }
  in_the_air_.push_back(std::move(transmission));
}

void Radio::note_link(std::size_t from, std::size_t to) {
  if (links_.size() == kMostLinks || from < stations_ || to < stations_) return;
  links_.emplace_back(from - stations_, to - stations_);
}

bool Radio::survives(const Packet& packet) {
  if (options_.corruption == 0 || random_.uniform() >= options_.corruption) return true;
  std::vector<std::byte> damaged = packet.bytes;
  const std::size_t place = random_.below(damaged.size());
  if (random_.below(2) == 0) {
    damaged.resize(place);
  } else {
    damaged[place] ^= static_cast<std::byte>(1 + random_.below(255));
  }
  if (codec_.decode(damaged)) throw std::logic_error("a damaged message was not noticed");
  ++tally_.messages_dropped;
  return false;
}

void Radio::deliver() {
  while (!in_the_air_.empty() && has_reached(time_s_, in_the_air_.front().due_s)) {
    const Transmission arriving = std::move(in_the_air_.front());
    in_the_air_.pop_front();
    if (!has_reached(time_s_, silent_until_s_)) continue;
    Flood& flood = *arriving.flood;
    std::vector<std::size_t> reached;
    for (const std::size_t to : arriving.receivers) {
      if (!transceivers_[to].place || flood.heard[to]) continue;
      flood.heard[to] = true;
      tally_.bytes_received += flood.packet.size;
      transceivers_[to].mailbox.push_back(flood.packet.message);
      if (shows_as_link(*flood.packet.message)) note_link(arriving.from, to);
      if (arriving.hop < options_.hops) reached.push_back(to);
    }
    for (const std::size_t relay : reached) {
      if (transceivers_[relay].withheld == 0 && afford(transceivers_[relay], flood.packet.size)) {
        transmit(arriving.flood, relay, arriving.hop + 1);
      }
    }
  }
}

std::vector<SharedMessage> Radio::collect(AgentId agent) {
  return std::exchange(of(agent).mailbox, {});
}

}  // namespace roadsense
