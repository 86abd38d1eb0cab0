#include "sim/io/output/field_files.hpp"

#include <nlohmann/json.hpp>

#include "sim/io/output/geojson_writer.hpp"

namespace roadsense {

void write_field_table(TableWriter& table, const Network& network, const Field& field,
                       std::span<const double> truth_kmh, std::span<const std::uint32_t> readings,
                       std::span<const SpeedBand> bands) {
  table.cell("segment").cell("mean").cell("sd");
  if (!truth_kmh.empty()) table.cell("truth");
  if (!bands.empty()) table.cell("low").cell("high").cell("p_congested");
  if (!readings.empty()) table.cell("readings");
  table.end_row();
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    table.cell(network.segment(s).id).cell(field.mean[s]).cell(field.sd[s]);
    if (!truth_kmh.empty()) table.cell(truth_kmh[s]);
    if (!bands.empty())
      table.cell(bands[s].low_kmh).cell(bands[s].high_kmh).cell(bands[s].p_congested);
    if (!readings.empty()) table.cell(readings[s]);
    table.end_row();
  }
}

void write_field_geojson(std::ostream& out, const RoadMap& map, const Field& field,
                         std::span<const double> truth_kmh, const std::string& time,
                         std::span<const std::uint32_t> readings,
                         std::span<const SpeedBand> bands) {
  GeoJsonWriter geojson(out, map, {{"time", time}, {"units", {{"speeds", "km/h"}}}});
  for (SegmentIndex s = 0; s < map.network.size(); ++s) {
    const Segment& segment = map.network.segment(s);
    GeoJsonWriter::Json properties{{"mean", field.mean[s]}, {"sd", field.sd[s]}};
    if (!truth_kmh.empty()) properties["truth"] = truth_kmh[s];
    if (!bands.empty()) {
      properties["low"] = bands[s].low_kmh;
      properties["high"] = bands[s].high_kmh;
      properties["p_congested"] = bands[s].p_congested;
    }
    if (!readings.empty()) properties["readings"] = readings[s];
    if (segment.speed_limit_kmh) properties["speed_limit"] = *segment.speed_limit_kmh;
    geojson.add_road(s, properties);
  }
  geojson.finish();
}

void write_observations_header(TableWriter& table) {
  table.row("time", "agent", "segment", "speed", "noise");
}

void write_observations(TableWriter& table, const Network& network,
                        std::span<const Observation> observations) {
  for (const Observation& seen : observations) {
    table.row(seen.time_s, seen.agent, network.segment(seen.segment).id, seen.speed_kmh,
              seen.noise_kmh);
  }
}

}  // namespace roadsense
