#pragma once

#include <cstdint>
#include <ostream>
#include <roadsense/field.hpp>
#include <span>
#include <string>

#include "core/road/speeds.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/table/table_writer.hpp"

// Results as files. `truth_kmh` is by segment, with NaN where it is unknown, or empty if all is.
// `readings` counts each segment's records, or is empty.
namespace roadsense {

/// One segment's central 95% band, and its chance of being congested.
struct SpeedBand {
  double low_kmh = 0;
  double high_kmh = 0;
  double p_congested = 0;
};

/// `segment,mean,sd`, then `truth`, `low,high,p_congested` and `readings` unless empty. Numbers
/// read back exactly.
void write_field_table(TableWriter& table, const Network& network, const Field& field,
                       std::span<const double> truth_kmh = {},
                       std::span<const std::uint32_t> readings = {},
                       std::span<const SpeedBand> bands = {});

/// RFC 7946, a feature a segment, which states `time` and the unit. `map` must have a projection.
void write_field_geojson(std::ostream& out, const RoadMap& map, const Field& field,
                         std::span<const double> truth_kmh = {}, const std::string& time = "",
                         std::span<const std::uint32_t> readings = {},
                         std::span<const SpeedBand> bands = {});

/// `time,agent,segment,speed,noise`, which reads back exactly.
void write_observations_header(TableWriter& table);
void write_observations(TableWriter& table, const Network& network,
                        std::span<const Observation> observations);

}  // namespace roadsense
