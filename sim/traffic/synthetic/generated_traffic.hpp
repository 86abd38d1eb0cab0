#pragma once

#include <cstdint>
#include <map>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "sim/traffic/queue.hpp"
#include "sim/traffic/speed_field.hpp"

namespace roadsense {

/// Made-up traffic on any network, as a function of a seed and the clock alone.
///
/// A segment's load is the demand of that hour times its exposure: main roads, the centre and the
/// way that commuters take are exposed most. Bottlenecks that stay and surges that pass scale the
/// load, both spread along roads. Speed holds up under load and then breaks down, as on a real
/// road. Incidents come at random and send queues upstream.
class GeneratedTraffic final : public SpeedField {
 public:
  /// `incident_rate` counts incidents an hour on a thousand segments. `network` must outlive this.
  GeneratedTraffic(const Network& network, std::uint64_t seed, double incident_rate);

  /// The clock counts from some midnight.
  void speeds_at(double clock_s, std::span<double> speeds_kmh) override;
  bool reacts_to_closures() const override { return true; }
  std::vector<Queue> incidents_between(double after_s, double until_s) const override;

 private:
  /// Noise of standard deviation about 1 that is alike along a road.
  std::vector<double> noise_along_roads(std::string_view concern, std::int64_t index) const;
  const std::vector<double>& surge(std::int64_t period);
  std::vector<Queue> incidents_in(std::int64_t period) const;
  std::vector<double> incident_shares(double clock_s);

  const Network& network_;
  std::uint64_t seed_;
  double incident_rate_;
  /// By link: how closely its two segments go together.
  std::vector<double> ties_;
  /// By SegmentIndex.
  std::vector<double> free_kmh_;
  std::vector<double> exposure_;
  /// From -1, out of town, to 1, towards the centre.
  std::vector<double> inbound_;
  /// Running sums of each segment's share of the incidents.
  std::vector<double> risk_;
  /// By period of the clock; only those in use are kept.
  std::map<std::int64_t, std::vector<double>> surges_;
  std::map<std::int64_t, std::vector<Queue>> incidents_;
};

}  // namespace roadsense
