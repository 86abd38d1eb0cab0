#include "sim/study/report/outcome_files.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/interrupt.hpp"
#include "sim/io/output/geojson_writer.hpp"
#include "sim/render/map/scene_info.hpp"

namespace roadsense {
namespace {

using Json = GeoJsonWriter::Json;

/// More digits would only make a city's files twice as large.
double to_thousandths(double value) { return std::round(1000 * value) / 1000; }

using SegmentColumn = std::pair<const char*, std::function<double(SegmentIndex)>>;

std::vector<SegmentColumn> segment_columns(const Setup& setup, const SegmentOutcomes& all) {
  const auto of = [](const std::vector<double>& values) {
    return [&values](SegmentIndex s) { return values[s]; };
  };
  return {{"length_m", [&](SegmentIndex s) { return setup.map->network.segment(s).length_m; }},
          {"free_flow_kmh", of(setup.free_flow_kmh)},
          {"readings", of(all.readings)},
          {"mean_age_s", of(all.mean_age_s)},
          {"agent_rmse_kmh", of(all.agent_rmse_kmh)},
          {"agent_bias_kmh", of(all.agent_bias_kmh)},
          {"rmse_kmh", of(all.rmse_kmh)},
          {"bias_kmh", of(all.bias_kmh)},
          {"congested_s", of(all.congested_s)},
          {"vehicles", of(all.vehicles)},
          {"true_speed_kmh", of(all.true_speed_kmh)}};
}

void add_segment_files(ResultFiles& files, const Setup& setup, const RunSummary& summary) {
  const Network& network = setup.map->network;
  const std::vector<SegmentColumn> columns = segment_columns(setup, summary.segments);
  const SceneInfo clock = clock_of(setup);
  const std::string from = clock.clock_at(0);
  const std::string to = clock.clock_at(figure(summary.figures, "steps") * clock.step_s);

  files.add_table("segments.csv", [=, &network](TableWriter& table) {
    table.cell("segment").cell("name");
    for (const auto& column : columns) table.cell(column.first);
    table.row("start_time", "end_time");
    for (SegmentIndex s = 0; s < network.size(); ++s) {
      stop_if_interrupted();
      table.cell(network.segment(s).id).cell(network.segment(s).name);
      for (const auto& column : columns) table.cell(to_thousandths(column.second(s)));
      table.row(from, to);
    }
  });
  if (!setup.map->projection) return;

  files.add("segments.geojson", [=, &setup](std::ostream& out) {
    GeoJsonWriter geojson(out, *setup.map,
                          {{"start_time", from},
                           {"end_time", to},
                           {"traffic", setup.scenario.traffic.kind()},
                           {"units", {{"_kmh", "km/h"}, {"_m", "metres"}, {"_s", "seconds"}}}});
    Json properties;
    for (SegmentIndex s = 0; s < setup.map->network.size(); ++s) {
      for (const auto& [name, value] : columns) properties[name] = to_thousandths(value(s));
      geojson.add_road(s, properties);
    }
    geojson.finish();
  });
}

void write_incidents(const Setup& setup, const RunSummary& summary, TableWriter& table) {
  const Network& network = setup.map->network;
  const SceneInfo clock = clock_of(setup);
  table.row("segment", "name", "source", "clock", "start_s", "end_s", "severity", "seen", "seen_s",
            "seen_by", "seen_on", "most_agents_knew_s", "stations_knew_s");
  for (const IncidentOutcome& incident : summary.incidents) {
    const Segment& segment = network.segment(incident.segment);
    const bool seen = !std::isnan(incident.seen_s);
    table.row(segment.id, segment.name, incident.generated ? "generated" : "event",
              clock.clock_at(incident.start_s), to_thousandths(incident.start_s),
              to_thousandths(incident.end_s), to_thousandths(incident.severity),
              seen ? "true" : "false", incident.seen_s,
              seen ? static_cast<double>(incident.seen_by) : NAN,
              seen ? network.segment(incident.seen_on).id : "", incident.most_agents_knew_s,
              incident.stations_knew_s);
  }
}

void write_routes(const Network& network, const RunSummary& summary, TableWriter& table) {
  table.row("from", "to", "length_m", "free_flow_s", "true_s", "predicted_s", "error_s", "bias_s",
            "lost_s");
  for (const RouteOutcome& route : summary.routes) {
    table.cell(network.segment(route.stops.front()).id)
        .cell(network.segment(route.stops.back()).id);
    for (const double value :
         {route.length_m, route.free_flow_s, route.true_s, route.predicted_s,
          route.absolute_error_s, route.predicted_s - route.true_s, route.lost_s}) {
      table.cell(to_thousandths(value));
    }
    table.end_row();
  }
}

}  // namespace

void add_outcome_files(ResultFiles& files, const Setup& setup, const RunSummary& summary) {
  add_segment_files(files, setup, summary);
  files.add_table("incidents.csv",
                  [&](TableWriter& table) { write_incidents(setup, summary, table); });
  if (summary.routes.empty()) return;
  files.add_table("travel-times.csv",
                  [&](TableWriter& table) { write_routes(setup.map->network, summary, table); });
}

}  // namespace roadsense
