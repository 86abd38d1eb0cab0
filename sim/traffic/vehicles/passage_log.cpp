#include "sim/traffic/vehicles/passage_log.hpp"

#include "core/base/parallel.hpp"
#include "sim/traffic/vehicles/driving.hpp"

#include <utility>

namespace roadsense::vehicles {

PassageLog::PassageLog(const RoadLayout& layout, const LaneQueues& queues)
    : layout_(layout), queues_(queues), sums_(layout.roads.size()) {}

double PassageLog::time_on_s(const Vehicle& vehicle, double until_s) const {
  return vehicles::time_on_s(layout_.roads[vehicle.segment].length_m, vehicle.entered_s,
                             vehicle.ready_s, until_s);
}

void PassageLog::add(const Vehicle& vehicle, double left_s) {
  Sums& sums = sums_[vehicle.segment];
  sums.passages += 1;
  const double seconds = time_on_s(vehicle, left_s);
  sums.seconds += seconds;
  passages_.push_back({vehicle.entered_s, left_s, seconds, vehicle.segment,
                       std::exchange(sums.latest, passages_.size()), vehicle.lane,
                       vehicle.ready_s});
}

void PassageLog::begin_step() {
  for (const Passage& passage : passages_) {
    Sums& sums = sums_[passage.segment];
    sums.last_entry_s = std::max(sums.last_entry_s, passage.entered_s);
    sums.latest = kNone;
  }
  passages_.clear();
}

TrafficTotals PassageLog::totals() const {
  const std::vector<double> zeros(sums_.size());
  TrafficTotals totals{zeros, zeros, zeros};
  parallel_each(sums_.size(), [&](SegmentIndex s) {
    totals.vehicles[s] = sums_[s].passages;
    totals.metres[s] = sums_[s].passages * layout_.roads[s].length_m;
    totals.seconds[s] = sums_[s].seconds;
    queues_.for_each_on(s, [&](const Vehicle& vehicle, double metres) {
      totals.vehicles[s] += 1;
      totals.metres[s] += metres;
      totals.seconds[s] += time_on_s(vehicle, queues_.now_s());
    });
  });
  return totals;
}

double PassageLog::mean_kmh(SegmentIndex s) const {
  double count = 0;
  double seconds = 0;
  for (std::uint32_t i = sums_[s].latest; i != kNone; i = passages_[i].earlier) {
    count += 1;
    seconds += passages_[i].seconds;
  }
  return count > 0 ? kKmh * count * layout_.roads[s].length_m / seconds : NAN;
}

double PassageLog::last_entry_s(SegmentIndex s, double time_s) const {
  double last_s = sums_[s].last_entry_s;
  const auto note = [&](double entered_s) {
    if (entered_s <= time_s) last_s = std::max(last_s, entered_s);
  };
  for (std::uint32_t i = sums_[s].latest; i != kNone; i = passages_[i].earlier)
    note(passages_[i].entered_s);
  queues_.for_each_on(s,
                      [&](const Vehicle& vehicle, double /*metres*/) { note(vehicle.entered_s); });
  return last_s;
}

double PassageLog::exit_s(SegmentIndex s, double entered_s) const {
  for (std::uint32_t i = sums_[s].latest; i != kNone; i = passages_[i].earlier) {
    if (passages_[i].entered_s == entered_s) return passages_[i].left_s;
  }
  double left_s = -HUGE_VAL;
  queues_.for_each_on(s, [&](const Vehicle& vehicle, double /*metres*/) {
    if (vehicle.entered_s == entered_s) left_s = HUGE_VAL;
  });
  return left_s;
}

}  // namespace roadsense::vehicles
