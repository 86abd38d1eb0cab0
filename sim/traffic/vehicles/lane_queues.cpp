#include "sim/traffic/vehicles/lane_queues.hpp"

#include "core/base/interrupt.hpp"
#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/signals.hpp"

#include <bit>
#include <utility>

namespace roadsense::vehicles {
namespace {

/// A driver's need for a gap shrinks to nothing over this long a wait.
constexpr double kImpatienceS = 60;
/// The length over which an incident slows the traffic.
constexpr double kSceneM = 200;
/// How long it takes drivers who block one another all round a ring to edge forward together.
constexpr double kGridlockS = 6;
constexpr std::size_t kLongestRing = 60;
constexpr double kFollowingHeadways = 1.5;
/// A shorter hold-up slows a vehicle without stopping it.
constexpr double kStoppingS = 2;

}  // namespace

LaneQueues::LaneQueues(const TrafficPlan& plan, double start_s, Listener listener)
    : plan_(plan),
      listener_(std::move(listener)),
      now_s_(start_s),
      last_taken_s_(layout_.turns.size(), -HUGE_VAL),
      capacity_shares_(layout_.roads.size(), 1),
      waiting_(layout_.roads.size()) {
  std::size_t places = 0;
  lanes_.reserve(layout_.lanes + layout_.roads.size());
  for (SegmentIndex s = 0; s < layout_.roads.size(); ++s) {
    for (std::uint32_t lane = 0; lane < layout_.roads[s].lanes; ++lane) {
      lanes_.push_back(
          {.segment = s, .first_place = std::exchange(places, places + layout_.roads[s].places)});
    }
  }
  for (SegmentIndex s = 0; s < layout_.roads.size(); ++s) lanes_.push_back({.segment = s});
  freed_s_.assign(places, -HUGE_VAL);
}

VehicleIndex LaneQueues::add(Vehicle vehicle) {
  if (unused_.empty()) {
    unused_.push_back(vehicles_.size());
    vehicles_.emplace_back();
  }
  const VehicleIndex index = unused_.back();
  unused_.pop_back();
  vehicle.segment = vehicle.route.first;
  vehicle.entered_s = vehicle.ready_s = now_s_;
  vehicles_[index] = std::move(vehicle);
  append(layout_.lanes + vehicles_[index].segment, index);
  return index;
}

void LaneQueues::run_until(double time_s) {
  stop_if_interrupted();
  while (!events_.empty() && events_.top().time_s <= time_s) {
    const Event event = events_.top();
    events_.pop();
    if (event.time_s != lanes_[event.lane].due_s) continue;
    lanes_[event.lane].due_s = HUGE_VAL;
    now_s_ = event.time_s;
    try_to_move(event.lane);
  }
  now_s_ = std::max(now_s_, time_s);
}

double LaneQueues::at_line_s(const Lane& lane) const {
  const bool is_on_road = vehicles_[lane.head].lane != kNone;
  const double headway_s =
      is_on_road ? layout_.roads[lane.segment].headway_s / capacity_shares_[lane.segment] : 0;
  return std::isinf(headway_s)
             ? headway_s
             : std::max(vehicles_[lane.head].ready_s, lane.last_exit_s + headway_s);
}

void LaneQueues::schedule(std::uint32_t lane, double time_s) {
  Lane& own = lanes_[lane];
  if (own.head == kNone) return;
  const double since_s = at_line_s(own);
  time_s = std::max({time_s, since_s, now_s_});
  if (time_s == std::exchange(own.due_s, time_s) || std::isinf(time_s)) return;
  events_.push({time_s, since_s, lane});
}

/// A gap is judged by the time since the last vehicle crossed, and not by that until the next. For
/// a steady stream the two are alike, and this needs no look ahead.
double LaneQueues::right_of_way_s(TurnIndex index, double since_s) const {
  const Turn& turn = layout_.turns[index];
  double latest_s = HUGE_VAL;
  if (turn.signal != kNone) {
    const SignalPlan::Green green = green_from(plan_.signals[turn.signal], now_s_);
    if (green.from_s > now_s_ || !green.gives_way) return green.from_s;
    // One that has waited in the junction leaves it as the lights change.
    latest_s = green.until_s - 0.01;
  }
  double crossed_s = -HUGE_VAL;
  for (const TurnIndex foe : layout_.foes(index))
    crossed_s = std::max(crossed_s, last_taken_s_[foe]);
  const double patience = std::clamp(1 - (crossed_s - since_s) / kImpatienceS, 0.0, 1.0);
  return std::min(crossed_s + patience * turn.critical_gap_s(), latest_s);
}

LaneQueues::Room LaneQueues::room_on(SegmentIndex segment, TurnIndex onward) const {
  const Road& road = layout_.roads[segment];
  const std::uint32_t allowed = onward == kNone ? kNone : layout_.turns[onward].lanes;
  Room best;
  std::uint32_t fewest = kNone;
  for (std::uint32_t i = 0; i < road.lanes; ++i) {
    const Lane& lane = lanes_[road.first_lane + i];
    const std::uint32_t count = lane.entries - lane.exits;
    if ((allowed >> i & 1U) == 0 || count == road.places) continue;
    // The place is that of the vehicle a whole lane's length ahead, once its leaving has been felt.
    const double freed_s = freed_s_[lane.first_place + lane.entries % road.places];
    const double from_s = std::max({now_s_, freed_s, lane.last_entry_s + road.headway_s});
    if (std::pair(from_s, count) >= std::pair(best.from_s, fewest)) continue;
    best = {road.first_lane + i, from_s};
    fewest = count;
  }
  return best;
}

void LaneQueues::try_to_move(std::uint32_t index) {
  Lane& lane = lanes_[index];
  const Vehicle& vehicle = vehicles_[lane.head];
  const bool sets_out = is_waiting_room(index);
  const TurnIndex turn = sets_out ? kNone : vehicle.next_turn();
  if (!sets_out && turn == kNone) return end_trip(take_head(index), !vehicle.is_cut_off);

  const double since_s = at_line_s(lane);
  if (const double free_s = sets_out ? now_s_ : right_of_way_s(turn, since_s); free_s > now_s_) {
    return schedule(index, free_s);
  }
  const SegmentIndex next = sets_out ? vehicle.segment : layout_.turns[turn].to;
  const Room room = room_on(next, sets_out ? vehicle.next_turn() : vehicle.turn_after_next());
  if (room.from_s > now_s_) {
    if (room.lane != kNone) return schedule(index, room.from_s);
    if (now_s_ >= since_s + kPatienceS) return end_trip(take_head(index), false);
    if (!sets_out && now_s_ >= since_s + kGridlockS && turn_ring(index)) return;
    if (std::ranges::count(waiting_[next], index) == 0) waiting_[next].push_back(index);
    return schedule(index, sets_out ? since_s + kPatienceS
                                    : std::min(now_s_ + kGridlockS, since_s + kPatienceS));
  }

  double speed = vehicle.line_speed;
  if (sets_out || now_s_ > since_s + kStoppingS) {
    speed = kStartingSpeed;
  } else if (now_s_ > vehicle.ready_s) {
    speed = std::min(speed, speed_after(lane.last_speed, kJamSpacingM));
  }
  lane.last_speed = static_cast<float>(speed);
  const VehicleIndex moving = take_head(index);
  if (!sets_out) {
    last_taken_s_[turn] = now_s_;
    ++vehicles_[moving].turns_made;
  }
  enter(room.lane, moving, speed, sets_out ? 0 : layout_.turns[turn].length_m);
}

std::uint32_t LaneQueues::full_lane_ahead(std::uint32_t index) const {
  const Vehicle& vehicle = vehicles_[lanes_[index].head];
  if (vehicle.next_turn() == kNone || at_line_s(lanes_[index]) > now_s_) return kNone;
  const SegmentIndex next = layout_.turns[vehicle.next_turn()].to;
  const TurnIndex onward = vehicle.turn_after_next();
  if (room_on(next, onward).lane != kNone) return kNone;
  return layout_.roads[next].first_lane +
         (onward == kNone ? 0 : std::countr_zero(layout_.turns[onward].lanes));
}

bool LaneQueues::turn_ring(std::uint32_t first) {
  std::vector<std::uint32_t> ring{first};
  for (std::uint32_t lane = full_lane_ahead(first); lane != first; lane = full_lane_ahead(lane)) {
    if (lane == kNone || ring.size() == kLongestRing) return false;
    ring.push_back(lane);
  }
  std::vector<VehicleIndex> heads(ring.size());
  std::ranges::transform(ring, heads.begin(), [&](std::uint32_t lane) { return take_head(lane); });
  for (std::size_t i = 0; i < ring.size(); ++i) {
    ++vehicles_[heads[i]].turns_made;
    enter(ring[(i + 1) % ring.size()], heads[i], kStartingSpeed, 0);
  }
  return true;
}

VehicleIndex LaneQueues::take_head(std::uint32_t index) {
  Lane& lane = lanes_[index];
  const VehicleIndex head = lane.head;
  if (!is_waiting_room(index)) {
    listener_.passed(head, now_s_);
    const Road& road = layout_.roads[lane.segment];
    double freed_s = now_s_ + road.wave_s;
    // Drivers who are merely slow, or are speeding up, take no capacity away.
    if (const double entered_s = vehicles_[head].entered_s;
        now_s_ - entered_s < road.slowest_s + road.headway_s) {
      freed_s = std::min(freed_s, entered_s + 1.0 * road.places * road.headway_s);
    }
    freed_s_[lane.first_place + lane.exits % road.places] = freed_s;
    for (const std::uint32_t waiting : waiting_[lane.segment]) schedule(waiting, now_s_);
    waiting_[lane.segment].clear();
  }
  ++lane.exits;
  lane.last_exit_s = now_s_;
  lane.head = std::exchange(vehicles_[head].behind, kNone);
  lane.due_s = HUGE_VAL;
  schedule(index, now_s_);
  return head;
}

void LaneQueues::append(std::uint32_t index, VehicleIndex vehicle) {
  Lane& lane = lanes_[index];
  const bool is_first = lane.head == kNone;
  (is_first ? lane.head : vehicles_[lane.tail].behind) = vehicle;
  lane.tail = vehicle;
  ++lane.entries;
  lane.last_entry_s = now_s_;
  if (is_first) schedule(index, now_s_);
}

double LaneQueues::crossing_s(SegmentIndex segment, double entry, double exit, double pace) const {
  const Road& road = layout_.roads[segment];
  const double free_s = unhindered_s(road.length_m, entry, road.cruise, exit, pace);
  if (capacity_shares_[segment] == 1) return free_s;
  const double scene_s = std::min<double>(road.length_m, kSceneM) / road.cruise;
  return free_s + scene_s * (1 / std::max(capacity_shares_[segment], 0.1F) - 1);
}

double LaneQueues::exit_speed(const Vehicle& vehicle) const {
  double speed = layout_.roads[vehicle.segment].cruise;
  // Twice the braking times the distance, from the end of the segment on.
  double slack = 0;
  for (const TurnIndex index : std::span(vehicle.route.turns).subspan(vehicle.turns_made)) {
    const Turn& turn = layout_.turns[index];
    speed = std::min(speed, std::sqrt(turn.speed * turn.speed + slack));
    slack += 2 * kBraking * (turn.length_m + layout_.roads[turn.to].length_m);
    if (slack > speed * speed) break;
  }
  return speed;
}

void LaneQueues::enter(std::uint32_t lane, VehicleIndex index, double speed, double junction_m) {
  Vehicle& vehicle = vehicles_[index];
  vehicle.segment = lanes_[lane].segment;
  vehicle.lane = lane;
  const Road& road = layout_.roads[vehicle.segment];
  const double entry = std::min<double>(speed_after(speed, junction_m), road.cruise);
  const double exit = exit_speed(vehicle);
  vehicle.entered_s = now_s_ + 2 * junction_m / (speed + entry);
  // In dense traffic even a slow driver keeps up with the one ahead.
  const bool follows = now_s_ - lanes_[lane].last_entry_s < kFollowingHeadways * road.headway_s;
  vehicle.ready_s =
      vehicle.entered_s + crossing_s(vehicle.segment, entry, exit,
                                     follows ? std::min(vehicle.pace, 1.0F) : vehicle.pace);
  vehicle.line_speed =
      static_cast<float>(std::min({exit, 1.0 * road.cruise, speed_after(entry, road.length_m)}));
  append(lane, index);
}

void LaneQueues::end_trip(VehicleIndex vehicle, bool arrived) {
  listener_.ended(vehicle, now_s_, arrived);
  vehicles_[vehicle] = {};
  unused_.push_back(vehicle);
}

void LaneQueues::redirect(VehicleIndex index, std::span<const TurnIndex> turns, bool is_cut_off) {
  Vehicle& vehicle = vehicles_[index];
  vehicle.route.turns.assign(turns.begin(), turns.end());
  vehicle.turns_made = 0;
  vehicle.is_cut_off = is_cut_off;
  if (vehicle.lane != kNone) schedule(vehicle.lane, now_s_);
}

void LaneQueues::set_capacity_share(SegmentIndex segment, double share) {
  capacity_shares_[segment] = static_cast<float>(share);
  const Road& road = layout_.roads[segment];
  for (std::uint32_t lane = 0; lane < road.lanes; ++lane) schedule(road.first_lane + lane, now_s_);
}

}  // namespace roadsense::vehicles
