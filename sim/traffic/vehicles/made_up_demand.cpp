#include "sim/traffic/vehicles/demand.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <roadsense/error.hpp>

#include "core/base/step_time.hpp"
#include "core/road/reach.hpp"

namespace roadsense::vehicles {
namespace {

/// Over this distance, the wish to make a trip falls to 1/e.
constexpr double kDeterrenceM = 2500;
constexpr double kLongestTripInDeterrences = 5;
/// Shorter trips are mostly walked.
constexpr double kWalkingM = 600;
/// Each lane of a main road that leaves the map brings as many trips as this much street.
constexpr double kGateM = 2500;
/// Of a district's trips, and of all, from one day to the next.
constexpr double kDistrictSpread = 0.15;
constexpr double kDaySpread = 0.03;
/// Of the trips in the morning rush, those that go from home.
constexpr double kOutboundAtPeak = 0.7;

/// Draws items by their weights.
class Urn {
 public:
  void add(std::uint32_t item, double weight) {
    if (weight <= 0) return;
    sums_.push_back(total() + weight);
    items_.push_back(item);
  }
  double total() const { return sums_.empty() ? 0 : sums_.back(); }
  std::uint32_t draw(Random& random) const {
    return items_[std::ranges::lower_bound(sums_, random.uniform() * total()) - sums_.begin()];
  }

 private:
  std::vector<std::uint32_t> items_;
  std::vector<double> sums_;
};

/// The homes or the jobs of a district. One-way roads at the map's edge serve in one direction
/// only.
struct Places {
  Urn origins;
  Urn destinations;

  double weight() const { return std::min(origins.total(), destinations.total()); }
};

struct District {
  Point centre;
  Places homes;
  Places jobs;
  /// The districts where those who live here work.
  Urn workplaces;
};

class GravityDemand final : public Demand {
 public:
  GravityDemand(const RoadLayout& layout, const Router& router) : network_(layout.network) {
    double length_m = 0;
    for (SegmentIndex s = 0; s < network_.size(); ++s) {
      const auto share = 1.0 / static_cast<double>(network_.size());
      centre_ = {centre_.x + share * network_.midpoint(s).x,
                 centre_.y + share * network_.midpoint(s).y};
      length_m += share * network_.segment(s).length_m;
    }
    for (SegmentIndex s = 0; s < network_.size(); ++s) {
      radius_m_ += distance(network_.midpoint(s), centre_) / static_cast<double>(network_.size());
    }
    const Reach reach(network_);
    for (const std::vector<SegmentIndex>& segments : router.districts())
      add_district(segments, reach);
    // A regional model has only main roads, and longer trips.
    connect(std::max(kDeterrenceM, 3 * length_m));
    if (residents_.total() == 0)
      throw InputError(
          "no demand can be made for a network with no way round; give traffic.demand");
  }

  std::optional<double> own_vph() const override { return {}; }

  std::vector<Router::Request> sample(std::size_t count, Random& random) const override {
    std::vector<Router::Request> trips(count);
    for (Router::Request& trip : trips) trip = draw(residents_, kOutboundAtPeak, random);
    return trips;
  }

  std::vector<Departure> departures(double from_s, double vph,
                                    const TrafficDay& day) const override {
    Random of_day(day.seed, "day");
    const auto factor_of = [&](double spread) {
      return day.is_average ? 1 : std::exp(spread * of_day.normal());
    };
    const double level = vph * factor_of(kDaySpread);
    Urn today;
    for (std::uint32_t d = 0; d < districts_.size(); ++d) {
      const double weight = districts_[d].workplaces.total() > 0 ? districts_[d].homes.weight() : 0;
      today.add(d, weight * factor_of(kDistrictSpread));
    }
    // Most go from home at 07:00, and most go back at 19:00.
    const double turn = 2 * std::numbers::pi * (day.profile.clock_s + from_s - 7 * kHourS) / kDayS;
    const double outbound = 0.5 + (kOutboundAtPeak - 0.5) * std::cos(turn);

    Random random = slot_random(day.seed, from_s);
    std::vector<Departure> all(whole_count(expected_trips(from_s, level, day.profile), random));
    for (Departure& departure : all)
      departure = {from_s + kSlotS * random.uniform(), draw(today, outbound, random)};
    return all;
  }

 private:
  /// A main road that ends at nothing but its own way back.
  bool is_gate(SegmentIndex s, std::span<const SegmentIndex> beyond) const {
    const Segment& segment = network_.segment(s);
    return segment.road_class <= RoadClass::secondary &&
           std::ranges::all_of(beyond, [&](SegmentIndex other) {
             return distance(network_.midpoint(other), network_.midpoint(s)) <
                    0.1 * segment.length_m;
           });
  }

  void add_district(std::span<const SegmentIndex> segments, const Reach& reach) {
    // For each metre, by RoadClass.
    constexpr std::array kHomes{0.0, 0.05, 0.4, 0.6, 0.9, 1.0, 0.3, 1.0};
    constexpr std::array kJobs{0.0, 0.3, 2.0, 1.8, 1.4, 0.7, 0.7, 1.0};
    constexpr double kAnywhere = 1e-3;
    District& district = districts_.emplace_back();
    for (const SegmentIndex s : segments) {
      const Segment& segment = network_.segment(s);
      const Point here = network_.midpoint(s);
      const auto count = static_cast<double>(segments.size());
      district.centre = {district.centre.x + here.x / count, district.centre.y + here.y / count};
      const auto rank = static_cast<std::size_t>(segment.road_class);
      const double central = std::exp(-2 * std::pow(distance(here, centre_) / radius_m_, 2));
      const double homes = (kAnywhere + kHomes[rank]) * segment.length_m;
      const double jobs = (kAnywhere + kJobs[rank]) * segment.length_m * (0.5 + 2 * central);
      const double gate = kGateM * segment.lanes;
      if (reach.leads_in(s)) {
        const double from_outside = is_gate(s, network_.predecessors(s)) ? gate : 0;
        district.homes.origins.add(s, homes + from_outside);
        district.jobs.origins.add(s, jobs + from_outside);
      }
      if (reach.is_led_to(s)) {
        const double to_outside = is_gate(s, network_.successors(s)) ? gate : 0;
        district.homes.destinations.add(s, homes + to_outside);
        district.jobs.destinations.add(s, jobs + to_outside);
      }
    }
  }

  void connect(double deterrence_m) {
    for (std::uint32_t home = 0; home < districts_.size(); ++home) {
      District& district = districts_[home];
      for (std::uint32_t work = 0; work < districts_.size(); ++work) {
        const double away_m =
            std::max(distance(district.centre, districts_[work].centre), 0.2 * kWalkingM);
        if (away_m > kLongestTripInDeterrences * deterrence_m) continue;
        const double driven = -std::expm1(-std::pow(away_m / kWalkingM, 2));
        district.workplaces.add(
            work, districts_[work].jobs.weight() * driven * std::exp(-away_m / deterrence_m));
      }
      if (district.workplaces.total() > 0) residents_.add(home, district.homes.weight());
    }
  }

  Router::Request draw(const Urn& residents, double outbound, Random& random) const {
    const District& home = districts_[residents.draw(random)];
    const District& work = districts_[home.workplaces.draw(random)];
    const bool from_home = random.uniform() < outbound;
    const SegmentIndex from = (from_home ? home.homes : work.jobs).origins.draw(random);
    return {from, (from_home ? work.jobs : home.homes).destinations.draw(random)};
  }

  const Network& network_;
  Point centre_;
  double radius_m_ = 1;
  std::vector<District> districts_;
  Urn residents_;
};

}  // namespace

std::unique_ptr<Demand> made_up_demand(const RoadLayout& layout, const Router& router) {
  return std::make_unique<GravityDemand>(layout, router);
}

}  // namespace roadsense::vehicles
