#include "sim/traffic/vehicles/demand.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"

namespace roadsense::vehicles {
namespace {

class TripList final : public Demand {
 public:
  explicit TripList(std::shared_ptr<const DemandTable> table) : table_(std::move(table)) {
    // The peak is the busiest hour, or all of a shorter list.
    const std::span<const DemandTable::Row> rows = table_->rows;
    const double period_s = std::clamp(rows.back().time_s - rows.front().time_s, kSlotS, kHourS);
    for (std::size_t first = 0, end = 0; first < rows.size(); ++first) {
      while (end < rows.size() && rows[end].time_s <= rows[first].time_s + period_s) ++end;
      if (end - first > peak_.size()) peak_ = rows.subspan(first, end - first);
    }
    peak_vph_ = static_cast<double>(peak_.size()) * kHourS / period_s;
  }

  std::optional<double> own_vph() const override { return peak_vph_; }

  double expected_trips(double from_s, double vph,
                        const DemandProfile& /*profile*/) const override {
    return vph / peak_vph_ * static_cast<double>(slot(from_s).size());
  }

  double begins_s() const override {
    return std::clamp(table_->rows.front().time_s, -2 * kHourS, 0.0);
  }

  std::vector<Router::Request> sample(std::size_t count, Random& random) const override {
    std::vector<Router::Request> trips;
    const double stride =
        std::max(1.0, static_cast<double>(peak_.size()) / static_cast<double>(count));
    for (double i = stride * random.uniform(); i < static_cast<double>(peak_.size()); i += stride) {
      const DemandTable::Row& row = peak_[static_cast<std::size_t>(i)];
      trips.push_back({row.from, row.to});
    }
    return trips;
  }

  std::vector<Departure> departures(double from_s, double vph,
                                    const TrafficDay& day) const override {
    Random random = slot_random(day.seed, from_s);
    std::vector<Departure> all;
    const std::span<const DemandTable::Row> rows = slot(from_s);
    for (const DemandTable::Row& listed : rows) {
      const std::size_t copies = whole_count(vph / peak_vph_, random);
      for (std::size_t copy = 0; copy < copies; ++copy) {
        const DemandTable::Row& row = day.is_earlier ? rows[random.below(rows.size())] : listed;
        const bool is_on_time = copy == 0 && !day.is_earlier;
        all.push_back(
            {is_on_time ? row.time_s : from_s + kSlotS * random.uniform(), {row.from, row.to}});
      }
    }
    return all;
  }

 private:
  std::span<const DemandTable::Row> slot(double from_s) const {
    const auto first_from = [&](double time_s) {
      return std::ranges::lower_bound(table_->rows, time_s, {}, &DemandTable::Row::time_s);
    };
    return {first_from(from_s), first_from(from_s + kSlotS)};
  }

  std::shared_ptr<const DemandTable> table_;
  std::span<const DemandTable::Row> peak_;
  double peak_vph_ = 0;
};

class TripMatrix final : public Demand {
 public:
  explicit TripMatrix(std::shared_ptr<const DemandTable> table) : table_(std::move(table)) {
    double total = 0;
    for (const DemandTable::Row& row : table_->rows) running_sums_.push_back(total += row.trips);
  }

  std::optional<double> own_vph() const override { return running_sums_.back(); }

  /// Evenly through the matrix, so that each cell gets nearly its share.
  std::vector<Router::Request> sample(std::size_t count, Random& random) const override {
    std::vector<Router::Request> trips;
    trips.reserve(count);
    const double offset = random.uniform();
    for (std::size_t i = 0; i < count; ++i) {
      const double place =
          (static_cast<double>(i) + offset) / static_cast<double>(count) * running_sums_.back();
      const DemandTable::Row& row =
          table_->rows[std::ranges::lower_bound(running_sums_, place) - running_sums_.begin()];
      trips.push_back({row.from, row.to});
    }
    return trips;
  }

  std::vector<Departure> departures(double from_s, double vph,
                                    const TrafficDay& day) const override {
    Random random = slot_random(day.seed, from_s);
    const double count = expected_trips(from_s, vph, day.profile);
    std::vector<Departure> all;
    for (const Router::Request& trip : sample(whole_count(count, random), random)) {
      all.push_back({from_s + kSlotS * random.uniform(), trip});
    }
    return all;
  }

 private:
  std::shared_ptr<const DemandTable> table_;
  std::vector<double> running_sums_;
};

}  // namespace

std::unique_ptr<Demand> given_demand(std::shared_ptr<const DemandTable> table) {
  if (table->is_matrix) return std::make_unique<TripMatrix>(std::move(table));
  return std::make_unique<TripList>(std::move(table));
}

Random slot_random(std::uint64_t seed, double from_s) {
  return {seed, "departures", static_cast<std::uint64_t>(std::llround(from_s / Demand::kSlotS))};
}

std::size_t whole_count(double count, Random& random) {
  return static_cast<std::size_t>(count + random.uniform());
}

}  // namespace roadsense::vehicles
