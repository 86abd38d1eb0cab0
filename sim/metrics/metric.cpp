#include "sim/metrics/metric.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <map>
#include <roadsense/error.hpp>

#include "sim/metrics/sums.hpp"

namespace roadsense {

std::span<const Metric> known_metrics() {
  using enum Metric::Best;
  using enum Metric::Scope;
  using Sums = const ScoreSums&;
  static const std::vector<Metric> metrics{
      {"rmse", "Error of the best of all cars' maps", "km/h", lowest, step,
       [](Sums s) { return s.best.rmse(); }},
      {"agent_rmse", "Error of a car's own map", "km/h", lowest, step,
       [](Sums s) { return s.own.rmse(); }},
      {"worst_agent_rmse", "Error of the worst car's map", "km/h", lowest, step,
       [](Sums s) { return std::sqrt(ratio(s.worst_squared, s.agent_count)); }},
      {"disagreement", "Distance of a car's map from the cars' average", "km/h", lowest, step,
       [](Sums s) { return std::sqrt(ratio(s.spread_squared, s.agent_count)); }},
      {"prior_rmse", "Error with no measurements", "km/h", lowest, step,
       [](Sums s) { return std::sqrt(ratio(s.prior_squared, s.best.count)); }},
      {"mae", "Mean absolute error", "km/h", lowest, step,
       [](Sums s) { return ratio(s.best.absolute, s.best.count); }},
      {"nlpd", "Negative log density of the truth", "nats", lowest, step,
       [](Sums s) { return ratio(s.log_loss, s.best.count); }},
      {"coverage95", "Share of the truth inside the 95% band", "", nominal, step,
       [](Sums s) { return s.best.coverage(0.95); }, 0.95},
      {"congestion_precision", "Share of the congestion shown that was real", "", highest, step,
       [](Sums s) { return ratio(s.found_jams, s.claimed_jams); }},
      {"congestion_recall", "Share of the real congestion that was shown", "", highest, step,
       [](Sums s) { return ratio(s.found_jams, s.true_jams); }},
      {"congestion_f1", "F1 score of the congestion shown", "", highest, step,
       [](Sums s) { return ratio(2 * s.found_jams, s.claimed_jams + s.true_jams); }},
      {"agent_coverage95", "Share of the truth inside the 95% band of a car's own map", "", nominal,
       step, [](Sums s) { return s.own.coverage(0.95); }, 0.95},
      {"weighted_rmse", "Error of a car's own map, by the task's weights", "km/h", lowest, step,
       [](Sums s) { return std::sqrt(ratio(s.weighted_squared, s.weights)); }},
      {"station_rmse", "Error of the base stations' joint map", "km/h", lowest, step,
       [](Sums s) { return std::sqrt(ratio(s.station_squared, s.station_count)); }},
      {"posterior_trace", "Sum of the segments' variances on a car's own map", "(km/h)²", lowest,
       step, [](Sums s) { return ratio(s.trace, s.map_steps); }},
      {"posterior_entropy", "Sum of the segments' entropies on a car's own map", "nats", lowest,
       step, [](Sums s) { return ratio(s.entropy, s.map_steps); }},
      {"coverage50", "Share of the truth inside the 50% band", "", nominal, run,
       [](Sums s) { return s.best.coverage(0.5); }, 0.5},
      {"coverage80", "Share of the truth inside the 80% band", "", nominal, run,
       [](Sums s) { return s.best.coverage(0.8); }, 0.8},
      {"crps", "Continuous ranked probability score", "km/h", lowest, run,
       [](Sums s) { return ratio(s.crps, s.best.count); }},
      {"prior_weighted_rmse", "Error with no measurements, by the task's weights", "km/h", lowest,
       run, [](Sums s) { return std::sqrt(ratio(s.prior_weighted_squared, s.prior_weights)); }},
      {"prior_mae", "Mean absolute error with no measurements", "km/h", lowest, run,
       [](Sums s) { return ratio(s.prior_absolute, s.best.count); }},
      {"final_rmse", "Error of the best of all cars' maps at the last step", "km/h"},
      {"final_agent_rmse", "Error of a car's own map at the last step", "km/h"},
      {"road_mean_rmse", "Error of each road's own mean speed, known in hindsight", "km/h"},
      {"forecast_rmse", "Error of a car's forecast", "km/h"},
      {"forecast_coverage95", "Share of the truth inside the 95% band of a car's forecast", "",
       nominal, run, nullptr, 0.95},
      {"persistence_rmse", "Error of a car's map, taken unchanged as a forecast", "km/h"},
      {"usual_speed_rmse", "Error of the usual speed, taken as a forecast", "km/h"},
      {"jams", "Times that a segment became congested", "", none, run,
       [](Sums s) { return s.best_jams.jams; }},
      {"jams_missed", "Jams that the best of all maps never showed", "", lowest, run,
       [](Sums s) { return s.best_jams.jams - s.best_jams.found; }},
      {"jam_delay", "Mean time until a jam was shown or ended", "s", lowest, run,
       [](Sums s) {
         return ratio(s.best_jams.found_after_s + s.best_jams.missed_s, s.best_jams.jams);
       }},
      {"jam_found_delay", "Mean time until a jam was shown, if it was", "s", lowest, run,
       [](Sums s) { return ratio(s.best_jams.found_after_s, s.best_jams.found); }},
      {"agent_jams_missed", "Jams that one car's own map never showed", "", lowest, run,
       [](Sums s) {
         // Scaled up from the sample, where the own maps are scored on one.
         const double share = s.own_jams.jams > 0 ? 1 - s.own_jams.found / s.own_jams.jams : 1;
         return std::round(share * s.best_jams.jams);
       }},
      {"agent_jam_found_delay", "Mean time until that map showed a jam, if it did", "s", lowest,
       run, [](Sums s) { return ratio(s.own_jams.found_after_s, s.own_jams.found); }},
      {"incidents", "Incidents that began", "", none},
      {"incidents_missed", "Incidents that no car saw"},
      {"incident_delay", "Mean time until an incident was seen, if it was", "s"},
      {"timed_routes", "Trips whose time was scored", "", none},
      {"travel_time", "Mean true time of those trips", "s"},
      {"travel_time_error", "Error of a car's travel times, as a share of the true ones"},
      {"travel_time_bias", "Share by which a car's travel times are too long", "", nominal},
      {"routing_loss", "Share of time lost by routing on a car's map"},
      {"prior_travel_time_error", "Error of travel times with no measurements, as a share"},
      {"prior_routing_loss", "Share of time lost by routing with no measurements"},
      {"traffic_trips", "Trips that the traffic began", "", none},
      {"traffic_arrivals", "Those that reached their end", "", highest},
      {"traffic_removals", "Those that were stuck or cut off, and taken off the road"},
      {"traffic_teleports", "Jumps by which SUMO freed a vehicle of its traffic"},
      {"sensor_teleports", "Such jumps of vehicles with a sensor, which read nothing on them"},
      {"traffic_trip_time", "Mean time of the trips that arrived", "s"},
      {"driving_hours", "Time that all the traffic spent on its way", "h"},
      {"hours_saved", "Driving saved by guiding drivers on the fleet's map", "h", highest},
      {"perfect_hours_saved", "Driving that a perfect map would have saved", "h", highest},
      {"prior_hours_saved", "Driving that a map with no measurements would have saved", "h",
       highest},
      {"steps", "Steps", "", none},
      {"segments", "Road segments", "", none},
      {"scored_segments", "Segments with a known truth", "", none},
      {"agents", "Agents", "", none},
      {"mean_agents", "Agents on the road, on average", "", none},
      {"observations", "Readings made", "", highest},
      {"empty_readings", "Visits with nothing to read"},
      {"bytes_sent", "Data sent by radio", "bytes"},
      {"bytes_summaries", "Of those, in summaries", "bytes"},
      {"bytes_readings", "In single readings", "bytes"},
      {"bytes_gossip", "In finding out what a neighbour lacks", "bytes"},
      {"bytes_own_fusion", "In the notes of a fusion method of your own", "bytes"},
      {"bytes_trails", "In trails", "bytes"},
      {"bytes_walks", "In planned walks", "bytes"},
      {"bytes_notes", "In the notes of policies", "bytes"},
      {"bytes_closures", "In news of closures", "bytes"},
      {"bytes_received", "Data received, counted at each radio", "bytes"},
      {"messages_sent", "Messages sent"},
      {"messages_dropped", "Messages that arrived damaged"},
      {"messages_withheld", "Messages held back by the radio's budget"},
      {"distance_km", "Distance driven", "km"},
      {"cost", "Cost of the fleet"},
      {"trips", "Trips that ended with the budget spent", "", highest},
      {"late_trips", "Trips that took longer than the budget"},
      {"stranded_agents", "Cars that ran out short of their depot"},
      {"sampled_agents", "Cars whose own maps were scored", "", none},
      {"sampled_segments", "Segments on which cars' own maps were scored", "", none},
      {"unmeasured_segments", "Segments that were never measured"},
      {"joint_searches", "Searches for a joint walk", "", none},
      {"capped_searches", "Joint searches that were cut short"},
      {"seconds.setup", "Time to read the data and learn the model", "s"},
      {"seconds.fusion", "Time spent on fusion", "s"},
      {"seconds.car", "One car's part of that, or all of it for a central method", "s"},
      {"seconds.planning", "Time spent on planning", "s"},
      {"seconds.total", "Time in all", "s"},
  };
  return metrics;
}

std::string_view Metric::with_no_fleet() const {
  static const std::map<std::string_view, std::string_view> twins{
      {"rmse", "prior_rmse"},
      {"agent_rmse", "prior_rmse"},
      {"worst_agent_rmse", "prior_rmse"},
      {"station_rmse", "prior_rmse"},
      {"weighted_rmse", "prior_weighted_rmse"},
      {"mae", "prior_mae"},
      {"hours_saved", "prior_hours_saved"},
      {"forecast_rmse", "usual_speed_rmse"},
      {"travel_time_error", "prior_travel_time_error"},
      {"routing_loss", "prior_routing_loss"}};
  return twins.contains(name) ? twins.at(name) : "";
}

double Metric::loss(double value) const {
  if (best == Best::nominal) return std::abs(value - nominal);
  return best == Best::highest ? -value : value;
}

std::string Metric::name_with_unit() const {
  return unit.empty() ? name : fmt::format("{} ({})", name, unit);
}

std::string Metric::label_with_unit() const {
  return unit.empty() ? label : fmt::format("{} ({})", label, unit);
}

std::string Metric::direction() const {
  if (best == Best::nominal) return fmt::format("nearest {:g} is best", nominal);
  if (best == Best::none) return "neither is better";
  return best == Best::lowest ? "lower is better" : "higher is better";
}

const Metric& find_metric(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Metric& metric : known_metrics()) {
    if (metric.name == name) return metric;
    names.push_back(metric.name);
  }
  throw InputError(fmt::format("unknown metric '{}': use one of {}", name, fmt::join(names, ", ")));
}

Metric metric_or_plain(const std::string& name) {
  for (const Metric& metric : known_metrics()) {
    if (metric.name == name) return metric;
  }
  return {name, name};
}

std::vector<Figure> figures_from(const ScoreSums& sums, Metric::Scope scope) {
  std::vector<Figure> figures;
  for (const Metric& metric : known_metrics()) {
    if (metric.from_sums != nullptr && metric.scope <= scope) {
      figures.push_back({metric.name, metric.from_sums(sums)});
    }
  }
  return figures;
}

}  // namespace roadsense
