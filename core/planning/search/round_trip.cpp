#include "core/planning/search/round_trip.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/interrupt.hpp"
#include "core/planning/search/surroundings.hpp"
#include "core/planning/tuning.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense::planning {
namespace {

constexpr double kLeastSaving = 1e-6;

/// From each stop to the nearest that is still to do.
std::vector<SegmentIndex> nearest_first(const AgentView& agent, SegmentIndex from,
                                        std::span<const SegmentIndex> stops) {
  SegmentNumbers numbers;
  for (const SegmentIndex s : stops) numbers.add(s);
  std::vector<bool> done(numbers.size());
  std::vector<SegmentIndex> order;
  const auto is_to_do = [&](SegmentIndex s, double /*after_s*/) {
    const auto stop = numbers.find(s);
    if (!stop || done[*stop]) return false;
    done[*stop] = true;
    return true;
  };
  while (order.size() < done.size()) {
    const Walk way = quickest_walk(agent, order.empty() ? from : order.back(), is_to_do);
    if (way.empty()) break;
    order.push_back(way.back());
  }
  return order;
}

/// A closed route that is shortened by letting two stretches change places. One-way streets rule
/// out the usual move of reversing one.
class Route {
 public:
  Route(const AgentView& agent, std::span<const SegmentIndex> stops)
      : order_(stops.size()), legs_(stops.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    place_ = order_;
    SegmentNumbers numbers;
    for (const SegmentIndex s : stops) numbers.add(s);
    for (const std::size_t from : order_) {
      bool has_next = false;
      quickest_walk(agent, stops[from], [&](SegmentIndex s, double after_s) {
        const auto to = numbers.find(s);
        if (!to) return false;
        has_next = has_next || *to == after(from);
        if (legs_[from].size() < kPlanner.tour.near_stops || *to == after(from))
          legs_[from].push_back({*to, after_s});
        return has_next && legs_[from].size() >= std::min(kPlanner.tour.near_stops, size());
      });
    }
  }

  /// Replaces the legs a-b, c-d and e-f by a-d, c-f and e-b, if any such saves time.
  bool shorten_after(std::size_t a) {
    const std::size_t b = after(a);
    const double a_to_b_s = time_s(a, b);
    const auto beyond_b = [&](std::size_t stop) {
      return (place_[stop] + size() - place_[b]) % size();
    };
    for (const Leg& to_d : legs_[a]) {
      if (to_d.time_s >= a_to_b_s) break;
      if (to_d.to == a) continue;
      const std::size_t c = before(to_d.to);
      const double saved_s = a_to_b_s - to_d.time_s + time_s(c, to_d.to);
      for (const Leg& to_f : legs_[c]) {
        if (to_f.time_s >= saved_s) break;
        if (beyond_b(to_f.to) <= beyond_b(to_d.to)) continue;
        const std::size_t e = before(to_f.to);
        if (saved_s - to_f.time_s + time_s(e, to_f.to) - time_s(e, b) < kLeastSaving) continue;
        const auto d_at = static_cast<std::ptrdiff_t>(beyond_b(to_d.to));
        const auto f_at = static_cast<std::ptrdiff_t>(beyond_b(to_f.to));
        std::rotate(order_.begin(), std::ranges::find(order_, b), order_.end());
        std::rotate(order_.begin(), order_.begin() + d_at, order_.begin() + f_at);
        for (std::size_t i = 0; i < size(); ++i) place_[order_[i]] = i;
        return true;
      }
    }
    return false;
  }

  std::size_t size() const { return order_.size(); }
  std::size_t after(std::size_t stop) const { return order_[(place_[stop] + 1) % size()]; }

 private:
  struct Leg {
    std::size_t to = 0;
    double time_s = 0;
  };

  std::size_t before(std::size_t stop) const {
    return order_[(place_[stop] + size() - 1) % size()];
  }
  double time_s(std::size_t from, std::size_t to) const {
    constexpr double kTooFar = 1e7;
    const auto leg = std::ranges::find(legs_[from], to, &Leg::to);
    return leg == legs_[from].end() ? kTooFar : leg->time_s;
  }

  std::vector<std::size_t> order_;
  std::vector<std::size_t> place_;
  /// From each stop, the quickest first.
  std::vector<std::vector<Leg>> legs_;
};

}  // namespace

std::vector<SegmentIndex> round_trip(const AgentView& agent, SegmentIndex from,
                                     std::span<const SegmentIndex> stops) {
  const std::vector<SegmentIndex> first_order = nearest_first(agent, from, stops);
  Route route(agent, first_order);
  for (bool shortened = true; shortened;) {
    stop_if_interrupted();
    shortened = false;
    for (std::size_t stop = 0; stop < route.size(); ++stop) shortened |= route.shorten_after(stop);
  }
  std::vector<SegmentIndex> order;
  for (std::size_t stop = 0; order.size() < route.size(); stop = route.after(stop)) {
    order.push_back(first_order[stop]);
  }
  return order;
}

}  // namespace roadsense::planning
